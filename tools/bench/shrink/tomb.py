"""Two rival archaeologists take turns at one shaft, which is dug and shored level by level.

In the new variant, opening the burial chamber brings 12 fame, and not 10.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

NAMES = ("Amelia", "Bruno")
FINDS = ("potsherd", "bead", "amulet")  # each lies two levels below the last
PRICES = {"dig": 1, "shore": 2, "buy lamp": 3, "open chamber": 4}
BOTTOM, FIRST_DARK_LEVEL, WATER_TABLE = 6, 3, 4
GRANT_LIMIT, FIND_PRICE = 5, 2


class Tomb(Game):
    FEWEST = 37
    GAMES, STEPS = 8, 300
    HOLDS = "fame <= 10"
    SAVES = True

    def set_up(self, play: Play) -> None:
        self.teams: list[dict[str, Any]] = [
            {"funds": 1, "lamp": False, "find": "", "fame": 0} for _ in NAMES]
        self.shaft = {"depth": 0, "shored": True, "flooded": False, "sifted": True}
        self.active = 0

    def moves(self, team: dict[str, Any]) -> list[str]:
        shaft = self.shaft
        can_see = team["lamp"] or shaft["depth"] < FIRST_DARK_LEVEL
        can_work = can_see and not shaft["flooded"]
        legal = {
            "ask for grant": team["funds"] < GRANT_LIMIT,
            "buy lamp": not team["lamp"],
            "dig": can_work and shaft["shored"] and shaft["depth"] < BOTTOM,
            "shore": not shaft["shored"] and not shaft["flooded"],
            "bail": shaft["flooded"],
            "sift": can_work and not shaft["sifted"] and not team["find"],
            "sell find": team["find"],
            "publish find": team["find"],
            "open chamber": can_work and shaft["shored"] and shaft["depth"] == BOTTOM,
            "write diary": True,
        }
        return [move for move in legal if legal[move] and team["funds"] >= PRICES.get(move, 0)]

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, team, shaft, fame = NAMES[self.active], self.teams[self.active], self.shaft, 0
        move = play.choose("move", self.moves(team))
        team["funds"] -= PRICES.get(move, 0)
        if move == "ask for grant":
            team["funds"] += play.chance("granted", 3, 4)
        elif move == "buy lamp":
            team["lamp"] = True
        elif move == "dig":
            shaft.update(depth=shaft["depth"] + 1, shored=False, sifted=False)
            shaft["flooded"] = shaft["depth"] >= WATER_TABLE and play.chance("seepage", 1, 2)
        elif move == "shore":
            shaft["shored"] = True
        elif move == "bail":
            shaft["flooded"] = False
        elif move == "sift":
            shaft["sifted"] = True
            if play.roll("sieve", 1, 6) > 2:
                team["find"] = FINDS[(shaft["depth"] - 1) // 2]
        elif move == "sell find":
            team["funds"] += FIND_PRICE
            team["find"] = ""
        elif move == "publish find":
            fame, team["find"] = FINDS.index(team["find"]) + 1, ""
        elif move == "open chamber":
            fame, self.is_over = 12 if is_new else 10, True
        team["fame"] += fame
        self.active = 1 - self.active
        return {"digger": name, "move": move, "fame": fame, "team": team, "shaft": shaft}

    def essence(self, seat: int) -> Hashable:
        """Either team's work deepens the shaft. Fame buys nothing, and all finds sell alike."""
        teams = self.teams[self.active], self.teams[1 - self.active]
        return (*self.shaft.values(),
                *((team["funds"], team["lamp"], bool(team["find"])) for team in teams))
