"""The part that measures exact odds."""

import json
import sys
from pathlib import Path

from runner import HERE, ROOT, Bench, Cost, note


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
