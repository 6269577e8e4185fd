//! Space: which entities are near a point, and paths on grids of costs.

mod area;
mod extent;
mod grids;
mod nearby;
mod path;
mod regions;
mod tree;

pub use area::Area;
pub use grids::{Grids, Repaint};
pub use nearby::Nearby;
pub use path::Trip;
