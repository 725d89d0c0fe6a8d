"""The part that measures exact odds."""

import json
import sys
from pathlib import Path

from runner import HERE, ROOT, Bench, Cost, note

ARMIES = 100


def odds(bench: Bench) -> None:
    """the exact odds of a battle of Risk with real dice, beside a dynamic programme in Python"""
    engine = bench.compile("risk", ROOT / "examples/risk/risk.c")

    def battle(command: str = engine) -> Cost:
        return bench.ruletrace("odds", "battle", "-e", command, "--steps", 2 * ARMIES, "--json",
                               "--given", f"{{attackers: {ARMIES}, defenders: {ARMIES}}}",
                               "--of", "defenders = 0")

    ours, theirs = bench.side_by_side(
        battle, lambda: bench.once(sys.executable, "-B", HERE / "risk.py", ARMIES), times=7)
    if json.loads(ours.output)["of"][0]["values"][1]["chance"] != theirs.output.strip():
        sys.exit("the two fractions differ")
    note(f"{ARMIES} a side", f"{ours.seconds:>9.3f} s, Python {theirs.seconds:.3f} s")
    bench.judge("own processor time beside Python's", ours.own_seconds / theirs.own_seconds, "x",
                most=1)
    battle(f"{engine} | tee replies.$$")
    steps = sum(path.read_bytes().count(b'"outcome"') for path in Path().glob("replies.*"))
    bench.judge("steps played", steps, "", most=90_000)
