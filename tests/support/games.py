"""Starter projects in real git repositories, set up in the ways that real games are."""

import os
import subprocess
import sys
from pathlib import Path

from harness import ENVIRONMENT, Workspace

PACKAGE = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "game"
version = "1"
[tool.setuptools]
packages = ["game"]
package-dir = {%s}
"""

# The first is installed as a folder in sys.path, and the second as an import hook.
LAYOUTS = {"src": ('"" = "src"', "src/game"), "mapped": ('game = "lib"', "lib")}


class Game(Workspace):
    def __init__(self, folder, language="python"):
        super().__init__(folder)
        folder.mkdir()
        self.env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init", "-q", "-b", "main")
        if language:
            self.run("init", "--lang", language)

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env={**self.env, **(env or {})}, **options)

    def tool(self, *command):
        done = subprocess.run(command, cwd=self.folder, env={**ENVIRONMENT, **self.env},
                              text=True, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def git(self, *arguments):
        return self.tool("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
                         "-c", "protocol.file.allow=always", *arguments)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "A change")
        return self.git("rev-parse", "HEAD")

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def ignore(self, *names):
        with open(self.folder / ".gitignore", "a") as file:
            file.writelines(name + "\n" for name in names)

    def import_sides(self, module, file):
        """Moves the size of the die into a module, which is first imported in mid-game."""
        self.edit("engine.py", '"damage", 1, 6', f'"damage", 1, sides("{module}")')
        self.edit("engine.py", "def duel", "def sides(module):\n"
                  "    return __import__(module, fromlist=['SIDES']).SIDES\n\n\ndef duel")
        self.write(file, "SIDES = 6\n")
        return file

    def make_package(self, layout):
        """Returns the name of the package's file that has the size of the die."""
        mapping, folder = LAYOUTS[layout]
        self.write("pyproject.toml", PACKAGE % mapping)
        self.write(f"{folder}/__init__.py", "")
        self.ignore(".venv/", "build/", "*.egg-info/")
        return self.import_sides("game.dice", f"{folder}/dice.py")

    def activate_venv(self):
        self.tool(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", ".venv")
        self.env["PATH"] = f"{Path(self.folder, '.venv/bin')}{os.pathsep}{ENVIRONMENT['PATH']}"


PIP_INSTALL = ("python3", "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation",
               "--no-cache-dir", "--disable-pip-version-check")
