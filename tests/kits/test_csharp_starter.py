"""The C# starter, among the sources of a game."""

import subprocess

import pytest
import yaml

from builds import changed
from harness import ENVIRONMENT
from kits import ask, by_runtime, new_project

pytestmark = pytest.mark.plain_build
both_runtimes = by_runtime("runtime", ["mcs", "dotnet"])


def edit(work, name, old, new):
    work.write(name, changed((work.folder / name).read_text(), old, new).encode())


@both_runtimes
def test_text_is_sorted_and_read_as_in_the_game(tmp_path, runtime):
    work, command = new_project(tmp_path, runtime)
    edit(work, "Program.cs", "new { hp }", """new {
        order = string.Compare("archer", "Zombie"),
        real = double.Parse("1,5", new System.Globalization.CultureInfo("de-DE")) }""")
    assert ask(work, command, rule="duel")["steps"][0]["outcome"] == {"order": -1, "real": 1.5}


@both_runtimes
def test_it_compiles_beside_the_names_of_game_engines(tmp_path, runtime):
    work, command = new_project(tmp_path, runtime)
    work.write("Host.cs", """
        namespace Godot { class Engine { } class Input { } class Json { } }
        namespace UnityEngine { class Input { } class Random { } class Object { } }
        class Random { } class Type { } class Stream { } class Play { } class Fields { }
    """)
    edit(work, "Program.cs", "using System;", "using System;\nusing Godot;\nusing UnityEngine;")
    assert "hp" in ask(work, command, rule="duel")["steps"][0]["outcome"]


@pytest.mark.needs("dotnet")
@pytest.mark.parametrize("line", ["GAME_SOURCES = ../My Game", "GAME_SOURCES := ..\\My Game # a\r"])
def test_the_build_for_windows_compiles_the_games_sources(tmp_path, line):
    (tmp_path / "adapter").mkdir()
    work, _ = new_project(tmp_path / "adapter", "dotnet")
    work.write("../My Game/Rules/Dice.cs", "static class Dice { public const int Sides = 8; }")
    edit(work, "Program.cs", "1, 6", "1, Dice.Sides")
    edit(work, "Makefile", "GAME_SOURCES =", line)
    windows = yaml.safe_load((work.folder / "ruletrace.yaml").read_text())["windows"]
    subprocess.run(windows["build"], shell=True, cwd=work.folder, env=ENVIRONMENT, check=True)
    reply = ask(work, "dotnet bin/Engine.dll", rule="duel", given={"accuracy": 100},
                steps=[{"move": "strike"}])
    assert reply["steps"][0]["draws"][-1][:3] == ["damage", 1, 8]
