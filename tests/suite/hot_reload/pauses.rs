//! Errors during play.

use std::num::NonZeroU64;
use std::sync::mpsc::channel;

use tidemill::play::{Command, Game, Player, Terms};

use super::*;
use crate::support::assert_mentions;

/// Rolls dice, spawns and prints, and does `accident` halfway through tick 50.
fn diary(accident: &str) -> String {
    format!(
        "tm.resource('Diary', {{ state = {{ rolls = tm.list(tm.int()) }} }})
         tm.system('write', {{ pre = function()
           local rolls = world:resource('Diary').rolls
           rolls[#rolls + 1] = math.random(6)
           world:spawn()
           if world:tick() == 50 then {accident} end
           print(world:tick())
         end }})"
    )
}

fn hash_without_accident(ticks: u64) -> u64 {
    let mut sim = TempMod::of("", &diary("")).start();
    drop(sim.set_output(|_| {}));
    sim.step(ticks).unwrap();
    sim.hash().unwrap()
}

#[test]
fn an_error_pauses_at_the_last_good_tick_and_play_goes_on_once_it_is_mended() {
    let mut watched = Watched::new(TempMod::of("", &diary("error('ink spilt')")));
    let (sender, printed) = channel();
    drop(watched.sim.set_output(move |line| sender.send(line.parse::<u64>().unwrap()).unwrap()));
    assert_mentions(&watched.step(100).unwrap(), &["ink spilt", "main.lua:6"]);
    assert_eq!(watched.sim.hash().unwrap(), hash_without_accident(49));

    watched.write_main("syntax error");
    watched.refuses();
    assert!(watched.hot.is_paused());
    watched.write_main(&diary("error('still wet')"));
    watched.reloads();
    assert_mentions(&watched.step(100).unwrap(), &["still wet"]);

    watched.write_main(&diary(""));
    watched.reloads();
    assert!(!watched.hot.is_paused());
    assert_eq!(watched.step(11), None);
    assert_eq!(watched.sim.hash().unwrap(), hash_without_accident(60));
    assert_eq!(Vec::from_iter(printed.try_iter()), Vec::from_iter(1..=60));
}

#[test]
fn bad_data_that_shows_later_is_traced_to_its_tick() {
    let mut watched = Watched::new(TempMod::of("", &diary("rolls[1] = 'blot'")));
    drop(watched.sim.set_output(|_| {}));
    watched.sim.step(90).unwrap();
    watched.write_main(&diary(""));
    let notices = watched.notices_within(PATIENCE);
    let [Notice::Paused(errors), Notice::Reloaded { .. }] = &notices[..] else { panic!("{notices:?}") };
    assert_mentions(&errors.to_string(), &["Diary.rolls[1]"]);
    assert_eq!(watched.sim.hash().unwrap(), hash_without_accident(49));
}

#[test]
fn a_script_that_runs_away_pauses_too() {
    let hoard = |list| format!("local t = {list}; for i = 1, 1e9 do t[i] = {{}} end");
    for accident in ["while true do end", &hoard("{}"), &hoard("rolls")] {
        let game = TempMod::of("", &diary(accident));
        let mut options = game.options();
        options.limits = tidemill::Limits { time: Some(Duration::from_secs(1)), memory: Some(32 << 20) };
        let mut sim = Sim::new(&options).unwrap();
        drop(sim.set_output(|_| {}));
        let mut watched = Watched { hot: HotReload::new(&sim).unwrap(), game, sim };
        assert_mentions(&watched.step(100).unwrap(), &["limit"]);
        assert_eq!(watched.sim.hash().unwrap(), hash_without_accident(49));
    }
}

#[test]
fn a_pause_keeps_the_commands_that_real_time_engines_gave_before_it() {
    let game = TempMod::of(
        "",
        "tm.resource('Purse', { state = { coins = 0 } })
         tm.command('earn', { args = { coins = tm.int() }, apply = function(_, args)
           world:resource('Purse').coins = world:resource('Purse').coins * 2 + args.coins
         end })
         tm.engine('miser', { interval = 3, think = function()
           return { command = 'earn', args = { coins = world:tick() } }
         end })
         tm.system('fail', { pre = function() assert(world:tick() < 21) end })",
    );
    let start = || {
        let mut played = Game::new(Sim::load(&game.options()).unwrap(), Terms::default()).unwrap();
        played.start(0, &[Player::new("miser")]).unwrap();
        played
    };
    let (mut watched, mut plain) = (start(), start());
    let mut hot = HotReload::new(watched.sim()).unwrap();
    while !hot.is_paused() {
        let outcome = watched.step().map(drop);
        watched.guard(&mut hot, outcome).unwrap();
    }
    plain.play_out(Some(20)).unwrap();
    assert_eq!((watched.sim().tick(), watched.sim().hash()), (20, plain.sim().hash()));
}

#[test]
fn a_recording_follows_a_pause_that_a_reload_brings_to_light() {
    let script = |accident| format!("{PRELUDE}{} tm.command('wait', {{}})", diary(accident));
    let game = TempMod::new(&[("scripts/main.lua", &script("rolls[1] = 'blot'"))]);
    let mut played = Game::new(Sim::load(&game.options()).unwrap(), Terms::default()).unwrap();
    drop(played.set_output(|_| {}));
    played.start(0, &[]).unwrap();
    played.record(None, NonZeroU64::new(1000)).unwrap();
    let mut hot = HotReload::new(played.sim()).unwrap();
    played.play_out(Some(60)).unwrap();
    assert_eq!(played.play(&[Command::new(1, "wait", [])]).unwrap(), []);
    game.write("scripts/main.lua", script(""));
    let started = Instant::now();
    while played.poll_files(&mut hot).unwrap().is_empty() && started.elapsed() < PATIENCE {
        sleep(Duration::from_millis(2));
    }
    assert_eq!((played.sim().tick(), played.replay().unwrap().last_tick()), (49, 0));
}
