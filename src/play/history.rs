//! Going back: a human's undo, and any earlier tick of a recorded game. Also edits that a replay repeats.

use super::replay::Recorder;
use super::{Event, Game, Playback, Seat};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::Value;
use crate::snapshot::{Loss, Snapshot};

const MOST_CHECKPOINTS: usize = 1_000;

/// The game as it was just before a human's move.
pub(super) struct Checkpoint {
    seat: Seat,
    world: Snapshot,
}

impl Game {
    pub(super) fn checkpoint(&self, seat: Seat) -> Result<Checkpoint, Diagnostics> {
        Ok(Checkpoint { seat, world: self.sim.capture()? })
    }

    pub(super) fn keep(&mut self, checkpoint: Checkpoint) {
        if self.checkpoints.len() == MOST_CHECKPOINTS {
            self.checkpoints.pop_front();
        }
        self.checkpoints.push_back(checkpoint);
    }

    pub fn can_undo(&self, seat: Seat) -> bool {
        self.checkpoints.iter().any(|checkpoint| checkpoint.seat == seat)
    }

    /// Takes back the last move of a human in a turn-based game, and all that followed it.
    pub fn undo(&mut self, seat: Seat) -> Result<(), Diagnostics> {
        let at = self.checkpoints.iter().rposition(|checkpoint| checkpoint.seat == seat);
        let at = at.ok_or_else(|| Diagnostic::new(format!("seat {seat} has no move to take back")))?;
        let now = self.sim.tick();
        self.sim.restore(&self.checkpoints[at].world, Loss::Drop)?;
        self.went_back(now)
    }

    /// Goes back to the end of an earlier tick, by playing the recording up to it. What followed is forgotten.
    /// If scripts that were reloaded since cannot play it, the game stays as it is.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Diagnostics> {
        let (now, present) = (self.sim.tick(), self.sim.capture());
        let recorder = self.recorder.take().ok_or_else(|| Diagnostic::new("the game is not recorded"))?;
        let first = recorder.start.tick;
        if !(first..=now).contains(&tick) {
            self.recorder = Some(recorder);
            return Err(
                Diagnostic::new(format!("the recording has the ticks {first} to {now}, not {tick}")).into()
            );
        }
        // Seating players, as both the repetition and the return from it do, resets these.
        let kept = (std::mem::take(&mut self.checkpoints), self.clocks.take(), self.ending.take());
        let players = self.players.clone();
        let repeated = self.repeat(&recorder, tick);
        let undone = match (&repeated, present) {
            (Err(_), Ok(world)) => self.sim.restore(&world, Loss::Refuse).map(drop),
            _ => Ok(()),
        };
        let seated = self.resume(&players);
        (self.checkpoints, self.clocks, self.ending) = kept;
        self.recorder = Some(recorder);
        repeated.and(undone).and(seated)?;
        self.went_back(now)
    }

    /// Plays the recording from its start, silently and without the players.
    fn repeat(&mut self, recorder: &Recorder, tick: u64) -> Result<(), Diagnostics> {
        let output = self.sim.set_output(|_| {});
        self.sim.set_rerunning(true);
        let outcome = self.sim.restore(&recorder.start, Loss::Drop).and_then(|_| {
            self.resume(&[])?;
            Playback::repeat(&recorder.replay, self, tick)
        });
        self.sim.set_rerunning(false);
        drop(self.sim.set_output(output));
        outcome
    }

    pub(super) fn went_back(&mut self, from: u64) -> Result<(), Diagnostics> {
        let tick = self.sim.tick();
        self.checkpoints.retain(|checkpoint| checkpoint.world.tick < tick);
        self.clocks.iter().for_each(|clocks| clocks.go_back(tick));
        self.note(from, || Event::Undo { back_to: tick })?;
        self.refresh()
    }

    /// Runs Lua between two ticks, as an inspector's edit, and records it. After an error nothing has changed.
    pub fn debug(&mut self, code: &str) -> Result<Value, Diagnostics> {
        let before = self.sim.capture()?;
        let outcome = self.sim.eval(code).and_then(|value| self.sim.capture().map(|_| value));
        match &outcome {
            Ok(_) => self.note(before.tick, || Event::Debug { debug: code.into() })?,
            Err(_) => drop(self.sim.restore(&before, Loss::Refuse)?),
        }
        self.refresh().and(outcome)
    }
}
