"""Games whose players choose among legal moves: compared, stored, shrunk and saved by name."""

import shlex

import pytest

from builds import changed
from engines import engine
from kits import python_engine
from puppet import corpus

DUEL = """
    hp, potions, poisoned = given["hp"], given["potions"], False
    for _ in play.steps:
        options = ["strike", "taste", "wait"] + (["drink"] if potions else [])
        move = play.choose("move", options)
        if move == "taste":
            poisoned = True
            play.note("is poisoned")
        if move == "drink":
            hp, potions = hp + 5, potions - 1
            play.note("drinks a potion")
        hp = max(0, hp - play.roll("damage", 1, 3))
        yield {"hp": hp, "potions": potions, "poisoned": poisoned}
        if hp == 0:
            return
"""
WEAK_POTION = "hp + 5,", "hp + 5 - poisoned,"
ENTRY = "id: duels, count: 100, given: {hp: {$int: [20, 60]}, potions: 2}, steps: 60"


def builds(work, *change, options=""):
    return (python_engine(work, "old", DUEL, options),
            python_engine(work, "new", changed(DUEL, *change), options), corpus(work, ENTRY))


def only_group(work, *arguments):
    [group] = work.json("diff", *arguments, "-j", 1, status=1)["groups"]
    return group


@pytest.mark.slow
def test_the_order_of_the_options_makes_no_difference(work):
    old, new, games = builds(work, '"move", options', '"move", reversed(options)')
    work.run("diff", old, new, games)
    work.run("record", games, "-e", old)
    work.run("replay", "-e", new)
    assert {row[0] for row in work.sql("SELECT input FROM steps")} == {
        f'{{"move":"{move}"}}' for move in ("strike", "taste", "wait", "drink")}


@pytest.mark.slow
def test_notes_are_stored_and_never_compared(work):
    old, new, games = builds(work, "drinks a potion", "quaffs")
    digests = [work.json("record", games, "-e", each, "--replace")["digest"] for each in (old, new)]
    assert digests[0] == digests[1]
    assert work.sql("SELECT DISTINCT notes FROM steps WHERE input LIKE '%drink%'") == [
        ('["quaffs"]',)]
    work.run("diff", old, new, games)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "dice='own'"])
def test_an_example_has_the_fewest_moves_by_name(work, options):
    example = only_group(work, *builds(work, *WEAK_POTION, options=options))["example"]
    assert example["steps"] == [{"move": "taste"}, {"move": "drink"}]
    assert example["old_notes"] == [["is poisoned"], ["drinks a potion"]]


def test_an_example_reads_as_a_game_and_repeats(work):
    text = work.run("diff", *builds(work, *WEAK_POTION), status=1).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    at = lines.index("0 move: taste is poisoned")
    assert lines[at + 1:at + 4] == ["hp 19", "1 move: drink drinks a potion", "hp old 23, new 22"]
    [again] = [line for line in text.splitlines() if "again" in line]
    assert only_group(work, *shlex.split(again)[3:])["example"]["step"] == 1


LOST = '["strike", "taste", "wait"]', '["strike", "taste"] + ["wait"] * (not poisoned)'
GAINED = '["strike", "taste", "wait"]', '["strike", "taste", "wait"] + ["flee"] * poisoned'


@pytest.mark.slow
@pytest.mark.parametrize("change, title, moves", [
    (LOST, 'moves: move loses "wait"', {"gained": [], "lost": ["wait"]}),
    (GAINED, 'moves: move gains "flee"', {"gained": ["flee"], "lost": []})])
def test_other_options_are_a_difference_that_outranks_the_outcome(work, change, title, moves):
    old, new, games = builds(work, *change)
    group = only_group(work, old, new, games)
    assert (group["kind"], group["title"], group["example"]["step"]) == ("moves", title, 1)
    assert group["example"]["moves"] == [{"name": "move", **moves}]
    work.run("record", games, "-e", old)
    [replayed] = work.json("replay", "-e", new, status=1)["groups"]
    assert (replayed["kind"], replayed["count"]) == ("moves", group["count"])


@pytest.mark.slow
@pytest.mark.parametrize("change", [WEAK_POTION, LOST, GAINED])
def test_a_saved_case_names_its_moves(work, change):
    old, new, games = builds(work, *change)
    assert only_group(work, old, new, games, "--save-cases", "saved.yaml")["saved_as"]
    assert "do: {move: taste}" in (work.folder / "saved.yaml").read_text()
    work.run("check", "saved.yaml", "-e", old)
    work.run("check", "saved.yaml", "-e", new, status=1)


def test_accepting_other_moves_gives_the_run_that_recording_would(work):
    old, new, games = builds(work, *LOST)
    work.run("record", games, "-e", old)
    accepted = work.json("replay", "-e", new, "--accept", "next")["accepted"]
    assert accepted["digest"] == work.json("record", games, "-e", new, "--name", "fresh")["digest"]


def test_a_move_that_an_edit_made_illegal_does_not_stop_the_shrinker(work):
    walk = """
        at, bell = 0, False
        for _ in play.steps:
            move = play.choose("move", [f"{at} to {to}" for to in (at - 1, at, at + 1) if to >= 0])
            at = int(move.split()[-1])
            yield {"at": at, "bell": bell}
    """
    group = only_group(work, python_engine(work, "old", walk),
                       python_engine(work, "new", changed(walk, ": bell}", ": at == 6}")),
                       corpus(work, "id: walks, count: 30, steps: 200"))
    assert group["example"]["steps"] == [{"move": f"{at} to {at + 1}"} for at in range(6)]


@pytest.mark.slow
def test_a_crash_on_both_sides_still_shows_its_moves(work):
    crashing = python_engine(work, "old", changed(DUEL, "hp + 5,", "hp + 5 // (not poisoned),"))
    result = work.json("diff", crashing, crashing, corpus(work, ENTRY), "-j", 1, status=1)
    assert result["shared_faults"][0]["example"]["steps"] == [{"move": "taste"}, {"move": "drink"}]


def test_for_odds_an_open_choice_is_a_fair_pick(work):
    command = python_engine(work, "game", """
        for _ in play.steps:
            sides = play.choose("die", range(1, play.roll("dice", 1, 2) + 1))
            yield {"x": play.roll("x", 1, sides)}
    """)
    result = work.json("odds", "r", "-e", command, "--steps", 1)
    assert result["exact"] and result["open_choices"]
    assert [outcome["chance"] for outcome in result["outcomes"]] == ["7/8", "1/8"]
    assert "fair pick" in work.run("odds", "r", "-e", command).stdout
    assert "open_choices" not in work.json("odds", "r", "-e", command, "--steps", "[{die: 1}]")


def test_a_golden_case_is_judged_on_every_open_choice(work):
    work.write("g.yaml", """
        rule: r
        cases:
          - {id: any, given: {hp: 9, potions: 1}, steps: 2, expect: {potions: 1}}
          - {id: illegal, given: {hp: 9, potions: 0}, steps: [{do: {move: drink}, rejected: true}]}
    """)
    cases = work.json("check", "g.yaml", "-e", python_engine(work, "old", DUEL), status=1)["cases"]
    assert [case["status"] for case in cases] == ["failed", "passed"]
    assert {"move": "drink"} in cases[0]["example"]["steps"]


@pytest.mark.parametrize("lists, steps, message", [
    ({"choices": [[0, "m", [1, 2], 0, 3]]}, "1", "way to pick an option is wrong"),
    ({"choices": [[0, "m", [1, 2], 0, 1]]}, "[{m: 2}]", "ignores a choice in its step's input"),
    ({"choices": [[0, "m", [], 0, 1]]}, "1", "has no options"),
    ({"choices": [[0, "m", [1], 0, 1]] * 2}, "1", "twice in one step"),
    ({"choices": [[1, "m", [1], 0, 1]]}, "1", "not in the order"),
    ({"choices": [[0, "m", [1], 1, 1]]}, "1", "more draws"),
    ({"choices": {}}, "1", "must be a list"),
    ({"notes": ["x"]}, "1", "must be a list of [step, text]"),
    ({"states": [[0, 1]]}, "1", "must be a list of [step, map]")])
def test_a_wrong_list_in_a_reply_is_a_fault(work, lists, steps, message):
    command = engine(work, "wrong", f"def play(game): return {{}}\n"
                                    f"def send(message): write({{**message, **{lists!r}}})")
    result = work.run("record", corpus(work, f"id: a, steps: {steps}"), "-e", command, status=1)
    assert message in result.stdout + result.stderr
