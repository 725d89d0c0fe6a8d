"""A duel with shuffled decks. Lands give mana, which pays for creatures and spells.

In the new variant, a dragon that attacks beside a shaman deals 2 more, and not 1.
"""

from collections.abc import Hashable
from typing import Any

from game import Game, Outcome, Play, draw, shuffled

DECK = ["land"] * 15 + ["wolf"] * 9 + ["bolt"] * 10 + ["shaman"] * 4 + ["dragon"] * 2
COSTS = {"land": 0, "bolt": 1, "wolf": 2, "shaman": 3, "dragon": 9}
POWER = {"wolf": 2, "shaman": 1, "dragon": 5}
NAMES, LIFE, OPENING_HAND = ("alice", "bob"), 100, 3
NEEDED = ("land", "shaman", "dragon")


class Cards(Game):
    FEWEST = 30
    GAMES, STEPS = 10, 400
    HOLDS = "damage <= 6"
    SAVES = False
    SEATS = 2

    def set_up(self, play: Play) -> None:
        self.players: list[dict[str, Any]] = []
        for name in NAMES:
            deck = shuffled(play, f"{name}/shuffle", DECK)
            hand = [draw(play, deck) for _ in range(OPENING_HAND)]
            self.players.append({"deck": deck, "hand": hand, "board": [], "life": LIFE})
        self.active, self.mana, self.has_played_land = 0, 0, False
        self.ready: list[str] = []

    def moves(self, player: dict[str, Any], rival: dict[str, Any]) -> list[str]:
        moves = []
        for card in dict.fromkeys(player["hand"]):
            if COSTS[card] > self.mana or (card == "land" and self.has_played_land):
                continue
            if card == "bolt":
                targets = [each for each in ("wolf", "shaman") if each in rival["board"]]
                moves += [f"bolt {target}" for target in ("face", *targets)]
            else:
                moves.append(f"play {card}")
        return [*moves, *(f"attack {card}" for card in dict.fromkeys(self.ready)), "pass"]

    def begin_turn(self, play: Play) -> None:
        self.active = 1 - self.active
        player = self.players[self.active]
        self.mana, self.has_played_land = player["board"].count("land"), False
        self.ready = [card for card in player["board"] if card in POWER]
        if player["deck"]:
            player["hand"].append(draw(play, player["deck"]))
        else:
            player["life"] = 0

    def step(self, play: Play, is_new: bool) -> Outcome:
        name, damage = NAMES[self.active], 0
        player, rival = self.players[self.active], self.players[1 - self.active]
        move = play.choose(name, self.moves(player, rival))
        verb, _, card = move.partition(" ")
        if verb == "play":
            player["hand"].remove(card)
            player["board"].append(card)
            self.mana += (card == "land") - COSTS[card]
            self.has_played_land |= card == "land"
        elif verb == "bolt":
            player["hand"].remove("bolt")
            self.mana -= COSTS["bolt"]
            if card == "face":
                damage = 3
            else:
                rival["board"].remove(card)
        elif verb == "attack":
            self.ready.remove(card)
            damage = POWER[card]
            if card == "dragon" and "shaman" in player["board"]:
                damage += 2 if is_new else 1
        else:
            self.begin_turn(play)
        rival["life"] -= damage
        self.is_over = rival["life"] <= 0
        return {"event": f"{name}: {move}", "damage": damage, "mana": self.mana,
                "life": [each["life"] for each in self.players]}

    def essence(self, seat: int) -> Hashable:
        """No other card, and nothing that the rival does, brings the attack nearer."""
        player = self.players[seat]
        counts = tuple(player[pile].count(card) for pile in ("hand", "board") for card in NEEDED)
        turn = self.mana, self.has_played_land, "dragon" in self.ready
        return counts, self.active == seat and turn
