"""With --explore, a line that has not run yet is a goal."""

import json
import shlex
import subprocess

import pytest

from harness import ENVIRONMENT, PYTHON
from kits import copy_python_kit

DIGITS = [3, 1, 4, 1, 5, 2, 0, 2]
# The outcome shows nothing of the progress, and a wrong digit loses it all. The lines that the
# cache runs depend on what a process has played before.
LOCK = """
CACHE = {}
def remember(key):
    if key in CACHE:
        return CACHE[key]
    CACHE[key] = key
    return key
def turn(stage, digit):
""" + "".join(f"    if (stage, digit) == ({stage}, {digit}):\n        return {stage + 1}\n"
              for stage, digit in enumerate(DIGITS)) + "    return -1\n"
ADAPTER = f"""
    import sys
    from ruletrace_kit import serve
    import lock
    def r(given, play):
        stage = given.get("stage", 0)
        for _ in play.steps:
            digit = play.choose("digit", range(6))
            lock.remember((play.seed % 200, stage))
            stage = lock.turn(stage, digit)
            yield {{"prize": int(sys.argv[1]) if stage == {len(DIGITS)} else 0}}
    serve("game", {{"r": r}})
"""
GAME = f"{PYTHON} -S game.py"
EXPLORE = "--explore", 30000
NEVER_OPEN = {"always": [{"id": "shut", "holds": "prize == 0"}]}


def project(work, sources="lock.py", properties=NEVER_OPEN):
    copy_python_kit(work.folder)
    work.write("lock.py", LOCK)
    work.write("game.py", ADAPTER)
    work.write("unused.py", "")
    work.write("ruletrace.yaml", json.dumps(
        {"engines": {"game": f"{GAME} 1"}, "corpus": ["corpus.json"], "sources": [sources]}))
    work.write("corpus.json", json.dumps(
        {"rule": "r", **properties, "scenarios": [{"id": "games", "count": 20, "steps": 8}]}))


def test_lines_lead_where_the_same_steps_without_them_do_not(work):
    project(work, "unused.py")
    [without] = work.json("check", *EXPLORE)["coverage"]
    assert without["explored"]["steps"] == EXPLORE[1]
    project(work)
    [case] = work.json("check", *EXPLORE, status=1)["cases"]
    assert [step["digit"] for step in case["example"]["steps"]] == DIGITS


@pytest.mark.slow
def test_the_search_depends_neither_on_the_jobs_nor_on_the_other_cases(work):
    project(work)
    work.write("golden.json", json.dumps({"rule": "r", "cases": [
        {"id": "late", "basis": "assumed", "given": {"stage": 5}, "expect": {"prize": 0}}]}))
    one, four = (work.json("check", "golden.json", "corpus.json", *EXPLORE, "-j", jobs, status=1)
                 for jobs in (1, 4))
    assert one == four
    [case] = [case for case in one["cases"] if case["status"] == "failed"]
    again = work.json(*shlex.split(case["again"])[1:], status=1)
    case["message"] = case["message"].replace("an explored game of r/games",
                                              "the game of --example")
    assert (again["cases"], again["coverage"]) == ([case], one["coverage"])


@pytest.mark.slow
def test_record_keeps_a_few_games_that_cover_the_lines(work):
    project(work, properties={})
    one, four = (work.json("record", *EXPLORE, "-j", jobs, "--replace") for jobs in (1, 4))
    assert (one["digest"], one["explored"]) == (four["digest"], four["explored"])
    assert one["explored"]["kept"] < len(DIGITS)
    work.run("diff", "run:baseline", f"{GAME} 2", status=1)


@pytest.mark.slow
@pytest.mark.parametrize("new", [[], ["git:HEAD"]])
def test_diff_follows_the_lines_of_files_that_did_not_change(work, new):
    def commit():
        subprocess.run("git add -A && git -c user.name=A -c user.email=a@example.org commit -qm a",
                       shell=True, cwd=work.folder, env=ENVIRONMENT, check=True)

    project(work, "*.py", {})
    work.write(".gitignore", ".ruletrace\n__pycache__\n")
    subprocess.run(["git", "init", "-q"], cwd=work.folder, env=ENVIRONMENT, check=True)
    commit()
    work.write("game.py", ADAPTER.replace("int(sys.argv[1])", "2"))
    commit()
    command = "diff", "git:HEAD~", *new, "--no-odds"
    work.run(*command)
    one, four = (work.json(*command, *EXPLORE, "-j", jobs, status=1) for jobs in (1, 4))
    assert one["groups"] == four["groups"] and one["explored"] == four["explored"]
    assert [group["fields"] for group in one["groups"]] == [["prize"]]
