# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: make -s engine >&2 && exec ./engine
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: make -s engine   # in a checkout of another revision, for git:REVISION and bisect
