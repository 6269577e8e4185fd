//! `tidemill profile`.

mod files;
mod tables;

use std::path::PathBuf;

use clap::Args;
use tidemill::Sim;
use tidemill::profile::Detail;

use super::Outcome;
use super::args::LimitArgs;
use super::console::{say, tell};
use super::destination::Role;
use super::run::Run;

const DEFAULT_TICKS: u64 = 1000;

#[derive(Args)]
#[command(
    mut_arg("speed", |arg| arg.help("A multiple of real time, or `max` [default: max, unless --watch is given]")),
    mut_arg("ticks", |arg| arg.help(format!(
        "Stop after this many more ticks [default: {DEFAULT_TICKS}, or no limit with --players, --commands or --watch]"
    ))),
    mut_arg("json", |arg| arg.help("Print the report as one line of JSON, and then the line of `run --json`"))
)]
pub struct Profile {
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    reporter: Reporter,
}

// Its words replace those of `Run`, as it comes second.
/// Run a mod as fast as possible, and report where its time goes
#[derive(Args)]
#[command(
    next_help_heading = "Report",
    after_help = "Examples:
  tidemill profile garden                            1000 ticks
  tidemill profile economy --load late.save          A late game
  tidemill profile chess --players search,random     A whole game"
)]
pub struct Reporter {
    /// Where to write the flame graph
    #[arg(long, value_name = "FILE", default_value = "profile.svg")]
    flame: PathBuf,
    /// Where to write the trace, which Perfetto opens
    #[arg(long, value_name = "FILE", default_value = "profile.trace.json")]
    trace: PathBuf,
    /// The most rows in each table of times or lines
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,
}

impl Profile {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        self.run.hurried(DEFAULT_TICKS).execute_with(limits, Some(&self.reporter))
    }
}

impl Reporter {
    pub fn files(&self) -> [Role<'_>; 2] {
        [("--flame", Some(&self.flame)), ("--trace", Some(&self.trace))]
    }

    pub fn start(&self, sim: &Sim) -> anyhow::Result<()> {
        Ok(sim.start_profiling(Detail::Lines)?)
    }

    pub fn report(&self, sim: &Sim, as_json: bool) -> anyhow::Result<()> {
        let Some(profile) = sim.take_profile()? else { return Ok(()) };
        sim.stop_profiling()?;
        say(if as_json { tables::json(&profile).to_string() } else { tables::text(&profile, self.top) });
        files::write_flame_graph(&profile, &self.flame)?;
        files::write_trace(&profile, &self.trace)?;
        tell(format_args!("wrote {} and {}", self.flame.display(), self.trace.display()));
        Ok(())
    }
}
