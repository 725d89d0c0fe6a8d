"""`always`, `sometimes` and `finally`: cases that are judged on the games of a corpus."""

import shlex
import xml.etree.ElementTree as xml

import pytest

from builds import changed
from games import Game
from kits import python_engine

DUEL = """
    hp, potions = given["hp"], given["potions"]
    for _ in play.steps:
        move = play.choose("move", ["strike", "wait"] + (["drink"] if potions else []))
        if move == "drink":
            hp, potions = hp + 5, potions - 1
            play.note("drinks a potion")
        if move == "strike" and play.chance("hit", 3, 4):
            hp = max(0, hp - play.roll("damage", 1, 6))
        yield {"hp": hp, "potions": potions, "wounds": []}
        if hp == 0:
            return
"""
NO_FLOOR = 'max(0, hp - play.roll("damage", 1, 6))', 'hp - play.roll("damage", 1, 6)'
DUELS = "{id: duels, count: 60, given: {hp: {$int: [20, 90]}, potions: 2}, steps: 400}"
NEVER_NEGATIVE = "always: [{id: p, holds: hp >= 0, cite: Page 3}]"


def check(work, properties, *flags, body=DUEL, entry=DUELS, options="", status=0):
    work.write("corpus.yaml", f"rule: r\n{properties}\nscenarios: [{entry}]\n")
    return work.json("check", "corpus.yaml", "-e", python_engine(work, "game", body, options),
                     "-j", 1, *flags, status=status)


def failure(work, properties, *flags, **options):
    [case] = check(work, properties, *flags, status=1, **options)["cases"]
    return case


def test_a_pass_says_on_how_many_steps_it_held(work):
    result = check(work, """
always:
  - {id: never-negative, holds: hp >= 0}
  - {id: spent, when: 'do.move = "drink"', holds: potions = before.potions - 1}
sometimes: [{id: runs-dry, holds: potions = 0}]
finally: [{id: ends, holds: hp = 0}]""")
    always, spent, sometimes, last = result["cases"]
    work.run("record", "corpus.yaml", "-e", python_engine(work, "game", DUEL))
    [(steps, drinks, dry)] = work.sql(
        "SELECT count(*), sum(step > 0 AND input LIKE '%drink%'),"
        " sum(json_extract(outcome, '$.potions') = 0) FROM steps")
    assert [case["held"] for case in result["cases"]] == [steps, drinks, dry, 60]
    assert "not proof" in always["message"] and not always["exact"] and sometimes["exact"]
    assert (spent["case"], last["property"]) == ("r/spent", "finally")
    assert result["coverage"][0]["sometimes"][0]["steps"] == dry


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "dice='own'"])
def test_a_broken_property_has_a_shrunk_example_that_repeats(work, options):
    case = failure(work, NEVER_NEGATIVE, body=changed(DUEL, *NO_FLOOR), options=options)
    example = case["example"]
    assert example["outcomes"][-1]["hp"] < 0 and case["cite"] == "Page 3"
    if not options:
        assert example["given"]["hp"] == 20 and example["steps"] == [{"move": "strike"}] * 4
        assert len(example["forced"]) == 8
    [again] = work.json(*shlex.split(case["again"])[1:], status=1)["cases"]
    assert again["failure"] == case["failure"] and "the game of --example" in again["message"]
    assert len(again["example"]["steps"]) <= len(example["steps"])  # it goes on shrinking
    assert options or again["example"] == example


@pytest.mark.slow
@pytest.mark.parametrize("properties, words", [
    ("always: [{id: p, when: hp > 500, holds: false}]", "never put to the test"),
    ("always: [{id: p, holds: 'wounds[] > 0'}]", "its list was always empty"),
    ("finally: [{id: p, when: hp > 0, holds: true}]", "never put to the test"),
    ("sometimes: [{id: p, holds: potions = 3}]", "never held"),
    ("sometimes: [{id: p, holds: hp = 0 or potionz = 1}]", 'the nearest is "potions"'),
    ("always: [{id: p, holds: hp > wounds}]", "cannot be judged")])
def test_nothing_passes_untested(work, properties, words):
    assert words in failure(work, properties, "--count", 5)["message"]


def test_a_property_of_an_entry_sees_only_its_games(work):
    result = check(work, "", entry="""
        {id: weak, given: {hp: 1, potions: 0}, steps: 50, always: [{id: p, holds: hp <= 1}]},
        {id: strong, given: {hp: 9, potions: 0}, steps: 50}""")
    assert result["coverage"][0]["games"] == 1


def test_finally_is_not_broken_by_cutting_a_game_short(work):
    """Every start of a game breaks it, and so would be a smaller example."""
    body = changed(DUEL, "if hp == 0:", "if hp == 0 or (hp < 15 and potions == 0):")
    example = failure(work, "finally: [{id: p, holds: hp = 0}]", body=body)["example"]
    assert 0 < example["outcomes"][-1]["hp"] < 15 and example["outcomes"][-1]["potions"] == 0
    short = DUELS.replace("400", "3")
    assert len(failure(work, "finally: [{id: p, holds: hp = 0}]", entry=short)
               ["example"]["steps"]) == 3
    listed = DUELS.replace("400", "{$list: {min: 2, max: 3, of: {}}}")
    assert len(failure(work, "finally: [{id: p, holds: hp = 0}]", entry=listed)
               ["example"]["steps"]) == 2


@pytest.mark.parametrize("crash", [
    "1 / 0", pytest.param('__import__("os")._exit(3)', marks=pytest.mark.slow)])
def test_a_crash_on_the_way_fails_with_a_shrunk_example(work, crash):
    body = changed(DUEL, "yield {", f"""if potions == 0 and move == "wait":
            play.roll("luck", 1, 4) == 3 and {crash}
        yield {{""")
    entry = DUELS.replace("60", "3")
    case = failure(work, NEVER_NEGATIVE, "--save-cases", "saved.yaml", body=body, entry=entry)
    assert case["status"] == "crashed"
    assert [step["move"] for step in case["example"]["steps"]] == ["drink", "drink", "wait"]
    assert case["example"]["forced"] == [[2, "luck", 0, 3]]
    work.run("check", "saved.yaml", "-e", python_engine(work, "game", body), status=1)
    work.run("check", "saved.yaml", "-e", python_engine(work, "game", DUEL))


def test_a_broken_property_hides_no_crash(work):
    body = changed(DUEL, "yield {", "given['hp'] > 80 and 1 / 0\n        yield {")
    result = check(work, "always: [{id: p, holds: potions = 2}]", body=body, status=1)
    assert "ZeroDivisionError" in result["cases"][0]["failure"]
    assert "hp: 81" in result["problems"][0]["message"]


def test_an_engine_that_is_not_deterministic_does_not_pass(work):
    body = changed(DUEL, '"wounds": []', '"wounds": __import__("os").getpid()')
    assert "not deterministic" in failure(work, NEVER_NEGATIVE, body=body)["message"]


@pytest.mark.slow
@pytest.mark.parametrize("properties", [NEVER_NEGATIVE, "finally: [{id: p, holds: hp >= 0}]"])
def test_a_saved_case_fails_until_the_engine_is_put_right(work, properties):
    broken = changed(changed(DUEL, *NO_FLOOR), "hp == 0", "hp <= 0")
    names = {failure(work, properties, "--save-cases", "saved.yaml", body=broken)["saved_as"]
             for _ in range(2)}
    saved = work.json("check", "saved.yaml", "-e", python_engine(work, "game", broken), status=1)
    assert {case["case"] for case in saved["cases"]} == names and len(names) == 1
    work.run("check", "saved.yaml", "-e", python_engine(work, "game", DUEL))


def test_known_failures_hold_under_another_seed_and_go_stale(work):
    known, broken = ("--known-failures", "known.yaml"), changed(DUEL, *NO_FLOOR)
    entry = DUELS.replace("400", "40").replace("90", "25")
    check(work, NEVER_NEGATIVE, *known, "--update-known-failures", body=broken, entry=entry)
    result = check(work, NEVER_NEGATIVE, *known, "--seed", 7, body=broken, entry=entry)
    assert result["counts"]["known"] == 1
    assert "now passes" in check(work, NEVER_NEGATIVE, *known, status=1)["problems"][0]["message"]


@pytest.mark.slow
def test_filters_editions_and_shards_choose_among_properties(work):
    properties = """
always:
  - {id: a, holds: hp >= 0, basis: derived}
  - {id: b, holds: potions >= 0}
  - {id: c, holds: hp < 0, editions: [old]}
  - {id: d, holds: hp < 500, editions: [new]}"""

    def cases(*flags):
        result = check(work, properties, "--edition", "r@new", "--count", 5, *flags)
        return [(case["case"], case["status"], case.get("held")) for case in result["cases"]]

    whole = cases()
    assert [status for _, status, _ in whole] == ["passed", "passed", "skipped", "passed"]
    assert cases("--only", "b") == [whole[1]] and cases("--basis", "derived") == [whole[0]]
    assert sorted(cases("--shard", "1/2") + cases("--shard", "2/2")) == whole


def test_every_report_shows_the_example_and_the_coverage(work):
    body = changed(changed(DUEL, *NO_FLOOR), "yield {", """play.chance("<luck>", 1, 10 ** 9)
        yield {""")
    check(work, NEVER_NEGATIVE, "--junit", "r.xml", "--html", "r.html", "--markdown", "r.md",
          body=body, status=1, entry=DUELS.replace("400", "40"))
    assert "move: strike" in xml.parse(work.folder / "r.xml").find(".//failure").text
    assert "r/p" in (work.folder / "r.md").read_text()
    page = (work.folder / "r.html").read_text()
    assert "<h3>coverage of r: " in page and "&lt;luck&gt;" in page and "<luck>" not in page


def test_junit_says_that_a_pass_is_only_sampled(work):
    check(work, NEVER_NEGATIVE, "--junit", "r.xml", entry=DUELS.replace("400", "10"))
    test = xml.parse(work.folder / "r.xml").find(".//testcase[@name='r/p']")
    assert "evidence and not proof" in test.find("system-out").text


def test_coverage_names_what_never_came_up(work):
    body = """
        play.choose("move", ["a", "b", "c"])
        play.chance("crit", 1, 10 ** 9), play.chance("coin", 1, 2)
        play.pick("loot", [10 ** 9, 1, 10 ** 9]), play.roll("plain", 1, 10 ** 6)
        return {"hp": 1}
    """
    entry = "{id: e, count: 50, steps: [{move: {$one-of: [a, c]}}]}"
    [coverage] = check(work, NEVER_NEGATIVE, body=body, entry=entry)["coverage"]
    assert coverage["moves"] == [{"name": "move", "offered": 3, "taken": 2, "never_taken": ["b"]}]
    assert {draw["label"]: draw["never"] for draw in coverage["draws"]} == {
        "crit": ["success (1/1000000000)"], "coin": [], "loot": ["branch 1 (1/2000000001)"]}
    assert {draw["rolls"] for draw in coverage["draws"]} == {50}


@pytest.mark.slow
def test_coverage_says_when_it_could_not_keep_every_option(work):
    body = """
        play.choose("move", [f"{play.seed} {n}".ljust(100_000) for n in range(10)])
        return {"hp": 1}
    """
    [coverage] = check(work, NEVER_NEGATIVE, body=body, entry="{id: e, count: 17}")["coverage"]
    assert coverage["partial"] and coverage["moves"][0]["offered"] == (16 << 20) // 100_100


@pytest.mark.parametrize("properties, words", [
    ("always: [{id: p, holds: hp >= }]", "corpus.yaml:2:"),
    ("always: [{id: p, holds: hp + 1}]", "corpus.yaml:2:"),
    ("always: [{id: p, hold: hp > 1}]", '"holds"'),
    ("always: [{id: p, holds: true}]\nfinally: [{id: p, holds: true}]", "duplicate case r/p"),
    ("always: [{id: save-and-load, holds: true}]", "is taken"),
    ("always: hp > 0", "list")])
def test_a_bad_property_is_refused_before_any_engine_starts(work, properties, words):
    work.write("corpus.yaml", f"rule: r\n{properties}\nscenarios: [{DUELS}]\n")
    assert words in work.refused("check", "corpus.yaml", "-e", "touch started")
    assert not (work.folder / "started").exists()


def test_an_entry_that_is_always_rejected_is_refused(work):
    work.write("corpus.yaml", f"rule: r\n{NEVER_NEGATIVE}\nscenarios: [{DUELS}]\n")
    engine = python_engine(work, "game", "raise Reject('no')")
    assert "tests nothing" in work.refused("check", "corpus.yaml", "-e", engine)


@pytest.mark.slow
def test_bisect_finds_the_commit_that_broke_a_property(tmp_path):
    game = Game(tmp_path / "game")
    good = game.commit()
    game.commit()
    game.edit("engine.py", "max(0, hp -", "max(-9, hp -")
    culprit = game.commit()
    game.commit()
    result = game.run("bisect", good, "HEAD", "--golden", "corpus")
    assert culprit[:7] in result.stdout and "duel/never-negative" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("blow, steps", [
    ("7", "    steps: 300\n"), ("play.roll('damage', 6, 7)", "}\n      - {steps: 29")])
def test_a_saved_case_counts_its_empty_steps(work, blow, steps):
    body = f"""
        hp = 20
        for _ in play.steps:
            hp -= {blow}
            yield {{"hp": hp}}
            if hp <= 0:
                return
    """
    failure(work, "finally: [{id: p, holds: hp = 0}]", "--save-cases", "saved.yaml", body=body,
            entry="{id: duels, count: 20, steps: 300}")
    saved = (work.folder / "saved.yaml").read_text()
    assert steps in saved and saved.count("\n") < 20
    work.run("check", "saved.yaml", "-e", python_engine(work, "game", body), status=1)
    longer = changed(body, 'if hp <= 0:', 'if hp <= 0:\n                yield {"hp": 0}')
    work.run("check", "saved.yaml", "-e", python_engine(work, "game", longer))
