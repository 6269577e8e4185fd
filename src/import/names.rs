//! File names for text that may be anything.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

const MAX_NAME_BYTES: usize = 80;

/// How often each path was asked for.
#[derive(Default)]
pub struct Names(FxHashMap<PathBuf, usize>);

impl Names {
    /// A relative path that no earlier call returned, even where the file system ignores case.
    pub fn claim(&mut self, folder: &str, file: &str) -> PathBuf {
        let folder: PathBuf =
            folder.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).map(safe).collect();
        let stem = safe(file);
        let count = self.0.entry(folder.join(&stem)).and_modify(|count| *count += 1).or_insert(1);
        // No safe name has a hyphen, so a numbered one cannot be another's.
        folder.join(if *count == 1 { format!("{stem}.yaml") } else { format!("{stem}-{count}.yaml") })
    }
}

/// The words of `text` in lower case, joined by `_`.
fn safe(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    // Windows keeps these for devices, and `mod.yaml` is a manifest.
    let is_port =
        matches!(name.trim_end_matches(char::is_numeric), "com" | "lpt") && name.chars().count() == 4;
    if is_port || matches!(&*name, "" | "aux" | "con" | "mod" | "nul" | "prn") {
        name.push('_');
    }
    name
}
