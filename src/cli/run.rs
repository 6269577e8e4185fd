//! `tidemill run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::Args;
use serde_json::json;
use tidemill::{Options, Sim};

use super::args::{LimitArgs, ModArgs};
use super::console::{self, counted, say};
use super::pace::{Pacer, Speed};
use super::progress::Progress;
use super::watch::Watch;
use super::{Outcome, interrupt, resume};

/// Run a mod, until Ctrl-C or for a number of ticks
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill run garden                                In real time, until Ctrl-C
  tidemill run garden --ticks 600 --seed 7 --json    As fast as possible
  tidemill run garden --ticks 100 --save a.save      Stop and save...
  tidemill run garden --ticks 100 --load a.save      ...and go on from there")]
pub struct Run {
    #[command(flatten)]
    mods: ModArgs,
    /// Stop after this many more ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The seed of the world's random numbers [default: 0, or the save's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// A multiple of real time, or `max` [default: 1, or max with --ticks]
    #[arg(long, value_name = "X|max")]
    speed: Option<Speed>,
    /// The scenario to start with [default: the one named `default`, if any]
    #[arg(long, value_name = "NAME", conflicts_with = "load")]
    scenario: Option<String>,
    /// Load edits into the running world, and pause on a script's error until it is mended
    #[arg(long)]
    watch: bool,
    /// Check all data after every system, to find the one that spoils it
    #[arg(long)]
    strict: bool,
    /// Interpret Lua rather than compile it; the results are the same
    #[arg(long)]
    no_jit: bool,
    /// Go on from a save, with its seed and its --set values unless others are given
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Load a save although some of its data has nowhere to go, and list what is dropped
    #[arg(long, requires = "load")]
    drop_unknown: bool,
    /// Save the world when the run ends, also on Ctrl-C
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// End with one line of JSON: tick, entities, hash, seconds, result
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        self.save.as_deref().map_or(Ok(()), check_destination)?;
        let mut sim = self.begin(limits)?;
        interrupt::listen()?;
        let progress = Progress::new(self.ticks, "ticks");
        let beside_bar = progress.clone();
        let _ = sim.set_output(move |line| beside_bar.aside(|| say(line)));
        let mut watch = self.watch.then(|| Watch::new(&sim, progress.clone())).transpose()?;
        let ticking = self.tick(&mut sim, watch.as_mut(), progress.clone());
        progress.clear();
        let ticking = ticking?;
        sim.check_hidden_state()?;
        if let Some(path) = &self.save {
            sim.capture()?.save(path)?;
        }
        let status = self.summarize(&sim, ticking)?;
        Ok(if watch.is_some_and(|watch| watch.is_paused()) { ExitCode::FAILURE } else { status })
    }

    /// The world at the run's first tick.
    fn begin(&self, limits: &LimitArgs) -> anyhow::Result<Sim> {
        let defaults = self.mods.options(limits);
        let options = Options {
            seed: self.seed.unwrap_or(defaults.seed),
            scenario: self.scenario.clone(),
            strict: self.strict,
            jit: !self.no_jit,
            ..defaults
        };
        Ok(match &self.load {
            Some(path) => resume::resume(path, options, self.seed, self.drop_unknown)?,
            None => Sim::new(&options)?,
        })
    }

    /// Ticks until the run is over, and returns the time that the ticks themselves took.
    fn tick(
        &self,
        sim: &mut Sim,
        mut watch: Option<&mut Watch>,
        mut progress: Progress,
    ) -> anyhow::Result<Duration> {
        let default_speed = if self.ticks.is_some() { Speed::Max } else { Speed::Times(1.0) };
        let mut pacer = Pacer::new(self.speed.unwrap_or(default_speed));
        let (first, mut ticking) = (sim.tick(), Duration::ZERO);
        while !self.is_over(sim.tick() - first) {
            let is_ready = watch.as_mut().map_or(Ok(true), |watch| watch.is_ready(sim))?;
            if is_ready && pacer.is_due(sim.mods().tick_rate) {
                let started = Instant::now();
                let outcome = sim.step(1);
                ticking += started.elapsed();
                match &mut watch {
                    Some(watch) => watch.guard(sim, outcome)?,
                    None => outcome?,
                }
                progress.set(sim.tick() - first);
            }
        }
        Ok(ticking)
    }

    fn is_over(&self, ticks_done: u64) -> bool {
        // A closed pipe must not move the tick at which a save was asked for.
        let is_unheard = console::is_output_closed() && (self.save.is_none() || self.ticks.is_none());
        self.ticks.is_some_and(|ticks| ticks_done >= ticks) || interrupt::is_requested() || is_unheard
    }

    fn summarize(&self, sim: &Sim, ticking: Duration) -> Outcome {
        let (tick, entities, seconds) = (sim.tick(), sim.entity_count(), ticking.as_secs_f64());
        let hash = format!("{:016x}", sim.hash()?);
        if self.json {
            say(
                json!({ "tick": tick, "entities": entities, "hash": hash, "seconds": seconds, "result": null }),
            );
        } else {
            let entities = counted(entities, "entity", "entities");
            say(format_args!("tick {tick}: {entities}, hash {hash}, {ticking:.1?} spent ticking"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Finds out before a long run that its result would have nowhere to go.
fn check_destination(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(
        folder.is_dir(),
        "cannot save to `{}`: the folder `{}` does not exist",
        path.display(),
        folder.display()
    );
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!is_folder, "cannot save to `{}`: it is a folder", path.display());
    Ok(())
}
