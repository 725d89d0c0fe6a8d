"""git:REVISION[:ENGINE], and that such an engine never runs the work tree's code unnoticed."""

import os
import subprocess

import pytest

from games import PIP_INSTALL, Game
from harness import ENVIRONMENT

QUICK = ("--count", 20, "--hunt", 0, "--no-shrink", "--no-odds", "-j", 1)


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "my game")


@pytest.fixture
def changed(game):
    game.commit()
    game.edit("engine.py", "1, 6", "1, 8")
    return game


def differing(game, *operands, status=1, **options):
    return game.json("diff", *operands, *QUICK, status=status, **options)["differing"]


@pytest.mark.slow
def test_one_side_is_compared_with_the_work_tree(changed):
    result = changed.json("diff", "git:main", *QUICK, status=1)
    assert (result["old"], result["new"]) == ("git:main", "my-game")
    for operands in [("git:main:my-game",), ("git::/A change",), ("git:main", "my-game"),
                     ("git:main", "corpus"), ("git:main", "corpus/duel.yaml")]:
        assert differing(changed, *operands) == result["differing"] > 0
    assert differing(changed, "git:main", cwd=changed.folder / "golden") == result["differing"]
    assert differing(changed, "git:main", "git:HEAD", status=0) == 0
    assert changed.git("status", "--short") == "M engine.py"


@pytest.mark.slow
def test_the_again_line_repeats_the_difference(changed):
    group = changed.json("diff", "git:main", "--count", 20, status=1)["groups"][0]
    again = subprocess.run(group["again"], shell=True, cwd=changed.folder, env=ENVIRONMENT,
                           text=True, capture_output=True)
    assert again.returncode == 1 and "1 of 1 scenario" in again.stdout, again


@pytest.mark.slow
def test_every_command_takes_it(changed):
    changed.run("check", status=1)
    changed.run("check", "-e", "git:main")
    changed.run("doctor", "-e", "git:main")
    odds = changed.json("odds", "duel", "-e", "git:main", "--given", "{hp: 20, accuracy: 100}",
                        "--steps", "[{move: strike}]")
    assert len(odds["outcomes"]) == 6
    old = changed.git("rev-parse", "HEAD")
    changed.commit()
    changed.run("record", "-e", "git:HEAD~", "--count", 20)
    assert changed.json("show", "baseline")["origin"]["commit"] == old
    changed.run("replay", "-e", "git:HEAD~")
    changed.run("replay", status=1)
    assert "chooses the revisions" in changed.refused("bisect", old, "HEAD", "-e", "git:main")


@pytest.mark.slow
def test_the_revision_is_built_and_started_as_its_own_project_file_says(game):
    (game.folder / "engine.py").rename(game.folder / "source.py")
    game.write("ruletrace.yaml", "{engines: {old: python3 made.py}, build: cp source.py made.py}")
    game.commit()
    (game.folder / "source.py").rename(game.folder / "engine.py")
    game.write("ruletrace.yaml", "{engines: {new: python3 engine.py}, corpus: corpus, build: oops}")
    result = game.json("diff", "git:main", *QUICK)
    assert result["notes"] == [
        "only git:main was built; the work tree's engine ran as it was last built"]


@pytest.mark.slow
def test_a_work_tree_that_is_rebuilt_is_not_said_to_be_stale(game):
    game.write("ruletrace.yaml", "{engines: {e: python3 engine.py}, corpus: corpus, build: 'true',"
                                 " rebuild: true}")
    game.commit()
    assert not game.json("diff", "git:main", *QUICK).get("notes")


def test_a_revision_with_no_project_file_takes_the_work_trees(changed):
    changed.git("rm", "-q", "--cached", "ruletrace.yaml")
    changed.git("commit", "-q", "-m", "No project file")
    assert differing(changed, "git:main") > 0


@pytest.mark.slow
def test_a_projects_names_win_and_may_stand_for_a_revision(changed):
    changed.write("ruletrace.yaml", """
        corpus: corpus
        engines:
          my-game: python3 engine.py
          "git:main": python3 engine.py
          "run:x": python3 engine.py
          released: git:HEAD:my-game
    """)
    assert differing(changed, "git:main", "run:x", status=0) == 0
    assert differing(changed, "released", "my-game") > 0
    for side in ("git:HEAD", "git:HEAD:typo", "git:HEAD:released"):
        assert "ENGINE is one of the project's: my-game, " in changed.refused("diff", side)


def test_what_cannot_be_built_is_not_judged(changed):
    assert 'git:nope: unknown revision "nope"' in changed.refused("diff", "git:nope")
    assert "too few arguments" in changed.refused("diff", "my-game")
    changed.edit("ruletrace.yaml", "golden:", "build: echo no compiler; exit 4\ngolden:")
    assert changed.refused("diff", "git:main") == (
        "ruletrace: git:main: its build exited with status 4\n  | no compiler\n")
    changed.edit("ruletrace.yaml", "exit 4", "sleep 60")
    assert "longer than 0.1 s" in changed.refused("diff", "git:main", "--build-timeout", 0.1)


@pytest.mark.slow
@pytest.mark.parametrize("committed", [True, False])
def test_a_search_path_into_the_work_tree_leads_into_the_checkout(game, committed):
    dice = game.import_sides("dice", "lib/dice.py")
    game.ignore(*[] if committed else ["lib/"])
    game.commit()
    game.edit(dice, "6", "8")
    game.env["PYTHONPATH"] = str(game.folder / "lib")
    result = game.json("diff", "git:main", *QUICK, status=1)
    assert {group["kind"] == "crash" for group in result["groups"]} == {not committed}


@pytest.mark.slow
def test_a_program_on_the_path_is_the_checkouts(game):
    game.write("bin/play", '#!/bin/sh\nexec python3 "${0%/*}/../engine.py"\n').chmod(0o755)
    game.edit("ruletrace.yaml", "python3 engine.py", "play")
    game.commit()
    game.env["PATH"] = f"{game.folder / 'bin'}{os.pathsep}{ENVIRONMENT['PATH']}"
    assert differing(game, "git:main", status=0) == 0
    game.edit("engine.py", "1, 6", "1, 8")
    assert differing(game, "git:main") > 0


@pytest.mark.parametrize("command", ["diff git:main", "record -e git:main"])
def test_an_engine_that_needs_no_file_of_the_checkout_is_refused(game, command):
    game.edit("ruletrace.yaml", "engine.py", f"'{game.folder}/engine.py'")
    game.commit()
    game.edit("engine.py", "1, 6", "1, 8")
    assert "does not run that revision's code" in game.refused(*command.split(), "--count", 5)


@pytest.mark.slow
def test_an_adapter_from_outside_may_read_the_checkout_late(game):
    game.edit("engine.py", "1, 6", "1, int(open('sides').read())")
    game.edit("ruletrace.yaml", "engine.py", '"$RULETRACE_PROJECT/engine.py"')
    game.write("sides", "6")
    game.commit()
    assert differing(game, "git:main", status=0) == 0
    game.write("sides", "8")
    assert differing(game, "git:main") > 0


@pytest.mark.slow
@pytest.mark.needs  # pip
@pytest.mark.plain_build
@pytest.mark.parametrize("layout", ["src", "mapped"])
def test_an_editable_installation_is_imported_from_the_checkout(game, layout):
    dice = game.make_package(layout)
    game.commit()
    game.activate_venv()
    game.tool(*PIP_INSTALL, "-e", ".")
    assert differing(game, "git:main", status=0) == 0
    game.edit(dice, "6", "8")
    result = game.json("diff", "git:main", *QUICK, status=1)
    assert "crash" not in {group["kind"] for group in result["groups"]}
    culprit = game.commit()
    game.commit()
    found = game.json("bisect", "HEAD~2", "HEAD", "--count", 20)
    assert [change["revision"] for change in found["changes"]] == [culprit]


def import_at_once(game):
    game.edit("engine.py", "from ruletrace_kit", "import game\nfrom ruletrace_kit")


@pytest.mark.slow
@pytest.mark.needs  # pip
@pytest.mark.plain_build
def test_an_installed_copy_of_the_work_tree_is_refused(game):
    dice = game.make_package("src")
    import_at_once(game)
    game.commit()
    game.edit(dice, "6", "8")
    game.activate_venv()
    game.tool(*PIP_INSTALL, ".")
    assert "is a copy that was installed from the work tree" in game.refused("diff", "git:main")


@pytest.mark.slow
@pytest.mark.needs  # pip
@pytest.mark.plain_build
@pytest.mark.parametrize("how", [".", "-e ."])
def test_a_build_that_installs_over_the_work_trees_game_is_refused(game, how):
    dice = game.make_package("src")
    import_at_once(game)
    game.edit("ruletrace.yaml", "golden:", f"build: {' '.join(PIP_INSTALL)} {how}\ngolden:")
    game.commit()
    game.edit(dice, "6", "8")
    game.activate_venv()
    assert "into a Python that the work tree uses too" in game.refused("diff", "git:main")


@pytest.mark.slow
def test_the_systems_own_sitecustomize_still_runs(game, tmp_path):
    game.edit("engine.py", "1, 6", "1, SIDES")
    game.commit()
    (tmp_path / "sitecustomize.py").write_text("import builtins\nbuiltins.SIDES = 6\n")
    game.run("check", "-e", "git:main", env={"PYTHONPATH": str(tmp_path)})
