---@param position { x: number, y: number }
---@param velocity { x: number, y: number }
return function(position, velocity)
  position.x = position.x + velocity.x * 0.5
  position.y = position.y + velocity.y * 0.5
end
