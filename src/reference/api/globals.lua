---@meta _
-- # Beyond Lua 5.1
-- [sandbox.md](sandbox.md) lists all globals.

---Returns `tidemill`, or the value of a script: `wolves.pack` is `scripts/pack.lua` in the mod `wolves`.
---@param name string
---@return unknown
function require(name) end

---The length of a table or a string, without `__len`.
---@param value table|string
---@return integer
function rawlen(value) end

---An empty table with room for this many items and other keys.
---@param items integer
---@param keys integer
---@return table
function table.new(items, keys) end

---Empties a table, and keeps its room.
---@param t table
function table.clear(t) end

---A list of the arguments, with their count in `n`.
---@param ... any
---@return table
function table.pack(...) end

---The same as `unpack`.
---@param list table
---@param first? integer
---@param last? integer
---@return any ...
function table.unpack(list, first, last) end
