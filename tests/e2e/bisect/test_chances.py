"""`bisect` on chances and weights that change where no sampled roll falls."""

import sys

import pytest

from engines import engine
from harness import Workspace
from histories import History

ENGINE = """
rules = {"drop": 1, "gem": 1, "spark": 1}
for name in posix.listdir("rules"):
    rules[name] = int(open("rules/" + name).read())

def play(game):
    game.chance("spark", rules["spark"], 100000)
    return {"a": rules["a"], "drop": game.chance("drop", rules["drop"], 100000),
            "loot": int(game.roll("loot", 0, 99999, [rules["gem"]]) >= rules["gem"])}
"""
GAME = ("--build", "true", "-e", f"{sys.executable} -E -B -S game.py")


@pytest.fixture
def history(work: Workspace) -> History:
    engine(work, "game", ENGINE)
    made = History(work, files={"game.py": (work.folder / "game.py").read_text(), "rules/a": "0"})
    made.commit("start")
    return made


@pytest.mark.slow
@pytest.mark.parametrize("rule, field, options", [
    ("drop", "drop", ()), ("gem", "loot", ()),
    ("drop", "drop", ("--ignore-draws",)), ("gem", "loot", ("--field", "loot"))])
def test_a_changed_cut_is_blamed_and_its_effect_is_shown(history, rule, field, options):
    history.idle(1)
    history.commit("double", **{rule: 2})
    history.idle(1)
    result = history.bisect("start", *options, toy=GAME)
    assert history.blamed(result) == ["double"]
    [group] = result["changes"][0]["groups"]
    assert (group["kind"], group["fields"]) == ("outcome", [field])


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--ignore-draws",)])
def test_a_changed_cut_is_followed_into_its_branch(history, options):
    history.commit("double", drop=2)
    history.commit("raise a", on="start", a=1)
    history.commit("merge", merging=["double"], drop=2)
    assert history.blamed(history.bisect("start", *options, toy=GAME)) == ["raise a", "double"]


@pytest.mark.parametrize("rule, options", [("spark", ()), ("drop", ("--field", "a"))])
def test_a_changed_cut_with_no_effect_is_noted_and_not_blamed(history, rule, options):
    history.commit("double", **{rule: 2})
    result = history.bisect("start", *options, toy=GAME, status=1)
    assert result["verdict"] == "ends-agree"
    assert "(double) is not blamed" in result["notes"][0]
