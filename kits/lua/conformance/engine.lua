-- The engine of the conformance suite. docs/new-kit.md says what it must do.
local ruletrace = require("ruletrace")

local calls = {
  roll = function(call, play) return play:roll(call.text, call.lo, call.hi) end, -- marker: roll
  chance = function(call, play) return play:chance(call.text, call.n, call.d) end,
  pick = function(call, play) return play:pick(call.text, call.weights) - 1 end,
  choose = function(call, play) return play:choose(call.text, call.value) end,
  echo = function(call) return call.value end,
  seed = function(_, play) return play.seed end,
  nan = function() return 0 / 0 end,
  note = function(call, play) play:note(call.text) end, -- marker: note
  print = function(call) io.write(call.text) end,
  reject = function(call) ruletrace.reject(call.text) end, -- marker: reject
  fail = function(call) error(call.text) end, -- marker: fail
  ["fail-elsewhere"] = function(call) error(call.text) end,
}

local function script(given, play)
  local played = given.played or 0
  play:state(function()
    return { played = played } -- marker: state
  end)
  for step in play:steps() do
    local results = {}
    for i, call in ipairs(step.calls) do
      results[i] = calls[call.call](call, play)
      if results[i] == nil then results[i] = ruletrace.null end
    end
    played = played + 1
    if not step.silent then play:outcome({ results = results }) end
    if step.last then return end
  end
end

local function once(_, play)
  play:outcome({ x = play:roll("d", 1, 6) }) -- marker: once
end

local function version()
  return "1.0" -- marker: loading
end

local function swing(random)
  return { random(3, 8), random(4) - 1, random() }
end

local function stand_in(_, play)
  play:outcome({ x = swing(ruletrace.random) })
end

ruletrace.serve("conformance", { ["once@2e"] = once, script = script, ["stand-in"] = stand_in },
  { version = version(), dice = os.getenv("OWN_DICE") and "own" })
