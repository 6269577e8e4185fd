//! The tile game against the corpus: derived segments, worked positions, refusals and whole games.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tidemill::play::{Game, Terms};
use tidemill::{Options, Sim, Value};

use super::{load, score_against_random, send};
use crate::support::corpus;

type Names = BTreeSet<String>;

#[derive(Deserialize)]
struct Kind {
    kind: String,
    count: u32,
    emblem: bool,
    distinct_rotations: u32,
    segments: Vec<Segment>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default)]
struct Segment {
    r#type: String,
    zones: Names,
    edges: Names,
    halves: Names,
    /// The corpus names a field's cities by index, and the mod by their zones.
    borders: Vec<usize>,
    cities: BTreeSet<Names>,
    spots: Names,
}

/// Kind, x, y, rotation, and the meeple's zone.
type Turn = (String, f64, f64, f64, Option<String>);

#[derive(Deserialize)]
struct Scored {
    moves: Vec<Turn>,
    play: Vec<f64>,
    supply: Vec<f64>,
    r#final: Vec<f64>,
}

#[derive(Deserialize)]
struct Rejection {
    moves: Vec<Turn>,
    refused: String,
}

fn read_list<T: DeserializeOwned>(file: &str, key: &str) -> Vec<T> {
    let document: serde_yaml::Value = serde_yaml::from_slice(&std::fs::read(corpus(file)).unwrap()).unwrap();
    serde_yaml::from_value(document[key].clone()).unwrap()
}

/// The segments without their order and their spots, which are a matter of taste.
fn comparable(kind: &Kind) -> BTreeSet<Segment> {
    let plain = |segment: &Segment| {
        assert!(segment.spots.is_subset(&segment.zones));
        let bordered = segment.borders.iter().map(|&city| kind.segments[city].zones.clone());
        let cities = bordered.chain(segment.cities.clone()).collect();
        Segment { cities, borders: Vec::new(), spots: Names::new(), ..segment.clone() }
    };
    kind.segments.iter().map(plain).collect()
}

fn deal(turns: &[Turn]) -> Game {
    let deck: String = turns.iter().map(|turn| turn.0.as_str()).collect();
    let mut game = load("tiles", &[("deck", &deck)], Terms::default());
    game.start(0, &[]).unwrap();
    game
}

/// Returns the part of the turn that was refused, and the reason.
fn play(game: &mut Game, (_, x, y, rotation, zone): &Turn) -> Result<(), (&'static str, String)> {
    let cell = [("x", (*x).into()), ("y", (*y).into()), ("rotation", (*rotation).into())];
    if let Some(reason) = send(game, "place_tile", cell) {
        return Err(("tile", reason));
    }
    let refusal = match zone {
        Some(zone) => send(game, "place_meeple", [("zone", zone.as_str().into())]),
        None => send(game, "skip", []),
    };
    refusal.map_or(Ok(()), |reason| Err(("meeple", reason)))
}

fn by_seat(game: &Game, expression: &str) -> Vec<f64> {
    let value = |seat| {
        let code = format!("local player = require('tiles.players').at({seat}) return {expression}");
        game.sim().inspect(&code).as_ref().map(Value::as_number).unwrap().unwrap()
    };
    vec![value(1), value(2)]
}

fn check_scores(case: &Scored) {
    let mut game = deal(&case.moves);
    case.moves.iter().for_each(|turn| play(&mut game, turn).unwrap());
    let result = game.result().unwrap().unwrap();
    let found =
        (&by_seat(&game, "player.score - player.endgame"), &by_seat(&game, "player.free"), &result.scores);
    assert_eq!(found, (&case.play, &case.supply, &case.r#final), "after {:?}", case.moves);
    let best = case.r#final[0].max(case.r#final[1]);
    let winners: Vec<_> = (1..=2).filter(|&seat| case.r#final[seat as usize - 1] == best).collect();
    assert_eq!(result.winners, winners);
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn every_kind_derives_the_published_segments() {
    let mut sim = Sim::new(&Options::new("tiles")).unwrap();
    let kinds: Vec<Kind> = read_list("tiles/tiles.yaml", "tiles");
    assert_eq!(kinds.len(), 24);
    for expected in kinds {
        let code = format!("return (function() {} end)()('{}')", include_str!("segments.lua"), expected.kind);
        let found: Kind = serde_json::from_value(serde_json::json!(sim.eval(&code).unwrap())).unwrap();
        let facts = |kind: &Kind| (kind.count, kind.emblem, kind.distinct_rotations, comparable(kind));
        assert_eq!(facts(&found), facts(&expected), "kind {}", expected.kind);
    }
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn worked_positions_score_as_published() {
    let positions: Vec<Scored> = read_list("tiles/positions.yaml", "positions");
    assert_eq!(positions.len(), 14);
    positions.iter().for_each(check_scores);
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn illegal_tiles_and_meeples_are_refused() {
    let rejections: Vec<Rejection> = read_list("tiles/positions.yaml", "rejections");
    assert_eq!(rejections.len(), 5);
    for Rejection { moves, refused } in rejections {
        let (mut game, (last, legal)) = (deal(&moves), moves.split_last().unwrap());
        legal.iter().for_each(|turn| play(&mut game, turn).unwrap());
        assert_eq!(play(&mut game, last).unwrap_err().0, refused, "after {moves:?}");
    }
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn whole_games_score_as_an_independent_scorer_has_it() {
    let games = std::fs::read_to_string(corpus("tiles/games.jsonl")).unwrap();
    assert_eq!(games.lines().count(), 150);
    games.lines().for_each(|line| check_scores(&serde_json::from_str(line).unwrap()));
}

/// So small a budget shows it only some of its moves, and keeps the test quick.
#[test]
fn greedy_beats_random() {
    let score = score_against_random("tiles", "greedy", Terms { nodes: Some(16), ..Terms::default() });
    assert!(score >= 90.0, "{score}%");
}
