//! `tidemill replay`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Args;
use tidemill::play::{Game, Playback, Replay};
use tidemill::{Diagnostics, Options, Sim};

use super::args::LimitArgs;
use super::console::{say, tell};
use super::destination::check_files;
use super::progress::Progress;
use super::transcript::Transcript;
use super::{Outcome, bad_usage, interrupt, summary};

/// Play a recorded game again, and find the first tick that differs
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill run chess --players search,random --record a.replay
  tidemill replay a.replay                          Check it against today's content
  tidemill replay a.replay --until 40 --save a.save Stop at a tick and save")]
pub struct ReplayCommand {
    /// Written by `run --record`
    file: PathBuf,
    /// Stop at the end of this tick
    #[arg(long, value_name = "TICK", visible_alias = "tick")]
    until: Option<u64>,
    /// Save the world where the replay stops, also at a tick that differs
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Load these in place of the recorded mods, the game first (repeatable)
    #[arg(long = "mod", value_name = "MOD")]
    mods: Vec<String>,
    /// Write the game's transcript, such as PGN
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Check all data after every system, and invariants after every tick
    #[arg(long)]
    strict: bool,
    /// Interpret Lua rather than compile it; the results are the same
    #[arg(long)]
    no_jit: bool,
    /// End with one line of JSON, as `run` does
    #[arg(long)]
    json: bool,
}

impl ReplayCommand {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        check_files(
            &[("the replay", Some(&self.file))],
            &[("--save", self.save.as_ref()), ("--transcript", self.transcript.as_ref())],
        )?;
        let replay = Replay::load(&self.file)?;
        let (first, last) = (replay.first_tick(), replay.last_tick());
        let until = self.until.unwrap_or(last);
        if !(first..=last).contains(&until) {
            return Err(bad_usage(format!("the replay has the ticks {first} to {last}, not {until}"), None));
        }
        let options =
            Options { strict: self.strict || replay.header.strict, jit: !self.no_jit, ..replay.options() };
        let mut game = replay.open(load(&replay, &self.mods, options, limits)?)?;
        let transcript = self.transcript.as_deref().map(|path| Transcript::new(path, &game)).transpose()?;
        interrupt::listen()?;

        let played = play(&replay, &mut game, until);
        // After a script's error there is no whole world to save, and that error says more.
        let saved = self.save.as_ref().map_or(Ok(()), |path| game.sim().capture()?.save(path));
        let ticking = played?;
        saved?;
        if game.sim().options().strict {
            // An invariant with an interval may have been passed over.
            game.sim().check_invariants()?;
        }
        if replay.is_cut() && game.sim().tick() == last {
            tell(format_args!("warning: the replay is cut short after tick {last}"));
        }
        transcript.map(|mut transcript| transcript.add(&game)).transpose()?;
        summary::position(&game)?;
        say(summary::closing_line(&game, ticking, self.json)?);
        Ok(ExitCode::SUCCESS)
    }
}

/// The replay's mods, or `mods` if there are any.
pub fn load(
    replay: &Replay,
    mods: &[String],
    options: Options,
    limits: &LimitArgs,
) -> Result<Sim, Diagnostics> {
    let mods = if mods.is_empty() { &options.mods } else { mods }.to_vec();
    let sim = Sim::load(&Options { mods, limits: limits.limits(), ..options })
        .map_err(Diagnostics::not_usage)
        .inspect_err(|_| tell("the replay's mods do not load; --mod names others"))?;
    if !replay.has_content_of(&sim) {
        tell("warning: the mods' files have changed since the replay was recorded");
    }
    Ok(sim)
}

fn play(replay: &Replay, game: &mut Game, until: u64) -> Result<Duration, Diagnostics> {
    let (first, started, mut playback) = (replay.first_tick(), Instant::now(), Playback::new(replay));
    let mut progress = Progress::new(Some(until - first), "ticks");
    for tick in (first..=until).take_while(|_| !interrupt::is_requested()) {
        playback.advance(game, tick)?;
        progress.set(tick - first);
    }
    Ok(started.elapsed())
}
