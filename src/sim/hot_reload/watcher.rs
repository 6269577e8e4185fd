//! Tells when the files of some mods may have changed.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use crate::content::{Diagnostic, Diagnostics, ModSet, is_leftover, is_source};

/// An editor's steps in saving a file follow each other faster than this.
const QUIET: Duration = Duration::from_millis(20);
/// A file that is rewritten without end cannot put the others off for longer.
const LONGEST_BURST: Duration = Duration::from_millis(500);

/// Watches folders, never files, since editors replace a file rather than write to it.
pub struct Watcher {
    /// All that was ever read from: a folder that is gone may come back.
    roots: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// A watch stays with a folder that is moved or removed, not with its path.
    folders_changed: bool,
    system: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// The first and the last change that have not been reported.
    burst: Option<(Instant, Instant)>,
}

impl Watcher {
    pub fn new(mods: &ModSet) -> Result<Self, Diagnostics> {
        let (roots, folders) = Default::default();
        let mut watcher =
            Self { roots, folders, folders_changed: true, system: None, events: channel().1, burst: None };
        watcher.follow(mods).map(|()| watcher)
    }

    /// Takes in the mods' present folders. If they are new, that counts as a change, as a file may have been
    /// written before its folder was watched.
    pub fn follow(&mut self, mods: &ModSet) -> Result<(), Diagnostics> {
        for content in mods.mods.iter().filter(|content| !content.trees.is_empty()) {
            self.roots.extend(content.trees.iter().filter_map(|tree| path::absolute(tree).ok()));
            let links = content.files().map(|file| Path::new(&file.path)).filter(|path| path.is_symlink());
            self.roots.extend(links.filter_map(|link| link.canonicalize().ok()));
        }
        let folders: BTreeSet<_> = self.roots.iter().flat_map(|root| folders_around(root)).collect();
        if folders == self.folders && !self.folders_changed {
            return Ok(());
        }
        let failed = |error| Diagnostic::new(format!("cannot watch the mods' folders: {error}"));
        let (sender, events) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut system = RecommendedWatcher::new(sender, config).map_err(failed)?;
        for folder in &folders {
            match system.watch(folder, RecursiveMode::NonRecursive) {
                // One that has just gone, or that cannot be listed, holds nothing to load.
                Err(error) if folder.read_dir().is_ok() => return Err(failed(error).into()),
                _ => {}
            }
        }
        (self.system, self.events, self.folders, self.folders_changed) =
            (Some(system), events, folders, false);
        self.note_change();
        Ok(())
    }

    /// Whether a burst of changes has ended since the last time that this was true. It does not wait.
    pub fn has_changed(&mut self) -> bool {
        while let Ok(event) = self.events.try_recv() {
            let paths = event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths);
            let moves_folders =
                paths.as_ref().is_none_or(|paths| paths.iter().any(|path| self.is_folder(path)));
            self.folders_changed |= moves_folders;
            if moves_folders || paths.iter().flatten().any(|path| is_source(path)) {
                self.note_change();
            }
        }
        self.burst
            .take_if(|(first, last)| last.elapsed() >= QUIET || first.elapsed() >= LONGEST_BURST)
            .is_some()
    }

    fn note_change(&mut self) {
        let now = Instant::now();
        self.burst = Some((self.burst.map_or(now, |(first, _)| first), now));
    }

    /// Whether `path` is or was a folder that bears on the mods.
    fn is_folder(&self, path: &Path) -> bool {
        let is_related = |root: &PathBuf| path.starts_with(root) || root.starts_with(path);
        self.folders.contains(path) || (self.roots.iter().any(is_related) && path.is_dir())
    }
}

/// The folders under `root`, and the two above it, where it and its mod are created or replaced.
fn folders_around(root: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let below = walk.filter_entry(|entry| entry.file_type().is_dir() && !is_leftover(entry.file_name()));
    let above = root.ancestors().skip(1).take(2).filter(|folder| folder.is_dir()).map(Path::to_owned);
    below.flatten().map(walkdir::DirEntry::into_path).chain(above)
}
