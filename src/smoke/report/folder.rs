//! The folder that a run writes into.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Report;
use crate::content::{Diagnostic, Diagnostics};
use crate::smoke::worker::EVIDENCE_FILES;
use crate::smoke::{Failure, Results, Schedule};

const PAGE: &str = "report.html";
const JUNIT: &str = "junit.xml";
const LCOV: &str = "coverage.lcov";
const FAILURES: &str = "failures";
const COMMAND: &str = "reproduce.sh";
/// Evidence takes as long as its game, so only the first groups get some.
const MOST_CASES: usize = 100;

pub struct Folder(PathBuf);

/// As in `failures/seed-17`, and `failures/seed-17-2` for a sweep's second value.
fn case(schedule: &Schedule, failure: &Failure) -> String {
    let variant = schedule.plan.sweep.as_ref().map(|_| format!("-{}", schedule.variant(failure.game) + 1));
    format!("{FAILURES}/seed-{}{}", schedule.seed(failure.game), variant.unwrap_or_default())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostics {
    move |error| Diagnostic::new(format!("cannot write to `{}`: {error}", path.display())).into()
}

impl Folder {
    /// Makes the folder, and removes what an earlier run wrote there. Other files stay.
    pub fn prepare(path: &Path) -> Result<Self, Diagnostics> {
        fs::create_dir_all(path).map_err(unwritable(path))?;
        // To find out before a long run that it could not write.
        AtomicWriteFile::open(path.join(Results::FILE))
            .and_then(AtomicWriteFile::discard)
            .map_err(unwritable(path))?;
        let cases = fs::read_dir(path.join(FAILURES)).into_iter().flatten().flatten();
        let is_case = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().starts_with("seed-")
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
        };
        for case in cases.filter(is_case).map(|entry| entry.path()) {
            EVIDENCE_FILES.iter().chain([&COMMAND]).for_each(|file| drop(fs::remove_file(case.join(file))));
            let _ = fs::remove_dir(case);
        }
        let _ = fs::remove_dir(path.join(FAILURES));
        [Results::FILE, PAGE, JUNIT, LCOV].iter().for_each(|file| drop(fs::remove_file(path.join(file))));
        Ok(Self(path.into()))
    }

    pub fn page(&self) -> PathBuf {
        self.0.join(PAGE)
    }

    /// Makes a folder for each group's evidence.
    pub fn open_cases<'a>(&self, results: &'a Results) -> Result<Vec<(&'a Failure, PathBuf)>, Diagnostics> {
        let open = |failure| {
            let path = self.0.join(case(&results.schedule, failure));
            fs::create_dir_all(&path).map_err(unwritable(&path))?;
            Ok((failure, path))
        };
        results.failures().into_iter().take(MOST_CASES).map(open).collect()
    }

    /// Copies each group's evidence from the folder of the shard that has it.
    pub fn copy_evidence(&self, results: &Results, shards: &[PathBuf]) -> Result<(), Diagnostics> {
        for (failure, path) in self.open_cases(results)? {
            for (shard, file) in shards.iter().flat_map(|shard| EVIDENCE_FILES.map(|file| (shard, file))) {
                let source = shard.join(case(&results.schedule, failure)).join(file);
                if source.is_file() {
                    fs::copy(source, path.join(file)).map_err(unwritable(&path))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn evidence(&self, schedule: &Schedule, failure: &Failure) -> Vec<String> {
        let files = EVIDENCE_FILES.map(|file| format!("{}/{file}", case(schedule, failure)));
        files.into_iter().filter(|file| self.0.join(file).is_file()).collect()
    }

    pub fn write(&self, report: &Report<'_>) -> Result<(), Diagnostics> {
        write(&self.0.join(Results::FILE), |out| report.write_results(out))?;
        write(&self.0.join(JUNIT), |out| report.write_junit(out))?;
        write(&self.page(), |out| report.write_page(out))?;
        if report.lines.is_some() {
            write(&self.0.join(LCOV), |out| report.write_lcov(out))?;
        }
        for ((_, path), group) in self.open_cases(report.results)?.iter().zip(&report.failures) {
            write(&path.join(COMMAND), |out| writeln!(out, "{}", group.command))?;
        }
        Ok(())
    }
}

fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostics> {
    let write = || {
        let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
        content(&mut file)?;
        file.into_inner()?.commit()
    };
    write().map_err(unwritable(path))
}
