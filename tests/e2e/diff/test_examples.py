"""The worked examples of docs/diff-examples.md are run, and must print what the page says."""

import re

import pytest

import pages
from harness import BUILD, ROOT, SANITIZED

PAGE = (ROOT / "docs/diff-examples.md").read_text()
SESSIONS = re.findall(r"^```console\n.*?^```$", PAGE, re.M | re.S)


def test_the_page_has_its_three_examples():
    assert len(SESSIONS) == 3


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("session", SESSIONS, ids=range(len(SESSIONS)))
def test_the_output_is_true(work, session):
    for name, target in ("build", BUILD), ("src", ROOT / "src"), ("include", ROOT / "include"):
        (work.folder / name).symlink_to(target)
    compiler = 'cc() { command cc -fsanitize=address,undefined "$@"; }\n' if SANITIZED else ""
    assert pages.follow(session, work.folder, prelude=compiler)
