//! Finds mods, reads YAML, resolves templates and locates errors. Knows nothing of Lua or the running world.

mod bundled;
mod catalog;
mod diagnostic;
mod documents;
mod explain;
mod files;
mod gather;
mod layers;
mod locate;
mod lookalikes;
mod manifest;
mod mods;
mod node;
mod overlay;
mod prescan;
mod render;
mod resolver;
mod scalar;
mod scenarios;
mod settings;
mod source;
mod syntax;
mod templates;
#[cfg(test)]
mod tests;
mod tidy;
mod traced;
mod yaml;

pub use bundled::{bundled_files, bundled_names};
pub use catalog::{Catalog, ComponentData, Scenario, Spawn, Template};
pub use diagnostic::{Breach, Diagnostic, Diagnostics};
pub use documents::Documents;
pub use explain::Explained;
pub(crate) use files::{is_leftover, is_source};
pub use layers::Merged;
pub(crate) use lookalikes::lookalike_at;
pub(crate) use manifest::TICK_RATES;
pub use mods::{Mod, ModSet, Script};
pub(crate) use scenarios::SPAWN_COUNTS;
pub use source::{Place, SourceFile};
#[cfg(feature = "cli")]
pub(crate) use {
    files::{MAX_FILE_BYTES, MAX_FOLDER_ENTRIES, MAX_MOD_BYTES, children, open_regular, unreadable},
    node::{Body, Looks, Node, Scalar},
};

/// The documents of a YAML file that belongs to no mod.
#[cfg(feature = "cli")]
pub(crate) fn read_yaml(path: &std::path::Path) -> Result<Vec<Node>, Diagnostics> {
    let mut reader = files::Reader::default();
    reader.read_file(path, String::new());
    let mut documents = Vec::new();
    for file in reader.files {
        let file = SourceFile::decode(file.path, file.inner, &file.bytes)?;
        documents = yaml::parse(&file, &mut reader.errors).documents;
    }
    reader.errors.into_iter().collect::<Diagnostics>().or_ok(documents)
}
