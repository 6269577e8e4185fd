//! What all implementations of a workload have in common.

/// The binary's allocator, for every contestant.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub const WORKLOADS: [&str; 5] = ["move", "produce", "attack", "churn", "toggle"];

/// Churn and toggle do one half of their work on each tick.
pub fn ticks_per_round(workload: &str) -> usize {
    if matches!(workload, "churn" | "toggle") { 2 } else { 1 }
}

/// One way to run a workload.
pub trait Runner {
    fn tick(&mut self);
    /// A figure of the state, on which all runners of a workload must agree.
    fn checksum(&mut self) -> f64;
}
