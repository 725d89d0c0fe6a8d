"""Long games in the terminal: what is folded and what stays, their last position, and `again`."""

import json
import random
import re
import shlex

import pytest

from kits import python_engine

# Nothing can happen before step 60, and only if the key was taken in step 20 and a six was rolled
# in step 40.
VAULT = """
s = {"turn": 0, "key": False, "six": False, "gold": 0, **given}
if not given:
    for i in range(30):
        play.roll("shuffle", 0, i + 1)
play.state(lambda: s)
for _ in play.steps:
    move = play.choose("move", ["dawdle", "take"] if s["turn"] == 20 else ["dawdle"])
    s["key"] |= move == "take"
    s["six"] |= play.roll("die", 1, 2) == 2 and s["turn"] == 40
    if s["turn"] == 60 and s["key"] and s["six"]:
        s["gold"] += 5
    s["turn"] += 1
    yield {"gold": s["gold"]}
"""
ROBBED = VAULT.replace("+= 5", "-= 5")


def corpus(work, count=20, steps=70, **properties):
    return work.write("corpus.yaml", json.dumps({
        "rule": "r", "scenarios": [{"id": "g", "count": count, "steps": steps}],
        **{kind: [{"id": "p", "holds": claim}] for kind, claim in properties.items()}}))


def diff(work, old, new, *flags, **size):
    return ("diff", python_engine(work, "old", old), python_engine(work, "new", new),
            corpus(work, **size), "-j", 1, "--no-odds", "--hunt", 0, *flags)


def check(work, body, *flags, **properties):
    return ("check", corpus(work, **properties), "-e", python_engine(work, "new", body),
            "--only", "p", "-j", 1, *flags)


def lines(work, command):
    return [" ".join(line.split()) for line in work.run(*command, status=1).stdout.splitlines()]


def finding(work, command):
    result = work.json(*command, status=1)
    [found] = result.get("groups") or result["cases"]
    return found


def again(found):
    return shlex.split(found["again"])[1:]


def has_in_order(text, *wanted):
    rest = iter(text)
    return all(any(line.startswith(start) for line in rest) for start in wanted)


@pytest.mark.slow
@pytest.mark.parametrize("command", [
    lambda work: diff(work, VAULT, ROBBED), lambda work: check(work, ROBBED, always="gold >= 0")])
def test_the_steps_that_matter_stay_and_the_rest_is_folded(work, command):
    text = lines(work, command(work))
    assert has_in_order(text, "20 move: take", "21-39 move: dawdle ×19", "40 move: dawdle die = 2",
                        "41-59 move: dawdle ×19", "60 move: dawdle",
                        "set-up die = 1, shuffle = 0 ×30",
                        "in short the same happens from the state that was saved before step 59",
                        "state {gold: 0, key: true, six: true, turn: 59}", "59 move: dawdle",
                        "60 move: dawdle"), "\n".join(text)
    assert len(text) < 40


BATTLE = """
units = [{"name": f"Unit {n}", "hp": 30, "at": {"x": n, "y": 0}, "xp": 4} for n in range(60)]
s = given or {"turn": 0, "field": {"units": units}}
play.state(lambda: s)
for _ in play.steps:
    s["turn"] += 1
    s["field"]["units"][57]["hp"] -= 5 * (s["turn"] == 61)
    yield OUTCOME
"""


@pytest.mark.parametrize("outcome, claim", [
    ("s", None), ("s['field']", None), ("{'game': s}", None), ("s['field']", "units[].hp > 25")])
def test_a_large_state_begins_with_the_whole_item_that_matters(work, outcome, claim):
    old = BATTLE.replace("OUTCOME", outcome)
    text = lines(work, check(work, old, always=claim, count=1) if claim
                 else diff(work, old, old.replace("-= 5", "-= 6"), count=1))
    assert has_in_order(
        text, "in short",
        'state field.units[57]: {at: {x: 57, "y": 0}, hp: 30, name: "Unit 57", xp: 4}',
        "{field: {units: [{at: {x: 0,"), "\n".join(text)


def test_without_shrinking_the_step_that_differs_stays(work):
    body = """
    for i, _ in enumerate(play.steps):
        play.choose("move", [f"go{i}"])
        yield {"gold": int(i == 33 and %s)}
    """
    command = diff(work, body % False, body % True, "--no-shrink", count=1)
    text = lines(work, command)
    assert has_in_order(text, "3 move: go3", "18 more steps", "33 move: go33 gold old 0, new 1",
                        "34 more steps"), text
    assert sum(" move: go" in line for line in lines(work, (*command, "-v"))) == 70


def test_rounds_that_repeat_are_folded_and_a_rare_note_is_not(work):
    body = """
    for i, _ in enumerate(play.steps):
        play.choose("move", [["roll", "end"][i %% 2]])
        play.note("the door locks" if i == 30 else f"turn {i}")
        yield {"gold": int(i == 61 and %s)}
    """
    text = lines(work, diff(work, body % False, body % True, count=1))
    assert has_in_order(text, "1 move: end", "2 move: roll", "3-28 the last 2 steps again ×13",
                        "30 move: roll the door locks", "61 move: end"), "\n".join(text)


def test_steps_without_input_are_not_spelt_out(work):
    body = "for i, _ in enumerate(play.steps):\n    yield {'late': i == 180 and %s}"
    command = diff(work, body % False, body % True, count=1, steps=200)
    assert any(line.endswith("1-179 no input ×179") for line in lines(work, command))
    found = finding(work, command)
    assert "position" not in found["example"]
    example = '{"given":{},"steps":[["181x",{}]]}'
    assert finding(work, (*command, "--number", 0, "--example", example))["example"]["step"] == 180


@pytest.mark.slow
def test_the_steps_that_a_crash_depends_on_are_known(work):
    command = check(work, VAULT.replace("+= 5", "/= 0"), always="gold = 0")
    assert finding(work, command)["example"]["key_steps"] == [20, 40]


PIT = """
s = {"turn": 0, "key": True, "open": False, **given}
play.state(lambda: s)
for _ in play.steps:
    move = play.choose("move", ["carry", "drop", "hold"] if s["turn"] == 30 else ["carry"])
    s["key"] &= move != "drop"
    s["open"] = s["key"] and s["turn"] >= 65
    s["turn"] += 1
    yield {"open": s["open"]}
"""


def test_the_step_after_which_a_finally_is_lost(work):
    command = check(work, PIT, "--effort", 0.5, count=8, **{"finally": "open"})
    example = finding(work, command)["example"]
    assert example["lost_at"] == example["position"]["step"] == 30
    assert "30 move: drop <- lost here" in lines(work, command)


def test_a_finally_that_no_game_can_keep_is_lost_where_it_last_turned_false(work):
    body = "for i, _ in enumerate(play.steps):\n    yield {'alive': i < 25}"
    found = finding(work, check(work, body, count=1, **{"finally": "alive"}))
    assert found["example"]["lost_at"] == 25 and found["example"]["last_change_only"]


def test_a_finally_is_not_lost_while_one_steady_move_can_keep_it(work):
    body = """
    depth = 0
    for _ in play.steps:
        depth += play.choose("move", [3, -1, 1])
        yield {"depth": depth}
    """
    command = check(work, body, count=4, steps=40, **{"finally": "depth < 30"})
    example = finding(work, command)["example"]
    at_best = [outcome["depth"] - (39 - step) for step, outcome in enumerate(example["outcomes"])]
    assert example["lost_at"] == next(step for step, depth in enumerate(at_best) if depth >= 30)
    assert "last_change_only" not in example


def test_games_that_are_too_long_to_try_are_not_said_to_have_been(work):
    body = "for i, _ in enumerate(play.steps):\n    yield {'shut': i < 1990}"
    text = lines(work, check(work, body, count=1, steps=2000, **{"finally": "shut"}))
    assert has_in_order(text, "lost in step 1990, which last made it false; whether")


CLOCK = """
s = {"turn": 0, "gold": 0, **given}
armed = False
play.state(lambda: s)
for _ in play.steps:
    armed |= s["turn"] == ARMED
    if armed and s["turn"] == 40:
        EFFECT
    s["turn"] += 1
    yield {"gold": s["gold"]}
"""


def clock(armed=40, effect="s['gold'] -= 1"):
    return CLOCK.replace("ARMED", str(armed)).replace("EFFECT", effect)


@pytest.mark.parametrize("armed, first", [(40, 39), (35, 35), (3, None)])
@pytest.mark.parametrize("effect", ["s['gold'] -= 1", "1 / 0"])
def test_a_position_is_the_last_from_which_the_failure_shows(work, armed, first, effect):
    new = clock(armed, effect)
    for command in (diff(work, clock(effect="pass"), new, count=1),
                    check(work, new, count=1, always="gold >= before.gold")):
        example = finding(work, command)["example"]
        assert example.get("position") == (first and {
            "step": first, "state": {"turn": first, "gold": 0}, "steps": [{}] * (41 - first),
            "seed": example["seed"]})


def test_a_state_that_needs_the_process_that_saved_it_is_no_position(work):
    body = clock(3).replace("armed = False", "armed = bool(given) and hasattr(r, 'warm')\n"
                            "r.warm = True")
    assert "position" not in finding(work, check(work, body, count=1, always="gold = 0"))["example"]


def test_a_position_can_be_played_and_is_on_the_page(work):
    command = diff(work, VAULT, ROBBED, "--no-shrink", "--html", "page.html")
    position = finding(work, command)["example"]["position"]
    example = json.dumps({"given": position["state"], "steps": position["steps"],
                          "forced": position["forced"]})
    assert [work.json("play", "-e", side, "--example", example)["played"][-1]["outcome"]
            for side in command[1:3]] == [{"gold": 5}, {"gold": -5}]
    assert "saved before step 59" in (work.folder / "page.html").read_text()


@pytest.mark.parametrize("flags", [(), ("--no-shrink",)])
def test_a_changed_range_has_a_position_that_rolls_as_the_example_did(work, flags):
    old, new = (clock(effect=f"s['gold'] += play.roll('loot', 1, {top})") for top in (600, 800))
    command = diff(work, old, new, *flags, count=3)
    example = finding(work, command)["example"]
    position = example["position"]
    game = json.dumps({"given": position["state"], "steps": position["steps"],
                       "forced": position.get("forced", []), "seed": position["seed"]})
    assert [work.json("play", "-e", side, "--example", game)["played"][-1]["outcome"]
            for side in command[1:3]] == [example["old"][40], example["new"][40]]


WALK = """
left = 3
for _ in play.steps:
    left -= play.choose("move", ["idle", "jump", "step"]) == "step" and play.roll("d", 1, 20) > 18
    yield {"left": %s}
"""


@pytest.mark.slow
@pytest.mark.parametrize("command", [
    lambda work: diff(work, WALK % "max(left, 1)", WALK % "max(left, 0)", count=4, steps=200),
    lambda work: check(work, WALK % "left", count=4, steps=200, always="left > 0")])
def test_again_goes_on_shrinking_and_does_not_start_over(work, command):
    def outline(found):
        return len(found["example"]["steps"]), found.get("title"), found.get("failure")

    found = finding(work, command(work))
    no_effort = ("--effort", 0.00001)
    assert outline(finding(work, (*command(work), *no_effort)))[0] > outline(found)[0] == 3
    assert outline(finding(work, (*again(found), *no_effort))) == outline(found)

    longer = again(found)
    longer[longer.index("--example") + 1] = json.dumps({
        "entry": "r/g", "given": {}, "steps": [["30x", {}]], "dice": {"d": [["30x", 20]]},
        "moves": [["3x", *[{"move": "jump"}] * 9, {"move": "step"}]]})
    assert outline(finding(work, longer)) == outline(found)


@pytest.mark.slow
def test_check_judges_the_corpus_beside_the_example(work):
    found = finding(work, check(work, WALK % "left", count=4, steps=200, always="left > 0"))
    python_engine(work, "new", WALK % "1 if left > -1 else left")  # the example is mended alone
    assert len(finding(work, again(found))["example"]["outcomes"]) == 4
    python_engine(work, "new", WALK % "int(left > 0 or len(play.steps) > 3)")  # only it fails
    assert finding(work, again(found))["failure"] == found["failure"]
    python_engine(work, "new", WALK % "1")
    assert work.json(*again(found))["cases"][0]["held"] == 800
    assert '"entry"' in work.refused(*again(found)[:-1], '{"given": {}, "entry": "r/other"}')


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_long_example_fits_its_again_line_and_is_read_back_whole(work, seed):
    body = """
    for i, step in enumerate(play.steps):
        play.choose("move", ["build a road", "end the turn", "trade"])
        rolls = [play.roll("die", 1, 6) for _ in range(step.get("dice", 0))]
        yield {"rolls": rolls, "late": i == 299 and %s}
    """
    pick = random.Random(seed)
    steps = []
    while len(steps) < 300:
        turn = [{"dice": pick.randrange(3)} for _ in range(pick.randint(1, 3))]
        steps += turn * pick.randint(1, 5)
    forced = [[i, "die", n, pick.randint(1, 6)] for i, step in enumerate(steps[:300])
              for n in range(step["dice"]) if pick.random() < 0.9]
    moves = [{"move": pick.choice(["build a road", "trade"])} for _ in range(300)]
    example = json.dumps({"given": {}, "steps": steps[:300], "moves": moves, "forced": forced})
    command = diff(work, body % False, body % True, "--no-shrink", "--number", 0, count=1)
    first = finding(work, (*command, "--example", example))
    assert len(example) > 12000 and "--example" in first["again"]
    second = finding(work, (*again(first), "--no-shrink"))
    assert second["example"] == first["example"] and second["example"]["forced"] == forced
    assert second["example"]["steps"] == [{**a, **b} for a, b in zip(steps, moves)]


@pytest.mark.parametrize("part, message", [
    ('"steps": [["100001x", {}]]', "the limit of steps is 100000"),
    ('"steps": [{}, 1]', "list of maps"),
    ('"steps": [["0x", {}]]', "list of maps"), ('"steps": [["2x", ["2x", {}]]]', "list of maps"),
    ('"steps": [["9223372036854775807x", {}, {}]]', "the limit of steps"),
    ('"steps": [["99999x", {"a": "%s"}]]' % ("a" * 999), "larger than the limit of 16 MiB"),
    ('"moves": [{}, {}]', '"moves" must'), ('"dice": {"a": [1, 2]}', '"dice" must'),
    ('"dice": {"a": ["six"]}', '"dice" must'), ('"dice": []', '"dice" must'),
    ('"dice": {}, "forced": []', "not both")], ids=lambda text: text[:30])
def test_a_bad_short_form_is_refused(work, part, message):
    assert message in work.refused("play", "r", "-e", "unused", "--example",
                                   '{"given": {}, %s}' % part)


@pytest.mark.parametrize("example, message", [
    ({"steps": [{}]}, '"given" is missing'),
    ({"given": [1], "steps": [{}]}, '"given" must be a map, and not [1]'),
    ({"given": {}, "steps": 3}, '"steps" must be a list of maps, and not 3'),
    ({"given": {}, "steps": []}, '"steps" is empty'),
    ({"given": {}, "steps": [{}, "go"]}, '"steps" must be a list of maps, but step 1 has go'),
    ({"given": {}, "steps": [{}, 1]}, "step 1 has 1, which is the number of no earlier map"),
    ({"given": {}, "moves": [{}, {}]}, "for each step, and the number of steps is 1")])
def test_the_wrong_part_of_an_example_is_named_alone(work, example, message):
    error = work.refused("play", "r", "-e", "unused", "--example", json.dumps(example))
    assert message in error and len(re.findall('"(given|steps|moves)"', error)) == 1


@pytest.mark.parametrize("wrong, right", [("step", "steps"), ("move", "moves"), ("Seed", "seed")])
def test_a_misspelt_key_of_an_example_is_refused(work, wrong, right):
    assert f'unknown key "{wrong}" (did you mean "{right}"?)' in work.refused(
        "play", "r", "-e", "unused", "--example", json.dumps({"given": {}, wrong: []}))


def test_a_failure_that_only_the_example_has_is_not_laid_to_the_corpus(work):
    example = json.dumps({"entry": "r/g", "given": {"gold": -1}})
    text = lines(work, check(work, VAULT, "--example", example, count=2, always="gold >= 0"))
    assert "this is shrunk from the game of --example" in text


@pytest.mark.slow
def test_shrinking_that_ends_at_time_outs_does_not_ask_for_more_effort(work):
    body = """
    import time
    for turn, _ in enumerate(play.steps):
        time.sleep(1000 * (play.roll("die", 1, 10**9) == 1))
        yield {"gold": %d * (turn == 9)}
    """
    quick = ("--timeout", 0.5)
    assert "cut short: shrinking, by a time-out" in lines(
        work, diff(work, body % 0, body % 1, *quick, count=1))
    assert "this is shrunk from a game of r/g, until a time-out" in lines(
        work, check(work, body % 1, *quick, count=1, always="gold = 0"))


def test_a_group_of_moves_names_and_counts_each_option(work):
    body = """
    card = ["knight", "monopoly"][play.roll("deal", 0, 1)]
    for _ in play.steps:
        play.choose("move", ["pass"] + [card] * %d)
        yield {"card": card}
    """
    command = diff(work, body % 1, body % 0, count=40, steps=1)
    found = finding(work, command)
    counts = {row["option"]: row["count"] for row in found["options"] if not row["gained"]}
    assert set(counts) == {"knight", "monopoly"} and sum(counts.values()) == found["count"] == 40
    assert all(f'"{card}"' in found["title"] for card in counts)
    text = "\n".join(lines(work, command))
    assert all(f'move loses "{card}" in {counts[card]} scenarios' in text for card in counts)


@pytest.mark.parametrize("count", [1, 30])
def test_no_condition_rests_on_nothing_that_agrees(work, count):
    body = """
    for _ in play.steps:
        move = play.choose("move", ["dig", "rest", "walk", "wait", "yawn"])
        yield {"gold": %d * (move == "walk")}
    """
    text = "\n".join(lines(work, diff(work, body % 1, body % 2, count=count)))
    assert "of 0 that" not in text
    assert bool(re.search(r"when .*\n.* 0 of \d+ steps that agree", text)) == (count > 1), text


def test_a_condition_that_every_game_meets_is_set_against_steps(work):
    body = """
    is_cursed = play.chance("curse", 1, 2)
    for turn, _ in enumerate(play.steps):
        yield {"turn": turn, "gold": %d * (turn == 9 and is_cursed)}
    """
    command = diff(work, body % 1, body % 2, count=40, steps=12)
    condition = finding(work, command)["condition"]
    games = condition["of_agreeing"]
    assert condition["covers_agreeing"] == condition["covers_steps"] == games
    assert condition["of_steps"] == 12 * games + 9 * condition["of"]
    assert any(line.endswith(f"{games} of {condition['of_steps']} steps that agree")
               for line in lines(work, command))


def test_an_example_with_its_moves_among_its_steps_shows_the_same(work):
    command = diff(work, WALK % "max(left, 1)", WALK % "max(left, 0)", count=1, steps=200)
    example = json.dumps({"given": {}, "steps": [{"move": "idle"}, {"move": "step"}] * 3,
                          "forced": [[step, "d", 0, 20] for step in (1, 3, 5)]})
    found = finding(work, (*command, "--number", 0, "--example", example))
    assert found["title"] == "left" and found["example"]["steps"] == [{"move": "step"}] * 3


def test_the_one_draw_of_a_shuffle_that_matters_is_not_folded(work):
    body = """
    deck = [play.roll("shuffle", 0, 1) for _ in range(40)]
    for i, _ in enumerate(play.steps):
        yield {"hit": play.roll("hit", 1, 2), "late": i == 1 and deck[20] and %s}
    """
    text = lines(work, diff(work, body % 0, body % 1, steps=2))
    assert has_in_order(text, "forced step 1: hit = 1",
                        "set-up shuffle#21 = 1, hit = 1, shuffle = 0 ×39"), text


def test_an_example_that_was_not_shrunk_to_the_end_is_still_listed_briefly(work):
    body = """
    for i, _ in enumerate(play.steps):
        yield {"roll": play.roll("d", 1, 99), "late": i == 65 and %s}
    """
    forced = [[step, "d", 0, step + 2] for step in range(66)]
    example = json.dumps({"given": {}, "steps": [["66x", {}]], "forced": forced})
    command = diff(work, body % 0, body % 1, "--number", 0, "--example", example,
                   "--effort", 0.00001, count=1)
    assert "key_steps" not in finding(work, command)["example"]
    assert len(lines(work, command)) < 40


@pytest.mark.slow
def test_again_starts_from_the_game_that_loads_wrongly(work):
    command = ("check", corpus(work, count=2, steps=45), "-e", python_engine(work, "e", clock(38)))
    found = finding(work, command)
    assert found["property"] == "save-and-load" and "--example" in found["again"]
    assert finding(work, again(found))["example"]["steps"] == found["example"]["steps"]
    work.write("corpus.yaml", "{rule: r, scenarios: [{id: g, count: 2, steps: 5}]}")
    assert finding(work, again(found))["failure"] == found["failure"]
