"""`replay --infer`: logs that hold only what was seen."""

import itertools
import shlex
from xml.etree import ElementTree

import pytest

from duels import duel, import_log, watch, write_duel

STATES = ["STATE='whole'", "STATE=None"]


@pytest.fixture(autouse=True)
def game(work):
    write_duel(work)


def seen(games, *fields, moves=True):
    return [[{**({"choices": {"move": move}} if moves else {}),
              "outcome": {field: outcome[field] for field in fields}}
             for move, outcome in game] for game in games]


def hits(*foes):
    return [{"choices": {"move": "hit"}, "outcome": {"foe": foe}} for foe in foes]


def infer(work, engine, *flags, status=0):
    return work.json("replay", "log", "--infer", "-e", engine, *flags, status=status)


def verdicts(result):
    return [(game["verdict"], game["step"]) for game in result["games"]]


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("moves", [True, False])
def test_true_logs_are_possible_though_state_is_hidden(work, state, moves):
    import_log(work, seen(watch(20, poison=3), "foe", moves=moves))
    result = infer(work, duel(state, "POISON=3"))
    assert (result["possible"], result["impossible"], result["undecided"]) == (20, 0, 0)
    assert result["unlikely"] == []
    assert result["games"][3] == {"number": 3, "scenario": "duel/play#3", "verdict": "possible",
                                  "step": None}


def test_a_plain_replay_of_such_a_log_points_to_it(work):
    import_log(work, seen(watch(2), "foe"))
    assert "--infer" in work.run("replay", "log", "-e", duel(), status=1).stdout


@pytest.mark.parametrize("state", STATES)
def test_the_first_step_that_cannot_happen_is_named_with_the_nearest_that_can(work, state):
    import_log(work, [hits(28, 24), hits(28, 21, 20), hits(22, 14, 6, -2, -3)])
    result = infer(work, duel(state), status=1)
    assert verdicts(result) == [("possible", None), ("impossible", 1), ("impossible", 4)]
    nearest = [way["differs"] for way in result["games"][1]["nearest"]]
    assert sorted(way[0]["engine"] for way in nearest) == [20, 22, 24]
    assert nearest[0][0]["logged"] == 21 and nearest[0][0]["path"] == "foe"
    again = work.run(*shlex.split(result["games"][2]["again"])[1:], status=1).stdout
    assert "step 4 cannot happen" in again and "comes after the end" in again
    assert "0 of 1 game" in again


def test_gaps_ranges_and_other_patterns(work):
    within = {"outcome": {"foe": {"$between": [20, 22]}, "crit": {"$not": False}}}
    import_log(work, [[{}, None, {"choices": {"move": "rest"}}, within, {}],
                      [{}, {"outcome": {"foe": {"$between": [0, 13]}}}],
                      [{"outcome": {"me": {"$one-of": [11, 13]}, "mana": {"$absent": True}}}],
                      [*hits(22, 14, 6, -2), {}]])
    assert verdicts(infer(work, duel(), status=1)) == [
        ("possible", None), ("impossible", 1), ("possible", None), ("impossible", 4)]


def test_a_wrong_pattern_is_bad_input(work):
    import_log(work, [hits(28), [{}, {"outcome": {"foe": {"$betwen": [1, 2]}}}]])
    message = work.refused("replay", "log", "--infer", "-e", duel())
    assert "step 1 in game 1" in message and "$between" in message


def test_a_likely_slip_in_the_log_is_named(work):
    import_log(work, [[{"outcome": {"Foe": 28}}]])
    out = work.run("replay", "log", "--infer", "-e", duel(), status=1).stdout
    assert 'did you mean "foe"' in out
    work.refused("replay", "log", "--infer", "-e", duel(), "--ignore", "Foe")
    import_log(work, [[{"choices": {"moev": "hit"}}], [{"draws": [["damge", 1, 4, 1]]}],
                      [{"outcome": {"foe": "28"}}]])
    out = work.run("replay", "log", "--infer", "-e", duel(), status=1).stdout
    assert all(hint in out for hint in ('mean "move"', 'mean "damage"', "logged as text"))


def test_logged_draws_choices_options_and_rejections_must_be_met(work):
    def step(foe, *draws, **more):
        return [{"draws": list(draws), "outcome": {"foe": foe}, **more}]

    import_log(work, [step(26, ["damage", 1, 4, 2]), step(27, ["damage", 1, 4, 2]),
                      step(28, ["damage", 1, 6, 2]), step(30, ["damage", 1, 4, 2]),
                      step(30, choices={"move": "dance"}), step(30, choices={"mood": "calm"}),
                      step(30, options={"move": ["rest", "hit"]}),
                      step(30, options={"move": ["rest"]})])
    assert [verdict[0] for verdict, _ in verdicts(infer(work, duel(), status=1))] == [*"piiiiipi"]
    import_log(work, [[*hits(28), {"choices": {"move": move}}] for move in ("dance", "rest")],
               status="rejected")
    assert verdicts(infer(work, duel(), status=1)) == [("possible", None), ("impossible", 1)]


def test_a_state_that_is_not_whole_is_done_without(work):
    import_log(work, [hits(29, 17 + 5 - 1, 17)])
    result = infer(work, duel("STATE='partial'", "POISON=3"))
    assert "not whole" in result["notes"][0]


def test_a_step_that_is_too_wide_is_undecided_and_stops_git_bisect(work):
    import_log(work, [hits(970, 500)], given={"foe": 1000})
    engine = duel("DICE=12")
    result = infer(work, engine, "--effort", 0.1, status=1)
    assert verdicts(result) == [("undecided", 1)]
    assert "log what fell for crit, damage" in result["games"][0]["advice"]
    work.run("replay", "log", "--infer", "-e", engine, "--effort", 0.1, "--git-bisect", status=128)
    import_log(work, [hits(1)])
    work.run("replay", "log", "--infer", "-e", duel(), "--git-bisect", status=1)


def test_wide_steps_cost_few_runs(work):
    import_log(work, seen(watch(10, dice=12, foe=1000), "foe"), given={"foe": 1000})
    result = infer(work, duel("DICE=12"))
    assert result["engine_steps"] < 50 * result["logged_steps"]
    assert result["tested_steps"] < result["steps_with_odds"]


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("field", ["crit", "foe"])
def test_too_many_critical_hits_are_unlikely(work, state, field):
    import_log(work, seen(watch(80, crit=4), *{field, "foe"}))
    result = infer(work, duel(state), status=1)
    assert result["possible"] == 80
    [event] = [event for event in result["unlikely"] if event["field"] == field]
    assert abs(event["seen"] - event["expected"]) > 50
    assert infer(work, duel(state, "CRIT=4"))["unlikely"] == []


def test_an_unlogged_choice_has_no_chance(work):
    import_log(work, [[{"outcome": {"me": 10 + 3 * (i + 1)}} for i in range(10)]] * 30)
    assert infer(work, duel())["unlikely"] == []


def test_what_is_logged_only_when_it_happens_is_not_unlikely(work):
    games = watch(100)
    import_log(work, [[{"outcome": {"foe": o["foe"], **({"crit": True} if o["crit"] else {})},
                        "choices": {"move": move}} for move, o in game] for game in games])
    infer(work, duel())
    import_log(work, [[{"choices": {"move": move}} for move, _ in game[:-1]]
                      + seen([game], "foe")[0][-1:] for game in watch(100, foe=12)],
               given={"foe": 12})
    infer(work, duel())


def test_no_pass_on_nothing_on_a_crash_or_by_luck(work):
    import_log(work, [[{}, {}]])
    assert "nothing to follow" in work.refused("replay", "log", "--infer", "-e", duel())
    import_log(work, [[]], name="crash", status="crashed")
    work.refused("replay", "crash", "--infer", "-e", duel())
    import_log(work, seen(watch(5), "foe"))
    assert "own dice" in work.refused("replay", "log", "--infer", "-e", duel("OWN=True"))
    assert "fatal blow" in infer(work, duel("FATAL=4"), status=1)["problems"][0]["message"]
    import_log(work, [hits(27)])
    for _ in range(10):  # its fit may be found in any of several ways
        problems = infer(work, duel("FLAKY=1"), status=1)["problems"]
        assert "not deterministic" in problems[0]["message"]


def test_possible_games_are_kept_as_a_run_and_as_cases(work):
    import_log(work, [*seen(watch(4, poison=3), "foe", moves=False), hits(1)])
    engine = duel("POISON=3")
    flags = ("--accept", "found", "--save-cases", "cases.yaml")
    assert infer(work, engine, *flags, status=1)["accepted"]["traces"] == 4
    work.run("verify", "found")
    work.run("replay", "found", "-e", engine)
    work.run("replay", "found", "-e", duel("POISON=3", "BONUS=1"), status=1)
    assert "4 passed" in work.run("check", "cases.yaml", "-e", engine).stdout
    work.run("check", "cases.yaml", "-e", duel("POISON=3", "BONUS=1"), status=1)
    work.run("check", "cases.yaml", "-e", duel("POISON=3", "HEAL=4"))  # which was not logged
    before = (work.folder / "cases.yaml").read_text()
    infer(work, engine, *flags, "--replace", status=1)
    assert (work.folder / "cases.yaml").read_text() == before


def test_a_recorded_run_is_a_log_too(work):
    work.write("corpus.yaml", "{rule: duel, scenarios: [{id: e, count: 10, steps: 9}]}")
    work.run("record", "corpus.yaml", "-e", duel(), "--name", "log")
    infer(work, duel("PORT=True"), status=1)
    assert infer(work, duel("PORT=True"), "--ignore-draws")["possible"] == 10


def test_every_format_has_the_games_and_jobs_change_nothing(work):
    import_log(work, [hits(28, 21), *seen(watch(60, crit=5), "foe", "crit")])
    flags = ("--junit", "r.xml", "--markdown", "r.md", "--html", "r.html")
    assert infer(work, duel(), *flags, "-j", 1, status=1) == infer(work, duel(), "-j", 3, status=1)
    for name in ("r.xml", "r.md", "r.html"):
        text = (work.folder / name).read_text()
        assert "step 1 cannot happen" in text and "were expected" in text
    assert len(ElementTree.parse(work.folder / "r.xml").findall(".//testcase")) >= 62


def test_a_number_that_adds_up_is_tested_by_its_changes(work):
    blows = itertools.cycle([1, 2, 4, 4, 4, 7, 7, 7, 9, 10])  # its ends and halves are as expected
    foes = list(itertools.accumulate(itertools.islice(blows, 400), lambda foe, by: foe - by,
                                     initial=5000))
    import_log(work, [hits(*foes[1:])], given={"foe": 5000})
    [event] = infer(work, duel("SIDES=10", "CRIT=0"), status=1)["unlikely"]
    assert event["field"] == "foe"
