"""A small engine to start from. Make the rule call your game, and give the game these dice."""

from collections.abc import Iterator

from ruletrace_kit import Input, Outcome, Play, serve


def duel(given: Input, play: Play) -> Iterator[Outcome]:
    """Yields an outcome for each step. A rule of one step can simply return its outcome."""
    hp = given.get("hp", 10)
    accuracy = given.get("accuracy", 75)

    for _ in play.steps:
        move = play.choose("move", ["strike", "wait"])  # the step's own, or else a fair pick
        if move == "strike" and play.chance("hit", accuracy, 100):
            hp = max(0, hp - play.roll("damage", 1, 6))
        yield {"hp": hp}
        if hp == 0:
            return  # the duel is over


if __name__ == "__main__":
    serve("my-game", {"duel": duel}, version="0.1.0")
