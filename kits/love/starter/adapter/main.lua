-- A small adapter to start from. Keep this folder beside your game's main.lua.
local ruletrace = require("ruletrace_love")

local KEYS = { strike = { "space" }, wait = {} }

local function duel(given, play)
  ruletrace.start_game("duel") -- a fresh one; with no name, it runs main.lua
  local game = require("duel")
  game.hp, game.accuracy = given.hp or game.hp, given.accuracy or game.accuracy

  for _ in play:steps() do
    local move = play:choose("move", { "strike", "wait" }) -- the step's own, or else a fair pick
    ruletrace.hold_keys(KEYS[move])
    repeat
      ruletrace.wait_frames(1)
      ruletrace.hold_keys({})
    until not game.sword
    play:outcome({ hp = game.hp })
    if game.hp == 0 then return end -- the duel is over
  end
end

ruletrace.serve("my-game", { duel = duel }, { version = "0.1.0" })
