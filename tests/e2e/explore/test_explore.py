"""--explore, in check, diff and record, on the games of its benchmark."""

import json
import shlex

import pytest

from harness import PYTHON, ROOT
from kits import python_engine

GAMES = f"{PYTHON} -S {shlex.quote(str(ROOT / 'tools/bench/explore/games.py'))}"
DIGITS = {"$list": {"min": 12, "max": 12, "of": {"digit": {"$int": [0, 9]}}}}
WON = {"sometimes": [{"id": "won", "holds": "won"}]}


def corpus(work, rule, properties=WON, **entry):
    work.write("corpus.json", json.dumps(
        {"rule": rule, **properties, "scenarios": [{"id": "games", "count": 5, **entry}]}))
    return "corpus.json"


@pytest.mark.slow
@pytest.mark.parametrize("rule, entry, steps", [
    pytest.param("maze", {"steps": 200}, 60000, marks=pytest.mark.slow),
    pytest.param("maze", {"steps": 200, "explore": {"cells": ["x", "y", "key"]}}, 60000,
                 marks=pytest.mark.slow),
    ("jackpot", {"steps": 50}, 2000),
    ("jackpot", {"steps": 50, "given": {"number": 777}}, 20000),
    ("lock", {"steps": DIGITS}, 8000)])
def test_it_gets_where_the_sample_does_not(work, rule, entry, steps):
    command = "check", corpus(work, rule, **entry), "-e", GAMES, "-j", 1
    work.run(*command, status=1)
    [coverage] = work.json(*command, "--explore", steps)["coverage"]
    assert coverage["explored"]["steps"] == steps and coverage["games"] == 5
    if rule == "maze":  # the turn counter makes no new situations
        assert coverage["explored"]["situations"] <= 2 * 144


@pytest.mark.slow
def test_the_search_is_the_same_whatever_the_jobs_and_its_example_is_shrunk(work):
    games = corpus(work, "jackpot", {"always": [{"id": "lost", "holds": "not won"}]}, steps=50)
    one, three = (work.json("check", games, "-e", GAMES, "--explore", 2000, "-j", jobs, status=1)
                  for jobs in (1, 3))
    assert one == three
    [case] = one["cases"]
    assert case["example"]["forced"] == [[step, "spin", 0, 0] for step in range(4)]
    assert work.json(*shlex.split(case["again"])[1:], status=1)["cases"] == [case]


def test_it_varies_the_moves_of_an_engine_with_its_own_dice(work):
    engine = python_engine(work, "game", """
        run = 0
        for _ in play.steps:
            run = run + 1 if play.choose("move", range(6)) == run % 6 else 0
            yield {"run": run, "won": run == 8}""", "dice='own'")
    command = "check", corpus(work, "r", steps=30), "-e", engine, "-j", 1
    work.run(*command, status=1)
    work.run(*command, "--explore", 20000)


@pytest.mark.slow
def test_diff_finds_a_changed_reward_and_counts_no_share(work):
    command = "diff", GAMES, GAMES + " 99", corpus(work, "maze", steps=200), "-j", 1
    work.run(*command)
    result = work.json(*command, "--explore", 60000, status=1)
    [group] = result["groups"]
    assert (group["fields"], group["count"], result["scenarios"]) == (["reward"], 0, 5)
    assert group["explored"] > 0 and 91 <= len(group["example"]["steps"]) <= 200
    work.run(*shlex.split(group["again"])[1:], status=1)


STREAK = """
    streak = 0
    for _ in play.steps:
        is_lucky = play.choose("move", ["spin", "pass"]) == "spin" and play.chance("spin", 1, 1000)
        streak = min(streak + 1, 4) if is_lucky else 0
        yield {"streak": streak, "prize": %s if streak == 4 else 0}
"""


@pytest.mark.slow
def test_a_recorded_run_keeps_its_explored_games_through_export(work):
    old, new = python_engine(work, "old", STREAK % 100), python_engine(work, "new", STREAK % 99)
    record = "record", corpus(work, "r", {}, steps=30), "-e", old, "--explore", 3000, "-j", 1
    run = work.json(*record)
    assert 0 < run["explored"]["kept"] == run["traces"] - 5 <= 5
    assert work.sql("SELECT count(*) FROM traces WHERE entry = 'games:explored'") == [
        (run["explored"]["kept"],)]
    work.run("export", "baseline", "-o", "run.jsonl")
    work.run("import", "run.jsonl", "--db", "other.db")
    work.run("replay", "-e", old, "--db", "other.db")
    assert work.json("replay", "-e", new, "--db", "other.db", status=1)["groups"][0][
        "fields"] == ["prize"]
    for shard in 1, 2:
        work.run(*record, "--shard", f"{shard}/2", "--db", f"{shard}.db")
    assert work.json("merge", "1.db", "2.db", "--db", "merged.db")["digest"] == run["digest"]


def test_record_keeps_a_crash_that_exploring_finds(work):
    engine = python_engine(work, "game", STREAK % "1 // (streak - 4)")
    record = "record", corpus(work, "r", {}, steps=30), "-e", engine, "-j", 1
    assert work.json(*record, "--explore", 400, status=1)["crashed"] == 1


@pytest.mark.slow
def test_max_archive_bytes(work):
    """The archive is bounded when every outcome is new."""
    engine = python_engine(work, "game", """
        for _ in play.steps:
            yield {"n": play.roll("x" * 1000, 1, 10 ** 12), "won": True}""")
    result = work.json("check", corpus(work, "r", steps=400), "-e", engine, "--explore", 90000)
    explored = result["coverage"][0]["explored"]
    assert explored["full"] and explored["situations"] < (32 << 20) / 1000


@pytest.mark.parametrize("steps, uncovered", [(200, None), (201, 1)])
def test_max_covering_games(work, steps, uncovered):
    """`record` says what its games leave out."""
    engine = python_engine(work, "game", 'return {"n": play.seed >> 2}')
    entry = {"given": {"unused": {"$bool": 0.5}}}
    explored = work.json("record", corpus(work, "r", {}, **entry), "-e", engine, "-j", 1,
                         "--explore", steps)["explored"]
    assert (explored["kept"], explored.get("uncovered")) == (200, uncovered)


def test_what_cannot_be_explored_is_refused(work):
    games = corpus(work, "maze", steps=9, explore={"cells": ["xx"]})
    assert 'the nearest is "x"' in work.refused("check", games, "-e", GAMES, "--explore", 99)
    work.run("record", games, "-e", GAMES)
    assert "two engines" in work.refused("diff", "run:baseline", GAMES, "--explore", 99)
    assert "needs a corpus" in work.refused("check", ROOT / "golden/gem-usage", "-e", GAMES,
                                            "--explore", 99)


def test_it_tries_the_move_that_names_a_rare_value(work):
    engine = python_engine(work, "game", """
        wares = [f"{metal} {thing}" for metal in ("tin", "iron", "gold") for thing in range(20, 60)]
        bargain = None
        for step, _ in enumerate(play.steps):
            won = play.choose("buy", wares) == bargain
            bargain = wares[play.seed % 120] if step == 20 else None
            yield {"bargain": bargain, "won": won}""", "dice='own'")
    command = "check", corpus(work, "r", steps=22), "-e", engine, "-j", 1
    work.run(*command, status=1)
    work.run(*command, "--explore", 400)
