"""Three merchants sail in turn round four ports, trade, and fit out their ships.

In the new variant, a galleon that sells a full hold of silk at the capital earns a bounty.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play

NAMES = ("Ada", "Bram", "Chen")
SEA = 8  # squares, in a ring
PORTS = {0: "capital", 2: "farms", 4: "shipyard", 6: "bazaar"}
FOR_SALE = {"farms": ("wool", 1), "bazaar": ("silk", 3)}
WANTED = {"capital": {"wool": 2, "silk": 5}, "shipyard": {"wool": 3, "silk": 4}}
HOLD = {"cog": 2, "galleon": 3}
GALLEON_PRICE, FIRST_PURSE, BOUNTY = 5, 4, 10


class Voyage(Game):
    FEWEST = 40
    GAMES, STEPS = 12, 500
    HOLDS = "earned <= 15"
    SAVES = False
    SEATS = 3

    def set_up(self, play: Play) -> None:
        self.ships: list[dict[str, Any]] = [
            {"at": 0, "coins": FIRST_PURSE, "hull": "cog", "wool": 0, "silk": 0} for _ in NAMES]
        self.turn = 0

    def actions(self, ship: dict[str, Any]) -> dict[str, int]:
        """Each legal action, with the most that it can be done with."""
        port, actions = PORTS.get(ship["at"], ""), {"sail": 1}
        if port in FOR_SALE:
            good, price = FOR_SALE[port]
            room = HOLD[ship["hull"]] - ship["wool"] - ship["silk"]
            actions[f"load {good}"] = min(room, ship["coins"] // price)
        actions |= {f"sell {good}": ship[good] for good in WANTED.get(port, ())}
        if port == "shipyard" and ship["hull"] == "cog":
            actions["refit"] = int(ship["coins"] >= GALLEON_PRICE)
        return {action: most for action, most in actions.items() if most}

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, ship, earned = NAMES[self.turn % 3], self.ships[self.turn % 3], 0
        port, actions = PORTS.get(ship["at"], ""), self.actions(ship)
        action = play.choose("action", actions)
        verb, _, good = action.partition(" ")
        amount = play.choose("amount", range(1, actions[action] + 1)) if good else 0
        if verb == "sail":
            wind = (1, 1, 2, 2, 2, 4)[play.roll(f"{name}/wind", 1, 6) - 1]
            ship["at"] = (ship["at"] + wind) % SEA
        elif verb == "refit":
            ship["hull"], earned = "galleon", -GALLEON_PRICE
        elif verb == "load":
            ship[good] += amount
            earned = -amount * FOR_SALE[port][1]
        else:
            ship[good] -= amount
            earned = amount * WANTED[port][good]
            if is_new and (port, good, amount) == ("capital", "silk", HOLD["galleon"]):
                earned += BOUNTY
        ship["coins"] += earned
        self.turn += 1
        return {"week": self.turn // 3, "merchant": name, "earned": earned, "ship": ship}

    def essence(self, seat: int) -> Hashable:
        """The merchants have no effect on one another."""
        return self.turn % 3, *self.ships[seat].values()
