"""Whatever qualifies a verdict on the terminal is said in every other format too."""

import html
import json
import re

import pytest

from builds import Builds, changed
from histories import History
from puppet import corpus, golden, puppet

FILES = {"--html": "out.html", "--markdown": "out.md", "--junit": "out.xml"}
TAG = r'<(?:skipped message="([^"]*)")?[^>]*>'  # of which only a skipped test's message is shown


def cut_short(work):
    """Only the boundary search meets the stall, so the diff passes."""
    body = 'time.sleep(600 * (g["n"] == 0)); out["x"] = 1'
    builds = Builds(work, body, body, "count: 20, given: {n: {$int: [0, 1000000000]}}")
    return builds.arguments(["--time-limit", 5, "--timeout", 600], hunt=True), 0, [
        "cut short: the boundary search, by the time limit"]


def partial_condition(work):
    old = "out['x'] = False"
    builds = Builds(work, old, changed(old, "False", "g['n'] > 500 or game.seed % 400 == 0"),
                    "count: 4000, given: {n: {$int: [0, 999]}}")
    return builds.arguments([], hunt=False), 1, ["it misses part of the group"]


def declared(work):
    old = "out['hp'] = state['hp'] = state.get('hp', 0) + 1"
    builds = Builds(work, old, changed(old, "+ 1", "+ 2"), "count: 3, steps: 3")
    work.write("allow.yaml", json.dumps({"allow": [
        {"rule": "r", "reason": "Patch 2", "fields": "hp", "when": "step = 0", "rest": "unjudged"},
        {"rule": "other", "reason": "Patch 3", "fields": "hp"}]}))
    return builds.arguments(["--allow", "allow.yaml"], hunt=False), 0, [
        "declared, and seen: r: Patch 2", "declared, but not covered here: other: Patch 3",
        "in 3 games, what follows a declared change is unjudged"]


def accepted(work):
    builds = Builds(work, "out['x'] = 1", "out['x'] = 2", "count: 3")
    work.run("record", builds.corpus, "-e", builds.old)
    return ["replay", "-e", builds.new, "--accept", "next"], 0, [
        'the new behaviour is stored as the run "next"']


def known_failure(work):
    cases = golden(work, "id: a, given: {say: {hp: 1}}, expect: {hp: 2}")
    return ["check", cases, "-e", puppet(work), "--known-failures", "known.yaml",
            "--update-known-failures", "--reason", "a rounding bug"], 0, [
        "wrote 1 known failure to known.yaml", "a rounding bug"]


def coverage(work):
    games = corpus(work, "id: a, count: 2, given: {say: {hp: 1}}")
    with open(work.folder / games, "a") as file:
        file.write("\nalways: [{id: p, holds: hp = 2}]\n")
    return ["check", games, "-e", puppet(work)], 1, ["coverage of r: 2 steps"]


def words(text):
    return " ".join(text.split())


def assert_all_say(work, printed, files, parts):
    reports = {name: words(html.unescape(re.sub(TAG, r"\1", (work.folder / name).read_text())))
               for name in files}
    for name, report in {**reports, "the terminal": printed}.items():
        assert [part for part in parts if part not in report] == [], name


@pytest.mark.parametrize("prepare", [
    pytest.param(cut_short, marks=pytest.mark.slow),
    pytest.param(partial_condition, marks=pytest.mark.slow),
    declared, accepted, known_failure, coverage])
def test_every_format_says_it(work, prepare):
    arguments, status, parts = prepare(work)
    printed = work.run(*arguments, *sum(FILES.items(), ()), status=status).stdout
    assert_all_say(work, printed, FILES.values(), parts)


def test_the_page_of_a_bisect_says_why_a_revision_was_skipped(work):
    history = History(work)
    history.commit("start")
    history.commit("break", broken=1)
    history.commit("change", broken=None, a=1)
    command = history.command("start", "--html", work.folder / "out.html")
    printed = history.run(*command, status=1).stdout
    [skipped] = re.findall("^skipped .*", printed, re.MULTILINE)
    assert_all_say(work, printed, ["out.html"], [skipped, "one of these 2"])
