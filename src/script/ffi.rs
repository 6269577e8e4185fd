//! The functions that compiled scripts call through the FFI, at a twelfth of the cost of a call through mlua.
//!
//! None may panic, raise or call Lua: each returns a status, and the runtime asks for the reason. Only the
//! runtime can reach them, and it passes living entities and the ids that Rust gave it.

use std::ffi::c_void;

use mlua::{LightUserData, Lua, Table};

use super::journal::living_slot;
use super::kernel::Kernel;
use crate::schema::{ComponentId, EntityId, Value};
use crate::state::{Access, Area, Field, Handle, Trip};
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

/// Defines the functions, each with `$kernel` and the borrowed `$state`, and `table`, which lists them for Lua.
macro_rules! functions {
    ($kernel:ident, $state:ident; $($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) -> $result:ty $body:block)*) => {
        $(
            $(#[$doc])*
            #[allow(unused_mut, unused_variables, clippy::unused_unit)]
            extern "C" fn $name($kernel: &Kernel $(, $arg: $ty)*) -> $result {
                let mut borrowed = $kernel.state.borrow_mut();
                let $state = &mut *borrowed;
                $body
            }
        )*

        /// Each function's address and C signature, by name.
        pub fn table(lua: &Lua) -> mlua::Result<Table> {
            let table = lua.create_table()?;
            $(
                let entry = lua.create_table()?;
                let parameters = ["void *" $(, <$ty>::NAME)*].join(", ");
                entry.set("signature", format!("{} (*)({parameters})", <$result>::NAME))?;
                entry.set("address", LightUserData($name as *mut c_void))?;
                table.set(stringify!($name), entry)?;
            )*
            Ok(table)
        }
    };
}

fn slot_of(entity: f64) -> u32 {
    EntityId(entity as u64).slot()
}

/// 0 stands for no entity.
fn target(entity: f64) -> Option<EntityId> {
    (entity != 0.0).then_some(EntityId(entity as u64))
}

/// Writes at most `capacity` ids, and returns how many.
///
/// # Safety
/// `keys` has room for `capacity` ids.
unsafe fn write_keys(keys: *mut EntityId, capacity: u32, ids: impl Iterator<Item = EntityId>) -> u32 {
    // SAFETY: promised by the caller.
    let keys = unsafe { std::slice::from_raw_parts_mut(keys, capacity as usize) };
    keys.iter_mut().zip(ids).map(|(key, id)| *key = id).count() as u32
}

functions! { kernel, state;
    fn is_halted() -> bool {
        kernel.watchdog.halted().is_some()
    }

    fn fraction() -> f64 {
        state.random.fraction()
    }

    /// Seat 0 gives the world its stream back.
    fn set_thinker(seat: u32) -> () {
        state.random.thinking = (seat != 0).then_some(seat);
    }

    fn report_search(depth: f64, nodes: f64) -> () {
        kernel.meter.borrow().report(depth as u32, nodes as u64);
    }

    fn must_stop_search(nodes: f64) -> bool {
        kernel.meter.borrow().must_stop(nodes as u64)
    }

    fn note_write(slot: u32, component: ComponentId, cell: u32) -> bool {
        kernel.settle(state.note_write(slot, component, cell as usize)).is_some()
    }

    fn touch(entity: f64, component: ComponentId) -> bool {
        kernel.settle(state.touch(slot_of(entity), component)).is_some()
    }

    fn renew_handle(slot: u32, component: ComponentId, cell: u32) -> Handle {
        state.renew_handle(slot, component, cell as usize)
    }

    fn acquire_handle() -> Handle {
        state.handles.acquire()
    }

    fn discard_stage() -> () {
        state.discard_stage();
    }

    /// Templates count from 1. The row is valid until the next one is staged; null if there is no prototype.
    fn stage_prototype(template: u32, component: ComponentId) -> *mut f64 {
        state.stage_prototype(template.checked_sub(1), component).map_or(std::ptr::null_mut(), <[f64]>::as_mut_ptr)
    }

    /// 0 when refused.
    fn spawn(template: u32, is_staged: bool) -> f64 {
        if !is_staged {
            state.discard_stage();
        }
        kernel.settle(state.spawn(template.checked_sub(1))).map_or(0.0, EntityId::to_number)
    }

    fn template_of(entity: f64) -> u32 {
        state.store.identity(slot_of(entity)).template.map_or(0, |position| position + 1)
    }

    fn has_default_row(component: ComponentId) -> bool {
        state.prototypes.row(None, component).is_some()
    }

    fn despawn(entity: f64) -> bool {
        kernel.settle(state.despawn(slot_of(entity))).is_some()
    }

    /// Without a staged row, the component must have a default one.
    fn add(entity: f64, component: ComponentId, is_staged: bool) -> bool {
        if !is_staged {
            state.discard_stage();
        }
        kernel.settle(state.add(slot_of(entity), component)).is_some()
    }

    fn remove(entity: f64, component: ComponentId) -> bool {
        kernel.settle(state.remove(slot_of(entity), component)).is_some()
    }

    fn spawn_many(count: f64, template: u32) -> bool {
        kernel.settle(state.spawn_many(count as usize, template.checked_sub(1))).is_some()
    }

    fn despawn_all(query: QueryId) -> bool {
        kernel.settle(state.despawn_all(query)).is_some()
    }

    /// To be added, the component must have a default row.
    fn toggle_all(query: QueryId, component: ComponentId) -> bool {
        state.toggle_all(query, component)
    }

    /// A handle for a config that is about to be overridden.
    fn begin_override() -> Handle {
        let handle = state.handles.acquire();
        kernel.overrides.borrow_mut().insert(handle, Value::Map(Vec::new()));
        handle
    }

    /// Adds the component's `position`th config field, given as a cell, to the override under `handle`.
    fn note_override(handle: Handle, component: ComponentId, position: u32, cell: f64) -> () {
        let registry = kernel.registry.borrow();
        let field = &registry.schema(component).config[position as usize];
        if let Some(over) = kernel.overrides.borrow_mut().get_mut(&handle) {
            let entry = (Value::Text(field.name.clone()), field.ty.cell_value(cell));
            *over = Value::map(std::mem::take(over).into_entries().into_iter().chain([entry]));
        }
    }

    /// A component of -1 stands for the whole entity.
    fn check_removal(entity: f64, component: i32) -> bool {
        kernel.settle(state.check_removal(slot_of(entity), component.try_into().ok().map(ComponentId))).is_some()
    }

    fn query_version(query: QueryId) -> f64 {
        state.store.query_version(query) as f64
    }

    fn query_count(query: QueryId) -> u32 {
        state.store.member_count(query) as u32
    }

    fn query_members(query: QueryId, keys: *mut EntityId, capacity: u32) -> u32 {
        let ids = state.store.members(query).into_iter().filter_map(|slot| state.store.id(slot));
        // SAFETY: the runtime passes an array of its own, with no more than its length.
        unsafe { write_keys(keys, capacity, ids) }
    }

    /// How many archetypes match the query.
    fn chunk_count(query: QueryId) -> u32 {
        state.store.archetypes_of(query).len() as u32
    }

    /// How many rows the `position`th of them has.
    fn chunk_len(query: QueryId, position: u32) -> u32 {
        state.store.chunk(query, position as usize).len() as u32
    }

    /// The slot of each of those rows, until the next structural change.
    fn chunk_slots(query: QueryId, position: u32) -> *const u32 {
        state.store.chunk(query, position as usize).as_ptr()
    }

    /// Clears the watcher's marks, and lists those of the query's members that had one.
    fn take_marks(watcher: u32, query: QueryId, keys: *mut EntityId, capacity: u32) -> u32 {
        let marked = state.marks.watchers[watcher as usize].1.take().into_iter();
        let ids = marked.filter(|&slot| state.store.is_member(query, slot)).filter_map(|slot| state.store.id(slot));
        // SAFETY: as in `query_members`.
        unsafe { write_keys(keys, capacity, ids) }
    }

    fn unmark(watcher: u32, entity: f64) -> () {
        if state.store.is_alive(EntityId(entity as u64)) {
            state.marks.watchers[watcher as usize].1.remove(slot_of(entity));
        }
    }

    fn post(entity: f64) -> Handle {
        kernel.settle(state.post(target(entity))).unwrap_or(Handle::NONE)
    }

    fn event_count() -> u32 {
        state.events.len() as u32
    }

    fn take_event() -> Handle {
        state.take_event()
    }

    fn book(delay: f64, entity: f64) -> Handle {
        kernel.settle(state.book(delay as u64, target(entity))).unwrap_or(Handle::NONE)
    }

    fn last_timer() -> f64 {
        state.timers.booked as f64
    }

    /// The ticks left; -1 if there is no such timer, and -2 when refused.
    fn cancel(id: f64) -> f64 {
        let id = if id.fract() == 0.0 { id as u64 } else { 0 };
        kernel.settle(state.cancel(id)).map_or(-2.0, |left| left.map_or(-1.0, |left| left as f64))
    }

    fn take_timer(last_id: f64) -> Handle {
        state.take_timer(last_id as u64)
    }

    /// Valid until the next question about space.
    fn answer() -> *mut f64 {
        state.answer.as_mut_ptr()
    }

    fn answer_length() -> u32 {
        state.answer.len() as u32
    }

    /// 0 when there is none.
    fn nearest(query: QueryId, x: f64, y: f64, radius: f64) -> f64 {
        state.nearest(query, [x, y], radius).unwrap_or(0.0)
    }

    fn within(query: QueryId, x: f64, y: f64, radius: f64) -> () {
        state.within(query, [x, y], radius);
    }

    fn add_grid(name: Text, len: u32, width: f64, height: f64, cost: u32) -> bool {
        kernel.settle(state.add_grid(name.bytes(len), [width as u32, height as u32], cost as u8)).is_some()
    }

    fn set_cost(name: Text, len: u32, x: f64, y: f64, width: f64, height: f64, cost: u32) -> bool {
        kernel.settle(state.set_cost(name.bytes(len), Area::new([x, y], [width, height]), cost as u8)).is_some()
    }

    /// -2 when refused.
    fn cost(name: Text, len: u32, x: f64, y: f64) -> i32 {
        kernel.settle(state.grids.cost(name.bytes(len), Area::cell_at([x, y]))).map_or(-2, i32::from)
    }

    /// The path's cost; -1 if there is none, and -2 when refused.
    fn path(
        name: Text, len: u32, x0: f64, y0: f64, x1: f64, y1: f64, width: f64, height: f64,
        diagonal: bool, adjacent: bool, max_cost: f64
    ) -> f64 {
        let (start, goal) = (Area::cell_at([x0, y0]), Area::new([x1, y1], [width, height]));
        let trip = Trip { start, goal, diagonal, adjacent, max_cost };
        kernel.settle(state.path(name.bytes(len), &trip)).map_or(-2.0, |cost| cost.unwrap_or(-1.0))
    }

    /// A query of -1 stands for none.
    fn start_timing(task: u32, weight: u32, query: i32) -> u32 {
        let entities = query.try_into().map_or(0, |query| state.store.member_count(QueryId(query)));
        kernel.profiler.borrow().as_ref().map_or(0, |it| it.start(task as usize, weight.into(), entities as u64) as u32)
    }

    fn stop_timing(depth: u32) -> u32 {
        kernel.profiler.borrow().as_ref().map_or(1, |it| it.stop(depth as usize, state.tick()) as u32)
    }

    fn journal_enter(cause: Text, len: u32, is_reactive: bool, entity: f64) -> () {
        state.record(|history, store| history.enter(store, cause.bytes(len), is_reactive, living_slot(store, entity)));
    }

    fn journal_leave(depth: u32) -> () {
        state.record(|history, _| history.leave(depth as usize));
    }

    fn journal_lend(slot: u32, component: ComponentId, cell: u32) -> () {
        state.record(|history, _| history.lending(Field { slot, component, cell: cell as usize }));
    }

    fn journal_part(entity: f64) -> () {
        state.record(|history, store| history.parting(store, slot_of(entity)));
    }

    fn begin_trial(is_writable: bool) -> () {
        state.begin_trial(if is_writable { Access::Writable } else { Access::ReadOnly });
    }

    fn end_trials(depth: u32) -> () {
        state.end_trials(depth as usize);
    }
}
