"""What the conformance suite cannot see of bots: stand-ins, and a game that catches a failure."""

import math
import random
from fractions import Fraction

import pytest

import model
from kits import LANGUAGES, RUNTIMES, adapter, ask, by_runtime, converse, engines_of, runtimes_of

pytestmark = pytest.mark.plain_build

# A step makes its calls `before`, chooses, and makes its calls `after`. The bot makes the calls
# `ahead`, and takes their sum as its move. Then it plays a turn with the game's own code, and
# rolls `rolls` times. If `fails` is set it crashes, and the game catches that.
# [SEED] seeds, [LO, HI] rolls, and [] goes on with a copy of the generator, where a language can.
PROGRAMS = {
    "python": """
        import copy
        from ruletrace_kit import Random, serve
        def r(given, play):
            dice = Random()
            def swing(call):
                nonlocal dice
                if not call:
                    dice, original = copy.deepcopy(dice), dice
                    original.setstate(Random(5).getstate())
                    return 0
                return dice.randint(*call) if call[1:] else dice.seed(*call) or 0
            def bot(options):
                move = sum(map(swing, step["ahead"])) % len(options)
                play.state(lambda: {"of": "the bot"})
                play.note(play.choose("move", options, bot=bot))
                for _ in range(given.get("rolls", 0)):
                    play.roll("d", 1, 6)
                return options[move] if not given.get("fails") else 1 // 0
            play.state(lambda: {"dice": dice.getstate()[1]})
            for step in play.steps:
                x = [*map(swing, step["before"])]
                try:
                    x.append(play.choose("move", range(5), bot=bot))
                except RuntimeError:
                    pass
                yield {"x": x + [*map(swing, step["after"])]}
        serve("game", {"r": r})
    """,
    "node": """
        const { serve, random } = require("./ruletrace-kit.cjs");
        const swing = ([lo, hi]) => (hi ? lo + Math.floor(random() * (hi - lo + 1)) : 0);
        serve("game", { *r({ rolls = 0, fails }, play) {
          play.state(() => ({}));
          for (const step of play.steps) {
            const bot = (options) => {
              const move = step.ahead.map(swing).reduce((a, b) => a + b, 0) % options.length;
              play.state(() => ({ of: "the bot" }));
              play.note(play.choose("move", options, { bot }));
              for (let i = 0; i < rolls; i++) play.roll("d", 1, 6);
              if (fails) throw new Error("by zero");
              return options[move];
            };
            const x = step.before.map(swing);
            try { x.push(play.choose("move", [0, 1, 2, 3, 4], { bot })); } catch {}
            yield { x: x.concat(step.after.map(swing)) };
          }
        } });
    """,
    "gdscript": """
        extends Node
        var dice
        var in_hand
        var setup
        func _ready():
            preload("ruletrace.gd").serve(self, "game", {"r": "r"})
        func swing(calls, x):
            for each in calls:
                if each.size() == 1:
                    dice.seed = each[0]
                x.append(dice.randi_range(each[0], each[1]) if each.size() == 2 else 0)
            return x
        func save():
            return {}
        func bot(options):
            var sum = 0
            for value in swing(in_hand.step["ahead"], []):
                sum += value
            in_hand.state("no such method")
            in_hand.note(in_hand.choose("move", options, {"bot": "bot"}))
            in_hand.outcome({"of": "the bot"})
            for _i in setup.get("rolls", 0):
                in_hand.roll("d", 1, 6)
            if setup.get("fails"):
                in_hand.fail("by zero")
            return options[sum % options.size()]
        func r(given, play):
            dice = play.generator("swing")
            in_hand = play
            setup = given
            play.state("save")
            while play.next_step():
                var x = swing(play.step["before"], [])
                x.append(play.choose("move", range(5), {"bot": "bot"}))
                play.outcome({"x": swing(play.step["after"], x)})
    """,
    "lua": """
        local ruletrace = require("ruletrace")
        math.random = ruletrace.random
        local function swing(calls, x)
          for _, call in ipairs(calls) do
            if #call == 1 then math.randomseed(call[1]) end
            x[#x + 1] = call[2] and math.random(call[1], call[2]) or 0
          end
          return x
        end
        ruletrace.serve("game", { r = function(given, play)
          local function bot(options)
            local sum = 0
            for _, value in ipairs(swing(play.step.ahead, {})) do sum = sum + value end
            play:state(function() return { of = "the bot" } end)
            play:note(play:choose("move", options, { bot = bot }))
            play:outcome({ of = "the bot" })
            pcall(ruletrace.reject, "a move that was only tried")
            for _ = 1, given.rolls or 0 do play:roll("d", 1, 6) end
            if given.fails then error("by zero") end
            return options[1 + sum % #options]
          end
          play:state(function() return {} end)
          for step in play:steps() do
            local x = swing(step.before, {})
            pcall(function() x[#x + 1] = play:choose("move", { 0, 1, 2, 3, 4 }, { bot = bot }) end)
            play:outcome({ x = swing(step.after, x) })
          end
        end })
    """,
    "c": """
        #define RT_REPLACE_RAND
        #include <ruletrace/kit.h>
        static const char *const moves[] = {"0", "1", "2", "3", "4"};
        static int64_t rolls;
        static bool fails;
        static int64_t swing(rt_in *step, const char *key, rt_out *x)
        {
            int64_t sum = 0;
            rt_in *calls = rt_in_list(step, key, 0, 99);
            for (size_t i = 0; i < rt_in_count(calls); i++) {
                rt_in *call = rt_in_item(calls, i);
                int64_t lo = rt_in_int(rt_in_item(call, 0), NULL, 0, INT32_MAX, 0);
                int64_t hi = rt_in_int(rt_in_item(call, 1), NULL, 0, INT32_MAX, 0);
                if (rt_in_count(call) == 1)
                    srand((unsigned)lo);
                int64_t value = hi ? RT_RANGE(lo, hi) : 0;
                rt_out_int(x, NULL, value);
                sum += value;
            }
            return sum;
        }
        static size_t bot(rt_play *play, size_t count, void *step)
        {
            size_t move = (size_t)swing(step, "ahead", rt_out_list(rt_outcome(play), "x")) % count;
            rt_note(play, "%s", moves[rt_choose_with_bot(play, "move", moves, count, bot, step)]);
            for (int64_t i = 0; i < rolls; i++)
                rt_roll(play, "d", 1, 6);
            if (fails || rt_state(play))
                rt_fail(play, "by zero");
            return move;
        }
        static void r(rt_play *play)
        {
            rolls = rt_in_int(rt_given(play), "rolls", 0, INT32_MAX, 0);
            fails = rt_in_bool(rt_given(play), "fails", false);
            for (rt_in *step; (step = rt_next_step(play));) {
                rt_out *x = rt_out_list(rt_outcome(play), "x");
                swing(step, "before", x);
                rt_out_int(x, NULL, (int64_t)rt_choose_with_bot(play, "move", moves, 5, bot, step));
                swing(step, "after", x);
                rt_state(play);
            }
        }
        int main(void) { return rt_serve("game", NULL, &(rt_rule){"r", NULL, r}, 1); }
    """,
    "java": """
        import java.io.*;
        import java.util.*;
        import ruletrace.Ruletrace;
        import ruletrace.Ruletrace.*;
        class Engine {
            static ScenarioRandom dice;
            static byte[] saved() {
                var bytes = new ByteArrayOutputStream();
                try (var out = new ObjectOutputStream(bytes)) { out.writeObject(dice); }
                catch (IOException failure) { throw new AssertionError(failure); }
                return bytes.toByteArray();
            }
            static int swing(List<?> call) {
                int[] ends = call.stream().mapToInt(end -> (int) (long) (Long) end).toArray();
                if (ends.length == 2) return dice.nextInt(ends[0], ends[1] + 1);
                if (ends.length == 1) dice.setSeed(ends[0]);
                else try (var in = new ObjectInputStream(new ByteArrayInputStream(saved()))) {
                    dice = (ScenarioRandom) in.readObject();
                } catch (Exception failure) { throw new AssertionError(failure); }
                return 0;
            }
            static int bot(Input given, Play play, List<Integer> options) {
                int sum = play.step().getList("ahead", List.class).stream()
                        .mapToInt(Engine::swing).sum();
                play.state(() -> Map.of("of", "the bot"));
                play.note("" + play.choose("move", options, all -> bot(given, play, all)));
                play.outcome(Map.of("of", "the bot"));
                for (int i = given.getInt("rolls", 0); i > 0; i--) play.roll("d", 1, 6);
                return options.get(sum % (given.getBoolean("fails", false) ? 0 : options.size()));
            }
            public static void main(String[] arguments) throws Exception {
                new Ruletrace("game", null).rule("r", (given, play) -> {
                    dice = new ScenarioRandom();
                    play.state(() -> Map.of("dice", Arrays.hashCode(saved())));
                    for (var step : play.steps()) {
                        List<Integer> x = new ArrayList<>();
                        step.getList("before", List.class).forEach(call -> x.add(swing(call)));
                        try {
                            x.add(play.choose("move", List.of(0, 1, 2, 3, 4),
                                              all -> bot(given, play, all)));
                        } catch (ArithmeticException failure) { }
                        step.getList("after", List.class).forEach(call -> x.add(swing(call)));
                        play.outcome(Map.of("x", x));
                    }
                }).serve();
            }
        }
    """,
    "csharp": """
        using System;
        using System.Collections.Generic;
        using System.Linq;
        using Ruletrace;
        static class Program
        {
            static Random dice;
            static int Swing(List<object> call, bool keepsSeed)
            {
                var ends = call.ConvertAll(end => (int)(long)end);
                if (ends.Count == 2) return dice.Next(ends[0], ends[1] + 1);
                var seeded = ends.Count == 1 ? new ScenarioRandom(ends[0], "swing") : dice;
                if (keepsSeed) dice = seeded;
                return 0;
            }
            static List<int> Swing(Input step, string key) =>
                step.GetList<List<object>>(key).ConvertAll(call => Swing(call, key != "ahead"));
            static int Bot(Input given, Play play, List<int> options)
            {
                var sum = Swing(play.Step, "ahead").Sum();
                play.State(() => new { of = "the bot" });
                play.Note("" + play.Choose("move", options, all => Bot(given, play, all)));
                play.Outcome(new { of = "the bot" });
                for (var i = given.Get("rolls", 0); i > 0; i--) play.Roll("d", 1, 6);
                return options[sum % (given.Get("fails", false) ? 0 : options.Count)];
            }
            static void Main() => new Engine("game").Add("r", (given, play) => {
                dice = new ScenarioRandom("swing");
                play.State(() => new { of = "the game" });
                foreach (var step in play.Steps())
                {
                    var x = Swing(step, "before");
                    var moves = Enumerable.Range(0, 5);
                    try { x.Add(play.Choose("move", moves, all => Bot(given, play, all))); }
                    catch (DivideByZeroException) { }
                    x.AddRange(Swing(step, "after"));
                    play.Outcome(new { x });
                }
            }).Serve();
        }
    """,
    "rust": """
        mod ruletrace;
        use ruletrace::{Engine, Play, Reject, Value};
        use std::panic::{catch_unwind, AssertUnwindSafe};
        fn swing(play: &mut Play, key: &str) -> Result<Vec<i64>, Reject> {
            let calls: Vec<Vec<i64>> = play.step().get(key)?;
            let rolls = calls.iter().filter(|call| call.len() == 2);
            Ok(rolls.map(|call| play.roll("swing", call[0]..=call[1])).collect())
        }
        fn bot(given: &Value, play: &mut Play, options: &[i64]) -> Result<i64, Reject> {
            let sum: i64 = swing(play, "ahead")?.iter().sum();
            let tried = play.choose_with_bot("move", options, |play, all| bot(given, play, all))?;
            play.note(tried);
            play.outcome_with_state(map! { "of" => "the bot" }, || map! { "of" => "the bot" });
            for _ in 0..given.get_or("rolls", 0)? {
                play.roll("d", 1..=6);
            }
            Ok(options[sum as usize % if given.get_or("fails", false)? { 0 } else { 5 }])
        }
        fn r(given: &Value, play: &mut Play) -> Result<(), Reject> {
            while play.next_step().is_some() {
                let mut x = swing(play, "before")?;
                let ask = |play: &mut Play, all: &[i64]| bot(given, play, all);
                let choose = || play.choose_with_bot("move", &[0, 1, 2, 3, 4], ask);
                x.push(catch_unwind(AssertUnwindSafe(choose)).unwrap_or(Ok(0))?);
                x.extend(swing(play, "after")?);
                play.outcome_with_state(map! { "x" => x }, || map! { "of" => "the game" });
            }
            Ok(())
        }
        fn main() -> std::io::Result<()> {
            Engine::new("game", "1").rule("r", r).serve()
        }
    """,
}
engine = engines_of(PROGRAMS)
every_kit = runtimes_of(LANGUAGES)
IDLE = {"before": [], "ahead": [], "after": []}


def random_game(source):
    def calls():
        return source.choices([[7], [8], [], [1, 6], [1, 6], [0, 999]], k=source.randrange(5))

    return {"seed": f"{source.getrandbits(64):016x}", "save": sorted(source.sample(range(4), 2)),
            "steps": [{key: calls() for key in IDLE} for _ in range(4)]}


@every_kit
def test_a_game_plays_as_it_does_without_its_bot(engine):
    source = random.Random(1)
    games = [random_game(source) for _ in range(150)]
    _, replies, _ = converse(*engine, *games)
    for game, reply in zip(games, replies):
        seed, expected = f"{int(game['seed'], 16) ^ 0x626f74:x}", []
        for number, (step, choice) in enumerate(zip(game["steps"], reply["choices"])):
            ranges = [call for call in step["ahead"] if len(call) == 2]
            values = [model.die(seed, number, "move", n, *ends) for n, ends in enumerate(ranges)]
            assert int(choice[-1]) == sum(values) % 5
            expected.append([number, "move", len(values) + 1])
            step["move"] = choice[-1]
        assert reply.pop("bots") == expected and len(reply["states"]) == 2
    assert converse(*engine, *games)[1] == replies


@every_kit
def test_a_game_cannot_catch_the_failure_of_its_bot(engine):
    reply = ask(*engine, given={"fails": True}, steps=[{**IDLE, "ahead": [[1, 6]]}, IDLE, IDLE],
                preferred=[[2, "move", 1]])
    assert 'the bot of the choice "move" failed' in reply["error"] and reply["step"] == 0
    assert reply["bots"] == [[0, "move", 2]] and not {"choices", "steps"} & reply.keys()


@pytest.mark.slow
@by_runtime("engine", [name for name in RUNTIMES if not name.startswith(("lua5", "godot"))],
            indirect=True)
def test_a_bot_may_roll_more_often_than_a_game_may(engine):
    reply = ask(*engine, given={"rolls": 2_000_000}, steps=[{**IDLE, "after": [[1, 6]]}])
    assert reply["bots"] == [[0, "move", 2_000_001]] and len(reply["steps"][0]["draws"]) == 1


@by_runtime("kit", ["python", "node"])
def test_a_weight_is_a_finite_number(work, kit):
    command = adapter(
        work, kit, python="return {'x': play.pick('p', [0.5, float(given['weight'])])}",
        node="return { x: play.pick('p', [0.5, Number(given.weight)]) };")
    _, replies, _ = converse(work, command, *({"given": {"weight": weight}}
                                              for weight in ("NaN", "Infinity", "-Infinity")))
    assert all('the pick "p" has a weight that' in reply["error"] for reply in replies)


def test_decimals_keep_the_proportions_that_they_are_written_in():
    source = random.Random(2)
    for _ in range(2000):
        texts = [f"{source.randrange(10**source.randint(1, 7))}e-{source.randrange(8)}"
                 for _ in range(source.randint(1, 8))] + ["0.5"]
        whole = model.whole_weights("w", [*map(float, texts)])
        assert math.gcd(*whole) == 1
        assert [Fraction(each, 2 * whole[-1]) for each in whole] == [*map(Fraction, texts)]


def test_decimals_of_any_size_keep_their_chances():
    source = random.Random(3)
    for _ in range(200):
        size = 10.0**source.randint(-280, 280)
        weights = [size * source.random() for _ in range(5)] + [min(size, 1) / 3]
        whole = model.whole_weights("w", weights)
        assert min(whole) > 0 and sum(whole) < 2**53
        assert [each / sum(whole) for each in whole] == pytest.approx(
            [each / sum(weights) for each in weights], abs=1e-14)
