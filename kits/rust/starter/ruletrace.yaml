# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: exec cargo run --quiet
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: cargo build   # in a checkout of another revision, for git:REVISION and bisect
windows:   # for cmd.exe
  engines:
    my-game: cargo run --quiet
