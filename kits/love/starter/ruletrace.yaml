# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:   # --fused lets the adapter read the game's folder. With no adapter, LÖVE would not exit
  my-game: ls adapter/main.lua >/dev/null && exec "${LOVE:-love}" --fused adapter
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
windows:   # for cmd.exe
  engines:
    my-game: dir adapter\main.lua >nul && lovec --fused adapter
