//! A scriptable game kernel: YAML declares entities, Lua defines components and systems, legion holds them.
//!
//! Start with [`Sim`].

pub mod content;
#[cfg(feature = "cli")]
pub mod import;
pub mod journal;
pub mod play;
pub mod reference;
pub mod schema;
mod script;
mod sim;
pub mod smoke;
pub mod snapshot;
mod state;
mod store;

/// For the structs that [`component!`] defines.
pub use bytemuck;
pub use content::{Diagnostic, Diagnostics};
/// The build of mlua that the kernel links. A second one could not be linked beside it.
pub use mlua;
pub use schema::{EntityId, Value};
pub use script::{Limits, plugin, profile};
pub use sim::{Declared, HotReload, Method, Notice, Options, Outline, Sim, TestOutcome, Viewer};
pub use snapshot::{Loss, Snapshot};
