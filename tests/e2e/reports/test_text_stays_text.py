"""Text from cases, engines and commits stays text, wherever it is shown."""

import json
import re
import shlex
import subprocess
import xml.etree.ElementTree as ET

import pytest

from browser import Browser
from harness import Workspace
from histories import History
from puppet import corpus, golden, puppet

# Any element that these manage to make has the class or the name "made", or is a link.
MARKUP = ("\"'></pre></code></summary></details></title>]]><b class=made>&amp;"
          "<script nonce=filter>made=1</script><!--")
MARKDOWN = "`` ` *made* [made](x) | \\| a@example.invalid www.example.invalid %0A %s,x=y:"
SQL = "'); DROP TABLE report_rows; --"
LINE = f"{MARKUP} {MARKDOWN} {SQL}"
NAME = f"{MARKUP} {SQL}"
CONTROLS = "\x1b[2J\x1b]0;made\x07\x9b\u202e\r\b\ufffe"
SPELT = r"\x1b[2J\x1b]0;made\x07\u009b\u202e\x0d\x08\ufffe"
COMMANDS = "\n\n# made\n::error::made\n  ::error::made\n\u00a0::error::made\n##[error]made\n"
TEXT = LINE + CONTROLS + COMMANDS + "end"
FILE = "<b class=made>,%0A:\n::error::made.yaml"

HOSTILE = f"""
def play(game):
    if game.given.get("dies"):
        os.write(2, b"\\0\\xff\\xc3\\ttab\\r\\n" + {TEXT!r}.encode())
        os._exit(3)
    for outcome in obey(game):
        yield {{**outcome, {TEXT!r}: game.roll({TEXT!r}, 1, 2) + len(game.played)}}
"""
FILES = ("--junit", "out.xml", "--markdown", "out.md", "--html", "out.html", "--annotations")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


def hostile_engine(work):
    command = puppet(work, "hostile", HOSTILE + f"""
def send(message):
    write({{**message, "name": {TEXT!r}, "version": {TEXT!r}}} if "rules" in message else message)
""")
    return f"{command} {shlex.quote(TEXT)}"


def hostile_cases(work):
    source = json.dumps({"title": TEXT, "url": "https://example.invalid/" + MARKUP})
    return golden(
        work,
        {"id": "says", "cite": TEXT, "note": TEXT, "given": {"say": {"a": TEXT}},
         "expect": {"a": 1}},
        {"id": "refuses", "given": {"reject": TEXT}, "expect": {"a": 1},
         "source": {"title": "script", "url": "javascript:made=1//https://"}},
        {"id": "throws", "given": {"error": TEXT}, "expect": {"a": 1}},
        {"id": "dies", "given": {"dies": True}, "expect": {"a": 1}},
        {"id": "odds", "given": {"say": {"a": TEXT}}, "outcomes": [{"expect": {"a": TEXT}}]},
        name=FILE, head=f"source: {source}")


def hostile_corpus(work):
    return corpus(work, {"id": "says", "given": {"say": {"a": TEXT}}, "steps": [{}, {TEXT: 1}]},
                  {"id": "dies", "given": {"dies": True}}, name="corpus" + FILE)


@pytest.fixture(scope="module", params=["check", "diff", "replay"])
def judged(request, tmp_path_factory):
    """A workspace with the reports of one `subcommand`, and what it `printed`."""
    work = Workspace(tmp_path_factory.mktemp(request.param))
    hostile, store = hostile_engine(work), ("--db", "t.db", "-j", 1)
    if request.param == "check":
        command = (hostile_cases(work), "-e", hostile, "-e", puppet(work), "--verbose")
    elif request.param == "diff":
        command = (puppet(work), hostile, hostile_corpus(work), "--no-shrink")
    else:
        work.run("record", hostile_corpus(work), "-e", puppet(work), "--name", "base", *store)
        command = ("base", "-e", hostile)
    result = work.run(request.param, *command, *FILES, *store, status=1)
    work.subcommand = request.param
    work.printed = result.stdout + result.stderr
    return work


def assert_inert(printed):
    """For a terminal, and for a CI runner that reads the same lines."""
    assert re.findall("[\0-\t\v-\x1f\x7f-\x9f\u202e\ufffe]", printed) == []
    assert [line for line in printed.split("\n")
            if line.lstrip().startswith("::") or "##[" in line] == []
    assert "made" in printed


def assert_only_text(page, path):
    assert page.each(".made, [onerror], img", "e.outerHTML") == []
    assert page.value("typeof made") == "undefined"
    assert page.requests() == [path.as_uri()]


def assert_sound_report(browser, path, holding=LINE + SPELT):
    page = browser.open(path)
    assert_only_text(page, path)
    assert page.complaints() == []
    assert page.each("script", "e.parentNode.tagName") == ["BODY"]
    assert set(page.each("a:not([href^='#game-'])", "e.origin")) <= {"https://example.invalid"}
    assert page.each("form", "e.checkVisibility()") == [True]  # so the page was read to its end
    assert holding in page.value("document.querySelector('main').textContent")
    return page


@pytest.mark.slow
def test_html(judged, browser):
    page = assert_sound_report(browser, judged.folder / "out.html")
    assert any("\\x00\\xff\\xc3\ttab\n" + LINE in text for text in page.texts("pre"))
    judged.run("report", "--db", "t.db")
    assert_sound_report(browser, judged.folder / "report.html")


@pytest.mark.needs("xmllint")
def test_xml(judged):
    subprocess.run(["xmllint", "--noout", judged.folder / "out.xml"], check=True)
    root = ET.parse(judged.folder / "out.xml").getroot()
    assert {node.tag for node in root.iter()} <= {
        "testsuites", "testsuite", "testcase", "failure", "error"}
    assert "\\x00\\xff\\xc3 tab\n" in "".join(root.itertext())
    assert f"| {LINE}{SPELT}\n" in "".join(root.itertext())


def test_markdown(judged, browser):
    """Rendered by GitHub's own parser, with raw HTML let through."""
    html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "out.md"],
                          cwd=judged.folder, check=True, capture_output=True).stdout
    path = judged.write("rendered.html", b"<!doctype html><meta charset=utf-8>" + html)
    page = browser.open(path)
    assert_only_text(page, path)
    assert set(page.each("body *", "e.localName")) <= {
        "h3", "p", "code", "pre", "details", "summary", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(page.each("tr", "e.cells.length")) <= {5}
    assert any(f"{MARKDOWN} " in text for text in page.texts("td code, p code"))
    assert any(f"| {LINE}{SPELT}\n" in text for text in page.texts("details > pre"))
    page.each("code, pre", "e.remove()")
    assert "made" not in page.value("document.body.textContent")


def test_annotations_and_the_terminal(judged):
    failures = len(ET.parse(judged.folder / "out.xml").findall(".//testcase/*"))
    lines = judged.printed.split("\n")[:-1]
    assert_inert("\n".join(lines[:-failures]))
    for line in lines[-failures:]:
        place = re.fullmatch(r"::error (?:file=([^:,]*),line=\d,)?title=[^:,]*::.+", line)
        name = "<b class=made>%2C%250A%3A%0A%3A%3Aerror%3A%3Amade.yaml"
        assert place[1] == (name if judged.subcommand == "check" else "corpus" + name)
        assert re.findall("[\0-\x1f\x7f-\x9f\u202e]|%(?!25|0A|2C|3A)", line) == []


def test_the_store_and_the_commands_that_show_it(work, browser):
    hostile = hostile_engine(work)
    orders = [{"say": {"a": TEXT}}, {"reject": TEXT}, {"error": TEXT}]
    path = corpus(work, {"id": "a", "given": {"$each": orders}})
    result = work.run("record", path, "-e", hostile, "--name", NAME, status=1)
    assert_inert(result.stdout + result.stderr)
    assert work.sql("SELECT name, engine FROM runs") == [(NAME, hostile)]
    assert work.sql("SELECT label FROM draws") == [(TEXT,)]
    assert work.sql("SELECT message FROM traces WHERE status = 'rejected'") == [(TEXT,)]
    assert work.sql("SELECT outcome ->> 'a' FROM steps WHERE number = 0") == [(TEXT,)]
    for command in (["runs"], ["show", NAME], *(["show", NAME, n] for n in range(3)),
                    ["odds", "r", "-e", hostile], ["doctor", "-e", hostile]):
        assert_inert(work.run(*command).stdout)
    work.run("report")
    page = assert_sound_report(browser, work.folder / "report.html", holding=SPELT)
    assert page.texts(".list .item th") == [NAME]
    work.run("delete", NAME)
    assert work.sql("SELECT count(*) FROM report_rows UNION SELECT count(*) FROM runs") == [(0,)]


def test_error_messages(work):
    work.write("bad.yaml", json.dumps({"rule": "r", TEXT: 1}))
    for command in ([TEXT], ["check", "--made" + CONTROLS + COMMANDS],
                    ["check", "bad.yaml", "-e", "true"], ["check", TEXT, "-e", "true"],
                    ["doctor", "-e", f"printf %s {shlex.quote(TEXT)}"]):
        assert_inert(work.refused(*command))


def test_commits(work, browser):
    history = History(work)
    history.commit("start")
    history.commit(LINE + CONTROLS + " ##[error]made", a=1)
    history.commit("::error::made", b=1)
    result = history.run(*history.command("start", "--html", work.folder / "page.html"))
    assert_inert(result.stdout + result.stderr)
    assert LINE + SPELT in result.stdout
    page = assert_sound_report(browser, work.folder / "page.html")
    assert LINE + SPELT in page.each(".strip li", "e.title")[1]
    assert page.each(".strip li", "e.getAttributeNames()") == [["class", "title"]] * 3
