--- The ruletrace kit for LÖVE 11: the Lua kit, and what a game needs to run with no window.
--
--     local function match(given, play)
--       ruletrace.start_game()
--       for _ in play:steps() do
--         ruletrace.hold_keys({ play:choose("key", { "left", "right" }) })
--         ruletrace.wait_frames(10)
--         play:outcome({ x = Player.x })
--       end
--     end
--
--     ruletrace.serve("my-game", { match = match })
--
-- The game is in the folder above this one. Its own `love.run` plays the frames, on a clock that
-- only frames move. Each scenario starts from the globals and modules that `serve` found.

local kit = require("ruletrace")
local ruletrace = setmetatable({}, { __index = kit })

local filesystem, format = love.filesystem, string.format

local DEFAULT_WIDTH, DEFAULT_HEIGHT, DEFAULT_FONT_SIZE = 800, 600, 12 -- as LÖVE's own
local SAVES = "ruletrace-saves" -- beside the save folders of other games
local STALE_SECONDS = 24 * 3600 -- after which a folder in there is that of a killed process
local FIRST_SECOND = 1577880000 -- of os.time: noon on 1 January 2020

local frame_seconds = 1 / 60

local function new_game()
  return {
    frames = 0, seconds = 0, width = DEFAULT_WIDTH, height = DEFAULT_HEIGHT,
    keys = {}, buttons = {}, x = 0, y = 0,
  }
end

local game = new_game() -- all that the stand-ins below remember of a scenario

---- Stubs ----

local function nothing() end

local function always(...)
  local values, count = { ... }, select("#", ...)
  return function() return unpack(values, 1, count) end
end

local Stub = {}

local function stub(kind, methods)
  methods = methods or {}
  methods.type, methods.clone = always(kind), function(self) return self end
  function methods.typeOf(_, name) return name == kind or name == "Object" end
  return setmetatable(methods, Stub)
end

-- Any function that a stub lacks does nothing, but `newThing` makes another stub.
function Stub.__index(_, name)
  local kind = type(name) == "string" and name:match("^new(%u.*)")
  return kind and function() return stub(kind) end or nothing
end

--- An object on which any call does nothing, to put in the place of one that a game can do without.
function ruletrace.stub() return stub("Object") end

local function stand_in(name, functions)
  love[name] = setmetatable(functions, Stub)
  package.loaded["love." .. name] = love[name]
end

local function add_size(methods, size)
  methods.getDimensions, methods.getPixelDimensions = size, size
  function methods.getWidth() return (size()) end
  function methods.getHeight() return (select(2, size())) end
  methods.getPixelWidth, methods.getPixelHeight = methods.getWidth, methods.getHeight
  methods.getDPIScale = always(1)
  return methods
end

---- Graphics and sound. Nothing is drawn or played, but sizes are real, since rules read them. ----

local function window_size() return game.width, game.height end

local function image_data(source)
  local is_decoded = type(source) == "userdata" and not source:typeOf("File")
    and not source:typeOf("FileData")
  return is_decoded and source or love.image.newImageData(source)
end

local image_sizes = {} -- by file, so that each is decoded once in a process

local function new_image(source)
  local size = image_sizes[source] or always(image_data(source):getDimensions())
  if type(source) == "string" then image_sizes[source] = size end
  return stub("Image", add_size({}, size))
end

local function new_quad(x, y, width, height)
  return stub("Quad", {
    getViewport = function() return x, y, width, height end,
    setViewport = function(_, ...) x, y, width, height = ... end,
  })
end

-- Widths leave out kerning, which LÖVE does not tell without a window.
local function new_font(rasterizer)
  local function width_of(_, text)
    local widest = 0
    for line in tostring(text):gmatch("[^\n]+") do
      local width = 0
      for glyph in line:gmatch("[^\128-\191][\128-\191]*") do
        width = width + rasterizer:getGlyphData(glyph):getAdvance()
      end
      widest = math.max(widest, width)
    end
    return widest
  end
  return stub("Font", {
    getWidth = width_of, getHeight = always(rasterizer:getHeight()), getLineHeight = always(1),
    getAscent = always(rasterizer:getAscent()), getDescent = always(rasterizer:getDescent()),
  })
end

local graphics = add_size({
  newImage = new_image, newQuad = new_quad, isCreated = always(true), isActive = always(false),
  getColor = always(1, 1, 1, 1), getBackgroundColor = always(0, 0, 0, 1),
  getSupported = function() return {} end, getCanvasFormats = function() return {} end,
}, window_size)

function graphics.newCanvas(width, height)
  return stub("Canvas", add_size({}, always(width or game.width, height or game.height)))
end

function graphics.newFont(source, size)
  if type(source or 0) == "number" then
    return new_font(love.font.newTrueTypeRasterizer(source or DEFAULT_FONT_SIZE))
  end
  return new_font(type(size) == "number" and love.font.newTrueTypeRasterizer(source, size)
    or love.font.newRasterizer(source))
end

function graphics.newImageFont(source, ...)
  return new_font(love.font.newImageRasterizer(image_data(source), ...))
end

function graphics.setFont(font) game.font = font end

function graphics.setNewFont(...)
  game.font = graphics.newFont(...)
  return game.font
end

function graphics.getFont() return game.font or graphics.setNewFont() end

stand_in("graphics", graphics)

local function set_mode(width, height)
  game.width = width > 0 and width or DEFAULT_WIDTH -- where 0 asks for the desktop's
  game.height = height > 0 and height or DEFAULT_HEIGHT
  return true
end

local function unscaled(...) return ... end

stand_in("window", {
  setMode = set_mode, updateMode = set_mode, toPixels = unscaled, fromPixels = unscaled,
  getMode = function() return game.width, game.height, { display = 1 } end,
  getDesktopDimensions = always(DEFAULT_WIDTH, DEFAULT_HEIGHT), getDPIScale = always(1),
  getFullscreenModes = function() return { { width = game.width, height = game.height } } end,
  getDisplayCount = always(1), isOpen = always(true), hasFocus = always(true),
  hasMouseFocus = always(true), isVisible = always(true), getTitle = always(""),
})

local function new_source()
  return stub("Source", {
    isPlaying = always(false), getVolume = always(1), getPitch = always(1), tell = always(0),
    getDuration = always(0),
  })
end

stand_in("audio", {
  newSource = new_source, getVolume = always(1), getActiveSourceCount = always(0),
})
stand_in("video", {})

-- Random keys will find the game's links.
love.system.openURL, love.system.setClipboardText = always(false), nothing
love.system.getClipboardText = always("")

function love.thread.newThread()
  return stub("Thread", { start = function()
    error("a thread would outlive its scenario, and make it depend on timing; if the game can do "
      .. "without, set love.thread.newThread = ruletrace.stub before serve", 2)
  end })
end

---- Input ----

local function any_is_held(held, first, ...)
  for _, name in ipairs(type(first) == "table" and first or { first, ... }) do
    if held[name] then return true end
  end
  return false
end

local function is_key_down(...) return any_is_held(game.keys, ...) end

stand_in("keyboard", {
  isDown = is_key_down, isScancodeDown = is_key_down,
  getKeyFromScancode = unscaled, getScancodeFromKey = unscaled,
})
stand_in("mouse", {
  isDown = function(...) return any_is_held(game.buttons, ...) end,
  getPosition = function() return game.x, game.y end,
  setPosition = function(x, y) game.x, game.y = x, y end,
  getX = function() return game.x end,
  getY = function() return game.y end,
})
stand_in("joystick", { getJoysticks = function() return {} end, getJoystickCount = always(0) })
stand_in("touch", { getTouches = function() return {} end })

-- Calls `tell` for each release and then each press, in the order of the lists. Returns what is
-- held now, as both a list and a set.
local function hold(before, names, tell)
  local after = { list = { unpack(names) } }
  for _, name in ipairs(names) do after[name] = true end
  for _, name in ipairs(before.list or {}) do
    if not after[name] then tell("released", name) end
  end
  for _, name in ipairs(names) do
    if not before[name] then tell("pressed", name) end
  end
  return after
end

--- Holds down these keys and no others. The game gets the events in its next frame.
function ruletrace.hold_keys(keys)
  game.keys = hold(game.keys, keys, function(deed, key)
    love.event.push("key" .. deed, key, key, false)
  end)
end

--- Moves the mouse, and holds down these buttons, or none, in the same way.
function ruletrace.hold_mouse(x, y, buttons)
  if x ~= game.x or y ~= game.y then
    love.event.push("mousemoved", x, y, x - game.x, y - game.y, false)
  end
  game.x, game.y = x, y
  game.buttons = hold(game.buttons, buttons or {}, function(deed, button)
    love.event.push("mouse" .. deed, x, y, button, false, 1)
  end)
end

---- Time ----

local function frame_length() return frame_seconds end
local function seconds() return game.seconds end

stand_in("timer", {
  step = frame_length, getDelta = frame_length, getAverageDelta = frame_length, getTime = seconds,
  getFPS = function() return math.floor(1 / frame_seconds + 0.5) end,
  sleep = function(length) game.seconds = game.seconds + length end,
})

local real_time, real_date = os.time, os.date
os.clock = seconds
function os.time(date) return date and real_time(date) or FIRST_SECOND + math.floor(seconds()) end
function os.date(form, time) return real_date(form or "%c", time or os.time()) end

---- Dice ----

local RandomGenerator = { type = always("RandomGenerator"), release = always(true) }
RandomGenerator.__index = RandomGenerator

local HALF = 2 ^ 32
local FIRST_LOW, FIRST_HIGH = love.math.newRandomGenerator():getSeed()

local function number(value, call)
  if type(value) == "number" then return value end
  error(format("bad argument to '%s' (number expected, got %s)", call, type(value)), 3)
end

function RandomGenerator.typeOf(_, name) return name == "RandomGenerator" or name == "Object" end

function RandomGenerator:random(lo, hi)
  if hi ~= nil then return self.dice:random(number(lo, "random"), number(hi, "random")) end
  if lo ~= nil then return self.dice:random(1, number(lo, "random")) end
  return self.dice:random()
end

-- By the method of Box and Muller.
function RandomGenerator:randomNormal(deviation, mean)
  local radius = math.sqrt(-2 * math.log(1 - self.dice:random()))
  return (mean or 0) + (deviation or 1) * radius * math.sin(2 * math.pi * self.dice:random())
end

function RandomGenerator:setSeed(low, high)
  low = math.floor(number(tonumber(low or ""), "setSeed"))
  self.low, self.high = low % HALF, math.floor(high or low / HALF) % HALF
  self.dice:seed(format("love %.0f %.0f", self.low, self.high))
end

function RandomGenerator:getSeed() return self.low, self.high end

function RandomGenerator:getState() return format("%s@%d", self.dice:place()) end

function RandomGenerator:setState(state)
  local key, taken = state:match("^(.*)@(%d+)$")
  self.dice:seed(key or state, tonumber(taken)) -- one that LÖVE wrote is as good as a seed
end

local function unseeded_generator()
  return setmetatable({ dice = kit.generator(), low = FIRST_LOW, high = FIRST_HIGH },
    RandomGenerator)
end

function love.math.newRandomGenerator(low, high)
  local generator = unseeded_generator()
  generator:setSeed(low or FIRST_LOW, not low and FIRST_HIGH or high)
  return generator
end

for name, method in pairs({
  random = "random", randomNormal = "randomNormal", setRandomSeed = "setSeed",
  getRandomSeed = "getSeed", setRandomState = "setState", getRandomState = "getState",
}) do
  love.math[name] = function(...)
    game.generator = game.generator or unseeded_generator()
    return RandomGenerator[method](game.generator, ...)
  end
end
math.random = kit.random

---- Order. LuaJIT orders the text keys of a table differently in each process. ----

local next, native_pairs, sort = next, pairs, table.sort
local orders = setmetatable({}, { __mode = "k" }) -- the last one of each table, if it can be kept

local function is_order_of(fields, order)
  local count, places = 0, order.places
  for key in next, fields do
    if not places[key] then return false end
    count = count + 1
  end
  return count == #order
end

-- Numbers come first, then texts, and then other keys, for which there is no lasting order.
local function new_order(fields)
  local order, texts, others = { places = {} }, {}, {}
  for key in next, fields do
    local list = type(key) == "number" and order or type(key) == "string" and texts or others
    list[#list + 1] = key
  end
  sort(order)
  sort(texts)
  for _, key in ipairs(texts) do order[#order + 1] = key end
  for _, key in ipairs(others) do order[#order + 1] = key end
  for place, key in ipairs(order) do order.places[key] = place end
  -- It is made once, since LuaJIT cannot compile a loop that makes functions.
  function order.next(state, key)
    key = order[(order.places[key] or 0) + 1]
    if key == nil then return nil end
    local value = rawget(state, key)
    if value == nil then return order.next(state, key) end
    return key, value
  end
  orders[fields] = #others == 0 and order or nil -- which would keep its keys alive
  return order
end

local function has_only_numbers(fields)
  for key in next, fields do
    if type(key) ~= "number" then return false end
  end
  return true
end

function _G.pairs(fields)
  local step, state, first = native_pairs(fields)
  if step ~= next or has_only_numbers(fields) then return step, state, first end
  local order = orders[fields]
  if not (order and is_order_of(fields, order)) then order = new_order(fields) end
  return order.next, fields, nil
end

---- Files ----

if not filesystem.mount(filesystem.getSourceBaseDirectory(), "") then
  error("the game's folder cannot be read; run the adapter as `love --fused adapter`", 0)
end

-- The game saves into a folder of this process's own, so it never touches a player's files.
local set_identity, unique_name = filesystem.setIdentity, os.tmpname()
os.remove(unique_name)
local identity = SAVES .. "/" .. unique_name:match("[^/\\]*$"):gsub("%.", "")
filesystem.setIdentity, filesystem.isFused = nothing, always(false)

-- Removes what is saved in a folder; with `before`, only what was last changed before that time.
local function remove_saved(folder, before)
  for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
    local path = folder .. "/" .. name
    local info = filesystem.getRealDirectory(path) == filesystem.getSaveDirectory()
      and filesystem.getInfo(path)
    if info and (not before or info.modtime < before) then
      remove_saved(path)
      filesystem.remove(path)
    end
  end
end

set_identity(SAVES)
remove_saved("", real_time() - STALE_SECONDS)
set_identity(identity)

local function forget_saves()
  set_identity(identity)
  local folder = filesystem.getSaveDirectory()
  if not os.rename(folder, folder) then return end -- the game has written nothing
  remove_saved("")
  os.remove(folder)
  set_identity(identity)
end

local real_load = filesystem.load

function filesystem.load(name)
  local chunk, problem = real_load(name)
  return kit.loaded(name, chunk), problem
end

for _, call in ipairs({ "read", "lines", "newFile" }) do
  local real = filesystem[call]
  filesystem[call] = function(name, ...)
    if type(name) == "string" then kit.loaded(name) end
    return real(name, ...)
  end
end

local function game_has(module)
  local folder = filesystem.getRealDirectory(module:gsub("%.", "/") .. ".lua")
  return folder ~= nil and folder ~= filesystem.getSource()
end

---- Playing ----

--- Runs the game's conf.lua, its main.lua or the module that is named, and its `love.load`.
function ruletrace.start_game(main)
  main = main or "main"
  if game.play_frame then error("the game has been started already", 2) end
  if not game_has(main) then
    error(format("there is no %s.lua in %s", main, filesystem.getSourceBaseDirectory()), 2)
  end
  local window = { width = game.width, height = game.height }
  local settings = { window = window, modules = {}, audio = {} }
  if game_has("conf") then require("conf") end
  if love.conf then love.conf(settings) end
  if settings.window then set_mode(settings.window.width or 0, settings.window.height or 0) end
  require(main)
  game.play_frame = love.run()
end

--- Lets the game's loop play so many frames, or one. Returns false once the game has quit.
function ruletrace.wait_frames(count)
  if not game.play_frame then error("call start_game first", 2) end
  for _ = 1, count or 1 do
    if game.has_quit then break end
    game.frames = game.frames + 1
    game.seconds = math.max(game.seconds, game.frames * frame_seconds)
    game.has_quit = game.play_frame() ~= nil
  end
  return not game.has_quit
end

-- Returns a function that gives the globals, LÖVE's modules and Lua's libraries their present
-- members again, and unloads the Lua modules that have been loaded since.
local function snapshot()
  local copies, loaded, preload = {}, package.loaded, package.preload
  local function keep(fields)
    if type(fields) ~= "table" or copies[fields] then return end
    copies[fields] = { members = {}, metatable = getmetatable(fields) }
    for key, value in pairs(fields) do copies[fields].members[key] = value end
  end
  for _, fields in ipairs({ _G, loaded, package, math, string, table, os, io, love }) do
    keep(fields)
  end
  for _, module in pairs(love) do keep(module) end
  local require_path, set_require_path = filesystem.getRequirePath(), filesystem.setRequirePath
  local rawset, setmetatable = rawset, setmetatable -- which a game may replace
  return function()
    for fields, copy in next, copies do
      for key in next, fields do
        local is_built_in = fields == loaded and preload[key]
        if copy.members[key] == nil and not is_built_in then rawset(fields, key, nil) end
      end
      for key, value in next, copy.members do rawset(fields, key, value) end
      setmetatable(fields, copy.metatable)
    end
    set_require_path(require_path)
  end
end

--- As in the Lua kit, but it ends the process. `options` may also have `frame_rate`, which is 60.
function ruletrace.serve(name, rules, options)
  frame_seconds = 1 / (options and options.frame_rate or 60)
  love.conf, package.loaded.conf, package.loaded.main = nil, nil, nil -- these were the adapter's
  local restore, fresh_rules = snapshot(), {}
  for key, rule in pairs(rules) do
    fresh_rules[key] = function(given, play)
      restore()
      forget_saves()
      love.event.clear()
      game = new_game()
      return rule(given, play)
    end
  end
  kit.serve(name, fresh_rules, options)
  restore()
  forget_saves()
  os.exit(0)
end

return ruletrace
