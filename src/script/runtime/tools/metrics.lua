-- `tm.metric`. The figures go to whoever listens, and are not part of the world.

local errors = require "errors"
local native = require "native"

local signals = native.signals

local metrics = {}

---@type fun(name: string, number: number, seat: number?, tick: number)?
local listener

---@param name string
---@param number number
---@param seat integer?
function metrics.record(name, number, seat)
  errors.expect(type(name) == "string", "the name for tm.metric", "text", name)
  errors.expect(type(number) == "number" and number == number, "the value for tm.metric", "a number", number)
  errors.expect(seat == nil or type(seat) == "number", "the seat for tm.metric", "a number", seat)
  if listener and signals.depth == 0 then
    listener(name, number, seat, signals.tick)
  end
end

function metrics.listen(new)
  listener = new
end

return metrics
