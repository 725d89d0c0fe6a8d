"""A move that is not on offer: a case must not pass on a slip in its spelling."""

import json

import pytest

from kits import python_engine

OPTIONS = ["pass", "road (2,9)", "road (7,7)", "Bxc3", 'say "hi"', "Épée", 5, [2, 9], {"to": "a b"}]
NEAREST = 'the nearest options are "road (2,9)", "road (7,7)" and '


@pytest.fixture
def game(work):
    return "-e", python_engine(work, "e", f'return {{"did": play.choose("move", {OPTIONS})}}')


def check(work, game, move, *options, status=0, **claim):
    case = {"id": "a", "steps": [{"do": {"move": move}, **claim}]}
    work.write("g.json", json.dumps({"rule": "r", "cases": [case]}))
    return work.run("check", "g.json", *game, "-j", 1, *options, status=status).stdout


@pytest.mark.slow
@pytest.mark.parametrize("move", [
    "road (2, 9)", "road(2,9)", " pass", "pass\n", "'pass'", "road\u00a0(2,9)", "say hi",
    "say “hi”", "5", "[2, 9]", ["2", "9"], {"to": "ab"}])
def test_a_slip_in_spaces_or_quotes_fails_unless_the_text_is_given(work, game, move):
    assert "differs only in spaces or quotes" in check(work, game, move, rejected=True, status=1)
    check(work, game, move, rejected="not among the options")


@pytest.mark.parametrize("move, offered", [
    ("bxc3", "Bxc3"), ("Road (2, 9)", "road (2,9)"), ("épée", "Épée")])
def test_a_near_miss_in_letter_case_passes_with_a_note(work, game, move, offered):
    said = check(work, game, move, rejected=True)
    assert offered in said and "differs in letter case" in said
    assert json.loads(check(work, game, move, "--json", rejected=True))["cases"][0]["near_miss"]


def test_any_other_move_passes_and_the_options_are_no_part_of_the_rejection(work, game):
    assert "road" not in check(work, game, "road (2,8)", rejected=True)
    assert NEAREST in check(work, game, "road (2,8)", "-v", rejected=True)
    assert NEAREST in check(work, game, "road (2,8)", rejected="nearest", status=1)
    [case] = json.loads(check(work, game, "road (2,8)", "--json", expect={"did": 5},
                              status=1))["cases"]
    assert NEAREST in case["message"] and "nearest" not in case["failure"]


def test_every_command_names_the_nearest_options(work, game):
    steps = '[{move: "road (2,8)"}]'
    work.write("all.yaml", f"{{rule: r, scenarios: [{{id: a, steps: {steps}}}]}}")
    work.write("g.yaml", '{rule: r, cases: [{id: a, steps: [{do: {move: "road (2,8)"}}], '
                         "chances: [{that: did = 5, chance: 0}]}]}")
    work.write("some.yaml", '{rule: r, scenarios: [{id: a, steps: '
                            '[{move: {$each: ["road (2,8)", pass]}}]}]}')
    lenient = python_engine(work, "lenient", 'return {"did": play.step["move"]}')
    assert NEAREST in work.run("play", "r", *game, "--steps", steps).stdout
    assert NEAREST in work.refused("odds", "r", *game, "--steps", steps)
    assert NEAREST in work.refused("odds", "r", *game, "--steps", steps, "--of", "did")
    assert NEAREST in work.refused("record", "all.yaml", *game)
    assert NEAREST in work.run("record", "some.yaml", *game).stdout
    assert NEAREST in work.run("show", "baseline", 0).stdout
    assert NEAREST in work.run("diff", lenient, game[1], "all.yaml", status=1).stdout
    [case] = work.json("check", "g.yaml", *game, status=1)["cases"]
    assert NEAREST in case["message"] and "nearest" not in case["failure"]


def test_a_saved_case_about_a_new_spelling_passes_on_the_old_build(work):
    old, new = (python_engine(work, name, f'return {{"n": len(play.choose("move", {options}))}}')
                for name, options in [("old", ["a b"]), ("new", ["a b", "ab"])])
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 4}]}")
    work.run("diff", old, new, "c.yaml", "--save-cases", "saved.yaml", status=1)
    work.run("check", "saved.yaml", "-e", old)
    work.run("check", "saved.yaml", "-e", new, status=1)
