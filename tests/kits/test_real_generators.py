"""The stand-ins of Python, Java and C#, each beside the real generator, over a table of calls.

test_lua_kit.py does the same for Lua.
"""

import shutil
import subprocess
import sys

import pytest

from harness import ENVIRONMENT
from kits import RUNTIMES, ask, by_runtime, converse, copy_python_kit, new_project

pytestmark = pytest.mark.plain_build
SAMPLES = 1000  # so that a share has a standard error of 0.016 at most


def assert_alike(call, real, ours):
    """Each side is a list of `[TYPE, TEXT]`, for a value or an exception."""
    assert {kind for kind, _ in ours} == {kind for kind, _ in real}, call
    real, ours = ([text for _, text in side] for side in (real, ours))
    if len(set(real)) < 20:
        assert set(ours) == set(real), call
        assert all(abs(ours.count(v) - real.count(v)) < SAMPLES / 10 for v in set(real)), call
        return
    real, ours = (sorted(map(float, side)) for side in (real, ours))
    for rank in SAMPLES // 4, SAMPLES // 2, 3 * SAMPLES // 4:
        assert abs(ours[rank] - real[rank]) < (real[-1] - real[0]) / 10, call


PYTHON_CALLS = """
    random(); getrandbits(0); getrandbits(2); getrandbits(70); getrandbits(-1); getrandbits(2.0)
    getrandbits(True); randbytes(0); randbytes(1)[0]; randint(1, 3); randint(2, 2); randint(3, 1)
    randint(1.0, 6 / 2); randint(1, 2.5); randint(False, True); randint(a=1, b=2); randint("1", 2)
    randint(-2**70, 2**70); randint(2**64, 2**64 + 1) % 9; randint(Fraction(1), Decimal(3))
    randrange(3); randrange(0); randrange(3.0); randrange(2.5); randrange(1.0, 7.0, 2.0)
    randrange(9, 0, -4); randrange(0, 9, 0); randrange(4, step=2); randrange(start=1, stop=3)
    randrange(1e20); randrange(0, 2**80, 3); randrange(None); randrange(3, None)
    choice("ab"); choice([]); choice({0: "a", 1: "b"}); choice({1, 2}); choice(range(2**62))
    choice(seq=(1, 2)); shuffle(x := [1, 2, 3]) or x; shuffle([]); shuffle((1, 2))
    shuffle(x := [1, 2, 3], lambda: 0.5) or x; shuffle(x := bytearray(b"ab")) or x
    sample("abc", 2); sample([], 0); sample("ab", 3); sample("ab", -1); sample("ab", 1.0)
    sample({"a", "b", "c"}, 2); sample(frozenset([1, "a"]), k=1); sample({1: 0, 2: 0}.keys(), 1)
    sample({1: 0}, 1); sample(iter("ab"), 1); sample(range(10**15), 2)[1]
    sample("ab", 2, counts=[2, 1]); sample("ab", 1, counts=iter([0, 1]))
    sample("ab", 1, counts=[1.0, 1.0]); choices("ab", k=2); choices("ab", k=-1); choices([], k=0)
    choices([]); choices("ab", k=1.0); choices("ab", 2); choices("ab", [1]); choices("ab", [0, 0])
    choices("ab", (w for w in [1, 3])); choices("ab", {1: 1, 2: 3}.values())
    choices("abc", [2, -1, 2]); choices("ab", [-1, 3]); choices("ab", [Fraction(1, 3), 1])
    choices("ab", [Decimal(1), Decimal(1)]); choices("ab", [1e-320, 3e-320])
    choices("ab", [1e300, 1e-300]); choices("ab", [10**30, 3 * 10**30]); choices("ab", [1, inf])
    choices("ab", [1, nan]); choices("ab", [True, True]); choices("abc", cum_weights=[3, 1, 4])
    choices("ab", cum_weights=(0.5, 2)); choices("ab", [1, 1], cum_weights=[1, 2]); choices([], [])
    uniform(5, 1); triangular(); gauss(0, 1); gauss(); normalvariate(0, 1); expovariate(2)
    betavariate(2, 3); gammavariate(2, 1); vonmisesvariate(0, 1); binomialvariate(3, 0.5)
    seed(); seed(None); seed(0.5); seed("a", version=1); seed(a=bytearray(1)); seed(2**99)
    seed((1, 2)); seed([1]); setstate(dice.getstate())
"""
NUMPY_CALLS = """
    randint(np.int8(-100), np.int8(100)); randint(np.uint64(1), np.uint64(3))
    randint(1, np.float32(3)); randrange(np.int64(3)); getrandbits(np.int8(2))
    choice(np.arange(3)); shuffle(x := np.arange(3)) or x; sample("abc", np.int64(2))
    sample(np.arange(3), 1); choices(np.arange(2), np.array([1, 3]), k=np.int8(1))
    choices("ab", np.float32([0.1, 0.3])); choices("ab", cum_weights=np.array([0.5, 2]))
    choices("abc", np.array([False, True, True])); seed(np.int64(1)); seed(np.float64(1))
"""
PYTHON_ENGINE = """
    import random, warnings
    from decimal import Decimal
    from fractions import Fraction
    from math import inf, nan
    from ruletrace_kit import Random, serve
    warnings.simplefilter("ignore")

    def attempt(code, dice):
        try:
            value = eval(code, {**globals(), "dice": dice})
        except Exception as error:
            return [type(error).__name__, ""]
        return [type(value).__name__, str(value)]

    def r(given, play):
        if "np." in given["call"]:
            globals()["np"] = __import__("numpy")
        code = compile("dice." + given["call"], "call", "eval")
        sides = {"real": random.Random(1), "ours": Random(), "seeded": Random(1)}
        return {side: [attempt(code, dice) for _ in range(given["samples"])]
                for side, dice in sides.items()}

    serve("game", {"r": r})
"""


@pytest.mark.needs  # NumPy, and other releases of Python
@pytest.mark.parametrize("python, table", [
    (sys.executable, PYTHON_CALLS + NUMPY_CALLS),
    *((f"python3.{minor}", PYTHON_CALLS) for minor in range(9, 15)
      if minor != sys.version_info.minor)], ids=lambda text: text if "\n" not in text else "")
def test_python(work, python, table):
    if not shutil.which(python) or subprocess.run([python, "-V"], env=ENVIRONMENT).returncode:
        pytest.skip(f"{python} is not installed")
    copy_python_kit(work.folder)
    work.write("game.py", PYTHON_ENGINE)
    calls = [call.strip() for call in table.replace("\n", ";").split(";") if call.strip()]
    _, replies, _ = converse(work, f"{python} game.py",
                             *({"given": {"call": call, "samples": SAMPLES}} for call in calls))
    for call, reply in zip(calls, replies):
        outcome = reply["steps"][0]["outcome"]
        assert_alike(call, outcome["real"], outcome["ours"])
        assert_alike(call, outcome["real"], outcome["seeded"])


JAVA_CALLS = """
    nextInt(); nextInt(3); nextInt(1); nextInt(0); nextInt(-1); nextInt(Integer.MAX_VALUE)
    nextLong(); nextBoolean(); nextFloat(); nextDouble(); nextGaussian(); ints(1, -2, 2).sum()
    ints(1, 2, 2).sum(); ints(1, Integer.MIN_VALUE, Integer.MAX_VALUE).sum(); longs(1, 0, 3).sum()
    longs(1, Long.MIN_VALUE, Long.MAX_VALUE).sum(); doubles(1, 2, 5).sum(); ints(-1).sum()
"""
JAVA_17_CALLS = """
    nextInt(-2, 2); nextInt(2, 2); nextInt(3, 2); nextInt(Integer.MIN_VALUE, Integer.MAX_VALUE)
    nextLong(3); nextLong(0); nextLong(Long.MIN_VALUE, Long.MAX_VALUE); nextDouble(5)
    nextFloat(1, 2); nextGaussian(5, 2); nextExponential()
"""
JAVA_ENGINE = """
    import java.util.*;
    import java.util.function.Function;
    import ruletrace.Ruletrace;
    class Engine {
        static List<Object> sample(Function<Random, Object> call, Random dice) {
            List<Object> results = new ArrayList<>();
            while (results.size() < SAMPLES) {
                try {
                    results.add(List.of("value", call.apply(dice).toString()));
                } catch (RuntimeException failure) {
                    results.add(List.of(failure.getClass().getName(), ""));
                }
            }
            return results;
        }
        public static void main(String[] arguments) throws Exception {
            List<Function<Random, Object>> calls = List.of(CALLS);
            new Ruletrace("game", null).rule("r", (given, play) -> play.outcome(Map.of("x",
                    calls.stream().map(call -> List.of(sample(call, new Random(1)),
                            sample(call, new Ruletrace.ScenarioRandom()))).toArray()))).serve();
        }
    }
"""
CSHARP_CALLS = """
    Next(); Next(3); Next(1); Next(0); Next(-1); Next(int.MinValue); Next(int.MaxValue); Next(-2, 2)
    Next(2, 2); Next(3, 2); Next(int.MinValue, int.MinValue); Next(0, int.MinValue)
    Next(int.MinValue, int.MaxValue); NextDouble(); Fill(new byte[2]); Fill(new byte[0]); Fill(null)
"""
DOTNET_8_CALLS = """
    NextInt64(); NextInt64(3); NextInt64(0); NextInt64(-1); NextInt64(5, 5); NextSingle()
    NextInt64(long.MinValue, long.MaxValue); GetItems(new[] { 1, 2, 3 }, 1)[0]
"""
CSHARP_ENGINE = """
    using System;
    using System.Globalization;
    using System.Linq;
    static class Program
    {
        static int Fill(this Random dice, byte[] bytes)
        {
            dice.NextBytes(bytes);
            return bytes.Sum(each => each);
        }
        static object Sample(Func<Random, object> call, Random dice) =>
            Enumerable.Range(0, SAMPLES).Select(_ => {
                try {
                    var value = Convert.ToString(call(dice), CultureInfo.InvariantCulture);
                    return new[] { "value", value };
                } catch (Exception failure) {
                    return new[] { failure.GetType().Name, "" };
                }
            }).ToList();
        static Func<Random, object>[] calls = { CALLS };
        static void Main() => new Ruletrace.Engine("game").Add("r", (given, play) => play.Outcome(
            new { x = calls.Select(call => new[] { Sample(call, new Random(1)),
                Sample(call, new Ruletrace.ScenarioRandom()) }).ToList() })).Serve();
    }
"""


@by_runtime("runtime, table", [
    ("javac", JAVA_CALLS + JAVA_17_CALLS), ("mcs", CSHARP_CALLS),
    ("dotnet", CSHARP_CALLS + DOTNET_8_CALLS)], ids=["java", "mono", "dotnet"])
def test_java_and_csharp(tmp_path, runtime, table):
    work, command = new_project(tmp_path, runtime)
    name, source, arrow = {"java": ("Engine.java", JAVA_ENGINE, "->"),
                           "csharp": ("Program.cs", CSHARP_ENGINE, "=>")}[RUNTIMES[runtime][0]]
    calls = [call.strip() for call in table.replace("\n", ";").split(";") if call.strip()]
    work.write(name, source.replace("SAMPLES", str(SAMPLES)).replace(
        "CALLS", ", ".join(f"dice {arrow} dice.{call}" for call in calls)))
    makefile = work.folder / "Makefile"
    makefile.write_text(makefile.read_text().replace("--release 11", "--release 17"))
    results = ask(work, command)["steps"][0]["outcome"]["x"]
    assert len(results) == len(calls)
    for call, (real, ours) in zip(calls, results):
        assert_alike(call, real, ours)
