-- Compiles the kernel's loops over scripts' code while they are idle.
--
-- A loop's first trace gives up at any inner loop, even one with nothing to visit, and in the end the whole loop is
-- left to the interpreter. The traces that branch off later have no such rule. So the first is made an empty one.

local IDLE_TURNS = 300

local priming = {}

---@type function[]
local loops = {}

---@param loop fun(work: false, turns: integer) Given `false`, it does nothing on each turn.
function priming.add(loop)
  loops[#loops + 1] = loop
  loop(false, IDLE_TURNS)
end

---Throws all compiled code away.
function priming.flush()
  jit.flush()
  for _, loop in ipairs(loops) do
    loop(false, IDLE_TURNS)
  end
end

return priming
