"""The LÖVE starter and its kit, on the real LÖVE with no display."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from harness import ENVIRONMENT, ROOT
from kits import ask, converse

pytestmark = [pytest.mark.needs("love"), pytest.mark.plain_build]
LOVE = "love --fused adapter"


@pytest.fixture(autouse=True)
def project(work, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "XDG_DATA_HOME", str(work.folder / "data"))
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delitem(ENVIRONMENT, name, raising=False)
    work.run("init", "--lang", "love")


def game(work, main, rule="ruletrace.start_game() return { it = it() }", options="{}"):
    work.write("main.lua", main)
    work.write("adapter/main.lua", f"""local ruletrace = require("ruletrace_love")
        local function r(given, play) {textwrap.dedent(rule)} end
        ruletrace.serve("game", {{ r = r }}, {options})""".encode())


def outcome(work, **fields):
    reply = ask(work, LOVE, **fields)
    assert "error" not in reply, reply["error"]
    return reply["steps"][-1]["outcome"]["it"]


def test_the_starter_works_with_no_edit(work):
    work.run("doctor")
    assert work.json("check")["counts"]["passed"] == 6
    assert work.json("record")["digest"] == "239c810db1744bc2"  # as in every language
    work.run("replay", "-e", "tcp:" + LOVE)
    duel = work.folder / "duel.lua"
    duel.write_text(duel.read_text().replace("1, 6)", "1, 7)"))
    assert work.json("replay", status=1)["differing"] > 0


def test_it_conforms_as_the_lua_kit_does(work):
    shutil.copy(ROOT / "kits/lua/conformance/engine.lua", work.folder)
    work.write("adapter/main.lua",
               'package.loaded.ruletrace = require("ruletrace_love") require("engine")')
    result = subprocess.run([sys.executable, ROOT / "kits/conformance/suite.py", "tcp:" + LOVE],
                            cwd=work.folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert result.stdout.startswith("ok:") and result.stdout.endswith("requests\n"), result.stdout


def test_frames_run_the_loop_with_physics_and_a_clock_of_their_own(work):
    game(work, """
        function love.load()
          world = love.physics.newWorld(0, 100)
          body = love.physics.newBody(world, 0, 0, "dynamic")
          began = os.time()
        end
        function love.update(dt)
          world:update(dt)
          if love.timer.getTime() > 2.99 then love.event.quit() end
        end
        function love.draw() error("drawn") end
    """, """
        ruletrace.start_game()
        local runs = ruletrace.wait_frames(100)
        local speed, seconds = select(2, body:getLinearVelocity()), os.time() - began
        return { it = { runs, speed, seconds, ruletrace.wait_frames(1000), os.clock() } }
    """, "{ frame_rate = 50 }")
    assert outcome(work) == [True, pytest.approx(200, 1e-4), 2, False, pytest.approx(3.02)]


def test_a_games_own_loop_may_wait_for_the_clock(work):
    game(work, """
        frames = 0
        function love.run()
          return function()
            local began = love.timer.getTime()
            while love.timer.getTime() - began < 1 / 30 do love.timer.sleep(0.001) end
            frames = frames + 1
          end
        end
    """, "ruletrace.start_game() ruletrace.wait_frames(7) return { it = frames }")
    assert outcome(work) == 7


def test_keys_and_the_mouse_give_events_and_can_be_polled(work):
    game(work, """
        seen = {}
        for _, name in ipairs({ "keypressed", "keyreleased", "mousepressed", "mousereleased" }) do
          love[name] = function(first) table.insert(seen, name .. " " .. first) end
        end
        function love.update()
          table.insert(seen, { love.keyboard.isDown("x", "a"), love.mouse.isDown(1),
                               love.mouse.getY() })
        end
    """, """
        ruletrace.start_game()
        ruletrace.hold_keys({ "a", "b" }) ruletrace.hold_mouse(3, 4, { 1 }) ruletrace.wait_frames()
        ruletrace.hold_keys({ "b", "c" }) ruletrace.hold_mouse(5, 6) ruletrace.wait_frames()
        return { it = seen }
    """)
    assert outcome(work) == ["keypressed a", "keypressed b", "mousepressed 3", [True, True, 4],
                             "keyreleased a", "keypressed c", "mousereleased 5", [False, False, 6]]


def test_nothing_is_drawn_but_sizes_are_real(work):
    shutil.copy(ROOT / "docs/report.png", work.folder)
    size = [int.from_bytes((work.folder / "report.png").read_bytes()[at:at + 4]) for at in (16, 20)]
    work.write("conf.lua", "function love.conf(t) t.window.width = 320 t.modules.video = false end")
    game(work, """
        function it()
          local image, font = love.graphics.newImage("report.png"), love.graphics.newFont(20)
          love.audio.newSource("none.ogg", "static"):play()
          love.graphics.newParticleSystem(image):emit(3)
          return { { image:getDimensions() }, { love.graphics.getDimensions() },
                   font:getWidth("éé\\né") / font:getWidth("é") }
        end
    """)
    assert outcome(work) == [size, [320, 600], 2]


def test_no_scenario_sees_what_another_left(work):
    work.write("counter.lua", "return { n = 0 }")
    game(work, """
        local counter = require("counter")
        counter.n, global, math.mine = counter.n + 1, (global or 0) + 1, (math.mine or 0) + 1
        love.filesystem.setIdentity("real-game")
        local saved = love.filesystem.read("saves/one") or "none"
        assert(love.filesystem.createDirectory("saves") and love.filesystem.write("saves/one", "x"))
        local found = { counter.n, global, math.mine, saved, love.keyboard.isDown("a"),
                        love.event.poll()() or "no event", love.timer.getTime() }
        function it() return found end
        setmetatable(_G, { __newindex = function() error("strict") end })
    """, """
        ruletrace.start_game() ruletrace.wait_frames(3) ruletrace.hold_keys({ "a" })
        return { it = it() }
    """)
    _, replies, _ = converse(work, LOVE, {}, {}, {})
    assert [reply["steps"][0]["outcome"]["it"] for reply in replies] == [
        [1, 1, 1, "none", False, "no event", 0]] * 3
    assert [path.name for path in (work.folder / "data").rglob("*")] == ["ruletrace-saves"]


def test_pairs_has_one_order_and_allows_removing(work):
    game(work, """
        function it()
          local fields, keys = { "first", [9] = 1 }, {}
          for letter in ("qwertyuiop"):gmatch(".") do fields[letter] = false end
          for _ = 1, 2 do
            local order = ""
            for key in pairs(fields) do order, fields.w = order .. key, nil end
            fields.a, fields.e, keys[#keys + 1] = 1, nil, order
          end
          return keys
        end
    """)
    assert outcome(work) == ["19eiopqrtuy", "19aiopqrtuy"]


@pytest.mark.parametrize("call, odds", [
    ("love.math.random(3)", {1: "1/3", 2: "1/3", 3: "1/3"}),
    ("love.math.random(2, nil)", {1: "1/2", 2: "1/2"}),
    ("love.math.random(-1, 0)", {-1: "1/2", 0: "1/2"}),
    ("love.math.random(2.5)", {1: "2/5", 2: "2/5", 3: "1/5"}),
    ("math.random(2)", {1: "1/2", 2: "1/2"}),
    ("love.math.newRandomGenerator(os.time()):random(0.5, 1.5)", {0.5: "1/2", 1.5: "1/2"}),
])
def test_the_stand_in_has_exact_odds(work, call, odds):
    game(work, f"function it() local value = {call} return value end")
    outcomes = [f"{{expect: {{it: {value}}}, chance: {chance}}}" for value, chance in odds.items()]
    work.write("g.yaml", f"{{rule: r, cases: [{{id: a, outcomes: [{', '.join(outcomes)}]}}]}}")
    work.run("check", "g.yaml", "--require-exact", "-j", 1)


def test_seeds_and_states_repeat_as_those_of_the_real_generators(work):
    main = """
        function it()
          local new, m, values = love.math.newRandomGenerator, love.math, {}
          local a, b, c = new(7), new(7, 0), new(2 ^ 32 + 7)
          local function take(value) values[#values + 1] = value end
          take(a:random()) take(c:random()) take(b:random()) take(m.random(nil))
          local state, global = a:getState(), m.getRandomState()
          take(a:random()) take(m.random())
          c:setState(state) m.setRandomState(global)
          take(c:random()) take(m.random()) take(b:random())
          m.setRandomSeed(7) take(m.random())
          take(new():random()) take(new():random())
          local first_places = {}
          for i, value in ipairs(values) do
            for k = i, 1, -1 do if values[k] == value then first_places[i] = k end end
          end
          return table.concat(first_places, " ") .. " " .. table.concat({ c:getSeed() }, " ")
        end
    """
    game(work, main)
    work.write("real/main.lua", main + "print(it()) os.exit(0)")
    shutil.copy(work.folder / "adapter/conf.lua", work.folder / "real")
    real = subprocess.check_output(["love", "real"], cwd=work.folder, env=ENVIRONMENT, text=True)
    assert outcome(work) == real.strip() == "1 2 1 4 5 6 5 6 5 1 11 11 7 1"


def test_normal_draws_have_the_mean_and_deviation(work):
    game(work, """
        function it()
          local sum, squares = 0, 0
          for _ = 1, 4000 do
            local value = love.math.randomNormal(2, 10)
            sum, squares = sum + value, squares + (value - 10) ^ 2
          end
          return { sum / 4000, math.sqrt(squares / 4000) }
        end
    """)
    assert outcome(work) == [pytest.approx(10, abs=0.1), pytest.approx(2, abs=0.1)]


@pytest.mark.parametrize("update, error", [
    ("local x = nil + 1", "arithmetic"),
    ("love.math.random('six')", "number expected, got string"),
    ("love.thread.newThread('main.lua'):start()", "love.thread.newThread = ruletrace.stub"),
])
def test_an_error_in_a_frame_is_its_scenarios_and_names_the_games_line(work, update, error):
    game(work, f"function love.update()\n{update}\nend",
         "ruletrace.start_game() ruletrace.wait_frames(given.frames)")
    _, (failed, played), _ = converse(work, LOVE, dict(given={"frames": 1}),
                                      dict(given={"frames": 0}))
    assert error in failed["error"] and failed["site"] == "error at main.lua:2"
    assert "error" not in played


def test_mistakes_in_setting_up_are_told(work):
    assert "love --fused adapter" in work.refused("check", "-e", "love adapter")
    game(work, "")
    (work.folder / "main.lua").unlink()
    assert "there is no main.lua in" in ask(work, LOVE)["error"]
    work.write("adapter/main.lua", "this is no Lua")
    assert "main.lua:1" in work.refused("check")
    shutil.rmtree(work.folder / "adapter")  # as in the empty folder that a git: side is tried in
    assert "exited with status" in work.refused("check")


def test_files_that_the_game_loads_by_itself_tell_their_lines(work):
    work.write("rules.lua", "function it()\n  return 1\nend")
    game(work, 'love.filesystem.load("rules.lua")()')
    work.write("watch.json", '[{"file": "rules.lua", "all": true}]')
    assert ask(work, "RULETRACE_WATCH=watch.json " + LOVE, lines=True)["lines"] == [[0, 0, 2]]
