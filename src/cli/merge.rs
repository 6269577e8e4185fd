//! `tidemill merge`.

use std::path::{Path, PathBuf};

use clap::Args;
use tidemill::smoke::{Results, merge};

use super::smoke::OutputArgs;
use super::{Outcome, bad_usage};

/// Join the shards of a smoke run into the results that one run gives
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill smoke chess --seeds 1..1000 --shard 1/2 --out shards/1
  tidemill smoke chess --seeds 1..1000 --shard 2/2 --out shards/2
  tidemill merge shards/* --out all")]
pub struct Merge {
    /// The folders that `smoke --out` wrote, or their results.json
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let (mut shards, mut folders) = (Vec::new(), Vec::new());
        for path in &self.shards {
            let file = if path.is_dir() { path.join(Results::FILE) } else { path.clone() };
            shards.push((path.display().to_string(), Results::load(&file)?));
            let folder = Path::new(".").join(&file).with_file_name("");
            let is_folder = |out| same_file::is_same_file(out, &folder).unwrap_or(false);
            if self.output.out.as_ref().is_some_and(is_folder) {
                return Err(bad_usage(format!("--out would overwrite the shard `{}`", path.display()), None));
            }
            folders.push(folder);
        }
        let results = merge(shards)?;
        let folder = self.output.folder()?;
        folder.iter().try_for_each(|folder| folder.copy_evidence(&results, &folders))?;
        self.output.publish(&results, results.games.len() as u64, folder.as_ref())
    }
}
