"""One step of the attack-groups rule in Python, for the tools that ruletrace is measured beside."""

from collections.abc import Callable
from typing import Any

PERCENT = {"easiest": 20, "standard": 40, "moderate": 60, "hard": 80, "hardest": 100}

# The numbers that corpus.yaml generates, each from 0 up to this.
RANGES = {
    "units": 60,
    "minute": 40,
    "sn-number-attack-groups": 5,
    "sn-minimum-attack-group-size": 12,
    "sn-maximum-attack-group-size": 20,
    "sn-attack-group-size-randomness": 3,
}


def play(given: dict[str, Any], roll: Callable[[int, int], int]) -> dict[str, Any]:
    minimum = given["sn-minimum-attack-group-size"]
    maximum = given["sn-maximum-attack-group-size"]
    if minimum < maximum:
        minimum = min(minimum + given["minute"] // 10, maximum)
    percent = PERCENT[given["difficulty"]]
    least, most = (max(size * percent // 100, size > 0) for size in (minimum, maximum))

    units, randomness, groups = given["units"], given["sn-attack-group-size-randomness"], []
    for _ in range(given["sn-number-attack-groups"]):
        if units == 0:
            break
        size = min(least + (roll(0, randomness) if randomness else 0), most, units)
        if size:
            groups.append(int(size))
        units -= size
    return {"groups": groups, "idle": units}
