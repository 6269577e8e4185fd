//! The way back to the last good tick: a capture now and then, and a silent re-run from it.

use std::time::{Duration, Instant};

use crate::content::Diagnostics;
use crate::sim::{Command, Sim};
use crate::snapshot::{Loss, Snapshot};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
/// Captures take at most one part in this many of the time, however large the world is.
const INTERVAL_PER_COST: u32 = 30;

pub struct Checkpoint {
    pub world: Snapshot,
    /// Those given since, each with its tick.
    pub commands: Vec<(u64, Command)>,
    stale_at: Instant,
}

impl Checkpoint {
    pub fn take(sim: &Sim) -> Result<Self, Diagnostics> {
        let started = Instant::now();
        let world = sim.snapshot()?;
        let stale_at = started + SHORTEST_INTERVAL.max(started.elapsed() * INTERVAL_PER_COST);
        Ok(Self { world, commands: Vec::new(), stale_at })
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
        self.commands.clear();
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
            match self.run_to(sim, guess).and_then(|()| sim.snapshot()) {
                Ok(world) => self.world = world,
                Err(_) => bad = guess,
            }
            guess = self.world.tick.midpoint(bad);
        }
        Ok(())
    }

    fn run_to(&self, sim: &mut Sim, last: u64) -> Result<(), Diagnostics> {
        for given in self.commands.chunk_by(|a, b| a.0 == b.0) {
            let tick = given[0].0;
            if (sim.tick() + 1..=last).contains(&tick) {
                sim.step(tick - 1 - sim.tick())?;
                sim.begin_tick()?;
                given.iter().try_for_each(|(_, command)| sim.apply(command.seat, Some(command)).map(drop))?;
                sim.finish_tick()?;
            }
        }
        sim.step(last - sim.tick())
    }
}
