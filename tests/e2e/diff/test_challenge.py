"""diff finds and shrinks the eleven problems without recursion of jlink/shrinking-challenge
(https://github.com/jlink/shrinking-challenge), restated here on 32-bit ranges."""

import pytest

from engines import engine

INT = "{$int: [-2147483648, 2147483647]}"
POSITIVE = "{$int: [1, 2147483647]}"


def lists(of, most=20, least=0):
    return f"{{$list: {{min: {least}, max: {most}, of: {of}}}}}"


SHORTS = lists("{$int: [-32768, 32767]}", 10)
PAIR = f"{{a: {POSITIVE}, b: {POSITIVE}}}"

# For each: its input, when it fails, and its known minimum.
PROBLEMS = {
    "bound5": (
        f"{{xs: [{', '.join([SHORTS] * 5)}]}}",
        "all(short(sum(x)) < 256 for x in xs) and short(sum(map(sum, xs))) >= 5 * 256",
        {"xs": [[], [], [], [-1], [-32768]]}),
    "coupling": (
        f"{{xs: {lists('{$int: [0, 10]}')}}}",
        "all(x < len(xs) for x in xs) and any(i != x and xs[x] == i for i, x in enumerate(xs))",
        {"xs": [1, 0]}),
    "deletion": (
        f"{{xs: {lists(INT)}, a: {{$int: [0, 10]}}}}",
        "a < len(xs) and xs.count(xs[a]) > 1",
        {"xs": [0, 0], "a": 0}),
    "difference-zero": (PAIR, "a >= 10 and a == b", {"a": 10, "b": 10}),
    "difference-small": (PAIR, "a >= 10 and 1 <= abs(a - b) <= 4", {"a": 10, "b": 6}),
    "difference-one": (PAIR, "a >= 10 and abs(a - b) == 1", {"a": 10, "b": 9}),
    "distinct": (f"{{xs: {lists(INT)}}}", "len(set(xs)) >= 3", {"xs": [0, 1, -1]}),
    "large-union-list": (
        f"{{xs: {lists(lists(INT, 10), 10)}}}",
        "len({n for x in xs for n in x}) >= 5",
        {"xs": [[0, 1, -1, 2, -2]]}),
    "length-list": (
        f"{{xs: {lists('{$int: [0, 1000]}', 100, 1)}}}", "max(xs) >= 900", {"xs": [900]}),
    "nested-lists": (
        f"{{xs: {lists(lists(INT), 10)}}}", "sum(map(len, xs)) > 10", {"xs": [[0] * 11]}),
    "reverse": (f"{{xs: {lists(INT)}}}", "xs != xs[::-1]", {"xs": [0, 1]}),
}

SOURCE = """
    def short(n):
        return (n + 32768) %% 65536 - 32768
    tests = {%s}
    def play(game):
        return {"fails": sys.argv[1] == "new" and tests[game.rule](**game.given)}
""" % ", ".join(f"{name!r}: lambda a=0, b=0, xs=(): {test}"
                for name, (_, test, _) in PROBLEMS.items())


@pytest.mark.plain_build
@pytest.mark.parametrize("seed", [
    pytest.param(seed, marks=[pytest.mark.slow] * (seed > 1)) for seed in range(20)])
def test_every_problem_reaches_its_minimum(work, seed):
    command = engine(work, "e", SOURCE, rules=PROBLEMS)
    work.write("corpus.yaml", "\n---\n".join(
        f"{{rule: {name}, scenarios: [{{id: e, count: 100, given: {given}}}]}}"
        for name, (given, _, _) in PROBLEMS.items()))
    result = work.json("diff", f"{command} old", f"{command} new", "corpus.yaml", "--seed", seed,
                       "--hunt", 3000, "-j", 1, status=1)
    assert {group["rule"]: group["example"]["given"] for group in result["groups"]} == {
        name: minimum for name, (_, _, minimum) in PROBLEMS.items()}
