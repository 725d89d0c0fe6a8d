"""The budget of extra steps, `--effort`, and the checkpoints that stretch them."""

import shlex
import shutil

import pytest

from harness import PYTHON, ROOT

# A bid wins only late in a game. With "forgets", the state lacks the count of steps that says so.
ENGINE = """
import sys
import ruletrace_kit

flags, steps = sys.argv[1:], open("steps", "ab", 0)

def rule(given, play):
    state = {"turn": 0, "gold": 0, **given}
    hidden = 0
    if "stateless" not in flags:
        play.state(lambda: state)
    for step in play.steps:
        steps.write(b".")
        state["turn"] += 1
        hidden += 1
        state["gold"] += play.roll("loot", 0, 3) + (play.choose("move", ["dig", "rest"]) == "dig")
        rich = step.get("bid", 0) >= (701 if "late" in flags else 700)
        age = hidden if "forgets" in flags else state["turn"]
        yield {"gold": state["gold"], "wins": rich and age > 90, "old": age > 40}

ruletrace_kit.serve("g", {"r": rule})
"""


@pytest.fixture
def game(work):
    shutil.copy(ROOT / "kits/python/ruletrace_kit.py", work.folder)
    work.write("game.py", ENGINE)
    return work


def diff(work, count, steps, *options, old="", new="", status=0):
    """The result, and the steps that both engines played."""
    work.write("c.yaml", f"""
        rule: r
        scenarios:
          - {{id: a, count: {count},
             steps: {{$list: {{min: {steps}, max: {steps}, of: {{bid: {{$int: [0, 99999]}}}}}}}}}}
    """)
    work.write("steps", "")
    result = work.json("diff", f"{PYTHON} game.py {old}", f"{PYTHON} game.py {new}", "c.yaml",
                       "-j", 1, *options, status=status)
    return result, (work.folder / "steps").stat().st_size


def test_one_more_game_changes_the_work_little(game):
    (_, fewer), (_, more) = (diff(game, count, 10) for count in (99, 100))
    assert 0.9 < more / fewer < 1.1


def test_effort_multiplies_the_search_but_not_a_number_that_was_given(game):
    low, high = (diff(game, 20, 10, "--effort", effort)[0]["hunt"]["probes"] for effort in (.1, .5))
    assert 4 < high / low < 6
    assert diff(game, 20, 10, "--effort", .1, "--hunt", 300)[0]["hunt"]["probes"] == 300


RARE = """
import sys
import ruletrace_kit

def rule(given, play):
    for _ in play.steps:
        play.chance("spark", 2 if "spark" in sys.argv else 1, 100000)
        richer = "loot" in sys.argv and not given.get("poor")
        yield {"loot": play.chance("loot", 2 if richer else 1, 100000)}

ruletrace_kit.serve("g", {"r": rule})
"""


@pytest.mark.parametrize("changed, options, status", [
    ("loot", ["--ignore-draws"], 1), ("loot", ["--field", "loot"], 1), ("spark", [], 0)])
def test_the_least_effort_still_tries_a_changed_chance(game, changed, options, status):
    game.write("game.py", RARE)
    game.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 3, steps: 5}]}")
    result = game.json("diff", f"{PYTHON} game.py", f"{PYTHON} game.py {changed}", "c.yaml",
                       "-j", 1, "--effort", 1e-9, *options, status=status)
    assert [group["kind"] for group in result["groups"]] == ["outcome"] * status


def test_a_common_changed_chance_leaves_steps_for_a_rare_one(game):
    game.write("game.py", RARE)
    game.write("c.yaml", """{rule: r, scenarios: [{id: a, given: {poor: true}, steps: 120},
                                                  {id: b, steps: 1}]}""")
    result = game.json("diff", f"{PYTHON} game.py", f"{PYTHON} game.py spark loot", "c.yaml",
                       "-j", 1, "--hunt", 0, "--ignore-draws", status=1)
    assert [group["example"]["scenario"] for group in result["groups"]] == ["r/b#0"]


def test_a_changed_chance_that_was_left_untried_says_so_and_repeats(game):
    game.write("game.py", RARE)
    game.write("c.yaml", "{rule: r, scenarios: [{id: a, steps: 120}]}")
    result = game.json("diff", f"{PYTHON} game.py", f"{PYTHON} game.py spark", "c.yaml",
                       "-j", 1, "--hunt", 0, status=1)
    assert "trying changed chances" in [cut["phase"] for cut in result["cut_short"]]
    game.json(*shlex.split(result["groups"][0]["again"])[1:], status=1)


def test_the_least_effort_judges_a_golden_case_on_every_roll(game):
    game.write("game.py", RARE)
    game.write("g.yaml", "{rule: r, cases: [{id: a, expect: {loot: false}}]}")
    result = game.json("check", "g.yaml", "-e", f"{PYTHON} game.py", "--effort", 1e-9,
                       "--samples", 10, status=1)
    assert result["counts"]["failed"] == 1


def test_the_least_effort_plays_as_many_games_again(game):
    (_, least), (_, usual) = (diff(game, 20, 10, "--hunt", 0, "--effort", effort)
                              for effort in (1e-9, 1))
    assert least == usual


@pytest.mark.parametrize("effort", ["0", "-1", "much", "nan"])
def test_a_bad_effort_is_refused(work, effort):
    assert "--effort" in work.refused("diff", "a", "b", f"--effort={effort}")


@pytest.mark.slow
def test_checkpoints_make_the_same_probes_in_fewer_steps(game):
    (plain, plain_steps), (saved, saved_steps) = (
        diff(game, 4, 128, "--hunt", 400, old=flag, new=flag) for flag in ("stateless", ""))
    assert plain["hunt"] == saved["hunt"] and saved_steps < 0.7 * plain_steps


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["", "forgets"])
def test_a_late_edge_is_found_whether_or_not_the_state_is_whole(game, flag):
    result, _ = diff(game, 4, 128, "--hunt", 1500, "--effort", .1, old=flag, new=f"{flag} late",
                     status=1)
    [group] = result["groups"]
    assert group["example"]["steps"][-1]["bid"] == 700 and result["problems"] == []


def test_a_state_that_lacks_something_on_one_side_is_no_difference(game):
    assert diff(game, 4, 128, "--hunt", 400, new="forgets")[0]["groups"] == []
