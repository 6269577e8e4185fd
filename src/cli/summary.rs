//! What is said about a game when a run or a replay ends.

use std::time::Duration;

use serde_json::json;
use tidemill::Diagnostics;
use tidemill::play::{Game, GameResult, Seat};
use tidemill::schema::Escape;

use super::console::{counted, say};

/// The text board, if the game has one.
pub fn board(game: &Game, seat: Option<Seat>) -> Result<(), Diagnostics> {
    game.sim().text(seat)?.iter().for_each(|text| say(text.trim_end()));
    Ok(())
}

/// As in `seat 2 (random)`.
pub fn seat_name(game: &Game, seat: Seat) -> String {
    match game.player(seat).filter(|player| player.name != "none") {
        Some(player) => format!("seat {seat} ({})", player.name.escaped()),
        None => format!("seat {seat}"),
    }
}

/// As in `seat 2 (random) wins: checkmate; scores 0, 1`.
pub fn verdict(game: &Game, result: &GameResult) -> String {
    let winners: Vec<_> = result.winners.iter().map(|&seat| seat_name(game, seat)).collect();
    let mut line = match winners.as_slice() {
        [] => "no winner".to_owned(),
        [winner] => format!("{winner} wins"),
        _ => format!("{} win", winners.join(" and ")),
    };
    if !result.reason.is_empty() {
        line = format!("{line}: {}", result.reason);
    }
    if !result.scores.is_empty() {
        line = format!(
            "{line}; scores {}",
            result.scores.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")
        );
    }
    line
}

/// The board, and the result if there is one.
pub fn position(game: &Game) -> Result<(), Diagnostics> {
    board(game, None)?;
    game.result()?.iter().for_each(|result| say(verdict(game, result)));
    Ok(())
}

/// The last line of a run.
pub fn closing_line(game: &Game, ticking: Duration, as_json: bool) -> Result<String, Diagnostics> {
    let sim = game.sim();
    let (tick, entities, hash) = (sim.tick(), sim.entity_count(), format!("{:016x}", sim.hash()?));
    Ok(if as_json {
        let (seconds, result) = (ticking.as_secs_f64(), game.result()?);
        json!({ "tick": tick, "entities": entities, "hash": hash, "seconds": seconds, "result": result })
            .to_string()
    } else {
        let entities = counted(entities, "entity", "entities");
        format!("tick {tick}: {entities}, hash {hash}, {ticking:.1?} spent ticking")
    })
}
