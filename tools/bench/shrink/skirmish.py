"""Two heroes on a road take turns. They dig for gold, buy arms at the forge, and fight.

In the new variant, a wounded hero's smash with an axe is not softened by the other's shield.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

NAMES = ("knight", "raider")
LAST_CELL, MINES, FORGES = 7, (0, 7), (2, 5)
PRICES = {"axe": 5, "shield": 3}
MAX_GOLD, MAX_STAMINA, MAX_HP, WOUNDED_HP, SMASH_STAMINA = 5, 3, 9, 6, 2


class Skirmish(Game):
    FEWEST = 22
    GAMES, STEPS = 14, 500
    HOLDS = "not pierced"
    SAVES = True

    def set_up(self, play: Play) -> None:
        self.heroes: list[dict[str, Any]] = [
            {"cell": cell, "hp": MAX_HP, "stamina": 0, "gold": 0, "axe": False, "shield": False}
            for cell in MINES]
        self.active = play.roll("initiative", 0, 1)

    def moves(self, hero: dict[str, Any], foe: dict[str, Any]) -> list[str]:
        is_adjacent = abs(hero["cell"] - foe["cell"]) == 1
        legal = {
            "advance": not is_adjacent,
            "retreat": hero["cell"] != MINES[self.active] and not (hero["axe"] and is_adjacent),
            "dig": hero["cell"] in MINES and hero["gold"] < MAX_GOLD,
            **{f"buy {item}": hero["cell"] in FORGES and hero["gold"] >= price and not hero[item]
               for item, price in PRICES.items()},
            "jab": is_adjacent and hero["stamina"] > 0,
            "smash": is_adjacent and hero["axe"] and hero["stamina"] >= SMASH_STAMINA,
            "rest": hero["stamina"] < MAX_STAMINA,
        }
        return [move for move in legal if legal[move]]

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, hero, foe = NAMES[self.active], self.heroes[self.active], self.heroes[1 - self.active]
        move, pierced = play.choose("order", self.moves(hero, foe)), False
        forward = -1 if self.active else 1
        if move in ("advance", "retreat"):
            hero["cell"] += forward if move == "advance" else -forward
        elif move == "dig":
            hero["gold"] = min(hero["gold"] + play.roll(f"{name}/gold", 0, 2), MAX_GOLD)
        elif move == "rest":
            hero["stamina"] += 1
        elif move == "jab":
            hero["stamina"] -= 1
            foe["hp"] -= play.chance(f"{name}/hit", 1, 2)
        elif move == "smash":
            hero["stamina"] -= SMASH_STAMINA
            if play.chance(f"{name}/hit", 3, 4):
                pierced = is_new and foe["shield"] and hero["hp"] <= WOUNDED_HP
                foe["hp"] -= 1 if foe["shield"] and not pierced else 3
        else:
            item = move.split()[1]
            hero["gold"], hero[item] = hero["gold"] - PRICES[item], True
        self.active, self.is_over = 1 - self.active, foe["hp"] <= 0
        return {**dict(zip(NAMES, self.heroes)), "pierced": pierced}

    def essence(self, seat: int) -> Hashable:
        return self.active, *(value for hero in self.heroes for value in hero.values())
