"""The `again` command, as it is printed, repeats just its own failure."""

import json
import re
import subprocess

import pytest

from harness import ENVIRONMENT
from puppet import corpus, golden, puppet, statuses

NAMES = ["a  b ", "it's \"so\" $HOME `x` !", "-x", "--x", "[a]*?", "a\tb%s\\n'", "-\n-", "a\u202eb",
         "a\u00a0b", "a##[1]", "a\udcffb", "a\n"]


def repeat(work, report, shell="sh"):
    """Runs the first `again` command of a report, which must fail, and returns its result."""
    command = re.search(r"again:? +ruletrace (\w+)(.*)", report).expand(r"ruletrace \1 --json\2")
    result = subprocess.run([shell, "-c", command], cwd=work.folder, env=ENVIRONMENT,
                            capture_output=True)
    assert result.returncode == 1, (command, result.stderr)
    return json.loads(result.stdout)


def saying(work, x):
    return puppet(work, f"says{x}", f"def play(game):\n    return {{'x': {x}}}\n")


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_with_an_odd_file_name(work, name):
    shell = "bash" if name.endswith("\n") else "sh"
    old, new = saying(work, 1), saying(work, 2) + " '\t##[ '"
    golden(work, "id: a, expect: {x: 1}", name=name)
    report = work.run("check", "-e", new, "--", name, status=1).stdout
    assert statuses(repeat(work, report, shell)) == {"r/a": "failed"}
    report = work.run("diff", old, new, "--", name, status=1).stdout
    assert len(repeat(work, report, shell)["groups"]) == 1


@pytest.mark.parametrize("name", ["a*", "a?", "a\\*", "a\\", "*"])
def test_with_a_wildcard_in_an_id(work, name):
    others = [{"id": other, "expect": {"x": 2}} for other in ("ab", "a\\b")]
    cases = golden(work, {"id": name, "expect": {"x": 1}}, *others)
    report = work.run("check", cases, "-e", saying(work, 2), status=1).stdout
    assert statuses(repeat(work, report)) == {f"r/{name}": "failed"}


@pytest.mark.parametrize("accepts", [True, False])
def test_after_a_newer_run_is_stored(work, accepts):
    new = saying(work, 2)
    work.run("record", corpus(work, "id: a"), "-e", saying(work, 1), "--name=-old")
    if accepts:
        report = work.run("replay", "-e", new, "--accept", "new").stdout
    else:
        report = work.run("replay", "-e", new, status=1).stdout
        work.run("record", "corpus.yaml", "-e", new, "--name", "new")
    assert len(repeat(work, report)["groups"]) == 1
