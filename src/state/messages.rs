//! Events and timers as scripts use them.

use super::undo::Undo;
use super::{Booking, Handle, MAX_QUEUED_EVENTS, Refusal, State};
use crate::schema::EntityId;

/// A message on its way. The VM keeps its name and data under `payload`.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    pub target: Option<EntityId>,
    pub payload: Handle,
}

impl State {
    /// Queues an event, and returns the handle for its payload.
    pub fn post(&mut self, target: Option<EntityId>) -> Result<Handle, Refusal> {
        self.permit()?;
        if self.events.len() == MAX_QUEUED_EVENTS {
            return Err(Refusal::Flood);
        }
        let payload = self.handles.acquire();
        self.events.push_back(Envelope { target, payload });
        Ok(payload)
    }

    /// Books a timer for a living entity or for none, and returns the handle for its payload.
    /// Its id is the new `timers.booked`.
    pub fn book(&mut self, delay: u64, target: Option<EntityId>) -> Result<Handle, Refusal> {
        self.permit()?;
        let payload = self.handles.acquire();
        self.timers.booked += 1;
        let id = self.timers.booked;
        self.timers.insert(Booking { id, due: self.tick() + delay, envelope: Envelope { target, payload } });
        self.undo.log(|| Undo::Book { id });
        Ok(payload)
    }

    /// Returns the ticks that the timer had left, if it was booked.
    pub fn cancel(&mut self, id: u64) -> Result<Option<u64>, Refusal> {
        self.permit()?;
        Ok(self.drop_timer(id).map(|due| due.saturating_sub(self.tick())))
    }

    #[inline]
    pub(super) fn drop_timers_of(&mut self, slot: u32) {
        while let Some(timer) = self.timers.any_of(slot) {
            self.drop_timer(timer);
        }
    }

    fn drop_timer(&mut self, id: u64) -> Option<u64> {
        let booking = self.timers.remove(id)?;
        self.handles.release(booking.envelope.payload);
        self.undo.log(|| Undo::Cancel(booking));
        Some(booking.due)
    }

    pub fn take_event(&mut self) -> Handle {
        let envelope = self.events.pop_front();
        self.open(envelope)
    }

    /// Takes the next due timer whose id is at most `last_id`.
    pub fn take_timer(&mut self, last_id: u64) -> Handle {
        let booking = self.timers.take_due(self.tick(), last_id);
        self.open(booking.map(|booking| booking.envelope))
    }

    /// The handle is free again, so its payload must be read before another is acquired.
    fn open(&mut self, envelope: Option<Envelope>) -> Handle {
        let Some(Envelope { target, payload }) = envelope else { return Handle::NONE };
        self.signals.target.set(target.map_or(0.0, EntityId::to_number));
        self.handles.release(payload);
        payload
    }
}
