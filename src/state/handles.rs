//! Numbers that stand in rows and messages for values which the VM holds.

use std::rc::Rc;

use super::Signals;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Handle(pub u32);

impl Handle {
    pub const NONE: Self = Self(0);

    pub fn from_cell(cell: f64) -> Self {
        Self(cell as u32)
    }

    pub fn to_cell(self) -> f64 {
        f64::from(self.0)
    }
}

const CONSTANT: i32 = -1;

/// The first handles are constants, which rows share until they need a value of their own.
pub struct Handles {
    signals: Rc<Signals>,
    depths: Vec<i32>,
    constants: usize,
    free: Vec<Handle>,
    /// Those acquired in the open trials, oldest first.
    provisional: Vec<Handle>,
}

impl Handles {
    pub(super) fn new(signals: Rc<Signals>) -> Self {
        let mut handles =
            Self { signals, depths: Vec::new(), constants: 0, free: Vec::new(), provisional: Vec::new() };
        handles.add_constant();
        handles
    }

    /// Only while loading, before any handle is acquired.
    pub fn add_constant(&mut self) -> Handle {
        self.constants += 1;
        self.push(CONSTANT)
    }

    pub fn is_constant(&self, handle: Handle) -> bool {
        (handle.0 as usize) < self.constants
    }

    pub fn acquire(&mut self) -> Handle {
        let depth = self.signals.depth.get();
        let handle = self.free.pop().unwrap_or_else(|| self.push(depth));
        self.depths[handle.0 as usize] = depth;
        if depth > 0 {
            self.provisional.push(handle);
        }
        handle
    }

    /// Does nothing during a trial, whose end restores the old handles and frees the new ones.
    pub fn release(&mut self, handle: Handle) {
        if !self.is_constant(handle) && self.signals.depth.get() == 0 {
            self.free.push(handle);
        }
    }

    pub(super) fn release_cells(&mut self, row: &[f64], cells: &[usize]) {
        cells.iter().for_each(|&cell| self.release(Handle::from_cell(row[cell])));
    }

    /// Frees what the innermost trial acquired.
    pub(super) fn end_trial(&mut self) {
        let depth = self.signals.depth.get();
        while let Some(handle) = self.provisional.pop_if(|handle| self.depths[handle.0 as usize] == depth) {
            self.free.push(handle);
        }
    }

    /// Frees all but the constants.
    pub fn clear(&mut self) {
        self.depths.truncate(self.constants);
        self.free.clear();
    }

    fn push(&mut self, depth: i32) -> Handle {
        self.depths.push(depth);
        self.signals.handle_depths.set(self.depths.as_ptr());
        Handle(self.depths.len() as u32 - 1)
    }
}
