//! Which files of a folder belong to a mod, and reading them within limits.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::Diagnostic;

pub const MANIFEST: &str = "mod.yaml";
pub const MAX_FILE_BYTES: u64 = 16 << 20;
pub const MAX_MOD_BYTES: u64 = 256 << 20;
pub const MAX_FOLDER_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Lua,
}

impl Language {
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "yaml" | "yml" => Some(Self::Yaml),
            "lua" => Some(Self::Lua),
            _ => None,
        }
    }
}

/// A file as it was read.
pub struct RawFile {
    /// As messages show it.
    pub path: String,
    /// Its path in a mod's own folder, such as `scripts/pack.lua`.
    pub inner: String,
    pub bytes: Vec<u8>,
}

/// Whether a name is that of a hidden file, or of an editor's lock, backup or temporary file.
pub fn is_leftover(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let stem = Path::new(&*name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || ["~", ".bak", ".orig", ".tmp"].iter().any(|ending| stem.ends_with(ending))
}

/// Whether a file of this name would be read as YAML or Lua.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some() && !path.file_name().is_some_and(is_leftover)
}

pub fn is_manifest(path: &Path) -> bool {
    Language::of(path) == Some(Language::Yaml)
        && path.file_stem().is_some_and(|s| s.eq_ignore_ascii_case("mod"))
}

/// A relative path as it is spelled on every platform.
pub fn slashed(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

/// What a folder holds directly, in name order and without leftovers.
pub fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !path.file_name().is_some_and(is_leftover));
    paths.sort();
    Ok(paths)
}

/// Refuses a pipe or a device, which could keep a reader waiting for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

pub fn unreadable(path: &Path, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read {}: {reason}", path.display()))
}

/// Notepad and TextEdit add `.txt` to a name, and file managers then hide it.
pub fn saved_as_text(path: &Path, wanted: impl Fn(&Path) -> bool) -> Option<Diagnostic> {
    let meant = path.with_extension("");
    (path.extension()?.eq_ignore_ascii_case("txt") && wanted(&meant) && !meant.exists()).then(|| {
        Diagnostic::new(format!("{} would not be loaded, as its name ends in .txt", path.display()))
            .help("take the .txt off; to leave the file out, end its name with `~`".to_owned())
    })
}

/// Gathers the files of one mod.
#[derive(Default)]
pub struct Reader {
    pub files: Vec<RawFile>,
    pub errors: Vec<Diagnostic>,
    bytes: u64,
}

impl Reader {
    /// Reads the files under `folder` that `wanted` accepts, as the mod's folder `section`.
    pub fn read_tree(&mut self, folder: &Path, section: &str, wanted: impl Fn(&Path) -> bool) {
        // A folder that several links lead to is read once.
        let mut seen = FxHashSet::default();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            (entry.depth() == 0 || !is_leftover(entry.file_name()))
                && (!entry.file_type().is_dir() || seen.insert(entry.path().canonicalize().ok()))
        });
        for (count, entry) in walk.enumerate() {
            if count == MAX_FOLDER_ENTRIES {
                let reason = format!("it holds more than {MAX_FOLDER_ENTRIES} files and folders");
                return self.errors.push(unreadable(folder, reason));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if !wanted(entry.path()) => {
                    self.errors.extend(saved_as_text(entry.path(), &wanted))
                }
                Ok(entry) => {
                    let inner = slashed(entry.path().trim_prefix(folder));
                    self.read_file(entry.path(), format!("{section}/{inner}"));
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    let matters =
                        (wanted(path) || path.is_dir()) && !path.file_name().is_some_and(is_leftover);
                    self.errors.extend(error.io_error().filter(|_| matters).map(|why| unreadable(path, why)));
                }
            }
        }
    }

    pub fn read_file(&mut self, path: &Path, inner: String) {
        if self.bytes > MAX_MOD_BYTES {
            return;
        }
        let shown = path.trim_prefix(".");
        match self.bytes_of(path) {
            Ok(bytes) => self.files.push(RawFile { path: shown.display().to_string(), inner, bytes }),
            Err(reason) => self.errors.push(unreadable(shown, reason)),
        }
    }

    fn bytes_of(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let size = open_regular(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
        self.bytes += size;
        if size > MAX_FILE_BYTES {
            Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)))
        } else if self.bytes > MAX_MOD_BYTES {
            Err(io::Error::other(format!("the mod is larger than the limit of {} MiB", MAX_MOD_BYTES >> 20)))
        } else {
            Ok(bytes)
        }
    }
}
