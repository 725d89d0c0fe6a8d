"""--explore, in check, diff and record, on the games of its benchmark."""

import json
import shlex

import pytest

from harness import PYTHON, ROOT
from kits import python_engine

GAMES = f"{PYTHON} -S {shlex.quote(str(ROOT / 'tools/bench/explore/games.py'))}"
WON = {"sometimes": [{"id": "won", "holds": "won"}]}


def corpus(work, rule, properties=WON, **entry):
    work.write("corpus.json", json.dumps(
        {"rule": rule, **properties, "scenarios": [{"id": "games", "count": 5, **entry}]}))
    return "corpus.json"


def test_it_gets_where_the_sample_does_not(work):
    command = "check", corpus(work, "jackpot", steps=50), "-e", GAMES, "-j", 1
    work.run(*command, status=1)
    [coverage] = work.json(*command, "--explore", 2000)["coverage"]
    assert coverage["explored"]["steps"] == 2000 and coverage["games"] == 5


@pytest.mark.slow
def test_the_search_is_the_same_whatever_the_jobs_and_its_example_is_shrunk(work):
    games = corpus(work, "jackpot", {"always": [{"id": "lost", "holds": "not won"}]}, steps=50)
    one, three = (work.json("check", games, "-e", GAMES, "--explore", 2000, "-j", jobs, status=1)
                  for jobs in (1, 3))
    assert one == three
    [case] = one["cases"]
    assert case["example"]["forced"] == [[step, "spin", 0, 0] for step in range(4)]
    case["message"] = case["message"].replace("an explored game of jackpot/games",
                                              "the game of --example")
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


SWEEP = {"style": {"$each": ["sneak", "fight", "run"]}, "n": {"$int": [0, 99]}}
# It logs the styles of each game, and of its given's party.
STYLES = """
    seen, total = {step["style"] for step in given.get("party", [])}, 0
    own = set()
    for step in play.steps:
        own.add(step.get("style"))
        total += step.get("n", 0) * (step.get("style") != "sneak") + play.roll("d", 0, 1)
        if len(own) > 1 or len(seen) > 1:
            open("mixed", "w")
        yield {"total": min(total, LIMIT), "party": "fight" in seen}
"""


@pytest.mark.parametrize("entry", [
    {"steps": {"$list": {"min": 6, "max": 6, "of": SWEEP}}},
    {"steps": {"$list": {"min": 6, "max": 6, "of": SWEEP, "unique": True}}},
    {"steps": {"$one-of": [{"$list": {"min": 6, "max": 6, "of": SWEEP}}, [{}]]}},
    {"steps": {"$list": {"min": 6, "max": 6, "of": {"$each": [SWEEP, {"style": "hide"}]}}}},
    {"steps": {"$list": {"min": 6, "max": 6, "of": SWEEP}},
     "given": {"party": {"$list": {"min": 2, "max": 4, "of": SWEEP}}}},
], ids=["list", "unique", "one-of", "nested", "given"])
def test_no_search_mixes_the_choices_of_one_sweep(work, entry):
    old, new = (python_engine(work, name, STYLES.replace("LIMIT", limit))
                for name, limit in [("old", "250"), ("new", "251")])
    games = corpus(work, "r", {"always": [{"id": "low", "holds": "total < 250"}]}, **entry)
    result = work.json("check", games, "-e", old, "-j", 1, "--explore", 1500, status=1)
    assert result["coverage"][0]["explored"]["steps"] == 1500
    work.run("diff", old, old, games, "-j", 1, "--explore", 500)
    assert not (work.folder / "mixed").exists()
    for group in work.json("diff", old, new, games, "-j", 1, status=1)["groups"]:
        assert len({step.get("style") for step in group["example"]["steps"]}) == 1


# It fails once, in its NTH game.
FAILS_ONCE = """
    import os, time
    r.games = getattr(r, "games", 0) + 1
    if r.games == NTH and not os.path.exists("failed"):
        open("failed", "w")
        FAULT
    for _ in play.steps:
        yield {"x": play.roll("x", 1, 3)}
"""


@pytest.mark.parametrize("fault", ["os._exit(3)", "1 / 0", "time.sleep(60)"])
@pytest.mark.parametrize("command", ["record", "record --shard 1/2", "record --shard 2/2", "check",
                                     "diff"])
def test_a_fault_that_does_not_repeat_is_not_forgiven(work, command, fault):
    flaky = python_engine(work, "e", FAILS_ONCE.replace("NTH", "20").replace("FAULT", fault))
    sound = python_engine(work, "sound", FAILS_ONCE.replace("NTH", "0").replace("FAULT", fault))
    games = corpus(work, "r", {"always": [{"id": "p", "holds": "x > 0"}]}, steps=10)
    engines = (sound, flaky) if command == "diff" else ("-e", flaky)
    said = work.run(*command.split(), *engines, games, "-j", 1, "--explore", 600, "--timeout", 1,
                    status=1)
    assert (work.folder / "failed").exists()
    if command.startswith("record"):
        assert "not deterministic" in said.stderr and work.json("runs")["runs"] == []


def test_a_crash_in_a_covering_game_is_not_forgiven(work):
    games = corpus(work, "r", steps=10, properties={})
    options = games, "-j", 1, "--explore", 300
    sound = python_engine(work, "sound", FAILS_ONCE.replace("NTH", "0").replace("FAULT", "pass"))
    blind = "env -u RULETRACE_WATCH "  # or the covering games would get a new process
    run = work.json("record", *options, "-e", blind + sound, "--db", "sound.db")
    explored = run["explored"]["games"]
    flaky = FAILS_ONCE.replace("NTH", str(explored + 1)).replace("FAULT", "1 / 0")
    said = work.run("record", *options, "-e", blind + python_engine(work, "e", flaky), status=1)
    assert "while exploring" in said.stderr


def test_a_crash_after_moves_that_were_not_on_offer_is_kept(work):
    dies = python_engine(work, "e", """
        import os
        for at, _ in enumerate(play.steps):
            move = play.choose("move", [f"{at}a", f"{at}b"])
            if at == 15 and play.chance("dies", 1, 1000):
                os._exit(3)
            yield {"move": move, "at": at % 5}
    """)
    games = corpus(work, "r", steps=20, properties={})
    for seed in range(4):
        result = work.json("record", games, "-e", dies, "-j", 1, "--explore", 2000, "--seed", seed,
                           "--name", seed, status=1)
        assert (result["status"], result["crashed"], result["rejected"]) == ("complete", 1, 0)
