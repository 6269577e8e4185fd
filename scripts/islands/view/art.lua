-- Sprites in squares of 100, by template. "current" is the owner's colour.
local WALL, WOOD, STONE, DARK = "#f1e4c6", "#8a5f3a", "#a9adb3", "#3a2d24"

local art = {}

---@param draw tm.Draw
---@param ... string Pairs of an outline and its fill.
local function layers(draw, ...)
  local parts = { ... }
  for i = 1, #parts, 2 do
    draw.path { d = parts[i], fill = parts[i + 1], stroke = "#00000055", thickness = 2 }
  end
end

---A workshop, which its sign tells from the others.
local function workshop(roof, sign)
  local walls, door = "M12 48h76v40H12z", "M22 88V64h16v24z"
  return { walls, WALL, "M66 12h11v24H66z", STONE, "M5 50l15-26h60l15 26z", roof, door, DARK, sign, "current" }
end

local function field(soil, crop)
  return { "M4 4h92v92H4z", soil, "M10 13h80v11H10zM10 34h80v11H10zM10 55h80v11H10zM10 76h80v11H10z", crop }
end

local function heap(color)
  return { "M6 84l18-40 20-8 12 16 18-12 20 44z", color, "M30 84l12-26 18 6 8 20z", "#ffffff30" }
end

local function pit(color)
  return { "M6 88l16-52 30-14 28 18 14 48z", color, "M34 88V56h32v32z", DARK, "M28 50h44v9H28z", "current" }
end

local function ship(sail, masts)
  return { "M6 66h88L78 86H20z", WOOD, masts, sail, "M48 2l20 6-20 6z", "current" }
end

local BLOCK, ROUND, POINTED = "M54 60h24v17H54z", "M56 68a10 10 0 1 0 0-.1z", "M53 78l13-21 13 21z"
local ONE_SAIL, TWO_SAILS =
  "M28 16h42q10 23 0 46H28q10-23 0-46z", "M16 24h27q7 19 0 38H16q7-19 0-38zM50 16h31q8 23 0 46H50q8-23 0-46z"

---Outlines and their fills, from the back.
local LOOKS = {
  tree = { "M44 70h12v28H44z", WOOD, "M50-14L84 44H70l22 34H8l22-34H16z", "#2f7040" },
  shoal = { "M15 50q25-26 52-4l18-14v36L67 54q-27 22-52-4z", "#bfe6f560" },
  road = { "M0 30h100v40H0z", "#d6c29a" },
  clay_deposit = heap("#c07a4d"),
  iron_deposit = heap("#777f8c"),
  clay_pit = pit("#c07a4d"),
  iron_mine = pit("#777f8c"),
  house = { "M24 54h52v32H24z", WALL, "M14 56l36-32 36 32z", "current", "M43 86V66h14v20z", DARK },
  house2 = {
    "M14 48h72v40H14z",
    WALL,
    "M6 50l16-28h56l16 28z",
    "current",
    "M26 88V64h15v24zM56 60h17v14H56z",
    DARK,
  },
  house3 = {
    "M14 30h72v62H14z",
    "#fff6e3",
    "M7 32L22 6h56l15 26z",
    "current",
    "M43 92V70h14v22zM23 42h13v15H23zM64 42h13v15H64z",
    DARK,
  },
  harbour = {
    "M0 72h100v24H0z",
    WOOD,
    "M10 38h80v40H10z",
    STONE,
    "M2 40l18-26h60l18 26z",
    "current",
    "M36 78V58a14 12 0 0 1 28 0v20z",
    DARK,
  },
  storehouse = { "M10 44h80v44H10z", WOOD, "M2 46l20-26h56l20 26z", "current", "M34 88V58h32v30z", DARK },
  chapel = {
    "M36 56h56v34H36z",
    WALL,
    "M36 58V40h46l14 18z",
    "current",
    "M12 34h28v56H12z",
    "#fff6e3",
    "M8 36L26 0l18 36z",
    "current",
    "M20 90V70h12v20z",
    DARK,
  },
  tower = {
    "M28 92l4-58-8-6V8h13v9h7V8h12v9h7V8h13v20l-8 6 4 58z",
    STONE,
    "M41 42h18v24l-9 8-9-8z",
    "current",
  },
  mill = {
    "M28 92l9-54h26l9 54z",
    WALL,
    "M32 40l18-20 18 20z",
    "current",
    "M50 38L14 12l10-10zL76 2l10 10zl36 26-10 10zL24 74 14 64z",
    "#fffaf0",
  },
  shipyard = {
    "M2 70h96v24H2z",
    WOOD,
    "M10 44h76L72 72H22z",
    "#c89b62",
    "M46 6h5v40h-5zM51 6l24 8-24 8z",
    "current",
  },
  potato_field = field("#6b4a2f", "#5c9440"),
  wheat_field = field("#a9873f", "#ecc95c"),
  pasture = { "M4 4h92v92H4z", "#a3d16e", "M18 36a13 10 0 1 0 0-.1zM54 68a13 10 0 1 0 0-.1z", "white" },
  farm = workshop("#d9b45a", BLOCK),
  fishery = workshop("#4d8fb0", ROUND),
  woodcutter = workshop("#55703a", POINTED),
  sawmill = workshop(WOOD, BLOCK),
  kiln = workshop("#454545", ROUND),
  brickyard = workshop("#b5533a", BLOCK),
  smelter = workshop("#5a4e66", POINTED),
  toolmaker = workshop("#6d7885", BLOCK),
  bakery = workshop("#e0954a", ROUND),
  brewery = workshop("#9a6b1f", POINTED),
  weaver = workshop("#9c86c4", BLOCK),
  tailor = workshop("#c46f9f", POINTED),
  tavern = workshop("#8c2f3d", ROUND),
  building = workshop("#777777", BLOCK),
  crate = { "M14 18h72v68H14z", WOOD, "M24 28h52v48H24z", "#c89b62" },
  walker = { "M30 90l6-44h28l6 44z", "current", "M36 30a14 14 0 1 0 0-.1z", "#f5d6b0" },
  cart = {
    "M10 36h80v34H10z",
    "#c89b62",
    "M22 22h56v14H22z",
    "current",
    "M18 76a12 12 0 1 0 0-.1zM58 76a12 12 0 1 0 0-.1z",
    DARK,
  },
  fishing_boat = { "M4 62h92L78 86H20z", WOOD, "M48 4v54H14z", "white", "M54 20l26 38H54z", "current" },
  cog = ship("#fffaf0", ONE_SAIL),
  frigate = ship("current", TWO_SAILS),
  free_trader = ship("#8fdcae", ONE_SAIL),
  pirate_ship = ship("#22242a", TWO_SAILS),
}

---@param draw tm.Draw
---@param kind string|integer|nil A template.
---@param fallback string? The look of a template that has none.
---@return string sprite
function art.sprite(draw, kind, fallback)
  local name = kind and LOOKS[kind] and kind or fallback or "building"
  return draw.sprite(name, 100, function()
    layers(draw, unpack(LOOKS[name]))
  end)
end

---@param draw tm.Draw
---@param share number
---@return string sprite
function art.health_bar(draw, share)
  local tenths = math.min(math.ceil(share * 10), 10)
  return draw.sprite("health " .. tenths, 100, function()
    local fill = tenths > 6 and "#58d068" or tenths > 3 and "#f5c542" or "#f0524f"
    draw.rect { x = 8, y = -14, width = 84, height = 11, radius = 3, fill = "#10151c" }
    draw.rect { x = 10, y = -12, width = 8 * tenths, height = 7, radius = 2, fill = fill }
  end)
end

return art
