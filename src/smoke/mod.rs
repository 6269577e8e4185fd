//! Many games, their checks and their report.
//!
//! A [`Plan`] becomes a [`Schedule`] of games. A [`Runner`] hands them to worker processes, each of which calls
//! [`serve`], and collects [`Results`]. Nothing in those but the times depends on which worker played what.

mod coverage;
mod failure;
mod merge;
mod metrics;
mod plan;
mod protocol;
#[cfg(feature = "cli")]
mod report;
mod results;
mod runner;
mod schedule;
mod statistics;
mod summary;
mod worker;

pub use failure::{Failure, Kind};
pub use merge::merge;
pub use plan::{Plan, Seeds, Shard, Sweep};
#[cfg(feature = "cli")]
pub use report::{Folder, Report};
pub use results::{GameRecord, Results};
pub use runner::{Runner, Spent};
pub use schedule::Schedule;
pub use statistics::{Elo, Rate};
pub use summary::{Lengths, Standing, Summary};
pub use worker::serve;

pub use crate::sim::{Part, PartKind};
