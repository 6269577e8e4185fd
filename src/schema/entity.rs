//! Entity ids.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A slot and the number of times it was reused, packed so that Lua prints the id exactly.
///
/// Slot 0 belongs to the resources, so no entity has the id 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct EntityId(pub u64);

impl EntityId {
    const SLOT_BITS: u32 = 24;
    /// The highest slot, which is also the most entities that can be alive at once.
    pub const MAX_SLOT: u32 = (1 << Self::SLOT_BITS) - 1;
    /// A slot that reaches this generation is retired, so that no id is given out twice.
    pub const MAX_GENERATION: u32 = Self::TRIAL - 1;
    /// Set in the generation of an entity that is spawned in a trial, so that no real one gets its id afterwards.
    pub const TRIAL: u32 = 1 << 21;

    pub fn new(slot: u32, generation: u32) -> Self {
        Self(u64::from(generation) << Self::SLOT_BITS | u64::from(slot))
    }

    /// The id that a Lua number spells, if it spells one.
    pub fn from_number(number: f64) -> Option<Self> {
        let id = Self(number as u64);
        let in_range =
            id.slot() != 0 && id.0 >> Self::SLOT_BITS <= u64::from(Self::TRIAL | Self::MAX_GENERATION);
        (in_range && id.to_number() == number).then_some(id)
    }

    pub fn to_number(self) -> f64 {
        self.0 as f64
    }

    pub fn slot(self) -> u32 {
        self.0 as u32 & Self::MAX_SLOT
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
