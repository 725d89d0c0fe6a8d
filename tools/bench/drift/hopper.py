"""A platform game with floats: a bot runs, jumps and bumps into crates. Each argument turns on
one change. Nothing in ruletrace was tuned to it."""

import math
import struct
import sys
from collections.abc import Iterator

from ruletrace_kit import Input, Outcome, Play, serve

Body = dict[str, float]
CHANGES = set(sys.argv[1:])
TICK, LENGTH, CRATE_GAP = 1 / 50, 40, 0.8


def stored(x: float) -> float:
    return float(struct.unpack("f", struct.pack("f", x))[0]) if "single" in CHANGES else x


def slowed(speed: float, drag: float) -> float:
    if "expanded" in CHANGES:
        return stored(speed - speed * drag * TICK)
    return stored(speed * (1 - drag * TICK))


def distance(a: Body, b: Body) -> float:
    dx, dy = a["x"] - b["x"], a["y"] - b["y"]
    return math.hypot(dx, dy) if "hypot" in CHANGES else math.sqrt(stored(dx * dx) + dy * dy)


def advance(body: Body, drag: float) -> None:
    body["vx"] = slowed(body["vx"], drag)
    body["vy"] = stored(body["vy"] - (9.81 if "gravity" in CHANGES else 9.8) * TICK)
    body["x"] = stored((body["x"] + body["vx"] * TICK) % LENGTH)
    body["y"] = stored(body["y"] + body["vy"] * TICK)
    if body["y"] < 0:
        body["y"], body["vy"] = 0, 0


def bump(hero: Body, crate: Body) -> bool:
    apart = distance(hero, crate)
    if not 0 < apart < CRATE_GAP:
        return False
    push = (CRATE_GAP - apart) / apart * (6.01 if "push" in CHANGES else 6)
    for axis in "xy":
        impulse = (crate[axis] - hero[axis]) * push
        crate["v" + axis] = stored(crate["v" + axis] + impulse)
        hero["v" + axis] = stored(hero["v" + axis] - impulse)
    return True


def hopper(given: Input, play: Play) -> Iterator[Outcome]:
    hero, *crates = [{"x": x + play.roll("place", 0, 500) / 100, "y": 0, "vx": 0, "vy": 0}
                     for x in (0, 10, 20, 30)]
    bumps = 0
    for _ in play.steps:
        hero["vx"] = stored(hero["vx"] + given["skill"] * TICK)
        if hero["y"] == 0 and play.chance("jump", 1, 40):
            hero["vy"] = 4.002 if "leap" in CHANGES and bumps > 20 else 4
        advance(hero, 1.5)
        for crate in crates:
            advance(crate, 2.5)
            bumps += bump(hero, crate)
        yield {"hero": hero, "crates": crates, "bumps": bumps}


serve("hopper", {"hopper": hopper})
