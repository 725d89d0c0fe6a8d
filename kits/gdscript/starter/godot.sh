#!/bin/sh
# usage: sh godot.sh serve|import
# Runs the program that GODOT names, or else `godot`, or else Debian's `godot3-server`.
set -eu
godot=${GODOT:-$(command -v godot || echo godot3-server)}

# --fixed-fps must be the project's number of physics ticks in a second.
[ "$1" != serve ] || exec "$godot" --headless --fixed-fps 60 res://engine.tscn

# Assets and named classes load only once the editor has seen them, which takes some seconds.
has_file() {
    [ -n "$(find . -name '.?*' -prune -o -type f "$@" -print | head -n 1)" ]
}
has_file -name '*.import' || grep -rqs --include='*.gd' '^class_name' . || exit 0
case $("$godot" --version) in 3.*) imports=.import ;; *) imports=.godot ;; esac
stamp=$imports/ruletrace-imported
[ ! -f $stamp ] || has_file -newer $stamp || exit 0

# The editor writes project.godot in its own layout, which diff would count as a change.
mkdir -p $imports
cp -p project.godot $imports/project.kept
trap 'cp -p $imports/project.kept project.godot' EXIT

if [ $imports = .godot ]; then
    "$godot" --headless --editor --import --quit
else # Godot 3 has no option for this, but imports all before it looks for an export preset.
    log=$("$godot" --no-window --export-pack no-such-preset /dev/null 2>&1) || true
    case $log in *no-such-preset*) ;; *) printf '%s\n' "$log" >&2 && exit 1 ;; esac
fi
touch $stamp
