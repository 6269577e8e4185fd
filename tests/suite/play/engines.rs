//! Engines in Lua and in Rust: when they think, their budgets, and how they forfeit.

use std::time::Duration;

use tidemill::play::{Budget, Command, Engine, EngineError, Game, Player, Step, Termination, Terms};
use tidemill::{Loss, Sim};

use super::{NIM, RACE, field, hash, players, start, start_with, take};
use crate::support::{PRELUDE, TempMod, assert_mentions};

type Answer = Result<Option<Command>, EngineError>;

struct Native(fn(&Sim, u32, &Budget<'_>) -> Answer);

impl Engine for Native {
    fn think(&mut self, sim: &Sim, seat: u32, budget: &Budget<'_>) -> Answer {
        self.0(sim, seat, budget)
    }
}

fn against_first(think: fn(&Sim, u32, &Budget<'_>) -> Answer, terms: Terms) -> Game {
    let players = [Player::rust("native", move || Native(think)), Player::new("first")];
    let mut game = start_with(&TempMod::new(&NIM).options(), terms, &players);
    game.play_out(None).unwrap();
    game
}

#[test]
fn first_plays_the_first_move_and_random_follows_the_seed() {
    let mut game = start(&NIM, "first,first");
    assert_eq!((game.play_out(None).unwrap(), game.sim().tick()), (Step::Over, 21));
    assert_eq!(game.result().unwrap().unwrap().winners, [1]);
    let mut takes = |seed| {
        game.start(seed, &players("random,random")).unwrap();
        game.play_out(None).unwrap();
        field(&game, "Pile", "takes")
    };
    let first = takes(1);
    assert!(takes(2) != first && takes(1) == first);
    assert_mentions(&first, &["1", "2", "3"]);
}

#[test]
fn a_game_does_not_depend_on_those_before_it_in_the_vm() {
    let (mut used, mut fresh) = (start(&NIM, "crasher,first"), start(&NIM, "counter,random,perfect"));
    for seed in (0..300).rev() {
        used.play_out(None).unwrap();
        used.start(seed, fresh.players()).unwrap();
    }
    used.play_out(None).unwrap();
    fresh.play_out(None).unwrap();
    assert_eq!(used.sim().capture().unwrap(), fresh.sim().capture().unwrap());
}

#[test]
fn memory_and_streams_are_saved_and_not_hashed() {
    let mut game = start(&NIM, "counter,random");
    let (mut resumed, mut by_hand) = (start(&NIM, ""), start(&NIM, ""));
    for _ in 0..4 {
        game.step().unwrap();
        by_hand.play(&[game.engine_move().unwrap().unwrap()]).unwrap();
    }
    assert_eq!(hash(&by_hand), hash(&game));
    let world = game.sim().capture().unwrap();
    assert!(resumed.load(&world, Loss::Refuse, &players("first,first,first")).is_err());
    assert_eq!(resumed.sim().tick(), 0);
    resumed.load(&world, Loss::Refuse, game.players()).unwrap();
    game.play_out(None).unwrap();
    resumed.play_out(None).unwrap();
    assert_eq!(hash(&resumed), hash(&game));
}

#[test]
fn real_time_engines_think_at_their_interval_and_see_the_seats_before_them() {
    let mut game = start(&RACE, "settler,settler");
    game.play_out(Some(14)).unwrap();
    assert_eq!(field(&game, "Land", "owners"), "[1, 2, 1, 2]");
    assert_mentions(&field(&game, "Land", "log"), &["command5", "command10"]);
}

#[test]
fn an_engine_that_errs_overruns_or_cheats_forfeits_and_leaves_the_world_whole() {
    let nim = TempMod::new(&NIM);
    let mut options = nim.options();
    options.limits.time = Some(Duration::from_millis(500));
    let mut game = start_with(&options, Terms::default(), &[]);
    for (engine, termination, words) in [
        ("crasher", Termination::EngineError, "out of ideas"),
        ("meddler", Termination::EngineError, "cannot be changed"),
        ("babbler", Termination::EngineError, "must return nil or a move"),
        ("spinner", Termination::EngineError, "time limit"),
        ("cheat", Termination::IllegalMove, "from 1 to 3"),
    ] {
        game.start(0, &players(&format!("first,{engine}"))).unwrap();
        assert_eq!(game.play_out(None).unwrap(), Step::Over);
        let (ending, result) = (game.ending(), game.result().unwrap().unwrap());
        assert_eq!((ending.termination, ending.seat, result.winners), (termination, Some(2), vec![1]));
        assert_mentions(&result.reason, &["seat 2", words]);
        assert_mentions(&ending.fault.unwrap().to_string(), &[words]);
        assert_eq!((game.sim().capture().unwrap().tick, field(&game, "Pile", "sticks")), (1, "20".into()));
    }
}

#[test]
fn an_engine_that_fills_the_memory_forfeits_and_the_next_game_is_played() {
    let nim = TempMod::new(&NIM);
    let mut options = nim.options();
    options.limits.memory = Some(8 << 20);
    let mut game = start_with(&options, Terms::default(), &players("hoarder,first"));
    game.play_out(None).unwrap();
    assert_mentions(&game.result().unwrap().unwrap().reason, &["seat 1", "memory limit"]);
    game.start(0, &players("first,first")).unwrap();
    assert_eq!((game.play_out(None).unwrap(), game.ending().fault), (Step::Over, None));
}

#[test]
fn a_real_time_forfeit_comes_at_the_end_of_its_tick() {
    let mut game = start(&RACE, "settler,squatter");
    assert_eq!((game.play_out(None).unwrap(), game.sim().tick()), (Step::Over, 7));
    assert_mentions(&game.result().unwrap().unwrap().reason, &["seat 2", "that plot is not the next"]);
}

#[test]
fn a_rust_engine_plays_and_forfeits_as_a_lua_one_does() {
    let last_move = |sim: &Sim, seat, budget: &Budget<'_>| {
        assert!(budget.is_exhausted(10_000) && !budget.is_exhausted(9_999));
        Ok(sim.moves(seat)?.pop())
    };
    let game = against_first(last_move, Terms::default());
    assert_mentions(&field(&game, "Pile", "takes"), &["[3, 1, 3, 1"]);
    assert_eq!(game.ending().termination, Termination::Normal);
    for (game, words) in [
        (against_first(|_, _, _| Err("no book".into()), Terms::default()), "engine error: no book"),
        (against_first(|_, _, _| panic!("on purpose"), Terms::default()), "panicked"),
        (against_first(|_, _, _| Ok(Some(take(1, 7))), Terms::default()), "illegal command"),
    ] {
        assert_mentions(&game.result().unwrap().unwrap().reason, &["seat 1", words]);
    }
}

#[test]
fn the_budget_is_nodes_and_under_a_clock_time() {
    let nim = TempMod::new(&NIM);
    let think = |terms| {
        let mut game = start_with(&nim.options(), terms, &players("searcher,first"));
        assert_eq!(game.step().unwrap(), Step::Ticked);
        game
    };
    for (nodes, searched) in [(None, 10_000), (Some(77), 77)] {
        let game = think(Terms { nodes, ..Terms::default() });
        assert_eq!((game.meter().depth(), game.meter().nodes()), (7, searched));
    }
    let left = think(Terms { clock: "6".parse().ok(), ..Terms::default() }).clocks().unwrap().left();
    assert!(left[0] <= Duration::from_millis(5800) && left[1] == Duration::from_secs(6), "{left:?}");
}

#[test]
fn an_engine_that_ignores_its_clock_loses_on_time() {
    let dawdle = |_: &Sim, _, _: &Budget<'_>| {
        std::thread::sleep(Duration::from_millis(30));
        Ok(Some(take(1, 1)))
    };
    let game = against_first(dawdle, Terms { clock: "0.02+5".parse().ok(), ..Terms::default() });
    assert_eq!((game.ending().termination, game.sim().tick()), (Termination::TimeForfeit, 0));
}

#[test]
fn a_game_that_cannot_go_on_or_never_ends_is_an_error() {
    assert_mentions(
        &start(&NIM, "first,mute").play_out(None).unwrap_err().to_string(),
        &["stalled", "seat 2"],
    );
    for (turn, words) in [("nil", "nobody's turn"), ("1", "has not ended")] {
        let script = format!(
            "{PRELUDE}tm.command('wait', {{}})
            tm.game {{ turn = function() return {turn} end, moves = function() return {{ {{ command = 'wait' }} }} end }}"
        );
        let mut game = start(&[("scripts/a.lua", &script)], if turn == "1" { "none" } else { "first" });
        assert_mentions(&game.play_out(None).unwrap_err().to_string(), &[words]);
    }
}
