"""Changes that no game of the corpus shows, and the lines within a commit."""

import json
import re

import pytest

from harness import PYTHON, ROOT
from histories import History

ENGINE = """\
from ruletrace_kit import serve

import rules


def duel(given, play):
    state = {"hp": 100, "gold": 0, "prayers": 0}
    for _ in play.steps:
        rules.turn(state, play.choose("move", [given["card"], "wait", "pray"]))
        yield {"hp": state["hp"], "gold": state["gold"], "prayers": state["prayers"]}


serve("cards", {"duel": duel})
"""

RULES = """\
def black_sludge(state):
    state["hp"] -= 8


def lucky_coin(state):
    state["gold"] += 3


def unused(state):
    state["hp"] = 0


EFFECTS = {"Black Sludge": black_sludge, "Lucky Coin": lucky_coin}


def pay(state):
    state["gold"] += 1


def turn(state, move):
    pay(state)
    state["prayers"] = state["prayers"] + 1 if move == "pray" else 0
    if move in EFFECTS:
        EFFECTS[move](state)
    if state["prayers"] >= 10:
        state["hp"] += 50
"""

PLAIN = [f"Card {a}{b}{c}" for a in "abcdefgh" for b in "ijklmnop" for c in "qrstuvwxyz"]
SLUDGE = ('state["hp"] -= 8', 'state["hp"] -= 6')
COIN = ('state["gold"] += 3', 'state["gold"] += 4')
WAGE = ('state["gold"] += 1', 'state["gold"] += 2')
HARMLESS = ('state["gold"] += 1', 'state["gold"] -= -1')
UNUSED = ('state["hp"] = 0', 'state["hp"] = 1')
COMMANDS = ("--build", 'echo "$RULETRACE_REV" >>"$BUILDS"', "-e", f"{PYTHON} -S -B engine.py")


class Cards(History):
    def __init__(self, work, **files):
        kit = (ROOT / "kits/python/ruletrace_kit.py").read_text()
        super().__init__(work, files={"engine.py": ENGINE, "rules.py": RULES,
                                      "ruletrace_kit.py": kit, **files})
        work.write("corpus.yaml", json.dumps({"rule": "duel", "scenarios": [{
            "id": "any", "count": 30, "steps": 12,
            "given": {"card": {"$one-of": PLAIN + ["Black Sludge", "Lucky Coin"]}}}]}))
        self.rules = RULES
        self.commit("start")

    def commit(self, subject, files=None, **place):
        files = {"notes": None, "README.md": subject, **(files or {})}
        return super().commit(subject, files=files, **place)

    def change(self, subject, *edits):
        for old, new in edits:
            assert self.rules.count(old) == 1
            self.rules = self.rules.replace(old, new)
        self.commit(subject, files={"rules.py": self.rules})

    def find(self, *more, **options):
        result = self.bisect("start", *more, toy=COMMANDS, **options)
        assert result["builds"] == len(self.built())
        return result

    def screen(self, *more, **options):
        return self.run(*self.command("start", *more, toy=COMMANDS), **options).stdout


def line_of(edit):
    return {"file": "rules.py", "line": RULES[:RULES.index(edit[0])].count("\n") + 1}


def code_of(change):
    return [group["code"] for group in change["groups"]]


@pytest.fixture
def game(work):
    return Cards(work)


def test_a_card_that_no_game_of_the_corpus_has(game):
    game.idle(2)
    game.change("tidy", HARMLESS)
    game.change("weaken sludge", SLUDGE)
    game.idle(3)
    result = game.find()
    assert game.blamed(result) == ["weaken sludge"]
    [change] = result["changes"]
    assert code_of(change) == [[line_of(SLUDGE)]]
    assert (change["scenarios"], change["differing"], result["added_games"]) == (30, 0, 1)
    assert [(group["aimed"], group["count"]) for group in change["groups"]] == [(True, 0)]
    assert result["builds"] <= 2 + 3 + 2 + 2  # ends, halving, sides, and undoing the line
    assert game.built()[-3:] == ["weaken sludge"] * 3
    assert game.find("-j", 3, "--no-cache")["changes"] == result["changes"]
    assert re.search(r'weaken sludge.*rules\.py:2, in black_sludge.*\+ state\["hp"\] -= 6',
                     game.screen(), re.DOTALL)


@pytest.mark.slow
def test_a_rare_change_behind_one_that_shows_in_every_first_step(game):
    game.change("raise wages", WAGE)
    game.idle(1)
    game.change("weaken sludge", SLUDGE)
    game.idle(1)
    result = game.find()
    assert game.blamed(result) == ["raise wages", "weaken sludge"]
    assert [code_of(change) for change in result["changes"]] == [
        [[line_of(WAGE)]], [[line_of(SLUDGE)]]]
    assert [change["differing"] for change in result["changes"]] == [30, 0]


@pytest.mark.slow
def test_a_line_that_two_commits_change(game):
    game.change("weaken sludge", SLUDGE)
    game.change("weaken it more", (SLUDGE[1], 'state["hp"] -= 5'))
    game.change("gild the coin", COIN)
    assert game.blamed(game.find()) == ["weaken sludge", "weaken it more", "gild the coin"]


def test_the_harmless_part_of_a_commit_is_not_named(game):
    game.idle(1)
    game.change("tidy and weaken", HARMLESS, SLUDGE, UNUSED)
    game.idle(1)
    [change] = game.find()["changes"]
    assert code_of(change) == [[line_of(SLUDGE)]]


@pytest.mark.slow
def test_what_is_remembered_of_other_games_plays_no_part(game):
    game.change("weaken sludge", SLUDGE)
    game.idle(2)
    game.change("gild the coin", COIN)
    game.idle(2)
    assert game.blamed(game.find(new="idle 3")) == ["weaken sludge"]
    result = game.find()
    assert game.blamed(result) == ["weaken sludge", "gild the coin"]
    assert "notes" not in result  # no memo was used, and none was found to be stale


def test_ends_that_agree_say_what_never_ran(game):
    game.change("tidy", HARMLESS)
    game.change("edit dead code", UNUSED)
    result = game.find(status=1)
    assert (result["verdict"], result["builds"]) == ("ends-agree", 2)
    assert [(it["line"], it["status"]) for it in result["code"]] == [
        (line_of(UNUSED)["line"], "never-ran"), (line_of(HARMLESS)["line"], "agrees")]
    screen = game.screen(status=1)
    assert re.search(r"never ran +rules\.py:10, in unused", screen)
    assert "the two ends agree on this evidence, but 1 change never ran" in screen


@pytest.mark.slow
def test_thousands_of_changes(work):
    def table(power):
        return "".join(f"def spell_{i}(state):\n    return {power}\n\n\n" for i in range(3000))

    game = Cards(work, **{"spells.py": table(1), "engine.py": ENGINE.replace(
        "import rules", "import rules, spells")})
    game.commit("rewrite spells", files={"spells.py": table(2)})
    game.change("raise wages", WAGE)
    result = game.find()
    assert game.blamed(result) == ["raise wages"]
    assert len(result["code"]) == 3001 and result["builds"] <= 7
    assert any("left out" in cut["cause"] for cut in result["cut_short"])


@pytest.mark.slow
def test_exploring_needs_no_edit(work):
    """`sources` hides the change from aiming."""
    game = Cards(work, **{"ruletrace.yaml": "sources: [engine.py]\n"})
    game.idle(1)
    game.change("answer prayers", ('state["hp"] += 50', 'state["hp"] += 60'))
    game.idle(1)
    assert game.find(status=1)["verdict"] == "ends-agree"
    result = game.find("--explore", 20000)
    assert game.blamed(result) == ["answer prayers"]
    assert result["changes"][0]["differing"] == 0 and result["explored"]


def test_exploring_needs_a_corpus_and_no_measure(game):
    game.idle(1)
    assert "--explore needs a corpus" in game.refused(
        "start", "--explore", 100, "--measure", "hp", "--within", 1, toy=COMMANDS)


def test_a_revision_that_loads_the_work_trees_rules_is_refused(work):
    engine = ENGINE.replace("import rules", "import os, sys\nsys.path.insert("
                            "0, os.environ['RULETRACE_PROJECT'])\nimport rules")
    game = Cards(work, **{"engine.py": engine})
    game.change("raise wages", WAGE)
    assert "loads rules.py from the work tree" in game.refused("start", toy=COMMANDS)


def test_an_adapter_that_the_command_takes_from_the_work_tree_may_have_changed(work):
    adapter = "import os, sys\nsys.path.insert(0, os.getcwd())\n" + ENGINE
    game = Cards(work, **{"engine.py": adapter})
    game.commit("rename", files={"engine.py": adapter.replace('"cards"', '"deck"')})
    game.change("raise wages", WAGE)
    engine = f'{PYTHON} -S -B "$RULETRACE_PROJECT/engine.py"'
    assert game.blamed(game.bisect("start", toy=("-e", engine))) == ["raise wages"]


def test_a_rare_change_on_a_branch_is_not_laid_on_its_merge(game):
    game.change("weaken sludge", SLUDGE)
    game.commit("meanwhile", on="start")
    game.commit("merge", merging=["weaken sludge"], files={"rules.py": game.rules})
    assert game.blamed(game.find()) == ["weaken sludge"]


def test_ends_that_agree_on_a_run_say_what_never_ran(game):
    game.change("weaken sludge", SLUDGE)
    game.run("record", "-e", COMMANDS[3], game.corpus, "--name", "games", "--db", game.store)
    result = game.find("--run", "games", status=1)
    assert (result["verdict"], result["builds"]) == ("ends-agree", 2)
    assert [it["status"] for it in result["code"]] == ["never-ran"]


@pytest.mark.slow
def test_versions_are_explored(game):
    game.settle()
    for version, rules in [("1", RULES), ("2", RULES), ("3", RULES.replace("+= 50", "+= 60"))]:
        for name, text in {**game.first_files, "rules.py": rules}.items():
            game.outside.write(f"{version}/{name}", text.encode())
    result = game.outside.json("bisect", "--versions", "1,2,3", "--corpus", game.corpus,
                               "-e", f"{PYTHON} -S -B $RULETRACE_REV/engine.py", "--explore", 20000)
    assert [change["revision"] for change in result["changes"]] == ["3"]


LONG_GAME = """\
from ruletrace_kit import serve

import rules


def duel(given, play):
    for turn, _ in enumerate(play.steps):
        play.choose("move", ["wait", "pray"])
        yield {"gold": rules.bonus() if turn == 17 and given["early"] else 0,
               "hp": rules.bonus() if turn == 324 else 0}


serve("cards", {"duel": duel})
"""


def long_games(work, *early):
    """One change shows in `hp` late in every game, and in `gold` early in some."""
    game = Cards(work, **{"engine.py": LONG_GAME, "rules.py": "def bonus():\n    return 1\n"})
    game.commit("raise", files={"rules.py": "def bonus():\n    return 2\n"})
    work.write("corpus.yaml", json.dumps({"rule": "duel", "scenarios": [
        {"id": f"g{i}", "count": 1, "steps": 330, "given": {"early": flag}}
        for i, flag in enumerate(early)]}))
    return game


@pytest.mark.slow
def test_a_change_that_shows_in_several_ways_has_the_shortest_as_its_example(work):
    [change] = long_games(work, False, False, True).find("--effort", 0.1)["changes"]
    [group] = change["groups"]
    assert (group["count"], group["fields"], group["example"]["step"]) == (3, ["gold", "hp"], 17)


@pytest.mark.slow
def test_it_says_when_an_example_could_not_be_shrunk_to_the_end(work):
    screen = long_games(work, False).screen("--effort", 0.01)
    assert "cut short: shrinking, by its budget (--effort), for 1 example" in screen
