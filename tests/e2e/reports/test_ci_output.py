"""JUnit, Markdown and GitHub annotations, from check, replay and diff."""

import re
import xml.etree.ElementTree as ET

import pytest

from harness import PYTHON
from puppet import corpus, golden, puppet

FILES = ("--junit", "out.xml", "--markdown", "out.md")
AGAIN = "again: ruletrace check cases.yaml --only r/%s -e mine"


@pytest.fixture
def project(work):
    """Engines `mine` and `other`, which differ where x is 2 or more, and cases of every status."""
    puppet(work, "mine", rules=["r@1"])
    puppet(work, "other", rules=["r@1"], extra="""
        def play(game):
            for outcome in obey(game):
                yield {**outcome, "hp": 9} if game.given.get("x", 0) >= 2 else outcome
    """)
    work.write("ruletrace.yaml", f"""
        engines:
          mine: {PYTHON} -B mine.py
          other: {PYTHON} -B other.py
    """)
    golden(work,
           "id: right, given: {say: {hp: 1}}, expect: {hp: 1}",
           "id: wrong, cite: Table 2, given: {say: {hp: 1}}, expect: {hp: 2}",
           "id: crash, given: {log: last words, crash: true}, expect: {hp: 1}",
           "id: later, editions: ['2'], expect: {hp: 1}",
           head="editions: ['1']")
    corpus(work, "id: all, given: {say: {hp: 1}, x: {$each: [0, 1, 2, 3]}}")
    return work


def junit(work):
    """The tests as (classname, name, verdict, message), once the totals are seen to add up."""
    root = ET.parse(work.folder / "out.xml").getroot()
    assert root.tag == "testsuites" and {suite.tag for suite in root} == {"testsuite"}
    for part in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(part.get(total)) == len(part.findall(f".//{tag}"))
    for suite in root:
        assert int(suite.get("skipped")) == len(suite.findall("testcase/skipped"))
    cases = root.findall("testsuite/testcase")
    assert all(re.fullmatch(r"\d+\.\d{3}", part.get("time")) for part in (root, *root, *cases))
    assert len({case.get("name") for case in cases}) == len(cases)
    return [(case.get("classname"), case.get("name"),
             *((case[0].tag, case[0].get("message")) if len(case) else ())) for case in cases]


def markdown(work):
    return (work.folder / "out.md").read_text()


def annotations(text):
    return [line for line in text.splitlines() if line.startswith("::")]


def test_check_in_every_form(project):
    printed = project.run("check", "cases.yaml", "-e", "mine", "-j", 1, *FILES, "--annotations",
                          status=1).stdout
    tests = junit(project)
    assert tests[:3] == [("mine", "r/right"),
                         ("mine", "r/wrong", "failure", "hp: expected 2, got 1"),
                         ("mine", "r/crash", "error", "the engine exited with status 3")]
    assert [test[:3] for test in tests[3:]] == [("mine", "r/later", "skipped")]
    root = ET.parse(project.folder / "out.xml")
    assert {case.get("file") for case in root.iter("testcase")} == {"cases.yaml"}
    assert root.find(".//error").text == (
        f"the engine exited with status 3\n| last words\n{AGAIN % 'crash'}\n")
    assert annotations(printed) == [
        "::error file=cases.yaml,line=4,title=r/wrong::documented, Table 2%0A"
        "hp: expected 2, got 1%0A" + AGAIN % "wrong",
        "::error file=cases.yaml,line=5,title=r/crash::the engine exited with status 3%0A"
        "| last words%0A" + AGAIN % "crash"]
    assert markdown(project) == f"""### ruletrace check: failed

1 passed, 2 failed, 1 skipped.

| engine | passed | failed | known | skipped |
|---|--:|--:|--:|--:|
| `mine` | 1 | 2 | 0 | 1 |

<details open><summary><code>r/wrong</code> in <code>cases.yaml:4</code></summary>

<pre>
documented, Table 2
hp: expected 2, got 1
{AGAIN % "wrong"}
</pre>

</details>

<details open><summary><code>r/crash</code> in <code>cases.yaml:5</code></summary>

<pre>
the engine exited with status 3
| last words
{AGAIN % "crash"}
</pre>

</details>

"""


def test_each_engine_is_a_suite_and_no_name_repeats(project):
    project.run("check", "cases.yaml", "--only", "right", "--only", "later", *FILES)
    assert [test[:2] for test in junit(project)] == [
        (name, f"r/{case} on {name}") for name in ("mine", "other") for case in ("right", "later")]
    assert [suite.get("name") for suite in ET.parse(project.folder / "out.xml").getroot()] == [
        "mine", "other"]
    assert markdown(project).startswith("### ruletrace check: ok\n\n2 passed, 0 failed, 2 skipped.")


def test_a_known_failure_is_skipped_and_a_stale_one_fails(project):
    check = ("check", "cases.yaml", "-e", "mine", "--only", "wrong", *FILES, "--annotations",
             "--known-failures", "known.yaml")
    printed = project.run(*check, "--update-known-failures", "--reason", "a rounding bug").stdout
    assert junit(project) == [("mine", "r/wrong", "skipped", "known failure: a rounding bug")]
    assert annotations(printed) == []
    golden(project, "id: wrong, given: {say: {hp: 2}}, expect: {hp: 2}")
    [annotation] = annotations(project.run(*check, status=1).stdout)
    assert annotation.startswith("::error file=known.yaml,line=")
    assert [test[2] for test in junit(project) if test[2:]] == ["failure"]
    assert markdown(project).startswith("### ruletrace check: failed\n")


@pytest.mark.parametrize("command", ["diff", "replay"])
def test_a_group_of_differences_is_one_failure(project, command):
    project.run("record", "corpus.yaml", "-e", "mine", "--name", "base")

    def compare(new, status):
        sides = {"diff": ("mine", new, "corpus.yaml", "--no-shrink"),
                 "replay": ("base", "-e", new)}[command]
        return annotations(project.run(command, *sides, *FILES, "--annotations",
                                       status=status).stdout)

    [annotation] = compare("other", 1)
    assert junit(project) == [(command, "r: hp", "failure", "r: hp, 2 scenarios (50.0%)")]
    assert annotation.startswith("::error file=corpus.yaml,line=3,title=r%3A hp::")
    assert "%0A         hp      1    9%0A" in annotation
    old = "mine" if command == "diff" else "run:base"
    assert markdown(project).startswith(f"""### ruletrace {command}: failed

2 of 4 scenarios differ (50.0%), in 1 group.

From `{old}` to `other`.

<details open><summary><code>r: hp, 2 scenarios (50.0%)</code></summary>
""")
    assert "\n         hp      1    9\n" in markdown(project)

    assert compare("mine", 0) == []
    assert junit(project) == [(command, "the two sides agree")]
    assert markdown(project) == (
        f"### ruletrace {command}: ok\n\n4 scenarios agree.\n\nFrom `{old}` to `mine`.\n\n")


def test_in_github_actions_annotations_are_on_with_paths_from_the_top(project):
    check = ("check", "cases.yaml", "-e", "mine", "--only", "wrong")
    assert annotations(project.run(*check, status=1).stdout) == []
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.folder.parent)}
    [annotation] = annotations(project.run(*check, env=actions, status=1).stdout)
    assert annotation.startswith(f"::error file={project.folder.name}/cases.yaml,line=4,")
    result = project.run(*check, "--json", env=actions, status=1)
    assert (annotations(result.stdout), annotations(result.stderr)) == ([], [annotation])


def test_the_job_summary_is_added_to_and_other_files_are_replaced(project):
    check = ("check", "cases.yaml", "-e", "mine", "--only", "right", "--markdown", "out.md")
    summary = project.write("out.md", "An earlier command's.\n")
    project.run(*check, env={"GITHUB_STEP_SUMMARY": str(summary)})
    both = markdown(project)
    project.run(*check)
    assert both == "An earlier command's.\n" + markdown(project)


def test_many_failures_fit_what_github_takes(work):
    cases = [{"id": f"c{n}", "note": "é" * 4000, "expect": {"hp": 1}} for n in range(70)]
    printed = work.run("check", golden(work, *cases), "-e", puppet(work), *FILES, "--annotations",
                       status=1).stdout
    assert len(junit(work)) == 70
    assert len(annotations(printed)) == 10
    assert printed.endswith("Only the first 10 of 70 failures have an annotation.\n")
    assert len(markdown(work).encode()) < 65536
    assert markdown(work).count("<details") == markdown(work).count("</details>") == 9
    assert markdown(work).endswith("And 61 more, which the job's log and the HTML report have.\n\n")


@pytest.mark.parametrize("option", ["--junit", "--markdown", "--html"])
def test_a_bad_path_is_refused_before_any_work(project, option):
    check = ("check", "cases.yaml", "-e", "touch started", "--db", "my.db", option)
    assert "cannot write nowhere/out" in project.refused(*check, "nowhere/out")
    assert f"{option} would overwrite the store" in project.refused(*check, "my.db")
    assert f"{option} would overwrite the store" in project.refused(*check, "./my.db")
    assert not (project.folder / "started").exists()


def test_two_reports_cannot_share_a_file(project):
    assert "--junit and --html both name ./out" in project.refused(
        "check", "cases.yaml", "-e", "mine", "--junit", "out", "--html", "./out")
