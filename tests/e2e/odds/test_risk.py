"""Whole battles of examples/risk, against known answers and a dynamic programme."""

import re
import shutil
import subprocess
from fractions import Fraction

import pytest

import risk
from harness import ENVIRONMENT, ROOT

WINS = ("--of", "defenders = 0")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return risk.build(tmp_path_factory.mktemp("risk"))


def battle(work, engine, attackers, defenders):
    result = work.json("odds", "battle", "-e", engine, "--steps", attackers + defenders, *WINS,
                       "--given", f"{{attackers: {attackers}, defenders: {defenders}}}")
    assert result["exact"] and result["not_ended"] == "0"
    return Fraction(result["of"][0]["values"][1]["chance"])


def test_three_against_two(work, engine):
    assert battle(work, engine, 3, 2) == Fraction(6610505, 10077696)


@pytest.mark.parametrize("armies, known", [(10, "0.5675928721"), (30, "0.6761136326")])
def test_known_answers(work, engine, armies, known):
    chance = battle(work, engine, armies, armies)
    assert chance == risk.win(armies, armies) and f"{float(chance):.10f}" == known


def test_a_hundred_a_side_plays_at_most_90000_steps(work, engine):
    chance = battle(work, f"{engine} | tee replies.$$", 100, 100)
    assert f"{float(chance):.10f}" == "0.8243628661"
    played = sum(path.read_bytes().count(b'"outcome"') for path in work.folder.glob("replies.*"))
    assert 15000 < played <= 90000


def test_a_long_fraction_is_a_decimal_on_the_terminal(work, engine):
    text = work.run("odds", "battle", "-e", engine, "--steps", 20, *WINS,
                    "--given", "{attackers: 10, defenders: 10}").stdout
    assert re.search(r"0\.5675928721 +56\.8% +#+ +true", text) and "/" not in text


def test_a_wide_grid(work, engine):
    arguments = ("odds", "battle", "-e", engine, "--steps", 30, *WINS,
                 "--by", "attackers=1..14", "--by", "defenders=1..14")
    points = work.json(*arguments)["points"]
    assert len(points) == 196
    for point in points:
        assert Fraction(point["of"][0]["values"][1]["chance"]) == risk.win(**point["at"])
    row = work.run(*arguments).stdout.splitlines()[4].split()
    assert row[0] == "3" and row[1:3] == ["91.6%", "65.6%"] and len(row) == 15


@pytest.mark.slow
@pytest.mark.plain_build
def test_the_readme_works(tmp_path):
    folder = shutil.copytree(ROOT / "examples/risk", tmp_path / "risk",
                             ignore=shutil.ignore_patterns("risk", ".ruletrace"))
    [commands] = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.S)
    ran = subprocess.run(["sh", "-ec", commands], cwd=folder, capture_output=True, text=True,
                         env={**ENVIRONMENT, "KIT": " ".join(risk.KIT)}, timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "6610505/10077696" in ran.stdout and "0.8243628661" in ran.stdout
    assert "ok: 8 passed" in ran.stdout and (folder / "wins.html").exists()
