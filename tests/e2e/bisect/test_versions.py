"""`bisect --versions`: released builds, in the current folder, with no git."""

import pytest

from histories import CORPUS, ENGINE, differences
from kits import python_engine

RELEASES = {"1.0": "a=0", "1.1": "a=0", "1.2": "a=1", "2.0": "a=1", "2.1": "a=1 b=1"}
SHARED = ("--build", 'cp "releases/$RULETRACE_REV" built', "-e", "sh engine.sh")
IN_PLACE = ("-e", "sh release.sh")


def publish(work, releases):
    work.write("corpus.yaml", CORPUS)
    work.write("engine.sh", ENGINE)
    work.write("release.sh", ENGINE.replace("./built", '"./releases/$RULETRACE_REV"'))
    for name, rules in releases.items():
        if rules:
            work.write(f"releases/{name}", rules + "\n")
    return ("bisect", "--versions", ",".join(releases), "--corpus", "corpus.yaml", "-j", 1)


def candidates(result):
    return [(change["revision"], change["candidates"]) for change in result["changes"]]


@pytest.mark.slow
@pytest.mark.parametrize("commands", [IN_PLACE, SHARED], ids=["no build", "one shared binary"])
def test_each_release_that_changed_behaviour(work, commands):
    command = publish(work, RELEASES)
    result = work.json(*command, *commands)
    assert candidates(result) == [("1.2", ["1.2"]), ("2.1", ["2.1"])]
    assert [differences(change) for change in result["changes"]] == [[("outcome", ["a"], 3)],
                                                                     [("outcome", ["b"], 3)]]
    example = result["changes"][0]["groups"][0]["example"]
    assert (example["old"], example["new"]) == ([{"a": 0, "b": 0}], [{"a": 1, "b": 0}])
    assert work.json(*command, *commands) == result  # as many builds: nothing was remembered


def test_commands_run_in_the_current_folder(work):
    command = publish(work, {"1": "a=0", "2": "a=1"})
    work.write("ruletrace.yaml", "build: exit 1")  # that one is for checkouts
    done = work.run(*command, "-e", 'echo "$PWD $RULETRACE_PROJECT" >seen; sh release.sh')
    assert done.stdout.startswith("2  (compared with 1)\n")
    assert (work.folder / "seen").read_text() == f"{work.folder} {work.folder}\n"


def test_a_failed_build_is_not_judged_by_the_binary_of_the_last(work):
    result = work.json(*publish(work, {**RELEASES, "1.2": None}), *SHARED, status=1)
    assert candidates(result) == [(None, ["1.2", "2.0"]), ("2.1", ["2.1"])]
    assert [skipped["log_file"] for skipped in result["skipped"]] == [
        ".ruletrace/traces.db.logs/1.2.log"]


def test_names_stay_text(work):
    culprit = "$(touch made); 'x\" `touch made` %n"
    command = publish(work, {"-1": "a=0", "../../../made": None, "*": "a=0", culprit: "a=1"})
    result = work.json("bisect", "--versions=" + command[2], *command[3:], *SHARED)
    assert candidates(result) == [(culprit, [culprit])]
    [skipped] = result["skipped"]
    assert (work.folder / skipped["log_file"]).parent == work.folder / ".ruletrace/traces.db.logs"
    assert list(work.folder.rglob("made*")) == []


@pytest.mark.parametrize("versions, message", [
    ("1.0", "--versions needs two or more"), ("1.0,1.1,1.0", "none twice"),
    ("0.9,2.1", "both ends must build and run, and 0.9 does not")])
def test_what_cannot_be_judged_is_exit_2(work, versions, message):
    publish(work, RELEASES)
    assert message in work.refused("bisect", "--versions", versions, "--corpus", "corpus.yaml",
                                   *SHARED)


@pytest.mark.slow
def test_it_says_that_a_shared_binary_leaves_games_unshrunk(work):
    command = publish(work, {"1.0": "0", "1.1": "1"})
    work.write("corpus.yaml", "{rule: r, scenarios: [{id: g, count: 1, steps: 5}]}")
    engine = python_engine(work, "e", "bonus = int(open('built').read())\n"
                           "for i, _ in enumerate(play.steps):\n    yield {'a': i // 3 * bonus}")
    [change] = work.json(*command, *SHARED[:-1], engine)["changes"]
    assert change["groups"][0]["example"]["step"] == 3
    assert "--build, which overwrites" in change["cut_short"][0]["cause"]
