local tm = require "tidemill"
local owned = require "economy.owned"
local places = require "economy.places"
local world = tm.world

local MAX_RADIUS = 40
local NOTHING = {}

---A good that the building wants, and where it can be had, nearest first.
---@class Want
---@field good Good
---@field sources tm.Entity[]
---@field distances number[]

---@class Collecting: tm.View
local Collecting = {}

---@param e tm.Entity
---@return table<Good, number> prices Empty unless `e` is a storage building.
local function goods_in_trade(e)
  local post = world:get(e, "Storage").shared and owned.settlement(e, "TradePost")
  return post and post.prices or NOTHING
end

---@param self Collecting
---@return Want[]
local function list_wants(self)
  local producer = world:get(self.entity, "Producer")
  local goods = producer and producer:inputs() or {}
  for good in pairs(goods_in_trade(self.entity)) do
    goods[good] = true
  end
  local wants = {}
  for good in pairs(goods) do
    table.insert(wants, { good = good, sources = {}, distances = {} })
  end
  return wants
end

---Another faction's goods are not for the taking, and neither are those that `home` has already.
---@param home tm.Entity
---@param source tm.Entity
---@return boolean
local function may_take_from(home, source)
  local faction = owned.faction(source)
  return (not faction or faction == owned.faction(home))
    and world:get(source, "Storage"):holder() ~= world:get(home, "Storage"):holder()
end

---@param want Want
---@param source tm.Entity
---@param distance number
local function add_source(want, source, distance)
  local at = #want.sources + 1
  while at > 1 and want.distances[at - 1] > distance do
    at = at - 1
  end
  table.insert(want.sources, at, source)
  table.insert(want.distances, at, distance)
end

---Notes `source` under each wanted good that it offers.
---@param self Collecting
---@param source tm.Entity
local function consider(self, source)
  local producer, in_trade = world:get(source, "Producer"), goods_in_trade(source)
  local made, wants = producer and producer.line_for or NOTHING, self.wants
  for i = 1, #wants do
    local want = wants[i]
    if (made[want.good] or in_trade[want.good]) and may_take_from(self.entity, source) then
      add_source(want, source, places.distance(self.entity, source))
    end
  end
end

---Sends out the collectors that were waiting for room or for a source.
---@param self Collecting
local function wake(self)
  if self.has_sleepers then
    self.has_sleepers = false
    for _, unit in ipairs(self.units) do
      world:call(unit, "work_at_home")
    end
  end
end

---How far its collectors go.
---@return number
function Collecting:reach()
  local template = world:template(self.entity)
  -- `radius` is a property only where a game declares it.
  local properties = template and tm.templates[template] --[[@as table?]]
  return math.min(MAX_RADIUS, self.radius or properties and properties.radius or 0)
end

---What it wants and who has it. The list is kept up to date, so that a search need not look around.
---@return Want[]
function Collecting:survey()
  if not self.surveyed then
    local position = world:get(self.entity, "Position")
    self.surveyed, self.wants = true, list_wants(self)
    for _, source in ipairs(world:within(position.x, position.y, self:reach(), "Storage")) do
      consider(self, source)
    end
  end
  return self.wants
end

tm.component("Collecting", {
  doc = "Keeps collectors, which fetch what its lines consume, or for a storage building all goods in trade.",
  requires = { "Storage" },
  config = {
    collectors = tm.map(tm.template(), tm.int { min = 0 }, { doc = "How many of each unit it keeps." }),
    radius = tm.optional(tm.number {
      min = 0,
      max = MAX_RADIUS,
      doc = "How far they go. If left out, the template's property `radius`, where a mod declares one.",
    }),
  },
  state = {
    units = tm.list(tm.entity(), { doc = "Its collectors." }),
    wants = tm.list(
      tm.record { good = tm.key(), sources = tm.list(tm.entity()), distances = tm.list(tm.number()) },
      { doc = "Each good it wants, and who offers it." }
    ),
    surveyed = tm.bool { doc = "Whether `wants` is up to date." },
    has_sleepers = tm.bool { doc = "Whether a collector is waiting for room or for a source." },
  },
  methods = Collecting,
  on = {
    storage_changed = wake,
    ---@param self Collecting
    lines_changed = function(self)
      self.surveyed = false
      wake(self)
    end,
  },
})

---@param home tm.Entity
---@param template string|integer
---@return tm.Entity
local function hire(home, template)
  local unit = places.spawn_beside(home, template)
  for _, name in ipairs { "Storage", "Walker", "Collector" } do
    if not world:has(unit, name) then
      world:add(unit, name)
    end
  end
  world:get(unit, "Collector").home = home
  return unit
end

tm.system("keep_collectors", {
  query = { "Collecting", "Position", "Owned" },
  ---@param collecting Collecting
  ---@param e tm.Entity
  enter = function(collecting, _, _, e)
    for template, count in pairs(collecting.collectors) do
      for _ = 1, count do
        table.insert(collecting.units, hire(e, template))
      end
    end
  end,
  ---@param collecting Collecting
  exit = function(collecting)
    for _, unit in ipairs(collecting.units) do
      world:despawn(unit)
    end
    collecting.units, collecting.surveyed = {}, false
  end,
})

tm.system("announce_sources", {
  query = { "Storage", "Position" },
  ---@param storage Storage
  ---@param e tm.Entity
  enter = function(storage, position, e)
    if not (storage.shared or world:has(e, "Producer")) or world:count("Collecting") == 0 then
      return
    end
    for _, home in ipairs(world:within(position.x, position.y, MAX_RADIUS, "Collecting")) do
      local collecting = world:get(home, "Collecting")
      if collecting.surveyed and places.distance(home, e) <= collecting:reach() then
        consider(collecting, e)
        wake(collecting)
      end
    end
  end,
})
