//! `--watch`: tells the user what hot reload does.

use std::thread;
use std::time::Duration;

use tidemill::play::Game;
use tidemill::{Diagnostics, HotReload, Notice, Sim};

use super::console::{show, tell};
use super::progress::Progress;

const NAP_WHILE_PAUSED: Duration = Duration::from_millis(10);

pub struct Watch {
    hot: HotReload,
    progress: Progress,
}

impl Watch {
    pub fn new(sim: &Sim, progress: Progress) -> Result<Self, Diagnostics> {
        let watch = Self { hot: HotReload::new(sim)?, progress };
        let on_disk = sim.mods().mods.iter().flat_map(|content| &content.folders);
        let folders: Vec<_> = on_disk.map(|folder| folder.display().to_string()).collect();
        watch.progress.aside(|| match folders.is_empty() {
            true => {
                tell("nothing to watch: a bundled mod has no files until `tidemill new --from` copies it")
            }
            false => tell(format_args!("watching {}", folders.join(", "))),
        });
        Ok(watch)
    }

    /// Reloads if files have changed, and says whether play may go on. If not, it has waited a little.
    pub fn is_ready(&mut self, game: &mut Game) -> Result<bool, Diagnostics> {
        game.poll_files(&mut self.hot)?.into_iter().for_each(|notice| self.announce(notice, game.sim()));
        if self.hot.is_paused() {
            thread::sleep(NAP_WHILE_PAUSED);
        }
        Ok(!self.hot.is_paused())
    }

    /// Takes the outcome of a tick, and turns an error into a pause.
    pub fn guard(&mut self, game: &mut Game, outcome: Result<(), Diagnostics>) -> Result<(), Diagnostics> {
        game.guard(&mut self.hot, outcome)?.into_iter().for_each(|notice| self.announce(notice, game.sim()));
        Ok(())
    }

    pub fn is_paused(&self) -> bool {
        self.hot.is_paused()
    }

    fn announce(&self, notice: Notice, sim: &Sim) {
        let tick = sim.tick();
        self.progress.aside(|| match notice {
            Notice::Reloaded { dropped, hidden } => {
                hidden.iter().for_each(show);
                dropped.iter().for_each(|line| tell(format_args!("dropped: {line}")));
                tell(format_args!("reloaded at tick {tick}"));
            }
            Notice::Refused(errors) => {
                show(&errors);
                tell(if self.is_paused() { "still paused" } else { "the last good version keeps running" });
            }
            Notice::Reverted => tell("the files match the loaded version again"),
            Notice::Paused(errors) => {
                show(&errors);
                tell(format_args!("paused at tick {tick}; play goes on when a change loads"));
            }
        });
    }
}
