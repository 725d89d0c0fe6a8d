"""Writing an engine with a kit, and talking to it directly."""

import json
import shlex
import shutil
import subprocess
import textwrap

import pytest
import yaml

import suite
from harness import ENVIRONMENT, PYTHON, PYTHON_KIT, ROOT, Workspace

LANGUAGES = sorted(path.parent.name for path in ROOT.glob("kits/*/runtimes"))
WAYS = {language: [line.split() for line in
                   (ROOT / "kits" / language / "runtimes").read_text().splitlines()[1:]]
        for language in LANGUAGES}
RUNTIMES = {way[0]: (language, way[1:]) for language in LANGUAGES for way in WAYS[language]}


def row_for(runtime, *more):
    """A test's parameters, of which the first is a runtime, or a language with its first one."""
    program = WAYS[runtime][0][0] if runtime in WAYS else runtime
    return pytest.param(runtime, *more,
                        marks=[] if program in ("cc", "python3") else pytest.mark.needs(program))


def by_runtime(names, rows, **options):
    """pytest.mark.parametrize, for rows that start with a runtime or a language."""
    return pytest.mark.parametrize(
        names, [row_for(*row) if isinstance(row, tuple) else row_for(row) for row in rows],
        **options)


def runtimes_of(languages):
    return by_runtime("engine", [way[0] for language in languages for way in WAYS[language]],
                      indirect=True)


def new_project(folder, runtime):
    """What `init` writes, and its engine's command with the runtime's settings."""
    language, settings = RUNTIMES[runtime]
    work = Workspace(folder)
    work.run("init", "--lang", language)
    command = yaml.safe_load((folder / "ruletrace.yaml").read_text())["engines"]["my-game"]
    _, tcp, command = command.rpartition(suite.TCP)
    return work, tcp + shlex.join(["env", *settings, "sh", "-c", command])


def engines_of(programs):
    """A fixture for `runtimes_of`: the starter, with its language's program as its engine."""
    @pytest.fixture(scope="module")
    def engine(request, tmp_path_factory):
        work, command = new_project(tmp_path_factory.mktemp("kit"), request.param)
        language = RUNTIMES[request.param][0]
        [source] = (ROOT / "kits" / language / "conformance").glob("*.*")
        work.write(source.name, programs[language])
        return work, command
    return engine


def copy_python_kit(folder):
    """With the bytecode that conftest.py has made."""
    shutil.copy(PYTHON_KIT, folder)
    shutil.copytree(PYTHON_KIT.parent / "__pycache__", folder / "__pycache__", dirs_exist_ok=True)


def adapter(work, kit, **bodies):
    """Writes an engine whose rule "r" has the body for that kit, and returns its command."""
    body = textwrap.indent(textwrap.dedent(bodies[kit]).strip(), "    ")
    if kit == "python":
        copy_python_kit(work.folder)
        work.write("game.py", "\n".join([
            "import os, random, subprocess, sys",
            "from ruletrace_kit import *",
            "patch_random()",
            f"def r(given, play):\n{body}",
            "serve('game', {'r@v2': r}, version='1.0')"]).encode())
        return f"{PYTHON} game.py"
    shutil.copy(ROOT / "kits/node/ruletrace-kit.cjs", work.folder)
    keyword = ("async " if "await" in body else "") + "function" + ("*" if "yield" in body else "")
    work.write("game.cjs", "\n".join([
        "const { serve, random, Reject } = require('./ruletrace-kit.cjs');",
        "Math.random = random;",
        f"{keyword} r(given, play) {{\n{body}\n}}",
        "serve('game', { 'r@v2': r }, { version: '1.0' });"]).encode())
    return "node game.cjs"


def request(number=0, **fields):
    return json.dumps({"id": number, "rule": "r", "seed": "0" * 16, "given": {}, "steps": [{}],
                       **fields}, ensure_ascii=False)


def exchange(work, command, lines):
    if command.startswith(suite.TCP):
        there = f"cd {shlex.quote(str(work.folder))} && {command.removeprefix(suite.TCP)}"
        return suite.run_over_tcp(there, lines + b"\n", ENVIRONMENT)
    result = subprocess.run(command, shell=True, cwd=work.folder, env=ENVIRONMENT, timeout=300,
                            input=lines, capture_output=True)
    return result.returncode, result.stdout, result.stderr


def converse(work, command, *requests):
    """Returns the greeting, the replies and the log. On a pipe, the last request has no newline."""
    lines = "\n".join(request(number, **fields) for number, fields in enumerate(requests))
    status, output, log = exchange(work, command, lines.encode())
    assert status == 0, log
    before, greeting, *replies = output.split(b"\x1e")
    replies = [json.loads(reply) for reply in replies]
    assert before == b"" and [reply.pop("id") for reply in replies] == list(range(len(requests)))
    for step in (step for reply in replies for step in reply.get("steps", [])):
        step.setdefault("draws", [])
    return json.loads(greeting), replies, log


def ask(work, command, **fields):
    return converse(work, command, fields)[1][0]


def python_engine(work, name, body, options=""):
    """The same for Python alone, in a file of its own, so that there can be two builds."""
    copy_python_kit(work.folder)
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    work.write(f"{name}.py", "\n".join([
        "from ruletrace_kit import *", f"def r(given, play):\n{lines}",
        f"serve('game', {{'r': r}}, {options})"]).encode())
    return f"{PYTHON} -S {name}.py"
