//! A journal in a file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use zstd::bulk::Compressor;

use super::spool::{Outlet, Spool, write_reporting};
use super::{Delivery, Format, Formatter, Record, Sink};

const PATIENCE: Duration = Duration::from_secs(5);
const ZSTD_LEVEL: i32 = 1;

/// Writes on a thread of its own. Dropping it waits for the last records, as [`Sink::finish`] does.
pub struct FileSink {
    formatter: Formatter,
    spool: Spool,
}

impl FileSink {
    /// Replaces the file. Its name picks the [`Format`], and an ending of `.zst` compresses it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let is_compressed = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zst"));
        let compressor = is_compressed.then(|| Compressor::new(ZSTD_LEVEL)).transpose()?;
        let disk = Disk { file: Some(File::create(path)?), compressor };
        Ok(Self { formatter: Formatter::new(Format::of(path)), spool: Spool::new(disk, PATIENCE)? })
    }
}

impl Sink for FileSink {
    fn write(&mut self, record: &Record<'_>) {
        self.spool.push(|out| self.formatter.write(out, record));
    }

    fn flush(&mut self) {
        self.spool.flush();
    }

    fn finish(&mut self) -> Delivery {
        self.spool.finish()
    }
}

struct Disk {
    /// None after an error: more lines would be glued to the one that it cut.
    file: Option<File>,
    compressor: Option<Compressor<'static>>,
}

impl Outlet for Disk {
    fn deliver(&mut self, lines: &[u8], delivered: &mut dyn FnMut(usize)) -> io::Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        match &mut self.compressor {
            None => write_reporting(&mut file, lines, delivered)?,
            // Each batch is a whole frame, so a crash spoils only the last.
            Some(compressor) => {
                file.write_all(&compressor.compress(lines)?)?;
                delivered(lines.len());
            }
        }
        self.file = Some(file);
        Ok(())
    }
}
