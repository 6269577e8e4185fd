//! Checks on the files that a command is to write.

use std::path::{Path, PathBuf};

use anyhow::ensure;

/// Finds out before a long run that its result would have nowhere to go.
pub fn check_destination(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(
        folder.is_dir(),
        "cannot save to `{}`: the folder `{}` does not exist",
        path.display(),
        folder.display()
    );
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!is_folder, "cannot save to `{}`: it is a folder", path.display());
    Ok(())
}

/// Keeps one of these files, each with the name of its role, from overwriting another.
pub fn check_apart(files: &[(&str, &Option<PathBuf>)]) -> anyhow::Result<()> {
    let given: Vec<_> = files.iter().filter_map(|(role, path)| Some((role, path.as_ref()?))).collect();
    for (at, (role, path)) in given.iter().enumerate() {
        for (other_role, other) in &given[..at] {
            let is_same = same_file::is_same_file(path, other).unwrap_or(path == other);
            ensure!(!is_same, "{other_role} and {role} are the same file, `{}`", path.display());
        }
    }
    Ok(())
}
