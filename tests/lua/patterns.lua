-- Checks the runtime's pattern functions against LuaJIT's own. Takes their folder, and a function that
-- raises "stopped" once a given number of further instructions has run.
local folder, stop_after = ...

local function load_patterns(budget)
  for _, name in ipairs { "pattern_syntax", "pattern_matching", "patterns" } do
    local file = assert(io.open(("%s/%s.lua"):format(folder, name)))
    local source = file:read "a"
    file:close()
    if budget and name == "pattern_syntax" then
      local changes
      source, changes = source:gsub("local BUDGET = %S+", "local BUDGET = " .. budget)
      assert(changes == 1)
    end
    package.loaded[name] = assert(load(source, "=patterns"))()
  end
  return package.loaded.patterns
end

local guarded, slow = load_patterns(), load_patterns(-1)

local function call(library, name, ...)
  local found = { library[name](...) }
  if name ~= "gmatch" then
    return found
  end
  local matches = {}
  repeat
    local captures = { found[1]() }
    matches[#matches + 1] = table.concat(captures, "|")
  until #captures == 0
  return matches
end

local function describe(...)
  local parts = {}
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    parts[index] = type(value) == "table" and describe(unpack(value))
      or ("%s %q"):format(type(value), tostring(value))
  end
  return table.concat(parts, ", ")
end

-- An error's text includes its line, so that is compared too.
local function compare(name, ...)
  local expected = describe(pcall(call, string, name, ...))
  for _, library in ipairs { slow, guarded } do
    local actual = describe(pcall(call, library, name, ...))
    if actual ~= expected then
      error(("%s(%s)\nexpected %s\nfound %s"):format(name, describe(...), expected, actual))
    end
  end
end

local function pick(list)
  return list[math.random(#list)]
end

local function joined(list, most)
  local parts = {}
  for index = 1, math.random(0, most) do
    parts[index] = pick(list)
  end
  return table.concat(parts)
end

local function words(text)
  local list = {}
  for word in text:gmatch("[^ ]+") do
    list[#list + 1] = word
  end
  return list
end

local sound = words(
  "a b . .* .- a* a+ a- a? b? %a+ %d* %s %S+ %W [ab]+ [^a]- "
    .. "[]a] [a-c%d]? (a*) (.-) (.) () %1 %b() %baa %f[a] %f[%z] %z $"
)
local wild = words("a b . ( ) ( ) () [ ] [^ ^ $ % * + - ? %0 %1 %2 %b %f %a %] \0 \255")
local letters = { "a", "a", "a", "b", "b", " ", "1", "(", ")", "]", "^", "$", "-", "\0", "\255" }
local replacements = {
  "",
  "x",
  "%0%0",
  "<%1>",
  "%2",
  "%%",
  "%x",
  "x%",
  1.5,
  true,
  { a = "A", b = false, [1] = 7, [" "] = {} },
  function(...)
    return ... ~= "a" and table.concat({ ... }, "+")
  end,
}

math.randomseed(1)
for round = 1, 10000 do
  local subject = joined(letters, 12)
  local pattern = pick { "", "", "^" } .. joined(round % 3 == 0 and wild or sound, 5)
  local number = round % 2 == 0 and pick { -20, -3, 0, 1, 2, 2.7, 5, 13, 14, "3", "x", math.huge } or nil
  compare("find", subject, pattern, number)
  compare("find", subject, joined(letters, 2), number, true)
  compare("match", subject, pattern, number)
  compare("gmatch", subject, pattern)
  compare("gsub", subject, pattern, pick(replacements), number)
end

for count = 30, 210 do
  for _, item in ipairs { "a?", "a*", "a-", "a-b", "(a)", "b?()" } do
    compare("find", ("a"):rep(count), item:rep(count))
    compare("find", ("ab"):rep(count), item:rep(count))
  end
end
compare("find", ("a"):rep(50) .. "b", ("a"):rep(20) .. "b", 1, true)
compare("gsub", 120.5, 2, 3)
compare("match", nil, "a")
compare("find", "a", {})

local long = ("a"):rep(1e6)
local endless = {
  { "find", ("a"):rep(60), ("a*"):rep(20) .. "b" },
  { "match", ("a"):rep(60), ("a?"):rep(60) .. ("a"):rep(60) .. "b" },
  { "match", 1111111111111111, (".-"):rep(60) .. "b" },
  { "gmatch", long, "a+b" },
  { "gsub", long, "%bab", "" },
  { "gsub", long, "(b*)", ("%1"):rep(1e5) },
  { "find", long, "^(a*)%1b" },
  { "find", long:rep(4), long .. "b", 1, true },
  { "find", long:rep(4), long .. "b" },
}
jit.off()
jit.flush()
for _, case in ipairs(endless) do
  stop_after(1e5)
  local _, message = pcall(call, guarded, unpack(case))
  assert(tostring(message):find("stopped"), case[3]:sub(1, 20))
end

-- Ordinary calls stay native however long the subject is, so they run next to no Lua.
local text = ("word "):rep(2e5)
stop_after(1e5)
assert(select(2, guarded.gsub(text, "%S+", "%0")) == 2e5)
assert(guarded.gmatch(text, "%S+")() == "word" and not guarded.match(text, "^(%S+) (%S+)$"))
assert(not guarded.find(text, "%d+%.?%d*") and not guarded.find(text, "sword"))
