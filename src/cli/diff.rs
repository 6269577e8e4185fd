//! `tidemill diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tidemill::snapshot::Snapshot;

use super::Outcome;
use super::console::{counted, say, tell};

/// Compare two saves: each entity, component and field that differs, with both values
#[derive(Args)]
#[command(after_help = "Example:
  tidemill diff a.save b.save

The exit status is 0 if the worlds are equal, and 1 if they differ.")]
pub struct Diff {
    /// The save whose values come first
    a: PathBuf,
    /// The save to compare it with
    b: PathBuf,
}

impl Diff {
    pub fn execute(self) -> Outcome {
        let differences = Snapshot::load(&self.a)?.diff(&Snapshot::load(&self.b)?);
        differences.iter().for_each(say);
        tell(counted(differences.len(), "difference", "differences"));
        Ok(if differences.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
