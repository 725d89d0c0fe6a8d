"""diff and replay on whole games: small examples, at a cost that the sample bounds."""

import json
import shlex
import signal

import pytest

from builds import Builds, build, changed
from puppet import wait_until

LUCKY = """
roll("noise", 1, 6)
state["luck"] = state.get("luck", 0) + chance("luck", 1, 100)
out["prize"] = 10 * (state["luck"] >= 2)
"""
# Each process counts the steps and games that it is asked to play.
FRESH_ROUNDS = 5  # of the test of determinism
COUNTED = """
sys.tally = getattr(sys, "tally", None) or open("steps", "ab", 0)
sys.tally.write(b"." if state else b"G.")
state["begun"] = True
"""


def games(count, steps, of="{}", given="{}"):
    return (f"count: {count}, given: {given},"
            f" steps: {{$list: {{min: {steps}, max: {steps}, of: {of}}}}}")


def counted(work, mark="."):
    path = work.folder / "steps"
    count = path.read_text().count(mark)
    path.unlink()
    return count


def again(work, group, status=1):
    return work.json(*shlex.split(group["again"])[1:], status=status)


@pytest.fixture
def lucky(work):
    return Builds(work, LUCKY, changed(LUCKY, "10 *", "11 *"), games(20, 100))


@pytest.mark.parametrize("seed", range(3))
def test_two_lucky_steps_among_a_hundred_come_down_to_those_two(lucky, seed):
    example = lucky.group("--seed", seed)["example"]
    assert (example["steps"], example["step"]) == ([{}, {}], 1)
    assert example["forced"] == [[0, "noise", 0, 1], [0, "luck", 0, 0],
                                 [1, "noise", 0, 1], [1, "luck", 0, 0]]


def test_the_dice_are_shown(lucky):
    assert "forced   step 0: noise = 1, luck = 0; step 1: noise = 1, luck = 0\n" in lucky.text()


def test_again_plays_the_very_example(work, lucky):
    group = lucky.group()
    assert again(work, group)["groups"][0]["example"] == group["example"]
    (work.folder / "new.py").write_bytes((work.folder / "old.py").read_bytes())
    assert again(work, group, status=0)["scenarios"] == 1


@pytest.mark.parametrize("text, message", [
    ("{", "--example: "), ('{"given": 1}', "must be a map"), ('{"given": {}, "seed": 3}', "hex"),
    ('{"given": {}, "steps": []}', "list of maps"),
    ('{"given": {}, "forced": [[-1, "a", 0, 1]]}', "a forced")])
def test_a_bad_example_is_refused(work, lucky, text, message):
    assert message in work.refused(*lucky.arguments(["--number", 0, "--example", text], False))


def test_a_saved_case_reproduces_it(work, lucky):
    assert lucky.group("--save-cases", "found.yaml")["saved_as"]
    work.run("check", "found.yaml", "-e", lucky.old)
    work.run("check", "found.yaml", "-e", lucky.new, status=1)


def test_a_die_whose_range_changed_is_carried_by_the_seed(work):
    old = "out['jackpot'] = roll('wheel', 1, 1000) > 998"
    builds = Builds(work, old, changed(old, "1000", "1001"), games(10, 400))
    [group] = [group for group in builds.diff()["groups"] if group["kind"] == "outcome"]
    assert (group["example"]["steps"], group["example"]["forced"]) == ([{}], [])
    assert again(work, group)["groups"][0]["example"] == group["example"]


def test_an_engine_with_its_own_dice_is_not_forced(work):
    old, new = (build(work, name, f"out['x'] = {n} * (step['m'] == 3)", dice="own")
                for name, n in (("a", 1), ("b", 2)))
    builds = Builds(work, "pass", "pass", games(5, 50, "{m: {$int: [0, 9]}}"))
    [group] = work.json("diff", old, new, builds.corpus, status=1)["groups"]
    assert (group["example"]["steps"], group["example"]["forced"]) == ([{"m": 3}], [])


def test_a_rule_that_looks_ahead_is_not_cut_wrongly(work):
    builds = Builds(work, "out['x'] = 0", "out['x'] = int(len(game.steps) >= 7)", games(3, 40))
    example = builds.group()["example"]
    assert (len(example["steps"]), example["step"]) == (7, 0)


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("change, status, runs_out", [
    ("out['prize'] *= 2", 1, False),
    ("out['late'] = state['turn'] > 90 and state['mix'] % 97 == 5", 1, True),
    ("pass", 0, False),
])
def test_its_sample_and_its_example_bound_what_a_diff_costs(work, change, status, runs_out):
    old = COUNTED + LUCKY + """
state["turn"] = state.get("turn", 0) + 1
state["mix"] = (state.get("mix", 0) * 31 + step["m"]) % 1000003
out["high"], out["late"] = g["n"] + step["m"] > 10**9, False
"""
    entry = games(200, 100, "{m: {$int: [0, 1000000000]}}", "{n: {$int: [0, 1000000000]}}")
    result = Builds(work, old, old + change, entry).diff(hunt=True, status=status)
    assert result["hunt"]["edges"] > 0
    for_a_long_example = 2 * 500 * (100 - 17) * runs_out
    assert 2 * 200 * 100 < counted(work) <= 4 * 2 * 200 * 100 + for_a_long_example
    assert [cut["phase"] for cut in result.get("cut_short", [])] == ["shrinking"] * runs_out


def test_odds_that_are_out_of_reach_are_not_enumerated(work):
    old = COUNTED + "out['hp'] = roll('damage', 1, 16)"
    builds = Builds(work, old, old + " + 1", games(10, 20))
    assert builds.group("--no-shrink")["odds"] == []
    assert counted(work, "G") <= 2 * 10 + 2 * FRESH_ROUNDS + 2


def test_no_odds_leaves_them_out(work):
    old = COUNTED + "out['hit'] = chance('hit', 1, 2)"
    builds = Builds(work, old, changed(old, "= chance", "= not chance"), "count: 4")
    assert builds.group()["same_odds"]
    with_odds = counted(work)
    assert "odds" not in builds.group("--no-odds") and counted(work) < with_odds


def test_the_cost_of_shrinking_does_not_grow_with_the_steps_after_the_difference(work):
    old = COUNTED + "out['v'] = step['m'] > 0"
    extra = []
    for length in 30, 600:
        Builds(work, old, old + " and 2", games(1, length, "{m: {$int: [1, 999]}}")).group()
        extra.append(counted(work) - 2 * (1 + FRESH_ROUNDS) * length)
    assert extra[0] == extra[1] < 100


@pytest.fixture
def recorded(work):
    old = "out['hp'] = roll('d', 1, 6) * (step['m'] + 1)"
    builds = Builds(work, old, old + " + (step['m'] == 2)",
                    "count: 6, steps: [{m: 0}, {m: 1}, {m: 2}" + ", {m: 0}" * 38 + "]")
    work.run("record", builds.corpus, "-e", builds.old)
    return builds


def test_replay_cuts_its_example_after_the_step_that_differs(work, recorded):
    work.run("record", recorded.corpus, "-e", recorded.new, "--name", "new")
    for command in ("replay", "baseline", "-e", recorded.new), ("diff", "run:baseline", "run:new"):
        [group] = work.json(*command, status=1)["groups"]
        example = group["example"]
        assert example["steps"] == [{"m": 0}, {"m": 1}, {"m": 2}] and not example["shrunk"]
        assert (len(example["old"]), len(example["new"]), example["step"]) == (3, 3, 2)


def test_replay_saves_cases(work, recorded):
    result = work.json("replay", "-e", recorded.new, "--save-cases", "found.yaml", status=1)
    assert result["groups"][0]["saved_as"]
    assert work.json("check", "found.yaml", "-e", recorded.old)["cases"][0]["exact"]
    work.run("check", "found.yaml", "-e", recorded.new, status=1)
    assert "choose one" in work.refused("replay", "-e", recorded.new, "--save-cases", "found.yaml",
                                        "--accept", "next")


# It waits for ever in any scenario that is not one of the sample's.
STALLS = """
if g["n"] == 0 or g.get("stall"):
    open("stalled", "w").close()
    time.sleep(600)
out["x"] = 1
"""
WIDE = "count: 20, given: {n: {$int: [0, 1000000000]}}"


def stopped(work, builds, how, status):
    arguments = builds.arguments(["--json", "--timeout", 600], hunt=True)
    if how == "the time limit":
        return json.loads(work.run(*arguments, "--time-limit", 1.5, status=status).stdout)
    with work.start(*arguments) as process:
        try:
            wait_until((work.folder / "stalled").exists)
            process.send_signal(signal.SIGINT)
            out, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == status
    return json.loads(out)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["the time limit", "Ctrl-C"])
@pytest.mark.parametrize("value", [1, 2])
def test_a_stop_ends_the_extra_work_and_reports(work, how, value):
    builds = Builds(work, STALLS, changed(STALLS, "= 1", f"= {value}"), WIDE)
    result = stopped(work, builds, how, status=value - 1)
    assert (result["scenarios"], result["differing"]) == (20, 20 * (value - 1))
    assert {"phase": "the boundary search", "cause": how} in result["cut_short"]
    assert "partial" not in result


@pytest.mark.parametrize("how", ["the time limit", "Ctrl-C"])
def test_a_sample_that_was_cut_short_never_passes(work, how):
    builds = Builds(work, STALLS, STALLS, WIDE, "given: {n: 1, stall: true}")
    result = stopped(work, builds, how, status=1)
    assert not result["ok"] and result["partial"] and result["scenarios"] <= 20
    assert f"the sample was cut short by {how}" in result["problems"][0]["message"]


def test_git_bisect_is_not_told_that_a_stopped_replay_is_bad(work):
    builds = Builds(work, "out['x'] = 1", STALLS, "given: {n: 0}")
    work.run("record", builds.corpus, "-e", builds.old)
    work.run("replay", "-e", builds.new, "--git-bisect", "--time-limit", 0.2, status=128)


def test_odds_are_not_called_equal_on_the_strength_of_a_shrunk_example(work):
    old = "out['n'] = chance('crit', 1, 10) if state else roll('a', 1, 20); state['begun'] = 1"
    new = changed(changed(old, "'a'", "'b'"), "1, 10", "5, 10")
    groups = Builds(work, old, new, "count: 8, steps: 20").diff()["groups"]
    assert groups and not any(group.get("same_odds") for group in groups)
