"""What `bisect` remembers in the store, and what it must not."""

import pytest

from histories import CORPUS, ENGINE, TOY, History, one_change

pytestmark = pytest.mark.slow


def test_a_repeat_builds_only_what_failed(work):
    history = History(work)
    history.commit("start")
    history.idle(1)
    history.commit("break", broken=1)
    history.commit("mend", broken=None)
    history.commit("change", a=1)
    first = history.bisect("start")
    again = history.bisect("start")
    assert (history.built(), again["builds"]) == (["break"], 1)
    assert again["changes"] == first["changes"]
    history.bisect("start", "--no-cache")
    assert len(history.built()) == first["builds"]


def test_results_belong_to_trees_and_not_to_commits(work):
    history = History(work)
    history.commit("start")
    history.commit("change", a=1)
    history.bisect("start")
    history.commit("reworded", on="start", a=1, files={"notes": "change"})
    result = history.bisect("start")
    assert (history.blamed(result), history.built()) == (["reworded"], [])
    assert result["changes"][0]["subject"] == "reworded"
    assert history.id("change") not in str(result)


def test_other_commands_or_evidence_start_afresh(work):
    history = History(work)
    history.commit("start")
    history.commit("change", a=1)
    history.bisect("start")
    for more, toy in [((), ("--build", "sh ./build.sh", *TOY[2:])),
                      ((), (*TOY[:3], "sh ./engine.sh")),
                      (("--seed", 1), TOY), (("--field", "a"), TOY)]:
        assert history.bisect("start", *more, toy=toy)["builds"] == 4
    history.corpus.write_text(CORPUS.replace("3", "4"))
    assert history.bisect("start")["builds"] == 4


def test_no_cache_is_for_an_adapter_that_changed(work):
    history = one_change(work)
    toy = (*TOY[:3], 'sh "$OUTSIDE/adapter.sh"')
    work.write("adapter.sh", ENGINE.replace("a + more", "0"))
    assert history.bisect("start", toy=toy, status=1)["verdict"] == "ends-agree"
    work.write("adapter.sh", ENGINE)
    assert history.bisect("start", toy=toy, status=1)["builds"] == 0
    assert history.blamed(history.bisect("start", "--no-cache", toy=toy)) == ["change"]
    assert history.blamed(history.bisect("start", toy=toy)) == ["change"]


def test_results_from_an_older_adapter_blame_no_wrong_commit(work):
    history = one_change(work)
    toy = (*TOY[:3], 'sh "$OUTSIDE/adapter.sh"')
    work.write("adapter.sh", ENGINE.replace("a + more", "a + 5"))
    history.bisect("start", new="idle 1", toy=toy, status=1)
    work.write("adapter.sh", ENGINE)
    assert history.blamed(history.bisect("start", toy=toy)) == ["change"]


def test_an_inconclusive_result_is_not_remembered(work):
    history = History(work)
    history.commit("start")
    history.commit("flaky", start="a=$$")
    for _ in range(2):
        assert history.bisect("start", status=1)["verdict"] == "inconclusive"
        assert history.built() == ["start", "flaky"]


def test_a_time_out_is_not_remembered(work):
    history = History(work)
    history.commit("start")
    history.commit("slow", hook="[ ! -e $OUTSIDE/busy ] || sleep 600")
    history.corpus.write_text("{rule: r, scenarios: [{id: e, given: {x: 1}}]}")
    busy = work.write("busy", "")
    history.commit("as slow")
    assert history.bisect("slow", "--timeout", 0.2, status=1)["verdict"] == "ends-agree"
    busy.unlink()
    history.bisect("slow", status=1)
    assert history.built() == ["slow", "as slow"]
