"""The Python kit's stand-in for numpy's Generator."""

import itertools
import json
import subprocess
import sys
from fractions import Fraction

import pytest

from harness import ENVIRONMENT, PYTHON_KIT
from kits import adapter, ask, converse

pytestmark = [pytest.mark.plain_build, pytest.mark.needs]  # NumPy

EVALUATE = """
    import copy, numpy as np
    def shuffled(rng, x, **options):
        rng.shuffle(x, **options)
        return x
    def evaluate(rng):
        return eval(given["call"], {"rng": rng, "np": np, "copy": copy, "shuffled": shuffled,
                                    "generator": generator})
    def shape(rng):
        try:
            value = evaluate(rng)
        except Exception as error:
            return type(error).__name__
        return f"{type(value)} {np.shape(value)} {np.asarray(value).dtype}"
    if "shapes" in given:
        return {"ours": shape(generator()), "real": shape(np.random.default_rng(1))}
    return {"x": evaluate(generator())}
"""


def evenly(values):
    values = [*values]
    return {json.dumps(value): Fraction(1, len(values)) for value in values}


@pytest.mark.parametrize("call, chances", [
    ("rng.integers(3)", evenly(range(3))),
    ("rng.integers([0, 5], [1, 6], endpoint=True)", evenly(itertools.product([0, 1], [5, 6]))),
    ("rng.choice(['a', 'b'], p=[0.1, 0.9])", {'"a"': Fraction(1, 10), '"b"': Fraction(9, 10)}),
    ("rng.choice(3, p=[(1 - 1 / 3) / 2, 1 / 3, (1 - 1 / 3) / 2])", evenly(range(3))),
    ("rng.choice(3, 2, replace=False)", evenly(itertools.permutations(range(3), 2))),
    ("rng.choice(3, 2, replace=False, p=[0.25, 0, 0.75])",
     {"[0, 2]": Fraction(1, 4), "[2, 0]": Fraction(3, 4)}),
    ("rng.choice([[1, 2], [3, 4]], axis=1)", evenly([[1, 3], [2, 4]])),
    ("rng.permutation(3)", evenly(itertools.permutations(range(3)))),
    ("shuffled(rng, [1, 2, 3])", evenly(itertools.permutations([1, 2, 3]))),
    ("shuffled(rng, np.array([[1, 2], [3, 4]]))", evenly([[[1, 2], [3, 4]], [[3, 4], [1, 2]]])),
])
def test_exact_odds(work, call, chances):
    result = work.json("odds", "r", "-e", adapter(work, "python", python=EVALUATE),
                       "--given", json.dumps({"call": call}), "-j", 1)
    assert result["exact"]
    assert {json.dumps(outcome["steps"][0]["x"]): Fraction(outcome["chance"])
            for outcome in result["outcomes"]} == chances


def test_results_and_errors_have_the_types_of_numpys(work):
    calls = [f"rng.{call}" for call in """
        integers(5); integers(2, 9, (2, 3), 'uint8'); integers(0); integers(2, dtype=bool);
        integers(5, dtype=int); integers(2**64, dtype='uint64'); integers(-2**63, 2**63, 2);
        integers([[1], [2]], [5, 6, 7]); integers(5, size=0); integers(5, size=());
        integers(300, dtype='int8'); integers(np.int8(127), endpoint=True); choice(4);
        choice([1.5, 2]); choice(['a']); choice([]); choice(0); choice(2.5); choice([], 0);
        choice(4, (2, 2)); choice(4, ()); choice(2, 3, False); choice(2, p=[1, 1]);
        choice(2, p=[1]); choice(2, p=[1, 0]); choice(2, 2, False, [1, 0]); choice([{}, {}]);
        choice(2, p=np.float32([0.3, 0.7])); choice(np.eye(3), 2, axis=1); choice(np.eye(3));
        choice(range(3), 2); permutation(0); permutation([1.5, 2]); permutation(np.eye(2), 1);
        permutation('ab'); permutation(2.5); shuffle((1, 2)); shuffle([1], axis=1); shuffle([]);
        random(); random(3, 'float32'); normal(0, 1, 2); uniform([0, 1], 5); bytes(0);
        permuted([1, 2]); bit_generator.random_raw()""".replace("\n", "").split(";")]
    calls = [call.replace(" ", "") for call in calls] + ["isinstance(rng, np.random.Generator)"]
    _, replies, _ = converse(work, adapter(work, "python", python=EVALUATE),
                             *({"given": {"call": call, "shapes": True}} for call in calls))
    outcomes = dict(zip(calls, (reply["steps"][0]["outcome"] for reply in replies)))
    assert {call: it for call, it in outcomes.items() if it["ours"] != it["real"]} == {}


def test_other_methods_follow_the_scenarios_seed_alone(work):
    command = adapter(work, "python", python=EVALUATE)
    given = {"call": "[rng.normal(), rng.normal(), rng.random(), rng.bit_generator.random_raw()/2]"}
    requests = [{"given": given, "seed": digit * 16} for digit in "121"]
    first, other, again = (reply["steps"][0]["outcome"]["x"]
                           for reply in converse(work, command, *requests)[1])
    assert first == again == ask(work, command, **requests[0])["steps"][0]["outcome"]["x"]
    assert len({*first, *other}) == 8


def test_a_seed_or_a_copy_gives_the_same_values_again(work):
    call = ("[[each.integers(10**9), each.normal()] for each in "
            "(generator(7), generator(np.int64(7)), copy.deepcopy(rng), rng)]")
    reply = ask(work, adapter(work, "python", python=EVALUATE), given={"call": call})
    seeded, seeded_again, copied, original = reply["steps"][0]["outcome"]["x"]
    assert seeded == seeded_again != copied == original


def test_a_bit_generator_or_a_child_with_one_seed_gives_the_same_values_again(work):
    call = ("[each.integers(10**9) for each in ("
            "generator(np.random.PCG64(5)), generator(np.random.PCG64(5)), "
            "*map(generator, [np.random.PCG64(6)] * 2), "
            "*generator(5).spawn(2), *generator(5).spawn(1))]")
    reply = ask(work, adapter(work, "python", python=EVALUATE), given={"call": call})
    values = reply["steps"][0]["outcome"]["x"]
    assert values[0] == values[1] and values[4] == values[6] and len(set(values)) == 5


def test_the_kit_imports_no_numpy_by_itself():
    subprocess.run([sys.executable, "-c", "import sys; from ruletrace_kit import *; "
                    "assert 'numpy' not in sys.modules"],
                   cwd=PYTHON_KIT.parent, env=ENVIRONMENT, check=True)
