-- Squares are indexes into rows of 16 with a wall all round. A step off the board lands on the wall, and
-- the difference between two squares tells which line joins them.
local squares = {
  COUNT = 192,
  UP = 16,
  ALL = {}, ---@type integer[] a1, b1, ... h8
  NAME = {}, ---@type table<integer, string>
  NAMED = {}, ---@type table<string, integer>
}

---@param file integer 1 to 8
---@param rank integer 1 to 8
---@return integer
function squares.at(file, rank)
  return 16 * (rank + 1) + file + 3
end

---@param square integer
---@return integer
function squares.file(square)
  return bit.band(square, 15) - 3
end

---@param square integer
---@return integer
function squares.rank(square)
  return bit.rshift(square, 4) - 1
end

---@param square integer
---@return integer cell its place in `ALL`
function squares.cell(square)
  return 8 * (squares.rank(square) - 1) + squares.file(square)
end

for rank = 1, 8 do
  for file = 1, 8 do
    local square, name = squares.at(file, rank), ("abcdefgh"):sub(file, file) .. rank
    table.insert(squares.ALL, square)
    squares.NAME[square] = name
    squares.NAMED[name] = square
  end
end

return squares
