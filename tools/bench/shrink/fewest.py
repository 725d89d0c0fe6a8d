"""The fewest steps in which the variants of a game differ, by A* over all its moves and dice.

For a game that has no lower bound of its own, that is a breadth-first search.
"""

import heapq
import itertools
import marshal
from collections.abc import Hashable, Iterable, Iterator

from game import Game, Outcome, T


class Branches:
    """Takes each way through a step's choices and dice in turn, as an odometer counts."""

    def __init__(self) -> None:
        self.taken: list[int] = []
        self.counts: list[int] = []

    def roll(self, label: str, lo: int, hi: int) -> int:
        return self.choose(label, range(lo, hi + 1))

    def chance(self, label: str, n: int, d: int) -> bool:
        return self.choose(label, [True] * (n > 0) + [False] * (n < d))

    def choose(self, name: str, options: Iterable[T]) -> T:
        listed = list(options)
        if len(self.counts) == len(self.taken):
            self.taken.append(0)
        self.counts.append(len(listed))
        return listed[self.taken[len(self.counts) - 1]]

    def advance(self) -> bool:
        """Returns whether another way is left."""
        while self.taken and self.taken[-1] + 1 == self.counts[len(self.taken) - 1]:
            self.taken.pop()
        if self.taken:
            self.taken[-1] += 1
        return bool(self.taken)

    def play(self, kind: type[Game], state: bytes, is_new: bool) -> tuple[Game, Outcome]:
        self.counts, game = [], kind()
        if state:
            vars(game).update(marshal.loads(state))
        else:
            game.set_up(self)
        return game, game.step(self, is_new)


def successors(kind: type[Game], state: bytes) -> Iterator[Game | None]:
    """The game after each way to play a step, or None where the variants differ in it."""
    branches = Branches()
    while True:
        game, outcome = branches.play(kind, state, False)
        yield game if branches.play(kind, state, True)[1] == outcome else None
        if not branches.advance():
            return


def fewest(kind: type[Game]) -> int:
    order = itertools.count()
    # Of states with the same bound, the deepest comes first.
    queue = [(1, 0, next(order), seat, b"") for seat in range(kind.SEATS)]
    reached: dict[Hashable, int] = {}
    while queue:
        _, minus_steps, _, seat, state = heapq.heappop(queue)
        steps = 1 - minus_steps
        for game in successors(kind, state):
            if game is None:
                return steps
            key = seat, game.essence(seat)
            if not game.is_over and steps < reached.get(key, steps + 1):
                reached[key] = steps
                heapq.heappush(queue, (steps + game.at_least(seat), -steps, next(order), seat,
                                       marshal.dumps(vars(game))))
    raise ValueError(f"the variants of {kind.__name__} never differ")
