# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: make -s engine >&2 && exec ./engine
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: make -s engine   # in a checkout of another revision, for git:REVISION and bisect
windows:   # for cmd.exe
  engines:
    my-game: .\engine.exe
  build: gcc -std=c11 -O2 -I. engine.c ruletrace/kit.c -o engine.exe
  rebuild: true   # run that build here too, once for each command
