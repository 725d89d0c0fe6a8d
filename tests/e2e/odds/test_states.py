"""Merged states give the odds of brute force, or else say that the state is not whole.
tests/unit/search/odds_test.c tries many more games."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus

# `table[shown][hidden]` lists what may follow: a weight, the next two, and whether the game ends.
CHAIN = """
    shown, hidden = given.get("shown", 0), given.get("hidden", 0)
    SAVE
    for _ in play.steps:
        rows = TABLE[shown][hidden]
        _, shown, hidden, ends = rows[play.pick("next", [row[0] for row in rows])]
        yield {"shown": shown, "hidden": hidden}
        if ends:
            return
"""
WHOLE = 'play.state(lambda: {"shown": shown, "hidden": hidden})'


def random_table(seed):
    """The hidden part matters at a few of the shown values, or at none."""
    dice = random.Random(seed)

    def rows():
        return [(dice.randint(1, 9), dice.randrange(5), dice.randrange(2),
                 dice.random() < 0.1) for _ in range(dice.randint(2, 3))]

    return [(plain, rows() if dice.random() < 0.15 else plain)
            for plain in [rows() for _ in range(5)]]


def brute_force(table, steps, value):
    """Follows every game, and merges nothing."""
    odds = Counter()

    def follow(before, hidden, chance, step):
        rows = table[before][hidden]
        for weight, shown, following, ends in rows:
            share = chance * Fraction(weight, sum(row[0] for row in rows))
            if ends or step + 1 == steps:
                odds[value(shown, before, step)] += share
            else:
                follow(shown, following, share, step + 1)

    follow(0, 0, Fraction(1), 0)
    return dict(odds)


def chain(work, table, save):
    return python_engine(work, "chain", CHAIN.replace("SAVE", save).replace("TABLE", repr(table)))


def odds_of(of):
    return {row["value"]: Fraction(row["chance"]) for row in of["values"]}


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_state_gives_the_odds_of_brute_force(work, seed):
    table, named = random_table(seed), seed % 2
    result = work.json("odds", "r", "-e", chain(work, table, "" if named else WHOLE), "-j", 1,
                       "--steps", 8, "--of", "shown", "--of", "step",
                       "--of", "shown - before.shown",
                       *(["--state", "shown,hidden"] if named else []))
    assert result["exact"] and result["states"] < 60
    values = (lambda shown, before, step: shown, lambda shown, before, step: step,
              lambda shown, before, step: shown - before if step else None)
    assert [odds_of(of) for of in result["of"]] == [brute_force(table, 8, v) for v in values]


POISON = """
    hp, poison = given.get("hp", 40), 0
    play.state(lambda: {"hp": hp})
    for _ in play.steps:
        hp -= play.roll("damage", 1, 2) + poison
        poison = int(poison or hp == 20 and play.chance("venom", 1, 1000))
        yield {"hp": hp}
"""


@pytest.mark.parametrize("flags", [[], ["--state", "hp"]])
def test_a_rare_hidden_field_is_explained_with_both_sides(work, flags):
    message = work.run("odds", "r", "-e", python_engine(work, "e", POISON), "--steps", 18,
                       "--of", "hp", *flags, status=1)
    assert message.stdout == "" and "is not whole" in message.stderr
    assert message.stderr.count(" gives {") == 2
    result = work.json(*message.args, status=1)
    assert "state is not whole" in result["error"]


ENDLESS = """
    wins = given.get("wins", 0)
    play.state(lambda: {"wins": wins})
    for _ in play.steps:
        flavour = play.roll("flavour", 1, 10**6)
        wins = wins + 1 if play.chance("win", 1, 2) else 0
        yield {"wins": wins, "cry": flavour}
        if wins == 2:
            return
"""


def endless(work, *flags, body=ENDLESS):
    return ("odds", "r", "-e", python_engine(work, "e", body), "--of", "wins = 2", *flags)


def test_a_game_that_can_go_on_for_ever(work):
    result = work.json(*endless(work, "--steps", 50, "--ignore-draws=flav*"))
    going_on = Fraction(32951280099, 2**50)  # a Fibonacci number
    assert result["exact"] and Fraction(result["not_ended"]) == going_on
    assert odds_of(result["of"][0]) == {False: going_on, True: 1 - going_on}


def test_a_timeline_keeps_the_last_value_of_a_game_that_ended(work):
    points = work.json(*endless(work, "--steps", 4, "--by", "step", "--ignore-draws=flavour"))
    assert [(p["at"]["step"], odds_of(p["of"][0]).get(True, 0)) for p in points["points"]] == [
        (0, 0), (1, Fraction(1, 4)), (2, Fraction(3, 8)), (3, Fraction(1, 2))]


def test_past_the_budget_it_samples_and_says_what_would_help(work):
    result = work.json(*endless(work, "--steps", 4, "--samples", 2000, "--budget", 100))
    low, high = result["of"][0]["values"][1]["interval"]
    assert not result["exact"] and 0.45 < low < 0.5 < high < 0.55
    assert "--ignore-draws" in result["sampled_because"]


@pytest.mark.parametrize("steps", [1, 6])
def test_an_ignored_draw_that_matters_is_caught(work, steps):
    body = changed(ENDLESS, "wins + 1 if", "wins + 1 + flavour % 2 if")
    arguments = endless(work, "--steps", steps, "--ignore-draws=flavour", body=body)
    assert "flavour" in work.run(*arguments, status=1).stderr


def test_rejected_games_have_a_row_and_open_choices_are_fair(work):
    command = python_engine(work, "e", """
        play.state(lambda: {})
        for _ in play.steps:
            if play.choose("door", ["left", "middle", "right"]) == "left":
                raise Reject("locked")
            yield {"x": 1}
    """)
    arguments = ("odds", "r", "-e", command, "--steps", 3, "--of", "x")
    rows = work.json(*arguments)["of"][0]["values"]
    assert [(r.get("rejected"), r["chance"]) for r in rows] == [(None, "8/27"), ("locked", "19/27")]
    assert "fair pick" in work.run(*arguments).stdout


def test_diff_merges_states_for_the_odds_of_a_long_example(work):
    body = """
        turn, hits = given.get("turn", 0), given.get("hits", 0)
        play.state(lambda: {"turn": turn, "hits": hits})
        for _ in play.steps:
            turn, hits = turn + 1, hits + play.chance("hit", 1, 2)
            yield {"won": turn == 16 and hits >= 8}
    """
    old, new = python_engine(work, "old", body), changed(body, ">= 8", ">= 9")
    games = corpus(work, {"id": "e", "count": 100, "steps": 16})
    [group] = work.json("diff", old, python_engine(work, "new", new), games, status=1)["groups"]
    assert [(row["field"], row["old"], row["new"]) for row in group["odds"]] == [
        ("won", "39203/65536", "26333/65536")]


@pytest.mark.parametrize("source", ["outcome", "before"])
def test_a_key_of_any_spelling_keeps_its_values_apart(work, source):
    body = """
        play.state(lambda: {})
        for _ in play.steps:
            yield {"a": {"b": 7}, "a.b": play.roll("dot", 1, 2), "n\\0l": play.roll("nul", 1, 2)}
    """
    for key in '"a.b"', '"n\\u0000l"':
        result = work.json("odds", "r", "-e", python_engine(work, "e", body), "-j", 1,
                           "--steps", 3, "--of", f"{source}[{key}]")
        assert odds_of(result["of"][0]) == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_state_that_lacks_the_swept_field_is_caught_at_a_later_point(work):
    """The second point brings no new state, and differs only after a rare event."""
    body = """
        hp, rage = given["hp"], given.get("rage", 0)
        play.state(lambda: {"hp": hp})
        for _ in play.steps:
            hp = max(0, hp - play.roll("damage", 1, 6))
            if hp == 1 and play.chance("rally", 1, 20):
                hp += 1 + rage
            yield {"hp": hp}
            if hp == 0:
                return
    """
    message = work.run("odds", "r", "-e", python_engine(work, "e", body), "-j", 1, "--steps", 12,
                       "--given", "{hp: 30}", "--of", "hp = 0", "--by", "rage=0,1", status=1)
    assert '"rage":1}, the saved state is not whole' in message.stderr


LATE_END = """
    hp = given.get("hp", 3)
    play.state(lambda: {"hp": hp})
    for _ in play.steps:
        if hp == 0:
            return
        hp -= play.roll("damage", 1, 2)
        yield {"hp": hp}
        if hp < 0:
            return
"""


def test_a_game_that_ends_only_when_its_next_step_begins(work):
    arguments = ("odds", "r", "-e", python_engine(work, "e", LATE_END), "-j", 1, "--steps", 5,
                 "--of", "hp")
    assert "end the game right after its last outcome" in work.run(*arguments, status=1).stderr
    result = work.json(*arguments, "--state", "hp")
    assert odds_of(result["of"][0]) == {0: Fraction(5, 8), -1: Fraction(3, 8)}


def test_an_ignored_draw_that_decides_only_the_ending_is_caught(work):
    body = """
        yield {"hp": 1}
        leaves = play.roll("mood", 1, 2) == 1
        yield {"hp": 1}
        if not leaves:
            yield {"hp": 1}
    """
    message = work.run("odds", "r", "-e", python_engine(work, "e", body), "-j", 1, "--steps", 2,
                       "--of", "hp", "--ignore-draws=mood", status=1)
    assert "an ignored draw affects the answer" in message.stderr


@pytest.mark.parametrize("flags", [[], ["--budget", 1, "--samples", 50]])
def test_a_mean_of_huge_numbers_stays_finite(work, flags):
    engine = python_engine(work, "e", 'return {"x": play.roll("x", -2, 2) * 8e307}')
    result = work.json("odds", "r", "-e", engine, "-j", 1, "--of", "x", "--of", "x * x", *flags)
    assert abs(result["of"][0]["mean"]) < 1e308 < result["of"][1]["mean"] < float("inf")


def chances_of(work, body, given, steps, of="x", status=0):
    return work.json("odds", "r", "-e", python_engine(work, "game", body), "--given", given,
                     "--steps", steps, "--of", of, "-j", 1, status=status)


def test_states_that_differ_only_in_the_order_of_their_keys_are_kept_apart_if_it_matters(work):
    body = """
        x, cast = given["x"], dict(given.get("cast", {}))
        play.state(lambda: {"x": x, "cast": cast})
        for step in play.steps:
            cast[play.choose("cast", "ph")] = True
            for name in cast if step.get("acts") else []:
                x = x - 4 if name == "p" else x // 2
            yield {"x": x}
    """
    steps = "[{}, {}, {acts: true}]"
    merged = chances_of(work, body, "x: 100", steps)
    whole = chances_of(work, changed(body, "play.state", "id"), "x: 100", steps)
    assert merged["states"] and merged["of"] == whole["of"] and len(whole["of"][0]["values"]) == 4


def test_long_options_that_the_state_does_not_decide_are_noticed(work):
    body = """
        turn = 0
        play.state(lambda: {})
        for _ in play.steps:
            turn += 1
            play.choose("card", range(turn > 2, 40))
            yield {"x": 1}
    """
    result = work.run("odds", "r", "-e", python_engine(work, "game", body), "--steps", 3,
                      "--of", "x", status=1)
    assert "the saved state is not whole" in result.stderr
