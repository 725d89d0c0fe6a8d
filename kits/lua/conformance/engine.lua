-- The engine of the conformance suite. docs/new-kit.md says what it must do.
local ruletrace = require("ruletrace")

local calls

local function perform_all(list, play, results)
  for _, call in ipairs(list) do
    local result = calls[call.call](call, play, results)
    results[#results + 1] = result == nil and ruletrace.null or result
  end
  return results
end

local function choose(call, play, results)
  local function bot(options)
    perform_all(call.bot, play, results)
    return call.index == #options and "no option" or options[call.index + 1]
  end
  return play:choose(call.text, call.value, { weights = call.weights, bot = call.bot and bot })
end

local function pick(call, play) return play:pick(call.text, call.weights) - 1 end

local function pool(call, play, results)
  local function echo(...)
    perform_all(call.calls, play, results)
    return ...
  end
  if call.value == nil then return play:pool(call.text, echo) end
  return play:pool(call.text, echo, call.value)
end

local function add(items, item)
  items[#items + 1] = item or 1
  return items
end

local function pool_sum(call, play)
  local function sum(n, hi)
    return n == 0 and 0 or play:roll(call.text, 1, hi) + play:pool(call.text, sum, n - 1, hi)
  end
  return play:pool(call.text, sum, call.n, call.hi)
end

local function pool_nan(call, play)
  if call.n == 1 then play:pool(call.text, type, 0 / 0) else play:pool(call.text, calls.nan) end
end

calls = {
  roll = function(call, play) return play:roll(call.text, call.lo, call.hi) end, -- marker: roll
  chance = function(call, play) return play:chance(call.text, call.n, call.d) end,
  pick = pick,
  ["pick-decimal"] = pick,
  choose = choose,
  pool = pool,
  ["pool-list"] = function(call, play) return add(play:pool(call.text, add, {}), 2) end,
  ["pool-sum"] = pool_sum,
  ["pool-nan"] = pool_nan,
  ["pool-outcome"] = function(call, play) play:pool(call.text, function() play:outcome({}) end) end,
  try = function(call, play, results) pcall(perform_all, call.calls, play, results) end,
  throw = function() error("thrown") end,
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
  perform_all(given.calls or {}, play, {})
  for step in play:steps() do
    local results = perform_all(step.calls, play, {})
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

ruletrace.serve("conformance",
  { ["once@2e"] = once, script = script, bots = script, pools = script, exceptions = script,
    ["stand-in"] = stand_in },
  { version = version(), dice = os.getenv("OWN_DICE") and "own" })
