"""The parts that measure the kits, and what they add to a game engine."""

import json
import os
import shutil
from pathlib import Path

from runner import HERE, ROOT, Bench, Cost, note, note_rate


def kits(bench: Bench) -> None:
    """record with each kit, on the project that init writes"""
    for listing in sorted(ROOT.glob("kits/*/runtimes")):
        language, ways = listing.parent.name, listing.read_text().splitlines()[1:]
        for runtime, *settings in map(str.split, ways):
            if not shutil.which(runtime):
                note(f"the {language} kit", f"skipped: {runtime} is not installed")
                continue
            bench.ruletrace("init", runtime, "--lang", language)
            os.chdir(runtime)
            if len(ways) > 1:  # the settings of a lone runtime only make the tests quicker
                os.environ.update(setting.partition("=")[::2] for setting in settings)
            bench.ruletrace("check")  # which builds the engine
            cost, = bench.side_by_side(lambda: bench.record("kit.db", "--count", 50_000, "--json"))
            traces = json.loads(cost.output)["traces"]
            note_rate(f"the {language} kit ({runtime})", traces, cost)
            note("  in a second of processor time", f"{traces / cost.processor_seconds:>9,.0f}")
            os.chdir("..")


def godot(bench: Bench) -> None:
    """a game of 10,000 frames in Godot 3, beside Godot alone"""
    bench.ruletrace("init", "court", "--lang", "gdscript")
    shutil.copytree(HERE / "godot", "court", dirs_exist_ok=True)
    os.chdir("court")
    os.environ["GODOT"] = "godot3-server"

    def play_with(frames: int) -> Cost:
        return bench.ruletrace("play", "court", "--given", f"{{frames: {frames}}}",
                               "--steps", 10_000 // frames, "--json")

    alone, *ours = bench.side_by_side(
        lambda: bench.once("godot3-server", "--fixed-fps", 60, "--script", "alone.gd"),
        lambda: play_with(1), lambda: play_with(10))
    note("Godot alone", f"{alone.processor_seconds:>9.2f} s of processor time")
    for what, cost, most in zip(("each frame", "ten frames"), ours, (6.2, 2)):
        bench.judge(f"a step for {what}: time beside Godot alone",
                    cost.processor_seconds / alone.processor_seconds, "x", most=most)
    os.chdir("..")


LOVE_ALONE = """
    dofile("main.lua")
    function love.run()
      love.load()
      for _ = 1, 10000 do love.event.pump() love.update(1 / 60) end
      os.exit(0)
    end"""
LOVE_ADAPTER = """
    local ruletrace = require("ruletrace_love")
    ruletrace.serve("pins", { pins = function(given, play)
      local played = io.open("played", "a")
      played:write(".")
      played:close()
      ruletrace.start_game()
      local game = require("main")
      for _ in play:steps() do
        ruletrace.wait_frames(given.frames)
        local x, y = game.balls[1]:getPosition()
        play:outcome({ score = game.score, paddle = game.paddle:getX(), ball = { x = x, y = y } })
      end
    end })"""


def love(bench: Bench) -> None:
    """a game of 10,000 frames in LÖVE, beside LÖVE alone"""
    bench.ruletrace("init", "pins", "--lang", "love")
    os.chdir("pins")
    shutil.copy(HERE / "love/main.lua", ".")
    shutil.copytree("adapter", "alone")
    Path("alone/main.lua").write_text(LOVE_ALONE)
    Path("adapter/main.lua").write_text(LOVE_ADAPTER)

    def recorded(frames: int) -> Cost:
        entry = {"id": "a", "given": {"frames": frames}, "steps": 10_000 // frames}
        Path("pins.json").write_text(json.dumps({"rule": "pins", "scenarios": [entry]}))
        played = Path("played")
        played.write_text("")
        cost = bench.record("pins.db", "pins.json", "-j", 1)
        cost.processor_seconds /= len(played.read_text())  # it plays again, to test determinism
        return cost

    alone, each, tenth = bench.side_by_side(lambda: bench.once("love", "alone"),
                                            lambda: recorded(1), lambda: recorded(10))
    note("LÖVE alone, in processor time", f"{alone.processor_seconds:9.2f} s")
    for what, cost, most in ("each frame", each, 2.2), ("each tenth frame", tenth, 1.7):
        bench.judge(f"record, with an outcome for {what}",
                    cost.processor_seconds / alone.processor_seconds, "x", most=most)
    os.chdir("..")
