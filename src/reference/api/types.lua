---@meta _
-- # Types
-- The types of fields, properties and the arguments of commands.

---@class tidemill
local tm = {}

---Any number but NaN.
---@param options? tm.NumberOptions
---@return tm.Type
function tm.number(options) end

---A whole number.
---@param options? tm.NumberOptions
---@return tm.Type
function tm.int(options) end

---True or false.
---@param options? tm.Options
---@return tm.Type
function tm.bool(options) end

---A string.
---@param options? tm.Options
---@return tm.Type
function tm.text(options) end

---An integer or a string.
---@param options? tm.Options
---@return tm.Type
function tm.key(options) end

---An entity's id, or nil.
---@param options? tm.Options
---@return tm.Type
function tm.entity(options) end

---The id of a template that exists, or nil.
---@param options? tm.Options
---@return tm.Type
function tm.template(options) end

---Plain data: nil, booleans, numbers, strings, and tables of them.
---@param options? tm.Options
---@return tm.Type
function tm.any(options) end

---One of these strings or integers. The first is the default.
---@param values tm.Key[]
---@param options? tm.Options
---@return tm.Type
function tm.enum(values, options) end

---A sequence without holes.
---@param item tm.Field
---@param options? tm.Options
---@return tm.Type
function tm.list(item, options) end

---A table whose keys are not tables.
---@param key tm.Field
---@param value tm.Field
---@param options? tm.Options
---@return tm.Type
function tm.map(key, value, options) end

---A table with just these fields.
---@param fields table<string, tm.Field>
---@param options? tm.Options
---@return tm.Type
function tm.record(fields, options) end

---That type, or nil.
---@param type tm.Field
---@param options? tm.Options
---@return tm.Type
function tm.optional(type, options) end

---What the functions above return.
---@class tm.Type

---A type, or a bare default that stands for `number`, `bool` or `text`.
---@alias tm.Field tm.Type|number|boolean|string

---@class tm.Options
---@field default? any
---@field doc? string # Shown by editors and on reference pages.
---@field required? boolean # Leaving the value out is an error.

---@class tm.NumberOptions: tm.Options
---@field min? number # Inclusive.
---@field max? number # Inclusive.
