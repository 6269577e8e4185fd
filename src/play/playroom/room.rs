//! The playroom's thread: it plays, and answers requests between ticks.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::board::Board;
use super::{GameState, News, Request, Setup};
use crate::content::{Diagnostic, Diagnostics};
use crate::play::{Command, Game, Pacer, Player, Series, Speed, Standing, Step, Tally, Terms};
use crate::{HotReload, Loss, Notice, Sim, Snapshot};

/// How long to wait before another look at a running clock or at the files.
const NAP: Duration = Duration::from_millis(10);

pub(super) struct Room {
    pub game: Game,
    pub board: Arc<Board>,
    series: Series,
    number: u64,
    pacer: Pacer,
    record: Option<NonZeroU64>,
    hot: Option<HotReload>,
    /// The tallies without this game, once it has been counted.
    uncounted: Option<Vec<Tally>>,
    /// The tick at which observers last heard of a human's turn.
    announced: Option<u64>,
}

impl Room {
    pub fn open(setup: Setup) -> Result<Self, Diagnostics> {
        let Setup { options, players, games, terms, speed, watch, record } = setup;
        let terms = Terms { stops_at_faults: terms.stops_at_faults || watch, ..terms };
        let series = Series { players, seed: options.seed, games };
        let mut room = Self {
            game: Game::new(Sim::load(&options)?, terms)?,
            board: Arc::new(Board::new(speed)),
            series: series.clone(),
            number: 0,
            pacer: Pacer::new(speed),
            record,
            hot: None,
            uncounted: None,
            announced: None,
        };
        room.restart(series)?;
        room.hot = watch.then(|| HotReload::new(room.game.sim())).transpose()?;
        Ok(room)
    }

    /// One request is taken after each tick, so that neither can starve the other.
    pub fn serve(mut self, inbox: &Receiver<Request>) {
        loop {
            let wait = self.advance().unwrap_or_else(|errors| {
                self.fail(errors);
                NAP
            });
            match inbox.recv_timeout(if self.hot.is_some() { wait.min(NAP) } else { wait }) {
                Ok(request) => request(&mut self),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Does the next piece of play, and returns how long it is until the one after.
    fn advance(&mut self) -> Result<Duration, Diagnostics> {
        let notices = self.hot.as_mut().map(|hot| self.game.poll_files(hot)).transpose()?;
        notices.into_iter().flatten().for_each(|notice| self.pass_on(notice));
        if self.board.state() != GameState::Running || self.is_held() {
            return Ok(Duration::MAX);
        }
        if self.game.is_over() {
            self.next_game()?;
        } else if self.game.must_think() {
            let outcome = self.game.think();
            self.game.choice.take_if(|_| self.game.meter.is_interrupted());
            self.take_in(outcome)?;
        } else if let Some(wait) = self.pacer.wait(self.game.sim().mods().tick_rate) {
            return Ok(wait);
        } else if let Step::Waiting(seat) = self.tick()? {
            let tick = self.game.sim().tick();
            if self.announced.replace(tick) != Some(tick) {
                self.board.lock().announce(&News::Turn(seat));
            }
            return Ok(if self.game.clocks().is_some() { NAP } else { Duration::MAX });
        }
        Ok(Duration::ZERO)
    }

    fn tick(&mut self) -> Result<Step, Diagnostics> {
        let step = self.game.step();
        self.take_in(step.clone().map(drop)).map(|()| step.unwrap_or(Step::Ticked))
    }

    /// An error holds the game until the files change.
    fn is_held(&self) -> bool {
        self.hot.as_ref().is_some_and(HotReload::is_paused)
    }

    /// Shows what play has led to. Under hot reload an error holds the game, and is none here.
    fn take_in(&mut self, outcome: Result<(), Diagnostics>) -> Result<(), Diagnostics> {
        match &mut self.hot {
            Some(hot) => self.game.guard(hot, outcome)?.into_iter().for_each(|notice| self.pass_on(notice)),
            None => outcome?,
        }
        let mut posted = self.board.lock();
        (posted.status.tick, posted.status.standing) = (self.game.sim().tick(), self.game.standing());
        posted.has_move = self.game.choice.is_some();
        drop(posted);
        if self.game.is_over() && self.uncounted.is_none() { self.conclude() } else { Ok(()) }
    }

    fn conclude(&mut self) -> Result<(), Diagnostics> {
        self.game.sim().check_hidden_state()?;
        self.game.mark_end()?;
        let result = self.game.result()?.unwrap_or_default();
        let mut posted = self.board.lock();
        let before = posted.status.state;
        self.uncounted = Some(posted.status.tallies.clone());
        self.series.count(self.number, &result, &mut posted.status.tallies);
        posted.status.result = Some(result.clone());
        posted.announce(&News::Result { game: self.number, result, ending: self.game.ending() });
        if before != GameState::Stopped {
            posted.enter(GameState::Over);
            if self.number + 1 >= self.series.games {
                posted.enter(GameState::Finished);
            } else if before == GameState::Running && !self.series.players.iter().any(Player::is_human) {
                posted.enter(GameState::Running);
            }
        }
        Ok(())
    }

    fn pass_on(&self, notice: Notice) {
        let mut posted = self.board.lock();
        match &notice {
            Notice::Refused(errors) | Notice::Paused(errors) => posted.status.problem = Some(errors.clone()),
            Notice::Reloaded { .. } | Notice::Reverted => {
                drop(posted.status.problem.take_if(|_| !self.is_held()))
            }
        }
        posted.announce(&News::Files(notice));
    }

    fn fail(&mut self, errors: Diagnostics) {
        let _ = self.game.mark_end();
        let mut posted = self.board.lock();
        posted.status.problem = Some(errors.clone());
        posted.announce(&News::Failed(errors));
        posted.enter(GameState::Stopped);
    }

    /// Makes a change that a caller asked for. An error stops the game only if it tore the world.
    pub fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Game) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let outcome = change(&mut self.game);
        let harm = outcome.as_ref().err().filter(|_| self.game.sim().is_torn());
        if self.board.state() != GameState::Stopped || harm.is_none() {
            let taken = self.take_in(harm.cloned().map_or(Ok(()), Err));
            taken.inspect_err(|errors| self.fail(errors.clone()))?;
        }
        outcome
    }

    pub fn single_step(&mut self) -> Result<(), Diagnostics> {
        if self.board.state() != GameState::Paused || self.is_held() {
            return Err(Diagnostic::new("the game is over, stopped or held by an error").into());
        }
        let stepped = if self.game.is_over() { self.next_game() } else { self.tick().map(drop) };
        stepped.inspect_err(|errors| self.fail(errors.clone()))
    }

    pub fn set_speed(&mut self, speed: Speed) {
        (self.pacer, self.board.lock().status.speed) = (Pacer::new(speed), speed);
    }

    pub fn command(&mut self, command: Command) -> Result<Result<(), String>, Diagnostics> {
        let objection = match self.board.state() {
            _ if !self.game.player(command.seat).is_some_and(Player::is_human) => {
                "no human sits in that seat"
            }
            _ if self.is_held() => "the game is held by an error",
            GameState::Initialized => "the game has not started",
            GameState::Stopped => "the game was stopped",
            GameState::Paused if self.game.clocks().is_some() => "the clocks are stopped",
            state => {
                let refusal = self.change(|game| game.play(&[command]))?.pop();
                if refusal.is_none() && state == GameState::Running && self.game.standing() == Standing::Open
                {
                    self.pacer.skip(self.game.sim().mods().tick_rate);
                }
                return Ok(refusal.map_or(Ok(()), |refusal| Err(refusal.reason)));
            }
        };
        Ok(Err(objection.into()))
    }

    /// A game that had ended, or failed, goes on in the state `revived`.
    pub fn go_back(
        &mut self,
        revived: GameState,
        go: impl FnOnce(&mut Game) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        self.change(go)?;
        self.announced = None;
        let mut posted = self.board.lock();
        posted.announce(&News::WentBack(self.game.sim().tick()));
        if !self.game.is_over() {
            if let Some(tallies) = self.uncounted.take() {
                (posted.status.tallies, posted.status.result) = (tallies, None);
            }
            if matches!(posted.status.state, GameState::Stopped | GameState::Over | GameState::Finished) {
                posted.status.problem = None;
                posted.enter(revived);
            }
        }
        Ok(())
    }

    pub fn restart(&mut self, series: Series) -> Result<(), Diagnostics> {
        self.game.check_players(&series.players)?;
        self.game.start(series.seed, &series.players).inspect_err(|errors| self.fail(errors.clone()))?;
        self.begin_series(series)
    }

    pub fn load(&mut self, world: &Snapshot, players: Vec<Player>) -> Result<(), Diagnostics> {
        match self.game.load(world, Loss::Refuse, &players) {
            Ok(_) => self.begin_series(Series::single(players, world.seed)),
            refused => self.change(|_| refused).map(drop),
        }
    }

    fn begin_series(&mut self, series: Series) -> Result<(), Diagnostics> {
        (self.series, self.number) = (series, 0);
        let mut posted = self.board.lock();
        posted.status.tallies = vec![Tally::default(); self.series.players.len()];
        posted.status.problem.take_if(|_| !self.is_held());
        posted.enter(GameState::Initialized);
        drop(posted);
        self.begin_game().inspect_err(|errors| self.fail(errors.clone()))
    }

    fn next_game(&mut self) -> Result<(), Diagnostics> {
        self.number += 1;
        self.game.start(self.series.seed_of(self.number), &self.series.lineup(self.number))?;
        self.begin_game()
    }

    fn begin_game(&mut self) -> Result<(), Diagnostics> {
        if self.record.is_some() {
            self.game.record(None, self.record)?;
        }
        (self.uncounted, self.announced) = (None, None);
        let mut posted = self.board.lock();
        (posted.status.game, posted.status.result) = (self.number, None);
        (posted.players, posted.clocks) = (self.game.players().to_vec(), self.game.clocks().cloned());
        // The new clocks take on the state.
        let state = posted.status.state;
        posted.enter(state);
        drop(posted);
        self.take_in(Ok(()))
    }
}
