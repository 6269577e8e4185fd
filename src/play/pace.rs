//! Keeps ticks to the clock.

use std::str::FromStr;
use std::time::{Duration, Instant};

/// A run that falls further behind than this, as when it was suspended, does not rush to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(250);
const SLOWEST: f64 = 0.0001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Game seconds per real second.
    Times(f64),
    Max,
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim_suffix('x').parse() {
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::Max),
            Ok(times) if times >= SLOWEST => Ok(Self::Times(times)),
            _ => Err("expected `max` or a multiple of real time, such as 0.5 or 10"),
        }
    }
}

pub struct Pacer {
    speed: Speed,
    last_due: Instant,
}

impl Pacer {
    pub fn new(speed: Speed) -> Self {
        Self { speed, last_due: Instant::now() }
    }

    /// How long it is until the next tick. None means now, and counts that tick as played.
    pub fn wait(&mut self, tick_rate: f64) -> Option<Duration> {
        let due = self.last_due + self.period(tick_rate)?;
        let now = Instant::now();
        if now < due {
            return Some(due - now);
        }
        self.last_due = if now - due > MOST_BEHIND { now } else { due };
        None
    }

    /// Counts a tick that was played before its time, so that the next comes later.
    pub fn skip(&mut self, tick_rate: f64) {
        self.last_due += self.period(tick_rate).unwrap_or_default();
    }

    fn period(&self, tick_rate: f64) -> Option<Duration> {
        let Speed::Times(times) = self.speed else { return None };
        Some(Duration::from_secs_f64(1.0 / (tick_rate * times.max(SLOWEST))))
    }
}
