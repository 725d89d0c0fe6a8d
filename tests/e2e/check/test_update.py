"""check --update: recorded cases take new values, and every other byte stays."""

import json
import textwrap

import pytest

from builds import build
from puppet import statuses

BODY = "out.update(hp=7, name='Zoë', groups=[4, 5, 6], units=[{'id': 1, 'hp': 2}], speed=1.5)"
HEAD = "# Ünïcödé 🎲 before the values\nrule: r\ncases:\n  - id: a   # mine\n    basis: recorded\n"


def case(text):
    return HEAD + textwrap.indent(textwrap.dedent(text).lstrip("\n"), "    ") + "# The end\n"


def update(work, before, body=BODY, status=0):
    path = work.write("cases.yaml", before.encode() if isinstance(before, str) else before)
    work.run("check", path, "-e", build(work, "new", body), "--update", "-j", 1, status=status)
    return path.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("before, after", [
    ("expect: {name: Zoë,   hp: 3 }  # é\n", "expect: {name: Zoë,   hp: 7 }  # é\n"),
    ("expect:\n  # why\n  hp:   300  # so\n", "expect:\n  # why\n  hp:   7  # so\n"),
    ("expect:\n  hp:\n  speed: 1.50\n", "expect:\n  hp: 7\n  speed: 1.50\n"),
    ("expect: {name: 'Renée', hp: 0x7}\n", 'expect: {name: "Zoë", hp: 0x7}\n'),
    ("expect:\n  name: |\n    Bob\n  hp: 7\n", 'expect:\n  name: "Zoë"\n  hp: 7\n'),
    ("expect:\n  name: >-\n    Bob\n\n  hp: 7\n", 'expect:\n  name: "Zoë"\n\n  hp: 7\n'),
    ("expect:\n  groups:\n  - |\n    x\n  hp: 7\n",
     "expect:\n  groups:\n  - 4\n  - 5\n  - 6\n  hp: 7\n"),
    ("expect: {groups: [4,9,6]}\n", "expect: {groups: [4,5,6]}\n"),
    ("expect: {groups: [4]}\n", "expect: {groups: [4, 5, 6]}\n"),
    ("expect:\n  groups:\n  - 4  # é\n  - 9  # two\n  hp: 7\n",
     "expect:\n  groups:\n  - 4  # é\n  - 5  # two\n  - 6\n  hp: 7\n"),
    ("expect:\n  groups:\n    - 4\n    - 5\n    - 6  # stays\n    - 7  # goes\n    - 8\n",
     "expect:\n  groups:\n    - 4\n    - 5\n    - 6  # stays\n"),
    ("expect:\n  units:\n    - hp: 1  # only hp\n", "expect:\n  units:\n    - hp: 2  # only hp\n"),
    ("expect:\n  hp:\n  - 1\n  speed: 1.5\n", "expect:\n  hp:\n    7\n  speed: 1.5\n"),
    ("expect: {speed: {$near: [9, 0.1]}, hp: {$between: [1, 9]}}\n",
     "expect: {speed: {$near: [1.5, 0.1]}, hp: {$between: [1, 9]}}\n"),
    ("steps:\n  - {do: {}, expect: {hp: 1}}\n  - {do: {}, expect: {hp: 2}}\n",
     "steps:\n  - {do: {}, expect: {hp: 7}}\n  - {do: {}, expect: {hp: 7}}\n"),
])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_only_the_wrong_values_change(work, before, after, newline):
    before, after = (case(text).replace("\n", newline) for text in (before, after))
    assert update(work, before).decode() == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_encoding_and_its_mark_stay(work, encoding):
    before, after = (("\ufeff" + case(f"expect: {{hp: {n}}}\n")).encode(encoding) for n in (33, 7))
    assert update(work, before) == after


def test_json_stays_json(work):
    def file(name):
        return json.dumps({"rule": "r", "cases": [
            {"id": "a", "basis": "recorded", "expect": {"name": name}}]}, indent=1)
    assert update(work, file("Al"), "out['name'] = 'Bob'").decode() == file("Bob")


OUTCOMES = """
    outcomes:
      # The low one
      - {expect: {x: 1}, chance: 50%}  # é
      # The high one
      - expect: {x: 2}
        chance: 1/2  # so
"""


@pytest.mark.slow
@pytest.mark.parametrize("faces, after", [
    ("1, 2, 2, 2", OUTCOMES.replace("50%", '"1/4"').replace("1/2", '"3/4"')),
    ("1, 1, 2, 3", OUTCOMES.replace("1/2", '"1/4"') + '      - {chance: "1/4", expect: {x: 3}}\n'),
    ("2, 2, 3, 3", OUTCOMES.replace("      - {expect: {x: 1}, chance: 50%}  # é\n", "")
     + '      - {chance: "1/2", expect: {x: 3}}\n'),
])
def test_outcomes_keep_the_entries_that_can_still_happen(work, faces, after):
    body = f"out.update(x=[{faces}][roll('d', 0, 3)], other=roll('e', 1, 2))"
    assert update(work, case(OUTCOMES), body).decode() == case(after)


def test_outcomes_on_one_line_are_written_anew(work):
    after = update(work, case("outcomes: [{expect: {x: 1}}, {expect: {x: 2}}]  # é\n"),
                   "out['x'] = roll('d', 2, 3)")
    assert after.decode() == case('outcomes: [{chance: "1/2", expect: {x: 2}}, '
                                  '{chance: "1/2", expect: {x: 3}}]  # é\n')


@pytest.mark.slow
@pytest.mark.parametrize("basis", ["", "basis: documented,", "basis: derived,", "basis: assumed,"])
def test_other_cases_are_never_rewritten(work, basis):
    other = f"  - {{id: b, {basis} expect: {{hp: 1}}}}\n"
    assert update(work, case("expect: {hp: 1}\n") + other, status=1).decode() == (
        case("expect: {hp: 7}\n") + other)


@pytest.mark.parametrize("cases", [
    "- {id: a, basis: recorded, expect: &e {hp: 1}}\n- {id: b, expect: *e}",
    "- {id: b, expect: &e {hp: 1}}\n- {id: a, basis: recorded, expect: {<<: *e}}",
    "- &b {id: b, expect: {hp: 1}}\n- {<<: *b, id: a, basis: recorded}",
])
def test_a_value_that_another_case_shares_stays(work, cases):
    before = "rule: r\ncases:\n" + cases
    assert update(work, before, status=1).decode() == before


@pytest.mark.parametrize("text, body", [
    ("expect: {hp: 1}\n", "out['hp'] = roll('d', 1, 6)"),
    ("expect: {hp: 1}\n", "out['health'] = 1"),
    ("expect: {hp: 1}\n", "raise Rejected('no')"),
    ("expect: {hp: 1}\n", "os._exit(3)"),
    ("rejected: true\n", BODY),
    ("force: {d: [3]}\nexpect: {hp: 7}\n", BODY),  # a scripted roll that is never drawn
])
def test_a_case_that_new_values_cannot_mend_stays_and_fails(work, text, body):
    assert update(work, case(text), body, status=1).decode() == case(text)


def test_a_value_on_which_two_engines_disagree_stays(work):
    path = work.write("cases.yaml", case("expect: {hp: 1}\n"))
    engines = [part for n in (1, 2) for part in ("-e", build(work, f"v{n}", f"out['hp'] = {n}"))]
    assert "left r/a as it is" in work.run("check", path, *engines, "--update", status=1).stdout
    assert path.read_text() == case("expect: {hp: 1}\n")


def test_only_the_chosen_cases_are_updated_and_are_named(work):
    other = "  - {id: b, basis: recorded, expect: {hp: 1}}\n"
    path = work.write("cases.yaml", case("expect: {hp: 1}\n") + other)
    result = work.json("check", path, "-e", build(work, "new", BODY), "--update", "--only", "b")
    assert (statuses(result), result["notes"]) == ({"r/b": "passed"}, ["updated r/b"])
    assert path.read_text() == case("expect: {hp: 1}\n") + other.replace("1", "7")
