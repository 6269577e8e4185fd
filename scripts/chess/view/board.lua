-- Chess in the browser. `viewer.ui` holds the chosen square as `from`, and `to` while a promotion is open.
local tm = require "tidemill"
local Board = require "chess.board"
local attacks = require "chess.attacks"
local piece_sprite = require "chess.view.pieces"
local position = require "chess.position"
local score_sheet = require "chess.view.score_sheet"
local squares = require "chess.squares"
local world = tm.world

local LIGHT, DARK, FRAME, MARK = "#ecd9b5", "#b3865f", "#3b2c21", "#1f6f4580"
local PROMOTIONS = { { "q", "queen" }, { "r", "rook" }, { "b", "bishop" }, { "n", "knight" } }

---Black sees the board from the other side.
---@param viewer tm.Viewer
---@param name string
---@return integer x
---@return integer y
local function corner(viewer, name)
  local file, rank = squares.file(squares.NAMED[name]), squares.rank(squares.NAMED[name])
  if viewer.seat == Board.BLACK then
    return 8 - file, rank - 1
  end
  return file - 1, 8 - rank
end

local function tint(draw, viewer, name, fill)
  local x, y = corner(viewer, name)
  draw.rect { x = x, y = y, width = 1, height = 1, fill = fill }
end

local function draw_board(draw, viewer)
  draw.camera { x = -0.35, y = -0.35, width = 8.7, height = 8.7 }
  draw.rect { x = -0.35, y = -0.35, width = 8.7, height = 8.7, radius = 0.12, fill = FRAME }
  draw.rect { x = 0, y = 0, width = 8, height = 8, fill = LIGHT }
  for name in pairs(squares.NAMED) do
    local x, y = corner(viewer, name)
    if (x + y) % 2 == 1 then
      tint(draw, viewer, name, DARK)
    end
    if y == 7 then
      draw.text { x = x + 0.5, y = 8.18, text = name:sub(1, 1), size = 0.2, fill = LIGHT }
    end
    if x == 0 then
      draw.text { x = -0.18, y = y + 0.5, text = name:sub(2), size = 0.2, fill = LIGHT }
    end
  end
end

---@param seat integer?
---@return table<string, table<string, "move"|"promotion">> by_from_and_to
local function legal_moves(seat)
  local moves = {}
  for _, move in ipairs(seat and world:moves(seat) or {}) do
    local from, to, promotion = move.args.uci:match("(..)(..)(.?)")
    moves[from] = moves[from] or {}
    moves[from][to] = promotion == "" and "move" or "promotion"
  end
  return moves
end

---@param uci string
---@return tm.Click
local function play(uci)
  return { command = "move", args = { uci = uci }, ui = {} }
end

local function offer_promotions(draw, viewer)
  draw.rect { x = 0, y = 0, width = 8, height = 8, fill = "#000000a0" }
  draw.area { x = 0, y = 0, width = 8, height = 8, label = "Cancel", click = { ui = {} } }
  local x = corner(viewer, viewer.ui.to)
  draw.rect { x = x, y = 0, width = 1, height = #PROMOTIONS, radius = 0.1, fill = LIGHT }
  for i, promotion in ipairs(PROMOTIONS) do
    local letter, kind = unpack(promotion)
    local click = play(viewer.ui.from .. viewer.ui.to .. letter)
    draw.stamp { sprite = piece_sprite(draw, Board.COLORS[viewer.seat], kind), x = x, y = i - 1 }
    draw.area { x = x, y = i - 1, width = 1, height = 1, label = "Promote to " .. kind, click = click }
  end
end

local function offer_squares(draw, viewer, moves, occupants)
  local from = viewer.ui.from
  local targets = from and moves[from] or {}
  for name in pairs(squares.NAMED) do
    local x, y = corner(viewer, name)
    local click
    if targets[name] == "promotion" then
      click = { ui = { from = from, to = name } }
    elseif moves[name] then
      click = { ui = { from = name ~= from and name or nil } }
    elseif from then
      -- An illegal move is sent too, so that the referee says what is wrong with it.
      click = play(from .. name)
    end
    if targets[name] and occupants[name] then
      draw.circle { x = x + 0.5, y = y + 0.5, radius = 0.45, stroke = MARK, thickness = 0.09 }
    elseif targets[name] then
      draw.circle { x = x + 0.5, y = y + 0.5, radius = 0.15, fill = MARK }
    end
    if click then
      local label = name .. (occupants[name] and ", " .. occupants[name] or "")
      label = label .. (targets[name] and ", legal move" or "")
      draw.area { x = x, y = y, width = 1, height = 1, label = label, click = click }
    end
  end
end

tm.view(function(draw, viewer)
  local game, board, moves = world:resource("Chess"), position.read(), legal_moves(viewer.seat)
  local last, ui = game.moves[#game.moves], viewer.ui
  ui.from = ui.from and moves[ui.from] and ui.from
  draw_board(draw, viewer)
  if last then
    tint(draw, viewer, last:sub(1, 2), "#f5e04260")
    tint(draw, viewer, last:sub(3, 4), "#f5e04280")
  end
  if ui.from then
    tint(draw, viewer, ui.from, MARK)
  end

  local occupants, is_check = {}, attacks.in_check(board, board.side)
  for e, piece in world:query("Piece") do
    local x, y = corner(viewer, piece.square)
    if is_check and piece.kind == "king" and piece.color == Board.COLORS[game.side] then
      draw.circle { x = x + 0.5, y = y + 0.5, radius = 0.48, fill = "#e5484dc0" }
    end
    occupants[piece.square] = piece.color .. " " .. piece.kind
    draw.stamp { sprite = piece_sprite(draw, piece.color, piece.kind), x = x, y = y, entity = e }
  end

  if ui.from and ui.to then
    offer_promotions(draw, viewer)
  else
    offer_squares(draw, viewer, moves, occupants)
  end
  score_sheet(draw, game)
end)
