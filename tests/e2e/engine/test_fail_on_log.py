"""`--fail-on-log`, on engines that print an error and carry on."""

import textwrap

import pytest

from engines import engine
from histories import History

FLAG = ("--fail-on-log", "BAD THING")
XS = range(1, 41)


def noisy(work, when_7="pass", start="", over_tcp=False, name="e"):
    source = "\n".join(["send = over(dial())" * over_tcp, start, "def play(game):",
                        "    if game.given['x'] == 7:", textwrap.indent(when_7, " " * 8),
                        "    return {'a': game.given['x']}"])
    return "tcp:" * over_tcp + engine(work, name, source)


@pytest.fixture(autouse=True)
def files(work):
    work.write("c.yaml", f"{{rule: r, scenarios: [{{id: a, given: {{x: {{$each: {[*XS]}}}}}}}]}}")
    for name, xs in ("g.yaml", XS), ("few.yaml", (6, 7, 8)):
        cases = [f"{{id: x{x}, given: {{x: {x}}}, expect: {{a: {x}}}}}" for x in xs]
        work.write(name, f"{{rule: r, cases: [{', '.join(cases)}]}}")


def crashes(work, *arguments):
    text = work.run("check", *arguments, status=1).stdout
    return [line.split()[1] for line in text.splitlines() if line.startswith("CRASH")], text


SPLIT = "os.write(2, b'a BAD'); time.sleep(0.1); os.write(1, b'-'); os.write(2, b' THING here\\n')"


@pytest.mark.parametrize("printing, over_tcp", [
    ("os.write(2, b'a BAD THING here\\n')", False),
    ("os.write(1, b'a BAD THING here\\n')", False),
    ("os.write(1, b'a BAD THING here\\n')", True),
    (SPLIT, False),
    (SPLIT.replace("b'-'", "b''"), True),
    ("os.write(2, b'\\xff\\n' * 500000 + b'a BAD THING here\\n' + b'.\\n' * 500000)", False),
    ("os.write(2, b'a BAD THING here\\n'); time.sleep(100)", True),
    ("sys.exit('a BAD THING here')", False),
], ids=["errors", "output", "tcp", "split", "split tcp", "flood", "hangs", "exits"])
def test_a_match_is_the_crash_of_its_scenario(work, printing, over_tcp):
    command = noisy(work, printing, over_tcp=over_tcp)
    names, text = crashes(work, "g.yaml", "-e", command, *FLAG, "-j", 2)
    assert names == ["r/x7"] and "39 passed" in text
    assert 'printed "BAD THING" (--fail-on-log)' in text and "a BAD THING here" in text
    assert "--fail-on-log 'BAD THING'" in text.partition("again:")[2]
    assert "--isolate" not in text


def test_other_text_and_replies_do_not_match(work):
    command = noisy(work, "print('bad thing, BAD\\nTHING'); return {'a': 7, 'b': 'BAD THING'}")
    work.run("check", "g.yaml", "-e", command, *FLAG)


LATE = {
    "buffered": dict(when_7="print('BAD THING')", over_tcp=True,
                     start="import atexit; sys.stdout = open(1, 'w')"),
    "at exit": dict(when_7="atexit.register(lambda: [time.sleep(0.2), print('BAD THING')])",
                    start="import atexit"),
}


@pytest.mark.parametrize("how", LATE)
def test_a_late_match_fails_and_isolate_finds_its_scenario(work, how):
    command = noisy(work, **LATE[how])
    names, text = crashes(work, "few.yaml", "-e", command, *FLAG, "-j", 1)
    assert names == [] and "BAD THING" in text and "--isolate finds" in text
    assert crashes(work, "few.yaml", "-e", command, *FLAG, "--isolate")[0] == ["r/x7"]


def test_a_match_that_needs_an_earlier_scenario_blames_none(work):
    command = noisy(work, "'seen' in dir(sys) and os.write(2, b'BAD THING')")
    source = (work.folder / "e.py").read_text()
    work.write("e.py", source.replace("    return {", "    sys.seen = 1\n    return {").encode())
    names, text = crashes(work, "g.yaml", "-e", command, *FLAG, "-j", 1)
    assert names == [] and "BAD THING" in text


@pytest.mark.parametrize("how", [dict(when_7="os.write(2, b'BAD THING')"), LATE["buffered"]],
                         ids=["at once", "late"])
@pytest.mark.parametrize("arguments", [
    "record c.yaml -e BAD --name new", "replay -e BAD", "diff GOOD BAD c.yaml",
    "diff BAD GOOD c.yaml", "diff BAD BAD c.yaml", "doctor c.yaml -e BAD",
    "play r --given {x:7} -e BAD", "odds r --given {x:7} -e BAD"])
def test_every_command_fails(work, arguments, how):
    engines = {"GOOD": noisy(work, name="good"), "BAD": noisy(work, **how), "{x:7}": "x: 7"}
    work.run("record", "c.yaml", "-e", engines["GOOD"])
    result = work.run(*[engines.get(word, word) for word in arguments.split()], *FLAG, status=1)
    assert "BAD THING" in result.stdout + result.stderr


def test_the_project_file_and_the_option_add_up(work):
    command = noisy(work, "os.write(2, b'BAD THING')")
    work.run("check", "few.yaml", "-e", command)
    work.write("ruletrace.yaml", "fail-on-log: [other, BAD THING]")
    assert crashes(work, "few.yaml", "-e", command, "--fail-on-log", "third")[0] == ["r/x7"]
    work.write("ruletrace.yaml", "fail-on-log: other")
    assert crashes(work, "few.yaml", "-e", command, *FLAG)[0] == ["r/x7"]
    assert "--fail-on-log" in work.refused("check", "few.yaml", "-e", command, "--fail-on-log", "")
    work.write("ruletrace.yaml", "fail-on-log: ''")
    assert "fail-on-log is empty" in work.refused("check", "few.yaml", "-e", command)


def test_a_match_before_the_greeting_is_a_failed_start(work):
    command = noisy(work, start="os.write(2, b'BAD THING in a script')")
    assert "had not yet greeted when it printed" in work.refused("check", "g.yaml", "-e", command,
                                                                 *FLAG)


def test_an_engine_that_does_not_exit_cannot_pass(work):
    command = noisy(work, start="import atexit; atexit.register(time.sleep, 100)")
    _, text = crashes(work, "few.yaml", "-e", command, *FLAG, "-j", 1, "--timeout", 1)
    assert "could not search all of its log" in text


@pytest.mark.parametrize("stream", [1, 2])
def test_a_plain_program(work, stream):
    command = f"exec:sh -c '[ $1 != 7 ] || echo BAD THING >&{stream}; echo $1' sh {{x}}"
    work.run("record", "c.yaml", "-e", command, *FLAG, status=1)
    assert work.sql("SELECT count(*) FROM traces WHERE status <> 'ok'") == [(1,)]


def test_bisect_blames_the_commit_that_began_to_print(work):
    history = History(work)
    history.commit("start")
    history.idle(3)
    history.commit("prints", hook='[ $x != 2 ] || echo "BAD THING" >&2')
    history.idle(3)
    assert history.blamed(history.bisect("start", status=1)) == []
    assert history.blamed(history.bisect("start", *FLAG)) == ["prints"]


def test_bisect_blames_nobody_for_a_late_match_unless_it_isolates(work):
    history = History(work)
    history.commit("start")
    history.commit("prints", hook='[ $x != 2 ] || trap "echo BAD THING" EXIT')
    history.commit("mends", hook=None, a=1)
    result = history.bisect("start", *FLAG, status=1)
    assert history.blamed(result) == [["prints", "mends"]]
    assert "--isolate" in result["skipped"][0]["reason"]
    assert history.blamed(history.bisect("start", *FLAG, "--isolate")) == ["prints", "mends"]


@pytest.mark.parametrize("over_tcp", [False, True])
@pytest.mark.parametrize("on_exit, words", [
    ("time.sleep(0.8), print('BAD THING')", 'printed "BAD THING"'),
    ("time.sleep(100)", "could not search all of its log"),
    ("print('fine')", "ok: 1 passed"),
], ids=["late", "never", "clean"])
def test_the_child_of_a_launcher_is_searched_up_to_its_exit(work, over_tcp, on_exit, words):
    start = f"os.fork() and os._exit(0); __import__('atexit').register(lambda: ({on_exit}))"
    command = noisy(work, "time.sleep(0.1)", start, over_tcp)
    done = work.run("check", "few.yaml", "--only", "x7", "-e", command, *FLAG, "-j", 1,
                    "--timeout", 2, status=int("ok" not in words))
    assert words in done.stdout + done.stderr
