"""`bisect --measure` finds the commit that moved a win rate."""

import pytest

from histories import History
from puppet import corpus

# `a` is the win rate in percent, and `more` chooses the generator.
GAME = "out=$(( (x * (7 + more) / 11 + x / (3 + more)) % 100 < a ))"
WON = "--measure", "a = 1", "--within"


@pytest.fixture
def history(work):
    history = History(work)
    corpus(work, "id: all, count: 200, given: {x: {$int: [1, 99999]}}")
    history.commit("start", a=20, hook=GAME)
    return history


@pytest.mark.slow
def test_the_culprit_is_told_from_commits_that_only_change_traces(history, work):
    history.commit("other generator", more=6)
    history.commit("new field", b=1)
    history.commit("buff", a=80)
    history.commit("nudge", a=81)
    result = history.bisect("start", *WON, "25%", "--html", work.folder / "out.html")
    assert (result["verdict"], history.blamed(result)) == ("located", ["buff"])
    [ends], [change] = result["measures"], result["changes"][0]["measures"]
    assert [(each["old"], each["new"]) for each in (ends, change)] == [(0.28, 0.79), (0.2, 0.78)]
    assert (work.folder / "out.html").read_text().count(" culprit'") == 1
    stored = work.run("report", "--db", history.store, "-o", "-").stdout
    assert stored.count("changed by more than 25%") == 2

    # The same games cannot clear the other generator against a narrow limit.
    text = history.run(*history.command("start", *WON, "3%"), status=1).stdout
    assert " buff " in text and "not settled: from" in text
    assert "too few games to tell whether there are more, about" in text


def test_a_relative_limit_is_of_the_mean_before_each_commit(history):
    history.commit("triple", a=60)
    history.commit("nudge", a=62)
    result = history.bisect("start", *WON, "50%rel")
    assert (result["verdict"], history.blamed(result)) == ("located", ["triple"])


@pytest.mark.parametrize("limit, verdict", [("30%", "ends-agree"), ("1%", "too-few-games")])
def test_ends_that_have_not_moved_are_not_searched(history, limit, verdict):
    history.commit("other generator", more=6)
    history.idle(1)
    result = history.bisect("start", *WON, limit, status=1)
    assert (result["verdict"], result["changes"], result["builds"]) == (verdict, [], 2)


@pytest.mark.slow
@pytest.mark.parametrize("on_branch, blamed", [(80, "branch"), (20, "merge")])
def test_a_merge_is_blamed_only_if_its_branch_is_cleared(history, on_branch, blamed):
    history.commit("branch", a=on_branch)
    history.commit("main", on="start", b=1)
    history.commit("merge", merging=["branch"], a=80)
    assert history.blamed(history.bisect("start", *WON, "20%")) == [blamed]


# Each of two weapons wins some games, and `b` is the second's share in percent.
WEAPONS = "out=$(( x % 100 < a || x % 100 >= 100 - b ))"


@pytest.mark.slow
@pytest.mark.parametrize("idle", [0, 40])
def test_moves_that_cancel_are_named(history, idle):
    history.commit("weapons", hook=WEAPONS)
    history.commit("buff the sword", a=60)
    history.idle(1 + idle)
    history.commit("revert", a=20)
    history.commit("buff the shield", b=40)
    result = history.bisect("weapons", *WON, "15%")
    assert history.blamed(result) == ["buff the sword", "revert", "buff the shield"]
    assert any("exactly undone" in note for note in result.get("notes", [])) == bool(idle)
    assert result["builds"] < 24


@pytest.mark.slow
def test_a_reverted_buff_does_not_account_for_small_moves_that_add_up(history):
    history.commit("buff", a=95)
    history.commit("revert", a=20)
    history.commit("first", a=50)
    history.commit("second", a=80)
    result = history.bisect("start", *WON, "42%", status=1)
    assert history.blamed(result) == ["buff", "revert", ["first", "second"]]


@pytest.mark.slow
@pytest.mark.parametrize("in_merge, blamed", [(55, ["branch"]), (95, ["branch", "merge"]),
                                              (21, ["later"])])
def test_a_merge_is_named_for_its_own_move_and_may_discard_that_of_its_branch(history, in_merge,
                                                                              blamed):
    history.commit("branch", a=55)
    history.commit("main", on="start", b=1)
    history.commit("merge", merging=["branch"], a=in_merge)
    history.commit("later", a=max(in_merge, 55))
    assert history.blamed(history.bisect("start", *WON, "12%")) == blamed


@pytest.mark.slow
def test_a_commit_that_moves_two_entries_against_each_other_is_named(history, work):
    corpus(work, "id: low, count: 200, given: {x: {$int: [1, 9]}}",
           "id: high, count: 200, given: {x: {$int: [11, 19]}}")
    history.commit("damage", hook="out=$(( 7000 + x + (x > 10 ? more : -more) ))")
    history.commit("swap", more=90)
    history.idle(1)
    flags = "--measure", "a", "--within", 70
    result = history.bisect("damage", *flags, "--html", work.folder / "out.html")
    assert history.blamed(result) == ["swap"]
    for [whole] in result["measures"], result["changes"][0]["measures"]:
        assert [(each["entry"], each["change"], each["verdict"]) for each in whole["entries"]] == [
            ("r/low", -90, "changed"), ("r/high", 90, "changed")]
    assert (work.folder / "out.html").read_text().count("in r/low") == 2


def test_games_that_never_have_a_value_are_counted(history, work):
    corpus(work, "id: all, count: 200, given: {x: {$int: [1, 99999]}}",
           "id: refused, count: 7, given: {x: {$each: [0]}}")
    refuse = r'[ $x != 0 ] || { printf "\036{\"id\":$id,\"steps\":[],\"rejected\":\"no\"}\n"; '
    history.commit("picky", files={"engine.sh": history.first_files["engine.sh"].replace(
        'eval "$hook"', f'eval "$hook"; {refuse} continue; }}')})
    history.commit("buff", a=80)
    text = history.run(*history.command("picky", *WON, "20%")).stdout
    assert text.count("leaves out 7 games with no value on either side") == 2


@pytest.mark.slow
def test_small_moves_that_add_up_blame_no_one_commit(history):
    history.commit("first", a=50)
    history.commit("second", a=80)
    result = history.bisect("start", *WON, "42%", status=1)
    assert (result["verdict"], history.blamed(result)) == ("hidden", [["first", "second"]])


@pytest.mark.slow
@pytest.mark.parametrize("hook, reason", [
    ("[ $((x % 97)) != 0 ] || exit 3", "its engine crashes on r/all#"),
    ("out=null", "--measure"),
    (r'[ $((x % 97)) != 0 ] || { printf "\036{\"id\":$id,\"steps\":[],\"rejected\":\"no\"}\n"; '
     "continue; }", "at the old end but not here")], ids=["crash", "error", "rejection"])
def test_a_revision_that_cannot_be_measured_is_skipped(history, hook, reason):
    history.commit("faulty", files={"engine.sh": history.first_files[
        "engine.sh"].replace('eval "$hook"', f'eval "$hook"; {hook}')})
    flags = "--measure", "a + 0", "--within", 0.2
    assert reason in history.refused("start", *flags)
    history.commit("buff", a=80, files={"engine.sh": history.first_files["engine.sh"]})
    result = history.bisect("start", *flags, status=1)
    assert history.blamed(result) == [["faulty", "buff"]]
    assert reason in result["skipped"][0]["reason"]


def test_what_is_measured_may_be_ignored_otherwise(history):
    history.commit("buff", a=80)
    history.idle(1)
    assert history.blamed(history.bisect("start", *WON, "20%", "--ignore", "a")) == ["buff"]


def test_bad_input(history, work):
    history.idle(1)
    cases = work.write("cases.yaml", "{rule: r, cases: [{id: a, given: {x: 1}, expect: {a: 0}}]}")
    assert "with --within" in history.refused("start", "--measure", "a")
    assert "not golden cases" in history.refused("start", *WON, 1, "--golden", cases)
    assert "is a % sign missing?" in history.refused("start", *WON, 5)
    assert "no game gives" in history.refused("start", "--measure", "before.a", "--within", 1)
