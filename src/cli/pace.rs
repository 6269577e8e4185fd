//! Keeps ticks to the clock.

use std::str::FromStr;
use std::thread;
use std::time::{Duration, Instant};

/// The longest that a run waits before it looks up again.
const LONGEST_NAP: Duration = Duration::from_millis(20);
/// A run that falls further behind than this, as when it was suspended, does not rush to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(250);
const SLOWEST: f64 = 0.0001;

#[derive(Clone, Copy, PartialEq)]
pub enum Speed {
    /// Game seconds per real second.
    Times(f64),
    Max,
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_suffix('x').unwrap_or(text).parse() {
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

    /// Whether it is time for a tick. If not, it has waited a little, and is to be asked again.
    pub fn is_due(&mut self, tick_rate: f64) -> bool {
        let Speed::Times(times) = self.speed else { return true };
        let (now, due) = (Instant::now(), self.last_due + Duration::from_secs_f64(1.0 / (tick_rate * times)));
        if now < due {
            thread::sleep((due - now).min(LONGEST_NAP));
            return false;
        }
        self.last_due = if now - due > MOST_BEHIND { now } else { due };
        true
    }
}
