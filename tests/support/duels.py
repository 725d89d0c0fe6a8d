"""A duel with many settings, for the tests of following; and logs of it from another generator."""

import json
import random
import shlex

from harness import PYTHON
from kits import copy_python_kit

# Its arguments replace the settings. Poison is hidden, and shows only in the next step.
DUEL = """
import os, random, sys
from ruletrace_kit import serve
CRIT, LOW_CRIT, HEAL, DICE, POISON, SIDES, BONUS = 1, None, 3, 1, 0, 4, 0
STATE, PORT, OWN, MOVES, FLAKY, FATAL, ENDS_AT = "whole", False, False, ["hit", "rest"], 0, None, 0
exec(";".join(sys.argv[1:]))

def duel(given, play):
    foe, me, sick = given.get("foe", 30), given.get("me", 10), given.get("sick", False)
    if STATE:
        play.state(lambda: {"foe": foe, "me": me, **({"sick": sick} if STATE == "whole" else {})})
    for _ in play.steps:
        crit, odds = False, LOW_CRIT if LOW_CRIT and foe < 15 else CRIT
        foe, sick = foe - 5 * sick, False
        if play.choose("move", MOVES) != "hit":
            me += HEAL
        else:
            if PORT:
                damage = sum(play.roll("d", 0, SIDES - 1) + 1 for _ in range(DICE))
                crit = play.roll("d20", 1, 20) > 20 - 2 * odds
            else:
                crit = play.chance("crit", odds, 10)
                damage = sum(play.roll("damage", 1, SIDES) for _ in range(DICE))
            if damage == FATAL:
                raise ValueError("a fatal blow")
            foe -= damage * (2 if crit else 1) + BONUS + FLAKY * random.randrange(2)
            sick = bool(POISON) and play.chance("venom" if PORT else "poison", POISON, 10)
        yield {"foe": foe, "me": me, "crit": crit}
        if foe <= ENDS_AT:
            return

serve("duel", {"duel": duel}, **({"dice": "own"} if OWN else {}))
"""


def duel(*settings):
    return f"{PYTHON} -S duel.py {shlex.join(settings)}"


def write_duel(work):
    copy_python_kit(work.folder)
    work.write("duel.py", DUEL)


def watch(count, crit=1, poison=0, dice=1, foe=30, seed=1):
    """Whole games, each as a list of a move and an outcome for each step."""
    rng, games = random.Random(seed), []
    for _ in range(count):
        left, me, sick, steps = foe, 10, False, []
        while left > 0 and len(steps) < 12:
            left, sick, critical = left - 5 * sick, False, False
            move = rng.choice(["hit", "hit", "rest"])
            if move == "hit":
                critical = rng.randrange(10) < crit
                left -= sum(rng.randint(1, 4) for _ in range(dice)) * (2 if critical else 1)
                sick = rng.randrange(10) < poison
            else:
                me += 3
            steps.append((move, {"foe": left, "me": me, "crit": critical}))
        games.append(steps)
    return games


def import_log(work, games, name="log", given=None, **more):
    """Each game is its list of `played`."""
    lines = [json.dumps({"rule": "duel", "given": given or {}, "played": game, **more})
             for game in games]
    work.write(f"{name}.jsonl", "\n".join(lines) + "\n")
    work.run("import", f"{name}.jsonl", "--replace")
