"""Measures ruletrace beside other tools, in one run, and prints ratios against their targets."""

import argparse
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from attack_groups import PERCENT, RANGES, play

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MILLION = 1_000_000
ENGINE = "ref:attack-groups"


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output: str
    processor_seconds: float = 0


class Bench:
    """Runs commands in the current folder, and counts the targets that were missed."""

    def __init__(self, build: Path, repeats: int) -> None:
        self.build = build
        self.program = build / "bin" / "ruletrace"
        self.repeats = repeats
        self.missed = 0

    def once(self, *command: object, status: int = 0, makes: str = "") -> Cost:
        if makes:
            Path(makes).unlink(missing_ok=True)
        os.sync()
        began = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "use", *map(str, command)],
                              capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - began
        if done.returncode != status:
            sys.exit(f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}")
        user, system, kibibytes = map(float, Path("use").read_text().split()[-3:])
        return Cost(seconds, kibibytes / 1024, done.stdout, user + system)

    def side_by_side(self, *jobs: Callable[[], Cost]) -> list[Cost]:
        """Takes the jobs in turn, again and again. Gives median times and the greatest memory."""
        rounds = [[job() for job in jobs] for _ in range(self.repeats)]
        return [Cost(statistics.median(cost.seconds for cost in costs),
                     max(cost.mebibytes for cost in costs), costs[0].output,
                     statistics.median(cost.processor_seconds for cost in costs))
                for costs in zip(*rounds)]

    def ruletrace(self, *arguments: object, status: int = 0) -> Cost:
        return self.once(self.program, *arguments, status=status)

    def record(self, db: str, *arguments: object) -> Cost:
        return self.once(self.program, "record", *arguments, "--db", db, makes=db)

    def record_waves(self, db: str = "waves.db", count: int = MILLION) -> Cost:
        return self.record(db, HERE / "corpus.yaml", "-e", ENGINE, "--count", count)

    def replay_waves(self, db: str = "waves.db") -> Cost:
        return self.ruletrace("replay", "-e", ENGINE, "--db", db)

    def compile(self, name: str, *sources: object) -> str:
        self.once("cc", "-O2", '-DRT_VERSION="bench"', "-I", ROOT / "include",
                  "-I", ROOT / "src/rules", *sources, self.build / "libruletrace-kit.a",
                  "-lsqlite3", "-o", name)
        return f"./{name}"

    def judge(self, what: str, value: float, unit: str, least: float = 0, most: float = 0) -> None:
        met = value <= most if most else value >= least
        self.missed += not met
        target = f"{'at most' if most else 'at least'} {most or least:g}{unit}"
        print(f"{what:<52}{value:>9.2f}{unit:<4} {target:<16} {'ok' if met else 'MISSED'}")


def note(what: str, text: str) -> None:
    print(f"  {what:<50}{text}")


def note_rate(what: str, count: int, cost: Cost) -> None:
    note(what, f"{count / cost.seconds:>9,.0f}/s  {cost.seconds:6.2f} s  {cost.mebibytes:4.0f} MiB")


def store(bench: Bench) -> None:
    """record and replay, beside bare SQLite and Hypothesis"""
    bare_sqlite = bench.compile("bare", HERE / "bare_sqlite.c")

    def bare() -> Cost:
        cost = bench.once(bare_sqlite, "waves.db", "bare.db", makes="bare.db")
        return Cost(float(cost.output), cost.mebibytes, "")

    def hypothesis() -> Cost:
        cost = bench.once(sys.executable, "-B", HERE / "hypothesis_rule.py", 3000)
        return Cost(MILLION / float(cost.output), cost.mebibytes, "")

    record, sqlite, replay, other = bench.side_by_side(bench.record_waves, bare,
                                                       bench.replay_waves, hypothesis)
    note_rate("record, a million", MILLION, record)
    note_rate("replay, a million", MILLION, replay)
    note("bare SQLite", f"{MILLION / sqlite.seconds:>9,.0f}/s")
    note("Hypothesis", f"{MILLION / other.seconds:>9,.0f}/s")
    note("bytes for each trace", f"{Path('waves.db').stat().st_size / MILLION:>9.0f}")
    bench.judge("record beside bare SQLite", sqlite.seconds / record.seconds, "x", least=0.5)
    bench.judge("record beside Hypothesis", other.seconds / record.seconds, "x", least=250)
    bench.judge("replay beside Hypothesis", other.seconds / replay.seconds, "x", least=250)


def check(bench: Bench) -> None:
    """check, beside pytest"""
    dice, cases = random.Random(0), []
    for number in range(10_000):
        given = {name: dice.randint(0, most) for name, most in RANGES.items()}
        scenario = {**given, "difficulty": dice.choice(list(PERCENT)),
                    "sn-attack-group-size-randomness": 0}
        cases.append({"id": f"case-{number}", "given": scenario,
                      "expect": play(scenario, dice.randint)})
    Path("cases.json").write_text(json.dumps(cases))
    lines = "".join(f"  - {json.dumps(case)}\n".replace('"', "") for case in cases)
    Path("cases.yaml").write_text(f"rule: attack-groups\ncases:\n{lines}")
    ours, theirs = bench.side_by_side(
        lambda: bench.ruletrace("check", "cases.yaml", "-e", ENGINE),
        lambda: bench.once("env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable, "-B", "-m",
                           "pytest", "-q", "-p", "no:cacheprovider", "-o", "addopts=",
                           HERE / "pytest_cases.py"))
    note_rate("check, 10,000 cases", len(cases), ours)
    note_rate("pytest", len(cases), theirs)
    bench.judge("check beside pytest", theirs.seconds / ours.seconds, "x", least=20)


def properties(bench: Bench) -> None:
    """a property over 100,000 scenarios of one step, beside recording them"""
    count = 100_000
    stated = "always: [{id: units, holds: 'sum(groups[]) + idle = given.units'}]\n"
    Path("stated.yaml").write_text((HERE / "corpus.yaml").read_text() + stated)
    record, checked = bench.side_by_side(
        lambda: bench.record_waves(count=count),
        lambda: bench.ruletrace("check", "stated.yaml", "-e", ENGINE, "--count", count))
    note_rate("check, one property", count, checked)
    bench.judge("a property: time beside record", checked.seconds / record.seconds, "x", most=1.5)


def busy_corpus(name: str, count: int, given: dict[str, int], steps: int = 1) -> str:
    entry = {"id": "busy", "count": count, "given": given, "steps": [{}] * steps}
    Path(name).write_text(json.dumps({"rule": "busy", "scenarios": [entry]}))
    return name


def jobs(bench: Bench) -> None:
    """a CPU-heavy engine with -j 2, beside -j 1"""
    engine = bench.compile("busy", HERE / "busy_engine.c")
    corpus = busy_corpus("heavy.json", 1500, {"spins": 1_500_000})
    one, two = bench.side_by_side(lambda: bench.record("busy.db", corpus, "-e", engine, "-j", 1),
                                  lambda: bench.record("busy.db", corpus, "-e", engine, "-j", 2))
    note_rate("-j 1", 1500, one)
    bench.judge("-j 2 beside -j 1", one.seconds / two.seconds, "x", least=1.8)


def fresh(bench: Bench) -> None:
    """record with a process for each scenario: by fork, by --isolate and by exec:"""
    engine = bench.compile("busy", HERE / "busy_engine.c")
    count = 5000
    corpus = busy_corpus("light.json", count, {"rolls": 1})
    forked, isolated, plain = bench.side_by_side(
        lambda: bench.record("fresh.db", corpus, "-e", f"{engine} fork"),
        lambda: bench.record("fresh.db", corpus, "-e", engine, "--isolate"),
        lambda: bench.record("fresh.db", corpus, "-e", "exec:echo {seed}"))
    note_rate("--isolate", count, isolated)
    note_rate("exec:echo", count, plain)
    bench.judge("scenarios with the C kit's fork", count / forked.seconds, "/s", least=2000)


def long(bench: Bench) -> None:
    """a scenario of 10,000 steps and a million draws, beside one a tenth as long"""
    engine = bench.compile("busy", HERE / "busy_engine.c")

    def play_through(steps: int) -> Cost:
        corpus = busy_corpus("long.json", 1, {"rolls": 100}, steps)
        record = bench.record("long.db", corpus, "-e", engine)
        replay = bench.ruletrace("replay", "-e", engine, "--db", "long.db")
        return Cost(record.seconds + replay.seconds, max(record.mebibytes, replay.mebibytes), "")

    short, full = bench.side_by_side(lambda: play_through(1_000), lambda: play_through(10_000))
    note_rate("record and replay, a million draws", MILLION, full)
    bench.judge("time beside a tenth of the steps", full.seconds / short.seconds, "x", most=12)


def diff(bench: Bench) -> None:
    """comparing a million scenarios, beside recording them"""
    source = (ROOT / "src/rules/attack-groups.c").read_text()

    def mutant(name: str, old: str, new: str) -> str:
        Path(f"{name}.c").write_text(source.replace(old, new))
        return bench.compile(name, f"{name}.c", ROOT / "src/rules/editions.c")

    some = mutant("some", "40, 60, 80", "40, 50, 80")
    every = mutant("every", '"idle", units', '"idle", units + 1')
    corpus = (HERE / "corpus.yaml", "--count", MILLION)
    record, *others = bench.side_by_side(
        bench.record_waves,
        lambda: bench.ruletrace("diff", ENGINE, some, *corpus, status=1),
        lambda: bench.ruletrace("diff", ENGINE, every, *corpus, status=1),
        lambda: bench.ruletrace("replay", "-e", every, "--db", "waves.db", status=1))
    names = ("diff, some differ", "diff, all differ", "replay, all differ")
    for what, cost in zip(names, others):
        bench.judge(f"{what}: time beside record", cost.seconds / record.seconds, "x", most=2)
        bench.judge(f"{what}: memory", cost.mebibytes, " MiB", most=64)


def cost(bench: Bench) -> None:
    """the steps that a diff of 300 long games plays, beside those of its sample"""
    engine = bench.compile("game", HERE / "long_game.c")
    step = {"move": {"$one-of": ["strike", "guard", "drink"]}, "foe": {"$int": [0, 20]}}
    entry = {"id": "fights", "count": 300,
             "given": {"hp": {"$int": [1000, 4000]}, "armour": {"$int": [0, 9]}},
             "steps": {"$list": {"min": 200, "max": 200, "of": step}}}
    Path("games.json").write_text(json.dumps({"rule": "game", "scenarios": [entry]}))

    def steps_played(*arguments: object, status: int = 0) -> tuple[int, str]:
        Path("steps.log").unlink(missing_ok=True)
        output = bench.ruletrace("diff", engine, *arguments, "--json", status=status).output
        return sum(map(int, Path("steps.log").read_text().split())), output

    bench.record("games.db", "games.json", "-e", engine)
    with closing(sqlite3.connect("games.db")) as store:
        sample = 2 * store.execute("SELECT count(*) FROM steps").fetchone()[0]
    agreeing, _ = steps_played(engine, "games.json")
    differing, output = steps_played(f"{engine} new", "games.json", status=1)
    note("steps of the sample, on both builds", f"{sample:>9,}")
    example = json.loads(output)["groups"][0]["example"]
    note("steps left in the example", f"{len(example['steps']):>9}")
    bench.judge("all steps beside the sample's, builds agree", agreeing / sample, "x", most=4)
    bench.judge("all steps beside the sample's, builds differ", differing / sample, "x", most=4)


def odds(bench: Bench) -> None:
    """the exact odds of a battle of Risk, beside a dynamic programme in Python"""
    engine = bench.compile("risk", ROOT / "examples/risk/risk.c")

    def battle(rule: str, armies: int, command: str = engine) -> Cost:
        return bench.ruletrace("odds", rule, "-e", command, "--steps", 2 * armies, "--json",
                               "--given", f"{{attackers: {armies}, defenders: {armies}}}",
                               "--of", "defenders = 0")

    def time_beside_python(rule: str, armies: int) -> float:
        ours, theirs = bench.side_by_side(
            lambda: battle(rule, armies),
            lambda: bench.once(sys.executable, "-B", HERE / "risk.py", armies))
        if json.loads(ours.output)["of"][0]["values"][1]["chance"] != theirs.output.strip():
            sys.exit(f"{rule}, {armies} a side: the two fractions differ")
        note(f"{rule}, {armies} a side", f"{ours.seconds:>9.3f} s, Python {theirs.seconds:.3f} s")
        return ours.seconds / theirs.seconds

    time_beside_python("battle", 30)
    bench.judge("a pick a round: time beside Python", time_beside_python("quick-battle", 100), "x",
                most=1)
    battle("quick-battle", 100, f"{engine} | tee replies.$$")
    steps = sum(path.read_bytes().count(b'"outcome"') for path in Path().glob("replies.*"))
    bench.judge("a pick a round: steps played", steps, "", most=60_000)


def scale(bench: Bench) -> None:
    """ten million traces, beside one million; it needs 5 GB of disk"""
    record, replay, big_record, big_replay = bench.side_by_side(
        bench.record_waves, bench.replay_waves,
        lambda: bench.record_waves("big.db", 10 * MILLION), lambda: bench.replay_waves("big.db"))
    for what, small, big in (("record", record, big_record), ("replay", replay, big_replay)):
        note_rate(f"{what}, a million", MILLION, small)
        note_rate(f"{what}, ten million", 10 * MILLION, big)
        bench.judge(f"{what}: time beside a million", big.seconds / small.seconds, "x", most=12)
        bench.judge(f"{what}: memory", big.mebibytes, " MiB", most=64)
    for command in (("show", "baseline", "9876543"), ("runs",)):
        seconds = bench.ruletrace(*command, "--db", "big.db").seconds
        note(" ".join(command), f"{seconds * 1000:>9.0f} ms")
    Path("big.db").unlink()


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


def main() -> int:
    parts = {part.__name__: part
             for part in (store, check, properties, jobs, fresh, long, diff, cost, odds, scale,
                          kits, godot, love)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="parts:\n" + "\n".join(f"  {name:<12}{part.__doc__}"
                                      for name, part in parts.items()))
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    parser.add_argument("parts", nargs="*", metavar="PART", help="all of them by default")
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are: {', '.join(parts)}")

    bench = Bench(options.build.resolve(), options.repeats)
    with tempfile.TemporaryDirectory(prefix="ruletrace-bench-") as folder:
        os.chdir(folder)
        for name in options.parts or parts:
            print(f"\n{name}: {parts[name].__doc__}", flush=True)
            parts[name](bench)
        os.chdir(ROOT)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
