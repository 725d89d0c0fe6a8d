"""odds: exact fractions where the tree fits the budget, and an honest sample where it does not."""

from fractions import Fraction

import pytest

from engines import engine
from puppet import puppet


def odds(work, given, *flags, command=None):
    return work.json("odds", "r", "--given", given, "-e", command or puppet(work), *flags)


def table(result, field):
    return [(outcome["steps"][-1][field], outcome["chance"]) for outcome in result["outcomes"]]


@pytest.mark.parametrize("jobs", [1, 3])
def test_two_dice(work, jobs):
    result = odds(work, "sum: [6, 6]", "-j", jobs)
    assert result["exact"] is True
    assert table(result, "sum") == [(n, str(Fraction(6 - abs(n - 7), 36))) for n in range(2, 13)]


def test_no_dice(work):
    [outcome] = odds(work, "say: {x: 1}")["outcomes"]
    assert (Fraction(outcome["chance"]), outcome["steps"]) == (1, [{"x": 1}])


def test_cuts_make_two_branches_of_a_hundred(work):
    result = odds(work, "chance: [85, 100]", "--budget", 2)
    assert result["exact"] and table(result, "hit") == [(False, "3/20"), (True, "17/20")]


def test_later_rolls_may_depend_on_earlier_ones(work):
    command = engine(work, "e", """
        def play(game):
            return {"x": game.roll("b", 1, game.roll("a", 1, 3))}
    """)
    assert table(odds(work, "{}", command=command), "x") == [(1, "11/18"), (2, "5/18"), (3, "1/9")]


def test_steps(work):
    result = odds(work, "roll: {d: 2}", "--steps", "[{}, {}]")
    assert [(o["steps"], o["chance"]) for o in result["outcomes"]] == [
        ([{"d": a}, {"d": b}], "1/4") for a in (1, 2) for b in (1, 2)]


@pytest.mark.parametrize("flags", [("--field", "a"), ("--ignore", "b")])
def test_fields(work, flags):
    result = odds(work, "roll: {a: 2, b: 3}", *flags)
    assert [(o["steps"], o["chance"]) for o in result["outcomes"]] == [
        ([{"a": 1}], "1/2"), ([{"a": 2}], "1/2")]


def test_a_rejection_is_an_outcome(work):
    command = engine(work, "e", """
        def play(game):
            if game.chance("jam", 1, 3):
                raise Rejected("jammed")
            return {}
    """)
    result = odds(work, "{}", command=command)
    assert {o.get("rejected"): o["chance"] for o in result["outcomes"]} == {
        "jammed": "1/3", None: "2/3"}


def test_fractions_pass_64_bits(work):
    command = engine(work, "e", """
        def play(game):
            return {"all": all(game.chance("hit", 2, 1000003) for _ in range(10))}
    """)
    chance = Fraction(2, 1000003) ** 10
    assert table(odds(work, "{}", command=command), "all") == [
        (False, str(1 - chance)), (True, str(chance))]


def test_the_budget_is_a_count_of_leaves(work):
    assert odds(work, "sum: [6, 6]", "--budget", 36)["exact"] is True
    assert odds(work, "sum: [6, 6]", "--budget", 35, "--samples", 10)["exact"] is False


def test_a_sample_has_a_size_and_intervals_and_is_the_same_each_time(work):
    arguments = (f"{{chance: [1, 4], roll: {{d: {2**53}}}}}", "--field", "hit")
    result = odds(work, *arguments, "-j", 1)
    assert (result["exact"], result["samples"]) == (False, 10000)
    assert sum(outcome["count"] for outcome in result["outcomes"]) == 10000
    for outcome, truth in zip(result["outcomes"], (0.75, 0.25)):
        low, high = outcome["interval"]
        assert truth - 0.05 < low < truth < high < truth + 0.05
    assert odds(work, *arguments, "-j", 2) == result


def test_an_endless_tree_is_sampled(work):
    command = engine(work, "e", """
        def play(game):
            while game.chance("again", 1, 2):
                pass
            return {}
    """)
    assert odds(work, "{}", "--budget", 50, "--samples", 50, command=command)["exact"] is False


def test_terminal(work):
    arguments = ("odds", "r", "--given", "chance: [1, 5]", "-e", puppet(work))
    miss, hit, *_, last = work.run(*arguments).stdout.splitlines()
    assert miss.split()[:2] == ["4/5", "80.0%"] and hit.split()[:2] == ["1/5", "20.0%"]
    assert len(miss.split()[2]) == 4 * len(hit.split()[2]) and last.startswith("exact")
    sampled = work.run(*arguments, "--budget", 1, "--samples", 70).stdout
    assert "sampled" in sampled and "70" in sampled and "exact," not in sampled


@pytest.mark.parametrize("body", [
    "return {'x': os.urandom(8).hex()}",
    "return {'x': game.seed % 1000}",
    "return {'x': game.roll('d', 1, 100, [50])}",
    "game.roll(os.urandom(8).hex(), 1, 6); return {}",
])
def test_chance_behind_our_back_is_caught(work, body):
    result = work.run("odds", "r", "-e", engine(work, "e", f"def play(game): {body}"), status=1)
    assert "not deterministic" in result.stderr and result.stdout == ""


def test_a_crash_on_one_roll_gives_no_odds(work):
    command = engine(work, "e", """
        def play(game):
            return {"x": 1 // (game.roll("d", 1, 20) - 13)}
    """)
    result = work.run("odds", "r", "-e", command, status=1)
    assert "ZeroDivisionError" in result.stderr and result.stdout == ""


@pytest.mark.parametrize("arguments, cause", [
    (["q"], '"q"'),
    (["r", "--given", "[1]"], "must be a map"),
    (["r", "--given", "{a: "], "--given:"),
    (["r", "--given", "a: {$int: [1, 2]}"], "belongs in a corpus"),
    (["r", "--steps", "[]"], "steps"),
    (["r", "--steps", "[1]"], "map"),
    (["r", "--given", "roll: {die: 6}", "--field", "dei"], "matches no field"),
])
def test_bad_requests(work, arguments, cause):
    assert cause in work.refused("odds", *arguments, "-e", puppet(work))


def test_fractions_have_no_size_limit(work):
    command = engine(work, "e", """
        def play(game):
            return {"all": all(game.chance("c", 50, 100) for _ in range(300))}
    """)
    result = work.json("odds", "r", "-e", command)
    assert result["exact"] and result["outcomes"][1]["chance"] == f"1/{2**300}"


def test_outcomes_are_in_order_of_value(work):
    values = [None, False, True, -1e21, -10, -1.5, -1.25, 0, 1e-7, 0.5, 1, 1.5, 10, 1e21,
              "", "unit 9", "unit 10", [], [-2], [-1], [-1, 0], {"a": 0.25}, {"a": 0.5}]
    command = puppet(work, extra=f"""
        def play(game):
            return {{"x": {values!r}[game.roll("d", 0, {len(values) - 1}) * 7 % {len(values)}]}}
    """)
    outcomes = work.json("odds", "r", "-e", command)["outcomes"]
    assert [outcome["steps"][0]["x"] for outcome in outcomes] == values
