local tm = require "tidemill"
local chart = require "islands.chart"
local owned = require "economy.owned"
local world = tm.world

tm.command("demolish", {
  doc = "Removes a building or a cell of road, with its goods. Nothing is refunded.",
  args = { building = tm.entity() },
  check = function(seat, args)
    local e = args.building
    if not (chart.owns(seat, e) and (world:has(e, "Building") or world:has(e, "Road"))) then
      return false, "that is not one of your buildings or roads"
    elseif owned.settlement(e, "TradePost").harbour == e then
      return false, "a settlement cannot do without its harbour"
    end
    return true
  end,
  apply = function(_, args)
    world:despawn(args.building)
  end,
})
