//! Rectangles of cells.

use std::ops::Range;

use crate::snapshot::Grid;

const SIDES: [[i64; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// From `low` up to but not including `high`. It may lie outside any grid.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub low: [i64; 2],
    pub high: [i64; 2],
}

impl Area {
    /// Far outside every grid, yet small enough for sums and for products with a step's cost.
    const FAR: f64 = (1 << 30) as f64;

    /// Starts at the cell that holds the point `corner`.
    pub fn new(corner: [f64; 2], size: [f64; 2]) -> Self {
        let high = [0, 1].map(|axis| corner[axis].floor() + size[axis]);
        Self { low: Self::cell_at(corner), high: Self::cell_at(high) }
    }

    #[inline]
    pub fn cell_at(point: [f64; 2]) -> [i64; 2] {
        point.map(|coordinate| coordinate.clamp(-Self::FAR, Self::FAR).floor() as i64)
    }

    pub(super) fn grown(self, margin: i64) -> Self {
        Self { low: self.low.map(|low| low - margin), high: self.high.map(|high| high + margin) }
    }

    /// The part that lies on the grid.
    pub(super) fn on(self, grid: &Grid) -> Self {
        let clip = |[x, y]: [i64; 2]| [x.clamp(0, grid.width.into()), y.clamp(0, grid.height.into())];
        Self { low: clip(self.low), high: clip(self.high) }
    }

    /// Where the rows of its part on the grid lie among the costs.
    pub(super) fn rows(self, grid: &Grid) -> impl Iterator<Item = Range<usize>> + use<> {
        let (Self { low, high }, width) = (self.on(grid), i64::from(grid.width));
        (low[1]..high[1])
            .map(move |y| (y * width + low[0]) as usize..(y * width + high[0].max(low[0])) as usize)
    }

    /// Its outermost cells, some of them twice.
    pub(super) fn rim(self) -> impl Iterator<Item = [i64; 2]> {
        let Self { low: [left, top], high: [right, bottom] } = self;
        let across = (left..right).flat_map(move |x| [[x, top], [x, bottom - 1]]);
        let down = (top..bottom).flat_map(move |y| [[left, y], [right - 1, y]]);
        across.chain(down).take_while(move |_| left < right && top < bottom)
    }

    /// How many columns and rows the cell lies outside.
    #[inline]
    pub(super) fn gaps(&self, cell: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| (self.low[axis] - cell[axis]).max(cell[axis] + 1 - self.high[axis]).max(0))
    }
}

/// Where the cell lies among the costs, if it is on the grid.
#[inline]
pub fn index_of(grid: &Grid, [x, y]: [i64; 2]) -> Option<usize> {
    let (width, height) = (i64::from(grid.width), i64::from(grid.height));
    ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
}

/// As [`index_of`], for a cell that is not blocked.
#[inline]
pub fn open_index(grid: &Grid, cell: [i64; 2]) -> Option<usize> {
    index_of(grid, cell).filter(|&index| grid.costs[index] != 0)
}

#[inline]
pub fn cell_of(grid: &Grid, index: usize) -> [i64; 2] {
    [index as u32 % grid.width, index as u32 / grid.width].map(i64::from)
}

/// The open cells that share a side with this one. As no path cuts a corner, these alone decide what it can reach.
#[inline]
pub fn open_neighbours(grid: &Grid, [x, y]: [i64; 2]) -> impl Iterator<Item = usize> {
    SIDES.into_iter().filter_map(move |[dx, dy]| open_index(grid, [x + dx, y + dy]))
}
