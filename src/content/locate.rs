//! Where a mod is: a folder, a checkout's three folders, or the library itself.

use std::path::{Path, PathBuf};

use super::files::{Language, MANIFEST, RawFile, Reader, children, is_manifest, saved_as_text, unreadable};
use super::{Diagnostic, bundled_files, bundled_names};
use crate::schema::suggest;

/// Each folder of a mod, where a checkout keeps it, and what is read from it.
const SECTIONS: [(&str, &str, &[Language]); 3] = [
    ("entities", "entities", &[Language::Yaml]),
    ("scripts", "scripts", &[Language::Lua]),
    ("tests", "tests/mods", &[Language::Yaml, Language::Lua]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Folder(PathBuf),
    Checkout(String),
    Embedded(String),
}

impl Location {
    /// The mod that a command line names.
    pub fn find(name: &str) -> Result<Self, Diagnostic> {
        Self::candidates(name, None).next().ok_or_else(|| Self::not_found(name, None))
    }

    /// A dependency of the mod that is here.
    pub fn find_dependency(&self, name: &str) -> Result<Self, Diagnostic> {
        let parent = match self {
            Self::Folder(path) if path.file_name().is_some() => path.parent().map(Path::to_owned),
            Self::Folder(path) => Some(path.trim_prefix(".").join("..")),
            _ => None,
        };
        let found = Self::candidates(name, parent.as_deref()).find(|other| !other.is_same(self));
        found.ok_or_else(|| Self::not_found(name, parent.as_deref()))
    }

    fn candidates(name: &str, beside: Option<&Path>) -> impl Iterator<Item = Self> {
        let folders = beside.map(|parent| parent.join(name)).into_iter().chain([name.into()]);
        let (mods, others): (Vec<_>, Vec<_>) =
            folders.filter(|f| f.is_dir()).partition(|f| looks_like_mod(f));
        // An empty folder is an empty mod, but it does not hide a real one.
        let empty = others.into_iter().filter(|folder| children(folder).is_ok_and(|all| all.is_empty()));
        (mods.into_iter().map(Self::Folder))
            .chain(is_in_checkout(name).then(|| Self::Checkout(name.into())))
            .chain(bundled_names().contains(&name).then(|| Self::Embedded(name.into())))
            .chain(empty.map(Self::Folder))
    }

    fn not_found(name: &str, beside: Option<&Path>) -> Diagnostic {
        let path = Path::new(name);
        let layout = "a mod is a folder with its YAML under entities/ and its Lua under scripts/".to_owned();
        if path.is_file() {
            let folders = path.ancestors().skip(1).map(|up| if up.is_empty() { Path::new(".") } else { up });
            let own = folders.take(2).find(|folder| looks_like_mod(folder));
            let help = own.map_or(layout, |folder| format!("name its mod's folder, `{}`", folder.display()));
            return Diagnostic::new(format!("`{name}` is a file, not a mod")).help(help);
        }
        if path.is_dir() {
            return children(path).map_or_else(
                |reason| unreadable(path, reason),
                |_| Diagnostic::new(format!("the folder `{name}` is not a mod")).help(layout),
            );
        }
        let parent = beside.or(path.parent()).unwrap_or(Path::new(""));
        let nearby = children(&Path::new(".").join(parent)).unwrap_or_default();
        let nearby = nearby.iter().filter(|folder| looks_like_mod(folder));
        let known = nearby.filter_map(|folder| folder.file_name()?.to_str()).chain(bundled_names());
        let wrong = path.file_name().and_then(|last| last.to_str()).unwrap_or(name);
        let is_here = beside.is_none() && std::env::current_dir().is_ok_and(|here| is_named(&here, name));
        Diagnostic::new(format!("cannot find the mod `{name}`"))
            .note("no folder and no bundled mod has this name")
            .help(if is_here {
                Some("inside its own folder, a mod is `.`".into())
            } else {
                suggest(wrong, known)
            })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Folder(a), Self::Folder(b)) => a.canonicalize().ok() == b.canonicalize().ok(),
            _ => self == other,
        }
    }

    /// The name of a mod whose manifest gives none.
    pub fn default_name(&self) -> String {
        match self {
            Self::Folder(path) => {
                let named = if path.file_name().is_some() { Ok(path.clone()) } else { path.canonicalize() };
                named
                    .ok()
                    .and_then(|path| Some(path.file_name()?.to_string_lossy().into()))
                    .unwrap_or_default()
            }
            Self::Checkout(name) | Self::Embedded(name) => name.clone(),
        }
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        match self {
            Self::Folder(path) => vec![path.clone()],
            _ => self.trees().into_iter().filter(|tree| tree.is_dir()).collect(),
        }
    }

    /// Where each of its sections is, or would be.
    pub fn trees(&self) -> Vec<PathBuf> {
        match self {
            Self::Folder(path) => {
                let present = children(path).unwrap_or_default();
                let find = |section| present.iter().find(|child| is_named(child, section)).cloned();
                SECTIONS
                    .iter()
                    .map(|(section, ..)| find(section).unwrap_or_else(|| path.join(section)))
                    .collect()
            }
            Self::Checkout(name) => SECTIONS.iter().map(|(_, root, _)| Path::new(root).join(name)).collect(),
            Self::Embedded(_) => Vec::new(),
        }
    }

    /// The mod's manifest, YAML and Lua, in path order.
    pub fn read(&self, errors: &mut Vec<Diagnostic>) -> Vec<RawFile> {
        let mut reader = Reader::default();
        match self {
            Self::Folder(folder) => read_folder(&mut reader, folder),
            Self::Checkout(name) => read_checkout(&mut reader, name),
            Self::Embedded(name) => {
                let files = bundled_files(name).into_iter().flatten();
                reader.files.extend(files.filter(|(inner, _)| Language::of(inner).is_some()).map(
                    |(inner, bytes)| RawFile {
                        path: format!("{name}/{inner}"),
                        inner,
                        bytes: bytes.to_vec(),
                    },
                ));
            }
        }
        errors.append(&mut reader.errors);
        reader.files.sort_by(|a, b| a.inner.split('/').cmp(b.inner.split('/')));
        reader.files
    }
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn is_in(languages: &[Language], path: &Path) -> bool {
    Language::of(path).is_some_and(|language| languages.contains(&language))
}

/// Loose YAML or Lua with no folder for it would load as a mod that silently does nothing.
fn looks_like_mod(folder: &Path) -> bool {
    let paths = children(folder).unwrap_or_default();
    let has_section = paths.iter().any(|path| SECTIONS.iter().any(|(name, ..)| is_named(path, name)));
    let has_loose_files = paths.iter().any(|path| Language::of(path).is_some() && !is_manifest(path));
    has_section || (paths.iter().any(|path| is_manifest(path)) && !has_loose_files)
}

/// Inside a mod's own folder, `entities/economy/` is only a subfolder.
fn is_in_checkout(name: &str) -> bool {
    let under = |root: &str| Path::new(root).join(name);
    Path::new(name).file_name().is_some_and(|last| last == name)
        && (under("entities").join(MANIFEST).is_file()
            || (!Path::new(MANIFEST).exists() && (under("entities").is_dir() || under("scripts").is_dir())))
}

fn read_folder(reader: &mut Reader, folder: &Path) {
    let paths = match children(folder) {
        Ok(paths) => paths,
        Err(reason) => return reader.errors.push(unreadable(folder, reason)),
    };
    reader.errors.extend(paths.iter().filter_map(|path| misplaced(path, &paths)));
    for path in paths {
        if is_manifest(&path) {
            reader.read_file(&path, MANIFEST.into());
        } else if let Some((section, _, languages)) = SECTIONS.iter().find(|(name, ..)| is_named(&path, name))
        {
            match path.metadata() {
                Ok(_) => reader.read_tree(&path, section, |file| is_in(languages, file)),
                Err(reason) => reader.errors.push(unreadable(&path, reason)),
            }
        }
    }
}

/// Something at the top of a mod that was most likely meant to be loaded, and would silently not be.
fn misplaced(path: &Path, siblings: &[PathBuf]) -> Option<Diagnostic> {
    let lacks = |section| !siblings.iter().any(|other| is_named(other, section));
    let holds_source = || children(path).is_ok_and(|all| all.iter().any(|file| Language::of(file).is_some()));
    let misnamed = [("entity", "entities"), ("script", "scripts"), ("test", "tests")]
        .into_iter()
        .find(|&(near, section)| is_named(path, near) && lacks(section) && holds_source());
    let help = match misnamed {
        Some((_, section)) => format!("name the folder `{section}`"),
        None if is_in(&[Language::Lua], path) && lacks("scripts") => {
            "move it into scripts/, or into any other folder if it is no part of the game".into()
        }
        None => return saved_as_text(path, is_manifest),
    };
    Some(Diagnostic::new(format!("{} would not be loaded", path.display())).help(help))
}

fn read_checkout(reader: &mut Reader, name: &str) {
    let manifest = Path::new("entities").join(name).join(MANIFEST);
    if manifest.exists() {
        reader.read_file(&manifest, MANIFEST.into());
    }
    for (section, root, languages) in SECTIONS {
        let folder = Path::new(root).join(name);
        if folder.is_dir() {
            reader.read_tree(&folder, section, |file| is_in(languages, file) && file != manifest);
        }
    }
}
