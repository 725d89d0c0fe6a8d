"""`bisect` follows a merge into the branch that brought the change."""

import pytest

from histories import History, differences

pytestmark = pytest.mark.slow


@pytest.fixture
def history(work):
    history = History(work)
    history.commit("start")
    history.commit("fork")
    return history


def branch(history, **change):
    history.commit("b1", on="fork")
    history.commit("b2", **change)
    history.commit("b3")


def test_a_change_on_the_branch(history):
    branch(history, a=1)
    history.commit("m1", on="fork")
    history.commit("merge", merging=["b3"], a=1)
    history.idle(1)
    result = history.bisect("start")
    assert history.blamed(result) == ["b2"]
    assert result["changes"][0]["before"] == history.id("b1")


@pytest.mark.parametrize("other, field", [("b", "b"), ("more", "a")])
def test_changes_on_both_sides(history, other, field):
    branch(history, a=1)
    history.commit("m1", on="fork", **{other: 5})
    history.commit("merge", merging=["b3"], a=1)
    result = history.bisect("start")
    assert history.blamed(result) == ["m1", "b2"]
    assert [differences(change) for change in result["changes"]] == [[("outcome", [field], 3)],
                                                                     [("outcome", ["a"], 3)]]


@pytest.mark.parametrize("change, expected", [({}, ["merge"]), ({"a": 1}, ["b2", "merge"])])
def test_a_change_made_by_the_merge_itself(history, change, expected):
    branch(history, **change)
    history.commit("m1", on="fork")
    history.commit("merge", merging=["b3"], a=7)
    assert history.blamed(history.bisect("start")) == expected


def test_a_merge_that_fixes_what_both_sides_broke(history, work):
    cases = work.write("cases.yaml", """
        rule: r
        given: {x: 1}
        cases: [{id: a, expect: {a: 0}}, {id: b, expect: {b: 0}}]
    """)
    branch(history, a=1)
    history.commit("m1", on="fork", a=2)
    history.commit("merge", merging=["b3"], a=0)
    result = history.bisect("m1", "--golden", cases)
    assert history.blamed(result) == ["b2", "merge"]
    assert result["changes"][1]["cases"][0]["new"] == "passed"


def test_a_change_that_the_merge_dropped_is_not_blamed(history):
    branch(history, a=1)
    history.commit("merge", on="fork", merging=["b3"])
    history.commit("later", b=1)
    assert history.blamed(history.bisect("start")) == ["later"]


@pytest.mark.parametrize("old, expected", [("start", ["m1", "b2"]), ("m1", ["b2"])])
def test_a_branch_that_merged_main_into_itself(history, old, expected):
    history.commit("m1", more=5)
    branch(history, a=1)
    history.commit("catch up", merging=["m1"], more=5)
    history.commit("b4")
    history.commit("merge", on="m1", merging=["b4"], a=1)
    assert history.blamed(history.bisect(old)) == expected


@pytest.mark.parametrize("kept, expected", [(1, "undo"), (None, "catch up")])
def test_a_branch_that_undid_what_it_took_from_main(history, kept, expected):
    """Its tip behaves as its fork does."""
    history.commit("m1", a=1)
    branch(history)
    history.commit("catch up", merging=["m1"], a=kept)
    history.commit("undo", a=None)
    history.commit("merge", on="m1", merging=["undo"], a=None)
    assert history.blamed(history.bisect("m1")) == [expected]


@pytest.mark.parametrize("old, expected", [("b1", ["b2", "m1"]), ("b3", ["m1"])])
def test_old_on_a_side_branch(history, old, expected):
    branch(history, a=1)
    history.commit("m1", on="fork", b=1)
    history.commit("m2")
    history.commit("merge", merging=["b3"], a=1)
    assert history.blamed(history.bisect(old)) == expected


@pytest.mark.parametrize("first, second", [("left", "right"), ("right", "left")])
def test_crossed_branches_never_blame_what_old_already_had(history, first, second):
    history.commit(first, on="fork", more=1)
    history.commit(second, on="fork", b=1)
    history.commit("theirs", on="right", merging=["left"], more=1, b=1)
    history.commit("change", a=5)
    history.commit("ours", on="left", merging=["right"], more=1, b=1)
    history.commit("merge", merging=["change"], a=5)
    assert history.blamed(history.bisect("ours")) == ["change"]


def test_a_merge_that_brings_back_what_old_had_dropped(history):
    history.commit("left", on="fork")
    history.commit("right", on="fork", a=1)
    history.commit("theirs", on="left", merging=["right"], a=1)
    history.commit("ours", on="left", merging=["right"])
    history.commit("merge", merging=["theirs"], a=1)
    assert history.blamed(history.bisect("ours")) == ["merge"]


def test_a_branch_of_a_branch_and_an_octopus(history):
    branch(history, a=1)
    history.commit("outer", on="fork")
    history.commit("inner merge", merging=["b3"], a=1)
    history.commit("third", on="fork", hook="[ $x != 2 ] || out=9")
    history.commit("idle", on="fork")
    history.commit("octopus", on="fork", merging=["idle", "inner merge", "third"], a=1,
                   hook="[ $x != 2 ] || out=9")
    assert history.blamed(history.bisect("start")) == ["b2", "third"]


@pytest.mark.parametrize("parts", [[["b3", "other"]], [["b3"], ["other"]]],
                         ids=["octopus", "past a merge that does not build"])
def test_two_branches_that_change_the_same_scenarios(history, parts):
    branch(history, a=1)
    history.commit("other", on="fork", more=5)
    history.commit("m1", on="fork")
    for tips in parts[:-1]:
        history.commit("broken merge", merging=tips, a=1, broken=1)
    history.commit("merge", merging=parts[-1], a=1, more=5, broken=None)
    assert history.blamed(history.bisect("start")) == ["b2", "other"]


def test_an_unrelated_history(history):
    history.commit("root", on=False)
    history.commit("change", a=1)
    history.commit("merge", on="fork", merging=["change"], a=1)
    assert history.blamed(history.bisect("start")) == ["change"]


def test_a_branch_that_never_builds_leaves_all_of_it_suspect(history):
    history.commit("twig", on="fork", broken=1, a=1)
    history.commit("b1", on="fork", broken=1)
    history.commit("b2", merging=["twig"], a=1)
    history.commit("merge", on="fork", merging=["b2"], a=1)
    [candidates] = history.blamed(history.bisect("start", status=1))
    assert sorted(candidates) == ["b1", "b2", "merge", "twig"]


def test_a_change_hidden_in_the_fork_is_not_lost(history):
    history.commit("broken", broken=1, a=1)
    history.commit("mend", broken=None)
    history.commit("merge", on="broken", merging=["mend"], broken=None)
    assert history.blamed(history.bisect("start", status=1)) == [["broken", "mend"]]


def test_a_fork_that_does_not_build_hides_only_the_commit_after_it(history):
    history.commit("broken", broken=1)
    history.commit("b1", broken=None)
    history.commit("b2", a=1)
    history.commit("m1", on="broken", broken=None)
    history.commit("merge", merging=["b2"], a=1)
    assert history.blamed(history.bisect("start")) == ["b2"]
