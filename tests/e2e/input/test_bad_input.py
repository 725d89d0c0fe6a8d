"""A bad file, flag or store is exit 2, with one message that says where and why."""

import pytest

from puppet import corpus, golden, puppet


def assert_placed(message, name, text, cause):
    """The sign ^ in `text` stands before the place of the fault."""
    before = text[:text.index("^")].split("\n")
    assert f"{name}:{len(before)}:{len(before[-1]) + 1}: " in message
    assert cause in message and message.count("\n") == 1


@pytest.mark.parametrize("case, cause", [
    ("{id: a, expect: {x: 1}, ^expect: {x: 2}}", 'duplicate key "expect"'),
    ("{id: a, ^expcet: {x: 1}}", 'did you mean "expect"'),
    ("{id: é, ^gievn: {}}", 'did you mean "given"'),
    ("^{expect: {x: 1}}", 'needs the key "id"'),
    ("^{id: a}", "expects nothing"),
    ("^{id: a, rejected: false}", "expects nothing"),
    ("^{id: a, force: {d: [1]}}", "expects nothing"),
    ("{id: a, expect: ^{}}", "expects nothing"),
    ("{id: a, expect: {x: {^$betwen: [1, 2]}}}", 'did you mean "$between"'),
    ("{id: a, expect: {x: {$between: ^[2, 1]}}}", "backwards"),
    ("{id: a, expect: {x: {^$not: 1, y: 2}}}", "only key"),
    ("{id: a, expect: {x: ^.nan}}", "NaN"),
    ("{id: a, given: {x: {^$int: [1, 2]}}, dice: {}}", "belongs in a corpus"),
    ("{id: a, given: ^[1], dice: {}}", "must be a map"),
    ("{id: a, basis: ^guessed, dice: {}}", "unknown basis"),
    ("{id: a, seed: ^-1, dice: {}}", "seed must be"),
    ("{id: a, seed: ^18446744073709551616, dice: {}}", "seed must be"),
    ("{id: a, dice: {d: [^1.5]}}", "whole number"),
    ("{id: a, steps: [{}], rejected: ^true}", "stands on a step"),
    ("{id: a, steps: [{rejected: true}, ^{expect: {x: 1}}]}", "never runs"),
    ("{id: a, outcomes: [{expect: {x: 1}, chance: ^1/0}]}", "a chance"),
    ("{id: a, outcomes: [{expect: {x: 1}, chance: ^25}]}", "at most 1"),
    ("{id: a, dice: {}}\n- ^{id: a, dice: {}}", "duplicate case r/a"),
    ("&loop [^*loop]", "alias"),
    ("{id: a^]", "expected"),
])
def test_golden_files(work, case, cause):
    text = f"rule: r\ncases:\n- {case}\n"
    work.write("g.yaml", text.replace("^", ""))
    message = work.refused("check", "g.yaml", "-e", puppet(work), "--junit", "j", "--db", "x.db")
    assert_placed(message, "g.yaml", text, cause)
    assert sorted(path.name for path in work.folder.iterdir()) == ["g.yaml", "puppet.py"]


@pytest.mark.parametrize("entry, cause", [
    ("{id: a, ^cuont: 2}", 'did you mean "count"'),
    ("{id: a, count: ^0}", "whole number from 1"),
    ("{id: a, given: {x: {^$itn: [1, 2]}}}", "unknown operator"),
    ("{id: a, given: {x: {$int: ^[2, 1]}}}", "backwards"),
    ("{id: a, given: {x: {$int: ^[1, 2.5]}}}", "whole numbers"),
    ("{id: a, given: {x: {$bool: ^10}}}", "from 0 to 1"),
    ("{id: a, given: {x: {$each: ^[]}}}", "nothing to choose from"),
    ("{id: a, given: {x: {^$between: [1, 2]}}}", "belongs in an expectation"),
    ("{id: a, given: {x: {$list: ^{min: 3, max: 3, unique: true, of: {$bool: 0.5}}}}}", "too few"),
    ("{id: a, steps: ^[]}", "steps must be a list of 1 to"),
    ("{id: a}\n- ^{id: a}", "duplicate"),
])
def test_corpora(work, entry, cause):
    text = f"rule: r\nscenarios:\n- {entry}\n"
    work.write("c.yaml", text.replace("^", ""))
    assert_placed(work.refused("record", "c.yaml", "-e", puppet(work)), "c.yaml", text, cause)
    assert not (work.folder / ".ruletrace").exists()


@pytest.mark.parametrize("text, cause", [
    ("^engine: {a: b}", 'did you mean "engines"'),
    ("engines: ^[a]", "map"),
    ("db: ^[a]", "text"),
])
def test_project_files(work, text, cause):
    work.write("ruletrace.yaml", text.replace("^", ""))
    for arguments in ("check", "check ref:gem-usage -e ref:gem-usage", "record", "runs", "replay",
                      "odds gem-usage -e ref:gem-usage"):
        assert_placed(work.refused(*arguments.split()), "ruletrace.yaml", text, cause)


@pytest.mark.parametrize("arguments, cause", [
    ("chekc", '"check"'),
    ("check --jso", "--json"),
    ("check --only", "--only"),
    ("check --replace", "--replace"),
    ("check --basis documneted", "documented"),
    ("check -j 0", "1 to 256"),
    ("check --timeout 0", "--timeout"),
    ("check --timeout nan", "--timeout"),
    ("check --shard 0/2", "--shard"),
    ("check --shard 3/2", "--shard"),
    ("check missing.yaml -e ref:gem-usage", "missing.yaml"),
    ("check ref:gem-usage -e ref:gem-usgae", '"gem-usage"'),
    ("check ref:gem-usage -e ref:gem-usage@9", "5.54"),
    ("record --seed -1", "--seed"),
    ("record --seed 18446744073709551616", "--seed"),
    ("record --count 0", "--count"),
    ("record ref:gem-usage -e ref:attack-groups", "gem-usage"),
    ("odds", "RULE"),
    ("show", "RUN"),
    ("show a x", "not the number"),
    ("delete a b", "RUN"),
    ("runs --db missing.db", "missing.db"),
    ("delete a --db missing.db", "missing.db"),
])
def test_flags(work, arguments, cause):
    assert cause in work.refused(*arguments.split())
    assert not (work.folder / "missing.db").exists()


def spoil_text(work):
    work.write("x.db", "not a database\n" * 100)


def spoil_foreign(work):
    (work.folder / "x.db").unlink()
    work.sql("CREATE TABLE saves (name)", db="x.db")


def spoil_newer(work):
    work.sql("PRAGMA user_version = 999", db="x.db")


def spoil_truncated(work):
    work.write("x.db", (work.folder / "x.db").read_bytes()[:20000])


@pytest.mark.parametrize("spoil", [spoil_text, spoil_foreign, spoil_newer, spoil_truncated])
def test_a_bad_store_is_refused_and_left_as_it_is(work, spoil):
    command, path = puppet(work), corpus(work, "id: a")
    work.run("record", path, "-e", command, "--name", "a", "--db", "x.db")
    spoil(work)
    before = (work.folder / "x.db").read_bytes()
    for arguments in (["runs"], ["show", "a"], ["delete", "a"], ["replay", "a", "-e", command],
                      ["record", path, "-e", command],
                      ["check", golden(work, "id: a, dice: {}"), "-e", command]):
        assert "x.db" in work.refused(*arguments, "--db", "x.db")
    assert (work.folder / "x.db").read_bytes() == before


@pytest.mark.parametrize("damage", [
    "UPDATE trace_rows SET played = '[' WHERE number = 1",
    "UPDATE trace_rows SET given = '{\"x\":1}' WHERE number = 1",
    "DELETE FROM trace_rows WHERE number = 1",
    "DELETE FROM trace_rows WHERE number = 2",
])
def test_a_damaged_run_is_never_taken_for_the_engines_fault_or_for_a_pass(work, damage):
    work.run("record", corpus(work, "id: a, count: 3"), "-e", puppet(work), "--name", "a")
    work.sql(damage)
    work.refused("replay", "a", "-e", puppet(work))


def test_a_report_that_cannot_be_written_is_exit_2(work):
    check = ("check", golden(work, "id: a, dice: {}"), "-e", puppet(work))
    assert "cases.yaml/j.xml" in work.run(*check, "--junit", "cases.yaml/j.xml", status=2).stderr
    with open("/dev/full", "w") as full:
        work.run(*check, stdout=full, status=2)
