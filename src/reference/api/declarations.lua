---@meta _
-- # Declarations
-- These work only while scripts load.

---@class tidemill
local tm = {}

---Declares a component. A name can be declared once.
---@param name string
---@param spec? tm.ComponentSpec
function tm.component(name, spec) end

---Declares a component that has one instance and no entity.
---@param name string
---@param spec? tm.ResourceSpec
function tm.resource(name, spec) end

---Declares a system. Systems run in the order of declaration, unless `before` or `after` says otherwise.
---@param name string
---@param spec tm.SystemSpec
function tm.system(name, spec) end

---Declares a top-level key of templates, which scripts read from `tm.templates`.
---@param name string
---@param type tm.Field
function tm.property(name, type) end

---Runs a function once at the end of loading, to derive file-level data from `tm.templates`. It cannot use the world.
---@param fn fun()
function tm.ready(fn) end

---Runs a function at tick 0 of a new game, before the scenario.
---@param fn fun()
function tm.setup(fn) end

---Listens for an event from `world:emit`, or for a timer that has no entity.
---@param name string
---@param fn fun(data: any)
function tm.on(name, fn) end

---Edits the declaration of a component or a resource, once all scripts have run.
---@param name string
---@param edit fun(spec: tm.ComponentSpec)
function tm.patch_component(name, edit) end

---Edits the declaration of a system, once all scripts have run.
---@param name string
---@param edit fun(spec: tm.SystemSpec)
function tm.patch_system(name, edit) end

---A list of names, or one.
---@alias tm.Names string[]|string

---@class tm.ResourceSpec
---@field doc? string
---@field config? table<string, tm.Field> # Read-only fields, which follow the files.
---@field state? table<string, tm.Field> # Fields that change during play, and are saved.
---@field methods? table # Functions by name, called as `view:name(...)`.
---@field on? table<string, fun(self: any, data: any)> # Handlers by the name of their event.
---@field init? fun(self: any) # Runs when it is added, or for a resource when a game starts. Never on load.
---@field log? string # How the [journal](journal.md) shows it, as in `"{hp}/{most}"`.
---@field version? integer # Raise it when older saves need `migrate`. Default: 1.
---@field migrate? fun(data: table, version: integer): table # Converts a row that was saved with a lower version.

---@class tm.ComponentSpec: tm.ResourceSpec
---@field requires? tm.Names # Components that the entity must have too. They are initialised first.
---@field extends? string # Makes it a variant of that component.
---@field input? tm.Type|table<string, tm.Field> # The data that `construct` takes.
---@field construct? fun(data: any): table # Turns the data of a template or an override into fields.
---@field remove? fun(self: any) # Runs before it is removed or its entity despawns.

---@class tm.SystemSpec
---@field doc? string
---@field query? tm.Names # The components that an entity must have.
---@field without? tm.Names # The components that it must lack.
---@field changed? tm.Names # Visit only entities in which one of these was assigned or touched since the last run.
---@field before? tm.Names # Systems that must run later.
---@field after? tm.Names # Systems that must run earlier.
---@field interval? integer # Run only on ticks that are a multiple of this.
---@field enabled? boolean # `false` turns it off.
---@field pre? fun() # Runs before the visits.
---@field each? function # Gets a view for each name in `query`, then the entity.
---@field post? fun() # Runs after the visits.
---@field enter? function # Runs when an entity starts to match, with the arguments of `each`.
---@field exit? function # Runs when an entity stops matching, while its data can still be read.
