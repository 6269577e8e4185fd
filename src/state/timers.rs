//! The calendar of timers. A timer that is not due costs nothing.
//!
//! `by_id` is the truth. The lists by tick and by entity may still hold the ids of timers that are gone, and
//! are weeded whenever they would otherwise grow.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::Envelope;

#[derive(Clone, Copy, Debug)]
pub struct Booking {
    /// Ids rise, so they also give the booking order.
    pub id: u64,
    pub due: u64,
    pub envelope: Envelope,
}

impl Booking {
    fn slot(&self) -> Option<usize> {
        self.envelope.target.map(|target| target.slot() as usize)
    }
}

#[derive(Default)]
struct Day {
    /// Ascending.
    ids: VecDeque<u64>,
    booked: usize,
}

#[derive(Default)]
pub struct Timers {
    /// How many were ever booked, which is the last id.
    pub booked: u64,
    by_id: FxHashMap<u64, Booking>,
    calendar: BTreeMap<u64, Day>,
    by_slot: Vec<Vec<u64>>,
}

impl Timers {
    pub fn insert(&mut self, booking: Booking) {
        let day = self.calendar.entry(booking.due).or_default();
        if day.ids.len() > 2 * day.booked + 16 {
            day.ids.retain(|id| self.by_id.get(id).is_some_and(|other| other.due == booking.due));
        }
        day.booked += 1;
        // Only the end of a trial brings back an older id.
        if day.ids.back().is_none_or(|last| *last < booking.id) {
            day.ids.push_back(booking.id);
        } else if let Err(at) = day.ids.binary_search(&booking.id) {
            day.ids.insert(at, booking.id);
        }
        if let Some(slot) = booking.slot() {
            self.by_slot.resize_with(self.by_slot.len().max(slot + 1), Vec::new);
            let ids = &mut self.by_slot[slot];
            if ids.len() == ids.capacity() {
                ids.retain(|id| self.by_id.get(id).is_some_and(|other| other.slot() == Some(slot)));
                ids.sort_unstable();
                ids.dedup();
                ids.reserve(ids.len());
            }
            ids.push(booking.id);
        }
        self.by_id.insert(booking.id, booking);
    }

    pub(super) fn remove(&mut self, id: u64) -> Option<Booking> {
        let booking = self.by_id.remove(&id)?;
        if let Entry::Occupied(mut day) = self.calendar.entry(booking.due) {
            day.get_mut().booked -= 1;
            if day.get().booked == 0 {
                day.remove();
            }
        }
        Some(booking)
    }

    pub(super) fn take_due(&mut self, tick: u64, last_id: u64) -> Option<Booking> {
        loop {
            let mut day = self.calendar.first_entry().filter(|day| *day.key() <= tick)?;
            let id = day.get_mut().ids.pop_front_if(|id| *id <= last_id)?;
            if self.by_id.get(&id).is_some_and(|booking| booking.due == *day.key()) {
                return self.remove(id);
            }
        }
    }

    /// One of the timers of the entity in `slot`, which the caller then removes.
    #[inline]
    pub(super) fn any_of(&mut self, slot: u32) -> Option<u64> {
        let ids = self.by_slot.get_mut(slot as usize)?;
        let is_its_own =
            |id: &u64| self.by_id.get(id).is_some_and(|booking| booking.slot() == Some(slot as usize));
        std::iter::from_fn(|| ids.pop()).find(is_its_own)
    }

    /// In the order of their ids.
    pub fn bookings(&self) -> Vec<Booking> {
        let mut bookings: Vec<_> = self.by_id.values().copied().collect();
        bookings.sort_unstable_by_key(|booking| booking.id);
        bookings
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.by_id.len() * 128
    }
}
