-- A small engine to start from. Make the rule call your game, and give the game these dice.
local ruletrace = require("ruletrace")

-- Gives an outcome for each step. A rule of one step needs no loop.
local function duel(given, play)
  local hp, accuracy = given.hp or 10, given.accuracy or 75

  for _ in play:steps() do
    local move = play:choose("move", { "strike", "wait" }) -- the step's own, or else a fair pick
    if move == "strike" and play:chance("hit", accuracy, 100) then
      hp = math.max(0, hp - play:roll("damage", 1, 6))
    end
    play:outcome({ hp = hp })
    if hp == 0 then return end -- the duel is over
  end
end

ruletrace.serve("my-game", { duel = duel }, { version = "0.1.0" })
