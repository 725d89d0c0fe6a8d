"""Games are aimed at a change that the sample does not come near."""

import shlex

import pytest

SLUDGE = 'state["hp"] -= 8', 'state["hp"] -= 9'


@pytest.mark.parametrize("old, new", [
    pytest.param(*SLUDGE, id="named by its function"),
    pytest.param('state["hp"] -= 5', 'state["hp"] -= 6', id="named where it is used"),
    pytest.param("+= 50", "+= 51", id="behind a repeated move"),
    pytest.param('"gold"] += 10', '"gold"] += 11', id="behind a number"),
    pytest.param('state["curse"] += 2', 'state["curse"] += 3', id="with a later effect"),
    pytest.param('    state["gold"] += 3\n', "    pass\n", id="dropped"),
])
def test_a_rare_change_is_found_with_its_line(game, old, new):
    change = game.change(old, new)
    result = game.json("diff", "git:main", status=1)
    [group] = result["groups"]
    assert (group["code"], group["aimed"], group["count"], group["share"]) == ([change], True, 0, 0)
    assert (result["scenarios"], result["differing"]) == (40, 0)
    assert [(c["line"], c["status"]) for c in result["code"]] == [(change["line"], "differs")]
    assert game.json(*shlex.split(group["again"])[1:], status=1)["groups"][0]["code"] == [change]


def test_an_engine_that_tells_no_lines_is_aimed_by_names(game):
    game.edit("ruletrace.yaml", "python3 engine.py", "env -u RULETRACE_WATCH python3 engine.py")
    game.commit()
    change = game.change(*SLUDGE)
    game.change('state["gold"] += 3', 'state["gold"] += 1 + 2')
    result = game.diff()
    assert [group["code"] for group in result["groups"]] == [[change]]
    assert [c["status"] for c in result["code"]] == ["differs", "unknown"]


TABLES = {
    "cards.csv": ("id,power\n", "%s,%d\n", ""),
    "cards.yaml": ("cards:\n", "  - name: %s\n    power: %d\n", ""),
    "cards.xml": ("<cards>\n", ' <card id="%s">\n  <power>%d</power>\n </card>\n', "</cards>\n"),
    "cards.lua": ("return {\n", '  ["%s"] = {power = %d},\n', "}\n"),
    "one-line.json": ("{", '"%s":{"power":%d},', '"":{}}'),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_row_of_data_is_aimed_at_by_its_name(game, name):
    head, row, tail = TABLES[name]
    game.write(name, head + "".join(row % (card, 2) for card in game.plain) + tail)
    game.write("rules.py", f"import re\nTEXT = open({name!r}).read()\n"
               "POWER = dict(re.findall(r'(Card \\w+)\\D+(\\d)', TEXT))\n\n\n"
               "def turn(state, move, given, play):\n    state['hp'] -= int(POWER.get(move, 0))\n")
    game.commit()
    game.edit(name, row % ("Card dlw", 2), row % ("Card dlw", 3))
    [group] = game.diff()["groups"]
    assert group["aimed"] and group["code"][0]["file"] == name
    assert group["example"]["given"]["card"] == "Card dlw"


def test_a_rare_branch_of_a_named_draw_is_forced(game):
    game.edit("rules.py", '    if move == "pray":', '    if play.chance("meteor", 1, 10**7):\n'
              '        state["hp"] -= 40\n    if move == "pray":')
    game.commit()
    change = game.change("-= 40", "-= 41")
    assert [group["code"] for group in game.diff()["groups"]] == [[change]]


def test_content_that_looks_for_an_added_word_is_brought_in(game):
    game.write("rules.py", 'TAGS = {\n    "Card dlw": [],\n}\n' + "pass\n" * 30 +
               'HELPS = {\n    "Card air": "metal",\n}'
               '\n\n\ndef turn(state, move, given, play):\n'
               '    state["hp"] += HELPS.get(given["ally"]) in TAGS.get(move, [])\n')
    game.edit("corpus/duel.yaml", '"level"', f'"ally": {{"$one-of": {game.plain}}}, "level"')
    game.commit()
    change = game.change("[],", '["metal"],')
    assert [group["code"] for group in game.diff()["groups"]] == [[change]]


def test_an_aimed_group_gets_a_condition(game):
    game.change(*SLUDGE)
    assert "Black Sludge" in game.diff()["groups"][0]["condition"]["text"]


def test_a_saved_case_has_the_same_id_whether_or_not_the_edit_is_known(game):
    game.change("WAGE = 1", "WAGE = 2")
    sides = game.as_patch()
    known, unknown = (game.diff("--save-cases", f"../{count}.yaml", sides=sides[:count])
                      for count in (4, 2))
    assert known["groups"][0]["saved_as"] == unknown["groups"][0]["saved_as"] is not None


def test_the_result_is_the_same_whatever_the_processes(game):
    game.change(*SLUDGE)
    game.change("+= 50", "+= 25 + 25")
    one, three = (game.diff("-j", jobs) for jobs in (1, 3))
    assert all(one[key] == three[key] for key in ("groups", "code", "aiming"))


def test_aimed_games_count_for_no_measure(game):
    game.change(*SLUDGE)
    [measure] = game.diff("--measure", "hp")["measures"]
    assert measure["old"] == measure["new"]


def test_thousands_of_changes_cost_no_more_and_the_rest_is_named(game):
    game.write("notes.dat", "".join(f"a{i}\n-\n" for i in range(3000)))
    game.commit()
    game.edit("notes.dat", "a", "b")
    game.edit("cards.json", '"power": 2,', '"power": 2, "art": 1,')
    result = game.diff(status=0)
    assert len(result["code"]) == 3640 and 2 * result["aiming"]["steps"] <= 4500
    assert any(cut["phase"] == "aiming" and "left out" in cut["cause"]
               for cut in result["cut_short"])
