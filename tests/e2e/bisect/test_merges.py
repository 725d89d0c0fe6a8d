"""`bisect` follows a merge into the branch that brought the change."""

import pytest

from histories import TOY, History, differences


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


@pytest.mark.slow
@pytest.mark.parametrize("other, field", [("b", "b"), ("more", "a")])
def test_changes_on_both_sides(history, other, field):
    branch(history, a=1)
    history.commit("m1", on="fork", **{other: 5})
    history.commit("merge", merging=["b3"], a=1)
    result = history.bisect("start")
    assert history.blamed(result) == ["m1", "b2"]
    assert [differences(change) for change in result["changes"]] == [[("outcome", [field], 3)],
                                                                     [("outcome", ["a"], 3)]]


@pytest.mark.slow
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
    assert history.blamed(result) == ["merge"]
    assert result["changes"][0]["cases"][0]["new"] == "passed"


def test_a_change_that_the_merge_dropped_is_not_blamed(history):
    branch(history, a=1)
    history.commit("merge", on="fork", merging=["b3"])
    history.commit("later", b=1)
    assert history.blamed(history.bisect("start")) == ["later"]


@pytest.mark.slow
@pytest.mark.parametrize("old, expected", [("start", ["m1", "b2"]), ("m1", ["b2"])])
def test_a_branch_that_merged_main_into_itself(history, old, expected):
    history.commit("m1", more=5)
    branch(history, a=1)
    history.commit("catch up", merging=["m1"], more=5)
    history.commit("b4")
    history.commit("merge", on="m1", merging=["b4"], a=1)
    assert history.blamed(history.bisect(old)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("kept, expected", [(1, "undo"), (None, "catch up")])
def test_a_branch_that_undid_what_it_took_from_main(history, kept, expected):
    """Its tip behaves as its fork does."""
    history.commit("m1", a=1)
    branch(history)
    history.commit("catch up", merging=["m1"], a=kept)
    history.commit("undo", a=None)
    history.commit("merge", on="m1", merging=["undo"], a=None)
    assert history.blamed(history.bisect("m1")) == [expected]


@pytest.mark.slow
@pytest.mark.parametrize("old, expected", [("b1", ["b2", "m1"]), ("b3", ["m1"])])
def test_old_on_a_side_branch(history, old, expected):
    branch(history, a=1)
    history.commit("m1", on="fork", b=1)
    history.commit("m2")
    history.commit("merge", merging=["b3"], a=1)
    assert history.blamed(history.bisect(old)) == expected


@pytest.mark.slow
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


@pytest.mark.slow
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


def on(x, code):
    return f"[ $x != {x} ] || {code}; "


@pytest.mark.slow
def test_a_large_corpus_keeps_each_scenario_apart(history, work):
    """The merge discards the branch's change to one scenario, and edits another."""
    corpus = work.write("large.yaml", "{rule: r, scenarios: [{id: e, given: {x: {$each: %s}}}]}"
                        % list(range(1030)))
    branch(history, hook=on(1, "out=1"))
    history.commit("m1", on="fork", hook=on(513, "out=1"))
    history.commit("merge", merging=["b3"], hook=on(513, "out=1") + on(1025, "out=1"))
    assert history.blamed(history.bisect("start", "--corpus", corpus)) == ["m1", "merge"]


def test_an_edit_in_a_merge_to_another_field_of_a_scenario_that_both_sides_changed(history):
    branch(history, a=1)
    history.commit("m1", on="fork", more=5)
    history.commit("merge", merging=["b3"], a=1, b=1)
    assert history.blamed(history.bisect("start")) == ["m1", "b2", "merge"]


def test_a_merge_that_keeps_one_field_of_a_branch_and_discards_another(history):
    branch(history, a=1)
    history.commit("b4", b=1)
    history.commit("merge", on="fork", merging=["b4"], b=1)
    assert history.blamed(history.bisect("start")) == ["b4"]


def test_a_merge_of_two_changes_to_one_field_comes_with_a_note(history):
    branch(history, a=1)
    history.commit("m1", on="fork", more=5)
    history.commit("merge", merging=["b3"], a=1)
    [note] = history.bisect("start")["notes"]
    assert f"the merge {history.id('merge')[:10]} (merge) combines changes" in note


@pytest.mark.slow
@pytest.mark.parametrize("first, second", [("left", "right"), ("right", "left")])
def test_a_clean_merge_after_a_criss_cross_is_not_blamed(history, first, second):
    history.commit(first, on="fork", a=1)
    history.commit(second, on="fork", b=1)
    history.commit("theirs", on="right", merging=["left"], a=1, b=1)
    history.commit("revert", a=None)
    history.commit("ours", on="left", merging=["right"], a=1, b=1)
    history.commit("merge", merging=["revert"], a=None)
    result = history.bisect("ours")
    assert (result["verdict"], history.blamed(result)) == ("located", ["revert"])


def test_a_change_in_a_tip_that_does_not_build_is_not_located(history):
    branch(history, a=1)
    history.commit("tip", b=1, broken=1)
    history.commit("m1", on="fork", more=5)
    history.commit("merge", merging=["tip"], a=1, b=1)
    result = history.bisect("start", status=1)
    assert (result["verdict"], history.blamed(result)) == ("hidden", ["m1", "b2", ["tip", "merge"]])


def test_a_wrong_incremental_build_of_a_tip_does_not_shift_the_blame_to_the_merge(history):
    branch(history, a=1)
    history.commit("merge", on="fork", merging=["b3"], a=1)
    lazy = f'[ -e built -a $RULETRACE_REV = {history.id("b3")} ] || sh build.sh'
    result = history.bisect("start", toy=("--build", lazy, *TOY[2:]))
    assert history.blamed(result) == ["b2"]
    assert "made again with clean builds" in result["notes"][0]


def test_a_rule_that_a_branch_removes(history):
    engine = history.first_files["engine.sh"].replace('"name":"r"', '"name":"s"')
    branch(history, files={"engine.sh": engine})
    history.commit("merge", on="fork", merging=["b3"], files={"engine.sh": engine})
    assert history.blamed(history.bisect("start")) == ["b2"]


def test_a_branch_that_only_reorders_draws(history):
    def rolls(*labels):
        return "draws=" + ",".join(rf'[\"{label}\",1,1,1]' for label in labels)

    history.commit("rolls", hook=rolls("hit", "crit"))
    history.commit("swap", hook=rolls("crit", "hit"))
    history.commit("merge", on="rolls", merging=["swap"], hook=rolls("crit", "hit"))
    assert history.blamed(history.bisect("rolls")) == ["swap"]
