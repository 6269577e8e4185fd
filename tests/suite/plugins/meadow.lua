-- Systems to port, amid births, deaths, variants and changes of archetype that shuffle the rows.

local tm = require "tidemill"
local world = tm.world

tm.component("Velocity", { state = { x = 0, y = 0 } })
tm.component("Wet", {})
tm.resource("Annals", { state = { digest = 0 } })

---Depends on the order of its calls.
local function note(number)
  local annals = world:resource "Annals"
  annals.digest = (annals.digest * 31 + number) % 1000003
end

tm.component("Hungry", {
  config = { rate = 1 },
  state = { hunger = 0, name = "", mood = tm.enum { "fed", "starving" } },
  init = function(self)
    note(self.entity)
  end,
  remove = function(self)
    note(self.entity)
  end,
})
tm.component("Greedy", { extends = "Hungry", state = { appetite = 0 } })

tm.on("starved", note)

tm.system("move", {
  query = { "Position", "Velocity" },
  without = { "Wet" },
  each = function(position, velocity)
    position.x = position.x + velocity.x * tm.dt
    position.y = position.y + velocity.y * tm.dt
  end,
})

tm.system("starve", {
  query = { "Hungry" },
  each = function(hungry, e)
    hungry.hunger = hungry.hunger + hungry.rate
    if hungry.hunger > 30 then
      world:emit("starved", e)
      world:despawn(e)
      world:spawn "hare"
    elseif hungry.hunger > 20 and hungry.mood == "fed" then
      hungry.mood, hungry.name = "starving", "thin"
    end
  end,
})

tm.system("slow", {
  query = { "Hungry", "Velocity" },
  changed = { "Hungry", "Velocity" },
  interval = 3,
  each = function(hungry, velocity)
    velocity.x = velocity.x - hungry.hunger / 100
  end,
})

tm.system("rain", {
  query = { "Position" },
  each = function(_, e)
    if math.random(10) == 1 then
      world[world:has(e, "Wet") and "remove" or "add"](world, e, "Wet")
    end
  end,
})

tm.setup(function()
  for n = 1, 3000 do
    local hungry = { hunger = math.random(25), rate = n % 7 == 0 and 3 or nil }
    world:spawn(n % 5 == 0 and "goat" or "hare", { Hungry = hungry })
  end
end)
