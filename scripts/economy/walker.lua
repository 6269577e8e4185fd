local tm = require "tidemill"
local places = require "economy.places"
local routes = require "economy.routes"
local world = tm.world

local TICKS_TO_SET_OUT = 1
local DIAGONAL = math.sqrt(2)

---@class Walker: tm.View
local Walker = {}

---Books the next stride, which stops short of a blocked cell.
---@param self Walker
---@param x integer
---@param y integer
---@param ticks integer A delay before the first step.
---@return boolean booked False if there is neither a delay nor a step to take.
local function stride_from(self, x, y, ticks)
  local route, steps, pace = self.route, self.steps, self.pace
  for index = steps + 1, math.min(steps + self.stride, #route) do
    local dx, dy = routes.step(route, index)
    if world:cost(self.grid, x + dx, y + dy) == 0 then
      break
    end
    x, y, steps = x + dx, y + dy, index
    ticks = ticks + (dx * dy == 0 and pace or math.floor(pace * DIAGONAL + 0.5))
  end
  self.walking = ticks > 0
  if ticks > 0 then
    self.steps, self.next_x, self.next_y = steps, x, y
    self.timer = world:after(ticks, self.entity, "stride_done")
  end
  return ticks > 0
end

---Where a new route starts: a stride under way is finished first.
---@return integer? x
---@return integer? y
function Walker:origin()
  if self.walking then
    return self.next_x, self.next_y
  end
  local position = world:get(self.entity, "Position")
  if position then
    return math.floor(position.x), math.floor(position.y)
  end
end

---Walks a route from its origin. The entity then hears `arrived`, or `blocked` if the way has closed.
---@param route string? None, as from a failed search, changes nothing.
---@return boolean started
function Walker:follow(route)
  local x, y = self:origin()
  if not (route and x and y) then
    return false
  end
  self.route, self.steps = route, 0
  return self.walking or stride_from(self, x, y, TICKS_TO_SET_OUT)
end

---@param x integer
---@param y integer
---@param options table? Those of `world:path`.
---@return string? route
function Walker:route_to(x, y, options)
  local from_x, from_y = self:origin()
  return from_x and from_y and routes.find(self.grid, from_x, from_y, x, y, options)
end

---The way to a cell next to `target`.
---@param target tm.Entity It has a Position.
---@return string? route
function Walker:route_beside(target)
  local x, y, width, height = places.footprint(target)
  return self:route_to(x, y, { width = width, height = height, adjacent = true })
end

function Walker:stop()
  if self.walking then
    world:cancel(self.timer)
  end
  self.walking, self.route, self.steps = false, "", 0
end

tm.component("Walker", {
  doc = "Walks or sails over a cost grid. Costs choose the way; they do not change the pace.",
  config = {
    grid = tm.text { default = "land", doc = "The grid it moves on." },
    pace = tm.int {
      default = 12,
      min = 1,
      doc = "Ticks for a straight step; a diagonal takes 1.41 times that.",
    },
    stride = tm.int { default = 1, min = 1, doc = "Steps between updates of Position. More is cheaper." },
  },
  state = {
    route = tm.text { doc = "One digit for each step." },
    steps = tm.int { doc = "How many of them are done when this stride ends." },
    next_x = tm.int { doc = "Where this stride ends." },
    next_y = tm.int { doc = "Where this stride ends." },
    walking = tm.bool { doc = "Whether a stride is under way." },
    timer = tm.number { doc = "The timer that ends it." },
  },
  methods = Walker,
  remove = Walker.stop,
  on = {
    ---@param self Walker
    stride_done = function(self)
      local position, x, y = world:get(self.entity, "Position"), self.next_x, self.next_y
      if not position then
        return self:stop()
      end
      position.x, position.y = x, y
      if not stride_from(self, x, y, 0) then
        world:call(self.entity, self.steps == #self.route and "arrived" or "blocked")
      end
    end,
  },
})
