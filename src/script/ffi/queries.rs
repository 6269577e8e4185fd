//! The members of queries.

use super::slot_of;
use crate::schema::EntityId;
use crate::store::QueryId;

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
}
