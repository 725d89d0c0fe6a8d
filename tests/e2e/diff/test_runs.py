"""diff with stored runs on one side or both, and replay --accept."""

import pytest

from builds import build, titles
from engines import engine
from puppet import SHORT_TIMEOUT, corpus

OLD = "out['x'] = g['n'] + roll('d', 1, 100)"
NEW = OLD + " + (g['n'] == 2)"
A = "id: a, count: 2, given: {n: {$each: [1, 2, 3]}}"
B = "id: b, count: 4, given: {n: 7}"
C = "id: c, count: 5, given: {n: 8}"


def record(work, name, body, *entries, flags=(), status=0):
    return work.json("record", corpus(work, *entries), "-e", build(work, name, body),
                     "--name", name, "-j", 1, *flags, status=status)


def counts(result):
    return [result[key] for key in ("scenarios", "differing", "only_old", "only_new")]


def runs(work):
    return {run["name"]: (run["status"], run["digest"]) for run in work.json("runs")["runs"]}


@pytest.mark.parametrize("stored", [("old",), ("new",), ("old", "new")])
def test_either_side_may_be_a_run(work, stored):
    record(work, "old", OLD, A, B)
    record(work, "new", NEW, A, B)
    sides = [f"run:{name}" if name in stored else build(work, name, body)
             for name, body in (("old", OLD), ("new", NEW))]
    result = work.json("diff", *sides, status=1)
    assert (counts(result), titles(result)) == ([10, 2, 0, 0], [("x", 2)])
    example = result["groups"][0]["example"]
    assert example["new"][0]["x"] - example["old"][0]["x"] == 1
    assert example["shrunk"] is False and "hunt" not in result


def test_scenarios_are_matched_by_identity_and_not_by_position(work):
    record(work, "old", OLD, A, B)
    record(work, "new", OLD, B, A)
    assert counts(work.json("diff", "run:old", "run:new")) == [10, 0, 0, 0]


def test_scenarios_on_one_side_are_counted_and_shown(work):
    record(work, "old", OLD, B, A)
    record(work, "new", NEW, A, C)
    assert counts(work.json("diff", "run:old", "run:new", status=1)) == [6, 2, 4, 5]
    text = work.run("diff", "run:old", "run:new", status=1).stdout
    assert "4 scenarios only on the old side" in text and "5 scenarios only on the new side" in text


def test_one_identity_with_another_input_is_not_compared(work):
    record(work, "old", OLD, A, B)
    record(work, "new", OLD, A, B.replace("7", "9"))
    assert counts(work.json("diff", "run:old", "run:new")) == [6, 0, 4, 4]


def test_a_corpus_beside_a_run_is_made_with_the_seed_of_the_run(work):
    record(work, "old", OLD, A, B, flags=("--seed", 9))
    result = work.json("diff", "run:old", build(work, "new", NEW), corpus(work, C, A), status=1)
    assert counts(result) == [6, 2, 4, 5]


@pytest.mark.parametrize("entry, flags", [(C, ()), (A, ("--seed", 1))])
def test_nothing_in_common_is_exit_2(work, entry, flags):
    record(work, "old", OLD, A)
    record(work, "new", OLD, entry, flags=flags)
    assert "have no scenario in common" in work.refused("diff", "run:old", "run:new")


def test_engines_with_no_rule_in_common_are_exit_2(work):
    sides = build(work, "old", OLD), build(work, "new", OLD, rules=("s",))
    assert "they announce different rules" in work.refused("diff", *sides, corpus(work, A))


@pytest.mark.slow
@pytest.mark.parametrize("body, flags, status, cause", [
    (OLD, ("--shard", "1/2"), 0, "shard"),
    ("if g['n'] == 7: time.sleep(3600)", SHORT_TIMEOUT, 1, "incomplete"),
])
def test_a_run_that_is_not_complete_is_exit_2(work, body, flags, status, cause):
    record(work, "whole", OLD, A)
    record(work, "part", body, A, "id: b, given: {n: 7}", flags=flags, status=status)
    for sides in ("run:whole", "run:part"), ("run:part", "run:whole"):
        error = work.refused("diff", *sides)
        assert '"part"' in error and cause in error


def test_accept_shows_the_change_stores_it_and_keeps_the_old_run(work):
    old, wanted = record(work, "old", OLD, A, B), record(work, "wanted", NEW, A, B)
    new = build(work, "new", NEW)
    work.run("replay", "old", "-e", new, status=1)
    text = work.run("replay", "old", "-e", new, "--accept", "next").stdout
    assert "1. r: x  2 scenarios" in text and 'stored as the run "next"' in text
    assert runs(work)["old"] == ("complete", old["digest"])
    assert runs(work)["next"] == ("complete", wanted["digest"])
    work.run("replay", "next", "-e", new)


def test_accept_overwrites_no_run_unasked(work):
    record(work, "old", OLD, A)
    record(work, "other", OLD, B)
    before, replay = runs(work), ("replay", "old", "-e", build(work, "new", NEW), "--accept")
    assert "another name" in work.refused(*replay, "old", "--replace")
    assert "--replace" in work.refused(*replay, "other")
    assert "whole run" in work.refused(*replay, "next", "--shard", "1/2")
    assert runs(work) == before
    work.run(*replay, "other", "--replace")
    assert counts(work.json("diff", "run:old", "run:other", status=1)) == [6, 2, 0, 0]


def test_accept_takes_nothing_from_an_engine_that_is_not_deterministic(work):
    record(work, "old", OLD, A)
    work.run("replay", "old", "-e", build(work, "new", "out['x'] = os.urandom(8).hex()"),
             "--accept", "next", status=1)
    assert [name for name, (status, _) in runs(work).items() if status == "complete"] == ["old"]


def test_accepting_a_crash_is_exit_1(work):
    record(work, "old", OLD, A)
    work.run("replay", "old", "-e", build(work, "new", "raise Failed('no')"), "--accept", "next",
             status=1)


@pytest.mark.parametrize("old_is_stored", [False, True])
def test_a_rule_that_the_new_run_has_lost_fails(work, old_is_stored):
    source = "def play(game):\n    return {'x': 1}"
    both, one = engine(work, "both", source, rules=("r", "s")), engine(work, "one", source)
    for rule in "rs":
        work.write(f"corpus/{rule}.yaml", f"{{rule: {rule}, scenarios: [{{id: a}}]}}")
    work.run("record", "corpus", "-e", both, "--name", "old")
    work.run("record", "corpus/r.yaml", "-e", one, "--name", "new")
    result = work.json("diff", "run:old" if old_is_stored else both, "run:new", status=1)
    assert 'does not announce the rule "s"' in result["problems"][0]["message"]
