"""`bisect --golden` blames no commit for having changed which games a sample has."""

import random
import shlex

import pytest

from harness import BUILD
from histories import History

GAMES = "scenarios: [{id: e, count: 35, steps: 4}]"
KINDS = {
    "always": f"always: [{{id: p, holds: not bad}}]\n{GAMES}",
    "finally": f"finally: [{{id: p, holds: not bad}}]\n{GAMES}",
    "sometimes": f"sometimes: [{{id: p, holds: bad}}]\n{GAMES}",
    "untested": f"always: [{{id: p, when: bad, holds: marked}}]\n{GAMES}",
    "crash": f"always: [{{id: p, holds: true}}]\n{GAMES}",
    "unsaved": GAMES,
    "sampled": "cases: [{id: p, steps: 4, expect: {bad: false}}]",
}
SAMPLED = "--budget", 1, "--samples", 35
NAME = {kind: "r/save-and-load" if kind == "unsaved" else "r/p" for kind in KINDS}


class Luck:
    """A history whose commits may be chosen by whether their sample shows the rare event."""

    def __init__(self, work, kind, how, cases=None, flags=SAMPLED, **rules):
        self.work, self.rules = work, {"how": how, "effect": kind, **rules}
        self.cases = work.write("cases.yaml", f"rule: r\n{cases or KINDS[kind]}")
        self.flags = "--only", NAME[kind], "-j", 1, *flags
        self.shown_status = 0 if kind in ("sometimes", "untested") else 1
        self.history = History(work, files={"rules/how": how})
        self.engine = shlex.quote(str(BUILD / "tests/engines/luck"))
        self.shuffles = map(str, range(200))

    def shuffle(self, shows):
        """One under which `check` sees the bug, or misses it."""
        for shuffle in self.shuffles:
            for name, value in {**self.rules, "bug": 1, "shuffle": shuffle}.items():
                self.work.write(f"rules/{name}", str(value))
            with self.work.start("check", self.cases, "-e", self.engine, *self.flags) as check:
                assert check.communicate()[0]
            if (check.returncode == self.shown_status) == shows:
                return shuffle
        raise AssertionError("the shuffles make no difference")

    def start(self, **rules):
        self.history.commit("start", **self.rules, **rules)

    def bisect(self, status=0):
        return self.history.bisect("start", "--golden", self.cases, *self.flags, status=status,
                                   toy=("-e", self.engine))


@pytest.mark.slow
@pytest.mark.parametrize("kind, how", [
    *((kind, "label") for kind in KINDS), ("sampled", "own"), ("always", "move")])
def test_the_commit_with_the_bug_is_blamed_and_not_the_one_that_showed_it(work, kind, how):
    luck = Luck(work, kind, how)
    luck.start(shuffle=luck.shuffle(shows=False))
    luck.history.commit("bug", bug=1)
    luck.history.commit("shuffle", shuffle=luck.shuffle(shows=True))
    result = luck.bisect()
    assert luck.history.blamed(result) == ["bug"]
    assert [case["case"] for case in result["changes"][0]["cases"]] == [NAME[kind]]
    assert "(bug) too, though its sample did not show that" in result["notes"][0]


def test_a_bug_that_the_sample_loses_is_not_fixed(work):
    luck = Luck(work, "always", "label")
    luck.start(bug=1, shuffle=luck.shuffle(shows=True))
    luck.history.commit("shuffle", shuffle=luck.shuffle(shows=False))
    result = luck.bisect(status=1)
    assert (result["verdict"], result["changes"]) == ("ends-agree", [])
    luck.history.commit("fix", bug=None)
    assert luck.history.blamed(luck.bisect()) == ["fix"]


def test_a_merge_is_not_blamed_for_a_bug_that_its_branch_hid(work):
    luck = Luck(work, "always", "label")
    shown = luck.shuffle(shows=True)
    luck.start(shuffle=luck.shuffle(shows=False))
    luck.history.commit("bug", bug=1)
    luck.history.commit("shuffle", on="start", shuffle=shown)
    luck.history.commit("merge", merging=["bug"], bug=1)
    assert luck.history.blamed(luck.bisect()) == ["bug"]


def test_a_wrong_chance_that_a_sample_only_just_shows(work):
    case = "cases: [{id: p, chances: [{that: bad, chance: 0.1%, within: 0.1%}]}]"
    luck = Luck(work, "sampled", "own", case, ("--samples", 400), odds=25)
    luck.start(shuffle=luck.shuffle(shows=False))
    luck.history.commit("bug", bug=1)
    luck.history.commit("shuffle", shuffle=luck.shuffle(shows=True))
    assert luck.history.blamed(luck.bisect()) == ["bug"]


def test_released_builds_that_share_a_folder(work):
    luck = Luck(work, "always", "label")
    shown, missed = luck.shuffle(shows=True), luck.shuffle(shows=False)
    for version, bug, shuffle in (1, 1, shown), (2, 1, missed), (3, "", missed):
        work.write(f"v{version}/bug", str(bug))
        work.write(f"v{version}/shuffle", shuffle)
    result = work.json("bisect", "--versions", "1,2,3", "--build", "cp v$RULETRACE_REV/* rules",
                       "-e", luck.engine, "--golden", luck.cases, *luck.flags)
    assert [change["revision"] for change in result["changes"]] == ["3"]


@pytest.mark.parametrize("label, verdict", [("", "located"), ("x", "too-few-games")])
def test_a_failure_too_rare_to_count_on_needs_the_same_game_on_the_parent(work, label, verdict):
    luck = Luck(work, "sampled", "label", "cases: [{id: p, expect: {bad: false}}]",
                ("--budget", 4, "--samples", 20), odds=1000000)
    # With a roll that is too wide to enumerate, the parent can only be sampled.
    luck.start(shuffle=label, wide=1)
    luck.history.commit("bug", wide=None, bug=1, shuffle="")
    result = luck.bisect(status=int(verdict != "located"))
    assert (result["verdict"], len(result["changes"])) == (verdict, verdict == "located")
    if verdict != "located":
        assert result["unsettled"][0]["cases"][0]["case"] == "r/p"
        page = work.run("report", "--db", luck.history.store, "-o", "-").stdout
        assert "r/p begins to fail here" in page


@pytest.mark.parametrize("seed", range(3))
def test_random_histories_against_the_truth(work, seed):
    choice = random.Random(seed).choice
    luck = Luck(work, choice(sorted(KINDS)), "label")
    luck.start(shuffle="s")
    culprit = choice(range(7))
    for number in range(7):
        luck.history.commit(f"c{number}",
                            **{"bug": 1} if number == culprit else {"shuffle": f"{seed}{number}"})
    luck.history.commit("last", shuffle=luck.shuffle(shows=True))
    assert luck.history.blamed(luck.bisect()) == [f"c{culprit}"]
