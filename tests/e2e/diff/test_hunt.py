"""diff: the boundary search finds changes at boundaries, where a sample does not land.
tests/unit/search/boundary_test.c has the kinds of boundary."""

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
    assert result["hunt"]["edges"] > 0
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
