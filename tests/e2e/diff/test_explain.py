"""diff: the condition that picks out a group is right, or is left unsaid."""

import json

import pytest

from builds import Builds

INPUTS = """count: 800, given: {level: {$one-of: [easy, moderate, hard]}, fixed: {$int: [0, 1]},
  units: {$int: [0, 20]}, foes: {$int: [0, 20]}, hero: {mounted: {$bool: 0.5}},
  bag: {$list: {min: 0, max: 3, of: {$one-of: [gem, rope, map, key]}}}}"""


def builds_for(work, condition):
    return Builds(work, "roll('die', 1, 6); out['x'] = False",
                  f"die = roll('die', 1, 6); out['x'] = bool({condition})", INPUTS)


@pytest.mark.slow
@pytest.mark.parametrize("condition, text", [
    ("g['level'] == 'moderate' and g['fixed'] == 0",
     'given.level = "moderate" and given.fixed = 0'),
    ("g['units'] > 14", "given.units >= 15"),
    ("4 <= g['units'] <= 9", "given.units <= 9 and given.units >= 4"),
    ("g['level'] != 'easy'", 'given.level != "easy"'),
    ("g['hero']['mounted']", "given.hero.mounted = true"),
    ("g['units'] < g['foes']", "given.units < given.foes"),
    ("'gem' in g['bag']", 'some given.bag[] = "gem"'),
    ("len(g['bag']) == 3", "length(given.bag) = 3"),
])
def test_the_shortest_condition_is_found_and_counted(work, condition, text):
    group = builds_for(work, condition).group("--no-shrink")
    count = group["count"]
    assert group["condition"] == {"text": text, "covers": count, "of": count,
                                  "covers_agreeing": 0, "of_agreeing": 800 - count}


def test_a_condition_that_also_needs_luck_says_how_many_agreed(work):
    builds = builds_for(work, "g['level'] == 'hard' and die > 2")
    work.run("record", builds.corpus, "-e", builds.old, "--name", "inputs")
    hard = sum(json.loads(given)["level"] == "hard"
               for given, in work.sql("SELECT given FROM traces"))
    group = builds.group("--no-shrink")
    count = group["count"]
    assert (group["condition"]["text"], group["condition"]["covers_agreeing"]) == (
        'given.level = "hard"', hard - count)
    assert (f"true for {count} of {count} in this group, and for {hard - count} of {800 - count} "
            "that agree") in builds.text("--no-shrink")


@pytest.mark.slow
@pytest.mark.parametrize("condition", [
    "die == 1", "game.seed % 100 == 0", "game.seed % 300 == 0", "game.seed % 50", "True",
    "(g['units'] + g['foes']) % 2",
])
@pytest.mark.parametrize("seed", [0, 1])
def test_nothing_is_said_when_no_simple_condition_separates(work, condition, seed):
    builds = builds_for(work, condition)
    assert "condition" not in builds.group("--no-shrink", "--seed", seed)


def test_two_runs_are_explained_too(work):
    builds = builds_for(work, "g['units'] > 14")
    for name, command in ("a", builds.old), ("b", builds.new):
        work.run("record", builds.corpus, "-e", command, "--name", name)
    [group] = work.json("diff", "run:a", "run:b", status=1)["groups"]
    assert group["condition"]["text"] == "given.units >= 15"
