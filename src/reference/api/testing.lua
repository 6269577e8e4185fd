---@meta _
-- # Tests
-- See [scripting.md](scripting.md#tests).

---@class tidemill
local tm = {}

---Declares a test, which gets an empty world at tick 0.
---@param name string
---@param fn fun(t: tm.Test)
function tm.test(name, fn) end

---@class tm.Test
local t = {}

---Delivers what is queued, then runs ticks.
---@param count? integer # Default: 1.
function t.step(count) end

---Runs one system and its events, within the current tick.
---@param system string
function t.run(system) end

---Runs the setup functions.
function t.setup() end

---Spawns a scenario.
---@param name string
function t.scenario(name) end

---Sets the number of seats. Call it before `t.setup`.
---@param count integer
function t.seats(count) end

---The move that an engine would make.
---@param engine string
---@param seat integer
---@param nodes? integer # Its budget.
---@return tm.Move?
function t.think(engine, seat, nodes) end

---Fails unless the two are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
---@param label? any # Leads the message.
function t.equal(actual, expected, label) end

---Fails unless two numbers differ by at most `margin`.
---@param actual number
---@param expected number
---@param margin? number # Default: 1e-9.
function t.near(actual, expected, margin) end

---Fails unless `fn` raises an error.
---@param fn function
---@param text? string # What the error must contain.
function t.fails(fn, text) end
