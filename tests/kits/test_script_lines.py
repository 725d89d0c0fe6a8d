"""Which lines ran, as the Python and Lua kits tell it. Their interpreters' tracing is the judge."""

import difflib
import fractions
import json
import random
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

import cases
from harness import PYTHON, ROOT
from kits import by_runtime, converse, copy_python_kit

pytestmark = pytest.mark.plain_build
LUAS = ["lua5.1", "luajit", "lua5.4"]
EVERY_LINE = [[1, 9999]]


def watched(work, command, entries, *requests):
    """The replies, which but for `lines` and `code` are those of an engine that is not watched."""
    work.write("watch.json", json.dumps(entries, ensure_ascii=False))
    requests = [{"lines": True, **request} for request in requests]
    greeting, replies, _ = converse(work, f"RULETRACE_WATCH=watch.json {command}", *requests)
    plain_greeting, plain, _ = converse(work, command, *requests)
    assert greeting == {**plain_greeting, "lines": True}
    assert [*map(comparable, replies)] == [*map(comparable, plain)]
    assert not any("lines" in reply or "code" in reply for reply in plain)
    return replies


def comparable(reply):
    """A stack trace has the kit's own frames, so only an error's first line is kept."""
    return {**reply, "lines": 0, "code": 0, "error": reply.get("error", "").split("\n")[0]}


def ran(reply, entry=0):
    """The lines of each step."""
    steps = {}
    for step, index, *lines in reply["lines"]:
        if index == entry:
            steps.setdefault(step, set()).update(lines)
    return steps


def code_of(replies, entry=0):
    return [code for reply in replies for code in reply["code"] if code["file"] == entry][-1]


def tagged(path, tag):
    """The lines whose closing comment has that word."""
    return {number for number, line in enumerate(path.read_text().split("\n"), 1)
            if tag in re.split("#|--", line)[-1].split() and re.search("#|--", line)}


def python(work, adapter):
    copy_python_kit(work.folder)
    work.write("adapter.py", adapter)
    return f"{PYTHON} adapter.py"


def lua(work, runtime, adapter):
    shutil.copy(ROOT / "kits/lua/ruletrace.lua", work.folder)
    work.write("adapter.lua", adapter)
    return f"{runtime} adapter.lua"


def steps(*values, **fields):
    return {"steps": [{"x": x} for x in values], **fields}


# ---- One game, loaded in every way. A comment has the steps in which its line runs. ----

PYTHON_GAME = '''
    import functools, json
    BONUS = json.load(open("bonus.json"))
    def row(n):
        return n * 2                                # loading
    TABLE = [row(n) for n in range(3)]
    EFFECTS = {"up": lambda x: x + 1,               # 1
               "down": lambda x: x - 1}             # never
    def logged(function):
        @functools.wraps(function)                  # loading
        def wrapper(*arguments):                    # loading
            return function(*arguments)             # 0 1 2
        return wrapper                              # loading
    class Hero:
        @logged
        def hit(self, x):
            """Has no code."""
            global TABLE
            y = max(                                # 0 1 2
                [n for n in TABLE                   # 0 1 2
                 if n > x] or [0],                  # 0 1 2
            ) + (
                EFFECTS["up"](x)                    # 1
                if x == 1                           # 0 1 2
                else BONUS                          # 0 2
            )
            try:                                    # 0 1 2
                y += sum([6 // x,                   # 0 1 2
                          len(self.hit.__doc__)])   # 1 2
            except KeyError:                        # 0
                y = 0                               # never
            except ZeroDivisionError:               # 0
                y = (str(y)                         # 0
                     .zfill(3))                     # 0
            return y                                # 0 1 2
    def rounds():
        yield 1                                     # 0
        yield 2                                     # 1
        yield 1 / 0                                 # 2 site
    def state():
        return {}                                   # never
    def r(given, play):
        play.state(state)                           # 0
        later = rounds()                            # 0
        for step in play.steps:                     # 0 1 2
            y = Hero().hit(step["x"])               # 0 1 2
            yield {"y": y, "round": next(later)}    # 0 1 2
'''
PYTHON_ADAPTERS = {
    "after the kit": "import ruletrace_kit as kit, game\nkit.serve('g', {'r': game.r})",
    "before the kit": "import game, ruletrace_kit as kit\nkit.serve('g', {'r': game.r})",
    "in a rule": "import ruletrace_kit as kit\n"
                 "kit.serve('g', {'r': lambda *both: __import__('game').r(*both)})",
    "as the adapter": None}

LUA_GAME = '''
    local file = io.open("bonus.json")
    local BONUS = tonumber(file:read("*a"))
    local function row(n)
      return n * 2                                  -- loading
    end
    local TABLE = { row(0), row(1) }
    local EFFECTS = { up = function(x) return x + 1 end,  -- 1
      down = function(x) return x - 1 end }         -- never
    local function two() return 1, 2 end            -- 0 1 2
    local Hero = {}
    function Hero:hit(x)
      local y = select("#", [[ end ]],              -- 0 1 2
        two())                                      -- 0 1 2
        + BONUS                                     -- 0 1 2
      y = x == 1                                    -- 0 1 2
        and EFFECTS.up(y)                           -- 1
        or y                                        -- 0 2
      if x == 0 then                                -- 0 1 2
        pcall(math.max, error == nil,               -- 0
          TABLE)                                    -- 0
      elseif x == 5 then                            -- 1 2
        y = 0                                       -- never
      end
      repeat                                        -- 0 1 2
        y = y + 1                                   -- 0 1 2
      until y > 0                                   -- 0 1 2
      return { y = y,                               -- 0 1 2
        ["'"] = "\\"" }                             -- 0 1 2
    end
    local function rounds()
      coroutine.yield(1)                            -- 0
      coroutine.yield(2)                            -- 1
    end
    local function state()
      return {}                                     -- never
    end
    local function r(given, play)
      play:state(state)                             -- 0
      local later = coroutine.wrap(rounds)          -- 0
      for step in play:steps() do                   -- 0 1 2
        local y = Hero:hit(step.x)                  -- 0 1 2
        play:outcome({ y = y, z = later() + 1 })    -- 0 1 2 site
      end
    end
'''
SERVE = "require('ruletrace').serve('g', { r = %s })"
LUA_ADAPTERS = {
    "after the kit": "require('ruletrace') local r = require('game') " + SERVE % "r",
    "before the kit": "local r = require('game') " + SERVE % "r",
    "dofile": "local r = dofile('game.lua') " + SERVE % "r",
    "loadfile": "local r = loadfile('./game.lua')() " + SERVE % "r",
    "in a rule": SERVE % "function(...) return require('game')(...) end",
    "as the adapter": None}


def check_game(work, command, game, sees_loading):
    work.write("bonus.json", "5")
    entries = [{"file": str(game), "lines": EVERY_LINE}, {"file": "bonus.json", "lines": []}]
    replies = watched(work, command, entries, *[steps(0, 1, 2, save=[0, 1])] * 2,
                      steps(0, lines=False), steps(0))
    expected = {step: tagged(game, str(step)) for step in range(3)}
    assert ran(replies[0]) == ran(replies[1]) == expected and ran(replies[3]) == {0: expected[0]}
    assert replies[0]["site"].endswith(f"{game.name}:{min(tagged(game, 'site'))}")
    assert "lines" not in replies[2] and replies[1]["code"] == []
    code = code_of(replies[:1])
    assert code["path"] == str(game)
    assert set(code["lines"]) == tagged(game, "never").union(tagged(game, "loading"),
                                                             *expected.values())
    if sees_loading:
        assert set(code["loading"]) == tagged(game, "loading")
        assert code_of(replies[:1], 1) == {"file": 1, "path": str(work.folder / "bonus.json")}
    else:
        assert "loading" not in code


@pytest.mark.parametrize("way", PYTHON_ADAPTERS)
def test_a_python_game(work, way):
    source, adapter = textwrap.dedent(PYTHON_GAME), PYTHON_ADAPTERS[way]
    command = python(work, adapter or f"import ruletrace_kit as kit{source}"
                                      "kit.serve('g', {'r': r})")
    game = work.write("game.py", source) if adapter else work.folder / "adapter.py"
    check_game(work, command, game, way != "before the kit")


@by_runtime("runtime, way", [(runtime, way) for runtime in LUAS for way in LUA_ADAPTERS])
def test_a_lua_game(work, runtime, way):
    source, adapter = textwrap.dedent(LUA_GAME), LUA_ADAPTERS[way]
    command = lua(work, runtime, adapter or f"#!/usr/bin/lua{source}" + SERVE % "r")
    game = work.folder / "adapter.lua"
    if adapter:
        game = work.write("game.lua", (source + "return r").replace("\n", "\r\n").encode())
    check_game(work, command, game, True)


def test_python_lines_before_an_exception_that_a_caller_catches(work):
    game = work.write("game.py", """
        import contextlib
        def share(x):
            y = x + 1                           # 0 1
            if y:                               # 0 1
                y += 1                          # 0 1
                try:                            # 0 1
                    y //= x                     # 0 1
                except ZeroDivisionError:       # 0
                    y = 0                       # 0
                    raise                       # 0
                y += 1                          # 1
            with contextlib.suppress(KeyError):  # 1
                y += 1                          # 1
                y = {}[y]                       # 1
                y += 1                          # never
            return y                            # 1
        def r(given, play):
            for step in play.steps:
                with contextlib.suppress(ZeroDivisionError):
                    share(step["x"])
                yield {}
        def deep(n):
            n += 1
            n += deep(n)
            return n
    """)
    command = python(work, "import ruletrace_kit as kit, game\n"
                           "kit.serve('g', {'r': game.r, 'deep': lambda *_: game.deep(0)})")
    reply, deep = watched(work, command, [{"file": "game.py", "lines": [[3, 3], [23, 23]]}],
                          steps(0, 1), {"rule": "deep"})
    assert ran(reply) == {0: tagged(game, "0"), 1: tagged(game, "1")}
    assert ran(deep) == {0: {23, 24}}


@by_runtime("runtime", LUAS)
def test_lua_lines_before_an_error(work, runtime):
    game = work.write("game.lua", """
        return function(given)
          local y = 1                           -- 0
          if y then                             -- 0
            y = y + 1                           -- 0
            y = y + given.absent                -- 0
            y = y + 1
          else
            y = 0
          end
          y = y + 1
          return { y = y }
        end
    """)
    command = lua(work, runtime, SERVE % "require('game')")
    replies = watched(work, command, [{"file": "game.lua", "lines": [[2, 2]]}], {}, {})
    assert [*map(ran, replies)] == [{0: tagged(game, "0")}] * 2


@pytest.mark.parametrize("reading", [
    "pathlib.Path('a.csv').read_text()", "open(b'a.csv')",
    "pkgutil.get_data('game', 'a.csv')", "codecs.open('a.csv')", "open(file='a.csv', mode='rb')"])
def test_python_data_that_a_rule_reads(work, reading):
    data, _ = work.write("a.csv", "1"), work.write("game.py", "")
    command = python(work, "import codecs, pathlib, pkgutil, ruletrace_kit as kit\n"
                     f"kit.serve('g', {{'r': lambda *_: {reading} and open('b', 'w') and {{}}}})")
    [reply] = watched(work, command, [{"file": name, "lines": []} for name in ("a.csv", "b")], {})
    assert reply["code"] == [{"file": 0, "path": str(data)}]


# ---- What is watched ----

NESTED = {
    "py": """
        def outer(x):
            def inner():
                return x
            y = inner()
            return y
        def other():
            return 1
    """,
    "lua": """
        function outer(x)
          local function inner()
            return x end
          local y = inner()
          return y end
        function other()
          return 1 end
    """}


@pytest.fixture
def nested(request, work):
    """The command and the name of a game, which lies behind a link in a folder with an odd name."""
    kind = "py" if request.param == "python3" else "lua"
    real = work.write(f"l'été $x/game.{kind}", NESTED[kind])
    (work.folder / real.name).symlink_to(real)
    if kind == "lua":
        return lua(work, request.param, "require('game') " + SERVE
                   % "function() return { x = outer(1) + other() } end"), real
    return python(work, "import ruletrace_kit as kit, game\nkit.serve('g', {'r': lambda *_: "
                        "{'x': game.outer(1) + game.other()}})"), real


every_runtime = by_runtime("nested", ["python3", *LUAS], indirect=True)


@every_runtime
def test_the_innermost_function_is_watched(work, nested):
    command, game = nested
    for line, span, lines in (3, [2, 3], {3}), (4, [1, 5], {2, 4, 5}):
        [reply] = watched(work, command, [{"file": game.name, "lines": [[line, line]]}], {})
        assert [each[1:] for each in code_of([reply])["functions"]] == [span]
        assert ran(reply) == {0: lines}


@every_runtime
def test_a_line_watched_for_all_alone_comes_once(work, nested):
    command, game = nested
    _, first, second = watched(work, command, [{"file": game.name, "all": True, "lines": [[7, 7]]}],
                               {"lines": False}, {}, {})
    assert ran(first) == {0: {2, 3, 4, 5, 7}} and ran(second) == {0: {7}}


@every_runtime
def test_an_entry_matches_whole_parts_of_the_real_path(work, nested):
    command, game = nested
    names = [f"{n}/{game.name}" for n in range(3000)]
    names += [game.name[1:], str(work.folder / game.name), f"{game.parent.name}/{game.name}"]
    [reply] = watched(work, command, [{"file": name, "lines": []} for name in names], {})
    assert (reply["code"], reply["lines"]) == ([{"file": 3002, "path": str(game)}], [])


@every_runtime
def test_a_list_that_cannot_be_read_is_no_fault(work, nested):
    work.write("broken.json", '[{"file": ')
    for name in "absent.json", "broken.json":
        greeting, [reply], _ = converse(work, f"RULETRACE_WATCH={name} {nested[0]}", {})
        assert "lines" not in greeting and reply["steps"][0]["outcome"] == {"x": 2}


@pytest.mark.parametrize("imports", ["game, ruletrace_kit", "ruletrace_kit, game"])
@pytest.mark.parametrize("edited", ["def f():\n    return 2\n", "def f():\n\n    return 1\n", "("])
def test_python_code_that_its_source_does_not_give_is_not_watched(work, imports, edited):
    game = work.write("game.py", "def f():\n    return 1\n")
    subprocess.run(f"{PYTHON} -m compileall --invalidation-mode unchecked-hash game.py", shell=True,
                   cwd=work.folder, check=True)
    game.write_text(edited)
    command = python(work, f"import {imports}\n"
                           "ruletrace_kit.serve('g', {'r': lambda *_: {'x': game.f()}})")
    [reply] = watched(work, command, [{"file": "game.py", "all": True}], {})
    assert (reply["code"], reply["lines"]) == ([{"file": 0, "path": str(game)}], [])


@by_runtime("runtime", LUAS)
def test_lua_code_that_its_source_does_not_give_is_not_watched(work, runtime):
    game = work.write("game.lua", "return function()\n  return { x = 1 }\nend")
    dump = "io.output('compiled'):write(string.dump(loadfile('game.lua')))"
    subprocess.run([runtime, "-e", dump], cwd=work.folder, check=True)
    game.write_text(game.read_text().replace("1", "2"))
    command = lua(work, runtime, SERVE % "dofile('compiled')")
    [reply] = watched(work, command, [{"file": "game.lua", "all": True}], {})
    assert (reply["code"], reply["lines"]) == ([{"file": 0, "path": str(game)}], [])


@by_runtime("runtime", LUAS)
def test_a_lua_adapter_keeps_its_arguments_and_its_exit_status(work, runtime):
    command = lua(work, runtime, SERVE % "function() return { x = { arg[0], arg[1], #arg, X } } end"
                  + " os.exit(3)")
    command = command.replace(" ", " -e X=7 ") + " " + shlex.quote("it's $HOME") + "; [ $? = 3 ]"
    [reply] = watched(work, command, [], {})
    assert reply["steps"][0]["outcome"]["x"] == ["adapter.lua", "it's $HOME", 1, 7]


# ---- Real programs ----

def assert_agree(told, traced, code, may_be_untraced):
    """`traced` also has lines that are only the end of a statement, or are outside functions."""
    assert len(traced & set(code["lines"])) >= 0.9 * len(traced) > 0
    assert traced & set(code["lines"]) <= told
    source = Path(code["path"]).read_text().split("\n")
    assert [source[line - 1] for line in told - traced
            if not re.fullmatch(may_be_untraced, source[line - 1].strip())] == []


def test_python_lines_are_those_that_tracing_sees(work):
    modules = [difflib, fractions, textwrap, shlex]
    names = [f"game_{module.__name__}.py" for module in modules]
    for module, name in zip(modules, names):
        shutil.copy(module.__file__, work.folder / name)
    command = python(work, """
        import sys, ruletrace_kit, game_difflib, game_fractions, game_shlex, game_textwrap
        def trace(frame, event, _):
            if event == "line":
                seen.setdefault(frame.f_code.co_filename, set()).add(frame.f_lineno)
            return trace
        def r(given, play):
            global seen
            a, b, seen = given["a"], given["b"], {}
            sys.settrace(trace if given["traces"] else None)
            x = [*game_difflib.ndiff(a.split(), b.split()), *game_textwrap.wrap(a, len(b) % 9 + 1),
                 *game_difflib.context_diff(a.split(), b.split())]
            for function in game_shlex.split, game_fractions.Fraction:
                try:
                    x.append(str(function(a) * 2))
                except ValueError as error:
                    x.append(str(error))
            x.append(str(round(game_fractions.Fraction(len(a), 7) ** -2 + len(b), 2)))
            sys.settrace(None)
            return {"x": x, **{file.split("/")[-1]: sorted(seen[file]) for file in seen}}
        ruletrace_kit.serve("g", {"r": r})
    """)
    rng = random.Random(1)
    texts = [{key: "".join(rng.choices("aaabb1/  '\\-", k=rng.randint(1, 40))) for key in "ab"}
             for _ in range(30)]
    _, judged, _ = converse(work, command, *({"given": {**it, "traces": True}} for it in texts))
    replies = watched(work, command, [{"file": name, "lines": EVERY_LINE} for name in names],
                      *({"given": {**it, "traces": False}} for it in texts))
    for reply, judge in zip(replies, judged):
        for entry, name in enumerate(names):
            assert_agree(ran(reply, entry)[0], set(judge["steps"][0]["outcome"][name]),
                         code_of(replies, entry), r"(['\"]|pass|break|continue|while (True|1):).*")


@by_runtime("runtime", LUAS)
def test_lua_lines_are_those_that_a_hook_sees(work, runtime):
    """The game is a copy of the kit, which answers the requests of the conformance suite."""
    shutil.copy(ROOT / "kits/lua/ruletrace.lua", work.folder / "game.lua")
    rules = (ROOT / "kits/lua/conformance/engine.lua").read_text().split("ruletrace.serve")[0]
    work.write("rules.lua", rules.replace('"ruletrace"', '"game"') + "return { script = script }")
    command = lua(work, runtime, """
        local kit, loaded = require("ruletrace"), package.loaded
        loaded["ruletrace.watch"], os.getenv = nil, function() end
        local _, answer = require("game").engine("g", require("rules"))
        kit.serve("g", { r = function(given)
          local seen, lines = {}, {}
          if given.traces then
            if jit then jit.off() jit.flush() end
            debug.sethook(function(_, line)
              if debug.getinfo(2, "S").source:find("game") then seen[line] = true end
            end, "l")
          end
          collectgarbage() -- which empties a cache of the game's
          collectgarbage("stop")
          local reply = answer(given.request)
          debug.sethook()
          for line in pairs(seen) do lines[#lines + 1] = line end
          return { lines = lines, size = #reply }
        end })
    """)
    requests = [json.dumps({"id": 0, **request}, ensure_ascii=False)
                for _, request in [*cases.mixed()][:25]]
    _, judged, _ = converse(work, command, *({"given": {"request": it, "traces": True}}
                                             for it in requests))
    replies = watched(work, command, [{"file": "game.lua", "lines": EVERY_LINE}],
                      *({"given": {"request": it}} for it in requests))
    source = (work.folder / "game.lua").read_text().split("\n")
    for reply, judge in zip(replies, judged):
        traced = {line for line in judge["steps"][0]["outcome"]["lines"]
                  if not re.match(r"\s*(end|else)\b", source[line - 1])}
        assert_agree(ran(reply)[0], traced, code_of(replies),
                     r"while true do|repeat|local [\w, ]+|(else|end)\b.*|return function\(\)")
