//! Where a simulation's time goes.

use super::Sim;
use crate::content::Diagnostics;
use crate::script::profile::{Detail, Profile};

impl Sim {
    /// Starts a new profile, which goes on across reloads and new games and changes no result. Code that was
    /// compiled is compiled again.
    ///
    /// ```
    /// use tidemill::profile::Detail;
    /// use tidemill::{Options, Sim};
    ///
    /// let mut sim = Sim::new(&Options::new("garden"))?;
    /// sim.start_profiling(Detail::Times)?;
    /// sim.step(100)?;
    /// for task in sim.take_profile()?.unwrap().tasks {
    ///     println!("{}: {:?}", task.label, task.mean());
    /// }
    /// # Ok::<(), tidemill::Diagnostics>(())
    /// ```
    pub fn start_profiling(&self, detail: Detail) -> Result<(), Diagnostics> {
        self.vm.start_profiling(detail)
    }

    /// What was recorded since the start or since the last call; nothing if profiling is off.
    pub fn take_profile(&self) -> Result<Option<Profile>, Diagnostics> {
        self.vm.take_profile()
    }

    pub fn stop_profiling(&self) -> Result<(), Diagnostics> {
        self.vm.stop_profiling()
    }
}
