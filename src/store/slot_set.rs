//! Sets of slots.

use fixedbitset::FixedBitSet;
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

impl FromIterator<u32> for SlotSet {
    fn from_iter<I: IntoIterator<Item = u32>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| set.insert(slot));
        set
    }
}

/// Sorts distinct slots of at most `highest`. Unless they are rare, a pass through a bit set beats comparing them.
pub(super) fn sort_slots(slots: &mut [u32], highest: usize) {
    if slots.is_sorted() || slots.len() < highest / 512 {
        return slots.sort_unstable();
    }
    let mut bits = FixedBitSet::with_capacity(highest + 1);
    slots.iter().for_each(|&slot| bits.insert(slot as usize));
    slots.iter_mut().zip(bits.ones()).for_each(|(slot, next)| *slot = next as u32);
}
