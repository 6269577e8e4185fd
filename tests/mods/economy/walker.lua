local tm = require "tidemill"
local world = tm.world

tm.component("Diary", {
  state = { last = "" },
  on = {
    arrived = function(self)
      self.last = "arrived at " .. world:tick()
    end,
    blocked = function(self)
      self.last = "blocked"
    end,
  },
})

local function walker(fields)
  world:add_grid("land", 10, 10, 1)
  local e = world:spawn(nil, { Position = { x = 0, y = 0 }, Walker = fields or {}, Diary = {} })
  return world:get(e, "Walker"), world:get(e, "Position"), world:get(e, "Diary")
end

for _, stride in ipairs { 1, 4 } do
  tm.test("a step takes 12 ticks straight and 17 diagonally, at stride " .. stride, function(t)
    local legs, position, diary = walker { stride = stride }
    assert(legs:follow(legs:route_to(5, 2)))
    t.step(200)
    t.equal({ position.x, position.y, diary.last }, { 5, 2, "arrived at " .. 1 + 3 * 12 + 2 * 17 })
  end)
end

tm.test("it stops before a cell that has closed", function(t)
  local legs, position, diary = walker()
  legs:follow(legs:route_to(6, 0))
  world:set_cost("land", 4, 0, 0)
  t.step(200)
  t.equal({ position.x, diary.last }, { 3, "blocked" })
end)

tm.test("a new route starts where the step under way ends", function(t)
  local legs, position = walker()
  for _ = 1, 10 do
    legs:follow(legs:route_to(9, 9))
    t.step(16)
  end
  t.equal({ position.x, position.y }, { 9, 9 })
end)

tm.test("there is no route through a wall", function(t)
  local legs = walker()
  world:set_cost("land", 4, 0, 0, 1, 10)
  t.equal(legs:follow(legs:route_to(6, 0)), false)
end)
