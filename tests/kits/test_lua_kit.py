"""What only the Lua kit has: tables as values, large integers, and a host that has the streams."""

import json
import os
import re
import subprocess

import pytest

from harness import ROOT
from kits import by_runtime, request
from locales import comma_locale

pytestmark = [pytest.mark.plain_build, by_runtime("lua", ["lua5.1", "luajit", "lua5.4"])]


def play(lua, bodies, setup="", env=(), **fields):
    """The reply of each rule, through `ruletrace.engine`."""
    rules = ", ".join(f"r{i} = function(given, play) {body} end" for i, body in enumerate(bodies))
    script = f"""
        local input, output = io.stdin, io.stdout
        {setup}
        local ruletrace = require("ruletrace")
        local _, answer = ruletrace.engine("game", {{ {rules} }})
        for line in input:lines() do output:write(answer(line)) end
    """
    lines = "".join(request(rule=f"r{i}", **fields) + "\n" for i in range(len(bodies)))
    output = subprocess.check_output([lua, "-e", script], input=lines.encode(),
                                     cwd=ROOT / "kits/lua", env={**os.environ, **dict(env)})
    replies = [json.loads(reply) for reply in output.split(b"\x1e")[1:]]
    assert len(replies) == len(bodies)
    return replies


def test_values(lua):
    values = {"{}": [], "ruletrace.map()": {}, "given": {}, "{ ruletrace.null }": [None],
              "6 / 2": 3, "2 ^ 63": 2**63, "ruletrace.integer('-9223372036854775808')": -2**63,
              "tostring(ruletrace.integer('9007199254740993'))": "9007199254740993",
              "ruletrace.integer(('9'):rep(18)) == ruletrace.integer(('9'):rep(18))": True}
    replies = play(lua, [f"play:outcome({{ x = {value} }})" for value in values])
    assert [reply["steps"][0]["outcome"]["x"] for reply in replies] == [*values.values()]


def test_a_returned_outcome_is_not_dropped(lua):
    returned, wrong, late = play(lua, ["return { x = 1 }", "return 1",
                                       "play:outcome({}) return {}"])
    assert returned["steps"][0]["outcome"] == {"x": 1}
    assert "an outcome is a table" in wrong["error"] and "after the last step" in late["error"]


def test_mistakes_are_errors(lua):
    mistakes = {
        "play:outcome({ x = { 1, nil, 3 } })": "neither a list nor a map",
        "play:outcome({ 1, x = 2 })": "neither a list nor a map",
        "play:outcome({ 1 })": "an outcome is a table with text keys",
        "play:outcome()": "a nil is not JSON",
        "play:outcome({ x = print })": "a function is not JSON",
        "play:outcome({ x = 2 ^ 53 })": "may have been rounded",
        r"play:outcome({ x = '\255' })": "is not UTF-8",
        "given.x = given; play:outcome(given)": "nested more than 64 deep",
        "play:outcome({}); play:outcome({})": "after the last step",
        "play:outcome({}); play:roll('d', 1, 6)": "after the last step",
        "play:roll('d', 1, 2.5)": "needs whole numbers",
        "play:roll(1, 1, 6)": "a label is text",
        "play:state({})": "takes a function",
        "ruletrace.integer('9223372036854775808')": "no integer of 64 bits",
        "error({})": "table: ",
    }
    for reply, text in zip(play(lua, mistakes), mistakes.values()):
        assert text in reply["error"] and re.fullmatch(r"error at .*:5", reply["site"])


def test_a_sandbox_needs_no_io_os_or_debug(lua):
    rolled, refused, crashed = play(
        lua, ["play:outcome({ x = ruletrace.random(4, 4) })", "ruletrace.reject('no')",
              "error('boom', 0)"], setup="io, os, debug = nil")
    assert rolled["steps"] == [{"draws": [["random", 4, 4, 4]], "outcome": {"x": 4}}]
    assert refused["rejected"] == "no" and crashed == {"id": 0, "error": "boom", "step": 0}


def test_a_comma_decimal_locale_changes_nothing(lua, work):
    given = {"x": [1, 2.5, -0.1, 2.5e-7, 1.5e300, 1e21, 5e-324, 1 / 3, 1.7976931348623157e308, 3]}
    [reply] = play(lua, ["return given"], given=given, env=comma_locale(work),
                   setup='assert(os.setlocale("comma", "numeric"))')
    assert reply["steps"][0]["outcome"] == given


def test_a_game_cannot_catch_a_rejection(lua):
    replies = play(lua, [f"pcall(ruletrace.reject, 'no') {rest}" for rest in (
        "", "return {}", "play:roll('d', 1, 6)", "pcall(play.outcome, play, {})", "error('x')")])
    assert replies == [{"id": 0, "steps": [], "rejected": "no"}] * 5


CALLS = ["", "6", "1", "3, 8", "-3, 2", "4, 4", "0", "-3", "0, 0", "2, 1", "5, 1", "3, -3", "2.5",
         "0.5", "-0.5", "1, 15 / 2", "1.5, 4.5", "1.5, 4", "-2.5, 2.5", "1, 10 / 3", "1, math.pi",
         "4.5, 1", "2.7, 2.2", "1, 7.2", "6 / 2", "'3'", "'1', '2.5'", "'0x3'", "'x'", "nil",
         "1, nil", "nil, 3", "true", "{}", "1, 2, 3", "2 ^ 31 - 1", "2 ^ 31", "2 ^ 32 + 3",
         "2 ^ 40", "2 ^ 53", "-2 ^ 53, 2 ^ 53", "2 ^ 62", "2 ^ 63", "1e300", "math.huge", "0 / 0",
         "math.maxinteger or 1", "math.mininteger or 1, math.maxinteger or 1",
         "math.mininteger or 0, 0", "-1, math.maxinteger or 1", "9007199254740993",
         "(math.maxinteger or 9) - 2, math.maxinteger or 9"]
SAMPLES = 2000  # so that a share has a standard error of 0.011 at most
SAMPLE = f"""
    local function sample(call, random)
        local values = {{}}
        for i = 1, {SAMPLES} do
            local ok, value = pcall(call, random)
            values[i] = not ok and "error" or value ~= value and "nan"
                or (math.type and math.type(value) or "") .. string.format(" %.17g", value + 0)
        end
        return values
    end
    math.randomseed(1)
"""


def test_the_stand_in_does_what_the_real_generator_does(lua):
    replies = play(lua, [f"""local function call(random) return (random({call})) end
        return {{ real = sample(call, math.random), ours = sample(call, ruletrace.random) }}"""
                         for call in CALLS], setup=SAMPLE)
    for call, reply in zip(CALLS, replies):
        real, ours = (reply["steps"][0]["outcome"][side] for side in ("real", "ours"))
        if len(set(real)) < 20:
            assert set(ours) == set(real), call
            assert all(abs(ours.count(v) - real.count(v)) < SAMPLES / 16 for v in set(real)), call
            continue
        assert {value.split(" ")[0] for value in ours} == {real[0].split(" ")[0]}, call
        real, ours = (sorted(float(value.split()[-1]) for value in side) for side in (real, ours))
        for rank in 0, SAMPLES // 4, SAMPLES // 2, -1:
            assert abs(ours[rank] - real[rank]) < (real[-1] - real[0]) / 12, call


def test_seeds_are_alike_where_the_real_generator_takes_them_so(lua):
    pairs = [("5", "5"), ("5", "6"), ("5", "-5"), ("5", "'5'"), ("5", "5.0"), ("5, 1", "5, 2"),
             ("5", "5, 0"), ("5", "2 ^ 32 + 5"), ("5", "math.type and 6 or 5.5")]
    replies = play(lua, [f"""local function repeats(random)
            math.randomseed({first}) local value = random()
            math.randomseed({second}) return random() == value
        end
        return {{ real = repeats(math.random), ours = repeats(ruletrace.random) }}"""
                         for first, second in pairs])
    outcomes = [reply["steps"][0]["outcome"] for reply in replies]
    assert [each["ours"] for each in outcomes] == [each["real"] for each in outcomes]


def test_a_pool_takes_and_gives_any_number_of_values(lua):
    values = {"": ([], None), ", nil": ([None], None), ", false": ([False], False),
              ", nil, {}, nil": ([None, [], None],) * 2, ", ruletrace.map()": ([{}], {})}
    replies = play(lua, [f"return {{ x = select('#', play:pool('p', same{rest})) }}"
                         for rest in values], "local function same(...) return ... end", pools=True)
    for reply, (arguments, result) in zip(replies, values.values()):
        assert reply["pools"] == [[0, 0, "p", arguments], [0, 0, result]]
        assert reply["steps"][0]["outcome"] == {"x": len(arguments)}


def test_pools_and_coroutines(lua):
    roll, wait = "function() return play:roll('d', 1, 1) end", "play:pool('p', coroutine.yield)"
    around, resumed, died, waiting, crossed = play(lua, [
        f"play:pool('p', coroutine.wrap({roll}))",
        f"local go = coroutine.wrap(function() {wait} end) go() play:roll('d', 1, 1) go(1)",
        "coroutine.resume(coroutine.create(function() play:pool('p', error) end)) "
        "play:roll('d', 1, 1)",
        f"coroutine.wrap(function() {wait} end)()",
        f"local go = coroutine.wrap(function() {wait} end) play:pool('outer', go) go()",
    ], pools=True)
    assert around["pools"] == resumed["pools"] == [[0, 0, "p", []], [0, 1, 1]]
    assert died["pools"] == [[0, 0, "p", []], [0, 0]]
    assert 'a step ends inside the pool "p"' in waiting["error"]
    assert 'the pool "p" goes on after the pool around it' in crossed["error"]


def test_a_pool_that_catches_a_rejection_has_no_result(lua):
    [reply] = play(lua, ["play:pool('p', function() play:roll('d', 1, 6) "
                         "return (pcall(ruletrace.reject, 'no')) end)"], pools=True)
    assert reply["rejected"] == "no" and reply["pools"] == [[0, 0, "p", []]]
