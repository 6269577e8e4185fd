//! `tidemill smoke`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use clap::Args;
use tidemill::smoke::{Folder, Plan, Report, Results, Runner, Seeds, Shard, Spent, Sweep};

use super::args::{LimitArgs, ModArgs, duration};
use super::console::{counted, say, show, tell};
use super::progress::Progress;
use super::{Outcome, interrupt};

/// The hidden command that makes a process a worker.
pub const WORKER: &str = "smoke-worker";

/// Play many games: does it break, is it deterministic, what never ran, and who wins?
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill smoke chess                                    100 games between random players
  tidemill smoke tiles --seeds 1..1000 --verify --out out Check determinism too, and write a report
  tidemill smoke tiles --players greedy,random            Which engine is stronger?
  tidemill smoke wolves --sweep packs=1,3,5               Compare the values of a setting")]
pub struct Smoke {
    #[command(flatten)]
    mods: ModArgs,
    /// The first and the last seed [default: 1..100, or 1..10 for engines in real time]
    #[arg(long, value_name = "A..B")]
    seeds: Option<Seeds>,
    /// An engine or `none` for each seat; they move on by one seat with each seed [default: engines that suit the game]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<String>,
    /// An engine's budget for one move [default: 10000]
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    /// Stop each game after this many ticks [default: 100000, or 1000 without players]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The scenario to start with [default: the one named `default`, if any]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Play every seed with each of these values of a setting
    #[arg(long, value_name = "KEY=A,B,C")]
    sweep: Option<Sweep>,
    /// Play each game again in another process, once straight and once across saves and loads
    #[arg(long)]
    verify: bool,
    /// Check all data after every system, and invariants after every tick
    #[arg(long)]
    strict: bool,
    /// Ticks between two checks of the invariants [default: 64, or as many as there are entities]
    #[arg(long, value_name = "N")]
    check_every: Option<NonZeroU64>,
    /// Note which lines of Lua run, for coverage.lcov under --out; this is slow
    #[arg(long)]
    coverage: bool,
    /// How many workers play at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Kill a worker that finishes no tick for this long [default: more than --time-limit allows a tick]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    hang_limit: Option<Duration>,
    /// Play only the Kth of N shares of the seeds, for `tidemill merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Args)]
pub struct OutputArgs {
    /// Write results.json, junit.xml, report.html and each failure's evidence into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// End with one line of JSON that holds every game
    #[arg(long)]
    json: bool,
}

impl Smoke {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let mut results = Results::prepare(&self.plan(limits))?;
        let (shard, program) = (self.shard.unwrap_or(Shard::WHOLE), std::env::current_exe()?);
        let (folder, games) = (self.output.folder()?, results.schedule.games(shard));
        let planned = games.end - games.start;
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
        let worker = || {
            let mut command = Command::new(&program);
            command.arg(WORKER);
            command
        };
        let runner = Runner { worker: &worker, jobs, print: &|line| say(line) };
        interrupt::listen()?;

        let (mut progress, started) = (Progress::new(Some(planned), "games"), Instant::now());
        let played = runner.play(&mut results, shard, |done| {
            progress.set(done);
            !interrupt::is_requested()
        });
        progress.clear();
        if let Some(spent) = played.as_ref().ok().filter(|_| !results.games.is_empty()) {
            tell_time(started.elapsed(), *spent, jobs.get().min(planned as usize));
        }
        if let Some(folder) = folder.as_ref().filter(|_| played.is_ok() && !results.failures().is_empty()) {
            // First, in case somebody will not wait for the evidence.
            folder.write(&Report::new(&results, planned, &invocation(), None))?;
            let cases = folder.open_cases(&results)?;
            tell(format_args!("recording {}", counted(cases.len(), "failure", "failures")));
            if let Err(problems) = runner.gather_evidence(&results.schedule, &cases) {
                show(&problems);
            }
        }
        let status = self.output.publish(&results, planned, folder.as_ref());
        played?;
        status
    }

    fn plan(&self, limits: &LimitArgs) -> Plan {
        let options = self.mods.options(limits);
        Plan {
            mods: options.mods,
            settings: options.settings,
            scenario: self.scenario.clone(),
            strict: self.strict,
            time_limit: options.limits.time,
            memory_limit: options.limits.memory,
            hang_limit: self.hang_limit,
            seeds: self.seeds,
            players: self.players.iter().map(|name| name.trim().into()).collect(),
            nodes: self.nodes.map(u64::from),
            ticks: self.ticks,
            sweep: self.sweep.clone(),
            verify: self.verify,
            check_every: self.check_every,
            line_coverage: self.coverage,
        }
    }
}

impl OutputArgs {
    pub fn folder(&self) -> Result<Option<Folder>, tidemill::Diagnostics> {
        self.out.as_deref().map(Folder::prepare).transpose()
    }

    /// The summary is shown even if the files cannot be written.
    pub fn publish(&self, results: &Results, planned: u64, folder: Option<&Folder>) -> Outcome {
        let (report, has_failed) =
            (Report::new(results, planned, &invocation(), folder), !results.failures().is_empty());
        let written = folder.map(|folder| folder.write(&report).map(|()| folder.page())).transpose();
        say(report.text(self.out.as_deref()));
        match &written {
            Ok(Some(page)) => say(format_args!("Report: {}", page.display())),
            Ok(None) if has_failed => {
                tell("with --out DIR, each failure gets a replay, a save and a journal")
            }
            Ok(None) if results.schedule.plan.line_coverage => {
                tell("with --out DIR, the lines are written as lcov")
            }
            _ => {}
        }
        if self.json {
            say(report.json());
        }
        written?;
        Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// The program as the user typed it, so that the commands that are printed work in the same shell.
fn invocation() -> String {
    std::env::args_os().next().map_or("tidemill".into(), |program| program.to_string_lossy().into())
}

fn tell_time(elapsed: Duration, spent: Spent, workers: usize) {
    let [games, checks] =
        [spent.games, spent.checks].map(|time| 100.0 * time.div_duration_f64(elapsed) / workers as f64);
    let workers = counted(workers, "worker", "workers");
    tell(format_args!(
        "{elapsed:.2?} on {workers}: {games:.0}% in the games' setup and ticks, {checks:.0}% in checking them"
    ));
}
