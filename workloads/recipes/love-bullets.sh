# shellcheck shell=bash
# Packages: love. A real engine under a script of ours: guns that fire Box2D bullets.
mkdir game
cat >game/conf.lua <<'LUA'
function love.conf(settings)
  local modules = settings.modules
  modules.window, modules.graphics, modules.joystick = false, false, false
  modules.audio, modules.sound = false, false
end
LUA
cat >game/main.lua <<'LUA'
local LEVELS, STEPS, GUNS, IN_FLIGHT = 5, 1000, 10, 500

local function fire(world, gun)
  local bullet = love.physics.newBody(world, 100 * gun, 0, "dynamic")
  love.physics.newFixture(bullet, love.physics.newCircleShape(2))
  bullet:setLinearVelocity(0, 600)
  return bullet
end

local function play(level)
  io.open("stage" .. level .. ".level", "w"):close() -- the recorder's level mark
  local world, ring, fired = love.physics.newWorld(), {}, 0
  for _ = 1, STEPS do
    for gun = 1, GUNS do
      local place = fired % IN_FLIGHT + 1
      if ring[place] then ring[place]:destroy() end
      ring[place], fired = fire(world, gun), fired + 1
    end
    world:update(1 / 60)
  end
  world:destroy()
end

function love.run()
  for level = 1, LEVELS do
    play(level)
    collectgarbage()
  end
  return function() return 0 end
end
LUA
record --level-files '*.level' -- love "$PWD/game"
