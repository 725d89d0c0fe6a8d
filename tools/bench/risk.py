"""The attacker's chance in a battle of Risk, by a plain dynamic programme with fractions."""

import sys
from collections import Counter
from fractions import Fraction
from itertools import product


def losses(attacking: int, defending: int) -> dict[int, Fraction]:
    falls: Counter[int] = Counter()
    for dice in product(range(6), repeat=attacking + defending):
        attack, defence = sorted(dice[:attacking]), sorted(dice[attacking:])
        falls[sum(a <= d for a, d in zip(reversed(attack), reversed(defence)))] += 1
    return {lost: Fraction(count, falls.total()) for lost, count in falls.items()}


def win(armies: int) -> Fraction:
    rounds = {(a, d): losses(a, d) for a in (1, 2, 3) for d in (1, 2)}
    wins: dict[tuple[int, int], Fraction] = {}
    for a, d in product(range(armies + 1), repeat=2):
        if a == 0 or d == 0:
            wins[a, d] = Fraction(d == 0)
            continue
        at_stake = min(a, d, 2)
        wins[a, d] = sum((chance * wins[a - lost, d - at_stake + lost]
                          for lost, chance in rounds[min(a, 3), min(d, 2)].items()), Fraction(0))
    return wins[armies, armies]


if __name__ == "__main__":
    print(win(int(sys.argv[1])))
