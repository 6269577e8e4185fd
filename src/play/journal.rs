//! The journal of a game.

use super::Game;
use crate::journal::Journal;

impl Game {
    /// As [`Sim::set_journal`](crate::Sim::set_journal).
    pub fn set_journal(&mut self, journal: Journal) -> Option<Journal> {
        self.sim.set_journal(journal)
    }

    /// As [`Sim::take_journal`](crate::Sim::take_journal).
    pub fn take_journal(&mut self) -> Option<Journal> {
        self.sim.take_journal()
    }
}
