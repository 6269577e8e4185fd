local tm = require "tidemill"
local world = tm.world

tm.component("Pirate", {
  doc = "Roams the sea around its lair, and lies in wait. When it is sunk, another comes.",
  requires = { "Position", "Stance" },
  config = {
    roams = tm.int { default = 70, min = 0, doc = "How far from its lair it goes." },
    lurks = tm.number { default = 45, min = 1, doc = "Seconds between looks for another spot." },
    returns_after = tm.number { default = 300, min = 0, doc = "Seconds until the next one comes." },
  },
  state = { lair_x = tm.int(), lair_y = tm.int() },
  ---@param self Pirate
  init = function(self)
    local position = world:get(self.entity, "Position")
    self.lair_x, self.lair_y = math.floor(position.x), math.floor(position.y)
    world:after(tm.ticks(self.lurks), self.entity, "restless")
  end,
  on = {
    ---@param self Pirate
    restless = function(self)
      local stance = world:get(self.entity, "Stance")
      if stance.activity == "idle" then
        stance:order_move(
          self.lair_x + math.random(-self.roams, self.roams),
          self.lair_y + math.random(-self.roams, self.roams)
        )
      end
      world:after(tm.ticks(self.lurks), self.entity, "restless")
    end,
    ---@param self Pirate
    damaged = function(self, hit)
      if hit.health == 0 then
        world:after(tm.ticks(self.returns_after), nil, "pirate_comes", { x = self.lair_x, y = self.lair_y })
      end
    end,
  },
})

tm.on("pirate_comes", function(lair)
  world:spawn("pirate_ship", { Position = lair, Owned = { faction = world:resource("Seats").pirates } })
end)
