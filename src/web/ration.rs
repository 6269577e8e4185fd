//! Keeps what all tabs together ask of a running game to a small share of its time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tidemill::Diagnostics;
use tidemill::play::{Game, GameState, Playroom, Speed, Standing};

use super::lock;

/// How many times its own cost must pass after a look, when the game has no time to spare.
const REST_AT_FULL_SPEED: u32 = 40;
/// The same when it keeps to the clock.
const REST_WHEN_PACED: u32 = 4;
/// A page that was told to wait asks again this soon, since the game may have paused.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// When the last look ended, and what it cost.
#[derive(Default)]
pub struct Ration(Mutex<Option<(Instant, Duration)>>);

pub enum Rationed<T> {
    Seen(T),
    Wait(Duration),
}

impl Ration {
    /// As [`Playroom::read`], unless it is too early.
    pub fn look<T: Send + 'static>(
        &self,
        room: &Playroom,
        look: impl FnOnce(&Game) -> T + Send + 'static,
    ) -> Result<Rationed<T>, Diagnostics> {
        let mut last = lock(&self.0);
        let wait = last.map(|(ended, cost)| (cost * rest(room)).saturating_sub(ended.elapsed()));
        if let Some(wait) = wait.filter(|wait| !wait.is_zero()) {
            return Ok(Rationed::Wait(wait.min(LONGEST_WAIT)));
        }
        let (seen, cost) = room.read(|game| {
            let started = Instant::now();
            (look(game), started.elapsed())
        })?;
        *last = Some((Instant::now(), cost));
        Ok(Rationed::Seen(seen))
    }

    pub fn reset(&self) {
        *lock(&self.0) = None;
    }
}

fn rest(room: &Playroom) -> u32 {
    let status = room.status();
    let is_human =
        |seat: u32| status.players.get(seat as usize - 1).is_some_and(|seat| seat.player.is_human());
    match (status.state, status.standing, status.speed) {
        (_, Standing::Turn(seat), _) if is_human(seat) => 0,
        (GameState::Running, _, Speed::Max) => REST_AT_FULL_SPEED,
        (GameState::Running, ..) => REST_WHEN_PACED,
        _ => 0,
    }
}

impl<T> Rationed<T> {
    pub fn into_json(self, convert: impl FnOnce(T) -> Json) -> Json {
        match self {
            Self::Seen(seen) => convert(seen),
            Self::Wait(wait) => json!({ "wait": wait.as_secs_f64() * 1e3 }),
        }
    }
}
