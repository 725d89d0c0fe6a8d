"""A store of format 1 is read as it is, and is migrated only when its runs are changed."""

import resource

import pytest

from puppet import judge, puppet
from stores import ARMY, DB, copy_as_format_1, record, record_games, rows, runs

OLD = ("--db", "old.db")
VIEWS = ["SELECT * FROM runs WHERE name IN ('a', 'games')",
         "SELECT run, number, rule, entry, entry_index, seed, given, status, message, digest"
         " FROM traces WHERE run IN ('a', 'games')",
         "SELECT run, number, step, input, outcome FROM steps WHERE run IN ('a', 'games')",
         "SELECT * FROM draws WHERE run IN ('a', 'games')"]


@pytest.fixture
def old(work):
    record_games(work, 3, 40, "--name", "games")
    record(work, "--name", "spare")
    record(work, "--name", "a")
    copy_as_format_1(work, "old.db")
    return work


def format_of(work):
    return work.sql("PRAGMA user_version", db="old.db")[0][0]


def views(work):
    return [work.sql(query, db="old.db") for query in VIEWS]


def test_reading_changes_no_byte(old):
    before = (old.folder / "old.db").read_bytes()
    for arguments in (["runs"], ["verify"], ["show", "games", 1], ["export", "games"],
                      ["diff", "run:a", "run:spare"]):
        assert old.run(*arguments, *OLD).stdout == old.run(*arguments).stdout
    record(old, "--name", "a", "--resume", *OLD)
    old.run("replay", "games", "-e", puppet(old, extra=ARMY), *OLD)
    assert "no run named" in old.refused("delete", "absent", *OLD)
    assert "already has" in old.refused("import", "-", *OLD, feed=old.run("export", "a").stdout)
    assert (old.folder / "old.db").read_bytes() == before


def test_keeping_a_result_does_not_migrate(old):
    judge(old, "given: {say: {x: 1}}, expect: {x: 1}", *OLD)
    assert (format_of(old), old.sql("SELECT count(*) FROM results", db="old.db")) == (1, [(1,)])


@pytest.mark.slow
@pytest.mark.parametrize("task", ["record", "resume", "delete"])
def test_changing_a_run_migrates_and_loses_nothing(old, task):
    old.sql("INSERT INTO memo_rows VALUES ('k', '1')", db="old.db")
    before = views(old)
    if task == "resume":
        old.sql("UPDATE run_rows SET status = 'incomplete', digest = NULL WHERE name = 'spare'",
                db="old.db")
    if task == "delete":
        old.run("delete", "spare", *OLD)
    else:
        record(old, "--name", "spare", "--resume" if task == "resume" else "--replace", *OLD)
        assert runs(old, "old.db") == runs(old)
    assert (format_of(old), views(old)) == (3, before)
    assert old.sql("SELECT * FROM memo_rows", db="old.db") == [("k", "1")]
    for name in ("a", "games"):
        assert rows(old, name, "old.db") == rows(old, name, DB)
    old.run("verify", *OLD)
    old.sql("UPDATE run_rows SET logged = 1 WHERE name = 'a'", db="old.db")
    old.run("verify", *OLD, status=1)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["played = ''", "played = replace(played, '50', '51')",
                                    "cuts = replace(cuts, '[1]', '[2]')"])
def test_damage_is_still_damage_afterwards(old, change):
    old.sql(f"UPDATE trace_rows SET {change} WHERE entry = 'games' AND number = 1", db="old.db")
    before = old.json("verify", *OLD, status=1)["damage"]
    assert [(entry["run"], entry["number"]) for entry in before] == [("games", 1)]
    old.run("delete", "spare", *OLD)
    assert old.json("verify", *OLD, status=1)["damage"] == before


def test_a_migration_that_does_not_fit_changes_nothing(old):
    before = views(old)
    assert "old.db" in old.refused(
        "delete", "spare", *OLD,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000)))
    old.run("verify", "spare", *OLD)
    assert (format_of(old), views(old)) == (1, before)
