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
use super::destination::{check_apart, check_destination};
use super::run::Run;

const DEFAULT_TICKS: u64 = 1000;

#[derive(Args)]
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
        let Self { run, reporter } = self;
        let (flame, trace) = (Some(reporter.flame.clone()), Some(reporter.trace.clone()));
        check_destination(&reporter.flame)?;
        check_destination(&reporter.trace)?;
        for (role, path) in run.files() {
            check_apart(&[("--flame", &flame), ("--trace", &trace), (role, &path)])?;
        }
        run.hurried(DEFAULT_TICKS).execute_with(limits, Some(&reporter))
    }
}

impl Reporter {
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
