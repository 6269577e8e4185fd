//! What the watchdog, the profiler and the journal are asked and told.

use super::{Text, slot_of};
use crate::schema::ComponentId;
use crate::script::journal::living_slot;
use crate::state::Field;
use crate::store::QueryId;

functions! { kernel, state;
    fn is_halted() -> bool {
        kernel.watchdog.halted().is_some()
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
}
