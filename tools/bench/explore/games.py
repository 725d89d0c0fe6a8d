"""Games of different shapes, in each of which random play seldom gets to `won`."""

import functools
import random
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "kits/python"))
from ruletrace_kit import Input, Outcome, Play, serve  # noqa: E402

Place = tuple[int, int]
SIZE = 12
WAYS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
REWARD = int(sys.argv[1]) if len(sys.argv) > 1 else 100


def step_from(place: Place, way: str) -> Place:
    return place[0] + WAYS[way][0], place[1] + WAYS[way][1]


def carve(seed: int) -> dict[Place, list[Place]]:
    """The path to each place of a maze that has no loops."""
    dice, paths, stack = random.Random(seed), {(0, 0): [(0, 0)]}, [(0, 0)]
    while stack:
        ahead = [place for place in (step_from(stack[-1], way) for way in WAYS)
                 if place not in paths and 0 <= min(place) and max(place) < SIZE]
        if ahead:
            stack.append(dice.choice(ahead))
            paths[stack[-1]] = list(stack)
        else:
            stack.pop()
    return paths


@functools.cache
def layout(seed: int) -> tuple[set[tuple[Place, Place]], Place, Place]:
    """The passages, the key and the door of a maze that takes 91 right moves."""
    paths = carve(seed)
    for door, to_door in paths.items():
        for key, to_key in paths.items():
            shared = len(set(to_key) & set(to_door))
            moves = len(to_key) - 1 + len(to_key) + len(to_door) - 2 * shared
            if moves == 91 and min(len(to_key), len(to_door)) >= shared + 8:
                passages = {(path[-2], path[-1]) for path in paths.values() if len(path) > 1}
                return passages | {(b, a) for a, b in passages}, key, door
    return layout(seed + 1000)


def maze(given: Input, play: Play) -> Iterator[Outcome]:
    """Fetch the key, and open the door. The outcome has a turn counter."""
    passages, key, door = layout(given.get("maze", 0))
    place, has_key = (0, 0), False
    for turn, _ in enumerate(play.steps):
        ahead = step_from(place, play.choose("move", WAYS))
        if (place, ahead) in passages and (has_key or ahead != door):
            place = ahead
        has_key |= place == key
        yield {"x": place[0], "y": place[1], "key": has_key, "turn": turn + 1,
               "won": place == door, "reward": REWARD * (place == door)}
        if place == door:
            return


def jackpot(given: Input, play: Play) -> Iterator[Outcome]:
    """Four one-in-a-thousand rolls in a row: chances, or plain rolls that must hit one number."""
    streak = 0
    for _ in play.steps:
        is_lucky = (play.roll("spin", 1, 1000) == given["number"] if "number" in given
                    else play.chance("spin", 1, 1000))
        streak = streak + 1 if is_lucky else 0
        yield {"streak": streak, "won": streak >= 4}


def lock(given: Input, play: Play) -> Iterator[Outcome]:
    """Twelve digits, which the corpus generates. A wrong one ends the game."""
    for right, (step, digit) in enumerate(zip(play.steps, [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])):
        is_right = step["digit"] == digit
        yield {"right": right + is_right, "won": right + is_right == 12}
        if not is_right:
            return


def crafting(given: Input, play: Play) -> Iterator[Outcome]:
    """Three of each good make one of the next. Resting lets all that one has rot away."""
    goods = ["wood", "plank", "frame", "hull"]
    stock = dict.fromkeys(goods, 0)
    for _ in play.steps:
        recipes = [good for cheaper, good in zip(goods, goods[1:]) if stock[cheaper] >= 3]
        move = play.choose("move", ["wood", "rest", *recipes])
        if move == "rest":
            stock = {good: max(count - 1, 0) for good, count in stock.items()}
        elif move in recipes:
            stock[goods[goods.index(move) - 1]] -= 3
        if move != "rest":
            stock[move] = min(stock[move] + 1, 3)
        yield {**stock, "won": stock["hull"] > 0}


def dungeon(given: Input, play: Play) -> Iterator[Outcome]:
    """Twenty floors down. Gold makes nearly every outcome new."""
    floor, hp, gold = 0, 20, 0
    for _ in play.steps:
        move = play.choose("move", ["down", "up", "search", "rest"])
        floor = max(floor + (move == "down") - (move == "up"), 0)
        gold += play.roll("gold", 1, 1000)
        hp = min(hp + 2, 20) if move == "rest" else hp - play.roll("wound", 0, 3)
        yield {"floor": floor, "hp": hp, "gold": gold, "won": floor >= 20 and hp > 0}
        if hp <= 0:
            return


if __name__ == "__main__":
    serve("games", {rule.__name__: rule for rule in (maze, jackpot, lock, crafting, dungeon)})
