//! A* on a grid of costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::f64::consts::SQRT_2;

use super::area::{Area, cell_of, index_of, open_index, open_neighbours};
use crate::snapshot::Grid;

// Whole numbers keep equal paths exactly equal. Their ratio is the square root of two to twelve digits.
const STRAIGHT: u64 = 470_832;
const DIAGONAL: u64 = 665_857;

/// The straight steps, then for each of those the diagonal between it and the next.
const STEPS: [[i64; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// A search of a large grid takes seconds, so it asks whether to go on after this many cells.
const CELLS_PER_POLL: usize = 4096;

/// What a script asks of a path.
pub struct Trip {
    pub start: [i64; 2],
    pub goal: Area,
    pub diagonal: bool,
    /// A cell next to the goal will do.
    pub adjacent: bool,
    pub max_cost: f64,
}

impl Trip {
    /// The length of the way from `cell` over open ground, which is 0 where the trip may end.
    #[inline]
    fn remaining(&self, cell: [i64; 2]) -> u64 {
        let [dx, dy] = self.goal.gaps(cell).map(|gap| gap as u64);
        let slack = u64::from(self.adjacent);
        if !self.diagonal {
            return (dx + dy).saturating_sub(slack) * STRAIGHT;
        }
        let (long, short) = (dx.max(dy).saturating_sub(slack), dx.min(dy).saturating_sub(slack));
        (long - short) * STRAIGHT + short * DIAGONAL
    }

    pub(super) fn is_over(&self) -> bool {
        self.remaining(self.start) == 0
    }

    /// The cells on which a path from outside can end.
    pub(super) fn ends(&self, grid: &Grid) -> impl Iterator<Item = usize> {
        let rim = self.goal.grown(self.adjacent.into()).on(grid).rim();
        rim.filter(|&cell| self.remaining(cell) == 0).filter_map(|cell| open_index(grid, cell))
    }
}

pub enum Outcome {
    /// The path ends on the cell at this index.
    Found(usize),
    /// No path was found within `max_cost`.
    TooDear,
    /// There is no path at any cost, which took this many cells to find out.
    CutOff(usize),
    Interrupted,
}

/// The memory of a search. It is kept and never wiped, so that a search costs only what it visits.
#[derive(Default)]
pub struct Search {
    /// Numbers the searches. What a cell's entries below say counts only where `reached` holds this number.
    serial: u32,
    reached: Vec<u32>,
    spent: Vec<u64>,
    last_step: Vec<u8>,
    /// The estimated total, the estimated rest and the cell: the order that breaks every tie.
    frontier: BinaryHeap<Reverse<(u64, u64, u32)>>,
    /// A flood from the goal runs beside the search, to notice soon that the goal is walled in.
    flooded: Vec<u32>,
    flood: VecDeque<usize>,
}

impl Search {
    pub const BYTES_PER_CELL: usize = 17;

    fn begin(&mut self, cells: usize) {
        if self.reached.len() < cells || self.serial == u32::MAX {
            let (reached, flooded) = (vec![0; cells], vec![0; cells]);
            *self = Self {
                reached,
                flooded,
                spent: vec![0; cells],
                last_step: vec![0; cells],
                ..Self::default()
            };
        }
        self.serial += 1;
        self.frontier.clear();
        self.flood.clear();
    }

    /// `cheapest` is the lowest cost of any open cell.
    pub fn run(
        &mut self,
        grid: &Grid,
        cheapest: u64,
        trip: &Trip,
        start: usize,
        must_stop: &dyn Fn() -> bool,
    ) -> Outcome {
        self.begin(grid.costs.len());
        // A little generous, as the caller checks the exact total.
        let budget = (trip.max_cost * STRAIGHT as f64 * (1.0 + 1e-9)) as u64;
        (self.reached[start], self.spent[start]) = (self.serial, 0);
        self.frontier.push(Reverse((1, 1, start as u32)));
        let (mut ends, mut is_linked, mut is_over_budget, mut visited) = (trip.ends(grid), false, false, 0);
        while let Some(Reverse((total, rest, at))) = self.frontier.pop() {
            let (at, spent) = (at as usize, total - rest);
            if rest == 0 {
                return Outcome::Found(at);
            } else if spent > self.spent[at] {
                continue;
            }
            visited += 1;
            if visited % CELLS_PER_POLL == 0 && must_stop() {
                return Outcome::Interrupted;
            }
            let [x, y] = cell_of(grid, at);
            let mut is_open = [false; 8];
            for (step, [dx, dy]) in STEPS.into_iter().enumerate() {
                let is_allowed = step < 4 || (trip.diagonal && is_open[step - 4] && is_open[(step - 3) % 4]);
                let cell = [x + dx, y + dy];
                let Some(next) = open_index(grid, cell).filter(|_| is_allowed) else { continue };
                is_open[step] = true;
                let spent = spent + u64::from(grid.costs[next]) * if step < 4 { STRAIGHT } else { DIAGONAL };
                if self.reached[next] == self.serial && self.spent[next] <= spent {
                    continue;
                }
                (self.reached[next], self.spent[next], self.last_step[next]) =
                    (self.serial, spent, step as u8);
                let rest = trip.remaining(cell) * cheapest;
                if spent + rest <= budget {
                    self.frontier.push(Reverse((spent + rest, rest, next as u32)));
                } else {
                    is_over_budget = true;
                }
            }
            if !is_linked {
                let Some(at) = self.flood.pop_front().or_else(|| ends.next()) else {
                    return Outcome::CutOff(visited);
                };
                is_linked = self.reached[at] == self.serial;
                self.spread(grid, at);
            }
        }
        if is_over_budget { Outcome::TooDear } else { Outcome::CutOff(visited) }
    }

    fn spread(&mut self, grid: &Grid, from: usize) {
        for next in open_neighbours(grid, cell_of(grid, from)) {
            if std::mem::replace(&mut self.flooded[next], self.serial) != self.serial {
                self.flood.push_back(next);
            }
        }
    }

    /// Fills the empty `cells` with the x and y of each cell after `start` on the path just found, and returns its cost.
    pub fn retrace(&self, grid: &Grid, start: usize, end: usize, cells: &mut Vec<f64>) -> f64 {
        let (mut cell, mut straight, mut diagonal) = (cell_of(grid, end), 0.0, 0.0);
        while let Some(at) = index_of(grid, cell).filter(|&at| at != start) {
            let step = usize::from(self.last_step[at]);
            *(if step < 4 { &mut straight } else { &mut diagonal }) += f64::from(grid.costs[at]);
            cells.extend([cell[1] as f64, cell[0] as f64]);
            cell = [cell[0] - STEPS[step][0], cell[1] - STEPS[step][1]];
        }
        cells.reverse();
        straight + diagonal * SQRT_2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_search_can_be_stopped_and_spoils_no_later_one() {
        let grid = Grid { width: 100, height: 100, costs: vec![9; 10_000] };
        let goal = Area::new([99.0; 2], [1.0; 2]);
        let trip = Trip { start: [0; 2], goal, diagonal: true, adjacent: false, max_cost: f64::INFINITY };
        let mut search = Search::default();
        assert!(matches!(search.run(&grid, 1, &trip, 0, &|| true), Outcome::Interrupted));
        assert!(matches!(search.run(&grid, 1, &trip, 0, &|| false), Outcome::Found(9_999)));
    }
}
