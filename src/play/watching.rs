//! Hot reload during a game.

use super::{Game, Replay};
use crate::content::Diagnostics;
use crate::{HotReload, Notice};

impl Game {
    /// As [`HotReload::poll`]. The players stay in their seats.
    pub fn poll_files(&mut self, hot: &mut HotReload) -> Result<Vec<Notice>, Diagnostics> {
        let mut notices = hot.poll(&mut self.sim)?;
        if notices.iter().any(|notice| matches!(notice, Notice::Paused(_))) {
            self.take_in_pause();
        }
        if notices.iter().any(|notice| matches!(notice, Notice::Reloaded { .. })) {
            let outcome = self.take_in_changes();
            notices.extend(self.guard(hot, outcome)?);
        }
        Ok(notices)
    }

    /// As [`HotReload::guard`]. Give it the outcome of everything that may have changed the world.
    pub fn guard(
        &mut self,
        hot: &mut HotReload,
        outcome: Result<(), Diagnostics>,
    ) -> Result<Option<Notice>, Diagnostics> {
        hot.remember(self.unheard.get_or_insert_default());
        let notice = match outcome {
            Ok(()) if std::mem::take(&mut self.has_input) => hot.checkpoint(&mut self.sim)?,
            outcome => hot.guard(&mut self.sim, outcome)?,
        };
        if notice.is_some() {
            self.take_in_pause();
        }
        Ok(notice)
    }

    /// A pause has taken the world back to its last good tick.
    fn take_in_pause(&mut self) {
        let from = self.replay().map_or(0, Replay::last_tick).max(self.sim.tick());
        // What fails here has been shown already, and is tried again after the next reload.
        let _ = self.went_back(from);
    }
}
