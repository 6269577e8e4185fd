//! A replay as JSON Lines: a header, then one entry on each line.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::{Entry, Event, Header, Replay};
use crate::content::{Diagnostic, Diagnostics, Place};
use crate::play::json_lines;
use crate::snapshot::Snapshot;

#[derive(Deserialize)]
struct Stamp {
    tidemill_replay: u32,
}

#[derive(Serialize, Deserialize)]
struct FirstLine {
    tidemill_replay: u32,
    #[serde(flatten)]
    header: Header,
    /// A save file in Base64.
    save: Option<String>,
}

impl Replay {
    /// A file that was cut short is read as far as it goes.
    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        let mut bytes = json_lines::read_bytes(path)?;
        let foreign = || {
            Diagnostic::new(format!(
                "`{}` is not a Tidemill replay, or is cut short in its first line",
                path.display()
            ))
            .help(
                "a replay is written by `tidemill run --record`; a save is opened with `run --load`"
                    .to_owned(),
            )
        };
        json_lines::drop_split_character(&mut bytes);
        let file = json_lines::decode(path, &bytes)
            .map_err(|error| if bytes.starts_with(b"{") { error } else { foreign() })?;
        let mut lines = json_lines::lines(&file);
        let first = lines.next().ok_or_else(foreign)?;
        let format = json_lines::parse::<Stamp>(&first).map_err(|_| foreign())?.tidemill_replay;
        if format > Self::FORMAT {
            let message =
                format!("the replay has format {format}, and this version reads up to {}", Self::FORMAT);
            return Err(Diagnostic::new(message)
                .at(first)
                .help("update Tidemill to open it".to_owned())
                .into());
        }
        let mut replay = Self::begin(&first)?;
        for line in lines {
            match json_lines::parse(&line) {
                Err(_) if !file.text[line.span.end..].contains('\n') => break,
                entry => replay.add(entry?).map_err(|message| Diagnostic::new(message).at(line))?,
            }
        }
        Ok(replay)
    }

    fn begin(line: &Place) -> Result<Self, Diagnostic> {
        let FirstLine { header, save, .. } = json_lines::parse(line)?;
        let at_line =
            |message: String| Diagnostic::new(message).at(Place::of_char(&line.file, line.span.start));
        if header.mods.is_empty() {
            return Err(at_line("the replay names no mod".into()));
        }
        let decode = |text| {
            let bytes = BASE64_STANDARD.decode(text).map_err(|error| error.to_string())?;
            Snapshot::from_bytes(&bytes)
                .map_err(|errors| errors.0.into_iter().map(|e| e.message).collect::<String>())
        };
        let save = save.map(decode).transpose();
        let save = save
            .map_err(|why| at_line(format!("the save that the replay begins from cannot be read: {why}")))?;
        Ok(Self { header, save, entries: Vec::new() })
    }

    fn add(&mut self, entry: Entry) -> Result<(), String> {
        let (tick, last) = (entry.tick, self.last_tick());
        let has_ended = self.entries.last().is_none_or(|last| !matches!(last.event, Event::Command { .. }));
        match entry.event {
            _ if tick < last => Err(format!("tick {tick} comes after tick {last}")),
            Event::Command { .. } if tick == last && has_ended => {
                Err(format!("tick {tick} has already ended"))
            }
            Event::Undo { back_to } if !(self.first_tick()..=tick).contains(&back_to) => {
                Err(format!("tick {back_to} has not been played"))
            }
            _ => {
                self.push(entry);
                Ok(())
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Diagnostics> {
        let write = || {
            let mut file = io::BufWriter::new(atomic_write_file::AtomicWriteFile::open(path)?);
            self.write(&mut file)?;
            file.into_inner()?.commit()
        };
        Ok(write().map_err(|error| unwritable(path, &error))?)
    }

    /// Writes what [`Replay::save`] would put in a file.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let save = self.save.as_ref().map(|save| BASE64_STANDARD.encode(save.to_bytes()));
        write_line(out, &FirstLine { tidemill_replay: Self::FORMAT, header: self.header.clone(), save })?;
        self.entries.iter().try_for_each(|entry| write_line(out, entry))
    }
}

pub(super) fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write the replay to `{}`: {error}", path.display()))
}
