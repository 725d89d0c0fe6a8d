"""Plain programs that cannot read all of {seed}, and so would play one game again and again."""

import subprocess

import pytest

from histories import History

SIM = r"""
    #include <errno.h>
    #include <limits.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>

    static unsigned long long read_seed(const char *how, const char *text)
    {
        unsigned long long whole = strtoull(text, NULL, 10);
        if (!strcmp(how, "atoi") || !strcmp(how, "echo")) return atoi(text);
        if (!strcmp(how, "strtol")) return strtoll(text, NULL, 10);
        if (!strcmp(how, "saturates")) return whole > UINT_MAX ? UINT_MAX : whole;
        if (!strcmp(how, "zero")) return whole > INT_MAX ? 0 : whole;
        if (!strcmp(how, "throws") && whole > INT_MAX) exit(1);
        if (!strcmp(how, "double")) return (unsigned long long)(atof(text) / 2) * 2;
        if (!strcmp(how, "low")) return (unsigned)whole;
        if (!strcmp(how, "high")) return whole >> 40;
        return strcmp(how, "none") ? whole : 0;
    }

    int main(int argc, char **argv)
    {
        unsigned long long z = read_seed(argv[1], argv[3]) + 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        fputc('.', fopen("runs", "a"));
        printf("{\"won\": %s, \"seed\": \"%s\"}",
               (z >> 32) % 100 < atoi(argv[2]) ? "true" : "false",
               strcmp(argv[1], "echo") ? "" : argv[3]);
    }
"""
CURE = "write {seed31} in its place"


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    path = tmp_path_factory.mktemp("sim") / "sim"
    subprocess.run(["cc", "-x", "c", "-", "-o", path], input=SIM, text=True, check=True)
    return lambda how, percent=50, seed="{seed}": f"exec:{path} {how} {percent} {seed}"


def rate(work, engine):
    work.write("g.yaml", "{rule: r, cases: [{id: a, chances: [{that: won, chance: 50%}]}]}")
    return work.json("check", "g.yaml", "-e", engine)["cases"][0]["chances"][0]["probability"]


def runs(work):
    return (work.folder / "runs").stat().st_size


@pytest.mark.slow
@pytest.mark.parametrize("how", ["atoi", "echo", "strtol", "saturates", "zero", "throws", "double"])
def test_each_way_to_lose_seeds_is_refused_and_one_edit_cures_it(work, sim, how):
    for percent in [50] if how == "throws" else [50, 5]:  # a crash needs no test to be seen
        assert CURE in work.refused("odds", "r", "--of", "won", "-e", sim(how, percent), "-j", 1)
    assert 0.38 < rate(work, sim(how, seed="{seed31}")) < 0.62


@pytest.mark.parametrize("how, percent, most_runs", [
    ("whole", 50, 260), ("low", 50, 260), ("whole", 2, 700), ("none", 50, 440), ("high", 50, 1500)])
def test_a_program_that_keeps_seeds_apart_is_sampled(work, sim, how, percent, most_runs):
    work.run("odds", "r", "--of", "won", "-e", sim(how, percent), "-j", 1)
    assert 200 < runs(work) < most_runs


def test_every_command_that_judges_refuses(work, sim):
    bad, good = sim("atoi"), sim("whole")
    work.write("c.yaml",
               "{rule: r, always: [{id: p, holds: true}], scenarios: [{id: a, count: 30}]}")
    work.write("g.yaml", "{rule: r, cases: [{id: a, expect: {seed: ''}}]}")
    work.run("record", "c.yaml", "-e", good)
    for command in [("check", "c.yaml", "-e"), ("check", "g.yaml", "-e"), ("odds", "r", "-e"),
                    ("record", "c.yaml", "--name", "bad", "-e"), ("replay", "-e"),
                    ("doctor", "c.yaml", "-e"), ("diff", "run:baseline")]:
        assert CURE in work.refused(*command, bad)
    for sides in (good, bad), (bad, good):
        assert CURE in work.refused("diff", *sides, "c.yaml", "--measure", "won", "--within", "8%")
    assert [run["name"] for run in work.json("runs")["runs"]] == ["baseline"]
    work.run("play", "baseline", 0, "-e", bad)


def test_bisect_blames_no_commit_on_such_a_sample(work, sim):
    history = History(work, files={"rules/a": "0\n"})
    history.commit("start")
    history.commit("raise a", a=1)
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 30}]}")
    assert CURE in history.work.refused("bisect", history.id("start"), history.id("raise a"),
                                        "--corpus", work.folder / "c.yaml", "-e", sim("atoi"),
                                        env=history.env)


def test_a_case_with_a_small_seed_of_its_own_is_judged(work, sim):
    work.write("g.yaml", "{rule: r, cases: [{id: a, seed: 7, expect: {seed: '7'}}]}")
    work.run("check", "g.yaml", "-e", sim("echo"))
    work.run("check", "g.yaml", "-e", sim("echo", seed="{seed31}"))


def test_the_test_changes_no_trace(work, sim):
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 20}]}")
    work.run("record", "c.yaml", "-e", sim("whole"))
    for number in range(20):
        assert work.json("play", "baseline", number, "-e", sim("whole"))["remarks"] == [
            "it plays as it was stored"]
