"""`doctor` on numbers that are rounded on their way out."""

import pytest

from kits import python_engine
from puppet import corpus

FALLING = "given['speed'] * play.roll('push', 1, 999) ** .5 / 7"


def verdict(work, number, given, status):
    engine = python_engine(work, "game", f"""
        for step, _ in enumerate(play.steps):
            yield {{"x": {number}}}
    """).replace(" -S ", " ")  # which would hide numpy
    result = work.json("doctor", "-e", engine, corpus(
        work, f"id: e, count: 3, given: {{speed: {given}}}, steps: 12"), status=status)
    checks = {check["check"]: check for check in result["engines"][0]["checks"]}
    return checks.get("exact numbers", {"status": None})


@pytest.mark.parametrize("number, given, length", [
    (f"round({FALLING}, 6)", 2.5, "6 decimals"),
    ("round(given['speed'], 6)", 0.1234567890123, "6 decimals"),
    (f"round({FALLING} + 4e9 * (step == 0), 6)", 2.5, "6 decimals"),  # which has 16 digits
    ("round(given['speed'], 6)", 37.5, "6 decimals"),
    ("round((step + play.roll('lag', 0, 9)) / 60, 6)", 1, "6 decimals"),
    (f"float('%g' % ({FALLING}))", 20.5, "6 digits"),
    (f"float('%.14g' % ({FALLING}))", 2, "14 digits"),
])
def test_an_engine_that_rounds_fails(work, number, given, length):
    check = verdict(work, number, given, 1)
    assert check["status"] == "failed" and f"rounded to {length}" in check["message"]


AS_FLOAT = "float(str(__import__('numpy').float32(%s)))"


@pytest.mark.parametrize("number, given, status", [
    (FALLING, 2, "passed"),
    ("given['speed']", 0.123456, "passed"),
    (f"round({FALLING}, 2)", 2.5, None),
    ("round(given['speed'] * 64 + play.roll('r', 0, 99)) / 64", 2.5, None),
    ("play.roll('chance', 0, 10**6) / 10**6", 2.5, "untested"),
    *(pytest.param(AS_FLOAT % f"given['speed'] + play.roll('r', 1, 999) ** .5 / {divisor}",
                   given, None, marks=pytest.mark.needs)
      for given, divisor in [(0.1, 40), (17.5, 3), (300.5, 1)]),
])
def test_an_honest_engine_does_not(work, number, given, status):
    assert verdict(work, number, given, 0)["status"] == status
