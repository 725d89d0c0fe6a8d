"""The Python and Node kits, beyond what test_conformance.py holds every kit to."""

import json
import re
import socket
import subprocess
from fractions import Fraction

import pytest

from engines import die
from harness import ENVIRONMENT, PYTHON, ROOT, Workspace
from kits import adapter, ask, by_runtime, converse, request

pytestmark = pytest.mark.plain_build
both_kits = by_runtime("kit", ["python", "node"])


def odds(work, command):
    """The exact chance of each value of the outcome's `x`, by its compact JSON."""
    result = work.json("odds", "r", "-e", command, "--given", "{}")
    assert result["exact"]
    return {json.dumps(outcome["steps"][0]["x"], separators=(",", ":")): outcome["chance"]
            for outcome in result["outcomes"]}


# ---- Dice ----

@pytest.mark.slow
@both_kits
def test_the_known_answers_of_the_protocol(work, kit):
    rows = re.findall(r"^\| `(\w{16})` \| (\d+) \| `(.*)` \| (\d+) \| (\S+) \| (\d+) \| (\d+) \|$",
                      (ROOT / "docs/specification.md").read_text(), re.MULTILINE)
    assert len(rows) == 10
    command = adapter(work, kit, python="""
        for step in play.steps:
            yield {"x": [play.roll(*given["roll"]) for _ in range(step.get("rolls", 0))]}
    """, node="""
        for (const { rolls = 0 } of play.steps)
          yield { x: Array.from({ length: rolls }, () => play.roll(...given.roll)) };
    """)
    _, replies, _ = converse(work, command, *(
        dict(seed=seed, given={"roll": [json.loads(label), int(lo), int(hi)]},
             steps=[{}] * int(step) + [{"rolls": int(n) + 1}])
        for seed, step, label, n, lo, hi, _ in rows))
    assert [r["steps"][-1]["outcome"]["x"][-1] for r in replies] == [int(row[-1]) for row in rows]


@both_kits
def test_exact_odds(work, kit):
    command = adapter(
        work, kit,
        python="return {'x': play.pick('p', [1, 0, 3]) + play.roll('d', 1, 2) "
               "if play.chance('c', 850000, 10**6) else 0}",
        node="return {x: play.chance('c', 850000, 1e6) "
             "? play.pick('p', [1, 0, 3]) + play.roll('d', 1, 2) : 0};")
    assert odds(work, command) == {
        "0": "3/20", "1": "17/160", "2": "17/160", "3": "51/160", "4": "51/160"}


# ---- Steps ----

def outcomes(reply):
    return [step.get("outcome") for step in reply["steps"]], reply.get("done", False)


@both_kits
@pytest.mark.parametrize("python, node, expected", [
    ("return play.step", "return play.step;", ([{"i": 0}], True)),
    ("while True: yield play.step", "for (;;) yield play.step;",
     ([{"i": 0}, {"i": 1}, {"i": 2}], False)),
    ("yield {}; return {'won': True}", "yield {}; return {won: true};",
     ([{}, {"won": True}], True)),
    ("yield from ()", "yield* [];", ([{}], True)),
    ("s = {'n': 0}\nfor _ in play.steps: s['n'] += 1; yield s",
     "const s = {n: 0}; for (const _ of play.steps) { await new Promise(setImmediate); s.n++; "
     "yield s; }", ([{"n": 1}, {"n": 2}, {"n": 3}], False)),
], ids=["one step", "endless", "last outcome returned", "over at once", "one object changed"])
def test_ways_to_play_steps(work, kit, python, node, expected):
    command = adapter(work, kit, python=python, node=node)
    assert outcomes(ask(work, command, steps=[{"i": i} for i in range(3)])) == expected


# ---- Errors ----

@both_kits
def test_an_exception_is_a_reply_with_its_trace(work, kit):
    command = adapter(work, kit, python="""
        if given: raise TypeError("boom")
        return {}
    """, node="""
        if (given.bad) throw new TypeError("boom");
        return {};
    """)
    _, (bad, unknown, good), _ = converse(work, command, {"given": {"bad": 1}}, {"rule": "q"}, {})
    summary, trace = bad["error"].split("\n", 1)
    assert summary == "TypeError: boom"
    assert {"python": 'game.py", line 5, in r', "node": "game.cjs:4:"}[kit] in trace
    assert 'Error: this engine has no rule "q"\n' in unknown["error"]
    assert outcomes(good) == ([{}], False)


@pytest.mark.slow
@by_runtime("kit, body, summary", [
    ("python", "return {'x': [float('nan')]}", "Out of range float values"),
    ("python", "return {'x': [2**63]}", "holds 9223372036854775808, which is past 64 bits"),
    ("python", "return {'x': -2**63 - 1}", "past 64 bits"),
    ("python", "return {'x': {1}}", "set is not JSON serializable"),
    ("python", r"return {'x': '\ud800'}", "surrogates not allowed"),
    ("python", r"raise ValueError('\ud800')", "ValueError: ?"),
    ("python", "pass", "an outcome is a dict, not None"),
    ("python", "sys.exit(3)", "SystemExit: 3"),
    ("python", "input()", "EOFError"),
    ("python", "play.roll('d', 2, 1)", 'the roll "d" has the range 2..1'),
    ("python", "play.roll('d', 0, 2**53)", "empty or too wide"),
    ("python", "play.roll(1, 1, 6)", "a label is text"),
    ("python", "play.chance('c', 0.5, 1)", "cannot be interpreted as an integer"),
    ("python", "play.pick('p', [2, -1])", "negative weight"),
    ("python", "play.pick('p', [0])", "empty or too wide"),
    ("python", "yield {}; play.roll('d', 1, 6)", "rolled after its last outcome"),
    ("python", "while True: play.roll('d', 1, 6)", "more than 2000000 draws"),
    ("python", "random.choice([])", "IndexError"),
    ("node", "return {x: [NaN]};", "x is NaN, which is not JSON"),
    ("node", "return {x: 2 ** 53};", "x is past 2^53 and may have been rounded"),
    ("node", "return {x: 2n ** 63n};", "x is 9223372036854775808, which is past 64 bits"),
    ("node", "return {x: new Set([1])};", "x holds Set(1) { 1 }, which is not JSON"),
    ("node", "return {x: [undefined]};", "x holds undefined"),
    ("node", r"return {x: '\ud800'};", "half a surrogate pair"),
    ("node", "given.x = given; return given;", "nested more than 64 deep"),
    ("node", "", "an outcome is an object, not undefined"),
    ("node", "await 0; throw 'text';", "the rule threw 'text'"),
    ("node", "play.roll('d', 2, 1);", 'the roll "d" has the range 2..1'),
    ("node", "play.roll('d', 0, 2 ** 53);", "needs whole numbers"),
    ("node", "play.roll('d', -1, 2 ** 53 - 1);", "empty or too wide"),
    ("node", "play.roll(1, 1, 6);", "a label is text"),
    ("node", "play.chance('c', 0.5, 1);", "needs whole numbers"),
    ("node", "play.pick('p', [2, -1]);", "negative or not finite"),
    ("node", "play.pick('p', [0]);", "add up to 0"),
    ("node", "yield {}; play.roll('d', 1, 6);", "rolled after its last outcome"),
    ("node", "for (;;) play.roll('d', 1, 6);", "more than 2000000 draws"),
])
def test_mistakes_are_errors(work, kit, body, summary):
    reply = ask(work, adapter(work, kit, **{kit: body}), steps=[{}, {}])
    assert set(reply) - {"site"} == {"error", "step"} and summary in reply["error"].splitlines()[0]


@both_kits
def test_an_error_names_the_step_in_hand(work, kit):
    command = adapter(work, kit, python="""
        try:
            for step in play.steps:
                yield {"x": 1 // step["n"]}
        finally:
            assert not given
    """, node="""
        try {
          for (const step of play.steps) yield { x: 1n / BigInt(step.n) };
        } finally {
          if (given.late) throw new Error();
        }
    """)
    good, bad = {"n": 1}, {"n": 0}
    _, replies, _ = converse(work, command, {"steps": [bad, good]}, {"steps": [good, good, bad]},
                             {"steps": [good, good], "given": {"late": 1}}, {"rule": "q"})
    assert [reply.get("step") for reply in replies] == [0, 2, 1, None]
    assert list(replies[-1]) == ["error"]


@by_runtime("kit, sites", [
    ("python", ["KeyError at game.py:6", "JSONDecodeError at game.py:7", "ValueError at game.py:8",
                "Oops at rules/a/duel.py:2", "Oops at rules/b/duel.py:2", "TypeError"]),
    ("node", ["TypeError at game.cjs:4:36", "SyntaxError at game.cjs:5:33",
              "RangeError at game.cjs:6:33", "Oops at rules/a/duel.mjs:2:31",
              "Oops at rules/b/duel.mjs:2:31", "TypeError"])])
def test_a_site_is_the_games_own_line_whatever_the_data_or_folder(work, kit, sites):
    """In the rule, the standard library, the kit, two files of one name, and on return."""
    work = Workspace(work.folder / "my (new) game")
    for part in "ab":
        work.write(f"rules/{part}/duel.py",
                   "class Oops(Exception): pass\ndef fail(text): raise Oops(text)\n")
        work.write(f"rules/{part}/duel.mjs",
                   "class Oops extends Error {}\nexport default (s) => { throw new Oops(s); };")
    command = adapter(work, kit, python="""
        place, text = given["place"], given["text"]
        if place == 0: given[text]
        if place == 1: __import__("json").loads(text)
        if place == 2: play.roll(text, 2, 1)
        if place < 5: __import__(f"rules.{'ab'[place - 3]}.duel", fromlist=[""]).fail(text)
    """, node="""
        if (given.place === 0) given.no[given.text];
        if (given.place === 1) JSON.parse(given.text);
        if (given.place === 2) play.roll(given.text, 2, 1);
        const file = `./rules/${"ab"[given.place - 3]}/duel.mjs`;
        if (given.place < 5) (await import(file)).default(given.text);
    """)
    for text in "r", "x\n    at f (/elsewhere/f.js:1:1)":
        requests = [{"given": {"place": place, "text": text}} for place in range(6)]
        assert [reply["site"] for reply in converse(work, command, *requests)[1]] == sites


@pytest.mark.needs("node")
def test_node_names_a_file_outside_the_engines_folder_by_its_last_two_parts(work):
    work.write("lib/rules/duel.cjs", "module.exports = () => null.x;")
    work = Workspace(work.write("adapter/empty", "").parent)
    command = adapter(work, "node", node="require('../lib/rules/duel.cjs')();")
    assert ask(work, command)["site"] == "TypeError at rules/duel.cjs:1:29"


# ---- Values and streams ----

@both_kits
def test_values_come_back_exactly(work, kit):
    given = {"edges": [2**63 - 1, -2**63, 2**53, 2**53 + 1, 2**53 - 1], "reals": [0.1, 1e21],
             "text": ':12345678901234567890 "\\\x1e\u2028 骰' * 20000, "__proto__": 2**60,
             "rest": [None, True, {}, []]}
    command = adapter(work, kit, python="return given", node="return given;")
    assert outcomes(ask(work, command, given=given)) == ([given], False)


@both_kits
def test_prints_go_to_the_log(work, kit):
    command = adapter(work, kit, python=r"""
        print("\x1e{" * 50000, end="")
        os.write(1, b"\x1e{")
        subprocess.run(["printf", r"\036{"])
        return {}
    """, node=r"""
        process.stdout.write("\x1e{".repeat(50000));
        console.log("\x1e{");
        console.error("\x1e{");
        return {};
    """)
    _, replies, log = converse(work, command, *[{}] * 5)
    assert [outcomes(reply) for reply in replies] == [([{}], False)] * 5
    assert log.count(b"\x1e") == 5 * 50002


@both_kits
def test_a_slow_scenario_is_answered_before_the_next_begins(work, kit):
    command = adapter(work, kit, python="""
        if given: os._exit(3)
        __import__("time").sleep(0.05)
        return {}
    """, node="""
        if (given.crash) process.exit(3);
        await new Promise((wake) => setTimeout(wake, 50));
        return {};
    """)
    result = subprocess.run(command, shell=True, cwd=work.folder, env=ENVIRONMENT, text=True,
                            input=f"{request(7)}\n{request(8, given={'crash': 1})}\n",
                            capture_output=True)
    assert (result.returncode, re.findall(r'"id":(\d+)', result.stdout)) == (3, ["7"])


@pytest.mark.needs("node")
def test_a_timer_does_not_keep_node_alive(work):
    command = adapter(work, "node", node="setInterval(() => {}, 1000); return {};")
    assert outcomes(ask(work, command)) == ([{}], False)


# ---- The stand-ins ----

def evenly(*values):
    return dict.fromkeys(map(str, values), str(Fraction(1, len(values))))


@pytest.mark.slow
@pytest.mark.parametrize("expression, chances", [
    ("random.randint(1, 3)", evenly(1, 2, 3)),
    ("Random(5).randrange(3)", evenly(0, 1, 2)),
    ("random.randrange(10, 0, -4)", evenly(10, 6, 2)),
    ("random.getrandbits(2)", evenly(0, 1, 2, 3)),
    ("random.choice([5, 7, 7])", {"5": "1/3", "7": "2/3"}),
    ("random.shuffle(x := [1, 2, 3]) or x",
     evenly("[1,2,3]", "[1,3,2]", "[2,1,3]", "[2,3,1]", "[3,1,2]", "[3,2,1]")),
    ("random.sample([1, 2, 3], 2)", evenly("[1,2]", "[1,3]", "[2,1]", "[2,3]", "[3,1]", "[3,2]")),
    ("len(set(random.sample(range(30), 2)))", {"2": "1"}),
    ("sum(random.sample([0, 1], 2, counts=[2, 1]))", {"0": "1/3", "1": "2/3"}),
    ("sum(random.choices([0, 1], k=2))", {"0": "1/4", "1": "1/2", "2": "1/4"}),
    ("random.choices([1, 2, 3], [1, 0, 10**9])[0]",
     {"1": "1/1000000001", "3": "1000000000/1000000001"}),
    ("random.choices([1, 2, 3], [0.1, 0.2, 0.7])[0]", {"1": "1/10", "2": "1/5", "3": "7/10"}),
    ("random.choices([1, 2], cum_weights=[0.1, 0.4])[0]", {"1": "1/4", "2": "3/4"}),
    ("random.choices([1, 2], [1 / 3, 1 / 3])[0]", evenly(1, 2)),
    ("random.choices([1, 2, 3], [True, False, True])[0]", evenly(1, 3)),
    ("random.choices([1, 2], cum_weights=[False, True])[0]", {"2": "1"}),
])
def test_pythons_stand_in_has_exact_odds(work, expression, chances):
    assert odds(work, adapter(work, "python", python=f"return {{'x': {expression}}}")) == chances


@pytest.mark.slow
@pytest.mark.parametrize("body, chances", [
    ("s = random.getstate(); a = preview(); random.setstate(s); x = a == roll()", {"true": "1"}),
    ("a = Random(); b = copy.deepcopy(a); x = roll(a) == roll(b)", {"true": "1"}),
    ("a = Random(); b = pickle.loads(pickle.dumps(a)); x = roll(a) == roll(b)", {"true": "1"}),
    ("random.setstate(s := (3, [7] * 625, None)); a = roll(); random.setstate(s); x = a == roll()",
     {"true": "1"}),
    ("s = random.getstate(); roll(); random.setstate(s); roll(); x = roll() == roll()",
     {"true": "1/8", "false": "7/8"}),
    ("a, b = copy.copy(Random()), copy.copy(Random()); x = roll(a) == roll(b)",
     {"true": "1/8", "false": "7/8"}),
    ("a = Random(); b = copy.copy(a); b.seed(1); x = roll(a) == roll(b)",
     {"true": "1/8", "false": "7/8"}),
    ("s = random.getstate(); roll(); random.setstate(s); x = random.randint(5, 6)", evenly(5, 6)),
    ("x = roll(Random(-7)) == roll(Random(7.0))", {"true": "1"}),
    ("x = roll(Random('a')) == roll(Random(b'a'))", {"true": "1"}),
    ("x = roll(Random(7)) == roll(Random(8))", {"true": "1/8", "false": "7/8"}),
    ("x = roll(Random(None)) == roll(Random(None))", {"true": "1/8", "false": "7/8"}),
    ("x = [Random(1).choices([0, 1], [1, 2])[0], Random(1).randrange(2)]",
     {"[0,0]": "1/3", "[1,0]": "1/6", "[1,1]": "1/2"}),
    ("x = [Random(1).choices([0, 1], weights)[0] for weights in ([1, 1], [1, 2], [1, 1])]",
     {"[0,0,0]": "1/3", "[0,1,0]": "1/6", "[1,1,1]": "1/2"}),
])
def test_pythons_stand_in_rewinds(work, body, chances):
    assert odds(work, adapter(work, "python", python=f"""
        import copy, pickle
        def roll(dice=random):
            return dice.randint(1, 2), dice.choices("ab", [1, 1]), dice.sample("ab", 1)
        def preview():
            return roll()
        {body}
        return {{"x": x}}
    """)) == chances


@both_kits
def test_a_stand_in_labels_by_calling_function(work, kit):
    command = adapter(work, kit, python="""
        def swing():
            return [(lambda: random.uniform(0, 1))() for _ in range(2)]
        return {"x": swing() + [random.random()]}
    """, node="""
        function swing() { return [0, 1].map(() => Math.random()); }
        return {x: [...swing(), Math.random()]};
    """)
    draws = [[label, 0, 2**53 - 1, die(0, 0, label, n, 0, 2**53 - 1)]
             for label, n in [("swing", 0), ("swing", 1), ("r", 0)]]
    assert ask(work, command) == {
        "steps": [{"draws": draws, "outcome": {"x": [draw[3] / 2**53 for draw in draws]}}]}
    assert not work.json("odds", "r", "-e", command, "--given", "{}", "--samples", 50)["exact"]


def test_pythons_stand_in_keeps_nothing_between_scenarios(work):
    command = adapter(work, "python", python="""
        random.seed(os.getpid())
        return {"x": [random.gauss(0, 1), random.randrange(2**70) >> 10, random.getstate(),
                      random.randint(1, 6)]}
    """)
    first, second = converse(work, command, {}, {})[1]
    assert first == second == ask(work, command)
    assert first["steps"][0]["draws"][-1][:3] == ["r", 1, 6]


@by_runtime("language, command", [
    ("python", f"{PYTHON} -c 'from ruletrace_kit import *; print(Random().random())'"),
    ("node", "node -p 'require(\"./ruletrace-kit.cjs\").random()'")], ids=["python", "node"])
def test_outside_a_scenario_every_process_draws_the_same(language, command):
    [value] = {subprocess.check_output(command, shell=True, cwd=ROOT / "kits" / language,
                                       env=ENVIRONMENT) for _ in range(2)}
    assert 0 < float(value) < 1


# ---- A socket ----

def test_python_connects_when_it_is_told_where(work):
    command = adapter(work, "python", python="""
        print("to the log")
        return {"left": [*os.environ.keys() & {"RULETRACE_CONNECT", "RULETRACE_TOKEN"}]}
    """)
    with socket.create_server(("127.0.0.1", 0)) as server:
        told = {"RULETRACE_CONNECT": "%s:%d" % server.getsockname(), "RULETRACE_TOKEN": "secret"}
        engine = subprocess.Popen(command, shell=True, cwd=work.folder, env=ENVIRONMENT | told,
                                  stderr=subprocess.PIPE)
        server.settimeout(300)
        with server.accept()[0] as connection:
            connection.sendall(request().encode() + b"\n")
            connection.shutdown(socket.SHUT_WR)
            token, greeting, reply = connection.makefile("rb").read().split(b"\x1e")
    assert (engine.communicate()[1], engine.returncode) == (b"to the log\n", 0)
    assert (token, json.loads(greeting)["name"]) == (b"secret\n", "game")
    assert outcomes(json.loads(reply))[0] == [{"left": []}]


# ---- The page ----

@pytest.mark.slow
@by_runtime("language, fence, name", [
    ("c", "c", "engine.c"), ("python", "python", "engine.py"), ("node", "js", "engine.cjs")])
def test_the_engines_in_the_docs_pass_the_starter_cases(work, language, fence, name):
    page = (ROOT / "docs/kits.md").read_text()
    work.run("init", "--lang", language)
    work.write(name, re.search(f"```{fence}\n(.*?)```", page, re.DOTALL)[1])
    assert work.json("check")["counts"]["passed"] == 6
