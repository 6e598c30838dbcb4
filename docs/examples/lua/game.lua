-- A top-down arena shooter that plays itself. It prints a checksum of all that it would draw.
local SIZE, TILE, FRAMES, DT = 48, 16, 600, 1 / 60

local Vec = {}
Vec.__index = Vec
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end
function Vec.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
function Vec.__sub(a, b) return vec(a.x - b.x, a.y - b.y) end
function Vec.__mul(a, k) return vec(a.x * k, a.y * k) end
function Vec:length() return math.sqrt(self.x * self.x + self.y * self.y) end
function Vec:unit() return self * (1 / math.max(self:length(), 1e-6)) end

local KINDS = {
  { name = "bat", health = 2, speed = 70, loot = "wing" },
  { name = "slime", health = 5, speed = 25, loot = "gel" },
  { name = "archer", health = 3, speed = 40, loot = "arrow", shoots = true },
}

local checksum, world = 0, nil
local player = { health = 100, score = 0, inventory = {}, journal = {} }

local function draw(sprite, x, y)
  checksum = (checksum * 31 + #sprite + math.floor(x) * 7 + math.floor(y)) & 0xffffffff
end

local function after(seconds, action)
  table.insert(world.timers, { left = seconds, action = action })
end

local function is_open(at)
  local row = world.tiles[at.y // TILE + 1]
  local tile = row and row[at.x // TILE + 1]
  return tile and not tile.solid
end

local function move(body, velocity)
  local to = body.at + velocity * DT
  if not is_open(to) then return false end
  body.at = to
  return true
end

local function shoot(from, target, hostile)
  table.insert(world.bullets, { at = from, velocity = (target - from):unit() * 220, hostile = hostile })
end

local function think(enemy)
  while true do
    local heading = vec(math.random() - 0.5, math.random() - 0.5):unit()
    for _ = 1, math.random(20, 90) do
      local gap = player.at - enemy.at
      move(enemy, (gap:length() < 150 and gap:unit() or heading) * enemy.kind.speed)
      coroutine.yield()
    end
    if enemy.kind.shoots then shoot(enemy.at, player.at, true) end
  end
end

local function spawn()
  local kind, at = KINDS[math.random(#KINDS)], nil
  repeat at = vec(math.random() * SIZE * TILE, math.random() * SIZE * TILE) until is_open(at)
  table.insert(world.enemies, { kind = kind, at = at, health = kind.health, brain = coroutine.wrap(think) })
end

local function hurt(enemy)
  enemy.health = enemy.health - 1
  for _ = 1, 6 do
    local velocity = vec(math.random(-60, 60), math.random(-60, 60))
    table.insert(world.sparks, { at = enemy.at, velocity = velocity, life = 0.2 + math.random() / 2 })
  end
  if enemy.health == 0 then
    local loot = enemy.kind.loot
    player.score = player.score + 10
    table.insert(player.journal, ("Defeated a %s in %s"):format(enemy.kind.name, world.name))
    after(0.5, function() player.inventory[loot] = (player.inventory[loot] or 0) + 1 end)
    after(2, spawn)
  end
end

local function load_level(number)
  world = { name = "arena " .. number, tiles = {}, enemies = {}, bullets = {}, sparks = {}, timers = {} }
  start_level(world.name)
  for y = 1, SIZE do
    local row = {}
    for x = 1, SIZE do
      local solid = math.random() < 0.06
      row[x] = { solid = solid, sprite = (solid and "wall_" or "floor_") .. math.random(12) }
    end
    world.tiles[y] = row
  end
  player.at = vec(SIZE * TILE / 2, SIZE * TILE / 2)
  world.tiles[SIZE // 2 + 1][SIZE // 2 + 1].solid = false
  for _ = 1, 40 + 5 * number do spawn() end
  collectgarbage()
end

local function keep(list, lives)
  for i = #list, 1, -1 do
    if not lives(list[i]) then table.remove(list, i) end
  end
end

local function cell_of(at) return at.y // 32 * 1000 + at.x // 32 end

local function update(frame)
  local grid, nearest, distance = {}, nil, math.huge
  for _, enemy in ipairs(world.enemies) do
    enemy.brain(enemy)
    local cell, gap = cell_of(enemy.at), (enemy.at - player.at):length()
    grid[cell] = grid[cell] or {}
    table.insert(grid[cell], enemy)
    if gap < distance then nearest, distance = enemy, gap end
  end
  move(player, vec(math.cos(frame / 70), math.sin(frame / 45)) * 60)
  if nearest and frame % 5 == 0 then shoot(player.at, nearest.at, false) end

  keep(world.bullets, function(bullet)
    if bullet.hostile and (bullet.at - player.at):length() < 8 then
      player.health = player.health - 1
      return false
    end
    for _, enemy in ipairs(not bullet.hostile and grid[cell_of(bullet.at)] or {}) do
      if (enemy.at - bullet.at):length() < 12 then
        hurt(enemy)
        return false
      end
    end
    return move(bullet, bullet.velocity)
  end)
  keep(world.enemies, function(enemy) return enemy.health > 0 end)
  keep(world.sparks, function(spark)
    spark.at, spark.life = spark.at + spark.velocity * DT, spark.life - DT
    return spark.life > 0
  end)
  keep(world.timers, function(timer)
    timer.left = timer.left - DT
    if timer.left <= 0 then timer.action() end
    return timer.left > 0
  end)
end

local function render(frame)
  local column, line = player.at.x // TILE + 1, player.at.y // TILE + 1
  for y = math.max(line - 6, 1), math.min(line + 6, SIZE) do
    for x = math.max(column - 10, 1), math.min(column + 10, SIZE) do
      draw(world.tiles[y][x].sprite, x * TILE, y * TILE)
    end
  end
  table.sort(world.enemies, function(a, b) return a.at.y < b.at.y end)
  for _, enemy in ipairs(world.enemies) do
    draw(enemy.kind.name .. "_" .. frame // 8 % 4, enemy.at.x, enemy.at.y)
  end
  for _, bullet in ipairs(world.bullets) do draw("bullet", bullet.at.x, bullet.at.y) end
  for _, spark in ipairs(world.sparks) do draw("spark", spark.at.x, spark.at.y) end
  draw(("Score %d  Health %d  Time %.1f"):format(player.score, player.health, frame * DT), 8, 8)
  draw(player.journal[#player.journal] or "", 8, 24)
end

math.randomseed(1)
for number = 1, tonumber(LEVELS or 4) do
  load_level(number)
  for frame = 1, FRAMES do
    update(frame)
    render(frame)
    end_frame()
  end
end
print(("score %d, checksum %08x"):format(player.score, checksum))
