"""Pools: exact odds of many dice, against brute force and known answers; and false pools."""

import json
import math
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

import pooled_games
from harness import PYTHON

ENGINE = f"{PYTHON} {pooled_games.__file__}"
COUNTED = f"{ENGINE} | tee replies.$$"


def odds(work, rule, given, *flags, engine=ENGINE):
    return work.json("odds", rule, "-e", engine, "--given", json.dumps(given), *flags)


def chances(of):
    return {row["value"]: Fraction(row["chance"])
            for row in of[0]["values"] if row["chance"] != "0"}


def plays(work):
    return sum(path.read_bytes().count(b"\n") for path in work.folder.glob("replies.*"))


def sum_of(dice):
    ways = Counter({0: 1})
    for _ in range(dice):
        ways = sum((Counter({total + face: count for total, count in ways.items()})
                    for face in range(1, 7)), Counter())
    return {total: Fraction(count, 6**dice) for total, count in ways.items()}


def write_log(work, rule, given, outcomes):
    line = {"rule": rule, "given": given, "steps": [{}] * len(outcomes),
            "played": [{"outcome": outcome} for outcome in outcomes]}
    work.run("import", "-", "--name", "log", feed=json.dumps(line) + "\n")


@pytest.mark.parametrize("steps, games", [(1, 60), (2, 12)])
def test_generated_games_have_the_odds_of_brute_force(work, steps, games):
    result = odds(work, "generated", {"game": 0}, "--by", f"game=1..{games}", "--steps", steps,
                  "--of", "value")
    assert sum("pools" in point for point in result["points"]) > games / 2
    for point in result["points"]:
        assert point["exact"]
        assert chances(point["of"]) == pooled_games.brute_force(point["at"]["game"], steps)


@pytest.mark.slow
@pytest.mark.plain_build
def test_pinned_draws_in_and_around_pools(work):
    cases = []
    for game in range(1, 20):
        for pins in {"a": [1]}, {"a": [1, 1]}, {"b": [1]}:
            try:
                expected = pooled_games.brute_force(game, 1, pins)
            except ValueError:
                continue
            if None not in expected:
                cases.append({"id": f"g{len(cases)}", "given": {"game": game}, "force": pins,
                              "chances": [{"that": f"value = {value}", "chance": str(chance)}
                                          for value, chance in expected.items()]})
    work.write("cases.json", json.dumps({"rule": "generated", "cases": cases}))
    assert len(cases) > 20
    work.run("check", "cases.json", "-e", ENGINE, "--require-exact")


@pytest.mark.slow
def test_the_sum_of_forty_dice(work):
    result = odds(work, "sums", {"dice": 40}, "--of", "sum", engine=COUNTED)
    assert result["exact"] and result["pools"] and chances(result["of"]) == sum_of(40)
    assert 23_640 < plays(work) < 27_000


def test_the_dealers_hand_in_blackjack(work):
    @cache
    def finish(drawn):
        best = sum(drawn) + 10 * (1 in drawn and sum(drawn) <= 11)
        if best >= 17:
            return {min(best, 22): 1}
        ends = Counter()
        for card in range(1, 11):
            left = (16 if card == 10 else 4) - drawn.count(card)
            for end, chance in finish(tuple(sorted((*drawn, card)))).items() if left else ():
                ends[end] += chance * Fraction(left, 52 - len(drawn))
        return ends

    result = odds(work, "blackjack", {"up": 2}, "--of", "total")
    assert result["exact"] and chances(result["of"]) == finish((2,))


@pytest.mark.slow
@pytest.mark.plain_build
def test_twenty_against_twenty_with_a_die_each(work):
    def kills(units):
        return [(k, math.comb(units, k) * 5**(units - k) / 6**units) for k in range(units + 1)]

    held = {(20, 20): 1}
    for _ in range(12):
        before, held = held, Counter()
        for (red, blue), chance in before.items():
            for lost, first in kills(blue if red else 0):
                for killed, second in kills(red if blue else 0):
                    held[max(red - lost, 0), max(blue - killed, 0)] += chance * first * second
    result = odds(work, "armies", {"red": 20, "blue": 20}, "--steps", 12, "--of", "blue = 0")
    assert result["exact"] and float(chances(result["of"])[True]) == pytest.approx(
        sum(chance for (_, blue), chance in held.items() if blue == 0), rel=1e-12)


def test_a_pool_that_calls_itself_leaves_next_to_nothing_unfollowed(work):
    result = odds(work, "exploding", {}, "--of", "sixes")
    found, lost = chances(result["of"]), Fraction(result["unfollowed"])
    assert not result["exact"] and 0 < lost < 1e-12 and sum(found.values()) + lost == 1
    assert (found[0], found[1]) == (Fraction(25, 36), Fraction(50, 216))


@pytest.mark.slow
def test_a_pool_that_calls_itself_with_new_arguments_for_ever(work):
    found = chances(odds(work, "streak", {}, "--of", "heads")["of"])
    assert found[0] == Fraction(1, 2) and 0 < Fraction(1, 2) - found[1] < 1e-12


def test_other_labels_orders_of_keys_and_exceptions_make_no_pool_false(work):
    pooled, plain = (odds(work, "varied", {}, "--of", "value", engine=engine)
                     for engine in (ENGINE, f"{ENGINE} plain"))
    assert pooled["pools"] and pooled["of"] == plain["of"]


def test_each_rejection_inside_a_pool_is_judged(work):
    work.write("cases.yaml", "{rule: gun, cases: [{id: a, rejected: jammed}]}")
    assert "exploded" in work.run("check", "cases.yaml", "-e", ENGINE, status=1).stdout


def test_other_cases_do_not_hide_a_false_pool(work):
    cases = [{"id": f"c{i}", "given": {"keen": i == 40}, "expect": {"damage": 1}}
             for i in range(41)]
    work.write("cases.json", json.dumps({"rule": "keen", "cases": cases}))
    text = work.run("check", "cases.json", "-e", f"{ENGINE} keen", status=1).stdout
    assert "40 passed, 1 failed" in text and "depends on more than its arguments" in text


def test_other_games_do_not_hide_a_false_pool_from_a_diff_by_odds(work):
    entries = [{"id": f"e{i}", "given": {"keen": i == 40, "faces": 1}} for i in range(41)]
    work.write("corpus.json", json.dumps({"rule": "keen", "scenarios": entries}))
    result = work.json("diff", ENGINE, f"{ENGINE} keen", "corpus.json", "--by-odds", status=1)
    assert "depends on more than its arguments" in result["problems"][0]["message"]


def test_a_pool_of_certain_dice_casts_no_doubt_on_a_state(work):
    work.write("corpus.yaml", "{rule: sure, scenarios: [{id: e, count: 3, steps: 5}]}")
    assert "not whole" not in work.run("diff", ENGINE, ENGINE, "corpus.yaml", "--by-odds").stdout


def test_a_game_is_the_same_with_pools_and_without(work):
    work.write("corpus.yaml", "{rule: generated, scenarios: [{id: e, count: 200, steps: 3, "
                              "given: {game: {$int: [0, 999]}}}]}")
    pooled, plain = (work.json("record", "corpus.yaml", "-e", engine, "--name", name)["digest"]
                     for name, engine in (("pooled", ENGINE), ("plain", f"{ENGINE} plain")))
    assert pooled == plain


def test_jobs_change_nothing(work):
    flags = ("--by", "game=1..8", "--steps", 2, "--of", "value")
    one, four = (odds(work, "generated", {"game": 0}, *flags, "-j", jobs) for jobs in (1, 4))
    assert one["points"] == four["points"]


@pytest.mark.parametrize("saves", [False, True])
@pytest.mark.parametrize("steps", [2, 6])
@pytest.mark.parametrize("flaw, at, says", [
    ("reads", 0, "depends on more than its arguments and its dice"),
    ("other dice", 0, "depends on more than its arguments and its dice"),
    ("leaks", 0, "matter outside its result"), ("leaks", 1, "matter outside its result"),
    ("crash", 0, "three of a kind")])
def test_a_false_pool_is_exit_1(work, flaw, at, says, steps, saves):
    given = json.dumps({"flaw": flaw, "at": at, "saves": saves})
    failure = work.run("odds", "false", "-e", ENGINE, "--given", given, "--steps", steps,
                       "--of", "damage", status=1)
    assert says in failure.stderr and "highest" in failure.stderr and "exact" not in failure.stdout


def test_a_false_pool_fails_a_case_that_would_pass_on_its_results(work):
    work.write("cases.yaml", """
        rule: false
        cases:
          - {id: sound, given: {flaw: none}, steps: 2, chances: [{that: damage = 4, chance: 37/64}]}
          - id: unsound
            given: {flaw: leaks, at: 1}
            steps: 2
            chances: [{that: damage = 4, chance: 37/64}]
        """.replace("rule: false", 'rule: "false"'))
    text = work.run("check", "cases.yaml", "-e", ENGINE, status=1).stdout
    assert "1 passed" in text and "matter outside its result" in text


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("flags", [(), ("--steps", 2, "--of", "sum")])
def test_a_sample_points_at_the_draws_that_a_pool_would_take_in(work, pooled, flags):
    result = odds(work, "flat", {"pooled": pooled}, "--samples", 10, *flags)
    why = result["sampled_because"]
    assert 'could take in the draws "die" (40 in a step), "bonus" (1)' in why
    assert ('the pool "total" has too many ways' in why) == pooled


@pytest.mark.parametrize("last, verdict", [(72, "possible"), (73, "impossible")])
def test_following_tries_every_way_of_twelve_dice(work, last, verdict):
    write_log(work, "sums", {"dice": 12}, [{"sum": 40}, {"sum": last}])
    result = work.json("replay", "log", "--infer", "-e", ENGINE, status=int(last > 72))
    assert result[verdict] == 1


def test_following_calls_nothing_impossible_on_a_false_pool(work):
    write_log(work, "false", {"flaw": "leaks", "at": 1}, [{"damage": each} for each in (4, 4, 9)])
    text = work.run("replay", "log", "--infer", "-e", ENGINE, status=1)
    assert "matter outside its result" in text.stdout + text.stderr
    assert work.json("replay", "log", "--infer", "-e", ENGINE, status=1)["impossible"] == 0


def test_a_diff_by_odds_lists_the_steps_of_twelve_dice(work):
    work.write("corpus.yaml", "{rule: sums, scenarios: [{id: e, count: 3, steps: 2, "
                              "given: {dice: 12}}]}")
    text = work.run("diff", ENGINE, ENGINE, "corpus.yaml", "--by-odds").stdout
    assert "sampled" not in text
    work.run("diff", ENGINE, f"{ENGINE} d5", "corpus.yaml", "--by-odds", status=1)


@pytest.mark.parametrize("marks, says", [
    ([[0, 0]], "has not started"), ([[0, 0, "p", []]], "must end in the step"),
    ([[0, 0, "p", []], [0, 1, 5]], "more draws than its step has"),
    ([[0, 1, "p", []], [0, 0, 5]], "in the order"), ([[0, 0, 7, []]], "must be [step, draws"),
    ([[0, -1, "p", []]], "must be [step, draws"), ([[0, 0, "p", []], [1, 0, 5]], "must end in"),
    ([[9, 1, "p", []], [9, 2, 5]], "more draws than its step has")])
def test_wrong_marks_are_a_crash(work, marks, says):
    work.write("engine.py", f"""
        import json, sys
        print('\\x1e{{"protocol":1,"name":"e","rules":[{{"name":"r"}}]}}', flush=True)
        for line in sys.stdin:
            reply = dict(id=json.loads(line)["id"], steps=[dict(outcome={{}})], pools={marks})
            print("\\x1e" + json.dumps(reply), flush=True)
        """)
    assert says in work.run("odds", "r", "-e", f"{PYTHON} engine.py", status=1).stderr
