"""JSON is read as JSON, and a YAML tag must fit its value."""

import json

import pytest

from puppet import golden, puppet, statuses

TEXTS = ["a \u2028 b", "a \x85 b", "a\x7fb", "a\x92b", "\ufffe", "\U0001f3b2", "\ufeff", "\0"]
MEASURES = """
def play(game):
    for step in game:
        yield {"codes": [ord(c) for c in game.given["s"]]}
"""


def document(texts):
    return {"rule": "r", "cases": [
        {"id": f"c{i}", "given": {"s": text, "k" * 2000: 1}, "basis": "recorded",
         "expect": {"codes": [ord(c) for c in text]}} for i, text in enumerate(texts)]}


@pytest.mark.parametrize("name, more", [("g.json", ""), ("g.yaml", ""),
                                        ("g.json", "\n---\nrule: r\ncases: []\n")])
@pytest.mark.parametrize("escaped", [True, False])
def test_every_character_stays(work, name, more, escaped):
    work.write(name, (json.dumps(document(TEXTS), ensure_ascii=escaped) + more).encode())
    result = work.json("check", name, "-e", puppet(work, extra=MEASURES))
    assert list(statuses(result).values()) == ["passed"] * len(TEXTS)


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_cases_have_their_lines_and_are_updated_in_place(work, newline):
    right = json.dumps(document(TEXTS), indent="\t", ensure_ascii=False)
    work.write("g.json", right.replace("8232", "1").replace("\n", newline).encode())
    command = "check", "g.json", "-e", puppet(work, extra=MEASURES)
    assert [case["line"] for case in work.json(*command, status=1)["cases"]] == [
        number for number, line in enumerate(right.split("\n"), 1) if line == "\t\t{"]
    work.run(*command, "--update")
    assert (work.folder / "g.json").read_bytes() == right.replace("\n", newline).encode()


@pytest.mark.parametrize("text, message", [
    ('{"rule": "é"\n "cases": []}', "2:2: expected ',' or '}'"),
    ('{"rule": "é", "cazes": []}', '1:15: unknown key "cazes"'),
    ('{"rule": "r",\n "rule": "r"}', '2:2: duplicate key "rule"; it is also on line 1'),
    ('{"rule": "r", // the rule\n"cases": []}', "1:15: a comment"),
    ('{"rule": "\\ud83c\\udfb2", "cases": [],}', "1:38: a trailing comma"),
    ('// cases\n{"rule": "r", "cases": []}', "1:1: a comment"),
    ('{"rule": NaN}', "1:10: NaN and infinity are not JSON"),
    ('{"rule": -Infinity}', "1:11: NaN and infinity are not JSON"),
    ('{"rule": "r", "cases": [', "1:25: expected a value"),
    ('{"rule": "\u2028é"}\n---\na: [\x01]', "3:5: control characters"),
    ('{"rule": "\u2028é", "cases": []}\n---\nrul: r', '3:1: unknown key "rul"'),
    ("[" * 65, "1:66: nested more than 64 deep"),
])
def test_an_error_has_its_place(work, text, message):
    work.write("g.json", text.encode())
    assert f"g.json:{message}" in work.refused("check", "g.json", "-e", puppet(work))


@pytest.mark.parametrize("text", ['{"rule": "r", "cases": [{"id": "a", "dice": {},},]} # note',
                                  "rule: r\ncases: [{id: a, dice: {}}]"])
def test_a_json_file_may_hold_yaml(work, text):
    work.write("g.json", text)
    assert statuses(work.json("check", "g.json", "-e", puppet(work))) == {"r/a": "passed"}


@pytest.mark.parametrize("value", [
    "!!int abc", "!!int 1.5", "!!int ''", "!!int true", "!!float x", "!!float 0x1", "!!bool yes",
    "!!bool 1", "!!null 0", "!!str [a]", "!!int {}", "!!seq a", "!!seq {}", "!!map []", "!!map a"])
def test_a_tag_that_does_not_fit_is_an_error(work, value):
    message = work.refused("check", golden(work, f"id: a, expect: {{x: {value}}}"), "-e", "unused")
    assert f"cases.yaml:3:23: the tag {value.split()[0]} takes" in message


def test_tags_that_fit_are_read(work):
    tagged = "[!!int '0x10', !!int -3, !!float 2, !!float '.5', !!bool 'true', !!null '', !!seq []]"
    case = f"id: a, given: {{say: {{x: {tagged}}}}}, expect: {{x: [16, -3, 2, 0.5, true, ~, []]}}"
    assert statuses(work.json("check", golden(work, case), "-e", puppet(work))) == {"r/a": "passed"}
