"""The part `large`: ruletrace's own processor time on large states, beside that of its engines."""

import json
from pathlib import Path

from runner import HERE, Bench, note

GAMES, OTHER_GAMES, STEPS = 1000, 200, 200
MOST_TIME, MOST_SIZE = 0.5, 2
PROPERTIES = {"min": "min(units[].hp) >= 0", "before": "units[].hp <= before.units[].hp"}


def write_corpus(shape: str, count: int, holds: str = "") -> str:
    entry = {"id": shape, "count": count, "steps": STEPS,
             "given": {"shape": shape, "hp": {"$int": [50, 150]}}}
    stated = {"always": [{"id": "sound", "holds": holds}]} if holds else {}
    Path("army.json").write_text(json.dumps({"rule": "army", "scenarios": [entry], **stated}))
    return "army.json"


def measure(bench: Bench, engine: str, shape: str, count: int) -> dict[str, float]:
    def share(*arguments: object, status: int = 0) -> float:
        makes = "army.db" if arguments[0] == "record" else ""
        cost, = bench.side_by_side(
            lambda: bench.once(bench.program, *arguments, status=status, makes=makes))
        return cost.own_seconds / cost.engine_seconds

    corpus = write_corpus(shape, count)
    ratios = {"record": share("record", corpus, "-e", engine, "--db", "army.db"),
              "replay": share("replay", "-e", engine, "--db", "army.db"),
              "diff": share("diff", engine, engine, corpus),
              "replay, all differ": share("replay", "-e", f"{engine} new", "--db", "army.db",
                                          status=1)}
    for name, holds in PROPERTIES.items():
        if (shape, name) != ("roster", "before"):  # which pairs units by their places
            ratios[f"check, {name}"] = share("check", write_corpus(shape, count, holds),
                                             "-e", engine)
    bench.once("sh", "-c", '"$0" export baseline --db army.db | zstd >army.zst', bench.program)
    ratios["store"] = Path("army.db").stat().st_size / Path("army.zst").stat().st_size
    return ratios


def large(bench: Bench) -> None:
    """games with 2 KB in each outcome: own time beside the engine's, and the store beside zstd"""
    engine = bench.compile("army", HERE / "large_engine.c")
    for what, ratio in measure(bench, engine, "one", GAMES).items():
        bench.judge(what, ratio, "x", most=MOST_SIZE if what == "store" else MOST_TIME)
    for shape in ("floats", "texts", "roster", "all"):
        for what, ratio in measure(bench, engine, shape, OTHER_GAMES).items():
            note(f"{shape}: {what}", f"{ratio:>9.2f}x")
