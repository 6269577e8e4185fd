-- Tells the journal who is running, and which lists and maps they have. `signals.causes` is 0 while nothing is
-- recorded: without a journal, and in a trial.

local errors = require "errors"
local host = require "host"
local native = require "native"

local kernel, signals, work = native.kernel, native.signals, host.journal_work
local enter, leave = native.bind "journal_enter", native.bind "journal_leave"
local lend, part = native.bind "journal_lend", native.bind "journal_part"

local journal = {}

---Whatever the journal is told may leave it with values to read, which a call through the FFI cannot do.
local function finish_jobs()
  if signals.jobs ~= 0 then
    work()
  end
end
journal.finish_jobs = finish_jobs

---Makes the task the cause of what follows, unless it names none.
---@param task { cause: string?, is_reactive: boolean? }
---@param e tm.Entity The one that it works for, or 0.
---@return integer depth For `journal.leave`.
function journal.enter(task, e)
  local depth = signals.causes
  if depth ~= 0 and task.cause then
    enter(kernel, task.cause, #task.cause, task.is_reactive or false, e)
    finish_jobs()
  end
  return depth
end

---@param depth integer
function journal.leave(depth)
  if depth ~= 0 and signals.causes > depth then
    leave(kernel, depth)
    finish_jobs()
  end
end

---Comes before a script is given the table in a cell.
---@param slot integer
---@param component integer
---@param cell integer
function journal.lend(slot, component, cell)
  lend(kernel, slot, component, cell)
  finish_jobs()
end

---Comes before the entity is despawned or loses a component.
---@param e tm.Entity
function journal.part(e)
  if signals.causes ~= 0 then
    part(kernel, e)
    finish_jobs()
  end
end

---@param name string
---@param data any
---@param e tm.Entity Or 0.
function journal.log(name, data, e)
  if signals.causes ~= 0 then
    host.journal_log(name, data, e)
  end
end

---Records a command as accepted or, given a reason, as refused. A known command is then the cause of what follows.
---@param command kernel.Command?
---@param seat any
---@param name any
---@param args any
---@param reason string?
---@return integer depth For `journal.leave`.
function journal.command(command, seat, name, args, reason)
  local depth = signals.causes
  if depth ~= 0 then
    journal.enter(command or {}, 0)
    host.journal_command(seat, name, args, reason)
  end
  return depth
end

---@param components kernel.Component[]
function journal.link(components)
  for _, component in ipairs(components) do
    if component.log then
      local mistake, help = host.set_log_text(component.id, component.log)
      if mistake then
        errors.report(component.site, mistake, { help = help, word = "log" })
      end
    end
  end
end

return journal
