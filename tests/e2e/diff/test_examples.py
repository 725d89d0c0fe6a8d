"""The worked diffs of the manual are run, and must print what their pages say."""

import re

import pytest

import pages
from harness import BUILD, ROOT, SANITIZED

SESSIONS = [session for name in ("diff", "rules/unit-capture", "rules/gem-usage")
            for session in re.findall(r"^```console\n.*?^```$",
                                      (ROOT / f"docs/{name}.md").read_text(), re.M | re.S)]


def test_the_pages_have_their_three_examples():
    assert len(SESSIONS) == 3


@pytest.mark.slow
@pytest.mark.plain_build
@pytest.mark.parametrize("session", SESSIONS, ids=range(len(SESSIONS)))
def test_the_output_is_true(work, session):
    for name, target in ("build", BUILD), ("src", ROOT / "src"), ("include", ROOT / "include"):
        (work.folder / name).symlink_to(target)
    compiler = 'cc() { command cc -fsanitize=address,undefined "$@"; }\n' if SANITIZED else ""
    assert pages.follow(session, work.folder, prelude=compiler)
