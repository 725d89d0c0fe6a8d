"""A build in a checkout never writes to a folder that the work tree's build uses."""

import os
from pathlib import Path

import pytest

from games import Game
from harness import ENVIRONMENT

pytestmark = pytest.mark.slow

CORPUS = "{rule: r, scenarios: [{id: a}]}"
CARGO = '[package]\nname = "sim"\nversion = "0.1.0"\nedition = "2021"\n'
CSPROJ = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
    <OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
    <InvariantGlobalization>true</InvariantGlobalization>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>%s
</PropertyGroup></Project>"""


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path / "game", None)
    game.write("c.yaml", CORPUS)
    game.shared = tmp_path / "shared"
    return game


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def assert_sides_differ(game, build, engine, source):
    """The source has a 6, which becomes an 8 in the work tree. The user then builds."""
    game.write("ruletrace.yaml", f"engines:\n  e: >-\n    exec:{engine}\ncorpus: c.yaml\n"
                                 f"build: >-\n  {build}\n")
    game.commit()
    game.edit(source, "6", "8")
    game.tool("sh", "-c", build)
    before = snapshot(game.shared)
    [group] = game.json("diff", "git:main", "--no-shrink", "--no-odds", "-j", 1, "--timeout", 100,
                        status=1)["groups"]
    assert group["kind"] == "outcome"
    assert before and before.keys() == snapshot(game.shared).keys()
    return before


@pytest.mark.needs("cargo")
@pytest.mark.plain_build
@pytest.mark.parametrize("where, setting", [
    ("env", "CARGO_TARGET_DIR"), ("env", "CARGO_BUILD_TARGET_DIR"),
    ("home", '[build]\n# target-dir = "x"\ntarget-dir = "%s"'),
    ("home", "build.target-dir='../shared'"),
    ("project", 'build = {target-dir = "%s"}'),
    ("project", '[build]\ntarget-dir = "out"\nbuild-dir = "%s"')])
def test_cargo(game, tmp_path, where, setting):
    game.env["CARGO_HOME"] = str(tmp_path / "home/cargo")
    if where == "env":
        game.env[setting] = str(game.shared)
    else:
        folder = game.folder / ".cargo" if where == "project" else Path(game.env["CARGO_HOME"])
        game.write(folder / "config.toml", setting.replace("%s", str(game.shared)))
    if "build-dir" in setting and game.tool("cargo", "-V").split()[1] < "1.91":
        pytest.skip("this Cargo has no build-dir")
    game.write("Cargo.toml", CARGO)
    game.write("src/main.rs", 'fn main() { println!("6") }')
    assert_sides_differ(game, "cargo build", "cargo run -q", "src/main.rs")
    assert game.tool("cargo", "run", "-q") == "8"


@pytest.mark.needs("dotnet")
@pytest.mark.plain_build
@pytest.mark.parametrize("where", ["env", "Directory.Build.props", "Sim.csproj"])
def test_msbuild(game, where):
    output = f"<OutputPath>{game.shared}/</OutputPath>" if where == "Sim.csproj" else ""
    game.write("Sim.csproj", CSPROJ % output)
    if where == "env":
        game.env["ArtifactsPath"] = str(game.shared)
    elif where != "Sim.csproj":
        game.write(where, f"<Project><PropertyGroup><ArtifactsPath>{game.shared}</ArtifactsPath>"
                          "</PropertyGroup></Project>")
    game.write("Sim.cs", "System.Console.WriteLine(6);")
    before = assert_sides_differ(game, "dotnet build -warnaserror --disable-build-servers",
                                 "dotnet run --no-build", "Sim.cs")
    assert snapshot(game.shared) == before


@pytest.mark.parametrize("engine", ["make -s run", "sim"])
@pytest.mark.parametrize("name, value", [("BUILD_DIR", "%s"), ("MAKEFLAGS", "s -- BUILD_DIR=%s")])
def test_make(game, engine, name, value):
    game.shared.mkdir()
    game.env[name] = value % game.shared
    game.env["PATH"] = f"{game.shared}{os.pathsep}{ENVIRONMENT['PATH']}"
    game.write("Makefile", b"BUILD_DIR ?= .\n$(BUILD_DIR)/sim: sim.sh\n\tcp sim.sh $@\n"
                           b"run:\n\t$(BUILD_DIR)/sim\n")
    game.write("sim.sh", "#!/bin/sh\necho 6\n").chmod(0o755)
    assert assert_sides_differ(game, "make", engine, "sim.sh") == snapshot(game.shared)


def test_maven_installs_into_a_repository_of_the_checkouts(game):
    game.env["MAVEN_OPTS"] = f"-Dmaven.repo.local={game.shared}"
    game.write("mvnw", """
        for word in $MAVEN_OPTS; do
            case $word in -Dmaven.repo.local=*) repository=${word#*=} ;; esac
        done
        if [ "$1" = install ]; then mkdir -p "$repository" && cp sides "$repository"
        else cat "$repository/sides"; fi
    """)
    game.write("sides", "6")
    before = assert_sides_differ(game, "sh mvnw install", "sh mvnw run", "sides")
    assert snapshot(game.shared) == before


@pytest.mark.parametrize("has_prefix", [False, True])
def test_bisect_runs_no_bytecode_of_another_revision(game, has_prefix):
    """Each build gives the source the same time, as builds within one second do."""
    game.env.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(game.shared) * has_prefix)
    commits = []
    for sides in 6, 6, 7, 7, 8, 8:
        game.write("sides.py", f"print({sides})")
        commits.append(game.commit())
    result = game.json("bisect", commits[0], "HEAD", "--corpus", "c.yaml", "-j", 1,
                       "-e", "exec:python3 -S -c 'import sides'",
                       "--build", "touch -t 202001010000 sides.py")
    assert [change["revision"] for change in result["changes"]] == [commits[2], commits[4]]
    assert result["builds"] <= 10 and not game.shared.exists()


@pytest.mark.parametrize("setting, status", [
    (["submodule.art.active", "false"], 0), (["submodule.art.update", "none"], 0),
    (["submodule.active", "code/*"], 0), (["-f", ".gitmodules", "submodule.art.update", "none"], 0),
    (["submodule.active", "art"], 2), (["submodule.art.active", "true"], 2)])
def test_a_submodule_that_git_passes_over_need_not_be_had(game, setting, status):
    game.write("ruletrace.yaml", "{engines: {e: 'exec:cat c.yaml'}, corpus: c.yaml}")
    game.write(".gitmodules", '[submodule "art"]\npath = art\nurl = ../gone\n')
    (game.folder / "art").mkdir()
    game.git("config", *setting)
    game.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},art")
    game.commit()
    said = game.run("diff", "git:main", "-j", 1, status=status)
    assert ("its submodules cannot be checked out" in said.stderr) == bool(status)


@pytest.mark.parametrize("ignored", [True, False])
@pytest.mark.parametrize("change", ["edit", "commit", "add", "remove", "submodule"])
def test_an_engine_that_was_not_built_again_does_not_hide_the_change(game, change, ignored):
    library = Game(game.folder / "lib", None)
    library.write("b", "1\n")
    library.commit()
    game.git("submodule", "add", "./lib", "lib")
    game.write("Makefile", b"sim: src/a lib/b\n\tcat src/* lib/b >sim\n")
    game.write("src/a", "6\n")
    game.write("src/old", "0\n")
    game.write("ruletrace.yaml", "{engines: {e: 'exec:cat sim'}, corpus: c.yaml, build: make}")
    game.ignore(*["sim"] * ignored)
    base = f"git:{game.commit()}"
    game.tool("make")
    game.write("c.yaml", CORPUS + "\n")
    assert "as it was last built" in game.json("diff", base)["notes"][0]

    if change in ("edit", "commit"):
        game.write("src/a", "8\n")
    elif change == "add":
        game.write("src/new file", "2\n")
    elif change == "remove":
        (game.folder / "src/old").unlink()
    else:
        library.write("b", "2\n")
    if change in ("add", "remove"):
        game.edit("Makefile", "sim:", "sim :")
    if change == "commit":
        game.git("commit", "-am", "Eight")
    built = (game.folder / "sim").stat().st_mtime - 10
    os.utime(game.folder / "sim", (built, built))
    before = game.git("status", "--short"), (game.folder / "sim").read_text()
    for operands in [base], [base, "e"]:
        result = game.json("diff", *operands, status=1)
        assert "a copy of the work tree was built" in result["notes"][0]
        assert [group["kind"] for group in result["groups"]] == ["outcome"]
    assert (game.git("status", "--short"), (game.folder / "sim").read_text()) == before
