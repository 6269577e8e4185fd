//! Players, clocks, the playroom and replays. Knows nothing of any front end.
//!
//! A [`Game`] plays on the caller's thread, as fast as it is stepped. A [`Playroom`] runs one on a thread of its own.

mod clock;
mod command_file;
mod ending;
mod game;
mod history;
mod json_lines;
mod pace;
mod player;
mod playroom;
mod replay;
mod series;
mod thinking;
mod turns;
mod typed;
mod unique_keys;
mod watching;

pub use clock::{Clocks, TimeControl};
pub use command_file::CommandFile;
pub use ending::{Ending, Termination};
pub use game::{Game, Terms};
pub use pace::{Pacer, Speed};
pub use player::{Budget, Engine, EngineError, Player};
pub use playroom::{GameState, News, PlayerState, PlayerStatus, Playroom, Setup, Status};
pub(crate) use replay::hex;
pub use replay::{Entry, Event, Header, Playback, Replay};
pub use series::{Series, Tally};
pub use turns::{Refusal, Step};

pub use crate::script::Meter;
pub use crate::sim::{Command, GameResult, Rules, Seat, Standing};
