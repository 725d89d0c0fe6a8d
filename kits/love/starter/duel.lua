-- A small game, written as a main.lua is. Space throws a sword, which takes some frames to arrive.
local SPEED, DISTANCE = 600, 100

local game = { hp = 10, accuracy = 75 }

-- A draw is labelled with the name of the function that makes it.
local function hit()
  return love.math.random(0, 99) < game.accuracy
end

local function damage()
  game.hp = math.max(0, game.hp - love.math.random(1, 6))
end

function love.keypressed(key)
  if key == "space" and not game.sword then game.sword = 0 end
end

function love.update(dt)
  if not game.sword then return end
  game.sword = game.sword + SPEED * dt
  if game.sword >= DISTANCE then
    game.sword = nil
    if hit() then damage() end
  end
end

function love.draw()
  love.graphics.print(game.hp, DISTANCE, 20)
  if game.sword then love.graphics.line(game.sword - 20, 25, game.sword, 25) end
end

return game
