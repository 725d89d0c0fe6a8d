"""`chances` and `within` in golden cases."""

import pytest

from kits import python_engine

RACE = """
    at = given.get("at", 0)
    play.state(lambda: {"at": at})
    for _ in play.steps:
        at += play.roll("pace", 1, 3) // 3
        yield {"at": at, "cheers": []}
        if at == 2:
            return
"""


def check(work, case, *flags, body=RACE, status=0):
    work.write("cases.yaml", f"rule: r\ncases:\n  - {{id: race, {case}}}\n")
    arguments = ("check", "cases.yaml", "-e", python_engine(work, "e", body), *flags)
    if status == 2:
        return work.refused(*arguments)
    return work.json(*arguments, status=status)["cases"][0]


@pytest.mark.slow
@pytest.mark.parametrize("chance, status", [
    ("7/27", 0), ("25.9%", 1), ("25.9%, within: 0.05%", 0), ("25.8%, within: 0.05%", 1),
    ("0.25, within: 1/108", 0), ("0.25, within: 1/109", 1), ("0", 1)])
def test_a_chance_is_exact_or_within(work, chance, status):
    case = check(work, f"steps: 3, chances: [{{that: at = 2, chance: {chance}}}]", status=status)
    assert case["exact"] and case["chances"][0]["chance"] == "7/27"
    assert ("expected a chance of" in case["message"]) is bool(status)


@pytest.mark.parametrize("keys, body", [
    ("", RACE), ("state: [at],", RACE.replace("play.state", "id"))])
def test_a_long_game_is_exact(work, keys, body):
    chance = f"{2**40 + 40 * 2**39}/{3**40}"
    assert check(work, f"steps: 40, {keys} chances: [{{that: at < 2, chance: {chance}}}]",
                 body=body)["exact"]


def test_a_state_that_is_not_whole_fails_the_case(work):
    body = RACE.replace('{"at": at})', "{})")
    case = check(work, "steps: 9, chances: [{that: at >= 0, chance: 1}]", body=body, status=1)
    assert "not whole" in case["message"]


def test_a_sample_says_so_and_still_fails_a_wrong_chance(work):
    body = RACE.replace("play.state", "id")
    case = "steps: 12, chances: [{that: at = 2, chance: %s, within: 0.05%%}]"
    flags = ("--budget", 20, "--samples", 2000)
    assert not check(work, case % "94.6%", *flags, body=body)["exact"]
    check(work, case % "94.6%", *flags, "--require-exact", body=body, status=1)
    check(work, case % "90%", *flags, body=body, status=1)


@pytest.mark.parametrize("that, cause", [
    ("ta = 2", '"at"'), ("'cheers[] = 1'", "never put"), ("at", "true or false")])
def test_a_chance_of_0_does_not_pass_on_nothing(work, that, cause):
    case = check(work, f"steps: 3, chances: [{{that: {that}, chance: 0}}]", status=1)
    assert cause in case["message"]


def test_ignored_draws(work):
    body = RACE.replace("        yield", '        play.roll("cry", 1, 10**6)\n        yield')
    assert check(work, "steps: 3, ignore-draws: [cry], chances: [{that: at = 2, chance: 7/27}]",
                 body=body)["exact"]
    case = check(work, "steps: 3, ignore-draws: ['*'], chances: [{that: at < 9, chance: 1}]",
                 body=body, status=1)
    assert "ignored draw" in case["message"]


@pytest.mark.parametrize("within, status", [
    ("", 1), (", within: 0.05%", 0), (", within: 0.01%", 1)])
def test_within_in_outcomes(work, within, status):
    check(work, f"outcomes: [{{expect: {{at: 1}}, chance: 33.3%{within}}}, {{expect: {{at: 0}}}}]",
          status=status)


def test_the_report_shows_them_and_update_refreshes_them(work):
    case = "basis: recorded, steps: 3, chances: [{that: at = 2, chance: 1/2}]"
    check(work, case, "--html", "out.html", status=1)
    assert "7/27" in (work.folder / "out.html").read_text()
    work.run("check", "cases.yaml", "-e", python_engine(work, "e", RACE), "--update")
    assert "7/27" in (work.folder / "cases.yaml").read_text()


@pytest.mark.parametrize("case, cause", [
    ("chances: []", "chances"),
    ("chances: [{that: at = 1}]", "chance"),
    ("chances: [{chance: 1}]", "that"),
    ("chances: [{that: at +, chance: 1}]", "cases.yaml:3:"),
    ("chances: [{that: at + 1, chance: 1}]", "cases.yaml:3:"),
    ("chances: [{that: at = 1, chance: 50}]", "at most 1"),
    ("chances: [{that: at = 1, chance: 50%, within: 5}]", "% sign"),
    ("outcomes: [{expect: {at: 0}, within: 1%}]", "beside it"),
    ("state: [at], expect: {at: 0}", "chances"),
    ("seed: 1, chances: [{that: at = 1, chance: 1}]", "seed"),
    ("steps: [{steps: 0}], holds: at = 1", "from 1 to"),
    ("steps: [{steps: 2, do: {}}], holds: at = 1", 'unknown key "do"'),
    ("steps: [{}, {steps: 100000}], holds: at = 1", "from 1 to 100000 steps"),
])
def test_bad_cases(work, case, cause):
    assert cause in check(work, case, status=2)


def test_a_run_of_empty_steps_stands_for_as_many(work):
    case = check(work, "steps: [{steps: 2}, {}], chances: [{that: step = 2, chance: 8/9}]")
    assert case["exact"]
