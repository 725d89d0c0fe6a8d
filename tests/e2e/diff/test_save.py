"""--save-cases: examples become golden cases that pass on OLD and fail on NEW."""

import pytest

from builds import Builds, changed
from puppet import statuses

ENTRY = "count: 40, given: {n: {$int: [0, 99]}}"
SAVE = "--save-cases", "saved.yaml"


def save(builds, *flags):
    """Saves every group, holds the cases to their promise, and returns the file."""
    names = [group["saved_as"] for group in builds.diff(*SAVE, *flags)["groups"]]
    passed = builds.work.json("check", "saved.yaml", "-e", builds.old, "-j", 1, "--require-exact")
    assert statuses(passed) == dict.fromkeys(names, "passed")
    assert {case["basis"] for case in passed["cases"]} == {"recorded"}
    failed = builds.work.json("check", "saved.yaml", "-e", builds.new, "-j", 1, status=1)
    assert failed["counts"]["failed"] == len(names)
    return (builds.work.folder / "saved.yaml").read_text()


def test_a_case_holds_the_shrunk_input_and_only_what_changed(work):
    old = "out.update(same=1, big=g.get('n', 0) > 50)"
    lines = save(Builds(work, old, changed(old, "50", "70"), ENTRY)).splitlines()
    assert lines[2].startswith("  - id: big-")
    assert lines[:2] + lines[3:] == ["rule: r", "cases:", "    basis: recorded", "    note: big",
                                     "    given: {\"n\": 51}", "    expect: {big: true}"]


@pytest.mark.slow
@pytest.mark.parametrize("old, new, claim", [
    ("out['x'] = chance('c', 1, 2)", "out['x'] = chance('c', 1, 4)", "chance: 1/2}"),
    ("out['x'] = roll('d', 1, 10**6)", "out['x'] = -roll('d', 1, 10**6)", "force: {d: ["),
    ("out['x'] = 1", "out['x'] = 1; roll('fx', 0, 9)", "dice: {}"),
    ("out['x'] = 1; roll('fx', 0, 9)", "out['x'] = 1", "force: {fx: ["),
    ("raise Rejected('no')", "pass", "rejected: true"),
    ("out['x'] = 1", "raise Rejected('no')", "expect: {x: 1}"),
    ("out['x'] = 1", "raise Failed('no')", "expect: {x: 1}"),
    ("pass", "out['x'] = 1", "expect: {x: {$absent: true}}"),
    ("out['x'] = [{'a': 1}]", "out['x'] = [{'a': 1, 'b': 2}]", "x: [{b: {$absent: true}}]"),
    ("out['x'] = [{'a': 1}]", "out['x'] = []", "x: [{a: 1}]"),
    ("out['x'] = {'$int': 1}", "out['x'] = {'$int': 2}", "$literal"),
    ("out['é: #'] = 'no'", "out['é: #'] = '010'", '{"é: #": "no"}'),
])
def test_each_kind_of_change_is_expressed(work, old, new, claim):
    assert claim in save(Builds(work, old, new, ENTRY))


def test_steps_are_kept(work):
    old = "state['t'] = out['t'] = state.get('t', 0) + step.get('add', 0)"
    builds = Builds(work, old, changed(old, "+", "|"), "steps: [{add: 1}, {}, {add: 1}, {add: 4}]")
    assert save(builds).endswith(
        "    steps:\n      - do: {add: 1}\n      - do: {add: 1}\n        expect: {t: 2}\n")


@pytest.mark.parametrize("flags", [("--ignore", "u[].id"), ("--field", "u[].hp"),
                                   ("--allow", "allow.yaml")])
def test_a_case_expects_nothing_of_what_is_ignored_or_declared(work, flags):
    work.write("allow.yaml", "allow: [{rule: r, fields: u.id, reason: Renumbered}]")
    old = "out['u'] = [{'id': V, 'hp': 9}, {'id': V, 'hp': V}]"
    builds = Builds(work, old.replace("V", "1"), old.replace("V", "2"), ENTRY)
    assert save(builds, *flags).endswith("expect: {u: [{}, {hp: 1}]}\n")


@pytest.mark.parametrize("old, new, title", [
    ("roll('a', 1, 6); roll('b', 1, 6)", "roll('b', 1, 6); roll('a', 1, 6)",
     "only draws: a is reordered: it now comes after b"),
    ("raise Failed('no')", "pass", "a crash on the old side only"),
])
def test_groups_that_no_case_can_express_are_listed(work, old, new, title):
    builds = Builds(work, old, new, "count: 3")
    assert builds.group(*SAVE).get("saved_as") is None
    assert f"no case can express group 1: {title}\nsaved 0 cases" in builds.text(*SAVE)
    assert not (work.folder / "saved.yaml").exists()


def test_a_file_is_added_to_and_saving_twice_adds_nothing(work):
    mine = b"# Mine\r\nrule: r\r\ncases: [{id: mine, expect: {x: 1}}]"
    path = work.write("saved.yaml", mine)
    builds = Builds(work, "out['x'] = 1", "out['x'] = 2", ENTRY)
    builds.diff(*SAVE)
    once = path.read_bytes()
    builds.diff(*SAVE)
    assert once.startswith(mine) and path.read_bytes() == once
    assert once.count(b"\n") == once.count(b"\r\n")
    assert work.json("check", path, "-e", builds.old)["counts"]["passed"] == 2


def test_what_cannot_be_saved_is_refused_and_no_file_is_harmed(work):
    builds = Builds(work, "out['x'] = 1", "out['x'] = 2", ENTRY)
    before = (work.folder / builds.corpus).read_bytes()
    for path, message in (builds.corpus, "golden file"), ("no/such.yaml", "no such folder"):
        assert message in work.refused(*builds.arguments(["--save-cases", path], False))
    assert (work.folder / builds.corpus).read_bytes() == before
    work.run("record", builds.corpus, "-e", builds.old, "--name", "old")
    assert "must be an engine" in work.refused("diff", builds.new, "run:old", *SAVE)


@pytest.mark.parametrize("rule, old, new", [("unit-capture", "chance", "surround"),
                                            ("gem-usage", "5.53", "5.54")])
def test_the_reference_editions(work, rule, old, new):
    old, new = f"ref:{rule}@{old}", f"ref:{rule}@{new}"
    result = work.json("diff", old, new, f"ref:{rule}", "--hunt", 0, *SAVE, status=1)
    count = len(result["groups"])
    assert work.json("check", "saved.yaml", "-e", old)["counts"]["passed"] == count
    assert work.json("check", "saved.yaml", "-e", new, status=1)["counts"]["failed"] == count
