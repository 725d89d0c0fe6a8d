"""An engine that varies by process, or keeps state between scenarios, passes nothing, and is not
said to have changed a rule."""

import pytest

from engines import engine
from puppet import corpus

STEADY = "def play(game):\n    return {'first': 'farm'}"

# Every PERIOD-th process has the other order, as a set would by luck.
WANDERING = """
with open("starts", "a") as starts:
    starts.write("x")
    first = "mill" if starts.tell() % PERIOD == 0 else "farm"
def play(game):
    return {"first": first}
"""

# The cache is keyed by too little, so one scenario can settle the result of another.
LEAKING = """
cache = {}
def play(game):
    return {"damage": cache.setdefault(game.given["unit"], game.given["level"] * 10)}
"""


@pytest.mark.slow
@pytest.mark.parametrize("period", [2, 5])
@pytest.mark.parametrize("command", ["check", "record", "diff", "replay"])
def test_an_order_that_varies_by_process_is_named(work, command, period):
    steady = engine(work, "steady", STEADY)
    wandering = engine(work, "wandering", WANDERING.replace("PERIOD", str(period)))
    scenarios = corpus(work, "id: a, count: 20")
    work.write("cases.yaml", "{rule: r, cases: [{id: a, expect: {first: farm}}]}")
    if command == "replay":
        work.run("record", scenarios, "-e", steady)
    arguments = {"check": ["cases.yaml", "-e", wandering], "record": [scenarios, "-e", wandering],
                 "diff": [steady, wandering, scenarios], "replay": ["-e", wandering]}[command]
    result = work.run(command, *arguments, "-j", 1, status=1)
    assert "is not deterministic" in result.stdout + result.stderr


def test_a_difference_of_a_wandering_engine_gets_no_condition(work):
    wandering = engine(work, "wandering", WANDERING.replace("PERIOD", "2").replace(
        '"first": first', '"first": first if game.given["n"] > 4 else "farm"'))
    work.write("starts", "x")
    result = work.json("diff", engine(work, "steady", STEADY), wandering,
                       corpus(work, "id: a, count: 100, given: {n: {$int: [0, 9]}}"), "-j", 1,
                       status=1)
    assert "not deterministic" in result["problems"][0]["message"]
    assert [group.get("condition") for group in result["groups"]] == [None]


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2, 7])
@pytest.mark.parametrize("between", [0, 40])
def test_check_names_the_case_that_leaks(work, jobs, between):
    cases = [("first", "orc", 1), *((f"other-{i}", f"elf{i}", 1) for i in range(between)),
             ("lucky", "orc", 2)]
    work.write("cases.yaml", "rule: r\ncases:\n" + "".join(
        f"- {{id: {name}, given: {{unit: {unit}, level: {level}}}, expect: {{damage: 10}}}}\n"
        for name, unit, level in cases))
    text = work.run("check", "cases.yaml", "-e", engine(work, "leaking", LEAKING), "-j", jobs,
                    status=1).stdout
    assert "once r/first has run" in text or "once r/lucky has run" in text


def test_two_builds_that_leak_alike_do_not_agree(work):
    leaking = engine(work, "leaking", LEAKING)
    scenarios = corpus(work, *(f"id: l{level}, given: {{unit: orc, level: {level}}}"
                               for level in (1, 2)))
    result = work.json("diff", leaking, leaking, scenarios, "-j", 1, "--hunt", 0, status=1)
    assert "state leaks between scenarios" in result["problems"][0]["message"]


def test_doctor_blames_a_crash_on_the_leak_and_not_on_forced_draws(work):
    command = engine(work, "filling", """
        seen = []
        def play(game):
            seen.append(game.roll("d6", 1, 6))
            if len(seen) > 3:
                raise Failed("the table is full")
            return {}
        """)
    result = work.json("doctor", corpus(work, "id: a, count: 3"), "-e", command, status=1)
    failed = [check for each in result["engines"] for check in each["checks"]
              if check["status"] == "failed"]
    assert len(failed) == 1 and "forced" not in str(failed) and "table is full" in str(failed)


# Of the six processes of a replay, the first four fresh ones play only once all have started.
OVERLAPPING = """
with open("starts", "a") as starts:
    starts.write("x")
    starts.flush()
    place = starts.tell()
def play(game):
    open(f"played-{place}", "w").close()
    while place > 1 and os.path.getsize("starts") < 5:
        time.sleep(0.001)
    return {"first": "farm"}
"""


def test_fresh_processes_start_ahead_and_none_in_vain(work):
    work.run("record", corpus(work, "id: a, count: 1"), "-e", engine(work, "steady", STEADY))
    work.run("replay", "-e", engine(work, "overlapping", OVERLAPPING), "-j", 8)
    assert (work.folder / "starts").read_text() == "x" * 6
    assert len(list(work.folder.glob("played-*"))) == 6


SEEDED_FROM_OUTSIDE = {
    "the clock": "luck = int(time.time())\ntime.sleep(0.25)",
    "the last process": """
import atexit
luck = os.path.exists("profile")
atexit.register(lambda: open("profile", "w").close())
"""}
LUCKY = "\ndef play(game):\n    return {'luck': luck}"


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize("source", SEEDED_FROM_OUTSIDE)
def test_processes_that_start_side_by_side_hide_nothing(work, source, jobs):
    lucky = engine(work, "lucky", SEEDED_FROM_OUTSIDE[source] + LUCKY)
    done = work.run("record", corpus(work, "id: a, count: 20"), "-e", lucky, "-j", jobs, status=1)
    assert "not deterministic" in done.stdout + done.stderr


def test_doctor_waits_for_the_clock_however_quickly_the_engine_starts(work):
    lucky = engine(work, "lucky", "luck = int(time.time())" + LUCKY)
    done = work.run("doctor", corpus(work, "id: a, count: 2"), "-e", lucky, status=1)
    assert "FAIL      determinism" in done.stdout


def test_an_engine_that_holds_a_lock_plays_with_one_job(work):
    alone = engine(work, "alone", "import fcntl\nlock = open('lock', 'w')\n"
                   "fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)\n" + STEADY)
    work.run("record", corpus(work, "id: a, count: 20"), "-e", alone, "-j", 1)


# The first process plays slowly until a second has started. That one never greets, and dies while
# ruletrace waits for the first to exit.
DYING_SPARE = """
import atexit
def await_file(name):
    while not os.path.exists(name):
        time.sleep(0.001)
def leave():
    open("leaving", "w").close()
    await_file("dying")
    time.sleep(0.5)
with open("starts", "a") as starts:
    starts.write("x")
    starts.flush()
    place = starts.tell()
if place == 1:
    atexit.register(leave)
elif place == 2:
    await_file("leaving")
    open("dying", "w").close()
    os._exit(3)
def play(game):
    time.sleep(0.05 if os.path.getsize("starts") < 2 else 0)
    return {"first": "farm"}
"""


def test_a_spare_process_that_dies_before_it_greets_fails_the_command(work):
    dying = engine(work, "dying", DYING_SPARE)
    done = work.run("record", corpus(work, "id: a, count: 200"), "-e", dying, "-j", 2, status=1)
    assert "exited with status 3 before it greeted" in done.stderr
