"""The requests of the conformance suite, each with its name. They are the same in every run."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any

from model import Json

Case = tuple[str, Json]
LABELS = ["hit", "archer-2/hit", "", "Würfel 骰子", 'a "b" \\ \n', "\U0001f3b2"]
VALUES: list[Any] = [
    None, False, True, 0, 1, -2, 9, 10, 0.5, -0.5, 0.1, 2.5e-7, 1 / 3, 5e-324, 1e21, 1e30, -1e30,
    1.7976931348623157e308, 2**53 - 1, 2**53, 2**53 + 1, -2**53 - 1, 2**63 - 2, 2**63 - 1, -2**63,
    -2**63 + 1, "", "1", "a", "B", "ab", "é", "\uffff", "\U0001f3b2", "\b\t\n\f\r\x1e\x7f\u2028",
    [], [1], [1, 0], [True], [[], {}], [None], {}, {"a": 1}, {"a": 1, "b": 0}, {"a": 2},
    {"b": [None]}, {"\uffff": 1}, {"\U0001f3b2": 1}, {"__proto__": 2**60}, {"1": False}]


def types_of(value: Any) -> str:
    """A letter for each value, in the order of writing, for a kit whose readers are typed."""
    if isinstance(value, list):
        return "l" + "".join(map(types_of, value))
    if isinstance(value, dict):
        return "m" + "".join(types_of(value[key]) for key in sorted(value))
    return {type(None): "n", bool: "b", int: "i", float: "r", str: "t"}[type(value)]


def call(kind: str, text: str = "", **fields: Any) -> Json:
    if "value" in fields:
        fields["types"] = types_of(fields["value"])
    return {"call": kind, "text": text, **fields}


def step(*calls: Json, **fields: Any) -> Json:
    return {"calls": list(calls), **fields}


def request(*steps: Json, seed: int = 0, **fields: Any) -> Json:
    return {"rule": "script", "seed": f"{seed:016x}", "given": {}, "steps": list(steps), **fields}


DIE = call("roll", "d", lo=1, hi=6)
MOVE = call("choose", "move", value=["strike", "drink", "strike"])


def values() -> Iterator[Case]:
    for value in VALUES:
        yield f"the value {value!a} comes back", request(step(call("echo", value=value)))
    for value in VALUES:
        yield f"the input chooses {value!a}", request(
            step(call("choose", "m", value=VALUES), m=value))
    yield "long text", request(step(call("echo", value=':12345678901234567890 "\\ 骰' * 5000)))
    for seed in 0, 2**53 + 1, 2**63, 2**64 - 1:
        yield f"the seed {seed:x}", request(step(call("seed"), DIE), seed=seed)


def dice() -> Iterator[Case]:
    for lo, hi in (9, 9), (-50, 50), (0, 2**32), (0, 2**53 - 1), (1 - 2**53, 0):
        yield f"rolls of {lo}..{hi}", request(step(*[call("roll", "wide", lo=lo, hi=hi)] * 20))
    for value in 0, 1, 6, 7:
        yield f"a die forced to {value}", request(
            step(DIE), step(DIE, DIE), forced=[[2, "none", 0, 1], [1, "d", 1, value]])
    for n in -1, 0, 1, 4, 5:
        yield f"a chance of {n} in 4", request(step(call("chance", "c", n=n, d=4)))
    for value in range(4):
        yield f"a pick forced to {value}", request(
            step(call("pick", "p", weights=[0, 1, 0, 2, 1, 0])), forced=[[0, "p", 0, value]])


def games() -> Iterator[Case]:
    for count in 1, 3:
        steps: list[Json] = [{}] * count
        for save in [], [0]:
            yield f"a rule of one step, with {count} steps and save {save}", request(
                *steps, rule="once", save=save)
    for last in range(3):
        for save in [], [0], [1], [0, 1]:
            yield f"two steps, the end at {last} and save {save}", request(
                *(step(DIE, last=i == last) for i in range(2)), save=save, given={"played": 7})
    for move in "strike", "dance":
        yield f"the input says {move}", request(step(DIE, MOVE, move=move, unasked=1))
        for seed in range(4):
            yield f"{move} is preferred, on seed {seed}", request(
                step(MOVE), step(MOVE), seed=seed, preferred=[[1, "move", move], [0, "other", 1]])
    yield "the input outranks preferred", request(
        step(MOVE, move="strike"), preferred=[[0, "move", "drink"]])
    yield "notes", request(step(call("note", "nö\n"), call("note", "")), step(call("note", "b")))
    yield "a refusal after a roll", request(step(), step(DIE, call("reject", "nö")), step())
    yield "a refusal of step 0", request(step(call("reject", "no")))
    yield "a print with no newline", request(step(call("print", '{"id":')))
    yield "unknown keys and nulls", request(
        step(DIE), forced=None, preferred=None, save=None, later={"x": [1]})


def brief() -> Iterator[Case]:
    for order, options in ("rising", VALUES), ("falling", VALUES[::-1]):
        yield f"brief choices among {order} options", request(
            *[step(call("choose", "m", value=options))] * len(VALUES), brief=True,
            preferred=[[at, "m", value] for at, value in enumerate(VALUES)])
    absent: list[Any] = [True, 0, "2", None, [], [2], [2, 3, 4], {}, {"a": None}, {"b": 1}]
    offer = call("choose", "m", value=[1, False, 2, [2, 3], {"a": 1}, {"b": 1, "c": None}])
    yield "brief choices that prefer no option", request(
        *[step(offer)] * len(absent), brief=True,
        preferred=[[at, "m", value] for at, value in enumerate(absent)])
    for flag in True, False, None:
        yield f"brief is {flag}, with an open choice and two of the input's", request(
            step(MOVE), step(MOVE), step(MOVE, move="strike"), step(MOVE, move="dance"), brief=flag,
            preferred=[[at, "move", "strike"] for at in (1, 2, 3)])


def offsets() -> Iterator[Case]:
    wide = call("roll", "d", lo=0, hi=2**40)
    for offset in 0, None, 1, 16, 99_984:
        yield f"the offset {offset}", request(
            *[step(wide, call("choose", "m", value=VALUES))] * 3, offset=offset, save=[1],
            forced=[[1, "d", 0, 7]], preferred=[[2, "m", "ab"]])


def failures() -> Iterator[Case]:
    for kind in "fail", "fail-elsewhere":
        for before in 0, 2:
            yield f"{kind} at step {before}", request(
                *[step(DIE)] * before, step(MOVE, call("note", "n"), call(kind, f"bööm {before}")),
                step())
    yield "an unknown rule", request(step(), rule="no-such-rule")
    for name, calls in {
        "NaN": [call("nan")],
        "an empty range": [call("roll", "bad", lo=2, hi=1)],
        "too wide a range": [call("roll", "bad", lo=-1, hi=2**53 - 1)],
        "a chance in 0": [call("chance", "bad", n=0, d=0)],
        "a negative weight": [call("pick", "bad", weights=[2, -1])],
        "no weight": [call("pick", "bad", weights=[0])],
        "no options": [call("choose", "bad", value=[])],
        "one choice twice": [MOVE, MOVE],
    }.items():
        yield f"{name} is an error", request(step(), step(*calls))


def mixed() -> Iterator[Case]:
    source = random.Random(1)

    def below(count: int) -> int:
        return int(source.random() * count)  # the one method that no version of Python changes

    def some(items: list[Any], most: int) -> list[Any]:
        return [items[below(len(items))] for _ in range(1 + below(most))]

    def any_step() -> Json:
        lo, (label, *_) = below(2000) - 1000, some(LABELS, 1)
        calls = some([call("roll", label, lo=lo, hi=lo + below(2**below(53))), DIE,
                      call("chance", label, n=below(12) - 1, d=1 + below(9)),
                      call("pick", label, weights=[*some([0, 1, 7, 10**9], 5), 1]),
                      call("note", label)], 4)
        calls.insert(below(len(calls)), call("choose", "m", value=some(VALUES, 8)))
        return step(*calls, last=below(6) == 0)

    for number in range(150):
        yield f"mixed calls {number}", request(
            *(any_step() for _ in range(1 + below(4))), seed=below(2**32) << 32 | below(2**32),
            save=[0, 1, 3][:below(4)], preferred=[[1, "m", some(VALUES, 1)[0]]],
            forced=[[below(3), label, below(2), below(9)] for label in ["d", *LABELS]])


def cases() -> list[Case]:
    named = [*values(), *dice(), *games(), *brief(), *offsets(), *failures(), *mixed()]
    return [(name, {"id": 3 * i, **fields}) for i, (name, fields) in enumerate(named)]
