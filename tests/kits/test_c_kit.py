"""The C kit, compiled by itself into a small engine, as C and as C++."""

import json
import re
import shlex
import subprocess

import pytest

from engines import die
from harness import BUILD, ENVIRONMENT, ROOT, SANITIZED, Workspace
from locales import comma_locale
from puppet import golden, judge, statuses

SOURCE = r"""
#include <ruletrace/kit.h>

#include <locale.h>
#include <stdio.h>

static void attack(rt_play *play)
{
    static const char *const weapons[] = {"sword", "bow", NULL};
    static const int64_t weights[] = {1, 0, 3};
    rt_in *given = rt_given(play);
    int64_t hp = rt_in_int(given, "hp", 1, 1000, 10);
    double speed = rt_in_real(given, "speed", 0.5, 2.5, 1.5);
    int weapon = rt_in_word(rt_in_map(given, "gear"), "weapon", weapons, 0);
    for (rt_in *step; hp > 0 && (step = rt_next_step(play));) {
        if (rt_in_bool(step, "fail", false))
            rt_fail(play, "as told");
        printf("speed %.2f {", speed);
        if (rt_chance(play, "hit", rt_in_int(step, "accuracy", 0, 100, 85), 100))
            hp -= weapon ? (int64_t)rt_pick(play, "spot", weights, 3) : rt_roll(play, "cut", 1, 2);
        rt_out_int(rt_outcome(play), "hp", hp);
        rt_out_real(rt_outcome(play), "half", speed / 2);
    }
}

int main(void)
{
    static const rt_rule rules[] = {{"r", NULL, attack}};
    setlocale(LC_ALL, "");
    return rt_serve("mine", "1.0", rules, 1);
}
"""
FLAGS = ["-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{ROOT}/include",
         *(["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZED else [])]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A folder with the kit's objects, built as strict C11: that hides all that is POSIX only."""
    folder = tmp_path_factory.mktemp("kit")
    subprocess.run(["cc", "-std=c11", *FLAGS, f"-I{ROOT}/include/ruletrace", "-c",
                    BUILD / "kit/kit.c"], cwd=folder, check=True)
    return Workspace(folder)


@pytest.fixture(scope="module", params=[
    pytest.param(("cc", "c11", "c"), id="C"),
    pytest.param(("c++", "c++11", "cpp"), id="C++", marks=pytest.mark.needs("c++"))])
def mine(request, shop):
    compiler, standard, suffix = request.param
    program = shop.folder / f"engine-{suffix}"
    subprocess.run([compiler, f"-std={standard}", *FLAGS, shop.write(f"engine.{suffix}", SOURCE),
                    *shop.folder.glob("*.o"), "-o", program], check=True)
    return shlex.quote(str(program))


def symbols(path, *flags):
    return set(subprocess.check_output(["nm", "--format=just-symbols", *flags, path],
                                       text=True).split())


def test_the_kit_exports_what_its_header_declares_and_no_more(shop):
    header = (ROOT / "include/ruletrace/kit.h").read_text()
    declared = set(re.findall(r"^\w[\w *]*?\b(rt_\w+)\(", header, re.MULTILINE))
    assert {"rt_serve", "rt_out_list"} <= declared
    for kit in BUILD / "libruletrace-kit.a", shop.folder / "kit.o":
        assert symbols(kit, "--extern-only", "--defined-only") == declared


@pytest.mark.parametrize("given, chances", [
    ("{}", {8: "17/40", 9: "17/40", 10: "3/20"}),
    ("gear: {weapon: bow}", {8: "51/80", 10: "29/80"}),
])
def test_roll_chance_and_pick(work, mine, given, chances):
    result = work.json("odds", "r", "-e", mine, "--given", given, "--budget", 3)
    assert result["exact"]
    assert {o["steps"][0]["hp"]: o["chance"] for o in result["outcomes"]} == chances


def test_bad_input_is_rejected_by_name(work, mine):
    result = work.json("check", golden(
        work,
        "id: a, given: {hp: 0}, rejected: 'hp: expected a whole number from 1 to 1000, got 0'",
        "id: b, given: {hp: 1001}, rejected: hp",
        "id: c, given: {hp: 1.5}, rejected: hp",
        "id: d, given: {hp: '5'}, rejected: hp",
        "id: e, given: {sped: 1}, rejected: 'sped: unknown field (did you mean \"speed\"'",
        "id: f, given: {gear: {weapon: axe}}, rejected: gear.weapon",
        "id: g, given: {gear: {wepon: bow}}, rejected: gear.wepon",
        "id: h, given: {gear: 1}, rejected: 'gear: expected a map'",
        "id: i, steps: [{}, {do: {accuracy: 101}, rejected: accuracy}]",
        "id: j, given: {hp: 1000}, steps: [{do: {accuracy: 0}, expect: {hp: 1000}}]",
    ), "-e", mine)
    assert list(statuses(result).values()) == ["passed"] * 10


def test_the_wire(mine):
    requests = [
        {"id": 7, "rule": "r", "seed": "ffffffffffffffff", "given": {"hp": 1}, "steps": [{}, {}],
         "forced": [[0, "hit", 0, 14], [0, "cut", 0, 99]], "news": [1]},
        {"id": 8, "rule": "other", "seed": "0" * 16, "given": {}, "steps": [{}]}]
    out = subprocess.run(mine, shell=True, env=ENVIRONMENT, check=True, capture_output=True,
                         input="".join(json.dumps(r) + "\n" for r in requests).encode()).stdout
    greeting, played, unknown = [json.loads(m.split(b"\n")[0]) for m in out.split(b"\x1e")[1:]]
    assert greeting == {"protocol": 1, "name": "mine", "version": "1.0", "rules": [{"name": "r"}],
                        "offset": True}
    cut = die(2**64 - 1, 0, "cut", 0, 1, 2)
    assert played == {"id": 7, "done": True, "steps": [{
        "draws": [["hit", 0, 99, 14, [85]], ["cut", 1, 2, cut]],
        "outcome": {"half": 0.75, "hp": 1 - cut}}]}
    assert unknown["id"] == 8 and "step" not in unknown and "other" in unknown["error"]


@pytest.mark.parametrize("step", [0, 1, 2])
def test_an_error_names_the_step_in_hand(mine, step):
    request = {"id": 7, "rule": "r", "seed": "0" * 16,
               "steps": [{"fail": i == step} for i in range(3)]}
    out = subprocess.check_output(mine, shell=True, env=ENVIRONMENT,
                                  input=json.dumps(request).encode())
    assert json.loads(out.split(b"\x1e")[-1]) == {"id": 7, "error": "as told", "step": step}


def test_a_comma_decimal_locale_changes_nothing(work, mine):
    env = comma_locale(work)
    command = " ".join(f"{key}={shlex.quote(value)}" for key, value in env.items()) + " " + mine
    judge(work, "given: {speed: 1.25}, expect: {half: 0.625}", command=command)
    judge(work, "given: {speed: 2.75}, rejected: 'from 0.5 to 2.5, got 2.75'", command=command)
    entry = judge(work, "expect: {half: 0}", command=command, status=1)
    assert "speed 1,50" in entry["log"], "the locale was not in force"
