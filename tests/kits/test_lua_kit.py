"""What only the Lua kit has: tables as values, large integers, and a host that has the streams."""

import json
import re
import shutil
import subprocess

import pytest

from harness import ROOT
from kits import request

pytestmark = [pytest.mark.plain_build,
              pytest.mark.parametrize("lua", ["lua5.1", "luajit", "lua5.4"])]


def play(lua, bodies, setup=""):
    """The reply of each rule, through `ruletrace.engine`."""
    if not shutil.which(lua):
        pytest.skip(f"{lua} is not installed")
    rules = ", ".join(f"r{i} = function(given, play) {body} end" for i, body in enumerate(bodies))
    script = f"""
        local input, output = io.stdin, io.stdout
        {setup}
        local ruletrace = require("ruletrace")
        local _, answer = ruletrace.engine("game", {{ {rules} }})
        for line in input:lines() do output:write(answer(line)) end
    """
    lines = "".join(request(rule=f"r{i}") + "\n" for i in range(len(bodies)))
    output = subprocess.check_output([lua, "-e", script], input=lines.encode(),
                                     cwd=ROOT / "kits/lua")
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
