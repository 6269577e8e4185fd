---@meta _
-- # Games
-- See [games.md](games.md).

---@class tidemill
local tm = {}

---@class tm.World
local world = {}

---Declares the seats, phases and turns of the game.
---@param spec tm.GameSpec
function tm.game(spec) end

---Declares a command, which is the only way for a player to change the world.
---@param name string
---@param spec tm.CommandSpec
function tm.command(name, spec) end

---Declares a computer player.
---@param name string
---@param spec tm.EngineSpec
function tm.engine(name, spec) end

---Edits the declaration of the game, once all scripts have run.
---@param edit fun(spec: tm.GameSpec)
function tm.patch_game(edit) end

---Edits the declaration of a command, once all scripts have run.
---@param name string
---@param edit fun(spec: tm.CommandSpec)
function tm.patch_command(name, edit) end

---Edits the declaration of an engine, once all scripts have run.
---@param name string
---@param edit fun(spec: tm.EngineSpec)
function tm.patch_engine(name, edit) end

---Declares something that must hold after every tick. Smoke runs and `--strict` check it.
---@param name string
---@param fn fun(): boolean, string? # Returns true, or false and a reason.
---@param options? tm.InvariantSpec
function tm.invariant(name, fn, options) end

---Applies a command and delivers its events, or refuses it and changes nothing.
---@param seat integer
---@param name string
---@param args? table
---@return boolean
---@return string? # Why it was refused.
function world:command(seat, name, args) end

---How many seats this game has. They count from 1.
---@return integer
function world:seats() end

---The seat to move; nil in real time, and once the game is over.
---@return integer?
function world:turn() end

---The moves that the game lists for a seat; none out of turn.
---@param seat integer
---@return tm.Move[]
function world:moves(seat) end

---The current phase.
---@return string?
function world:phase() end

---Goes to a phase that the current one leads to.
---@param phase string
function world:set_phase(phase) end

---Ends the game. The first result stands.
---@param result? { winners?: integer[], scores?: number[], reason?: string }
function world:finish(result) end

---The result, once the game is over.
---@return tm.Result?
function world:result() end

---@class tm.GameSpec
---@field seats? { min: integer, max?: integer } # Default: one.
---@field start? string # The first phase.
---@field phases? table<string, string[]> # The phases that each may lead to.
---@field turn? fun(): integer? # The seat to move. Without it the game runs in real time.
---@field moves? fun(seat: integer): tm.Move[] # The seat's legal moves.
---@field text? fun(seat: integer?): string # The board, as the human in `seat` sees it in a terminal. At the end of a run there is no seat.
---@field parse? fun(seat: integer, line: string): tm.Move?, string? # The move that a human typed, or nil and a reason.
---@field aborted? fun() # May call `world:finish` to score a game that was cut short.
---@field transcript? fun(info: { players: string[], termination: string }): string # The game in a notation of its own.

---@class tm.CommandSpec
---@field doc? string
---@field phases? tm.Names # Where it may be played. Default: in all.
---@field args? table<string, tm.Field> # One without a default is required, unless it is optional.
---@field check? fun(seat: integer, args: table): boolean?, string? # Returns true, or false and a reason. It cannot change the world.
---@field apply? fun(seat: integer, args: table)

---@class tm.EngineSpec
---@field doc? string
---@field interval? integer # In real time, it thinks on ticks that are a multiple of this.
---@field think fun(seat: integer, memory: table, budget: tm.Budget): tm.Move? # It can change the world only inside `world:try`. `memory` is saved.

---@class tm.InvariantSpec
---@field interval? integer # Check it only on ticks that are a multiple of this.

---@class tm.Move
---@field command string
---@field args? table

---@class tm.Result
---@field winners integer[]
---@field scores number[] # By seat.
---@field reason string

---What an engine may spend on one move.
---@class tm.Budget
---@field nodes number
local budget = {}

---Whether the search must stop: its nodes or its time are used up, or the player was stopped.
---@param nodes number # How many it has searched.
---@return boolean
function budget:exhausted(nodes) end

---Tells spectators how far the search has come.
---@param depth number
---@param nodes number
function budget:report(depth, nodes) end
