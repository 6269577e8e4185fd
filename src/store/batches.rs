//! Structural changes to many entities at once. Each ends as its single form would, taken in slot order.

use super::{ArchetypeId, QueryId, Store};
use crate::schema::ComponentId;

impl Store {
    /// Creates up to `count` entities as [`Store::spawn`] does, and returns their slots.
    pub fn spawn_many<'a>(
        &mut self,
        count: usize,
        archetype: ArchetypeId,
        template: Option<u32>,
        rows: impl Fn(ComponentId) -> &'a [f64],
    ) -> Vec<u32> {
        let mut slots = Vec::with_capacity(count);
        slots.extend((0..count).map_while(|_| self.slots.claim(template, false)).map(|id| id.slot()));
        let first = self.admit(archetype, &slots);
        for &column in &self.archetypes.get(archetype).columns {
            // SAFETY: the rows were just claimed.
            unsafe { column.fill(first..first + slots.len(), rows(column.component)) };
        }
        self.queries.moved(slots.len(), &[], &self.archetypes.get(archetype).queries);
        slots
    }

    /// Despawns the query's `members`, as [`Store::members`] lists them.
    pub fn despawn_all(&mut self, query: QueryId, members: &[u32]) {
        members.iter().for_each(|&slot| self.slots.release(slot));
        for archetype in self.archetypes_of(query).to_vec() {
            let shape = self.archetypes.get_mut(archetype);
            if !shape.slots.is_empty() {
                self.queries.moved(shape.slots.len(), &shape.queries, &[]);
                shape.slots.clear();
            }
        }
    }

    /// Moves every entity of `source` as [`Store::reshape`] does, and returns their slots.
    pub fn reshape_all(&mut self, source: ArchetypeId, target: ArchetypeId, new_row: &[f64]) -> &[u32] {
        let (first, count) = (self.slots_of(target).len(), self.slots_of(source).len());
        if !self.archetypes.hand_over(source, target) {
            self.copy_all(source, target);
        }
        let (from, to) = (self.archetypes.get(source), self.archetypes.get(target));
        for column in to.columns.iter().filter(|column| !from.has(column.component)) {
            // SAFETY: these are the rows of the entities that came.
            unsafe { column.fill(first..first + count, new_row) };
        }
        self.queries.moved(count, &from.queries, &to.queries);
        &to.slots[first..]
    }

    fn copy_all(&mut self, source: ArchetypeId, target: ArchetypeId) {
        // Making room may move the source's rows, so it comes while they are still living.
        self.archetypes.reserve(target, self.slots_of(source).len());
        let mut slots = std::mem::take(&mut self.archetypes.get_mut(source).slots);
        let first = self.admit(target, &slots);
        for column in &self.archetypes.get(target).columns {
            let old = self.archetypes.get(source).signpost.start(column.component);
            if !old.is_null() {
                // SAFETY: the rows were just claimed, and the old column has as many, which were living.
                unsafe { old.copy_to(column.row(first), slots.len() * column.stride) };
            }
        }
        // The empty list goes back, for the room that it has.
        slots.clear();
        self.archetypes.get_mut(source).slots = slots;
    }

    /// Gives each slot a row of the archetype, and returns the position of the first.
    fn admit(&mut self, archetype: ArchetypeId, slots: &[u32]) -> usize {
        let first = self.archetypes.claim_rows(archetype, slots);
        let shape = self.archetypes.get(archetype);
        slots.iter().zip(first..).for_each(|(&slot, row)| self.slots.place(slot, shape, row));
        first
    }
}
