//! One round, from its setup on.

use super::table::{Board, Table};
use crate::content::Diagnostics;
use crate::smoke::Failure;
use crate::smoke::protocol::Round;
use crate::{Loss, Sim, Snapshot};

/// Dropping it drops its VM, as is safest after a failure. [`Walk::finish`] keeps it.
pub struct Walk<'a> {
    pub table: &'a Table,
    pub board: Board,
    game: u64,
    /// Those that are still to come.
    saves: &'a [u64],
}

impl<'a> Walk<'a> {
    pub fn new(table: &'a Table, round: &'a Round) -> Result<Self, Failure> {
        let Round { game, ref saves } = *round;
        table.pulse.announce(game, 0);
        let board = table.take(game).map_err(|error| Failure::of_error(game, 0, error, false))?;
        Ok(Self { table, board, game, saves })
    }

    /// A walk that has come to the end of `tick`, or of the game.
    pub fn to(table: &'a Table, round: &'a Round, tick: u64) -> Result<Self, Failure> {
        let mut walk = Self::new(table, round)?;
        walk.start()?;
        walk.advance(tick).map(|()| walk)
    }

    pub fn start(&mut self) -> Result<(), Failure> {
        let (schedule, game) = (&self.table.schedule, self.game);
        let started = self.board.game.start(schedule.seed(game), &schedule.lineup(game));
        started.map_err(|error| Failure::of_error(game, 0, error, false))
    }

    pub fn sim(&self) -> &Sim {
        self.board.game.sim()
    }

    pub fn tick(&self) -> u64 {
        self.sim().tick()
    }

    pub fn is_done(&self) -> bool {
        self.board.game.is_over() || self.tick() >= self.table.schedule.ticks
    }

    /// Plays on to the end of `tick`, or of the game.
    pub fn advance(&mut self, tick: u64) -> Result<(), Failure> {
        let game = self.game;
        for next in self.tick() + 1..=tick.min(self.table.schedule.ticks) {
            if self.board.game.is_over() {
                break;
            }
            self.table.pulse.beat(next);
            self.reload_if_due()?;
            self.board.game.step().map_err(|error| Failure::of_error(game, next, error, false))?;
            if let Some(fault) = self.board.game.is_over().then(|| self.board.game.ending().fault).flatten() {
                return Err(Failure::of_error(game, next, fault, true));
            }
        }
        Ok(())
    }

    pub fn reload_if_due(&mut self) -> Result<(), Failure> {
        if self.saves.first() == Some(&self.tick()) {
            self.saves = &self.saves[1..];
            self.reload().map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<(), Diagnostics> {
        let world = Snapshot::from_bytes(&self.sim().capture()?.to_bytes())?;
        let mut next = self.table.take(self.game)?;
        next.game.load(&world, Loss::Refuse, &self.table.schedule.lineup(self.game))?;
        self.table.put_back(std::mem::replace(&mut self.board, next));
        Ok(())
    }

    /// Of something that was found between two ticks.
    pub fn failure(&self, error: Diagnostics) -> Failure {
        Failure::of_error(self.game, self.tick(), error, false)
    }

    /// Keeps the VM for another game. Only for one that hides no state.
    pub fn finish(self) {
        self.table.put_back(self.board);
    }
}
