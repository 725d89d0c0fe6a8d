"""`bisect --measure` finds the commit that moved a win rate."""

import pytest

from histories import History
from puppet import corpus

pytestmark = pytest.mark.slow

# `a` is the win rate in percent, and `more` chooses the generator.
GAME = "out=$(( (x * (7 + more) / 11 + x / (3 + more)) % 100 < a ))"
WON = "--measure", "a = 1", "--within"


@pytest.fixture
def history(work):
    history = History(work)
    corpus(work, "id: all, count: 200, given: {x: {$int: [1, 99999]}}")
    history.commit("start", a=20, hook=GAME)
    return history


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


@pytest.mark.parametrize("limit, verdict", [("30%", "ends-agree"), ("1%", "too-few-games")])
def test_ends_that_have_not_moved_are_not_searched(history, limit, verdict):
    history.commit("other generator", more=6)
    history.idle(1)
    result = history.bisect("start", *WON, limit, status=1)
    assert (result["verdict"], result["changes"], result["builds"]) == (verdict, [], 2)


@pytest.mark.parametrize("on_branch, blamed", [(80, "branch"), (20, "merge")])
def test_a_merge_is_blamed_only_if_its_branch_is_cleared(history, on_branch, blamed):
    history.commit("branch", a=on_branch)
    history.commit("main", on="start", b=1)
    history.commit("merge", merging=["branch"], a=80)
    assert history.blamed(history.bisect("start", *WON, "20%")) == [blamed]


def test_small_moves_that_add_up_blame_no_one_commit(history):
    history.commit("first", a=50)
    history.commit("second", a=80)
    result = history.bisect("start", *WON, "42%", status=1)
    assert (result["verdict"], history.blamed(result)) == ("hidden", [["first", "second"]])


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
    assert "no game gives" in history.refused("start", "--measure", "before.a", "--within", 1)
