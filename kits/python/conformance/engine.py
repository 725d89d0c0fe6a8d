"""The engine of the conformance suite. docs/new-kit.md says what it must do."""

import contextlib
import os
from collections.abc import Iterator

from ruletrace_kit import Input, Outcome, Play, Reject, serve


def choose(call: Input, play: Play, results: list[object]) -> object:
    def bot(options: list[object]) -> object:
        perform_all(call["bot"], play, results)
        return [*options, "no option"][call["index"]]

    return play.choose(call["text"], call["value"], weights=call.get("weights"),
                       bot=bot if "bot" in call else None)


def pool(call: Input, play: Play, results: list[object]) -> object:
    kind, name = call["call"], call["text"]

    def echo(value: object = None) -> object:
        perform_all(call["calls"], play, results)
        return value

    def add(items: list[int], item: int = 1) -> list[int]:
        items.append(item)
        return items

    def total(n: int, hi: int) -> int:
        return n and play.roll(name, 1, hi) + play.pool(name, total, n - 1, hi)

    def end_step() -> Iterator[Outcome]:
        yield {}

    if kind == "pool":
        return play.pool(name, echo, call["value"]) if "value" in call else play.pool(name, echo)
    if kind == "pool-list":
        return add(play.pool(name, add, []), 2)
    if kind == "pool-sum":
        return play.pool(name, total, call["n"], call["hi"])
    if kind == "pool-outcome":
        play.pool(name, end_step)
    elif call["n"]:
        play.pool(name, lambda _: 0, float("nan"))
    else:
        play.pool(name, lambda: float("nan"))
    return None


def perform_all(calls: list[Input], play: Play, results: list[object]) -> list[object]:
    for call in calls:
        results.append(perform(call, play, results))
    return results


def perform(call: Input, play: Play, results: list[object]) -> object:
    kind, text = call["call"], call.get("text", "")
    if kind == "roll":
        return play.roll(text, call["lo"], call["hi"])  # marker: roll
    if kind == "chance":
        return play.chance(text, call["n"], call["d"])
    if kind in ("pick", "pick-decimal"):
        return play.pick(text, call["weights"])
    if kind == "choose":
        return choose(call, play, results)
    if kind.startswith("pool"):
        return pool(call, play, results)
    if kind == "echo":
        return call["value"]
    if kind == "seed":
        return f"{play.seed:016x}"
    if kind == "nan":
        return float("nan")
    if kind == "note":
        play.note(text)  # marker: note
    elif kind == "print":
        print(text, end="")
    elif kind == "try":
        with contextlib.suppress(Exception):
            perform_all(call["calls"], play, results)
    elif kind == "reject":
        raise Reject(text)  # marker: reject
    elif kind == "fail":
        raise RuntimeError(text)  # marker: fail
    else:
        raise RuntimeError(text)
    return None


def script(given: Input, play: Play) -> Iterator[Outcome]:
    played = given.get("played", 0)

    def save() -> Input:
        return {"played": played}  # marker: state

    play.state(save)
    perform_all(given.get("calls", []), play, [])
    for step in play.steps:
        played += 1
        yield {"results": perform_all(step["calls"], play, [])}
        if step.get("last"):
            return


def once(given: Input, play: Play) -> Outcome:
    return {"x": play.roll("d", 1, 6)}  # marker: once


def version() -> str:
    return "1.0"  # marker: loading


scripts = dict.fromkeys(["script", "bots", "pools", "exceptions"], script)
serve("conformance", {"once@2e": once, **scripts}, version=version(),
      dice="own" if os.environ.get("OWN_DICE") else None)
