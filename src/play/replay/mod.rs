//! Replays: what a game began from, its commands, and hashes along the way. docs/playroom.md has the format.

mod file;
mod playback;
mod recorder;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use playback::Playback;
pub(super) use recorder::Recorder;

use super::{Command, Seat, Termination};
use crate::Options;
use crate::snapshot::Snapshot;

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub header: Header,
    /// What the game began from, unless that was its setup.
    pub save: Option<Snapshot>,
    /// In order, without what was undone.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of Tidemill that recorded it.
    pub version: String,
    /// As on the command line.
    pub mods: Vec<String>,
    /// The mods' fingerprint.
    pub content: String,
    pub seed: u64,
    pub settings: Vec<(String, String)>,
    pub scenario: Option<String>,
    pub strict: bool,
    /// Their names, by seat.
    pub players: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub tick: u64,
    #[serde(flatten)]
    pub event: Event,
}

/// A command or a failure lies within its tick. The others follow the tick's end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a command, hash, forfeit, abort, back_to, debug, error or end")]
pub enum Event {
    Command { seat: Seat, command: String, args: serde_json::Value },
    Hash { hash: String },
    Forfeit { forfeit: Seat, termination: Termination, reason: String },
    Abort { abort: bool },
    Undo { back_to: u64 },
    Debug { debug: String },
    Failure { error: String },
    End { end: bool },
}

impl From<&Command> for Event {
    fn from(command: &Command) -> Self {
        let args = Some(&command.args).filter(|args| args.entries().len() > 0);
        let args = args.map_or_else(|| json!({}), |args| json!(args));
        Self::Command { seat: command.seat, command: command.name.clone(), args }
    }
}

impl Replay {
    /// The file format that is written. Every earlier one is read too.
    pub const FORMAT: u32 = 1;

    /// What to load to play it.
    pub fn options(&self) -> Options {
        let Header { mods, seed, settings, scenario, strict, .. } = self.header.clone();
        Options { mods, seed, settings, scenario, strict, ..Options::new("") }
    }

    pub fn first_tick(&self) -> u64 {
        self.save.as_ref().map_or(0, |save| save.tick)
    }

    pub fn last_tick(&self) -> u64 {
        self.entries.last().map_or(self.first_tick(), |entry| entry.tick)
    }

    /// Whether the recording stops without its end, as when the program was killed.
    pub fn is_cut(&self) -> bool {
        let last = self.entries.last().map(|entry| &entry.event);
        !matches!(last, Some(Event::End { .. } | Event::Failure { .. }))
    }

    fn push(&mut self, entry: Entry) {
        match entry.event {
            Event::Undo { back_to } => self.entries.truncate(self.through(back_to).len()),
            _ => self.entries.push(entry),
        }
    }

    /// The entries up to the end of `tick`, without a forfeit or abort that ended the game there.
    fn through(&self, tick: u64) -> &[Entry] {
        let entries = &self.entries[..self.entries.partition_point(|entry| entry.tick <= tick)];
        let (earlier, last) = entries.split_at(entries.partition_point(|entry| entry.tick < tick));
        let ends = |entry: &Entry| {
            matches!(entry.event, Event::Forfeit { .. } | Event::Abort { .. } | Event::End { .. })
        };
        &entries[..earlier.len() + last.iter().position(ends).unwrap_or(last.len())]
    }
}

/// A hash as files hold it.
pub(crate) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
