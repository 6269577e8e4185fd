//! What the runner and a worker say to each other, as JSON Lines. The runner's first line is the schedule.

use std::io::{self, BufRead, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::metrics::Metrics;
use super::{Failure, GameRecord};

/// One playing of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub game: u64,
    /// After each of these ticks the game is saved, and goes on in another VM.
    pub saves: Vec<u64>,
}

impl Round {
    pub fn straight(game: u64) -> Self {
        Self { game, saves: Vec::new() }
    }
}

/// Each is answered by one [`Reply::Answer`].
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Plays games for the first time, with every check. Answered by a [`Batch`].
    Play(Range<u64>),
    /// Answered by a [`Played`].
    Repeat(Round),
    /// Answered by the hash after each of these ticks, as far as the game gets.
    Hashes(Round, Range<u64>),
    /// Answered by a [`Step`] for each step of this tick, as far as the game gets.
    Steps(Round, u64),
    /// Plays a game with a [`Reply::Alive`] for every tick. Answered by whether it came to its end.
    Follow(u64),
    /// Writes what shows the failure into the folder. Answered by what went wrong with that, if anything.
    Record(Failure, PathBuf),
}

#[derive(Serialize, Deserialize)]
pub enum Reply<T> {
    /// The worker is at this tick of this game.
    Alive(u64, u64),
    /// A line of `print`.
    Printed(String),
    /// The worker cannot play at all.
    Unfit(String),
    Answer(T),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub games: Vec<Played>,
    pub metrics: Metrics,
    pub coverage: Coverage,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Played {
    pub record: GameRecord,
    pub failure: Option<Failure>,
    /// For verifying: some ticks, the last one among them, each with its hash.
    pub marks: Vec<(u64, u64)>,
    pub setup_time: Duration,
    pub check_time: Duration,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub label: String,
    /// The world after it, as a save in Base64.
    pub world: String,
}

pub fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line)?;
    out.flush()
}

pub fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
