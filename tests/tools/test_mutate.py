"""tools/mutate/run, on the four mutants of one small function."""

import subprocess
import sys

import pytest

from harness import BUILD, ENVIRONMENT, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]

FUNCTION = "attack-groups smaller: "
EQUIVALENT = FUNCTION + "return a [[< ~ <=]] b ? a : b;"
REVERSED = FUNCTION + "return a [[< ~ >=]] b ? a : b;"


def mutate(work, only, *flags, status):
    done = subprocess.run([sys.executable, ROOT / "tools/mutate/run", BUILD, "--only", only,
                           "--patience", "300", *flags], cwd=work.folder, env=ENVIRONMENT,
                          capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_shipped_cases_catch_all_but_the_equivalent_mutant(work):
    """This also fails if a listed mutant of any rule no longer exists."""
    rows = [line.split() for line in mutate(work, FUNCTION, status=0).splitlines()]
    assert ["all", "4", "1", "3", "3", "0", "3"] in rows


def test_a_weak_suite_lets_a_mutant_survive(work):
    work.write("weak/attack-groups/a.yaml", "{rule: attack-groups, cases: [{id: a, "
                                            "expect: {idle: 0}}]}")
    out = mutate(work, REVERSED, "--golden", "weak", status=1)
    assert f"SURVIVES check; diff (sample)\n    {REVERSED}\n" in out


@pytest.mark.parametrize("listed, status, message", [
    (f"It seems so.\n    {REVERSED}\n", 1, "LISTED as equivalent, but caught"),
    (f"It was so.\n    {FUNCTION}no such line\n", 1, "GONE"),
    (f"    {EQUIVALENT}\n", 2, "say why"),
], ids=["caught", "gone", "no reason"])
def test_the_list_of_equivalents_must_be_true(work, listed, status, message):
    work.write("list.txt", listed.encode())
    assert message in mutate(work, REVERSED, "--equivalents", "list.txt", status=status)


def test_no_mutant_is_no_pass(work):
    assert "no mutant" in mutate(work, "no such text", status=2)
