//! The functions that compiled scripts call through the FFI, at a twelfth of the cost of a call through mlua.
//!
//! None may panic, raise or call Lua: each returns a status, and the runtime asks for the reason. Only the
//! runtime can reach them, and it passes living entities and the ids that Rust gave it.

use mlua::{LightUserData, Lua, Table};

use crate::schema::{ComponentId, EntityId};
use crate::state::Handle;
use crate::store::QueryId;

/// A type that crosses the FFI, and its name in C.
trait CType {
    const NAME: &str;
}

macro_rules! c_types {
    ($($rust:ty => $c:literal),*) => { $(impl CType for $rust { const NAME: &str = $c; })* };
}

c_types!(() => "void", bool => "bool", i32 => "int32_t", u32 => "int32_t", f64 => "double", Handle => "int32_t",
    ComponentId => "int32_t", QueryId => "int32_t", *mut f64 => "double *", *const u32 => "int32_t *", *mut EntityId => "void **",
    Text => "const char *");

/// The start of a Lua string. Its length is the next argument.
#[repr(transparent)]
struct Text(*const u8);

impl Text {
    fn bytes(&self, len: u32) -> &[u8] {
        // SAFETY: the runtime passes a string with its own length, and holds it until the call returns.
        unsafe { std::slice::from_raw_parts(self.0, len as usize) }
    }
}

/// Defines the functions, each with `$kernel` and the borrowed `$state`, and `list`, which names them.
macro_rules! functions {
    ($kernel:ident, $state:ident; $($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) -> $result:ty $body:block)*) => {
        $(
            $(#[$doc])*
            #[allow(unused_mut, unused_variables, clippy::unused_unit)]
            extern "C" fn $name($kernel: &$crate::script::kernel::Kernel $(, $arg: $ty)*) -> $result {
                let mut borrowed = $kernel.state.borrow_mut();
                let $state = &mut *borrowed;
                $body
            }
        )*

        pub(super) fn list() -> Vec<super::Exported> {
            use super::CType;
            vec![$(super::Exported {
                name: stringify!($name),
                result: <$result>::NAME,
                parameters: &[$(<$ty>::NAME),*],
                address: $name as *mut std::ffi::c_void,
            }),*]
        }
    };
}

mod entities;
mod messages;
mod queries;
mod space;
mod thinking;
mod watchers;

struct Exported {
    name: &'static str,
    result: &'static str,
    /// Those after the kernel.
    parameters: &'static [&'static str],
    address: *mut std::ffi::c_void,
}

/// Each function's address and C signature, by name.
pub fn table(lua: &Lua) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    let lists = [entities::list, messages::list, queries::list, space::list, thinking::list, watchers::list];
    for Exported { name, result, parameters, address } in lists.into_iter().flat_map(|list| list()) {
        let entry = lua.create_table()?;
        entry.set("signature", format!("{result} (*)({})", [&["void *"], parameters].concat().join(", ")))?;
        entry.set("arity", 1 + parameters.len())?;
        entry.set("address", LightUserData(address))?;
        table.set(name, entry)?;
    }
    Ok(table)
}

fn slot_of(entity: f64) -> u32 {
    EntityId(entity as u64).slot()
}
