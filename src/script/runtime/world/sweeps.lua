-- The faster loop for an `each` that only reads and assigns the fields of its own entity. Nothing can tell in
-- which order such visits come, or keep a view, so they go straight down the columns with views that are the
-- rows' addresses. The world is closed meanwhile, so no row can move even if the function was misjudged.

local generate = require "generate"
local native = require "native"
local running = require "running"

-- The loop takes two outer locals for each component, and a function can have sixty.
local MOST_COMPONENTS = 24

local sweeps = {}

local VISIT = [=[
    now.row = tobit(row + $ahead)
    each($views, (id_of(directory.slots[slots[row + $ahead]].key)))
]=]

-- A loop's own counter is a double, as narrowing is off, and adding to it takes as long as a short visit. So straight
-- code takes four rows a turn. Code that branches leaves its trace often, and finds its next row soonest in memory.
local TEMPLATE = [=[
local function visit(slots, count)
  local columns = directory.slots[slots[0]].columns
  $locals
  now.slots = slots
  local next_row = 0
  for _ = 4, $has_branches and 0 or count, 4 do
    local row = tobit(next_row)
    $four_visits
    next_row = tobit(row + 4)
  end
  now.row = next_row - 1
  for _ = next_row + 1, count do
    local row = tobit(now.row + 1)
    $one_visit
  end
end

return function()
  if $is_barred then return false end
  now.closed = SWEEPING
  for position = 0, chunk_count(kernel, $query) - 1 do
    local count = chunk_len(kernel, $query, position)
    if count > 0 then visit(chunk_slots(kernel, $query, position), count) end
  end
  now.closed = 0
  return true
end]=]

---@param component kernel.Component
---@param writes table<string, boolean>
---@return boolean
local function is_written(component, writes)
  for name in next, writes do
    if component.state[name] then
      return true
    end
  end
  return false
end

---@param assumptions kernel.Assumption[]
---@return boolean
local function all_hold(assumptions)
  for _, assumed in ipairs(assumptions) do
    if not rawequal(rawget(assumed.holder, assumed.key), assumed.value) then
      return false
    end
  end
  return true
end

---A function that sweeps and returns true, or returns false when writes must be announced one by one or a table
---that `each` reads has changed.
---@param query kernel.Query
---@param each function?
---@param findings kernel.Findings
---@return (fun(): boolean)?
function sweeps.plan(query, each, findings)
  if
    not each
    or #query.with == 0
    or #query.with > MOST_COMPONENTS
    or not findings.is_pure
    or findings.has_loops
  then
    return nil
  end
  local writes = findings.writes
  local names = { each = each, now = running.now, SWEEPING = running.SWEEPING }
  names.chunk_len, names.chunk_slots = native.bind "chunk_len", native.bind "chunk_slots"
  names.chunk_count = native.bind "chunk_count"
  local locals, views, bars = {}, {}, { "signals.watched ~= 0" }
  if #findings.assumptions > 0 then
    names.all_hold, names.assumptions = all_hold, findings.assumptions
    bars[#bars + 1] = "not all_hold(assumptions)"
  end
  for position, component in ipairs(query.with) do
    if #component.variants > 1 or component.is_watched and is_written(component, writes) then
      return nil
    elseif is_written(component, writes) then
      bars[#bars + 1] = ("signals.%s ~= 0"):format(component.write_signal)
    end
    names["Row" .. position], names["View" .. position] = component.Row, component.RowView
    locals[position] = ("local column%d = cast(Row%d, columns[%d])"):format(position, position, component.id)
    views[position] = ("cast(View%d, column%d + row + $ahead)"):format(position, position)
  end
  local visit, visits = generate.expand(VISIT, { views = table.concat(views, ", ") }), {}
  for position = 1, 4 do
    visits[position] = generate.expand(visit, { ahead = position - 1 })
  end
  local source = generate.expand(TEMPLATE, {
    query = query.id,
    locals = table.concat(locals, "\n"),
    one_visit = visits[1],
    four_visits = table.concat(visits),
    has_branches = tostring(findings.has_branches),
    is_barred = table.concat(bars, " or "),
  })
  return (generate.run(source, names))
end

return sweeps
