//! `tidemill check`.

use std::process::ExitCode;

use clap::Args;
use tidemill::Sim;

use super::Outcome;
use super::args::{LimitArgs, ModArgs};
use super::console::{counted, say};

/// Report every error in a mod's YAML and declarations, without running the game
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill check wolves
  tidemill check garden --with wolves    Do these two work together?")]
pub struct Check {
    #[command(flatten)]
    mods: ModArgs,
}

impl Check {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let sim = Sim::load(&self.mods.options(limits))?;
        let (mods, catalog) = (sim.mods(), sim.catalog());
        let counts = [
            counted(mods.mods.len(), "mod", "mods"),
            counted(mods.mods.iter().map(|each| each.scripts.len()).sum(), "script", "scripts"),
            counted(catalog.templates.len(), "template", "templates"),
            counted(catalog.scenarios.len(), "scenario", "scenarios"),
        ];
        say(format_args!("{} is ok: {}", mods.mods[mods.main].name, counts.join(", ")));
        Ok(ExitCode::SUCCESS)
    }
}
