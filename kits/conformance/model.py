"""The replies that docs/protocol.md asks of the conformance engine. No kit shares this code."""

from __future__ import annotations

import contextlib
from itertools import accumulate
from typing import Any

Json = dict[str, Any]
MASK = 2**64 - 1


class Refused(Exception):
    """The reply has `rejected`, which holds this text."""


class Failed(Exception):
    """The reply has `error`, which holds this text."""


def mix(z: int) -> int:
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 & MASK
    z = (z ^ z >> 27) * 0x94d049bb133111eb & MASK
    return z ^ z >> 31


def die(seed: str, step: int, label: str, n: int, lo: int, hi: int) -> int:
    fnv1a = 0xcbf29ce484222325
    for byte in label.encode():
        fnv1a = (fnv1a ^ byte) * 0x100000001b3 & MASK
    key = mix(mix(mix(int(seed, 16) + 0x9e3779b97f4a7c15 & MASK) ^ fnv1a) + (step << 32 | n) & MASK)
    return lo + (key * (hi - lo + 1) >> 64)


def rank(value: Any) -> tuple[Any, ...]:
    """The order of options. Values are equal as JSON if their ranks are."""
    if isinstance(value, list):
        return 4, *map(rank, value)
    if isinstance(value, dict):
        return 5, *sorted((key, rank(item)) for key, item in value.items())
    if isinstance(value, int) and not -2**63 <= value < 2**63:
        value = float(value)
    return {type(None): 0, bool: 1, str: 3}.get(type(value), 2), value


def in_order(options: list[Any]) -> list[Any]:
    return sorted({rank(option): option for option in options}.values(), key=rank)


class Scenario:
    def __init__(self, request: Json, heeds_brief: bool) -> None:
        self.request = request
        self.is_brief = heeds_brief and request.get("brief")
        self.step = 0
        self.draws: list[list[Any]] = []
        self.performed: set[tuple[int, str]] = set()  # each step, with the kinds of its calls
        self.reply: Json = {"id": request["id"], "steps": [], "choices": [], "notes": [],
                            "states": []}

    def die(self, label: str, n: int, lo: int, hi: int) -> int:
        step = (self.request.get("offset") or 0) + self.step
        return die(self.request["seed"], step, label, n, lo, hi)

    def draw(self, label: str, lo: int, hi: int, *cuts: list[int]) -> int:
        if not 0 <= hi - lo < 2**53:
            raise Failed(label)
        n = sum(draw[0] == label for draw in self.draws)
        pins = [pin[3] for pin in self.request.get("forced") or []
                if pin[:3] == [self.step, label, n]]
        is_pinned = pins and lo <= pins[0] <= hi
        value: int = pins[0] if is_pinned else self.die(label, n, lo, hi)
        self.draws.append([label, lo, hi, value, *cuts])
        return value

    def choose(self, name: str, options: list[Any]) -> Any:
        if not options or any(made[:2] == [self.step, name] for made in self.reply["choices"]):
            raise Failed(name)
        options = in_order(options)
        ranks = list(map(rank, options))
        entry = [self.step, name, options, len(self.draws)]
        self.reply["choices"].append(entry)
        stated = self.request["steps"][self.step]
        wishes = [wish[2] for wish in self.request.get("preferred") or [] if wish[:2] == entry[:2]]
        if name in stated:
            if rank(stated[name]) not in ranks:
                raise Refused(name)
            entry.append(stated[name])
        elif wishes and rank(wishes[0]) in ranks:
            entry[2] = wishes[:1] if self.is_brief else options
            entry.append(wishes[0])
        elif wishes:
            entry.append(options[0])
        else:
            entry.append(options[self.die(name, 2**32 - 1, 0, len(options) - 1)])
        return entry[-1]

    def perform(self, call: Json) -> Any:
        kind, text = call["call"], call.get("text", "")
        self.performed.add((self.step, kind))
        if kind == "roll":
            return self.draw(text, call["lo"], call["hi"])
        if kind == "chance":
            return self.draw(text, 0, call["d"] - 1, [call["n"]]) < call["n"]
        if kind == "pick":
            if min(call["weights"], default=-1) < 0:
                raise Failed(text)
            sums = list(accumulate(call["weights"]))
            value = self.draw(text, 0, sums[-1] - 1, sums)
            return sum(total <= value for total in sums)
        if kind == "choose":
            return self.choose(text, call["value"])
        if kind == "seed":
            return self.request["seed"]
        if kind == "note":
            self.reply["notes"].append([self.step, text])
        elif kind == "reject":
            raise Refused(text)
        elif kind in ("nan", "fail", "fail-elsewhere"):
            raise Failed(text)
        return call.get("value")

    def play(self) -> None:
        steps, saved = self.request["steps"], self.request.get("save") or []
        is_script = self.request["rule"] == "script"
        for self.step, stated in enumerate(steps):
            outcome: Json = ({"results": [self.perform(call) for call in stated["calls"]]}
                             if is_script else {"x": self.draw("d", 1, 6)})
            self.reply["steps"].append({"draws": self.draws, "outcome": outcome})
            self.draws = []
            if is_script and self.step in saved:
                played = self.request["given"].get("played", 0) + self.step + 1
                self.reply["states"].append([self.step, {"played": played}])
            if stated.get("last") or not is_script:
                self.reply["done"] = self.step < len(steps) - 1 or self.step in saved
                return


def calls_of(request: Json) -> set[tuple[int, str]]:
    """The step and the kind of each call that the engine comes to."""
    scenario = Scenario(request, heeds_brief=False)
    with contextlib.suppress(Refused, Failed):
        if request["rule"] == "script":
            scenario.play()
    return scenario.performed


def reply_to(request: Json, heeds_brief: bool = False) -> Json:
    """Its `rejected` and `error` are text that the engine's must contain."""
    if request["rule"] not in ("once", "script"):
        return {"id": request["id"], "error": request["rule"]}
    scenario = Scenario(request, heeds_brief)
    try:
        scenario.play()
    except Refused as reason:
        scenario.reply["steps"] += [{"draws": scenario.draws}] if scenario.draws else []
        scenario.reply["rejected"] = str(reason)
    except Failed as reason:
        scenario.reply.update(steps=[], states=[], error=str(reason), step=scenario.step)
    return scenario.reply
