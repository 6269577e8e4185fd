local tm = require "tidemill"
local places = require "economy.places"
local routes = require "economy.routes"
local world = tm.world

local WORK_SECONDS = 1
local REST_SECONDS = 2
-- A known way is looked for again after this long, in case a road has been built since.
local ROUTE_SECONDS = 300
local NO_ROUTE_SECONDS = 20
-- To a collector that prefers full sources, a full one seems this many cells nearer than an empty one.
local PULL_OF_FULL_SOURCE = 100

---@class Way
---@field there string? Absent if the source cannot be reached.
---@field back string?
---@field expires integer

---@param tally table<Good, integer>
---@param good Good
---@param delta integer
local function add_to(tally, good, delta)
  local sum = (tally[good] or 0) + delta
  tally[good] = sum > 0 and sum or nil
end

---@param self Collector
local function release_source(self)
  local storage = world:get(self.claimed_from, "Storage")
  if storage then
    add_to(storage.outgoing, self.good, -self.claim)
  end
  self.claimed_from = nil
end

---@param self Collector
local function release_claim(self)
  release_source(self)
  local storage = world:get(self.promised_to, "Storage")
  if storage then
    add_to(storage.incoming, self.good, -self.claim)
  end
  self.promised_to, self.claim = nil, 0
end

---Ways start at the door where the collector waits, so a new door makes them useless.
---@param self Collector
---@return boolean found
local function go_to_door(self)
  local position = world:get(self.entity, "Position")
  local x, y = position.x, position.y
  local found = places.put_at_door(self.entity, self.home)
  if position.x ~= x or position.y ~= y then
    self.ways = {}
  end
  return found
end

---@param self Collector
---@param source tm.Entity
---@return Way
local function way_to(self, source)
  local way = self.ways[source]
  if not way or way.expires <= world:tick() then
    local there = world:get(self.entity, "Walker"):route_beside(source)
    local expires = world:tick() + tm.ticks(there and ROUTE_SECONDS or NO_ROUTE_SECONDS)
    way = { there = there, back = there and routes.reverse(there), expires = expires }
    self.ways[source] = way
  end
  return way
end

---@param holder Storage
---@param good Good
---@return integer
local function unclaimed(holder, good)
  return (holder.stock[good] or 0) - (holder.outgoing[good] or 0)
end

---@param store Storage
---@param good Good
---@return number
local function unpromised_room(store, good)
  return store:room(good) - (store.incoming[good] or 0)
end

---From 0 to 1.
---@param held integer
---@param room number
---@return number
local function fullness(held, room)
  return held > 0 and held / (held + room) or 0
end

---The best source of one good.
---@param self Collector
---@param want Want
---@param store Storage
---@param to_beat number The rank of the best source so far; lower is better.
---@return tm.Entity? source
---@return number rank
local function best_source(self, want, store, to_beat)
  local good, sources, prefers = want.good, want.sources, self.prefers
  local best
  for i = 1, #sources do
    local rank = want.distances[i]
    if prefers == "nearest" and rank > to_beat then
      break
    end
    local storage = world:get(sources[i], "Storage")
    local holder = storage and storage:holder()
    local free = holder and unclaimed(holder, good) or 0
    if holder and free > 0 then
      if prefers == "random" then
        rank = math.random()
      elseif prefers == "fullest" then
        -- Home counts too, or busy carts would top up what is plentiful and never fetch what has run out.
        local at_home = fullness(store:amount(good), store:room(good))
        rank = rank - PULL_OF_FULL_SOURCE * (fullness(free, holder:room(good)) - at_home)
      end
      if (rank < to_beat or rank == to_beat and not best) and way_to(self, sources[i]).there then
        best, to_beat = sources[i], rank
      end
    end
  end
  return best, to_beat
end

---@param self Collector
---@param wants Want[]
---@param first integer The first of them that is worth a look.
---@param store Storage The one that holds its home's goods.
---@return tm.Entity? source
---@return Good good
local function choose_job(self, wants, first, store)
  ---@type tm.Entity?, Good, number
  local best, best_good, best_rank = nil, "", math.huge
  for i = first, #wants do
    local good = wants[i].good
    if wants[i].sources[1] and unpromised_room(store, good) > 0 then
      local source, rank = best_source(self, wants[i], store, best_rank)
      if source and (rank < best_rank or store:amount(good) < store:amount(best_good)) then
        best, best_good, best_rank = source, good, rank
      end
    end
  end
  return best, best_good
end

---Claims as much as the source has free, home has room for, and the collector can carry.
---@param self Collector
---@param store Storage
local function stake_claim(self, store)
  local good, storage = self.good, world:get(self.source, "Storage")
  local holder = storage and storage:holder()
  if holder then
    local can_carry = world:get(self.entity, "Storage"):room(good)
    local claim = math.max(0, math.min(unclaimed(holder, good), unpromised_room(store, good), can_carry))
    self.claim, self.claimed_from, self.promised_to = claim, holder.entity, store.entity
    add_to(holder.outgoing, good, claim)
    add_to(store.incoming, good, claim)
  end
end

---@param self Collector
---@return Storage?
local function home_store(self)
  local storage = world:get(self.home, "Storage")
  return storage and storage:holder()
end

---@param self Collector
local function rest(self)
  self.phase = "resting"
  world:after(tm.ticks(REST_SECONDS), self.entity, "rested")
end

---@param wants Want[]
---@param store Storage
---@return integer? index Of the first good that has a source and room at home.
local function first_open(wants, store)
  for i = 1, #wants do
    if wants[i].sources[1] and store:room(wants[i].good) > 0 then
      return i
    end
  end
end

---@param self Collector
local function search(self)
  local store = home_store(self)
  if not store then
    return
  end
  local collecting = world:get(self.home, "Collecting")
  local wants = collecting:survey()
  local first = first_open(wants, store)
  if not first then
    -- No search can succeed until the stock changes or a source is built, so it books none.
    self.phase, self.slept_at, collecting.has_sleepers = "sleeping", world:tick(), true
    return
  end
  local walker, producer = world:get(self.entity, "Walker"), world:get(self.home, "Producer")
  local x, y = walker:origin()
  local has_door = x and y and world:cost(walker.grid, x, y) > 0 or go_to_door(self)
  if has_door and not (producer and producer.paused) then
    local source, good = choose_job(self, wants, first, store)
    if source then
      self.phase, self.source, self.good = "fetching", source, good
      stake_claim(self, store)
      return walker:follow(self.ways[source].there)
    end
  end
  rest(self)
end

---@param self Collector
local function pick_up(self)
  local store = home_store(self)
  release_claim(self)
  if store then
    stake_claim(self, store)
  end
  local holder = world:get(self.claimed_from, "Storage")
  release_source(self)
  self.phase = "returning"
  world:get(self.entity, "Walker"):follow(self.ways[self.source].back)
  if holder then
    holder:give(world:get(self.entity, "Storage"), self.good, self.claim)
  end
end

---What does not fit at home is lost.
---@param self Collector
local function unload(self)
  local load, store, good = world:get(self.entity, "Storage"), home_store(self), self.good
  release_claim(self)
  if not self.ways[self.source] then
    self.ways = {} -- It came back by a detour, and so perhaps to another door.
  end
  rest(self)
  if store then
    load:give(store, good, math.huge)
  end
  load:create(good, -load:amount(good))
end

tm.component("Collector", {
  doc = "Fetches goods for a building with Collecting, which adds this to units that lack it.",
  requires = { "Storage", "Walker" },
  config = { prefers = tm.enum({ "nearest", "fullest", "random" }, { doc = "How it chooses a source." }) },
  state = {
    home = tm.entity { doc = "The building it works for." },
    phase = tm.enum(
      { "resting", "sleeping", "fetching", "working", "returning" },
      { doc = "What it is doing." }
    ),
    slept_at = tm.int { doc = "The tick at which it last fell asleep." },
    source = tm.entity { doc = "Where it is going, or last went." },
    good = tm.key { doc = "What it is fetching." },
    claim = tm.int { doc = "How much of it." },
    claimed_from = tm.entity { doc = "Whose `outgoing` counts the claim." },
    promised_to = tm.entity { doc = "Whose `incoming` counts the claim." },
    ways = tm.map(
      tm.entity(),
      tm.record { there = tm.optional(tm.text()), back = tm.optional(tm.text()), expires = tm.int() },
      { doc = "The routes it knows, by source. They are state, because an old one may not be the best." }
    ),
  },
  ---@param self Collector
  init = function(self)
    world:after(1, self.entity, "rested")
  end,
  remove = release_claim,
  on = {
    rested = search,
    worked = pick_up,
    ---@param self Collector
    work_at_home = function(self)
      if self.phase == "sleeping" then
        -- It keeps the rhythm of the searches that it skipped.
        local period = tm.ticks(REST_SECONDS)
        self.phase = "resting"
        world:after(period - (world:tick() - self.slept_at) % period, self.entity, "rested")
      end
    end,
    ---@param self Collector
    arrived = function(self)
      if self.phase == "fetching" then
        self.phase = "working"
        world:after(tm.ticks(WORK_SECONDS), self.entity, "worked")
      elseif self.phase == "returning" then
        unload(self)
      end
    end,
    ---@param self Collector
    blocked = function(self)
      local walker = world:get(self.entity, "Walker")
      release_source(self)
      self.ways[self.source], self.phase = nil, "returning"
      if not walker:follow(walker:route_beside(self.home)) then
        -- Walled in: rather than stand there for ever, it turns up at home.
        go_to_door(self)
        unload(self)
      end
    end,
  },
})
