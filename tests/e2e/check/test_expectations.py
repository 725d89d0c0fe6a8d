"""What each form of a golden case accepts, and what it fails."""

import pytest

from engines import die
from kits import python_engine
from puppet import golden, judge, puppet, statuses

# A pattern, values that it accepts, and values that it fails.
PATTERNS = [
    ("1", ["1", "1.0"], ["2", "'1'", "true", "[1]", "null"]),
    ("9007199254740993", ["9007199254740993"], ["9007199254740992"]),
    ("null", ["null"], ["0", "''"]),
    ("no", ["'no'"], ["false"]),
    ("010", ["10"], ["8"]),
    ("{a: {b: 1}}", ["{a: {b: 1, c: 2}, d: 3}"], ["{a: {b: 2}}", "{a: {}}", "{a: 1}"]),
    ("[1, {a: 2}]", ["[1, {a: 2, b: 3}]"], ["[{a: 2}, 1]", "[1]", "[1, {a: 2}, 3]"]),
    ("[]", ["[]"], ["[1]", "{}"]),
    ("{$between: [1, 3]}", ["1", "2.5", "3"], ["0", "3.01", "'2'"]),
    ("{$one-of: [1, {a: 2}]}", ["1", "{a: 2, b: 3}"], ["2", "{a: 3}"]),
    ("{$near: [1, 0.1]}", ["0.9", "1", "1.1"], ["0.89", "1.11", "'1'"]),
    ("{$unordered: [1, 1, 2]}", ["[2, 1, 1]"], ["[1, 2, 2]", "[1, 2]", "[1, 1, 2, 2]"]),
    ("{$unordered: [{$between: [1, 2]}, 1]}", ["[1, 2]", "[2, 1]"], ["[2, 2]"]),
    ("{$contains: {a: 1}}", ["[0, {a: 1, b: 2}]"], ["[]", "[{a: 2}]", "1"]),
    ("{$contains: ell}", ["hello", "[ell]"], ["help"]),
    ("{$not: 1}", ["2", "null"], ["1"]),
    ("{a: {$not: 1}}", ["{a: 2}"], ["{misspelt: 2}"]),
    ("{$not: {$contains: 1}}", ["[]", "[2]"], ["[2, 1]"]),
    ("{a: {$absent: true}}", ["{b: 1}"], ["{a: 1}", "{a: null}"]),
    ("{$literal: {$not: 1}}", ["{$literal: {$not: 1}}"], ["2"]),
]


@pytest.mark.slow
@pytest.mark.parametrize("pattern, accepted, failed", PATTERNS, ids=[row[0] for row in PATTERNS])
def test_patterns(work, pattern, accepted, failed):
    cases = [f"id: {n}, given: {{say: {{x: {value}}}}}, expect: {{x: {pattern}}}"
             for n, value in enumerate(accepted + failed)]
    result = work.json("check", golden(work, *cases), "-e", puppet(work), "-j", 1, status=1)
    assert list(statuses(result).values()) == ["passed"] * len(accepted) + ["failed"] * len(failed)


D3 = "given: {roll: {d: 3}}, "
TWO = "given: {sum: [2, 2]}, "
HIT = "given: {chance: [1, 4]}, "
STEPS = "steps: [{do: {roll: {d: 2}}}, {do: {say: {x: 1}}}], "


@pytest.mark.slow
@pytest.mark.parametrize("case", [
    D3 + "expect: {d: {$between: [1, 3]}}",
    D3 + "force: {d: [2]}, expect: {d: 2}",
    D3 + "dice: {d: [3]}, expect: {d: 3}",
    D3 + "outcomes: [{expect: {d: 1}}, {expect: {d: {$not: 1}}, chance: 2/3}]",
    D3 + f"seed: 18446744073709551615, expect: {{d: {die(2**64 - 1, 0, 'd', 0, 1, 3)}}}",
    HIT + "outcomes: [{expect: {hit: true}, chance: 25%}, {expect: {hit: false}, chance: 0.75}]",
    "given: {chance: [1, 10]}, "
    "outcomes: [{expect: {hit: true}, chance: 0.1}, {expect: {hit: false}, chance: 18/20}]",
    TWO + "force: {d: [2]}, "
    "outcomes: [{expect: {sum: 3}, chance: 1/2}, {expect: {sum: 4}, chance: 1/2}]",
    TWO + "dice: {d: [1, 2]}, expect: {sum: 3}",
    "dice: {}",
    STEPS + "expect: {x: 1, d: {$absent: true}}",
    STEPS + "outcomes: [{expect: {x: 1}, chance: 1}]",
    STEPS + "outcomes: [{steps: [{d: 1}, {x: 1}], chance: 1/2}, {steps: [{d: 2}, {}]}]",
    D3 + "steps: [{dice: {d: [1]}, expect: {d: 1}}, {dice: {d: [3]}, expect: {d: 3}}]",
    "given: {reject: no such move}, rejected: true",
    "given: {reject: no such move}, rejected: such m",
    D3 + "steps: [{}, {do: {reject: nope}, dice: {d: [2]}, rejected: true}]",
])
def test_passes(work, case):
    entry = judge(work, case, "--require-exact")
    assert (entry["status"], entry["exact"]) == ("passed", True)


@pytest.mark.slow
@pytest.mark.parametrize("case, message", [
    (D3 + "expect: {d: {$one-of: [1, 2]}}", "got 3\nwhen d = 3 (1..3)"),
    ("given: {chance: [999999999, 1000000000]}, expect: {hit: true}", "expected true, got false"),
    ("given: {say: {a: [{b: 5}]}}, expect: {a: [{b: 4}]}", "a[0].b: expected 4, got 5"),
    ("given: {say: {groups: 1}}, expect: {group: 1}", 'did you mean "groups"'),
    (D3 + "outcomes: [{expect: {d: 1}}, {expect: {d: 2}}]", "no entry of outcomes fits {d: 3}"),
    (D3 + "outcomes: [{expect: {d: 1}}, {expect: {d: {$not: 0}}}]", "fits both"),
    (D3 + "outcomes: [{expect: {d: 4}}, {expect: {d: {$not: 4}}}]", "can never happen"),
    (D3 + "outcomes: [{expect: {d: 1}, chance: 0.3333333333333333}, {expect: {d: {$not: 1}}}]",
     "3333333333333333/10000000000000000, got 1/3"),
    (D3 + "force: {e: [1]}, expect: {d: {$not: 0}}", '1 of "e" went unused'),
    (D3 + "dice: {d: [1, 2]}, expect: {d: 1}", '2 of "d" went unused'),
    (D3 + "force: {d: [4]}, expect: {d: {$not: 0}}", "went unused: the roll is 1..3"),
    (D3 + "dice: {}", '"d" was rolled, which dice does not allow'),
    (TWO + "dice: {d: [1]}, expect: {sum: {$not: 0}}", '"d" was rolled once more'),
    (TWO + "force: {d: [1]}, expect: {sum: 2}", "sum: expected 2, got 3"),
    ("given: {say: {x: 1}}, steps: [{expect: {x: 1}}, {expect: {x: 2}}]", "step 1: x: expected 2"),
    ("given: {say: {x: 1}}, steps: [{expect: {x: 2}}, {expect: {x: 1}}]", "step 0: x: expected 2"),
    ("given: {say: {x: 1}, end: true}, steps: [{}, {}], expect: {x: 1}", "the game ended"),
    ("given: {say: {x: 1}, end: true}, steps: [{}, {}], outcomes: [{expect: {x: 1}}]", "no entry"),
    ("given: {end: true}, steps: [{}, {rejected: true}]", "the game ended"),
    ("given: {end: true}, steps: [{}, {dice: {}}]", "the game ended"),
    ("rejected: true", "expected a rejection, got {}"),
    ("given: {reject: too far}, rejected: too near", 'says "too near", got: too far'),
    ("given: {reject: too far}, expect: {x: {$absent: true}}", "rejected it: too far"),
    ("given: {reject: early}, steps: [{}, {rejected: true}]", "step 0: the engine rejected it"),
    ("steps: [{dice: {}}, {do: {reject: late}}]", "step 1: the engine rejected it"),
])
def test_fails(work, case, message):
    entry = judge(work, case, status=1)
    assert entry["status"] == "failed"
    assert message in entry["message"]


SAMPLED = ("--budget", 3, "--samples", 400)


def halves(chance):
    return ("given: {roll: {d: 100}}, outcomes: [{expect: {d: {$between: [51, 100]}}}, "
            f"{{expect: {{d: {{$between: [1, 50]}}}}, chance: {chance}}}]")


def test_a_sampled_pass_is_shown_as_one(work):
    entry = judge(work, halves("1/2"), *SAMPLED)
    assert (entry["status"], entry["exact"], entry["samples"]) == ("passed", False, 400)
    assert "sampled" in work.run("check", "cases.yaml", "-e", puppet(work), *SAMPLED).stdout
    assert judge(work, halves("1/2"), *SAMPLED, "--require-exact", status=1)["status"] == "failed"


def test_a_sample_fails_only_a_chance_that_it_excludes(work):
    judge(work, halves("52%"), *SAMPLED)
    assert "in 400 samples" in judge(work, halves("1/4"), *SAMPLED, status=1)["message"]


def test_a_sample_fails_on_a_counter_example_whose_seed_repeats_it(work):
    case = "given: {roll: {d: 20}}, expect: {d: {$not: 7}}"
    seed = int(judge(work, case, *SAMPLED, status=1)["example"]["seed"], 16)
    assert die(seed, 0, "d", 0, 1, 20) == 7
    judge(work, f"seed: {seed}, {case}", status=1)


def test_a_seed_is_used_whole(work):
    seed = 2**64 - 1
    judge(work, f"seed: {seed}, given: {{roll: {{d: {2**53}}}}}, "
                f"expect: {{d: {die(seed, 0, 'd', 0, 1, 2**53)}}}")


FOES = """
    foes = [{"hp": 3}] * play.roll("foes", given.get("least", 0), given.get("most", 1))
    return {"gold": 5 if foes else -999, "foes": foes}
"""


@pytest.mark.parametrize("case, words", [
    ("holds: 'gold > 0 and foes[].hp > 0'", "got gold = -999"),
    ("given: {most: 0}, holds: 'foes[].hp > 0'", "never put to the test"),
    ("chances: [{that: 'foes[].hp > 9', chance: 0}]",
     "neither true nor false with a chance of 1/2"),
    ("chances: [{that: 'foes[].hp > 0 and gold < 0', chance: 1/2}]", None),
    ("holds: 'foes[].hp > 0'", None)])
def test_an_empty_list_hides_nothing(work, case, words):
    work.write("cases.yaml", f"{{rule: r, cases: [{{id: a, {case}}}]}}")
    command = "check", "cases.yaml", "-e", python_engine(work, "game", FOES)
    [result] = work.json(*command, status=int(bool(words)))["cases"]
    assert result["exact"] and (words or "") in result.get("message", "")


def test_a_sweep_tells_of_the_games_that_have_no_value(work):
    shown = work.run("odds", "r", "-e", python_engine(work, "game", FOES), "--by", "most=1,3",
                     "--of", "foes[].hp > 0").stdout
    assert "(50.0% no value)" in shown and "(25.0% no value)" in shown
