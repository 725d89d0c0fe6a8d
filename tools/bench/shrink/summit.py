"""Two climbers take turns on one mountain. They share the ropes they fix and the depot they stock.

In the new variant, a summit with the partner waiting at the top camp earns 15, and not 12.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

NAMES = ("Ines", "Tashi")
CAMPS = ("base", "icefall", "glacier", "saddle", "shoulder", "summit")
DEPOT, TOP_CAMP, SUMMIT = 2, 4, 5
PACK, DEPOT_SIZE, THIN_AIR = 3, 3, 3  # from the camp THIN_AIR on, a climb uses up a load
SUMMIT_FAME, SUPPORTED_FAME = 10, 12


class Summit(Game):
    FEWEST = 22
    GAMES, STEPS = 8, 500
    HOLDS = "fame <= 12"
    SAVES = False

    def set_up(self, play: Play) -> None:
        self.climbers: list[dict[str, Any]] = [{"camp": 0, "loads": 0} for _ in NAMES]
        self.roped, self.depot, self.is_stormy, self.active = 0, 0, False, 0

    def moves(self, camp: int, loads: int) -> list[str]:
        is_pinned = self.is_stormy and camp >= THIN_AIR
        legal = {
            "pack": camp == 0 and loads < PACK,
            "fix rope": camp == self.roped < SUMMIT and loads > 0 and not is_pinned,
            "climb": camp < self.roped and loads > 0 and not is_pinned,
            "descend": camp > 0 and (loads == 0 or self.is_stormy or camp == SUMMIT),
            "stock depot": camp == DEPOT and loads > 0 and self.depot < DEPOT_SIZE,
            "take from depot": camp == DEPOT and loads < PACK and self.depot > 0,
            "wait": camp != SUMMIT,
        }
        return [move for move in legal if legal[move]]

    def end_day(self, play: Play) -> None:
        """A storm may tear away the highest rope, unless someone is above it."""
        self.is_stormy = play.chance("storm", 1, 2 if self.is_stormy else 6)
        is_exposed = self.roped > max(climber["camp"] for climber in self.climbers)
        if self.is_stormy and is_exposed and play.chance("avalanche", 1, 4):
            self.roped -= 1

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, fame = NAMES[self.active], 0
        climber, partner = self.climbers[self.active], self.climbers[1 - self.active]
        move = play.choose(name, self.moves(climber["camp"], climber["loads"]))
        if move == "pack":
            climber["loads"] = PACK
        elif move == "fix rope":
            climber["loads"] -= 1
            self.roped += play.chance("anchor holds", 3, 4)
        elif move == "climb":
            climber["loads"] -= climber["camp"] >= THIN_AIR
            climber["camp"] += 1
            if climber["camp"] == SUMMIT:
                is_supported = partner["camp"] == TOP_CAMP
                fame = SUPPORTED_FAME + 3 * is_new if is_supported else SUMMIT_FAME
        elif move == "descend":
            climber["camp"] -= 1
        elif move != "wait":
            carried = 1 if move == "take from depot" else -1
            climber["loads"] += carried
            self.depot -= carried
        self.active = 1 - self.active
        if self.active == 0:
            self.end_day(play)
        return {"climber": name, "camp": CAMPS[climber["camp"]], "loads": climber["loads"],
                "ropes": self.roped, "depot": self.depot, "storm": self.is_stormy, "fame": fame}

    def essence(self, seat: int) -> Hashable:
        return (self.active, self.roped, self.depot, self.is_stormy,
                *(value for climber in self.climbers for value in climber.values()))
