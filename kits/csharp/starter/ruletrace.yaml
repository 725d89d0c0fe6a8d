# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  # Several engines may start at once. The lock lets one build, while the others wait.
  my-game: flock -o Makefile make -s >&2 && . bin/start
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: make -s   # in a checkout of another revision, for git:REVISION and bisect
windows:   # for cmd.exe
  engines:
    my-game: dotnet bin\Engine.dll
  build: dotnet build --nologo --verbosity quiet --disable-build-servers --output bin
  rebuild: true   # run that build here too, once for each command
