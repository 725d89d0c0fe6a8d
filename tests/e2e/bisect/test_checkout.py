"""Where `bisect` builds: a scratch checkout, which leaves the user's repository as it was."""

import os
import signal

import pytest

from harness import BUILD, ROOT, SANITIZED
from histories import BUILD as TOY_BUILD
from histories import ENGINE, TOY, History, differences, is_running, one_change, wait_until

pytestmark = pytest.mark.slow

GAME = r"""
#include <ruletrace/kit.h>
#include "rules.h"

static void attack(rt_play *play)
{
    int64_t x = rt_in_int(rt_given(play), "x", 0, 9, 0);
    rt_out_int(rt_outcome(play), "damage", x + BONUS + rt_roll(play, "damage", 1, %d));
}

int main(void)
{
    static const rt_rule rules[] = {{"r", NULL, attack}};
    return rt_serve("game", NULL, rules, 1);
}
"""


def c_history(work, depends_on):
    flags = "-fsanitize=address,undefined" if SANITIZED else ""
    history = History(work, files={
        "game.c": GAME % 6, "rules.h": "#define BONUS 0\n",
        "Makefile": f"game: game.c {depends_on}\n"
                    '\techo $(RULETRACE_REV) >>"$(BUILDS)"\n'
                    f"\tcc {flags} -I'{ROOT}/include' -o $@ $< '{BUILD}/libruletrace-kit.a'\n"})
    history.commit("start")
    history.idle(1)
    history.commit("bonus", files={"rules.h": "#define BONUS 1\n"})
    history.idle(2)
    return history


MAKE = ("--build", "make", "-e", "./game")


def test_a_c_engine_built_by_make(work):
    history = c_history(work, "rules.h")
    history.commit("typo", files={"game.c": GAME % 6 + "}"})
    history.commit("mend", files={"game.c": GAME % 6})
    history.commit("bigger die", files={"game.c": GAME % 600})
    result = history.bisect("start", toy=MAKE)
    assert history.blamed(result) == ["bonus", "bigger die"]
    assert differences(result["changes"][0]) == [("outcome", ["damage"], 3)]
    assert "notes" not in result
    assert len(history.built()) < result["builds"]  # make sometimes had nothing to do


def test_a_makefile_that_misses_a_header_blames_the_right_commit(work):
    history = c_history(work, "")
    result = history.bisect("start", toy=MAKE)
    assert history.blamed(result) == ["bonus"]
    assert "the search was made again with clean builds" in result["notes"][0]


@pytest.mark.parametrize("options, expected", [((), "cccrrcc"), (("--clean",), "ccccccc")])
def test_the_search_reuses_its_checkout_and_the_confirmation_does_not(work, options, expected):
    history = one_change(work)
    build = '{ [ -e built ] && printf r || printf c; } >>"$OUTSIDE/kinds"; sh build.sh'
    history.bisect("start", *options, toy=("--build", build, *TOY[2:]))
    assert (work.folder / "kinds").read_text() == expected


def soil(history):
    history.settle()
    history.work.write("rules/b", "7\n")
    history.git("add", "rules/b")
    history.work.write("rules/a", "8\n")
    history.work.write("rules/broken", "untracked\n")
    history.git("tag", "kept")


def snapshot(history):
    """Every file of the work tree and of .git. Git renews the date of an object that it borrows."""
    return {path: (path.read_bytes(), "objects" in path.parts or path.stat().st_mtime_ns)
            for path in history.work.folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("as_in_a_hook", [False, True])
def test_a_dirty_work_tree_is_neither_used_nor_touched(work, as_in_a_hook):
    history = one_change(work)
    soil(history)
    before = snapshot(history)
    git = history.work.folder / ".git"
    env = {"GIT_DIR": str(git), "GIT_INDEX_FILE": str(git / "index"),
           "GIT_WORK_TREE": str(git.parent)} if as_in_a_hook else {}
    build = "sh build.sh && echo 9 >rules/b && git add -A && git tag -f made && git push --tags; :"
    result = history.bisect("start", toy=("--build", build, *TOY[2:]), env=env)
    assert history.blamed(result) == ["change"]
    assert snapshot(history) == before
    assert list(history.scratch.iterdir()) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["INT", "KILL"])
@pytest.mark.parametrize("stalled", [1, 3], ids=["build", "engine"])
def test_a_killed_bisect_leaves_nothing_behind_and_resumes(work, number, stalled):
    history = one_change(work)
    soil(history)
    before = snapshot(history)
    pids = work.folder / "pids"
    toy = list(TOY)
    toy[stalled] = (f'if [ $RULETRACE_REV = {history.id("idle 5")} -a ! -e "$OUTSIDE/pids" ]; then '
                    'sleep 600 & echo $$ $! >"$OUTSIDE/pids"; wait; fi; ' + toy[stalled])
    with history.work.start(*history.command("start", toy=toy), env=history.env) as process:
        try:
            wait_until(lambda: pids.exists() and pids.read_text().endswith("\n"))
            assert list(history.scratch.iterdir())
            process.send_signal(number)
            assert process.wait(120) == -number
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    wait_until(lambda: not list(history.scratch.iterdir()))
    assert snapshot(history) == before
    assert history.blamed(history.bisect("start", toy=toy)) == ["change"]
    assert history.built() == ["start", "idle 7", "idle 5", "change", "idle 3", "change"]


def test_commands_run_in_the_matching_folder_and_can_reach_a_newer_adapter(work):
    history = History(work, files={"game/build.sh": TOY_BUILD, "game/rules/b": "0\n"})
    history.commit("start")
    history.commit("change", files={"game/rules/a": "1\n"})
    history.idle(1)
    history.settle()
    home = history.work.write("game/adapter.sh", ENGINE).parent
    note = 'echo "%s ${PWD##*/} $RULETRACE_PROJECT $RULETRACE_REV $(git rev-parse HEAD)"'
    note += ' >>"$OUTSIDE/seen"; '
    result = history.bisect("start", cwd=home, toy=(
        "--build", note % "build" + "sh build.sh",
        "-e", note % "engine" + 'sh "$RULETRACE_PROJECT/adapter.sh"'))
    assert history.blamed(result) == ["change"]
    assert set((work.folder / "seen").read_text().splitlines()) == {
        f"{who} game {home} {commit} {commit}"
        for who in ("build", "engine") for commit in history.ids.values()}


def test_submodules_follow_the_revision(work):
    library = History(work, "library", files={"b": "0\n"})
    library.commit("v1")
    library.commit("v2", files={"b": "1\n"})
    history = History(work, files={
        "engine.sh": ENGINE, "build.sh": TOY_BUILD,
        ".gitmodules": '[submodule "rules"]\npath = rules\nurl = ../library\n'})
    history.commit("start", files={"rules": ("160000", library.id("v1"))})
    history.idle(1)
    history.commit("update", files={"rules": ("160000", library.id("v2"))})
    history.idle(1)
    assert history.blamed(history.bisect("start")) == ["update"]

    history.git("submodule", "update", "--init")
    library.work.folder.rename(work.folder / "gone")  # the user's copy must now do
    before = snapshot(history)
    assert history.blamed(history.bisect("start", "--no-cache")) == ["update"]
    assert snapshot(history) == before


def clone(history, *options):
    history.settle()
    history.git("config", "uploadpack.allowFilter", "true")
    history.git("clone", *options, history.work.folder.as_uri(), "../clone")
    return history.outside.folder / "clone"


def test_a_shallow_clone_serves_as_far_as_it_goes(work):
    history = one_change(work)
    shallow = clone(history, "--depth=6")
    message = history.refused("start", cwd=shallow)
    assert "unknown revision" in message
    assert "this is a shallow clone" in message and "`git fetch --unshallow`" in message
    assert history.blamed(history.bisect("idle 2", cwd=shallow)) == ["change"]


def test_a_branch_that_a_shallow_clone_cuts_short_is_not_guessed_at(work):
    history = History(work)
    history.commit("start")
    history.commit("change", a=1)
    history.idle(3)
    history.commit("merge", on="start", merging=["idle 4"], a=1)
    assert "`git fetch --unshallow`" in history.refused("start", cwd=clone(history, "--depth=3"))


def test_a_partial_clone_fetches_into_the_scratch_checkout(work):
    history = one_change(work)
    result = history.bisect("start", cwd=clone(history, "--filter=blob:none"))
    assert history.blamed(result) == ["change"]


def test_a_linked_work_tree(work):
    history = one_change(work)
    history.git("worktree", "add", "--detach", "../linked", history.id("idle 5"))
    assert history.blamed(history.bisect("start", cwd=work.folder / "linked")) == ["change"]


def test_names_stay_text(work):
    history = History(work, "it's a $(touch${IFS}made) repo")
    history.commit("start")
    subject = history.commit("$(touch made) `touch made` %s%n \x1b[2J", a=1)
    tag = "v1;touch${IFS}made;$(touch${IFS}made)'\""
    history.git("tag", tag, history.id("start"))
    result = history.bisect(tag)
    assert (result["old"], result["changes"][0]["subject"]) == (tag, subject)
    done = history.run(*history.command(tag, "--no-cache"))
    assert "%s%n" in done.stdout and "\x1b" not in done.stdout + done.stderr
    for name in ("$(touch made)", "--output=made"):
        command = history.command("start")
        done = history.run("bisect", *command[3:], "--", name, "HEAD", status=2)
        assert f'unknown revision "{name}"' in done.stderr
    assert list(work.folder.rglob("made")) == []


def commit_all(history, folder, subject):
    history.git("add", "-A", cwd=folder)
    history.git("-c", "user.name=Test", "-c", "user.email=test@example.invalid",
                "commit", "-qm", subject, cwd=folder)


def subjects(result):
    return [change["subject"] for change in result["changes"]]


def test_a_filter_of_the_repository_applies_with_its_key(work):
    """As git-crypt has it: a filter in the local settings, and a key in the git folder."""
    history = History(work, files={"engine.sh": ENGINE, "build.sh": TOY_BUILD, "rules/a": "x\n",
                                   ".gitattributes": "rules/* filter=crypt\n"})
    history.commit("start")
    history.commit("change", a="y")
    history.settle()
    history.work.write(".git/git-crypt/key", "45")
    history.git("config", "filter.crypt.smudge",
                'key=$(cat "$(git rev-parse --git-dir)/git-crypt/key") &&\ntr xy "$key"')
    history.git("config", "filter.crypt.required", "true")
    [change] = history.bisect("start")["changes"]
    example = change["groups"][0]["example"]
    assert (example["old"], example["new"]) == ([{"a": 4, "b": 0}], [{"a": 5, "b": 0}])


def test_a_partial_clone_whose_remote_has_another_name(work):
    history = one_change(work)
    partial = clone(history, "--filter=blob:none", "--origin=upstream")
    before = sorted(partial.rglob("*"))
    assert history.blamed(history.bisect("start", cwd=partial)) == ["change"]
    assert sorted(partial.rglob("*")) == before


def library_user(work):
    library = History(work, "library", files={"b": "0\n"})
    library.commit("v1")
    library.commit("v2", files={"b": "1\n"})
    history = History(work, files={
        "engine.sh": ENGINE, "build.sh": TOY_BUILD,
        ".gitmodules": '[submodule "the rules"]\npath = rules\nurl = ../library\n'})
    history.commit("start", files={"rules": ("160000", library.id("v1"))})
    history.commit("update", files={"rules": ("160000", library.id("v2"))})
    history.settle()
    return history


def test_a_submodules_address_is_relative_to_a_remote_of_any_name(work):
    history = library_user(work)
    history.git("clone", "--origin=upstream", history.work.folder, "../far/away")
    assert history.blamed(history.bisect("start", cwd=work.folder / "far/away")) == ["update"]


def test_a_shallow_submodule_is_deepened_in_the_checkout_alone(work):
    history = library_user(work)
    shallow = clone(history, "--recurse-submodules", "--shallow-submodules")
    before = sorted(shallow.rglob("*"))
    assert history.blamed(history.bisect("start", cwd=shallow)) == ["update"]
    assert sorted(shallow.rglob("*")) == before


@pytest.mark.parametrize("linked", [False, True], ids=["main", "linked"])
@pytest.mark.parametrize("absorbed", [False, True], ids=["embedded", "absorbed"])
def test_nested_submodules_that_were_never_pushed(work, linked, absorbed):
    history = History(work, files={"engine.sh": ENGINE,
                                   "build.sh": TOY_BUILD.replace("rules/", "lib/my-rules/")})
    history.commit("empty")
    history.settle()
    top = work.folder / "linked" if linked else history.work.folder
    if linked:
        history.git("worktree", "add", "--detach", top)
    nest = [top / "lib/my-rules", top / "lib", top]
    for folder in nest[:2]:
        history.git("init", folder)
    for subject, value in [("start", "0"), ("change", "1")]:
        (nest[0] / "a").write_text(value + "\n")
        for inner, folder in zip([None, "my-rules", "lib"], nest):
            if inner and subject == "start":
                history.git("submodule", "add", "../nowhere", inner, cwd=folder)
            commit_all(history, folder, subject)
    if absorbed:
        history.git("submodule", "absorbgitdirs", cwd=top)
    assert subjects(history.bisect("HEAD~", cwd=top)) == ["change"]


def test_a_submodule_that_cannot_be_had_is_said_to_be_the_cause(work):
    history = library_user(work)
    (work.folder / "library").rename(work.folder / "gone")
    assert "its submodules cannot be checked out" in history.refused("start")


@pytest.mark.needs
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_repository_of_another_owner_that_is_declared_safe(work):
    history = library_user(work)
    history.git("submodule", "update", "--init")
    for path in [history.work.folder, *history.work.folder.rglob("*")]:
        os.chown(path, 12345, 12345)
    assert "safe.directory" in history.refused("start")
    settings = work.write("settings", f"[safe]\ndirectory = {history.work.folder}\n")
    result = history.bisect("start", env={"GIT_CONFIG_GLOBAL": str(settings)})
    assert history.blamed(result) == ["update"]


@pytest.mark.parametrize("git_dir", ["{top}/.git", ".git"], ids=["absolute", "relative"])
def test_a_hook_may_go_into_a_folder_first(work, git_dir):
    history = History(work, files={"game/engine.sh": ENGINE, "game/build.sh": TOY_BUILD,
                                   "game/rules/a": "0\n"})
    history.commit("start")
    history.commit("change", files={"game/rules/a": "1\n"})
    top = history.work.folder
    result = history.bisect("start", cwd=top / "game", env={
        "GIT_DIR": git_dir.format(top=top), "GIT_INDEX_FILE": ".git/index"})
    assert history.blamed(result) == ["change"]


def test_a_git_folder_that_is_kept_elsewhere(work):
    history = one_change(work)
    history.settle()
    elsewhere = (history.work.folder / ".git").rename(work.folder / "elsewhere")
    assert history.blamed(history.bisect("start", env={"GIT_DIR": str(elsewhere)})) == ["change"]


def test_a_build_sees_the_tags(work):
    history = one_change(work)
    history.git("tag", "v1", history.id("start"))
    toy = ("--build", "git describe --tags && sh build.sh", *TOY[2:])
    assert history.blamed(history.bisect("start", toy=toy)) == ["change"]
