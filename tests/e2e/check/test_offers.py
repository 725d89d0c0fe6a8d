"""`offers`: what a case says about the legal moves of a step."""

import pytest

from builds import changed
from kits import python_engine
from puppet import corpus

GAME = """
    for step, _ in enumerate(play.steps):
        moves = ["rest", "road (2,9)", [2, 9]] + ["castle"] * (given.get("gold", 0) + step > 1)
        if given.get("lucky") and play.chance("luck", 1, 4):
            moves.append("fly")
        yield {"did": None if given.get("idle") else play.choose("move", moves)}
        if step == 2:
            return
"""
NO_CASTLE = "{move: {$not: {$contains: castle}}}"
FORMATS = "--html", "out.html", "--junit", "out.xml", "--markdown", "out.md"


@pytest.fixture
def game(work):
    return "-e", python_engine(work, "old", GAME), "-j", 1


def write(work, *cases):
    work.write("g.yaml", "rule: r\ncases:\n" + "".join(
        f"  - {{id: c{number}, {case}}}\n" for number, case in enumerate(cases)))
    return "g.yaml"


def test_claims_that_hold(work, game):
    cases = (f"offers: {NO_CASTLE}", "steps: 3, offers: {move: {$contains: castle}}",
             f"steps: [{{offers: {NO_CASTLE}}}, {{}}, {{offers: {{move: {{$contains: castle}}}}}}]",
             f"steps: [{{do: {{move: castle}}, rejected: true, offers: {NO_CASTLE}}}]",
             "offers: {move: {$unordered: ['road (2,9)', [2, 9], rest]}}",
             "offers: {move: {$not: {$contains: {$literal: 'road (2, 9)'}}}}",
             "holds: 'length(options.move) = 3'")
    result = work.json("check", write(work, *cases), *game)
    assert [case["status"] for case in result["cases"]] == ["passed"] * len(cases)


def test_claims_that_fail_say_why_in_every_format(work, game):
    failures = {
        f"given: {{gold: 2}}, offers: {NO_CASTLE}": "offers.move: expected {$not:",
        "given: {lucky: true}, offers: {move: {$not: {$contains: fly}}}": "is on offer",
        "offers: {move: {$contains: reset}}": "the nearest options are",
        "offers: {move: ['road (2,9)', [2, 9], rest]}": "$unordered takes any order",
        "offers: {move: [rest]}": "the engine gains",
        "offers: {mvoe: {$not: {$contains: castle}}}": "the step asked move",
        f"given: {{idle: true}}, offers: {NO_CASTLE}": "the step asked none",
        f"steps: 5, offers: {NO_CASTLE}": "the game ended before this step",
        "offers: {move: {$not: {$contains: 'road (2, 9)'}}}": "differs only in spaces"}
    result = work.json("check", write(work, *failures), *game, *FORMATS, status=1)
    for case, said in zip(result["cases"], failures.values()):
        assert case["status"] == "failed" and said in case["message"]
    for name in FORMATS[1::2]:
        assert "offers.mvoe: no such choice was asked" in (work.folder / name).read_text()


@pytest.mark.parametrize("case, said", [
    ("offers: {}", "offers must be a map"), ("offers: {$not: {move: [a]}}", "offers must be a map"),
    ("offers: {move: castle}", "are a list"), ("offers: {mvoe: {$absent: true}}", "misspelt"),
    ("offers: {mvoe: {$not: {$absent: false}}}", "misspelt"),
    ("steps: [{rejected: true}, {offers: {move: [a]}}]", "follows a rejected one"),
    ("steps: [{rejected: true}, {}], offers: {move: [a]}", "follows a rejected one")])
def test_a_claim_that_could_not_fail_or_pass_is_refused(work, game, case, said):
    message = work.refused("check", write(work, case), *game)
    assert "g.yaml:3:" in message and said in message


def test_update_rewrites_the_options_but_no_name(work, game):
    write(work, "basis: recorded, steps: 3, offers: {move: [rest]}",
          "basis: recorded, offers: {mvoe: [rest]}")
    work.run("check", "g.yaml", *game, "--update", status=1)
    assert "castle" in (work.folder / "g.yaml").read_text()
    result = work.json("check", "g.yaml", *game, status=1)
    assert [case["status"] for case in result["cases"]] == ["passed", "failed"]


def test_a_table_may_have_only_offers(work, game):
    work.write("r.csv", """
        basis,given.gold,offers.move
        recorded,2,{$contains: castle}
        recorded,0,{$contains: castle}
    """)
    result = work.json("check", "r.csv", *game, status=1)
    assert [case["status"] for case in result["cases"]] == ["passed", "failed"]
    work.run("check", "r.csv", *game, "--update")
    work.run("check", "r.csv", *game)


@pytest.mark.parametrize("old, new, claim", [
    ("step > 1", "step > 0", "{$not: {$contains: castle}}"),
    ("step > 1", "step > 5", "{$contains: castle}"),
    ('"fly")', '"fly"); moves.append("Rest")', "{$not: {$contains: {$literal: Rest}}}"),
    ("[2, 9]]", "[2, 9], {'to': 1}]", "offers: {move: [")])
def test_a_case_saved_from_changed_moves_fails_on_the_other_build(work, game, old, new, claim):
    other = python_engine(work, "new", changed(GAME, old, new))
    games = corpus(work, "id: a, count: 20, steps: 3, given: {lucky: true}")
    work.run("diff", game[1], other, games, "-j", 1, "--save-cases", "saved.yaml", status=1)
    assert claim in (work.folder / "saved.yaml").read_text()
    work.run("check", "saved.yaml", *game)
    assert "offers.move" in work.run("check", "saved.yaml", "-e", other, status=1).stdout
