"""`diff --by-odds` and `bisect --by-odds`: builds whose dice cannot match."""

import shlex
import textwrap

import pytest

from duels import DUEL, duel, write_duel
from harness import PYTHON, PYTHON_KIT
from histories import History

STATES = ["STATE='whole'", "STATE=None"]
CORPUS = "{rule: duel, scenarios: [{id: e, count: %d, steps: %d, given: {foe: %d}}]}"


@pytest.fixture(autouse=True)
def game(work):
    write_duel(work)
    work.write("corpus.yaml", CORPUS % (30, 14, 24))


def by_odds(work, old, new, *flags, status):
    return work.json("diff", duel(*old), duel("PORT=True", *new), "corpus.yaml", "--by-odds",
                     *flags, status=status)


def rows(group):
    return [(row["field"], row["value"], row["old"], row["new"]) for row in group["odds"]]


@pytest.mark.parametrize("old, new", [STATES, STATES[:1] * 2, STATES[1:] * 2])
def test_a_right_port_passes_whatever_it_saves(work, old, new):
    work.write("corpus.yaml", CORPUS % (10, 6, 24))
    result = by_odds(work, [old, "POISON=3"], [new, "POISON=3"], status=0)
    assert result["scenarios"] == 10 and result["followed"]["steps"] >= 50
    assert result["followed"]["sampled"] == 0


def test_a_plain_diff_of_it_fails_and_points_to_the_option(work):
    out = work.run("diff", duel(), duel("PORT=True"), "corpus.yaml", status=1).stdout
    assert "--by-odds" in out
    assert "--by-odds" not in work.run("diff", duel(), duel("HEAL=4"), "corpus.yaml",
                                       status=1).stdout


@pytest.mark.parametrize("state", STATES)
def test_a_wrong_chance_has_its_condition_and_its_odds(work, state):
    [group] = by_odds(work, [state], [state, "LOW_CRIT=3"], status=1)["groups"]
    assert group["kind"] == "odds" and group["fields"] == ["crit", "foe"]
    assert rows(group)[0] == ("crit", True, "1/10", "3/10")
    assert "before.foe <= 14" in group["condition"]["text"]
    example = group["example"]
    assert example["old"][:-1] == example["new"][:-1] and example["old"][-1] != example["new"][-1]
    [again] = work.json(*shlex.split(group["again"])[1:], status=1)["groups"]
    assert rows(again) == rows(group)


@pytest.mark.parametrize("state", STATES)
def test_a_wrong_chance_of_what_is_hidden_shows_a_step_later(work, state):
    work.write("corpus.yaml", CORPUS % (10, 4, 24))
    groups = by_odds(work, [state, "POISON=3"], [state, "POISON=4"], status=1)["groups"]
    assert min(group["example"]["step"] for group in groups) == 1


def test_a_state_that_is_not_whole_hides_nothing_and_invents_nothing(work):
    work.write("corpus.yaml", CORPUS % (10, 4, 24))
    both = ["STATE='partial'", "POISON=3"]
    assert "not whole" in by_odds(work, ["POISON=3"], both, status=0)["notes"][0]
    by_odds(work, both, ["STATE='partial'", "POISON=4"], status=1)


def test_other_moves_endings_and_crashes(work):
    kinds = {"MOVES=['hit','rest','wait']": "moves", "ENDS_AT=5": "outcome", "FATAL=4": "crash"}
    for setting, kind in kinds.items():
        assert kind in [g["kind"] for g in by_odds(work, [], [setting], status=1)["groups"]]


@pytest.mark.parametrize("state", STATES)
def test_wide_steps_are_sampled(work, state):
    work.write("corpus.yaml", CORPUS % (8, 3, 1000))
    wide = [state, "DICE=12", "POISON=3"]
    flags = ("--effort", 0.05, "--hunt", 0)
    assert by_odds(work, wide, wide, *flags, status=0)["followed"]["sampled"] > 5
    group = by_odds(work, wide, [*wide, "CRIT=3"], *flags, status=1)["groups"][0]
    assert group["kind"] == "odds" and group["odds"][0]["samples"] >= 512
    assert "had to be sampled" in work.run(*shlex.split(group["again"])[1:], status=1).stdout


def test_a_boundary_that_no_game_meets_is_found(work):
    for name, test, label in (("a", ">=", "x"), ("b", ">", "y")):
        work.write(f"{name}.py", f"""
            from ruletrace_kit import serve
            serve("r", {{"r": lambda given, play: {{
                "rich": given["gold"] {test} 5000, "die": play.roll("{label}", 1, 2)}}}})
            """)
    work.write("r.yaml", "{rule: r, scenarios: [{id: e, count: 20, given: "
                         "{gold: {$int: [0, 99999]}}}]}")
    [group] = work.json("diff", f"{PYTHON} a.py", f"{PYTHON} b.py", "r.yaml", "--by-odds",
                        status=1)["groups"]
    assert group["count"] == 0 and group["example"]["given"] == {"gold": 5000}


def allow(work, *entries):
    work.write("allow.yaml", "allow:\n" + "".join(
        f"  - {{rule: duel, reason: meant, {entry}}}\n" for entry in entries))
    return "--allow", "allow.yaml"


@pytest.mark.parametrize("change, entry", [
    ("LOW_CRIT=3", "fields: [crit, foe], when: before.foe < 15"),
    ("HEAL=4", "fields: me"),
    ("HEAL=4", "fields: me, when: do.move = \"rest\""),
    ("MOVES=['hit','rest','wait']", "moves: move"),
    ("ENDS_AT=5", "endings: true"),
])
def test_a_declared_change_passes_and_hides_no_other(work, change, entry):
    flags = allow(work, entry)
    assert by_odds(work, [], [change], *flags, status=0)["declared"] > 0
    assert by_odds(work, [], [change, "BONUS=1"], *flags, status=1)["groups"]
    assert "matches nothing" in by_odds(work, [], [], *flags, status=1)["problems"][0]["message"]


def test_a_declared_draw_may_have_another_chance_and_no_other_effect(work):
    command = ("corpus.yaml", "--by-odds", *allow(work, "draws: crit"))
    work.run("diff", duel(), duel("CRIT=2"), *command)
    work.run("diff", duel(), duel("CRIT=2", "BONUS=1"), *command, status=1)


def test_after_a_declared_step_both_go_on_from_the_old_state_or_the_rest_is_unjudged(work):
    entry = 'fields: me, when: do.move = "rest"'
    work.write("corpus.yaml", "{rule: duel, scenarios: [{id: e, count: 20, given: {foe: 18}, "
                              "steps: [{move: rest}, {move: hit}, {move: hit}, {move: hit}]}]}")
    [group] = by_odds(work, [], ["HEAL=4", "LOW_CRIT=3"], *allow(work, entry), status=1)["groups"]
    assert group["example"]["resumed_at"] == 1
    stateless = ["STATE=None", "HEAL=4"]
    assert by_odds(work, [], stateless, *allow(work, entry), status=1)["unjudged"] == 20
    by_odds(work, [], stateless, *allow(work, entry + ", rest: unjudged"), status=0)


def test_what_cannot_be_compared_is_refused(work):
    assert "own dice" in work.refused("diff", duel(), duel("OWN=True"), "corpus.yaml", "--by-odds")
    work.run("record", "corpus.yaml", "-e", duel(), "--name", "base")
    assert "--infer" in work.refused("diff", "run:base", duel(), "--by-odds")
    assert "no field" in work.refused("diff", duel(), duel(), "corpus.yaml", "--by-odds",
                                      "--ignore", "*")
    assert by_odds(work, [], ["FLAKY=1"], status=1)["ok"] is False


def test_every_format_has_the_odds_and_jobs_change_nothing(work):
    flags = ("--junit", "r.xml", "--markdown", "r.md", "--html", "r.html")
    assert (by_odds(work, [], ["LOW_CRIT=3"], *flags, "-j", 1, status=1)
            == by_odds(work, [], ["LOW_CRIT=3"], "-j", 3, status=1))
    for name in ("r.xml", "r.md", "r.html"):
        text = (work.folder / name).read_text()
        assert "3/10" in text and "compared the odds of" in text


def history_of(work, *edits):
    source = DUEL
    history = History(work, files={
        "ruletrace_kit.py": PYTHON_KIT.read_text(), "duel.py": source,
        "ruletrace.yaml": f"engines:\n  duel: {duel()}\ncorpus: [../corpus.yaml]\n"
                          "sources: [duel.py]\n"})
    work.write("corpus.yaml", CORPUS % (20, 12, 24))
    history.commit("start")
    for subject, before, after in edits:
        assert before in source
        source = source.replace(before, after)
        history.commit(subject, files={"duel.py": source})
        history.idle(1)
    return history


RENAME = ("rename", 'play.roll("damage"', 'play.roll("harm"')
CHANGE = ("change", 'play.chance("crit", odds, 10)', 'play.chance("crit", odds + (foe < 15), 10)')
RENAME_AGAIN = ("rename again", '"harm"', '"blow"')


@pytest.mark.slow
@pytest.mark.plain_build
def test_a_revision_is_a_side_and_its_lines_are_named(work):
    history = history_of(work, RENAME, CHANGE)
    start, renamed = (f"git:{history.id(subject)}" for subject in ("start", "rename"))
    history.run("diff", start, renamed, status=1)
    out = history.run("diff", start, renamed, "--by-odds", "--require-reached").stdout
    assert "ran and agree" in out
    out = history.run("diff", renamed, "--by-odds", status=1).stdout
    assert "odds + (foe < 15)" in out and "1/10 -> 1/5" in out


@pytest.mark.slow
@pytest.mark.plain_build
def test_bisect_blames_only_the_commit_that_changed_the_odds(work):
    history = history_of(work, RENAME, CHANGE, RENAME_AGAIN)
    result = history.bisect("start", "--by-odds", toy=())
    assert history.blamed(result) == ["change"]
    assert result["changes"][0]["groups"][0]["kind"] == "odds"
    assert sum("same odds" in note for note in result["notes"]) == 2
    assert history.bisect("change", "--by-odds", toy=(), status=1)["verdict"] == "ends-agree"


@pytest.mark.slow
@pytest.mark.plain_build
def test_bisect_does_not_blame_other_dice_for_an_old_crash(work):
    history = history_of(work, ("crash", "0, None, 0", "0, 4, 0"), RENAME)
    result = history.bisect("crash", "--by-odds", "--count", 4, "--effort", 0.01, toy=(), status=1)
    assert result["verdict"] == "inconclusive" and result["changes"] == []


def rules(work, old, new, steps=1):
    """Two engines from the bodies of their rules, and a corpus."""
    work.write("r.yaml", f"{{rule: r, scenarios: [{{id: e, count: 4, steps: {steps}}}]}}")
    for name, body in (("a", old), ("b", new)):
        lines = textwrap.indent(textwrap.dedent(body), "    ")
        work.write(f"{name}.py", "from ruletrace_kit import serve\n"
                                 f"def r(given, play):\n{lines}\nserve('r', {{'r': r}})")
    return "diff", f"{PYTHON} a.py", f"{PYTHON} b.py", "r.yaml", "--by-odds"


def test_a_chance_that_is_rounded_is_the_same_and_a_tiny_one_that_doubles_is_not(work):
    pick, rare = "return {'i': play.pick('i', [%s])}", "return {'i': play.chance('i', %d, 10**12)}"
    work.run(*rules(work, pick % "1, 2", pick % "1/3, 2/3"))
    work.run(*rules(work, rare % 1, rare % 2), status=1)


def test_endless_rolls_are_not_called_exact(work):
    body = "n = 0\nwhile play.chance('more', 1, 6): n += 1\nreturn {'n': n}"
    assert work.json(*rules(work, body, body))["followed"]["partial"] == 4


def test_a_wrong_roll_after_a_choice_is_not_taken_for_other_moves(work):
    body = """
        dice = [play.roll("die", 1, 6) for _ in range(6)]
        keep = play.choose("keep", dice[:2])
        return {"sum": keep + play.roll("again", 1, %d)}"""
    groups = work.json(*rules(work, body % 6, body % 3), "--effort", 0.1, status=1)["groups"]
    assert [group["kind"] for group in groups] == ["odds"]


def test_a_state_that_hides_a_rare_difference_is_found_out(work):
    body = """
        streak = 0
        play.state(lambda: {})
        for _ in play.steps:
            streak = streak + 1 if play.chance("win", 1, 2) else 0
            yield {"won": streak > 0, "bonus": streak >= %d}"""
    work.run(*rules(work, body % 3, body % 4, steps=8), status=1)


def test_a_state_that_makes_a_step_wide_is_found_out_too(work):
    body = """
        play.state(lambda: {"loaded": True})
        for _ in play.steps:
            yield {"sum": sum(play.roll("%s", 1, 6) for _ in range(12 if given else 1))}"""
    assert "not whole" in work.json(*rules(work, body % "a", body % "b", steps=2))["notes"][0]


def test_a_shuffle_is_held_to_cards_that_are_picked_as_they_are_dealt(work):
    shuffled = """
        deck = list(range(%d))
        for i in range(len(deck) - 1, 0, -1):
            k = play.roll("shuffle", 0, i)
            deck[i], deck[k] = deck[k], deck[i]
        for _ in play.steps:
            yield {"card": deck.pop()}"""
    picked = """
        deck = list(range(%d))
        for _ in play.steps:
            yield {"card": deck.%s(play.roll("card", 0, len(deck) - 1))}"""
    for cards in (4, 9):
        work.run(*rules(work, shuffled % cards, picked % (cards, "pop"), steps=2))
        put_back = rules(work, shuffled % cards, picked % (cards, "__getitem__"), steps=2)
        assert work.json(*put_back, status=1)["groups"][0]["fields"] == ["card"]


def test_hidden_state_that_can_never_be_tested_does_not_pass(work):
    body = """
        luck = play.roll("%s", 0, %d) %% 2
        for step, _ in enumerate(play.steps):
            yield {"id": play.roll("id", 1, 10**9),
                   "gold": step > 0 and play.chance("gold", 1 + 2 * luck, 4)}"""
    command = rules(work, body % ("luck", 1), body % ("x", 3), steps=3)
    result = work.json(*command, "--count", 8, "--effort", 0.2, status=1)
    assert not result["groups"] and "hidden states" in result["problems"][0]["message"]
