"""Choices, notes, states and the seed, in every kit."""

import json
import re
import subprocess

import pytest

from harness import ROOT, Workspace
from kits import adapter, ask, converse

pytestmark = pytest.mark.plain_build
both_kits = pytest.mark.parametrize("kit", ["python", "node"])

DUEL = dict(python="""
    hp, potions = given["hp"], given["potions"]
    play.state(lambda: {"hp": hp, "potions": potions})
    for _ in play.steps:
        hp -= play.chance("trip", 1, 9)
        if play.choose("move", ["strike", "drink"] if potions else ["strike"]) == "drink":
            hp, potions = hp + 5, potions - 1
            play.note("drinks a potion")
        hp -= play.choose("guard", [{"at": 2}, {"at": 0}, {"at": 10}, {"at": 2.0}])["at"] == 0
        hp = max(0, hp - play.roll("damage", 1, 6))
        yield {"hp": hp, "potions": potions}
        if hp == 0:
            return
""", node="""
    let { hp, potions } = given;
    play.state(() => ({ hp, potions }));
    for (const _ of play.steps) {
      hp -= play.chance("trip", 1, 9);
      if (play.choose("move", potions ? ["drink", "strike"] : ["strike"]) === "drink") {
        [hp, potions] = [hp + 5, potions - 1];
        play.note("drinks a potion");
      }
      hp -= play.choose("guard", [{ at: 10 }, { at: 0 }, { at: 2 }]).at === 0;
      hp = Math.max(0, hp - play.roll("damage", 1, 6));
      yield { hp, potions };
      if (hp === 0) return;
    }
""")
DUEL_IN_C = """
    #include <ruletrace/kit.h>
    static void write(rt_out *out, int64_t hp, int64_t potions)
    {
        rt_out_int(out, "hp", hp);
        rt_out_int(out, "potions", potions);
    }
    static void r(rt_play *play)
    {
        static const char *const moves[] = {"strike", "drink"};
        static const int guards[] = {0, 10, 2};
        int64_t hp = rt_in_int(rt_given(play), "hp", 1, 99, 1);
        int64_t potions = rt_in_int(rt_given(play), "potions", 0, 9, 0);
        while (hp > 0 && rt_next_step(play)) {
            hp -= rt_chance(play, "trip", 1, 9);
            if (rt_choose(play, "move", moves, potions ? 2 : 1) == 1) {
                hp += 5, potions--;
                rt_note(play, "drinks a %s", "potion");
            }
            rt_out *options = rt_options(play);
            for (int i = 0; i < 3; i++)
                rt_out_int(rt_out_map(options, NULL), "at", guards[i]);
            hp -= rt_choose_from(options, "guard") == 0;
            hp -= rt_roll(play, "damage", 1, 6);
            write(rt_outcome(play), hp = hp < 0 ? 0 : hp, potions);
            rt_out *state = rt_state(play);
            if (state)
                write(state, hp, potions);
        }
    }
    int main(void) { return rt_serve("game", "1.0", &(rt_rule){"r", "v2", r}, 1); }
"""


@pytest.fixture(scope="module")
def duels(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("duels"))
    work.run("init", "--lang", "c")
    work.write("engine.c", DUEL_IN_C)
    subprocess.run(["make", "-s", "CFLAGS="], cwd=work.folder, check=True)
    return work, ["./engine", *(adapter(work, kit, **DUEL) for kit in DUEL)]


def test_all_kits_give_the_same_replies(duels):
    work, commands = duels
    inputs = [{}, {}, {"move": "drink", "never-asked": 1}, {"guard": {"at": 10}}, {}]
    requests = [dict(seed=f"{seed:016x}", given={"hp": 1 + seed % 17, "potions": seed % 3},
                     steps=inputs[:1 + seed % 5], save=[0, 2, 4][:seed % 4],
                     preferred=[[0, "move", "drink"], [1, "guard", {"at": 7}]][:seed % 7])
                for seed in range(400)]
    c, python, node = (converse(work, command, *requests)[1] for command in commands)
    assert python == node == c
    assert {key for reply in c for key in reply} == {
        "steps", "done", "rejected", "choices", "notes", "states"}


def test_all_kits_give_the_same_digest(duels):
    work, commands = duels
    work.write("c.yaml", "{rule: r, scenarios: [{id: a, count: 300, steps: 30,"
                         " given: {hp: {$int: [1, 30]}, potions: 2}}]}")
    assert len({work.json("record", "c.yaml", "-e", command, "--replace")["digest"]
                for command in commands}) == 1


@pytest.mark.parametrize("hp, is_over", [(1, True), (50, False)])
def test_a_reply_tells_whether_the_game_ended_at_a_saved_last_step(duels, hp, is_over):
    work, commands = duels
    for command in commands:
        given = {"hp": hp, "potions": 0}
        saved, plain = converse(work, command, dict(given=given, save=[0]), dict(given=given))[1]
        assert saved.pop("states") == [[0, saved["steps"][0]["outcome"]]]
        assert saved.pop("done", False) == is_over and saved == plain


@both_kits
@pytest.mark.parametrize("last", [1, 2])
def test_the_ending_is_told_whatever_the_shape_of_the_loop(work, kit, last):
    command = adapter(work, kit, python="""
        for i in range(len(play.steps)):
            yield {"x": play.steps[i]["x"] + play.roll("d", 0, 1)}
            if i == given["last"]:
                return
    """, node="""
        for (let i = 0, count = play.steps.length; i < count; i++) {
          yield { x: play.steps[i].x + play.roll("d", 0, 1) };
          if (i === given.last) return;
        }
    """)
    reply = ask(work, command, given={"last": last}, steps=[{"x": 1}] * 2, save=[1])
    assert (len(reply["steps"]), reply.get("done", False)) == (2, last == 1)


@both_kits
def test_the_known_answers_of_the_protocol(work, kit):
    rows = re.findall(r"^\| `(\w{16})` \| (\d+) \| `(.*)` \| `(\[.*)` \| `(.*)` \|$",
                      (ROOT / "docs/protocol.md").read_text(), re.MULTILINE)
    assert len(rows) == 3
    command = adapter(work, kit, python="""
        for _ in play.steps:
            yield {"x": play.choose(given["name"], given["options"])}
    """, node="for (const _ of play.steps) yield { x: play.choose(given.name, given.options) };")
    for seed, step, name, options, value in rows:
        reply = ask(work, command, seed=seed, steps=[{}] * (int(step) + 1),
                    given={"name": json.loads(name), "options": json.loads(options)})
        assert reply["steps"][-1]["outcome"]["x"] == json.loads(value)


@both_kits
def test_options_of_any_type_are_ordered_as_ruletrace_orders_them(work, kit):
    command = adapter(work, kit, python='return {"x": play.choose("m", given["options"])}',
                      node='return { x: play.choose("m", given.options) };')
    work.write("c.yaml", """
        rule: r
        scenarios:
          - id: mixed
            count: 500
            given:
              options:
                $list: {min: 1, max: 6, of: {$one-of: [null, false, true, 0, 1, -2, 0.5, 1e30,
                  9223372036854775807, "", a, B, "\\uffff", "\\U0001f3b2", [], [1], [1, 0], [true],
                  {}, {a: 1}, {a: 1, b: 0}, {"\\uffff": 1}, {"\\U0001f3b2": 1}, {b: [null]}]}}
    """)
    assert work.json("record", "c.yaml", "-e", command)["traces"] == 500


@both_kits
@pytest.mark.parametrize("calls, error", [
    ('play.choose("m", [])', '"m" has no options'),
    ('play.choose("m", [1]); play.choose("m", [1])', '"m" is asked for twice in one step'),
    ('play.state({})', "takes a function")])
def test_a_wrong_call_is_the_engines_fault(work, kit, calls, error):
    body = f"{calls}; return {{}}"
    assert error in ask(work, adapter(work, kit, python=body, node=body))["error"]


@both_kits
def test_a_state_is_saved_only_when_it_is_asked_for(work, kit):
    command = adapter(work, kit, python="play.state(lambda: 1 // 0); return {'s': hex(play.seed)}",
                      node="play.state(() => null.x); return { s: '0x' + play.seed.toString(16) };")
    assert ask(work, command, seed="f" * 16)["steps"][0]["outcome"] == {"s": "0x" + "f" * 16}
    assert "error" in ask(work, command, save=[0])
