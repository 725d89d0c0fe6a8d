"""A seed that repeats across steps is state that no save holds, so no command goes on from one."""

import pytest

from kits import python_engine

# In a game that repeats its seed, every step rolls what the first did.
GAME = """
    import random
    patch_random()
    x = given.get("x", 0)
    play.state(lambda: {"x": x, "repeats": given["repeats"]})
    for _ in play.steps:
        if given["repeats"]:
            random.seed(7)
        x += random.randint(1, 3)
        yield {"x": x, "y": BONUS * (x < 4)}
"""
WHY = "it seeds its generator again with a seed of an earlier step"


def engine(work, name="game", bonus=1):
    return python_engine(work, name, GAME.replace("BONUS", str(bonus)))


def corpus(work, repeats, more=""):
    entry = f"{{id: e, count: 10, steps: 4, given: {{repeats: {repeats}}}}}"
    return work.write("corpus.yaml", f"rule: r\nscenarios: [{entry}]\n{more}").name


def test_save_and_load_is_skipped(work):
    games = corpus(work, "true", "always: [{id: p, holds: x > 0}]")
    cases = {case["case"]: case for case in work.json("check", games, "-e", engine(work))["cases"]}
    assert cases["r/p"]["status"] == "passed"
    assert cases["r/save-and-load"]["status"] == "skipped"
    assert WHY in cases["r/save-and-load"]["message"]


def test_a_check_with_nothing_else_does_not_pass(work):
    assert WHY in work.refused("check", corpus(work, "true"), "-e", engine(work))


def test_the_other_games_are_still_loaded(work):
    [case] = work.json("check", corpus(work, "{$one-of: [true, false]}"),
                       "-e", engine(work))["cases"]
    assert case["status"] == "passed" and case["held"] > 0 and WHY in case["message"]


def test_doctor_leaves_loading_untested(work):
    said = work.run("doctor", corpus(work, "true"), "-e", engine(work)).stdout
    [line] = [line for line in said.splitlines() if "loading states" in line]
    assert "untested" in line and WHY in line


@pytest.mark.parametrize("state", [[], ["--state", "x"]])
def test_odds_merge_no_states(work, state):
    result = work.json("odds", "r", "-e", engine(work), "--given", "repeats: true", "--steps", 3,
                       "--of", "x", *state)
    assert {row["value"]: row["chance"] for row in result["of"][0]["values"]} == {
        3: "1/3", 6: "1/3", 9: "1/3"}
    assert result["exact"] and not result.get("states") and WHY in " ".join(result["notes"])


@pytest.mark.parametrize("repeats, chance, status", [
    ("true", "1/3", 0), ("true", "1/27", 1), ("false", "1/27", 0)])
def test_chances_are_those_of_whole_games(work, repeats, chance, status):
    work.write("cases.yaml", f"""
        rule: r
        cases:
          - {{id: a, given: {{repeats: {repeats}}}, steps: 3,
             chances: [{{that: x = 9, chance: {chance}}}]}}
    """)
    [case] = work.json("check", "cases.yaml", "-e", engine(work), status=status)["cases"]
    assert case["exact"]


@pytest.mark.parametrize("repeats, rest, status", [
    ("true", "", 1), ("true", ", rest: unjudged", 0), ("false", "", 0)])
def test_what_follows_a_declared_change_is_unjudged(work, repeats, rest, status):
    work.write("allow.yaml", f"allow: [{{rule: r, fields: y, when: x < 4, reason: Patch{rest}}}]")
    result = work.json("diff", engine(work, "old"), engine(work, "new", 2), corpus(work, repeats),
                       "--allow", "allow.yaml", "--hunt", 0, status=status)
    assert not result["groups"] and bool(result.get("unjudged")) == (repeats == "true")
    assert not status or "no state can hold the game" in result["problems"][0]["message"]
