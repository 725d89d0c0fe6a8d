"""Two players roll for goods, and spend them on roads, settlements and cities.

In the new variant, a tile pays one player no more than two cards for a roll.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play, shuffled

GOODS = ("timber", "stone", "grain")
COSTS = {"road": {"timber": 1, "stone": 1}, "settlement": {"timber": 3, "stone": 1, "grain": 2},
         "city": {"stone": 4, "grain": 3}}
MAX_ROADS, MAX_HAND, BANK_RATE, POINTS_TO_WIN = 4, 12, 3, 6
TERRAIN = ("grain", "timber", "stone", "timber", "stone", "timber", "grain")
CENTRES = ((0, 0), (2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3))
AROUND = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
RINGS = [[(x + dx, y + dy) for dx, dy in AROUND] for x, y in CENTRES]
PLACES = sorted({place for ring in RINGS for place in ring}, key=lambda place: place[::-1])
TILES = [[PLACES.index(place) for place in ring] for ring in RINGS]  # the corners of each
EDGES = sorted({tuple(sorted((tile[i - 1], tile[i]))) for tile in TILES for i in range(6)})
NEAR = [{end for edge in EDGES if corner in edge for end in edge} for corner in range(len(PLACES))]


class Settlers(Game):
    FEWEST = 30
    GAMES, STEPS = 10, 500
    HOLDS = "withheld = 0"
    SAVES = True
    SEATS = 2

    def set_up(self, play: Play) -> None:
        # The numbers all differ and any can be rolled, so no shuffle is quicker than another.
        self.numbers = shuffled(play, "numbers", (4, 5, 6, 8, 9, 10, 11))
        self.players: list[dict[str, Any]] = [
            {"hand": dict.fromkeys(GOODS, 0), "road": [], "settlement": [], "city": []}
            for _ in range(2)]
        self.turn, self.phase = 0, "settle"

    def sites(self, thing: str) -> list[int]:
        player = self.players[self.turn % 2]
        if thing == "city":
            return list(player["settlement"])
        ends = {end for road in player["road"] for end in EDGES[road]}.union(player["settlement"])
        if thing == "road":
            taken = [road for each in self.players for road in each["road"]]
            return [i for i, edge in enumerate(EDGES) if len(player["road"]) < MAX_ROADS
                    and i not in taken and not ends.isdisjoint(edge)]
        towns = [town for each in self.players for town in each["settlement"] + each["city"]]
        return [corner for corner in sorted(ends) or range(len(PLACES))
                if NEAR[corner].isdisjoint(towns)]

    def moves(self) -> list[str]:
        if self.phase == "roll":
            return ["roll"]
        if self.phase != "build":
            thing = "settlement" if self.phase == "settle" else "road"
            return [f"build {thing} {site}" for site in self.sites(thing)]
        hand = self.players[self.turn % 2]["hand"]
        return [*(f"build {thing} {site}" for thing, cost in COSTS.items()
                  if all(hand[good] >= count for good, count in cost.items())
                  for site in self.sites(thing)),
                *(f"trade {given} {taken}" for given in GOODS if hand[given] > BANK_RATE
                  for taken in GOODS if hand[taken] < hand[given] - 2),
                "end turn"]

    def produce(self, total: int, is_new: bool) -> int:
        """Returns how many cards the bank withheld."""
        withheld = 0
        for player in self.players:
            hand = player["hand"]
            if total == 7 and sum(hand.values()) > MAX_HAND:
                player["hand"] = {good: count - count // 2 for good, count in hand.items()}
            elif total in self.numbers:
                tile = self.numbers.index(total)
                due = sum(town in TILES[tile] for town in player["settlement"] + 2 * player["city"])
                paid = min(due, 2) if is_new else due
                hand[TERRAIN[tile]] += paid
                withheld += due - paid
        return withheld

    def build(self, player: dict[str, Any], thing: str, site: int) -> None:
        player[thing] = sorted([*player[thing], site])
        if thing == "city":
            player["settlement"].remove(site)
        if self.phase == "build":
            for good, count in COSTS[thing].items():
                player["hand"][good] -= count
        elif self.phase == "settle":
            self.phase = "connect"
        else:
            self.turn += 1
            self.phase = "settle" if self.turn < 2 else "roll"

    def step(self, play: Play, is_new: bool) -> Outcome:
        player, total, withheld = self.players[self.turn % 2], 0, 0
        verb, *words = play.choose("action", self.moves()).split()
        if verb == "roll":
            total = play.roll("die", 1, 6) + play.roll("die", 1, 6)
            withheld, self.phase = self.produce(total, is_new), "build"
        elif verb == "build":
            self.build(player, words[0], int(words[1]))
        elif verb == "trade":
            player["hand"][words[0]] -= BANK_RATE
            player["hand"][words[1]] += 1
        else:
            self.turn, self.phase = self.turn + 1, "roll"
        self.is_over = len(player["settlement"] + 2 * player["city"]) >= POINTS_TO_WIN
        return {"turn": self.turn, "phase": self.phase, "rolled": total, "withheld": withheld,
                "red": self.players[0], "blue": self.players[1]}

    def essence(self, seat: int) -> Hashable:
        """The other player can only stand in the way."""
        return self.turn % 2, self.phase, repr(self.players[seat])

    def at_least(self, seat: int) -> int:
        """It takes three points, and a roll pays no more cards than the player has points."""
        player = self.players[seat]
        road, settlement, city = (sum(cost.values()) for cost in COSTS.values())
        has = (len(player["road"]) > 1, len(player["settlement"] + player["city"]) > 1,
               bool(player["city"]))
        if len(player["settlement"] + 2 * player["city"]) >= 3:
            return 1 + (self.phase == "build")
        worth: int = (sum(player["hand"].values())
                      + has[0] * road + has[1] * settlement + has[2] * city)
        slow_rolls = 0 if any(has[1:]) else max(city - worth, 0)
        rolls = slow_rolls + (max(road + settlement + city - worth - slow_rolls, 0) + 1) // 2
        rolls += (self.turn + rolls - (self.phase != "build") if self.turn > 1
                  else rolls - 1) % 2 != seat  # the last building waits for the player's own turn
        placements = max(4 - 2 * self.turn - (self.phase == "connect"), 0)
        return placements + 2 * rolls + has.count(False) + 1 + (self.phase == "build")
