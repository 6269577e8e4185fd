//! The line between a thinking engine and whoever watches or stops it, from any thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

const NEVER: u64 = u64::MAX;

#[derive(Debug)]
pub struct Meter {
    seat: AtomicU32,
    is_thinking: AtomicBool,
    depth: AtomicU32,
    nodes: AtomicU64,
    /// How many callers wait for the engine to stop.
    interruptions: AtomicU32,
    origin: Instant,
    /// In nanoseconds since `origin`.
    deadline: AtomicU64,
}

impl Default for Meter {
    fn default() -> Self {
        let (seat, is_thinking, depth, nodes, interruptions) = Default::default();
        Self {
            seat,
            is_thinking,
            depth,
            nodes,
            interruptions,
            origin: Instant::now(),
            deadline: NEVER.into(),
        }
    }
}

impl Meter {
    /// Whose engine thinks, or thought last; 0 before any has.
    pub fn seat(&self) -> u32 {
        self.seat.load(Relaxed)
    }

    pub fn is_thinking(&self) -> bool {
        self.is_thinking.load(Relaxed)
    }

    /// What that engine has reported.
    pub fn depth(&self) -> u32 {
        self.depth.load(Relaxed)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Exhausts every budget until [`Meter::release`].
    pub fn interrupt(&self) {
        self.interruptions.fetch_add(1, Relaxed);
    }

    pub fn release(&self) {
        let _ = self.interruptions.try_update(Relaxed, Relaxed, |count| count.checked_sub(1));
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interruptions.load(Relaxed) > 0
    }

    pub(crate) fn begin(&self, seat: u32, time: Option<Duration>) {
        self.report(0, 0);
        self.seat.store(seat, Relaxed);
        self.is_thinking.store(true, Relaxed);
        let deadline = time.and_then(|time| (self.origin.elapsed() + time).as_nanos().try_into().ok());
        self.deadline.store(deadline.unwrap_or(NEVER), Relaxed);
    }

    pub(crate) fn end(&self) {
        self.is_thinking.store(false, Relaxed);
    }

    pub(crate) fn report(&self, depth: u32, nodes: u64) {
        self.depth.store(depth, Relaxed);
        self.nodes.store(nodes, Relaxed);
    }

    /// Notes the nodes searched so far. The time is only read under a clock.
    pub(crate) fn must_stop(&self, nodes: u64) -> bool {
        self.nodes.store(nodes, Relaxed);
        let deadline = self.deadline.load(Relaxed);
        self.is_interrupted() || deadline != NEVER && self.origin.elapsed().as_nanos() >= deadline.into()
    }
}
