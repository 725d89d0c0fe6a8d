"""Large inputs take little memory and few processes. The benchmark's `wide` has their times."""

import json
import resource
import subprocess

import pytest

from engines import engine
from harness import ROOT, Workspace

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]


def within(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, mebibytes << 20))


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """The benchmark's game, built on the C kit."""
    folder = tmp_path_factory.mktemp("game")
    Workspace(folder).run("init", "--lang", "c")
    subprocess.run(["cc", "-O1", "-I.", ROOT / "tools/bench/wide_game.c", "ruletrace/kit.c", "-o",
                    "game"], cwd=folder, check=True)
    return folder / "game"


def corpus(work, **entry):
    return work.write("games.json", json.dumps({
        "rule": "game", "scenarios": [{"id": "a", "count": 4, **entry}]}))


def test_updating_a_table_holds_no_more_than_two_copies(work, game):
    def table(damage):
        return "basis,given.hp,expect.hp\n" + "".join(
            f"recorded,{i},{i - damage}\n" for i in range(20_000))

    path = work.write("game.csv", table(12))
    work.run("check", path, "-e", f"{game} new", "--update", preexec_fn=within(160))
    assert path.read_text() == table(13)


def test_doctor_holds_one_long_game_at_a_time(work, game):
    games = corpus(work, steps=5000, given={"dice": 1, "options": 3})
    work.run("doctor", games, "-e", game, preexec_fn=within(120))


def test_shrinking_copies_no_long_list_of_alternatives(work, game):
    games = corpus(work, given={"card": {"$one-of": [*range(1, 5001)]}, "hp": {"$int": [1, 9]}})
    work.run("diff", game, f"{game} new", games, status=1, preexec_fn=within(60))


def test_many_declarations_are_each_credited(work, game):
    cards = range(1, 3001)
    allow = work.write("allow.json", json.dumps({"allow": [
        {"rule": "game", "fields": f"card{card}", "reason": "meant"} for card in cards]}))
    games = corpus(work, count=1, given={"card": {"$each": [*cards]}})
    result = work.json("diff", game, f"{game} new", games, "--allow", allow, preexec_fn=within(60))
    assert [each["matches"] for each in result["declarations"]] == [1] * len(cards)


def test_updating_the_odds_of_many_cases_starts_no_process_for_each(work):
    counted = engine(work, "counted", """
        open("starts", "a").write("x")
        def play(game):
            return {"hit": game.chance("hit", 1, 4)}
        """)
    cases = [{"id": f"c{i}", "outcomes": [{"expect": {"hit": hit}, "chance": "1/2"}
                                          for hit in (True, False)]} for i in range(40)]
    path = work.write("cases.json", json.dumps({"rule": "r", "basis": "recorded", "cases": cases}))
    work.run("check", path, "-e", counted, "--update", "-j", 1)
    assert path.read_text().count('"3/4"') == len(cases)
    assert len((work.folder / "starts").read_text()) < len(cases)
