//! Games, the playroom and replays, on two small games: `nim` in turns and `race` in real time.

mod commands;
mod engines;
mod jit;
mod playroom;
mod replays;

use tidemill::play::{Command, Game, Player, Terms};
use tidemill::{Options, Sim};

use crate::support::TempMod;

pub const NIM: [(&str, &str); 2] =
    [("mod.yaml", "name: nim\nsettings: {sticks: 21}"), ("scripts/nim.lua", include_str!("nim.lua"))];
pub const RACE: [(&str, &str); 1] = [("scripts/race.lua", include_str!("race.lua"))];

fn players(names: &str) -> Vec<Player> {
    names.split_terminator(',').map(Player::new).collect()
}

#[track_caller]
fn start_with(options: &Options, terms: Terms, players: &[Player]) -> Game {
    let mut game = Game::new(Sim::load(options).unwrap(), terms).unwrap();
    game.start(options.seed, players).unwrap();
    game
}

#[track_caller]
fn start(files: &[(&str, &str)], names: &str) -> Game {
    start_with(&TempMod::new(files).options(), Terms::default(), &players(names))
}

fn take(seat: u32, count: u32) -> Command {
    Command::new(seat, "take", [("count", f64::from(count).into())])
}

fn claim(seat: u32, plot: u32) -> Command {
    Command::new(seat, "claim", [("plot", f64::from(plot).into())])
}

/// A field of a resource, as it is displayed.
#[track_caller]
fn field(game: &Game, resource: &str, name: &str) -> String {
    let code = format!("return require('tidemill').world:resource('{resource}').{name}");
    game.sim().inspect(&code).unwrap().to_string()
}

#[track_caller]
fn hash(game: &Game) -> u64 {
    game.sim().hash().unwrap()
}
