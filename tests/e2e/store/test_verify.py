"""verify names what is damaged, and no other command takes damage for an engine's fault."""

import pytest

from puppet import SHORT_TIMEOUT, corpus, puppet
from stores import DB, record

OF_B = "run_id = (SELECT id FROM run_rows WHERE name = 'b')"
PAGE_BYTES = 16384


@pytest.fixture
def stored(work):
    record(work, "--name", "a")
    work.run("import", "-", "--name", "b", feed=work.run("export", "a").stdout)
    return work


def damage(work, *arguments):
    result = work.json("verify", *arguments, status=1)
    assert result["ok"] is False
    return [(entry.get("run"), entry.get("number")) for entry in result["damage"]]


def assert_nobody_is_blamed(work, cause):
    command = puppet(work)
    for arguments in (["replay", "b", "-e", command], ["diff", "run:b", "run:a"],
                      ["diff", "run:b", command], ["export", "b", "-o", "b.jsonl"]):
        assert cause in work.refused(*arguments), arguments
    assert not list(work.folder.glob("*.jsonl*"))


def test_a_sound_store_passes_and_is_not_written(stored):
    before = (stored.folder / DB).read_bytes()
    result = stored.json("verify")
    assert (result["ok"], result["damage"]) == (True, [])
    assert [(run["name"], run["traces"], run["damaged"]) for run in result["runs"]] == [
        ("a", 12, 0), ("b", 12, 0)]
    assert stored.run("verify").stdout.endswith("ok: every digest is right\n")
    assert (stored.folder / DB).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("number, change", [
    (3, "rule = 'other'"),
    (3, "entry = 'other'"),
    (3, "entry_index = 77"),
    (3, "seed = '0000000000000000'"),
    (3, "seed = 'no hex'"),
    (0, "given = replace(given, '1000', '1001')"),
    (3, "given = ''"),
    (3, "steps = '[{}]'"),
    (3, "status = 'rejected'"),
    (3, "status = 'timed-out'"),
    (11, "played = '[]'"),
    (3, "played = substr(played, 1, 20)"),
    (3, "played = CAST(x'ff00fe' AS TEXT)"),
    (3, "digest = '0123456789abcdef'"),
    (7, "cuts = replace(cuts, '85', '86')"),
    (7, "cuts = NULL"),
    (9, "message = 'no such mode'"),
    (9, "seal = NULL"),
])
def test_a_changed_trace(stored, number, change):
    stored.sql(f"UPDATE trace_rows SET {change} WHERE {OF_B} AND number = ?", number)
    cause = f'trace {number} of the run "b" is damaged'
    assert damage(stored) == [("b", number)]
    assert cause in stored.run("verify", status=1).stdout
    assert cause in stored.refused("show", "b", number)
    assert cause in stored.refused("diff", "run:a", "run:b")
    assert_nobody_is_blamed(stored, cause)
    stored.run("verify", "a")


@pytest.mark.parametrize("numbers", [[0], [5], [11], [4, 5, 6], list(range(12))])
def test_missing_traces(stored, numbers):
    stored.sql(f"DELETE FROM trace_rows WHERE {OF_B} AND number BETWEEN ? AND ?",
               numbers[0], numbers[-1])
    assert damage(stored) == [("b", numbers[0])]
    assert ("some that follow" in stored.run("verify", status=1).stdout) is (len(numbers) > 1)
    assert_nobody_is_blamed(stored, 'the run "b" is')


def test_a_trace_missing_from_the_new_side_of_a_diff(stored):
    stored.sql(f"DELETE FROM trace_rows WHERE {OF_B} AND number = 5")
    assert 'the run "b" is' in stored.refused("diff", "run:a", "run:b")


@pytest.mark.parametrize("change", [
    "UPDATE run_rows SET digest = '0123456789abcdef' WHERE name = 'b'",
    "UPDATE run_rows SET sum = '0123456789abcdef' WHERE name = 'b'",
    "UPDATE run_rows SET traces = 11 WHERE name = 'b'",
    "UPDATE run_rows SET total = 11 WHERE name = 'b'",
    # A trace that is sound in itself, in the place of another.
    "UPDATE trace_rows SET (entry_index, seed, given, played, digest) = (SELECT entry_index, seed,"
    f" given, played, digest FROM trace_rows WHERE number = 2) WHERE {OF_B} AND number = 3",
])
def test_a_run_that_does_not_add_up(stored, change):
    stored.sql(change)
    assert damage(stored) == [("b", None)]
    for arguments in (["replay", "b", "-e", puppet(stored)], ["export", "b", "-o", "b.jsonl"]):
        assert 'the run "b" is damaged' in stored.refused(*arguments)


@pytest.mark.parametrize("change", ["UPDATE origin_rows SET origin = '{'",
                                    "UPDATE origin_rows SET origin = '{}'",
                                    "UPDATE origin_rows SET checksum = NULL",
                                    "DELETE FROM origin_rows"])
def test_a_damaged_origin(stored, change):
    stored.sql(f"{change} WHERE {OF_B}")
    assert damage(stored) == [("b", None)]
    assert "how it was made" in stored.refused("export", "b")


@pytest.mark.parametrize("change", [
    "logged = 1", "engine = 'other'", "created = '2001'", "status = 'incomplete'",
    "shard_index = 7", "checksum = NULL"])
def test_a_damaged_header(stored, change):
    stored.sql(f"UPDATE run_rows SET {change} WHERE name = 'b'")
    cause = 'the run "b" is damaged: its header'
    assert damage(stored) == damage(stored, "b") == [("b", None)]
    assert_nobody_is_blamed(stored, cause)
    assert cause in stored.refused("replay", "-e", puppet(stored))
    assert 'the run "b" is damaged' in stored.run("runs").stdout
    stored.run("delete", "b")
    stored.run("verify")


def test_damage_does_not_stop_the_search(stored):
    stored.sql("UPDATE trace_rows SET rule = 'x' WHERE number IN (2, 10)")
    assert damage(stored) == [("a", 2), ("a", 10), ("b", 2), ("b", 10)]
    assert damage(stored, "b") == [("b", 2), ("b", 10)]


def test_much_damage_is_counted_but_not_all_listed(work):
    record(work, entries=["id: a, count: 50"])
    work.sql("UPDATE trace_rows SET rule = 'x'")
    result = work.json("verify", status=1)
    assert (len(result["damage"]), result["runs"][0]["damaged"]) == (20, 50)


def test_a_flipped_bit_in_the_file(stored):
    record(stored, "--name", "c", entries=["id: a, given: {n: {$each: [1, 2, 31415926]}}"])
    path = stored.folder / DB
    path.write_bytes(path.read_bytes().replace(b'{"n":31415926}', b'{"n":31415927}'))
    assert damage(stored) == [("c", 2)]


@pytest.mark.parametrize("shard, stride", [("1/1", 1), ("2/3", 3)])
def test_a_lost_page(work, shard, stride):
    """Only the first trace on the page is named, and the traces after the page are still read."""
    record(work, "--shard", shard,
           entries=[f"id: a, count: {300 * stride}, given: {{pad: {'x' * 500}}}"])
    traces = work.sql("SELECT number, digest FROM traces ORDER BY number")
    work.sql("UPDATE trace_rows SET rule = 'x' WHERE number = ?", traces[-1][0])
    path = work.folder / DB
    data = path.read_bytes()
    pages = [data[at:at + PAGE_BYTES] for at in range(0, len(data), PAGE_BYTES)]
    leaves = [page for page in pages if page[0] == 0x0a and b"x" * 500 in page]
    page = next(page for page in leaves
                if any(digest.encode() in page for _, digest in traces[150:153]))
    first = next(number for number, digest in traces if digest.encode() in page)
    path.write_bytes(data.replace(page, bytes(PAGE_BYTES)))
    assert damage(work) == [("baseline", first), ("baseline", traces[-1][0]), (None, None)]
    if stride == 1:
        assert "damaged" in work.refused("replay", "baseline", "-e", puppet(work))


@pytest.mark.slow
def test_shards_and_incomplete_runs_are_verified_as_far_as_they_go(work):
    record(work, "--name", "part", "--shard", "2/3")
    work.run("record", corpus(work, "id: a, given: {hang: {$each: [0, 1, 0]}}"), "-j", 1,
             "-e", puppet(work), "--name", "cut", *SHORT_TIMEOUT, status=1)
    assert [run["status"] for run in work.json("verify")["runs"]] == ["shard", "incomplete"]
    work.sql("DELETE FROM trace_rows WHERE number IN (2, 4)")
    assert damage(work) == [("part", 4), ("cut", None)]


def test_nothing_to_verify_is_exit_2(stored):
    assert 'no run named "c"' in stored.refused("verify", "a", "c")
    assert "no store here" in stored.refused("verify", "--db", "absent.db")
    stored.run("delete", "a")
    stored.run("delete", "b")
    assert "no run to verify" in stored.refused("verify")
