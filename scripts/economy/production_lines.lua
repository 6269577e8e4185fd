-- Production lines as YAML writes them, and as a Producer keeps them.
local tm = require "tidemill"

---@alias LineId string|integer

---@class Flow
---@field good Good
---@field amount integer Negative for an input.

---@class Line
---@field id LineId
---@field consumes Flow[]
---@field produces Flow[]
---@field time number
---@field enabled_by_default boolean
---@field changes_animation boolean
---@field level (string|integer)[]

local function line_type(flow, id)
  return tm.record {
    id = id,
    consumes = tm.list(flow, { doc = "Goods taken when a batch starts, with negative amounts." }),
    produces = tm.list(flow, { doc = "Goods added when a batch ends." }),
    time = tm.number { default = 1, min = 0, doc = "Seconds for one batch." },
    enabled_by_default = tm.bool { default = true, doc = "If false, the line waits for `add_line`." },
    changes_animation = tm.bool { default = true, doc = "If false, `status` ignores the line." },
    level = tm.list(tm.key(), { doc = "The levels at which `set_level` runs the line." }),
  }
end

---@param id LineId
---@param line table
---@param side "consumes"|"produces"
---@return Flow[]
local function read_flows(id, line, side)
  local sign = side == "consumes" and -1 or 1
  local flows, by_good = {}, {}
  for position, pair in ipairs(line[side]) do
    local good, amount = pair[1], pair[2]
    if #pair ~= 2 or type(amount) ~= "number" or amount * sign < 0 then
      local message = "line %s: item %d of `%s` must be a good and a %s amount, such as [%s, %d]"
      error(
        message:format(id, position, side, sign < 0 and "negative" or "positive", good or "clay", sign),
        0
      )
    end
    if not by_good[good] then
      by_good[good] = { good = good, amount = 0 }
      table.insert(flows, by_good[good])
    end
    by_good[good].amount = by_good[good].amount + amount
  end
  return flows
end

local lines = {
  written = tm.map(tm.key(), line_type(tm.list(tm.key())), { doc = "The production lines, by id." }),
  kept = tm.list(
    line_type(tm.record { good = tm.key(), amount = tm.int() }, tm.key()),
    { doc = "The production lines, in the order of their ids." }
  ),
}

---@param written table<LineId, table>
---@return Line[]
---@return table<Good, LineId> line_for
function lines.read(written)
  local kept, line_for = {}, {}
  for id, line in pairs(written) do
    line.id = id
    line.consumes = read_flows(id, line, "consumes")
    line.produces = read_flows(id, line, "produces")
    table.insert(kept, line)
    for _, flow in ipairs(line.produces) do
      line_for[flow.good] = line_for[flow.good] or id
    end
  end
  return kept, line_for
end

---A batch takes at least a tick, or a line without inputs would never let the tick end.
---@param line Line
---@return integer
function lines.ticks(line)
  return math.max(1, tm.ticks(line.time))
end

return lines
