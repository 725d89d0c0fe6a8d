"""What a person at a terminal gets: colour, progress, help, the man page and completion."""

import os
import pty
import re
import select
import shlex
import subprocess
import termios

import pytest

from harness import BUILD, ENVIRONMENT, PROGRAM
from puppet import corpus, golden, puppet

PLAIN_TERMINAL = {"TERM": "xterm", "NO_COLOR": "", "LC_ALL": "C"}
CLEAR = "\r\x1b[K"


class Terminal:
    """A process with a pseudo-terminal for its standard streams, but those that are given."""

    def __init__(self, work, *command, env=None, **streams):
        self.fd, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (60, 200))
        self.process = subprocess.Popen(
            list(map(str, command)), cwd=work.folder,
            env={**ENVIRONMENT, **PLAIN_TERMINAL, "HOME": str(work.folder), **(env or {})},
            **{"stdin": theirs, "stdout": theirs, "stderr": theirs, **streams})
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def read(self, until=None):
        """Up to a match of the pattern, or else to the end."""
        seen = b""
        while not (until and re.search(until.encode(), seen)):
            assert select.select([self.fd], [], [], 120)[0], seen
            try:
                seen += os.read(self.fd, 65536)
            except OSError:
                assert not until, seen
                break
        return seen.decode().replace("\r\n", "\n")


def on_terminal(work, *arguments, **options):
    with Terminal(work, PROGRAM, *arguments, **options) as terminal:
        return terminal.read().rpartition(CLEAR)[2]  # a busy machine may show progress first


def commands(work):
    return re.findall(r"^  ([a-z]+)  ", work.run("--help").stdout, re.MULTILINE)


def options(work, command):
    return re.findall(r"^  (?:-\w,|   ) (--[a-z-]+)", work.run(command, "-h").stdout, re.MULTILINE)


def test_colour_is_for_terminals_that_want_it(work):
    check = ("check", golden(work, "id: a, expect: {hp: 1}"), "-e", puppet(work))
    plain = work.run(*check, env=PLAIN_TERMINAL, status=1).stdout
    assert "\x1b" not in plain
    coloured = on_terminal(work, *check)
    assert coloured.startswith("\x1b[1;31mFAIL \x1b[0m\x1b[1mr/a\x1b[0m")
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert on_terminal(work, *check, env={"NO_COLOR": "1"}) == plain
    assert on_terminal(work, *check, env={"TERM": "dumb"}) == plain
    assert "\x1b" not in on_terminal(work, *check, "--json")
    on_terminal(work, *check, "--markdown", "out.md")
    assert "x1b" not in ascii((work.folder / "out.md").read_text())


def test_bars_are_ascii_unless_the_locale_is_utf8(work):
    odds = ("odds", "r", "--given", "{chance: [1, 2]}", "-e", puppet(work))
    assert on_terminal(work, *odds).count("#" * 20) == 2
    assert on_terminal(work, *odds, env={"LC_ALL": "C.UTF-8"}).count("█" * 20) == 2


SLOW = """
def play(game):
    time.sleep(0 if os.path.exists("hurry") else 0.02)
    return {"hp": 0}
"""


@pytest.mark.slow
@pytest.mark.parametrize("command", ["record", "diff", "check"])
def test_long_work_shows_its_rate_and_the_time_left(work, command):
    slow = puppet(work, extra=SLOW)
    corpus(work, "id: a, count: 3000")
    golden(work, *({"id": f"c{n}", "expect": {"hp": 1}} for n in range(60)))
    arguments = {"record": ("corpus.yaml", "-e", slow, "--name", "a"),
                 "diff": (slow, slow, "corpus.yaml"), "check": ("cases.yaml", "-e", slow)}[command]
    bar = r"\r\x1b\[K[a-z ]+ \[#+ +\] [\d,]+, [\d,.]+/s, (\d+ (h|min|s) )+left"
    with open(work.folder / "out", "w") as out, Terminal(
            work, PROGRAM, command, *arguments, "-j", 1, env={"NO_COLOR": "1"}, stdout=out) as tty:
        shown = tty.read(until=bar)
        work.write("hurry", "")
        shown += tty.read()
    assert shown.endswith(CLEAR) and "\n" not in shown
    assert "\r" not in (work.folder / "out").read_bytes().decode()


@pytest.mark.slow
def test_long_work_shows_no_progress_on_a_pipe(work):
    result = work.run("record", corpus(work, "id: a, count: 40"), "-e", puppet(work, extra=SLOW),
                      "--name", "a", "-j", 1, env=PLAIN_TERMINAL)
    assert result.stderr == ""
    assert re.fullmatch(r'ok: recorded 40 traces as "a"; digest \w{16}\n', result.stdout)


def test_help_lists_each_command_once_under_a_task(work):
    tasks = re.findall(r"^([A-Z].*):\n((?:  .*\n)+)", work.run("--help").stdout, re.MULTILINE)
    listed = {task: re.findall(r"^  (\w+)", lines, re.MULTILINE) for task, lines in tasks}
    assert listed["Find what changed"] == ["diff", "record", "replay", "bisect"]
    assert sum(listed.values(), []) == list(dict.fromkeys(commands(work)))


def test_every_command_has_help_with_an_example(work):
    assert {"check", "odds", "record", "replay", "diff", "bisect", "doctor"} < set(commands(work))
    for command in commands(work):
        text = work.run(command, "--help").stdout
        assert text == work.run("help", command).stdout
        assert text.startswith(f"usage: ruletrace {command} ")
        assert max(map(len, text.splitlines())) <= 100
        example = text.partition("\nexample:\n  ")[2]
        assert re.search(rf"ruletrace (--)?{command}\b", example)
        if example.startswith(f"ruletrace {command} "):  # its options are parsed before --help acts
            work.run(command, "--help", *shlex.split(example.splitlines()[0].split("|")[0])[2:])


@pytest.mark.parametrize("words, meant", [
    (["chekc"], "check"), (["help", "bisetc"], "bisect"), (["check", "--junti", "x"], "--junit"),
    (["diff", "a", "b", "--ignore-draw"], "--ignore-draws"), (["generate", "bsah"], "bash")])
def test_did_you_mean(work, words, meant):
    assert re.search(f'did you mean "?{meant}"?\\?', work.refused(*words))


@pytest.mark.needs("man")
def test_the_man_page_renders_without_warnings(work):
    path = BUILD / "share/man/man1/ruletrace.1"
    assert path.read_text() == work.run("generate", "man").stdout
    result = subprocess.run(["man", "--warnings=w", "-l", path], capture_output=True, text=True,
                            env={"PATH": ENVIRONMENT["PATH"], "MANWIDTH": "80",
                                 "LC_ALL": "C.UTF-8"})
    assert (result.returncode, result.stderr) == (0, "")
    text = " ".join(result.stdout.split())
    for command in commands(work):
        example = work.run(command, "--help").stdout.partition("\nexample:\n")[2]
        assert "Example: " + " ".join(example.split()) in text
        assert all(option in text for option in options(work, command) if option != "--help")


# In both shells, Ctrl-T prints the line as it stands, and clears it.
SHELLS = {
    "bash": (["bash", "--noprofile", "--rcfile", ".bashrc", "-i"], ".bashrc", f"""
        source {shlex.quote(str(BUILD))}/share/bash-completion/completions/ruletrace
        bind -x '"\\C-t": printf "<<%s>>" "$READLINE_LINE"; READLINE_LINE='
        PS1='ready '
    """),
    "zsh": (["zsh", "--no-globalrcs", "-i"], ".zshrc", f"""
        fpath=({shlex.quote(str(BUILD))}/share/zsh/vendor-completions $fpath)
        autoload -U compinit && compinit -u -D
        show() {{ printf "<<%s>>" "$BUFFER"; BUFFER= }}
        zle -N show && bindkey -e && bindkey '^T' show
        PS1='ready '
    """)}


@pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=pytest.mark.needs("zsh"))])
def test_completion_completes(work, shell):
    command, name, settings = SHELLS[shell]
    work.write(name, settings)
    for run in ("baseline", "x $(touch made)"):
        work.run("record", corpus(work, "id: a"), "-e", puppet(work), "--name", run)
    lines = {"bis": "bisect", "help doc": "help doctor", "generate z": "generate zsh",
             "check --jun": "check --junit", "check corp": "check corpus.yaml",
             "check --junit corp": "check --junit corpus.yaml",
             "check --basis ass": "check --basis assumed",
             "init --lang py": "init --lang python", "replay ba": "replay baseline",
             "replay --json ba": "replay --json baseline",
             "replay -e pup": "replay -e puppet.py", "runs --jun": "runs --jun",
             "show x": r"show x\ \$\(touch\ made\)"}
    completed = {}
    with Terminal(work, "setsid", "--ctty", *command,
                  env={"ZDOTDIR": str(work.folder)}) as terminal:
        terminal.read(until="ready ")
        for typed in lines:
            os.write(terminal.fd, f"ruletrace {typed}\t\x14".encode())
            shown = terminal.read(until=r"(?s)>>.*ready " if shell == "bash" else ">>")
            completed[typed] = re.search("<<ruletrace (.*?)[ =]?>>", shown)[1]
    assert completed == lines
    assert not (work.folder / "made").exists()
