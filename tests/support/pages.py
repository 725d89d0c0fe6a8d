"""Following a page of the manual as its reader would. These fenced blocks count:

    ```console       commands after `$ `, each with all that it prints; `...` stands for any lines
    ```diff FILE     an edit to that file
    ```yaml FILE     the whole of that file, in any other language too
"""

import os
import re
import subprocess
import sys

from harness import ENVIRONMENT, PROGRAM

BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
FAILURE = re.compile(r"^(FAILED|DIFFERENT|CHANGED|IMPOSSIBLE|crashed|ruletrace): ", re.M)
COMMIT = re.compile(r"^[0-9a-f]{12}(?= )", re.M)  # its id changes with the kit that it holds
READER = {"GIT_CONFIG_GLOBAL": "/dev/null",
          "PATH": f"{PROGRAM.parent}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
          **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in (
              ("NAME", "you"), ("EMAIL", "you@example.org"), ("DATE", "2026-01-01T12:00:00Z"))}}


def edit(path, diff):
    old, new = ("".join(line[1:] + "\n" for line in diff.splitlines() if line[:1] != sign)
                for sign in "+-")
    text = path.read_text()
    assert text.count(old) == 1, f"{path.name} must have this once:\n{old}"
    path.write_text(text.replace(old, new))


def run(folder, command):
    return subprocess.run(["sh", "-c", command], cwd=folder, env={**ENVIRONMENT, **READER},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", timeout=300)


def matches(shown, printed):
    shown, printed = (COMMIT.sub("COMMIT", text) for text in (shown, printed))
    return re.fullmatch("".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line)
                                for line in shown.splitlines(keepends=True)), printed)


def follow(page, folder, prelude=""):
    """Returns how many commands were run. `prelude` is shell code to go before each."""
    count = 0
    for language, name, body in BLOCK.findall(page):
        if language == "diff":
            edit(folder / name, body)
        elif name:
            (folder / name).write_text(body)
        for command, shown in COMMAND.findall(body) if language == "console" else []:
            done = run(folder, prelude + command)
            assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"
            assert bool(done.returncode) == bool(FAILURE.search(shown)), f"$ {command}"
            count += 1
    return count
