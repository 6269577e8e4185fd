-- A stable sort. It is in Lua so that the JIT compiles it with its comparison and the time limit reaches it.

local new_table = require "table.new"

local floor, min = math.floor, math.min

local RUN = 12

---@param list any[]
---@param first integer
---@param last integer
---@param less fun(a: any, b: any): any
local function insertion_sort(list, first, last, less)
  for next_index = first + 1, last do
    local item = list[next_index]
    for index = next_index, first + 1, -1 do
      if not less(item, list[index - 1]) then
        break
      end
      list[index], list[index - 1] = list[index - 1], item
    end
  end
end

---Merges the sorted runs `first..middle` and `middle + 1..last`.
---@param list any[]
---@param spare any[]
---@param first integer
---@param middle integer
---@param last integer
---@param less fun(a: any, b: any): any
local function merge(list, spare, first, middle, last, less)
  local count = middle - first + 1
  for index = 1, count do
    spare[index] = list[first + index - 1]
  end
  local left, right = 1, middle + 1
  for index = first, last do
    if left > count then
      return
    elseif right <= last and less(list[right], spare[left]) then
      list[index], right = list[right], right + 1
    else
      list[index], left = spare[left], left + 1
    end
  end
end

---@param list any[]
---@param less fun(a: any, b: any): any
return function(list, less)
  local count = #list
  if count <= RUN then
    insertion_sort(list, 1, count, less)
    return
  end
  for first = 1, count, RUN do
    insertion_sort(list, first, min(first + RUN - 1, count), less)
  end
  local spare = new_table(floor(count / 2), 0)
  local width = RUN
  while width < count do
    for first = 1, count - width, 2 * width do
      local middle = first + width - 1
      if less(list[middle + 1], list[middle]) then
        merge(list, spare, first, middle, min(middle + width, count), less)
      end
    end
    width = 2 * width
  end
end
