//! Between Lua's values and plain data.

use std::ffi::{CStr, c_int};
use std::rc::Rc;

use mlua::{IntoLua, Lua, ffi};
use rustc_hash::FxHashSet;

use crate::schema::{MAX_DEPTH, Mismatch, Path, Value};

impl IntoLua for &Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        Ok(match self {
            Value::Nil => mlua::Value::Nil,
            Value::Null => mlua::Value::NULL,
            Value::Bool(flag) => mlua::Value::Boolean(*flag),
            Value::Number(number) => mlua::Value::Number(*number),
            Value::Text(text) => mlua::Value::String(lua.create_string(&**text)?),
            Value::Bytes(bytes) => mlua::Value::String(lua.create_string(bytes)?),
            Value::List(items) => mlua::Value::Table(lua.create_sequence_from(items)?),
            Value::Map(entries) => {
                mlua::Value::Table(lua.create_table_from(entries.iter().map(|(k, v)| (k, v)))?)
            }
        })
    }
}

impl IntoLua for Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        (&self).into_lua(lua)
    }
}

/// Reads Lua values as plain data. It uses the C API, which needs no reference per table.
pub struct Reader {
    /// The bytes still allowed. Shared tables and strings can stand for far more data than they take.
    budget: usize,
    ancestors: Vec<usize>,
    /// The tables read so far that must not be met again.
    exclusive: FxHashSet<usize>,
    is_exclusive: bool,
    held: Held,
}

/// The addresses of the tables that scripts' locals and modules hold. The search for hidden state keeps them alive.
pub type Held = Option<Rc<FxHashSet<usize>>>;

const RAISE_LIMIT: &str = "if it is all needed, raise --memory-limit";

fn mistake(message: impl Into<String>, help: &str) -> Mismatch {
    let help = (!help.is_empty()).then(|| help.into());
    Mismatch { path: Path::default(), at_key: false, message: message.into(), help }
}

impl Reader {
    pub fn new(budget: usize, held: Held) -> Self {
        Self { budget, ancestors: Vec::new(), exclusive: FxHashSet::default(), is_exclusive: false, held }
    }

    pub fn read(&mut self, lua: &Lua, value: &mlua::Value) -> Result<Value, Mismatch> {
        // SAFETY: the value is on top of the stack.
        self.with_pushed(lua, value, |reader, state| unsafe { reader.top(state) })
    }

    /// Reads `table[index]` for each index. The tables of those marked exclusive must be as a load would make
    /// them: writable, and in no other place that this reader reads or a script holds. The error comes with its position among `indexes`.
    pub fn read_items(
        &mut self,
        lua: &Lua,
        table: &mlua::Table,
        indexes: impl Iterator<Item = (u32, bool)>,
    ) -> Result<Vec<Value>, (usize, Mismatch)> {
        let mut items = Vec::with_capacity(indexes.size_hint().0);
        let outcome = self.with_pushed(lua, table, |reader, state| {
            for (index, is_exclusive) in indexes {
                reader.is_exclusive = is_exclusive;
                // SAFETY: the table is on top of the stack, and each item is popped again.
                unsafe {
                    ffi::lua_rawgeti(state, -1, index.into());
                    items.push(reader.top(state)?);
                    ffi::lua_pop(state, 1);
                }
            }
            Ok(())
        });
        self.is_exclusive = false;
        outcome.map_err(|mismatch| (items.len(), mismatch)).map(|()| items)
    }

    fn with_pushed<T>(
        &mut self,
        lua: &Lua,
        value: impl IntoLua,
        read: impl FnOnce(&mut Self, *mut ffi::lua_State) -> Result<T, Mismatch>,
    ) -> Result<T, Mismatch> {
        let mut outcome = None;
        self.ancestors.clear();
        // SAFETY: the closure runs protected, only reads, and leaves nothing on the stack.
        let _ = unsafe {
            lua.exec_raw::<()>(value, |state| {
                outcome = Some(read(self, state));
                ffi::lua_settop(state, 0);
            })
        };
        outcome.unwrap_or_else(|| Err(mistake("the memory limit leaves no room to read this", RAISE_LIMIT)))
    }

    /// # Safety
    /// `state` has a value on top of its stack. After an error, more may be left above it.
    unsafe fn top(&mut self, state: *mut ffi::lua_State) -> Result<Value, Mismatch> {
        // SAFETY: promised by the caller.
        unsafe {
            if let Some(value) = self.scalar(state, -1)? {
                return Ok(value);
            }
            let found = match ffi::lua_type(state, -1) {
                ffi::LUA_TTABLE => return self.table(state),
                ffi::LUA_TFUNCTION => "a function",
                ffi::LUA_TTHREAD => "a coroutine",
                _ => {
                    return Err(mistake(
                        "expected plain data, found a view",
                        "store its entity's id: view.entity",
                    ));
                }
            };
            Err(mistake(
                format!("expected plain data, found {found}"),
                "only data can be saved: store a name for it",
            ))
        }
    }

    /// # Safety
    /// `index` is valid for `state`.
    unsafe fn scalar(&mut self, state: *mut ffi::lua_State, index: c_int) -> Result<Option<Value>, Mismatch> {
        let mut length = 0;
        // SAFETY: promised by the caller. A string's bytes are copied while it is on the stack.
        let value = unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNIL => Value::Nil,
                ffi::LUA_TLIGHTUSERDATA => Value::Null,
                ffi::LUA_TBOOLEAN => Value::Bool(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TSTRING => {
                    let start = ffi::lua_tolstring(state, index, &raw mut length);
                    std::slice::from_raw_parts(start.cast::<u8>(), length).into()
                }
                _ => return Ok(None),
            }
        };
        let left = self.budget.checked_sub(size_of::<Value>() + length);
        self.budget = left.ok_or_else(|| mistake("the data is larger than the memory limit", RAISE_LIMIT))?;
        Ok(Some(value))
    }

    /// # Safety
    /// As for [`Reader::top`], and the value is a table.
    unsafe fn table(&mut self, state: *mut ffi::lua_State) -> Result<Value, Mismatch> {
        // SAFETY: promised by the caller; the stack is grown for what is pushed here.
        unsafe {
            let (base, address) = (ffi::lua_gettop(state), ffi::lua_topointer(state, -1).addr());
            if self.ancestors.contains(&address) {
                return Err(mistake(
                    "the table contains itself",
                    "data cannot have cycles: refer to entities by id",
                ));
            } else if self.ancestors.len() == MAX_DEPTH || ffi::lua_checkstack(state, 6) == 0 {
                return Err(mistake(format!("tables are nested more than {MAX_DEPTH} deep"), ""));
            }
            let has_metatable = ffi::lua_getmetatable(state, -1) != 0;
            if has_metatable {
                // The read-only tables of `runtime/base/frozen.lua` have a pointer here. A script's only one is null.
                push_field(state, c"seal");
                if ffi::lua_touserdata(state, -1).is_null() || ffi::lua_islightuserdata(state, -1) == 0 {
                    return Err(mistake(
                        "a table with a metatable is not plain data",
                        "store only its fields",
                    ));
                }
                ffi::lua_pop(state, 1);
                push_field(state, c"__index");
            }
            if self.is_exclusive {
                self.claim(address, has_metatable)?;
            }
            self.ancestors.push(address);
            let entries = self.entries(state)?;
            self.ancestors.pop();
            ffi::lua_settop(state, base);
            Ok(Value::table(entries))
        }
    }

    fn claim(&mut self, address: usize, is_read_only: bool) -> Result<(), Mismatch> {
        let message = if is_read_only {
            "the table is a read-only one of config, tm.settings or tm.templates, and a load would make it writable"
        } else if self.held.as_ref().is_some_and(|held| held.contains(&address)) {
            "a script's local or module holds the same table, and a load would part them"
        } else if !self.exclusive.insert(address) {
            "the same table also stands in another place, and a load would part them"
        } else {
            return Ok(());
        };
        Err(mistake(message, "store a copy, as in table.insert(list, tm.copy(item))"))
    }

    /// Nested tables are read in key order, so that of several mistakes the same one is found in every process.
    ///
    /// # Safety
    /// As for [`Reader::table`], with room for two more values.
    unsafe fn entries(&mut self, state: *mut ffi::lua_State) -> Result<Vec<(Value, Value)>, Mismatch> {
        let (mut entries, mut nested) = (Vec::new(), Vec::new());
        // SAFETY: promised by the caller. Pushing a key allocates nothing, as the table holds the same string.
        unsafe {
            ffi::lua_pushnil(state);
            while ffi::lua_type(state, -2) == ffi::LUA_TTABLE && ffi::lua_next(state, -2) != 0 {
                let key = self.scalar(state, -2)?.filter(|key| *key != Value::Null);
                let key = key.ok_or_else(|| mistake("keys must be numbers, text or booleans", ""))?;
                match self.scalar(state, -1)? {
                    Some(value) => entries.push((key, value)),
                    None => nested.push(key),
                }
                ffi::lua_pop(state, 1);
            }
            nested.sort_unstable_by(Value::key_order);
            for key in nested {
                match &key {
                    Value::Text(text) => _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len()),
                    Value::Bytes(bytes) => {
                        _ = ffi::lua_pushlstring(state, bytes.as_ptr().cast(), bytes.len())
                    }
                    Value::Bool(flag) => ffi::lua_pushboolean(state, c_int::from(*flag)),
                    number => ffi::lua_pushnumber(state, number.as_number().unwrap_or_default()),
                }
                ffi::lua_rawget(state, -2);
                let value = self.top(state).map_err(|mut mismatch| {
                    mismatch.path.0.insert(0, key.clone());
                    mismatch
                })?;
                ffi::lua_pop(state, 1);
                entries.push((key, value));
            }
        }
        Ok(entries)
    }
}

/// # Safety
/// `state` has a table on top of its stack, and room for one more value.
unsafe fn push_field(state: *mut ffi::lua_State, name: &CStr) {
    // SAFETY: promised by the caller.
    unsafe {
        ffi::lua_pushstring(state, name.as_ptr());
        ffi::lua_rawget(state, -2);
    }
}
