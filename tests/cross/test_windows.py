"""ruletrace.exe from the zip, under Wine."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

from builds import changed
from harness import ROOT
from targets import CROSS, compile_for_windows, windows_path

ODD = ['a b', 'say "hi"', '"', "100%", "%PATH%", "a&b|c", '"&', "^<>()!", "end\\", 'x\\"y',
       "é遊", ""]


def corpus(work, given, count=20, more=""):
    entry = f"{{id: e, count: {count}, given: {given}{more}}}"
    return work.write("corpus.yaml", f"rule: r\nscenarios: [{entry}]\n").name


def wayward_processes():
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if b"wayward" in (process / "cmdline").read_bytes().split(b"\0")[0]:
                found.append(process.name)
        except OSError:
            pass
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_check_odds_and_diff_on_the_reference_rules(windows):
    counts = windows.json("check", "ref:attack-groups", "-e", "ref:attack-groups")["counts"]
    assert counts["passed"] > 50 and counts["failed"] == 0
    text = windows.run("odds", "unit-capture", "-e", "ref:unit-capture@chance", "--of", "captured",
                       "--by", "attacker.strength=5,15", "--csv", "résultat 1.csv").stdout
    assert "70.0%" in text and b"15,0.7\r\n" in (windows.folder / "résultat 1.csv").read_bytes()
    result = windows.json("diff", "ref:gem-usage@5.53", "ref:gem-usage@5.54", "ref:gem-usage",
                          "--count", 300, "--html", "é.html", status=1)
    assert result["groups"] and "gem-usage" in (windows.folder / "é.html").read_text()


def test_long_fractions(windows):
    compile_for_windows(windows.folder / "risk.exe", ROOT / "examples/risk/risk.c",
                        f"-I{ROOT / 'include'}", CROSS / "windows/libruletrace-kit.a")
    assert "0.6761136326" in windows.run(
        "odds", "battle", "-e", "risk", "--given", "{attackers: 30, defenders: 30}",
        "--steps", 60, "--of", "defenders = 0").stdout


def test_the_commands_of_a_store(windows):
    games = corpus(windows, "{}", 200, ", steps: 300")
    digest = windows.json("record", games, "-e", "wayward", "--db", "dépôt\\a b.db")["digest"]
    db = ("--db", windows_path(windows.folder / "dépôt/a b.db"))
    windows.run("export", "baseline", "-o", "é.jsonl", *db)
    assert windows.json("import", "é.jsonl", "--name", "copy")["digest"] == digest
    text = (windows.folder / "é.jsonl").read_text()
    assert windows.json("import", "-", "--name", "piped", feed=text)["digest"] == digest
    for shard in (1, 2):
        windows.run("record", games, "-e", "wayward", "--shard", f"{shard}/2",
                    "--db", f"{shard}.db")
    assert windows.json("merge", "1.db", "2.db", "--db", "all.db")["digest"] == digest
    windows.run("replay", "-e", "wayward new", *db, status=1)
    for command in (["runs"], ["show", "baseline", 3], ["play", "baseline", 3, "-e", "wayward"],
                    ["verify"], ["report", "-o", "report.html"], ["delete", "baseline"]):
        windows.run(*command, *db)
    assert not list(windows.folder.glob("**/*.part"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_files_as_windows_saves_them(windows, encoding):
    text = ("rule: r\r\nbasis: recorded\r\ncases:\r\n"
            "  - {id: a, given: {does: é😀}, expect: {does: x}}\r\n")
    path = windows.write("règles/cas.yaml", text.encode(encoding))
    assert "é😀" in windows.run("check", "règles", "-e", "wayward", status=1).stdout
    windows.run("check", "règles\\cas.yaml", "-e", "wayward", "--update")
    assert path.read_bytes().decode(encoding).count("é😀") == 2
    windows.write("bad.yaml", "a: b".encode("utf-16") + b"\x00\xd8x\x00")
    assert "bad.yaml:1:5: broken UTF-16" in windows.refused("check", "bad.yaml", "-e", "wayward")


def test_a_crash_is_pinned_on_its_scenario(windows):
    windows.write("cases.yaml", """
        rule: r
        cases:
          - {id: fine, expect: {does: ""}}
          - {id: dies, given: {does: crash}, expect: {hp: 1}}
    """)
    arguments = ("check", "cases.yaml", "-e", "wayward")
    cases = windows.json(*arguments, status=1)["cases"]
    assert [case["status"] for case in cases] == ["passed", "crashed"]
    assert "access violation" in cases[1]["message"]
    assert "last words" in windows.run(*arguments, status=1).stdout
    assert "before it greeted" in windows.refused("check", "cases.yaml", "-e", "no-such-program")


def test_a_hanging_engine_and_its_children_are_ended(windows):
    result = windows.json("record", corpus(windows, "{does: hang}", 1), "-e", "wayward",
                          "--timeout", 3, status=1)
    assert result["timed_out"] == 1 and (windows.folder / "lingering").exists()
    wait_for(lambda: not wayward_processes())


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_they_end_with_the_command(windows, number):
    with windows.start("record", corpus(windows, "{does: hang}", 1), "-e", "wayward",
                       "--timeout", 600) as process:
        wait_for((windows.folder / "lingering").exists)
        assert len(wayward_processes()) >= 2
        process.send_signal(number)
        assert process.wait(60) != 0
    wait_for(lambda: not wayward_processes())


def test_arguments_reach_a_plain_program_as_they_are(windows):
    cases = [{"id": f"c{i}", "given": {"word": word}, "expect": {"lines": [word, "a\\b"]}}
             for i, word in enumerate(ODD)]
    windows.write("cases.json", json.dumps({"rule": "r", "cases": cases}))
    program = windows_path(CROSS / "helpers/arguments.exe")
    windows.run("check", "cases.json", "-e", f'exec:"{program}" {{word}} a\\b', "--samples", 2)
    windows.write("script.cmd", "@echo %1")
    assert "no .exe" in windows.refused("check", "cases.json", "-e", "exec:script.cmd {word}")


@pytest.mark.parametrize("word", ["plain", "a b", 'say "hi" & 100%', "é^<(|)>"])
def test_an_again_line_works_in_cmd(windows, word):
    games = corpus(windows, json.dumps({"does": word, "hp": {"$int": [0, 100]}}))
    (windows.folder / games).rename(windows.folder / "mes jeux (1).yaml")
    [group] = windows.json("diff", "wayward", "wayward new", "mes jeux (1).yaml", "--hunt", 0,
                           status=1)["groups"]
    again = windows.cmd(group["again"] + " --json")
    assert again.returncode == 1, again.stderr
    assert json.loads(again.stdout)["groups"][0]["example"]["given"] == {"does": word, "hp": 51}


def in_a_console(windows, *arguments):
    ours, theirs = pty.openpty()
    with windows.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs,
                       env={"TERM": "xterm"}, start_new_session=True) as process:
        os.close(theirs)
        shown = b""
        while process.poll() is None or select.select([ours], [], [], 0.2)[0]:
            try:
                shown += os.read(ours, 4096) if select.select([ours], [], [], 0.2)[0] else b""
            except OSError:
                break
    os.close(ours)
    assert process.returncode == 0
    return shown


def test_a_console_gets_colour_and_a_progress_bar(windows):
    shown = in_a_console(windows, "record", corpus(windows, "{does: dawdle}", 60), "-e", "wayward",
                         "-j", 1, "--name", "été", "--recheck", 1)
    assert "été".encode() in shown
    assert re.search(rb"recording.*/s", shown) and re.search(rb"\[(1;)?32m", shown)


def test_a_console_shows_an_export_as_text(windows):
    windows.run("record", corpus(windows, "{does: été}", 1), "-e", "wayward")
    assert "été".encode() in in_a_console(windows, "export", "baseline")


def test_init_in_a_folder_with_a_drive(windows):
    folder = f"Z:{windows.folder}/jeu"
    windows.write("jeu/golden", "")
    assert folder + "/golden" in windows.refused("init", folder, "--lang", "lua")
    windows.run("init", folder + "2", "--lang", "lua")
    assert (windows.folder / "jeu2/engine.lua").exists()


def test_a_command_of_several_lines_is_refused(windows):
    windows.write("ruletrace.yaml", r'engines: {one: "wayward\r\n", two: "wayward\nexit 1\n"}')
    windows.run("record", corpus(windows, "{}"), "-e", "one")
    assert "join them with &&" in windows.refused("replay", "-e", "two")


def test_the_project_folder_has_backslashes(windows):
    windows.run("record", corpus(windows, "{}"), "-j", 1,
                "-e", "arguments %RULETRACE_PROJECT% >home.txt && wayward")
    home = (windows.folder / "home.txt").read_text().splitlines()
    assert " ".join(home) == windows_path(windows.folder)


def provide(windows, language):
    """Puts what the starter needs on the PATH. Its gcc relays to the cross compiler."""
    folder = CROSS / "tools" / f"windows-{language}"
    if language == "c":
        folder = windows.folder.parent / "compiler"
        folder.mkdir()
        (folder / "gcc.cmd").write_text("@set RULETRACE_SCRIPT=x86_64-w64-mingw32-gcc %*\n@sh\n")
        windows.env["RELAY"] = str(folder)
    windows.env["WINEPATH"] += ";" + windows_path(folder)


@pytest.mark.parametrize("language", ["c", "lua", "python", "node"])
def test_a_starter_project(windows, work, language):
    assert "ruletrace doctor" in windows.run("init", "--lang", language).stdout
    provide(windows, language)
    windows.run("doctor")
    windows.run("check")
    work.run("init", "here", "--lang", "python")
    digest = work.json("record", cwd=work.folder / "here")["digest"]
    assert windows.json("record")["digest"] == digest
    windows.run("replay", cwd=windows.folder / "golden")


def test_an_engine_over_tcp(windows):
    games = corpus(windows, "{hp: {$int: [1, 100]}, does: %s}" % ("x" * 100_000), count=40)
    windows.run("doctor", games, "-e", "tcp:wayward")
    windows.run("diff", "wayward", "tcp:wayward", games, "-j", 3)
    games = corpus(windows, "{hp: 100}", count=4)
    windows.run("diff", "tcp:wayward", "tcp:wayward new", games, "--isolate", status=1)
    assert "hp" in windows.run("play", "r", "-e", "tcp:wayward").stdout
    games = corpus(windows, "{does: {$each: [a, crash, b, hang, c]}}", count=1)
    text = windows.run("record", games, "-e", "tcp:wayward", "--timeout", 3, status=1).stdout
    assert "access violation" in text and "last words" in text and "in time" in text
    wait_for(lambda: not wayward_processes())


def test_an_engine_that_does_not_connect(windows):
    games = corpus(windows, "{}")
    message = windows.refused("record", games, "-e", "tcp:echo one& echo two 1>&2& exit 3")
    assert re.search("status 3 before it connected.*one.*two", message, re.S)
    message = windows.refused("record", games, "-e", "tcp:wayward linger", "--start-timeout", 1)
    assert "did not connect" in message
    message = windows.refused("record", games, "-e", "tcp:set RULETRACE_TOKEN=guess& wayward")
    assert "1 connection gave a wrong secret" in message


def test_fail_on_log(windows):
    text = windows.run("record", corpus(windows, "{}"), "-e", "tcp:wayward& echo late words",
                       "--fail-on-log", "late words", status=1).stderr
    assert 'printed "late words"' in text


def test_the_c_starter_is_built_again_after_a_change(windows):
    windows.run("init", "--lang", "c")
    provide(windows, "c")
    windows.run("record")
    source = (windows.folder / "engine.c").read_text()
    windows.write("engine.c", changed(source, "1, 6", "1, 8"))
    assert windows.json("replay", status=1)["groups"]
    windows.write("engine.c", source + "a slip")
    assert "the work tree: its build exited" in windows.refused("replay")


@pytest.mark.parametrize("language, compiler, runtime", [("csharp", "dotnet", "dotnet"),
                                                         ("java", "javac", "java")])
def test_the_other_starters_run_their_build(windows, language, compiler, runtime):
    """Neither is to be had for Wine, so a script notes how each is called."""
    windows.run("init", "--lang", language)
    for name in compiler, runtime:
        windows.write(f"{name}.cmd", f"@echo {name} %1>>calls.txt\n")
    assert "before it greeted" in windows.refused("check")
    first, second = (windows.folder / "calls.txt").read_text().splitlines()
    assert first in ("dotnet build", "javac --release") and second.startswith(runtime)


def test_bisect_and_git_sides(windows, tmp_path_factory):
    """No git for Windows is to be had here, so helpers/sh.c relays to that of Linux."""
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
                        *arguments], cwd=windows.folder, check=True, capture_output=True)

    windows.env["RELAY"] = str(tmp_path_factory.mktemp("relay"))
    git("init", "-b", "main")
    corpus(windows, "{hp: {$int: [0, 100]}}")
    windows.write("ruletrace.yaml", """
        engines: {game: "false"}
        corpus: corpus.yaml
        windows: {engines: {game: built.cmd}, build: copy /y source.cmd built.cmd}
    """)
    for number in range(4):
        windows.write("source.cmd", f"@rem {number}\n@wayward {'new' * (number > 1)}\n")
        git("add", "-A")
        git("commit", "-m", f"Change {number}")
    result = windows.json("bisect", "HEAD~3", "HEAD")
    assert [change["subject"] for change in result["changes"]] == ["Change 2"]
    windows.run("diff", "git:HEAD~1", "git:HEAD", "--hunt", 0)
    assert not list((CROSS / "wine").glob("drive_c/users/*/**/Temp/ruletrace-*"))
