"""The tutorial and the guides are followed, and each command must print what its page shows."""

import shutil

import pytest

import pages
from harness import ROOT

pytestmark = pytest.mark.plain_build

GUIDES = ["writing-cases", "intended-changes", "finding-commits", "balance", "troubleshooting"]


def follow(name, folder):
    page = (ROOT / f"docs/{name}.md").read_text()
    assert pages.follow(page, folder) == page.count("\n$ ") > 0


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pig")
    follow("tutorial", folder)
    return folder


@pytest.mark.slow
def test_the_tutorial_ends_with_a_job_on_main(tutorial):
    job = pages.run(tutorial, "git show main:.github/workflows/ruletrace.yml").stdout
    assert all(name in job for name in ("RULETRACE_REPOSITORY:", "\n  rules:\n", "rules-change"))


@pytest.mark.slow
@pytest.mark.parametrize("name", GUIDES)
def test_a_guide_goes_on_from_the_tutorial(tutorial, tmp_path, name):
    follow(name, shutil.copytree(tutorial, tmp_path / "pig"))


@pytest.mark.parametrize("session", ["$ echo a\nb\n", "$ echo a; echo b\na\n", "$ false\n",
                                     "$ echo FAILED: a\nFAILED: a\n", "$ echo a\n...\nb\n"])
def test_a_page_that_is_wrong_is_caught(tmp_path, session):
    with pytest.raises(AssertionError):
        pages.follow(f"```console\n{session}```\n", tmp_path)
