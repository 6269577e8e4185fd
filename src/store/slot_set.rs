//! A set of slots.

use hibitset::{BitSet, BitSetLike};

/// Iterates in ascending order, at a cost that follows the members rather than the size of the world.
#[derive(Clone, Default)]
pub struct SlotSet {
    bits: BitSet,
    len: usize,
}

impl SlotSet {
    #[inline]
    pub fn insert(&mut self, slot: u32) {
        self.len += usize::from(!self.bits.add(slot));
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.len -= usize::from(self.bits.remove(slot));
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.bits.contains(slot)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (&self.bits).iter()
    }

    /// Empties the set and returns what it held.
    pub fn take(&mut self) -> Vec<u32> {
        let slots: Vec<u32> = self.iter().collect();
        slots.iter().for_each(|&slot| self.remove(slot));
        slots
    }
}
