//! Writes many files as one change: all of them or none.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::EntityFile;
use crate::content::Diagnostic;

/// A step that can be taken back.
enum Step {
    MadeFolder(PathBuf),
    Moved { from: PathBuf, to: PathBuf },
}

#[derive(Default)]
struct Change {
    steps: Vec<Step>,
}

pub fn write(files: &[EntityFile], folder: &Path, overwrite: bool) -> Result<(), Diagnostic> {
    let paths = files.iter().map(|file| folder.join(&file.path));
    let taken: Vec<_> = paths.filter(|path| path.symlink_metadata().is_ok()).collect();
    if let Some(path) = taken.iter().find(|path| path.is_dir()) {
        return Err(Diagnostic::new(format!("cannot write {}: it is a folder", path.display())));
    } else if let Some(first) = taken.first().filter(|_| !overwrite) {
        let others = (taken.len() > 1).then(|| format!(", as do {} more of the files", taken.len() - 1));
        let message = format!("{} already exists{}", first.display(), others.unwrap_or_default());
        return Err(Diagnostic::new(message).help("--force overwrites; nothing was written".to_owned()));
    }
    let mut change = Change::default();
    let failed = |path: &Path, error| Diagnostic::new(format!("cannot write {}: {error}", path.display()));
    let staged =
        change.make_folder(folder).and_then(|()| tempfile::TempDir::with_prefix_in(".import-", folder));
    let written = staged.map_err(|error| failed(folder, error)).and_then(|stage| {
        let stage_path = |at: usize| stage.path().join(at.to_string());
        for (at, file) in files.iter().enumerate() {
            fs::write(stage_path(at), &file.yaml).map_err(|error| failed(&folder.join(&file.path), error))?;
        }
        let mut targets = files.iter().map(|file| folder.join(&file.path)).enumerate();
        let placed = targets.try_for_each(|(at, target)| {
            change.place(stage_path(at), &target, overwrite).map_err(|error| failed(&target, error))
        });
        // The old files wait in the stage, so they must be back before it is dropped.
        placed.inspect_err(|_| change.undo_moves())
    });
    written.inspect_err(|_| change.undo_folders())
}

impl Change {
    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> =
            folder.ancestors().take_while(|path| !path.is_empty() && !path.is_dir()).collect();
        for path in missing.into_iter().rev() {
            if !path.is_dir() {
                fs::create_dir(path)?;
                self.steps.push(Step::MadeFolder(path.into()));
            }
        }
        Ok(())
    }

    /// A link at `target` is replaced, not followed.
    fn place(&mut self, staged: PathBuf, target: &Path, overwrite: bool) -> io::Result<()> {
        target.parent().map_or(Ok(()), |parent| self.make_folder(parent))?;
        match target.symlink_metadata() {
            Ok(_) if overwrite => self.rename(target.into(), staged.with_extension("old"))?,
            Ok(_) => return Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => {}
        }
        self.rename(staged, target.into())
    }

    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        fs::rename(&from, &to)?;
        self.steps.push(Step::Moved { from, to });
        Ok(())
    }

    fn undo_moves(&self) {
        for step in self.steps.iter().rev() {
            if let Step::Moved { from, to } = step {
                let _ = fs::rename(to, from);
            }
        }
    }

    fn undo_folders(&self) {
        for step in self.steps.iter().rev() {
            if let Step::MadeFolder(path) = step {
                let _ = fs::remove_dir(path);
            }
        }
    }
}
