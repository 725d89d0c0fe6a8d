"""`bisect` blames nobody for what it cannot see: failed builds, mute engines and luck."""

import pytest

from histories import TOY, History, is_running, one_change, wait_until

FAILURES = [("broken", "its build exited with status 1", "game.c:7: syntax error\n"),
            ("mute", "greet", "cannot find libgame.so\n")]

# Counts in a file outside the checkout, so that the "luck" is the same on every run of the test.
COUNT = "read -r n <$OUTSIDE/count; echo $((n + 1)) >$OUTSIDE/count"


@pytest.mark.slow
@pytest.mark.parametrize("fault, reason, log", FAILURES)
def test_unusable_revisions_are_stepped_around_and_their_logs_kept(work, fault, reason, log):
    history = History(work)
    history.commit("start")
    history.idle(3)
    stretch = [history.commit("break", **{fault: 1}), *history.idle(4)]
    history.commit("mend", **{fault: None})
    history.commit("change", a=1)
    history.idle(1)
    result = history.bisect("start")
    assert history.blamed(result) == ["change"]
    assert result["builds"] == len(history.built())
    assert result["skipped"]
    for skipped in result["skipped"]:
        assert skipped["subject"] in stretch and reason in skipped["reason"]
        assert skipped["log_file"] == f"{history.store}.logs/{skipped['revision']}.log"
        assert (work.folder / skipped["log_file"]).read_text() == log


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["broken", "mute"])
def test_a_hidden_culprit_gives_candidates(work, fault):
    history = History(work)
    history.commit("start")
    history.commit("seen", b=1)
    history.commit("break", **{fault: 1})
    history.commit("change", a=1)
    history.commit("mend", **{fault: None})
    history.idle(2)
    result = history.bisect("start", status=1)
    assert (result["ok"], result["verdict"]) == (False, "hidden")
    assert history.blamed(result) == ["seen", ["break", "change", "mend"]]
    assert result["changes"][1]["groups"][0]["fields"] == ["a"]
    text = history.run(*history.command("start"), status=1).stdout
    assert "one of these 3, which cannot be told apart" in text


@pytest.mark.parametrize("fault, reason, log", FAILURES)
@pytest.mark.parametrize("old, new", [("bad", "HEAD"), ("start", "bad")])
def test_an_unusable_end_is_exit_2_with_its_log(work, fault, reason, log, old, new):
    history = History(work)
    history.commit("start")
    history.commit("bad", **{fault: 1})
    history.commit("mend", **{fault: None})
    message = history.refused(old, new=new)
    assert f"both ends must build and run, and {history.id('bad')} does not" in message
    assert reason in message and log in message


def test_an_unbuildable_commit_and_an_unrelated_failure_before_the_culprit(work):
    """cargo-bisect-rustc stopped at the first failure of any kind."""
    cases = work.write("cases.yaml", """
        rule: r
        cases:
          - {id: wanted, given: {x: 1}, expect: {a: 0}}
          - {id: unrelated, given: {x: 2}, expect: {a: 0}}
    """)
    history = History(work)
    history.commit("start")
    history.idle(1)
    history.commit("unrelated", hook="[ $x != 2 ] || exit 1")
    history.commit("break", broken=1)
    history.commit("mend", broken=None)
    history.commit("culprit", a=1)
    history.idle(1)
    result = history.bisect("start", "--golden", cases, "--only", "wanted")
    assert history.blamed(result) == ["culprit"]
    assert [skipped["subject"] for skipped in result["skipped"]] == ["break"]


@pytest.mark.slow
def test_a_slow_build_is_ended_and_skipped(work):
    history = one_change(work)
    slow = history.id("idle 5")
    build = f'[ $RULETRACE_REV != {slow} ] || {{ sleep 600 & echo $! >"$OUTSIDE/pid"; wait; }}; '
    result = history.bisect("start", "--build-timeout", 3,
                            toy=("--build", build + "sh build.sh", *TOY[2:]))
    assert history.blamed(result) == ["change"]
    assert [(skipped["revision"], skipped["reason"]) for skipped in result["skipped"]] == [
        (slow, "its build took longer than 3 s (--build-timeout)")]
    wait_until(lambda: not is_running(int((work.folder / "pid").read_text())))


@pytest.mark.slow
@pytest.mark.parametrize("spoils", ["exit 1", "echo mute=1 >>built"])
def test_what_an_earlier_build_left_costs_no_revision(work, spoils):
    history = one_change(work)
    build = f"sh build.sh; if [ -e left ]; then {spoils}; fi; : >left"
    result = history.bisect("start", toy=("--build", build, *TOY[2:]))
    assert (history.blamed(result), result["skipped"]) == (["change"], [])


def assert_inconclusive(history, *more, **options):
    result = history.bisect("start", *more, status=1, **options)
    assert (result["ok"], result["verdict"], result["changes"]) == (False, "inconclusive", [])
    assert "disagrees with itself" in result["message"]


RARE_LUCK = {"scenario": {"hook": COUNT + "; [ $((n % 25)) = 24 ] || out=1"},
             "process": {"start": COUNT + "; [ $((n % 15)) = 14 ] || a=1"},
             "greeting": {"start": COUNT + "; [ $((n % 15)) != 14 ] || exit 1; a=1"}}


@pytest.mark.parametrize("luck", [{"hook": "out=$(od -An -N4 -tu4 /dev/urandom)"},
                                  {"start": "a=$$"}], ids=["scenario", "process"])
def test_an_engine_that_differs_at_random_is_inconclusive(work, luck):
    """syzkaller blamed whichever commit its luck led to."""
    assert_inconclusive(one_change(work, **luck))


@pytest.mark.slow
@pytest.mark.parametrize("luck", RARE_LUCK)
@pytest.mark.parametrize("by_cases", [False, True], ids=["corpus", "golden"])
def test_luck_that_the_search_misses_is_caught_by_the_confirmation(work, luck, by_cases):
    work.write("count", "0\n")
    cases = work.write("cases.yaml", "{rule: r, cases: [{id: a, given: {x: 1}, expect: {a: 0}}]}")
    assert_inconclusive(one_change(work, **RARE_LUCK[luck]),
                        *(("--golden", cases) if by_cases else ()))


def test_a_flaky_parent_is_inconclusive_too(work):
    work.write("count", "0\n")
    history = History(work)
    history.commit("start", start=COUNT + "; [ $((n % 15)) != 14 ] || a=1")
    history.commit("change", start=None, a=1)
    done = history.run(*history.command("start"), status=1)
    assert done.stdout.startswith("inconclusive: the engine of ")
    assert done.stdout.endswith("; no commit is blamed\n")


def test_a_build_that_differs_each_time_is_inconclusive(work):
    history = one_change(work)
    assert_inconclusive(history, toy=("--build", "sh build.sh; echo b=$$ >>built", *TOY[2:]))


def test_both_sides_are_confirmed_in_20_fresh_processes(work):
    history = one_change(work)
    engine = 'echo $RULETRACE_REV >>"$OUTSIDE/starts"; sh engine.sh'
    history.bisect("start", toy=(*TOY[:3], engine))
    starts = history.names((work.folder / "starts").read_text().split())
    assert starts.count("idle 3") > 20 and starts.count("change") > 20
    assert starts.count("idle 5") == 2


def evidence(work, by_cases):
    cases = work.write("cases.yaml", """
        rule: r
        cases: [{id: a, given: {x: 1}, expect: {a: 0}}, {id: b, given: {x: 2}, expect: {a: 0}}]
    """)
    return ("--golden", cases) if by_cases else ()


@pytest.mark.parametrize("by_cases", [False, True], ids=["corpus", "golden"])
def test_ends_at_which_everything_crashes_do_not_agree(work, by_cases):
    history = History(work)
    history.commit("start", hook="exit 1")
    history.commit("change", a=1)
    message = history.refused("start", *evidence(work, by_cases))
    assert "the evidence tests nothing: at both ends, the engine crashes" in message


@pytest.mark.slow
@pytest.mark.parametrize("period", [2, 3, 4, 5, 8])
def test_an_order_that_varies_by_process_is_inconclusive_at_every_commit(work, period):
    """The engine changes its mind every few processes, so a first look may find either answer."""
    work.write("count", "0\n")
    history = History(work)
    history.commit("start", start=COUNT + f"; b=[1,2]; [ $((n / {period} % 2)) = 0 ] || b=[2,1]")
    history.idle(3)
    assert_inconclusive(history)


LEAKS = {"from every scenario": "more=$((more + 1))",
         "from one into the next": "[ $x != 1 ] || more=1",
         "into one alone": "[ $x != 3 ] || out=${seen:-0}; [ $x != 2 ] || seen=1"}


@pytest.mark.slow
@pytest.mark.parametrize("leak", LEAKS)
@pytest.mark.parametrize("jobs", [1, 2])
def test_state_that_leaks_between_scenarios_is_inconclusive(work, leak, jobs):
    assert_inconclusive(one_change(work, hook=LEAKS[leak]), "-j", jobs)


def test_a_leak_that_shows_in_a_case_is_inconclusive(work):
    assert_inconclusive(one_change(work, hook=LEAKS["from one into the next"]),
                        *evidence(work, by_cases=True))
