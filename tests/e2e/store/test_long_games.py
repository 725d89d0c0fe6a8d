"""Long games take little room, and the views read them exactly and in linear time."""

import json
import lzma
import sqlite3
import subprocess
from contextlib import closing

import pytest

from puppet import puppet
from stores import ARMY, DB, canonical, exported, leftovers, record, record_games, rows


def shell(work, query):
    out = subprocess.run(["sqlite3", "-readonly", "-json", DB, query], check=True, cwd=work.folder,
                         capture_output=True, encoding="utf-8").stdout
    return [tuple(row.values()) for row in json.loads(out)]


@pytest.mark.slow
def test_the_stock_shell_reads_every_step_and_draw(work):
    record_games(work, 2, 500)
    games = list(enumerate(exported(work, "baseline")[1]))
    assert work.sql("SELECT count(*) FROM block_rows")[0][0] > len(games)
    assert shell(work, "SELECT number, step, input, outcome, notes FROM steps") == [
        (number, n, canonical(game["steps"][n]), canonical(step["outcome"]), None)
        for number, game in games for n, step in enumerate(game["played"])]
    assert shell(work, "SELECT number, step, label, lo, hi, value FROM draws"
                       " ORDER BY number, step, position") == [
        (number, n, *draw) for number, game in games
        for n, step in enumerate(game["played"]) for draw in step["draws"]]
    work.run("replay", "baseline", "-e", puppet(work, extra=ARMY), "-j", 1)


@pytest.mark.slow
def test_the_store_is_within_ten_times_xz(work):
    record_games(work, 5, 200)
    packed = lzma.compress(work.run("export", "baseline").stdout.encode(), preset=1)
    assert (work.folder / DB).stat().st_size <= 10 * len(packed) + 65536
    [(per_step,)] = work.sql("SELECT sum(length(lines)) / 1000 FROM block_rows")
    assert per_step < 65  # of about 3,700


def test_one_step_traces_have_no_blocks(work):
    record(work, entries=["id: a, count: 3, given: {roll: {d: 6}, say: {x: %s}}" % ("x" * 2000)])
    assert work.sql("SELECT count(*) FROM block_rows") == [(0,)]


def test_a_view_reads_a_bounded_text_for_each_step(work):
    """For each row, SQLite walks a block and the trace's own lists. None grows with the game."""
    game = {"rule": "r", "steps": [{"m": n} for n in range(20000)],
            "played": [{"outcome": {"v": n}} for n in range(20000)]}
    work.run("import", "-", feed=json.dumps(game))
    assert work.sql("SELECT steps, played FROM trace_rows") == [("[]", "")]
    assert work.sql("SELECT max(step_count) FROM block_rows")[0][0] < 500
    assert work.sql("SELECT count(DISTINCT input) FROM steps") == [(20000,)]


def test_a_query_for_one_game_unpacks_no_other(work):
    def instructions(query):
        ticks = []
        with closing(sqlite3.connect(work.folder / DB)) as store:
            store.set_progress_handler(lambda: ticks.append(1), 100)
            store.execute(query).fetchall()
        return len(ticks)

    game = {"rule": "r", "played": [{"outcome": {"v": n}} for n in range(100)]}
    work.run("import", "-", "--name", "a", feed=(json.dumps(game) + "\n") * 50)
    query = "SELECT max(input), max(outcome) FROM steps WHERE run = 'a'"
    assert instructions(query + " AND number = 7") < instructions(query) / 40


def test_choices_and_options_are_kept_and_are_in_the_digest(work):
    played = [{"choices": {"move": "hit"}, "draws": [["d", 1, 6, 2, [3]]],
               "options": {"move": ["hit", "run"]}, "outcome": {"hp": 1}},
              {"choices": {}, "options": {}, "outcome": {}},
              {"choices": {"move": "run"}}]
    game = {"rule": "r", "steps": [{"x": 1}, {}, {}], "status": "rejected", "played": played}
    digest = work.json("import", "-", "--name", "a", feed=json.dumps(game))["digest"]
    assert exported(work, "a")[1][0]["played"] == work.json("show", "a", 0)["played"] == [
        played[0] | {"draws": [["d", 1, 6, 2]]}, {"outcome": {}}, played[2]]
    assert shell(work, "SELECT input FROM steps") == [
        ('{"move":"hit","x":1}',), ("{}",), ('{"move":"run"}',)]
    work.run("import", "-", "--name", "b", feed=work.run("export", "a").stdout)
    assert rows(work, "b") == rows(work, "a")
    work.run("verify")
    played[0]["options"]["move"].append("wait")
    assert work.json("import", "-", "--name", "c", feed=json.dumps(game))["digest"] != digest


def test_blocks_are_copied_and_deleted_with_their_run(work):
    record_games(work, 2, 50)
    work.run("import", "-", "--name", "copy", feed=work.run("export", "baseline").stdout)
    assert rows(work, "copy") == rows(work, "baseline")
    work.run("delete", "baseline")
    work.run("verify")
    work.run("delete", "copy")
    assert leftovers(work) == 0


@pytest.mark.parametrize("change", [
    "DELETE FROM block_rows WHERE number = 1",
    "DELETE FROM block_rows WHERE number = 1 AND first_step > 0",
    "UPDATE block_rows SET first_step = first_step + 1 WHERE number = 1 AND first_step > 0",
    "UPDATE block_rows SET lines = replace(lines, 'berry', 'ferry') WHERE number = 1",
    "UPDATE block_rows SET lines = substr(lines, 1, 500) WHERE number = 1",
    "DELETE FROM block_rows WHERE number = 1 AND step_count = 0",
    "UPDATE block_rows SET step_count = step_count - 1 WHERE number = 1 AND step_count > 0",
    "UPDATE block_rows SET step_count = 1 WHERE number = 1 AND step_count = 0",
    "UPDATE trace_rows SET steps = '[{}]' WHERE number = 1",
])
def test_a_damaged_block(work, change):
    game = {"rule": "r", "played": [{"outcome": {"berry": n * n}} for n in range(1000)]}
    work.run("import", "-", "--name", "a", feed=(json.dumps(game) + "\n") * 3)
    work.sql(change)
    assert [entry["number"] for entry in work.json("verify", status=1)["damage"]] == [1]
    assert 'trace 1 of the run "a" is damaged' in work.refused("show", "a", 1)
