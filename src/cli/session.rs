//! The loop of `tidemill run`: one game, from wherever its commands come.

use std::time::{Duration, Instant};

use tidemill::Diagnostics;
use tidemill::play::{CommandFile, Game, Pacer, Player, Speed, Step};

use super::progress::Progress;
use super::terminal::Terminal;
use super::watch::Watch;
use super::{console, interrupt};

/// The longest that a run waits before it looks up again.
const LONGEST_NAP: Duration = Duration::from_millis(20);

pub struct Session {
    pub ticks: Option<u64>,
    pub speed: Option<Speed>,
    pub will_save: bool,
    pub commands: Option<CommandFile>,
    pub terminal: Option<Terminal>,
    pub watch: Option<Watch>,
    pub progress: Progress,
}

impl Session {
    /// Plays until the run is over, and returns the time that the ticks themselves took.
    pub fn play(&mut self, game: &mut Game) -> Result<Duration, Diagnostics> {
        let takes_turns =
            game.rules().is_turn_based && game.players().iter().any(|p| p.is_human() || p.is_computer());
        let is_hurried = self.ticks.is_some() || self.commands.is_some() || takes_turns;
        let mut pacer =
            Pacer::new(self.speed.unwrap_or(if is_hurried { Speed::Max } else { Speed::Times(1.0) }));
        let must_end = takes_turns && self.ticks.is_none() && !game.players().iter().any(Player::is_human);
        let (first, mut ticking) = (game.sim().tick(), Duration::ZERO);
        self.terminal.iter_mut().for_each(|terminal| terminal.greet(game));
        while !self.is_over(game, game.sim().tick() - first) {
            if must_end && game.sim().tick() - first >= Game::MOST_TICKS {
                return Err(Game::endless());
            } else if !self.watch.as_mut().map_or(Ok(true), |watch| watch.is_ready(game))? {
                continue;
            } else if let Some(wait) = pacer.wait(game.sim().mods().tick_rate) {
                std::thread::sleep(wait.min(LONGEST_NAP));
                continue;
            }
            let outcome = self.step(game, &mut ticking);
            match &mut self.watch {
                Some(watch) => watch.guard(game, outcome)?,
                None => outcome?,
            }
            self.progress.set(game.sim().tick() - first);
        }
        self.terminal.iter_mut().for_each(Terminal::leave);
        Ok(ticking)
    }

    fn step(&mut self, game: &mut Game, ticking: &mut Duration) -> Result<(), Diagnostics> {
        if let Some(terminal) = self.terminal.as_mut().filter(|_| !game.rules().is_turn_based)
            && terminal.attend(game)?
        {
            return Ok(());
        }
        let started = Instant::now();
        let step = match &mut self.commands {
            Some(commands) => commands.step(game).map(|()| Step::Ticked),
            None => game.step(),
        };
        *ticking += started.elapsed();
        match (step?, &mut self.terminal) {
            (Step::Waiting(_), Some(terminal)) => terminal.attend(game).map(drop),
            (_, Some(terminal)) => terminal.follow(game),
            (_, None) => Ok(()),
        }
    }

    fn is_over(&self, game: &Game, ticks_done: u64) -> bool {
        let remaining = self.commands.as_ref().map(CommandFile::remaining);
        // A command that comes after the game's end is still given, to be refused.
        let has_ended = game.is_over() && (remaining.unwrap_or(0) == 0 || game.ending().fault.is_some());
        has_ended
            || self.ticks.map_or(remaining == Some(0), |ticks| ticks_done >= ticks)
            || self.is_called_off()
    }

    pub fn is_called_off(&self) -> bool {
        // A closed pipe must not move the tick at which a save was asked for.
        let is_unheard = console::is_output_closed() && (!self.will_save || self.ticks.is_none());
        let has_left = |terminal: &Terminal| terminal.has_quit || terminal.is_at_end && self.ticks.is_none();
        interrupt::is_requested() || is_unheard || self.terminal.as_ref().is_some_and(has_left)
    }
}
