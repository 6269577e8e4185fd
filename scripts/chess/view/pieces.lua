-- The pieces as sprites, each in a square of 100.
local BASE = "M25 87v-5q0-6 7-6h36q7 0 7 6v5z"

local BODIES = {
  pawn = "M34 76q9-10 10-25h-6q-1-6 6-8a12.5 12.5 0 1 1 12 0q7 2 6 8h-6q1 15 10 25z",
  rook = "M33 76l3-33-7-7V18h10v7h6v-7h10v7h6v-7h10v18l-7 7 3 33z",
  knight = "M33 76q0-13 15-27-7 0-13 6-5 5-9 2-7-2-5-9l14-23 1-11 9 7 5-7 3 8q22 6 19 54z",
  bishop = "M35 76q7-7 7-15-9-4-9-15 0-11 14-23a5.5 5.5 0 1 1 6 0q14 12 14 23 0 11-9 15 0 8 7 15z",
  queen = "M32 76L19 33a4.5 4.5 0 1 1 3-1l14 20 1-28a4.5 4.5 0 1 1 4-1l9 26 9-26a4.5 4.5 0 1 1 4 1"
    .. "l1 28 14-20a4.5 4.5 0 1 1 3 1L68 76z",
  king = "M33 76Q16 56 22 43q8-12 24-2V26h-7v-7h7v-8h8v8h7v7h-7v15q16-10 24 2 6 13-11 33z",
}

local DETAILS = {
  rook = "M37 43h26M32 35h36",
  knight = "M39 34l2-1M27 49l1-1M57 30q9 11 9 34",
  bishop = "M50 37v14M44 43h12M43 61h14",
  queen = "M33 66q17-5 34 0",
  king = "M50 43v20M31 66q19-5 38 0",
}

local PAINTS = {
  white = { fill = "#fbf7ee", edge = "#2b2622", detail = "#2b2622" },
  black = { fill = "#35312e", edge = "#12100e", detail = "#cfc8bb" },
}

---@param draw tm.Draw
---@param color string
---@param kind string
---@return string sprite
return function(draw, color, kind)
  local paint = PAINTS[color]
  return draw.sprite(color .. " " .. kind, 100, function()
    draw.path { d = BODIES[kind], fill = paint.fill, stroke = paint.edge, thickness = 3 }
    draw.path { d = BASE, fill = paint.fill, stroke = paint.edge, thickness = 3 }
    if DETAILS[kind] then
      draw.path { d = DETAILS[kind], stroke = paint.detail, thickness = 2.5 }
    end
  end)
end
