"""`ruletrace init`: the projects that it writes work as they are, and it overwrites nothing."""

import subprocess

import pytest

from harness import ENVIRONMENT, ROOT
from kits import by_runtime

SHARED = [".github/workflows/ruletrace.yml", ".gitignore", "corpus/duel.yaml", "golden/duel.yaml",
          "ruletrace.yaml"]
OWN = {
    "c": ["engine.c", "Makefile", "ruletrace/kit.c", "ruletrace/kit.h"],
    "python": ["engine.py", "ruletrace_kit.py"],
    "node": ["engine.cjs", "ruletrace-kit.cjs"],
}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.plain_build
@by_runtime("language", OWN)
def test_a_new_project_works_with_no_flags(work, language):
    project = work.folder / "my gäme"
    work.run("init", project.name, "--lang", language)
    written = sorted(SHARED + OWN[language])
    assert sorted(contents(project)) == written

    work.run("doctor", cwd=project)
    check = work.json("check", cwd=project)
    assert [(case["status"], case["exact"]) for case in check["cases"]] == [
        *[("passed", True)] * 5, ("passed", False)]
    run = work.json("record", cwd=project)
    assert (run["traces"], run["digest"]) == (500, "239c810db1744bc2")  # in every language
    assert work.json("replay", cwd=project / "golden")["differing"] == 0

    subprocess.run(["git", "init", "-q"], cwd=project, env=ENVIRONMENT, check=True)
    unignored = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"],
                                        cwd=project, env=ENVIRONMENT, text=True)
    assert sorted(unignored.split()) == written

    engine = project / OWN[language][0]
    engine.write_text(engine.read_text().replace("1, 6)", "1, 7)"))
    check = work.json("check", cwd=project, status=1)
    assert "duel/sure-hit" in [c["case"] for c in check["cases"] if c["status"] == "failed"]
    assert work.json("replay", cwd=project, status=1)["differing"] > 0


@pytest.mark.slow
@pytest.mark.plain_build
def test_many_commands_may_build_the_c_engine_at_once(work):
    work.run("init", "--lang", "c")
    checks = [work.start("check", "--start-timeout", 300) for _ in range(3)]
    assert [check.communicate()[0].splitlines()[-1] for check in checks] == [
        "ok: 6 passed (1 sampled), 0 failed"] * 3
    files = [name for name in contents(work.folder) if not name.startswith(".ruletrace/")]
    assert sorted(files) == sorted(SHARED + OWN["c"] + ["engine", "engine.d", "ruletrace/kit.o"])


@pytest.mark.parametrize("language, kit, source", [
    ("c", "ruletrace/kit.h", "include/ruletrace/kit.h"),
    *[(language, ".github/workflows/ruletrace.yml", "tools/ci/github.yml") for language in OWN],
    ("python", "ruletrace_kit.py", "kits/python/ruletrace_kit.py"),
    ("node", "ruletrace-kit.cjs", "kits/node/ruletrace-kit.cjs"),
])
def test_the_kit_and_the_job_are_copied_exactly(work, language, kit, source):
    work.run("init", "--lang", language)
    assert (work.folder / kit).read_bytes() == (ROOT / source).read_bytes()


@pytest.mark.parametrize("mine", ["engine.py", "golden/duel.yaml", "corpus", ".github"])
def test_one_file_in_the_way_stops_it_all(work, mine):
    work.write(mine, b"mine")
    assert mine in work.refused("init", "--lang", "python")
    assert contents(work.folder) == {mine: b"mine"}


def test_a_link_to_nothing_is_not_written_through(work):
    (work.folder / "engine.py").symlink_to("elsewhere.py")
    assert "engine.py" in work.refused("init", "--lang", "python")
    assert contents(work.folder) == {}


@pytest.mark.parametrize("language, name", [("node", ".gitignore"), ("gdscript", "project.godot")])
def test_a_file_that_most_games_have_is_kept(work, language, name):
    mine = work.write(name, b"mine\n")
    assert f"kept  {name}" in work.run("init", "--lang", language).stdout
    assert mine.read_bytes() == b"mine\n"


@pytest.mark.parametrize("flags", [(), ("--lang", "all"), ("--lang", "cobol")])
def test_the_language_must_be_known(work, flags):
    assert "c|csharp|gdscript|java|love|lua|node|python|rust" in work.refused("init", *flags)
    assert contents(work.folder) == {}
