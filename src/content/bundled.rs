//! The mods that are embedded in the library.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

use super::files::{MANIFEST, is_leftover, slashed};

static ENTITIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/entities");
static SCRIPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static TESTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/mods");

/// The names of the bundled mods, in order.
pub fn bundled_names() -> Vec<&'static str> {
    let mut names: Vec<_> = ENTITIES.dirs().chain(SCRIPTS.dirs()).filter_map(|d| d.path().to_str()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// A bundled mod's files, each under the path that it has in a mod's own folder, such as `scripts/crop.lua`.
pub fn bundled_files(name: &str) -> Option<Vec<(String, &'static [u8])>> {
    bundled_names().contains(&name).then_some(())?;
    let mut files = Vec::new();
    for (section, root) in [("entities", &ENTITIES), ("scripts", &SCRIPTS), ("tests", &TESTS)] {
        let mut pending: Vec<_> = root.get_dir(name).into_iter().flat_map(Dir::entries).collect();
        while let Some(entry) = pending.pop() {
            match entry {
                _ if entry.path().file_name().is_some_and(is_leftover) => {}
                DirEntry::Dir(dir) => pending.extend(dir.entries()),
                DirEntry::File(file) => {
                    let inner = file.path().strip_prefix(name).ok()?;
                    let is_manifest = section == "entities" && inner == Path::new(MANIFEST);
                    let path =
                        if is_manifest { MANIFEST.into() } else { format!("{section}/{}", slashed(inner)) };
                    files.push((path, file.contents()));
                }
            }
        }
    }
    files.sort_unstable();
    Some(files)
}
