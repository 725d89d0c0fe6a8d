"""Whatever befalls the program or the disk, a complete run survives whole, and a file that is not
a store of ours is left as it was."""

import os
import random
import resource
import shutil
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from harness import ENVIRONMENT, PROGRAM, Workspace
from puppet import puppet
from stores import DB, copy_as_format_1, leftovers, record, record_games, runs

ENGINE = ("-e", "ref:attack-groups", "-j", 1)
RECORD = ("record", "groups.yaml", *ENGINE)
NOBODY = 65534


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A store with the runs "kept" and "old", and elsewhere the run "new" and its export."""
    work = Workspace(tmp_path_factory.mktemp("original"))
    work.write("groups.yaml", """
        rule: attack-groups
        scenarios:
          - {id: a, count: 1000, given: {units: {$int: [0, 60]}, sn-number-attack-groups: 5}}
    """)
    work.run(*RECORD, "--name", "kept", "--seed", 1, "--count", 100)
    work.run(*RECORD, "--name", "old", "--seed", 2)
    work.run(*RECORD, "--name", "new", "--db", "new.db")
    work.run("export", "new", "--db", "new.db", "-o", "new.jsonl")
    return work


@pytest.fixture
def stored(work, original):
    shutil.copytree(original.folder, work.folder, dirs_exist_ok=True)
    return work


def verified(work, db=DB):
    return {run["name"]: (run["status"], run["traces"], run["digest"])
            for run in work.json("verify", "--db", db)["runs"]}


def kill(work, arguments, chance, seconds):
    """Half of the moments are spread over the time that the command takes. Transactions are a small
    part of that, so the others come just after one is seen to begin."""
    journal = work.folder / f"{DB}-journal"
    transactions, share = chance.choice([0, 0, 0, 1, 2, 3]), chance.random()
    with work.start(*arguments) as process:
        was_open, left = False, transactions
        while left and process.poll() is None:
            is_open = journal.exists()
            left -= is_open and not was_open
            was_open = is_open
            time.sleep(0.0001)
        time.sleep(share * (0.002 if transactions else seconds))
        process.kill()
    assert process.returncode in (0, -9)
    return process.returncode != 0


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("task", ["record", "replace", "import", "delete"])
def test_kill_9_at_fifty_moments(stored, task):
    arguments = {"record": (*RECORD, "--name", "new"),
                 "replace": (*RECORD, "--name", "old", "--replace"),
                 "import": ("import", "new.jsonl"),
                 "delete": ("delete", "old")}[task]
    before, new = verified(stored), runs(stored, "new.db")["new"]
    after = {"replace": {**before, "old": new},
             "delete": {"kept": before["kept"]}}.get(task, {**before, "new": new})
    store = stored.folder / DB
    pristine = store.read_bytes()
    began = time.monotonic()
    stored.run(*arguments)
    seconds = time.monotonic() - began
    chance, killed = random.Random(task), 0
    for moment in range(50):
        (stored.folder / f"{DB}-journal").unlink(missing_ok=True)
        store.write_bytes(pristine)
        killed += kill(stored, arguments, chance, seconds)
        found = verified(stored)
        if task == "record" and found.get("new", new)[0] == "incomplete":
            del found["new"]
        assert found in (before, after), moment
        if found == before:
            stored.run(*arguments, *["--resume"] * (arguments[0] == "record"))
            assert verified(stored) == after, moment
            assert leftovers(stored) == sum(2 + run[1] for run in after.values()), moment
    assert killed > 0


@pytest.mark.slow
@pytest.mark.plain_build
def test_kill_9_during_a_migration(stored):
    record_games(stored, 8, 200, "--name", "games")
    copy_as_format_1(stored, "old.db")
    store, before = stored.folder / DB, verified(stored)
    pristine = (stored.folder / "old.db").read_bytes()
    after = {name: run for name, run in before.items() if name != "old"}
    store.write_bytes(pristine)
    began = time.monotonic()
    stored.run("delete", "old")
    seconds = time.monotonic() - began
    chance, cut_short = random.Random(0), 0
    for moment in range(25):
        (stored.folder / f"{DB}-journal").unlink(missing_ok=True)
        store.write_bytes(pristine)
        kill(stored, ("delete", "old"), chance, seconds)
        had_begun = (stored.folder / f"{DB}-journal").exists()
        found = verified(stored), stored.sql("PRAGMA user_version")
        assert found in ((before, [(1,)]), (after, [(3,)])), moment
        cut_short += had_begun and found[0] == before
    assert cut_short > 0


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow
@pytest.mark.parametrize("share", [0, 0.5, 1, 1.3])
@pytest.mark.parametrize("task", ["record", "replace", "import", "merge"])
def test_a_limit_on_the_size_of_files(stored, task, share):
    arguments = {"record": (*RECORD, "--name", "new", "--resume"),
                 "replace": (*RECORD, "--name", "old", "--replace", "--resume"),
                 "import": ("import", "new.jsonl"),
                 "merge": ("merge", "new.db")}[task]
    before = verified(stored)
    size = int((stored.folder / DB).stat().st_size * share)
    assert "traces.db" in stored.refused(*arguments, preexec_fn=room_for(size))
    assert {name: run for name, run in verified(stored).items() if run[0] != "incomplete"} == before
    stored.run(*arguments)
    name = "old" if task == "replace" else "new"
    assert verified(stored) == {**before, name: runs(stored, "new.db")["new"]}


def test_an_export_that_does_not_fit_leaves_the_last_one(stored):
    before = {path: path.read_bytes() for path in stored.folder.glob("*json*")}
    message = stored.refused("export", "old", "-o", "new.jsonl", preexec_fn=room_for(100000))
    assert "cannot write" in message and "new.jsonl" in message
    assert {path: path.read_bytes() for path in stored.folder.glob("*json*")} == before


@pytest.mark.needs("unshare")
def test_a_full_file_system(stored):
    """It is mounted in a private namespace, so it goes away with the shell."""
    def in_small_disk(script):
        size = (stored.folder / DB).stat().st_size + 200000
        return subprocess.run(
            ["unshare", "--map-root-user", "--mount", "sh", "-c",
             f"mount -t tmpfs -o size={size} tmpfs small || exit; {script}"],
            cwd=stored.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=300)

    (stored.folder / "small").mkdir()
    if in_small_disk("true").returncode:
        pytest.skip("mounting is not allowed here, so only a limit on file size is tested")
    result = in_small_disk(f"""
        cp {DB} small/a.db
        ruletrace {' '.join(map(str, RECORD))} --name new --db small/a.db
        echo $?; cp small/* .
    """)
    assert result.stdout == "2\n" and "disk is full" in result.stderr
    before = verified(stored)
    assert verified(stored, "a.db").items() >= before.items()
    stored.run(*RECORD, "--name", "new", "--db", "a.db", "--resume")
    assert verified(stored, "a.db") == {**before, **runs(stored, "new.db")}


def test_sixteen_writers_create_one_store_while_others_read(stored):
    db, new = "shared/fresh.db", runs(stored, "new.db")["new"]
    ways = [(*RECORD, "--timeout", 250), ("import", "new.jsonl"), ("merge", "new.db")]
    writers = [stored.start(*ways[n % 3], "--name", n, "--db", db) for n in range(16)]
    try:
        while any(writer.poll() is None for writer in writers):
            done = [name for name, run in runs(stored, db).items() if run[0] == "complete"
                    ] if (stored.folder / db).exists() else []
            if done:
                stored.run("verify", "--db", db)
                stored.run("replay", done[-1], *ENGINE, "--timeout", 250, "--db", db)
            time.sleep(0.01)
    finally:
        errors = [writer.communicate(timeout=300)[1] for writer in writers]
    assert [writer.returncode for writer in writers] == [0] * 16, errors
    assert verified(stored, db) == {str(n): new for n in range(16)}
    assert os.listdir(stored.folder / "shared") == ["fresh.db"]


def test_a_store_that_a_viewer_holds_open_in_wal_mode(stored):
    viewer = sqlite3.connect(stored.folder / DB)
    viewer.executescript("PRAGMA journal_mode = WAL; SELECT * FROM runs")
    stored.run(*RECORD, "--name", "new")
    [(pages,)] = viewer.execute("PRAGMA page_count").fetchall()
    assert (stored.folder / DB).stat().st_size < pages * 16384
    (stored.folder / "link.db").symlink_to(DB)
    assert list(verified(stored)) == list(verified(stored, "link.db")) == ["kept", "old", "new"]
    viewer.close()
    stored.write("bad.db", (stored.folder / DB).read_bytes()[:-1])
    assert "truncated" in stored.refused("verify", "--db", "bad.db")


def test_a_read_only_folder(stored):
    """Root may write anywhere, so it runs as nobody, in a folder that nobody can reach."""
    user = dict(user=NOBODY, group=NOBODY, extra_groups=[]) if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        for path in (PROGRAM, stored.folder / DB, stored.folder / "new.jsonl"):
            Path(shutil.copy(path, folder)).chmod(0o555)
        folder.chmod(0o555)
        options = dict(cwd=folder, executable=folder / PROGRAM.name, **user)
        before = {path: path.read_bytes() for path in folder.iterdir()}
        for arguments in (["runs"], ["verify"], ["show", "old", 999], ["export", "kept"],
                          ["diff", "run:old", "run:old"]):
            assert (stored.run(*arguments, "--db", "traces.db", **options).stdout
                    == stored.run(*arguments).stdout)
        for mode in (0o444, 0o666):  # even a writable file needs a journal beside it
            (folder / "traces.db").chmod(mode)
            for arguments in (["import", "new.jsonl"], ["delete", "old"]):
                assert "read-only" in stored.refused(*arguments, "--db", "traces.db", **options)
        assert "absent.db" in stored.refused("import", "new.jsonl", "--db", "absent.db", **options)
        assert {path: path.read_bytes() for path in folder.iterdir()} == before


def assert_refused_and_untouched(work, cause):
    """Of bad.db, by every command that opens a store."""
    record(work, "--db", "good.db", "--replace", entries=["id: a"])
    work.run("export", "baseline", "--db", "good.db", "-o", "good.jsonl")
    before = {path: path.read_bytes() for path in work.folder.glob("bad.db*")}
    command = puppet(work)
    for arguments in (["runs"], ["verify"], ["show", "old"], ["export", "old"], ["delete", "old"],
                      ["replay", "old", "-e", command], ["import", "good.jsonl"],
                      ["merge", "good.db"], ["record", "corpus.yaml", "-e", command, "--resume"]):
        message = work.refused(*arguments, "--db", "bad.db")
        assert "bad.db" in message and cause in message, arguments
    assert cause in work.refused("merge", "bad.db", "--db", "good.db")
    assert {path: path.read_bytes() for path in work.folder.glob("bad.db*")} == before


@pytest.mark.parametrize("size, cause", [(1, "not a ruletrace store"), (50, "truncated"),
                                         (16384, "truncated"), (-16384, "truncated"),
                                         (-1, "truncated")])
def test_a_truncated_file(stored, size, cause):
    stored.write("bad.db", (stored.folder / DB).read_bytes()[:size])
    assert_refused_and_untouched(stored, cause)


@pytest.mark.parametrize("script", [
    "CREATE TABLE runs (name)",
    "PRAGMA user_version = 1",
    "PRAGMA application_id = 7; PRAGMA user_version = 1; CREATE TABLE t (x)",
    "PRAGMA journal_mode = WAL; CREATE TABLE t (x)",
])
def test_the_sqlite_file_of_another_program(work, script):
    connection = sqlite3.connect(work.folder / "bad.db")
    connection.executescript(script)
    connection.close()
    assert_refused_and_untouched(work, "not a ruletrace store")


def test_a_file_that_is_no_database(work):
    work.write("bad.db", "name,score\n" * 100)
    assert_refused_and_untouched(work, "not a ruletrace store")


def test_a_store_from_a_newer_release(work):
    record(work, "--name", "old", "--db", "bad.db")
    [(newest,)] = work.sql("PRAGMA user_version", db="bad.db")
    work.sql(f"PRAGMA user_version = {newest + 1}", db="bad.db")
    assert_refused_and_untouched(work, f"from a newer ruletrace (format {newest + 1},")
