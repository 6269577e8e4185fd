//! Keeps a simulation on the newest version of its files that works.

mod gaps;
mod rewind;
mod watcher;

use std::time::{Duration, Instant};

use gaps::Gaps;
use rewind::Checkpoint;
use watcher::Watcher;

use super::{Command, Sim};
use crate::content::{Diagnostics, ModSet};

/// How long a file has to stay deleted or empty before that is believed.
const WAIT_FOR_GAP: Duration = Duration::from_secs(3);
/// How long any other version has to stand before it may drop data, since it could be half written.
const WAIT_FOR_LOSS: Duration = Duration::from_millis(400);
/// How often to look while the mods cannot be read: the cure may lie in a folder that is not watched yet.
const RETRY: Duration = Duration::from_millis(500);

/// Something that the user should be told.
#[derive(Clone, Debug)]
pub enum Notice {
    /// The new version runs. `hidden` names the file-level locals whose changes went with the old VM.
    Reloaded { dropped: Vec<String>, hidden: Option<Diagnostics> },
    /// The files do not load, and nothing has changed.
    Refused(Diagnostics),
    /// After a refusal, the files are again those of the version that runs.
    Reverted,
    /// Play failed. The world is back at its last good tick until a reload succeeds.
    Paused(Diagnostics),
}

/// Reloads a [`Sim`] when its files change, and turns its errors into pauses.
///
/// ```
/// use tidemill::{HotReload, Options, Sim};
///
/// let mut sim = Sim::new(&Options::new("garden"))?;
/// let mut hot = HotReload::new(&sim)?;
/// while sim.tick() < 10 {
///     let mut notices = hot.poll(&mut sim)?;
///     if !hot.is_paused() {
///         let outcome = sim.step(1);
///         notices.extend(hot.guard(&mut sim, outcome)?);
///     }
///     notices.iter().for_each(|notice| eprintln!("{notice:?}"));
/// }
/// # Ok::<(), tidemill::Diagnostics>(())
/// ```
pub struct HotReload {
    watcher: Watcher,
    checkpoint: Checkpoint,
    is_paused: bool,
    files: Files,
    /// When to read the files again even if none changes.
    next_look: Option<Instant>,
}

/// How the files stood when they were last read. A number is their fingerprint.
enum Files {
    Running,
    Unreadable(Diagnostics),
    Refused(u64),
    Waiting { fingerprint: u64, since: Instant, loaded: Option<Box<Sim>> },
}

impl HotReload {
    /// `sim` has been started or restored.
    pub fn new(sim: &Sim) -> Result<Self, Diagnostics> {
        let (watcher, checkpoint) = (Watcher::new(sim.mods())?, Checkpoint::take(sim)?);
        Ok(Self { watcher, checkpoint, is_paused: false, files: Files::Running, next_look: None })
    }

    /// While it is, do not tick, but go on polling.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Reloads if it is time to. Call it between ticks, and often; it never waits.
    ///
    /// This and the other methods fail only if the world cannot be taken back to a good tick.
    pub fn poll(&mut self, sim: &mut Sim) -> Result<Vec<Notice>, Diagnostics> {
        if self.watcher.has_changed() || self.next_look.is_some_and(|due| Instant::now() >= due) {
            self.next_look = None;
            self.look(sim)
        } else {
            Ok(Vec::new())
        }
    }

    /// Takes the outcome of each tick. After an error it rewinds and pauses.
    pub fn guard(
        &mut self,
        sim: &mut Sim,
        outcome: Result<(), Diagnostics>,
    ) -> Result<Option<Notice>, Diagnostics> {
        match outcome {
            Ok(()) if self.checkpoint.is_stale() => self.checkpoint(sim),
            Ok(()) => Ok(None),
            Err(errors) => {
                self.checkpoint.rewind(sim)?;
                self.is_paused = true;
                Ok(Some(Notice::Paused(errors)))
            }
        }
    }

    /// Call it after changing the world in a way that [`Sim::step`] would not repeat, such as by a command.
    /// It pauses if the world holds bad data.
    pub fn checkpoint(&mut self, sim: &mut Sim) -> Result<Option<Notice>, Diagnostics> {
        match Checkpoint::take(sim) {
            Ok(checkpoint) => {
                self.checkpoint = checkpoint;
                Ok(None)
            }
            Err(errors) => self.guard(sim, Err(errors)),
        }
    }

    /// Takes commands, each with its tick, that a rewind is to repeat. That is far cheaper than a checkpoint.
    pub(crate) fn remember(&mut self, commands: &mut Vec<(u64, Command)>) {
        self.checkpoint.commands.append(commands);
    }

    fn look(&mut self, sim: &mut Sim) -> Result<Vec<Notice>, Diagnostics> {
        let before = std::mem::replace(&mut self.files, Files::Running);
        let read = ModSet::load(&sim.options.mods, &sim.options.settings);
        let followed = self.watcher.follow(read.as_ref().unwrap_or(&sim.mods));
        let mods = match followed.and(read) {
            Ok(mods) => mods,
            Err(errors) => {
                let is_news = !matches!(&before, Files::Unreadable(known) if *known == errors);
                (self.files, self.next_look) =
                    (Files::Unreadable(errors.clone()), Some(Instant::now() + RETRY));
                return Ok(Vec::from_iter(is_news.then_some(Notice::Refused(errors))));
            }
        };
        let now = mods.fingerprint();
        match before {
            Files::Unreadable(_) | Files::Refused(_) if now == sim.mods.fingerprint() => {
                Ok(vec![Notice::Reverted])
            }
            _ if now == sim.mods.fingerprint() => Ok(Vec::new()),
            Files::Refused(fingerprint) if fingerprint == now => {
                self.files = before;
                Ok(Vec::new())
            }
            Files::Waiting { fingerprint, since, loaded } if fingerprint == now => {
                self.consider(sim, mods, since, loaded)
            }
            _ => self.consider(sim, mods, Instant::now(), None),
        }
    }

    /// Waits for, refuses or takes a version that was first seen at `since`.
    fn consider(
        &mut self,
        sim: &mut Sim,
        mods: ModSet,
        since: Instant,
        loaded: Option<Box<Sim>>,
    ) -> Result<Vec<Notice>, Diagnostics> {
        let (fingerprint, gaps) = (mods.fingerprint(), Gaps::between(&sim.mods, &mods));
        let age = since.elapsed();
        if gaps.any() && age < WAIT_FOR_GAP {
            (self.files, self.next_look) =
                (Files::Waiting { fingerprint, since, loaded }, Some(since + WAIT_FOR_GAP));
            return Ok(Vec::new());
        }
        let mut notices = Vec::from_iter(self.checkpoint(sim)?);
        let next = loaded.map_or_else(|| Sim::from_mods(mods, &sim.options), |loaded| Ok(*loaded));
        let successor = next.and_then(|next| next.succeed(&self.checkpoint.world));
        let successor =
            successor.and_then(|next| gaps.refusal(&next.dropped).map_or(Ok(next), |e| Err(e.into())));
        match successor.and_then(|next| Ok((Checkpoint::take(&next.sim)?, next))) {
            Err(errors) => {
                self.files = Files::Refused(fingerprint);
                notices.push(Notice::Refused(errors));
            }
            Ok((_, next)) if !next.dropped.is_empty() && age < WAIT_FOR_LOSS => {
                self.files = Files::Waiting { fingerprint, since, loaded: Some(Box::new(next.sim)) };
                self.next_look = Some(since + WAIT_FOR_LOSS);
            }
            Ok((checkpoint, next)) => {
                let hidden = sim.check_hidden_state().err();
                notices.push(Notice::Reloaded { dropped: next.replace(sim), hidden });
                (self.checkpoint, self.is_paused) = (checkpoint, false);
            }
        }
        Ok(notices)
    }
}
