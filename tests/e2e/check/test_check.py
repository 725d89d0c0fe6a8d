"""check: which cases run on which engines, and what is reported."""

import shlex
from xml.etree import ElementTree

import pytest

from puppet import golden, judge, puppet, statuses

GOOD = "given: {say: {x: 1}}, expect: {x: 1}"
BAD = "given: {say: {x: 2}}, expect: {x: 1}"


def counts(result):
    return [result["counts"][key] for key in ("passed", "failed", "known", "skipped")]


def test_json_report(work):
    command = puppet(work)
    cases = golden(work, f"id: a, {GOOD}", f"id: b, basis: assumed, {BAD}")
    result = work.json("check", cases, "-e", command, status=1)
    assert (result["ok"], counts(result)) == (False, [1, 1, 0, 0])
    keys = ("case", "engine", "basis", "message", "exact", "samples", "status")
    assert [[entry[key] for key in keys] for entry in result["cases"]] == [
        ["r/a", command, "documented", "", True, 0, "passed"],
        ["r/b", command, "assumed", "x: expected 1, got 2", True, 0, "failed"]]


def test_failure_gives_place_source_and_a_command_that_repeats_it(work):
    cases = golden(work, f"id: a, {GOOD}", f"id: it's b, cite: Test 5, {BAD}",
                   name="my cases.yaml", head="source: {title: The Manual}")
    out = work.run("check", cases, "-e", puppet(work), status=1).stdout
    for part in ("FAIL r/it's b", "my cases.yaml:4", 'documented in "The Manual", Test 5',
                 "x: expected 1, got 2"):
        assert part in out
    assert "\x1b" not in out
    again = shlex.split(out.split("again: ")[1].splitlines()[0])
    assert statuses(work.json(*again[1:], status=1)) == {"r/it's b": "failed"}


def test_a_failure_shows_its_own_log(work):
    cases = golden(work, *(f"id: {n}, given: {{log: note {n}, say: {{x: {n}}}}}, expect: {{x: 1}}"
                           for n in (1, 2, 3)))
    result = work.json("check", cases, "-e", puppet(work), "-j", 1, status=1)
    assert [entry.get("log") for entry in result["cases"]] == [None, "note 2\n", "note 3\n"]


def test_a_case_replaces_whole_keys_of_the_shared_given(work):
    cases = golden(work, "id: a, expect: {x: 1, y: 1, d: 1}",
                   "id: b, given: {say: {x: 2}}, expect: {x: 2, y: {$absent: true}, d: 1}",
                   head="given: {say: {x: 1, y: 1}, roll: {d: 1}}")
    assert counts(work.json("check", cases, "-e", puppet(work))) == [2, 0, 0, 0]


@pytest.mark.parametrize("flags, chosen", [
    (["--only", "r/a*"], ["a1", "a2"]),
    (["--only", "?1"], ["a1", "b1"]),
    (["--only", "a2", "--only", "b1"], ["a2", "b1"]),
    (["--basis", "documented,recorded"], ["a1", "b1"]),
    (["--basis", "derived", "--only", "a*"], ["a2"]),
])
def test_filters(work, flags, chosen):
    cases = golden(work, f"id: a1, {GOOD}", f"id: a2, basis: derived, {GOOD}",
                   f"id: b1, basis: recorded, {GOOD}")
    result = work.json("check", cases, "-e", puppet(work), *flags)
    assert list(statuses(result)) == [f"r/{name}" for name in chosen]


def test_shards_part_the_cases_and_may_be_empty(work):
    cases, command = golden(work, f"id: a, {GOOD}", f"id: b, {GOOD}"), puppet(work)
    shards = [work.json("check", cases, "-e", command, "--shard", f"{i}/3") for i in (1, 2, 3)]
    assert sorted(name for shard in shards for name in statuses(shard)) == ["r/a", "r/b"]


def test_folders_are_searched_and_each_file_is_read_once(work):
    golden(work, f"id: a, {GOOD}", name="g/a.yaml")
    golden(work, f"id: b, {GOOD}", name="g/deep/er/b.yaml")
    work.write("g/notes.txt", "not: [yaml")
    result = work.json("check", "g", "./g/a.yaml", "-e", puppet(work))
    assert statuses(result) == {"r/a": "passed", "r/b": "passed"}


def test_editions(work):
    cases = golden(work, f"id: a, {GOOD}", f"id: b, editions: [5.5], {GOOD}",
                   head="editions: [5.50]")
    old, new = puppet(work, "old", rules=["r@5.5"]), puppet(work, "new", rules=["r@5.50"])
    result = work.json("check", cases, "-e", old, "-e", new)
    assert [(c["engine"], c["case"], c["status"]) for c in result["cases"]] == [
        (old, "r/a", "skipped"), (old, "r/b", "passed"),
        (new, "r/a", "passed"), (new, "r/b", "skipped")]
    assert counts(result) == [2, 0, 0, 2]


@pytest.mark.parametrize("rule", ["r", "r@3"])
def test_an_engine_of_no_known_edition_must_be_held_to_one(work, rule):
    cases = golden(work, f"id: a, editions: [1], {GOOD}", f"id: b, editions: [2], {BAD}",
                   f"id: c, {GOOD}")
    command = puppet(work, rules=[rule])
    assert "--edition r@1" in work.refused("check", cases, "-e", command)
    result = work.json("check", cases, "-e", command, "--edition", "r@1")
    assert statuses(result) == {"r/a": "passed", "r/b": "skipped", "r/c": "passed"}
    work.refused("check", cases, "-e", command, "--edition", "r@9")


@pytest.mark.parametrize("shard", [[], ["--shard", "2/2"]])
@pytest.mark.parametrize("arguments, cause", [
    (["empty"], "has no .yaml"),
    (["none.yaml"], "no cases"),
    (["cases.yaml", "--only", "alpah"], 'did you mean "alpha"'),
    (["cases.yaml", "--only", "alpha", "--only", "zzz"], '"zzz" matches no case'),
    (["cases.yaml", "--basis", "assumed"], "no selected case has the basis assumed"),
    (["cases.yaml", "other.yaml"], 'no engine announces the rule "q"'),
    (["cases.yaml", "-e", "ref:gem-usage"], "no case applies to the engine `ref:gem-usage`"),
    (["cases.yaml", "--only", "beta"], "no case applies"),
])
def test_the_gate_cannot_pass_on_nothing(work, arguments, cause, shard):
    (work.folder / "empty").mkdir()
    work.write("none.yaml", "{rule: r, cases: []}")
    work.write("other.yaml", f"{{rule: q, cases: [{{id: a, {GOOD}}}]}}")
    golden(work, f"id: alpha, editions: [1], {GOOD}", f"id: beta, editions: [2], {GOOD}")
    assert cause in work.refused("check", *arguments, "-e", puppet(work, rules=["r@1"]), *shard)


def test_project_paths_are_relative_to_it_and_flags_to_the_current_folder(work):
    python = puppet(work).rsplit(" ", 1)[0]
    work.write("ruletrace.yaml", f"engines: {{mine: {python} puppet.py}}\ngolden: [g]")
    golden(work, f"id: a, {GOOD}", name="g/a.yaml")
    golden(work, f"id: b, {GOOD}", name="sub/b.yaml")
    sub = work.folder / "sub"
    [entry] = work.json("check", cwd=sub)["cases"]
    assert (entry["case"], entry["engine"]) == ("r/a", "mine")
    assert list(statuses(work.json("check", "b.yaml", "-e", "mine", cwd=sub))) == ["r/b"]
    work.run("check", "-e", f"{python} ../puppet.py", cwd=sub)


def test_an_engine_is_needed(work):
    assert "-e" in work.refused("check", golden(work, f"id: a, {GOOD}"))


def test_results_are_stored_only_where_a_store_is_named(work):
    judge(work, GOOD)
    assert not (work.folder / ".ruletrace").exists()
    judge(work, GOOD, "--db", "x.db")
    work.write("ruletrace.yaml", "db: x.db")
    judge(work, BAD, status=1)
    assert work.sql("SELECT check_id, case_name, status FROM results", db="x.db") == [
        (1, "r/a", "passed"), (2, "r/a", "failed")]


def test_junit_is_valid_whatever_the_log_holds(work):
    noisy = r"""
        def play(game):
            os.write(2, b"\x1b[31m \x00 \xff \xef\xbf\xbe ]]> <&\" end\n")
            return obey(game)
    """
    cases = golden(work, f"id: a, editions: [1], {GOOD}", f"id: '<b&\">', {BAD}",
                   "id: c, given: {crash: true}, expect: {x: 1}", f"id: d, editions: [2], {GOOD}")
    engines = [puppet(work, name, noisy, rules=["r@1"]) for name in ("one", "two")]
    work.json("check", cases, "-e", engines[0], "-e", engines[1], "--junit", "j.xml", status=1)
    root = ElementTree.parse(work.folder / "j.xml").getroot()
    tests = root.findall("testsuite/testcase")
    assert root.tag == "testsuites" and len({test.get("name") for test in tests}) == 8
    assert all(test.get("classname") and float(test.get("time")) >= 0 for test in tests)
    verdicts = [{child.tag for child in test} - {"system-out", "system-err"} for test in tests]
    assert verdicts == [set(), {"failure"}, {"error"}, {"skipped"}] * 2
    assert ']]> <&" end' in "".join(tests[1].itertext())
