//! The bundled games `chess` and `tiles`, played as the playroom plays them.

mod chess;
mod tiles;

use tidemill::play::{Command, Game, Player, Series, Standing, Termination, Terms};
use tidemill::{Loss, Options, Sim, Value};

fn load(name: &str, settings: &[(&str, &str)], terms: Terms) -> Game {
    let settings = settings.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Game::new(Sim::load(&Options { settings, ..Options::new(name) }).unwrap(), terms).unwrap()
}

/// Sends a command for the seat on move, and returns the reason if it is refused.
fn send<const N: usize>(game: &mut Game, name: &str, args: [(&str, Value); N]) -> Option<String> {
    let Standing::Turn(seat) = game.standing() else { panic!("nobody is on move") };
    game.play(&[Command::new(seat, name, args)]).unwrap().pop().map(|refusal| refusal.reason)
}

/// An engine's percentage over 100 games against `random`, with seats swapped.
fn score_against_random(name: &str, engine: &str, terms: Terms) -> f64 {
    let series = Series { players: vec![Player::new(engine), Player::new("random")], seed: 0, games: 100 };
    let (mut game, mut tallies) = (load(name, &[], terms), Vec::new());
    for round in 0..series.games {
        game.start(series.seed_of(round), &series.lineup(round)).unwrap();
        game.play_out(None).unwrap();
        assert_eq!(game.ending().termination, Termination::Normal);
        series.count(round, &game.result().unwrap().unwrap(), &mut tallies);
    }
    tallies[0].wins as f64 + tallies[0].draws as f64 / 2.0
}

/// The second VM has other things in its scratch tables, and checks the invariants at every tick.
#[test]
fn a_game_goes_on_from_a_snapshot_as_it_would_have() {
    for (name, engines) in [("chess", &["random", "search"][..]), ("tiles", &["greedy", "random", "random"])]
    {
        let players: Vec<_> = engines.iter().map(|&engine| Player::new(engine)).collect();
        let terms = Terms { nodes: Some(100), ..Terms::default() };
        let strict = Sim::load(&Options { strict: true, ..Options::new(name) }).unwrap();
        let (mut whole, mut resumed) = (load(name, &[], terms), Game::new(strict, terms).unwrap());
        for (seed, game) in [(1, &mut whole), (2, &mut resumed)] {
            game.start(seed, &players).unwrap();
            game.play_out(Some(15)).unwrap();
        }
        resumed.load(&whole.sim().capture().unwrap(), Loss::Refuse, &players).unwrap();
        for game in [&mut whole, &mut resumed] {
            game.play_out(None).unwrap();
            game.sim().check_hidden_state().unwrap();
        }
        assert_eq!(whole.sim().hash().unwrap(), resumed.sim().hash().unwrap(), "{name}");
    }
}
