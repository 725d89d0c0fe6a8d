"""diff: an example is made as small as its group and its corpus allow."""

import pytest

from builds import Builds, changed


def shrunk(work, condition, entry, *flags):
    """The example of a change that shows whenever the condition holds."""
    old = "n, m, items = g.get('n', 0), g.get('m', 0), g.get('items', []); out['x'] = False"
    builds = Builds(work, old, changed(old, "False", f"bool({condition})"), "count: 60, " + entry)
    return builds.group(*flags)["example"]


@pytest.mark.slow
@pytest.mark.parametrize("condition, generator, smallest", [
    ("n > 123456", "{$int: [0, 1000000]}", 123457),
    ("n > 5", "{$int: [100, 200]}", 100),
    ("n < -70", "{$int: [-200, 200]}", -71),
    ("n < -5", "{$int: [-200, -100]}", -100),
    ("n % 7 == 3", "{$int: [0, 1000]}", 3),
    ("n > 2**62", "{$int: [-9223372036854775808, 9223372036854775807]}", 2**62 + 1),
    ("n > 2.5", "{$float: [0, 100]}", 3),
    ("n > 0.25", "{$float: [0, 0.9]}", 0.3),
    ("n > 5", "{$one-of: [900, 3, 40, 70]}", 40),
    ("n > 5", "77", 77),
])
def test_a_number_falls_as_far_as_its_range_allows(work, condition, generator, smallest):
    example = shrunk(work, condition, f"given: {{n: {generator}, noise: {{$int: [1, 9]}}}}")
    assert example["given"] == {"n": smallest, "noise": 1}
    assert (example["old"], example["new"]) == ([{"x": False}], [{"x": True}])


def test_list_items_go(work):
    unit = "{hp: {$int: [1, 99]}, name: {$one-of: [a, b]}}"
    example = shrunk(work, "sum(unit.get('hp', 0) > 50 for unit in items) >= 2",
                     f"given: {{items: {{$list: {{min: 0, max: 9, of: {unit}}}}}}}")
    assert example["given"] == {"items": [{"hp": 51, "name": "a"}] * 2}


def test_a_list_keeps_its_least_length_and_its_items_distinct(work):
    example = shrunk(work, "items",
                     "given: {items: {$list: {min: 3, max: 8, unique: true, of: {$int: [5, 60]}}}}")
    assert sorted(example["given"]["items"]) == [5, 6, 7]


def test_steps_go(work):
    old = "state['sum'] = state.get('sum', 0) + step.get('add', 0); out['full'] = False"
    builds = Builds(work, old, changed(old, "False", "state['sum'] >= 18"),
                    "count: 40, steps: {$list: {min: 1, max: 12, of: {add: {$int: [8, 9]}, y: 1}}}")
    steps = builds.group()["example"]["steps"]
    assert steps == [{"add": 9, "y": 1}] * 2


def test_numbers_that_must_keep_their_distance_fall_together(work):
    example = shrunk(work, "m and 0 <= n - m <= 300",
                     "given: {n: {$int: [1000, 2000]}, m: {$int: [900, 2000]}}")
    assert example["given"] == {"n": 1000, "m": 900}


def test_an_example_stays_in_its_group(work):
    builds = Builds(work, "pass", "out['big' if g.get('n', 0) >= 50 else 'small'] = 1",
                    "count: 30, given: {n: {$int: [0, 99]}}")
    assert {group["title"]: group["example"]["given"] for group in builds.diff()["groups"]} == {
        "big": {"n": 50}, "small": {"n": 0}}


def test_a_crash_stays_the_same_crash(work):
    new = "if g['n'] >= 50 or g['n'] == 0: raise Failed('overflow' if g['n'] else 'empty')"
    builds = Builds(work, "pass", new, "count: 9, given: {n: {$int: [0, 9999]}}")
    assert builds.group()["example"]["given"] == {"n": 50}


def test_no_shrink_leaves_the_example_alone(work):
    example = shrunk(work, "n", "given: {n: {$int: [1000, 1000000]}, noise: 1}", "--no-shrink")
    assert example["shrunk"] is False and example["given"]["noise"] == 1


def test_old_and_new_stand_side_by_side_with_exact_odds(work):
    builds = Builds(work, "out['captured'] = roll('die', 1, 2) == 1",
                    "out['captured'] = roll('die', 1, 2) == 3", "count: 9")
    lines = [line.split() for line in builds.text().splitlines()]
    assert ["step", "0", "old", "new"] in lines and ["captured", "true", "false"] in lines
    assert ["odds", "captured:", "1/2", "->", "0"] in lines


def test_odds_that_are_not_exact_are_not_shown(work):
    old = "out['won'] = roll('die', 1, 10**9) > 5 * 10**8"
    group = Builds(work, old, changed(old, "> 5", "> 9"), "count: 20").group()
    assert (group["odds"], group["same_odds"]) == ([], False)


def test_an_example_stays_true_to_its_condition(work):
    """A second change, which the sample does not meet, lies where shrinking looks first."""
    builds = Builds(work, "out['x'] = 0", "out['x'] = int(g['n'] > 900000 or g['n'] < 3)",
                    "count: 200, given: {n: {$int: [0, 1000000]}}")
    group = builds.group()
    assert group["example"]["given"] == {"n": 900001}
    assert group["condition"]["text"] == "given.n >= 900001"


def test_an_example_stays_within_what_the_corpus_can_make(work):
    old = "n = g.get('n', 1); out['x'] = 2 * n + 5 * (n > 90)"
    builds = Builds(work, old, changed(changed(old, "5 *", "6 *"), "'n', 1", "'n', 0"),
                    "count: 200, given: {n: {$int: [1, 100]}}")
    assert builds.group()["example"]["given"] == {"n": 91}
