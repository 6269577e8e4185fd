-- A settlement's offers in the side panel. `viewer.ui.slot` is the one that is being changed.
local tm = require "tidemill"
local art = require "islands.view.art"
local world = tm.world

local THRESHOLD_STEP = 10

---@param offer Offer?
---@return string
local function describe(offer)
  if not offer then
    return "no offer"
  end
  local words = offer.direction == "buy" and "buy %s up to %d" or "sell %s down to %d"
  return words:format(offer.good, offer.threshold)
end

---A click that gives one field of a slot's offer a new value.
---@param post TradePost
---@param slot integer
---@param field string
---@param value string|integer
---@return tm.Click
local function change(post, slot, field, value)
  local args = { settlement = post.entity, slot = slot, direction = "buy" }
  for key, old in pairs(post.offers[slot] or {}) do
    args[key] = old
  end
  args[field] = value
  return { command = "set_trade", args = args }
end

---@param draw tm.Draw
---@param post TradePost
---@param slot integer
local function draw_choices(draw, post, slot)
  local offer = post.offers[slot]
  if offer then
    local lower, higher = math.max(0, offer.threshold - THRESHOLD_STEP), offer.threshold + THRESHOLD_STEP
    local is_buying = offer.direction == "buy"
    draw.note { text = "The direction, and the stock at which it stops:" }
    draw.button { text = "Buy", selected = is_buying, click = change(post, slot, "direction", "buy") }
    draw.button { text = "Sell", selected = not is_buying, click = change(post, slot, "direction", "sell") }
    draw.button { text = "Lower", click = change(post, slot, "threshold", lower) }
    draw.button { text = "Higher", click = change(post, slot, "threshold", higher) }
    draw.button { text = "Clear", click = change(post, slot, "direction", "none") }
  end
  draw.note { text = "The good:" }
  for good, price in pairs(post.prices) do
    draw.button {
      text = tostring(good),
      sprite = art.sprite(draw, "crate"),
      hint = ("Worth %s gold"):format(price),
      selected = offer ~= nil and offer.good == good,
      click = change(post, slot, "good", good),
    }
  end
end

---@param draw tm.Draw
---@param viewer tm.Viewer
---@param settlement tm.Entity
return function(draw, viewer, settlement)
  local post, open = world:get(settlement, "TradePost"), viewer.ui.slot
  draw.heading { text = "Trade" }
  for slot = 1, post.slots do
    draw.button {
      text = ("Slot %d: %s"):format(slot, describe(post.offers[slot])),
      selected = slot == open,
      click = { ui = { slot = slot ~= open and slot or nil } },
    }
  end
  if open then
    draw_choices(draw, post, open)
  end
end
