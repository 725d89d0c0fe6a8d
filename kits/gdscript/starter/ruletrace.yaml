# ruletrace finds this file from any folder below it. Its paths and commands start from here.
engines:
  my-game: tcp:exec sh godot.sh serve
fail-on-log: SCRIPT ERROR   # Godot prints this, and goes on
golden: [golden]
corpus: [corpus]
db: .ruletrace/traces.db
build: sh godot.sh import   # in a checkout of another revision, for git:REVISION and bisect
rebuild: true               # and here too, once for each command
windows:   # for cmd.exe and Godot 4
  engines:
    my-game: tcp:godot --headless --fixed-fps 60 res://engine.tscn
  build: godot --headless --editor --import --quit
