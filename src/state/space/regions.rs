//! Which cells of a grid are cut off from each other. Derived data that only ever saves a hopeless search.

use super::area::{cell_of, open_neighbours};
use crate::snapshot::Grid;

/// Labelling a cell takes about this much less time than searching through it.
const SEARCH_COST: usize = 4;

#[derive(Default)]
pub struct Regions {
    /// For each cell; empty while unknown. Blocking a cell can only cut more off, so the labels outlast that.
    labels: Vec<u32>,
    /// The cells that hopeless searches have visited since the labels were made or lost.
    wasted: usize,
}

impl Regions {
    pub const BYTES_PER_CELL: usize = size_of::<u32>();

    /// To be called when a blocked cell opens.
    pub fn forget(&mut self) {
        self.labels.clear();
    }

    /// Whether no walk from `start` can end on any of the `goals`.
    pub fn rule_out(&self, grid: &Grid, start: [i64; 2], mut goals: impl Iterator<Item = usize>) -> bool {
        if self.labels.is_empty() {
            return false;
        }
        let mut reached = [0; 4];
        reached.iter_mut().zip(open_neighbours(grid, start)).for_each(|(label, at)| *label = self.labels[at]);
        !goals.any(|goal| reached.contains(&self.labels[goal]))
    }

    /// Labels the grid once hopeless searches have cost as much as that will.
    pub fn note_waste(&mut self, grid: &Grid, visited: usize) {
        self.wasted += visited;
        if self.wasted * SEARCH_COST >= grid.costs.len() {
            *self = Self { labels: label(grid), wasted: 0 };
        }
    }
}

/// Blocked cells get 0.
fn label(grid: &Grid) -> Vec<u32> {
    let (mut labels, mut waiting) = (vec![0; grid.costs.len()], std::collections::VecDeque::new());
    for first in 0..labels.len() {
        if grid.costs[first] == 0 || labels[first] != 0 {
            continue;
        }
        labels[first] = first as u32 + 1;
        waiting.push_back(first);
        while let Some(at) = waiting.pop_front() {
            for next in open_neighbours(grid, cell_of(grid, at)) {
                if labels[next] == 0 {
                    labels[next] = labels[first];
                    waiting.push_back(next);
                }
            }
        }
    }
    labels
}
