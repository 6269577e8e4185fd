//! Recording and playing back, through the file.

use std::path::Path;

use tidemill::play::{Game, Playback, Replay, Terms};
use tidemill::{Diagnostics, Options, Sim};

use super::{NIM, RACE, field, hash, players, start_with, take};
use crate::support::{TempMod, assert_mentions};

fn play_back(path: &Path, content: &TempMod) -> Result<Game, Diagnostics> {
    let replay = Replay::load(path)?;
    let mut game = replay.open(Sim::load(&Options { mods: content.options().mods, ..replay.options() })?)?;
    Playback::new(&replay).advance(&mut game, replay.last_tick())?;
    Ok(game)
}

fn recording(content: &TempMod, names: &str, path: &Path) -> Game {
    let mut game =
        start_with(&Options { seed: u64::MAX, ..content.options() }, Terms::default(), &players(names));
    game.record(Some(path), None).unwrap();
    game
}

#[test]
fn any_sequence_of_moves_undos_edits_and_endings_plays_back_alike() {
    let nim = TempMod::new(&NIM);
    let path = nim.root().join("a.replay");
    for seed in 0..30 {
        let (mut random, mut game) = (fastrand::Rng::with_seed(seed), recording(&nim, "human,random", &path));
        for _ in 0..random.u32(1..40) {
            // Some of these are refused, which must leave no trace.
            let _ = match random.u32(..16) {
                0 | 1 => game.undo(1),
                2 => game.resign(1),
                3 => game.abort(),
                4 => game.rewind(random.u64(..=game.sim().tick())),
                5 => game.debug("require('tidemill').world:resource('Pile').luck = math.random()").map(drop),
                6 => game.debug("require('tidemill').world:resource('Pile').luck = 9; error 'no'").map(drop),
                7 => game.mark_end(),
                8..12 => game.step().map(drop),
                _ => game.play(&[take(1, random.u32(1..5))]).map(drop),
            };
        }
        game.mark_end().unwrap();
        let again = play_back(&path, &nim).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!((hash(&again), again.ending()), (hash(&game), game.ending()), "seed {seed}");
        assert_eq!(Some(&Replay::load(&path).unwrap()), game.replay());
    }
}

#[test]
fn arguments_that_json_cannot_say_come_back_exactly() {
    let race = TempMod::new(&RACE);
    let path = race.root().join("a.replay");
    let mut game = recording(&race, "settler,settler", &path);
    game.play_out(Some(200)).unwrap();
    game.replay().unwrap().save(&path).unwrap();
    let note = field(&play_back(&path, &race).unwrap(), "Land", "note");
    assert_eq!(note, field(&game, "Land", "note"));
    assert_mentions(&note, &["-0", "inf", "\\xff", "null"]);
}

#[test]
fn a_file_that_is_cut_anywhere_plays_as_far_as_it_goes() {
    let nim = TempMod::new(&NIM);
    let path = nim.root().join("a.replay");
    let mut game = recording(&nim, "perfect,random", &path);
    game.play_out(Some(3)).unwrap();
    game.debug("-- süß").unwrap();
    game.mark_end().unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let (header, mut reached) = (bytes.iter().position(|&byte| byte == b'\n').unwrap(), 0);
    for length in 0..bytes.len() - 1 {
        std::fs::write(&path, &bytes[..length]).unwrap();
        match Replay::load(&path) {
            Err(error) => assert!(length < header, "{length}: {error}"),
            Ok(replay) => {
                assert!(replay.is_cut() && replay.last_tick() >= reached);
                if replay.last_tick() > std::mem::replace(&mut reached, replay.last_tick()) {
                    assert_eq!(play_back(&path, &nim).unwrap().sim().tick(), reached);
                }
            }
        }
    }
    assert_eq!(reached, 3);
}

/// The file must never be written again: it stands for those that users have.
#[test]
fn a_replay_of_format_1_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.replay");
    let game = play_back(&path, &TempMod::new(&NIM)).unwrap();
    assert_eq!(game.transcript().unwrap().unwrap(), "human v first: 1 1 3 1 (resignation)");
}
