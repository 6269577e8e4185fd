local tm = require "tidemill"
local QueueProducer = require "economy.queue_producer"
local lines = require "economy.production_lines"
local owned = require "economy.owned"
local places = require "economy.places"
local world = tm.world

-- Smaller numbers name goods, even where a template has the same number.
local FIRST_UNIT_ID = 1000000
local SECONDS_BETWEEN_ASKING_FOR_GOLD = 1

---@class UnitProducer: QueueProducer
local UnitProducer = {}

---Takes what there is of the inputs that the order still lacks.
---@param self UnitProducer
---@param line Line
---@param faction Faction
---@return number share How much of the work the goods so far allow, from 0 to 1.
---@return boolean short_of_gold
local function take_inputs(self, line, faction)
  local storage, paid = world:get(self.entity, "Storage"), self.paid
  local have, need, short_of_gold = 0, 0, false
  for _, flow in ipairs(line.consumes) do
    local good, cost = flow.good, -flow.amount
    local lacking = math.max(0, cost - (paid[good] or 0))
    if good == faction.currency then
      paid[good] = cost + faction:earn(-lacking)
      short_of_gold = paid[good] < cost
    else
      paid[good] = cost + storage:create(good, -lacking)
      have, need = have + paid[good], need + cost
    end
  end
  return need > 0 and have / need or 1, short_of_gold
end

function UnitProducer:evaluate()
  local id, faction = self.queue[1], owned.faction(self.entity)
  local run = id and self.runs[id]
  if not (run and faction) or self.paused or run.status == "producing" then
    return
  end
  if run.timer then
    world:cancel(run.timer)
  end
  -- Set first, because taking goods calls this method again.
  run.status, run.timer = "producing", nil
  local line = self:line(id)
  local share, short_of_gold = take_inputs(self, line, faction)
  local work = math.floor(lines.ticks(line) * share) - self.worked
  if short_of_gold then
    run.status = "waiting_for_res"
    run.timer = world:after(tm.ticks(SECONDS_BETWEEN_ASKING_FOR_GOLD), self.entity, "batch_due", id)
  elseif work > 0 or share == 1 then
    self.worked = self.worked + work
    run.timer = world:after(math.max(0, work), self.entity, "batch_due", id)
  else
    run.status = "waiting_for_res"
  end
end

---@param self UnitProducer
---@param template string|integer
local function launch(self, template)
  local unit = places.spawn_beside(self.entity, template)
  world:emit("unit_built", { unit = unit, producer = self.entity })
end

---Ends a stretch of work, and with the last one the order.
---@param line Line
---@param run Run
function UnitProducer:finish(line, run)
  run.status = "waiting_for_res"
  if self.worked < lines.ticks(line) then
    return self:evaluate()
  end
  self.batches = self.batches + 1
  self:next_order()
  for _, flow in ipairs(line.produces) do
    local id = flow.good
    if tm.templates[id] and (type(id) == "string" or id >= FIRST_UNIT_ID) then
      for _ = 1, flow.amount do
        launch(self, id)
      end
    else
      world:get(self.entity, "Storage"):create(id, flow.amount)
    end
  end
end

function UnitProducer:next_order()
  self.paid, self.worked = {}, 0
  QueueProducer.next_order(self)
end

tm.component("UnitProducer", {
  doc = "Builds ordered units. It takes goods as they come, and works in proportion to what it has.",
  extends = "QueueProducer",
  state = {
    paid = tm.map(tm.key(), tm.int(), { doc = "What the order under way has taken." }),
    worked = tm.int { doc = "The ticks of work done on it, or booked." },
  },
  methods = UnitProducer,
})

tm.component("ShipProducer", { doc = "A unit producer for ships.", extends = "UnitProducer" })
tm.component("GroundUnitProducer", { doc = "A unit producer for soldiers.", extends = "UnitProducer" })
