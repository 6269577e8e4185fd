//! The named grids of costs that scripts edit and find paths on.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::area::{Area, index_of};
use super::path::{Outcome, Search, Trip};
use super::regions::Regions;
use crate::schema::suggest;
use crate::snapshot::Grid;
use crate::state::undo::Undo;
use crate::state::{Refusal, State};

const MAX_GRIDS: usize = 4096;
const MAX_CELLS: u64 = 4096 * 4096;
const MAX_NAME: usize = 255;

#[derive(Default)]
pub struct Grids {
    /// By the bytes of their names, which is how scripts give them.
    by_name: IndexMap<Box<[u8]>, Terrain, FxBuildHasher>,
    search: Search,
    /// What the grids take, with the most that their searches can.
    grid_bytes: usize,
    undo_bytes: usize,
}

/// A grid, with what is derived from it.
struct Terrain {
    grid: Grid,
    /// How many cells have each cost.
    census: Box<[usize; 256]>,
    regions: Regions,
}

/// The costs that an area had.
pub struct Repaint {
    grid: usize,
    area: Area,
    costs: Vec<u8>,
}

impl Terrain {
    fn new(grid: Grid) -> Self {
        let mut census = Box::new([0; 256]);
        grid.costs.iter().for_each(|&cost| census[usize::from(cost)] += 1);
        Self { grid, census, regions: Regions::default() }
    }

    fn paint(&mut self, area: Area, mut costs: impl Iterator<Item = u8>) {
        for row in area.rows(&self.grid) {
            for (cell, cost) in self.grid.costs[row].iter_mut().zip(&mut costs) {
                if *cell == 0 && cost != 0 {
                    self.regions.forget();
                }
                self.census[usize::from(std::mem::replace(cell, cost))] -= 1;
                self.census[usize::from(cost)] += 1;
            }
        }
    }

    fn path(
        &mut self,
        search: &mut Search,
        trip: &Trip,
        cells: &mut Vec<f64>,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<f64>, Refusal> {
        let Self { grid, census, regions } = self;
        let Some(start) = index_of(grid, trip.start) else { return Ok(None) };
        if trip.is_over() {
            return Ok(Some(0.0));
        } else if regions.rule_out(grid, trip.start, trip.ends(grid)) {
            return Ok(None);
        }
        let Some(cheapest) = (1..census.len()).find(|&cost| census[cost] > 0) else { return Ok(None) };
        match search.run(grid, cheapest as u64, trip, start, must_stop) {
            Outcome::Found(end) => {
                Ok(Some(search.retrace(grid, start, end, cells)).filter(|cost| *cost <= trip.max_cost))
            }
            Outcome::TooDear => Ok(None),
            Outcome::CutOff(visited) => {
                regions.note_waste(grid, visited);
                Ok(None)
            }
            Outcome::Interrupted => Err(Refusal::Interrupted),
        }
    }
}

impl Grids {
    pub fn restored(grids: &BTreeMap<Arc<str>, Grid>) -> Self {
        let by_name = grids.iter().map(|(name, grid)| (name.as_bytes().into(), Terrain::new(grid.clone())));
        let mut grids = Self { by_name: by_name.collect(), ..Self::default() };
        grids.grid_bytes = grids.bytes_with(None);
        grids
    }

    pub fn capture(&self) -> BTreeMap<Arc<str>, Grid> {
        let grids = self.by_name.iter();
        grids.map(|(name, terrain)| (String::from_utf8_lossy(name).into(), terrain.grid.clone())).collect()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.grid_bytes + self.undo_bytes
    }

    /// What the grids would take with one more of this many cells.
    fn bytes_with(&self, cells: Option<usize>) -> usize {
        let sizes = self.by_name.values().map(|terrain| terrain.grid.costs.len()).chain(cells);
        let own = |cells| cells * (1 + Regions::BYTES_PER_CELL) + size_of::<[usize; 256]>();
        sizes.clone().map(own).sum::<usize>() + sizes.max().unwrap_or(0) * Search::BYTES_PER_CELL
    }

    #[inline]
    fn find(&self, name: &[u8]) -> Result<usize, Refusal> {
        self.by_name.get_index_of(name).ok_or_else(|| self.unknown(name))
    }

    #[cold]
    fn unknown(&self, name: &[u8]) -> Refusal {
        let name = String::from_utf8_lossy(name);
        let known = self.by_name.keys().map(|name| String::from_utf8_lossy(name));
        let help = suggest(&name, known);
        let help = help.unwrap_or_else(|| {
            "make it first with world:add_grid; a test runs the setup with t.setup()".into()
        });
        Refusal::Grid(format!("unknown grid `{name}`\nhelp: {help}"))
    }

    /// 0 outside the grid.
    pub fn cost(&self, name: &[u8], cell: [i64; 2]) -> Result<u8, Refusal> {
        let grid = &self.by_name[self.find(name)?].grid;
        Ok(index_of(grid, cell).map_or(0, |at| grid.costs[at]))
    }

    fn check_new(&self, name: &[u8], [width, height]: [u32; 2]) -> Result<(), String> {
        let text = str::from_utf8(name).ok().filter(|_| name.len() <= MAX_NAME);
        let text =
            text.ok_or_else(|| format!("a grid's name must be UTF-8 text of at most {MAX_NAME} bytes"))?;
        if self.by_name.contains_key(name) {
            Err(format!("there is already a grid `{text}`\nhelp: world:set_cost can fill it anew"))
        } else if self.by_name.len() >= MAX_GRIDS {
            Err(format!("the world already has its limit of {MAX_GRIDS} grids"))
        } else if u64::from(width) * u64::from(height) > MAX_CELLS {
            Err(format!(
                "the grid `{text}` is too large: the limit is {MAX_CELLS} cells, such as 4096 by 4096"
            ))
        } else {
            Ok(())
        }
    }

    pub fn undo_add(&mut self) {
        self.by_name.pop();
        self.grid_bytes = self.bytes_with(None);
    }

    pub fn undo_paint(&mut self, old: Repaint) {
        self.undo_bytes -= old.costs.len();
        self.by_name[old.grid].paint(old.area, old.costs.into_iter());
    }
}

impl State {
    pub fn add_grid(&mut self, name: &[u8], [width, height]: [u32; 2], cost: u8) -> Result<(), Refusal> {
        self.permit()?;
        self.grids.check_new(name, [width, height]).map_err(Refusal::Grid)?;
        let cells = width as usize * height as usize;
        let bytes = self.grids.bytes_with(Some(cells));
        self.permit_growth(bytes - self.grids.grid_bytes)?;
        self.grids
            .by_name
            .insert(name.into(), Terrain::new(Grid { width, height, costs: vec![cost; cells] }));
        self.grids.grid_bytes = bytes;
        self.undo.log(|| Undo::AddGrid);
        Ok(())
    }

    /// Leaves out what lies outside the grid.
    pub fn set_cost(&mut self, name: &[u8], area: Area, cost: u8) -> Result<(), Refusal> {
        self.permit()?;
        let at = self.grids.find(name)?;
        let terrain = &mut self.grids.by_name[at];
        self.undo.log(|| {
            let costs: Vec<_> =
                area.rows(&terrain.grid).flat_map(|row| &terrain.grid.costs[row]).copied().collect();
            self.grids.undo_bytes += costs.len();
            Undo::Paint(Box::new(Repaint { grid: at, area, costs }))
        });
        terrain.paint(area, std::iter::repeat(cost));
        Ok(())
    }

    /// The cost of the cheapest path, with the x and y of its cells as the answer.
    pub fn path(
        &mut self,
        name: &[u8],
        trip: &Trip,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<f64>, Refusal> {
        let at = self.grids.find(name)?;
        self.answer.clear();
        self.grids.by_name[at].path(&mut self.grids.search, trip, &mut self.answer, must_stop)
    }
}
