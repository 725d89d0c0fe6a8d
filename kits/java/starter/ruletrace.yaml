# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  # The first flag keeps the traces of exceptions, by which one crash is told from another.
  my-game: make -s >&2 && exec java -XX:-OmitStackTraceInFastThrow -XX:+UseSerialGC -jar engine.jar
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: make -s   # in a checkout of another revision, for git:REVISION and bisect
windows:   # for cmd.exe
  engines:
    my-game: java -XX:-OmitStackTraceInFastThrow -XX:+UseSerialGC -cp classes Engine
  build: javac --release 11 -encoding UTF-8 -d classes Engine.java Ruletrace.java
  rebuild: true   # run that build here too, once for each command
