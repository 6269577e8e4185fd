//! Where records go.

use super::Record;

/// Takes records as they happen, on the game's thread and in the middle of a script. It must not panic.
pub trait Sink {
    fn write(&mut self, record: &Record<'_>);

    /// Called after each tick, and whenever else the game pauses.
    fn flush(&mut self) {}

    /// Called after the last record.
    fn finish(&mut self) -> Delivery {
        Delivery::default()
    }
}

/// What became of a sink's records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delivery {
    /// How many passed the filter. [`Journal::finish`](super::Journal::finish) fills it in.
    pub records: u64,
    /// How many of them were not delivered.
    pub lost: u64,
    /// The first thing that went wrong.
    pub problem: Option<String>,
}
