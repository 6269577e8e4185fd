//! Field types, values, validation and row layout. Knows nothing of Lua, YAML or legion.

mod component;
mod conform;
mod entity;
mod escape;
mod json;
mod order;
mod registry;
mod suggest;
mod types;
mod value;

pub use component::{ComponentId, ComponentSchema};
pub use conform::{Context, Fill, Mismatch, Path, conform};
pub use entity::EntityId;
pub use escape::Escape;
pub(crate) use json::numbers as json_numbers;
pub use order::{cycle_text, stable_order};
pub use registry::{Registry, RegistryError};
pub use suggest::{did_you_mean, suggest};
pub use types::{Field, Kind, Range, Type};
pub use value::{MAX_DEPTH, MAX_INTEGER, Value};
