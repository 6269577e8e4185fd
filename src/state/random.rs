//! Seeded random numbers: the world's stream, and the streams that must not disturb or reveal it.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A generator's state.
pub type Words = [u64; 4];

pub struct Random {
    seed: u64,
    world: Generator,
    /// Each engine's stream, from its first use.
    seats: BTreeMap<u32, Generator>,
    /// The seat whose engine is thinking.
    pub thinking: Option<u32>,
}

fn to_words(generator: &Generator) -> Words {
    bytemuck::cast::<_, Words>(generator.state()).map(u64::from_le)
}

fn from_words(words: Words) -> Generator {
    Generator::from_seed(bytemuck::cast(words.map(u64::to_le)))
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { seed, world: Generator::seed_from_u64(seed), seats: BTreeMap::new(), thinking: None }
    }

    pub fn restored(seed: u64, world: Words, seats: impl Iterator<Item = (u32, Words)>) -> Self {
        let seats = seats.map(|(seat, words)| (seat, from_words(words))).collect();
        Self { seed, world: from_words(world), seats, thinking: None }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn world_words(&self) -> Words {
        to_words(&self.world)
    }

    pub fn seat_words(&self, seat: u32) -> Option<Words> {
        self.seats.get(&seat).map(to_words)
    }

    /// From 0 up to but not including 1.
    pub fn fraction(&mut self) -> f64 {
        let generator = match self.thinking {
            None => &mut self.world,
            Some(seat) => (self.seats.entry(seat)).or_insert_with(|| {
                Generator::seed_from_u64(xxh3_64_with_seed(&seat.to_le_bytes(), self.seed))
            }),
        };
        (generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Swaps the world's stream for an unrelated one, so that a trial cannot see the dice to come.
    pub(super) fn conceal(&mut self) -> Generator {
        let decoy = Generator::seed_from_u64(xxh3_64_with_seed(&self.world.state(), 0));
        std::mem::replace(&mut self.world, decoy)
    }

    pub(super) fn reinstate(&mut self, world: Generator) {
        self.world = world;
    }
}
