"""What the conformance suite cannot see of pools: stand-ins, sites, and each language's calls."""

import pytest

from kits import adapter, ask, by_runtime, converse, engines_of, new_project, runtimes_of

pytestmark = pytest.mark.plain_build

# Each call goes through a pool if `pooled` is set, and is otherwise made directly. With `faces` 0,
# the roll in `fight` crashes.
PROGRAMS = {
    "python": """
        from ruletrace_kit import Random, serve
        dice = Random()
        def fight(faces):
            return dice.randint(1, faces)
        def turn(play, pooled, faces):
            call = play.pool if pooled else lambda _, function, *rest: function(*rest)
            return [call("a", fight, faces), call("b", lambda: dice.randint(1, 6)),
                    call("c", lambda: call("d", dice.randint, 1, 6))]
        serve("game", {"r": lambda given, play: {"x": turn(play, **given)}})
    """,
    "node": """
        const { serve, random } = require("./ruletrace-kit.cjs");
        const fight = (faces) => random() * [0][faces - 6].toFixed().length;
        function turn(play, { pooled, faces }) {
          const deep = [(n) => n ? (pooled ? play.pool("e", deep[0], n - 1) : deep[0](n - 1))
                                 : random()];
          return pooled ? [play.pool("a", fight, faces), play.pool("b", () => random()),
                           play.pool("c", () => play.pool("d", random)), deep[0](6), deep[0](7)]
            : [fight(faces), random(), random(), deep[0](6), deep[0](7)];
        }
        serve("game", { r: (given, play) => ({ x: turn(play, given) }) });
    """,
    "java": """
        import java.util.*;
        import ruletrace.Ruletrace;
        class Engine {
            static Ruletrace.ScenarioRandom dice = new Ruletrace.ScenarioRandom();
            static int fight(int faces) { return dice.nextInt(faces); }
            static List<Integer> turn(Ruletrace.Play play, boolean pooled, int faces) {
                if (!pooled) return List.of(fight(faces), dice.nextInt(6), dice.nextInt(1, 7));
                return List.of(play.pool("a", Engine::fight, faces),
                               play.pool("b", () -> dice.nextInt(6)),
                               play.pool("c", () -> play.pool("d", dice::nextInt, 1, 7)));
            }
            public static void main(String[] arguments) throws Exception {
                new Ruletrace("game", null).rule("r", (given, play) -> play.outcome(Map.of("x",
                    turn(play, given.getBoolean("pooled", false), given.getInt("faces", 0)))))
                    .serve();
            }
        }
    """,
    "lua": """
        local ruletrace = require("ruletrace")
        local random = ruletrace.random
        local function fight(faces) return random(faces) + ({ [6] = 0 })[faces] end
        function global_fight() return (random(6)) end
        Rules = { bash = function() return (random(6)) end }
        local Unit = { dodge = function() return (random(6)) end }
        local army = { unit = setmetatable({}, { __index = Unit }) }
        local function hand_on() return fight(6) end
        local function last(play, pooled)
          if pooled then return play:pool("tail", fight, 6) end
          return fight(6)
        end
        local function turn(play, pooled, faces)
          local function near() return (random(6)) end
          if not pooled then
            return { fight(faces), random(6), random(6), global_fight(), Rules.bash(),
              army.unit.dodge(), near(), hand_on(), last(play, pooled) }
          end
          return { play:pool("a", fight, faces),
            play:pool("b", function() return (random(6)) end),
            play:pool("c", function() return (play:pool("d", random, 6)) end),
            play:pool("e", global_fight), play:pool("f", Rules.bash),
            play:pool("g", army.unit.dodge), play:pool("h", near), play:pool("i", hand_on),
            last(play, pooled) }
        end
        ruletrace.serve("game", { r = function(given, play)
          return { x = turn(play, given.pooled, given.faces) }
        end })
    """,
}
engine = engines_of(PROGRAMS)


@runtimes_of(PROGRAMS)
def test_a_pool_changes_no_label_and_no_site(engine):
    _, (plain, unmarked, marked, *crashes), _ = converse(*engine, *(
        {"given": {"pooled": pooled, "faces": faces}, "pools": asked}
        for faces in (6, 0) for pooled, asked in ((False, True), (True, False), (True, True))))
    assert marked.pop("pools") and plain == unmarked == marked
    assert [draw[0] for draw in plain["steps"][0]["draws"]][:3] == ["fight", "turn", "turn"]
    assert len({crash["site"] for crash in crashes}) == 1 and " at " in crashes[0]["site"]


@by_runtime("kit", ["python", "node"])
def test_a_pool_after_the_last_outcome_has_no_marks(work, kit):
    """In the extra step, even a value that is not JSON must not hide that the game is over."""
    command = adapter(work, kit, python="""
        yield {"x": play.pool("before", abs, -1)}
        play.pool("after", bool, float(given["argument"]))
    """, node="""
        yield { x: play.pool("before", Math.abs, -1) };
        play.pool("after", Boolean, Number(given.argument));
    """)
    _, replies, _ = converse(work, command,
                             {"pools": True, "given": {"argument": "1"}, "steps": [{}, {}]},
                             {"pools": True, "given": {"argument": "NaN"}, "save": [0]})
    for reply in replies:
        assert reply["done"] and reply["pools"] == [[0, 0, "before", [-1]], [0, 0, 1]]


def test_a_step_cannot_end_inside_a_pool_of_another_thread(work):
    assert 'a step ends inside the pool "wait"' in ask(work, adapter(work, "python", python="""
        import threading
        inside = threading.Event()
        wait = lambda: inside.set() or threading.Event().wait()
        threading.Thread(target=play.pool, args=("wait", wait), daemon=True).start()
        inside.wait()
        return {}
    """))["error"]


@pytest.mark.needs("node")
def test_node_takes_undefined_for_null_and_refuses_an_async_pool(work):
    command = adapter(work, "node", node="""
        if (given.waits) await play.pool("slow", async () => { await 0; throw new Error(); });
        return { x: typeof play.pool("none", () => {}, undefined, 1) };
    """)
    _, (waited, plain), _ = converse(work, command, {"given": {"waits": True}}, {"pools": True})
    assert 'the pool "slow" is async' in waited["error"]
    assert plain["pools"] == [[0, 0, "none", [None, 1]], [0, 0, None]]
    assert plain["steps"][0]["outcome"] == {"x": "undefined"}


C_ENGINE = """
    #include "ruletrace/kit.h"
    static int64_t die(rt_play *play) { return rt_roll(play, "d", 1, 1); }
    static int64_t same(rt_play *play, int64_t a) { return a * rt_pool0(play, "die", die); }
    static int64_t add(rt_play *play, int64_t a, int64_t b, int64_t c)
    { return rt_pool1(play, "same", same, a) + 10 * b + 100 * c; }
    static int64_t leak(rt_play *play) { return !rt_begin_pool(play, "leak"); }
    static void r(rt_play *play)
    {
        int64_t way = rt_in_int(rt_given(play), "way", 0, 9, 0);
        if (way == 0) rt_out_int(rt_outcome(play), "x", rt_pool3(play, "add", add, 1, 2, 3));
        if (way == 1) rt_end_pool(play);
        if (way == 2) leak(play);
        if (way == 3) rt_pool0(play, "outer", leak);
        if (way == 4) {
            rt_begin_pool(play, "pair");
            rt_out *result = rt_end_pool(play);
            rt_out_int(result, NULL, 1);
            rt_out_int(result, NULL, 2);
        }
    }
    int main(void) { return rt_serve("game", NULL, &(rt_rule){"r", NULL, r}, 1); }
"""


def test_the_calls_of_c_and_their_misuse(tmp_path):
    work, command = new_project(tmp_path, "cc")
    work.write("engine.c", C_ENGINE)
    _, (added, *wrong), _ = converse(
        work, command, *({"given": {"way": way}, "pools": True} for way in range(5)))
    assert added["pools"] == [[0, 0, "add", [1, 2, 3]], [0, 0, "same", [1]], [0, 0, "die", []],
                              [0, 1, 1], [0, 1, 1], [0, 1, 321]]
    assert [reply["error"] for reply in wrong] == [
        "rt_end_pool() is called with no pool open", 'a step ends inside the pool "leak"',
        'the pool "leak" is never ended',
        'the pool "pair" has a second result: put them in a list or a map']


GDSCRIPT_ENGINE = """
    extends Node
    var in_hand
    func _ready():
        preload("ruletrace.gd").serve(self, "game", {"r": "r"})
    func add(a, b, c, d):
        return Vector2(a + b, c + d)
    func frames():
        yield(in_hand.frames(), "completed")
    func idle():
        yield(get_tree(), "idle_frame")
    func r(given, play):
        in_hand = play
        return {"x": play.pool("p", given["function"], given["arguments"])}
"""


@by_runtime("runtime", ["godot3-server"])
def test_the_calls_of_gdscript_and_their_misuse(tmp_path, runtime):
    work, command = new_project(tmp_path, runtime)
    work.write("engine.gd", GDSCRIPT_ENGINE)
    _, (added, *wrong), _ = converse(work, command, *(
        {"given": {"function": function, "arguments": arguments}, "pools": function == "add"}
        for function, arguments in [("add", [1, 2, 3, 4]), ("add", [0] * 5), ("add", 1),
                                    ("absent", []), ("frames", []), ("idle", [])]))
    assert added["pools"] == [[0, 0, "p", [1, 2, 3, 4]], [0, 0, [3, 7]]]
    assert [reply["error"] for reply in wrong] == [
        *['the pool "p" takes an Array of up to 4 arguments'] * 2,
        'the pool "p" takes a function or the name of a method, not absent',
        *['the rule waits inside the pool "p"'] * 2]
