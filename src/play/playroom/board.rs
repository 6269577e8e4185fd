//! What a playroom shows to other threads: a status to poll, and news of major changes.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::Notice;
use crate::content::Diagnostics;
use crate::play::{Clocks, Ending, GameResult, Meter, Player, Seat, Speed, Standing, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    /// Set up, and not yet started.
    Initialized,
    Running,
    Paused,
    /// Given up, or failed.
    Stopped,
    /// A game has ended. The next follows at once, unless a human plays or the playroom was paused.
    Over,
    /// The last game of the series has ended.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerState {
    Waiting,
    Thinking,
    /// The engine's move waits for its tick.
    HasMove,
    Stopped,
}

#[derive(Clone, Debug)]
pub enum News {
    State(GameState),
    /// It has become this human's turn.
    Turn(Seat),
    /// The games of a series count from 0.
    Result {
        game: u64,
        result: GameResult,
        ending: Ending,
    },
    /// An undo or a rewind went back to this tick.
    WentBack(u64),
    /// A script failed or the game stalled.
    Failed(Diagnostics),
    Files(Notice),
}

#[derive(Clone, Debug)]
pub struct Status {
    pub state: GameState,
    /// Its number in the series, from 0.
    pub game: u64,
    pub tick: u64,
    pub standing: Standing,
    pub speed: Speed,
    /// By seat.
    pub players: Vec<PlayerStatus>,
    pub result: Option<GameResult>,
    /// In the order of the series' players.
    pub tallies: Vec<Tally>,
    /// What stopped or holds the game, or keeps changed files from loading.
    pub problem: Option<Diagnostics>,
}

#[derive(Clone, Debug)]
pub struct PlayerStatus {
    pub player: Player,
    pub state: PlayerState,
    pub time_left: Option<Duration>,
    /// Of the thought in progress or, until another engine thinks, of the last one. Otherwise 0.
    pub depth: u32,
    pub nodes: u64,
}

pub(super) struct Board(Mutex<Posted>);

pub(super) struct Posted {
    /// Without `players`, which are worked out for whoever polls.
    pub status: Status,
    pub players: Vec<Player>,
    pub clocks: Option<Clocks>,
    pub has_move: bool,
    observers: Vec<Sender<News>>,
}

impl Posted {
    pub fn announce(&mut self, news: &News) {
        self.observers.retain(|observer| observer.send(news.clone()).is_ok());
    }

    pub fn enter(&mut self, state: GameState) {
        self.clocks.iter().for_each(|clocks| clocks.set_paused(state != GameState::Running));
        if std::mem::replace(&mut self.status.state, state) != state {
            self.announce(&News::State(state));
        }
    }
}

impl Board {
    pub fn new(speed: Speed) -> Self {
        let status = Status {
            state: GameState::Initialized,
            game: 0,
            tick: 0,
            standing: Standing::Open,
            speed,
            players: Vec::new(),
            result: None,
            tallies: Vec::new(),
            problem: None,
        };
        Self(Mutex::new(Posted {
            status,
            players: Vec::new(),
            clocks: None,
            has_move: false,
            observers: Vec::new(),
        }))
    }

    pub fn lock(&self) -> MutexGuard<'_, Posted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn state(&self) -> GameState {
        self.lock().status.state
    }

    /// Changes the state if it is one of `from`.
    pub fn shift(&self, from: &[GameState], to: GameState) {
        let mut posted = self.lock();
        if from.contains(&posted.status.state) {
            posted.enter(to);
        }
    }

    pub fn observe(&self) -> Receiver<News> {
        let (sender, receiver) = channel();
        self.lock().observers.push(sender);
        receiver
    }

    pub fn status(&self, meter: &Meter) -> Status {
        let posted = self.lock();
        let (status, times) = (&posted.status, posted.clocks.as_ref().map(Clocks::left));
        let players = posted.players.iter().zip(1..).map(|(player, seat)| {
            let (is_on_move, is_metered) = (status.standing == Standing::Turn(seat), meter.seat() == seat);
            let state = match status.state {
                GameState::Stopped | GameState::Over | GameState::Finished => PlayerState::Stopped,
                _ if is_metered && meter.is_thinking() => PlayerState::Thinking,
                _ if is_on_move && posted.has_move => PlayerState::HasMove,
                GameState::Running if is_on_move && player.is_human() => PlayerState::Thinking,
                _ => PlayerState::Waiting,
            };
            let (depth, nodes) = if is_metered { (meter.depth(), meter.nodes()) } else { (0, 0) };
            let time_left = times.as_ref().map(|times| times[seat as usize - 1]);
            PlayerStatus { player: player.clone(), state, time_left, depth, nodes }
        });
        Status { players: players.collect(), ..status.clone() }
    }
}
