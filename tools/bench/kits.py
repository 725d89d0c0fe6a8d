"""The parts that measure the kits, and what they add to a game engine."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from runner import HERE, LEAST_SECONDS, MOST_GROWTH, ROOT, Bench, Cost, note


def projects(bench: Bench, name: str) -> Iterator[tuple[str, str]]:
    """Each language and runtime in turn, from within the project that init writes."""
    for listing in sorted(ROOT.glob("kits/*/runtimes")):
        language, ways = listing.parent.name, listing.read_text().splitlines()[1:]
        for runtime, *settings in map(str.split, ways):
            if not re.search(bench.rows.partition(":")[0], runtime):
                continue
            if not shutil.which(runtime):
                note(f"the {language} kit", f"skipped: {runtime} is not installed")
                continue
            bench.ruletrace("init", f"{name}-{runtime}", "--lang", language)
            os.chdir(f"{name}-{runtime}")
            if len(ways) > 1:  # the settings of a lone runtime only make the tests quicker
                os.environ.update(setting.partition("=")[::2] for setting in settings)
            yield language, runtime
            os.chdir("..")


def kits(bench: Bench) -> None:
    """record with each kit, on the project that init writes"""
    for language, runtime in projects(bench, "starter"):
        bench.ruletrace("play", "duel")  # which builds the engine
        cost, = bench.side_by_side(lambda: bench.record("kit.db", "--count", 10_000, "--json"))
        traces = json.loads(cost.output)["traces"]
        note(f"the {language} kit ({runtime})",
             f"{traces / cost.processor_seconds:>9,.0f} traces in a second of processor time, "
             f"{cost.own_seconds / cost.processor_seconds:.0%} of it ruletrace's")


def script(*calls: dict[str, object], steps: int = 1) -> dict[str, object]:
    return {"count": 1, "steps": [{"calls": calls}] * steps}


def roll(label: str) -> dict[str, object]:
    return {"call": "roll", "text": label, "lo": 1, "hi": 6}


ECHO = {"call": "echo", "text": ""}

# Each gives a scenario for the engine of the conformance suite, with so many of something.
LARGE_SCRIPTS: dict[str, Callable[[int], dict[str, object]]] = {
    "steps": lambda count: script(roll("d"), steps=count),
    "dice": lambda count: script(*(roll(f"d{i}") for i in range(count))),
    "items": lambda count: script(
        {**ECHO, "value": [i + 0.5 for i in range(count)], "types": "l" + "r" * count}),
    "fields": lambda count: script({**ECHO, "value": {f"f{i}": i for i in range(count)},
                                    "types": "m" + "i" * count}),
    "options": lambda count: script({"call": "choose", "text": "move", "types": "l" + "t" * count,
                                     "value": [f"m{i * 7919 % count}" for i in range(count)]}),
    "text": lambda count: script({**ECHO, "value": "é \"and\" so" * count, "types": "t"}),
}


def large_kits(bench: Bench) -> None:
    """each kit's time for one scenario with 20,000 of something, beside one with a tenth"""
    def seconds(entry: dict[str, object]) -> float:
        Path("one.json").write_text(json.dumps({"rule": "script",
                                                "scenarios": [{"id": "a", **entry}]}))
        cost, = bench.side_by_side(
            lambda: bench.ruletrace("play", "script/a", "one.json", "--json"))
        return cost.engine_seconds

    growths = []
    print(f"  {'':<16}{'start':>9}" + "".join(f"{name:>9}" for name in LARGE_SCRIPTS))
    for language, runtime in projects(bench, "conformance"):
        shutil.copytree(ROOT / "kits" / language / "conformance", ".", dirs_exist_ok=True)
        seconds(script())  # which builds the engine
        start = seconds(script())
        small, large = ([seconds(make(count)) for make in LARGE_SCRIPTS.values()]
                        for count in (2000, 20_000))
        growths += [big / max(little, LEAST_SECONDS) for little, big in zip(small, large)]
        print(f"  {runtime:<16}" + "".join(f"{it:7.2f} s" for it in (start, *large)), flush=True)
    bench.judge("the greatest growth, for ten times the input", max(growths), "x", most=MOST_GROWTH)


def starter(bench: Bench) -> None:
    """diff git:main on the Python starter, beside one start of its engine"""
    bench.ruletrace("init", "starter", "--lang", "python")
    os.chdir("starter")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would compile the kit
    Path(".gitignore").write_text("use\n__pycache__\n.ruletrace\n")
    for words in "init -b main", "add -A", "-c user.name=a -c user.email=a@b commit -m first":
        bench.once("git", *words.split())
    plain = Path("engine.py").read_text()

    def diff(source: str) -> Cost:
        Path("engine.py").write_text(source)
        return bench.ruletrace("diff", "git:main", status=int(source != plain))

    start, *costs = bench.side_by_side(
        lambda: bench.once("sh", "-c", "python3 engine.py </dev/null"), lambda: diff(plain),
        lambda: diff(plain.replace("1, 6))", "1, 6) - (hp > 20))")))
    for what, cost in zip(("one start", "no edit", "a small edit"), (start, *costs)):
        note(what, f"{cost.seconds:>9.2f} s, {cost.processor_seconds:.2f} s of processor time")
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
