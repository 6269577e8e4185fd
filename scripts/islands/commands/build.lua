local tm = require "tidemill"
local chart = require "islands.chart"
local costs = require "islands.costs"
local ground = require "islands.ground"
local places = require "economy.places"
local settlements = require "islands.settlement"
local ships = require "islands.ship"
local world = tm.world

---@alias BuildArgs { kind: string, x: integer, y: integer }

---@param args BuildArgs
---@return tm.Entity?
local function deposit_under(args)
  local deposit = world:nearest(args.x, args.y, 0, "Deposit")
  return deposit and world:template(deposit) == tm.templates[args.kind].built_on and deposit or nil
end

---@param seat integer
---@param args BuildArgs
---@return boolean
local function has_ship_near(seat, args)
  for _, ship in ipairs(world:within(args.x, args.y, ships.MOORING, "Ship")) do
    if chart.owns(seat, ship) then
      return true
    end
  end
  return false
end

---@param seat integer
---@param args BuildArgs
---@return boolean
---@return string? reason
local function check(seat, args)
  local template, island = tm.templates[args.kind], chart.island_at(args.x, args.y)
  local site, settlement = template.site, island and island.settlement
  local width, height = places.size(args.kind)
  if not site or template.abstract then
    return false, ("`%s` is not something to build"):format(args.kind)
  elseif site == "deposit" and not deposit_under(args) then
    return false, ("it must stand exactly on a %s"):format(template.built_on)
  elseif site ~= "deposit" and not ground.is_free(args.x, args.y, width, height) then
    return false, "the ground there is not free"
  elseif
    (site == "coast" or site == "new_island") and not places.door("sea", args.x, args.y, width, height)
  then
    return false, "it must stand on the coast"
  elseif site == "new_island" and settlement then
    return false, "that island is settled already"
  elseif site == "new_island" and not has_ship_near(seat, args) then
    return false, ("one of your ships must be within %d cells"):format(ships.MOORING)
  elseif site ~= "new_island" and not (settlement and chart.owns(seat, settlement)) then
    return false, "that island is not yours"
  end
  return costs.can_pay(chart.faction(seat), settlement, template.buildingcosts)
end

---@param seat integer
---@param args BuildArgs
local function apply(seat, args)
  local template, faction = tm.templates[args.kind], chart.faction(seat)
  local settlement = chart.island_at(args.x, args.y).settlement
  costs.pay(faction, settlement, template.buildingcosts)
  if not settlement then
    settlements.found(faction, args.kind, args.x, args.y)
    return
  end
  local deposit, raw_goods = deposit_under(args), {}
  if deposit then
    raw_goods = world:get(deposit, "Storage").stock
    world:despawn(deposit)
  end
  local building = world:spawn(args.kind, {
    Position = { x = args.x, y = args.y },
    Owned = { faction = faction, settlement = settlement },
  })
  for good, amount in pairs(raw_goods) do
    world:get(building, "Storage"):create(good, amount)
  end
end

tm.command("build", {
  doc = "Builds with the top left corner at x, y. A harbour founds a settlement.",
  args = { kind = tm.template(), x = tm.int(), y = tm.int() },
  check = check,
  apply = apply,
})
