"""One change is one group, and a change is named as the cause only on evidence."""

import pytest

HARMLESS = "+= WAGE", "+= WAGE * 1"
by_git_or_patch = pytest.mark.parametrize("by_patch", [False, True], ids=["git", "patch"])


def diff(game, by_patch, *options, status=1):
    return game.diff(*options, status=status, sides=game.as_patch() if by_patch else ["git:main"])


def causes(result):
    return sorted((group["code"] for group in result["groups"]), key=str)


def statuses(result):
    return {change["line"]: change["status"] for change in result["code"]}


@by_git_or_patch
def test_changes_to_one_field_are_different_groups(game, by_patch):
    changes = [game.change("-= 8", "-= 9"), game.change("-= 5", "-= 6"),
               game.set_power("Card dlw", 3), game.set_power("Card air", 3)]
    harmless = game.change(*HARMLESS)
    result = diff(game, by_patch)
    assert causes(result) == sorted(([change] for change in changes), key=str)
    assert statuses(result)[harmless["line"]] == "agrees"


@by_git_or_patch
def test_common_rows_of_one_table_are_told_apart(game, by_patch):
    game.write("moves.json", '{\n"wait": 1,\n"rest": 0,\n"pray": 2\n}\n')
    game.edit("rules.py", "+= WAGE", '+= json.load(open(__file__[:-8] + "moves.json"))'
              ".get(move, 0)")
    game.commit()
    changes = [game.change("1", "5", "moves.json"), game.change("2", "7", "moves.json")]
    result = diff(game, by_patch)
    assert {group["example"]["steps"][-1]["move"]: group["code"] for group in result["groups"]} == {
        "wait": changes[:1], "pray": changes[1:]}


def test_an_example_comes_of_its_own_cause_where_two_always_run(game):
    changes = {"wait": game.change("+= WAGE", '+= WAGE + (move[1] == "a" and move[2] == "i")'),
               "pray": game.change('    if move == "pray":',
                                   '    state["gold"] += move[1] == "r"\n    if move == "pray":')}
    groups = game.diff()["groups"]
    assert len(groups) == 2
    assert all(group["code"] == [changes[group["example"]["steps"][-1]["move"]]]
               for group in groups)


def test_one_change_is_one_group_whatever_its_fields(game):
    change = game.change('+= WAGE', '+= WAGE; state["hp" if move == "wait" else "gold"] += 1')
    [group] = game.diff()["groups"]
    assert (group["code"], group["fields"], group["count"]) == ([change], ["gold", "hp"], 40)


def test_a_rare_harmless_change_is_not_blamed_for_what_a_common_one_does(game):
    game.change("-= 8", "-= 4 + 4")
    cause = game.change("+= WAGE", '+= WAGE + (move[0] == "B" and move[1] == "l")')
    assert causes(game.diff()) == [[cause]]


def test_a_constant_is_told_from_a_line_that_always_runs(game):
    cause = game.change("WAGE = 1", "WAGE = 2")
    game.change('"curse"] + play', '"curse"] + 0 + play')
    assert causes(game.diff()) == [[cause]]


def test_without_git_both_are_listed(game):
    both = [game.change("WAGE = 1", "WAGE = 2"), game.change('"curse"] + play', '"curse"] - -play')]
    assert causes(diff(game, True)) == [both]


def test_the_cause_is_found_among_many_that_always_run(game):
    lines = "".join(f'    state["gold"] += {i} * 1\n    pass\n' for i in range(20))
    game.edit("rules.py", '    if move == "pray"', lines + '    if move == "pray"')
    game.commit()
    game.edit("rules.py", " * 1\n", " + 0\n")
    cause = game.change("13 + 0", "14")
    result = game.diff("--effort", 0.5)
    assert causes(result) == [[cause]] and list(statuses(result).values()).count("agrees") == 19


def test_no_change_is_blamed_for_what_an_ignored_file_does(game):
    game.edit("rules.py", "WAGE = 1", 'WAGE = 1 + os.path.exists("local.cfg")')
    game.ignore("local.cfg")
    game.commit()
    game.write("local.cfg", "")
    game.change("-= 8", "-= 4 + 4")
    game.change("+= 3", "+= 1 + 2")
    assert causes(game.diff()) == [[]]


@pytest.mark.parametrize("old, new", [("-= 8", "-= 9"), ("0, 1)", "0, 1) + 1"),
                                      ("+= 50", "+= 51")])
def test_a_second_change_is_found_behind_the_first(game, old, new):
    first, second = game.change("WAGE = 1", "WAGE = 2"), game.change(old, new)
    result = game.diff()
    assert causes(result) == sorted([[first], [second]], key=str) and result["differing"] == 40
    assert result["groups"][1]["undone"]


@by_git_or_patch
def test_a_declared_difference_is_put_down_to_its_change(game, by_patch):
    declared, harmless = game.change("WAGE = 1", "WAGE = 2"), game.change("-= 8", "-= 4 + 4")
    game.write("allow.yaml", "allow: [{rule: duel, fields: [gold], reason: More pay.}]")
    result = diff(game, by_patch, "--allow", "allow.yaml", "--require-reached", status=0)
    assert statuses(result) == {declared["line"]: "differs", harmless["line"]: "agrees"}


def test_a_crash_of_half_an_edit_is_no_group(game):
    cause = game.change("WAGE = 1", "WAGE = 2")
    game.change('    if move == "pray":', '    assert WAGE == 2\n    if move == "pray":')
    [group] = game.diff()["groups"]
    assert group["kind"] == "outcome" and cause in group["code"]


def test_no_change_is_blamed_for_what_a_file_of_prose_does(game):
    game.write("wage.md", "1")
    game.edit("rules.py", "WAGE = 1", 'WAGE = int(open("wage.md").read())')
    game.commit()
    game.write("wage.md", "2")
    game.change(*HARMLESS)
    assert causes(game.diff()) == [[]]


def test_a_crash_names_its_line(game):
    game.change(*HARMLESS)
    cause = game.change("-= 8", "-= 8 // 0")
    [group] = game.diff()["groups"]
    assert (group["kind"], group["code"]) == ("crash", [cause])


@pytest.mark.parametrize("over", [0, 1], ids=["at", "past"])
def test_max_causes(game, over):
    game.edit("rules.py", "WAGE = 1", "WAGE = 0\n" + "pass\nWAGE += 1\n" * (8 + over))
    game.commit()
    game.edit("rules.py", "WAGE += 1", "WAGE += 2")
    result = diff(game, True)
    assert len(result["groups"][0]["code"]) == (0 if over else 8)
    assert ("limit of 8" in str(result.get("cut_short"))) == bool(over)
