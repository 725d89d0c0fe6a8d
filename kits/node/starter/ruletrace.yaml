# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: node engine.cjs
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
# Runs in a checkout of another revision, for git:REVISION and bisect.
build: test ! -f package-lock.json || npm ci
windows:   # for cmd.exe
  build: if exist package-lock.json npm ci
