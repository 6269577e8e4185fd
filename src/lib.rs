//! A scriptable game kernel: YAML declares entities, Lua defines components and systems, legion holds them.

pub mod content;
pub mod schema;
pub mod snapshot;
