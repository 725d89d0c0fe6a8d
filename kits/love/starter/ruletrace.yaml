# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: exec "${LOVE:-love}" --fused adapter   # --fused lets it read the game's folder
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
windows:   # for cmd.exe
  engines:
    my-game: lovec --fused adapter
