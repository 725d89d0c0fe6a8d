"""A voyage: fights along a route, with a port after each."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from effects import EFFECTS
from fighters import Fighter

HERE = Path(__file__).parent
CARDS = {row["name"]: row for row in csv.DictReader((HERE / "cards.csv").read_text().splitlines())}
FOES = json.loads((HERE / "foes.json").read_text())
FOR_SALE = [name for name, card in CARDS.items() if card["kind"] != "curse"]
HAND_SIZE = 4
MAX_HAND = 8
OPENING_RELICS = {
    "whetstone": ("might", 1),
    "tarred boots": ("poise", 1),
    "urchin shell": ("spines", 2),
    "saint's medal": ("warded", 1),
    "turtle shell": ("plated", 3),
    "lime crate": ("mending", 3),
}


class Dice(Protocol):
    def roll(self, label: str, lo: int, hi: int) -> int: ...
    def chance(self, label: str, n: int, d: int) -> bool: ...


@dataclass
class Voyage:
    dice: Dice
    hero: Fighter
    deck: list[str]
    relics: list[str]
    route: list[str]
    gold: int
    foe: Fighter = field(default_factory=lambda: Fighter("", 0, 0))
    pile: list[str] = field(default_factory=list)
    hand: list[str] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    stock: list[str] = field(default_factory=list)
    energy: int = 0
    turn: int = 0
    played: int = 0

    def is_over(self) -> bool:
        return self.hero.hp == 0 or (self.foe.hp == 0 and not self.route)

    def moves(self) -> list[str]:
        if self.foe.hp > 0:
            cards = sorted({name for name in self.hand if self.cost(name) <= self.energy})
            return [f"play {name}" for name in cards] + ["end turn"]
        wares = sorted({name for name in self.stock if self.price(name) <= self.gold})
        return [f"buy {name}" for name in wares] + ["sail"] + ["rest"] * (self.gold >= 30)

    def make(self, move: str) -> None:
        verb, _, name = move.partition(" ")
        was_fighting = self.foe.hp > 0
        if verb == "play":
            self.play_card(name)
        elif verb == "end":
            self.end_turn()
        elif verb == "buy":
            self.gold -= self.price(name)
            self.stock.remove(name)
            self.deck.append(name)
        elif verb == "rest":
            self.gold -= 30
            self.hero.heal(20 if "hammock" in self.relics else 12)
        else:
            self.begin_fight()
        if self.hero.hp == 0 and "cork vest" in self.relics:
            self.relics.remove("cork vest")
            self.hero.hp = self.hero.max_hp // 4
        if was_fighting and self.foe.hp == 0 and self.hero.hp > 0:
            self.enter_port()

    def cost(self, name: str) -> int:
        cost = int(CARDS[name]["cost"])
        if CARDS[name]["kind"] == "power" and "sextant" in self.relics:
            cost -= 1
        if cost >= 3 and "block and tackle" in self.relics:
            cost = 2
        return cost

    def price(self, name: str) -> int:
        price = int(CARDS[name]["price"])
        if "letter of marque" in self.relics:
            price = price * 4 // 5
        return price + 5 * self.deck.count(name)

    def earn(self, gold: int) -> None:
        self.gold += gold + gold // 4 if "false scales" in self.relics else gold

    def draw(self, count: int) -> None:
        for _ in range(min(count, MAX_HAND - len(self.hand))):
            if not self.pile:
                self.pile, self.discards = self.discards, []
                if "hourglass" in self.relics:
                    self.hero.guard(4)
            if self.pile:
                self.hand.append(self.pile.pop(self.dice.roll("draw", 0, len(self.pile) - 1)))

    def attack(self, damage: int) -> int:
        if self.hero.has("dazzled") and self.dice.chance("hero/miss", 1, 3):
            return 0
        if "shark tooth" in self.relics and self.foe.has("bleeding"):
            damage += 3
        if "rabbit's foot" in self.relics and self.dice.chance("critical", 1, 8):
            damage *= 2
        return self.hero.strike(self.foe, damage)

    def afflict(self, status: str, stacks: int) -> None:
        if status == "rot" and "pufferfish" in self.relics:
            stacks += 1
        if status == "burning" and "whale oil" in self.relics:
            stacks += 2
        self.foe.add(status, stacks)

    def play_card(self, name: str) -> None:
        card = CARDS[name]
        self.energy -= self.cost(name)
        self.hand.remove(name)
        self.played += 1
        for _ in range(int(card["hits"])):
            self.attack(int(card["damage"]))
        if int(card["block"]):
            self.hero.guard(int(card["block"]))
        if card["target"] == "foe":
            self.afflict(card["status"], int(card["stacks"]))
        elif card["target"] == "self":
            self.hero.add(card["status"], int(card["stacks"]))
        self.draw(int(card["draw"]))
        if name in EFFECTS:
            EFFECTS[name](self)
        if self.played == 3 and "bosun's whistle" in self.relics:
            self.energy += 1
        if card["kind"] == "curse" and "voodoo doll" in self.relics:
            self.foe.lose(7)
        if card["kind"] in ("attack", "skill"):
            self.discards.append(name)

    def intent(self) -> tuple[str, int]:
        moves = FOES[self.foe.name]["moves"]
        action, amount = moves[(self.turn - 1) % len(moves)]
        return action, amount

    def foe_acts(self) -> None:
        action, amount = self.intent()
        if self.foe.has("dazzled") and self.dice.chance("foe/miss", 1, 2):
            return
        if action == "hit":
            self.foe.strike(self.hero, amount + self.dice.roll("foe/damage", 0, 2))
        elif action == "flurry":
            for _ in range(3):
                self.foe.strike(self.hero, amount)
        elif action == "drain":
            self.foe.heal(self.foe.strike(self.hero, amount))
        elif action == "guard":
            self.foe.guard(amount)
        elif action == "rally":
            self.foe.add("might", amount)
        elif action == "steal":
            self.gold -= min(self.gold, amount // 3 if "strongbox" in self.relics else amount)
        elif action == "curse":
            if "beeswax" not in self.relics:
                self.discards += ["Scurvy", "Seasick"][:amount]
        else:
            self.hero.add(action, amount)

    def end_turn(self) -> None:
        if self.hero.block == 0 and "driftwood" in self.relics:
            self.hero.guard(5)
        self.discards += self.hand
        self.hand = []
        self.hero.end_turn()
        self.foe.begin_turn()
        if self.foe.hp > 0:
            self.foe_acts()
            self.foe.end_turn()
            self.begin_turn()

    def begin_turn(self) -> None:
        kept = self.hero.block // 2 if "ballast" in self.relics else 0
        spare = min(self.energy, 2) if "rain barrel" in self.relics else 0
        self.hero.begin_turn()
        self.hero.block += kept
        self.turn += 1
        self.played = 0
        self.energy = 3 + spare + self.hero.has("tailwind")
        if self.turn == 5 and "slow match" in self.relics:
            self.foe.lose(min(25, self.foe.hp - 1))
        self.draw(HAND_SIZE + (self.turn == 1 and "parrot" in self.relics))

    def begin_fight(self) -> None:
        name = self.route.pop(0)
        kind = FOES[name]
        self.foe = Fighter(name, kind["hp"], kind["hp"], statuses=dict(kind.get("has", {})))
        self.pile, self.stock = list(self.deck), []
        for relic in self.relics:
            if relic in OPENING_RELICS:
                self.hero.add(*OPENING_RELICS[relic])
        if "black flag" in self.relics and self.foe.hp < 30:
            self.afflict("weary", 2)
        self.begin_turn()

    def enter_port(self) -> None:
        self.earn(FOES[self.foe.name]["gold"])
        self.hero.statuses.clear()
        if "galley stove" in self.relics:
            self.hero.heal(6)
        if "ledger" in self.relics:
            self.gold += min(self.gold // 10, 15)
        self.hand, self.pile, self.discards = [], [], []
        self.turn = self.energy = self.hero.block = 0
        shelves = 4 if "harbour map" in self.relics else 2
        self.stock = [FOR_SALE[self.dice.roll("stock", 0, len(FOR_SALE) - 1)]
                      for _ in range(shelves)]
