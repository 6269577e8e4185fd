//! A clock for each seat, of which at most one runs.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Seat;
use crate::snapshot::SavedClocks;

/// An engine spends this share of what it has left on one move.
const MOVES_TO_PLAN_FOR: u32 = 30;
const LONGEST_SECONDS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    /// Added after each of the seat's commands.
    pub increment: Duration,
}

/// Seconds, as in `300` or `60+0.5`.
impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let seconds = text.trim().parse().ok().filter(|seconds| *seconds <= LONGEST_SECONDS)?;
            Duration::try_from_secs_f64(seconds).ok()
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(base), seconds(increment)) {
            (Some(base), Some(increment)) if !base.is_zero() => Ok(Self { base, increment }),
            _ => Err("expected seconds and an optional increment, such as 300 or 60+0.5"),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

impl SavedClocks {
    /// None if the game had no clocks.
    pub fn control(&self) -> Option<TimeControl> {
        let [base, increment] = [self.base, self.increment].map(Duration::from_nanos);
        (!base.is_zero()).then_some(TimeControl { base, increment })
    }
}

/// Clones are the same clocks, so another thread can read and pause them while an engine thinks.
#[derive(Clone, Debug)]
pub struct Clocks(Arc<Mutex<Dials>>);

#[derive(Debug)]
struct Dials {
    control: TimeControl,
    left: Vec<Duration>,
    /// What was left at the start, under tick 0, and after each tick with a move.
    history: Vec<(u64, Vec<Duration>)>,
    running: Option<Seat>,
    is_paused: bool,
    read_at: Instant,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, left: Vec<Duration>) -> Self {
        let history = vec![(0, left.clone())];
        let dials =
            Dials { control, left, history, running: None, is_paused: false, read_at: Instant::now() };
        Self(Arc::new(Mutex::new(dials)))
    }

    /// The dials, with the time since they were last read taken off the running one.
    fn dials(&self) -> MutexGuard<'_, Dials> {
        let mut dials = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut dials.read_at, now);
        if let Some(seat) = dials.running.filter(|_| !dials.is_paused) {
            let left = &mut dials.left[seat as usize - 1];
            *left = left.saturating_sub(passed);
        }
        dials
    }

    /// The time that each seat has left.
    pub fn left(&self) -> Vec<Duration> {
        self.dials().left.clone()
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.dials().is_paused = is_paused;
    }

    pub(super) fn run(&self, seat: Option<Seat>) {
        self.dials().running = seat;
    }

    pub(super) fn has_run_out(&self, seat: Seat) -> bool {
        self.dials().left[seat as usize - 1].is_zero()
    }

    pub(super) fn note_move(&self, seat: Seat, tick: u64) {
        let dials = &mut *self.dials();
        let left = &mut dials.left[seat as usize - 1];
        *left = left.saturating_add(dials.control.increment);
        dials.history.push((tick, dials.left.clone()));
    }

    /// How long the seat's engine should think now.
    pub(super) fn allowance(&self, seat: Seat) -> Duration {
        let dials = self.dials();
        let left = dials.left[seat as usize - 1];
        (left / MOVES_TO_PLAN_FOR + dials.control.increment / 2).min(left / 2)
    }

    /// Sets them as they stood at the end of `tick`.
    pub(super) fn go_back(&self, tick: u64) {
        let dials = &mut *self.dials();
        let kept = dials.history.partition_point(|(moved, _)| *moved <= tick);
        dials.history.truncate(kept);
        (dials.left, dials.running) = (dials.history[kept - 1].1.clone(), None);
    }

    pub(super) fn saved(&self) -> SavedClocks {
        let nanos = |time: &Duration| time.as_nanos().try_into().unwrap_or(u64::MAX);
        let Dials { control, left, .. } = &*self.dials();
        let left = left.iter().map(nanos).collect();
        SavedClocks { base: nanos(&control.base), increment: nanos(&control.increment), left }
    }
}
