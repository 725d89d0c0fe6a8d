"""`show --where`: finding stored games."""

import json

import pytest

from kits import python_engine
from puppet import corpus, puppet

WALK = """
    at = [0, 0]
    for _ in play.steps:
        at[play.choose("who", [0, 1])] += play.roll("pace", -1, 2)
        yield {"team": [{"at": each} for each in at]}
        if max(at) > given["far"]:
            return
"""


@pytest.fixture
def walks(work):
    games = corpus(work, "id: walks, count: 40, given: {far: {$int: [1, 6]}}, steps: 30")
    work.run("record", games, "-e", python_engine(work, "walk", WALK))
    return work


@pytest.mark.slow
@pytest.mark.parametrize("where, holds", [
    ("some team[].at < -1", lambda at, before, who, step: min(at) < -1),
    ("team[].at >= 2", lambda at, before, who, step: min(at) >= 2),
    ("do.who = 1 and step > 12", lambda at, before, who, step: who == 1 and step > 12),
    ("team[0].at - before.team[0].at = 2",
     lambda at, before, who, step: before and at[0] - before[0] == 2),
])
def test_it_finds_what_a_scan_of_the_store_does(walks, where, holds):
    expected, before = {}, None
    for number, step, chosen, outcome in walks.sql(
            "SELECT number, step, input, outcome FROM steps ORDER BY number, step"):
        at = [each["at"] for each in json.loads(outcome)["team"]]
        if holds(at, before if step else None, json.loads(chosen)["who"], step):
            expected.setdefault(number, []).append(step)
        before = at
    result = walks.json("show", "--where", where)
    assert 0 < result["matched"] == len(expected) < result["searched"] == 40
    assert result["matches"] == [
        {"number": number, "scenario": f"r/walks#{number}", "step": steps[0], "times": len(steps)}
        for number, steps in expected.items()]


def test_the_terminal_lists_the_first_few(walks):
    query = ("show", "baseline", "--where", "given.far > 0")
    lines = walks.run(*query).stdout.splitlines()
    assert (len(lines), lines[-1]) == (22, "it holds in 40 of 40 games; --verbose lists them all")
    assert len(walks.run(*query, "-v").stdout.splitlines()) == 42
    assert walks.run("show", "--where", "step > 30").stdout == "it holds in 0 of 40 games\n"


@pytest.mark.slow
@pytest.mark.parametrize("arguments, cause", [
    (("--where", "some teem[].at = 1"), 'step 0 of trace 0 (r/walks#0), the outcome has no field'),
    (("--where", "step >"), "--where"),
    (("--where", "step = 1", "--rule", "x"), 'no game of the rule "x"'),
    (("baseline", 1, "--where", "step = 1"), "no NUMBER"),
    (("baseline", "--rule", "r"), "needs --where"),
    ((), "too few arguments"),
])
def test_a_mistake_is_never_an_empty_result(walks, arguments, cause):
    assert cause in walks.refused("show", *arguments)


def test_one_rule_of_several(work):
    work.write("corpus/a.yaml", "{rule: a, scenarios: [{id: e, given: {say: {x: 1}}}]}")
    work.write("corpus/b.yaml", "{rule: b, scenarios: [{id: e, given: {say: {y: 1}}}]}")
    work.run("record", "corpus", "-e", puppet(work, rules="ab"))
    assert "--rule" in work.refused("show", "--where", "x = 1")
    assert work.json("show", "--where", "x = 1", "--rule", "a")["matched"] == 1
    assert "nothing to judge" in work.refused("show", "--where", "before.x = 1", "--rule", "a")
