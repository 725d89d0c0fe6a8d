"""Games that are played by their own bots, or by weights."""

import functools
import json
import shlex
from fractions import Fraction

import pytest

from harness import PYTHON, ROOT
from histories import History
from kits import copy_python_kit

# Pig for two. Its arguments replace the settings. Each call of a bot adds a byte to a file.
PIG = """
import os, random, sys
from ruletrace_kit import serve
HOLD_AT, BUST, GOAL, BONUS, HOW = 8, 1, 20, 0, "bot"
FATAL = None
MERCY = 0
exec(";".join(sys.argv[1:]))
calls, games = open("calls", "ab", 0), []

def pig(given, play):
    scores, pot, turn = list(given.get("scores", [0, 0])), given.get("pot", 0), given.get("turn", 0)
    play.state(lambda: {"scores": scores, "pot": pot, "turn": turn})
    games.append(1)

    def bot(options):
        nonlocal pot
        calls.write(b".")
        if HOW == "meddles" and pot == 5:
            pot += 1
        if HOW == "fails" and pot > 6:
            raise KeyError("no such plan")
        if HOW == "dies" and pot > 6:
            os._exit(3)
        shift = {"rolls": lambda: play.roll("mood", -3, 3), "varies": lambda: random.randint(-4, 4),
                 "tires": lambda: -5 * (step > 5),
                 "remembers": lambda: len(games) % 3 * 3}.get(HOW, int)()
        return "hold" if pot >= HOLD_AT + shift or scores[turn] + pot >= GOAL else "roll"

    settled = {"weights": {"weights": [HOLD_AT / 10, 0.2]}, "even": {}}.get(HOW, {"bot": bot})
    for step, _ in enumerate(play.steps):
        if play.choose("move", ["roll", "hold"], **settled) == "hold":
            if FATAL and pot >= FATAL:
                os._exit(3)
            scores[turn] += pot + BONUS * (scores[turn] + pot >= GOAL) + MERCY * (pot == 0)
            pot, turn = 0, 1 - turn
        elif (die := play.roll("die", 1, 6)) <= BUST:
            pot, turn = 0, 1 - turn
        else:
            pot += die
        yield {"scores": scores, "pot": pot, "first": scores[0] >= GOAL}
        if max(scores) >= GOAL:
            return

serve("pig", {"pig": pig})
"""


def pig(*settings):
    return f"{PYTHON} -S pig.py {shlex.join(settings)}"


def how(way):
    return pig(f"HOW={way!r}")


def write_corpus(work, count=40, steps=100, **more):
    work.write("corpus.json", json.dumps(
        {"rule": "pig", **more, "scenarios": [{"id": "games", "count": count, "steps": steps}]}))


@pytest.fixture(autouse=True)
def game(work):
    copy_python_kit(work.folder)
    work.write("pig.py", PIG)
    write_corpus(work)


def calls(work):
    path = work.folder / "calls"
    count = path.stat().st_size
    path.unlink()
    return count


def diff(work, old, new, *flags, status):
    return work.json("diff", old, new, "corpus.json", *flags, status=status)


WAYS = [(pig(), pig("HOLD_AT=12")), (how("rolls"), pig()), (how("even"), pig()),
        (pig(), how("even")), (how("weights"), pig("HOW='weights'", "HOLD_AT=3"))]


@pytest.mark.parametrize("old, new", WAYS)
def test_a_changed_bot_is_no_changed_rule(work, old, new):
    assert diff(work, old, new, status=0)["scenarios"] == 40
    work.run("record", "corpus.json", "--name", "base", "-e", old)
    calls(work)
    work.run("replay", "base", "-e", new)
    work.run("diff", "run:base", new, "corpus.json")
    assert calls(work) == 0


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_diff_costs_little_more_than_the_bots_sample(work, jobs):
    work.run("diff", pig(), pig(), "corpus.json", "-j", jobs)
    agreeing = calls(work)
    [group] = diff(work, pig(), pig("BONUS=1", "HOLD_AT=3"), "-j", jobs, status=1)["groups"]
    assert group["count"] == 40 and len(group["example"]["steps"]) == 7
    differing = calls(work)
    work.run("record", "corpus.json", "--name", "base", "-e", pig())
    calls(work)
    games = map(json.loads, work.run("export", "base").stdout.splitlines())
    sample = sum(json.dumps(game).count('"outcome"') for game in games)
    assert sample <= agreeing <= 1.15 * sample and sample <= differing <= 1.15 * sample
    work.json(*shlex.split(group["again"])[1:], status=1)
    assert calls(work) == 0


@pytest.mark.parametrize("given", [{}, {"turn": {"$int": [0, 1]}}])
def test_a_move_that_no_bot_makes_is_compared_and_repeated_without_it(work, given):
    old, new = pig(), pig("MERCY=1")
    work.write("corpus.json", json.dumps({"rule": "pig", "scenarios": [
        {"id": "games", "count": 8, "steps": 4, "given": given}]}))
    [group] = diff(work, old, new, status=1)["groups"]
    calls(work)
    assert work.json(*shlex.split(group["again"])[1:], status=1)["differing"] == 1
    assert calls(work) == 0
    example = "--number", 0, "--example", '{"given": {}, "steps": [["9x", {}]]}'
    assert diff(work, old, new, *example, status=0)["problems"] == [] and calls(work) > 0


def test_saving_and_loading_needs_no_more_of_the_bot(work):
    write_corpus(work, always=[{"id": "pot", "holds": "pot >= 0"}])
    work.run("check", "corpus.json", "-e", pig(), "--only", "pot")
    sample = calls(work)
    assert "save-and-load" in work.run("check", "corpus.json", "-e", pig()).stdout
    assert calls(work) <= 1.1 * sample


def test_a_saved_case_needs_no_bot(work):
    diff(work, pig(), pig("BONUS=1"), "--save-cases", "cases.yaml", status=1)
    calls(work)
    work.run("check", "cases.yaml", "-e", pig())
    work.run("check", "cases.yaml", "-e", pig("BONUS=1"), status=1)
    assert calls(work) == 0


@pytest.mark.parametrize("old", [pig(), "run:base"])
def test_for_a_measure_each_bot_plays_for_itself_and_makes_no_group(work, old):
    write_corpus(work, count=300)
    work.run("record", "corpus.json", "--name", "base", "-e", pig())
    flags = "--measure", "step", "--within", 0.5
    result = diff(work, old, pig("HOLD_AT=2"), *flags, status=1)
    assert result["groups"] == [] and result["scenarios"] == 300
    assert result["measures"][0]["change"] > 1
    assert diff(work, old, pig("HOLD_AT=2", "BONUS=1"), *flags, status=1)["differing"] == 300
    crashed = diff(work, old, how("fails"), *flags, status=1)
    assert crashed["groups"] == [] and "with its own bots" in json.dumps(crashed["problems"])


COMMANDS = {"diff": lambda engine: ["diff", engine, engine, "corpus.json"],
            "record": lambda engine: ["record", "corpus.json", "--name", "base", "-e", engine],
            "check": lambda engine: ["check", "corpus.json", "-e", engine, "--only", "pot"],
            "doctor": lambda engine: ["doctor", "corpus.json", "-e", engine, "-j", 2]}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("way, words", [
    ("varies", ["a bot of", "is not deterministic", "PYTHONHASHSEED"]),
    ("remembers", ["a bot of", "is not deterministic", "remembers"]),
    ("meddles", ["a bot of", "changes the game", "a copy of the game"])])
def test_what_is_wrong_with_a_bot_is_named(work, command, way, words):
    write_corpus(work, count=128, always=[{"id": "pot", "holds": "pot >= 0"}])
    done = work.run(*COMMANDS[command](how(way)), status=1)
    said = " ".join((done.stdout + done.stderr).split())
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize("way", ["bot", "weights"])
def test_rules_that_vary_by_process_are_not_put_down_to_a_bot(work, way):
    """Every third process is odd, which looks like a game with its bot and twice without."""
    write_corpus(work, count=4)
    odd = ("starts = open('starts', 'ab', 0); starts.write(b'.')",
           "n = starts.tell(); BUST += n == 1 or (2 < n < 15 and n % 3 == PHASE)")
    for phase in range(3):
        work.write("starts", b"")
        done = work.run("record", "corpus.json", "-j", 1, "--recheck", "all",
                        "-e", pig(f"HOW={way!r}", f"PHASE={phase}", *odd), status=1)
        assert "is not deterministic" in done.stderr and "a bot of" not in done.stderr


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("way, fault", [("varies", "is not deterministic"),
                                        ("meddles", "changes the game")])
def test_a_measure_needs_sound_bots_on_both_sides(work, side, way, fault):
    sides = [pig(), pig()]
    sides[side] = how(way)
    [problem] = diff(work, *sides, "--measure", "step", "--within", 100, status=1)["problems"]
    assert f"a bot of `{how(way)}` {fault}, so the measures may mean nothing" in (
        problem["message"])


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("way", ["bot", "rolls", "weights"])
def test_a_sound_bot_passes(work, command, way):
    write_corpus(work, always=[{"id": "pot", "holds": "pot >= 0"}])
    work.run(*COMMANDS[command](how(way)))


@pytest.mark.parametrize("way", ["fails", "dies"])
def test_a_bot_that_crashes_is_a_crash_and_not_chance(work, way):
    write_corpus(work, count=6)
    result = diff(work, how(way), how(way), "-j", 1, status=1)
    assert result["problems"] == [] and result["groups"] + result["shared_faults"]


def test_the_moves_that_a_dying_process_loses_are_found_again(work):
    write_corpus(work, count=5)
    flags = "--effort", 0.01, "-j", 1
    same = diff(work, pig("FATAL=12"), pig("FATAL=12", "HOLD_AT=2"), *flags, status=1)
    assert same["problems"] == same["groups"] == [] and same["shared_faults"]
    mended = diff(work, pig("FATAL=12"), pig("HOLD_AT=2"), *flags, status=1)
    assert mended["problems"] == [] and len(mended["groups"]) == 1


def first_wins(steps, chance_to_roll):
    """Within so many steps, by a plain dynamic programme."""
    @functools.cache
    def value(scores, pot, turn, left):
        if max(scores) >= 10 or left == 0:
            return Fraction(scores[0] >= 10)
        banked = tuple(score + pot * (i == turn) for i, score in enumerate(scores))
        rolled = value(scores, 0, 1 - turn, left - 1) + sum(
            value(scores, pot + die, turn, left - 1) for die in range(2, 7))
        rolls = chance_to_roll(scores[turn], pot)
        return rolls * rolled / 6 + (1 - rolls) * value(banked, 0, 1 - turn, left - 1)
    return value((0, 0), 0, 0, steps)


def odds(work, way, steps):
    return work.json("odds", "pig", "-e", pig(f"HOW={way!r}", "GOAL=10", "HOLD_AT=6"),
                     "--steps", steps, "--of", "first")


@pytest.mark.parametrize("way, steps, chance_to_roll", [
    ("bot", 5, lambda score, pot: int(pot < 6 and score + pot < 10)),
    ("bot", 30, lambda score, pot: int(pot < 6 and score + pot < 10)),
    ("weights", 4, lambda score, pot: Fraction(3, 4)),
    ("weights", 9, lambda score, pot: Fraction(3, 4))])
def test_the_odds_of_a_fixed_strategy_are_exact(work, way, steps, chance_to_roll):
    assert str(first_wins(steps, chance_to_roll)) in json.dumps(odds(work, way, steps))


def test_a_bot_that_goes_by_more_than_the_state_gets_no_exact_odds(work):
    done = work.run("odds", "pig", "-e", pig("HOW='tires'", "GOAL=10"), "--steps", 30,
                    "--of", "first", status=1)
    assert "a bot goes by something that the state lacks" in done.stderr


def test_a_bot_that_changes_the_game_gets_no_exact_odds(work):
    done = work.run("odds", "pig", "-e", how("meddles"), "--given", "{pot: 5}", "--of", "pot",
                    status=1)
    assert "a bot changes the game" in done.stderr


def test_a_bot_that_rolls_is_sampled(work):
    assert "a bot rolls dice of its own" in json.dumps(odds(work, "rolls", 12))


def test_exploring_starts_from_the_bots_games(work):
    write_corpus(work, count=1, steps=150, sometimes=[{"id": "end", "holds": "first and pot = 0"}])
    engine = pig("GOAL=200", "HOLD_AT=20")
    work.run("check", "corpus.json", "-e", engine, "--only", "end", "--explore", 3000, "--seed", 1)
    work.run("check", "corpus.json", "-e", f"{engine} 'HOW=\"even\"'", "--only", "end", status=1)


def history_of(work, code, games, edits):
    kit = (ROOT / "kits/python/ruletrace_kit.py").read_text()
    code = code.replace('open("calls"', 'open(os.devnull')
    history = History(work, files={"pig.py": code, "ruletrace_kit.py": kit})
    work.write("corpus.yaml",
               f"{{rule: pig, scenarios: [{{id: games, count: {games}, steps: 100}}]}}")
    history.commit("start")
    for subject, old, new in edits:
        history.idle(2)
        code = code.replace(old, new)
        history.commit(subject, files={"pig.py": code})
    history.idle(2)
    return history


def test_bisect_blames_no_bot_that_merely_avoids_a_crash(work):
    history = history_of(work, PIG.replace("FATAL = None", "FATAL = 12"), 3,
                         [("timid bot", "= 8, 1", "= 2, 1"), ("mend", "FATAL = 12", "FATAL = 0")])
    result = history.bisect("start", "--effort", 0.01, toy=("-e", f"{PYTHON} -S pig.py"))
    assert history.blamed(result) == ["mend"]


@pytest.mark.parametrize("flags, blamed", [
    ([], ["bonus"]), (["--measure", "step", "--within", 1], ["timid bot"])])
def test_bisect_blames_a_bot_only_for_a_measure(work, flags, blamed):
    history = history_of(work, PIG, 300, [("timid bot", "= 8, 1, 20, 0", "= 2, 1, 20, 0"),
                                          ("bonus", "= 2, 1, 20, 0", "= 2, 1, 20, 1")])
    for _ in range(2):  # the second time, with what was remembered
        result = history.bisect("start", *flags, toy=("-e", f"{PYTHON} -S -B pig.py"))
        assert history.blamed(result) == blamed
