"""Two players take turns to roll for one good, and then to build or pass.

In the new variant, a castle is worth 6 points, and not 5.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

GOODS = ("wood", "wood", "clay", "grain", "ore", None)
COSTS = {"road": {"wood": 1, "clay": 1}, "house": {"wood": 2, "grain": 1},
         "town": {"grain": 2, "ore": 2}, "castle": {"ore": 3, "clay": 3}, "feast": {"grain": 2}}
NEEDS = {"house": "road", "town": "house", "castle": "town"}


class Village(Game):
    FEWEST = 29
    GAMES, STEPS = 20, 300
    HOLDS = "gain <= 5"
    SAVES = False
    SEATS = 2

    def set_up(self, play: Play) -> None:
        self.players: list[dict[str, Any]] = [
            dict.fromkeys(("wood", "clay", "grain", "ore", *COSTS), 0) for _ in range(2)]
        self.active = 0

    def step(self, play: Play, is_new: bool) -> Outcome:
        player = self.players[self.active]
        if good := GOODS[play.roll("die", 1, 6) - 1]:
            player[good] += 1
        move = play.choose("move", ["pass", *(
            thing for thing, cost in COSTS.items()
            if all(player[good] >= count for good, count in cost.items())
            and (thing not in NEEDS or player[NEEDS[thing]]))])
        if move in COSTS:
            player[move] += 1
            for good, count in COSTS[move].items():
                player[good] -= count
        self.active = 1 - self.active
        return {"next": self.active, "players": self.players,
                "gain": (5 + is_new) * (move == "castle")}

    def essence(self, seat: int) -> Hashable:
        """No more than four of a good are ever needed, or more than one of a building."""
        return self.active, *(min(count, 1 if thing in COSTS else 4)
                              for thing, count in self.players[seat].items() if thing != "feast")
