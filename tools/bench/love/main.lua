-- A small game in real time: balls fall through a field of pins, and a paddle throws them back.
local WIDTH, HEIGHT, BALLS = 800, 600, 40

local game = { score = 0, balls = {} }
local world

local function add(kind, x, y, shape)
  local body = love.physics.newBody(world, x, y, kind)
  love.physics.newFixture(body, shape):setRestitution(0.8)
  return body
end

function love.load()
  world = love.physics.newWorld(0, 300, false)
  for x = 0, WIDTH, 50 do
    for y = 100, 400, 60 do add("static", x + y % 40, y, love.physics.newCircleShape(4)) end
  end
  game.paddle = add("kinematic", WIDTH / 2, HEIGHT - 20, love.physics.newRectangleShape(120, 10))
  for i = 1, BALLS do game.balls[i] = add("dynamic", i * 19, 0, love.physics.newCircleShape(8)) end
end

function love.update(dt)
  game.paddle:setLinearVelocity(game.balls[1]:getX() - game.paddle:getX(), 0)
  world:update(dt)
  for _, ball in ipairs(game.balls) do
    if ball:getY() > HEIGHT then
      game.score = game.score + 1
      ball:setPosition(love.math.random(WIDTH), 0)
      ball:setLinearVelocity(0, 0)
    end
  end
end

return game
