"""--shard splits work into parts that add up to the whole, and merge joins only such parts."""

import collections
import itertools
import json
import resource
import shutil
import subprocess

import pytest

from harness import ENVIRONMENT
from puppet import corpus, golden, puppet, statuses
from stores import VARIED, interrupt, leftovers, record, rows, runs

CHANGED = """
    def play(game):
        return ({**outcome, "d": 0} if game.seed % 2 else outcome for outcome in obey(game))
"""


def shards(work, count, *flags, **options):
    for i in range(1, count + 1):
        record(work, "--shard", f"{i}/{count}", "--db", f"{i}.db", *flags, **options)
    return [f"{i}.db" for i in range(1, count + 1)]


def refusal(work, *arguments):
    message = work.refused("merge", *arguments, "--db", "merged.db")
    assert leftovers(work, "merged.db") == 0
    return message


def assert_merges(work, *arguments, name="baseline"):
    result = work.json("merge", *arguments, "--db", "merged.db", "--replace")
    assert result["digest"] == runs(work)["baseline"][2]
    assert runs(work, "merged.db")[name] == runs(work)["baseline"]
    assert rows(work, name, "merged.db") == rows(work, "baseline")


def test_merging_in_any_order_gives_the_run_of_one_machine(work):
    record(work)
    paths = shards(work, 3)
    before = [(work.folder / path).read_bytes() for path in paths]
    for order in itertools.permutations(paths):
        assert_merges(work, *order)
    assert [(work.folder / path).read_bytes() for path in paths] == before
    query = "SELECT engine, shard, origin FROM runs"
    assert work.sql(query, db="merged.db") == work.sql(query)
    work.run("verify", "--db", "merged.db")
    work.run("replay", "baseline", "-e", puppet(work), "--db", "merged.db")


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 5, 14])
def test_any_number_of_shards_even_more_than_scenarios(work, count):
    record(work)
    paths = shards(work, count)
    for i, path in enumerate(paths):
        assert [row[0] for row in rows(work, "baseline", path)] == list(range(i, 12, count))
    assert_merges(work, *paths)


def test_shards_travel_as_exports_even_empty_ones(work):
    entries = ["id: a, count: 2, given: {roll: {d: 6}}"]
    record(work, entries=entries)
    for path in shards(work, 3, entries=entries):
        work.run("import", "-", "--db", "all.db", "--name", path,
                 feed=work.run("export", "baseline", "--db", path).stdout)
    assert "--run" in refusal(work, "all.db")
    assert_merges(work, "all.db", "--name", "joined", name="joined")


def test_more_stores_than_the_soft_limit_on_open_files(work):
    def limit():
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (16, hard))

    assert work.json("merge", *shards(work, 2) * 20, preexec_fn=limit)["shards"] == 2


def test_one_run_is_chosen_among_several(work):
    record(work)
    shards(work, 2, "--name", "other", "--seed", 1)
    paths = shards(work, 2)
    assert "--run among the shards' names: other, baseline" in refusal(work, *paths)
    assert "--run" in refusal(work, *paths, "--run", "absent")
    assert_merges(work, *paths, "--run", "baseline")
    assert "--replace" in work.refused("merge", *paths, "--run", "baseline", "--db", "merged.db")


def test_the_destination_may_be_among_the_stores(work):
    """As it is when `merge *.db --db merged.db` is run a second time."""
    record(work)
    paths = shards(work, 2)
    assert "missing: 2/2" in refusal(work, "1.db")
    assert "holds no shard" in refusal(work, "merged.db", "merged.db")
    for _ in range(2):
        assert_merges(work, *paths, "./merged.db")
    work.run("merge", *paths, "--db", "1.db", "--replace")
    assert rows(work, "baseline", "1.db") == rows(work, "baseline")


def test_a_missing_shard(work):
    shards(work, 4)
    assert '2 shards of "baseline" missing: 1/4, 3/4' in refusal(work, "4.db", "2.db", "2.db")
    assert "5.db: there is no store here" in refusal(work, "1.db", "5.db")
    work.write("empty.db", b"")
    assert "empty.db holds no shard" in refusal(work, "1.db", "empty.db")
    record(work, "--shard", "1/2000000000", "--db", "vast.db")
    assert "1999999999 shards" in refusal(work, "vast.db")


@pytest.mark.slow
@pytest.mark.parametrize("what, flags, entries, options", [
    ("seed", ["--seed", 1], VARIED, {}),
    ("corpus", ["--count", 2], VARIED, {}),
    ("corpus", [], [entry.replace("85", "86") for entry in VARIED], {}),
    ("engine", [], VARIED, {"version": "2"}),
    ("engine", [], VARIED, {"rules": ["r@2"]}),
    ("number of shards", ["--shard", "2/3"], VARIED, {}),
])
def test_a_shard_of_another_run(work, what, flags, entries, options):
    record(work, "--shard", "1/2", "--db", "1.db")
    work.run("record", corpus(work, *entries), "-e", puppet(work, **options), "--db", "2.db",
             *flags, *([] if "--shard" in flags else ["--shard", "2/2"]))
    for order in itertools.permutations(["1.db", "2.db"]):
        assert f"in 2.db was made with another {what} than shard 1/2" in refusal(work, *order)


def test_a_shard_of_another_command(work):
    record(work, "--shard", "1/2", "--db", "1.db")
    work.run("record", "corpus.yaml", "-e", puppet(work) + " --fast", "--shard", "2/2",
             "--db", "2.db")
    assert "another engine command" in refusal(work, "1.db", "2.db")


def test_a_shard_of_another_commit(work):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=no"]
    for i in (1, 2):
        for arguments in (["init"], ["commit", "--allow-empty", "-m", str(i)]):
            subprocess.run(git + arguments, cwd=work.folder, env=ENVIRONMENT, check=True)
        record(work, "--shard", f"{i}/2", "--db", f"{i}.db")
    assert "another commit" in refusal(work, "1.db", "2.db")


def test_a_shard_given_twice_must_agree_with_itself(work):
    record(work)
    paths = shards(work, 2)
    shutil.copy(work.folder / "1.db", work.folder / "copy.db")
    record(work, "--shard", "1/2", "--db", "changed.db", extra="def play(game): return {}")
    assert "differs from" in refusal(work, *paths, "changed.db")
    assert_merges(work, *paths, "copy.db")


def test_an_unfinished_shard(work):
    record(work, "--shard", "1/2", "--db", "1.db", entries=["id: a, count: 1000"])
    interrupt(work, "--shard", "2/2", db="2.db")
    assert '2.db: the run "baseline" is incomplete' in refusal(work, "1.db", "2.db")


@pytest.mark.parametrize("change, cause", [
    ("UPDATE trace_rows SET rule = 'x' WHERE number = 7",
     '2.db: trace 7 of the run "baseline" is damaged'),
    ("DELETE FROM trace_rows WHERE number = 7", '2.db: trace 7 of the run "baseline" is missing'),
    ("UPDATE run_rows SET digest = sum", "do not add up"),
])
def test_a_damaged_shard(work, change, cause):
    paths = shards(work, 2)
    work.sql(change, db="2.db")
    assert cause in refusal(work, *paths)


def test_an_entry_that_is_rejected_throughout_is_found_at_the_merge(work):
    paths = shards(work, 2, entries=["id: a, count: 2", "id: b, count: 4, given: {reject: never}"])
    assert "r/b was rejected" in refusal(work, *paths)


def test_a_shard_alone_never_passes_for_the_run(work):
    whole = record(work, "--name", "whole")
    part = record(work, "--name", "part", "--shard", "1/2")
    assert (part["status"], part["shard"], part["traces"]) == ("shard", "1/2", 6)
    assert part["digest"] != whole["digest"]
    work.run("import", "-", "--name", "copy", feed=work.run("export", "part").stdout)
    command = puppet(work)
    for name in ("part", "copy"):
        for arguments in (["replay", name, "-e", command], ["diff", "run:whole", f"run:{name}"],
                          ["diff", f"run:{name}", command]):
            assert "it is shard 1/2" in work.refused(*arguments)


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 13])
@pytest.mark.parametrize("command", ["replay", "diff"])
def test_the_parts_of_a_comparison_add_up(work, command, count):
    def tally(*flags):
        with work.start(*arguments, "-j", 1, "--json", *flags) as process:
            result = json.loads(process.communicate(timeout=300)[0])
        assert process.returncode == (result["differing"] > 0)
        assert result.get("shard") == (flags[1] if flags else None)
        return collections.Counter(scenarios=result["scenarios"], differing=result["differing"])

    record(work)
    changed = puppet(work, "changed", CHANGED)
    arguments = (["replay", "baseline", "-e", changed] if command == "replay"
                 else ["diff", puppet(work), changed, "corpus.yaml"])
    odd = sum(int(seed, 16) % 2 for seed, in work.sql("SELECT seed FROM traces"))
    parts = [tally("--shard", f"{i + 1}/{count}") for i in range(count)]
    assert sum(parts, collections.Counter()) == tally() == {"scenarios": 12, "differing": odd}
    assert [part["scenarios"] for part in parts] == [len(range(i, 12, count)) for i in range(count)]


@pytest.mark.parametrize("count", [2, 7])
def test_the_parts_of_a_check_add_up(work, count):
    path = golden(work, *(f"id: c{n}, given: {{say: {{x: {n}}}}}, expect: {{x: {{$not: 3}}}}"
                          for n in range(5)))
    arguments = ("check", path, "-e", puppet(work), "-j", 1)
    whole = list(statuses(work.json(*arguments, status=1)).items())
    for i in range(count):
        part = work.json(*arguments, "--shard", f"{i + 1}/{count}", status=int(i == 3 % count))
        assert list(statuses(part).items()) == whole[i::count]
    assert "in shard 1/2 alone" in work.run(*arguments, "--shard", "1/2").stdout
    work.refused(*arguments, "--shard", f"{count}/{count}", "--only", "absent")


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1/0", "1", "1/2/3", "a/b", "1/ 2"])
def test_a_malformed_shard(work, shard):
    assert "I from 1 to N" in work.refused("record", "--shard", shard)
