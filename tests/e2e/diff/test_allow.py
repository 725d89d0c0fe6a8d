"""--allow: a declared change passes, and never hides one that is not declared."""

import pytest

from builds import Builds, changed, titles

FIGHT = """
n = g.get("n", 0)
out["gold"] = 5
out["hit"] = chance("accuracy", 85, 100)
state["hp"] = out["hp"] = state.get("hp", 9000) - (roll("damage", 1, 1000) if out["hit"] else 0)
pass
"""
ENTRY = "count: 10, given: {n: {$each: [0, 1, 2, 3]}}, steps: [{}, {last: true}]"
MORE_GOLD = '"gold"] = 5', '"gold"] = 6'
RENAME = '"damage"', '"harm"'


def fight(work, *changes):
    new = FIGHT
    for change in changes:
        new = changed(new, *change)
    return Builds(work, FIGHT, new, ENTRY)


def allow(work, *declarations):
    """Declaration N is on line N + 2."""
    lines = [f"- {{rule: r, reason: Patch 2, {text}}}" for text in declarations]
    work.write("allow.yaml", "\n".join(["allow:", *lines]))
    return "--allow", "allow.yaml"


def problems(result):
    return [(problem["line"], problem["message"].splitlines()[0]) for problem in result["problems"]]


def test_a_declared_field_passes_and_is_shown(work):
    builds, flags = fight(work, MORE_GOLD), allow(work, "fields: gold")
    result = builds.diff(*flags, status=0)
    assert (result["declared"], result["declarations"][0]["matches"]) == (40, 40)
    assert builds.text(*flags, status=0) == (
        "declared, and seen: r: Patch 2\nok: 0 scenarios agree; 40 differ as declared\n")


@pytest.mark.slow
@pytest.mark.parametrize("more, title", [
    ("if n == 2: out['xp'] = 1", "xp"),
    ("if n == 2 and step: out['xp'] = 1", "xp"),
    ("if n == 2 and step: roll('crit', 1, 6)", "only draws: crit is newly rolled"),
    ("if n == 2 and step: raise Rejected('no')", "a rejection on the new side only"),
    ("if n == 2 and step: raise Failed('no')", "a crash on the new side only"),
    ("if n == 2 and step: game.played[-1]['draws'] = []; return",
     "an earlier end on the new side only"),
])
def test_a_declared_field_hides_nothing_else(work, more, title):
    result = fight(work, MORE_GOLD, ("pass", more)).diff(*allow(work, "fields: gold"))
    assert (titles(result), result["declared"]) == ([(title, 10)], 30)


def test_a_declaration_holds_only_where_its_condition_does(work):
    flags = allow(work, "fields: gold, when: {n: {$between: [0, 2]}}")
    result = fight(work, MORE_GOLD).diff(*flags)
    assert (titles(result), result["declared"]) == ([("gold", 10)], 30)


def test_a_declaration_is_for_one_rule(work):
    work.write("other.yaml", "allow: [{rule: s, reason: Patch 2, fields: gold}]")
    result = fight(work, MORE_GOLD).diff("--allow", "other.yaml")
    assert (titles(result), result["problems"]) == ([("gold", 40)], [])


@pytest.mark.parametrize("change, label", [
    (("85", "50"), "accuracy"),
    (("1, 1000", "1, 1200"), "damage"),
    (RENAME, "[damage, harm]"),
    (("pass", "roll('fx-1', 0, 9)"), "'fx-*'"),
])
def test_a_declared_draw_answers_for_what_follows_from_it(work, change, label):
    fight(work, change).diff(*allow(work, f"draws: {label}"), status=0)


@pytest.mark.slow
@pytest.mark.parametrize("hidden, line", [
    ("if out['hit']: out['gold'] = 6", "step 0: gold: 5 -> 6"),
    ("if out['hit']: roll('crit', 1, 6)", "step 0: crit is newly rolled"),
    ("if out['hit']: raise Rejected('no')", "was rejected"),
])
@pytest.mark.parametrize("stored", [False, True])
def test_a_change_that_shows_only_behind_a_declared_draw_is_found(work, hidden, line, stored):
    builds = fight(work, RENAME, ("pass", hidden))
    if stored:
        work.run("record", builds.corpus, "-e", builds.old, "--name", "old")
        builds.old = "run:old"
    result = builds.diff(*allow(work, "draws: [damage, harm]"))
    assert result["groups"] == []
    assert problems(result)[0] == (2, "more has changed than this draw accounts for")
    assert any(line in problem["message"] for problem in result["problems"])


RENAMED = "out.update(hp=roll('NAME', 1, 1000), gold=GOLD)"


def renamed(work, gold, entry):
    return Builds(work, RENAMED.replace("NAME", "a").replace("GOLD", "5"),
                  RENAMED.replace("NAME", "b").replace("GOLD", gold), entry)


@pytest.mark.parametrize("entry", [
    "count: 2, steps: [" + "{}, " * 300 + "{n: 1}]",
    "count: 1, steps: [{n: {$each: " + str([0] * 1500 + [1]) + "}}]"], ids=["draws", "scenarios"])
def test_all_that_follows_a_declared_draw_is_verified(work, entry):
    flags = allow(work, "draws: [a, b]")
    renamed(work, "5", entry).diff(*flags, status=0)
    result = renamed(work, "5 + step.get('n', 0)", entry).diff(*flags)
    assert problems(result) == [(2, "more has changed than this draw accounts for")]


@pytest.mark.parametrize("change, label, stored, obstacle", [
    (("1, 1000", "2000, 3000"), "damage", [], "share no value"),
    (RENAME, "[damage, harm]", ["old", "new"], "neither side can be given a forced draw")])
def test_what_cannot_be_verified_fails_until_its_fields_are_named(work, change, label, stored,
                                                                  obstacle):
    builds = fight(work, change)
    for side in stored:
        work.run("record", builds.corpus, "-e", getattr(builds, side), "--name", side)
        setattr(builds, side, f"run:{side}")
    [problem] = builds.diff(*allow(work, f"draws: {label}"))["problems"]
    assert obstacle in problem["message"] and "name the `fields`" in problem["message"]
    builds.diff(*allow(work, f"draws: {label}, fields: hp"), status=0)


def test_a_draw_declared_with_fields_answers_for_those_alone(work):
    flags = allow(work, "draws: [damage, harm], fields: hp")
    assert fight(work, RENAME).diff(*flags, status=0)["knock_on"] == 0
    result = fight(work, RENAME, ("pass", "if out['hit']: out['gold'] = 6")).diff(*flags)
    assert [group["fields"] for group in result["groups"]] == [["gold"]]


def test_two_declared_changes_in_one_scenario(work):
    builds = fight(work, MORE_GOLD, ("85,", "50 if step else 85,"))
    builds.diff(*allow(work, "fields: gold", "draws: accuracy"), status=0)


@pytest.mark.slow
@pytest.mark.parametrize("stop, key", [("raise Rejected('no')", "rejections"),
                                       ("game.played[-1]['draws'] = []; return", "endings")])
def test_a_stop_can_be_declared_and_hides_nothing_before_it(work, stop, key):
    flags = allow(work, f"{key}: true", f"{key}: true, when: {{n: 2}}")
    stops = "pass", f"pass\nif step: {stop}"
    assert fight(work, stops).diff(*flags, status=0)["declared"] == 40
    assert titles(fight(work, stops, MORE_GOLD).diff(*flags)) == [("gold", 40)]
    assert titles(fight(work, stops, ("pass", "roll('fx', 0, 9)")).diff(*flags)) == [
        ("only draws: fx is newly rolled", 40)]


@pytest.mark.parametrize("stale", ["fields: hp", "draws: damage", "rejections: true",
                                   "endings: true", "fields: gold, when: {n: 9}"])
def test_a_declaration_that_matches_nothing_fails(work, stale):
    result = fight(work, MORE_GOLD).diff(*allow(work, "fields: gold", stale))
    assert (result["groups"], problems(result)) == (
        [], [(3, "this declared change matches nothing")])


def test_a_declaration_is_stale_only_where_the_run_could_see_it(work):
    builds = fight(work, MORE_GOLD)
    builds.diff(*allow(work, "fields: gold", "fields: hp"), "--shard", "1/2", status=0)
    builds.diff(*allow(work, "fields: gold"), "--ignore", "gold", status=0)
    builds.diff(*allow(work, "fields: gold"), "--field", "hp", status=0)


def test_a_change_at_a_boundary_can_be_declared(work):
    old = "out['x'] = g['n'] >= 123456"
    builds = Builds(work, old, changed(old, ">=", ">"), "count: 5, given: {n: {$int: [0, 999999]}}")
    builds.diff(*allow(work, "fields: x, when: {n: 123456}"), hunt=True, status=0)


def test_a_change_at_a_boundary_does_not_hide_behind_a_declared_draw(work):
    old = "out.update(x=g['n'] >= 123456, y=roll('a', 1, 10**6))"
    new = changed(changed(old, ">=", ">"), "'a'", "'b'")
    builds = Builds(work, old, new, "count: 5, given: {n: {$int: [0, 999999]}}")
    builds.diff(*allow(work, "draws: [a, b]"), status=0)
    [problem] = builds.diff(*allow(work, "draws: [a, b]"), hunt=True)["problems"]
    assert 'given {"n": 123456}\nstep 0: x: true -> false' in problem["message"]


def test_replay_takes_declarations_too(work):
    builds = fight(work, MORE_GOLD)
    work.run("record", builds.corpus, "-e", builds.old, "--name", "old")
    work.run("replay", "old", "-e", builds.new, *allow(work, "fields: gold"))
    work.run("replay", "old", "-e", builds.old, *allow(work, "fields: gold"), status=1)


@pytest.mark.parametrize("entry, message", [
    ("{rule: r, fields: gold}", "reason"),
    ("{rule: r, fields: gold, reason: ''}", "say why"),
    ("{rule: r, reason: x}", "say what may change"),
    ("{rule: r, reason: x, feilds: gold}", '"fields"'),
    ("{rule: r, reason: x, fields: gold, when: [1]}", "when must be an expression"),
    ("{rule: r, reason: x, fields: gold, when: n >}", "the expression ends"),
    ("{rule: r, reason: x, fields: gold, when: team[].hp > 1}", "in single quotes"),
    ("{rule: r, reason: x, fields: gold, when: 'team[].hp > 1'}", "put `some` before"),
    ("{rule: r, reason: x, fields: gold, when: n > 1, rest: ignored}", "unjudged"),
    ("{rule: r, reason: x, fields: gold, rest: unjudged}", "rest needs an expression"),
])
def test_a_bad_file_is_refused(work, entry, message):
    work.write("allow.yaml", f"allow:\n- {entry}")
    error = work.refused(*fight(work).arguments(["--allow", "allow.yaml"], False))
    assert "allow.yaml:2:" in error and message in error
