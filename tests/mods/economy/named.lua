local tm = require "tidemill"
local world = tm.world

local function named(component, fields)
  return world:get(world:spawn(nil, { [component] = fields or {} }), "Named")
end

local function ada()
  return named("Named", { pool = { "Ada" } })
end

tm.test("oracle 10: an exhausted pool is numbered, and removal frees nothing", function(t)
  local first, second, third = ada(), ada(), ada()
  t.equal({ first.name, second.name, third.name }, { "Ada", "Ada 2", "Ada 3" })
  world:despawn(third.entity)
  t.equal(ada().name, "Ada 4")
end)

tm.test("renaming frees the old name, and given names may collide", function(t)
  local _, second, _ = ada(), ada(), ada()
  second:rename("Ada")
  t.equal({ second.name, ada().name, ada().name }, { "Ada", "Ada 2", "Ada 4" })
  t.equal(named("ShipName", { name = "Ada" }).name, "Ada")
end)

tm.test("each variant uses up its own pool before it numbers", function(t)
  local names = require "economy.name_lists"
  local pools =
    { ShipName = names.ships, PirateShipName = names.pirate_ships, SettlementName = names.settlements }
  pools.SoldierName, pools.InhabitantName = names.soldiers, names.inhabitants
  for component, pool in pairs(pools) do
    local drawn, expected = {}, {}
    for _, name in ipairs(pool) do
      drawn[named(component).name], expected[name] = true, true
    end
    t.equal(drawn, expected)
    t.equal(named(component).name:sub(-2), " 2")
  end
end)

tm.test("without a pool the name comes from the id", function(t)
  local plain = named("Named")
  t.equal(plain.name, ("object_%d"):format(plain.entity))
end)
