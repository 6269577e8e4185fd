//! Writes down a game while it is played.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use super::file::{unwritable, write_line};
use super::{Entry, Event, Header, Replay, hex};
use crate::content::Diagnostics;
use crate::play::Game;
use crate::snapshot::Snapshot;

pub(in crate::play) struct Recorder {
    pub replay: Replay,
    pub start: Snapshot,
    hash_every: Option<NonZeroU64>,
    file: Option<(PathBuf, BufWriter<File>)>,
}

impl Game {
    /// Records this game from now on: in memory and, as it goes, in `file`. By default, the larger a real-time
    /// world is, the fewer of its ticks are hashed.
    pub fn record(&mut self, file: Option<&Path>, hash_every: Option<NonZeroU64>) -> Result<(), Diagnostics> {
        let start = self.sim.capture()?;
        let header = self.header(start.seed);
        let save = (!self.is_fresh || start.tick > 0).then(|| start.clone());
        let replay = Replay { header, save, entries: Vec::new() };
        let open = |path: &Path| {
            let mut out = BufWriter::new(File::create(path)?);
            replay.write(&mut out).map(|()| (path.to_owned(), out))
        };
        let file = file.map(|path| open(path).map_err(|error| unwritable(path, &error))).transpose()?;
        self.recorder = Some(Recorder { replay, start, hash_every, file });
        self.note_hash()
    }

    pub(crate) fn header(&self, seed: u64) -> Header {
        let options = self.sim.options();
        Header {
            version: env!("CARGO_PKG_VERSION").into(),
            mods: options.mods.clone(),
            content: hex(self.sim.mods().fingerprint()),
            seed,
            settings: options.settings.clone(),
            scenario: options.scenario.clone(),
            strict: options.strict,
            players: self.players.iter().map(|player| player.name.clone()).collect(),
        }
    }

    /// What has been recorded so far.
    pub fn replay(&self) -> Option<&Replay> {
        self.recorder.as_ref().map(|recorder| &recorder.replay)
    }

    /// Adds the last hash and the mark that the replay is whole. Play may still go on, or be undone.
    pub fn mark_end(&mut self) -> Result<(), Diagnostics> {
        if self.replay().is_some_and(Replay::is_cut) {
            self.note_hash()?;
            self.note(self.sim.tick(), || Event::End { end: true })?;
        }
        Ok(())
    }

    pub(in crate::play) fn note(
        &mut self,
        tick: u64,
        event: impl FnOnce() -> Event,
    ) -> Result<(), Diagnostics> {
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        let entry = Entry { tick, event: event() };
        // Flushed at once, so that the file of a run that is killed holds all that was played.
        let written = recorder.file.as_mut().map_or(Ok(()), |(path, out)| {
            write_line(out, &entry).and_then(|()| out.flush()).map_err(|error| unwritable(path, &error))
        });
        recorder.replay.push(entry);
        Ok(written?)
    }

    pub(in crate::play) fn note_tick(&mut self) -> Result<(), Diagnostics> {
        let Some(recorder) = &self.recorder else { return Ok(()) };
        // A hash costs in proportion to the world, and far more than a tick.
        let gap = match (recorder.hash_every, self.sim.entity_count()) {
            (Some(gap), _) => gap.get(),
            _ if self.rules.is_turn_based => 1,
            (None, ..100) => 1,
            (None, 100..1000) => 100,
            (None, _) => 1000,
        };
        if self.sim.tick().is_multiple_of(gap) { self.note_hash() } else { Ok(()) }
    }

    pub(in crate::play) fn note_hash(&mut self) -> Result<(), Diagnostics> {
        let Some(replay) = self.replay() else { return Ok(()) };
        let entry = Entry { tick: self.sim.tick(), event: Event::Hash { hash: hex(self.sim.hash()?) } };
        if replay.entries.last() == Some(&entry) { Ok(()) } else { self.note(entry.tick, || entry.event) }
    }

    pub(in crate::play) fn note_failure(&mut self, tick: u64, error: &Diagnostics) {
        let error = error.0.first().map(|first| first.message.clone()).unwrap_or_default();
        // The failure itself matters more than one in writing it down.
        let _ = self.note(tick, || Event::Failure { error });
    }
}
