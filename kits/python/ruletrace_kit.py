"""The ruletrace engine kit for Python 3.9 and later: makes a program speak ruletrace's protocol.

A rule is one function, called once for each scenario. It returns the outcome:

    def attack(given, play):
        return {"hp": given["hp"] - play.roll("damage", 1, 6)}

A rule of several steps yields an outcome for each:

    def duel(given, play):
        hp = given["hp"]
        play.state(lambda: {"hp": hp})
        for _ in play.steps:
            if play.choose("move", ["strike", "wait"]) == "strike" and play.chance("hit", 85, 100):
                hp -= play.roll("damage", 1, 6)
            yield {"hp": hp}
            if hp <= 0:
                return  # the game is over

    serve("my-engine", {"attack": attack, "duel": duel})
"""

from __future__ import annotations

import functools
import json
import math
import operator
import os
import random
import sys
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Set
from itertools import accumulate
from types import CodeType, FrameType, FunctionType, GeneratorType, ModuleType
from typing import Any, BinaryIO, Literal, NoReturn, TypeVar, Union, cast

if "RULETRACE_WATCH" in os.environ:  # no other process pays for these
    import ast
    import builtins
    import gc
    import io
    import warnings
    from importlib.machinery import SourceFileLoader

__all__ = ["Input", "Outcome", "Play", "Random", "Reject", "Rule", "generator", "patch_random",
           "serve"]

Input = dict[str, Any]  # a scenario's `given`, or the input of one step
Outcome = dict[str, Any]
Rule = Callable[[Input, "Play"], Union[Outcome, Iterator[Outcome]]]
_T = TypeVar("_T")

_MASK = 2**64 - 1
_INT64_MIN, _INT64_MAX = -2**63, 2**63 - 1
_MAX_SPAN_BITS = 53
_MAX_SPAN = 1 << _MAX_SPAN_BITS
_MAX_DRAWS = 2_000_000
_N_OF_A_CHOICE = 2**32 - 1
_BOT_SEED_MASK = 0x626f74  # "bot"
_BUFFER_BYTES = 1 << 16
_FLUSH_AFTER_S = 0.005
_MOST_DENOMINATOR = 10**6  # few other floats come within rounding of such a fraction
_SCALARS = frozenset({str, int, float, bool, type(None)})
_MOST_KEPT_OPTIONS = 32  # of one choice, so that the lists that are kept take a few megabytes
_MOST_WAITING_LINES = 64  # so that a long function's marks take no more than linear room
_IS_A_FUNCTION = 1  # CO_OPTIMIZED, which the code of a module or a class lacks
_STANDARD_LIBRARY = os.path.dirname(random.__file__) + os.sep


class Reject(Exception):
    """Raise this to refuse the step in hand, as for an illegal move. That is an ordinary result."""


# ---- The dice function ----

def _mix(z: int) -> int:
    z &= _MASK
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 & _MASK
    z = (z ^ z >> 27) * 0x94d049bb133111eb & _MASK
    return z ^ z >> 31


_mix_stream = functools.lru_cache(maxsize=4096)(_mix)  # a game rolls each label again and again


def _key_of(seed: int) -> int:
    return _mix(seed + 0x9e3779b97f4a7c15)


@functools.lru_cache(maxsize=4096)
def _hash_and_json(label: str) -> tuple[int, bytes]:
    if not isinstance(label, str):
        raise TypeError(f"a label is text, not {label!r}")
    fnv1a = 0xcbf29ce484222325
    for byte in label.encode():
        fnv1a = (fnv1a ^ byte) * 0x100000001b3 & _MASK
    return fnv1a, _write_value(label)


# ---- JSON that never rounds ----

def _from_numpy(value: Any) -> Any:
    """Python's own value for a scalar or an array of numpy's. Any other is left as it is."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, (numpy.generic, numpy.ndarray)):
        return value
    if value.dtype.kind == "f" and value.dtype != float:
        value = numpy.asanyarray(value).astype(str).astype(float)  # so a 32-bit 0.3 stays 0.3
    return value.tolist()


def _without_numpy(value: Any) -> Any:
    value = _from_numpy(value)
    if isinstance(value, dict):
        return {_from_numpy(key): _without_numpy(item) for key, item in value.items()}
    return [*map(_without_numpy, value)] if isinstance(value, (list, tuple)) else value


def _whole(number: Any) -> int:
    return number if type(number) is int else operator.index(_from_numpy(number))


_encode_plain = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
# With digits as zeros and marks as commas, `in` finds a long integer far sooner than a pattern can.
_AS_ZEROS_AND_COMMAS = bytes.maketrans(b"123456789-[:", b"000000000,,,")
_LONG_INTEGER = b"," + b"0" * len(str(_INT64_MAX))


def _encode(value: object) -> str:
    try:
        return _encode_plain(value)
    except TypeError:  # the encoder's own hook for other types does not see keys
        if "numpy" not in sys.modules:
            raise
    return _encode_plain(_without_numpy(value))


def _require_64_bits(digits: str) -> None:
    if not _INT64_MIN <= int(digits) <= _INT64_MAX:
        raise OverflowError(f"the value holds {digits}, which is past 64 bits")


def _write_value(value: object) -> bytes:
    text = _encode(value).encode()
    if _LONG_INTEGER in (b"," + text).translate(_AS_ZEROS_AND_COMMAS):
        json.loads(text, parse_int=_require_64_bits)
    return text


def _write_message(text: str) -> bytes:
    return _encode(text).encode(errors="replace")


def _rank(value: object) -> tuple[Any, ...]:
    """Orders options as the protocol does. Values that are equal as JSON have equal ranks."""
    if isinstance(value, str):
        return 3, value
    if isinstance(value, (int, float)):
        return 1 if isinstance(value, bool) else 2, value
    if isinstance(value, (list, tuple)):
        return 4, *map(_rank, value)
    if isinstance(value, dict):
        return 5, *sorted((key, _rank(item)) for key, item in json.loads(_encode(value)).items())
    if value is None:
        return (0,)
    if (plain := _from_numpy(value)) is value:
        raise TypeError(f"an option is a JSON value, not {value!r}")
    return _rank(plain)


def _equals(option: Any, value: Any) -> bool:
    """Whether an option is, as JSON, this value of the request. It stops at a difference."""
    if type(option) in (str, int, float):
        return option == value and not isinstance(value, bool)
    if isinstance(option, (list, tuple)):
        return (isinstance(value, list) and len(option) == len(value)
                and all(map(_equals, option, value)))
    if isinstance(option, dict) and isinstance(value, dict):
        if option.keys() == value.keys():
            return all(map(_equals, option.values(), map(value.get, option)))
        if all(isinstance(key, str) for key in option):
            return False
    return _rank(option) == _rank(value)


class _Offer:
    """The options of a choice. Each is known by its index in the rule's list."""

    def __init__(self, *options: object) -> None:
        self.by_rank = {_rank(option): index for index, option in enumerate(options)}
        self.ordered = [self.by_rank[rank] for rank in sorted(self.by_rank)]
        self._options = options
        self._texts: dict[int | None, bytes] = {}

    def write(self, index: int | None = None) -> bytes:
        """One option, or the list of all in their order."""
        if index not in self._texts:
            self._texts[index] = _write_value([self._options[each] for each in self.ordered]
                                              if index is None else self._options[index])
        return self._texts[index]


_kept_offer = functools.lru_cache(maxsize=1024, typed=True)(_Offer)


def _offer(options: list[Any]) -> _Offer:
    """Most games offer the same few lists again and again. Only a scalar is told by its type."""
    is_kept = len(options) <= _MOST_KEPT_OPTIONS and _SCALARS.issuperset(map(type, options))
    return _kept_offer(*options) if is_kept else _Offer(*options)


# ---- Weights ----

def _scale_decimals(weights: list[float]) -> list[int]:
    """Whole numbers in the same proportion, by the steps that the specification gives."""
    def rounded(scale: float) -> list[int]:
        return [max(1, int(min(each * scale, _MAX_SPAN) + 0.5)) if each else 0 for each in weights]

    scale = 1.0
    while sum(whole := rounded(scale)) >= _MAX_SPAN:
        scale /= 10
    while ([each / scale for each in whole] != weights
           and sum(finer := rounded(scale * 10)) < _MAX_SPAN):
        scale, whole = scale * 10, finer
    divisor = math.gcd(*whole)
    return [each // divisor for each in whole]


def _read_weights(kind: str, label: str, weights: Iterable[Any]) -> list[int]:
    numbers = list(weights)
    are_integers = {int}.issuperset(map(type, numbers))
    if not are_integers:
        numbers = list(map(_from_numpy, numbers))
        if not all(map(math.isfinite, numbers)):
            raise ValueError(f'the {kind} "{label}" has a weight that is not finite')
    if numbers and min(numbers) < 0:
        raise ValueError(f'the {kind} "{label}" has a negative weight')
    if are_integers:
        return numbers
    if any(each % 1 for each in numbers):
        return _scale_decimals(list(map(float, numbers)))
    return list(map(int, numbers))


def _weigh(name: str, options: list[Any], weights: Iterable[float]) -> list[int]:
    """The weights of a choice's sorted, distinct options."""
    ranks, whole = [*map(_rank, options)], _read_weights("choice", name, weights)
    if len(whole) != len(ranks):
        raise ValueError(f'the choice "{name}" has {len(ranks)} options and {len(whole)} weights')
    if not 0 < sum(whole) <= _MAX_SPAN:
        raise ValueError(f'the weights of the choice "{name}" add up to 0 or to more than 2^53')
    sums = dict.fromkeys(sorted(ranks), 0)
    for rank, weight in zip(ranks, whole):
        sums[rank] += weight
    return list(sums.values())


# ---- Failures ----

def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")


def _write_error(error: BaseException) -> bytes:
    import traceback  # here, since this and `fractions` would add a fifth to every start

    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    return b'"error":' + _write_message(f"{_summary(error)}\n{trace.rstrip()}")


def _is_the_games(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_standard = file.startswith(_STANDARD_LIBRARY) and "-packages" + os.sep not in file
    return not (is_standard or file.startswith("<") or frame.f_globals is globals())


def _site(*errors: Any) -> str:
    """The type of an error, and the innermost line of the game's that it came through.

    A file is named from its package down, which is the same in every checkout.
    """
    import traceback

    for error in errors:
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if _is_the_games(frame):
                package = frame.f_globals.get("__package__")
                folder = package.replace(".", "/") + "/" if package else ""
                file = os.path.basename(frame.f_code.co_filename)
                return f"{type(error).__name__} at {folder}{file}:{line}"
    return type(errors[0]).__name__


def _write_failure(error: BaseException, step: int, site: str) -> bytes:
    return b'%b,"step":%d,"site":%b' % (_write_error(error), step, _write_message(site))


# ---- A scenario ----

class _GameGoesOn(BaseException):
    """The rule has asked for a step after the last."""


class _StepsAndOneMore(list[Input]):
    """For finding out whether a game is over. A loop over it never enters the extra step."""

    def __init__(self, steps: list[Input], finished: list[bytes]) -> None:
        super().__init__([*steps, {}])
        self._finished = finished

    def __iter__(self) -> Iterator[Input]:
        for step in super().__iter__():
            if len(self._finished) == len(self) - 1:
                raise _GameGoesOn
            yield step


class _Bot:
    """One call of a bot, with its own stream of dice."""

    def __init__(self, seed: int, name: str, step: int) -> None:
        self.key = _key_of(seed ^ _BOT_SEED_MASK) ^ _hash_and_json(name)[0]
        self.step, self.rolls = step, 0
        self.failure: Exception | None = None


class Play:
    """What a rule plays with: the steps, the dice and the players' choices.

    A draw's value depends on the seed, the step, the label and the count of earlier draws with that
    label in the step. A step ends when its outcome is yielded or returned.
    """

    def __init__(self, request: Mapping[str, Any]) -> None:
        self.steps: list[Input] = request.get("steps") or [{}]
        self._step_count = len(self.steps)
        self.seed = int(request["seed"], 16)  # for an engine that keeps its own generator
        self._key = _key_of(self.seed)
        self._offset: int = request.get("offset") or 0
        self._forced = {(step, label, n): value
                        for step, label, n, value in request.get("forced") or ()}
        self._finished: list[bytes] = []
        self._draws: list[bytes] = []
        self._counts: dict[str, int] = {}
        self._draw_count = 0
        self._preferred = {(step, name): value
                           for step, name, value in request.get("preferred") or ()}
        self._is_brief = request.get("brief") is True
        self._is_even = request.get("even") is True
        self._bot: _Bot | None = None  # one that fails stays, even if the game catches the error
        self._pools: list[str] = []  # the names of those that are open
        self._wants_pools = request.get("pools") is True
        self._pool_marks: list[bytes] = []
        self._listed_marks = 0  # how many of them are in steps that the reply lists
        self._misuse: tuple[Exception, int] | None = None  # of a pool, and the step
        self._chosen: set[str] = set()  # in the step in hand
        self._lists: dict[bytes, list[bytes]] = defaultdict(list)  # choices, notes and so on
        self._lines = _watch.steps if _watch and request.get("lines") is True else None
        self._save: Callable[[], Input] | None = None
        self._saved_steps = frozenset(request.get("save") or ())
        self._tells_ending = self._step_count - 1 in self._saved_steps
        if self._tells_ending:
            self.steps = _StepsAndOneMore(self.steps, self._finished)
        self._history = _History(origin=1 << 32)

    @property
    def step(self) -> Input:
        """The input of the step in hand."""
        return self.steps[len(self._finished)]

    def roll(self, label: str, lo: int, hi: int) -> int:
        """A whole number from `lo` to `hi`, both included."""
        return self._draw(label, _whole(lo), _whole(hi), b"")

    def chance(self, label: str, n: int, d: int) -> bool:
        """True `n` times in `d`. Exact odds follow two branches for it, and not `d`."""
        n, d = _whole(n), _whole(d)
        return self._draw(label, 0, d - 1, b",[%d]" % n if 0 < n < d else b",[]") < n

    def pick(self, label: str, weights: Iterable[float]) -> int:
        """An index into `weights`, in proportion to them. None is negative, and one is positive."""
        whole = _read_weights("pick", label, weights)
        sums, total = list(accumulate(whole)), sum(whole)
        cuts = b",".join(b"%d" % cut for cut in dict.fromkeys(sums) if 0 < cut < total)
        return bisect_right(sums, self._draw(label, 0, total - 1, b",[%b]" % cuts))

    def pool(self, name: str, function: Callable[..., _T], *arguments: Any) -> _T:
        """Calls `function(*arguments)`, whose dice matter only through its result.

        That depends on the name, the arguments and those dice alone, and all are JSON values. Exact
        odds then follow one branch for each result. A pool makes no choice, and ends no step.
        """
        if self._bot or len(self._finished) == self._step_count:
            return function(*arguments)
        if self._wants_pools:
            self._mark_pool(name, "an argument", str(name), arguments)
        self._pools.append(name)
        try:
            result = function(*arguments)
        except BaseException:
            if self._wants_pools:  # with no call, since the limit of recursion may be near
                self._pool_marks.append(b"[%d,%d]" % (len(self._finished), len(self._draws)))
            raise
        finally:
            self._pools.pop()
        if type(result) is GeneratorType:
            self._fail(f'the pool "{name}" returns a generator, but no step may end inside it')
        if self._wants_pools:
            self._mark_pool(name, "a result", result)
        return result

    def choose(self, name: str, options: Iterable[_T], *, weights: Iterable[float] | None = None,
               bot: Callable[[list[_T]], _T] | None = None) -> _T:
        """A player's decision among the legal options, which are JSON values.

        If the step's input has `name`, that is the choice, and one that is not among the options
        rejects the step. Otherwise the kit picks: by `weights`, which has one for each option, or
        by asking `bot`, or else evenly. What a bot rolls, chooses or notes is no part of the game.
        """
        step, listed = len(self._finished), list(options)
        if weights is not None and bot is not None:
            raise ValueError(f'the choice "{name}" has both weights and a bot')
        if (self._is_brief and (step, name) in self._preferred and name not in self.step
                and not self._bot):
            wanted = self._preferred[step, name]
            listed = next(([each] for each in reversed(listed) if _equals(each, wanted)), listed)
        if not listed:
            raise ValueError(f'the choice "{name}" has no options')
        offer = _offer(listed)
        ordered = offer.ordered
        if self._bot:
            shares = [1] * len(ordered) if weights is None else _weigh(name, listed, weights)
            return listed[ordered[self.pick(name, shares)]]
        if step == self._step_count:
            raise RuntimeError(f'the choice "{name}" comes after the last step')
        if self._pools:
            self._fail(f'the choice "{name}" is made inside the pool "{self._pools[-1]}"')
        if name in self._chosen:
            raise RuntimeError(f'the choice "{name}" is asked for twice in one step')
        self._chosen.add(name)
        name_hash, name_json = _hash_and_json(name)
        entry = b"[%d,%b,%b,%d" % (step, name_json, offer.write(), len(self._draws))
        if name in self.steps[step]:
            if (rank := _rank(self.step[name])) not in offer.by_rank:
                self._lists[b"choices"].append(entry + b"]")
                raise Reject(f"{name}: {_encode(self.step[name])} is not among the options")
            chosen = offer.by_rank[rank]
        elif (step, name) in self._preferred:
            chosen = offer.by_rank.get(_rank(self._preferred[step, name]), ordered[0])
        elif bot is not None and not self._is_even:
            chosen = self._ask(bot, name, listed.copy(), offer.by_rank)
        elif weights is not None and not self._is_even:
            shares = _weigh(name, listed, weights)
            self._report(b"weights", step, name, shares)
            value = self._below(sum(shares), self._key ^ name_hash, _N_OF_A_CHOICE)
            chosen = ordered[bisect_right([*accumulate(shares)], value)]
        else:
            chosen = ordered[self._below(len(ordered), self._key ^ name_hash, _N_OF_A_CHOICE)]
        self._lists[b"choices"].append(b"%b,%b]" % (entry, offer.write(chosen)))
        return listed[chosen]

    def note(self, text: str) -> None:
        """A line of narration for this step. It is shown with examples, and never compared."""
        if not self._bot:
            text = str(text).encode(errors="replace").decode()
            self._report(b"notes", self._step_in_hand(), text)

    def state(self, save: Callable[[], Input]) -> None:
        """`save` returns the `given` from which the game would go on after the step just played.

        It is called only when ruletrace asks.
        """
        if not callable(save):
            raise TypeError(f"play.state takes a function that returns the state, not {save!r}")
        if not self._bot:
            self._save = save

    def _ask(self, bot: Callable[[list[_T]], _T], name: str, options: list[_T],
             by_rank: Mapping[Any, int]) -> int:
        call = self._bot = _Bot(self.seed, name, len(self._finished))
        marks_of_the_step = _Mark.take()
        try:
            answer = bot(options)
            if (rank := _rank(answer)) not in by_rank:
                raise ValueError(f"it returned {answer!r}, which is not among the options")
        except (Exception, SystemExit) as error:
            call.failure = RuntimeError(f'the bot of the choice "{name}" failed: {_summary(error)}')
            raise call.failure from error
        finally:
            self._report(b"bots", call.step, name, call.rolls)
            _Mark.take()
            for mark in marks_of_the_step:
                mark.fire()
        self._bot = None
        return by_rank[rank]

    def _fail(self, message: str) -> NoReturn:
        """Fails the scenario, even if the game catches the error."""
        error = RuntimeError(message)
        self._misuse = self._misuse or (error, self._step_in_hand())
        raise error

    def _mark_pool(self, name: str, what: str, *values: object) -> None:
        try:
            self._pool_marks.append(_write_value((len(self._finished), len(self._draws), *values)))
        except (TypeError, ValueError, OverflowError) as error:
            self._fail(f'the pool "{name}" has {what} that is not JSON: {error}')

    def _report(self, key: bytes, *entry: object) -> None:
        self._lists[key].append(_write_value(entry))

    def _report_lines(self, step: int) -> None:
        """Puts the lines that have run since the last call down to this step."""
        if _Mark.fired and self._lines is not None:
            self._lines[step] = self._lines.get(step, ()) + _Mark.take(is_reported=True)

    def _step_in_hand(self) -> int:
        return min(len(self._finished), self._step_count - 1)

    def _below(self, span: int, key: int, n: int) -> int:
        step = self._offset + len(self._finished)
        return _mix(_mix_stream(key) + (step << 32 | n)) * span >> 64

    def _draw(self, label: str, lo: int, hi: int, cuts: bytes) -> int:
        step = len(self._finished)
        if not (_INT64_MIN <= lo <= hi <= _INT64_MAX and hi - lo < _MAX_SPAN):
            raise ValueError(
                f'the roll "{label}" has the range {lo}..{hi}, which is empty or too wide')
        if self._bot:
            self._bot.rolls += 1
            return lo + self._below(hi - lo + 1, self._bot.key, self._bot.rolls - 1)
        if step == self._step_count:
            raise RuntimeError(f'the roll "{label}" comes after the last step')
        self._draw_count += 1
        if self._draw_count > _MAX_DRAWS:
            raise RuntimeError(f"more than {_MAX_DRAWS} draws in one scenario")
        label_hash, label_json = _hash_and_json(label)
        n = self._counts.get(label, 0)
        self._counts[label] = n + 1

        value: int | None = self._forced.get((step, label, n))
        if value is None or not lo <= value <= hi:
            value = lo + self._below(hi - lo + 1, self._key ^ label_hash, n)
        self._draws.append(b"[%b,%d,%d,%d%b]" % (label_json, lo, hi, value, cuts))
        return value

    def _finish_step(self, outcome: object) -> None:
        if not isinstance(outcome, dict):
            raise TypeError(f"an outcome is a dict, not {outcome!r}")
        if self._pools:  # as when the game runs in a thread
            self._fail(f'a step ends inside the pool "{self._pools[-1]}"')
        step, written = len(self._finished), _write_value(outcome)
        self._report_lines(step)
        if self._save and step in self._saved_steps:
            try:
                state = self._save()
            finally:
                _Mark.take()
            if not isinstance(state, dict):
                raise TypeError(f"a state is a dict, not {state!r}")
            self._report(b"states", step, state)
        self._finished.append(b'{"draws":[%b],"outcome":%b}' % (b",".join(self._draws), written))
        self._listed_marks = len(self._pool_marks)
        self._draws.clear()
        self._counts.clear()
        self._chosen.clear()

    @staticmethod
    def _is_over(game: Iterator[Outcome]) -> bool:
        """Resumes the rule after the last step. All but a plain return means that it plays on."""
        try:
            next(game)
        except StopIteration as end:
            return end.value is None
        except (_GameGoesOn, Exception):
            pass
        return False

    def _follow(self, game: Iterator[Outcome]) -> bool:
        """Returns whether the game is known to be over."""
        try:
            while len(self._finished) < self._step_count:
                self._finish_step(next(game))
            return self._tells_ending and self._is_over(game)
        except StopIteration as end:
            if end.value is not None or not self._finished:
                self._finish_step({} if end.value is None else end.value)
            self._report_lines(len(self._finished) - 1)
        finally:
            if isinstance(game, Generator):
                game.close()
        if self._draws or self._chosen:
            verb = "rolled" if self._draws else "chose"
            raise RuntimeError(f"the rule {verb} after its last outcome")
        return True

    def _play(self, rule: Rule, given: Input) -> bytes:
        try:
            result, is_over = rule(given, self), True
            if isinstance(result, Iterator):
                is_over = self._follow(result)
            else:
                self._finish_step(result)
            is_told = self._tells_ending or len(self._finished) < self._step_count
            ending = b',"done":true' if is_over and is_told else b""
        except Reject as rejection:
            self._report_lines(self._step_in_hand())
            if self._draws:
                self._finished.append(b'{"draws":[%b]}' % b",".join(self._draws))
                self._listed_marks = len(self._pool_marks)
            ending = b',"rejected":' + _write_message(str(rejection))
        except (Exception, SystemExit) as error:
            self._report_lines(self._step_in_hand())
            return _write_failure(error, self._step_in_hand(), _site(error))
        if self._listed_marks:
            ending += b',"pools":[%b]' % b",".join(self._pool_marks[:self._listed_marks])
        return b'"steps":[%b]%b' % (b",".join(self._finished), ending)

    def _run(self, rule: Rule, given: Input) -> bytes:
        """Plays the scenario, and returns the fields of its reply."""
        fields = self._play(rule, given)
        if self._bot and (failure := self._bot.failure):
            fields = _write_failure(failure, self._bot.step, _site(failure.__cause__, failure))
        if self._misuse:
            fields = _write_failure(*self._misuse, _site(self._misuse[0]))
        for key, entries in self._lists.items():
            fields += b',"%b":[%b]' % (key, b",".join(entries))
        if self._history.unsaved:
            fields += b',"unsaved":' + _write_message(self._history.unsaved)
        return fields


# ---- The stand-in for the random module ----

class _History:
    """What the stand-in drew from each state that the game could come to again.

    A state is a number, and each call leads to the next. It stands for a fraction from 0 to 1,
    which a call scales to its range. Of that fraction, only as much is drawn as calls have needed:
    that it lies in some of a number of equal cells.
    """

    def __init__(self, origin: int) -> None:
        self.unsaved = ""  # why the game has state that no save holds
        self._origin = origin
        self._seeds: dict[int, int] = {}
        self._seeded_in: dict[int, int] = {}
        self._drawn_in: dict[int, int] = {}
        self._fractions: dict[int, tuple[range, int]] = {}

    def new_state(self) -> int:
        self._origin += 1
        return _mix(self._origin) % (_MAX_SPAN // 2)  # so that later states, too, fit a double

    def avoid(self, state: int) -> None:
        """A loaded state came from another scenario's `new_state`. Ours must not lead to it."""
        self._origin += state

    def seed(self, seed: int) -> int:
        """The seed's first state. It tells nothing of the seed, which may come from the clock."""
        if self._is_of_an_earlier_step(self._seeded_in, seed):
            self.unsaved = "it seeds its generator again with a seed of an earlier step"
        return self._seeds.setdefault(seed, self.new_state())

    def roll(self, state: int, lo: int, hi: int) -> int:
        is_new, span = state not in self._fractions, hi - lo + 1
        cells, count = self._divide(state, span)
        if is_new:
            cell = _roll(lo, hi) - lo
        else:
            cell = cells.start + (_roll(0, cells[-1] - cells.start) if cells[1:] else 0)
        self._fractions[state] = range(cell, cell + 1), count
        return lo + cell * span // count

    def pick(self, state: int, weights: list[int]) -> int:
        is_new, total = state not in self._fractions, sum(weights)
        cells, count = self._divide(state, total)
        ends = [min(max(part * count // total, cells.start), cells.stop)
                for part in accumulate(weights, initial=0)]
        shares = list(map(operator.sub, ends[1:], ends))
        is_open = is_new or max(shares) < sum(shares)
        index = _pick(shares) if is_open else shares.index(max(shares))
        self._fractions[state] = range(ends[index], ends[index + 1]), count
        return index

    def _divide(self, state: int, span: int) -> tuple[range, int]:
        """The state's fraction, in cells so small that each gives one of `span` values."""
        if self._is_of_an_earlier_step(self._drawn_in, state) and not self.unsaved:
            self.unsaved = "its generator gives values of an earlier step again"
        cells, count = self._fractions.get(state, (range(1), 1))
        parts = min(span // math.gcd(span, count), _MAX_SPAN // count)
        return range(cells.start * parts, cells.stop * parts), count * parts

    @staticmethod
    def _is_of_an_earlier_step(first_steps: dict[int, int], key: int) -> bool:
        step = _play_in_hand._step_in_hand() if _play_in_hand else 0
        return first_steps.setdefault(key, step) < step


_play_in_hand: Play | None = None
_idle_dice = random.Random(0)
_idle_history = _History(origin=0)
_real: Any = random.Random(0)  # refuses the calls that this version of Python refuses


def _history() -> _History:
    return _play_in_hand._history if _play_in_hand else _idle_history


def _a_bot_runs() -> bool:
    return _play_in_hand is not None and _play_in_hand._bot is not None


def _caller_name() -> str:
    """The nearest function of the game's that has a name: no lambda, and no comprehension."""
    frame = sys._getframe()
    while frame.f_back and (frame.f_globals.get("__name__") in (__name__, "random")
                            or frame.f_code.co_name.startswith("<")):
        frame = frame.f_back
    return frame.f_code.co_name


def _roll(lo: int, hi: int) -> int:
    if _play_in_hand is None:
        return _idle_dice.randint(lo, hi)
    return _play_in_hand.roll(_caller_name(), lo, hi)


def _pick(weights: list[int]) -> int:
    if _play_in_hand is None:
        return _idle_dice.choices(range(len(weights)), weights)[0]
    return _play_in_hand.pick(_caller_name(), weights)


def _whole_weights(weights: list[Any] | None, sums: Any) -> list[int] | None:
    """Whole numbers in the same proportion, or as near to it as one draw can hold.

    None if there are none, as for a negative weight.
    """
    from fractions import Fraction

    def as_written(numbers: Iterable[Any]) -> list[Fraction]:
        """So 0.1 is a tenth. Adding 0 makes a number of a boolean."""
        return [Fraction(str(_from_numpy(number) + 0)) for number in numbers]

    try:
        if weights is not None and isinstance(_from_numpy(sums[-1]), float):
            shares = as_written(weights)  # their sums are rounded
        else:
            ends = as_written(sums)
            shares = list(map(operator.sub, ends, [0, *ends]))
    except ValueError:
        return None
    if min(shares) < 0 or sum(shares) == 0:
        return None
    scale = Fraction(math.lcm(*(share.denominator for share in shares)))
    if sum(shares) * scale > _MAX_SPAN:
        scale = Fraction(_MAX_SPAN) / sum(shares)
    return [int(share * scale) for share in shares]


def _in_a_fixed_order(items: Set[Any]) -> list[Any]:
    """The order of a set may differ from one process to the next."""
    try:
        return sorted(sorted(items, key=repr))
    except TypeError:
        return sorted(items, key=repr)


class Random(random.Random):
    """A `random.Random` that draws from the scenario in hand, so one instance serves them all.

    Each draw is labelled with the calling function's name. Outside a scenario, as while tables are
    built on import, every process gets the same sequence. The first use of a seed changes nothing.
    After the same seed again, after `setstate`, or in a copy, the same calls give the same values.
    While a bot runs, every value is the bot's next, and no generator of the game's is changed.
    """

    _state = 0
    _state_in: _History | None = None  # nothing is remembered until there is a seed or a state

    def seed(self, a: Any = None, version: int = 2) -> None:
        if _a_bot_runs():
            return
        self._state_in = None
        if a is not None:
            _real.seed(a, version)  # which takes 5, -5 and 5.0 for one seed
            self._state, self._state_in = _history().seed(_real.getrandbits(64)), _history()

    def getstate(self) -> tuple[Any, ...]:
        if self._state_in is not _history():
            if _a_bot_runs():
                return self.VERSION, (), None
            self._state, self._state_in = _history().new_state(), _history()
        return self.VERSION, (self._state,), None

    def setstate(self, state: tuple[Any, ...]) -> None:
        if _a_bot_runs() and "_state_in" in vars(self):
            return  # but a bot's new copy takes the state, since the game may be restored from it
        self._state = sum(state[1])  # a real generator's will do too
        self._state_in = _history() if state[1] else None
        if not _a_bot_runs():
            _history().avoid(self._state)

    def _roll(self, lo: int, hi: int) -> int:
        if hi - lo >= _MAX_SPAN or lo < _INT64_MIN or hi > _INT64_MAX:
            bits = (hi - lo).bit_length() + 64  # so many that scaling them has no bias to speak of
            return lo + (self.getrandbits(bits) * (hi - lo + 1) >> bits)
        if self._state_in is not _history() or _a_bot_runs():
            return _roll(lo, hi)
        self._state += 1
        return _history().roll(self._state, lo, hi)

    def _pick(self, weights: list[int]) -> int:
        if self._state_in is not _history() or _a_bot_runs():
            return _pick(weights)
        self._state += 1
        return _history().pick(self._state, weights)

    def _randbelow(self, n: int) -> int:
        """The library's `choice` and `shuffle` call this."""
        if n == 0:
            raise IndexError("cannot choose from an empty sequence")
        return self._roll(0, n - 1)

    def random(self) -> float:
        return self._roll(0, _MAX_SPAN - 1) / _MAX_SPAN

    def getrandbits(self, k: int) -> int:
        _real.getrandbits(k)
        k = int(k)
        return sum(self._roll(0, (1 << min(k - at, _MAX_SPAN_BITS)) - 1) << at
                   for at in range(0, k, _MAX_SPAN_BITS))

    def randint(self, a: int, b: int) -> int:
        _real.randint(a, b)
        return self._roll(int(a), int(b))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        _real.randrange(start, stop, step)
        values = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
        if values.step == 1:
            return self._roll(values[0], values[-1])
        return values[self._roll(0, values.index(values[-1]))]

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        if counts is not None:
            return super().sample(population, k, counts=counts)  # which comes back without them
        _real.sample(population, k)
        if isinstance(population, Set) and not hasattr(population, "__getitem__"):
            population = _in_a_fixed_order(population)  # which Python takes before 3.11
        # The first k swaps of a shuffle. The library's way rolls again on a repeat, without bound.
        moved: dict[int, int] = {}
        chosen = []
        for size in range(len(population), len(population) - int(k), -1):
            i = self._roll(0, size - 1)
            chosen.append(population[moved.get(i, i)])
            moved[i] = moved.get(size - 1, size - 1)
        return chosen

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None,
                k: int = 1) -> list[Any]:
        if isinstance(weights, Iterator):
            weights = list(weights)
        _real.choices(population, weights, cum_weights=cum_weights, k=0)
        if weights is None and cum_weights is None:
            return [population[self._randbelow(len(population))] for _ in range(k)]
        sums = cum_weights if weights is None else list(accumulate(weights))
        whole = _whole_weights(weights, sums)
        if whole is None:
            return super().choices(population, cum_weights=sums, k=k)
        return [population[self._pick(whole)] for _ in range(k)]

    def gauss(self, *arguments: float, **options: float) -> float:
        self.gauss_next = None  # the spare value would pass from one scenario to the next
        return super().gauss(*arguments, **options)


def patch_random() -> None:
    """Routes the functions of the `random` module to a `Random`.

    Call it before importing any code that says `from random import ...`.
    """
    stand_in = Random()
    for name in dir(random):
        if not name.startswith("_") and hasattr(stand_in, name):
            setattr(random, name, getattr(stand_in, name))


# ---- The stand-in for numpy's Generator ----

@functools.lru_cache(maxsize=4096)  # a game picks from the same table again and again
def _weights_of_chances(chances: tuple[float, ...]) -> list[int]:
    """Takes 0.33333333333333337 for the third that it was worked out as."""
    from fractions import Fraction

    def meant(chance: float) -> Fraction:
        simple = Fraction(chance).limit_denominator(_MOST_DENOMINATOR)
        is_near = math.isclose(simple, chance, rel_tol=16 * sys.float_info.epsilon)
        return simple if is_near else Fraction(str(chance))

    return _whole_weights(None, [*accumulate(map(meant, chances))]) or []


class _GeneratorMethods:
    """What `generator` puts in place of numpy's methods.

    `_real` is a true Generator. It refuses the calls that this release of numpy refuses, and tells
    the shape and type of a result.
    """

    _numpy: Any
    _real: Any

    def __init__(self, dice: Random, seed: str | None, children: int) -> None:
        self._numpy.random.Generator.__init__(self, self._real.bit_generator)
        self._dice, self._seed, self._children = dice, seed, children

    def __reduce__(self) -> tuple[Any, ...]:
        return _generator_with, (self._dice, self._seed, self._children)

    def _seeded(self) -> Any:
        """The true Generator, seeded by one draw, so that it keeps no state between calls."""
        seed = self._dice._roll(0, _MAX_SPAN - 1)
        self._real.bit_generator.state = {
            "bit_generator": "PCG64", "has_uint32": 0, "uinteger": 0,
            "state": {"state": _key_of(seed) << 64 | _mix(seed), "inc": 1}}
        return self._real

    @property
    def bit_generator(self) -> Any:
        return self._numpy.random.PCG64(self._dice._roll(0, _MAX_SPAN - 1))

    def spawn(self, n_children: int) -> list[Any]:
        first, self._children = self._children, self._children + n_children
        return [generator(self._seed and [self._seed, i]) for i in range(first, self._children)]

    def integers(self, low: Any, high: Any = None, size: Any = None, dtype: Any = "int64",
                 endpoint: bool = False) -> Any:
        like = self._real.integers(low, high, size, dtype, endpoint)
        if high is None:
            low, high = 0, low
        if not isinstance(like, self._numpy.ndarray):
            return type(like)(self._dice._roll(int(low), int(high) - (not endpoint)))
        lows, highs = (self._numpy.broadcast_to(self._numpy.asarray(end, object), like.shape).flat
                       for end in (low, high))
        like.flat = [self._dice._roll(int(lo), int(hi) - (not endpoint))
                     for lo, hi in zip(lows, highs)]
        return like

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0,
               shuffle: bool = True) -> Any:
        items = self._numpy.asarray(a)
        count = items.shape[axis] if items.ndim else a
        like = self._real.choice(count, size, replace, p)
        indexes = self._indexes(int(count), 1 if size is None else like.size, replace, p)
        chosen = indexes[0] if size is None else self._numpy.array(indexes, int).reshape(like.shape)
        return items.take(chosen, axis) if items.ndim else chosen

    def _indexes(self, count: int, k: int, replace: bool, p: Any) -> list[int]:
        if p is None:
            return ([self._dice._roll(0, count - 1) for _ in range(k)] if replace
                    else self._dice.sample(range(count), k))
        weights = list(_weights_of_chances(tuple(map(float, _from_numpy(self._numpy.asarray(p))))))
        indexes = []
        for _ in range(k):
            indexes.append(self._dice._pick(weights))
            weights[indexes[-1]] *= bool(replace)
        return indexes

    def permutation(self, x: Any, axis: int = 0) -> Any:
        is_count = isinstance(x, (int, self._numpy.integer))
        items = self._numpy.arange(x) if is_count else self._numpy.array(x)
        self.shuffle(items, axis)
        return items

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, self._numpy.ndarray):
            order = [*range(len(x.swapaxes(0, axis)))]
            self._dice.shuffle(order)
            x[...] = x.take(order, axis)
        elif axis == 0:
            self._dice.shuffle(x)
        else:
            self._real.shuffle(x, axis)  # which refuses


@functools.lru_cache(maxsize=None)
def _generator_class() -> Any:
    numpy: Any = __import__("numpy.random")

    def seeded(name: str) -> Callable[..., Any]:
        return lambda self, *given, **named: getattr(self._seeded(), name)(*given, **named)

    others = {name: seeded(name) for name in dir(numpy.random.Generator)
              if not name.startswith("_") and not hasattr(_GeneratorMethods, name)}
    return type("Generator", (_GeneratorMethods, numpy.random.Generator), {
        **others, "_numpy": numpy, "_real": numpy.random.Generator(numpy.random.PCG64(0))})


def _generator_with(dice: Random, seed: str | None, children: int = 0) -> Any:
    return _generator_class()(dice, seed, children)


def generator(seed: Any = None) -> Any:
    """A `numpy.random.Generator` that draws from the scenario in hand, as a `Random` does.

    `integers`, `choice`, `shuffle` and `permutation` have exact odds. Any other method is numpy's
    own, seeded by one draw. This function can take the place of `numpy.random.default_rng`.
    """
    if isinstance(seed, _GeneratorMethods):
        return seed
    if hasattr(seed, "entropy"):  # a SeedSequence
        seed = seed.entropy, seed.spawn_key
    bits = getattr(seed, "bit_generator", seed)
    if hasattr(bits, "random_raw"):  # its next values stand for its state, and are used up
        seed = bits.random_raw(2)
    text = None if seed is None else _encode(seed)
    return _generator_with(Random(text), text)


# ---- Lines ----
#
# Tracing slows every call of the game. So a watched file is compiled again, with marks in its
# watched functions, and that code takes the place of the plain code.

class _Mark:
    """Marked code says `mark.armed and mark.fire()`, so a hot line costs one test."""

    __slots__ = "armed", "file", "lines", "repeats"
    fired: list[_Mark] = []

    def __init__(self, file: _File, lines: Set[int], repeats: bool) -> None:
        self.armed, self.file, self.lines, self.repeats = True, file, lines, repeats

    def fire(self) -> None:
        self.fired.append(self)  # first, since this may pass the limit of recursion
        self.armed = False

    @staticmethod
    def take(is_reported: bool = False) -> tuple[_Mark, ...]:
        """The marks that have fired since the last call. They are armed again if need be."""
        marks = tuple(_Mark.fired)
        _Mark.fired.clear()
        for mark in marks:
            mark.armed = mark.repeats or not is_reported
        return marks


class _Rescue(dict[int, _Mark]):
    """For each line of a function, the mark of the lines that wait if it raises an exception."""

    __hash__ = object.__hash__  # type: ignore[assignment]  # as a constant of code needs

    def fire(self) -> None:
        place = sys.exc_info()[2]  # which a bare `raise` leaves as it was
        mark = place and place.tb_frame is sys._getframe(1) and self.get(place.tb_lineno)
        if mark and mark.armed:
            mark.fire()


class _Marker:
    """Puts marks into the syntax tree of one function. Every node keeps its place in the source.

    One mark serves many statements: their lines wait for it until a block ends, jumps or yields.
    """

    def __init__(self, file: _File, repeats: bool) -> None:
        self._file, self._repeats = file, repeats
        self._waiting: frozenset[int] = frozenset()
        self._rescue = _Rescue()

    def function(self, node: Any) -> None:
        if isinstance(node, ast.Lambda):
            node.body = self._expression(node.body, 0)
        else:
            start = int(ast.get_docstring(node) is not None)
            node.body[start:] = self._rescued_block(node.body[start:])

    def _code(self, template: str, value: object, place: Any) -> Any:
        """A statement in which text stands for `value`, until the code is compiled."""
        name = f"\0ruletrace {len(self._file.constants)}"
        self._file.constants[name] = value
        [statement] = ast.parse(template.format(repr(name))).body
        for node in ast.walk(statement):
            ast.copy_location(node, place)
        return statement

    def _new_mark(self, lines: Set[int]) -> _Mark:
        self._file.lines |= lines
        return _Mark(self._file, lines, self._repeats)

    def _mark(self, lines: Set[int], place: Any) -> Any:
        return self._code("{0}.armed and {0}.fire()", self._new_mark(lines), place).value

    def _flush(self, place: Any) -> list[Any]:
        lines, self._waiting = self._waiting, frozenset()
        template = "if {0}.armed: {0}.fire()"
        return [self._code(template, self._new_mark(lines), place)] if lines else []

    def _block(self, statements: list[Any], header: Any = None) -> list[Any]:
        """`header` is a node whose line has just run whenever the block is entered."""
        block, outer = [], self._waiting
        self._waiting |= {header.lineno} if header else set()
        for node in statements:
            if self._has_code(node):
                self._waiting |= {node.lineno}
                is_jump = isinstance(node, (ast.Return, ast.Raise, ast.Break, ast.Continue))
                if is_jump or self._may_pause(node) or len(self._waiting) > _MOST_WAITING_LINES:
                    block += self._flush(node)
                self._statement(node, is_last=node is statements[-1])
            block.append(node)
        block += self._flush(statements[-1] if statements else header)
        self._waiting = outer
        return block

    def _statement(self, node: Any, is_last: bool) -> None:
        self._parts(node, node.lineno)
        if self._waiting:
            mark = self._new_mark(self._waiting)
            for line in range(node.lineno, node.end_lineno + 1):
                self._rescue.setdefault(line, mark)
        if is_last and isinstance(node, ast.If):  # each branch marks the lines that wait
            otherwise = self._flush(node)
            node.orelse = node.orelse or otherwise

    def _rescued_block(self, statements: list[Any]) -> list[Any]:
        count = len(self._rescue)
        block = self._block(statements)
        if len(self._rescue) == count:
            return block
        template = "try: pass\nexcept:\n try: {0}.fire()\n except RecursionError: pass\n raise"
        guard = self._code(template, self._rescue, statements[-1])
        guard.body = block
        return [guard]

    @staticmethod
    def _may_pause(node: Any) -> bool:
        pauses = ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith
        return any(isinstance(part, pauses) or getattr(part, "is_async", False)
                   for part in ast.walk(node))

    @staticmethod
    def _has_code(node: Any) -> bool:
        if isinstance(node, ast.Expr):
            return not isinstance(node.value, ast.Constant)  # as a docstring is
        if isinstance(node, ast.AnnAssign):
            return node.value is not None
        if isinstance(node, ast.Assert):
            return __debug__
        return not isinstance(node, (ast.Global, ast.Nonlocal))

    def _parts(self, node: Any, known: int) -> None:
        """Marks what is inside `node`. The line `known` is marked already."""
        if isinstance(node, ast.GeneratorExp) and not hasattr(node, "is_argument"):
            known = 0  # it may run in a later step
        for field, value in ast.iter_fields(node):
            if field in ("annotation", "returns", "type_params", "pattern"):
                continue
            if field == "iter" and isinstance(value, ast.Set):
                continue  # with a mark, it is not compiled to a frozenset, whose order may differ
            if field == "body" and _is_function(node):
                if isinstance(node, ast.Lambda):
                    self.function(node)
            elif field in ("body", "orelse", "finalbody") and isinstance(value, list):
                setattr(node, field, self._inner_block(node, field, value))
            elif field == "cases":
                node.cases = [each for case in value for each in self._case(case)]
            elif isinstance(value, list):
                self._list(node, value, known)
            elif isinstance(value, ast.AST):
                setattr(node, field, self._expression(value, known, is_called=field == "func"))

    def _inner_block(self, node: Any, field: str, statements: list[Any]) -> list[Any]:
        if field == "body" and (hasattr(node, "handlers") or hasattr(node, "items")):
            return self._rescued_block(statements)  # since `try` and `with` may end an exception
        is_loop = isinstance(node, (ast.For, ast.AsyncFor, ast.While))
        if isinstance(node, ast.ExceptHandler) or is_loop and not self._waiting:
            return self._block(statements, node)
        return self._block(statements) if statements else []

    def _list(self, node: Any, items: list[Any], known: int) -> None:
        for i, item in enumerate(items):
            if isinstance(item, ast.AST):
                if isinstance(node, ast.Call):
                    setattr(item, "is_argument", True)
                if isinstance(node, ast.Dict) and items is node.values and node.keys[i]:
                    known = getattr(node.keys[i], "end_lineno")
                items[i] = self._expression(item, known)
                if getattr(item, "lineno", 0) == getattr(item, "end_lineno", None):
                    known = getattr(item, "lineno")

    def _case(self, case: Any) -> list[Any]:
        """A pattern cannot hold a mark. It goes into a case before it, whose guard is false."""
        self._parts(case, case.pattern.lineno)
        guard = self._mark({case.pattern.lineno}, case.pattern)
        anything = ast.copy_location(getattr(ast, "MatchAs")(), guard)
        return [type(case)(anything, guard, [ast.copy_location(ast.Pass(), guard)]), case]

    def _expression(self, node: Any, known: int, is_called: bool = False) -> Any:
        """Marks the largest parts that lie on one line, since a part may be skipped or raise."""
        is_value = (isinstance(node, ast.expr) and not isinstance(node, (ast.Starred, ast.Slice))
                    and isinstance(getattr(node, "ctx", ast.Load()), ast.Load))
        lines: set[int] = set()
        if is_value and (constants := self._constants(node)):
            lines = {line for it in constants for line in range(it.lineno, it.end_lineno + 1)}
            lines -= self._file.blank
        elif type(node).__name__ in ("JoinedStr", "TemplateStr"):
            lines = {node.lineno}
        elif is_value and node.lineno == node.end_lineno:
            lines = {node.lineno}
            self._parts(node, node.lineno)
        elif isinstance(node, ast.Call) and self._is_member_of_a_name(node.func):
            lines = {node.func.lineno, getattr(node.func, "end_lineno")}
            self._parts(node, max(lines))
        elif not (is_called and self._is_member_of_a_name(node)):
            self._parts(node, known)
            if isinstance(node, ast.Attribute) and node.end_lineno != node.value.end_lineno:
                node.value = self._then_mark(node.value, getattr(node, "end_lineno"))
        if lines <= {known}:
            return node
        return ast.copy_location(ast.BoolOp(ast.Or(), [self._mark(lines, node), node]), node)

    def _then_mark(self, node: Any, line: int) -> Any:
        pair = ast.Tuple([node, self._mark({line}, node)], ast.Load())
        return ast.fix_missing_locations(
            ast.copy_location(ast.Subscript(pair, ast.Constant(0), ast.Load()), node))

    @staticmethod
    def _is_member_of_a_name(node: Any) -> bool:
        """A mark inside `module.function` would move the call, and so its errors, by a line."""
        return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)

    @staticmethod
    def _constants(node: Any) -> list[Any]:
        """The constants of a literal that holds nothing else. One mark serves them all."""
        literal = (ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.UnaryOp, ast.USub,
                   ast.Load)
        if not all(isinstance(part, literal) for part in ast.walk(node)):
            return []
        return [part for part in ast.walk(node) if isinstance(part, ast.Constant)]


def _is_function(node: Any) -> bool:
    return isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))


def _functions(node: Any, prefix: str = "", is_inside: bool = False) -> Iterator[Any]:
    """Each function's name, lines and node. A lambda inside a function is a part of that one."""
    for child in ast.iter_child_nodes(node):
        name: str = getattr(child, "name", None) or "<lambda>"
        if _is_function(child) and not (is_inside and isinstance(child, ast.Lambda)):
            first = min(it.lineno for it in [child, *getattr(child, "decorator_list", ())])
            yield prefix + name, range(first, getattr(child, "end_lineno") + 1), child
        is_scope = _is_function(child) or isinstance(child, ast.ClassDef)
        yield from _functions(child, f"{prefix}{name}." if is_scope else prefix,
                              is_inside or _is_function(child))


def _identity(code: CodeType) -> tuple[Any, ...]:
    """Before Python 3.11, code that differs only in its line numbers is equal."""
    lines = getattr(code, "co_linetable" if sys.version_info >= (3, 10) else "co_lnotab")
    return code, lines, *map(_identity, _inner_code(code))


def _inner_code(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


class _File:
    """A file that the process has loaded, and that an entry of the watch list matches."""

    def __init__(self, index: int, entry: Mapping[str, Any], path: str) -> None:
        self.index, self._entry, self._path = index, entry, path
        self.constants: dict[str, object] = {}  # the marks, by the text that stands for each
        self.lines: set[int] = set()  # that have code
        self.blank: set[int] = set()
        self.loading: set[int] | None = set()  # None if it was loaded before the kit
        self._functions: list[tuple[str, int, int]] = []
        self._marked: dict[tuple[Any, ...], CodeType] | None = None
        self.is_watchable = bool(entry.get("lines") or entry.get("all"))

    def marked(self, code: CodeType) -> CodeType:
        """What to run in place of `code`. The file is given up if its source gives other code."""
        if self.is_watchable:
            try:
                if self._marked is None:
                    self._compile(code.co_filename)
                marked = (self._marked or {})[_identity(code)]
                return marked if self.constants else code
            except (OSError, SyntaxError, ValueError, RecursionError, KeyError):
                self.is_watchable = False
        return code

    def _compile(self, filename: str) -> None:
        self._marked = {}
        with open(self._path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they were given when the file was first compiled
            source = file.read()
            tree, lines = ast.parse(source), source.splitlines()
            self.blank = {number for number, line in enumerate(lines, 1) if not line.strip()}
            self._mark_functions(tree, len(lines))
            self._pair(compile(source, filename, "exec", dont_inherit=True),
                       compile(tree, filename, "exec", dont_inherit=True))

    def _mark_functions(self, tree: Any, line_count: int) -> None:
        asked = {line for first, last in self._entry.get("lines") or ()
                 for line in range(first, min(last, line_count) + 1)}
        for name, span, node in list(_functions(tree)):
            inner = {line for _, lines, _ in _functions(node, is_inside=True) for line in lines}
            is_asked = any(line in asked and line not in inner for line in span)
            if is_asked or self._entry.get("all"):
                self._functions.append((name, span[0], span[-1]))
                _Marker(self, repeats=is_asked).function(node)

    def _pair(self, plain: CodeType, draft: CodeType) -> CodeType:
        """Puts the marks into `draft` and the code inside it, and notes what each stands for."""
        plains, drafts = _inner_code(plain), _inner_code(draft)
        if [it.co_firstlineno for it in plains] != [it.co_firstlineno for it in drafts]:
            raise ValueError("the marks changed which functions are compiled")
        inner = map(self._pair, plains, drafts)
        marked = draft.replace(co_consts=tuple(
            next(inner) if isinstance(it, CodeType) else
            self.constants.get(it, it) if isinstance(it, str) else it for it in draft.co_consts))
        assert self._marked is not None
        self._marked[_identity(plain)] = self._marked[_identity(marked)] = marked
        return marked

    def describe(self) -> dict[str, Any]:
        code: dict[str, Any] = {"file": self.index, "path": self._path.replace(os.sep, "/")}
        if self.is_watchable and self._marked is not None:
            code.update(functions=self._functions, lines=sorted(self.lines))
            if self.loading is not None:
                code["loading"] = sorted(self.loading & self.lines)
        return code


@functools.lru_cache(maxsize=4096)  # most steps take the same path as an earlier one
def _write_lines(marks: tuple[_Mark, ...]) -> bytes:
    """The items of `lines` for a step, whose number is to take the place of each #."""
    lines: dict[int, set[int]] = {}
    for mark in marks:
        if mark.file.is_watchable:
            lines.setdefault(mark.file.index, set()).update(mark.lines)
    return b",".join(b"[#," + _write_value([index, *sorted(ran)])[1:]
                     for index, ran in lines.items())


class _Opener:
    """Stands for `open`. An audit hook would see more, but triples the cost of `deepcopy`.

    It is no function, since a class that holds `open` must not make a method of it.
    """

    def __init__(self, note: Callable[[str], object]) -> None:
        self._note, self._open = note, open

    def __call__(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        opened = self._open(file, mode, *arguments, **options)
        if "r" in mode and isinstance(file, (str, bytes, os.PathLike)):
            self._note(os.fsdecode(file))
        return opened


class _Watch:
    """Finds the files of the watch list as they are loaded, and writes `lines` and `code`."""

    def __init__(self, entries: list[Any]) -> None:
        self._entries = {entry["file"]: (index, entry) for index, entry in enumerate(entries)}
        self._by_name: dict[str, _File | None] = {}
        self._by_path: dict[str, _File] = {}
        self._untold: dict[_File, None] = {}
        self.steps: dict[int, tuple[_Mark, ...]] = {}  # of the scenario in hand
        self._is_tracing = False

    @staticmethod
    def start() -> _Watch | None:
        try:
            with open(os.environ["RULETRACE_WATCH"], "rb") as file:
                watch = _Watch(json.load(file))
        except (KeyError, OSError, TypeError, ValueError):
            return None
        watch._adopt_what_is_loaded()
        watch._hook_imports()
        watch._hook_opening()
        return watch

    def _file(self, name: str) -> _File | None:
        """Notes that a file is loaded. The cost does not depend on the length of the list."""
        name = os.path.abspath(name)
        if name not in self._by_name and os.path.isfile(name):
            path = os.path.realpath(name)
            parts = path.split(os.sep)
            ends = ("/".join(parts[i:]) for i in range(len(parts)))
            match = next(filter(None, map(self._entries.get, ends)), None)
            if match and path not in self._by_path:
                self._by_path[path] = file = _File(*match, path)
                self._untold[file] = None
                file.is_watchable &= path != os.path.realpath(__file__)
            self._by_name[name] = self._by_path.get(path)
        return self._by_name.get(name)

    def _hook_opening(self) -> None:
        accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)  # of Python 3.10
        holders = [it for it in (builtins, io, accessor) if getattr(it, "open", None) is open]
        opener = _Opener(self._file)
        for holder in holders:
            setattr(holder, "open", opener)

    def _hook_imports(self) -> None:
        get_code, exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module
        get_data = SourceFileLoader.get_data

        def get_noted_data(loader: SourceFileLoader, path: str) -> bytes:
            self._file(path)
            return get_data(loader, path)

        def get_marked_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            code, file = get_code(loader, name), self._file(loader.path)
            if not (code and file):
                return code
            self._untold[file] = None
            return file.marked(code)

        def load(loader: SourceFileLoader, module: ModuleType) -> None:
            of_the_step = _Mark.take()
            try:
                exec_module(loader, module)
            finally:
                self._count_as_loading(_Mark.take())
                for mark in of_the_step:
                    mark.fire()

        setattr(SourceFileLoader, "get_data", get_noted_data)
        setattr(SourceFileLoader, "get_code", get_marked_code)
        setattr(SourceFileLoader, "exec_module", load)

    def _count_as_loading(self, marks: Iterable[_Mark]) -> None:
        for mark in marks:
            if mark.file.loading is not None and not mark.lines <= mark.file.loading:
                mark.file.loading |= mark.lines
                self._untold[mark.file] = None

    def _mark_live_functions(self) -> None:
        gc.unfreeze()  # or some would not be listed
        file_of = functools.lru_cache(maxsize=None)(self._file)
        for each in gc.get_objects():
            if type(each) is FunctionType and (file := file_of(each.__code__.co_filename)):
                each.__code__ = file.marked(each.__code__)

    def _adopt_what_is_loaded(self) -> None:
        """A file that is still running, such as the adapter, goes on in its plain code.

        The functions that it defines are traced until `finish_starting` marks them.
        """
        for module in list(sys.modules.values()):
            if issubclass(type(module), ModuleType):  # a lazy module must not be made to load
                name = object.__getattribute__(module, "__dict__").get("__file__")
                if isinstance(name, str):
                    self._file(name)
        self._mark_live_functions()
        running = {}
        frame = sys._getframe()
        while frame.f_back:
            frame = frame.f_back
            file = self._file(frame.f_code.co_filename)
            if file and file.marked(frame.f_code) is not frame.f_code and not sys.gettrace():
                running[frame.f_code.co_filename] = file
        for file in self._by_path.values():
            file.loading = set() if file in running.values() else None

        def trace(frame: FrameType, event: str, _: object) -> Any:
            file = running.get(frame.f_code.co_filename)
            if not file or file.loading is None or not frame.f_code.co_flags & _IS_A_FUNCTION:
                return None
            if event == "line":
                file.loading.add(frame.f_lineno)
            return trace

        if running:
            self._is_tracing = True
            sys.settrace(trace)

    def finish_starting(self) -> None:
        if self._is_tracing:
            sys.settrace(None)
        self._mark_live_functions()
        self._count_as_loading(_Mark.take())

    def finish(self, is_asked: bool) -> bytes:
        """The reply's further fields. What ran after the last step belongs to none."""
        _Mark.take()
        if not is_asked:
            return b""
        lines = filter(None, [_write_lines(marks).replace(b"#", b"%d" % step)
                              for step, marks in self.steps.items()])
        code = [_encode(file.describe()).encode(errors="replace") for file in self._untold]
        self.steps.clear()
        self._untold.clear()
        return b',"lines":[%b],"code":[%b]' % (b",".join(lines), b",".join(code))


_watch = _Watch.start()


# ---- Serving ----

def _answer(request: Mapping[str, Any], rules: Mapping[str, Rule]) -> bytes:
    global _play_in_hand
    try:
        if request["rule"] not in rules:
            raise LookupError(f'this engine has no rule "{request["rule"]}"')
        _play_in_hand = Play(request)
        fields = _play_in_hand._run(rules[request["rule"]], request.get("given") or {})
    except (Exception, SystemExit) as error:
        fields = _write_error(error)
    finally:
        _play_in_hand = None
    if _watch:
        fields += _watch.finish(is_asked=request.get("lines") is True)
    return b'\x1e{"id":%d,%b}\n' % (request["id"], fields)


def _connect(address: str, token: str) -> tuple[BinaryIO, BinaryIO]:
    import socket  # no other process pays for it

    host, _, port = address.rpartition(":")
    try:
        connection = socket.create_connection((host, int(port)), timeout=None)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot connect to ruletrace at {address}: {error}")
    with connection:  # which stays open as long as its streams do
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(token.encode() + b"\n")
        return (cast(BinaryIO, connection.makefile("rb", buffering=0)),
                cast(BinaryIO, connection.makefile("wb", buffering=_BUFFER_BYTES)))


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps standard input and output for the protocol, or a socket if ruletrace listens on one.

    The game, its C libraries and its child processes are left with an empty input, and with an
    output that leads to the log.
    """
    address, token = os.environ.pop("RULETRACE_CONNECT", ""), os.environ.pop("RULETRACE_TOKEN", "")
    requests, replies = _connect(address, token) if address else (
        open(os.dup(0), "rb", buffering=0), open(os.dup(1), "wb", buffering=_BUFFER_BYTES))
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr  # which writes each line at once, so a crash loses none
    return requests, replies


def _arrivals(requests: BinaryIO) -> Iterator[list[bytes]]:
    """Yields the whole lines that have arrived, each time that there are some."""
    pieces = []
    while chunk := requests.read(_BUFFER_BYTES):
        pieces.append(chunk)
        if b"\n" in chunk:
            *lines, partial = b"".join(pieces).split(b"\n")
            pieces = [partial]
            yield lines
    yield [b"".join(pieces)]


def serve(name: str, rules: Mapping[str, Rule], *, version: str | None = None,
          dice: Literal["own"] | None = None) -> None:
    """Greets, and answers requests until the input ends.

    `rules` holds each rule under its name, or under `NAME@EDITION`. An engine that keeps its own
    generator says `dice="own"`, and seeds it from `play.seed`.
    """
    announced = [dict(zip(("name", "edition"), key.split("@", 1))) for key in rules]
    by_name = {key.split("@")[0]: rule for key, rule in rules.items()}
    greeting = {"protocol": 1, "name": name, "version": version, "rules": announced, "offset": True}
    if dice:
        greeting["dice"] = dice
    if _watch:
        _watch.finish_starting()
        greeting["lines"] = True
    requests, replies = _take_streams()
    with requests, replies:
        replies.write(b"\x1e%b\n" % _write_value(greeting))
        replies.flush()
        for lines in _arrivals(requests):
            flushed_at = time.monotonic()
            for line in filter(bytes.strip, lines):
                replies.write(_answer(json.loads(line.decode()), by_name))
                if time.monotonic() - flushed_at >= _FLUSH_AFTER_S:
                    replies.flush()
                    flushed_at = time.monotonic()
            replies.flush()
