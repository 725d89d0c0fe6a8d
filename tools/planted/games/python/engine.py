"""The adapter of a deck-building game."""

from collections.abc import Iterator
from dataclasses import asdict

from fighters import Fighter
from ruletrace_kit import Input, Outcome, Play, serve
from voyage import Voyage


def voyage(given: Input, play: Play) -> Iterator[Outcome]:
    hero = Fighter("hero", given["hp"], given["hp"])
    deck = ["Jab"] * 3 + ["Brace"] * 2 + given["cards"]
    game = Voyage(play, hero, deck, list(given["relics"]), list(given["route"]), given["gold"])
    game.begin_fight()
    for _ in play.steps:
        game.make(play.choose("move", game.moves()))
        yield {"hero": asdict(hero), "foe": asdict(game.foe), "gold": game.gold,
               "energy": game.energy, "hand": sorted(game.hand), "stock": game.stock}
        if game.is_over():
            return


if __name__ == "__main__":
    serve("voyage", {"voyage": voyage})
