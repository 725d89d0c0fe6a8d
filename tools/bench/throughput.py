"""The parts that measure how fast many small scenarios are recorded, replayed and compared.

All times are processor time, of ruletrace and its engines together, unless a row says otherwise.
"""

import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from attack_groups import PERCENT, RANGES, play
from runner import HERE, ROOT, Bench, Cost, note, note_rate

MILLION = 1_000_000
ENGINE = "ref:attack-groups"


def record_waves(bench: Bench, db: str = "waves.db", count: int = MILLION) -> Cost:
    return bench.record(db, HERE / "corpus.yaml", "-e", ENGINE, "--count", count)


def replay_waves(bench: Bench, db: str = "waves.db") -> Cost:
    return bench.ruletrace("replay", "-e", ENGINE, "--db", db)


def store(bench: Bench) -> None:
    """record and replay, beside bare SQLite and Hypothesis"""
    bare_sqlite = bench.compile("bare", HERE / "bare_sqlite.c")

    def bare() -> Cost:
        cost = bench.once(bare_sqlite, "waves.db", "bare.db", makes="bare.db")
        return Cost(0, cost.mebibytes, "", float(cost.output))

    def hypothesis() -> Cost:
        cost = bench.once(sys.executable, "-B", HERE / "hypothesis_rule.py", 3000)
        return Cost(0, cost.mebibytes, "", MILLION / float(cost.output))

    record, sqlite, replay, other = bench.side_by_side(
        lambda: record_waves(bench), bare, lambda: replay_waves(bench), hypothesis)
    names = "record, a million", "replay, a million", "bare SQLite", "Hypothesis"
    for what, cost in zip(names, (record, replay, sqlite, other)):
        note_rate(what, MILLION, cost)
    note("bytes for each trace", f"{Path('waves.db').stat().st_size / MILLION:>9.0f}")
    bench.judge("record, less its engine, beside bare SQLite",
                sqlite.processor_seconds / record.own_seconds, "x", least=0.45)
    for what, cost, least in ("record", record, 150), ("replay", replay, 190):
        note(f"{what}, less its engine, beside Hypothesis",
             f"{other.processor_seconds / cost.own_seconds:>9.0f}x")
        note(f"{what}, by the wall clock, beside Hypothesis",
             f"{other.processor_seconds / cost.seconds:>9.0f}x")
        bench.judge(f"{what} beside Hypothesis", other.beside(cost), "x", least=least)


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
    bench.judge("check beside pytest", theirs.beside(ours), "x", least=14)


def properties(bench: Bench) -> None:
    """a property over 100,000 scenarios of one step, beside recording them"""
    count = 100_000
    stated = "always: [{id: units, holds: 'sum(groups[]) + idle = given.units'}]\n"
    Path("stated.yaml").write_text((HERE / "corpus.yaml").read_text() + stated)
    record, checked = bench.side_by_side(
        lambda: record_waves(bench, count=count),
        lambda: bench.ruletrace("check", "stated.yaml", "-e", ENGINE, "--count", count))
    note_rate("check, one property", count, checked)
    bench.judge("a property: time beside record", checked.beside(record), "x", most=1.5)


def busy_corpus(name: str, count: int, given: dict[str, int], steps: int = 1) -> str:
    entry = {"id": "busy", "count": count, "given": given, "steps": [{}] * steps}
    Path(name).write_text(json.dumps({"rule": "busy", "scenarios": [entry]}))
    return name


def jobs(bench: Bench) -> None:
    """a CPU-heavy engine with -j 2, beside -j 1, by the wall clock; it needs two free cores"""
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
    bench.judge("scenarios with the C kit's fork", count / forked.processor_seconds, "/s",
                least=2000)


def long(bench: Bench) -> None:
    """a scenario of 10,000 steps and a million draws, beside one a tenth as long"""
    engine = bench.compile("busy", HERE / "busy_engine.c")

    def play_through(steps: int) -> Cost:
        corpus = busy_corpus("long.json", 1, {"rolls": 100}, steps)
        record = bench.record("long.db", corpus, "-e", engine)
        replay = bench.ruletrace("replay", "-e", engine, "--db", "long.db")
        return Cost(0, max(record.mebibytes, replay.mebibytes), "",
                    record.processor_seconds + replay.processor_seconds)

    short, full = bench.side_by_side(lambda: play_through(1_000), lambda: play_through(10_000))
    note_rate("record and replay, a million draws", MILLION, full)
    bench.judge("time beside a tenth of the steps", full.beside(short), "x", most=12)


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
        lambda: record_waves(bench),
        lambda: bench.ruletrace("diff", ENGINE, some, *corpus, status=1),
        lambda: bench.ruletrace("diff", ENGINE, every, *corpus, status=1),
        lambda: bench.ruletrace("replay", "-e", every, "--db", "waves.db", status=1))
    names = ("diff, some differ", "diff, all differ", "replay, all differ")
    for what, cost in zip(names, others):
        bench.judge(f"{what}: time beside record", cost.beside(record), "x", most=2)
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


def scale(bench: Bench) -> None:
    """ten million traces, beside one million; it needs 5 GB of disk"""
    record, replay, big_record, big_replay = bench.side_by_side(
        lambda: record_waves(bench), lambda: replay_waves(bench),
        lambda: record_waves(bench, "big.db", 10 * MILLION),
        lambda: replay_waves(bench, "big.db"))
    for what, small, big in (("record", record, big_record), ("replay", replay, big_replay)):
        note_rate(f"{what}, a million", MILLION, small)
        note_rate(f"{what}, ten million", 10 * MILLION, big)
        bench.judge(f"{what}: time beside a million", big.beside(small), "x", most=12)
        bench.judge(f"{what}: memory", big.mebibytes, " MiB", most=64)
    for command in (("show", "baseline", "9876543"), ("runs",)):
        seconds = bench.ruletrace(*command, "--db", "big.db").processor_seconds
        note(" ".join(command), f"{seconds * 1000:>9.0f} ms")
    Path("big.db").unlink()
