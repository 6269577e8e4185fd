//! Neighbours, grids and paths.

use super::Text;
use crate::state::{Area, Trip};
use crate::store::QueryId;

functions! { kernel, state;
    /// Valid until the next question about space.
    fn answer() -> *mut f64 {
        state.answer.as_mut_ptr()
    }

    fn answer_length() -> u32 {
        state.answer.len() as u32
    }

    /// 0 when there is none.
    fn nearest(query: QueryId, x: f64, y: f64, radius: f64) -> f64 {
        state.nearest(query, [x, y], radius).unwrap_or(0.0)
    }

    fn within(query: QueryId, x: f64, y: f64, radius: f64) -> () {
        state.within(query, [x, y], radius);
    }

    fn add_grid(name: Text, len: u32, width: f64, height: f64, cost: u32) -> bool {
        kernel.settle(state.add_grid(name.bytes(len), [width as u32, height as u32], cost as u8)).is_some()
    }

    fn set_cost(name: Text, len: u32, x: f64, y: f64, width: f64, height: f64, cost: u32) -> bool {
        kernel.settle(state.set_cost(name.bytes(len), Area::new([x, y], [width, height]), cost as u8)).is_some()
    }

    /// -2 when refused.
    fn cost(name: Text, len: u32, x: f64, y: f64) -> i32 {
        kernel.settle(state.grids.cost(name.bytes(len), Area::cell_at([x, y]))).map_or(-2, i32::from)
    }

    /// The path's cost; -1 if there is none, and -2 when refused.
    fn path(
        name: Text, len: u32, x0: f64, y0: f64, x1: f64, y1: f64, width: f64, height: f64,
        diagonal: bool, adjacent: bool, max_cost: f64
    ) -> f64 {
        let (start, goal) = (Area::cell_at([x0, y0]), Area::new([x1, y1], [width, height]));
        let trip = Trip { start, goal, diagonal, adjacent, max_cost };
        let outcome = state.path(name.bytes(len), &trip, &|| kernel.watchdog.halted().is_some());
        kernel.settle(outcome).map_or(-2.0, |cost| cost.unwrap_or(-1.0))
    }
}
