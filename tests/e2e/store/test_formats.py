"""Every format that was ever released still opens, verifies and replays. tests/fixtures/ has a
store of each, and the export of each of its runs."""

import json
import shutil

import pytest

from harness import ROOT
from stores import DB, canonical, exported, rows, runs

pytestmark = pytest.mark.both_builds  # optimising must change no digest

FIXTURES = ROOT / "tests" / "fixtures"
FORMATS = range(1, len(list((ROOT / "db" / "migrations").glob("*.sql"))) + 1)
ENGINES = {"groups": "ref:attack-groups@aoc", "gems": "ref:gem-usage@5.54",
           "capture": "ref:unit-capture@surround", "play": "ref:attack-groups@aoc"}
RUNS = {
    "groups": ("complete", 6, "abc94efb2696497e"),
    "gems": ("complete", 3, "91589382fd5db3ef"),
    "capture": ("complete", 3, "c280e50b636ffa65"),
    "part": ("shard", 3, "ab77b2408d4f9537"),
    "play": ("complete", 1, "ec7a700e4ff28631"),
}
GAME = ("complete", 1, "63380b1029b7e094")
formats = pytest.mark.parametrize("number", FORMATS)


def fixture(number):
    return FIXTURES / f"format-{number}"


def unpack(work, number):
    """A copy, since writing to an older store brings it up to date."""
    (work.folder / DB).parent.mkdir()
    shutil.copyfile(fixture(number) / "traces.db", work.folder / DB)


def facts(lines):
    """An export without what belongs to its format."""
    return [{key: value for key, value in line.items()
             if key not in ("ruletrace", "checksum", "checksummed")} for line in lines]


def as_newest(work, export):
    name = work.json("import", export, "--db", "new.db")["run"]
    return work.run("export", name, "--db", "new.db").stdout


@formats
def test_each_format_has_a_fixture(work, number):
    assert fixture(number).is_dir(), "a new format needs one: see tests/fixtures/README.md"
    unpack(work, number)
    assert work.sql("PRAGMA user_version") == [(number,)]


def test_a_new_store_is_of_the_newest_format(work):
    work.run("import", fixture(1) / "play.jsonl")
    assert work.sql("PRAGMA user_version") == [(FORMATS[-1],)]


def test_a_released_migration_is_never_edited(work):
    """The newest fixture must have the schema that this build makes."""
    unpack(work, FORMATS[-1])
    work.run("import", fixture(1) / "play.jsonl", "--db", "new.db")
    query = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert work.sql(query, db="new.db") == work.sql(query)


@formats
def test_it_opens_verifies_and_replays(work, number):
    unpack(work, number)
    assert runs(work) == (RUNS if number == 1 else {**RUNS, "game": GAME})
    work.run("verify")
    for name, engine in ENGINES.items():
        result = work.json("replay", name, "-e", engine, "-j", 1)
        assert (result["scenarios"], result["differing"]) == (RUNS[name][1], 0)
    assert work.sql("SELECT case_name, status FROM results") == [("attack-groups/one", "passed")]
    assert work.sql("SELECT DISTINCT status FROM traces ORDER BY 1") == [("ok",), ("rejected",)]
    assert work.sql("SELECT label, value FROM draws WHERE run = 'play'") == [("group-size", 1)]


@formats
def test_it_takes_new_runs_and_its_shard_merges(work, number):
    unpack(work, number)
    work.run("record", FIXTURES / "corpus" / "groups.yaml", "-e", ENGINES["groups"], "-j", 1,
             "--name", "again")
    assert runs(work)["again"] == RUNS["groups"]
    work.run("import", fixture(number) / "rest.jsonl", "--name", "rest")
    assert work.json("merge", DB, "--name", "joined")["digest"] == RUNS["groups"][2]


@formats
@pytest.mark.parametrize("name", RUNS)
def test_its_exports_are_read_and_written_as_before(work, number, name):
    unpack(work, number)
    export = fixture(number) / f"{name}.jsonl"
    assert work.run("export", name).stdout == as_newest(work, export)
    if number == FORMATS[-1]:
        assert work.run("export", name).stdout == export.read_text(encoding="utf-8")
    header, traces = exported(work, name)
    assert facts([header, *traces]) == facts(map(json.loads, export.read_bytes().splitlines()))
    work.run("import", export, "--name", "copy")
    assert rows(work, "copy") == rows(work, name)


@pytest.mark.parametrize("number", FORMATS[1:])
@pytest.mark.parametrize("is_migrated", [False, True])
def test_its_long_game_is_read_as_before(work, number, is_migrated):
    unpack(work, number)
    if is_migrated:
        work.run("delete", "gems")
        assert work.sql("PRAGMA user_version") == [(FORMATS[-1],)]
    source = (FIXTURES / "corpus" / "game.jsonl").read_bytes().splitlines()
    header, [game] = exported(work, "game")
    assert facts([header, game]) == facts(map(json.loads, source))
    assert work.sql("SELECT input, outcome, notes FROM steps WHERE run = 'game'") == [
        (canonical(given), canonical(step["outcome"]), canonical(notes) if notes else None)
        for given, step, notes in zip(game["steps"], game["played"], game["notes"])]
    assert work.sql("SELECT forced FROM traces WHERE run = 'game'") == [('[[0,"hit",0,0]]',)]
    shown = work.json("show", "game", 0)
    assert (shown["notes"], shown["forced"]) == (game["notes"], game["forced"])
