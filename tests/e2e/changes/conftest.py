"""A card game in a git repository, whose sample meets few of its cards."""

import json

import pytest

from games import Game

ENGINE = """\
from ruletrace_kit import serve

import rules


def duel(given, play):
    state = {"hp": 100, "gold": 0, "curse": 0}
    for _ in play.steps:
        rules.turn(state, play.choose("move", [given["card"], "wait", "pray"]), given, play)
        yield {"hp": state["hp"], "gold": state["gold"]}


serve("cards", {"duel": duel})
"""

RULES = """\
import json
import os

with open(os.path.join(os.path.dirname(__file__), "cards.json")) as file:
    CARDS = {card["id"]: card for card in json.load(file)}
WAGE = 1


def black_sludge(state):
    state["hp"] -= 8


def lucky_coin(state):
    state["gold"] += 3


def hex_bolt(state):
    state["curse"] += 2


def unused(state):
    state["hp"] = 0
    return state


def spark(state):
    state["hp"] -= 5


EFFECTS = {
    "Black Sludge": black_sludge,
    "Lucky Coin": lucky_coin,
    "Hex Bolt": hex_bolt,
    "Bright Ember": spark,
}


def turn(state, move, given, play):
    state["gold"] += WAGE
    state["hp"] -= state["curse"] + play.roll("wear", 0, 1)
    if move == "pray":
        state["prayers"] = state.get("prayers", 0) + 1
        if state["prayers"] >= 11:
            state["hp"] += 50
    if given["level"] == 7777:
        state["gold"] += 10
    if move in EFFECTS:
        EFFECTS[move](state)
    elif move in CARDS:
        state["hp"] -= CARDS[move]["power"]
"""

PLAIN = [f"Card {a}{b}{c}" for a in "abcdefgh" for b in "ijklmnop" for c in "qrstuvwxyz"]
SPECIAL = ["Black Sludge", "Lucky Coin", "Hex Bolt", "Bright Ember"]


class Cards(Game):
    plain = PLAIN
    quick = "--hunt", 0, "--no-odds", "--effort", 0.3, "-j", 1

    def __init__(self, folder):
        super().__init__(folder)
        self.write("engine.py", ENGINE)
        self.write("rules.py", RULES)
        self.write("cards.json", json.dumps([{"power": 2, "id": id} for id in PLAIN], indent=1))
        self.write("corpus/duel.yaml", json.dumps({"rule": "duel", "scenarios": [{
            "id": "any", "count": 40, "steps": 12,
            "given": {"card": {"$one-of": PLAIN + SPECIAL}, "level": {"$int": [1, 1000000]}}}]}))
        self.commit()

    def line_of(self, text, name="rules.py"):
        whole = (self.folder / name).read_text()
        return whole[:whole.index(text)].count("\n") + 1

    def change(self, old, new, name="rules.py"):
        """Returns the change as a group's `code` has it."""
        line = self.line_of(old, name)
        self.edit(name, old, new)
        return {"file": name, "line": line}

    def set_power(self, card, power):
        return self.change(f'"power": 2,\n  "id": "{card}"', f'"power": {power},\n  "id": "{card}"',
                           "cards.json")

    def diff(self, *options, status=1, sides=("git:main",)):
        return self.json("diff", *sides, *self.quick, *options, status=status)

    def as_patch(self):
        """The sides and the option for the same diff, with no help from git."""
        self.git("worktree", "add", "-q", "--detach", "../old", "main")
        self.write("../edit.patch", self.git("diff", "main") + "\n")
        return "python3 ../old/engine.py", "python3 engine.py", "--patch", "../edit.patch"


@pytest.fixture
def game(tmp_path):
    return Cards(tmp_path / "game")
