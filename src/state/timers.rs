//! The calendar of timers. A timer that is not due costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Envelope;

#[derive(Clone, Copy, Debug)]
pub struct Booking {
    /// Ids rise, so they also give the booking order.
    pub id: u64,
    pub due: u64,
    pub envelope: Envelope,
}

#[derive(Default)]
pub struct Timers {
    /// How many were ever booked, which is the last id.
    pub booked: u64,
    by_id: FxHashMap<u64, Booking>,
    /// The ids due at each tick.
    calendar: BTreeMap<u64, BTreeSet<u64>>,
    by_slot: BTreeSet<(u32, u64)>,
}

impl Timers {
    pub fn insert(&mut self, booking: Booking) {
        self.by_id.insert(booking.id, booking);
        self.calendar.entry(booking.due).or_default().insert(booking.id);
        self.by_slot.extend(booking.envelope.target.map(|target| (target.slot(), booking.id)));
    }

    pub(super) fn remove(&mut self, id: u64) -> Option<Booking> {
        let booking = self.by_id.remove(&id)?;
        if let std::collections::btree_map::Entry::Occupied(mut day) = self.calendar.entry(booking.due) {
            day.get_mut().remove(&id);
            if day.get().is_empty() {
                day.remove();
            }
        }
        if let Some(target) = booking.envelope.target {
            self.by_slot.remove(&(target.slot(), id));
        }
        Some(booking)
    }

    pub(super) fn take_due(&mut self, tick: u64, last_id: u64) -> Option<Booking> {
        let (_, ids) = self.calendar.first_key_value().filter(|(due, _)| **due <= tick)?;
        let id = *ids.first().filter(|id| **id <= last_id)?;
        self.remove(id)
    }

    /// One of the timers of the entity in `slot`.
    #[inline]
    pub(super) fn any_of(&self, slot: u32) -> Option<u64> {
        if self.by_slot.is_empty() {
            return None;
        }
        self.by_slot.range((slot, 0)..).next().filter(|(owner, _)| *owner == slot).map(|(_, id)| *id)
    }

    /// In the order of their ids.
    pub fn bookings(&self) -> Vec<Booking> {
        let mut bookings: Vec<_> = self.by_id.values().copied().collect();
        bookings.sort_unstable_by_key(|booking| booking.id);
        bookings
    }

    pub(super) fn bytes(&self) -> usize {
        self.by_id.len() * 128
    }
}
