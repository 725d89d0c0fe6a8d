"""Files as editors and people save them give the clean file's result, or a message with the cause.
"""

import re

import pytest

from locales import comma_locale
from puppet import puppet, statuses

FILES = {
    "ruletrace.yaml": "engines:\n  mine: COMMAND\ngolden: [g]\ncorpus: [c]\n",
    "g/cases.yaml": """\
rule: r
cases:
  - id: café
    seed: 12
    force: {d: [2]}
    given:
      roll: {d: 6}
      say: {x: 0.5, flag: true, text: "a b"}
    expect: {d: 2, x: {$near: [0.4, 0.25]}, flag: true, y: {$absent: true}}
  - id: wrong
    given: {chance: [1, 2]}
    outcomes:
      - {expect: {hit: true}, chance: 0.25}
      - {expect: {hit: false}}
""",
    "c/corpus.yaml": """\
rule: r
scenarios:
  - id: café
    count: 12
    given:
      list: {$list: {max: 2, unique: true, of: {$float: [0.4, 0.6]}}}
      flag: {$bool: 0.25}
      text: |
        two
        lines
""",
    "known.yaml": """\
known-failures:
  - case: r/wrong
    failure: "outcomes[0] {hit: true}: expected a chance of 1/4, got 1/2"
    reason: déjà vu
""",
}

FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no last newline": lambda text: text if "lines" in text else text.rstrip(),
    "True": lambda text: re.sub(r"true(?!}: expected)", "True", text),
    "quoted numbers": lambda text: re.sub(r"(12\b|0\.4|0\.25|(?<=max: )2|(?<=d: \[)2)", r'"\1"',
                                          text) if "rule: r" in text else text,
    "comments": lambda text: "# é: [\n\n" + text.replace("rule: r", "rule: r  # it") + "# end",
    "empty documents": lambda text: "---\n# nothing\n---\n" + text + "---\n",
}


def outcome(work, folder, change=str, suffix=".yaml", **options):
    """What check and record make of the files, saved so."""
    for name, text in FILES.items():
        content = change(text.replace("COMMAND", puppet(work)))
        work.write(f"{folder}/{name.replace('.yaml', suffix)}",
                   content if isinstance(content, bytes) else content.encode())
    options["cwd"] = work.folder / folder
    check = work.json("check", "--known-failures", "known" + suffix, "-j", 1, **options)
    assert statuses(check) == {"r/café": "passed", "r/wrong": "known"}
    assert check["cases"][1]["reason"] == "déjà vu"
    return work.json("record", "-j", 1, **options)["digest"]


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_forms(work, form):
    assert outcome(work, "saved", FORMS[form]) == outcome(work, "clean")


@pytest.mark.parametrize("suffix", [".yml", ".YAML"])
def test_names(work, suffix):
    assert outcome(work, "Zoë's règles (1)", suffix=suffix) == outcome(work, "clean")


def test_locales(work):
    clean = outcome(work, "clean", env={"LC_ALL": "C"})
    assert outcome(work, "comma", env=comma_locale(work)) == clean
    assert outcome(work, "missing", env={"LC_ALL": "xx_XX.UTF-8"}) == clean


def test_anchors_merge_keys_documents_and_json(work):
    work.write("g/a.yaml", """
        rule: r
        cases:
          - &first {id: a, given: {say: &said {x: 1}}, expect: *said}
          - {<<: *first, id: b}
        ---
        {rule: r, cases: [{id: c, dice: {}}]}
    """)
    work.write("g/b.json", b'{\n\t"rule":"r",\n\t"cases":[{"id":"\\ud83c\\udfb2","dice":{}}]}')
    assert statuses(work.json("check", "g", "-e", puppet(work))) == {
        f"r/{name}": "passed" for name in "abc\U0001f3b2"}


CASES = FILES["g/cases.yaml"]


@pytest.mark.parametrize("content, line, cause", [
    (CASES.replace("    seed", "\tseed"), 4, "a tab in the indentation"),
    (CASES.replace('"a b"', "“a b”"), 8, "curly quotes"),
    (CASES.replace("id: wrong", "id: ‘wrong’"), 10, "curly quotes"),
    (CASES.replace("rule: r", "rule:\xa0r"), 1, "no-break"),
    (CASES.replace("seed: 12", "seed:\xa012"), 4, "no-break"),
    (CASES.replace("x: 0.5", "x:\xa00.5"), 8, "no-break"),
    (CASES.replace("    seed", "\xa0\xa0\xa0\xa0seed"), 4, "no-break"),
    (CASES.replace("x: 0.5", "x: 0,5"), 8, "decimal comma"),
    (CASES.replace("x: 0.5", "x:0.5"), 8, "space after"),
    (CASES.replace("chance: 0.25", "chance: '0,25'"), 13, "1/4, 25% or 0.25"),
    (CASES.encode("latin-1"), 3, "save it as UTF-8"),
    (f"```yaml\n{CASES}```\n", 1, "Markdown"),
    (FILES["c/corpus.yaml"], 1, "this is a corpus"),
], ids=lambda value: value if isinstance(value, str) and "\n" not in value else "")
def test_slips_are_named(work, content, line, cause):
    work.write("g.yaml", content)
    message = work.refused("check", "g.yaml", "-e", puppet(work))
    assert f"g.yaml:{line}:" in message and cause in message


@pytest.mark.parametrize("name, command", [
    ("ruletrace.yaml", ["check"]), ("c/corpus.yaml", ["record"]),
    ("known.yaml", ["check", "--known-failures", "known.yaml"])])
def test_a_tab_is_named_in_every_kind_of_file(work, name, command):
    outcome(work, ".")
    work.write(name, FILES[name].replace("\n  ", "\n\t", 1).encode())
    assert re.search(rf"{name}:\d:1: a tab in the indentation", work.refused(*command))
