"""`bisect` on a straight history: the evidence, the search, its cost and its report."""

import re

import pytest

from histories import TOY, History, differences, one_change

CASES = """
    rule: r
    given: {x: 1}
    cases:
      - {id: a-is-0, expect: {a: 0}}
      - {id: b-is-1, expect: {b: 1}}
"""


@pytest.fixture
def two(work):
    history = History(work)
    history.commit("start")
    history.idle(2)
    history.commit("raise a", a=1)
    history.idle(2)
    history.commit("raise b", b=1)
    history.idle(1)
    return history


def test_each_change_comes_with_its_commit_and_what_it_changed(two):
    result = two.bisect("start")
    assert (result["ok"], result["verdict"], result["revisions"]) == (True, "located", 7)
    assert two.blamed(result) == ["raise a", "raise b"]
    assert (result["builds"], result["skipped"]) == (len(two.built()), [])
    assert two.built()[:2] == ["start", "idle 7"]
    first, second = result["changes"]
    assert (first["subject"], first["author"]) == ("raise a", "Test")
    assert first["date"] in ("2020-09-13T12:26:43+00:00", "2020-09-13T12:26:43Z")
    assert two.names([first["before"], first["after"]]) == ["idle 2", "raise a"]
    assert differences(first) == [("outcome", ["a"], 3)]
    assert differences(second) == [("outcome", ["b"], 3)]
    example = second["groups"][0]["example"]
    assert (example["old"], example["new"]) == ([{"a": 1, "b": 0}], [{"a": 1, "b": 1}])


def test_the_report_and_the_progress(work):
    history = one_change(work)
    done = history.run(*history.command("start"))
    lines = done.stdout.splitlines()
    assert lines[0] == f"{history.id('change')[:12]} change  (Test, 2020-09-13)"
    assert ["a", "0", "1"] in [line.split() for line in lines]
    assert lines[-1] == "ok: 1 change in 7 revisions, found with 7 builds"
    progress = [re.fullmatch(r"(\w+) (\w{10}) \((.*)\); (\d+) left to search, \d.* so far", line)
                for line in done.stderr.splitlines()]
    assert all(history.id(line[3]).startswith(line[2]) for line in progress)
    assert [line.group(1, 3, 4) for line in progress] == [
        ("trying", "start", "6"), ("trying", "idle 7", "6"), ("trying", "idle 3", "6"),
        ("trying", "idle 5", "3"), ("trying", "change", "1"),
        ("confirming", "idle 3", "0"), ("confirming", "change", "0")]


def test_the_example_is_shrunk(work):
    history = one_change(work, hook="[ ${x:-0} -lt 40 ] || out=1")
    wide = work.write("wide.yaml",
                      "{rule: r, scenarios: [{id: e, count: 30, given: {x: {$int: [0, 999]}}}]}")
    [change] = history.bisect("start", "--corpus", wide)["changes"]
    assert change["groups"][0]["example"]["given"] == {"x": 40}


@pytest.mark.slow
def test_golden_cases_tell_what_broke_and_what_was_fixed(two, work):
    cases = work.write("cases.yaml", CASES)
    result = two.bisect("start", "--golden", cases)
    assert two.blamed(result) == ["raise a", "raise b"]
    assert [[(case["case"], case["old"], case["new"]) for case in change["cases"]]
            for change in result["changes"]] == [[("r/a-is-0", "passed", "failed")],
                                                 [("r/b-is-1", "failed", "passed")]]
    assert differences(result["changes"][0]) == [("outcome", ["a"], 1)]
    text = two.run(*two.command("start", "--golden", cases)).stdout
    assert re.findall(r"^  (broke|fixed) (\S+)", text, re.M) == [("broke", "r/a-is-0"),
                                                                 ("fixed", "r/b-is-1")]


def test_only_follows_one_case(two, work):
    cases = work.write("cases.yaml", CASES)
    assert two.blamed(two.bisect("start", "--golden", cases, "--only", "b-*")) == ["raise b"]


@pytest.mark.parametrize("option, expected", [("--field", "raise b"), ("--ignore", "raise a")])
def test_a_field_is_followed_or_disregarded(two, option, expected):
    assert two.blamed(two.bisect("start", option, "b")) == [expected]


def test_a_new_roll_is_a_change_unless_draws_are_disregarded(work):
    history = one_change(work, hook=r'draws=[\"spark\",1,1,1]')
    [change] = history.bisect("start")["changes"]
    assert differences(change) == [("draws", ["spark"], 3)]
    for option in ("--ignore-draws", "--field=a"):
        assert history.bisect("start", option, status=1)["verdict"] == "ends-agree"


def test_a_run_supplies_the_scenarios(two):
    two.run("record", two.corpus, "-e", "sh build.sh && sh engine.sh", "-j", 1, "--name", "now",
            "--db", two.store)
    assert two.blamed(two.bisect("start", "--run", "now")) == ["raise a", "raise b"]


def test_evidence_comes_from_the_work_tree_and_is_read_once(work):
    history = History(work)
    corpus = "{rule: r, scenarios: [{id: e, given: {x: %d}}]}"
    history.commit("start", files={"corpus.yaml": "not: [yaml"})
    history.commit("change 1", hook="[ $x != 1 ] || out=1", files={"corpus.yaml": corpus % 1})
    history.commit("change 9", hook="[ $x != 1 -a $x != 9 ] || out=1")
    history.idle(1)
    history.settle()
    history.work.write("corpus.yaml", corpus % 9)
    spoiling = ("--build", 'sh build.sh && : >"$RULETRACE_PROJECT/corpus.yaml"', *TOY[2:])
    result = history.bisect("start", "--corpus", "corpus.yaml", toy=spoiling)
    assert history.blamed(result) == ["change 9"]


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("places", [(1, 2, 3), (1, 100, 200), (25, 75, 175), (61, 78, 127)])
def test_three_changes_in_200_commits_take_at_most_30_builds(work, places):
    history = History(work)
    for number in range(201):
        history.commit(f"c{number}", a=sum(place <= number for place in places))
    result = history.bisect("c0")
    assert history.blamed(result) == [f"c{place}" for place in places]
    assert result["builds"] == len(history.built()) <= 30


def test_a_revert_is_a_change_too(work):
    history = History(work)
    history.commit("start")
    history.commit("raise a", a=1)
    history.idle(4)
    history.commit("revert", a=None)
    history.commit("raise b", b=1)
    assert history.blamed(history.bisect("start")) == ["raise a", "revert", "raise b"]


def test_ends_that_agree_are_exit_1_whatever_lies_between(work):
    history = one_change(work)
    history.commit("revert", a=None)
    result = history.bisect("start", status=1)
    assert (result["ok"], result["verdict"], result["changes"]) == (False, "ends-agree", [])
    assert history.built() == ["start", "revert"]


def test_a_crash_is_behaviour(work):
    history = one_change(work, hook="[ $x != 2 ] || kill -9 $$")
    result = history.bisect("start")
    assert (history.blamed(result), result["skipped"]) == (["change"], [])
    assert differences(result["changes"][0]) == [("crash", [], 1)]


def test_the_project_file_supplies_engine_build_and_evidence(two):
    two.work.write("ruletrace.yaml", """
        engines: {toy: sh engine.sh}
        corpus: [../corpus.yaml]
        build: sh build.sh
    """)
    result = two.work.json("bisect", two.id("start"), "main", env=two.env,
                           cwd=two.work.folder / "rules")
    assert two.blamed(result) == ["raise a", "raise b"]


@pytest.mark.parametrize("old, new, more, message", [
    ("nowhere", "HEAD", (), 'unknown revision "nowhere"'),
    ("start", "HEAD^{tree}", (), 'unknown revision "HEAD^{tree}"'),
    ("^HEAD", "HEAD", (), 'unknown revision "^HEAD"'),
    ("HEAD", "HEAD~2", (), "HEAD..HEAD~2: OLD must be an ancestor of NEW"),
    ("aside", "HEAD", (), "OLD must be an ancestor of NEW"),
    ("main", "HEAD", (), "OLD and NEW are the same commit"),
    ("start", "HEAD", ("--corpus", "c", "--run", "r"), "one of --golden, --corpus and --run"),
    ("start", "HEAD", ("--only", "x"), "--only and --basis choose among golden cases"),
    ("start", "HEAD", ("--versions", "1,2"), "--versions stands in place of OLD and NEW"),
    ("start", "HEAD", ("--field", "hp"), "--field matches no field of any outcome"),
])
def test_what_cannot_be_judged_is_exit_2(work, old, new, more, message):
    history = History(work)
    history.commit("start")
    history.commit("aside")
    history.commit("change", on="start", a=1)
    history.idle(1)
    assert message in history.refused(old, *more, new=new)


def test_evidence_that_tests_nothing_is_exit_2(two, work):
    other = work.write("other.yaml", "{rule: other, scenarios: [{id: e}]}")
    assert "the evidence tests nothing" in two.refused("start", "--corpus", other)
    assert "outcome is empty" in two.refused("start", "--ignore", "*", "--ignore-draws=*")
    cases = work.write("cases.yaml", CASES)
    assert "c-*" in two.refused("start", "--golden", cases, "--only", "c-*")


@pytest.mark.parametrize("engine", ["git:main", "git:unknown", "git:main:game"])
def test_a_revision_is_refused_as_the_engine_before_anything_is_built(two, engine):
    message = two.refused("start", toy=(*TOY[:3], engine))
    assert f"bisect chooses the revisions itself, so its engine cannot be {engine}" in message
    assert two.built() == []


def test_outside_a_repository_the_message_points_to_versions(two):
    message = two.refused("start", cwd=two.scratch)
    assert "without --versions" in message and "must be in a work tree" in message


def test_an_entry_that_count_does_not_reach_is_named(work):
    history = History(work)
    history.commit("start")
    history.commit("raise a", a=1)
    work.write("corpus.yaml", "{rule: r, scenarios: [{id: one, given: {x: 1}}]}")
    assert "--count does not apply to r/one" in history.bisect("start", "--count", 3)["notes"][0]
