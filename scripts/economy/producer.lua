local tm = require "tidemill"
local ledger = require "economy.ledger"
local lines = require "economy.production_lines"
local lists = require "economy.lists"
local world = tm.world

local STATUSES = { "none", "waiting_for_res", "inventory_full", "producing", "paused", "done" }
local RANK = {}
for rank, status in ipairs(STATUSES) do
  RANK[status] = rank
end

---How far one line has got.
---@class Run
---@field status string "none" while the line is not enabled.
---@field since integer Lower for a line that has been idle for longer.
---@field once boolean
---@field timer number?
---@field left integer? The ticks that the timer had left when the producer paused.

---@class Producer: tm.View
local Producer = {}

---@param storage Storage
---@param outputs Flow[]
---@return boolean
local function lacks_room(storage, outputs)
  for i = 1, #outputs do
    if storage:room(outputs[i].good) < outputs[i].amount then
      return true
    end
  end
  return false
end

---@param storage Storage
---@param inputs Flow[]
---@return boolean
local function lacks_goods(storage, inputs)
  for i = 1, #inputs do
    if storage:amount(inputs[i].good) < -inputs[i].amount then
      return true
    end
  end
  return false
end

---@param self Producer
---@return boolean
local function is_worked_out(self)
  for _, line in ipairs(self.lines) do
    local status = self:line_status(line.id)
    local is_idle = status == "waiting_for_res" or status == "inventory_full"
    if
      status == "producing" or is_idle and not lacks_goods(world:get(self.entity, "Storage"), line.consumes)
    then
      return false
    end
  end
  return true
end

---@param self Producer
---@param id LineId
---@return Line?
local function find_line(self, id)
  local all = self.lines
  for i = 1, #all do
    if all[i].id == id then
      return all[i]
    end
  end
end

---@param id LineId
---@return Line
function Producer:line(id)
  return find_line(self, id) or error(("this producer has no line `%s`"):format(id), 2)
end

---@param line Line
---@return boolean
function Producer.starts_with(_, line)
  return line.enabled_by_default
end

---Made on first use, so that a line added by a hot reload runs too.
---@param line Line
---@return Run
function Producer:run(line)
  local run = self.runs[line.id]
  if not run then
    run = { status = self:starts_with(line) and "waiting_for_res" or "none", since = 0, once = false }
    self.runs[line.id] = run
  end
  return run
end

---Starts the longest-idle line that can start. Taking its inputs calls this again, for the next one.
function Producer:evaluate()
  if self.paused then
    return
  end
  local storage, all = world:get(self.entity, "Storage"), self.lines
  local first, first_run
  for i = 1, #all do
    local line = all[i]
    local run = self:run(line)
    if run.status == "waiting_for_res" or run.status == "inventory_full" then
      if lacks_room(storage, line.produces) then
        run.status = "inventory_full"
      elseif lacks_goods(storage, line.consumes) then
        run.status = "waiting_for_res"
      elseif not first or run.since < first_run.since then
        first, first_run = line, run
      end
    end
  end
  if first then
    first_run.status = "producing"
    first_run.timer = world:after(lines.ticks(first), self.entity, "batch_due", first.id)
    storage:create_all(first.consumes)
  end
end

---Ends a batch. Output that no longer fits is lost.
---@param line Line
---@param run Run
function Producer:finish(line, run)
  local e, produces = self.entity, line.produces
  self.batches = self.batches + 1
  run.status, run.since = run.once and "done" or "waiting_for_res", self.batches
  for i = 1, #produces do
    ledger.count_produced(produces[i].good, produces[i].amount)
  end
  local is_mine = self.is_mine_for ~= nil
  world:get(e, "Storage"):create_all(produces)
  if is_mine and not self.paused and is_worked_out(self) then
    self:pause()
    world:emit("mine_empty", { mine = e })
  end
end

---Enables a line. With `once` it makes one batch and ends as "done".
---@param id LineId
---@param once boolean?
function Producer:add_line(id, once)
  local run = self:run(self:line(id))
  if run.status == "none" or run.status == "done" then
    run.status, run.since, run.once = "waiting_for_res", self.batches, once == true
    world:call(self.entity, "lines_changed")
    self:evaluate()
  end
end

---Disables a line. The inputs of a batch under way are lost.
---@param id LineId
function Producer:remove_line(id)
  local run = self:run(self:line(id))
  if run.timer then
    world:cancel(run.timer)
  end
  run.status, run.timer, run.left = "none", nil, nil
  world:call(self.entity, "lines_changed")
end

---Of the lines that list levels, runs just those that list this one.
---@param level string|integer
function Producer:set_level(level)
  for _, line in ipairs(self.lines) do
    if lists.contains(line.level, level) then
      self:add_line(line.id)
    elseif #line.level > 0 and self:run(line).status ~= "none" then
      self:remove_line(line.id)
    end
  end
end

function Producer:pause()
  self.paused = true
  for _, run in pairs(self.runs) do
    if run.timer then
      run.left, run.timer = world:cancel(run.timer), nil
    end
  end
end

function Producer:resume()
  self.paused = false
  for id, run in pairs(self.runs) do
    if run.left then
      run.timer, run.left = world:after(run.left, self.entity, "batch_due", id), nil
    end
  end
  self:evaluate()
end

---@param id LineId
---@return string
function Producer:line_status(id)
  local run = self.runs[id]
  local status = run and run.status or "none"
  return self.paused and status ~= "none" and status ~= "done" and "paused" or status
end

---The highest status among its lines.
---@return string
function Producer:status()
  local rank = 1
  for _, line in ipairs(self.lines) do
    if line.changes_animation then
      rank = math.max(rank, RANK[self:line_status(line.id)])
    end
  end
  return STATUSES[rank]
end

---@return table<Good, true> goods What its enabled lines consume.
function Producer:inputs()
  local goods = {}
  for _, line in ipairs(self.lines) do
    local status = self:line_status(line.id)
    if status ~= "none" and status ~= "done" then
      for _, flow in ipairs(line.consumes) do
        goods[flow.good] = true
      end
    end
  end
  return goods
end

local START_FINISHED = tm.bool { doc = "Whether each line gives one free batch at creation." }
local IS_MINE_FOR = tm.template { doc = "The deposit it is built on. A mine pauses when its input runs out." }

tm.component("Producer", {
  doc = "Turns goods in its storage into others. It runs on timers, so waiting costs nothing.",
  requires = { "Storage" },
  input = { productionlines = lines.written, start_finished = START_FINISHED, is_mine_for = IS_MINE_FOR },
  construct = function(data)
    local kept, line_for = lines.read(data.productionlines)
    return {
      lines = kept,
      line_for = line_for,
      start_finished = data.start_finished,
      is_mine_for = data.is_mine_for,
    }
  end,
  config = {
    lines = lines.kept,
    line_for = tm.map(tm.key(), tm.key(), { doc = "For each good that it makes, the first line that does." }),
    start_finished = START_FINISHED,
    is_mine_for = IS_MINE_FOR,
  },
  state = {
    runs = tm.map(
      tm.key(),
      tm.record {
        status = tm.enum(STATUSES),
        since = tm.int(),
        once = false,
        timer = tm.optional(tm.number()),
        left = tm.optional(tm.int()),
      },
      { doc = "How far each line has got." }
    ),
    batches = tm.int { doc = "How many batches it has finished." },
    paused = tm.bool { doc = "Set by `pause` and `resume`." },
  },
  methods = Producer,
  ---@param self Producer
  init = function(self)
    for _, line in ipairs(self.lines) do
      if self.start_finished and self:starts_with(line) then
        -- Lines must not start until every free batch is in.
        self.paused = true
        world:get(self.entity, "Storage"):create_all(line.produces)
      end
    end
    self.paused = false
    self:evaluate()
  end,
  remove = Producer.pause,
  on = {
    ---@param self Producer
    storage_changed = function(self)
      self:evaluate()
    end,
    ---@param self Producer
    ---@param id LineId
    batch_due = function(self, id)
      local line, run = find_line(self, id), self.runs[id]
      run.timer = nil
      if line then
        self:finish(line, run)
      else
        self.runs[id] = nil -- A hot reload took the line away.
      end
    end,
  },
})

return Producer
