"""replay: each kind of difference is found, grouped and shown."""

import shlex

import pytest

from engines import die, engine
from puppet import corpus, puppet

FIGHT = """
    def play(game):
        for step in game:
            n = game.given["n"]
            a = game.roll("a", 1, 6); b = game.roll("b", 1, 6)
            outcome = {"sum": a + b, "unit": {"hp": n}}
            pass
            yield outcome
"""
ROLLS = 'a = game.roll("a", 1, 6); b = game.roll("b", 1, 6)'
COSMETIC = 'game.roll("fx-spark", 0, 9)'


def build(work, old="pass", new="pass"):
    return engine(work, "fight", FIGHT.replace(old, new))


@pytest.fixture
def stored(work):
    path = corpus(work, "id: a, count: 5, given: {n: {$each: [1, 2, 3, 4]}}, "
                        "steps: [{}, {}, {last: true}]")
    work.run("record", path, "-e", build(work), "--name", "old", "-j", 1)
    (work.folder / path).unlink()
    return work


def replay(work, new, *flags, old="pass", status=1):
    result = work.json("replay", "old", "-e", build(work, old, new), *flags, status=status)
    assert result["ok"] is (status == 0)
    return result


def groups(result):
    return [(group["kind"], group["fields"], group["count"]) for group in result["groups"]]


def test_the_same_build_agrees(stored):
    result = replay(stored, "pass", status=0)
    assert (result["scenarios"], result["differing"], result["groups"]) == (20, 0, [])


def test_a_difference_in_the_last_step_alone(stored):
    result = replay(stored, "if step and n == 3: outcome['unit']['hp'] = 9")
    assert (result["differing"], groups(result)) == (5, [("outcome", ["unit.hp"], 5)])
    example = result["groups"][0]["example"]
    assert (result["groups"][0]["rule"], example["step"]) == ("r", 2)
    assert (example["given"], example["steps"]) == ({"n": 3}, [{}, {}, {"last": True}])
    sums = [sum(die(int(example["seed"], 16), step, label, 0, 1, 6) for label in "ab")
            for step in range(3)]
    for side, points in ("old", [3, 3, 3]), ("new", [3, 3, 9]):
        assert example[side] == [{"sum": s, "unit": {"hp": hp}} for s, hp in zip(sums, points)]


def test_terminal_names_scenario_step_field_and_values(stored):
    command = build(stored, new="if step and n == 3: outcome['unit']['hp'] = 9")
    out = stored.run("replay", "old", "-e", command, status=1).stdout
    lines = [line.split() for line in out.splitlines()]
    assert "r/a#" in out and "5 of 20" in out
    assert ["step", "2", "old", "new"] in lines and ["unit.hp", "3", "9"] in lines
    again = shlex.split(out.split("again ")[1].splitlines()[0])
    result = stored.json(*again[1:], status=1)
    assert (result["scenarios"], result["differing"]) == (1, 1)


def test_added_and_swapped_rolls_are_a_change_of_draws_only(stored):
    new = COSMETIC + '; b = game.roll("b", 1, 6); a = game.roll("a", 1, 6)'
    result = replay(stored, new, old=ROLLS)
    assert {group["kind"] for group in result["groups"]} == {"draws"}
    assert result["differing"] == 20
    assert result["groups"][0]["example"]["old"] == result["groups"][0]["example"]["new"]
    replay(stored, new, "--ignore-draws", old=ROLLS, status=0)


def test_ignore_draws_by_label(stored):
    replay(stored, COSMETIC, "--ignore-draws=fx-*", status=0)
    result = replay(stored, COSMETIC + "; game.roll('c', 1, 2)", "--ignore-draws=fx-*")
    assert result["groups"][0]["example"]["draw"]["new"].startswith("c = ")
    replay(stored, "outcome['sum'] = 0", "--ignore-draws")


def test_a_changed_range_is_named(stored):
    result = replay(stored, '"b", 1, 8', old='"b", 1, 6')
    draw = result["groups"][0]["example"]["draw"]
    assert result["differing"] == 20
    seed = int(result["groups"][0]["example"]["seed"], 16)
    assert [draw["old"], draw["new"]] == [
        f"b = {die(seed, 0, 'b', 0, 1, hi)} (1..{hi})" for hi in (6, 8)]


@pytest.mark.parametrize("field", ["unit", "unit.hp"])
def test_ignore_a_field(stored, field):
    replay(stored, "outcome['unit']['hp'] = 0", "--ignore", field, status=0)
    result = replay(stored, "outcome['unit']['hp'] = outcome['sum'] = 0", "--ignore", field)
    assert groups(result) == [("outcome", ["sum"], 20)]


def test_a_mistyped_field_cannot_make_a_replay_pass(stored):
    command = build(stored, new="outcome['sum'] = 0")
    assert "--field" in stored.refused("replay", "old", "-e", command, "--field", "smu")


@pytest.mark.slow
@pytest.mark.parametrize("change, kind", [
    ("raise Rejected('no')", "rejection"),
    ("raise Failed('no')", "crash"),
    ("os._exit(3)", "crash"),
    ("game.played[-1]['draws'] = []; return", "outcome"),
    ("outcome['new'] = None", "outcome"),
    ("del outcome['sum']", "outcome"),
    ("outcome['sum'] = str(a + b)", "outcome"),
])
def test_kinds(stored, change, kind):
    [group] = replay(stored, f"if step and n == 2: {change}", old="pass")["groups"]
    assert (group["kind"], group["count"]) == (kind, 5)


def test_a_time_out(stored):
    result = replay(stored, "time.sleep(600)", "--number", 3, "--timeout", 0.2)
    assert [(group["kind"], group["count"]) for group in result["groups"]] == [("timeout", 1)]


def test_like_differences_are_grouped_whatever_the_jobs(stored):
    change = "outcome['sum' if n == 1 else 'x'] = -n"
    result = replay(stored, change, "-j", 1)
    assert groups(result) == [("outcome", ["x"], 15), ("outcome", ["sum"], 5)]
    assert replay(stored, change, "-j", 3)["groups"] == result["groups"]


def test_many_differences_fit_a_screen(work):
    work.run("record", corpus(work, "id: a, count: 2000"), "-e", puppet(work), "--name", "old")
    command = puppet(work, extra="def play(game): return {str(game.seed): 1}")
    assert len(work.run("replay", "old", "-e", command, status=1).stdout.splitlines()) < 100
    result = work.json("replay", "old", "-e", command, status=1)
    assert result["differing"] == sum(group["count"] for group in result["groups"]) == 2000


def test_the_message_of_a_rejection_is_not_compared(work):
    path = corpus(work, "id: a, given: {$each: [{say: {hp: 1}}, {reject: old words}]}")
    work.run("record", path, "-e", puppet(work), "--name", "old")
    extra = "def send(m): write({**m, 'rejected': m.get('rejected') and 'new words'})"
    work.run("replay", "old", "-e", puppet(work, extra=extra))


def test_a_crash_on_both_sides_is_still_exit_1(work):
    path = corpus(work, "id: a, given: {crash: {$each: [0, 1]}}")
    work.run("record", path, "-e", puppet(work), "--name", "old", status=1)
    work.run("replay", "old", "-e", puppet(work), status=1)


def test_nothing_to_replay_is_exit_2(stored):
    assert '"old"' in stored.refused("replay", "odl", "-e", build(stored))
    assert '"r"' in stored.refused("replay", "old", "-e", "ref:gem-usage")
    assert "0 to 19" in stored.refused("replay", "old", "-e", build(stored), "--number", 20)


def test_an_example_that_plays_to_its_end_comes_before_a_shorter_one(work):
    path = corpus(work, "id: a, steps: [{}, {$each: [{reject: x}, {say: {much: longer}}]}]")
    work.run("record", path, "-e", puppet(work))
    extra = "def play(game): return ({**outcome, 'new': 1} for outcome in obey(game))"
    [group] = work.json("replay", "-e", puppet(work, extra=extra), status=1)["groups"]
    assert (group["count"], group["example"]["number"]) == (2, 1)


@pytest.mark.parametrize("entries, outgrown", [
    ("{count: 3, id: a, given: {n: 1}}", None),
    ("{id: a, count: 2, given: {n: 1}}", None),
    ("{id: a, count: 4, given: {n: 1}}", "r/a"),
    ("{id: a, count: 3, given: {n: 2}}", "r/a"),
    ("{id: a, count: 3, given: {n: 1}}, {id: b}", "r/b")])
def test_replay_says_when_the_corpus_has_outgrown_the_run(work, entries, outgrown):
    command = engine(work, "game", "def play(game):\n    return {'x': 1}")
    work.write("ruletrace.yaml", f"engines: {{game: {command}}}\ncorpus: c.yaml")
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 3, given: {n: 1}}]}")
    work.run("record")
    work.write("c.yaml", f"{{rule: r, scenarios: [{entries}]}}")
    text = work.run("replay").stdout
    assert f"lacks, in {outgrown}" in text if outgrown else "not compared" not in text
