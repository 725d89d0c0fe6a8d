"""Choices, notes, states and the seed in the Python and Node kits, beyond test_conformance.py."""

import pytest

from kits import adapter, ask, by_runtime

pytestmark = pytest.mark.plain_build
both_kits = by_runtime("kit", ["python", "node"])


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
