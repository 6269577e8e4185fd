local tm = require "tidemill"
local world = tm.world

tm.component("Fire", {
  doc = "Burns until its fuel is gone.",
  -- Config comes from YAML and never changes in play.
  config = { burn_rate = tm.number { default = 1, min = 0, doc = "Fuel used per second." } },
  -- State is each entity's own, and is saved. YAML may give its starting value.
  state = { fuel = 0 },
})

tm.system("burn", {
  query = { "Fire" },
  ---@param fire Fire `tidemill docs` writes this class, for your editor.
  ---@param e tm.Entity
  each = function(fire, e)
    fire.fuel = fire.fuel - fire.burn_rate * tm.settings.wind * tm.dt
    if fire.fuel <= 0 then
      print(("%s %d goes out at tick %d"):format(world:template(e), e, world:tick()))
      world:despawn(e)
    end
  end,
})
