"""Programs that know nothing of ruletrace, run through `exec:`."""

import json
import subprocess

import pytest

from harness import ENVIRONMENT, ROOT
from histories import History, is_running, wait_until

SIM = """
    #!/bin/sh
    echo "$1" >>"${RUNS:-/dev/null}"
    echo "{\\"gold\\": $(($1 * 2)), \\"rich\\": $([ "$1" -%s 7000 ] && echo true || echo false)}"
"""
LEVELS = "{rule: r, scenarios: [{id: all, count: 20, given: {level: {$int: [0, 10000]}}}]}"


def script(work, name, text):
    work.write(name, text).chmod(0o755)


def outcome(work, line, given=None):
    result = work.json("odds", "r", "-e", f"exec:{line}", "--given", json.dumps(given or {}))
    (only,) = result["outcomes"]
    return only["steps"][0]


def failure(work, line, *options):
    work.write("g.yaml", "{rule: r, cases: [{id: a, expect: {lines: [x]}}]}")
    (case,) = work.json("check", "g.yaml", "-e", f"exec:{line}", *options, status=1)["cases"]
    return case


def runs(work):
    return len((work.folder / "runs").read_text().splitlines())


@pytest.mark.parametrize("printed, expected", [
    (r'{"a": [1, 9007199254740993]}\n', {"a": [1, 9007199254740993]}),
    (r'\357\273\277{"a": 1}\r\n', {"a": 1}),
    (r"a\n\nb\n", {"lines": ["a", "", "b"]}),
    (r"a\r\nb", {"lines": ["a", "b"]}),
    (r"\n", {"lines": [""]}),
    (r"[1]\n", {"lines": ["[1]"]}),
    (r'{"a":1}\n{"a":2}\n', {"lines": ['{"a":1}', '{"a":2}']}),
    ("", {"lines": []}),
])
def test_the_output_is_the_outcome(work, printed, expected):
    assert outcome(work, "printf {text}", {"text": printed}) == expected


def test_a_field_stays_within_its_word_and_no_shell_sees_it(work):
    given = {"name": "a b; $(touch x) {seed} 'c'", "seed": 7, "empty": "", "on": True,
             "team": [{"hp": 0.5}]}
    line = r"""printf '%s\n' --name={name} {given.seed} {empty} {on} {team[0].hp} {team}
               "a \"b\"" c\ d $HOME > * {{x}} ''"""
    assert outcome(work, line, given)["lines"] == [
        "--name=" + given["name"], "7", "", "true", "0.5", '[{"hp":0.5}]', 'a "b"', "c d", "$HOME",
        ">", "*", "{x}", ""]
    assert list(work.folder.iterdir()) == []


def test_the_seed_is_in_decimal(work):
    work.write("g.yaml", """{rule: r, cases: [
        {id: a, seed: 0xffffffffffffffff, expect: {lines: ["18446744073709551615"]}}]}""")
    assert work.json("check", "g.yaml", "-e", "exec:echo {seed}")["counts"]["passed"] == 1


@pytest.mark.parametrize("line, message", [
    ("", "a program must follow"),
    ("echo 'a", "quote is not closed"),
    ("echo {a", "write {{ for a brace"),
    ("echo {}", "write {{ for a brace"),
    ("echo {levle}", 'no field for {levle} (did you mean "level"?)'),
    ("echo {nul}", "holds a NUL"),
    ("./missing", "cannot run `./missing`: No such file"),
    ("no-such-program-here", "no such program in PATH"),
    ("headless", "write ./headless"),
    ("./g.yaml", "Permission denied"),
    ("./headless", "needs a first line"),
    ("./{level}", "cannot run `./1`"),
])
@pytest.mark.parametrize("command", ["check", "record", "doctor"])
def test_a_line_that_cannot_run_is_refused(work, command, line, message):
    script(work, "headless", "echo a\n")
    work.write("g.yaml",
               r'{rule: r, cases: [{id: a, given: {level: 1, nul: "\0"}, expect: {a: 1}}]}')
    assert message in work.refused(command, "g.yaml", "-e", f"exec:{line}")


def test_the_input_of_a_step_is_not_dropped(work):
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, steps: [{move: hit}]}]}")
    assert "its step has input" in work.refused("diff", "exec:echo a", "exec:echo a", "c.yaml")


def test_the_manuals_pipe_shows_a_crash(work):
    manual = (ROOT / "docs/existing-code.md").read_text().splitlines()
    [line] = [line.strip() for line in manual if line.startswith("    exec:sh")]
    script(work, "sim", """
        #!/bin/sh
        read -r orders; echo "$orders $2"; echo "elapsed $$"
        [ "$2" = 1 ] || kill -SEGV $$
    """)
    work.write("g.yaml", """{rule: r, cases: [
        {id: a, given: {orders: go on, world: 1}, expect: {lines: [go on 1]}},
        {id: b, given: {orders: go on, world: 2}, expect: {lines: [go on 2]}}]}""")
    cases = work.json("check", "g.yaml", "-e", line, status=1)["cases"]
    assert [case["status"] for case in cases] == ["passed", "crashed"]


def test_more_than_one_step_is_refused(work):
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, steps: [{}, {}]}]}")
    assert "r/a#0: it has 2 steps" in work.refused("diff", "exec:echo a", "exec:echo a", "c.yaml")


@pytest.mark.parametrize("line, message", [
    ("sh -c 'echo x; exit 3'", "exited with status 3"),
    ("sh -c 'exit 139'", "exited with status 139"),
    ("sh -c 'kill -KILL $$'", "killed by signal 9"),
    ("yes", "more than the limit of 8 MiB"),
    (r"printf 'x\377'", "not UTF-8 text\nbyte 2 of its output is 0xff"),
    (r"printf 'x\0'", "not UTF-8 text"),
])
def test_a_fault_is_a_crash_with_its_cause(work, line, message):
    assert message in failure(work, line)["message"]


@pytest.mark.parametrize("body, message", [
    ("exec sleep 600", "did not end in time"),
    ("echo x; exec sleep 600 >&- 2>&-", "did not end in time"),
    ("exec yes >&2", "did not end in time"),
    ("echo x; sleep 600 & echo $! >pid", "kept its output open"),
])
def test_a_program_that_hangs_is_timed_out_and_ended(work, body, message):
    work.write("hang.sh", f"echo $$ >pid; {body}")
    assert message in failure(work, "sh hang.sh", "--timeout", 0.3, "-j", 1)["message"]
    wait_until(lambda: not is_running(int((work.folder / "pid").read_text())))


def test_a_failure_shows_what_was_logged_and_input_is_closed(work):
    case = failure(work, "sh -c 'cat; echo why >&2; echo y'")
    assert "why" in case["log"] and "y" in case["message"]


def test_silence_is_no_agreement(work):
    work.write("c.yaml", LEVELS)
    assert "printed nothing" in work.refused("diff", "exec:true", "exec:true", "c.yaml")
    assert "printed nothing" in work.refused("record", "c.yaml", "-e", "exec:true")
    assert "printed nothing" in work.run("doctor", "-e", "exec:true", status=1).stdout
    work.run("diff", "exec:echo a", "exec:true", "c.yaml", status=1)
    for blank in "exec:echo", "exec:echo {{}}":
        assert "printed nothing" in work.refused("diff", blank, blank, "c.yaml")


@pytest.mark.parametrize("number, value", [
    (2**63 - 1, 2**63 - 1), (-2**63, -2**63), (2**63, str(2**63)), (-2**63 - 1, str(-2**63 - 1)),
    (2**64 - 1, str(2**64 - 1)), (10**400, str(10**400)), (1e30, 1e30)], ids=range(7))
def test_no_digit_of_a_checksum_is_lost(work, number, value):
    case = {"id": "a", "expect": {"sum": value}}
    work.write("g.json", json.dumps({"rule": "r", "cases": [case]}))
    work.run("check", "g.json", "-e", """exec:echo '{{"sum": %s}}'""" % number)


def test_a_program_that_varies_does_not_pass(work):
    work.write("c.yaml", LEVELS)
    varies = "exec:sh -c 'echo $$'"
    assert "not deterministic" in work.run("record", "c.yaml", "-e", varies, status=1).stderr
    assert "Pass {seed}" in work.run("doctor", "-e", varies, status=1).stdout


def test_a_project_records_and_replays_from_any_folder(work):
    script(work, "sim", SIM % "gt")
    work.write("corpus/c.yaml", LEVELS)
    work.write("ruletrace.yaml", "{engines: {sim: 'exec:./sim {level}'}, corpus: [corpus]}")
    below = work.folder / "corpus"
    for command in "doctor", "record", "replay":
        work.run(command, cwd=below)
    script(work, "sim", SIM % "lt")
    assert work.json("replay", cwd=below, status=1)["groups"]


@pytest.mark.slow
def test_the_boundary_search_finds_one_value_within_its_budget(work):
    script(work, "old", SIM % "gt")
    script(work, "new", SIM % "ge")
    work.write("c.yaml", LEVELS)
    (group,) = work.json("diff", "exec:./old {level}", "exec:./new {level}", "c.yaml", status=1,
                         env={"RUNS": "runs"})["groups"]
    assert group["example"]["given"] == {"level": 7000}
    assert runs(work) < 2200
    again = subprocess.run(group["again"], shell=True, cwd=work.folder, env=ENVIRONMENT,
                           capture_output=True)
    assert again.returncode == 1


@pytest.mark.parametrize("seed, options, samples", [
    ("", [], 2), ("{seed31}", [], 200), ("{seed31}", ["--samples", 210], 210)])
def test_samples_are_few_unless_chosen(work, seed, options, samples):
    work.write("g.yaml", "{rule: r, cases: [{id: a, expect: {lines: [x]}}]}")
    program = f"exec:sh -c 'echo x | tee -a runs' {seed}"
    result = work.json("check", "g.yaml", "-e", program, *options)
    assert result["cases"][0]["samples"] == samples <= runs(work) < samples + 30


def test_bisect_and_git_sides_run_the_checkout(work):
    history = History(work, files={"sim.sh": "cat rules/a\n", "rules/a": "0\n",
                                   "ruletrace.yaml": "engines: {sim: 'exec:sh sim.sh {x}'}\n"})
    history.commit("start")
    history.idle(2)
    history.commit("raise a", a=1)
    history.idle(2)
    result = history.bisect("start", toy=())
    assert history.blamed(result) == ["raise a"]
    assert "printed nothing" in history.refused("start", toy=("-e", "exec:true"))
    history.work.run("diff", "git:HEAD~1", history.corpus, env=history.env)
    history.work.run("diff", "git:HEAD~3", history.corpus, env=history.env, status=1)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "diff"])
def test_a_scenario_that_was_never_run_is_no_example_of_a_hang(work, command):
    """The program is given up after six time-outs, and it hangs only above level 100."""
    work.write("c.yaml", LEVELS.replace("{rule: r,", "{rule: r, always: [{id: p, holds: true}],"))
    hangs = """exec:sh -c '[ $0 -le 100 ] || exec sleep 60; echo ok' {level}"""
    sides = ["-e", hangs] if command == "check" else ["exec:echo ok", hangs]
    output = work.run(command, *sides, "c.yaml", "--timeout", 0.2, status=1).stdout
    assert "did not end in time" in output and "not run" not in output
