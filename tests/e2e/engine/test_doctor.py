"""`doctor` names each fault of an adapter by the right check alone, and says how to mend it."""

import textwrap

import pytest

from engines import engine
from harness import ROOT
from puppet import SHORT_TIMEOUT, corpus

CHECKS = ["greeting", "exit at end of input", "flushing", "order of replies", "replies",
          "dice function", "forced draws", "determinism", "state between scenarios"]

HEALTHY = """
def healthy(game):
    return {"sum": game.roll("d", 1, 1000) + game.roll("d", 1, 1000)}
play = healthy
"""


def adapter(work, fault="", **greeting):
    return engine(work, "mine", HEALTHY + textwrap.dedent(fault), **greeting)


def examine(work, command, *flags, status):
    result = work.json("doctor", "-e", command, *flags, status=status)
    [report] = result["engines"]
    assert result["ok"] is report["ok"] is (status == 0)
    checks = {check["check"]: check for check in report["checks"]}
    assert checks.pop("lines", {"status": "untested"})["status"] == "untested"
    assert [*checks] == CHECKS
    return checks


def having(status, checks):
    return [name for name, check in checks.items() if check["status"] == status]


def test_a_crash_for_want_of_input_asks_for_a_corpus(work):
    command = adapter(work, "def play(game): raise Failed('no such field')")
    assert "No corpus has this rule" in examine(work, command, status=1)["replies"]["advice"]
    path = work.write("corpus.yaml", "{rule: r, scenarios: [{id: e}]}")
    assert "corpus" not in examine(work, command, path, status=1)["replies"]["advice"]


def test_a_healthy_adapter_passes_every_check(work):
    command = adapter(work)
    assert work.run("doctor", "-e", command).stdout == command + """
  ok        greeting                 mine, with r
  ok        exit at end of input     it exited with status 0
  ok        flushing                 a lone request is answered
  ok        order of replies         24 requests sent at once are answered in order
  ok        replies                  12 scenarios, of which 0 rejected
  ok        dice function            24 draws are right
  ok        forced draws             used when in range, and not otherwise
  ok        determinism              the same results in a fresh process
  ok        state between scenarios  the same results in another order
  untested  lines                    it tells none, so diff cannot say whether a change ran

ok: no fault found, but not all could be tested
"""
    assert not (work.folder / ".ruletrace").exists()


@pytest.mark.parametrize("rule", sorted(path.name for path in (ROOT / "golden").iterdir()))
def test_the_reference_engines_are_healthy(work, rule):
    assert having("failed", examine(work, f"ref:{rule}", status=0)) == []


# The check that must fail, a part of its message, a part of its advice, and the adapter's fault.
FAULTS = {
    "greeting unflushed": ("greeting", "it is not flushed", "and then flush", """
        out = open(1, "wb", closefd=False)
        def send(message):
            out.write(frame(message))
            if "id" in message:
                out.flush()
    """),
    "replies unflushed": ("flushing", "only when the input was closed", "Flush standard output", """
        out = open(1, "wb", closefd=False)
        def send(message):
            out.write(frame(message))
            if "protocol" in message:
                out.flush()
    """),
    "each read answered backwards": ("order of replies", "1001 got a reply with id 10",
                                     "in order", """
        def serve(greeting, play, send):
            send(greeting)
            while chunk := os.read(0, 1 << 20):
                for line in reversed(chunk.splitlines()):
                    send(answer(json.loads(line), play))
    """),
    "one line of each read answered": ("order of replies", "1002 got no reply", "many lines", """
        def serve(greeting, play, send):
            send(greeting)
            while chunk := os.read(0, 1 << 20):
                send(answer(json.loads(chunk.splitlines()[0]), play))
    """),
    "each read parsed as one": ("order of replies", "no reply: the engine exited with status 1",
                                "many lines", """
        def serve(greeting, play, send):
            send(greeting)
            while chunk := os.read(0, 1 << 20):
                send(answer(json.loads(chunk), play))
    """),
    "ids of its own": ("order of replies", "1001 got a reply with id 0", 'its own "id"', """
        def send(message):
            write({**message, "id": 0})
    """),
    "no ids": ("order of replies", "1001 got a reply with no id", 'its own "id"', """
        def send(message):
            message.pop("id", None)
            write(message)
    """),
    "replies without 0x1E": ("replies", "without the byte 0x1E", "the byte 0x1E", """
        def send(message):
            write(frame(message)["id" in message:])
    """),
    "replies that are not JSON": ("replies", "sent a broken reply", "one line of JSON", """
        def send(message):
            write(b"\\x1e%a\\n" % message if "id" in message else message)
    """),
    "a crash": ("replies", "exited with status 3", '"rejected"', """
        def play(game):
            os._exit(3)
    """),
    "a crash on a later scenario": ("replies", "exited with status 3", '"rejected"', """
        def play(game):
            return os._exit(3) if game.seed == mix(5) else healthy(game)
    """),
    "an exception": ("replies", "no such unit", '"rejected"', """
        def play(game):
            raise Failed("no such unit")
    """),
    "a seed read as a float": ("dice function", "where 291 is due", "known answers", """
        def play(game):
            game.seed = int(float(game.seed))
            return healthy(game)
    """),
    "n never counted": ("dice function", "d#2 = 291 (1..1000), where 232", "n not counted", """
        import engines
        engines.die = lambda seed, step, label, n, lo, hi: die(seed, step, label, 0, lo, hi)
    """),
    "forced draws ignored": ("forced draws", 'with [[0,"d",1,1]] forced', '"forced"', """
        def play(game):
            game.forced = {}
            return healthy(game)
    """),
    "forced below the range": ("forced draws", 'with [[0,"d",0,0]] forced', "within lo..hi", """
        def play(game):
            value = game.forced.get((0, "d", 0), die(game.seed, 0, "d", 0, 1, 6))
            game.played[0]["draws"].append(["d", 1, 6, value])
            return {"value": value}
    """),
    "forced above the range": ("forced draws", 'with [[0,"d",0,7]] forced', "within lo..hi", """
        def play(game):
            value = game.forced.get((0, "d", 0), 0)
            value = value if value >= 1 else die(game.seed, 0, "d", 0, 1, 6)
            game.played[0]["draws"].append(["d", 1, 6, value])
            return {"value": value}
    """),
    "the process id": ("determinism", "in a fresh process: ", "process id", """
        def play(game):
            return {**healthy(game), "pid": os.getpid()}
    """),
    "an unseeded generator": ("determinism", "in a fresh process: ", "its stand-in", """
        def play(game):
            return {**healthy(game), "luck": os.urandom(8).hex()}
    """),
    "a counter": ("state between scenarios", "state leaks", "counters", """
        games = []
        def play(game):
            games.append(game)
            return {**healthy(game), "number": len(games)}
    """),
    "the first result kept": ("state between scenarios", "state leaks", "caches", """
        cache = {}
        def play(game):
            return cache.setdefault("r", healthy(game))
    """),
    "a crash in every second game": ("state between scenarios", "status 3", "globals", """
        games = []
        def play(game):
            games.append(game)
            return os._exit(3) if len(games) == 2 else healthy(game)
    """),
    "no exit": ("exit at end of input", "still running", "end of file", """
        import atexit
        atexit.register(time.sleep, 3600)
    """),
    "a bad exit": ("exit at end of input", "it exited with status 4", "status 0", """
        import atexit
        atexit.register(os._exit, 4)
    """),
    "a bad exit after play": ("exit at end of input", "exited with status 4", "status 0", """
        import atexit
        def play(game):
            atexit.register(os._exit, 4)
            return healthy(game)
    """),
    "no exit after play": ("exit at end of input", "still running", "end of file", """
        import atexit
        def play(game):
            atexit.register(time.sleep, 3600)
            return healthy(game)
    """),
}
SILENT = ("replies unflushed", "one line of each read answered", "replies without 0x1E")


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_by_its_check_alone(work, fault):
    name, message, advice, source = FAULTS[fault]
    flags = SHORT_TIMEOUT if fault in SILENT else ()
    checks = examine(work, adapter(work, source), *flags, status=1)
    assert having("failed", checks) == [name]
    assert message in checks[name]["message"]
    assert advice in checks[name]["advice"]
    assert [other for other in checks if "advice" in checks[other]] == [name]


@pytest.mark.parametrize("greeting, cause", [
    ("frame(message)[1:]", "wrote its greeting without the byte 0x1E before it"),
    ("frame(message)[:-1]", "began its greeting, but no newline ends it"),
    (r"b'\x1e{protocol: 1}\n'", "sent a bad greeting: "),
    ("{**message, 'protocol': 2}", "sent a bad greeting: "),
    ("{'protocol': 1, 'name': 'mine'}", "sent a bad greeting: "),
    ("sys.exit('no libgame.so')", "exited with status 1 before it greeted"),
])
def test_without_a_greeting_nothing_is_judged(work, greeting, cause):
    command = adapter(work, f"def send(message): write({greeting})")
    message = work.refused("doctor", "-e", command)
    assert f"the engine `{command}` {cause}" in message
    assert "its first message must be the byte 0x1E, then a line such as" in message
    assert ("| no libgame.so" in message) == ("libgame" in greeting)


def test_an_engine_with_its_own_dice_is_healthy_but_told_the_price(work):
    command = adapter(work, """
        def play(game):
            game.played[0]["draws"].append(["d", 0, 5, game.seed % 6])
            return {"value": game.seed % 6}
    """, dice="own")
    checks = examine(work, command, status=0)
    assert having("untested", checks) == ["dice function", "forced draws"]
    assert checks["forced draws"]["message"] == (
        "it keeps its own dice, so its odds can only be sampled")
    assert work.run("doctor", "-e", command).stdout.endswith(
        "ok: no fault found, but not all could be tested\n")


def test_own_dice_must_be_declared_and_seeded(work):
    source = """
        def play(game):
            game.played[0]["draws"].append(["d", 0, 2**32, int.from_bytes(os.urandom(4), "big")])
            return {}
    """
    checks = examine(work, adapter(work, source), status=1)
    assert having("failed", checks) == ["dice function"]
    assert '"dice":"own"' in checks["dice function"]["message"]
    checks = examine(work, adapter(work, source, dice="own"), status=1)
    assert having("failed", checks) == ["determinism"]


def test_scenarios_come_from_a_corpus(work):
    command = adapter(work, """
        def play(game):
            if "hp" not in game.given:
                raise Rejected("hp is needed")
            return healthy(game)
    """)
    checks = examine(work, command, status=0)
    assert having("untested", checks) == CHECKS[4:]
    assert {checks[name]["message"] for name in CHECKS[4:]} == {
        "every scenario was rejected (hp is needed); give doctor a corpus"}
    path = corpus(work, "id: a, count: 1000, given: {hp: {$int: [1, 9]}}", "id: b")
    checks = examine(work, command, path, status=0)
    assert having("passed", checks) == CHECKS
    assert checks["replies"]["message"] == "120 scenarios, of which 1 rejected"


def test_the_terminal_shows_the_fault_the_log_and_the_advice(work):
    good = engine(work, "good", HEALTHY)
    bad = adapter(work, """
        import atexit
        atexit.register(os._exit, 4)
        print("cannot save the game", file=sys.stderr, flush=True)
    """)
    text = work.run("doctor", "-e", good, "-e", bad, status=1).stdout
    assert bad + """
  ok        greeting                 mine, with r
  FAIL      exit at end of input
              it exited with status 4
              | cannot save the game
              Leave the loop when reading gives end of file, and exit with status 0.
  ok        flushing """ in text
    assert text.startswith(good + "\n")
    assert text.endswith("\nFAILED: 1 to mend\n")
