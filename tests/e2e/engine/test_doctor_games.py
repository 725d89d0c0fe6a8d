"""`doctor` on choices, states and large integers: each fault fails the right check alone."""

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus

DUEL = """
    hp, rage = given["hp"], given.get("rage", 0)
    play.state(lambda: {"hp": hp, "rage": rage})
    for _ in play.steps:
        if play.choose("move", ["strike", "shout", "wait"]) == "shout":
            rage += 1
        hp = max(0, hp - rage - play.roll("damage", 1, 6))
        yield {"hp": hp}
        if hp == 0:
            return
"""

# Stands between ruletrace and a sound engine, and edits each `request` and `reply`.
PROXY = """
import json, subprocess, sys
engine = subprocess.Popen(sys.argv[1], shell=True, stdin=-1, stdout=-1, text=True)
print(engine.stdout.readline(), end="", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    %s
    print(json.dumps(request), file=engine.stdin, flush=True)
    reply = json.loads(engine.stdout.readline()[1:])
    %s
    print("\\x1e" + json.dumps(reply), flush=True)
"""


def examine(work, command, status, entry="count: 4, given: {hp: 40}, steps: 50"):
    result = work.json("doctor", "-e", command, corpus(work, f"id: e, {entry}"), status=status)
    return {check["check"]: check for check in result["engines"][0]["checks"]}


def only_failure(work, command, *entry):
    [failure] = [(name, check["message"]) for name, check in
                 examine(work, command, 1, *entry).items() if check["status"] == "failed"]
    return failure


@pytest.mark.parametrize("options", ["", "dice='own'"])
def test_a_sound_game(work, options):
    checks = examine(work, python_engine(work, "duel", DUEL, options), 0)
    assert [(name, check["status"]) for name, check in checks.items()][-4:] == [
        (name, "passed") for name in ("choices", "saving states", "loading states", "lines")]


@pytest.mark.slow
@pytest.mark.parametrize("old, new, check, message", [
    (', "rage": rage}', "}", "loading states", "went on otherwise"),
    ("    play.state", '    play.roll("weather", 1, 6)\n    play.state', "loading states",
     "it rolled weather"),
    ('{"hp": hp, "rage"', '{"life": hp, "rage"', "loading states", "KeyError"),
    ("lambda: {", "lambda: 1 // 0 or {", "saving states", "ZeroDivisionError"),
    ('    for _ in play.steps:\n', '    play.state(lambda: given.update(saved=1) or {"hp": hp})\n'
     '    for _ in play.steps:\n        hp -= given.get("saved", 0)\n', "saving states",
     "when it was saved, it came out otherwise"),
    ("        yield", '        hp -= hp > 1 and "move" in play.step\n        yield', "choices",
     "with its own moves as its input"),
])
def test_a_fault_of_the_game(work, old, new, check, message):
    name, said = only_failure(work, python_engine(work, "duel", changed(DUEL, old, new)))
    assert name == check and message in said


@pytest.mark.slow
@pytest.mark.parametrize("request_edit, reply_edit, check, message", [
    ('request["steps"] = [{} for _ in request["steps"]]', "", "choices", "ignores a choice"),
    ('request.pop("preferred", 0)', "", "choices", "ignores preferred"),
    ('request["preferred"] = [[0, "move", "wait"]]', "", "choices", "way to pick"),
    ("", 'if reply.pop("rejected", 0): reply["done"] = True; reply["choices"].pop()', "choices",
     "was not rejected"),
    ('request["save"] = [0]', "", "saving states", "without being asked"),
    ('if "save" in request: request["save"] = list(range(len(request["steps"])))', "",
     "saving states", "without being asked"),
    ("", 'if len(reply.get("steps", [])) == len(request["steps"]): reply.pop("done", 0)',
     "saving states", "the game ends after step"),
    ("", 'if "save" in request: reply["done"] = True', "saving states", "the game goes on"),
])
def test_a_fault_of_the_kit(work, request_edit, reply_edit, check, message):
    work.write("proxy.py", PROXY % (request_edit, reply_edit))
    sound = python_engine(work, "duel", DUEL)
    name, said = only_failure(work, f"{sound.replace('duel.py', 'proxy.py')} '{sound}'")
    assert name == check and message in said


@pytest.mark.slow
@pytest.mark.parametrize("number", [2**53 + 1, -1234567890123456789, 2**63 - 1])
def test_an_integer_that_comes_back_rounded(work, number):
    entry = "given: {unit: {id: %d}}" % number
    exact = python_engine(work, "exact", 'return {"ids": [given["unit"]["id"]]}')
    assert examine(work, exact, 0, entry)["64-bit integers"]["status"] == "passed"
    lossy = python_engine(work, "lossy", 'return {"ids": [float(given["unit"]["id"])]}')
    name, said = only_failure(work, lossy, entry)
    assert name == "64-bit integers" and f"{number} came back as " in said


def test_arithmetic_on_a_large_integer_is_not_taken_for_rounding(work):
    less = python_engine(work, "less", 'return {"gold": given["gold"] - 1}')
    assert "64-bit integers" not in examine(work, less, 0, "given: {gold: %d}" % (2**53 + 1))
