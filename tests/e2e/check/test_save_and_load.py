"""RULE/save-and-load: a game that goes on from a saved state has the same outcomes."""

import pytest

from builds import changed
from kits import python_engine

# A curse shows only when its fuse has burnt down, and a ward lasts for one step.
GAME = """
    hp, fuse, ward = given["hp"], given.get("fuse", 0), given.get("ward", False)
    play.state(lambda: {"hp": hp, "fuse": fuse, "ward": ward})
    for _ in play.steps:
        move = play.choose("move", ["curse", "strike", "wait"])
        if move == "strike" and not ward:
            hp -= play.roll("damage", 1, 6)
        ward = play.chance("ward", 1, 200)
        hp -= 10 * (fuse == 1)
        fuse = max(fuse - 1, 0) or (40 if move == "curse" else 0)
        yield {"hp": hp}
        if hp <= 0:
            return
"""
ENTRY = "{id: games, count: 10, given: {hp: {$int: [200, 600]}}, steps: 300}"


def arguments(work, body, options="", entry=ENTRY):
    work.write("corpus.yaml", f"rule: r\nscenarios: [{entry}]\n")
    return "check", "corpus.yaml", "-e", python_engine(work, "game", body, options), "-j", 1


def failure(work, *change):
    [case] = work.json(*arguments(work, changed(GAME, *change)), status=1)["cases"]
    assert case["case"] == "r/save-and-load"
    return case


def test_a_whole_state_passes(work):
    [case] = work.json(*arguments(work, GAME))["cases"]
    assert case["status"] == "passed" and case["held"] > 1000


def test_a_forgotten_field_is_caught_when_it_is_set_for_one_step(work):
    case = failure(work, ', "ward": ward', "")
    example = case["example"]
    assert "in step 1, " in case["message"] and "saved after step 0" in case["message"]
    assert (len(example["steps"]), example["saved_at"]) == (2, 0)
    assert example["steps"][1] == {"move": "strike"} and [0, "ward", 0, 0] in example["forced"]


@pytest.mark.slow
@pytest.mark.parametrize("change, words", [
    (("    for _", '    "fuse" in given and play.roll("set-up", 1, 6)\n    for _'), "set-up"),
    (("    for _", '    "fuse" in given and 1 / 0\n    for _'), "the loaded game crashes"),
    (("    for _", '    if "fuse" in given: raise Reject("bad save")\n    for _'), "bad save"),
    (('{"hp": hp, "fuse"', '{"hp": hp // 0, "fuse"'), "saving the state fails"),
    (("if hp <= 0:", 'if hp <= 0 or "fuse" in given:'), "the loaded game has ended")])
def test_every_way_of_going_on_otherwise_fails(work, change, words):
    entry = "{id: games, count: 2, given: {hp: 99}, steps: 4}"
    result = work.json(*arguments(work, changed(GAME, *change), entry=entry), status=1)
    assert words in result["cases"][0]["message"]


@pytest.mark.parametrize("effect, words", [
    ("ward = False", "after saving, and"), ('play.roll("id", 1, 6)', "the saved game rolls")])
def test_a_save_that_changes_the_game_fails_that_case_alone(work, effect, words):
    """A load agrees with such a game, so only a game that is never saved shows it."""
    body = changed(changed(GAME, "1, 200", "1, 2"), "    play.state(lambda: ", f"""
    @play.state
    def save():
        nonlocal ward
        {effect}
        return (""")
    entry = "{id: games, count: 9, given: {hp: 99}, steps: 30, always: [{id: p, holds: hp < 100}]}"
    stated, case = work.json(*arguments(work, body, entry=entry), status=1)["cases"]
    assert stated["status"] == "passed" and len(case["example"]["steps"]) == 2
    assert "saving the state changes the game" in case["message"] and words in case["message"]


def test_a_state_that_comes_only_after_a_round_is_tested_too(work):
    body = """
        gold = 0
        for turn, _ in enumerate(play.steps):
            gold += 1
            if turn == 9:
                play.state(dict)
            yield {"gold": gold}
    """
    entry = "{id: games, steps: 20, always: [{id: p, holds: gold > 0}]}"
    _, case = work.json(*arguments(work, body, entry=entry), status=1)["cases"]
    assert case["example"]["saved_at"] == 9


def test_it_is_absent_without_a_state(work):
    entry = ENTRY.replace("steps:", "always: [{id: p, holds: hp < 999}], steps:")
    stateless = changed(GAME, "play.state(", "(")
    assert len(work.json(*arguments(work, stateless, entry=entry))["cases"]) == 1
    assert "nothing in it can be checked" in work.refused(*arguments(work, stateless))


OWN_DICE = """
    gold, rng = given["hp"], given.get("rng", play.seed % 65521)
    play.state(lambda: {"hp": gold, "rng": rng})
    for _ in play.steps:
        rng = (rng * 17 + 3) % 65521
        gold += 1 + rng % 6
        yield {"gold": gold}
"""
SHORT = "{id: games, count: 20, given: {hp: 1000, new: true}, steps: 8}"


def test_an_engine_with_its_own_dice_must_save_its_generator(work):
    [case] = work.json(*arguments(work, OWN_DICE, "dice='own'", SHORT))["cases"]
    assert case["status"] == "passed"
    forgetful = arguments(work, changed(OWN_DICE, ', "rng": rng', ""), "dice='own'", SHORT)
    assert "the state lacks the generator" in work.run(*forgetful, status=1).stdout
    assert "must hold its generator" in work.run("doctor", *forgetful[1:4], status=1).stdout


CACHED = """
    cache = vars(r)
    if "new" in given:
        cache.clear()
        SET_UP
    track, time = given["hp"], given.get("time", 0)
    play.state(lambda: {"hp": track, "time": time})
    for _ in play.steps:
        if play.choose("move", ["build", "drive"]) == "build":
            track += 1
        else:
            time += COST
        yield {"track": track, "time": time}
"""


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("set_up, cost", [
    ("pass", 'cache.setdefault("cost", track)'), ('cache["cost"] = 5', 'cache["cost"]')])
def test_a_load_gets_no_help_from_the_process_that_played_the_game(work, jobs, set_up, cost):
    command = arguments(work, CACHED.replace("SET_UP", set_up).replace("COST", cost), entry=SHORT)
    [case] = work.json(*command[:-1], jobs, status=1)["cases"]
    assert "such as a cache" in case["message"] and len(case["example"]["steps"]) <= 3
    work.run("doctor", *command[1:4], status=1)


def test_a_state_is_loaded_with_its_keys_in_their_order(work):
    body = """
        hp, effects = given["hp"], dict(given.get("effects", {}))
        play.state(lambda: {"hp": hp, "effects": effects})
        for _ in play.steps:
            effects[play.choose("cast", ["poison", "halve"])] = True
            for name in effects:
                hp = hp - 3 if name == "poison" else hp // 2
            yield {"hp": hp}
    """
    command = arguments(work, body, entry=SHORT)
    work.run(*command)
    work.run("doctor", *command[1:4])
