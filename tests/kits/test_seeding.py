"""What a seed does to each kit's stand-in, and tables that are built with one."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from engines import die
from kits import adapter, ask, converse, engines_of, runtimes_of

pytestmark = pytest.mark.plain_build

# The rule "r" makes the calls of each step: [SEED] seeds, and [LO, HI] rolls. The rule "tables"
# reads those of two tables that it is given, which are built on first use.
PROGRAMS = {
    "python": """
        import random
        from ruletrace_kit import patch_random, serve
        patch_random()
        def swing(call):
            return random.randint(*call) if call[1:] else random.seed(*call) or 0
        def r(given, play):
            for step in play.steps:
                yield {"x": [swing(call) for call in step["calls"]]}
        serve("game", {"r": r})
    """,
    "gdscript": """
        extends Node
        func _ready():
            preload("ruletrace.gd").serve(self, "game", {"r": "r"})
        func r(_given, play):
            var dice = play.generator("swing")
            while play.next_step():
                var x = []
                for each in play.step["calls"]:
                    if each.size() == 1:
                        dice.seed = each[0]
                    x.append(dice.randi_range(each[0], each[1]) if each.size() == 2 else 0)
                play.outcome({"x": x})
    """,
    "lua": """
        local ruletrace = require("ruletrace")
        math.random = ruletrace.random
        local function swing(call)
          if call[2] then return (math.random(call[1], call[2])) end
          math.randomseed(call[1])
          return 0
        end
        ruletrace.serve("game", { r = function(_, play)
          for step in play:steps() do
            local x = {}
            for i, call in ipairs(step.calls) do x[i] = swing(call) end
            play:outcome({ x = x })
          end
        end })
    """,
    "c": """
        #define RT_REPLACE_RAND
        #include <ruletrace/kit.h>
        static int64_t swing(rt_in *call)
        {
            int64_t first = rt_in_int(rt_in_item(call, 0), NULL, INT32_MIN, INT32_MAX, 0);
            if (rt_in_count(call) == 2)
                return RT_RANGE(first, rt_in_int(rt_in_item(call, 1), NULL, first, INT32_MAX, 0));
            srand((unsigned)first);
            return 0;
        }
        static void r(rt_play *play)
        {
            for (rt_in *step; (step = rt_next_step(play));) {
                rt_in *calls = rt_in_list(step, "calls", 0, 99);
                rt_out *x = rt_out_list(rt_outcome(play), "x");
                for (size_t i = 0; i < rt_in_count(calls); i++)
                    rt_out_int(x, NULL, swing(rt_in_item(calls, i)));
            }
        }
        int main(void) { return rt_serve("game", NULL, &(rt_rule){"r", NULL, r}, 1); }
    """,
    "java": """
        import java.io.*;
        import java.util.*;
        import ruletrace.Ruletrace;
        import ruletrace.Ruletrace.ScenarioRandom;
        class Shop { static final int PRICE = new ScenarioRandom(42).nextInt(1000000); }
        enum Orc { GRUNT; final int hp = Engine.dice.nextInt(1000000); }
        class Engine {
            static final Random dice = new ScenarioRandom();
            static int swing(List<?> call) {
                int first = ((Long) call.get(0)).intValue();
                if (call.size() == 2)
                    return ((ScenarioRandom) dice).nextInt(first, (int) (long) call.get(1) + 1);
                dice.setSeed(first);
                return 0;
            }
            static Random copy() throws Exception {
                var bytes = new ByteArrayOutputStream();
                try (var out = new ObjectOutputStream(bytes)) { out.writeObject(dice); }
                var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
                return (Random) in.readObject();
            }
            public static void main(String[] arguments) throws Exception {
                new Ruletrace("game", null).rule("r", (given, play) -> {
                    for (var step : play.steps())
                        play.outcome(Map.of("x", step.getList("calls", List.class).stream()
                                .map(Engine::swing).toArray()));
                }).rule("tables", (given, play) -> {
                    Map<String, Object> read = new HashMap<>();
                    dice.setSeed(42);
                    for (String name : given.getList("read", String.class))
                        read.put(name, name.equals("shop") ? Shop.PRICE : Orc.GRUNT.hp);
                    read.put("die", swing(List.of(1L, 6L)));
                    play.outcome(read);
                }).rule("copy", (given, play) -> play.outcome(
                        Map.of("same", copy().nextLong() == dice.nextLong()))).serve();
            }
        }
    """,
    "csharp": """
        using System;
        using System.Collections.Generic;
        using Ruletrace;
        static class Shop { public static int Price = new ScenarioRandom(42).Next(1000000); }
        static class Orc<T>
        {
            public static int Hp;
            static Orc() { Hp = Program.Dice.Next(1000000); }
        }
        static class Program
        {
            public static Random Dice;
            static int Swing(List<object> call)
            {
                var first = (int)(long)call[0];
                if (call.Count == 2) return Dice.Next(first, (int)(long)call[1] + 1);
                Dice = new ScenarioRandom(first, "swing");
                return 0;
            }
            static int Price() => Shop.Price;
            static void Main()
            {
                var unseeded = new ScenarioRandom("swing");
                new Engine("game").Add("r", (given, play) => {
                    Dice = unseeded;
                    foreach (var step in play.Steps())
                        play.Outcome(new {
                            x = step.GetList<List<object>>("calls").ConvertAll(Swing) });
                }).Add("tables", (given, play) => {
                    var read = new Dictionary<string, int>();
                    Dice = new ScenarioRandom(42, "swing");
                    foreach (var name in given.GetList<string>("read"))
                        read[name] = name == "shop" ? Price() : Orc<int>.Hp;
                    read["die"] = Dice.Next(1, 7);
                    play.Outcome(read);
                }).Serve();
            }
        }
    """,
}
engine = engines_of(PROGRAMS)
every_stand_in = runtimes_of(PROGRAMS)
D6, WIDE = [1, 6], [0, 10**9]
SEEDED_AGAIN = "it seeds its generator again with a seed of an earlier step"
GIVEN_AGAIN = "its generator gives values of an earlier step again"


def game(*steps, seed=0):
    return {"seed": f"{seed:016x}", "steps": [{"calls": calls} for calls in steps]}


def values(reply):
    return [step["outcome"]["x"] for step in reply["steps"]]


@every_stand_in
def test_the_first_use_of_a_seed_changes_nothing(engine):
    seeded = game([D6, [1], D6, WIDE], [D6, [2], [3], D6])
    _, (first, second, plain), _ = converse(*engine, seeded, seeded, game([D6, D6, WIDE], [D6, D6]))
    assert [step["draws"] for step in first["steps"]] == [step["draws"] for step in plain["steps"]]
    assert first == second and "unsaved" not in first


def model(seed, steps):
    """The values, with each seed's rolls kept in a list. All ranges have one width."""
    kept, rolls, taken = {}, [], 0
    for step, calls in enumerate(steps):
        x, n = [], 0
        for first, *last in calls:
            if not last:
                rolls, taken = kept.setdefault(first, []), 0
            else:
                if taken == len(rolls):
                    rolls.append(die(seed, step, "swing", n, 0, last[0] - first))
                    n += 1
                taken += 1
            x.append(first + rolls[taken - 1] if last else 0)
        yield x


@every_stand_in
def test_a_seed_that_is_used_again_gives_its_values_again(engine):
    source, calls = random.Random(1), [[0], [1], [77], *[WIDE, [-5, 10**9 - 5]] * 3]
    games = [[source.choices(calls, k=6) for _ in range(4)] for _ in range(100)]
    _, replies, _ = converse(*engine, *(game(*steps, seed=i) for i, steps in enumerate(games)))
    assert [*map(values, replies)] == [[*model(i, steps)] for i, steps in enumerate(games)]


@every_stand_in
def test_a_repeat_across_steps_is_state_that_no_save_holds(engine):
    games = [(game([[1], D6, [1], D6], [D6, [2], D6, [2], D6]), None),
             (game([[1], D6], [[1], D6]), SEEDED_AGAIN),
             (game([[1]], [], [[1]]), SEEDED_AGAIN),
             (game([[1], D6, [1]], [D6]), GIVEN_AGAIN),
             (game([[1], D6], [D6]), None)]
    _, replies, _ = converse(*engine, *({**request, **more} for request, _ in games
                                        for more in ({}, {"save": [0, 1]})))
    assert [reply.get("unsaved") for reply in replies] == [
        reason for _, reason in games for _ in range(2)]


@every_stand_in
def test_other_ranges_scale_the_same_fraction(engine):
    """Every fall of the dice, against every twelfth of the way from 0 to 1."""
    calls = [[1], D6, [1], [0, 3], [1], [0, 1], [1], D6]
    _, replies, _ = converse(*engine, *(
        {**game(calls), "forced": [[0, "swing", 0, first], [0, "swing", 1, half]]}
        for first in range(1, 7) for half in range(2)))
    assert {str([draw[1:3] for draw in reply["steps"][0]["draws"]]) for reply in replies} == {
        "[[1, 6], [0, 1]]"}
    assert [values(reply)[0][1::2] for reply in replies] == [
        [1 + cell // 2, cell // 3, cell // 6, 1 + cell // 2] for cell in range(12)]


@every_stand_in
def test_wide_ranges_that_share_no_factor_stay_in_step(engine):
    spans = [10**9 + 7, 10**9 + 9, 999999937, 10**9 + 7, 10**9 + 9]
    calls = [call for span in spans for call in ([1], [0, span - 1])]
    for reply in converse(*engine, *(game(calls, seed=seed) for seed in range(50)))[1]:
        x = values(reply)[0][1::2]
        assert x[:2] == x[3:]
        assert all(abs(value / span - x[0] / spans[0]) < 2e-9 for value, span in zip(x, spans))


@runtimes_of(["python", "c"])
def test_a_certainty_has_odds_of_one(engine):
    work, command = engine
    steps = "[{calls: [[7], [1, 3], [7], [1, 3]]}]"
    result = work.json("odds", "r", "-e", command, "--steps", steps)
    chances = Counter()
    for outcome in result["outcomes"]:
        _, first, _, second = outcome["steps"][0]["x"]
        chances[first == second] += Fraction(outcome["chance"])
    assert result["exact"] and chances == {True: 1}


@runtimes_of(["java", "csharp"])
def test_a_static_table_is_the_same_whenever_it_is_built(engine):
    def outcomes(*requests):
        replies = converse(*engine, *({"rule": "tables", "seed": f"{seed:016x}",
                                       "given": {"read": read}} for seed, read in requests))[1]
        for (seed, _), reply in zip(requests, replies):
            assert reply["steps"][0]["draws"] == [["swing", 1, 6, die(seed, 0, "swing", 0, 1, 6)]]
        return [reply["steps"][0]["outcome"] for reply in replies]
    both = ["shop", "orc"]
    first, second = outcomes((1, both), (2, both))
    assert outcomes((2, both[::-1]), (1, both)) == [second, first]
    assert first["shop"] != first["orc"]


@runtimes_of(["java"])
def test_a_serialized_copy_goes_on_like_its_original(engine):
    assert ask(*engine, rule="copy")["steps"][0]["outcome"] == {"same": True}


@pytest.mark.parametrize("before, each, unsaved", [
    ("state = random.getstate()", "random.setstate(state)", GIVEN_AGAIN),
    ("dice = Random(); copies = [copy.copy(dice), copy.copy(dice)]", "dice = copies.pop()",
     GIVEN_AGAIN),
    ("", "state = random.getstate(); dice.random(); random.setstate(state)", None),
    ("", "random.seed()", None)])
def test_python_tells_of_a_rewind_across_steps(work, before, each, unsaved):
    command = adapter(work, "python", python=f"""
        import copy
        dice = random
        {before}
        for _ in play.steps:
            {each}
            yield {{"x": dice.random()}}
    """)
    reply = ask(work, command, steps=[{}, {}])
    assert (reply.get("unsaved"), len(set(values(reply)))) == (unsaved, 1 if unsaved else 2)


def test_builds_that_seed_differently_differ(work):
    command = adapter(work, "python", python="""
        for turn, _ in enumerate(play.steps):
            random.seed(turn * int(sys.argv[1]))
            yield {"quest": random.randint(1, 4)}
    """)
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 20, steps: 8}]}")
    work.run("diff", f"{command} 1", f"{command} 2", "c.yaml")
    work.run("diff", f"{command} 1", f"{command} 0", "c.yaml", status=1)
