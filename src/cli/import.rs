//! `tidemill import`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tidemill::{Diagnostic, Diagnostics};

use super::Outcome;
use super::args::LimitArgs;
use super::console::{counted, say, show, tell};

/// Turn the rows of a SQLite database into entity files
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill import game.db --map map.yaml --out wolves/entities
  tidemill import tables.sql rows.sql --map map.yaml --out wolves/entities --force

A map, in which $name stands for a column:
  mods: [wolves]
  entities:
    - sql: SELECT * FROM animal
      template:
        id: $name
        components:
          Health: {maxhealth: $hit_points}")]
pub struct Import {
    /// A SQLite database; or SQL dumps, or a folder of them
    #[arg(value_name = "DB", required = true)]
    sources: Vec<PathBuf>,
    /// The YAML map that says which rows become what
    #[arg(long, value_name = "FILE")]
    map: PathBuf,
    /// The folder to write to, usually a mod's entities/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
    /// Write the files without checking them against the map's mods
    #[arg(long)]
    no_check: bool,
}

impl Import {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let import = tidemill::import::Import::read(&self.sources, &self.map, limits.limits())?;
        if !self.no_check {
            if import.mods.is_empty() {
                let message = format!("{} names no mods to check the entities against", self.map.display());
                let help =
                    "add `mods: [NAME]` for the mods that declare their components, or pass --no-check";
                return Err(Diagnostics::from(Diagnostic::new(message).help(help.to_owned())).into());
            }
            if let Err(errors) = import.check(&self.out, limits.limits()) {
                show(&errors);
                tell(
                    "\nNothing was written. Mend the map or the mods, or pass --no-check to write the files anyway.",
                );
                return Ok(ExitCode::FAILURE);
            }
        }
        import.write(&self.out, self.force)?;
        let checked = if self.no_check {
            "unchecked".into()
        } else {
            format!("checked against {}", import.mods.join(", "))
        };
        say(format_args!(
            "wrote {} to {}, {checked}",
            counted(import.files.len(), "entity", "entities"),
            self.out.display()
        ));
        Ok(ExitCode::SUCCESS)
    }
}
