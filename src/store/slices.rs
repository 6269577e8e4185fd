//! Rows as slices, for native systems.

use std::ops::Range;

use super::archetypes::Archetype;
use super::{ArchetypeId, Store};
use crate::schema::{ComponentId, EntityId};

/// Some neighbouring rows of one archetype, whose columns can be borrowed side by side.
pub struct Block<'a> {
    store: &'a Store,
    archetype: &'a Archetype,
    rows: Range<usize>,
    /// A bit for each column that was handed out. An entity has at most 128.
    lent: u128,
}

/// Tells which entity is in a slot, and reads no rows.
#[derive(Clone, Copy)]
pub struct Ids<'a>(&'a Store);

impl Ids<'_> {
    /// `slot` must be a living entity's.
    #[inline]
    pub fn get(self, slot: u32) -> EntityId {
        self.0.id(slot).expect("only living entities have rows")
    }
}

impl Store {
    pub fn ids(&self) -> Ids<'_> {
        Ids(self)
    }

    pub fn block(&mut self, archetype: ArchetypeId, rows: Range<usize>) -> Block<'_> {
        let archetype = self.archetypes.get(archetype);
        assert!(rows.end <= archetype.slots.len());
        Block { store: self, archetype, rows, lent: 0 }
    }
}

impl<'a> Block<'a> {
    pub fn ids(&self) -> Ids<'a> {
        Ids(self.store)
    }

    pub fn slots(&self) -> &'a [u32] {
        &self.archetype.slots[self.rows.clone()]
    }

    /// The cells of the component's rows, end to end. Each column is given once.
    pub fn column(&mut self, component: ComponentId) -> Option<&'a mut [f64]> {
        let columns = &self.archetype.columns;
        let position = columns.iter().position(|column| column.component == component)?;
        let (column, bit) = (columns[position], 1 << position);
        if self.lent & bit != 0 || self.rows.is_empty() {
            return None;
        }
        self.lent |= bit;
        // SAFETY: the rows are living ones, the store is borrowed exclusively for `'a`, and nothing else that
        // the block gives out reaches this column.
        Some(unsafe {
            std::slice::from_raw_parts_mut(column.row(self.rows.start), self.rows.len() * column.stride)
        })
    }
}
