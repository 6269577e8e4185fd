local tm = require "tidemill"
local Producer = require "economy.producer"

---@class QueueProducer: Producer
local QueueProducer = {}

function QueueProducer.starts_with()
  return false
end

---Orders one batch of a line, after those already ordered.
---@param id LineId
function QueueProducer:enqueue(id)
  table.insert(self.queue, self:line(id).id)
  if #self.queue == 1 then
    self:add_line(id, true)
  end
end

---Drops the order under way, refunding nothing, and starts the next.
function QueueProducer:next_order()
  local id = table.remove(self.queue, 1)
  if id then
    self:remove_line(id)
  end
  if self.queue[1] then
    self:add_line(self.queue[1], true)
  end
end

---@param line Line
---@param run Run
function QueueProducer:finish(line, run)
  Producer.finish(self, line, run)
  self:next_order()
end

tm.component("QueueProducer", {
  doc = "A producer that makes only what is ordered, one batch at a time.",
  extends = "Producer",
  state = { queue = tm.list(tm.key(), { doc = "The ordered lines; the first is under way." }) },
  methods = QueueProducer,
})

return QueueProducer
