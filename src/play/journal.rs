//! The journal of a game, and of a replay's end.

use super::{Game, Playback, Replay};
use crate::Sim;
use crate::journal::{Filter, Format, Journal, Ring};

/// Enough to read, however busy a tick is.
const MOST_LAST_RECORDS: usize = 10_000;

impl Game {
    /// As [`Sim::set_journal`].
    pub fn set_journal(&mut self, journal: Journal) -> Option<Journal> {
        self.sim.set_journal(journal)
    }

    /// As [`Sim::take_journal`].
    pub fn take_journal(&mut self) -> Option<Journal> {
        self.sim.take_journal()
    }
}

impl Replay {
    /// Plays the replay again in silence, and returns the journal of its last `ticks` ticks in the text format:
    /// up to its end or its error, and 10,000 records at most. `sim` was loaded with [`Replay::options`].
    pub fn last_records(&self, mut sim: Sim, ticks: u64) -> String {
        let (ring, last) = (Ring::new(MOST_LAST_RECORDS), self.last_tick());
        let first = (last + 1).saturating_sub(ticks);
        let filter = Filter { ticks: Some(first..=u64::MAX), ..Filter::default() };
        let journal = Journal::new(ring.clone()).with_filter(filter);
        drop(sim.set_output(|_| {}));
        let mut playback = Playback::new(self);
        let play = || {
            if first <= self.first_tick() {
                sim.set_journal(journal);
                return playback.advance(&mut self.open(sim)?, last);
            }
            // The ticks before run at full speed.
            let mut game = self.open(sim)?;
            playback.advance(&mut game, first - 1)?;
            game.set_journal(journal);
            playback.advance(&mut game, last)
        };
        // An error is what the caller is looking for, and the journal has it.
        let _ = play();
        ring.lines(Format::Text, &Filter::default())
    }
}
