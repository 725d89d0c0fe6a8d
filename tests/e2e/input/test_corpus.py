"""Corpora: what generators yield, and that nothing shifts it."""

import json

import pytest

from puppet import corpus, golden, puppet


def generate(work, *entries, flags=(), path=None):
    """(entry, index, seed, given) for each trace."""
    work.run("record", path or corpus(work, *entries), "-e", puppet(work), "-j", 1, "--replace",
             "--name", "a", *flags)
    rows = work.sql("SELECT entry, entry_index, seed, given FROM traces ORDER BY number")
    return [(*row[:3], json.loads(row[3])) for row in rows]


def values(work, generator, count=300):
    rows = generate(work, f"id: a, count: {count}, given: {{v: {generator}}}")
    return [row[3]["v"] for row in rows]


def test_int_includes_both_ends(work):
    assert set(values(work, "{$int: [-2, 2]}")) == {-2, -1, 0, 1, 2}
    wide = values(work, f"{{$int: [{-2**63}, {2**63 - 1}]}}")
    assert len(set(wide)) == 300 and min(wide) < -2**62 and max(wide) > 2**62


def test_float(work):
    floats = values(work, "{$float: [0.5, 1.5]}")
    assert len(set(floats)) == 300 and 0.5 <= min(floats) < 0.6 and 1.4 < max(floats) <= 1.5


def test_bool(work):
    never, seldom, always = zip(*values(work, "[{$bool: 0}, {$bool: 0.1}, {$bool: 1}]"))
    assert set(never) == {False} and set(always) == {True} and 10 < sum(seldom) < 60


def test_generators_nest(work):
    lists = values(work, "{$list: {min: 0, max: 3, of: {k: {$one-of: [no, {$int: [1, 2]}]}}}}")
    assert {len(items) for items in lists} == {0, 1, 2, 3}
    assert {item["k"] for items in lists for item in items} == {"no", 1, 2}
    assert any(len({item["k"] for item in items}) == 3 for items in lists)


def test_unique_lists(work):
    lists = values(work, "{$list: {min: 4, max: 4, unique: true, of: {$int: [1, 4]}}}")
    assert all(sorted(items) == [1, 2, 3, 4] for items in lists)


def test_literal(work):
    assert values(work, "{$literal: {$int: [1, 2]}}", 1) == [{"$int": [1, 2]}]


def test_each_yields_count_for_every_combination(work):
    pairs = values(work, "[{$each: [1, 2]}, {$each: [a, b, c]}]", 2)
    assert sorted(pairs) == sorted([[n, letter] for n in (1, 2) for letter in "abc"] * 2)


def test_steps_may_be_generated(work):
    generate(work, "id: a, count: 50, steps: {$list: {min: 1, max: 3, of: {n: {$int: [0, 9]}}}}")
    assert work.sql("SELECT DISTINCT step FROM steps ORDER BY 1") == [(0,), (1,), (2,)]


def test_count_replaces_only_that_of_entries_that_generate(work):
    rows = generate(work, "id: fixed", "id: made, count: 9, given: {v: {$int: [1, 9]}}",
                    "id: swept, given: {v: {$each: [1, 2]}}", flags=["--count", 2])
    assert [row[:2] for row in rows] == [
        ("fixed", 0), ("made", 0), ("made", 1), *(("swept", n) for n in range(4))]


def test_a_new_field_or_entry_changes_no_other(work):
    wide = "{$int: [0, 1000000000]}"
    before = generate(work, f"id: b, count: 5, given: {{v: {wide}}}")
    after = generate(work, f"id: a, count: 3, given: {{v: {wide}}}",
                     f"id: b, count: 8, given: {{u: {wide}, v: {wide}}}")
    assert [(*row[:3], {"v": row[3]["v"]}) for row in after[3:8]] == before
    assert len({value for row in after for value in row[3].values()}) == 3 + 2 * 8
    assert len({row[2] for row in after}) == 11


def test_the_seed_changes_values_and_dice(work):
    entry = "id: a, given: {v: {$int: [0, 1000000000]}}"
    [first], [second] = generate(work, entry), generate(work, entry, flags=["--seed", 1])
    assert first[2] != second[2] and first[3] != second[3]


def test_a_golden_file_is_a_corpus(work):
    path = golden(work, "id: a, given: {v: {$literal: {$int: [1, 2]}}}, expect: {x: 1}",
                  "id: b, given: {reject: no}, rejected: true", head="given: {w: 1}")
    rows = generate(work, path=path, flags=["--count", 5])
    assert [(row[0], row[3]) for row in rows] == [
        ("a", {"v": {"$int": [1, 2]}, "w": 1}), ("b", {"reject": "no", "w": 1})]


def test_rejections_are_counted_and_shown(work):
    path = corpus(work, "id: a, count: 2, given: {$each: [{}, {}, {reject: too far}]}")
    result = work.run("record", path, "-e", puppet(work))
    assert "2 of 6 rejected, such as: too far" in result.stdout


def test_an_entry_that_is_rejected_throughout_is_exit_2(work):
    path = corpus(work, "id: fine", "id: useless, count: 3, given: {reject: too far}")
    message = work.refused("record", path, "-e", puppet(work))
    assert "corpus.yaml:4:" in message and "useless" in message and "too far" in message
    assert work.sql("SELECT name FROM runs") == []


@pytest.mark.parametrize("command", ["record -e", "check -e", "diff ENGINE"])
def test_an_entry_that_count_does_not_reach_is_named(work, command):
    work.write("c.yaml", """
        rule: r
        always: [{id: p, holds: true}]
        scenarios:
          - {id: dice, count: 5}
          - {id: same, count: 7}
          - {id: varied, given: {n: {$int: [0, 9]}}}
    """)
    words = [word.replace("ENGINE", "exec:echo a") for word in command.split()]
    notes = work.json(*words, "exec:echo a", "c.yaml", "--count", 7)["notes"]
    assert notes == ["--count does not apply to r/dice (c.yaml:4), which has no generator and "
                     "still has 5 scenarios; write count: 7 there"]
