//! The VM: sandbox, limits and bindings. Its runtime is the Lua in `runtime/`. Knows nothing of files or terminals.

mod capture;
mod convert;
mod declarations;
mod drift;
mod ffi;
mod host;
mod journal;
mod kernel;
mod loading;
mod meter;
mod outline;
pub mod plugin;
pub mod profile;
mod reports;
mod restore;
mod rows;
mod schedule;
mod vm;
mod watchdog;

pub use meter::Meter;
pub use outline::{Declared, Method, Outline};
pub use reports::text_of;
pub use vm::{Limits, Setup, Vm};
