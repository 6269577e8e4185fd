//! Carries a world over into a new VM, all or nothing.

use std::cell::RefCell;
use std::rc::Rc;

use super::Sim;
use crate::content::{Diagnostics, ModSet};
use crate::snapshot::{Loss, Snapshot};

/// A simulation that holds another's world, and can still be thrown away without a trace.
pub(super) struct Successor {
    pub sim: Sim,
    pub dropped: Vec<String>,
    /// What its hooks printed while it took the world in.
    printed: Vec<String>,
}

impl Sim {
    /// Reads the mods again and carries the world over into a new VM, or else changes nothing.
    /// Returns what that dropped.
    pub fn reload(&mut self) -> Result<Vec<String>, Diagnostics> {
        let mods = ModSet::load(&self.options.mods, &self.options.settings)?;
        let next = Self::from_mods(mods, &self.options)?.succeed(&self.snapshot()?)?;
        // Refusing would keep the script that hides state from ever being mended.
        let hidden = self.check_hidden_state().err().into_iter().flat_map(|found| found.0);
        Ok(next.replace(self).into_iter().chain(hidden.map(|error| error.message)).collect())
    }

    pub(super) fn succeed(mut self, world: &Snapshot) -> Result<Successor, Diagnostics> {
        let printed = Rc::new(RefCell::new(Vec::new()));
        let lines = printed.clone();
        drop(self.set_output(move |line| lines.borrow_mut().push(line.to_owned())));
        let dropped = self.restore(world, Loss::Drop)?;
        Ok(Successor { sim: self, dropped, printed: printed.take() })
    }
}

impl Successor {
    /// Takes the place of `old`, and its output. Returns what was dropped.
    pub fn replace(mut self, old: &mut Sim) -> Vec<String> {
        let mut output = old.set_output(|_| {});
        self.printed.iter().for_each(|line| output(line));
        drop(self.sim.vm.replace_output(output));
        // It fails only for lack of memory, and a profile is not worth the reload.
        let _ = self.sim.vm.inherit_profiler(&old.vm);
        self.sim.inherit_journal(old, &self.dropped);
        *old = self.sim;
        self.dropped
    }
}
