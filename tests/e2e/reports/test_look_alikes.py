"""Two texts that differ never look alike, in any report of any command."""

import html
import json

import pytest

from puppet import corpus, golden, judge, puppet

LONG = "The archer moves north. " * 200
LINES = "".join(f"turn {n}\n" for n in range(500))
OLD = {"gold": "1 234", "log": LONG + "It misses.", "name": "caf\u00e9", "pay": "pay", "n": 7,
       "story": LINES + "end"}
NEW = {"gold": "1\u00a0234", "log": LONG + "It hits.", "name": "cafe\u0301", "pay": "p\u0430y",
       "n": "7", "story": LINES + "end "}
SHOWN = [r"1\u00a0234", "It misses.", "It hits.", "U+00E9", r"cafe\u0301", "U+0430", '"7"',
         '- 501 "end"', '+ 501 "end "']
FILES = "--junit", "out.xml", "--markdown", "out.md", "--html", "out.html", "--annotations"


def text_of(path):
    return html.unescape(path.read_text().replace("<mark>", "").replace("</mark>", ""))


def saying(work, name, outcome):
    return puppet(work, name, f"def play(game):\n    return {outcome!r}\n")


@pytest.mark.parametrize("command", ["check", "diff", "replay"])
def test_every_report_shows_the_difference(work, command):
    old, new = saying(work, "old", OLD), saying(work, "new", NEW)
    work.run("record", corpus(work, "id: a"), "-e", old)
    arguments = {"check": [golden(work, {"id": "a", "expect": OLD}), "-e", new],
                 "diff": [old, new, "corpus.yaml"], "replay": ["-e", new]}[command]
    lines = work.run(command, *arguments, *FILES, status=1).stdout.split("\n")
    reports = {name: text_of(work.folder / name) for name in FILES[1::2]}
    reports["annotations"] = "".join(line for line in lines if line.startswith("::"))
    reports["terminal"] = "".join(line for line in lines if not line.startswith("::"))
    for name, report in reports.items():
        assert [part for part in SHOWN if part not in report] == [], name


@pytest.mark.slow
@pytest.mark.parametrize("evidence", ["--corpus", "--golden"])
def test_bisect_shows_the_difference(work, evidence):
    old = saying(work, "old", OLD)
    saying(work, "new", NEW)
    file = golden(work, {"id": "a", "expect": OLD})
    report = work.run("bisect", "--versions", "old,new", evidence, file, "--html", "out.html",
                      "-e", old.replace("old.py", "$RULETRACE_REV.py")).stdout
    for text in report, text_of(work.folder / "out.html"):
        assert [part for part in SHOWN if part not in text] == []
        assert (r'got "1\u00a0234"' in text) == (evidence == "--golden")


def test_names_of_fields_are_told_apart(work):
    old = saying(work, "old", {"hp": 1, "mana": 1})
    new = saying(work, "new", {"h\u0440": 1, "mana ": 1})
    for arguments in (["diff", old, new, corpus(work, "id: a")],
                      ["check", golden(work, "id: a, expect: {hp: 1, mana: 1}"), "-e", new]):
        report = work.run(*arguments, status=1).stdout
        assert "U+0440" in report and r"mana\u0020" in report


def test_a_rejection_and_an_entry_of_outcomes_are_told_apart(work):
    entry = judge(work, r'given: {reject: "no\u00a0way"}, rejected: no way', status=1)
    assert entry["message"] == r'expected a rejection that says "no way", got: no\u00a0way'
    entry = judge(work, r'given: {say: {x: "\u043ek"}}, outcomes: [{expect: {x: ok}}]', status=1)
    assert 'x in outcomes[0]: expected ok, got "\u043ek" (\u043e is U+043E)' in entry["message"]


def test_no_entry_fits_says_that_the_game_ended_early(work):
    entry = judge(work, "given: {say: {x: 1}, end: true}, steps: [{}, {}, {}], "
                        "outcomes: [{expect: {x: 1}}]", status=1)
    assert entry["message"] == (
        "no entry of outcomes fits [{x: 1}]: the game ended early, after 1 of 3 steps")


def test_a_known_failure_keeps_its_wording(work):
    failure = 'x: expected "1 2", got "1\u00a02"'
    work.write("known.json", json.dumps(
        {"known-failures": [{"case": "r/a", "failure": failure, "reason": "why"}]}))
    case = r'given: {say: {x: "1\u00a02"}}, expect: {x: 1 2}'
    assert judge(work, case, "--known-failures", "known.json")["status"] == "known"


def test_emoji_are_shown_as_they_are_and_numbers_keep_their_direction(work):
    wizard, die = "\U0001f9d9\u200d\u2642\ufe0f", "\u05e7\u05d5\u05d1\u05d9\u05d4"
    old, new = (puppet(work, f"d{top}", f"def play(game):\n    return {{'who': {wizard!r} * "
                                        f"game.roll({die!r}, 1, {top})}}\n") for top in (6, 8))
    games = corpus(work, f"id: a, count: 20, given: {{name: {wizard}, {die}: 1}}")
    printed = work.run("diff", old, new, games, "--html", "out.html", status=1).stdout
    assert f"{die}: \u200e1..6 -> 1..8" in printed
    assert {"\u200e" in line for line in printed.splitlines() if " again " in line} == {False}
    for report in printed, (work.folder / "out.html").read_text():
        assert wizard * 2 in report and "\\u200d" not in report and "U+" not in report


def test_an_emoji_takes_two_columns_of_a_table(work):
    wizard = "\U0001f9d9\u200d\u2642\ufe0f"
    old, new = (saying(work, f"e{n}", {wizard: n, "hp": n}) for n in (1, 2))
    printed = work.run("diff", old, new, corpus(work, "id: a"), status=1).stdout
    first, second = (line for line in printed.splitlines() if line.split()[1:] == ["1", "2"])
    assert second.replace(wizard, "hp") == first
