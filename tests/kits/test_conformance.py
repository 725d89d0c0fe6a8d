"""Every kit, on each of its runtimes, held to the conformance suite and to the other kits."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import cases
import model
import suite
from builds import changed
from harness import ENVIRONMENT, ROOT
from kits import LANGUAGES, RUNTIMES, WAYS, by_runtime, converse, new_project, runtimes_of

pytestmark = pytest.mark.plain_build
SUITE = ROOT / "kits/conformance/suite.py"

# What the game's own loop and types can get wrong, where the kit has a call for each outcome.
WITH_AN_OUTCOME_CALL = ["csharp", "gdscript", "java", "lua", "rust"]
WITH_TYPED_INPUT = ["c", "csharp", "java", "rust"]
WITH_A_STAND_IN_RULE = ["csharp", "gdscript", "java", "lua"]


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    """Each conformance engine takes the place of a starter's, and is built once."""
    made = {}

    def engine_on(runtime):
        if runtime not in made:
            work, command = new_project(tmp_path_factory.mktemp("kit"), runtime)
            source = ROOT / "kits" / RUNTIMES[runtime][0] / "conformance"
            shutil.copytree(source, work.folder, dirs_exist_ok=True)
            made[runtime] = work, command
        return made[runtime]
    return engine_on


@pytest.fixture
def engine(request, engines):
    return engines(request.param)


def run_suite(work, *arguments):
    return subprocess.run([sys.executable, SUITE, *arguments], cwd=work.folder, env=ENVIRONMENT,
                          capture_output=True, text=True)


def untested(rule):
    return f'The engine has no rule "{rule}", so {suite.OPTIONAL_RULES[rule]} are not tested.\n'


def count_without(*rules):
    return sum(cases.rules_needed(request).isdisjoint(rules) for _, request in cases.cases())


@runtimes_of(LANGUAGES)
def test_a_kit_conforms(engine):
    work, command = engine
    remarks = ["errors have no site"] * any((work.folder / name).exists()
                                            for name in ("engine.c", "engine.gd"))
    if not any(b"marker: roll" in file.read_bytes() for file in work.folder.glob("engine.*")):
        remarks.append("it tells no lines")
    remark = f"; {' and '.join(remarks)}, which is allowed" * bool(remarks)
    result = run_suite(work, command)
    expected = f"ok: {len(cases.cases())} requests{remark}\n"
    if (work.folder / "engine.gd").exists():
        expected = untested("exceptions") + f"ok: {count_without('exceptions')} requests{remark}\n"
    assert (result.stdout, result.returncode) == (expected, 0)


@by_runtime("engine", ["cc", "mcs", "dotnet", "javac", "luajit", "node", "python3", "cargo"],
            indirect=True)
def test_a_kit_conforms_over_tcp(engine):
    work, command = engine
    result = run_suite(work, "tcp:" + command)
    assert result.stdout.startswith(f"ok: {len(cases.cases())} requests"), result.stdout
    work.run("play", "once", "-e", "tcp:" + command)


@pytest.fixture(scope="module")
def results(engines):
    """What the protocol leaves free, and the digest of traces that ruletrace itself has checked."""
    requests = [request for name, request in [*cases.dice(), *cases.games(), *cases.mixed()][:80]
                if "print" not in name]
    corpus = {"rule": "script", "scenarios": [
        {"id": f"s{i}", "count": 3, "steps": request["steps"]}
        for i, request in enumerate(requests[-30:])]}

    def of(work, command):
        work.write("mixed.json", json.dumps(corpus).encode())
        run = work.json("record", "mixed.json", "-e", command, "-j", 1, "--start-timeout", 300)
        assert run["traces"] == 90
        return run["digest"], converse(work, command, *requests)[1]
    return of, of(*engines("python3"))


@by_runtime("engine", [WAYS[language][0][0] for language in LANGUAGES
                       if language != "python"], indirect=True)
def test_all_kits_give_the_same_digest_and_replies(engine, results):
    of, pythons = results
    assert of(*engine) == pythons
    assert {key for reply in pythons[1] for key in reply} == {
        "steps", "done", "rejected", "choices", "notes", "states"}


@runtimes_of(WITH_AN_OUTCOME_CALL)
def test_a_step_needs_its_outcome(engine):
    silent = cases.step(silent=True)
    _, (skipped, rolled, chose, over, at_once), _ = converse(
        *engine, cases.request(silent, cases.step()),
        cases.request(cases.step(), cases.step(cases.DIE, silent=True, last=True)),
        cases.request(cases.step(), cases.step(cases.MOVE, silent=True, last=True)),
        cases.request(cases.step(), {**silent, "last": True}),
        cases.request({**silent, "last": True}, cases.step()))
    assert "a step was left without an outcome" in skipped["error"]
    assert all("after its last outcome" in reply["error"] for reply in (rolled, chose))
    assert over == {"steps": [{"draws": [], "outcome": {"results": []}}], "done": True}
    assert at_once == {"steps": [{"draws": [], "outcome": {}}], "done": True}


@runtimes_of(WITH_AN_OUTCOME_CALL)
def test_a_pool_after_the_last_outcome_has_no_marks(engine):
    last = cases.step(cases.pool(value=2), silent=True, last=True)
    _, [reply], _ = converse(
        *engine, cases.request(cases.step(cases.pool(value=1)), last, pools=True))
    assert reply["done"] and reply["pools"] == [[0, 0, "round", [1]], [0, 0, 1]]


@runtimes_of(WITH_TYPED_INPUT)
def test_a_field_of_the_wrong_type_is_rejected_by_name(engine):
    _, replies, _ = converse(*engine, *(cases.request(cases.step(), given={"played": value})
                                        for value in ("1", 0.5, True, [1], 1e30)))
    assert all("played" in reply["rejected"] for reply in replies)


@runtimes_of(WITH_A_STAND_IN_RULE)
def test_a_stand_in_draws_from_the_scenario(engine):
    _, replies, _ = converse(*engine, {"rule": "stand-in"}, {"rule": "stand-in"})
    [step] = replies[0]["steps"]
    ranges = [(draw[1], draw[2]) for draw in step["draws"]]
    offsets = [model.die("0", 0, "swing", n, 0, hi - lo) for n, (lo, hi) in enumerate(ranges)]
    assert [hi - lo + 1 for lo, hi in ranges] == [6, 4, 2**53] and replies[0] == replies[1]
    assert [draw[0] for draw in step["draws"]] == ["swing"] * 3
    assert step["outcome"]["x"] == [3 + offsets[0], offsets[1], offsets[2] / 2**53]


@pytest.fixture(scope="module")
def starters(tmp_path_factory):
    def record(language):
        work, command = new_project(tmp_path_factory.mktemp("starter"), WAYS[language][0][0])
        return work, work.json("record", "-e", command, "-j", 1, "--start-timeout", 300)["digest"]
    return record, record("python")[1]


@by_runtime("language", WITH_AN_OUTCOME_CALL)
def test_a_starter_plays_like_the_others(starters, language):
    """test_init.py goes further with the kits that are quick to start."""
    record, pythons = starters
    work, digest = record(language)
    assert digest == pythons
    subprocess.run(["git", "init", "-q"], cwd=work.folder, env=ENVIRONMENT, check=True)
    unignored = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"],
                                        cwd=work.folder, env=ENVIRONMENT, text=True)
    assert not re.search(r"^(bin|obj|target)/|\.jar", unignored, re.MULTILINE)


RULES_IN_CSHARP = ("../My Game/Rules/Dice.cs", "static class Dice { public const int Sides = %d; }",
                   [("Program.cs", "1, 6", "1, Dice.Sides"),
                    ("Makefile", "GAME_SOURCES =", "GAME_SOURCES = ../My Game")])
RULES_ELSEWHERE = {
    "cc": ("game/dice.h", "#define SIDES %d\n",
           [("engine.c", "1, 6", "1, SIDES"),
            ("engine.c", "<ruletrace/kit.h>", '<ruletrace/kit.h>\n#include "game/dice.h"')]),
    "javac": ("game/Dice.java", "package game; public class Dice { public static int sides = %d; }",
              [("Engine.java", "1, 6", "1, game.Dice.sides")]),
    "mcs": RULES_IN_CSHARP, "dotnet": RULES_IN_CSHARP}


@by_runtime("runtime", RULES_ELSEWHERE)
def test_a_starter_is_built_again_when_a_file_of_the_game_changes(tmp_path, runtime):
    """A stale engine would agree with any change."""
    path, source, edits = RULES_ELSEWHERE[runtime]
    (tmp_path / "adapter").mkdir()
    work, command = new_project(tmp_path / "adapter", runtime)
    for name, old, new in edits:
        work.write(name, changed((work.folder / name).read_text(), old, new).encode())
    for sides in 6, 8:
        work.write(path, source % sides)
        _, [reply], _ = converse(work, command, {"rule": "duel", "given": {"accuracy": 100},
                                                 "steps": [{"move": "strike"}]})
        assert reply["steps"][0]["draws"][-1][:3] == ["damage", 1, sides]


# ---- The suite itself ----

def test_the_model_gives_the_known_answers_of_the_protocol():
    page = (ROOT / "docs/specification.md").read_text()
    rolls = re.findall(r"^\| `(\w{16})` \| (\d+) \| `(.*)` \| (\d+) \| (\S+) \| (\d+) \| (\d+) \|$",
                       page, re.MULTILINE)
    choices = re.findall(r"^\| `(\w{16})` \| (\d+) \| `(.*)` \| `(\[.*)` \| `(.*)` \|$",
                         page, re.MULTILINE)
    assert (len(rolls), len(choices)) == (10, 3)
    for seed, *row in rolls:
        *arguments, value = map(json.loads, row)
        assert model.die(seed, *arguments) == value
    for seed, *row in choices:
        step, name, options, value = map(json.loads, row)
        steps = [cases.step()] * step + [cases.step(cases.call("choose", name, value=options))]
        reply = model.reply_to({"id": 0, **cases.request(*steps, seed=int(seed, 16))})
        assert reply["choices"][0][-1] == value


def test_the_model_gives_the_known_answers_for_weights_and_bots():
    page = (ROOT / "docs/specification.md").read_text()
    rows = re.findall(r"^\| `(\[.*)` \| `(\[.*)` \|$", page, re.MULTILINE)
    assert len(rows) == 6
    for weights, whole in rows:
        assert model.whole_weights("w", json.loads(weights)) == json.loads(whole)
    die = cases.call("roll", "d", lo=0, hi=99)
    request = cases.request(cases.step(cases.bot(die, die, die)), seed=0x4d2)
    first, second, third, _ = model.reply_to({"id": 0, **request})["steps"][0]["outcome"]["results"]
    assert f"are {first}, {second} and {third}." in page


@pytest.mark.slow
@pytest.mark.parametrize("right, wrong, fault", [
    ("z >> 31", "z >> 32", "steps: expected"),
    ("json.loads(line.decode())", "json.loads(line.replace(b'740993', b'740992'))",
     "the value 9007199254740993 comes back"),
    ("self._tells_ending or len", "len", "done: expected true"),
    ("{file}:{line}", "{file}", "one site each"),
    ('greeting["dice"] = dice', "pass", "the greeting"),
    ('{"id":%d,%b}', '{"id":%d,,%b}', "is not JSON"),
    (" and name not in self.step\n", "\n", "two of the input's"),
    ("self._offset + len", "len", "the offset 16"),
    ("filter(bytes.strip, lines)", "[]", "sent 1 of"),
    ("self._report_lines(step)", "pass", "expected the markers"),
    ("finally:\n                _Mark.take()", "finally: pass", "'state')"),
    ("mark.repeats or not is_reported", "not is_reported", "expected the markers"),
    ('if is_asked or self._entry.get("all"):', "if True:", "expected the lines of"),
    ("span[0], span[-1]", "span[0], span[0]", "are in none of its functions"),
    ("seed ^ _BOT_SEED_MASK", "seed", "steps: expected"),
    ("bot is not None and not self._is_even", "bot is not None", "a bot when even is True"),
    ("weights is not None and not self._is_even", "weights is not None", "when even is True"),
    ("sums[rank] += weight", "sums[rank] = weight", "weights of repeated options"),
    ("math.gcd(*whole)", "1", "the weights [0.25, 0.75]"),
    ("max(1, int(", "max(0, int(", "the weights [1e-20, 1]"),
    ("\n                and not self._bot):", "):", "own choices, with brief True"),
    ("listed.copy()", "[listed[i] for i in ordered]", "option 0 as listed"),
    ("if not self._bot:\n            text", "if True:\n            text", "notes: expected"),
    ("call.rolls)\n            _Mark.take()", "call.rolls)", "expected the markers"),
    ("in marks_of_the_step:", "in ():", "expected the markers"),
    ('request.get("pools") is True', "True", "pools is False"),
    ("if self._bot or len(self._finished)", "if len(self._finished)", "pools with a bot"),
    ("if self._wants_pools:  # with", "if False:  # with", "an exception is caught"),
    ("        if self._pools:\n", "        if self._pools and self._wants_pools:\n",
     "a choice in a pool, when pools is False"),
    ("if self._misuse:", "if False:", "though it is caught"),
], ids=["dice", "rounding", "ending", "site", "own dice", "no JSON", "brief", "offset",
        "no replies", "step of a line", "lines of saving", "line told once", "too much watched",
        "function's span", "bot's stream", "even bot", "even weights", "repeated option", "divisor",
        "tiny weight", "bot's brief choice", "bot's options", "bot's note", "bot's lines",
        "lines before a bot", "unasked marks", "bot's pools", "pool left open", "choice in a pool",
        "caught misuse"])
def test_the_suite_finds_a_fault(work, right, wrong, fault):
    kit = (ROOT / "kits/python/ruletrace_kit.py").read_text()
    assert kit.count(right) == 1
    work.write("ruletrace_kit.py", kit.replace(right, wrong).encode())
    shutil.copy(ROOT / "kits/python/conformance/engine.py", work.folder)
    result = run_suite(work, f"{sys.executable} engine.py")
    assert result.returncode == 1 and fault in result.stdout and "FAILED" in result.stdout


@pytest.mark.parametrize("key, remark", [('"brief"', "brief is ignored"),
                                         ('"pools"', "pools is ignored"),
                                         ('"offset"', "the greeting has no offset")])
def test_a_kit_may_ignore_an_optional_key(work, key, remark):
    kit = (ROOT / "kits/python/ruletrace_kit.py").read_text()
    work.write("ruletrace_kit.py", kit.replace(key, '"other"').encode())
    shutil.copy(ROOT / "kits/python/conformance/engine.py", work.folder)
    result = run_suite(work, f"{sys.executable} engine.py")
    assert result.returncode == 0 and f"{remark}, which is allowed" in result.stdout


@pytest.mark.parametrize("rules", [["bots"], ["pools", "exceptions"]], ids=["bots", "pools"])
def test_a_kit_without_an_optional_call_is_told_what_was_not_tested(work, rules):
    engine = (ROOT / "kits/python/conformance/engine.py").read_text()
    for rule in rules:
        engine = changed(engine, f', "{rule}"', "")
    call = "def bot(options: list[object])" if "bots" in rules else "def pool(call: Input"
    engine = changed(engine, call, call.replace("(", "(never_given, "))
    work.write("engine.py", engine.encode())
    shutil.copy(ROOT / "kits/python/ruletrace_kit.py", work.folder)
    result = run_suite(work, f"{sys.executable} engine.py")
    assert (result.returncode, result.stdout) == (
        0, "".join(map(untested, rules)) + f"ok: {count_without(*rules)} requests\n")


def test_the_suite_lists_its_requests_and_replies(work):
    lines = [json.loads(line) for line in run_suite(work, "--list").stdout.split("\n")[:-1]]
    assert len({line["name"] for line in lines}) == len(cases.cases())
    assert all(line["request"]["id"] == line["reply"]["id"] for line in lines)
