"""Dice with no end, or with far too many ways to fall, cost few plays. So does a long choice."""

import json
from fractions import Fraction

import pytest

from kits import python_engine

COUNTED = """
    r.log = getattr(r, "log", None) or open("log", "ab", 0)
    def roll(label, lo, hi):
        r.log.write(b".")
        return play.roll(label, lo, hi)
"""
EXPLODES = COUNTED + """
    total = 0
    while total % 6 == 0:
        total += roll(LABEL, 1, 6)
    return {"x": total}
"""


def odds(work, body, *options):
    return work.json("odds", "r", "-e", python_engine(work, "game", body), "-j", 1, *options)


def logged(work, mark):
    return (work.folder / "log").read_text().count(mark)


@pytest.mark.slow
@pytest.mark.parametrize("label", ["'d6'", "f'd6-{total}'"])
@pytest.mark.parametrize("of", [[], ["--of", "x"]])
def test_a_die_that_is_rolled_again_is_followed_to_a_depth(work, label, of):
    result = odds(work, EXPLODES.replace("LABEL", label), *of)
    rows = result["of"][0]["values"] if of else result["outcomes"]
    assert not result["exact"] and "samples" not in result and logged(work, ".") < 150_000
    assert [row["chance"] for row in rows[4:6]] == ["1/6", "1/36"]
    assert 0 < Fraction(result["unfollowed"]) == 1 - sum(Fraction(row["chance"]) for row in rows)
    assert Fraction(result["unfollowed"]) < 1e-12
    assert not of or ("exact_mean" not in result["of"][0] and result["of"][0]["mean"] == 4.2)


def test_merged_states_add_up_what_is_unfollowed(work):
    body = """
        hp = given["hp"]
        play.state(lambda: {"hp": hp})
        for _ in play.steps:
            while play.chance("again", 1, 2):
                hp = max(0, hp - 1)
            yield {"x": hp}
    """
    result = odds(work, body, "--given", "hp: 3", "--steps", 4, "--of", "x")
    chances = [Fraction(row["chance"]) for row in result["of"][0]["values"]]
    assert result["states"] and not result["exact"] and chances[-1] == Fraction(1, 16)
    assert 0 < Fraction(result["unfollowed"]) == 1 - sum(chances)


@pytest.mark.slow
@pytest.mark.parametrize("claim, status", [
    ("holds: x >= 1", 0), ("holds: x != 100", 1), ("chances: [{that: x > 6, chance: 1/6}]", 0),
    ("chances: [{that: x > 6, chance: 1/7}]", 1)])
def test_a_case_about_such_a_die_is_judged_and_is_not_exact(work, claim, status):
    work.write("cases.yaml", f"{{rule: r, cases: [{{id: a, {claim}}}]}}")
    command = "check", "cases.yaml", "-e", python_engine(work, "game",
                                                         EXPLODES.replace("LABEL", "'d6'"))
    [case] = work.json(*command, status=status)["cases"]
    assert not case["exact"] and Fraction(case["unfollowed"]) > 0
    work.run(*command, "--require-exact", status=1)


def test_a_loop_that_nearly_always_goes_on_is_sampled(work):
    body = """
    while play.chance("more", 999, 1000):
        pass
    return {"x": 1}
    """
    result = odds(work, body, "--samples", 10, "--budget", 1000)
    assert result["samples"] == 10 and "too long to follow" in result["sampled_because"]


NEVER_BRIEF = "sed -u 's/,.brief.:true//' | "
LONG_CHOICE = """
    options = [*range(given["n"] - 1), True]
    play.state(lambda: given)
    for _ in play.steps:
        first = play.chance("first", 1, 3)
        card = play.choose("card", options)
        yield {"x": 9 if card is True else (card + first) % 3}
"""


def weigh_replies(work, engine, *command, status=0):
    """The result, and how many bytes the engine wrote for it."""
    work.write("replies", "")
    result = work.json(*command, "-e", f"{engine} | tee -a replies", "-j", 1, status=status)
    return result, (work.folder / "replies").stat().st_size


@pytest.mark.slow
@pytest.mark.parametrize("of, key", [([], "outcomes"), (["--of", "x"], "of")])
def test_a_long_choice_is_not_listed_once_for_each_option(work, of, key):
    engine = python_engine(work, "game", LONG_CHOICE)
    (small, few), (large, many), (full, all_bytes) = [
        weigh_replies(work, command, "odds", "r", "--given", f"n: {n}", *of)
        for command, n in [(engine, 200), (engine, 2000), (NEVER_BRIEF + engine, 200)]]
    assert small["exact"] and large["exact"] and large["leaves"] == 4000
    assert small[key] == full[key] and '"1/200"' in json.dumps(small[key])
    assert many < 15 * few and few < all_bytes / 3


@pytest.mark.slow
@pytest.mark.parametrize("claim, status", [
    ("holds: x <= 9", 0), ("holds: x < 9", 1),
    ("steps: 2, chances: [{that: x = 9, chance: 1/40}]", 0),
    ("steps: 2, chances: [{that: x = 9, chance: 1/41}]", 1)])
def test_brief_replies_change_no_verdict(work, claim, status):
    work.write("cases.yaml", f"{{rule: r, cases: [{{id: a, given: {{n: 40}}, {claim}}}]}}")
    engine = python_engine(work, "game", LONG_CHOICE)
    (brief, few), (full, many) = [weigh_replies(work, command, "check", "cases.yaml", status=status)
                                  for command in (engine, NEVER_BRIEF + engine)]
    for key in "status", "message", "exact", "chances":
        assert brief["cases"][0].get(key) == full["cases"][0].get(key)
    assert few < many
