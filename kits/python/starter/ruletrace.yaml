# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: python3 engine.py
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
windows:   # for cmd.exe
  engines:
    my-game: python engine.py
