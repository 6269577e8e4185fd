//! The way back to the last good tick: a capture now and then, and a silent re-run from it.

use std::time::{Duration, Instant};

use crate::content::Diagnostics;
use crate::sim::Sim;
use crate::snapshot::{Loss, Snapshot};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
/// Captures take at most one part in this many of the time, however large the world is.
const INTERVAL_PER_COST: u32 = 30;

pub struct Checkpoint {
    pub world: Snapshot,
    stale_at: Instant,
}

impl Checkpoint {
    pub fn take(sim: &Sim) -> Result<Self, Diagnostics> {
        let started = Instant::now();
        let world = sim.snapshot()?;
        Ok(Self { world, stale_at: started + SHORTEST_INTERVAL.max(started.elapsed() * INTERVAL_PER_COST) })
    }

    pub fn is_stale(&self) -> bool {
        Instant::now() >= self.stale_at
    }

    /// Takes `sim` to the last tick before its present one that runs and can be captured.
    pub fn rewind(&mut self, sim: &mut Sim) -> Result<(), Diagnostics> {
        let (output, journal) = (sim.set_output(|_| {}), sim.take_journal());
        sim.set_rerunning(true);
        let rewound = self.approach(sim).and_then(|()| sim.restore(&self.world, Loss::Refuse));
        sim.set_rerunning(false);
        drop(sim.set_output(output));
        journal.and_then(|journal| sim.set_journal(journal));
        rewound.map(drop)
    }

    /// The tick before is nearly always the one. Bad data in a list shows only in a capture, though, and may
    /// be older than that: then the range is halved.
    fn approach(&mut self, sim: &mut Sim) -> Result<(), Diagnostics> {
        let mut bad = sim.tick();
        let mut guess = bad.saturating_sub(1);
        while self.world.tick < guess {
            sim.restore(&self.world, Loss::Refuse)?;
            match sim.step(guess - self.world.tick).and_then(|()| sim.snapshot()) {
                Ok(world) => self.world = world,
                Err(_) => bad = guess,
            }
            guess = self.world.tick.midpoint(bad);
        }
        Ok(())
    }
}
