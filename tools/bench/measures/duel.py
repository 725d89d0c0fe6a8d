"""A duel, and changes to it. The argument names one of them."""

import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "kits/python"))
from ruletrace_kit import Input, Outcome, Play, serve  # noqa: E402

CHANGE = sys.argv[1] if len(sys.argv) > 1 else None
HEALING = 6 if CHANGE == "potion" else 5
ACCURACY = 89 if CHANGE == "accuracy" else 90
SUFFIX = "-anew" if CHANGE == "dice" else ""  # a draw with another name falls another way


def duel(given: Input, play: Play) -> Iterator[Outcome]:
    hp, foe, potions = given["hp"], given["hp"], 2
    for _ in play.steps:
        if play.choose("move", ["strike", "drink"] if potions else ["strike"]) == "drink":
            hp, potions = hp + HEALING, potions - 1
        elif play.chance("hit" + SUFFIX, ACCURACY, 100):
            foe = max(0, foe - play.roll("strike" + SUFFIX, 1, 6))
        if foe:
            hp = max(0, hp - play.roll("damage" + SUFFIX, 1, 6))
        yield {"hp": hp, "foe": foe, "potions": potions}
        if not hp or not foe:
            return


serve("duel", {"duel": duel})
