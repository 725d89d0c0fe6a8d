"""The table of all commands: each on inputs that are large in one way, and on a tenth of that.

A row has ruletrace's own processor time through the terminal and as JSON, beside its engines'.
For a command that runs no engine, that is the engine's time to record the same games.
"""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from runner import HERE, LEAST_SECONDS, MOST_GROWTH, Bench, Cost, note

GROWTH = 10  # from the small input to the large one
OLD, NEW = "../game", "'../game new'"


@dataclass
class Row:
    name: str
    command: str
    status: int = 0
    setup: Callable[[], object] = lambda: None  # before each run


def remove(name: str) -> Callable[[], None]:
    return lambda: Path(name).unlink(missing_ok=True)


def entry(count: int, steps: int, name: str = "a", **given: object) -> dict[str, object]:
    return {"id": name, "count": count, "steps": steps,
            "given": {"hp": {"$int": [50, 5000]}, "dice": 1, "options": 3, **given}}


def write_corpus(name: str, entries: list[dict[str, object]], holds: str = "turn > 0") -> None:
    Path(name).write_text(json.dumps({"rule": "game", "scenarios": entries,
                                      "always": [{"id": "stated", "holds": holds}]}))


def game_rows(bench: Bench, entries: list[dict[str, object]], broken: str) -> Iterator[Row]:
    """Every command that takes a corpus or a run. `broken` is a property that some games break."""
    write_corpus("games.json", entries)
    write_corpus("broken.json", entries, broken)
    yield Row("record", f"record games.json -e {OLD}", setup=lambda: shutil.rmtree(
        ".ruletrace", ignore_errors=True))
    yield Row("replay", f"replay -e {OLD}")
    yield Row("replay, differing", f"replay -e {NEW}", 1)
    yield Row("diff", f"diff {OLD} {OLD} games.json")
    yield Row("diff, differing", f"diff {OLD} {NEW} games.json", 1)
    yield Row("diff, all reports", f"diff {OLD} {NEW} games.json --html r.html --junit r.xml "
              "--markdown r.md --save-cases r.yaml", 1, remove("r.yaml"))
    yield Row("check", f"check games.json -e {OLD}")
    yield Row("check, failing", f"check broken.json -e {OLD}", 1)
    yield Row("bisect", "bisect --versions old,new -e '../game $RULETRACE_REV' --no-cache "
              "--corpus games.json")
    yield Row("doctor", f"doctor games.json -e {OLD}")
    yield Row("play", f"play baseline 0 -e {OLD}")
    yield Row("runs", "runs")
    yield Row("show", "show baseline")
    yield Row("show a game", "show baseline 0")
    yield Row("show --where", "show --where 'hp < 100'")
    yield Row("report", "report -o r.html")
    yield Row("verify", "verify")
    yield Row("export", "export baseline -o run.jsonl")
    if not Path("run.jsonl").exists():
        bench.ruletrace("export", "baseline", "-o", "run.jsonl")
    yield Row("import", "import run.jsonl --db copy.db", setup=remove("copy.db"))
    yield Row("delete", "delete baseline --db copy.db",
              setup=lambda: shutil.copy(".ruletrace/traces.db", "copy.db"))

    def record_shards() -> None:
        remove("copy.db")()
        for part in 1, 2:
            if not Path(f"{part}.db").exists():
                bench.record(f"{part}.db", "games.json", "-e", OLD, "--shard", f"{part}/2")

    yield Row("merge", "merge 1.db 2.db --db copy.db", setup=record_shards)


def games(bench: Bench, size: int) -> Iterator[Row]:
    """20,000 games of four steps"""
    return game_rows(bench, [entry(2000 * size, 4)], "hp > 30")


def steps(bench: Bench, size: int) -> Iterator[Row]:
    """5 games of 10,000 steps"""
    return game_rows(bench, [entry(5, 1000 * size, late=500 * size)], f"turn < {900 * size}")


def states(bench: Bench, size: int) -> Iterator[Row]:
    """outcomes of 2,000 units"""
    return game_rows(bench, [entry(10, 10, units=200 * size)], "min(units[].hp) > 89")


def fields(bench: Bench, size: int) -> Iterator[Row]:
    """outcomes of 5,000 fields, which all change"""
    return game_rows(bench, [entry(10, 5, fields=500 * size)], "prior(field7) - field7 < 11")


def inputs(bench: Bench, size: int) -> Iterator[Row]:
    """a given with a list of 5,000 numbers"""
    wounds = {"$list": {"min": 500 * size, "max": 500 * size, "of": {"$int": [0, 50]}}}
    return game_rows(bench, [entry(50, 4, wounds=wounds)], "prior(hp) - hp < 12")


def options(bench: Bench, size: int) -> Iterator[Row]:
    """5,000 options in each step"""
    return game_rows(bench, [entry(10, 10, options=500 * size)], "prior(hp) - hp < 12")


def dice(bench: Bench, size: int) -> Iterator[Row]:
    """2,000 dice in each step, each with a label of its own"""
    return game_rows(bench, [entry(10, 10, dice=200 * size)], "turn < 9")


def entries(bench: Bench, size: int) -> Iterator[Row]:
    """5,000 entries in a corpus"""
    return game_rows(bench, [entry(2, 4, f"e{i}", turn=i) for i in range(500 * size)], "hp > 30")


def choices(bench: Bench, size: int) -> Iterator[Row]:
    """a $one-of of 5,000 names, for each of 50 steps"""
    step = {"item": {"$one-of": [f"item{i}" for i in range(500 * size)]}}
    steps = {"$list": {"min": 50, "max": 50, "of": step}}
    return game_rows(bench, [{**entry(20 * size, 0, late=40), "steps": steps}], "turn < 45")


def cases(_: Bench, size: int) -> Iterator[Row]:
    """20,000 cases, as a table, as YAML, and in 2,000 files"""
    numbers = range(2000 * size)

    def as_yaml(some: range) -> str:
        return "rule: game\nbasis: recorded\ncases:\n" + "".join(
            f"  - id: c{i}\n    given: {{hp: {i}, turn: {i % 50}}}\n"
            f"    expect:\n      hp: {i - 12}\n      turn: {i % 50 + 1}\n" for i in some)

    def write_files() -> None:
        Path("cases.yaml").write_text(as_yaml(numbers))
        Path("game.csv").write_text(
            "id,basis,given.hp,given.turn,expect.hp,expect.turn\n" + "".join(
                f"c{i},recorded,{i},{i % 50},{i - 12},{i % 50 + 1}\n" for i in numbers))

    def write_folder() -> None:
        Path("many").mkdir(exist_ok=True)
        for first in numbers[::10]:
            Path(f"many/{first}.yaml").write_text(as_yaml(numbers[first:first + 10]))

    for kind, file in ("a table", "game.csv"), ("YAML", "cases.yaml"):
        yield Row(f"check {kind}", f"check {file} -e {OLD}", setup=write_files)
        yield Row(f"check {kind}, failing", f"check {file} -e {NEW}", 1, write_files)
        yield Row(f"check {kind} --update", f"check {file} -e {NEW} --update", setup=write_files)
    write_files()
    yield Row("check many files", f"check many -e {OLD}", setup=write_folder)
    yield Row("check many files --update", f"check many -e {NEW} --update", setup=write_folder)
    yield Row("check, all reports", f"check cases.yaml -e {NEW} --html r.html --junit r.xml "
              "--markdown r.md", 1)
    known = f"check cases.yaml -e {NEW} --known-failures known.yaml"
    yield Row("check, listing failures", f"{known} --update-known-failures --reason port")
    yield Row("check, known failures", f"{known} --update-known-failures --reason port")
    yield Row("bisect", "bisect --versions old,new -e '../game $RULETRACE_REV' --no-cache "
              "--golden cases.yaml")
    yield Row("doctor", f"doctor cases.yaml -e {OLD}")
    yield Row("play", f"play game/c7 cases.yaml -e {OLD}")


def changes(bench: Bench, size: int) -> Iterator[Row]:
    """1,000 changed cards in a patch or as declarations, over the same 5,000 games"""
    cards = range(1, 100 * size + 1)
    write_corpus("games.json", [entry(50 // size, 2, card={"$each": [*cards]}, dice=0)])
    Path("edit.diff").write_text("--- a/cards.c\n+++ b/cards.c\n" + "".join(
        f"@@ -{9 * card},1 +{9 * card},1 @@\n-int card{card} = 12;\n+int card{card} = 13;\n"
        for card in cards))
    Path("allow.json").write_text(json.dumps({"allow": [
        {"rule": "game", "fields": f"card{card}", "reason": "meant"} for card in cards]}))
    yield Row("record", f"record games.json -e {OLD} --replace")
    yield Row("replay", f"replay -e {NEW}", 1)
    yield Row("diff", f"diff {OLD} {NEW} games.json", 1)
    yield Row("diff --patch", f"diff {OLD} {NEW} games.json --patch edit.diff", 1)
    yield Row("diff --allow", f"diff {OLD} {NEW} games.json --allow allow.json")
    yield Row("bisect", "bisect --versions old,new -e '../game $RULETRACE_REV' --no-cache "
              "--corpus games.json")
    yield Row("report", "report -o r.html")


SHAPES = games, steps, states, fields, inputs, options, dice, entries, choices, cases, changes


def measure(bench: Bench, shape: Callable[[Bench, int], Iterator[Row]], size: int,
            ) -> dict[str, list[Cost]]:
    """For each row that is asked for, its cost through the terminal; if large, as JSON too."""
    def run(row: Row, *more: str) -> Cost:
        row.setup()
        return bench.ruletrace(*shlex.split(row.command), *more, status=row.status)

    folder = Path(f"{shape.__name__}-{size}")
    folder.mkdir()
    os.chdir(folder)
    costs = {}
    for row in shape(bench, size):
        if re.search(bench.rows.partition(":")[2], row.name) or row.name == "record":
            costs[row.name] = [run(row), run(row, "--json")] if size > 1 else [run(row)]
    os.chdir("..")
    return costs


def wide(bench: Bench) -> None:
    """every command on large inputs, beside its engines and beside a tenth of the input"""
    bench.compile("game", HERE / "wide_game.c")
    growths, shares = [], []
    for shape in SHAPES:
        if not re.search(bench.rows.partition(":")[0], shape.__name__):
            continue
        small, large = measure(bench, shape, 1), measure(bench, shape, GROWTH)
        print(f"  {shape.__name__}: {shape.__doc__}\n"
              f"  {'':<28}terminal      JSON   engines  share  growth    MiB")
        for name, (terminal, as_json) in large.items():
            engine = terminal.engine_seconds
            if engine < LEAST_SECONDS / GROWTH:
                engine = large["record"][0].engine_seconds
            own = (terminal.own_seconds + as_json.own_seconds) / 2
            shares.append(own / (own + engine))
            growths.append(own / max(small[name][0].own_seconds, LEAST_SECONDS))
            print(f"    {name:<26}{terminal.own_seconds:6.3f} s  {as_json.own_seconds:6.3f} s  "
                  f"{engine:6.3f} s  {shares[-1]:5.0%}  {growths[-1]:5.1f}x  "
                  f"{max(terminal.mebibytes, as_json.mebibytes):5.0f}", flush=True)
    smaller = sum(share < 0.5 for share in shares)
    note("rows in which ruletrace is the smaller part", f"{smaller:>9} of {len(shares)}")
    bench.judge("the greatest growth, for ten times the input", max(growths), "x", most=MOST_GROWTH)
