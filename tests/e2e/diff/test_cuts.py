"""A chance or a weight has changed, and no sampled roll falls between the old cut and the new."""

import pytest

from builds import Builds, changed, titles

DROP = "out['drop'] = chance('drop', 1, 10**9)"
DOUBLED = changed(DROP, "1, 10", "2, 10")
LOOT = "v = roll('loot', 0, 10**9, [CUT, 10**8])\nout['loot'] = (v >= CUT) + (v >= 10**8)"


def record(work, builds, side):
    work.run("record", builds.corpus, "-e", getattr(builds, side), "--name", side)
    setattr(builds, side, f"run:{side}")


@pytest.mark.parametrize("old, new, value", [
    (DROP, DOUBLED, 1), (DOUBLED, DROP, 1),
    (LOOT.replace("CUT", "5000"), LOOT.replace("CUT", "5001"), 5000)])
def test_a_value_between_the_cuts_is_forced(work, old, new, value):
    group = Builds(work, old, new, "count: 20").group()
    assert (group["kind"], group["count"]) == ("outcome", 0)
    assert [draw[3] for draw in group["example"]["forced"]] == [value]


def test_a_chance_that_changes_in_one_late_step_is_found(work):
    body = "out['drop'] = chance('drop', N, 10**9)"
    builds = Builds(work, body.replace("N", "1"), body.replace("N", "1 + (step == {'x': 1})"),
                    "count: 3, steps: [{}, {}, {}, {x: 1}]")
    assert builds.group()["example"]["steps"] == [{"x": 1}]


def test_a_changed_cut_with_no_effect_passes_once_it_has_been_tried(work):
    idle = "chance('spark', 1, 10**9)\nout['hp'] = 1"
    Builds(work, idle, changed(idle, "1, 10", "2, 10"), "count: 20").diff(status=0)


@pytest.mark.parametrize("stored", [["old"], ["new"], ["old", "new"]])
def test_where_a_side_cannot_be_run_the_cut_is_the_difference(work, stored):
    builds = Builds(work, DROP, DOUBLED, "count: 20")
    for side in stored:
        record(work, builds, side)
    assert titles(builds.diff()) == [("only draws: drop: 1/1000000000 -> 2/1000000000", 20)]


def test_replay_sees_it(work):
    builds = Builds(work, DROP, DOUBLED, "count: 20")
    work.run("record", builds.corpus, "-e", builds.old)
    work.run("replay", "-e", builds.old)
    assert "1/1000000000 -> 2/1000000000" in work.run("replay", "-e", builds.new, status=1).stdout


def test_ignoring_the_draw_does_not_ignore_its_effect(work):
    assert Builds(work, DROP, DOUBLED, "count: 20").group("--ignore-draws")["fields"] == ["drop"]


def test_it_can_be_declared(work):
    work.write("allow.yaml", "allow: [{rule: r, draws: drop, reason: Patch 2}]")
    Builds(work, DROP, DOUBLED, "count: 20").diff("--allow", "allow.yaml", status=0)
