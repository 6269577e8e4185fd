//! Streams the records of a journal file, one line in memory at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

use super::entry::later_version;
use super::{Entry, Filter, JSON_VERSION};

const ZSTD_MAGIC: [u8; 4] = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
const BUFFER_BYTES: usize = 256 << 10;
const MAX_LINE_BYTES: u64 = 64 << 20;
/// Something else is refused after this many lines without a record.
const MAX_LEADING_DAMAGE: u64 = 100;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a journal: its first lines are not records")]
    NotAJournal,
    #[error(
        "line {line} has format {version}, and this release reads up to {JSON_VERSION}: use a newer tidemill"
    )]
    TooNew { line: u64, version: u64 },
}

/// What a reader had to pass over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// The file ends inside a record, as after a crash.
    pub is_cut_short: bool,
    /// Whole lines that are not records, or are longer than 64 MiB.
    pub bad_lines: u64,
    /// From 1.
    pub first_bad_line: Option<u64>,
}

/// Tells the formats and compression by content, so that a file may have any name.
pub struct Reader<'a> {
    input: Box<dyn BufRead + 'a>,
    line: Vec<u8>,
}

/// The text format gives an id only when its entity is created. This holds the creation index and the id of the
/// wanted ones, by slot.
#[derive(Default)]
struct KnownIds(rustc_hash::FxHashMap<u64, (u64, u64)>);

impl KnownIds {
    fn complete(&mut self, entry: &mut Entry<'_>, wanted: &[u64]) {
        let (Some(slot), Some(entity)) = (entry.slot, entry.entity) else { return };
        match entry.id {
            Some(id) if wanted.contains(&id) => _ = self.0.insert(slot, (entity, id)),
            Some(_) => _ = self.0.remove(&slot),
            None => entry.id = self.0.get(&slot).filter(|(known, _)| *known == entity).map(|(_, id)| *id),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + 'a) -> io::Result<Self> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let input: Box<dyn BufRead> = if input.fill_buf()?.starts_with(&ZSTD_MAGIC) {
            Box::new(BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::with_buffer(input)?))
        } else {
            Box::new(input)
        };
        Ok(Self { input, line: Vec::new() })
    }

    /// Visits the records that pass `filter`, until `visit` breaks off.
    pub fn query(
        mut self,
        filter: &Filter,
        mut visit: impl FnMut(&Entry<'_>) -> ControlFlow<()>,
    ) -> Result<Damage, ReadError> {
        let (mut damage, mut has_records) = (Damage::default(), false);
        let mut known_ids = KnownIds::default();
        for number in 1.. {
            let is_whole = match self.read_line(has_records) {
                Ok(true) => true,
                Ok(false) if self.line.is_empty() => break,
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error.into()),
                Ok(false) | Err(_) => false,
            };
            let line = str::from_utf8(&self.line).unwrap_or("?").trim_start_matches('\u{feff}').trim_end();
            // Only JSON shows by itself that nothing is missing from its end.
            match Entry::parse(line).filter(|_| is_whole || line.starts_with('{')) {
                Some(mut entry) => {
                    has_records = true;
                    known_ids.complete(&mut entry, &filter.ids);
                    if filter.matches_entry(&entry) && visit(&entry).is_break() {
                        break;
                    }
                }
                None if !is_whole => {
                    let could_start_a_record =
                        line.starts_with("{\"format\"") || line.starts_with(char::is_numeric);
                    if !(has_records || could_start_a_record || line.is_empty()) {
                        return Err(ReadError::NotAJournal);
                    }
                    damage.is_cut_short = true;
                    break;
                }
                None if line.is_empty() => {}
                None => {
                    if let Some(version) = later_version(line) {
                        return Err(ReadError::TooNew { line: number, version });
                    }
                    damage.bad_lines += 1;
                    damage.first_bad_line.get_or_insert(number);
                    if !has_records && damage.bad_lines == MAX_LEADING_DAMAGE {
                        break;
                    }
                }
            }
        }
        if !has_records && damage.bad_lines > 0 { Err(ReadError::NotAJournal) } else { Ok(damage) }
    }

    /// Returns whether the line has its end. One that is too long reads as a short one that is no record.
    fn read_line(&mut self, has_records: bool) -> io::Result<bool> {
        self.line.clear();
        let length = self.input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        if length as u64 == MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
            self.line = b"?".into();
            // A file of another kind, or a device, may never end its line.
            if has_records {
                self.input.skip_until(b'\n')?;
                self.line.push(b'\n');
            }
        }
        Ok(self.line.ends_with(b"\n"))
    }
}
