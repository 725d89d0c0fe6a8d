"""The plots of `odds --html` and the charts of a game, measured in a real browser."""

import json
import re
import shlex

import pytest

from browser import Browser
from kits import python_engine
from puppet import corpus

pytestmark = pytest.mark.slow

PHONE, DESKTOP = 390, 1280
DICE = """
    roll, n = play.roll("roll", 1, %d), given.get("n", 0)
    if given.get("picky") and roll == 1:
        raise Reject("too low")
    return {"roll": roll, "n": n, "sum": n + roll + given.get("m", 0), "won": n + roll > 6,
            "word": given.get("word", "") + "ab"[roll %% 2], "same": 1}
"""
LONG = "heavy cavalry of the northern marches with a lance and a shield of level "
WORDS = [LONG + "1", LONG + "2", "</title>\"><script>made=1</script>",
         *(f"unit-{i}" for i in range(27))]
BY_WORD = "--by", "word=" + ",".join(map(json.dumps, WORDS))

# For each text of a plot that shows: itself, its height as drawn, and its box.
TEXTS = """Array.from(e.querySelectorAll('.label, .ticks span, .name, text'), text => {
    const box = text.getBoundingClientRect(), scale = text.getScreenCTM?.().a ?? 1;
    return [text.textContent, parseFloat(getComputedStyle(text).fontSize) * scale,
            box.left, box.top, box.right, box.bottom];
})"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


def plots(work, *flags, dice=(6,)):
    engines = [word for n in dice for word in ("-e", python_engine(work, f"d{n}", DICE % n))]
    work.run("odds", "r", *engines, *flags, "--html", "plots.html")
    assert not re.search(r"\b(nan|inf)\b", (work.folder / "plots.html").read_text())
    return work.folder / "plots.html"


def assert_readable(page, selector=".panel"):
    assert len(page.requests()) == 1 and not page.complaints()
    assert page.each("html", "e.scrollWidth > e.clientWidth") == [False]
    panels = page.each(selector, TEXTS)
    assert panels and all(panels)
    for texts in panels:
        for i, (text, size, left, top, right, bottom) in enumerate(texts):
            assert size >= 11 and left >= 0, text
            for other, _, *box in texts[:i]:
                overlap = min(min(right, box[2]) - max(left, box[0]),
                              min(bottom, box[3]) - max(top, box[1]))
                assert overlap < 1, (text, other)


def tap(page, selector, index):
    """The lines of the tooltip."""
    x, y = page.value(f"""{{
        const e = document.querySelectorAll({json.dumps(selector)})[{index}];
        e.scrollIntoView({{block: "center"}});
        const box = e.getBoundingClientRect();
        [box.x + box.width / 2, box.y + box.height / 2];
    }}""")
    page.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
    page.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
    [box] = page.each("#tip", "e.getBoundingClientRect().toJSON()")
    assert box["left"] >= 0 and box["right"] <= page.value("innerWidth") and box["top"] >= 0
    return page.value("tip.checkVisibility() ? tip.innerText : ''").splitlines()


@pytest.mark.parametrize("flags", [
    ("--of", "won", "--of", "word", "--by", "n=0..8"),
    ("--of", "sum", "--by", "n=1000000001..1000000009"),
    ("--of", "n", "--by", "n=-1e308,0,1e308", "--by", "word=a"),
    ("--of", "won", "--by", "n=1..20", "--by", "m=1..3"),
    ("--of", "sum", "--by", "n=1..45", "--by", "m=1..22"),
    ("--of", "sum", *BY_WORD, "--by", "foe=orc,ancient red dragon,goblin chief"),
    ("--of", "sum", "--of", "word", "--of", "same", "--given", "picky: true"),
], ids=["curves", "large", "huge", "heat", "fine", "names", "bars"])
def test_no_text_is_small_or_covered(work, browser, flags):
    path = plots(work, *flags, dice=(2, 3) if "n=1..45" in flags else (6, 8))
    for width in (PHONE, DESKTOP):
        assert_readable(browser.open(path, width=width))


def test_a_curve_has_its_table_its_tooltip_and_its_command(work, browser):
    path = plots(work, "--of", "sum", "--by", "n=0,1,3", dice=(6, 8))
    page = browser.open(path, width=PHONE)
    assert page.rows(".plot tbody tr") == [["0", "3.5", "4.5"], ["1", "4.5", "5.5"],
                                           ["3", "6.5", "7.5"]]
    assert page.texts(".ticks.across li") == ["0", "1", "2", "3"]
    middle = "(e.getBoundingClientRect().{} + e.getBoundingClientRect().{}) / 2".format
    across, up = middle("left", "right"), middle("top", "bottom")
    xs, ys = page.each(".across span", across), page.each(".up span", up)
    assert page.texts(".up span") == list("012345678")
    assert page.each(".s0 circle", across) == pytest.approx([xs[0], xs[1], xs[3]], abs=1)
    assert page.each(".s0 circle", up) == pytest.approx(
        [(ys[i] + ys[i + 1]) / 2 for i in (4, 5, 7)], abs=1)

    old, new = page.texts(".legend li")
    assert tap(page, ".s0 circle", 2) == [
        "n = 3", f"mean sum, {old}: 13/2 = 6.5", f"mean sum, {new}: 15/2 = 7.5"]
    assert tap(page, "h2", 0) == []

    [command], written = page.texts(".plot .command"), path.read_text()
    path.unlink()
    work.run(*shlex.split(command)[1:])
    assert path.read_text() == written
    assert len(browser.open(path, scripts=False).each(".area [title]", "1")) == 3


def test_two_engines_share_one_scale_side_by_side(work, browser):
    page = browser.open(plots(work, "--of", "sum", "--by", "n=0..3", "--by", "m=0,10",
                              dice=(2, 22)), width=DESKTOP)
    tops = page.each(".panel", "e.getBoundingClientRect().top")
    assert len(tops) == 4 and tops[0] == tops[1] < tops[2] == tops[3]
    assert page.texts(".ticks.up") == ["0510152025"] * 2
    cells = page.each(".heat i", "[e.textContent, e.style.background]")
    assert len({text for text, _ in cells}) == len({tuple(cell) for cell in cells}) == 12
    assert len({colour for _, colour in cells}) == 12
    assert [line.split(": ")[-1] for line in tap(page, ".heat i", 0)] == [
        "n = 0", "23/2 = 11.5", "43/2 = 21.5"]

    page = browser.open(plots(work, "--of", "roll", dice=(4, 8)))
    assert page.rows(".plot tbody tr")[3:5] == [["4", "1/4 = 25.0%", "1/8 = 12.5%"],
                                                ["5", "0.0%", "1/8 = 12.5%"]]
    old, new = (page.each(f"{side} rect", "e.getBoundingClientRect().toJSON()")[0]
                for side in (".s1", ".s0"))
    assert old["height"] == pytest.approx(2 * new["height"], abs=1)
    assert old["right"] == pytest.approx(new["left"], abs=1)


def test_sampled_cells_are_marked(work, browser):
    page = browser.open(plots(work, "--of", "won", "--by", "n=1..3", "--by", "m=0,1",
                              "--budget", 2, "--samples", 20))
    cells = page.texts(".heat i, .plot td")
    assert len(cells) == 18 and all(cell.startswith("~") for cell in cells)
    assert re.search(r": ~[\d.]+% \([\d.]+% to [\d.]+%\)$", tap(page, ".heat i", 0)[1])


def test_no_label_is_dropped_or_like_another(work, browser):
    page = browser.open(plots(work, "--of", "sum", *BY_WORD), width=PHONE)
    labels = page.texts(".label")
    assert [json.loads(text) if text[0] == '"' else text for text in labels] == WORDS
    assert page.texts(".plot tbody th") == labels
    assert tap(page, ".label", 2)[0] == f"word = {labels[2]}"
    assert page.value("typeof made") == "undefined"
    page = browser.open(plots(work, "--of", "sum", *BY_WORD, "--by", "n=1,2"), width=PHONE)
    assert page.texts(".left .label") == labels
    page = browser.open(plots(work, "--of", "word", "--given", f"word: {LONG}", "--by", "n=1,2"))
    assert len(set(page.texts(".legend li"))) == 2


def test_whole_outcomes_leave_out_what_they_share(work, browser):
    page = browser.open(plots(work, "--field", "same", "--field", "word"))
    assert page.texts(".label") == ["{word: a}", "{word: b}"]
    assert page.texts("dd") == ["{same: 1}"]
    page = browser.open(plots(work, "--field", "same", "--given", "picky: true"))
    assert page.rows(".plot tbody tr") == [["rejected: too low", "1/6 = 16.7%"],
                                           ["{same: 1}", "5/6 = 83.3%"]]


def test_a_chart_in_a_game_tells_its_ends_apart(work, browser):
    body = """
    for step, _ in enumerate(play.steps):
        yield {"gold": 123456789 + step * %d}
"""
    old, new = (python_engine(work, f"e{n}", body % n) for n in (1, 2))
    work.run("diff", old, new, corpus(work, {"id": "e", "steps": 3}), "--no-shrink",
             "--html", "page.html", status=1)
    page = browser.open(work.folder / "page.html", width=PHONE)
    assert page.texts(".charts text")[:2] == ["123456793", "123456789"]
    assert_readable(page, ".charts figure")
