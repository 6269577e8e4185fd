local tm = require "tidemill"
local chart = require "islands.chart"
local stances = require "economy.stance"
local world = tm.world

local MAX_ORDERS = 5

tm.command("move", {
  doc = "Sends a ship to a cell of sea. A cog trades if it stops at a harbour.",
  args = { ship = tm.entity(), x = tm.int(), y = tm.int() },
  check = function(seat, args)
    if not (chart.owns(seat, args.ship) and world:has(args.ship, "Ship")) then
      return false, "that is not one of your ships"
    elseif world:cost(world:get(args.ship, "Walker").grid, args.x, args.y) == 0 then
      return false, "there is no sea there"
    end
    return true
  end,
  apply = function(_, args)
    world:get(args.ship, "Stance"):order_move(args.x, args.y)
  end,
})

tm.command("set_stance", {
  doc = "Sets how a ship or a tower behaves between orders.",
  args = { unit = tm.entity(), stance = tm.enum(stances.names) },
  check = function(seat, args)
    if not (chart.owns(seat, args.unit) and world:has(args.unit, "Stance")) then
      return false, "that is not one of your ships or towers"
    end
    return true
  end,
  apply = function(_, args)
    world:get(args.unit, "Stance").stance = args.stance
  end,
})

tm.command("order_ship", {
  doc = "Adds a ship to a shipyard's queue. It is paid for as it is built.",
  args = { shipyard = tm.entity(), kind = tm.template() },
  check = function(seat, args)
    local yard = chart.owns(seat, args.shipyard) and world:get(args.shipyard, "ShipProducer")
    if not yard then
      return false, "that is not one of your shipyards"
    elseif not yard.line_for[args.kind] then
      return false, ("a shipyard does not build `%s`"):format(args.kind)
    elseif #yard.queue >= MAX_ORDERS then
      return false, ("a shipyard takes %d orders at most"):format(MAX_ORDERS)
    end
    return true
  end,
  apply = function(_, args)
    local yard = world:get(args.shipyard, "ShipProducer")
    yard:enqueue(yard.line_for[args.kind])
  end,
})
