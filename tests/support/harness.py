"""Running the built program. RULETRACE_BUILD names the build folder, if not build/test."""

import contextlib
import json
import os
import shlex
import sqlite3
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RULETRACE_BUILD", ROOT / "build/test")).resolve()
PROGRAM = BUILD / "bin" / "ruletrace"
PYTHON = shlex.quote(sys.executable)
PYTHON_KIT = ROOT / "kits/python/ruletrace_kit.py"
CACHE = BUILD / "CMakeCache.txt"
SANITIZED = CACHE.exists() and "RULETRACE_SANITIZE:BOOL=ON" in CACHE.read_text()


def python_folder():
    """Has `python3` start this Python at once. A version manager's would take twice as long."""
    link = BUILD / "python" / "python3"
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(sys.executable)
    return link.parent


# A sanitizer's report must never look like one of the program's own exit codes.
ENVIRONMENT = {
    **{k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GIT_"))},
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PATH": os.pathsep.join(map(str, [PROGRAM.parent, python_folder(), os.environ["PATH"]])),
}


class Workspace:
    command = [PROGRAM]

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Writes bytes as they are, and text without its common indentation."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def start(self, *arguments, env=None, cwd=None, **options):
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen([*self.command, *map(str, arguments)], cwd=cwd or self.folder,
                                env={**ENVIRONMENT, **(env or {})}, encoding="utf-8",
                                **{**streams, **options})

    def run(self, *arguments, status=0, feed=None, **options):
        """Runs ruletrace, and requires the exit status."""
        if feed is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(feed, timeout=300)
            finally:
                process.kill()
        assert process.returncode == status, f"exit {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, **options):
        """Requires exit 2 with nothing on standard output, and returns the message."""
        result = self.run(*arguments, status=2, **options)
        assert result.stdout == ""
        return result.stderr

    def sql(self, query, *parameters, db=".ruletrace/traces.db"):
        connection = sqlite3.connect(self.folder / db)
        try:
            with connection:
                return connection.execute(query, parameters).fetchall()
        finally:
            connection.close()
