"""record --resume finishes an interrupted run as it would have been, or says why it cannot."""

import subprocess

import pytest

from puppet import SHORT_TIMEOUT, corpus, puppet, wait_until
from stores import DAWDLES, VARIED, interrupt, json_lines, record, rows, runs

ENTRIES = (*VARIED, "id: many, count: 488, given: {roll: {d: 1000}}")
TOTAL = 500


@pytest.fixture
def work(work):
    corpus(work, *ENTRIES)
    return work


def resume(work, *flags, extra="", status=0):
    return work.json("record", "--resume", "-e", puppet(work, extra=extra), "-j", 1, *flags,
                     status=status)


def assert_as_if_never_stopped(work, *flags):
    record(work, "--db", "whole.db", *flags, entries=ENTRIES)
    assert runs(work) == runs(work, "whole.db")
    assert rows(work, "baseline") == rows(work, "baseline", "whole.db")
    work.run("verify")


@pytest.mark.slow
@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_only_what_is_missing_is_run(work, how):
    kept = interrupt(work, how=how)
    assert runs(work) == {"baseline": ("incomplete", kept, None)} and 0 < kept < TOTAL
    assert "--resume" in work.refused("record", "corpus.yaml", "-e", puppet(work))
    counts = "def play(game): open('asked', 'a').write('.'); return obey(game)"
    result = resume(work, "corpus.yaml", "--recheck", 1, extra=counts)
    assert (result["traces"], result["rejected"]) == (TOTAL, 1)
    assert (work.folder / "asked").stat().st_size == TOTAL - kept + 5 * result["rechecked"]
    assert_as_if_never_stopped(work)


@pytest.mark.slow
def test_twice_interrupted(work):
    first = interrupt(work)
    work.write("slow", "")
    with work.start("record", "--resume", "-e", puppet(work, extra=DAWDLES), "-j", 1,
                    "--timeout", 600) as process:
        try:
            wait_until(lambda: runs(work)["baseline"][1] > first)
        finally:
            process.kill()
    resume(work)
    assert_as_if_never_stopped(work)


def test_the_run_remembers_its_corpus_seed_count_and_shard(work):
    flags = ("--seed", 2**64 - 1, "--count", 200, "--shard", "2/3")
    interrupt(work, *flags)
    (work.folder / "corpus.yaml").unlink()
    resume(work)
    assert_as_if_never_stopped(work, *flags)


@pytest.mark.slow
def test_holes_left_by_time_outs_are_filled(work):
    hangs = """
        def play(game):
            if game.steps[0].get("end"):
                time.sleep(600)
            return obey(game)
    """
    record(work, *SHORT_TIMEOUT, entries=ENTRIES, extra=hangs, status=1)
    assert work.sql("SELECT number FROM traces WHERE number IN (11, 499)") == [(499,)]
    resume(work)
    assert_as_if_never_stopped(work)


def test_it_starts_a_run_that_is_absent_and_leaves_one_that_is_complete(work):
    for _ in range(2):
        assert resume(work, "corpus.yaml")["traces"] == TOTAL
    assert_as_if_never_stopped(work)
    before = runs(work)
    work.run("record", "--resume", "-e", puppet(work, extra="def play(game): return {}"), status=1)
    assert runs(work) == before


def test_a_crash_from_before_still_counts(work):
    corpus(work, "id: crash, given: {crash: true}", *ENTRIES)
    interrupt(work)
    result = resume(work, status=1)
    assert (result["status"], result["crashed"]) == ("complete", 1)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--replace"]])
def test_a_replacement_is_resumed(work, flags):
    record(work, "--seed", 1, entries=ENTRIES)
    before = runs(work)
    interrupt(work, "--replace")
    assert runs(work) == before
    resume(work, *flags)
    assert_as_if_never_stopped(work)


def test_another_request_is_refused_and_harms_nothing(work):
    interrupt(work)
    before = rows(work, "baseline")
    corpus(work, *VARIED, name="other.yaml")
    for flags, greeting, what in [(["corpus.yaml", "--seed", 1], {}, "seed"),
                                  (["corpus.yaml", "--count", 7], {}, "corpus"),
                                  (["other.yaml"], {}, "corpus"),
                                  (["--shard", "1/2"], {}, "shard"),
                                  ([], {"version": "2"}, "engine")]:
        assert f"begun with another {what}" in work.refused(
            "record", "--resume", "-e", puppet(work, **greeting), *flags)
    assert rows(work, "baseline") == before
    resume(work)
    assert_as_if_never_stopped(work)


def test_two_builds_are_never_joined_into_one_run(work):
    interrupt(work)
    changed = "def play(game): return ({**outcome, 'y': 0} for outcome in obey(game))"
    result = work.run("record", "--resume", "-e", puppet(work, extra=changed), status=1)
    assert "not the one that began this run" in result.stderr
    assert runs(work) == {}


@pytest.mark.slow
@pytest.mark.parametrize("change, cause", [
    ("UPDATE trace_rows SET rule = 'x' WHERE number = 0", 'trace 0 of the run "baseline" is'),
    ("DELETE FROM trace_rows WHERE number = 0", 'the run "baseline" is damaged'),
    ("UPDATE run_rows SET sum = '0123456789abcdef'", 'the run "baseline" is damaged'),
])
def test_a_damaged_run_is_not_completed(work, change, cause):
    interrupt(work)
    work.sql(change)
    assert cause in work.refused("record", "--resume", "-e", puppet(work))
    assert runs(work)["baseline"][0] == "incomplete"


def test_real_play_is_not_resumed(work):
    work.run("import", "-", "--name", "baseline",
             feed=json_lines({"rule": "r", "played": [{"outcome": {}}]}))
    assert "no corpus" in work.refused("record", "--resume", "-e", puppet(work))


def test_a_killed_import_is_not_in_the_way(work):
    record(work, "--name", "other", entries=ENTRIES)
    with work.start("import", "-", "--name", "baseline", stdin=subprocess.PIPE) as process:
        try:
            print(json_lines({"rule": "r", "played": [{"outcome": {}}]}), file=process.stdin,
                  flush=True)
            wait_until(lambda: work.sql("SELECT 1 FROM run_rows WHERE role = 'draft'"))
        finally:
            process.kill()
    work.run("delete", "other")
    resume(work, "corpus.yaml")
    assert_as_if_never_stopped(work)
