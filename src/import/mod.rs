//! Turns the rows of a SQLite database into entity files, as a map of queries says. Knows nothing of terminals.

mod cells;
mod database;
mod dump;
mod map;
mod names;
mod output;
mod render;
mod shape;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::content::{Diagnostics, ModSet, SourceFile};
use crate::{Limits, Options, Sim};
use database::Database;
use map::Map;

/// Entity files that are ready to be checked and written.
pub struct Import {
    pub files: Vec<EntityFile>,
    /// The mods that the map names, as [`Options`] takes them.
    pub mods: Vec<String>,
}

pub struct EntityFile {
    /// Relative to the folder that is written to, and never outside it.
    pub path: PathBuf,
    pub yaml: String,
}

impl Import {
    /// `sources` are one database, or SQL dumps and folders of them. The memory limit also binds every other use
    /// of SQLite in this process.
    pub fn read(sources: &[PathBuf], map: &Path, limits: Limits) -> Result<Self, Diagnostics> {
        let document = map::read_document(map)?;
        let Map { mods, kinds } = Map::compile(&document, map, &mut Database::open(sources, limits)?)?;
        Ok(Self { files: render::files(&kinds)?, mods })
    }

    /// Loads the mods as if the files were among the first one's entities, in place of those they would overwrite.
    pub fn check(&self, folder: &Path, limits: Limits) -> Result<(), Diagnostics> {
        let mut set = ModSet::load(&self.mods, &[])?;
        let replaced: FxHashSet<_> =
            self.files.iter().filter_map(|file| folder.join(&file.path).canonicalize().ok()).collect();
        for content in set.mods.iter_mut().filter(|content| !content.folders.is_empty()) {
            let is_replaced =
                |path: &str| Path::new(path).canonicalize().is_ok_and(|path| replaced.contains(&path));
            content.entities.retain(|file| !is_replaced(&file.path));
        }
        set.mods[set.main].entities.extend(self.files.iter().map(|file| {
            let path = folder.join(&file.path).display().to_string();
            SourceFile::new(&path, &path, &file.yaml)
        }));
        Sim::from_mods(set, &Options { mods: self.mods.clone(), limits, ..Options::new("") }).map(drop)
    }

    /// Writes all the files into `folder`, or none of them.
    pub fn write(&self, folder: &Path, overwrite: bool) -> Result<(), Diagnostics> {
        Ok(output::write(&self.files, folder, overwrite)?)
    }
}
