"""--tolerance in each command: for a field or as a share, and telling drift from a jump."""

import json
import re

import pytest

from builds import Builds, build, titles
from harness import PYTHON, PYTHON_KIT, ROOT
from histories import History
from puppet import golden

OLD = "out.update(ball={'x': 100.5, 'y': -0.5}, units=[{'hp': 2.5}], score=3, name='a')"
NEW = "out.update(ball={'x': 101.5, 'y': -0.5}, units=[{'hp': 2.75}], score=3, name='a')"


def flags(tolerances):
    return [f"--tolerance={each}" for each in tolerances.split()]


@pytest.mark.parametrize("tolerances, fields", [
    ("ball=1", ["units[].hp"]),
    ("units.hp=0.25", ["ball.x"]),
    ("*.x=1 units[0].hp=.25", []),
    ("1%", ["units[].hp"]),
    ("0.99%", ["ball.x", "units[].hp"]),  # of the old value, which 1 is more than
    ("1% 0.25", []),
    ("units=10% ball.x=1", []),
    ("units=9.1% ball.x=1", ["units[].hp"]),
    ("ball.x=0 5", ["ball.x"]),
    ("ball.x=0.5 ball=5 5", ["ball.x"]),
    ("5 0.5", ["ball.x"]),
    ("*.x=0.5 ball=5 5", ["ball.x"]),
    ("units[0].hp=0.1 units[*].hp=5 5", ["units[].hp"]),
])
def test_which_tolerance_applies(work, tolerances, fields):
    result = Builds(work, OLD, NEW, "count: 1").diff(*flags(tolerances), status=int(bool(fields)))
    assert [field for group in result["groups"] for field in group["fields"]] == fields


def test_a_pass_says_how_many_scenarios_needed_the_tolerance(work):
    builds = Builds(work, "out['x'] = 1.5", "out['x'] = 1.5 + g['k'] / 100",
                    "given: {k: {$each: [0, 1, 2]}}")
    work.write("ruletrace.yaml", "tolerance: 5%")
    assert builds.diff(status=0)["within_tolerance"] == 2
    assert "2 scenarios not the same, but within the tolerance" in builds.text(status=0)


def test_whole_numbers_must_be_equal(work):
    builds = Builds(work, "out['n'] = 1000", "out['n'] = 1001", "count: 1")
    assert titles(builds.diff(*flags("n=5 n=50%"))) == [("n", 1)]


def test_a_gap_that_overflows_is_within_no_share(work):
    Builds(work, "out['x'] = 1e308", "out['x'] = -1e308", "count: 1").diff("--tolerance", "190%")


@pytest.mark.parametrize("tolerance", ["=1", "ball=", "ball=-1", "1%%", "%", "ball", "ball=inf"])
def test_a_bad_form_is_refused(work, tolerance):
    builds = Builds(work, OLD, OLD, "count: 1")
    assert "FIELD=X%" in work.refused(*builds.arguments(flags(tolerance), False))


@pytest.mark.parametrize("field", ["bal", "name"])
def test_a_field_with_no_number_is_refused_unless_only_a_part_is_played(work, field):
    builds = Builds(work, OLD, OLD, "count: 2")
    arguments = builds.arguments(flags(f"{field}=1"), False)
    assert f'"{field}" matches no number' in work.refused(*arguments)
    done = work.run(*arguments, "--number", 0)
    assert f"{field}=1 matches no number" in done.stdout + done.stderr


def test_the_project_file_has_tolerances_which_options_replace(work):
    builds = Builds(work, OLD, NEW, "count: 1")
    work.write("ruletrace.yaml", "tolerance: [1%, units=0.25, other=1]")
    done = work.run(*builds.arguments([], False))
    assert "other=1 matches no number" in done.stdout + done.stderr
    builds.diff("--tolerance", 0)
    work.run("record", builds.corpus, "-e", builds.old)
    work.run("replay", "-e", builds.new)
    work.run("replay", "-e", builds.new, "--tolerance", "1%", status=1)
    work.write("ruletrace.yaml", "tolerance:\n  - 1\n  - ball\n")
    assert "ruletrace.yaml:3" in work.refused(*builds.arguments([], False))


@pytest.mark.parametrize("leak, status", [("x=1.5 + n * 1e-9", 0), ("x=1.5 + n", 1),
                                          ("x=1.5, id=n", 1), ("x=1.5, ms=n + .5", 1)])
def test_an_engine_may_differ_from_itself_only_within_the_tolerance(work, leak, status):
    """Both sides leak alike, and so agree."""
    body = f"n = play.__dict__['n'] = play.__dict__.get('n', 0) + 1; out.update({leak})"
    builds = Builds(work, body, body, "count: 6")
    work.write("ruletrace.yaml", "tolerance: x=0.001")
    assert ("state leaks between scenarios" in builds.text(status=status)) == bool(status)


# ---- check ----

@pytest.mark.parametrize("claim, tolerances, status", [
    ("expect: {ball: {x: 100.5}}", "ball.x=1", 0),
    ("expect: {ball: {x: 100.5}}", "ball.y=1", 1),
    ("expect: {ball: {x: 101}}", "0.5", 0),
    ("expect: {ball: {x: 100}}", "1.49%", 1),  # of the expected value
    ("expect: {ball: {x: 103}}", "1.46%", 0),
    ("expect: {score: 4}", "5", 1),
    ("expect: {ball: {$literal: {x: 101, y: -0.5}}}", "ball.x=1", 0),
    ("expect: {ball: {x: {$near: [100, 1]}}}", "5", 1),
    ("expect: {ball: {x: {$not: 101}}}", "1", 1),
    ("expect: {units: {$unordered: [{hp: 3}]}}", "units[].hp=0.25", 0),
    ("expect: {units: {$contains: {hp: 3}}}", "ball=0.25", 1),
    ("outcomes: [{steps: [{units: [{hp: 3}]}], chance: 1}]", "units=0.25", 0),
    ("expect: {score: 3}", "bal=1", 2),
])
def test_check(work, claim, tolerances, status):
    work.run("check", golden(work, f"id: a, {claim}"), "-e", build(work, "new", NEW),
             *flags(tolerances), status=status)


def test_an_outcome_that_fits_one_entry_exactly_needs_no_tolerance(work):
    case = golden(work, "id: a, outcomes: [{expect: {x: 1.5}, chance: 1/4}, "
                        "{expect: {x: 1.75}, chance: 3/4}]")
    for rare, status in (1.5, 0), (1.625, 1):
        engine = build(work, "new", f"out['x'] = 1.75 if roll('d', 0, 3) else {rare}")
        work.run("check", case, "-e", engine, "--tolerance", 0.5, status=status)


def test_check_tells_where_a_value_first_drifted_and_repeats_the_tolerance(work):
    engine = build(work, "new", "state['n'] = state.get('n', -1) + 1; out['x'] = state['n'] * 1.06")
    steps = ", ".join(f"{{expect: {{x: {n}}}}}" for n in range(4))
    text = work.run("check", golden(work, f"id: a, steps: [{steps}]"), "-e", engine,
                    "--tolerance", "x=0.15", status=1).stdout
    assert re.search(r"step 1: x first drifted.*1.06\n\s*step 3: x: expected 3, got 3.18", text)
    assert "--tolerance x=0.15" in text.replace("'", "")


# ---- bisect ----

def toy_history(work, *values):
    history = History(work)
    for value in values:
        history.commit(f"at {value}", hook=f"out={value}")
        history.idle(1)
    return history


@pytest.mark.slow
def test_bisect_blames_only_the_commit_that_passes_the_tolerance(work):
    history = toy_history(work, 1.5, 1.501, 1.7, 1.701)
    result = history.bisect("at 1.5", "--tolerance", "a=1%")
    assert history.blamed(result) == ["at 1.7"]
    assert sum("within the tolerance" in note for note in result["notes"]) == 2
    assert "matches no number" in history.refused("at 1.5", "--tolerance", "c=1")


@pytest.mark.slow
def test_bisect_does_not_pass_small_changes_that_add_up(work):
    history = toy_history(work, 1.5, 1.56, 1.62)
    result = history.bisect("at 1.5", "--tolerance", 0.1, status=1)
    assert result["verdict"] == "inconclusive" and "more than the tolerance" in result["message"]
    assert history.bisect("at 1.5", "--tolerance", 0.2, status=1)["verdict"] == "ends-agree"


@pytest.mark.slow
def test_bisect_by_cases_remembers_each_tolerance_apart(work):
    history = toy_history(work, 1.5, 1.56, 1.62)
    cases = work.folder / golden(work, "id: a, given: {x: 1}, expect: {a: 1.5}")
    for tolerance, culprit in (0.01, "at 1.56"), (0.1, "at 1.62"):
        result = history.bisect("at 1.5", "--golden", cases, "--tolerance", tolerance)
        assert history.blamed(result) == [culprit]
        assert not any("cache was not used" in note for note in result.get("notes", []))


# ---- Drift and jumps ----

COUNTING = "n = state['n'] = state.get('n', -1) + 1\n"


@pytest.mark.parametrize("old, new, tolerance, title, cause, steps", [
    ("x=2 ** .5", "x=2 ** .5 + 1e-15 * 4 ** n * (n > 2)", "1e-6", "drift in x", "drift",
     (3, None, 15)),
    ("v=1.5, x=n * 1.5", "v=1.5 + .003 * (n > 4), x=n * 1.5 + .003 * max(n - 5, 0)", "0.01",
     "v (and later x)", "jump", (5, None, 9)),
    ("x=2 ** .5, hp=5", "x=2 ** .5 + 1e-15, hp=5 + (n > 6)", "1e-6", "hp", "jump", (0, 7, 7)),
    ("x=.1 * n, hit=.1 * n >= 1", "x=sum([.1] * n), hit=sum([.1] * n) >= 1", "1e-6",
     "drift in x, and then a jump", "tie", (6, 10, 10)),
    ("ms=2.5, hp=5", "ms=2.75, hp=5 + (n > 6)", "ms=1", "hp", "jump", (0, 7, 7)),
], ids=["drift", "small jump", "jump after drift", "tie", "steady gap"])
def test_where_the_sides_parted(work, old, new, tolerance, title, cause, steps):
    old, new = (COUNTING + f"out.update({fields})".replace("sum(", "__import__('functools')"
                ".reduce(float.__add__, [0.] + ") for fields in (old, new))
    group = Builds(work, old, new, "count: 1, steps: 20").group("--tolerance", tolerance)
    parted = group["example"]["parted"]
    assert (group["title"], parted["cause"]) == (title, cause)
    assert (parted["step"], parted.get("jump", {}).get("step"), group["example"]["step"]) == steps


def pong(work, changes, *more, games=6, steps=400, skill="{$int: [6, 14]}"):
    work.write("pong.yaml", f"{{rule: pong, scenarios: [{{id: a, count: {games}, steps: {steps}, "
                            f"given: {{skill: {skill}}}}}]}}")
    engine = f"{PYTHON} {ROOT / 'tools/bench/drift/pong.py'}"
    return work.run("diff", engine, f"{engine} {changes}", "pong.yaml", "--hunt", 0, *more,
                    env={"PYTHONPATH": str(PYTHON_KIT.parent)}, status=1).stdout


@pytest.mark.slow
def test_a_change_of_rounding_in_a_long_game_is_drift_in_every_format(work):
    text = pong(work, "halves", "--tolerance", "0.01", "--tolerance", "paddles=1e-5", "--no-shrink",
                "--html", "r.html", "--markdown", "r.md", "--junit", "r.xml", "--db", "t.db",
                games=3, steps=3000, skill=6)
    assert re.search(r"^1\. pong: drift in ball", text, re.M) and "in 1 group" in text
    assert re.search(r"parted +in step \d: ball.*\n +failed +in step \d{4}: paddles", text)
    work.run("report", "--db", "t.db", "-o", "stored.html")
    for page in "r.html", "r.md", "r.xml", "stored.html":
        assert "drift is the likely cause" in (work.folder / page).read_text(), page


@pytest.mark.slow
@pytest.mark.parametrize("changes", ["spin", "spin halves"])
def test_one_change_to_a_bounce_is_one_group(work, changes):
    [group] = json.loads(pong(work, changes, "--tolerance", 0.1, "--json", games=12))["groups"]
    parted = group["example"]["parted"]
    jump = parted.get("jump", parted)
    assert (parted["cause"], jump["field"], group["count"] > 4) == ("jump", "ball.vy", True)
    assert jump["step"] < group["example"]["step"] and len(group["fields"]) > 1


def test_the_condition_is_about_the_step_of_the_jump(work):
    game = """
        zone, push = roll('zone', 0, 9), state.get('push', 0)
        state['x'] = state.get('x', 0.5) + 1.5 + push
        state['push'] = push + %s * (state.get('zone') == 7)
        state['zone'] = zone
        out.update(state)
    """
    builds = Builds(work, game % 0.25, game % 0.251, "count: 60, steps: 25")
    group = builds.group("--tolerance", 0.01)
    assert (group["title"], group["condition"]["text"]) == ("push (and later x)", "before.zone = 7")


def test_a_declared_field_is_not_where_the_sides_parted(work):
    builds = Builds(work, COUNTING + "out.update(t=n * 1.5, hp=5)",
                    COUNTING + "out.update(t=n * 2.5, hp=5 + (n > 3))", "count: 1, steps: 6")
    work.write("allow.yaml", "allow: [{rule: r, fields: t, reason: Slower.}]")
    group = builds.group("--tolerance", 0.1, "--allow", "allow.yaml")
    assert group["title"] == "hp" and "parted" not in group["example"]
