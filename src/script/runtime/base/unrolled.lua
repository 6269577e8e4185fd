-- A walk over a table whose first steps are written out. A loop would end its caller's trace, and the tables that
-- scripts hand to the kernel seldom have more than a few entries.

local next = next

local unrolled = {}

---Whether `test(key, value, a, b)` holds for every entry, in no particular order.
---@param t table
---@param test fun(key: any, value: any, a: any, b: any): any
---@return boolean
function unrolled.all(t, test, a, b)
  local key, value = next(t)
  if key == nil or not test(key, value, a, b) then
    return key == nil
  end
  key, value = next(t, key)
  if key == nil or not test(key, value, a, b) then
    return key == nil
  end
  key, value = next(t, key)
  if key == nil or not test(key, value, a, b) then
    return key == nil
  end
  if next(t, key) == nil then
    return true
  end
  for later_key, later_value in next, t, key do
    if not test(later_key, later_value, a, b) then
      return false
    end
  end
  return true
end

---A test for `all`.
---@param key any
---@param known table
---@return any
function unrolled.is_key_of(key, _, known)
  return known[key]
end

return unrolled
