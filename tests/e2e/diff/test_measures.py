"""--measure and --within, in `diff` and `replay`."""

import re
import shlex
import xml.etree.ElementTree as ET

import pytest

from builds import Builds, changed
from kits import python_engine
from puppet import corpus

COIN = 'out["won"] = chance("luck", 50, 100)'
LOADED = changed(COIN, "50,", "80,")
OTHER_DICE = changed(COIN, "luck", "fate")
WON = "--measure", "won"
REPORTS = "--html", "out.html", "--junit", "out.xml", "--markdown", "out.md", "--annotations"


def reports(work):
    return [(work.folder / name).read_text() for name in REPORTS[1::2]]


def coins(work, new, count=400, more=""):
    return Builds(work, COIN, new, f"count: {count}{more}")


def measure(builds, *flags, status=1):
    [only] = builds.diff(*WON, *flags, status=status)["measures"]
    return only


def test_the_means_are_those_of_the_last_steps(work):
    walk = 'out["at"] = state["at"] = state.get("at", 0) + roll("stride", 1, 6)'
    builds = Builds(work, walk, changed(walk, "1, 6", "1, 8"), "count: 12, steps: 300")
    means = []
    for name in "old", "new":
        work.run("record", builds.corpus, "-e", getattr(builds, name), "--db", f"{name}.db")
        means += work.sql("SELECT avg(json_extract(outcome, '$.at')) FROM steps WHERE step = 299",
                          db=f"{name}.db")[0]
    at, steps = builds.diff("--measure", "at", "--measure", "step + 1", "--within", 150)["measures"]
    assert [at["old"], at["new"], at["change"]] == pytest.approx([*means, means[1] - means[0]])
    assert at["interval"][0] < 300 < at["interval"][1]
    assert (steps["expression"], steps["new"], steps["verdict"]) == ("step + 1", 300, "within")


def test_without_a_limit_the_exit_status_is_that_of_the_traces(work):
    assert "verdict" not in measure(coins(work, OTHER_DICE, 20))
    assert measure(coins(work, COIN, 20), status=0)["change"] == 0


def test_a_limit_that_no_rate_can_exceed_does_not_let_a_change_through(work):
    assert "is a % sign missing?" in coins(work, LOADED, 20).text(*WON, "--within", 5)


def test_other_dice_pass_only_with_games_enough(work):
    few = measure(coins(work, OTHER_DICE, 50), "--within", "10%")
    assert few["verdict"] == "too-few-games" and few["within"] == 0.1
    assert f"too few games to tell, about {few['needed']} needed" in coins(
        work, OTHER_DICE, 50).text(*WON, "--within", 0.1)
    result = coins(work, OTHER_DICE, few["needed"]).diff(*WON, "--within", "1/10", status=0)
    assert result["differing"] == few["needed"] and result["groups"][0]["tolerated"]


def test_each_measure_may_have_its_own_limit_and_all_are_corrected(work):
    builds = coins(work, LOADED)
    alone = measure(builds, "--within", 0.5, status=0)
    both = builds.diff(*WON, "--within", 0.5, "--measure", "not won", "--within", 0.1)["measures"]
    assert [each["verdict"] for each in both] == ["within", "changed"]
    assert both[0]["interval"][0] < alone["interval"][0] < 0.3
    assert both[0]["interval"][1] > alone["interval"][1] > 0.3


def test_an_event_that_was_never_seen_has_an_interval(work):
    never = 'out["won"] = False'
    found = measure(Builds(work, never, never, "count: 100"), "--within", "1%")
    bound = 1 - 0.025 ** (1 / 100)
    assert found["interval"] == pytest.approx([-bound, bound], rel=0.01)
    assert found["verdict"] == "too-few-games"


@pytest.mark.slow
@pytest.mark.parametrize("fault, kind", [("raise Rejected('no')", "rejection"),
                                         ("raise Failed('bug')", "crash")])
@pytest.mark.parametrize("allow", [False, True])
def test_a_fault_behind_a_tolerated_difference_fails(work, fault, kind, allow):
    new = f'{OTHER_DICE}\nif g["x"] == 7 and len(game.played) == 3: {fault}'
    builds = Builds(work, COIN, new, "given: {x: {$each: [5, 6, 7]}}, count: 20, steps: 4")
    work.write("allow.yaml", "allow: [{rule: r, reason: Dice., fields: won, draws: [luck, fate]}]")
    result = builds.diff(*WON, "--within", 0.9, *["--allow", "allow.yaml"] * allow)
    [group] = [group for group in result["groups"] if not group.get("tolerated")]
    assert (group["kind"], group["count"], result["measures"][0]["games"]) == (kind, 20, 40)
    assert work.json(*shlex.split(group["again"])[1:], status=1)["groups"][0]["kind"] == kind


def test_a_crash_of_both_sides_and_a_lost_rule_fail(work):
    crashing = f'{COIN}\nif g["x"]: raise Failed("bug")'
    builds = Builds(work, crashing, crashing, "given: {x: 0}, count: 30", "given: {x: 1}")
    assert len(builds.diff(*WON, "--within", 0.9)["shared_faults"]) == 1
    old = python_engine(work, "both", 'return {"won": True}')
    source = (work.folder / "both.py").read_text()
    work.write("both.py", changed(source, "{'r': r}", "{'r': r, 's': r}"))
    work.write("s.yaml", "{rule: s, scenarios: [{id: one}]}")
    result = work.json("diff", old, python_engine(work, "one", 'return {"won": True}'),
                       builds.corpus, "s.yaml", *WON, "--within", 0.9, status=1)
    assert 'does not announce the rule "s"' in result["problems"][0]["message"]


def test_games_without_a_value_never_make_a_pass(work):
    old = 'out["team"] = [1]'
    some = Builds(work, old, 'out["team"] = [1] * roll("size", 0, 1)', "count: 60")
    every = "--measure", "team[] > 0", "--within", 0.9
    assert "on one side only" in some.diff(*every)["problems"][0]["message"]
    none = Builds(work, old, old, "count: 60").diff("--measure", "length(before.team)")
    assert "no game gave" in none["problems"][0]["message"]


def test_games_without_a_value_are_counted_in_every_report(work):
    some = 'out["team"] = [1] * roll("size", 0, 1)'
    flags = "--measure", "team[] > 0", "--within", 0.9
    builds = Builds(work, some, some, "count: 60")
    [found] = builds.diff(*flags, status=0)["measures"]
    assert found["no_value"] == {"old": 0, "new": 0, "both": 60 - found["games"]}
    printed = builds.text(*flags, *REPORTS, status=0)
    words = f"leaves out {60 - found['games']} games with no value on either side"
    assert printed.count(words) == 2 and all(words in text for text in reports(work))


@pytest.mark.slow
@pytest.mark.parametrize("lacking", ["old", "new"])
def test_moving_games_into_or_out_of_no_value_is_no_pass(work, lacking):
    bodies = {side: 'size = play.roll("size", 0, 1)\nreturn {"team": [1] * %s}'
              % ("size" if side == lacking else "1") for side in ("old", "new")}
    work.run("record", corpus(work, "id: games, count: 60"), "-e",
             python_engine(work, "old", bodies["old"]))
    replay = ("replay", "-e", python_engine(work, "new", bodies["new"]),
              "--measure", "team[] > 0", "--within", 0.9)
    [found] = work.json(*replay, status=1)["measures"]
    assert found["verdict"] == "one-sided"
    assert found["no_value"] == {"old": 0, "new": 0, "both": 0, lacking: 60 - found["games"]}
    assert "stayed within" not in work.run(*replay, status=1).stdout
    work.run(*replay, "--git-bisect", status=128)


DPS = 'out["dps"] = 7000 + roll("luck", 0, 200)'
SWAPPED = DPS + ' + {"bow": -90, "trap": 90}.get(g["spec"], 0)'


def specs(work, new, *names, count=500):
    builds = Builds(work, DPS, new, "count: 1")
    builds.corpus = corpus(work, *(f"id: {name}, count: {count}, given: {{spec: {name}}}"
                                   for name in names))
    return builds


def test_entries_that_move_against_each_other_fail_and_are_in_every_report(work):
    builds = specs(work, SWAPPED, "bow", "axe", "trap")
    flags = "--measure", "dps", "--within", 70
    [whole] = builds.diff(*flags)["measures"]
    assert (whole["change"], whole["verdict"]) == (0, "changed")
    assert [(each["entry"], each["change"], each["verdict"]) for each in whole["entries"]] == [
        ("r/bow", -90, "changed"), ("r/axe", 0, "too-few-games"), ("r/trap", 90, "changed")]
    printed = builds.text(*flags, *REPORTS, "--db", "store.db")
    assert "changed by more than 70 in 2 entries" in printed
    stored = work.run("report", "--db", "store.db", "-o", "-").stdout
    for text in printed, printed.partition("::error")[2], stored, *reports(work):
        assert re.search(r"r/bow.*-90\.", text) and re.search(r"r/trap.*\+90\.", text)
    work.run("record", builds.corpus, "-e", builds.old)
    assert work.json("replay", "-e", builds.new, *flags, status=1)["measures"] == [whole]
    assert "too few games to tell for 3 entries" in builds.text(*flags[:3], 91, status=0)


def test_of_many_entries_those_that_moved_most_are_shown(work):
    builds = specs(work, SWAPPED, *(f"other{i}" for i in range(20)), "trap", count=2)
    printed = builds.text("--measure", "dps")
    assert "has 21 entries" in printed and re.findall(r"  in (r/\w+)", printed)[0] == "r/trap"
    assert len(re.findall(r"^  in r/", builds.text("--measure", "dps", "--verbose"), re.M)) == 21


@pytest.mark.slow
def test_own_dice_and_stored_runs_give_the_same_figures(work):
    body = 'import random\nreturn {"won": random.Random(play.seed).random() < %s}'
    engines = [python_engine(work, name, body % rate, "dice='own'")
               for name, rate in (("old", 0.5), ("new", 0.7))]
    games = corpus(work, "id: games, count: 200")
    for name, engine in zip(("old", "new"), engines):
        work.run("record", games, "-e", engine, "--name", name)
    commands = (("diff", *engines, games, "--hunt", 0), ("diff", "run:old", "run:new"),
                ("replay", "old", "-e", engines[1]))
    flags = *WON, "-j", 1, "--within"
    found = [work.json(*each, *flags, "5%", status=1)["measures"] for each in commands]
    assert found[0] == found[1] == found[2] and found[0][0]["verdict"] == "changed"
    for limit, status in ("5%", 1), ("20%", 128), ("50%", 0):
        work.run(*commands[2], *flags, limit, "--git-bisect", status=status)
    assert "cannot go with --within" in work.refused(*commands[2], *flags, 1, "--accept", "next")


def test_a_replay_plays_the_moves_that_the_new_build_gained(work):
    body = 'return {"won": play.choose("move", %s) == "cheat"}'
    work.run("record", corpus(work, "id: games, count: 100"), "-e",
             python_engine(work, "old", body % ["wait"]))
    new = python_engine(work, "new", body % ["wait", "cheat"])
    [found] = work.json("replay", "-e", new, *WON, "--within", "10%", status=1)["measures"]
    assert found["verdict"] == "changed"


def test_explored_games_never_count(work):
    engine = python_engine(work, "game", """
        streak = 0
        for _ in play.steps:
            streak = streak + 1 if play.chance("luck", 1, 1000) else 0
            yield {"streak": streak}""")
    games = corpus(work, "id: games, count: 5, steps: 5")
    assert work.json("record", games, "-e", engine, "--explore", 300)["explored"]["kept"] > 0
    for command in ("replay", "-e", engine), ("diff", engine, engine, games, "--explore", 300):
        [found] = work.json(*command, "--measure", "streak")["measures"]
        assert (found["games"], found["new"]) == (5, 0)


def test_an_explored_game_may_lose_its_moves_once_the_dice_have_parted(work):
    body = """
        for _ in play.steps:
            face = play.roll("%s", 1, 6)
            yield {"face": face, "move": play.choose("move", [face, 0])}"""
    work.run("record", corpus(work, "id: games, count: 20, steps: 5"), "-j", 1, "--explore", 200,
             "-e", python_engine(work, "old", body % "luck"))
    replay = "replay", "-j", 1, "--measure", "face > 0", "--within", 0.5, "-e"
    work.run(*replay, python_engine(work, "new", body % "fate"))


def test_an_engine_that_disagrees_with_itself_is_not_tolerated(work):
    result = coins(work, 'out["won"] = os.urandom(1)[0] < 128', 100).diff(*WON, "--within", 0.9)
    assert "not deterministic" in result["problems"][0]["message"]


def test_every_report_has_the_measures_and_keeps_their_text_as_text(work):
    odd = 'won and "<b>|" != ""'
    printed = coins(work, LOADED).text(
        "--measure", odd, "--within", "10%", *WON, "--within", "50%", "--db", "store.db",
        "--html", "out.html", "--junit", "out.xml", "--markdown", "out.md", "--annotations")
    assert "changed by more than 10%" in printed and "CHANGED: 1 of 2 measures" in printed
    assert [line.split()[0] for line in printed.splitlines() if line.startswith("::")] == [
        "::error", "::notice"]
    cases = ET.parse(work.folder / "out.xml").findall(".//testcase")
    assert [(case.get("name"), case[0].tag) for case in cases] == [
        (f"measure {odd}", "failure"), ("measure won", "system-out")]
    assert '| `won and "<b>\\|" != ""` |' in (work.folder / "out.md").read_text()
    stored = work.run("report", "--db", "store.db", "-o", "-").stdout
    tables = [page.partition("<table class=measures>")[2].partition("</table>")[0]
              for page in (stored, (work.folder / "out.html").read_text())]
    assert tables[0] == tables[1] and "&lt;b&gt;" in tables[0] and "within 50%" in tables[0]


@pytest.mark.parametrize("flags, message", [
    (["--within", 1], "name one with --measure"),
    ([*WON, "--within", 1, "--within", 2], "2 times for 1 measure"),
    ([*WON, "--within", 0], "a number above 0"),
    ([*WON, "--within", "lots"], 'not "lots"'),
    (["--measure", "won ="], "--measure"),
    (["--measure", "wom"], 'the nearest is "won"'),
    (["--measure", '"text"'], "only a number or a test has a mean"),
    (["--measure", "given.past"], "limit of 1e50")])
def test_bad_input(work, flags, message):
    builds = coins(work, COIN, 2, ", given: {past: 1.1e+50}")
    assert message in work.refused(*builds.arguments(flags, False))


def test_the_largest_value_has_an_interval(work):
    builds = Builds(work, 'out["won"] = -1e50', 'out["won"] = 1e50 * roll("d", 0, 1)', "count: 50")
    low, high = measure(builds, "--within", 1)["interval"]
    assert 0 < low < 1.5e50 < high < 3e50


@pytest.mark.parametrize("sign", [1, -1])
def test_a_relative_limit_is_a_share_of_the_old_mean(work, sign):
    hit = f'out["hit"] = {sign} * (7000 + roll("luck", -50, 50))'
    builds = Builds(work, hit, changed(hit, "7000", "7210"), "count: 400")
    flags = "--measure", "hit", "--within"
    [passed] = builds.diff(*flags, "6%rel", status=0)["measures"]
    assert (passed["verdict"], passed["relative"]) == ("within", 0.06)
    assert passed["within"] == pytest.approx(0.06 * abs(passed["old"]))
    [absolute] = builds.diff(*flags, "6%")["measures"]
    assert (absolute["verdict"], absolute["within"]) == ("changed", 0.06)
    assert "relative" not in absolute

    work.run("record", builds.corpus, "-e", builds.old, "--name", "old")
    said = work.run("replay", "old", "-e", builds.new, *flags, "1%rel", *REPORTS,
                    "--db", ".ruletrace/traces.db", status=1)
    stored = work.run("report", "-o", "-").stdout
    for text in said.stdout, stored, *reports(work):
        assert "changed by more than 1% of the old mean" in text and "mean in 0 entries" not in text
    assert "no share" not in said.stdout + said.stderr


def test_no_share_of_an_old_mean_of_zero_passes(work):
    builds = coins(work, COIN, 50)
    said = work.run("diff", builds.old, builds.new, builds.corpus, "--measure", "0 * step",
                    "--within", "1%rel", status=1).stdout
    assert "the old mean is 0; give an absolute limit" in said and "too few games" in said
    for limit in "1rel", "%rel", "0%rel", "-1%rel", "1e300%rel":
        assert "--within" in work.refused("diff", builds.old, builds.new, builds.corpus, *WON,
                                          f"--within={limit}")
