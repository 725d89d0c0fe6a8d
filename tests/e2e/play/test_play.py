"""`play`: one scenario from anywhere, step by step."""

import json
import select
import shlex
import subprocess

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus, golden, puppet

DUEL = """
    hp, potions = given["hp"], given["potions"]
    for _ in play.steps:
        if play.choose("move", ["strike", "wait"] + ["drink"] * (potions > 0)) == "drink":
            hp, potions = hp + 5, potions - 1
            play.note("drinks a potion")
        hp = max(0, hp - play.roll("damage", 1, 6))
        yield {"hero": {"hp": hp, "bag": ["potion"] * potions}}
        if hp == 0:
            return
"""
GAME = ("seed", "given", "inputs", "played", "status")


@pytest.fixture
def duel(work):
    corpus(work, "id: first, given: {hp: 1, potions: 0}",
           "id: duels, count: 6, given: {hp: {$int: [20, 30]}, potions: 2}, steps: 200")
    golden(work, "id: pinned, given: {hp: 9, potions: 1}, steps: ["
           "{do: {move: drink}, force: {damage: 6}, expect: {hero: {hp: 8}}},"
           "{do: {move: wait}, force: {damage: 1}}]")
    work.write("ruletrace.yaml", json.dumps({
        "engines": {"duel": python_engine(work, "duel", DUEL)},
        "corpus": "corpus.yaml", "golden": "cases.yaml"}))
    return work


def game_of(result):
    return [result[key] for key in GAME]


def lines(done):
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_a_golden_case_with_its_moves_notes_draws_and_changes(duel):
    assert lines(duel.run("play", "r/pinned"))[6:-1] == [
        "step 0", "input {move: drink}", "options move: drink, strike, wait",
        "notes drinks a potion", "draws damage = 6 (1..6)", "outcome {hero: {bag: [], hp: 8}}",
        "step 1", "input {move: wait}", "options move: strike, wait",
        "draws damage = 1 (1..6)", "changed hero.hp 8 -> 7"]
    assert "outcome {hero: {bag: [], hp: 7}}" in lines(duel.run("play", "r/pinned", "-v"))
    result = duel.json("play", "r/pinned", "cases.yaml")
    assert result["changes"] == [{"fields": []},
                                 {"fields": [{"field": "hero.hp", "old": 8, "new": 7}]}]
    assert result["notes"][0] == ["drinks a potion"]


def test_every_way_to_name_a_scenario_gives_the_same_game(duel):
    duel.run("record", "--seed", 5)
    stored = duel.json("show", "baseline", 3)
    example = json.dumps({key: stored[key] for key in ("given", "steps", "seed")})
    written = ("--given", json.dumps(stored["given"]), "--steps", 200, "--seed",
               "0x" + stored["seed"])
    for spelling in [("baseline", 3), ("--run", "baseline", "--number", 3),
                     ("r/duels#2", "--seed", 5), ("r/duels#2", "corpus.yaml", "--seed", 5),
                     ("--number", 3, "--seed", 5), ("corpus.yaml", "--number", 3, "--seed", 5),
                     ("r", *written), written, ("--example", example)]:
        assert game_of(duel.json("play", *spelling)) == game_of(stored), spelling


def test_show_prints_a_stored_game_with_its_moves_and_notes(duel):
    duel.run("record")
    steps = duel.sql("SELECT input, notes FROM steps WHERE number = 1 ORDER BY step")
    shown = lines(duel.run("show", "baseline", 1))
    assert [line for line in shown if line.startswith("input")] == [
        "input {move: %s}" % json.loads(step[0])["move"] for step in steps]
    assert shown.count("notes drinks a potion") == sum("drink" in step[0] for step in steps) > 0
    assert sum(line.startswith("step ") for line in shown) == len(steps)
    assert shown[-1] == "the game is over"


def test_a_stored_game_keeps_its_moves_when_the_options_change(duel):
    duel.run("record")
    stored = duel.json("show", "baseline", 1)
    more = python_engine(duel, "more", changed(DUEL, '"wait"]', '"wait", "a", "b"]'))
    assert duel.json("play", "baseline", 1, "-e", more)["inputs"] == stored["inputs"]
    assert duel.json("play", "baseline", 1)["remarks"] == ["it plays as it was stored"]

    drinks = stored["inputs"].index({"move": "drink"})
    for change, remark in [(("hp + 5", "hp + 4"), "with another outcome"),
                           (("potions > 0", "False"), "whose moves it cannot make")]:
        other = python_engine(duel, "other", changed(DUEL, *change))
        assert duel.json("play", "baseline", 1, "-e", other)["remarks"] == [
            f"it leaves the stored game at step {drinks}, {remark}"]


def test_the_end_of_an_again_line_plays_its_example(duel):
    weak = python_engine(duel, "weak", changed(DUEL, "hp + 5", "hp + 4"))
    [group] = duel.json("diff", "duel", weak, status=1)["groups"]
    words = shlex.split(group["again"])
    rest = words[4:]
    assert "--example" in rest
    [old, new] = (duel.json("play", "-e", side, *rest) for side in ("duel", weak))
    assert old["inputs"] == new["inputs"] == group["example"]["steps"]
    assert [side["played"][-1]["outcome"]["hero"]["hp"] for side in (old, new)] == [
        group["example"]["changes"][0][side] for side in ("old", "new")]


def test_the_request_can_be_fed_to_the_engine(duel):
    duel.run("record")
    request = duel.run("play", "baseline", 2, "--request", "-e", "exit 9").stdout
    assert request.count("\n") == 1 and json.loads(request)["preferred"]
    said = subprocess.run(python_engine(duel, "duel", DUEL), shell=True, input=request, text=True,
                          capture_output=True, check=True, cwd=duel.folder).stdout
    assert [step["outcome"] for step in json.loads(said.split("\x1e")[2])["steps"]] == [
        step["outcome"] for step in duel.json("show", "baseline", 2)["played"]]


def test_standard_error_is_passed_on_while_the_engine_runs(work):
    with work.start("play", "-e", puppet(work), "--given", "{log: here, hang: true}") as process:
        try:
            assert select.select([process.stderr], [], [], 60)[0]
            assert process.stderr.readline() == "here\n"
        finally:
            process.terminate()


@pytest.mark.parametrize("order, status, last", [
    ("reject: no way", 0, "rejected: no way"),
    ("error: broken", 1, "crashed: broken"),
    ("crash: true", 1, "crashed: the engine exited with status 3")])
def test_how_it_ended_is_the_last_line(work, order, status, last):
    done = work.run("play", "-e", puppet(work), "--steps", "[{}, {%s}]" % order, status=status)
    assert lines(done)[-1] == last


def test_a_crash_shows_the_moves_that_led_to_it(duel):
    broken = python_engine(duel, "broken", changed(DUEL, "hp + 5", "hp // 0"))
    result = duel.json("play", "r/duels#0", "-e", broken, status=1)
    assert [step for step in result["inputs"] if step][-1] == {"move": "drink"}


@pytest.mark.slow
@pytest.mark.parametrize("arguments, cause", [
    (("r/duel#0",), '"r/duels"'),
    (("r/duels#6",), "from 0 to 5"),
    (("--number", 7), "from 0 to 6"),
    (("baseline", 7), "no trace 7"),
    (("baseline", "x"), "not the number"),
    (("baseline", 1, "--seed", 1), "--seed does not apply"),
    (("--number", 1, "--given", "{}"), "--given does not apply"),
    (("--run", "baseline"), "needs --number"),
    (("nothing",), "does not announce"),
    (("--given", "[1]"), "given"),
    (("--example", "{"), "--example"),
])
def test_bad_usage(duel, arguments, cause):
    duel.run("record")
    assert cause in duel.refused("play", *arguments)


def test_a_row_of_a_table_on_a_plain_program(work):
    work.write("r.csv", "id,given.word,expect.lines\nrow,hello,[hello]\n")
    done = work.run("play", "r/row", "r.csv", "-e", "exec:sh -c 'echo $0; echo aside >&2' {word}")
    assert "outcome {lines: [hello]}" in lines(done) and done.stderr == "aside\n"
