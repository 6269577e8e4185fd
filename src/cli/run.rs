//! `tidemill run`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tidemill::play::{CommandFile, Game, Player, Series, Speed, Tally, Terms};
use tidemill::snapshot::SavedClocks;
use tidemill::{Diagnostics, Options, Sim};

use super::args::{LimitArgs, ModArgs};
use super::console::{counted, say, show, tell};
use super::destination::check_files;
use super::journal::JournalArgs;
use super::players::PlayerArgs;
use super::profile::Reporter;
use super::progress::Progress;
use super::session::Session;
use super::terminal::Terminal;
use super::transcript::Transcript;
use super::watch::Watch;
use super::{Outcome, bad_usage, interrupt, resume, summary};

/// Run a mod, until its game ends, Ctrl-C or a number of ticks
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill run garden                                In real time, until Ctrl-C
  tidemill run garden --ticks 600 --seed 7 --json    As fast as possible
  tidemill run garden --ticks 100 --save a.save      Stop and save...
  tidemill run garden --ticks 100 --load a.save      ...and go on from there
  tidemill run chess --players human,search          Play in the terminal")]
pub struct Run {
    #[command(flatten)]
    mods: ModArgs,
    /// Stop after this many more ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The seed of the world's random numbers [default: 0, or the save's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// A multiple of real time, or `max` [default: 1, or max with --ticks, --commands, --games or players who take turns]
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
    #[command(flatten)]
    players: PlayerArgs,
    /// Play this many games, each with the next seed and the players moved on by one seat
    #[arg(long, value_name = "N", requires = "players", conflicts_with_all = ["load", "save", "commands", "record", "watch"])]
    games: Option<NonZeroU64>,
    /// Play the commands in a JSON Lines file; without --ticks, the run ends when they are used up
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Write a file for `tidemill replay`; not with --watch
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Ticks between the recorded hashes [default: 1, and up to 1000 for a large real-time world]
    #[arg(long, value_name = "N", requires = "record")]
    hash_every: Option<NonZeroU64>,
    /// Write each game's transcript, such as PGN
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    #[command(flatten)]
    journal: JournalArgs,
}

impl Run {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        self.execute_with(limits, None)
    }

    /// At full speed unless another was given, and for `ticks` if nothing else would end it.
    pub fn hurried(self, ticks: u64) -> Self {
        let has_end = self.commands.is_some() || !self.players.players().is_empty() || self.watch;
        let speed = self.speed.or((!self.watch).then_some(Speed::Max));
        Self { ticks: self.ticks.or((!has_end).then_some(ticks)), speed, ..self }
    }

    pub fn execute_with(self, limits: &LimitArgs, profiler: Option<&Reporter>) -> Outcome {
        if self.watch && self.record.is_some() {
            return Err(bad_usage(
                "--record cannot be used with --watch: a replay plays one version of the mods, and holds no edits",
                Some("record a run without --watch, or keep the edited run's history with --journal".into()),
            ));
        }
        self.check_files(profiler)?;
        let commands = self.commands.as_deref().map(CommandFile::load).transpose()?;
        let (sim, saved_clocks) = self.load(limits)?;
        let mut game = Game::new(sim, Terms { stops_at_faults: self.watch, ..self.players.terms() })?;
        game.check_players(&self.players.players())?;
        if let Some(clocks) = saved_clocks {
            game.resume(&self.players.players())?;
            game.resume_clocks(&clocks);
        }
        self.journal.start(&mut game)?;
        let outcome = self.play_all(&mut game, commands, profiler);
        self.journal.finish(&mut game, outcome)
    }

    fn play_all(
        &self,
        game: &mut Game,
        commands: Option<CommandFile>,
        profiler: Option<&Reporter>,
    ) -> Outcome {
        let games = self.games.map_or(1, u64::from);
        let series = Series { players: self.players.players(), seed: game.sim().options().seed, games };
        let mut transcript =
            self.transcript.as_deref().map(|path| Transcript::new(path, game)).transpose()?;
        if self.load.is_none() {
            game.start(series.seed, &series.players)?;
        }
        let mut session = self.session(game, commands)?;
        interrupt::listen()?;
        profiler.map_or(Ok(()), |profiler| profiler.start(game.sim()))?;

        let (mut tallies, mut is_faulty) = (Vec::new(), false);
        for number in 0..games {
            if number > 0 {
                game.start(series.seed_of(number), &series.lineup(number))?;
            }
            let closing_line = self.play(game, &mut session)?;
            transcript.iter_mut().try_for_each(|transcript| transcript.add(game))?;
            is_faulty |= game.ending().fault.inspect(show).is_some();
            let is_last = number + 1 == games || session.is_called_off();
            profiler.filter(|_| is_last).map_or(Ok(()), |profiler| profiler.report(game.sim(), self.json))?;
            if games == 1 || session.terminal.is_some() {
                summary::position(game)?;
            }
            if games > 1 {
                count(&series, number, game, &mut tallies)?;
                series.players.iter().zip(&tallies).filter(|_| is_last).for_each(say_tally);
            }
            if games == 1 || self.json {
                say(closing_line);
            }
            if is_last {
                break;
            }
        }
        is_faulty |= session.watch.is_some_and(|watch| watch.is_paused());
        Ok(if is_faulty { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn check_files(&self, profiler: Option<&Reporter>) -> anyhow::Result<()> {
        let (commands, journal) = (("--commands", self.commands.as_ref()), self.journal.file());
        let mut written = vec![
            ("--record", self.record.as_ref()),
            ("--transcript", self.transcript.as_ref()),
            ("--journal", journal.as_ref()),
        ];
        written.extend(profiler.into_iter().flat_map(Reporter::files));
        check_files(&[commands, ("--load", self.load.as_ref())], &written)?;
        // Only a save may replace the file that was loaded.
        written.push(commands);
        check_files(&written, &[("--save", self.save.as_ref())])
    }

    /// With the save's world and clocks, or with none yet.
    fn load(&self, limits: &LimitArgs) -> Result<(Sim, Option<SavedClocks>), Diagnostics> {
        let defaults = self.mods.options(limits);
        let options = Options {
            seed: self.seed.unwrap_or(defaults.seed),
            scenario: self.scenario.clone(),
            strict: self.strict,
            jit: !self.no_jit,
            ..defaults
        };
        match &self.load {
            Some(path) => resume::resume(path, options, self.seed, self.drop_unknown)
                .map(|(sim, clocks)| (sim, Some(clocks))),
            None => Ok((Sim::load(&options)?, None)),
        }
    }

    fn session(&self, game: &mut Game, mut commands: Option<CommandFile>) -> Result<Session, Diagnostics> {
        let skipped = commands.as_mut().map_or(0, |commands| commands.skip_through(game.sim().tick()));
        if skipped > 0 {
            tell(format_args!("skipped {} up to the save's tick", counted(skipped, "command", "commands")));
        }
        let is_typed = commands.is_none() && game.players().iter().any(Player::is_human);
        if game.rules().is_turn_based
            && self.players.players().is_empty()
            && commands.is_none()
            && self.ticks.is_none()
        {
            tell("nobody is playing: name the players, as in --players human,random");
        }
        let progress = Progress::new(self.ticks.filter(|_| !is_typed && self.games.is_none()), "ticks");
        let beside_bar = progress.clone();
        drop(game.set_output(move |line| beside_bar.aside(|| say(line))));
        if self.record.is_some() {
            game.record(self.record.as_deref(), self.hash_every)?;
        }
        Ok(Session {
            ticks: self.ticks,
            speed: self.speed.or((self.games.is_some() && !is_typed).then_some(Speed::Max)),
            will_save: self.save.is_some(),
            commands,
            terminal: is_typed.then(Terminal::new),
            watch: self.watch.then(|| Watch::new(game.sim(), progress.clone())).transpose()?,
            progress,
        })
    }

    /// Plays one game, and returns the line that sums it up.
    fn play(&self, game: &mut Game, session: &mut Session) -> Result<String, Diagnostics> {
        let ticking = session.play(game);
        session.progress.clear();
        let ticking = ticking
            .and_then(|ticking| game.mark_end().map(|()| ticking))
            .inspect_err(|_| drop(game.mark_end()))?;
        game.sim().check_hidden_state()?;
        // An invariant with an interval may not have been checked at the last tick.
        if game.sim().options().strict {
            game.sim().check_invariants()?;
        }
        if let Some(path) = &self.save {
            game.capture()?.save(path)?;
        }
        if let Some(left) = session.commands.as_ref().map(CommandFile::remaining).filter(|&left| left > 0) {
            tell(format_args!("the run ended with {} left", counted(left, "command", "commands")));
        }
        summary::closing_line(game, ticking, self.json)
    }
}

fn count(series: &Series, number: u64, game: &Game, tallies: &mut Vec<Tally>) -> Result<(), Diagnostics> {
    let result = game.result()?;
    let verdict = result.as_ref().map_or("unfinished".into(), |result| summary::verdict(game, result));
    say(format_args!("game {}, seed {}: {verdict}", number + 1, series.seed_of(number)));
    result.iter().for_each(|result| series.count(number, result, tallies));
    Ok(())
}

fn say_tally((player, Tally { wins, draws, losses }): (&Player, &Tally)) {
    say(format_args!("{}: {wins} won, {draws} drawn, {losses} lost", player.name));
}
