//! Finds mods, reads YAML, resolves templates and locates errors. Knows nothing of Lua or the running world.

mod catalog;
mod diagnostic;
mod mods;
mod source;

pub use catalog::{Catalog, ComponentData, Scenario, Spawn, Template};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use mods::{Mod, ModSet, Script};
pub use source::{Place, SourceFile};
