//! A game, or a series, on its own thread: the one controller that a front end talks to.

mod board;
mod room;

use std::num::NonZeroU64;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use board::Board;
pub use board::{GameState, News, PlayerState, PlayerStatus, Status};
use room::Room;

use super::{Command, Game, Meter, Player, Replay, Seat, Series, Speed, Terms};
use crate::content::{Diagnostic, Diagnostics};
use crate::journal::Journal;
use crate::{Options, Snapshot, Value};

/// As much as a main thread has, so that scripts nest as deep here as there.
const STACK_BYTES: usize = 8 << 20;

type Request = Box<dyn FnOnce(&mut Room) + Send>;

/// What a playroom is opened with.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Its seed is the first game's.
    pub options: Options,
    pub players: Vec<Player>,
    pub games: u64,
    pub terms: Terms,
    pub speed: Speed,
    /// Reloads the mods when their files change, and holds the game at an error until it is mended.
    pub watch: bool,
    /// Records each game in memory, with a hash every so many ticks. [`Playroom::rewind`] needs it.
    pub record: Option<NonZeroU64>,
}

impl Setup {
    /// One game at full speed.
    pub fn new(options: Options, players: Vec<Player>) -> Self {
        Self {
            options,
            players,
            games: 1,
            terms: Terms::default(),
            speed: Speed::Max,
            watch: false,
            record: None,
        }
    }
}

/// Any thread may call it. A method that returns a `Result` waits for the end of the tick or thought in
/// progress; the others never wait for the game.
///
/// ```
/// use tidemill::Options;
/// use tidemill::play::{GameState, Playroom, Setup};
///
/// let room = Playroom::open(Setup::new(Options::new("garden"), Vec::new()))?;
/// room.step()?;
/// assert_eq!(room.status().state, GameState::Paused);
/// assert_eq!(room.read(|game| game.sim().tick())?, 1);
/// # Ok::<(), tidemill::Diagnostics>(())
/// ```
pub struct Playroom {
    board: Arc<Board>,
    meter: Arc<Meter>,
    requests: Sender<Request>,
    thread: Option<JoinHandle<()>>,
}

impl Playroom {
    /// Loads the mods and sets up the first game, which waits for [`Playroom::start`].
    pub fn open(setup: Setup) -> Result<Self, Diagnostics> {
        let ((requests, inbox), (reply, opened)) = (channel(), channel());
        let serve = move || match Room::open(setup) {
            Ok(room) => {
                let _ = reply.send(Ok((room.board.clone(), room.game.meter().clone())));
                room.serve(&inbox);
            }
            Err(errors) => drop(reply.send(Err(errors))),
        };
        let thread = thread::Builder::new().name("playroom".into()).stack_size(STACK_BYTES).spawn(serve);
        let thread =
            thread.map_err(|error| Diagnostic::new(format!("the playroom could not start: {error}")))?;
        let (board, meter) = opened.recv().map_err(|_| closed())??;
        Ok(Self { board, meter, requests, thread: Some(thread) })
    }

    /// Hears of major changes from now on. An observer that is slow, or gone, holds nothing up.
    pub fn observe(&self) -> Receiver<News> {
        self.board.observe()
    }

    pub fn status(&self) -> Status {
        self.board.status(&self.meter)
    }

    /// Looks at the game between two ticks, on the playroom's thread.
    pub fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Game) -> T + Send + 'static,
    ) -> Result<T, Diagnostics> {
        self.ask(|room| Ok(look(&room.game)))
    }

    /// Starts the game, resumes it, or goes on to the next of the series.
    pub fn start(&self) {
        self.board.shift(&[GameState::Initialized, GameState::Paused, GameState::Over], GameState::Running);
        // Wakes the thread.
        self.tell(|_| {});
    }

    /// Stops the clocks at once. An engine finishes its thought, and its move waits.
    pub fn pause(&self) {
        self.board.shift(&[GameState::Running], GameState::Paused);
    }

    /// Pauses, and plays one tick, unless a human is on move.
    pub fn step(&self) -> Result<(), Diagnostics> {
        self.board.shift(&[GameState::Initialized, GameState::Running], GameState::Paused);
        self.ask(Room::single_step)
    }

    pub fn set_speed(&self, speed: Speed) {
        self.tell(move |room| room.set_speed(speed));
    }

    /// Sends each line of `print` to `output` instead of standard output.
    pub fn set_output(&self, output: impl FnMut(&str) + Send + 'static) {
        self.tell(|room| drop(room.game.set_output(output)));
    }

    /// Plays a human's command in a tick of its own. The inner error is the reason for a refusal.
    pub fn command(&self, command: Command) -> Result<Result<(), String>, Diagnostics> {
        self.ask(|room| room.command(command))
    }

    /// As [`Playroom::command`], then looks at the game before any engine starts on its answer.
    pub fn command_and_read<T: Send + 'static>(
        &self,
        command: Command,
        look: impl FnOnce(&Game) -> T + Send + 'static,
    ) -> Result<Result<T, String>, Diagnostics> {
        self.ask(|room| Ok(room.command(command)?.map(|()| look(&room.game))))
    }

    /// Replaces the game's journal with the one that `make` returns on the playroom's thread, if any.
    pub fn set_journal(&self, make: impl FnOnce() -> Option<Journal> + Send + 'static) {
        self.tell(|room| {
            drop(room.game.take_journal());
            drop(make().map(|journal| room.game.set_journal(journal)));
        });
    }

    /// The recording so far, marked as whole. Play may go on.
    pub fn replay(&self) -> Result<Option<Replay>, Diagnostics> {
        self.ask(|room| room.game.mark_end().map(|()| room.game.replay().cloned()))
    }

    /// As [`Game::undo`], also after the game's end.
    pub fn undo(&self, seat: Seat) -> Result<(), Diagnostics> {
        self.interrupt(move |room| room.go_back(GameState::Running, |game| game.undo(seat)))
    }

    /// As [`Game::rewind`], and pauses there.
    pub fn rewind(&self, tick: u64) -> Result<(), Diagnostics> {
        self.interrupt(move |room| {
            room.go_back(GameState::Paused, |game| game.rewind(tick))?;
            room.board.shift(&[GameState::Running], GameState::Paused);
            Ok(())
        })
    }

    /// As [`Game::debug`].
    pub fn debug(&self, code: &str) -> Result<Value, Diagnostics> {
        let code = code.to_owned();
        self.ask(move |room| room.change(|game| game.debug(&code)))
    }

    pub fn resign(&self, seat: Seat) -> Result<(), Diagnostics> {
        self.interrupt(move |room| room.change(|game| game.resign(seat)))
    }

    /// Ends this game, which may still be scored. A series goes on.
    pub fn abort(&self) -> Result<(), Diagnostics> {
        self.interrupt(|room| room.change(Game::abort))
    }

    /// Gives up the game and the series, with no result.
    pub fn stop(&self) -> Result<(), Diagnostics> {
        use GameState::{Initialized, Over, Paused, Running, Stopped};
        self.board.shift(&[Initialized, Running, Paused, Over], Stopped);
        self.interrupt(|_| Ok(()))
    }

    /// Sets up another series on the same content.
    pub fn restart(&self, series: Series) -> Result<(), Diagnostics> {
        self.interrupt(|room| room.restart(series))
    }

    /// Sets up one game that goes on from a save.
    pub fn load(&self, world: Snapshot, players: Vec<Player>) -> Result<(), Diagnostics> {
        self.interrupt(move |room| room.load(&world, players))
    }

    fn tell(&self, request: impl FnOnce(&mut Room) + Send + 'static) {
        let _ = self.requests.send(Box::new(request));
    }

    fn ask<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Room) -> Result<T, Diagnostics> + Send + 'static,
    ) -> Result<T, Diagnostics> {
        let (reply, answer) = channel();
        // A panic in the caller's closure belongs to the caller's thread.
        self.tell(move |room| drop(reply.send(catch_unwind(AssertUnwindSafe(|| request(room))))));
        answer.recv().map_err(|_| closed())?.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// As `ask`, but cuts an engine's thought short.
    fn interrupt(
        &self,
        request: impl FnOnce(&mut Room) -> Result<(), Diagnostics> + Send + 'static,
    ) -> Result<(), Diagnostics> {
        self.meter.interrupt();
        self.ask(|room| {
            room.game.meter().release();
            request(room)
        })
    }
}

impl Drop for Playroom {
    fn drop(&mut self) {
        self.meter.interrupt();
        // The thread ends when its inbox has no sender.
        self.requests = channel().0;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn closed() -> Diagnostic {
    Diagnostic::new("the playroom's thread has ended")
}
