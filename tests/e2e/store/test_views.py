"""The store as the stock sqlite3 shell sees it."""

import ctypes
import json
import subprocess

import pytest

from engines import die
from harness import ROOT
from puppet import corpus, judge, puppet

DB = ".ruletrace/traces.db"


def shell(work, query):
    out = subprocess.run(["sqlite3", "-readonly", "-bail", "-json", DB], input=query, check=True,
                         cwd=work.folder, capture_output=True, encoding="utf-8").stdout
    return [tuple(row.values()) for row in json.loads(out or "[]")]


def saved_query(work, name):
    return shell(work, (ROOT / "db/queries" / f"{name}.sql").read_text())


@pytest.fixture
def stored(work):
    path = corpus(work, "id: a, given: {z: 1.0, é: 9223372036854775807, b: 1e21}, "
                        "steps: [{say: {x: 1}}, {roll: {e: 4}, sum: [6, 6]}]",
                  "id: b, given: {$each: [{}, {roll: {e: 1}, reject: too far}]}")
    work.recorded = work.json("record", path, "-e", puppet(work), "--name", "r1")
    [(seed,)] = shell(work, "SELECT seed FROM traces WHERE number = 0")
    work.e = die(int(seed, 16), 1, "e", 0, 1, 4)
    work.d = [die(int(seed, 16), 1, "d", n, 1, 6) for n in (0, 1)]
    return work


def test_runs_and_traces(stored):
    assert shell(stored, "SELECT name, status, engine, traces, digest FROM runs") == [
        ("r1", "complete", puppet(stored), 3, stored.recorded["digest"])]
    assert shell(stored, "SELECT run, number, rule, entry, entry_index, given, status, message "
                         "FROM traces ORDER BY number") == [
        ("r1", 0, "r", "a", 0, '{"b":1e+21,"z":1,"é":9223372036854775807}', "ok", None),
        ("r1", 1, "r", "b", 0, "{}", "ok", None),
        ("r1", 2, "r", "b", 1, '{"reject":"too far","roll":{"e":1}}', "rejected", "too far")]


def test_steps(stored):
    assert shell(stored, "SELECT run, number, step, input, outcome FROM steps ORDER BY 2, 3") == [
        ("r1", 0, 0, '{"say":{"x":1}}', '{"x":1}'),
        ("r1", 0, 1, '{"roll":{"e":4},"sum":[6,6]}', f'{{"e":{stored.e},"sum":{sum(stored.d)}}}'),
        ("r1", 1, 0, "{}", "{}"),
        ("r1", 2, 0, "{}", None)]


def test_draws(stored):
    assert shell(stored, "SELECT run, number, step, label, n, lo, hi, value FROM draws "
                         "ORDER BY 2, 3, 4, 5") == [
        ("r1", 0, 1, "d", 0, 1, 6, stored.d[0]), ("r1", 0, 1, "d", 1, 1, 6, stored.d[1]),
        ("r1", 0, 1, "e", 0, 1, 4, stored.e), ("r1", 2, 0, "e", 0, 1, 1, 1)]


def test_queries_on_traces(stored):
    assert saved_query(stored, "rejections") == [("r1", "r", "b", "rejected", "too far", 1)]
    assert saved_query(stored, "dice") == [("r1", "d", 1, 6, 2, sum(stored.d) / 2, 3.5),
                                           ("r1", "e", 1, 1, 1, 1, 1),
                                           ("r1", "e", 1, 4, 1, stored.e, 2.5)]
    for path in (ROOT / "db/queries").iterdir():
        saved_query(stored, path.stem)


def test_results(work):
    for x in (1, 1, 2):
        judge(work, f"given: {{say: {{x: {x}}}}}, expect: {{x: 1}}", "--db", DB, status=x - 1)
    assert shell(work, "SELECT check_id, engine, case_name, status FROM results") == [
        (n, puppet(work), "r/a", status)
        for n, status in enumerate(["passed", "passed", "failed"], 1)]
    [row] = saved_query(work, "changed-verdicts")
    assert (row[0], *row[3:]) == (3, "r/a", "passed", "failed")


def respect_permissions():
    """Root writes to read-only folders, unless it gives up that right before it runs a program."""
    pr_capbset_drop, cap_dac_override = 24, 1
    ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0)


def test_a_store_is_one_file_and_opens_from_a_read_only_folder(stored):
    store = stored.folder / DB
    assert list(store.parent.glob("traces*")) == [store]
    assert shell(stored, "PRAGMA journal_mode") == [("delete",)]
    before = store.read_bytes()
    store.chmod(0o444)
    store.parent.chmod(0o555)
    try:
        for arguments in ["runs"], ["show", "r1", 0], ["replay", "r1", "-e", puppet(stored)]:
            stored.run(*arguments, preexec_fn=respect_permissions)
        assert "traces.db" in stored.refused("delete", "r1", preexec_fn=respect_permissions)
        assert store.read_bytes() == before
    finally:
        store.parent.chmod(0o755)
