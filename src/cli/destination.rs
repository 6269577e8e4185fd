//! Finds out before a long run that its results would have nowhere to go, or would overwrite each other.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::bad_usage;

/// The option that names a file, and the file if it was given.
pub type Role<'a> = (&'static str, Option<&'a PathBuf>);

/// Checks that each of `written` can be written, and is no other of the files.
pub fn check_files(read: &[Role<'_>], written: &[Role<'_>]) -> anyhow::Result<()> {
    for (at, &(role, path)) in written.iter().enumerate() {
        let Some(path) = path else { continue };
        check_writable(path).with_context(|| format!("cannot write `{}`", path.display()))?;
        let mut others = read.iter().chain(&written[..at]);
        if let Some((other, _)) = others.find(|(_, other)| other.is_some_and(|other| is_same(path, other))) {
            return Err(bad_usage(
                format!("{other} and {role} are the same file, `{}`", path.display()),
                None,
            ));
        }
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.is_empty()).unwrap_or(Path::new("."))
}

fn check_writable(path: &Path) -> anyhow::Result<()> {
    let folder = folder_of(path);
    ensure!(folder.is_dir(), "the folder `{}` does not exist", folder.display());
    ensure!(!path.is_dir() && !path.to_string_lossy().ends_with(std::path::is_separator), "it is a folder");
    if !path.exists() {
        // Only the kind of the error is kept, as its text names the probe.
        tempfile::tempfile_in(folder).map_err(|error| std::io::Error::from(error.kind()))?;
    }
    Ok(())
}

/// The files need not exist yet.
fn is_same(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or_else(|_| {
        a.file_name() == b.file_name() && same_file::is_same_file(folder_of(a), folder_of(b)).unwrap_or(false)
    })
}
