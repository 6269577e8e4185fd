//! Trials: stretches of play that are undone at their end, at a cost that follows what they changed.

use std::collections::VecDeque;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::space::Repaint;
use super::{Booking, Envelope, State};
use crate::schema::ComponentId;
use crate::store::{ArchetypeId, Identity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Changes are refused. Lists and maps are still handed out as copies, which keeps the real ones safe.
    ReadOnly,
    Writable,
}

/// How to reverse one change.
pub(super) enum Undo {
    Cell { slot: u32, component: ComponentId, cell: usize, old: f64 },
    Spawn { slot: u32, slot_count: usize },
    Despawn { slot: u32, identity: Identity, archetype: ArchetypeId, rows: Vec<Vec<f64>> },
    Reshape { slot: u32, archetype: ArchetypeId, lost_row: Vec<f64> },
    Book { id: u64 },
    Cancel(Booking),
    AddGrid,
    Paint(Box<Repaint>),
}

struct Trial {
    access: Access,
    first_entry: usize,
    /// The events that waited outside, which the trial does not see.
    events: VecDeque<Envelope>,
    dice: Xoshiro256PlusPlus,
}

#[derive(Default)]
pub(super) struct UndoLog {
    entries: Vec<Undo>,
    trials: Vec<Trial>,
}

impl UndoLog {
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.trials.is_empty()
    }

    #[inline]
    pub fn is_read_only(&self) -> bool {
        self.trials.last().is_some_and(|trial| trial.access == Access::ReadOnly)
    }

    #[inline]
    pub fn log(&mut self, entry: impl FnOnce() -> Undo) {
        if self.is_open() {
            self.entries.push(entry());
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * 2 * size_of::<Undo>()
    }
}

impl State {
    pub fn begin_trial(&mut self, access: Access) {
        self.discard_stage();
        let (events, dice) = (std::mem::take(&mut self.events), self.random.conceal());
        self.undo.trials.push(Trial { access, first_entry: self.undo.entries.len(), events, dice });
        self.publish_depth();
    }

    /// Undoes trials, innermost first, until `depth` are left open.
    pub fn end_trials(&mut self, depth: usize) {
        while self.undo.trials.len() > depth
            && let Some(trial) = self.undo.trials.pop()
        {
            self.discard_stage();
            while self.undo.entries.len() > trial.first_entry
                && let Some(entry) = self.undo.entries.pop()
            {
                self.reverse(entry);
            }
            self.handles.end_trial();
            self.events = trial.events;
            self.random.reinstate(trial.dice);
            self.publish_depth();
        }
    }

    pub(super) fn log_cell(&mut self, slot: u32, component: ComponentId, cell: usize) {
        if let Some(row) = self.store.row(slot, component) {
            self.undo.log(|| Undo::Cell { slot, component, cell, old: row[cell] });
        }
    }

    fn publish_depth(&self) {
        self.signals.depth.set(self.undo.trials.len() as i32);
        self.publish_watches();
    }

    pub(super) fn publish_watches(&self) {
        let is_watched = self.undo.is_open() || self.history.is_some();
        let recording = self.history.as_ref().filter(|_| !self.undo.is_open());
        self.signals.causes.set(recording.map_or(0, |history| history.depth()));
        self.signals.watched.set(i32::from(is_watched));
        self.signals.moves_watched.set(i32::from(is_watched || self.nearby.is_tracking()));
    }

    fn reverse(&mut self, entry: Undo) {
        if let Undo::Spawn { slot, .. } | Undo::Despawn { slot, .. } | Undo::Reshape { slot, .. } = entry {
            self.nearby.note(slot);
        }
        match entry {
            Undo::Cell { slot, component, cell, old } => {
                self.nearby.note_write(slot, component);
                if let Some(row) = self.store.row_mut(slot, component) {
                    row[cell] = old;
                }
            }
            Undo::Spawn { slot, slot_count } => self.store.undo_spawn(slot, slot_count),
            Undo::Despawn { slot, identity, archetype, rows } => {
                let mut rows = rows.iter();
                self.store.undo_despawn(slot, identity, archetype, |_| rows.next().map_or(&[], |row| row));
            }
            Undo::Reshape { slot, archetype, lost_row } => self.store.reshape(slot, archetype, &lost_row),
            Undo::Book { id } => {
                self.timers.remove(id);
                self.timers.booked -= 1;
            }
            Undo::Cancel(booking) => self.timers.insert(booking),
            Undo::AddGrid => self.grids.undo_add(),
            Undo::Paint(old) => self.grids.undo_paint(*old),
        }
    }
}
