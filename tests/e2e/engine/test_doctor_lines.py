"""`doctor` tests the lines that an engine says have run."""

import pytest

from engines import engine
from harness import PYTHON, PYTHON_KIT
from kits import by_runtime, new_project

GAME = """
    import os
    from ruletrace_kit import serve
    def bonus(die):
        if die > 3:
            die += 1

        return die
    def r(given, play):
        return {"x": bonus(play.roll("d", 1, 6))}
    serve("game", {"r": r})
"""
# Each process that is watched gets the next number.
TURN = """
    TURN = 0
    while "RULETRACE_WATCH" in os.environ and os.path.exists(f"turn{TURN}"):
        TURN += 1
    if "RULETRACE_WATCH" in os.environ:
        os.mkdir(f"turn{TURN}")
"""


def check_of(work, *flags, status=0):
    [report] = work.json("doctor", *flags, status=status)["engines"]
    *others, check = report["checks"]
    assert check["check"] == "lines" and "failed" not in [each["status"] for each in others]
    return check


@by_runtime("runtime", ["python3", "node", "lua5.1", "luajit"])
def test_a_starter_tells_lines(tmp_path, runtime):
    work, command = new_project(tmp_path, runtime)
    assert check_of(work, "-e", command)["status"] == "passed"


def test_an_engine_need_not_tell(work):
    check = check_of(work, "-e", engine(work, "mine", "def play(game): return {}"))
    assert check["status"] == "untested" and "whether a change ran" in check["message"]


def test_no_line_is_no_pass(work):
    work.write("ruletrace_kit.py", PYTHON_KIT.read_bytes())
    work.write("game.py", GAME)
    check = check_of(work, "-e", f"{PYTHON} -m game")
    assert check["status"] == "untested" and "sources" in check["message"]
    work.write("ruletrace.yaml", "{}")
    assert check_of(work, "-e", f"{PYTHON} -m game")["status"] == "passed"


@pytest.mark.parametrize("right, wrong, fault", [
    ("die += 1", "die += 'RULETRACE_WATCH' in os.environ", "watching changes the game"),
    ('serve("game"', '"RULETRACE_WATCH" in os.environ or serve("game"', "when watched"),
    ("die > 3:\n            die += 1", "TURN < 2:\n            die += 0", "only one of two"),
    ('"x": bonus(', '"x": (TURN or bonus(1)) and (', "its whole file"),
    ("lines=sorted(self.lines)", "lines=[*self.lines, 99]", "game.py:99, which has no code"),
    ("lines=sorted(self.lines)", "lines=[*self.lines, 11]", "game.py:11, which has no code"),
    ("lines=sorted(self.lines)", "lines=[*self.lines, 1]", "in none of its functions"),
    ('self._path.replace(os.sep, "/")', '"/absent.py"', "another file"),
    ('b"%d" % step', 'b"%d" % (step + 1)', "a step after the last"),
])
def test_a_fault_is_named(work, right, wrong, fault):
    kit, game = PYTHON_KIT.read_text(), GAME.replace("import os\n", "import os" + TURN)
    assert (kit + game).count(right) == 1
    work.write("ruletrace_kit.py", kit.replace(right, wrong).encode())
    work.write("game.py", game.replace(right, wrong))
    check = check_of(work, "-e", f"{PYTHON} game.py", status=1)
    assert check["status"] == "failed" and fault in check["message"] and check["advice"]
