"""Stepping through a game in the HTML report, in a real browser."""

import pytest

from browser import Browser
from builds import changed
from kits import python_engine
from puppet import corpus

pytestmark = pytest.mark.slow

MARCH = """
    team, bag = [{"hp": 500}, {"hp": 500}], []
    for step, _ in enumerate(play.steps):
        who = play.choose("who", [0, 1])
        team[who]["hp"] -= play.roll("damage", 0, 3)
        bag = bag[1:] if step % 4 > 1 else bag + [step]
        play.note(f"{given['name']} {who} has {team[who]['hp']}")
        yield {"team": team, "bag": bag, given["name"]: given["name"] * (step % 2)}
"""
LATE_HEAL = "        bag = bag[1:]", '        team[who]["hp"] += step == 150\n        bag = bag[1:]'
HOSTILE = "</td></script><img src=x onerror=made=1>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


def report(work, *change, name="unit", steps=200):
    """The page, and the example on it."""
    games = corpus(work, {"id": "e", "given": {"name": name}, "steps": steps})
    old = python_engine(work, "old", MARCH)
    new = python_engine(work, "new", changed(MARCH, *change))
    [group] = work.json("diff", old, new, games, "--no-shrink", "--hunt", 0, "--html", "page.html",
                        status=1)["groups"]
    return work.folder / "page.html", group["example"]


def fields(outcome):
    found = {f"team[{i}].hp": each["hp"] for i, each in enumerate(outcome["team"])}
    return {**found, **{f"bag[{i}]": each for i, each in enumerate(outcome["bag"])}}


def go_to(page, step):
    page.each(".controls input", f"(e.value = {step}, e.dispatchEvent(new Event('input')))")


def test_each_step_shows_its_outcome_and_marks_what_changed(work, browser):
    path, example = report(work, *LATE_HEAL)
    page = browser.open(path)
    assert page.texts(".title a") == ["Step 150"]
    assert page.texts(".current > :first-child") == [
        f"150 who: {example['steps'][150]['who']} first difference"]
    assert page.texts(".current .notes p") == [
        f"{side}: {example[side + '_notes'][150][0]}" for side in ("old", "new")]
    for step in (0, 1, 2, 77, 149, 150, 151, 199):
        go_to(page, step)
        shown = dict(page.each(".outcome .field", """[e.cells[0].title, [
            e.matches('.differs'), ...Array.from(e.querySelectorAll('td'),
                cell => [cell.firstChild.textContent, !!cell.querySelector('b')])]]"""))
        now, before = ([fields(example[side][at]) for side in ("old", "new")]
                       for at in (step, max(step - 1, 0)))
        for name, value in now[0].items():
            assert shown[name] == [value != now[1][name], *(
                [str(side[name]), side[name] != earlier.get(name)]
                for side, earlier in zip(now, before))], (step, name)
    assert (page.requests(), page.complaints()) == ([path.as_uri()], [])
    assert path.stat().st_size < 150_000


def test_the_controls_and_the_charts_follow_each_other(work, browser):
    path, example = report(work, *LATE_HEAL)
    page = browser.open(path)
    assert page.texts("figcaption")[0] == example["changes"][0]["field"]
    for control, step in ((".next", 151), (".log tbody:nth-of-type(8)", 7), (".back", 6),
                          (".onward", 150), (".back", 149), (".to-key", 150)):
        page.each(control, "e.click()")
        assert page.texts(".current th[colspan] i") == [str(step)]
        assert page.each(".cursor", "new DOMMatrix(getComputedStyle(e).transform).e")[0] == (
            pytest.approx(208 * step / 199, abs=0.1))


def test_without_scripts_the_log_has_every_step(work, browser):
    page = browser.open(report(work, *LATE_HEAL)[0], scripts=False, width=360)
    assert page.shown(".log th[colspan] i") == list(map(str, range(200)))
    assert page.each(".controls, .outcome", "1") == []
    assert page.each("html, .log", "e.scrollWidth > e.clientWidth") == [False, False]


def test_a_very_long_game_is_cut_around_its_difference(work, browser):
    path, _ = report(work, LATE_HEAL[0], LATE_HEAL[1].replace("150", "4000"), steps=5000)
    page = browser.open(path)
    assert page.texts(".current th[colspan] i") == ["4,000"]
    assert "Of 5,000 steps" in page.texts(".game > small")[0]
    assert path.stat().st_size < 350_000


def test_other_moves_and_hostile_text(work, browser):
    path, _ = report(work, "[0, 1])", "[0, 1] + [-1] * (step == 3))", name=HOSTILE, steps=4)
    page = browser.open(path)
    assert "moveswho gains -1" in page.texts("dl")
    assert page.texts(".current .notes p")[0].removeprefix("old: ").startswith(HOSTILE)
    assert HOSTILE in page.each(".outcome th", "e.title")
    assert (page.each("img", "1"), page.value("window.made"), page.complaints()) == ([], None, [])
