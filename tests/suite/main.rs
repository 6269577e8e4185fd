//! Every integration test, in one binary to keep linking short.

mod batches;
mod bundled;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod docs;
mod games;
mod horizons;
mod hot_reload;
mod journal;
mod kernel;
mod limits;
mod patterns;
mod play;
mod plugins;
mod profile;
mod saves;
mod script_errors;
#[cfg(all(feature = "cli", unix))]
mod smoke;
mod space;
mod support;
mod sweeps;
mod views;
