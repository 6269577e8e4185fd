-- The errors that the views of one component raise.

local checks = require "checks"
local errors = require "errors"
local native = require "native"

---@param component kernel.Component
---@return table<string, function>
return function(component)
  local title, raise = component.name, {}

  function raise.stale(view)
    local e = native.id_of(view)
    local reason = native.locate(e) and "no longer has it" or "was despawned"
    errors.fail(
      ("this view of `%s` is stale: entity %d %s"):format(title, e, reason),
      "keep the entity's id instead, and call world:get when you need the component"
    )
  end

  function raise.unknown(name)
    local known = { entity = true }
    for _, part in ipairs { component.config, component.state, component.methods } do
      for field in next, part do
        known[field] = true
      end
    end
    errors.fail(
      ("`%s` has no field or method `%s`"):format(title, errors.label(name)),
      errors.suggest(name, known)
    )
  end

  function raise.unassignable(name)
    if component.config[name] then
      errors.fail(
        ("`%s.%s` is config, which is read-only"):format(title, name),
        "to change it during play, declare it under `state`"
      )
    elseif name == "entity" or component.methods[name] then
      errors.fail(("`%s.%s` cannot be assigned"):format(title, name))
    end
    errors.fail(
      ("`%s` has no field `%s`"):format(title, errors.label(name)),
      errors.suggest(name, component.state) or "declare it under `state`"
    )
  end

  function raise.reject(name, value)
    checks.reject(title .. "." .. name, component.state[name], value)
  end

  return raise
end
