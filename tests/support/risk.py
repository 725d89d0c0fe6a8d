"""examples/risk, built with the C kit."""

import functools
import subprocess
from fractions import Fraction
from itertools import product

from harness import BUILD, ROOT, SANITIZED

KIT = [f"-I{ROOT / 'include'}", str(BUILD / "libruletrace-kit.a"),
       *(["-fsanitize=address,undefined"] if SANITIZED else [])]


def build(folder):
    subprocess.run(["cc", "-O2", ROOT / "examples/risk/risk.c", *KIT, "-o", folder / "risk"],
                   check=True)
    return str(folder / "risk")


@functools.cache
def losses(attacking, defending):
    """The chance of each number of armies that the attacker may lose in a round."""
    chances = {}
    for dice in product(range(6), repeat=attacking + defending):
        pairs = zip(sorted(dice[:attacking])[::-1], sorted(dice[attacking:])[::-1])
        lost = sum(attack <= defence for attack, defence in pairs)
        chances[lost] = chances.get(lost, 0) + Fraction(1, 6 ** len(dice))
    return chances


@functools.cache
def win(attackers, defenders):
    if not attackers or not defenders:
        return Fraction(defenders == 0)
    at_stake = min(attackers, defenders, 2)
    return sum(chance * win(attackers - lost, defenders - at_stake + lost)
               for lost, chance in losses(min(attackers, 3), min(defenders, 2)).items())
