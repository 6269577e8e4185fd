//! Files that the running version has, and that a new one lacks or holds empty: perhaps only for a moment.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::content::{Diagnostic, ModSet, SourceFile};

pub struct Gaps {
    emptied: Vec<String>,
    any_deleted: bool,
}

/// The files on disk that bear on play.
fn files(mods: &ModSet) -> impl Iterator<Item = &SourceFile> {
    mods.mods.iter().filter(|content| !content.folders.is_empty()).flat_map(|content| {
        let scripts = content.scripts.iter().map(|script| &script.file);
        content.manifest.iter().chain(&content.entities).chain(scripts).map(|file| &**file)
    })
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

impl Gaps {
    pub fn between(old: &ModSet, new: &ModSet) -> Self {
        let by_path: FxHashMap<_, _> = files(new).map(|file| (&file.path, &file.text)).collect();
        let texts: FxHashSet<_> = by_path.values().copied().collect();
        let mut gaps = Self { emptied: Vec::new(), any_deleted: false };
        // A text that is still there, under any name, is not missed.
        for file in files(old).filter(|file| !is_blank(&file.text) && !texts.contains(&file.text)) {
            match by_path.get(&file.path) {
                Some(text) => gaps.emptied.extend(is_blank(text).then(|| file.path.clone())),
                None => gaps.any_deleted |= !Path::new(&file.path).exists(),
            }
        }
        gaps
    }

    pub fn any(&self) -> bool {
        self.any_deleted || !self.emptied.is_empty()
    }

    /// An empty file is more often a failed write than a decision, so it never costs data.
    pub fn refusal(&self, dropped: &[String]) -> Option<Diagnostic> {
        let path = self.emptied.first().filter(|_| !dropped.is_empty())?;
        let error = Diagnostic::new(format!("{path} is empty, and loading it so would lose live data"))
            .help("if that is meant, delete the file or leave a comment in it".to_owned());
        Some(dropped.iter().fold(error, Diagnostic::note))
    }
}
