std = "luajit"
max_line_length = false -- StyLua wraps code.
self = false
exclude_files = { "**/target", "reference", "**/node_modules" }
-- The VM is built with Lua 5.2 extensions, and the sandbox adds table.new and table.clear.
read_globals = { "rawlen", table = { fields = { "clear", "new", "pack", "unpack" } } }
-- Definitions for the language server, with no bodies.
files["src/reference/api"] = { unused = false, ignore = { "121", "122", "241" } }
