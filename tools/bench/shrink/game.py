"""What the games of this benchmark share. Each other module but `fewest` holds one of them.

As a program, `game.py GAME old|new TALLY` is the engine of a game. It adds a line to the file
TALLY for each scenario, with the number of steps that it played.
"""

import importlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[2] / "kits/python"))
from ruletrace_kit import Input, Play as KitPlay, serve  # noqa: E402

Outcome = dict[str, Any]
T = TypeVar("T")


class Play(Protocol):
    """The kit's `Play`, or the search for the fewest steps."""

    def roll(self, label: str, lo: int, hi: int) -> int: ...
    def chance(self, label: str, n: int, d: int) -> bool: ...
    def choose(self, name: str, options: Iterable[T]) -> T: ...


def shuffled(play: Play, label: str, items: Iterable[T]) -> list[T]:
    """The search shuffles nothing, but lets `draw` take any card, which comes to the same."""
    pile = list(items)
    if isinstance(play, KitPlay):
        for i in range(len(pile) - 1, 0, -1):
            j = play.roll(label, 0, i)
            pile[i], pile[j] = pile[j], pile[i]
    return pile


def draw(play: Play, pile: list[T]) -> T:
    if isinstance(play, KitPlay):
        return pile.pop()
    return pile.pop(pile.index(play.choose("card", dict.fromkeys(pile))))


class Game(ABC):
    """A game in two variants that differ in one rule. Its attributes are its state, as JSON."""

    FEWEST: ClassVar[int]  # steps up to the first that differs, and with it
    GAMES: ClassVar[int]  # of its corpus, each of at most STEPS
    STEPS: ClassVar[int]
    HOLDS: ClassVar[str]  # is false in just those steps of the new variant that differ
    SAVES: ClassVar[bool]  # whether it calls `play.state`
    SEATS: ClassVar[int] = 1  # the search is made for each of so many players
    is_over = False

    @abstractmethod
    def set_up(self, play: Play) -> None:
        """Its dice belong to the first step."""

    @abstractmethod
    def step(self, play: Play, is_new: bool) -> Outcome: ...

    @abstractmethod
    def essence(self, seat: int) -> Hashable:
        """All of the state that bears on how soon this player can come to the changed rule."""

    def at_least(self, seat: int) -> int:
        """A lower bound on the steps that this takes, for a game that has too many states."""
        return 1


def names() -> list[str]:
    return sorted({path.stem for path in HERE.glob("*.py")} - {"game", "fewest"})


def load(name: str) -> type[Game]:
    kind: type[Game] = getattr(importlib.import_module(name), name.title())
    return kind


def main(name: str, variant: str, tally_path: str) -> None:
    kind = load(name)

    def rule(given: Input, play: KitPlay) -> Iterator[Outcome]:
        game, played = kind(), 0
        if given:
            vars(game).update(given)
        else:
            game.set_up(play)
        if kind.SAVES:
            play.state(lambda: vars(game))
        try:
            for played, _ in enumerate(play.steps, 1):
                yield game.step(play, variant == "new")
                if game.is_over:
                    return
        finally:
            tally.write(b"%d\n" % played)

    with open(tally_path, "ab", buffering=0) as tally:
        serve(name, {name: rule}, version=variant)


if __name__ == "__main__":
    main(*sys.argv[1:])
