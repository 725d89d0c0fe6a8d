"""Traces that a game logged with its own generator: import takes them, and replay forces them."""

import json

import pytest

from engines import engine
from kits import python_engine
from stores import json_lines, leftovers, rows, runs

FIGHT = """
    def play(game):
        hp = game.given["hp"]
        for step in game:
            if step.get("move") == "fly":
                raise Rejected("no such move")
            hp -= game.roll("damage", 1, 1000) + game.roll("damage", 1, 1000)
            yield {"hp": hp}
"""


def turn(hp, *damage):
    return {"draws": [["damage", 1, 1000, value] for value in damage], "outcome": {"hp": hp}}


FIRST = {"rule": "r", "given": {"hp": 100}, "played": [turn(97, 1, 2), turn(90, 3, 4)]}
SECOND = {"rule": "r", "given": {"hp": 50}, "steps": [{"move": "hit"}, {"move": "fly"}],
          "played": [turn(20, 10, 20)], "status": "rejected", "message": "cannot fly"}


@pytest.fixture
def logged(work):
    work.write("playtest.jsonl", json_lines(FIRST, SECOND))
    work.run("import", "playtest.jsonl")
    return work


def groups(work, source, *flags, status=1):
    result = work.json("replay", "playtest", "-e", engine(work, "e", source), "-j", 1, *flags,
                       status=status)
    assert result["scenarios"] == 2
    return [(group["kind"], group["fields"], group["count"]) for group in result["groups"]]


def test_what_a_line_leaves_out(logged):
    query = "SELECT run, rule, entry, entry_index, seed, status, message FROM traces"
    assert logged.sql(query) == [
        ("playtest", "r", "play", 0, "0" * 16, "ok", None),
        ("playtest", "r", "play", 1, "0" * 16, "rejected", "cannot fly")]
    assert logged.json("show", "playtest", 0)["steps"] == [{}, {}]
    assert logged.json("import", "-", feed=json_lines(FIRST))["run"] == "imported"
    logged.run("verify")


def test_replay_forces_the_logged_draws(logged):
    assert groups(logged, FIGHT, status=0) == []
    assert groups(logged, FIGHT.replace('"hp": hp', '"hp": hp + 1')) == [("outcome", ["hp"], 2)]


def test_they_are_still_forced_after_a_round_trip(logged):
    before, export = rows(logged, "playtest"), logged.run("export", "playtest").stdout
    logged.run("import", "-", "--replace", feed=export)
    assert (rows(logged, "playtest"), logged.run("export", "playtest").stdout) == (before, export)
    assert groups(logged, FIGHT, status=0) == []


@pytest.mark.parametrize("old, new, label", [
    ("1, 1000) +", "1, 999) + 5 +", "damage"),
    ("1, 1000) +", "500, 1000) +", "damage"),
    ("hp -= ", "hp -= game.roll('luck', 1, 1000) + ", "luck"),
    ("hp -= ", "hp -= game.roll('damage', 1, 1000) + ", "damage"),
])
def test_outcomes_are_not_compared_past_a_draw_that_was_not_logged(logged, old, new, label):
    assert groups(logged, FIGHT.replace(old, new)) == [("draws", [label], 2)]


def test_outcomes_before_such_a_draw_are_compared(logged):
    source = FIGHT.replace('"hp": hp', '"hp": game.roll("luck", 1, 6) if hp == 90 else hp + 1')
    assert groups(logged, source) == [("outcome", ["hp"], 2)]


def test_an_engine_with_its_own_dice_cannot_replay_them(logged):
    command = engine(logged, "e", FIGHT, dice="own")
    assert "keeps its own dice" in logged.refused("replay", "playtest", "-e", command)


def changed(**members):
    return json.dumps({**FIRST, **members})


@pytest.mark.parametrize("line, cause", [
    ("the game crashed here", "expected a map"),
    (changed()[:-1], ""),
    (changed() + changed(), "more text"),
    ('{"rule": "r"}', 'needs "rule" and "played"'),
    ('{"rule": "r", "rule": "r", "played": []}', "twice"),
    (changed(giben={}), '"given"'),
    (changed(rule=""), "rule is empty"),
    (changed(given=[]), "given"),
    (changed(given={"x": float("nan")}), "NaN"),
    (changed(seed=7), "16 hex digits"),
    (changed(index=-1), "negative"),
    (changed(status="timed-out"), "ok, rejected or crashed"),
    (changed(status="crashed"), "crashed trace has no steps"),
    (changed(steps=[]), "steps must be"),
    (changed(steps=[{}]), "does not fit"),
    (changed(played=[turn(1, 1001)]), "1001"),
    (changed(played=[{"outcom": {}}]), "outcom"),
    (changed(digest="0" * 16), "does not match its digest"),
    (changed(given={"x": "?"}).replace("?", "\udcff"), "UTF-8"),
])
def test_a_bad_line_is_named_and_nothing_is_kept(work, line, cause):
    text = json_lines(FIRST) + "\n" + line + "\n" + json_lines(SECOND)
    work.write("log.jsonl", text.encode(errors="surrogateescape"))
    message = work.refused("import", "log.jsonl")
    assert message.startswith("ruletrace: log.jsonl:3:") and cause in message
    assert (runs(work), leftovers(work)) == ({}, 0)


def test_nothing_is_kept_even_of_batches_that_were_committed(work):
    line = json_lines({**FIRST, "given": {"pad": "x" * 100000}})
    assert "standard input:201:1" in work.refused("import", "-", feed=line * 200 + "oops\n")
    assert leftovers(work) == 0


def test_two_traces_cannot_share_an_identity(work):
    feed = json_lines(FIRST, {**FIRST, "entry": "b", "index": 0}, {**SECOND, "index": 0})
    assert "traces 0 and 2" in work.refused("import", "-", feed=feed)


WALK = """
    x = 0
    for _ in play.steps:
        play.choose("pace", ["slow"])
        x += play.choose("move", ["left", "right", "wait"]) == "right"
        yield {"x": x}
"""


@pytest.mark.slow
@pytest.mark.parametrize("step, played, kind", [
    ({"move": "right"}, {}, None),
    ({}, {"choices": {"move": "right"}}, None),
    ({"move": "right"}, {"options": {"move": ["wait", "right", "left"]}}, None),
    ({"move": "left"}, {}, "outcome"),
    ({"move": "up"}, {}, "rejection"),
    ({}, {"choices": {"move": "up"}, "outcome": {"x": 0}}, "moves"),
    ({"move": "right"}, {"options": {"move": ["left", "right"]}}, "moves"),
    ({}, {}, "moves"),
])
def test_a_log_need_only_name_its_moves(work, step, played, kind):
    work.write("log.jsonl", json_lines(
        {"rule": "r", "steps": [step], "played": [{"outcome": {"x": 1}, **played}]}))
    work.run("import", "log.jsonl")
    walk = python_engine(work, "walk", WALK)
    for command in ("replay", "log", "-e", walk), ("diff", walk, "run:log"):
        result = work.json(*command, "-j", 1, status=1 if kind else 0)
        assert [group["kind"] for group in result["groups"]] == [kind] * bool(kind)
