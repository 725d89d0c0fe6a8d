"""Golden cases in CSV and TSV files, as spreadsheets save them."""

import csv
import io
import json
import os
import random

import pytest

# It answers with its input.
ECHO = r"""
    printf '\036{"protocol":1,"name":"echo","rules":[{"name":"r"},{"name":"s"}]}\n'
    while read -r line; do
        id=${line#*\"id\":} given=${line#*\"given\":}
        printf '\036{"id":%s,"steps":[{"outcome":%s}]}\n' "${id%%,*}" "${given%,\"steps\":*}"
    done
"""
ENGINE = ("-e", "sh echo.sh", "-j", 1)
TABLE = "id,given.a,given.b,expect.a\nsmall,4,TRUE,4\nlist,\"[1, é]\",,\"[1, é]\"\n"


@pytest.fixture(autouse=True)
def engine(work):
    work.write("echo.sh", ECHO)


def check(work, text, name="r.csv", *options, status=0):
    work.write(name, text if isinstance(text, bytes) else text.encode())
    return work.json("check", name, *ENGINE, *options, status=status)


def inputs(work, text, name="r.csv"):
    work.write(name, text if isinstance(text, bytes) else text.encode())
    work.run("record", name, *ENGINE)
    return [json.loads(outcome) for outcome, in work.sql("SELECT outcome FROM steps")]


def refusal(work, text):
    work.write("r.csv", text if isinstance(text, bytes) else text.encode())
    return work.refused("check", "r.csv", *ENGINE)


def saved(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


ROWS = list(csv.reader(io.StringIO(TABLE)))


@pytest.mark.parametrize("text", [
    TABLE,
    TABLE.rstrip(),
    TABLE.replace("\n", "\r"),
    TABLE.replace("\n", ",,\r\n"),
    TABLE.replace("\n", "\n,,,\n\n"),
    TABLE.replace(",4,", " , 4\u00a0,"),
    TABLE.replace("id", "ID").replace("given", "Given").replace("expect", "EXPECT"),
    TABLE.encode("utf-8-sig"),
    "Balance; second pass,,,\n,Inputs,,Results\n\n" + TABLE,
    "sep=;\n" + saved(ROWS, delimiter=";"),
    saved(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
    saved(ROWS, delimiter="\t").encode("utf-16"),
    saved([["", *row] for row in ROWS]),
])
def test_every_way_of_saving_gives_the_same_cases(work, text):
    assert inputs(work, text) == [{"a": 4, "b": True}, {"a": [1, "é"]}]
    assert [case["case"] for case in check(work, text)["cases"]] == ["r/small", "r/list"]


@pytest.mark.parametrize("cell, value", [
    ("#1", "#1"), ("a: b", "a: b"), ("- a", "- a"), ("no", "no"), ("null", None), ("'5'", "5"),
    ('"5"', "5"), ("{a: [1]}", {"a": [1]}), ("1,2,3", "1,2,3"), ("1.2.3", "1.2.3"), ("0,5", 0.5),
    ("-1234,567", -1234.567), ("1,5E-3", 0.0015), ("0.25", 0.25), ('5" gun', '5" gun'),
    ("#FF0000", "#FF0000"), ("#AIR/SEA", "#AIR/SEA"), ("#Go!", "#Go!"), ("hp:502", "hp:502"),
    ("Room:101", "Room:101"), ("0", 0), ("0x05", 5), ("05b", "05b"), ("'005'", "005"),
    ("1e+16", 10**16), ("Falsk", "Falsk"), ("(2,9)", "(2,9)"), ("3-4", "3-4"),
    ("two\nlines", "two\nlines"), ("9007199254740993", 9007199254740993),
])
def test_a_cell_is_one_value(work, cell, value):
    table = saved([["given.a", "expect.a"], [cell, 1]], delimiter=";")
    assert inputs(work, table) == [{"a": value}]


def test_another_cell_settles_the_decimal_mark(work):
    assert inputs(work, "given.a;expect.a\n1,234;0,5\n") == [{"a": 1.234}]
    check(work, "given.a;expect.a\n1.234;1.2340\n")
    check(work, "given.a\texpect.a\n1.234\t{$near: [1.2, 0.1]}\n")


def test_paths_make_maps_and_lists(work):
    table = "given.p.hp,given.team[0].x,given.team[1].x,expect.p.hp\n1,2,3,1\n1,2,,1\n"
    assert inputs(work, table) == [{"p": {"hp": 1}, "team": [{"x": 2}, {"x": 3}]},
                                   {"p": {"hp": 1}, "team": [{"x": 2}]}]


def test_a_failure_names_its_row(work):
    table = 'Title\n\nrule,cite,basis,given.a,expect.a\ns,"[p. 4]\nff.",Derived,1,1\n,007,,1,2\n'
    first, second = check(work, table, status=1)["cases"]
    assert (first["case"], first["cite"], first["basis"]) == ("s/4", "[p. 4]\nff.", "derived")
    assert (second["case"], second["cite"], second["row"], second["line"]) == ("r/5", "007", 5, 6)
    assert "r.csv:6, row 5" in work.run("check", "r.csv", *ENGINE, status=1).stdout


@pytest.mark.parametrize("text, message", [
    ("given.a,expct.a\n1,1", 'cell B1: unknown column "expct.a" (did you mean "expect.a"?)'),
    ("nots,expect.a\n1,1", 'cell A1: unknown column "nots" (did you mean "note"?)'),
    ("units,expect.a\n1,1", '"given.units" or "expect.units"'),
    ("id,given.a\n1,1", "needs a header with a column expect.FIELD"),
    ("", "needs a header"),
    ("expect.a,Expect.a\n1,1", "cell B1: the column \"Expect.a\" occurs twice"),
    ("expect.a[1]\n1", "a column for [0] must come first"),
    ("expect.a..b\n1", "is no path"),
    ("expect.a[0],expect.a[1]\n,1", "cell B2: item [1]"),
    ("expect.a,expect.a.b\n1,1", "cell A2: another cell"),
    ("given.a,expect.a\n1,1\n2,", "row 3: this row expects nothing"),
    ("given.a,expect.a\n0,5,1", "cell C2: the header names no column"),
    ("given.a,expect.a\n1,[1, 2]", "cell B2: as YAML"),
    ("given.a,expect.a\n1,[&x 1]", "cell B2: a cell holds one value"),
    ("given.a,expect.a\n1,{$betwen: [1]}", "cell B2: unknown operator"),
    ('given.a,expect.a\n1,"1\n2,2\n', "cell B2: a cell that starts with a double quote"),
    ('given.a,expect.a\n"a"b,1\n', "cell A2: a cell that starts with a double quote"),
    ("1,1\ngiven.a,expect.a\n2,2", "row 1: this looks like a case"),
    ("id,expect.a\na,1\na,1", "row 3: duplicate case"),
    ('expect.a\n"0,5"', "cell A2: 0,5 is ambiguous"),
    ("given.a;expect.a\n1;1,234", "cell B2: 1,234 is ambiguous"),
    ("given.a;expect.a\n1;1.234", "cell B2: 1.234 is ambiguous"),
    ("given.a\texpect.a\n0,5\t1.234", "cell B2: 1.234 is ambiguous"),
    ("given.a;expect.a\n1;1.234,5", "ambiguous"),
    ("given.a;expect.a\n1;12\u00a0345", "ambiguous"),
    ("expect.a\n1.23457E+11", "cell A2: 1.23457E+11 may have been rounded"),
    ("given.a;expect.a\n1;1,2346E+15", "may have been rounded"),
    ("expect.a\n#DIV/0!", "a spreadsheet's error"),
    ("expect.a\nWAHR", "write true or false"),
    ("," * 27 + "expect.a\n" + "," * 27 + "#REF!", "cell AB2"),
    ("given.a,expect.a\n#SPILL!,", "cell A2: #SPILL! is a spreadsheet's error"),
    ("id,given.a,expect.a\n,#FF0000,", "row 2: this row expects nothing"),
    ("# expect.a,expect.b\n1,1", "cell A1: \"# expect.a\" could be a claim or a comment"),
    ("given.a,expect.a,#x,#y\n1,1,,,z", "needs a name that starts with #"),
    ("a,b,c,,\nid,given.a,expect.a,#x,#y\nd,e,e,,", "row 1: this looks like a case"),
    ('note\tgiven.a\texpect.a\n"\t1\t2\n"\t3\t3', "cell A2: the quote that starts this cell"),
    ('note\tcite\texpect.a\texpect.b\n"a\t5"\t1\t2', "cell A2: the quote that starts this cell"),
    (b"expect.a\ncaf\xe9", "r.csv:2:4: this is not UTF-8"),
])
def test_a_mistake_is_named_with_its_cell(work, text, message):
    assert message in refusal(work, text)


@pytest.mark.parametrize("command", ["check", "record"])
def test_no_file_that_looks_meant_for_us_is_skipped_in_silence(work, command):
    noted = {"prices.csv": b"item,caf\xe9\n", "book.xlsx": b"PK", "r.txt": TABLE.encode("utf-16"),
             "more.yaml.txt": "", "cases": "rule: r\ncases: []\n", "games.jsonl": "{}"}
    for name, content in {**noted, "README.md": "rule: r\ncases:", "logo.png": b"\x89PNG"}.items():
        work.write(f"golden/{name}", content)
    os.mkfifo(work.folder / "golden/pipe")
    assert "book.xlsx was not read" in work.refused(command, "golden", *ENGINE)
    work.write("golden/r.TSV", saved(ROWS, delimiter="\t").encode())
    notes = work.json(command, "golden", *ENGINE)["notes"]
    assert sorted(note.split()[0] for note in notes) == sorted(f"golden/{name}" for name in noted)
    assert "saved as CSV" in work.refused(command, "golden/book.xlsx", *ENGINE)
    work.write("golden/s.csv", b"expect.a\ncaf\xe9")
    assert "not UTF-8" in work.refused(command, "golden", *ENGINE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_update_changes_only_the_cells_that_are_wrong(work, encoding):
    table = ('Tïtle 🎲\r\n\r\nbasis;given.a;"expect.a";note\r\n'
             'recorded;1,2340;{0};"a;\r\nb"\r\n'
             'recorded;FALSE;{1}; é \r\n'
             'recorded;{{x: 2, y: 5}};{{x: {2}, y: {{$between: [1, 9]}}}}\r\n'
             'recorded;"=1;2";{3}\r\n'
             'documented; 7 ;"7"')
    before = table.format('"0,5"', "TRUE", 1, "a")
    check(work, before.encode(encoding), "r.csv", "--update")
    after = table.format("1,2340", "FALSE", 2, '"""=1;2"""')
    assert (work.folder / "r.csv").read_bytes() == after.encode(encoding)


@pytest.mark.parametrize("separator", ",;\t")
def test_any_value_that_update_writes_reads_back(work, separator):
    chance = random.Random(1)
    values = [1.234, -0.5, 1e21, 12345.678, None, True, [], {}, {"$a": 1}, ["a,b", 0.5], "", "TRUE",
              "WAHR", "1,234", "#N/A", "$a", "a\u00a0"]
    values += ["".join(chance.choices("a1,;.\t\n\"'[ #=é", k=3)) for _ in range(60)]
    rows = [["recorded", json.dumps({"$literal": value}), old]
            for value in values for old in ("x", "[x]")]
    table = saved([["basis", "given.a", "expect.a"], *rows], delimiter=separator)
    assert check(work, table, "r.csv", "--update")["counts"]["passed"] == len(rows)
    with open(work.folder / "r.csv", newline="", encoding="utf-8") as file:
        _, *updated = csv.reader(file, delimiter=separator)
    assert [row[:2] for row in updated] == [row[:2] for row in rows]
    assert all(len(row) == 3 and row[2][0] != "=" for row in updated)


def test_update_leaves_what_cells_cannot_say(work):
    table = "basis,given.a,expect.a[0],expect.b\nrecorded,\"[1, 2]\",5,\nrecorded,1,,2\n"
    assert check(work, table, "r.csv", "--update", status=1)["counts"]["failed"] == 2
    assert (work.folder / "r.csv").read_text() == table


def test_a_run_keeps_its_table_and_no_yaml_is_saved_into_one(work):
    inputs(work, TABLE)
    (work.folder / "r.csv").unlink()
    work.run("replay", *ENGINE)
    assert "writes YAML" in work.refused("replay", *ENGINE, "--save-cases", "r.csv")


@pytest.mark.parametrize("cells, message", [
    ("005 -05 00 01,5 007.5", "could be a number or text"),
    ("1E+016 -2E+11 1,5E+020", "may have been rounded"),
    ("Err:502 Err\u00a0:522 Fehler:502 Ошибка:504 #SPILL! #CALC! #WERT! #ERROR! #¡DIV/0! #¿NOMBRE? "
     "#ЗНАЧ! #NV #N/D #Н/Д #HIÁNYZIK", "is a spreadsheet's error"),
    ("(30) (0.5) 30- 1,5- −30 –30", "looks like a negative number"),
    ("３０ ０．２５ -１.５", "has full-width digits"),
    ("### ########", "a value that it cannot show"),
    ("FAŁSZ ЛОЖЬ FALSKT EPÄTOSI FALSK SAND USANN HAMIS NEPRAVDA YANLIŞ ΛΆΘΟΣ 거짓", "true or false"),
])
def test_what_could_pass_as_something_else_is_refused_by_cell(work, cells, message):
    for cell in cells.split(" "):
        said = refusal(work, f"given.a;expect.a\n{cell};1\n")
        assert f"cell A2: {cell} " in said and message in said


def test_an_everyday_word_is_text_where_no_spreadsheet_means_true_by_it(work):
    assert inputs(work, "given.a,expect.a\nSAND,1\n") == [{"a": "SAND"}]


@pytest.mark.parametrize("separator", ",;\t")
def test_headings_and_unneeded_columns_are_comments(work, separator):
    rows = [["#", "id", "given.a", "#tip", "expect.a", "#tip"],
            ["#Missiles", "", "", "", "", ""],
            ["", "#Small ones", "0,5", "", "", ""],
            ["", "###", "", "", "", ""],
            ["1", "dart", "1.2500", "[#REF!", "1.25", "0,5"],
            ["", "", "", "to do", "", ""],
            ["#", "#2", "1", "", "2", "005"]]
    cases = check(work, saved(rows, delimiter=separator), status=1)["cases"]
    assert [(case["case"], case["status"], case["row"]) for case in cases] == [
        ("r/dart", "passed", 5), ("r/#2", "failed", 7)]


def test_with_tabs_a_quote_that_encloses_no_cell_is_text(work):
    texts = ['"Big" Bertha', '"open', 'the "big" one', '"a" and "b"', '"a" #1', '"']
    table = "given.a\texpect.a\n" + "".join(f"{text}\t1\r\n" for text in texts)
    assert inputs(work, table) == [{"a": text} for text in texts]
    quoted = saved([["note", "given.a", "expect.a"], ['a\t"b"', '5"', '5"']], delimiter="\t")
    assert check(work, quoted)["cases"][0]["note"] == 'a\t"b"'


def test_a_table_whose_claims_are_misspelt_is_not_passed_over(work):
    work.write("golden/r.csv", TABLE)
    work.write("golden/s.csv", "given.a,expct.a\n1,2\n")
    assert 'did you mean "expect.a"' in work.refused("check", "golden", *ENGINE)
