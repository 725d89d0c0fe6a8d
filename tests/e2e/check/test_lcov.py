"""`check --lcov`, and the functions that never ran."""

import json
import re
import subprocess

import pytest

from engines import engine
from harness import PYTHON
from kits import by_runtime, copy_python_kit, new_project

RULES = """
    def hit(power):
        if power > 100:
            return 100  # never
        return power

    def flee():
        return 0  # never

    def table():
        return [1, 2]

    def rest():
        def later():
            return 1  # never
        return later and (lambda: 2)() + (lambda: 3)()

    def other():
        return 4

    TABLE = table()
"""
ADAPTER = """
    import os
    from ruletrace_kit import serve
    import rules
    def r(given, play):
        play.choose("move", range(given.get("moves", 1)))
        return {"x": getattr(rules, given["do"])(*given.get("with", [])),
                "watched": "RULETRACE_WATCH" in os.environ}
    def s(given, play):
        return {"x": rules.other()}
    serve("game", {os.environ.get("RULE", "r"): s if "RULE" in os.environ else r})
"""


@pytest.fixture
def game(work):
    copy_python_kit(work.folder)
    work.write("rules.py", RULES)
    work.write("siege.py", "def storm():\n    return 1\n")
    work.write("game.py", ADAPTER)
    work.write("ruletrace.yaml", json.dumps({
        "engines": {"game": f"{PYTHON} -S game.py"}, "golden": ["golden"], "corpus": ["corpus"],
        "sources": ["rules.py", "siege.py"]}))
    golden(work, "r", {"do": "hit", "with": [5]}, {"x": 5})
    corpus(work)
    return work


def golden(work, rule, given, expect):
    work.write(f"golden/{rule}.json", json.dumps({"rule": rule, "cases": [
        {"id": "one", "basis": "assumed", "given": given, "expect": expect}]}))


def corpus(work, moves=1, **properties):
    work.write("corpus/r.json", json.dumps({"rule": "r", **properties, "scenarios": [
        {"id": "games", "count": 3, "given": {"do": "rest", "moves": moves}}]}))


def records(work):
    text = (work.folder / "out.info").read_text()
    return ({int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)$", text, re.M)},
            {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)$", text, re.M)})


def test_it_writes_what_the_cases_and_the_corpus_ran(game):
    code = game.json("check", "--lcov", "out.info")["code"]
    lines, functions = records(game)
    assert lines == {2: 1, 3: 0, 4: 1, 7: 0, 10: 1, 13: 1, 14: 0, 15: 1, 18: 0}
    never = ["flee", "later", "other"]
    assert [name.split(".")[-1] for name, count in functions.items() if not count] == never
    [file] = code["files"]
    assert (file["file"], file["lines"], file["lines_run"]) == ("rules.py", 9, 5)
    assert [each["line"] for each in file["functions"] if not each["ran"]] == [6, 13, 17]
    assert len(functions) == len(file["functions"])
    assert code["never_loaded"] == ["siege.py"]
    text = game.run("check", "--lcov", "out.info").stdout
    assert "never ran  rules.py:6, flee" in text and "not counted: siege.py" in text


def test_only_the_selected_cases_count(game):
    game.run("check", "--lcov", "out.info", "--only", "r/one")
    assert records(game)[1]["rest"] == 0


def test_engines_are_merged_and_one_without_lines_is_named(game):
    golden(game, "s", {}, {"x": 4})
    silent = engine(game, "silent", "def play(game): return {'x': 5}")
    result = game.json("check", "--lcov", "out.info", "-e", "game", "-e", silent,
                       "-e", f"RULE=s {PYTHON} -S game.py")
    assert records(game)[1]["hit"] == records(game)[1]["other"] == 1
    assert len(result["code"]["engines"]) == 2
    assert any(f"leaves out `{silent}`" in note for note in result["notes"])


def test_no_lines_is_an_error_and_no_file(game):
    silent = engine(game, "silent", "def play(game): return {'x': 5}")
    assert "tells which lines" in game.refused("check", "--lcov", "out.info", "-e", silent)
    project = game.folder / "ruletrace.yaml"
    project.write_text(project.read_text().replace('"rules.py", ', ""))
    assert "no engine told of a line" in game.refused("check", "--lcov", "out.info")
    assert not (game.folder / "out.info").exists()


def test_a_check_that_fails_still_writes_it_and_a_plain_one_does_not_watch(game):
    golden(game, "r", {"do": "flee"}, {"watched": False})
    assert "code" not in game.json("check")
    game.run("check", "--lcov", "out.info", status=1)
    assert records(game)[1]["flee"] == 1


def test_functions_replace_a_long_list_of_moves(game):
    always = [{"id": "five", "holds": "x == 5"}]
    corpus(game, 50, always=always)
    plain, told = game.run("check").stdout, game.run("check", "--lcov", "out.info").stdout
    assert re.search(r"of 50 options.*and \d+ more", plain) and "--lcov FILE" in plain
    assert re.search("of 50 options +see the functions below", told) and "6, flee" in told
    corpus(game, 6, always=always)
    assert "--lcov" not in game.run("check").stdout
    assert re.search(r"of 6 options +\d", game.run("check", "--lcov", "out.info").stdout)


def test_a_stored_result_still_names_the_functions(game):
    game.run("check", "--lcov", "out.info", "--db", "results.db")
    game.run("report", "--db", "results.db", "-o", "page.html")
    assert "rules.py:6, flee" in (game.folder / "page.html").read_text()


def genhtml(work):
    done = subprocess.run(["genhtml", "out.info", "-o", "html"], cwd=work.folder, text=True,
                          capture_output=True, check=True)
    assert done.stderr == ""
    return [(int(run), int(total)) for run, total in re.findall(r"\((\d+) of (\d+) ", done.stdout)]


@pytest.mark.needs("genhtml")
@by_runtime("runtime", ["python3", "node", "lua5.1", "cc"])
def test_genhtml_agrees_with_the_report(tmp_path, runtime):
    work, command = new_project(tmp_path, runtime)
    files = work.json("check", "--lcov", "out.info", "-e", command)["code"]["files"]
    ran = [function["ran"] for file in files for function in file["functions"]]
    assert any(ran) and genhtml(work) == [
        (sum(file["lines_run"] for file in files), sum(file["lines"] for file in files)),
        (sum(ran), len(ran))]


@pytest.mark.needs("genhtml")
def test_genhtml_tells_functions_of_one_name_apart(game):
    game.write("rules.py", "".join(f"def {name}(*_):\n    return 5\n"
                                   for name in ["hit", "hit", "rest"]))
    game.run("check", "--lcov", "out.info")
    assert genhtml(game) == [(2, 3), (2, 3)]
