"""diff: each crash is a group of its own, is shrunk to its step, and costs few restarts."""

import shlex
import sys
import textwrap

import pytest

from harness import ROOT

WIDE = "count: 300, given: {n: {$int: [0, 1000]}}"


def diff(work, body, entry, *flags):
    """The body plays a step of `new`, with the Python kit. Each start of it is counted."""
    work.write("e.py", "\n".join([
        "import os, sys",
        f"sys.path.insert(0, {str(ROOT / 'kits/python')!r})",
        "from ruletrace_kit import serve",
        "broken = []",
        "def r(g, play):",
        "    for turn, step in enumerate(play.steps):",
        "        out = {'x': 1}",
        "        if 'new' in sys.argv:",
        textwrap.indent(textwrap.dedent(body), " " * 12),
        "        yield out",
        "serve('e', {'r': r})\n"]))
    work.write("c.yaml", f"{{rule: r, scenarios: [{{id: e, {entry}}}]}}")
    old = shlex.join([sys.executable, "-B", "-S", "e.py"])
    return work.json("diff", old, f"echo >>starts; exec {old} new", "c.yaml", "-j", 1, *flags,
                     status=1)


def starts(work):
    return len((work.folder / "starts").read_text())


def examples(result):
    return sorted(group["example"]["given"]["n"] for group in result["groups"])


@pytest.mark.slow
def test_crashes_at_different_places_are_different_groups(work):
    result = diff(work, """
        if g["n"] >= 980: [][g["n"]]
        if 500 <= g["n"] < 520: [][g["n"]]
        if g["n"] <= 20: 1 // 0
    """, WIDE, "--hunt", 0)
    assert examples(result) == [0, 500, 980]
    assert sum("ZeroDivisionError" in group["title"] for group in result["groups"]) == 1


def test_one_crash_with_other_data_is_one_group(work):
    result = diff(work, "if g['n'] >= 980: {}[chr(g['n'] - 880)]", WIDE, "--hunt", 0)
    assert examples(result) == [980]
    assert result["groups"][0]["title"] == "a crash on the new side only"


def test_deaths_are_told_apart_by_their_ending_and_their_last_words(work):
    result = diff(work, """
        if g["n"] == 1: os.kill(os.getpid(), 11)
        if g["n"] in (2, 3): print("no unit", g["n"], flush=True); os._exit(1)
        if g["n"] == 4: print("no map", flush=True); os._exit(1)
    """, "given: {n: {$each: [0, 1, 2, 3, 4]}}")
    assert examples(result) == [1, 2, 4]


@pytest.mark.parametrize("crash", ["1 // 0", "os._exit(3)"])
def test_a_crash_is_cut_to_its_step(work, crash):
    result = diff(work, f"if turn == 3: {crash}", "steps: [" + "{}, " * 30 + "]")
    example = result["groups"][0]["example"]
    assert len(example["steps"]) == 4
    if crash == "1 // 0":
        assert example["step"] == 3 and example["new_message"].splitlines()[1] == "in step 3"


def test_an_error_that_the_kit_caught_costs_no_restart_for_each_probe(work):
    result = diff(work, "1 // g['n']", "count: 100, given: {n: {$int: [0, 1000000]}}")
    assert result["hunt"]["differing"] >= 50 and starts(work) < 15


def test_shrinking_a_crash_costs_no_restart_for_each_try(work):
    result = diff(work, "if g['n'] > 123456: 1 // 0",
                  "count: 3, given: {n: {$int: [0, 1000000000]}}", "--hunt", 0)
    assert examples(result) == [123457] and starts(work) < 12


def test_what_an_error_leaves_behind_is_not_reported_as_a_change(work):
    result = diff(work, """
        if broken: out["x"] = 2
        if g["n"] == 0: broken.append(1); 1 // 0
    """, "count: 20, given: {n: {$int: [0, 1000000]}}")
    assert [group["kind"] for group in result["groups"]] == ["crash"] and not result["problems"]


def test_an_example_is_not_shrunk_by_what_an_error_left_behind(work):
    result = diff(work, """
        if broken or g["n"] >= 700: out["x"] = 2
        if g["n"] == 0: broken.append(1); 1 // 0
    """, "count: 3, given: {n: {$one-of: [0, 5, {$int: [700, 999]}]}}", "--hunt", 0, "--count", 30)
    assert examples(result) == [0, 700] and not result["problems"]
