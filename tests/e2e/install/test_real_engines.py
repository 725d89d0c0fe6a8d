"""The adapters in examples/ for engines from npm: the commands of their pages are run."""

import re
import shutil
import subprocess

import pytest

import pages
from harness import ENVIRONMENT, ROOT, Workspace

pytestmark = [pytest.mark.slow, pytest.mark.plain_build, pytest.mark.needs("npm")]

# A change to each engine's source: its file, the text before and after, and what must be reported.
CHANGES = {
    "chess": ("chess.js/dist/cjs/chess.js", "this._halfMoves++;", "this._halfMoves += 2;", "clock"),
    "pokemon": ("@pkmn/sim/build/cjs/sim/battle.js", "(100 - this.random(16))",
                "(99 - this.random(16))", "team[].hp"),
}


def copy_example(tmp_path, name):
    for part in ("kits/node", f"examples/{name}"):
        shutil.copytree(ROOT / part, tmp_path / part,
                        ignore=shutil.ignore_patterns("node_modules", ".ruletrace"))
    return tmp_path / "examples" / name


@pytest.mark.parametrize("name", CHANGES)
def test_the_readme_works_and_a_change_is_found(tmp_path, name):
    folder = copy_example(tmp_path, name)
    assert "://" not in (folder / "package-lock.json").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.S))
    ran = subprocess.run(["sh", "-ec", commands], cwd=folder, capture_output=True, text=True,
                         env={**ENVIRONMENT, "npm_config_prefer_offline": "true"}, timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr

    path, before, after, field = CHANGES[name]
    source = folder / "node_modules" / path
    source.write_text(source.read_text().replace(before, after))
    work = Workspace(folder)
    work.run("record", "--name", "changed", "--count", 1)
    groups = work.json("diff", "run:baseline", "run:changed", status=1)["groups"]
    assert any(field in changed for group in groups for changed in group["fields"])


def test_the_guide_to_ports_is_followed(tmp_path):
    page = (ROOT / "docs/checking-a-port.md").read_text()
    chess, duel = page.split("## With dice")
    (tmp_path / "duel").mkdir()
    ran = pages.follow(chess, copy_example(tmp_path, "chess"), "npm_config_prefer_offline=true ")
    assert ran + pages.follow(duel, tmp_path / "duel") == page.count("\n$ ")
