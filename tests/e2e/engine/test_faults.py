"""The runner: an engine's fault is pinned on the right scenario, and no process is left behind."""

import os
import signal
from pathlib import Path

import pytest

from engines import engine
from puppet import SHORT_TIMEOUT, corpus, golden, judge, puppet, statuses, wait_until

GOOD = "given: {say: {x: 1}}, expect: {x: 1}"
ANY_ROLL = "given: {roll: {d: 1000}}, expect: {d: {$not: 0}}"


def five_cases(work, second):
    return golden(work, *(f"id: {n}, {second if n == 2 else GOOD}" for n in range(1, 6)))


def only_second(result, status):
    assert list(statuses(result).values()) == ["passed", status, "passed", "passed", "passed"]
    return result["cases"][1]


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("deed, message", [
    ("os._exit(3)", "exited with status 3"),
    ("os._exit(0)", "exited with status 0"),
    ("os.kill(os.getpid(), 9)", "signal 9"),
    ("raise Failed('it threw')", "it threw"),
])
def test_a_crash_is_blamed_on_its_case_and_is_no_rejection(work, deed, message, jobs):
    command = puppet(work, extra=f"""
        def play(game):
            if "bad" in game.given:
                print("last words", flush=True)
                {deed}
            return obey(game)
    """)
    cases = five_cases(work, "given: {bad: 1}, rejected: true")
    entry = only_second(work.json("check", cases, "-e", command, "-j", jobs, status=1), "crashed")
    assert message in entry["message"] and "last words" in entry["log"]


def test_replies_lost_in_a_buffer_do_not_shift_the_blame(work):
    command = puppet(work, extra="""
        import select
        def send(message):
            sys.stdout.buffer.write(frame(message))
            if not select.select([0], [], [], 0)[0]:
                sys.stdout.buffer.flush()
        sys.stdin = type("Input", (), {"buffer": open(0, "rb", buffering=0)})
    """)
    cases = golden(work, *(f"id: {n}, given: {{crash: {int(n == 150)}}}, dice: {{}}"
                           for n in range(200)))
    result = statuses(work.json("check", cases, "-e", command, "-j", 1, status=1))
    assert {k: v for k, v in result.items() if v != "passed"} == {"r/150": "crashed"}


def test_a_crash_that_does_not_repeat_is_not_forgiven(work):
    command = puppet(work, extra="""
        def play(game):
            if "bad" in game.given and not os.path.exists("once"):
                open("once", "w").close()
                os._exit(3)
            return obey(game)
    """)
    cases = five_cases(work, "given: {bad: 1}, dice: {}")
    entry = only_second(work.json("check", cases, "-e", command, "-j", 1, status=1), "crashed")
    assert "not deterministic" in entry["message"]


def test_a_crash_on_the_way_out_fails_the_gate(work):
    result = work.json("check", five_cases(work, GOOD), "-e", puppet(work) + "; exit 7", status=1)
    assert "status 7" in result["problems"][0]["message"]


@pytest.mark.slow
def test_a_hang_is_blamed_on_its_case(work):
    cases = five_cases(work, "given: {hang: true}, rejected: true")
    result = work.json("check", cases, "-e", puppet(work), *SHORT_TIMEOUT, status=1)
    only_second(result, "timed-out")


@pytest.mark.parametrize("deed", ["sys.stdout.buffer.write(frame(message))",
                                  "while True: print('busy', flush=True)"])
def test_silence_and_chatter_time_out_with_a_hint(work, deed):
    command = puppet(work, extra=f"""
        def send(message):
            if "id" not in message:
                return write(message)
            {deed}
    """)
    entry = judge(work, GOOD, "--timeout", 0.3, command=f"env -u PYTHONUNBUFFERED {command}",
                  status=1)
    assert entry["status"] == "timed-out" and "flush" in entry["message"]


@pytest.mark.parametrize("sending", [
    r"write(b'My Game 1.0\n{'); write(message)",
    r"""write(b'{"id":0,"steps":[]}\n\xff\0'); write(message)""",
    r"sys.stderr.write('x' * 300000); write(b'y' * 300000); write(message)",
    r"write(frame(message)[:-1] + b'\r\n')",
    r"[write(bytes([byte])) for byte in frame(message)]",
    r"write({'news': [{'id': 1}], 'error': None, **message})",
])
def test_noise_changes_nothing(work, sending):
    command = puppet(work, extra=f"def send(message): {sending}")
    assert work.json("check", five_cases(work, GOOD), "-e", command)["counts"]["passed"] == 5


@pytest.mark.slow
@pytest.mark.parametrize("reply, message", [
    ('{"id":ID,"steps":[', "broken reply"),
    ('[ID]', "broken reply"),
    ('{"steps":[{"outcome":{}}]}', 'no "id"'),
    ('{"id":9ID,"steps":[{"outcome":{}}]}', 'wrong "id"'),
    ('{"id":ID,"steps":[]}', "fewer steps"),
    ('{"id":ID,"steps":[{}]}', "outcome"),
    ('{"id":ID,"steps":[{"outcome":{}},{"outcome":{}}]}', "steps"),
    ('{"id":ID,"steps":[{"outcome":{}}],"rejected":"late"}', "broken reply"),
    ('{"id":ID,"steps":[{"outcome":5}]}', "map"),
    ('{"id":ID,"steps":[{"outcome":{"x":NaN}}]}', "broken reply"),
    ('{"id":ID,"steps":[{"outcome":{"x":1e999}}]}', "broken reply"),
    ('{"id":ID,"steps":[{"outcome":{"x":1,"x":2}}]}', "twice"),
    ('{"id":ID,"steps":[{"outcome":{"x":"\xff"}}]}', "UTF-8"),
    ('{"id":ID,"steps":[{"draws":[["d",1,6]],"outcome":{}}]}', "broken reply"),
    ('{"id":ID,"steps":[{"draws":[["d",1,6,7]],"outcome":{}}]}', "broken reply"),
    ('{"id":ID,"steps":[{"draws":[["d",1,6,1,[4,2]]],"outcome":{}}]}', "cuts"),
    ('{"id":ID,"rejected":true}', "must be text"),
])
def test_a_broken_reply_is_blamed_on_its_case(work, reply, message):
    command = puppet(work, extra=f"""
        def send(message):
            if message.get("rejected"):
                text = {reply!r}.replace("ID", str(message["id"]))
                message = b"\\x1e" + text.encode("latin-1") + b"\\n"
            write(message)
    """)
    cases = five_cases(work, "given: {reject: this one}, rejected: true")
    result = work.json("check", cases, "-e", command, "-j", 1, status=1)
    assert message in only_second(result, "crashed")["message"]


@pytest.mark.parametrize("command, cause", [
    ("./missing", "status 127"),
    ("echo no licence >&2; exit 4", "no licence"),
    (r"""printf '\036{"protocol":2,"name":"e","rules":[]}\n'; cat""", '"protocol" must be 1'),
    (r"""printf '\036{"protocol":1,"name":"e"}\n'; cat""", '"rules"'),
    (r"""printf '\036{"protocol":1,"name":"e","rules":[{"name":"r"},{"name":"r"}]}\n'; cat""",
     "twice"),
])
def test_an_engine_that_never_greets_is_exit_2(work, command, cause):
    assert cause in work.refused("check", five_cases(work, GOOD), "-e", command)


def test_start_timeout(work):
    assert "did not greet within 0.2 s" in work.refused(
        "check", five_cases(work, GOOD), "-e", "cat", "--start-timeout", 0.2)


@pytest.mark.parametrize("mistake, message", [
    ("import engines; engines.die = lambda seed, step, label, n, lo, hi: lo", "port of the dice"),
    ("def play(game): game.forced = {}; return obey(game)", "ignores forced draws"),
])
def test_wrong_dice_are_named(work, mistake, message):
    command = puppet(work, extra=mistake)
    assert message in judge(work, ANY_ROLL, command=command, status=1)["message"]


def test_own_dice_are_sampled_and_never_forced(work):
    command = engine(work, "own", """
        import random
        def play(game):
            value = random.Random(game.seed).randint(1, 1000)
            game.played[-1]["draws"].append(["d", 1, 1000, value])
            return {"d": value}
    """, dice="own")
    cases = golden(work, f"id: a, {ANY_ROLL}", f"id: b, force: {{d: [1]}}, {ANY_ROLL}")
    free, forced = work.json("check", cases, "-e", command, "--samples", 50)["cases"]
    assert (free["status"], free["exact"], free["samples"]) == ("passed", False, 50)
    assert forced["status"] == "skipped" and "forces dice" in forced["message"]
    assert work.json("odds", "r", "-e", command, "--samples", 50)["exact"] is False
    work.run("record", corpus(work, "id: a, count: 20"), "-e", command, "--name", "own")
    work.run("replay", "own", "-e", command)
    assert work.sql("SELECT count(*) FROM draws") == [(20,)]


def test_large_requests_and_replies_do_not_deadlock(work):
    entries = corpus(work, f"id: a, count: 20, given: {{say: {{x: {'x' * 400000}}}}}")
    assert work.json("record", entries, "-e", puppet(work), "-j", 1)["traces"] == 20


# Each process of this engine starts a child, and both ignore polite signals.
STUBBORN = """
    import signal
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_IGN)
    child = os.fork()
    if child == 0:
        time.sleep(600)
        os._exit(0)
    with open("pids", "a") as pids:
        print(os.getpid(), child, file=pids)
    def play(game):
        open("playing", "w").close()
        return obey(game)
"""


def is_running(pid):
    """A zombie is not: reaping an orphan is the system's job."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def all_gone(work):
    assert is_running("self")
    return not any(map(is_running, (work.folder / "pids").read_text().split()))


@pytest.mark.parametrize("given, flags, status", [
    ("{}", [], 0), ("{crash: true}", [], 1), ("{hang: true}", ["--timeout", 0.3], 1)])
def test_no_process_outlives_a_check(work, given, flags, status):
    command = puppet(work, extra=STUBBORN)
    judge(work, f"given: {given}, dice: {{}}", *flags, command=command, status=status)
    wait_until(lambda: all_gone(work))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_signal(work, number):
    cases = five_cases(work, "given: {hang: true}, dice: {}")
    command = puppet(work, extra=STUBBORN)
    with work.start("check", cases, "-e", command, "-j", 2, "--timeout", 600) as process:
        try:
            wait_until((work.folder / "playing").exists)
        finally:
            process.send_signal(number)
        assert process.wait(60) == -number
    wait_until(lambda: all_gone(work))


def give_way_to_children():
    """On one core and as a batch job, a parent waits while the child that it has started runs."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def test_no_process_outlives_a_kill_that_comes_as_it_starts(work):
    cases = golden(work, "id: a, " + GOOD)
    killer = "echo $$ >>pids; kill -9 $PPID; exec sleep 100"
    for _ in range(20):
        work.run("check", cases, "-e", killer, "-j", 1, status=-signal.SIGKILL,
                 preexec_fn=give_way_to_children)
    wait_until(lambda: all_gone(work))
