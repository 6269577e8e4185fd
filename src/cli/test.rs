//! `tidemill test`.

use std::process::ExitCode;

use clap::Args;
use tidemill::{Options, Sim};

use super::args::{LimitArgs, ModArgs};
use super::console::{self, say, tell};
use super::{Outcome, bad_usage};

/// Run the tests in a mod's tests/ folder
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill test garden
  tidemill test garden ripe    Only the tests with `ripe` in their names")]
pub struct Test {
    #[command(flatten)]
    mods: ModArgs,
    /// Run only the tests whose name or file contains this text
    filter: Option<String>,
    /// The seed of each test's random numbers [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Check all data after every system, to find the one that spoils it
    #[arg(long)]
    strict: bool,
    /// Interpret Lua rather than compile it; the results are the same
    #[arg(long)]
    no_jit: bool,
}

impl Test {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let defaults = self.mods.options(limits);
        let seed = self.seed.unwrap_or(defaults.seed);
        let options = Options { seed, strict: self.strict, jit: !self.no_jit, ..defaults };
        let (mut passed, mut failed) = (0, 0);
        Sim::run_tests(&options, self.filter.as_deref(), |outcome| match &outcome.failure {
            None => {
                passed += 1;
                say(format_args!("ok    {}", outcome.name));
            }
            Some(failure) => {
                failed += 1;
                say(format_args!("FAIL  {}", outcome.name));
                console::show(failure);
            }
        })?;
        match (passed + failed, &self.filter) {
            (0, Some(filter)) => return Err(bad_usage(format!("no test has `{filter}` in its name"), None)),
            (0, None) => tell("the mod has no tests: they are tm.test(name, function) calls in tests/*.lua"),
            _ => {}
        }
        say(format_args!("{passed} passed, {failed} failed"));
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
