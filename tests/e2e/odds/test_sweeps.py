"""odds --by, and its table."""

import csv
import json
from fractions import Fraction

import pytest

from kits import python_engine

GROUPS = ("odds", "attack-groups", "-e", "ref:attack-groups", "--of", "groups[0]",
          "--given", "{units: 100, sn-number-attack-groups: 1}",
          "--by", "difficulty=easiest,hardest", "--by", "minute=0..60:30")
CAPTURE = ("odds", "unit-capture", "-e", "ref:unit-capture@chance",
           "-e", "ref:unit-capture@surround", "--of", "captured")
ECHO = 'return {"word": given.get("word", "") * play.roll("times", 1, 2), "n": given.get("n", 0)}'
HOSTILE = ["=1+1", "+x", "-x", "@x", "007", "1/2", "TRUE", "'a", 'a,"b"\nc', "é",
           "</title><script>made=1</script>"]


def table(work, *arguments):
    work.run(*arguments, "--csv", "out.csv")
    with open(work.folder / "out.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def echo(work, *flags):
    return ("odds", "r", "-e", python_engine(work, "e", ECHO), *flags)


def by_hostile_words():
    return "--by", "word=" + ",".join(map(json.dumps, HOSTILE))


def test_a_grid(work):
    assert [(*p["at"].values(), p["of"][0]["mean"]) for p in work.json(*GROUPS)["points"]] == [
        ("easiest", 0, 1.5), ("easiest", 30, 1.5), ("easiest", 60, 2),
        ("hardest", 0, 4.5), ("hardest", 30, 7.5), ("hardest", 60, 10)]
    assert work.run(*GROUPS).stdout.splitlines()[3].split() == ["30", "1.5", "7.5"]
    rows = table(work, *GROUPS)
    assert rows[0] == ["difficulty", "minute", "mean groups[0]"] and len(rows) == 7
    assert rows[5] == ["hardest", "30", "7.5"]


def test_two_editions_side_by_side(work):
    head, *rows = table(work, *CAPTURE, "--by", "attacker.strength=5,10,20")
    assert head[1:] == [f"chance of captured, ref:unit-capture@{e}" for e in ("chance", "surround")]
    assert rows == [["5", "0.3", "0"], ["10", "0.5", "0"], ["20", "0.8", "0"]]
    assert [row[2:] for row in table(work, *CAPTURE)[1:]] == [
        ["false", "0.5"], ["true", "0.5"], ["false", "1"]]


def test_whole_outcomes_have_a_table_too(work):
    assert table(work, *echo(work, "--given", "word: a", "--field", "word")) == [
        ["expression", "value", "probability"],
        ["outcome", "{word: a}", "0.5"], ["outcome", "{word: aa}", "0.5"]]


def test_text_stays_text_in_a_spreadsheet(work):
    head, *rows = table(work, *echo(work, "--of", "-n", *by_hostile_words(), "--given", "n: 2"))
    assert [row[0] for row in rows] == ["'" + word for word in HOSTILE[:8]] + HOSTILE[8:]
    assert {row[1] for row in rows} == {"-2"}


def test_dates_and_words_of_any_language_stay_text(work):
    misread = ["May 5", "Mar-5", "5 AM", "5. Mai", "Sept 2020", "2020-01-02T03:04", "5 €", "5 мая",
               "Friday, 5 June", "1 1/2", "wahr", "true ", "#N/A", "Err:502"]
    plain = ["May", "2d6", "level 5", "5 gold", "Marine 2", "[1, 2]", "#FF0000"]
    for word in misread + plain:
        _, row = table(work, "odds", "r", "--of", "lines[0]", "-e", "exec:echo {word}",
                       "--given", json.dumps({"word": word}))
        assert row[1] == "'" * (word in misread) + word


def test_words_get_a_column_each_and_the_rest_share_one(work):
    head, *rows = table(work, *echo(work, "--of", "word", "--by", "word=a,b,c,d,e"))
    assert len(head) == 9 and head[1:3] == ["chance of word = a", "chance of word = aa"]
    assert head[-1] == "chance of any other word"
    assert all(sum(map(Fraction, row[1:])) == 1 for row in rows)


def test_samples_and_rejections_are_marked(work):
    command = python_engine(work, "e", """
        if given["sides"] == 0:
            raise Reject("no die")
        return {"x": play.roll("d", 1, given["sides"])}
    """)
    arguments = ("odds", "r", "-e", command, "--of", "x", "--by", "sides=0,3,999", "--budget", 10,
                 "--samples", 400)
    head, none, exact, sampled = table(work, *arguments)
    assert head[1:5] == ["mean x", "mean x, low", "mean x, high", "chance of a rejection"]
    assert none[1:5] == ["", "", "", "1"] and exact[1:5] == ["2", "", "", "0"]
    assert 400 < float(sampled[2]) < 500 < float(sampled[3]) < 600
    assert [line.split()[1][0] for line in work.run(*arguments).stdout.splitlines()[1:4]] == [
        "r", "2", "~"]


@pytest.mark.parametrize("flags, cause", [
    (["--by", "n=1,2"], "needs --of"),
    (["--of", "n", "--by", "n"], "expected PATH="),
    (["--of", "n", "--by", "n=5..1"], "no range"),
    (["--of", "n", "--by", "n=1..5:0"], "no range"),
    (["--of", "n", "--by", "n="], "at least one value"),
    (["--of", "n", "--by", "n=1", "--by", "n=2"], "twice"),
    (["--of", "n", "--by", "a=1", "--by", "b=1", "--by", "c=1"], "twice for a grid"),
    (["--of", "n", "--by", "n=1..40001"], "limit of 40000"),
    (["--of", "n", "--by", "n=1..1e18"], "limit of 40000"),
    (["--of", "wrod"], "word"),
    (["--of", "n +"], "--of"),
    (["--of", "n", "--steps", 2, "--state", "m"], '"m"'),
    (["--csv", "a", "--html", "a"], "both name"),
    (["--csv", "no/such/folder.csv"], "no/such"),
])
def test_bad_requests(work, flags, cause):
    assert cause in work.refused(*echo(work, *flags))
