"""`tcp:` engines, which connect to a port of loopback and give a secret."""

import re
import subprocess
import textwrap

import pytest

from engines import engine

ROLLS = """
    def play(game):
        return {"a": game.given["x"] + game.roll("d", 1, 6)}
"""


def tcp(work, source=ROLLS, start="send = over(dial())", name="e"):
    return "tcp:" + engine(work, name, textwrap.dedent(start) + "\n" + textwrap.dedent(source))


@pytest.fixture(autouse=True)
def files(work):
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 200, given: {x: {$int: [1, 50]}}}]}")
    work.write("few.yaml", "{rule: r, scenarios: [{id: all, given: {x: {$each: [1, 2, 3, 4]}}}]}")


@pytest.mark.parametrize("options", [("c.yaml", "-j", 1), ("c.yaml", "-j", 4),
                                     ("few.yaml", "--isolate")])
def test_it_plays_as_over_a_pipe(work, options):
    work.run("diff", engine(work, "piped", ROLLS), tcp(work), *options)
    work.run("diff", tcp(work), tcp(work, ROLLS.replace("6", "7"), name="new"), *options, status=1)


def test_doctor_and_play_take_it_from_the_project_file(work):
    work.write("ruletrace.yaml", f"engines: {{mine: '{tcp(work)}'}}\ncorpus: few.yaml")
    assert work.json("doctor")["ok"]
    assert "a" in work.run("play", "r", "--given", "x: 1").stdout


def test_play_waits_for_the_child_of_a_launcher_and_shows_all_that_it_prints(work):
    command = tcp(work, start="""
        os.fork() and os._exit(0)
        time.sleep(0.3)
        print("to output", flush=True)
        print("to errors", file=sys.stderr, flush=True)
        send = over(dial())
    """)
    errors = work.run("play", "r", "--given", "x: 1", "-e", command).stderr
    assert "to output" in errors and "to errors" in errors
    assert "status 0 before it connected" in work.refused("play", "r", "-e", "tcp:true")


def test_requests_and_replies_may_be_larger_than_any_buffer(work):
    work.write("big.yaml", f"{{rule: r, scenarios: [{{id: a, count: 3, given: "
                           f"{{x: {{$int: [1, 9]}}, text: {'t' * 6_000_000}}}}}]}}")
    echo = "def play(game): return game.given"
    work.run("diff", engine(work, "piped", echo), tcp(work, echo), "big.yaml", "-j", 1)


def test_a_crash_and_a_hang_are_their_scenarios_and_all_output_is_the_log(work):
    command = tcp(work, """
        def play(game):
            if game.given["x"] == 2:
                print("to output \\x1e{}", flush=True)
                sys.exit("to errors")
            time.sleep(100 * (game.given["x"] == 3))
            return {"a": 1}
    """)
    cases = [f"{{id: x{x}, given: {{x: {x}}}, expect: {{a: 1}}}}" for x in (1, 2, 3, 4)]
    work.write("g.yaml", f"{{rule: r, cases: [{', '.join(cases)}]}}")
    text = work.run("check", "g.yaml", "-e", command, "--timeout", 1, "-j", 1, status=1).stdout
    assert re.search(r"x2.*exited with status 1.*to output.*to errors.*x3.*in time", text, re.S)
    assert "r/x1" not in text and "r/x4" not in text


def test_each_process_has_its_own_secret_and_a_port_of_loopback(work):
    command = tcp(work, start="""
        address = os.environ["RULETRACE_CONNECT"]
        port = ":%04X" % int(address.split(":")[1])
        bound = [row[1] for row in map(str.split, open("/proc/net/tcp"))
                 if row[1].endswith(port) and row[3] == "0A"]
        with open("seen", "a") as seen:
            print(address, os.environ["RULETRACE_TOKEN"], *bound, file=seen)
        send = over(dial())
    """)
    work.run("record", "few.yaml", "-e", command, "--isolate", "-j", 1)
    lines = (work.folder / "seen").read_text().splitlines()
    assert all(re.fullmatch(r"127\.0\.0\.1:\d+ [0-9a-f]{32} 0100007F:\w+", it) for it in lines)
    assert len({line.split()[1] for line in lines}) == len(lines) >= 4


@pytest.mark.parametrize("start", [
    "others = [dial(b'') for _ in range(100)]; send = over(dial())",
    "others = dial(b'wrong\\n'), dial(b'x' * 999), dial(b'half'); send = over(dial())",
    "dial(b'').close(); send = over(dial())",
    "send = over(dial(os.environb[b'RULETRACE_TOKEN'] + b'\\r\\n'))",
    """
    link = dial(b"")
    for byte in os.environb[b"RULETRACE_TOKEN"] + b"\\n":
        link.sendall(bytes([byte]))
        time.sleep(0.002)
    send = over(link)
    """,
    "os.fork() and os._exit(0); time.sleep(0.1); send = over(dial())",
], ids=["silent", "wrong", "gone", "crlf", "in parts", "launcher"])
def test_the_connection_with_the_secret_is_taken(work, start):
    work.run("record", "few.yaml", "-e", tcp(work, start=start), "-j", 1, "--start-timeout", 20)


@pytest.mark.parametrize("command", ["record", "doctor"])
@pytest.mark.parametrize("start, words", [
    ("print('loading', flush=True); time.sleep(100)",
     ["did not connect", "--start-timeout", "RULETRACE_CONNECT", "loading"]),
    ("sys.exit(3)", ["exited with status 3 before it connected"]),
    ("", ["exited with status 0 before it connected", "it greeted on its standard output"]),
    ("send = over(dial(b'guess\\n')); time.sleep(100)",
     ["did not connect", "1 connection gave a wrong secret, and was dropped"]),
    ("dial(os.environb[b'RULETRACE_TOKEN'][:-1] + b'\\n').recv(1); sys.exit()",
     ["before it connected", "1 connection gave a wrong secret"]),
    ("links = dial(b''), dial(b''), dial(os.environb[b'RULETRACE_TOKEN']); time.sleep(100)",
     ["2 connections sent nothing", "1 connection sent a first line with no newline"]),
    ("link = dial(); time.sleep(100)", ["did not greet"]),
], ids=["never", "exits", "piped", "wrong", "prefix", "silent", "mute"])
def test_a_start_that_fails_says_why(work, command, start, words):
    limit = 2 if "sleep" in start else 60
    message = work.refused(command, "few.yaml", "-e", tcp(work, start=start),
                           "--start-timeout", limit)
    assert all(word in message for word in words), message


def test_a_command_must_follow(work):
    assert "a command must follow tcp:" in work.refused("record", "few.yaml", "-e", "tcp: ")


def test_no_other_engine_inherits_the_variables(work):
    outer = {"RULETRACE_CONNECT": "outer", "RULETRACE_TOKEN": "outer"}
    tell = "[name for name in os.environ if name in ('RULETRACE_CONNECT', 'RULETRACE_TOKEN')]"
    work.write("g.yaml", "{rule: r, cases: [{id: a, expect: {names: []}}]}")
    work.write("plain.py", f"import json, os; print(json.dumps(dict(names={tell})))")
    piped = engine(work, "piped", f"def play(game): return dict(names={tell}, at=os.curdir)")
    work.run("check", "g.yaml", "-e", piped, "-e", "exec:python3 plain.py", env=outer)
    work.run("record", "few.yaml", "-e", tcp(work), env=outer)


def commit(work, subject):
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", subject, "--allow-empty"]:
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words],
                       cwd=work.folder, check=True)


def test_revisions_and_bisect(work):
    work.write(".gitignore", ".ruletrace")
    work.write("ruletrace.yaml", "engines: {mine: 'tcp:python3 -S e.py'}\ncorpus: few.yaml")
    for subject, source in [("start", ROLLS), ("idle", ROLLS + "    idle = 1"),
                            ("change", ROLLS.replace("+", "-")),
                            ("later", ROLLS.replace("+", "-") + "    idle = 1")]:
        tcp(work, source)
        commit(work, subject)
    work.run("diff", "git:HEAD~1", "mine")
    work.run("diff", "git:HEAD~2", "mine", status=1)
    changes = work.json("bisect", "HEAD~3", "HEAD")["changes"]
    culprit = subprocess.check_output(["git", "rev-parse", "HEAD~1"], cwd=work.folder, text=True)
    assert [change["revision"] for change in changes] == culprit.split()
