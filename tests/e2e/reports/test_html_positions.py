"""Whether a position can be read on the page, as measured in a real browser."""

import pytest

from browser import Browser
from builds import changed
from harness import Workspace
from histories import History
from kits import python_engine
from puppet import corpus

pytestmark = pytest.mark.slow

WIZARD, DIE = "\U0001f9d9\u200d\u2642\ufe0f", "\u05e7\u05d5\u05d1\u05d9\u05d4"
LEFT, RIGHT = ("ArrowLeft", 37), ("ArrowRight", 39)

# 200 units have more fields than a page shows, and the last of them is the one that matters.
BATTLE = f"""
    units = [{{"name": f"Unit {{n}}", "hp": 30, "at": {{"x": n, "y": 0}}, "ammo": 1, "armour": 2,
              "morale": 3, "xp": 4}} for n in range(200)]
    units[199]["name"] = "Ingrid {WIZARD}"
    for step, _ in enumerate(play.steps):
        order = play.choose("order", ["hold"] if units[199]["hp"] > 26 else ["flee"])
        units[step]["hp"] -= play.roll("damage", 1, 1)
        play.note("the horn sounds")
        units[199]["hp"] -= 2 * (step == 2) + 20 * (step == 7)
        play.note("arrows fall")
        play.note("night comes")
        yield {{"units": units, "elapsed": step, "speed": 1.5, "order": order,
               "banner": f"In round {{step}} the line holds",
               "words": ["oak", "elm"] if step == 2 else ["oak", "birch"]}}
"""
FLANKED = ('units[199]["hp"] -= 2 *',
           'step == 2 and play.note("flanked")\n        units[199]["hp"] -= 5 *')

BOARD = """
    for step, _ in enumerate(play.steps):
        rows = [[" "] * 4 for _ in range(3)]
        rows[0][step], rows[2][3] = "k", "p"
        yield {"board": [SHAPE(row) for row in rows]}
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


def compare(work, old, new, *flags, steps):
    work.run("diff", python_engine(work, "old", old), python_engine(work, "new", new),
             corpus(work, {"id": "e", "steps": steps}), "--no-shrink", "--hunt", 0, *flags,
             "--html", "page.html", status=1)
    return work.folder / "page.html"


@pytest.fixture(scope="module")
def battle(tmp_path_factory):
    """The page of a stored diff. The new side flees in step 3, and ends after step 5."""
    work = Workspace(tmp_path_factory.mktemp("battle"))
    new = changed(changed(BATTLE, *FLANKED), '"elapsed": step, "speed": 1.5',
                  '"elapsed": -step, "speed": 1.51') + "        if step == 5: return\n"
    compare(work, BATTLE, new, "--ignore", "elapsed", "--tolerance", 0.1, "--db", "t.db", steps=8)
    work.run("report", "--db", "t.db")
    return work.folder / "report.html"


def is_in_sight(page, selector):
    """Whether the first match is wide enough to read, and lies within its pane and the window."""
    return page.value(f"""{{
        const cell = document.querySelector({selector!r});
        const [inner, outer] = [cell, cell.closest(".outcome, .log")].map(
            e => e.getBoundingClientRect());
        inner.width >= 60 && inner.top >= outer.top && inner.bottom <= outer.bottom
            && inner.right <= Math.min(outer.right, innerWidth)
            && document.documentElement.scrollWidth <= innerWidth }}""")


def step_of(page):
    return int(page.texts(".title a")[0].split()[1])


def test_a_failing_property_shows_the_value_that_it_names(work, browser):
    work.write("corpus.yaml", "rule: r\nalways: [{id: p, holds: 'units[].hp > 10'}]\n"
                              "scenarios: [{id: e, steps: 8}]")
    work.run("check", "corpus.yaml", "-e", python_engine(work, "game", BATTLE),
             "--html", "page.html", status=1)
    for width in (1280, 390):
        page = browser.open(work.folder / "page.html", width=width)
        assert page.shown(".outcome q")[0] == f"Ingrid {WIZARD}"
        assert page.rows(".outcome .blamed") == [["hp", "8 was 28"]]
        assert is_in_sight(page, ".outcome .blamed td") and is_in_sight(page, ".log .blamed td")
        assert page.shown(".current .dice li") == ["damage = 1 (1..1)"]
        assert page.complaints() == []
    page = browser.open(work.folder / "page.html", width=1280, scripts=False)
    assert min(page.each(".log .field td", "e.offsetWidth")) >= 60


def test_the_whole_item_that_differs_comes_first(battle, browser):
    for width in (1280, 390):
        page = browser.open(battle, width=width)
        assert page.shown(".outcome tbody:first-of-type th") == [
            f"Ingrid {WIZARD}units[199]", "ammo", "armour", "at.x", "at.y", "hp", "morale", "name",
            "xp"]
        assert page.rows(".outcome .differs") == [["hp", "28 was 30", "25 was 30"]]
        assert is_in_sight(page, ".outcome .differs td:last-child")
    assert "Of 1,606 fields, the 1,500" in page.texts(".game > small")[0]
    assert page.each(".outcome .ignored th", "e.title") == ["elapsed"]
    assert "elapsed" not in page.texts("figcaption")
    assert page.shown(".outcome mark") == ["2", "2"]  # of the banner
    assert page.each(".board", "1") == []  # though the words are equally long in this step
    assert page.complaints() == []


def test_an_added_note_other_moves_and_an_ending_are_told(battle, browser):
    page = browser.open(battle)
    assert page.shown(".current .notes p") == [
        "the horn sounds", "new: flanked", "arrows fall", "night comes"]
    assert "new saysflanked" in page.texts("dl")
    page.each(".onward", "e.click()")
    assert page.shown(".title") == ["Step 3 the sides played different moves"]
    assert page.rows(".outcome .event") == [["played", "order: hold", "order: flee"]]
    page.each(".onward", "e.click()")
    assert page.shown(".title") == ["Step 4 the sides played different moves"]
    page = browser.open(battle, "#game-1-step-7")
    assert page.shown(".title") == ["Step 7 order: hold the new side has ended"]
    assert page.rows(".outcome .event") == [["result", "goes on", "the game is over"]]
    assert page.each(".outcome .differs, .current .old", "1") == []


def test_the_search_the_keys_and_the_link(battle, browser):
    page = browser.open(battle)
    page.press(*LEFT)  # with nothing in focus
    assert step_of(page) == 1
    for focused in (".controls input", ".tools [type=checkbox]", "#words", ".tools [type=search]"):
        page.each(focused, "e.focus()")
        before = step_of(page)
        page.press(*RIGHT)
        assert step_of(page) == before + 1, focused
    [link] = page.each(".title a", "e.hash")
    page = browser.open(battle, link)
    assert (step_of(page), page.each("#words", "e.value")) == (5, [""])

    assert len(page.texts(".outcome .field")) < 200
    page.each(".outcome button", "e.click()")
    assert len(page.texts(".outcome .field")) == 1500
    page.each(".tools [type=checkbox]", "e.click()")
    assert page.shown(".outcome .field th") == ["order", "hp"]
    page.each(".tools [type=checkbox]", "e.click()")
    page.type(".tools [type=search]", "ingrid at.")
    assert page.shown(".outcome .field th") == ["at.x", "at.y"]
    page.type(".tools [type=search]", "dragon")
    page.each(".to-key", "e.click()")
    assert page.shown(".outcome") == ["No such fields."]
    assert page.complaints() == []


@pytest.mark.parametrize("shape, piece", [("''.join", "q"), ("''.join", WIZARD), ("list", "queen")])
def test_equally_long_rows_are_a_board(work, browser, shape, piece):
    old = BOARD.replace("SHAPE", shape)
    path = compare(work, old, changed(old, '"p"', f'"p" if step < 2 else "{piece}"'), steps=3)
    for width in (1280, 390):
        page = browser.open(path, width=width)
        assert page.texts(".boards figcaption") == ["board old", "board new"]
        assert page.each(".half:last-child tr", "Array.from(e.cells, c => c.textContent)")[1:] == [
            ["0", " ", " ", "k", " "], ["1", " ", " ", " ", " "], ["2", " ", " ", " ", piece]]
        assert page.texts(".board .differs") == ["p", piece]
        assert page.each(".half:first-child .changed", "e.title") == [
            "board[0][1] was k", "board[0][2] was  "]
        assert len(set(page.each(".board :is(.differs, .changed), .board td:nth-child(2)",
                                 "getComputedStyle(e).backgroundColor"))) == 4
        assert min(page.each(".board td", "Math.min(e.offsetWidth, e.offsetHeight)")) >= 15
        assert not any(page.each("html, .outcome", "e.scrollWidth > e.clientWidth"))
    page.press(*LEFT)
    assert page.texts(".boards figcaption") == ["board on both sides"]


def test_long_names_break_between_their_words(work, browser):
    old = """
        for step, _ in enumerate(play.steps):
            unit = {"remaining_movement_points": {"before_terrain_penalty": step * 2}}
            yield {"northern_alliance": {"reserve_regiments": [unit]},
                   "victory_points_awarded_during_previous_scoring_round_overall": step * 2}
    """
    page = browser.open(compare(work, old, old.replace("* 2", "* 3"), steps=3), width=390)
    for name in (".log .field th", ".outcome tbody th", ".sides tbody th", "figcaption code"):
        # The two characters around each line break.
        breaks = sum(page.each(name, """{
            const texts = document.createTreeWalker(e, NodeFilter.SHOW_TEXT);
            const [range, found] = [new Range(), []];
            for (let text, last; (text = texts.nextNode()); ) {
                for (let i = 0; i < text.length; i++) {
                    range.setStart(text, i);
                    range.setEnd(text, i + 1);
                    const {top, bottom, width} = range.getBoundingClientRect();
                    if (width && top > last?.middle) found.push(last.letter + text.data[i]);
                    if (width) last = {middle: (top + bottom) / 2, letter: text.data[i]};
                }
            }
            return found }"""), [])
        assert breaks and all(a == "_" or b in ".[" for a, b in breaks), (name, breaks)
    assert page.complaints() == []


def test_a_large_board_opens_at_the_cell_that_differs(work, browser):
    old = "return {'map': [[0 * (x == 70 and y == 50) for x in range(80)] for y in range(60)]}"
    page = browser.open(compare(work, old, changed(old, "0 * ", "1 * "), steps=1), width=390)
    page.each(".game", "e.scrollIntoView()")
    assert page.each(".board .differs", """(({x, y}) => document.elementFromPoint(x + 5, y + 5))(
        e.getBoundingClientRect()).title""") == ["map[50][70]"] * 2


def test_the_end_of_a_long_game_keeps_the_numbers_of_its_steps(work, browser):
    old = """
        state = {"turn": 0, **given}
        play.state(lambda: state)
        for _ in play.steps:
            state["turn"] += 1
            yield {"turn": state["turn"], "gold": 5 * (state["turn"] == 61)}
    """
    path = compare(work, old, changed(old, "5 *", "6 *"), steps=70)
    assert browser.open(path).each(".game", "e.checkVisibility()") == [True, False]
    page = browser.open(path, "#game-2-step-60")
    assert page.shown(".excerpt .title") == ["Step 60  first difference"]
    assert page.rows(".excerpt .outcome .differs") == [["gold", "5 was 0", "6 was 0"]]
    tops = page.each("dl:has(.game), dl:has(+ dl .excerpt)", "e.getBoundingClientRect().top")
    assert len(tops) == 3 and tops == sorted(tops)
    page.press(*LEFT)
    assert page.texts(".title a") == ["Step 60", "Step 59"]


def test_numbers_keep_their_order_after_a_right_to_left_name(work, browser):
    old = f"return {{'n': play.roll('{DIE}', 1, 6)}}"
    page = browser.open(compare(work, old, changed(old, "1, 6", "7, 8"), steps=1))
    assert f"{DIE}: 1..6 -> 7..8" in page.texts("article h3 b")[0]
    places = page.value("""{
        const texts = document.createTreeWalker(document.querySelector("article h3 b"), 4);
        const places = {}, range = new Range();
        for (let node; node = texts.nextNode();) {
            for (let at = 0; at < node.length; at++) {
                range.setStart(node, at), range.setEnd(node, at + 1);
                places[node.data[at]] = range.getBoundingClientRect().left;
            }
        }
        places }""")
    assert sorted("16>78" + DIE[:2], key=places.get) == [DIE[1], DIE[0], *"16>78"]


def test_a_command_is_copied(battle, browser):
    page = browser.open(battle)
    page.value("navigator.clipboard.writeText = async text => { window.copied = text }")
    page.each(".copy", "e.click()")
    assert page.value("copied") == page.texts(".command")[0]
    assert page.value("copied").startswith("ruletrace diff ")
    assert page.each(".copy", "getComputedStyle(e, '::before').content") == ['"Copied"']


def test_the_filter_finds_commits_and_measures(work, browser):
    history = History(work)
    corpus(work, "id: all, count: 200, given: {x: {$int: [1, 99999]}}")
    history.commit("start", a=20, hook="out=$(( x * 7 / 11 % 100 < a ))")
    history.commit("tidy up", b=1)
    history.commit("buff archers", a=80)
    history.bisect("start", "--measure", "a = 1", "--measure", "a+7 = 0",
                   "--within", "25%", "--html", work.folder / "page.html")
    page = browser.open(work.folder / "page.html")
    culprit = page.shown(".part > h3")[-1]
    assert "buff archers" in culprit
    for words in ("ARCHERS", history.id("buff archers"), history.id("buff archers")[:7]):
        page.type("#words", words)
        assert page.shown(".part > h3") == [culprit]
        assert "a = 1" in page.shown(".measures th")
    page.type("#words", history.id("tidy up"))
    assert page.shown(".part") == [] and "tidy up" in page.shown(".revisions li")[0]
    page.type("#words", "a+7")
    assert set(page.shown(".measures .item th")) == {"a+7 = 0"}
    page = browser.open(work.folder / "page.html", width=390)
    assert max(page.each(".measures td", "e.getBoundingClientRect().right")) <= 390
    assert "a+7 = 0" in page.shown(".measures .item th")
    page.each("#failures", "e.click()")
    assert page.shown(".measures .item th") == ["a = 1", "a = 1"]


def test_a_moved_rate_counts_as_a_change_without_a_limit(work, browser):
    old = "return {'won': play.chance('win', 1, 5), 'turns': 3}"
    work.run("diff", python_engine(work, "old", old),
             python_engine(work, "new", changed(old, "1, 5", "4, 5")),
             corpus(work, "id: e, count: 200"), "--measure", "won", "--measure", "turns",
             "--html", "page.html", status=1)
    page = browser.open(work.folder / "page.html")
    assert page.shown(".measures .item th") == ["won", "turns"]
    page.each("#failures", "e.click()")
    assert page.shown(".measures .item th") == ["won"]
