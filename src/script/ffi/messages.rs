//! Events and timers.

use crate::schema::EntityId;
use crate::state::Handle;

/// 0 stands for no entity.
fn target(entity: f64) -> Option<EntityId> {
    (entity != 0.0).then_some(EntityId(entity as u64))
}

functions! { kernel, state;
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
}
