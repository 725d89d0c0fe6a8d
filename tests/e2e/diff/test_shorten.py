"""Examples of games whose steps depend on each other come near the fewest steps."""

import collections
import json
import random
import shlex
import subprocess

import pytest

from harness import BUILD, PYTHON, ROOT
from kits import copy_python_kit

# Two players roll for wood or ore in turn. A castle takes a mill first.
CASTLE = """
import sys
variant = sys.argv[1]
COSTS = {"feast": (2, 0), "mill": (3, 1), "castle": (2, 4)}

def game(given, play):
    goods, mills = [[0, 0], [0, 0]], [0, 0]
    for step, _ in enumerate(play.steps):
        own, die = goods[step % 2], play.roll("die", 1, 6)
        if die <= 3:
            own[die // 3] += 1
        move = play.choose("move", ["pass"] + [
            thing for thing, cost in COSTS.items()
            if own[0] >= cost[0] and own[1] >= cost[1] and (thing != "castle" or mills[step % 2])])
        for good, count in enumerate(COSTS.get(move, ())):
            own[good] -= count
        mills[step % 2] += move == "mill"
        if move == "castle" and variant == "crashes":
            raise ValueError("no room")
        yield {**SHOWN, "points": (move == "castle") * (5 if variant == "old" else 6)}
"""
FEWEST = 19  # ten rolls of the first player
SHOWN = {"goods": '{"goods": goods, "mills": mills}', "events": '{"did": move}',
         "mover": '{"player": step % 2, "wood": own[0], "ore": own[1]}'}


def engine_of(work, code):
    copy_python_kit(work.folder)
    work.write("game.py", f"from ruletrace_kit import serve\n{code}\nserve('g', {{'game': game}})")
    return f"{PYTHON} -S game.py"


def castle(work, shown="goods", steps=200, **more):
    code = CASTLE.replace("SHOWN", SHOWN[shown])
    work.write("corpus.json", json.dumps(
        {"rule": "game", **more, "scenarios": [{"id": "games", "count": 10, "steps": steps}]}))
    return engine_of(work, code)


def example_of(work, engine, *flags, new="new", old="old"):
    result = work.json("diff", f"{engine} {old}", f"{engine} {new}", "corpus.json", "-j", 1, *flags,
                       status=1)
    return (result["groups"] or result["shared_faults"])[0]


@pytest.mark.parametrize("shown", SHOWN)
def test_moves_wait_only_as_long_as_the_best_dice_take(work, shown):
    engine = castle(work, shown)
    assert example_of(work, engine, "--no-shrink")["example"]["step"] >= 1.6 * FEWEST
    example = example_of(work, engine)["example"]
    assert len(example["steps"]) == FEWEST
    assert [step["move"] for step in example["steps"][1::2]] == ["pass"] * (FEWEST // 2)


@pytest.mark.parametrize("old", ["old", "crashes"])
def test_a_crash_is_shortened_and_can_be_played_again(work, old):
    group = example_of(work, castle(work), old=old, new="crashes")
    assert len(group["example"]["steps"]) <= 1.4 * FEWEST
    again = work.json(*shlex.split(group["again"])[1:], "--no-shrink", status=1)
    assert "no room" in json.dumps(again["groups"] + again["shared_faults"])


def test_a_failing_property_is_shortened(work):
    engine = castle(work, always=[{"id": "points", "holds": "points <= 5"}])
    result = work.json("check", "corpus.json", "-e", f"{engine} new", "--only", "points", "-j", 1,
                       status=1)
    assert len(result["cases"][0]["example"]["outcomes"]) == FEWEST


def test_the_inputs_keep_their_order_and_their_ranges(work):
    steps = [{"turn": turn, "mood": {"$int": [2, 9]}} for turn in range(120)]
    example = example_of(work, castle(work, steps=steps), "--hunt", 0, "--effort", 3)["example"]
    turns = [step["turn"] for step in example["steps"]]
    assert turns == sorted(set(turns)) and len(turns) <= 1.4 * FEWEST
    assert {step["mood"] for step in example["steps"]} == {2}


MAZE = """
import json, sys
DOORS = json.load(open("doors.json"))

def game(given, play):
    room = 0
    for turn, _ in enumerate(play.steps):
        room = DOORS[room][play.choose("door", range(len(DOORS[room])))]
        yield {"turn": turn, "room": room, "gold": (room == len(DOORS) - 1) * len(sys.argv[1])}
"""


@pytest.mark.parametrize("seed", range(3))
def test_a_walk_takes_the_shortest_path(work, seed):
    rng, count = random.Random(seed), 45
    doors = [sorted({min(room + 1, count - 1),
                     *(min(max(room + rng.randint(-3, 3), 0), count - 1) for _ in range(2))})
             for room in range(count)]
    distance, queue = {0: 0}, collections.deque([0])
    while queue:
        room = queue.popleft()
        for other in set(doors[room]) - set(distance):
            distance[other] = distance[room] + 1
            queue.append(other)
    work.write("doors.json", json.dumps(doors))
    work.write("corpus.json", json.dumps(
        {"rule": "game", "scenarios": [{"id": "walks", "count": 10, "steps": 600}]}))
    example = example_of(work, engine_of(work, MAZE), new="newer")["example"]
    assert len(example["steps"]) == distance[count - 1]


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("game", ["breakout", "cards", "maze", "village"])
def test_the_benchmark_comes_within_its_bar(game):
    done = subprocess.run([*shlex.split(PYTHON), ROOT / "tools/bench/shrink/run", BUILD, game,
                           "--seeds", "2"], capture_output=True, text=True, check=True)
    assert 1 <= float(done.stdout.splitlines()[-1].split("|")[5]) <= 1.4
