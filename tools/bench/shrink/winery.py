"""Two growers each send one worker a season to a shared board, where a space takes one worker.

In the new variant, a reserve wine that is sold from a tasting room fetches 2 more, and not 1.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

NAMES = ("Odile", "Pavel")
SEASONS = ("spring", "summer", "autumn", "winter")
BUILDINGS = {"cellar": 3, "tasting room": 4}
PRICES = (2, 3, 5)  # of a wine, by its years in the cellar
RESERVE_AGE = len(PRICES) - 1
VINE_PRICE, MAX_VINES, MAX_GRAPES, GRAPES_PER_WINE, BARRELS, FIRST_PURSE = 2, 2, 3, 2, 2, 2


class Winery(Game):
    FEWEST = 25
    GAMES, STEPS = 8, 400
    HOLDS = "income <= 6"
    SAVES = True
    SEATS = 2

    def set_up(self, play: Play) -> None:
        self.estates: list[dict[str, Any]] = [
            {"coins": FIRST_PURSE, "vines": 0, "grapes": 0, "wines": [], "buildings": []}
            for _ in NAMES]
        self.year, self.season, self.taken = 1, 0, ""
        self.active = play.roll("first player", 0, 1)

    def spaces(self, estate: dict[str, Any]) -> list[str]:
        season, coins = SEASONS[self.season], estate["coins"]
        legal = {
            "day labour": True,
            "plant": season == "spring" and coins >= VINE_PRICE and estate["vines"] < MAX_VINES,
            **{f"build {name}": season in ("summer", "winter") and coins >= price
               and name not in estate["buildings"] for name, price in BUILDINGS.items()},
            "harvest": season == "autumn" and estate["vines"] > 0,
            "press": "cellar" in estate["buildings"] and estate["grapes"] >= GRAPES_PER_WINE
            and len(estate["wines"]) < BARRELS,
            "sell grapes": estate["grapes"] > 0,
            "sell wine": bool(estate["wines"]),
        }
        return [*(space for space in legal if legal[space] and space != self.taken), "rest"]

    def end_season(self) -> None:
        """Whoever placed last places first in the next year."""
        self.season, self.taken = (self.season + 1) % len(SEASONS), ""
        if self.season:
            self.active = 1 - self.active
            return
        self.year += 1
        for estate in self.estates:
            estate["wines"] = [min(age + 1, RESERVE_AGE) for age in estate["wines"]]

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, estate, income = NAMES[self.active], self.estates[self.active], 0
        date = f"{SEASONS[self.season]} {self.year}"
        space = play.choose("space", self.spaces(estate))
        if space == "day labour":
            income = 1
        elif space == "plant":
            estate["vines"] += 1
            income = -VINE_PRICE
        elif space.startswith("build "):
            building = space.removeprefix("build ")
            estate["buildings"].append(building)
            income = -BUILDINGS[building]
        elif space == "harvest":
            crop = estate["vines"] + play.roll("weather", -1, 1)
            estate["grapes"] = min(estate["grapes"] + crop, MAX_GRAPES)
        elif space == "press":
            estate["grapes"] -= GRAPES_PER_WINE
            estate["wines"].append(0)
        elif space == "sell grapes":
            income, estate["grapes"] = estate["grapes"], 0
        elif space == "sell wine":
            age = play.choose("age", sorted(set(estate["wines"])))
            estate["wines"].remove(age)
            income = PRICES[age]
            if "tasting room" in estate["buildings"]:
                income += 2 if is_new and age == RESERVE_AGE else 1
        estate["coins"] += income
        if self.taken:
            self.end_season()
        else:
            self.taken, self.active = space, 1 - self.active
        return {"date": date, "grower": name, "space": space, "income": income, "estate": estate}

    def essence(self, seat: int) -> Hashable:
        """The rival can only be in the way, and no more coins are needed than all things cost."""
        estate = self.estates[seat]
        enough = sum(BUILDINGS.values()) + MAX_VINES * VINE_PRICE
        is_blocked = self.active == seat and self.taken != "rest" and self.taken
        return (self.season, self.active, bool(self.taken), is_blocked,
                min(estate["coins"], enough), estate["vines"], estate["grapes"],
                tuple(estate["wines"]), frozenset(estate["buildings"]))
