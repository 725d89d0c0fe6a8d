"""The HTML report, as a real browser shows it."""

import pytest

from browser import Browser
from engines import engine
from harness import PYTHON
from histories import History
from puppet import corpus, golden, puppet

pytestmark = pytest.mark.slow

SOURCE = "source: {title: The Manual, url: 'https://example.invalid/manual'}"
CASES = (
    "id: plain, cite: Table 1, given: {say: {hp: 1}}, expect: {hp: 1}",
    "id: moved, basis: assumed, note: Our reading., given: {say: {hp: 1}, x: 2}, expect: {hp: 1}",
    "id: odds, basis: derived, given: {chance: [1, 4]},"
    " outcomes: [{expect: {hit: true}}, {expect: {hit: false}}]",
    "id: line, steps: [{do: {say: {hp: 10}}}, {do: {say: {hp: 5}}},"
    " {do: {say: {hp: 0}}, expect: {hp: 0}}]",
    "id: flat, steps: [{do: {say: {hp: 1}}}, {do: {say: {hp: 1}}, expect: {hp: 1}}]")
ROWS = ".matrix .item > tr:first-child"
FILLED = "Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def project(work):
    """Engines `old` and `new`. Where x is 2 or more, `new` adds 1 to hp."""
    puppet(work, "old", version="1.0")
    puppet(work, "new", version="1.1", extra="""
        def play(game):
            for outcome in obey(game):
                yield {"hp": outcome["hp"] + 1} if game.given.get("x", 0) >= 2 else outcome
    """)
    work.write("ruletrace.yaml", f"""
        engines:
          old: {PYTHON} -B old.py
          new: {PYTHON} -B new.py
        golden: [cases.yaml]
        corpus: [corpus.yaml]
    """)
    golden(work, *CASES, head=SOURCE)
    corpus(work, "id: all, given: {say: {hp: 1}, x: {$each: [0, 1, 2, 3]}}")
    return work


def page_of(work, *command, status=1):
    work.run(*command, "--html", "page.html", status=status)
    return work.folder / "page.html"


def shown(page):
    return [name for name in page.each("summary code", "e.checkVisibility() && e.innerText")
            if name]


def test_the_matrix_has_cases_by_engine_with_citations_and_basis(project, browser):
    page = browser.open(page_of(project, "check"))
    assert page.texts(".summary") == ["failed 9 passed, 1 failed"]
    assert page.rows(".matrix thead tr") == [["case", "basis", "old\n1.0", "new\n1.1"]]
    assert page.rows(ROWS) == [
        ["r/moved\nThe Manual", "assumed", "passed", "failed"],
        ["r/plain\nThe Manual, Table 1", "documented", "passed", "passed"],
        ["r/odds · odds\nThe Manual", "derived", "passed", "passed"],
        ["r/line · timeline\nThe Manual", "documented", "passed", "passed"],
        ["r/flat\nThe Manual", "documented", "passed", "passed"]]
    assert set(page.each("a", "e.href")) == {"https://example.invalid/manual"}
    assert page.each(".more", "e.checkVisibility()") == [True, False, False, False, False]
    assert page.texts(".bad .more td > *") == [
        "FAIL r/moved  cases.yaml:4  on new", "assumed", "Our reading.", "hp: expected 1, got 2",
        "again: ruletrace check --only r/moved -e new"]


def test_a_case_opens_to_its_odds_and_its_timeline(project, browser):
    page = browser.open(page_of(project, "check", "-e", "old", status=0))
    page.each("summary code", "e.click()")
    assert page.rows(".odds tr") == [["{hit: true}", "1/4"], ["{hit: false}", "3/4"]]
    assert page.each(".odds i", FILLED) == [25, 75]
    assert page.texts("figcaption") == ["hp"]
    assert page.texts("svg text") == ["10", "0", "step 0", "2"]
    assert page.each("svg .new polyline", "Array.from(e.points, p => [p.x, p.y])") == [
        [[44, 8], [148, 40], [252, 72]]]


def test_a_sample_is_not_shown_as_exact(project, browser):
    page = browser.open(page_of(project, "check", "-e", "old", "--only", "odds", "--budget", 1,
                                "--samples", 200, status=0))
    assert page.texts("td.build") == ["passed, sampled"]
    labels = page.texts(".odds .bar")
    assert len(labels) == 2 and all(label.endswith("/200 of the sample") for label in labels)


def test_each_rule_has_a_matrix_of_its_own_engines(work, browser):
    work.write("golden/a.yaml", "{rule: a, cases: [{id: c, expect: {n: 1}}]}")
    work.write("golden/b.yaml", "{rule: b, cases: [{id: c, expect: {n: 2}}]}")
    a, b = (engine(work, rule, "def play(game): return {'n': 1}", [rule]) for rule in "ab")
    page = browser.open(page_of(work, "check", "golden", "-e", a, "-e", b))
    assert page.texts(".rule h3") == ["b", "a"]
    assert page.texts("th.build") == [b, a]
    assert page.texts("td.build") == ["failed", "passed"]


def test_report_shows_the_last_twelve_builds_of_a_store(project, browser):
    project.run("check", "--db", "t.db", "-e", "old", "--only", "flat")
    for _ in range(6):
        project.run("check", "--db", "t.db", "--only", "moved", "-j", 1, status=1)
    assert project.run("report", "--db", "t.db").stdout == "wrote report.html\n"
    page = browser.open(project.folder / "report.html")
    assert [cell.split("\n")[:2] for cell in page.rows(".matrix thead tr")[0][2:]] == [
        ["old", "1.0"], ["new", "1.1"]] * 6
    assert [row[2:] for row in page.rows(ROWS)] == [["passed", "failed"] * 6]
    assert page.texts(".rule > small") == ["The last 12 builds are shown."]


def test_what_the_store_keeps_for_report(project, browser):
    project.run("record", "-e", "old", "--name", "base")
    project.run("check", status=1)
    project.run("replay", "base", "-e", "new", status=1)
    assert "with runs alone\ncheck, replay and diff keep" in project.run("report").stdout
    assert browser.open(project.folder / "report.html").texts("h2") == ["Runs"]

    store = ("--db", ".ruletrace/traces.db")
    project.run("check", *store, status=1)
    project.run("replay", "base", "-e", "old", *store)
    project.run("replay", "base", "-e", "new", *store, status=1)
    project.run("diff", "new", "old", *store, status=1)
    project.run("report")
    page = browser.open(project.folder / "report.html")
    assert page.texts("h2") == [
        "Differences new → old", "Differences run:base → new", "Golden cases", "Runs"]
    [run] = project.json("runs")["runs"]
    assert page.rows(".list .item tr")[0][:4] == ["base", "complete", "4", run["digest"]]
    assert project.run("report", "-o", "-").stdout == (project.folder / "report.html").read_text()


def test_a_group_has_old_beside_new(project, browser):
    page = browser.open(page_of(project, "diff", "old", "new"))
    assert page.texts(".summary") == ["different 2 of 4 scenarios differ (50.0%), in 1 group"]
    assert page.texts("article h3 > *") == ["1. r: hp", "2 scenarios (50.0%)"]
    assert page.each("article h3 i", FILLED) == [50]
    assert page.rows(".sides tr") == [["step 0", "old", "new"], ["hp", "1", "2"]]
    old, new = page.each(".sides td", "e.getBoundingClientRect().toJSON()")
    assert old["top"] == new["top"] and old["right"] <= new["left"]
    assert page.texts(".command")[-1].startswith("ruletrace diff old new --number ")


def test_a_group_shows_changed_odds_and_both_timelines(work, browser):
    source = """
        def play(game):
            for number, _ in enumerate(game):
                yield {"hit": number == 2 and game.chance("hit", %d, 4), "hp": 9 - %d * number}
    """
    corpus(work, "id: all, count: 40, steps: [{}, {}, {}]")
    old, luckier, harder = (engine(work, f"e{n}{k}", source % (n, k))
                            for n, k in ((1, 0), (3, 0), (1, 2)))
    page = browser.open(page_of(work, "diff", old, luckier, "corpus.yaml"))
    assert page.texts("dl:has(.bar) > *") == ["odds", "hit: 1/4 -> 3/4"]
    assert page.each("dd .bar i", FILLED) == [25, 75]
    page = browser.open(page_of(work, "diff", old, harder, "corpus.yaml", "--no-shrink"))
    assert page.texts("figcaption")[0] == "hp"
    assert page.each("figure:first-child polyline", "Array.from(e.points, p => p.y)") == [
        [8, 8, 8], [8, 40, 72]]


def test_a_bisect_is_a_strip_of_commits(work, browser):
    history = History(work)
    history.commit("start")
    history.idle(3)
    history.commit("raise a", a=1)
    history.idle(3)
    history.commit("raise b", b=1)
    history.bisect("start", "--html", work.folder / "page.html")
    page = browser.open(work.folder / "page.html")
    names = [f"{history.id(name)[:12]} {name}" for name in history.trees]
    titles = page.each(".strip li", "e.title")
    assert [title[:12] for title in titles] == [name[:12] for name in names]
    assert titles[4].startswith(names[4])
    assert page.each(".strip li", "e.offsetHeight") == [24] * 4 + [44] + [24] * 3 + [44]
    colours = page.each(".strip li", "getComputedStyle(e).backgroundColor")
    assert [colours.index(colour) for colour in colours] == [0] * 4 + [4] * 4 + [8]
    assert page.each(".strip li", "getComputedStyle(e).opacity == 1") == [
        name in history.built() for name in history.trees]
    assert [text.split("  (")[0] for text in page.texts(".part > h3")] == [names[4], names[8]]
    assert page.rows(".sides tbody tr") == [["a", "0", "1"], ["b", "0", "1"]]

    history.bisect("raise a", "--html", work.folder / "page.html", new="idle 7", status=1)
    assert browser.open(work.folder / "page.html").texts(".badge") == ["no change"]


def test_the_filter(project, browser):
    path = page_of(project, "check")
    page = browser.open(path, "#DOCUMENTED%20table")
    assert (page.each("#words", "e.value"), shown(page)) == (["DOCUMENTED table"], ["r/plain"])
    page = browser.open(path)
    assert len(shown(page)) == 5
    page.each("#failures", "e.click()")
    assert shown(page) == ["r/moved"]
    page.each("#failures", "e.click()")
    page.each("#words", "e.focus()")
    page.call("Input.insertText", text="derived")
    assert shown(page) == ["r/odds"]
    page.call("Input.insertText", text=" dragon")
    assert page.value("document.querySelector('main').innerText") == "Nothing matches the filter."
    page = browser.open(path, "#a&b%zz")
    assert (page.each("#words", "e.value"), page.complaints()) == (["a&b%zz"], [])


def test_without_scripts_all_is_shown_but_the_filter(project, browser):
    page = browser.open(page_of(project, "check"), "#derived", scripts=False)
    assert len(shown(page)) == 5
    assert page.each("form", "e.checkVisibility()") == [False]


@pytest.fixture
def full_report(work):
    store = ("--db", "t.db")
    sides = ("ref:unit-capture@chance", "ref:unit-capture@surround")
    work.run("check", "ref:unit-capture", "-e", sides[0], "-e", sides[1], *store)
    work.run("diff", *sides, "ref:unit-capture", "--count", 5, "--hunt", 0, *store, status=1)
    work.run("record", "ref:unit-capture", "-e", sides[0], "--count", 5, "--name", "a", *store)
    work.run("report", *store)
    return work.folder / "report.html"


def luminance(colour):
    parts = [int(part) / 255 for part in colour[4:-1].split(",")]
    return sum(weight * (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4)
               for weight, part in zip((0.2126, 0.7152, 0.0722), parts))


def test_it_loads_nothing_and_reads_in_light_in_dark_and_on_a_phone(full_report, browser):
    for scheme, width in (("light", 1200), ("dark", 1200), ("light", 360)):
        page = browser.open(full_report, scheme=scheme, width=width)
        page.each("details", "e.open = true")
        assert (page.requests(), page.complaints()) == ([full_report.as_uri()], [])
        assert page.each("[src], link, iframe, object", "e.outerHTML") == []
        assert page.each("html, .rule .scroll, .sides td",
                         "e.scrollWidth > e.clientWidth").count(True) == 0
        [paper] = map(luminance, page.each("body", "getComputedStyle(e).backgroundColor"))
        assert (paper > 0.5) == (scheme == "light")
        for ink in map(luminance, set(page.each("main *", "getComputedStyle(e).color"))):
            assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5  # as WCAG asks


def test_its_size_does_not_grow_with_the_traces(work):
    work.write("corpus.yaml", """
        rule: gem-usage
        scenarios: [{id: scouts, given: {hostile_commanders: [{gems: {$int: [1, 4]}}]}}]
    """)
    sizes = []
    for count in (200, 50000):
        store = ("--db", f"{count}.db")
        work.run("record", "corpus.yaml", "-e", "ref:gem-usage@5.53", "--name", "a", "--count",
                 count, *store)
        result = work.json("replay", "a", "-e", "ref:gem-usage@5.54", *store, status=1)
        assert result["differing"] == count
        sizes.append(len(work.run("report", "-o", "-", *store).stdout))
    assert abs(sizes[1] - sizes[0]) < 100 and sizes[1] < 50000
