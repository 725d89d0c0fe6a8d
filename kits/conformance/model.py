"""The replies that docs/protocol.md asks of the conformance engine. No kit shares this code."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

Json = dict[str, Any]
MASK = 2**64 - 1
SCRIPTS = "script", "bots", "pools", "exceptions"  # one rule, under several names


class Refused(Exception):
    """The reply has `rejected`, which holds this text."""


class Failed(Exception):
    """The reply has `error`, which holds this text."""


class Thrown(Exception):
    """The game's own, which it catches."""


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


def whole_weights(label: str, weights: list[Any]) -> list[int]:
    def rounded(scale: float) -> list[int]:
        return [weight and max(1, math.floor(min(weight * scale, 2.0**53) + 0.5))
                for weight in weights]

    if min(weights, default=-1) < 0:
        raise Failed(label)
    if all(weight == int(weight) for weight in weights):
        if not 0 < sum(map(int, weights)) <= 2**53:
            raise Failed(label)
        return list(map(int, weights))
    scale = 1.0
    while sum(rounded(scale)) >= 2**53:
        scale /= 10
    while (any(whole / scale != weight for whole, weight in zip(rounded(scale), weights))
           and sum(rounded(scale * 10)) < 2**53):
        scale *= 10
    scaled = list(map(int, rounded(scale)))
    return [whole // math.gcd(*scaled) for whole in scaled]


def shares_of(call: Json) -> list[int]:
    """The weights of a choice's sorted, distinct options."""
    options = call["value"]
    if "weights" not in call:
        return [1] * len(in_order(options))
    if len(call["weights"]) != len(options):
        raise Failed(call["text"])
    weighted = list(zip(map(rank, options), whole_weights(call["text"], call["weights"])))
    return [sum(weight for it, weight in weighted if it == rank(option))
            for option in in_order(options)]


def locate(weights: list[int], value: int) -> int:
    return sum(total <= value for total in accumulate(weights))


class Scenario:
    def __init__(self, request: Json, heeds_brief: bool) -> None:
        self.request = request
        self.is_brief = heeds_brief and request.get("brief")
        self.step = 0
        self.draws: list[list[Any]] = []
        self.performed: set[tuple[int, str]] = set()  # each step, with the kinds of its calls
        self.reply: Json = {"id": request["id"], "steps": [], "choices": [], "notes": [],
                            "states": [], "weights": [], "bots": [], "pools": []}
        self.results: list[Any] = []
        self.bot: list[Any] | None = None  # the entry of the one that runs
        self.pools: list[str] = []  # the names of those that are open

    def die(self, label: str, n: int, lo: int, hi: int) -> int:
        step = (self.request.get("offset") or 0) + self.step
        seed = int(self.request["seed"], 16) ^ (0x626f74 if self.bot else 0)
        return die(f"{seed:x}", step, label, n, lo, hi)

    def draw(self, label: str, lo: int, hi: int, *cuts: list[int]) -> int:
        if not 0 <= hi - lo < 2**53:
            raise Failed(label)
        if self.bot:
            self.bot[2] += 1
            return self.die(self.bot[1], self.bot[2] - 1, lo, hi)
        n = sum(draw[0] == label for draw in self.draws)
        pins = [pin[3] for pin in self.request.get("forced") or []
                if pin[:3] == [self.step, label, n]]
        is_pinned = pins and lo <= pins[0] <= hi
        value: int = pins[0] if is_pinned else self.die(label, n, lo, hi)
        self.draws.append([label, lo, hi, value, *cuts])
        return value

    def pick(self, label: str, weights: list[int]) -> int:
        return locate(weights, self.draw(label, 0, sum(weights) - 1, list(accumulate(weights))))

    def ask_bot(self, call: Json) -> Any:
        self.bot = [self.step, call["text"], 0]
        self.reply["bots"].append(self.bot)
        try:
            self.perform_all(call["bot"])
            answer = call["value"][call["index"]]
        except (Refused, Failed, IndexError):
            raise Failed(f'bot of the choice "{call["text"]}"') from None
        self.bot = None
        return answer

    def settle(self, call: Json, options: list[Any]) -> Any:
        """An open choice."""
        name = call["text"]
        if self.request.get("even") or not {"weights", "bot"} & call.keys():
            return options[self.die(name, 2**32 - 1, 0, len(options) - 1)]
        if "bot" in call:
            return self.ask_bot(call)
        shares = shares_of(call)
        self.reply["weights"].append([self.step, name, shares])
        return options[locate(shares, self.die(name, 2**32 - 1, 0, sum(shares) - 1))]

    def choose(self, call: Json) -> Any:
        name, options = call["text"], in_order(call["value"])
        if not options or {"weights", "bot"} <= call.keys():
            raise Failed(name)
        if self.bot:
            return options[self.pick(name, shares_of(call))]
        if self.pools:
            raise Failed(self.pools[-1])
        if any(made[:2] == [self.step, name] for made in self.reply["choices"]):
            raise Failed(name)
        ranks = list(map(rank, options))
        entry = [self.step, name, options, len(self.draws)]
        stated = self.request["steps"][self.step]
        wishes = [wish[2] for wish in self.request.get("preferred") or [] if wish[:2] == entry[:2]]
        if name in stated:
            if rank(stated[name]) not in ranks:
                self.reply["choices"].append(entry)
                raise Refused(name)
            entry.append(stated[name])
        elif wishes and rank(wishes[0]) in ranks:
            entry[2] = wishes[:1] if self.is_brief else options
            entry.append(wishes[0])
        elif wishes:
            entry.append(options[0])
        else:
            entry.append(self.settle(call, options))
        self.reply["choices"].append(entry)
        return entry[-1]

    def mark(self, *values: Any) -> None:
        if self.request.get("pools") and not self.bot:
            self.reply["pools"].append([self.step, len(self.draws), *values])

    @contextlib.contextmanager
    def pool(self, name: str, *arguments: Any) -> Iterator[list[Any]]:
        """Gives a list to put the result in."""
        result: list[Any] = []
        self.mark(name, list(arguments))
        self.pools.append(name)
        try:
            yield result
        finally:
            self.pools.pop()
            self.mark(*result)

    def sum_of(self, name: str, n: int, hi: int) -> int:
        with self.pool(name, n, hi) as result:
            total = self.draw(name, 1, hi) + self.sum_of(name, n - 1, hi) if n else 0
            result.append(total)
        return total

    def perform_pool(self, call: Json) -> Any:
        kind, name = call["call"], call["text"]
        if kind == "pool":
            with self.pool(name, *[call[key] for key in call.keys() & {"value"}]) as result:
                self.perform_all(call["calls"])
                result.append(call.get("value"))
            return call.get("value")
        if kind == "pool-list":
            with self.pool(name, []) as result:
                result.append([1])
            return [1, 2]
        if kind == "pool-sum":
            return self.sum_of(name, call["n"], call["hi"])
        if kind == "pool-outcome" or self.request.get("pools") and not self.bot:
            raise Failed(name)
        return None

    def perform_all(self, calls: list[Json]) -> None:
        for call in calls:
            result = self.perform(call)  # which may add a bot's results first
            self.results.append(result)

    def perform(self, call: Json) -> Any:
        kind, text = call["call"], call.get("text", "")
        if not self.bot:
            self.performed.add((self.step, kind))
        if kind == "roll":
            return self.draw(text, call["lo"], call["hi"])
        if kind == "chance":
            return self.draw(text, 0, call["d"] - 1, [call["n"]]) < call["n"]
        if kind in ("pick", "pick-decimal"):
            return self.pick(text, whole_weights(text, call["weights"]))
        if kind == "choose":
            return self.choose(call)
        if kind.startswith("pool"):
            return self.perform_pool(call)
        if kind == "seed":
            return self.request["seed"]
        if kind == "note" and not self.bot:
            self.reply["notes"].append([self.step, text])
        elif kind == "try":
            with contextlib.suppress(Thrown):
                self.perform_all(call["calls"])
        elif kind == "throw":
            raise Thrown
        elif kind == "reject":
            raise Refused(text)
        elif kind in ("nan", "fail", "fail-elsewhere"):
            raise Failed(text)
        return call.get("value")

    def play(self) -> None:
        steps, saved = self.request["steps"], self.request.get("save") or []
        is_script = self.request["rule"] in SCRIPTS
        self.perform_all(self.request["given"].get("calls", []))
        for self.step, stated in enumerate(steps):
            self.results = []
            self.perform_all(stated["calls"] if is_script else [])
            outcome: Json = {"results": self.results} if is_script else {"x": self.draw("d", 1, 6)}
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
        if request["rule"] in SCRIPTS:
            scenario.play()
    return scenario.performed


def reply_to(request: Json, heeds_brief: bool = False) -> Json:
    """Its `rejected` and `error` are text that the engine's must contain."""
    if request["rule"] not in ("once", *SCRIPTS):
        return {"id": request["id"], "error": request["rule"]}
    scenario = Scenario(request, heeds_brief)
    try:
        scenario.play()
    except Refused as reason:
        scenario.reply["steps"] += [{"draws": scenario.draws}] if scenario.draws else []
        scenario.reply["rejected"] = str(reason)
    except Failed as reason:
        scenario.reply.update(steps=[], states=[], pools=[], error=str(reason), step=scenario.step)
    return scenario.reply
