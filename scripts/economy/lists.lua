local lists = {}

---Takes the first `item` out of `list`, if it is there.
---@generic T
---@param list T[]
---@param item T
function lists.remove(list, item)
  for i = 1, #list do
    if list[i] == item then
      table.remove(list, i)
      return
    end
  end
end

---@generic T
---@param list T[]
---@param item T
---@return boolean
function lists.contains(list, item)
  for i = 1, #list do
    if list[i] == item then
      return true
    end
  end
  return false
end

---@generic T
---@param list T[] Not empty.
---@return T
function lists.pick(list)
  return list[math.random(#list)]
end

return lists
