"""diff: the boundary search finds changes at boundaries, where a sample does not land."""

import pytest

from builds import Builds, changed

DUEL = "out['wins'] = g['attack'] >= g['defence']"
WIDE = "count: 300, given: {attack: {$int: [1, 1000000000]}, defence: {$int: [1, 1000000000]}}"


@pytest.fixture
def duel(work):
    return Builds(work, DUEL, changed(DUEL, ">=", ">"), WIDE)


def test_the_sample_alone_misses_it(duel):
    assert "hunt" not in duel.diff(status=0)


def test_it_is_found_by_default_and_counted_apart(duel):
    result = duel.diff(hunt=True)
    [group] = result["groups"]
    assert (result["scenarios"], result["differing"], group["count"]) == (300, 0, 0)
    assert result["hunt"]["probes"] == 16 * 300
    assert group["hunted"] == result["hunt"]["differing"] > 0
    example = group["example"]
    assert (example["given"], example["hunted"]) == ({"attack": 1, "defence": 1}, True)
    assert (example["old"], example["new"]) == ([{"wins": True}], [{"wins": False}])
    text = duel.text(hunt=True)
    assert "found only at a boundary" in text
    assert text.endswith("DIFFERENT: 300 scenarios agree, but the sides differ at a boundary\n")


def test_a_crash_of_both_sides_at_a_boundary_is_in_the_last_line(work):
    source = DUEL + " or 1 / (g['defence'] - g['attack'] - 1) < 0"
    text = Builds(work, source, source, WIDE).text("--hunt", 200, hunt=True)
    assert text.endswith("FAILED: 300 scenarios agree; both sides crash or hang at a boundary\n")


def test_it_is_repeatable_whatever_the_jobs(work, duel):
    arguments = "diff", duel.old, duel.new, duel.corpus, "--no-shrink", "--hunt", 1500
    assert work.json(*arguments, "-j", 1, status=1) == work.json(*arguments, "-j", 3, status=1)


def test_the_printed_command_finds_it_again(work, duel):
    number = duel.group(hunt=True)["example"]["number"]
    assert duel.group("--number", number, hunt=True)["example"]["number"] == number


def test_a_budget_is_kept(work):
    result = Builds(work, DUEL, DUEL, WIDE).diff("--hunt", 777, hunt=True, status=0)
    assert (result["hunt"]["probes"], result["hunt"]["differing"]) == (777, 0)


def test_a_small_budget_still_reaches_an_edge(duel):
    assert duel.group("--hunt", 200, hunt=True)["hunted"] > 0


@pytest.mark.parametrize("old", [
    "out['x'] = 'won' if 3 * n >= 1234567890 else 'lost'",
    "out['x'] = [7] * (3 * n >= 1234567890)",
    "out['x'] = [{'deep': {'flag': 3 * n >= 1234567890}}]",
    "if 3 * n >= 1234567890: raise Rejected('too much')",
    "out['x'] = 'low' if n < 10**8 else 'high' if 3 * n >= 1234567890 else 'middle'",
])
def test_words_lengths_and_rejections_mark_an_edge(work, old):
    old = "n = step.get('n', 0)\n" + old
    builds = Builds(work, old, changed(old, ">=", ">"),
                    "count: 10, steps: [{n: {$int: [0, 1000000000]}}]")
    assert builds.group(hunt=True)["example"]["steps"] == [{"n": 411522630}]


def test_an_edge_between_floats(work):
    old = "out['fast'] = g.get('speed', 0) >= 0.3"
    builds = Builds(work, old, changed(old, ">=", ">"),
                    "count: 10, given: {speed: {$float: [-5, 5]}}")
    assert builds.group(hunt=True)["example"]["given"] == {"speed": 0.3}


def test_no_probe_leaves_the_ranges(work):
    old = "out['x'] = g['n'] > 500"
    builds = Builds(work, old, "assert 100 <= g['n'] <= 900; " + old,
                    "count: 20, given: {n: {$int: [100, 900]}}")
    assert builds.diff(hunt=True, status=0)["hunt"]["edges"] == 20


@pytest.mark.slow
@pytest.mark.parametrize("tie, smallest", [
    ("g['a'] == g['b'] > 1000", {"a": 1001, "b": 1001, "c": 0, "xs": []}),
    ("g['c'] - g['a'] == 1", {"a": 0, "b": 0, "c": 1, "xs": []}),
    ("g['a'] == g['b'] == g['c'] > 0", {"a": 1, "b": 1, "c": 1, "xs": []}),
    ("len({x['id'] for x in g['xs'] if x['id'] > 9}) < sum(x['id'] > 9 for x in g['xs'])",
     {"a": 0, "b": 0, "c": 0, "xs": [{"id": 10}, {"id": 10}]}),
])
def test_ties_neighbours_and_repeats_are_tried(work, tie, smallest):
    wide = "{$int: [0, 1000000000]}"
    builds = Builds(work, "out['x'] = False", f"out['x'] = {tie}",
                    f"count: 50, given: {{a: {wide}, b: {wide}, c: {wide},"
                    f" xs: {{$list: {{max: 4, of: {{id: {wide}}}}}}}}}")
    assert builds.diff(status=0)["scenarios"] == 50
    assert builds.group(hunt=True)["example"]["given"] == smallest


def test_a_tie_keeps_to_the_ranges_and_to_unique_lists(work):
    old = "out['x'] = 1"
    new = "assert g['a'] <= 99 < g['b'] and len(set(g['xs'])) == len(g['xs']); " + old
    builds = Builds(work, old, new, "count: 50, given: {a: {$int: [0, 99]}, b: {$int: [100, 999]},"
                    " xs: {$list: {max: 4, unique: true, of: {$int: [0, 999]}}}}")
    assert builds.diff(hunt=True, status=0)["hunt"]["probes"] > 0
