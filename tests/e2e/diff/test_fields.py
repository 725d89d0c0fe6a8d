"""diff: --field, --ignore, --ignore-draws and --tolerance hide what they name, and no more."""

import pytest

from builds import Builds, titles
from kits import python_engine

OUTCOME = "out.update(time=V, units=[{'hp': V, 'id': V}, {'hp': 5, 'id': V}], gold={'now': V})"


@pytest.fixture
def builds(work):
    return Builds(work, OUTCOME.replace("V", "1"), OUTCOME.replace("V", "2"), "count: 2")


@pytest.mark.slow
@pytest.mark.parametrize("flags, fields", [
    ("--ignore time", ["gold.now", "units[].hp", "units[].id"]),
    ("--ignore units --ignore gold", ["time"]),
    ("--ignore units[].id --ignore *.now", ["time", "units[].hp"]),
    ("--ignore tim", ["gold.now", "time", "units[].hp", "units[].id"]),
    ("--field gold", ["gold.now"]),
    ("--field units.hp --field time", ["time", "units[].hp"]),
    ("--field units --ignore units.hp", ["units[].id"]),
])
def test_fields_are_chosen(builds, flags, fields):
    assert builds.group(*flags.split())["fields"] == fields


def test_nothing_else_differs(builds):
    builds.diff("--field", "units[1].hp", status=0)
    builds.diff("--ignore", "*d", "--ignore", "units[0]", "--ignore", "t*", status=0)


@pytest.mark.parametrize("flags", ["--field units[1]", "--field units --ignore units[0]"])
def test_an_item_keeps_its_position(builds, flags):
    assert builds.group(*flags.split())["example"]["changes"] == [
        {"field": "units[1].id", "old": 1, "new": 2}]


def test_a_field_that_moves_to_another_item_is_seen(work):
    builds = Builds(work, "out['u'] = [{'to': 3}, {}]", "out['u'] = [{}, {'to': 3}]", "count: 1")
    builds.diff("--field", "u[].to")


def test_a_mistyped_field_is_refused_even_beside_a_right_one(work, builds):
    flags = "--field", "units[1].hp", "--field", "glod"
    assert '--field "glod" matches no field' in work.refused(*builds.arguments(flags, False))


def test_draws_are_ignored_by_label(work):
    builds = Builds(work, "out['x'] = 1", "out['x'] = 1; roll('fx-a', 0, 9); roll('crit', 0, 9)",
                    "count: 3")
    assert titles(builds.diff("--ignore-draws=fx-*")) == [("only draws: crit is newly rolled", 3)]
    builds.diff("--ignore-draws=fx-*", "--ignore-draws=crit", status=0)


def test_an_ignored_draw_does_not_hide_its_outcome(work):
    builds = Builds(work, "out['x'] = roll('d', 1, 6)", "out['x'] = roll('d', 7, 9)", "count: 3")
    assert titles(builds.diff("--ignore-draws")) == [("x", 3)]


@pytest.mark.slow
@pytest.mark.parametrize("old, new, tolerance, status", [
    ("0.1 + 0.2", "0.3", "0", 1),
    ("0.1 + 0.2", "0.3", "1e-9", 0),
    ("[{'v': 1.5}]", "[{'v': 1.75}]", "0.25", 0),
    ("[{'v': 1.5}]", "[{'v': 1.75}]", "0.24", 1),
    ("1.0", "1.1", "0.1", 0),
    ("1.0", "1.1001", "0.1", 1),
    ("2", "1.9999999", "1e-6", 0),
    ("2", "3", "5", 1),
    ("0.5", "'0.5'", "5", 1),
])
def test_tolerance(work, old, new, tolerance, status):
    builds = Builds(work, f"out['x'] = {old}", f"out['x'] = {new}", "count: 1")
    builds.diff("--tolerance", tolerance, status=status)


@pytest.mark.parametrize("tolerance", ["-1", "nan", "much"])
def test_a_bad_tolerance_is_refused(work, builds, tolerance):
    assert "--tolerance" in work.refused(*builds.arguments([f"--tolerance={tolerance}"], False))


@pytest.mark.parametrize("flags", [["--ignore", "*"], ["--ignore", "hp", "--ignore", "bag"]])
def test_ignoring_all_that_there_is_to_compare_is_refused(work, flags):
    builds = Builds(work, "out.update(hp=1, bag=[1])", "out.update(hp=2, bag=[2])", "count: 3")
    assert "leave no field and no draw" in work.refused(*builds.arguments(flags, False))


def test_empty_outcomes_with_no_draw_or_choice_are_refused(work):
    work.write("corpus.yaml", "rule: r\nscenarios: [{id: all, count: 3}]\n")
    empty = python_engine(work, "empty", "return {}")
    assert "every outcome is {}" in work.refused("diff", empty, empty, "corpus.yaml")
    work.run("record", "corpus.yaml", "-e", empty, "--name", "base")
    assert "every outcome is {}" in work.refused("replay", "base", "-e", empty)
    work.run("diff", empty, python_engine(work, "full", "return {'hp': 1}"), "corpus.yaml",
             status=1)


@pytest.mark.slow
@pytest.mark.parametrize("body", ["play.roll('d', 1, 6); return {}", "return {'bag': []}",
                                  "play.choose('move', [1]); return {}"])
def test_a_draw_a_choice_or_a_field_is_enough_to_compare(work, body):
    work.write("corpus.yaml", "rule: r\nscenarios: [{id: all, count: 3}]\n")
    engine = python_engine(work, "game", body)
    work.run("diff", engine, engine, "corpus.yaml", "-j", 1)
