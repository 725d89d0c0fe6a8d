"""What `bisect` remembers in the store, and what it must not."""

import json
import sqlite3
from contextlib import closing

import pytest

from histories import CORPUS, ENGINE, TOY, History, one_change

ENDS_AND_SIDES = ["start", "idle 7", "idle 3", "change"]


@pytest.mark.slow
def test_a_repeat_builds_only_the_ends_and_the_sides_of_a_change_and_says_so(work):
    history = one_change(work)
    first = history.bisect("start")
    again = history.bisect("start")
    assert (history.built(), again["builds"]) == (ENDS_AND_SIDES, 4)
    assert again["changes"] == first["changes"]
    assert "notes" not in first
    assert again["notes"][0].startswith("the cache stood in for 3 builds")
    assert "notes" not in history.bisect("start", "--no-cache")
    assert len(history.built()) == first["builds"]


def test_a_failed_build_is_tried_again(work):
    history = History(work)
    history.commit("start")
    history.idle(1)
    history.commit("break", broken=1)
    history.commit("mend", broken=None)
    history.commit("change", a=1)
    history.bisect("start")
    history.bisect("start")
    assert "break" in history.built()


def test_results_belong_to_trees_and_not_to_commits(work):
    history = History(work)
    history.commit("start")
    history.commit("change", a=1)
    history.bisect("start")
    history.commit("reworded", on="start", a=1, files={"notes": "change"})
    history.commit("later")
    result = history.bisect("start")
    assert history.built() == ["start", "later", "start", "reworded"]
    assert result["changes"][0]["subject"] == "reworded"
    assert history.id("change") not in str(result)


@pytest.mark.slow
def test_other_commands_or_evidence_start_afresh(work):
    history = History(work)
    history.commit("start")
    history.commit("change", a=1)
    history.idle(1)
    history.bisect("start")
    assert history.bisect("start")["builds"] == 4
    for more, toy in [((), ("--build", "sh ./build.sh", *TOY[2:])),
                      ((), (*TOY[:3], "sh ./engine.sh")),
                      (("--seed", 1), TOY), (("--field", "a"), TOY)]:
        assert history.bisect("start", *more, toy=toy)["builds"] == 5
    history.corpus.write_text(CORPUS.replace("3", "4"))
    assert history.bisect("start")["builds"] == 5


def test_an_adapter_that_changed_is_noticed(work):
    history = one_change(work)
    toy = (*TOY[:3], 'sh "$OUTSIDE/adapter.sh"')
    work.write("adapter.sh", ENGINE.replace("a + more", "0"))
    assert history.bisect("start", toy=toy, status=1)["verdict"] == "ends-agree"
    work.write("adapter.sh", ENGINE)
    result = history.bisect("start", toy=toy)
    assert history.blamed(result) == ["change"]
    assert result["notes"] == ["the cache was not used, since a fresh run disagreed with it"]


def test_an_adapter_that_changed_only_between_the_ends_is_noticed(work):
    history = History(work)
    history.commit("start")
    history.commit("early", more=1)
    history.commit("late", a=1, more=None)
    history.idle(1)
    toy = (*TOY[:3], 'sh "$OUTSIDE/adapter.sh"')
    work.write("adapter.sh", ENGINE.replace("a + more", "a"))
    assert history.blamed(history.bisect("start", toy=toy)) == ["late"]
    work.write("adapter.sh", ENGINE)
    assert history.blamed(history.bisect("start", toy=toy)) == ["early"]


@pytest.mark.slow
@pytest.mark.parametrize("value", [{"substance": True, "digests": ["0" * 16] * 512},
                                   {"digest": "0" * 16}, {"digest": []}, []],
                         ids=["format of 0.1.0", "wrong", "damaged", "no map"])
def test_memos_that_are_of_no_use_do_no_harm(work, value):
    history = one_change(work)
    first = history.bisect("start")
    with closing(sqlite3.connect(history.store)) as store, store:
        assert store.execute("UPDATE memo_rows SET value = ?", [json.dumps(value)]).rowcount == 5
    again = history.bisect("start")
    assert (again["changes"], again["builds"]) == (first["changes"], first["builds"])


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
    history.commit("slow", hook="[ $x != 1 -o ! -e $OUTSIDE/busy ] || sleep 600")
    history.corpus.write_text(CORPUS.replace(", 3", ""))
    busy = work.write("busy", "")
    history.commit("as slow")
    assert history.bisect("slow", "--timeout", 0.3, status=1)["verdict"] == "ends-agree"
    busy.unlink()
    assert "notes" not in history.bisect("slow", status=1)  # it would say that the cache was stale
