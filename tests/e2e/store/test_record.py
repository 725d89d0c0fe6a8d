"""record, runs, show and delete: a run is stored whole and true, or is not called complete."""

import pytest

from engines import die
from puppet import SHORT_TIMEOUT, corpus, puppet, wait_until

DICE = "id: a, count: 30, given: {roll: {d: 1000}, say: {x: {$int: [1, 1000]}}}"

# Says that it has reached its fiftieth scenario, and stays there.
STALLS = """
    seen = []
    def play(game):
        seen.append(game)
        if len(seen) == 50:
            open("stalled", "w").close()
            time.sleep(600)
        return obey(game)
"""


def record(work, name, *flags, entries=(DICE,), extra="", status=0):
    return work.json("record", corpus(work, *entries), "-e", puppet(work, extra=extra),
                     "--name", name, *flags, status=status)


def runs(work):
    return [(run["name"], run["status"], run["traces"], run.get("digest"))
            for run in work.json("runs")["runs"]]


def complete(work):
    return [run for run in runs(work) if run[1] == "complete"]


def test_runs_show_and_delete(work):
    first, second = record(work, "a"), record(work, "b", "--seed", 1)
    assert (first["run"], first["traces"]) == ("a", 30)
    assert runs(work) == [("a", "complete", 30, first["digest"]),
                          ("b", "complete", 30, second["digest"])]
    assert first["digest"] in work.run("runs").stdout
    assert work.json("show", "a")["digest"] == first["digest"]
    trace = work.json("show", "a", 29)
    value = die(int(trace["seed"], 16), 0, "d", 0, 1, 1000)
    assert trace["played"] == [{"draws": [["d", 1, 1000, value]],
                                "outcome": {"d": value, **trace["given"]["say"]}}]
    assert f"d = {value} (1..1000)" in work.run("show", "a", 29).stdout
    assert "30" in work.refused("show", "a", 30)
    work.run("delete", "a")
    assert work.sql("SELECT DISTINCT run FROM traces") == [("b",)]
    for command in ("show", "delete"):
        assert '"a"' in work.refused(command, "a")
    work.run("replay", "b", "-e", puppet(work))
    assert record(work, "a")["digest"] == first["digest"]


def test_a_digest_covers_behaviour_alone(work):
    entries = (DICE,
               "id: b, count: 9, given: {chance: [1, 2]}, steps: [{$each: [{}, {reject: a}]}]")
    digest = record(work, "one", "-j", 1, entries=entries)["digest"]
    assert record(work, "many", "-j", 4, "--seed", 0, entries=entries)["digest"] == digest
    same = """
        def send(message):
            for step in message.get("steps", []):
                step["draws"] = [draw[:4] for draw in step["draws"]]
                if "outcome" in step:
                    step["outcome"] = {key: value if key == "hit" else float(value)
                                       for key, value in reversed(step["outcome"].items())}
            write({**message, "version": "2", "rejected": message.get("rejected") and "other"})
    """
    assert record(work, "same", entries=entries, extra=same)["digest"] == digest
    assert record(work, "seed", "--seed", 2**64 - 1, entries=entries)["digest"] != digest
    other = "def play(game): return ({**outcome, 'y': 0} for outcome in obey(game))"
    assert record(work, "other", entries=entries, extra=other)["digest"] != digest


def test_shards_hold_the_traces_of_the_whole(work):
    query = "SELECT number, seed, given FROM traces WHERE run GLOB ? ORDER BY number"
    record(work, "whole")
    for i in (1, 2, 3):
        record(work, f"part{i}", "--shard", f"{i}/3")
    assert [run[1:3] for run in runs(work)[1:]] == [("shard", 10)] * 3
    assert work.sql(query, "part*") == work.sql(query, "whole")


def test_a_run_keeps_how_it_was_made(work):
    record(work, "a", "--seed", 1234)
    [(origin,)] = work.sql("SELECT origin FROM runs")
    for part in (DICE, "00000000000004d2", "puppet.py", '"protocol":1'):
        assert part in origin


def test_a_run_is_replaced_only_when_told(work):
    old = record(work, "a")["digest"]
    assert "--replace" in work.refused("record", "corpus.yaml", "-e", puppet(work), "--name", "a")
    assert runs(work) == [("a", "complete", 30, old)]
    new = record(work, "a", "--replace", "--count", 5)["digest"]
    assert runs(work) == [("a", "complete", 5, new)]


@pytest.mark.parametrize("extra, flags", [
    ("def play(game): return {'x': os.getpid()}", []),
    ("def play(game): time.sleep(600)", ["--timeout", 0.2, "--count", 1]),
])
def test_a_failed_replacement_keeps_the_old_run(work, extra, flags):
    record(work, "a")
    before = complete(work)
    work.run("record", "corpus.yaml", "-e", puppet(work, "bad", extra), "--name", "a",
             "--replace", *flags, status=1)
    assert complete(work) == before
    work.run("replay", "a", "-e", puppet(work))


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 600])
@pytest.mark.parametrize("extra", [
    "def play(game): return {'x': os.getpid()}",
    "seen = []\ndef play(game): seen.append(1); return {'x': len(seen)}",
    "seen = []\ndef play(game): seen.append(1); return {'first': len(seen) == 1}",
])
def test_an_engine_that_is_not_deterministic_is_refused(work, extra, count):
    result = work.run("record", corpus(work, f"id: a, count: {count}"),
                      "-e", puppet(work, extra=extra), status=1)
    assert "not deterministic" in result.stderr and "scenario r/a" in result.stderr
    assert complete(work) == []


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_leak_is_found_though_each_scenario_could_have_a_process_of_its_own(work, count):
    extra = ("import time\nseen = []\n"
             "def play(game): time.sleep(0.3); seen.append(1); return {'x': len(seen)}")
    result = work.run("record", corpus(work, f"id: a, count: {count}"), "-j", 8,
                      "-e", puppet(work, extra=extra), status=1)
    assert "not deterministic" in result.stderr


def test_recheck_all_finds_one_scenario_in_thousands(work):
    entries = corpus(work, "id: a, given: {n: {$each: %s}}" % list(range(3000)))
    extra = "def play(game): return {'x': game.given['n'] == 1234 and os.getpid()}"
    result = work.run("record", entries, "-e", puppet(work, extra=extra), "--recheck", "all",
                      status=1)
    assert "r/a#1234" in result.stderr


def test_wrong_dice_are_refused(work):
    extra = "import engines; engines.die = lambda *arguments: 1"
    result = work.run("record", corpus(work, DICE), "-e", puppet(work, extra=extra), status=1)
    assert "port of the dice" in result.stderr and complete(work) == []


def test_a_crash_is_stored_and_is_exit_1(work):
    record(work, "a", entries=["id: a, given: {crash: {$each: [0, 1, 0]}}"], status=1)
    assert work.sql("SELECT status FROM traces") == [("ok",), ("crashed",), ("ok",)]
    assert runs(work)[0][:3] == ("a", "complete", 3)


@pytest.mark.slow
def test_a_time_out_leaves_the_run_incomplete(work):
    record(work, "a", *SHORT_TIMEOUT, entries=["id: a, given: {hang: {$each: [1, 0]}}"], status=1)
    assert runs(work) == [("a", "incomplete", 1, None)]
    assert "incomplete" in work.refused("replay", "a", "-e", puppet(work))


def kill_midway(work, name, *flags):
    with work.start("record", "corpus.yaml", "-e", puppet(work, "stalls", STALLS), "--name", name,
                    "--count", 100, "-j", 1, "--timeout", 600, *flags) as process:
        try:
            wait_until((work.folder / "stalled").exists)
        finally:
            process.kill()


@pytest.mark.parametrize("name, flags", [("new", []), ("old", ["--replace"])])
def test_a_killed_record_harms_nothing(work, name, flags):
    record(work, "old")
    before = complete(work)
    kill_midway(work, name, *flags)
    assert complete(work) == before
    assert work.sql("PRAGMA integrity_check") == [("ok",)]
    work.run("replay", "old", "-e", puppet(work))
    assert record(work, name, "--replace")["digest"] == before[0][3]


def test_sixteen_recorders_create_one_store_and_one_is_killed(work):
    entries, command = corpus(work, DICE), puppet(work)
    others = [work.start("record", entries, "-e", command, "--name", n, "-j", 1, "--count", 200,
                         "--timeout", 120) for n in range(15)]
    try:
        kill_midway(work, "killed")
    finally:
        errors = [process.communicate(timeout=300)[1] for process in others]
    assert [process.returncode for process in others] == [0] * 15, errors
    assert sorted(int(run[0]) for run in complete(work)) == list(range(15))
    assert len({run[1:] for run in complete(work)}) == 1
    assert [path.name for path in (work.folder / ".ruletrace").glob("*.db*")] == ["traces.db"]
