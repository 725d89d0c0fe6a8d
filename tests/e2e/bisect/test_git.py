"""`--git-bisect`: the exit codes that `git bisect run` needs."""

import pytest

from histories import History

CASES = "{rule: r, cases: [{id: a, given: {x: 1}, expect: {a: 0}}]}"
ENGINE = ("-e", "sh build.sh && sh engine.sh", "-j", "1")


def judge(history, command):
    """Makes the evidence, at the commit that is checked out."""
    if command == "check":
        return ("check", history.outside.write("cases.yaml", CASES), *ENGINE, "--db", history.store)
    history.run("record", history.corpus, *ENGINE, "--name", "good", "--db", history.store)
    return ("replay", "good", *ENGINE, "--db", history.store)


@pytest.mark.parametrize("command", ["check", "replay"])
def test_git_finds_the_culprit_past_commits_that_cannot_be_judged(work, command):
    history = History(work)
    history.commit("start")
    arguments = judge(history, command)
    history.idle(2)
    history.commit("break", broken=1)
    history.commit("mute", broken=None, mute=1)
    history.commit("mend", mute=None)
    history.commit("culprit", a=1)
    history.idle(1)
    history.git("bisect", "start", history.id("idle 7"), history.id("start"))
    history.git("bisect", "run", "ruletrace", *arguments, "--git-bisect")
    assert history.git("rev-parse", "refs/bisect/bad") == history.id("culprit") + "\n"
    assert "git bisect skip" in history.git("bisect", "log")


@pytest.mark.parametrize("command", ["check", "replay"])
def test_the_exit_codes(work, command):
    history = History(work)
    history.commit("start")
    arguments = (*judge(history, command), "--git-bisect")
    history.run(*arguments, status=0)
    history.run(*arguments, "--no-such-option", status=128)
    history.run(command, "missing", *arguments[2:], status=128)
    history.commit("wrong", a=1)
    history.run(*arguments, status=1)
    history.commit("crash", on="start", hook="exit 1")
    history.run(*arguments, status=1)
    history.commit("mute", on="start", mute=1)
    history.run(*arguments, status=125)
    history.run(*arguments[:-1], status=2)
    history.commit("other rule", on="start", files={
        "engine.sh": history.first_files["engine.sh"].replace('"name":"r"', '"name":"s"')})
    history.run(*arguments, status=125)
