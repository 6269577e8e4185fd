//! A save file: its frame, and how it reaches the disk whole.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::Snapshot;
use super::sections::{SectionError, read_sections, write_sections};
use super::wire::{Reader, Wire};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::Escape;

const MAGIC: &[u8; 8] = b"TIDEMILL";
/// The magic, the format version and the file's length.
const HEADER: usize = 20;
const CHECKSUM: usize = 8;
const MOST_BYTES: u64 = 8 << 30;

impl Snapshot {
    /// The file format that is written. Every earlier one is read too.
    pub const FORMAT: u32 = 1;

    pub fn to_bytes(&self) -> Vec<u8> {
        let cells: usize =
            self.tables.iter().map(|table| table.slots.len() * (table.columns.len() + 1)).sum();
        let mut out = Vec::with_capacity(4096 + 16 * self.entities.kinds.len() + 8 * cells);
        out.extend(MAGIC);
        (Self::FORMAT, 0u64).write(&mut out);
        write_sections(self, &mut out);
        let length = (out.len() + CHECKSUM) as u64;
        out[HEADER - size_of::<u64>()..HEADER].copy_from_slice(&length.to_le_bytes());
        xxh3_64(&out).write(&mut out);
        out
    }

    /// Accepts any bytes. What it returns has passed [`Snapshot::validate`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostics> {
        Ok(decode(bytes, "the data")?)
    }

    /// Replaces the file at `path` in one step, and returns once the new one is on the disk.
    pub fn save(&self, path: &Path) -> Result<(), Diagnostics> {
        let failed =
            |reason: String| Diagnostic::new(format!("cannot save to `{}`: {reason}", path.display()));
        self.check().map_err(failed)?;
        Ok(replace_file(path, &self.to_bytes()).map_err(|error| failed(error.to_string()))?)
    }

    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        let name = format!("`{}`", path.display());
        let bytes =
            read_file(path).map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")))?;
        Ok(decode(&bytes, &name)?)
    }
}

fn decode(bytes: &[u8], name: &str) -> Result<Snapshot, Diagnostic> {
    let broken = |what: String| {
        Diagnostic::new(format!("{name} {what}")).help("use another copy of the save".to_owned())
    };
    let newer = |why: String| {
        Diagnostic::new(format!("{name} was saved by a newer version of Tidemill: {why}"))
            .help("update Tidemill to open it".to_owned())
    };
    if bytes.is_empty() {
        return Err(broken("is empty: it was cut short, or is not a Tidemill save".into()));
    }
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(Diagnostic::new(format!("{name} is not a Tidemill save"))
            .help(format!("a save is written by `--save`, and starts with `{}`", MAGIC.escape_ascii())));
    }
    let found = bytes.len() as u64;
    let Ok((_magic, (format, length))) = Reader::new(bytes).get::<(u64, (u32, u64))>() else {
        return Err(broken(format!("is cut short: it has only {found} bytes")));
    };
    let body =
        bytes.split_last_chunk().filter(|(content, sum)| xxh3_64(content) == u64::from_le_bytes(**sum));
    let body = body.and_then(|(content, _)| content.get(HEADER..));
    if format > Snapshot::FORMAT {
        let error = newer(format!("it has format {format}, and this one reads up to {}", Snapshot::FORMAT));
        return Err(if body.is_some() { error } else { error.note("it may be damaged instead") });
    }
    if found < length {
        return Err(broken(format!("is cut short or damaged: it has {found} of its {length} bytes")));
    }
    let Some(body) = body.filter(|_| found == length && format > 0) else {
        return Err(broken("is damaged: its checksum does not match".into()));
    };
    let snapshot = read_sections(body).map_err(|error| match error {
        SectionError::Unknown(section) => newer(format!("it has the section `{}`", section.escaped())),
        SectionError::Malformed(reason) => broken(format!("is damaged: {reason}")),
    })?;
    snapshot.check().map_err(|reason| broken(format!("is damaged: {reason}")))?;
    Ok(snapshot)
}

/// Stops after the magic if that is wrong, so that a huge file of another kind is refused at once.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        let size = file.metadata()?.len();
        check_size(size)?;
        bytes.try_reserve_exact(size as usize)?;
        file.take(MOST_BYTES).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
    }
    Ok(bytes)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MOST_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} GiB", MOST_BYTES >> 30)));
    }
    Ok(())
}

/// The draft's name is fixed, so the next save takes over whatever a killed one left behind. The random names of
/// `atomic-write-file` would leave a whole save's worth for each kill.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    check_size(bytes.len() as u64)?;
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    let is_file = old.as_ref().is_none_or(fs::Metadata::is_file);
    let (Some(folder), Some(name), true) = (path.parent(), path.file_name(), is_file) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    let draft_path = folder.join(OsString::from_iter([".".as_ref(), name, ".tmp".as_ref()]));
    let mut draft = lock_draft(&draft_path)?;
    let file = draft.as_file_mut();
    let written = (|| {
        file.set_len(0)?;
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()?;
        fs::rename(&draft_path, &path)
    })();
    written.inspect_err(|_| drop(fs::remove_file(&draft_path)))?;
    // Windows cannot open a folder as a file.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Waits for any other process that is saving to the same place.
fn lock_draft(path: &Path) -> io::Result<Handle> {
    loop {
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        // The one that held the lock has renamed its draft by now, and this may be that very file.
        let locked = Handle::from_file(file)?;
        match Handle::from_path(path) {
            Ok(named) if named == locked => return Ok(locked),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
}
