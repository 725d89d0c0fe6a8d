"""The requests of the conformance suite, each with its name. They are the same in every run."""

from __future__ import annotations

import json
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
WIDE = call("roll", "d", lo=0, hi=2**40)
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
    yield "pools are asked for, and none is called", request(step(DIE), pools=True)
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
    for offset in 0, None, 1, 16, 99_984:
        yield f"the offset {offset}", request(
            *[step(WIDE, call("choose", "m", value=VALUES))] * 3, offset=offset, save=[1],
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


DECIMALS: list[list[float]] = [
    [0.25, 0.75], [0.1, 0.2, 0.7], [0.07, 0.29, 0.57], [1.5, 0, 3], [0.5], [1.005, 2], [2.0, 4.0],
    [1 / 3, 2 / 3], [0.1 + 0.2, 0.7], [1e-20, 1], [1e-30, 3e-30], [5e-324, 1e-300], [5e-324, 0],
    [1e20, 3e20, 0.5], [1.7976931348623157e308] * 2 + [0.5], [2**52 - 0.5, 2**52],
    [2**52 - 0.5, 2**52 - 1], [0.5, 2**50], [2.5, 2**50], [123456.789, 0.000001], [2**53 - 1, 1]]
BAD_WEIGHTS: list[list[float]] = [[0, 0], [2, -1], [1.5, -0.5], [2**53 - 1, 2], [1e30, 1]]


def weighted(weights: list[float], options: Any = None) -> Json:
    return call("choose", "move", value=options or [*range(len(weights), 0, -1)], weights=weights)


def bot(*calls: Json, index: int = 0, name: str = "move", options: Any = None) -> Json:
    return call("choose", name, value=options or MOVE["value"], bot=list(calls), index=index)


def weights() -> Iterator[Case]:
    for each in DECIMALS:
        yield f"the weights {each}", request(
            *[step(call("pick-decimal", "move", weights=each), weighted(each))] * 3)
    source = random.Random(2)
    lists = [[float(f"{int(source.random() * 10**digits) + 1}e{int(source.random() * 24) - 24}")
              for _ in range(3)] + [0.5] for digits in [*range(1, 18)] * 3]
    yield "weights of many digits", request(*(step(weighted(each)) for each in lists))
    for each in BAD_WEIGHTS:
        yield f"a pick by {each} is an error", request(
            step(call("pick-decimal", "bad", weights=each)))
        yield f"a choice by {each} is an error", request(step(), step(MOVE), step(weighted(each)))
    for count in 1, 3:
        yield f"two options and {count} weights are an error", request(
            step(weighted([1] * count, ["a", "b"])))
    repeated = weighted([1, 0, 2, 1, 0, 0.5], ["c", "a", "b", "c", "d", "b"])
    for offset in 0, 16:
        yield f"weights of repeated options, from step {offset}", request(
            *[step(DIE, repeated)] * 12, offset=offset, seed=2**63 + 5)
    yield "every value of small weights", request(*[step(weighted([1, 0, 1, 0, 2]))] * 24)
    yield "whole weights are not divided", request(step(weighted([6, 2, 4], ["b", "a", "b"])))
    yield "one option has all of 2^53", request(step(weighted([2**53 - 1, 1], ["a", "a"])))
    yield "an option of weight 0 is legal", request(
        step(repeated, move="a"), step(repeated), preferred=[[1, "move", "d"]])


def precedence() -> Iterator[Case]:
    """Wrong weights and a bot that fails do no harm until they are needed."""
    options = MOVE["value"]
    for name, choice in {"weights": weighted([1, 0, 7], options), "a bot": bot(WIDE),
                         "wrong weights": weighted([-1], options),
                         "a failing bot": bot(call("fail", "x"))}.items():
        for is_brief in False, True:
            yield f"{name} after the input and preferred, with brief {is_brief}", request(
                step(choice, move="drink"), step(choice), step(choice), step(choice),
                preferred=[[1, "move", "drink"], [2, "move", "dance"]], brief=is_brief)
        yield f"{name} and an illegal input", request(step(choice, move="dance"))
        for flag in True, False, None:
            yield f"{name} when even is {flag}", request(
                step(choice, move="strike"), *[step(choice)] * 8, even=flag,
                preferred=[[1, "move", "strike"], [2, "move", "drink"]])
    both = {**bot(), "weights": [1, 1, 1]}
    yield "both weights and a bot are an error", request(step(both, move="drink"))


def bots() -> Iterator[Case]:
    note = call("note", "n")
    rolls = [WIDE, call("chance", "c", n=1, d=2), call("pick", "p", weights=[5, 0, 9]),
             call("pick-decimal", "d", weights=[0.5, 0.25]), call("roll", "d", lo=-7, hi=-7), WIDE]
    for number in range(2):
        yield f"a bot's notes and lines are dropped, {number}", request(
            step(bot(WIDE, note)), step(note, bot(WIDE)), step(WIDE, bot(WIDE, note), note),
            step(bot(note)))
    for index in range(4):
        yield f"a bot takes option {index} as listed", request(
            step(bot(index=index, options=[{"b": [1]}, "z", None, "z"])))
    yield "a bot is asked about one option", request(step(bot(WIDE, options=["only"])))
    for seed, offset in (0, 0), (0x626f74, 0), (2**64 - 1, 16):
        yield f"bots' dice on seed {seed:x}, from step {offset}", request(
            *[step(WIDE, bot(*rolls), WIDE, bot(*rolls, name="Würfel"), *rolls)] * 2,
            seed=seed, offset=offset, save=[0, 1])
    yield "a bot's dice are not forced", request(
        step(bot(WIDE, WIDE), WIDE), forced=[[0, "d", 0, 7], [0, "move", 0, 7], [0, "move", 1, 7]])
    among = call("choose", "m", value=VALUES[::-1] + VALUES[:9])
    nested = [MOVE, among, among, weighted([1, 9, 0.5, 0], ["c", "a", "c", "b"]), WIDE,
              bot(call("fail", "x"), options=[3, 1, 2]), call("choose", "m", value=[1]), WIDE]
    for is_brief in False, True:
        yield f"a bot's own choices, with brief {is_brief}", request(
            step(bot(*nested), among), step(among, bot(*nested), m="ab"), step(bot(*nested), among),
            step(bot(*nested), m="dance"), preferred=[[2, "m", "ab"]], brief=is_brief)
    yield "a bot's choice twice is an error", request(step(bot(), bot()))
    for name, choice in {
        "crashes": bot(WIDE, WIDE, call("fail", "x")),
        "refuses": bot(WIDE, call("reject", "no")),
        "gives no option": bot(WIDE, index=3),
        "rolls an empty range": bot(WIDE, call("roll", "bad", lo=2, hi=1)),
        "chooses among none": bot(call("choose", "bad", value=[])),
        "chooses by wrong weights": bot(weighted([1, -1])),
    }.items():
        yield f"a bot that {name}", request(
            step(bot(WIDE)), step(note, bot(name="first"), choice), step())


def pool(*calls: Json, name: str = "round", **fields: Any) -> Json:
    return call("pool", name, calls=list(calls), **fields)


MISUSES = {"a choice": pool(DIE, MOVE, name="misused"),
           "a choice after an inner pool": pool(pool(DIE), MOVE, name="misused"),
           "an outcome": call("pool-outcome", "misused"),
           "NaN as an argument": call("pool-nan", "misused", n=1),
           "NaN as the result": call("pool-nan", "misused", n=0)}


def pools() -> Iterator[Case]:
    nest = pool(DIE, pool(DIE, DIE, value=1), pool(value=2), DIE, name=LABELS[4], value=3)
    for flag in True, False, None:
        yield f"pools is {flag}", request(
            step(DIE, nest, MOVE, nest), step(), step(nest, DIE), pools=flag,
            forced=[[0, "d", 2, 6]], save=[0, 2])
        for name, misuse in MISUSES.items():
            yield f"{name} in a pool, when pools is {flag}", request(
                step(nest), step(misuse, move="drink"), step(), pools=flag)
    for name, fields in {
        "every value": request(step(*(pool(DIE, value=value) for value in VALUES))),
        "no argument and no result": request(step(pool(DIE), pool())),
        "a list that changes": request(step(call("pool-list", "list"))),
        "300 levels": request(step(call("pool-sum", "sum", n=300, hi=6), MOVE)),
        "an offset": request(step(nest), step(nest), offset=16),
        "a note": request(step(pool(DIE, call("note", "n")))),
        "setting up": request(step(nest), given={"calls": [DIE, nest]}),
        "an early end": request(step(nest, last=True), step(nest)),
        "a refusal inside": request(step(nest), step(pool(nest, pool(DIE, call("reject", "no"))))),
        "a refusal before any roll": request(step(nest), step(pool(call("reject", "no")))),
        "a refusal after": request(step(nest, MOVE, move="dance")),
        "a crash inside": request(step(nest), step(pool(DIE, call("fail", "x")))),
        "the request after a crash": request(step(MOVE, nest)),
        "a bot": request(step(nest, bot(nest, pool(MOVE), call("pool-nan", "x", n=1)), nest)),
    }.items():
        yield f"pools with {name}", {**fields, "pools": True}


def exceptions() -> Iterator[Case]:
    def attempt(*calls: Json) -> Json:
        return call("try", calls=list(calls))

    throw = pool(DIE, pool(DIE, call("throw"), DIE, name="inner"), DIE)
    for flag in True, False:
        for name, calls in {
            "before a roll": [attempt(throw), DIE],
            "before a choice": [attempt(throw), MOVE],
            "before a pool": [attempt(throw), pool(DIE)],
            "before the outcome": [attempt(throw)],
            "in a pool that rolls on": [pool(attempt(throw), DIE, value=1), MOVE],
            "in a pool that returns": [pool(attempt(throw), value=1), MOVE],
            "inside its own pool": [pool(attempt(DIE, call("throw")), DIE, value=1)],
            "in a pool that then chooses": [pool(attempt(throw), MOVE, name="misused")],
            "in a bot": [bot(attempt(throw)), pool(DIE)],
        }.items():
            yield f"an exception is caught {name}, when pools is {flag}", request(
                step(*calls), step(pool(DIE)), pools=flag)
    for name, misuse in MISUSES.items():
        yield f"{name} in a pool is an error, though it is caught", request(
            step(attempt(misuse)), step(), pools=True)


def rules_needed(fields: Json) -> set[str]:
    """Those that an engine must announce to be sent this request."""
    return {fields["rule"], *["bots"] * ('"bot":' in json.dumps(fields))}


def cases() -> list[Case]:
    by_rule = {"bots": [*bots(), *weights(), *precedence()], "pools": [*pools()],
               "exceptions": [*exceptions()]}
    named = [(name, {**fields, "rule": rule}) for rule in by_rule for name, fields in by_rule[rule]]
    named += [*values(), *dice(), *games(), *brief(), *offsets(), *failures(), *mixed()]
    return [(name, {"id": 3 * i, **fields}) for i, (name, fields) in enumerate(named)]
