"""`total` and `options` in whole games: odds against brute force, properties, measures, searches
and declarations."""

from collections import Counter
from fractions import Fraction

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus

# The outcome does not tell whether `steal` was on offer.
GAME = """
    turn, gold = given.get("turn", 0), list(given.get("gold", [0, 0]))
    play.state(lambda: {"turn": turn, "gold": gold})
    for _ in play.steps:
        move = play.choose("move", ["dig", "pass"] + ["steal"] * play.chance("dark", 1, 3))
        reward = play.roll("find", -1, 1) if move == "dig" else 0
        gold[turn] = (gold[turn] + reward) % 2
        turn = 1 - turn
        yield {"turn": turn, "gold": list(gold), "reward": reward}
"""
STEPS = 4


def games(steps, turn=0, gold=(0, 0)):
    """Each game with its chance. A step is its options, move, reward, turn and gold."""
    if steps == 0:
        yield [], Fraction(1)
        return
    for options, chance in (["dig", "pass"], Fraction(2, 3)), (["dig", "pass", "steal"],
                                                               Fraction(1, 3)):
        for move in options:
            rewards = [-1, 0, 1] if move == "dig" else [0]
            for reward in rewards:
                after = [(each + reward * (i == turn)) % 2 for i, each in enumerate(gold)]
                for rest, share in games(steps - 1, 1 - turn, after):
                    yield ([(options, move, reward, 1 - turn, after), *rest],
                           share * chance / len(options) / len(rewards))


MODELS = {
    "total(reward)": lambda game: sum(step[2] for step in game),
    "12 * total(reward / (step + 1))": lambda game: sum(
        12 * step[2] // (at + 1) for at, step in enumerate(game)),
    'total("steal" in options.move and do.move like "p*")': lambda game: sum(
        "steal" in step[0] and step[1] == "pass" for step in game),
    "total(gold[before.turn] > before.gold[before.turn])": lambda game: sum(
        now[4][was[3]] > was[4][was[3]] for was, now in zip(game, game[1:])),
    "length(options.move)": lambda game: len(game[-1][0])}


@pytest.mark.parametrize("merges", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_odds_are_those_of_brute_force(work, merges):
    engine = python_engine(work, "e", GAME if merges else changed(GAME, "play.state", ""))
    result = work.json("odds", "r", "-e", engine, "-j", 1, "--steps", STEPS,
                       *(part for text in MODELS for part in ("--of", text)))
    assert result["exact"] and ("states" in result) == merges
    every = list(games(STEPS))
    for of, model in zip(result["of"], MODELS.values()):
        wanted = Counter()
        for game, chance in every:
            wanted[model(game)] += chance
        assert {row["value"]: Fraction(row["chance"]) for row in of["values"]} == wanted


def test_totals_merge_in_a_long_game_and_are_sampled_past_the_budget(work):
    asked = "odds", "r", "-e", python_engine(work, "e", GAME), "-j", 1, "--steps", 40, "--of"
    result = work.json(*asked, 'total(do.move = "steal")')
    assert result["exact"]
    assert Fraction(result["of"][0]["values"][0]["chance"]) == Fraction(8, 9) ** 40
    said = work.run(*asked, "total(reward / (step + 1))", "--budget", 200, "--samples", 50).stdout
    assert "with its totals it has more than 200 states" in said
    assert "`total(rewrad)` cannot add step 0" in work.refused(*asked, "total(rewrad)")


def test_a_property_counts_from_the_start_of_the_game(work):
    work.write("c.yaml", """
        rule: r
        always:
          - {id: all, holds: total(do.move like "*") = step + 1}
          - {id: few, holds: total(do.move = "steal") < 30}
        scenarios: [{id: a, count: 3, steps: 500}]
    """)
    result = work.json("check", "c.yaml", "-e", python_engine(work, "e", GAME), "-j", 1, status=1)
    every, few = result["cases"][:2]
    assert (every["status"], few["status"]) == ("passed", "failed")
    assert 'total(do.move = "steal") = 30' in few["message"]
    assert few["example"]["steps"].count({"move": "steal"}) == 30
    assert "position" not in few["example"]


def test_a_measure_and_a_search_add_up_the_stored_steps(work):
    engine = python_engine(work, "e", GAME)
    work.run("record", corpus(work, "id: a, count: 10, steps: 30"), "-e", engine, "--name", "old")
    [(rewards,)] = work.sql("SELECT sum(json_extract(outcome, '$.reward')) FROM steps")
    [measured] = work.json("replay", "old", "-e", engine, "--measure", "total(reward)")["measures"]
    assert measured["old"] == pytest.approx(rewards / 10)
    found = work.json("show", "old", "--where", "total(length(options.move) > 1) = 7")
    assert [match["step"] for match in found["matches"]] == [6] * 10


@pytest.mark.parametrize("most, status", [(6, 0), (5, 1)])
def test_a_declaration_keeps_its_total_when_the_game_goes_on_from_a_state(work, most, status):
    old = python_engine(work, "old", GAME)
    new = python_engine(work, "new", changed(GAME, '"reward": reward', '"reward": reward + 5'))
    work.write("allow.yaml", f"""
        allow: [{{rule: r, reason: Richer, fields: reward, when: total(1 / 3) * 3 <= {most}}}]
    """)
    work.run("diff", old, new, corpus(work, "id: a, count: 3, steps: 6"), "-j", 1,
             "--allow", "allow.yaml", status=status)
