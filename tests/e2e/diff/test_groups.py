"""diff: one change reads as few groups, and each kind of change is told apart."""

import shlex

import pytest

from builds import Builds, build, changed, titles
from engines import die, engine
from puppet import SHORT_TIMEOUT, corpus

ATTACK = """
out["hit"] = chance("accuracy", 85, 100)
out["damage"] = roll("damage", 1, 6) if out["hit"] else 0
"""
TWO_ROLLS = 'a = roll("a", 1, 6); b = roll("b", 1, 6); out["sum"] = a + b'
TEN = "given: {n: {$each: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}}"


def seeds_of(builds):
    builds.work.run("record", builds.corpus, "-e", builds.old, "--name", "seeds", "-j", 1)
    return [int(seed, 16) for seed, in builds.work.sql("SELECT seed FROM traces")]


def test_equal_builds_agree(work):
    builds = Builds(work, ATTACK, ATTACK, "count: 30")
    assert builds.text(status=0) == "ok: 30 scenarios agree\n"


def test_groups_come_largest_first_with_count_and_share(work):
    old = 'n = g["n"]; out.update(a=0, b=0)'
    builds = Builds(work, old, changed(old, "a=0, b=0", "a=int(n == 0), b=int(n > 6)"), TEN)
    assert [(group["rule"], group["kind"], group["fields"], group["count"], group["share"])
            for group in builds.diff()["groups"]] == [("r", "outcome", ["b"], 3, 0.3),
                                                      ("r", "outcome", ["a"], 1, 0.1)]
    text = builds.text()
    assert "1. r: b  3 scenarios (30" in text and "2. r: a  1 scenario (10" in text
    assert "DIFFERENT: 4 of 10 scenarios differ" in text


def test_rules_are_grouped_apart(work):
    old, new = (build(work, f"v{n}", f"out['x'] = {n}", rules=("r", "s")) for n in (1, 2))
    work.write("s.yaml", "rule: s\nscenarios: [{id: a, count: 3}]")
    result = work.json("diff", old, new, corpus(work, "id: a, count: 2"), "s.yaml", status=1)
    assert [(group["rule"], group["count"]) for group in result["groups"]] == [("s", 3), ("r", 2)]


@pytest.mark.parametrize("outcome, field", [
    ("[int(i == AT) for i in range(10)]", "u"),
    ("[{'hp': int(i == AT)} for i in range(10)]", "u[].hp"),
    ("{str(i): {'hp': int(i == AT)} for i in range(10)}", "u.*.hp"),
])
def test_positions_are_folded(work, outcome, field):
    old, new = (f"out['u'] = {outcome}".replace("AT", at) for at in ("-1", "g['n']"))
    assert titles(Builds(work, old, new, TEN).diff()) == [(field, 10)]


def test_numbered_labels_are_folded(work):
    group = Builds(work, "pass", "roll(f'hit:unit{g[\"n\"]}', 1, 6)", TEN).group()
    assert (group["kind"], group["fields"], group["count"]) == ("draws", ["hit:unit*"], 10)


def test_later_steps_are_knock_on_effects(work):
    old = """
        out[f"after{g['n']}"] = state.get("hp", 0)
        out["hp"] = state["hp"] = state.get("hp", 50) - 3
    """
    builds = Builds(work, old, changed(old, "- 3", "- 4"), TEN + ", steps: [{}, {}, {}]")
    assert titles(builds.diff()) == [("hp", 10)]


def test_a_change_that_spreads_to_many_fields_is_one_group(work):
    old = "out.update({f: V * (g['n'] >> i & 1) for i, f in enumerate('abcdef')}, total=V)"
    builds = Builds(work, old.replace("V", "1"), old.replace("V", "2"),
                    "count: 600, given: {n: {$int: [0, 63]}}")
    assert titles(builds.diff()) == [("total (at times with a, b, c, d, e, f)", 600)]


def test_changed_cuts_name_the_group(work):
    builds = Builds(work, ATTACK, changed(ATTACK, "85", "84"), "count: 600")
    flipped = sum(die(seed, 0, "accuracy", 0, 0, 99) == 84 for seed in seeds_of(builds))
    group = builds.group()
    assert (group["title"], group["kind"], group["fields"], group["count"]) == (
        "accuracy: 85/100 -> 84/100", "outcome", ["damage", "hit"], flipped)
    assert group["same_odds"] is False
    assert {"field": "hit", "value": True, "old": "17/20", "new": "21/25"} in group["odds"]
    assert "hit: 17/20 -> 21/25" in builds.text()


def test_a_changed_range_names_the_group(work):
    builds = Builds(work, TWO_ROLLS, changed(TWO_ROLLS, '"b", 1, 6', '"b", 1, 8'), "count: 50")
    moved = sum(die(s, 0, "b", 0, 1, 6) != die(s, 0, "b", 0, 1, 8) for s in seeds_of(builds))
    assert titles(builds.diff()) == [("b: 1..6 -> 1..8", moved),
                                     ("only draws: b: 1..6 -> 1..8", 50 - moved)]


@pytest.mark.slow
@pytest.mark.parametrize("old, new, title", [
    ("pass", "roll('fx', 0, 9)", "fx is newly rolled"),
    ("roll('fx', 0, 9)", "pass", "fx is no longer rolled"),
    ("roll('fx', 0, 9)", "roll('fx', 0, 19)", "fx: 0..9 -> 0..19"),
    ("roll('fx', 0, 9)", "roll('glow', 0, 9)", "fx is renamed glow"),
    ("roll('x', 0, 9); roll('y', 0, 9)", "roll('y', 0, 9); roll('x', 0, 9)",
     "x is reordered: it now comes after y"),
])
def test_changes_of_draws_alone(work, old, new, title):
    builds = Builds(work, f"{old}; {TWO_ROLLS}", f"{new}; {TWO_ROLLS}", "count: 20")
    group = builds.group()
    assert (group["kind"], group["title"], group["count"]) == ("draws", "only draws: " + title, 20)
    assert group["example"]["old"] == group["example"]["new"]
    builds.diff("--ignore-draws", status=0)


def test_a_cosmetic_roll_and_two_swapped_change_no_outcome(work):
    new = 'roll("spark", 0, 99); b = roll("b", 1, 6); a = roll("a", 1, 6); out["sum"] = a + b'
    group = Builds(work, TWO_ROLLS, new, "count: 40").group()
    assert (group["kind"], group["fields"], group["count"]) == ("draws", ["a", "b", "spark"], 40)


def test_a_difference_in_the_last_step_alone(work):
    builds = Builds(work, "out['hp'] = 1", "out['hp'] = 1 + ('last' in step)",
                    "steps: [{}, {}, {last: true}]")
    example = builds.group("--no-shrink")["example"]
    assert (example["step"], example["new"]) == (2, [{"hp": 1}, {"hp": 1}, {"hp": 2}])


def test_a_renamed_roll_has_the_same_odds(work):
    builds = Builds(work, ATTACK, changed(ATTACK, '"accuracy"', '"aim"'), "count: 60")
    [group] = [group for group in builds.diff()["groups"] if group["kind"] == "outcome"]
    assert (group["title"], group["same_odds"]) == ("accuracy is renamed aim", True)
    assert "outcomes differ seed by seed, but the exact odds are equal" in builds.text()


def test_a_rename_that_also_changes_the_odds_does_not(work):
    builds = Builds(work, ATTACK, changed(ATTACK, '"accuracy", 85', '"aim", 80'), "count: 60")
    assert [g["same_odds"] for g in builds.diff()["groups"] if g["kind"] == "outcome"] == [False]


@pytest.mark.slow
@pytest.mark.parametrize("side", ["old", "new"])
@pytest.mark.parametrize("fault, kind, title", [
    ("raise Rejected('too far')", "rejection", "a rejection"),
    ("raise Failed('broken')", "crash", "a crash"),
    ("os._exit(3)", "crash", "a crash"),
    ("return", "outcome", "an earlier end"),
])
def test_one_side_stops(work, side, fault, kind, title):
    bodies = {"old": "pass", "new": "pass", side: f"if step and g.get('n') == 7: {fault}"}
    group = Builds(work, *bodies.values(), TEN + ", steps: [{}, {go: 1}]").group()
    assert (group["kind"], group["count"]) == (kind, 1)
    assert (group["title"], group["example"]["given"]) == (f"{title} on the {side} side only",
                                                           {"n": 7})


@pytest.mark.slow
def test_one_side_hangs(work):
    builds = Builds(work, "pass", "if g['n'] == 7: time.sleep(3600)", TEN)
    group = builds.group(*SHORT_TIMEOUT)
    assert (group["kind"], group["title"], group["count"], group["example"]["given"]) == (
        "timeout", "a time-out on the new side only", 1, {"n": 7})


def test_a_crash_on_both_sides_is_no_difference_and_no_pass(work):
    body = "if g['n'] == 7: os._exit(3)"
    result = Builds(work, body, body, TEN).diff()
    assert (result["groups"], [group["count"] for group in result["shared_faults"]]) == ([], [1])


def test_an_engine_that_differs_from_itself_is_named(work):
    result = Builds(work, "out['x'] = 0", "out['x'] = os.urandom(8).hex()", "count: 3").diff()
    [problem] = result["problems"]
    assert "new.py` is not deterministic" in problem["message"]


def test_a_rule_that_the_new_side_lost_fails(work):
    old, new = build(work, "old", "pass", rules=("r", "s")), build(work, "new", "pass")
    work.write("s.yaml", "rule: s\nscenarios: [{id: a, count: 3}]")
    result = work.json("diff", old, new, corpus(work, "id: a"), "s.yaml", status=1)
    assert (result["scenarios"], result["only_old"], len(result["problems"])) == (1, 3, 1)


def test_countless_kinds_of_difference_fit_a_screen(work):
    old = engine(work, "old", "def play(game): return {}")
    new = engine(work, "new", "def play(game): return {f'k{game.seed}': 1}")
    arguments = "diff", old, new, corpus(work, "id: a, count: 400")
    assert len(work.run(*arguments, status=1).stdout.splitlines()) < 60
    result = work.json(*arguments, status=1)
    assert titles(result)[0] == ("other differences, of too many kinds to list", 150)
    assert result["differing"] == 400


def test_the_printed_command_repeats_the_example(work):
    builds = Builds(work, "out['x'] = 0", "out['x'] = int(g.get('n', 0) > 40)",
                    "count: 20, given: {n: {$int: [0, 99]}}")
    group = builds.group("--seed", 5)
    result = work.json(*shlex.split(group["again"])[1:], status=1)
    assert (result["scenarios"], result["groups"][0]["example"]) == (1, group["example"])
