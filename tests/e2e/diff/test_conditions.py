"""Conditions in whole games, and declaring a change by pasting one."""

import json

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus

QUICK = "-j", 1, "--hunt", 0, "--no-odds"

# Each player's active unit may be burned or swapped. One that holds leftovers heals in each turn.
BATTLE = """
    sides = {name: given[name] for name in NAMES}
    play.state(lambda: sides)
    for _ in play.steps:
        for name, foe in NAMES, NAMES[::-1]:
            side, target = sides[name], sides[foe]["team"][sides[foe]["active"]]
            move = play.choose(name, ["burn", "hit", "swap", "wait", "yawn"])
            if move == "swap":
                side["active"] = 1 - side["active"]
            if move == "hit":
                target["hp"] -= play.roll(name + "/damage", 1, 9)
            if move == "burn" and play.chance(name + "/burn", 1, 3):
                target["status"] = "brn"
        for name, side in sides.items():
            unit = side["team"][side["active"]]
            if unit["item"] == "leftovers":
                unit["hp"] += 2
        yield sides
"""
UNIT = "{hp: 90, status: ok, item: {$one-of: [none, leftovers, orb, sash, band, helmet]}}"
BURN_HEALS = 'unit["hp"] += 2', 'unit["hp"] += 2 + (unit["status"] == "brn")'
CAUSE = {'{0}.team[].status = "brn"', '{0}.team[].item = "leftovers"'}


def battles(work, *changes, names=("p1", "p2"), body=BATTLE):
    old = new = body.replace("NAMES", repr(names))
    for change in changes:
        new = changed(new, *change)
    given = ", ".join(f"{name}: {{active: 0, team: [{UNIT}, {UNIT}]}}" for name in names)
    return [python_engine(work, "old", old), python_engine(work, "new", new),
            corpus(work, f"id: battles, count: 120, given: {{{given}}}, steps: 12"), *QUICK]


def terms(group):
    return [set(term.split(" and ")) for term in group["condition"]["text"].split(" or ")]


def allow(work, **entry):
    work.write("allow.yaml", json.dumps({"allow": [{"rule": "r", "reason": "Patch 2", **entry}]}))
    return "--allow", "allow.yaml"


@pytest.mark.slow
@pytest.mark.parametrize("names", [("p1", "p2"), ("black", "white")])
def test_one_bug_is_one_group_whose_condition_can_be_pasted(work, names):
    sides = battles(work, BURN_HEALS, names=names)
    [group] = work.json("diff", *sides, status=1)["groups"]
    assert group["fields"] == [f"{name}.team[].hp" for name in names]
    assert sorted(terms(group), key=sorted) == [{clause.format(name) for clause in CAUSE}
                                                for name in names]
    assert len(group["example"]["steps"]) == 1
    flags = allow(work, fields=group["fields"], when=group["condition"]["text"])
    result = work.json("diff", *sides, *flags)
    assert (result["declared"], result["unjudged"]) == (group["count"], 0)


def test_two_bugs_in_the_players_fields_stay_two_groups(work):
    sides = battles(work, ('unit["hp"] += 2', 'unit["hp"] += 2 + (name == "p1")'),
                    ("yield sides", 'unit["hp"] += unit["item"] == "orb"\n        yield sides'))
    groups = work.json("diff", *sides, "--no-shrink", status=1)["groups"]
    texts = {tuple(group["fields"]): group.get("condition", {}).get("text") for group in groups}
    assert '"leftovers"' in texts["p1.team[].hp",] and '"orb"' in texts["p2.team[].hp",]


POTION = """
    hp, gold = given["hp"], given.get("gold", 0)
    play.state(lambda: {"hp": hp, "gold": gold})
    for step in play.steps:
        move = play.choose("move", ["drink", "fight", "rest"])
        if move == "drink":
            hp += 5
        if move == "fight":
            hp, gold = max(0, hp - play.roll("damage", 1, 12)), gold + 1
        yield {"hp": hp, "gold": gold}
        if hp == 0:
            return
"""
STRONGER = "hp += 5", "hp += 6"
DECLARED = dict(fields="hp", when='do.move = "drink"')


def potions(work, *changes, body=POTION,
            entry="count: 60, given: {hp: {$int: [1, 40]}}, steps: 40"):
    new = body
    for change in changes:
        new = changed(new, *change)
    return [python_engine(work, "old", body), python_engine(work, "new", new),
            corpus(work, f"id: a, {entry}"), *QUICK]


def only_group(work, *arguments):
    [group] = work.json("diff", *arguments, status=1)["groups"]
    return group


@pytest.mark.slow
@pytest.mark.parametrize("key", ["name + field.title()", "field + name.title()"])
def test_players_are_found_in_camel_case(work, key):
    body = """
    for _ in play.steps:
        yield {KEY: value for name in ("white", "black")
               for cursed in [play.chance(name, 1, 9)]
               for field, value in (("hp", 5), ("cursed", cursed))}
    """.replace("KEY", key)
    group = only_group(work, *potions(
        work, ("5)", "5 + cursed)"), body=body, entry="count: 200, steps: 2"))
    assert len(group["fields"]) == 2 and len(terms(group)) == 2


@pytest.mark.slow
def test_a_condition_on_the_state_before_also_covers_the_first_step(work):
    sides = potions(work, ("hp += 5", "hp += 5 + (hp <= 8)"),
                    entry="count: 300, given: {hp: {$int: [1, 40]}}, steps: 20")
    group = only_group(work, *sides)
    assert group["condition"]["text"] == 'prior(hp) <= 8 and do.move = "drink"'
    assert group["example"]["steps"] == [{"move": "drink"}]
    work.run("diff", *sides, *allow(work, fields="hp", when=group["condition"]["text"]))


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["armour", "kind", "weapon"])
@pytest.mark.parametrize("source", ["given.", ""])
def test_a_field_that_only_goes_along_with_the_cause_is_dropped(work, cause, source):
    body = """
        for _ in play.steps:
            yield {"team": [{**unit, "hp": 1 + (HURT)} for unit in given["team"]]}
    """ if not source else "return {'hp': 1 + (HURT)}"
    units = ("{$one-of: [{armour: x, kind: x, weapon: x}, {armour: a, kind: b, weapon: c},"
             " {armour: d, kind: e, weapon: f}]}")
    owner = "given" if source else "unit"
    group = only_group(work, *potions(
        work, ("False", f"{owner}[{cause!r}] == 'x'"), body=body.replace("HURT", "False"),
        entry="count: 200, given: " + (units if source else f"{{team: [{units}, {units}]}}")))
    assert group["condition"]["text"] == f'{source or "team[]."}{cause} = "x"'


def test_a_state_may_begin_or_end_in_the_step_on_which_it_acts(work):
    body = """
        rain = 0
        for _ in play.steps:
            rain = rain or 6 * play.chance("rain", 1, 12)
            hp = (play.choose("move", ["drink", "fight", "rest", "run"]) == "fight") * (1 + False)
            rain = max(0, rain - 1)
            yield {"hp": hp, "sky": "rain" if rain else "clear"}
    """
    sides = potions(work, ("False", "(rain > 0)"), body=body, entry="count: 150, steps: 20")
    text = only_group(work, *sides, "--no-shrink")["condition"]["text"]
    assert sorted(text.split(" and ")) == ['(sky = "rain" or before.sky = "rain")',
                                           'do.move = "fight"']


def test_a_name_is_preferred_to_a_number_that_follows_from_it(work):
    body = """
        height = {"elf": 7, "orc": 6, "dwarf": 4, "imp": 2, "troll": 9, "gnome": 3}[given["a"][0]]
        return {"height": height, "race": given["a"][0].upper(), "hp": 1 + False}
    """
    races = "{$one-of: [elf, orc, dwarf, imp, troll, gnome]}"
    sides = potions(work, ("False", "(height == 6)"), body=body,
                    entry=f"count: 200, given: {{a: [{races}, {races}, {races}]}}")
    assert only_group(work, *sides)["condition"]["text"] == 'race = "ORC"'


@pytest.mark.slow
@pytest.mark.parametrize("cause, expected", [
    ("a == 'x' or n > 90", [{'given.a = "x"'}, {"given.n >= 91"}]),
    ("n < 10 or n > 90", [{"given.n <= 9"}, {"given.n >= 91"}]),
    ("b and (a == 'x' or n > 80)", [{"given.b = true", 'given.a = "x"'},
                                    {"given.b = true", "given.n >= 81"}])])
def test_a_condition_may_use_or(work, cause, expected):
    body = "a, b, n = given['a'], given['b'], given['n']; return {'x': bool(False)}"
    group = only_group(work, *potions(
        work, ("False", cause), body=body,
        entry="count: 3000, given: {a: {$one-of: [u, v, w, x, y, z]}, b: {$bool: 0.5},"
              " n: {$int: [0, 100]}}"))
    assert sorted(terms(group), key=sorted) == sorted(expected, key=sorted)


def test_a_field_that_is_absent_or_null_gets_a_guard(work):
    body = "return {'x': (given.get('n') or 0) > 99}"
    sides = potions(work, ("99", "5"), body=body, entry="count: 400, given: {$one-of: [{}, "
                                                        "{n: null}, {n: {$int: [0, 9]}}]}")
    text = only_group(work, *sides)["condition"]["text"]
    assert text == "given.n is not absent and given.n != null and given.n >= 6"
    work.run("diff", *sides, *allow(work, fields="x", when=text))


@pytest.mark.slow
def test_a_condition_that_misses_part_of_its_group_says_so(work):
    body = "return {'x': bool(False)}"
    sides = potions(work, ("False", "given['n'] > 500 or play.seed % 400 == 0"), body=body,
                    entry="count: 4000, given: {n: {$int: [0, 999]}}")
    assert only_group(work, *sides)["condition"]["partial"]
    assert "it misses part of the group" in work.run("diff", *sides, status=1).stdout


# ---- Declaring a change by an expression ----


def test_knock_on_effects_of_a_declared_step_pass(work):
    result = work.json("diff", *potions(work, STRONGER), *allow(work, **DECLARED))
    assert result["declared"] > 40 and result["unjudged"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("second, fields", [
    (("gold + 1", "gold + 1 + (gold == 7)"), ["gold"]),
    (("1, 12))", "1, 12) - (gold == 7))"), ["hp"]),
    (("hp += 6", "hp, gold = hp + 6, gold + (gold == 7)"), ["gold"]),
    (("if hp == 0:", "if hp == 0 or gold == 7:"), [])])
def test_a_second_bug_behind_a_declared_one_fails(work, second, fields):
    sides = potions(work, STRONGER, second,
                    entry="count: 20, given: {hp: 500}, steps: [{move: drink}" + ", {}" * 60 + "]")
    group = only_group(work, *sides, *allow(work, **DECLARED))
    assert group["fields"] == fields and group["example"]["resumed_at"] > 0
    assert "--example" not in group["again"]


def test_a_second_bug_is_told_from_the_steps_between_declared_ones(work):
    body = changed(changed(POTION, "gold + 1", "gold"), "hp += 5", "hp += 5; gold += 1")
    sides = potions(work, STRONGER, ("1, 12))", "1, 12) - (gold >= 5))"), body=body,
                    entry="count: 30, given: {hp: 500}, steps: 40")
    group = only_group(work, *sides, *allow(work, **DECLARED), "--no-shrink")
    assert terms(group) == [{'do.move = "fight"', "gold >= 5"}]


def test_given_before_and_step_mean_the_original_games(work):
    sides = potions(work, STRONGER, entry="count: 20, given: {hp: 500}, steps: 30")
    always = 'do.move = "drink" and given.hp = 500 and (step = 0 or hp = before.hp + 5)'
    work.run("diff", *sides, *allow(work, fields="hp", when=always))
    early = 'do.move = "drink" and step < 20'
    assert only_group(work, *sides, *allow(work, fields="hp", when=early))["count"] > 15


@pytest.mark.slow
@pytest.mark.parametrize("body, change, obstacle", [
    (POTION.replace("play.state", "id"), (), "saved no state"),
    (POTION, [("play.state(", "assert_fresh(given); play.state(")], "the new build refuses")])
def test_a_rest_that_cannot_be_compared_fails_unless_the_entry_allows_it(work, body, change,
                                                                         obstacle):
    refusal = """
    def assert_fresh(given):
        if "gold" in given:
            raise Reject("an old save")"""
    sides = potions(work, STRONGER, *change, body=refusal + body)
    result = work.json("diff", *sides, *allow(work, **DECLARED), status=1)
    assert result["groups"] == [] and result["unjudged"] > 40
    assert obstacle in result["problems"][0]["message"]
    passed = work.json("diff", *sides, *allow(work, **DECLARED, rest="unjudged"))
    assert passed["unjudged"] == result["unjudged"]


RARE_GEM = changed(POTION, "yield {",
                   'yield {"sip": 0, "gem": "dig" in step and play.chance("gem", 1, 9**9), ')


@pytest.mark.slow
@pytest.mark.parametrize("change, declared, steps", [
    (('"sip": 0', '"sip": int(move == "drink")'), {**DECLARED, "fields": "sip"},
     "{move: drink}, {move: rest, dig: 1}"),
    (STRONGER, dict(fields="hp", when="given.hp = 99"), "{move: drink}, {move: drink, dig: 1}"),
    (('"rest"]', '"rest", *"abcdefghijklmnopqrstuvwxyz"]'), dict(moves="move"), "{dig: 1}")])
def test_a_changed_chance_does_not_hide_behind_a_declared_step(work, change, declared, steps):
    game = dict(body=RARE_GEM, entry=f"count: 2, given: {{hp: 99}}, steps: [{steps}]")
    flags = allow(work, **declared)
    work.run("diff", *potions(work, change, **game), *flags)
    group = only_group(work, *potions(work, change, ("1, 9**9", "2, 9**9"), **game), *flags)
    assert "gem" in group["title"]


def test_a_game_goes_on_after_a_declared_rejection(work):
    refusal = "        yield {", "        if move == 'rest': raise Reject('no')\n        yield {"
    entry = "count: 2, given: {hp: 99}, steps: [{move: rest}, {move: rest}, {move: fight}]"
    flags = allow(work, rejections=True, when='do.move = "rest"')
    assert work.json("diff", *potions(work, refusal, entry=entry), *flags)["unjudged"] == 0
    sides = potions(work, refusal, ("gold + 1", "gold + 2"), entry=entry)
    assert only_group(work, *sides, *flags)["fields"] == ["gold"]


def test_a_state_that_does_not_restore_the_game_leaves_it_unjudged(work):
    body = changed(changed(POTION, "step in play.steps", "turn, _ in enumerate(play.steps)"),
                   "yield {", 'yield {"night": turn >= 20, ')
    sides = potions(work, STRONGER, ("turn >= 20", "turn >= 21"), body=body,
                    entry="count: 3, given: {hp: 900}, steps: 30")
    result = work.json("diff", *sides, *allow(work, **DECLARED), status=1)
    assert result["unjudged"] == 3 and "state lacks something" in result["problems"][0]["message"]


LONG_LIVED = "count: 3, given: {hp: 900}, steps: 30"
SAVES = '"gold": gold})'


@pytest.mark.slow
@pytest.mark.parametrize("body, second, field", [
    (changed(POTION, SAVES, '"gold": gold, "tax": 2})'), ('"tax": 2', '"tax": 3'), "tax"),
    (POTION, (SAVES, '"gold": gold, "drunk": hp % 2 > 0})'), "drunk"),
    (changed(POTION, SAVES, '"gold": gold, "mood": {"drunk": 1}})'), ('"drunk": 1', ""), "mood")])
def test_state_that_going_on_drops_fails_unless_it_is_declared(work, body, second, field):
    sides = potions(work, STRONGER, second, body=body, entry=LONG_LIVED)
    result = work.json("diff", *sides, *allow(work, **DECLARED), status=1)
    assert f'the saved states also differ in "{field}' in result["problems"][0]["message"]
    work.run("diff", *sides, *allow(work, **{**DECLARED, "fields": ["hp", field]}))
    assert work.json("diff", *sides, *allow(work, **DECLARED, rest="unjudged"))["unjudged"] == 3


RAGING = """
    hp, foe, rage = given["hp"], given.get("foe", 5000), given.get("rage", START)
    play.state(lambda: {"foe": foe, STATE})
    for step in play.steps:
        move, bonus = play.choose("move", ["drink", "fight"]), 0
        if move == "drink":
            hp += 5
        else:
            foe -= play.roll("damage", 1, 3) * (1 if rage == START else 10)
        yield {"hp": hp, "foe": foe, "bonus": bonus}
"""


@pytest.mark.parametrize("start, state, rage, said", [
    ("0", '"hp": hp, "rage": rage', "1", 'also differ in "rage"'),
    ("905", '"hp": hp, "rage": rage', "906", 'also differ in "rage"'),
    ("0", '"hp": hp', "1", "the new build's saved state lacks something")])
def test_state_that_changes_like_an_outcome_or_is_not_saved_is_not_dropped(work, start, state,
                                                                           rage, said):
    body = RAGING.replace("START", start).replace("STATE", state)
    change = "hp += 5", f"hp, bonus = hp + 6, 1; rage = {rage} if hp == 906 else rage"
    result = work.json("diff", *potions(work, change, body=body, entry=LONG_LIVED),
                       *allow(work, **{**DECLARED, "fields": ["hp", "bonus"]}), status=1)
    assert said in result["problems"][0]["message"]


def test_a_state_may_have_its_own_name_for_a_declared_field(work):
    body = RAGING.replace("START", "0").replace("STATE", '"health": hp')
    body = changed(body, 'given["hp"]', 'given.get("health") or given["hp"]')
    work.run("diff", *potions(work, STRONGER, body=body, entry=LONG_LIVED),
             *allow(work, **DECLARED))


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["move == 'drink'", "move == 'drink' and gold == 3"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_game_that_one_build_ends_in_a_declared_step_fails(work, ending, side):
    old, new, *rest = potions(work, STRONGER, ("if hp == 0", f"if hp == 0 or {ending}"),
                              entry="count: 30, given: {hp: 900}, steps: 30")
    sides = [(old, new), (new, old)][side] + tuple(rest)
    for leaves_rest in {}, {"rest": "unjudged"}:
        group = only_group(work, *sides, *allow(work, **DECLARED, **leaves_rest))
        assert (group["kind"], group["fields"]) == ("outcome", [])
    work.run("diff", *sides, *allow(work, **DECLARED, endings=True))


@pytest.mark.slow
@pytest.mark.parametrize("reads", ["True", "move == 'rest'"])
def test_a_crash_on_a_state_unlike_its_own_is_no_crash_of_the_new_build(work, reads):
    sides = potions(work, STRONGER, (SAVES, '"gold": gold, "luck": 1})'),
                    ("        yield", f"        'gold' in given and {reads} and given['luck']\n"
                     "        yield"), entry=LONG_LIVED)
    declared = {**DECLARED, "fields": ["hp", "luck"]}
    result = work.json("diff", *sides, *allow(work, **declared), status=1)
    assert result["groups"] == []
    assert "cannot go on from the old state: KeyError" in result["problems"][0]["message"]
    work.run("diff", *sides, *allow(work, **declared, rest="unjudged"))


def test_a_crash_on_a_state_like_its_own_is_one(work):
    sides = potions(work, STRONGER, ("        yield", "        'gold' in given and 1 / 0\n"
                                     "        yield"), entry=LONG_LIVED)
    assert only_group(work, *sides, *allow(work, **DECLARED, rest="unjudged"))["kind"] == "crash"


def test_a_run_cannot_go_on_from_a_state(work):
    old, new, games, *_ = potions(work, STRONGER)
    work.run("record", games, "-e", old)
    result = work.json("replay", "-e", new, *allow(work, **DECLARED), status=1)
    assert "a side is a run" in result["problems"][0]["message"]


def test_the_cost_of_going_on_is_linear(work):
    counting = POTION.replace("        move =", "        open('steps', 'a').write('.'); move =")
    sides = potions(work, STRONGER, body=counting, entry="count: 3, given: {hp: 9000}, steps: 400")
    work.run("diff", *sides, *allow(work, **DECLARED))
    assert (work.folder / "steps").stat().st_size < 8 * 2 * 3 * 400


def test_a_missing_field_in_a_declaration_is_an_error(work):
    error = work.refused("diff", *potions(work, STRONGER),
                         *allow(work, fields="hp", when="hpp > 0"))
    assert "allow.yaml:1:" in error and 'no field "hpp"; the nearest is "hp"' in error


@pytest.mark.slow
@pytest.mark.parametrize("options", ['"fight", "rest", "flee"', '"fight"'])
def test_other_moves_can_be_declared_and_hide_nothing(work, options):
    moves = '"fight", "rest"', options
    work.run("diff", *potions(work, moves), *allow(work, moves="move"))
    group = only_group(work, *potions(work, moves, STRONGER), *allow(work, moves="move"))
    assert group["fields"] == ["hp"]


def test_a_draw_that_is_declared_for_some_steps_counts_in_the_others(work):
    flags = allow(work, draws="damage", when="step >= 3")
    work.run("diff", *potions(work, ("1, 12", "1, 12 + ('late' in step)"),
                              entry="count: 40, given: {hp: 99}, steps: [{}, {}, {}, {late: 1}]"),
             *flags)
    work.run("diff", *potions(work, ("1, 12", "1, 13")), *flags, status=1)


TOWNS = """
    names = list(given["players"]) if isinstance(given["players"], dict) else [0, 1, 2]
    state = {"players": given["players"], "turn": given["turn"]}
    play.state(lambda: state)
    for _ in play.steps:
        player = state["players"][state["turn"]]
        move = play.choose("move", [f"{kind} {at}" for kind in ("road", "town") for at in range(9)])
        fee = 1
        player["gold"] = play.roll("gold", 0, 9)
        state["turn"] = names[(names.index(state["turn"]) + 1) % 3]
        yield {**state, "fee": fee}
"""
PLAYER = "{gold: {$int: [0, 9]}}"


@pytest.mark.parametrize("given", [
    f"players: [{PLAYER}, {PLAYER}, {PLAYER}], turn: 0",
    f"players: {{ann: {PLAYER}, bo: {PLAYER}, cy: {PLAYER}}}, turn: ann"])
def test_a_condition_speaks_of_the_player_whose_turn_it_is(work, given):
    new = changed(TOWNS, "fee = 1", 'fee = 1 + (player["gold"] >= 8 and move.startswith("road"))')
    sides = (python_engine(work, "old", TOWNS), python_engine(work, "new", new),
             corpus(work, f"id: a, count: 200, steps: 12, given: {{{given}}}"))
    text = only_group(work, *sides)["condition"]["text"]
    assert set(text.split(" and ")) == {"prior(players[prior(turn)].gold) >= 8",
                                        'do.move like "road *"'}
    work.run("diff", *sides, *QUICK, *allow(work, fields="fee", when=text))


def test_the_options_tell_of_state_that_no_outcome_shows(work):
    old = """
        for _ in play.steps:
            armed = play.chance("armed", 1, 5)
            move = play.choose("move", ["pass", "rest"] + ["fire"] * armed)
            yield {"fee": 1}
    """
    new = changed(old, '"fee": 1', '"fee": 1 + (armed and move == "rest")')
    sides = (python_engine(work, "old", old), python_engine(work, "new", new),
             corpus(work, "id: a, count: 200, steps: 6"))
    text = only_group(work, *sides)["condition"]["text"]
    assert set(text.split(" and ")) == {'"fire" in options.move', 'do.move = "rest"'}
    work.run("diff", *sides, *QUICK, *allow(work, fields="fee", when=text, rest="unjudged"))
