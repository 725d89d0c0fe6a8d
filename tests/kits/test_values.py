"""Values on their way through each kit: 32-bit floats, the order of keys, and numpy's types."""

import json
import random
from array import array

import pytest

from kits import adapter, ask, converse, engines_of, runtimes_of

pytestmark = pytest.mark.plain_build

# The rule "floats" gives back the list `x`, by way of 32 bits. The rule "keys" gives the keys of
# the map `units` as it finds them, and saves a state whose maps it fills in another order.
PROGRAMS = {
    "python": """
        import numpy
        from ruletrace_kit import serve
        def keys(given, play):
            play.state(lambda: {"turn": numpy.int8(1),
                                "all": [dict(reversed(given["units"].items()))]})
            return {"x": list(given["units"])}
        serve("game", {"keys": keys, "floats": lambda given, _: {"x": numpy.float32(given["x"])}})
    """,
    "node": """
        require("./ruletrace-kit.cjs").serve("game", { keys({ units }, play) {
          const reversed = Object.fromEntries(Object.entries(units).reverse());
          play.state(() => ({ turn: 1, all: [reversed] }));
          return { x: Object.keys(units) };
        } });
    """,
    "c": """
        #include <math.h>
        #include <ruletrace/kit.h>
        static void floats(rt_play *play)
        {
            rt_in *x = rt_in_list(rt_given(play), "x", 0, SIZE_MAX);
            rt_out *out = rt_out_list(rt_outcome(play), "x");
            for (size_t i = 0; i < rt_in_count(x); i++)
                rt_out_real(out, NULL, (float)rt_in_real(rt_in_item(x, i), NULL, -1e39, 1e39, 0));
        }
        static void keys(rt_play *play)
        {
            rt_in *units = rt_in_map(rt_given(play), "units");
            rt_out *x = rt_out_list(rt_outcome(play), "x"), *state = rt_state(play);
            rt_out_int(state, "turn", 0);
            rt_out *saved = rt_out_map(rt_out_list(state, "all"), NULL);
            for (size_t i = 0, last = rt_in_count(units) - 1; i <= last; i++) {
                const char *key = rt_in_key(units, last - i);
                rt_out_text(x, NULL, rt_in_key(units, i));
                rt_out_int(saved, key, i % 2 ? rt_in_int(units, key, 0, INT64_MAX, 0)
                    : rt_in_int(rt_in_item(units, last - i), NULL, 0, INT64_MAX, 0));
            }
            rt_out_int(state, "turn", 1);
        }
        int main(void)
        {
            static const rt_rule rules[] = {{"floats", NULL, floats}, {"keys", NULL, keys}};
            return rt_serve("game", NULL, rules, 2);
        }
    """,
    "java": """
        import java.util.*;
        import ruletrace.Ruletrace;
        class Engine {
            public static void main(String[] arguments) throws Exception {
                new Ruletrace("game", null).rule("floats", (given, play) -> play.outcome(Map.of("x",
                        given.getList("x", Number.class).stream().map(Number::floatValue)
                                .toArray()))
                ).rule("keys", (given, play) -> {
                    var keys = new ArrayList<>(given.getMap("units").keySet());
                    Map<String, Object> state = new LinkedHashMap<>();
                    Map<String, Object> units = new LinkedHashMap<>();
                    for (int i = keys.size(); i-- > 0;)
                        units.put(keys.get(i), given.getMap("units").get(keys.get(i)));
                    state.put("turn", 1);
                    state.put("all", List.of(units));
                    play.state(() -> state);
                    play.outcome(Map.of("x", keys));
                }).rule("unordered", (given, play) -> {
                    play.state(() -> Map.copyOf(given));
                    play.outcome(Map.of());
                }).serve();
            }
        }
    """,
    "csharp": """
        using System.Collections.Concurrent;
        using System.Linq;
        static class Program
        {
            static void Main() => new Ruletrace.Engine("game")
                .Add("floats", (given, play) => play.Outcome(new { x = given.GetList<float>("x") }))
                .Add("keys", (given, play) => {
                    var units = given.GetMap("units");
                    play.State(() => new { turn = 1, all = new[] {
                        units.Reverse().ToDictionary(unit => unit.Key, unit => unit.Value) } });
                    play.Outcome(new { x = units.Keys.ToList() });
                }).Add("unordered", (given, play) =>
                    play.State(() => new ConcurrentDictionary<string, object>(given))).Serve();
        }
    """,
    "rust": """
        mod ruletrace;
        fn main() -> std::io::Result<()> {
            ruletrace::Engine::new("game", "1").rule("floats", |given, play| {
                play.outcome(map! { "x" => given.get::<Vec<f32>>("x")? });
                Ok(())
            }).serve()
        }
    """,
}
engine = engines_of(PROGRAMS)
UNITS = {f"unit {n} \n": 2**60 + n for n in random.Random(1).sample(range(99), 40)}


@runtimes_of(["python", "c", "java", "csharp", "rust"])
def test_a_32_bit_float_leaves_as_it_was_written(engine):
    source = random.Random(1)
    written = [0.3, -0.1, 0, 1, 16777216, 3e10, 1e-45, 3.4028235e38, 0.33333334, 1.0000001, *(
        float(f"{source.randrange(10**6)}e{source.randrange(-30, 12)}") for _ in range(2000))]
    reply = ask(*engine, rule="floats", given={"x": written})
    assert reply["steps"][0]["outcome"]["x"] == written


@runtimes_of(["python", "c", "java", "csharp", "rust"])
def test_no_two_32_bit_floats_leave_alike(engine):
    floats = array("f", array("I", range(1, 2**31 - 2**23, 999983)).tobytes())
    reply = ask(*engine, rule="floats", given={"x": floats.tolist()})
    assert array("f", reply["steps"][0]["outcome"]["x"]) == floats


@runtimes_of(["python", "node", "c", "java", "csharp"])
def test_keys_keep_their_order_in_both_directions(engine):
    reply = ask(*engine, rule="keys", given={"units": UNITS}, save=[0])
    assert reply["steps"][0]["outcome"]["x"] == list(UNITS)
    assert json.dumps(reply["states"]) == json.dumps(
        [[0, {"turn": 1, "all": [dict(reversed(UNITS.items()))]}]])


@runtimes_of(["java", "csharp"])
def test_a_map_whose_order_varies_by_process_is_saved_sorted(engine):
    [(_, state)] = ask(*engine, rule="unordered", given=UNITS, save=[0])["states"]
    assert list(state) == sorted(UNITS)


@pytest.mark.needs  # NumPy
def test_numpy_plays_as_plain_python_does(work):
    """One rule is run with numpy's values, and then with Python's own."""
    command = adapter(work, "python", python="""
        import numpy as np
        def a(value, kind=None):
            return np.array(value, kind)[()] if given else value
        masked = np.ma.array(a([0.1, 2], "float32"), mask=[0, 1]) if given else [0.1, None]
        values = {"int": a(3, "uint8"), "real": a(0.3, "float32"), "half": a(0.1, "float16"),
                  "long": a(0.5, "longdouble"), "flag": a(True), "text": a("é"), "none": a([]),
                  "grid": a([[0.1, 2], [3, 4]], "float32"), "keys": {a(1): 2, a(True): 0, a(2): 1},
                  "objects": a([a(1), {"a": a([1])}], object), "tuple": (a(1), a([False])),
                  "masked": masked}
        play.state(lambda: values)
        play.note(a(0.3, "float32"))
        return {**values, "dice": [
            play.roll(a("d"), a(-100, "int8"), a(100, "int8")),
            play.chance("c", a(1), a(3, "uint64")),
            play.pick("p", a([200, 100], "uint8")), play.pick("mask", a([True, False, True])),
            random.choices("ab", a([0.1, 0.3], "float32")), random.randint(a(1), a(6))], "moves": [
            play.choose("move", a([3, 1, 2])), play.choose("cell", a([[1, 0], [0, 1]])),
            play.choose("bet", a([0.3, 0.1], "float32")), play.choose("fold", a([True, False])),
            play.choose("order", [{"to": a([1, 2])}, {"to": a(0)}])]}
    """)
    for step in {}, {"move": 2, "cell": [0, 1], "bet": 0.3, "order": {"to": 0}}, {"move": 9}:
        with_numpy, plain = converse(work, command, *(
            {"given": given, "steps": [step], "save": [0]} for given in ({"numpy": 1}, {})))[1]
        assert "error" not in plain and with_numpy == plain


@pytest.mark.needs  # NumPy
@pytest.mark.parametrize("value, error", [
    ("np.float32('nan')", "Out of range float"), ("np.uint64([2**63])", "past 64 bits"),
    ("np.complex64(1)", "not JSON serializable"), ("{1}", "not JSON serializable")])
def test_what_json_cannot_hold_is_an_error_from_numpy_too(work, value, error):
    command = adapter(work, "python", python=f"import numpy as np; return {{'x': {value}}}")
    assert error in ask(work, command)["error"].splitlines()[0]
