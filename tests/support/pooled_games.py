"""Games with pools. As a program this serves them; with the argument `plain`, a pool is a call."""

import random
import sys
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "kits/python"))
import ruletrace_kit as kit  # noqa: E402

LABELS = "ab"  # few, so that pools and the game share them


@cache
def recipe(game, name, argument):
    dice = random.Random(f"{game} {name} {argument}")
    return [(dice.choice(["roll", "chance", "pick", "pool", "again", "refuse"]),
             dice.choice(LABELS), dice.randrange(3), dice.randrange(2, 4))
            for _ in range(dice.randrange(3))]


def mixed(play, game, name, argument):
    """A random function, which rolls a varying number of dice and calls others."""
    value = argument
    for kind, label, shift, size in recipe(game, name, argument):
        if kind == "pool" and name < 3:
            value += play.pool("mixed", partial(mixed, play), game, name + 1, value % 2)
        elif kind == "chance":
            value += play.chance(label, 1, size + 2)
        elif kind == "pick":
            value += play.pick(label, [1, shift, size])
        elif kind == "again" and play.roll(label, 0, 1):
            value += play.roll(LABELS[shift % 2], 0, 1)
        elif kind == "refuse" and game % 5 == 0 and play.chance(label, 1, 7):
            raise kit.Reject("unlucky")
        else:
            value += play.roll(label, 1, size)
    return value % 3


def generated(given, play):
    game, value = given["game"], given.get("value", 0)
    if game % 2:
        play.state(lambda: {"game": game, "value": value})
    for _ in play.steps:
        value += play.choose("move", [0, 1]) if game % 3 == 0 else 0
        value += play.pool("mixed", partial(mixed, play), game, 1, value % 2)
        value += play.roll("a", 0, 1)
        value += play.pool("mixed", partial(mixed, play), game, 2, value % 2)
        yield {"value": value}


class Script:
    """Stands for the kit in a brute force. Past its values, it asks for more."""

    def __init__(self, values, steps, pins):
        self.values, self.steps, self.pins = iter(values), [{}] * steps, pins
        self.counts, self.step = Counter(), 0

    def pick(self, label, weights, lo=0):
        self.counts[label] += 1
        if self.step == 0 and self.counts[label] <= len(self.pins.get(label, ())):
            value = self.pins[label][self.counts[label] - 1]
            if not lo <= value < lo + sum(weights):
                raise ValueError("the pin is out of range")
            return next(i for i in range(len(weights)) if value - lo < sum(weights[:i + 1]))
        if (index := next(self.values, None)) is None:
            raise LookupError(weights)
        return index

    def roll(self, label, lo, hi):
        return lo + self.pick(label, [1] * (hi - lo + 1), lo)

    def chance(self, label, n, d):
        return self.pick(label, [n, d - n]) == 0

    def choose(self, name, options):
        return options[self.pick(name, [1] * len(options))]

    def pool(self, name, function, *arguments):
        return function(*arguments)

    def state(self, save):
        pass


def brute_force(game, steps, pins={}):
    """The chance of each last value of a generated game, with None for a rejection."""
    odds, paths = Counter(), [((), Fraction(1))]
    while paths:
        values, chance = paths.pop()
        script = Script(values, steps, pins)
        try:
            for outcome in generated({"game": game}, script):
                script.step += 1
                if any(script.counts[label] < len(pins[label]) for label in pins):
                    raise ValueError("a pin is unused")
            odds[outcome["value"]] += chance
        except kit.Reject:
            odds[None] += chance
        except LookupError as fork:
            weights = fork.args[0]
            paths += [((*values, i), chance * weight / sum(weights))
                      for i, weight in enumerate(weights) if weight]
    return odds


def total_of(play, dice, faces=6):
    def total(count):
        return play.roll("die", 1, faces) + play.pool("total", total, count - 1) if count else 0
    return play.pool("total", total, dice)


def sums(given, play):
    play.state(lambda: given)
    for _ in play.steps:
        yield {"sum": total_of(play, given["dice"], 5 if "d5" in sys.argv else 6)}


def flat(given, play):
    def total():
        return sum(play.roll("die", 1, 6) for _ in range(40)) + play.roll("bonus", 0, 1)
    play.state(lambda: given)
    for _ in play.steps:
        yield {"sum": play.pool("total", total) if given.get("pooled") else total()}


def blackjack(given, play):
    """The dealer's hand from one deck, less the card that is up. The dealer stands on any 17."""
    def finish(drawn):
        hard = sum(drawn)
        best = hard + 10 if 1 in drawn and hard <= 11 else hard
        if best >= 17:
            return min(best, 22)
        left = [(16 if card == 10 else 4) - drawn.count(card) for card in range(1, 11)]
        return play.pool("finish", finish, sorted([*drawn, 1 + play.pick("card", left)]))
    return {"total": play.pool("finish", finish, [given["up"]])}


def armies(given, play):
    """Each unit rolls a die in each round, and kills a foe on a 6."""
    def hits(units):
        return (play.roll("shot", 1, 6) == 6) + play.pool("hits", hits, units - 1) if units else 0
    red, blue = given["red"], given["blue"]
    play.state(lambda: {"red": red, "blue": blue})
    for _ in play.steps:
        red, blue = (max(red - play.pool("hits", hits, blue), 0),
                     max(blue - play.pool("hits", hits, red), 0))
        yield {"red": red, "blue": blue}
        if not red or not blue:
            return


def exploding(given, play):
    def again():
        return 1 + play.pool("again", again) if play.chance("six", 1, 6) else 0
    return {"sixes": min(play.pool("again", again) + play.pool("again", again), 2)}


def streak(given, play):
    def toss(heads):
        return play.pool("toss", toss, heads + 1) if play.chance("heads", 1, 2) else heads
    return {"heads": min(play.pool("toss", toss, 0), 1)}


def varied(given, play):
    """True pools whose calls differ in more than the values of their arguments."""
    def die(side):
        return play.pool("die", lambda: play.roll(f"{side}/die", 1, 2))

    def first(units):
        return [play.roll("hit", 0, count) for count in units.values()][0]

    def risky():
        raise (KeyError if play.chance("key", 1, 3) else IndexError)()

    value = die("red") + die("blue") + play.pool("first", first, {"a": 0, "b": 1})
    value += play.pool("first", first, {"b": 1, "a": 0})
    try:
        play.pool("risky", risky)
    except LookupError as error:
        return {"value": value + 10 * isinstance(error, KeyError)}


def gun(given, play):
    def fire():
        raise kit.Reject("exploded" if play.roll("d", 1, 6) == 3 else "jammed")
    return play.pool("fire", fire)


def keen(given, play):
    """With the argument `keen`, its pool reads the game, and that matters to 1 roll in 400."""
    def hit():
        dice = play.roll("hit", 1, 20), play.roll("hit", 1, given.get("faces", 20))
        return 99 if dice == (20, 1) and given.get("keen") and "keen" in sys.argv else 1
    return {"damage": play.pool("hit", hit)}


def sure(given, play):
    play.state(lambda: given)
    for _ in play.steps:
        yield {"hit": play.pool("hit", lambda: play.chance("hit", 100, 100))}


def false(given, play):
    """`flaw` says what is wrong with its pool, from the step `at` on."""
    flaw, turn, is_triple = given["flaw"], given.get("turn", 0), False

    def highest():
        nonlocal is_triple
        is_due = turn >= given.get("at", 0)
        dice = [play.roll("die", 1, 5 if flaw == "other dice" and turn else 4) for _ in range(3)]
        is_triple = is_due and dice == [4, 4, 4]
        if flaw == "crash" and is_triple:
            raise KeyError("three of a kind")
        return max(dice) - (flaw == "reads" and turn > 0 and is_triple)

    if given.get("saves"):
        play.state(lambda: {**given, "turn": turn})
    for _ in play.steps:
        damage = play.pool("highest", highest)
        turn += 1
        yield {"damage": damage - (flaw == "leaks" and is_triple)}


if __name__ == "__main__":
    if "plain" in sys.argv:
        kit.Play.pool = Script.pool
    kit.serve("pooled", {rule.__name__: rule for rule in (
        generated, sums, flat, blackjack, armies, exploding, streak, varied, gun, keen, sure,
        false)})
