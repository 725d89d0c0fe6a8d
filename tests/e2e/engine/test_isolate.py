"""`--isolate`, on an engine that is right only in its first scenario."""

import pytest

from histories import History

ENGINE = r"""
    printf '\036{"protocol":1,"name":"globals","rules":[{"name":"r"}]}\n'
    played=0
    while read -r line; do
        id=${line#*\"id\":} x=${line#*\"x\":}
        id=${id%%[!0-9]*} x=${x%%[!0-9]*}
        echo "playing $x" >&2
        printf '\036{"id":%s,"steps":[{"outcome":{"a":%s}}]}\n' "$id" $((x * $1 + played))
        played=$((played + 1))
    done
    eval "$2"
"""
OLD, NEW = "sh engine.sh 1", "sh engine.sh 2"


@pytest.fixture(autouse=True)
def files(work):
    work.write("engine.sh", ENGINE)
    work.write("c.yaml", "{rule: r, scenarios: [{id: all, given: {x: {$each: [1, 2, 3, 4, 5]}}}]}")
    work.write("g.yaml", """{rule: r, cases: [{id: one, given: {x: 1}, expect: {a: 1}},
                                              {id: two, given: {x: 2}, expect: {a: 2}}]}""")


@pytest.mark.parametrize("arguments", [
    ("check", "g.yaml", "-e", OLD, "-j", 1),
    ("record", "c.yaml", "-e", OLD, "-j", 1),
    ("odds", "r", "--given", "x: 1", "-e", OLD),
    ("doctor", "c.yaml", "-e", OLD),
], ids=lambda arguments: arguments[0])
def test_a_leak_advises_the_option_that_ends_it(work, arguments):
    leaked = work.run(*arguments, status=1)
    assert "--isolate" in leaked.stdout + leaked.stderr
    work.run(*arguments, "--isolate")


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_scenario_is_the_first_of_its_process(work, jobs):
    work.run("record", "c.yaml", "-e", OLD, "--isolate", "-j", jobs)
    assert sorted(work.sql("SELECT outcome ->> 'a' FROM steps")) == [(1,), (2,), (3,), (4,), (5,)]
    work.run("replay", "-e", OLD, "--isolate", "-j", jobs)
    work.run("diff", OLD, OLD + " :", "c.yaml", "--isolate", "-j", jobs)


def test_again_keeps_it_and_each_case_gets_its_own_log(work):
    cases = work.json("check", "g.yaml", "-e", NEW, "--isolate", status=1)["cases"]
    assert [case["log"].strip() for case in cases] == ["playing 1", "playing 2"]
    groups = work.json("diff", OLD, NEW, "c.yaml", "--isolate", status=1)["groups"]
    assert groups and all(" --isolate" in failed["again"] for failed in cases + groups)


def test_bisect_advises_it_and_then_finds_the_commit(work):
    history = History(work)
    history.commit("start", hook="a=$((a + 1))")
    history.commit("change", b=1)
    history.idle(1)
    leaked = history.run(*history.command("start"), status=1)
    assert "--isolate" in leaked.stdout + leaked.stderr
    assert history.blamed(history.bisect("start", "--isolate")) == ["change"]


def test_a_crash_on_the_way_out_still_counts(work):
    result = work.run("check", "g.yaml", "-e", OLD + " 'exit 3'", "--isolate", status=1)
    assert "exited with status 3" in result.stdout


@pytest.mark.slow
def test_an_engine_that_does_not_exit_is_ended(work):
    work.run("record", "c.yaml", "-e", OLD + " 'sleep 600'", "--isolate", "-j", 1)
