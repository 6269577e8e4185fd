//! What the page shows around the picture.

use serde_json::{Value as Json, json};
use tidemill::play::{PlayerState, PlayerStatus, Speed, Standing};

use super::lineup::COLORS;
use super::table::Table;

/// It never waits for the game.
pub fn status(table: &Table) -> Json {
    let status = table.room.status();
    let player = |seat: &PlayerStatus| {
        json!({
            "isThinking": seat.state == PlayerState::Thinking,
            "seconds": seat.time_left.map(|left| left.as_secs_f64()),
            "depth": seat.depth,
            "nodes": seat.nodes,
        })
    };
    json!({
        "game": table.id.to_string(),
        "changes": table.changes(),
        "reloads": table.reloads(),
        "state": format!("{:?}", status.state).to_lowercase(),
        "tick": status.tick,
        "turn": if let Standing::Turn(seat) = status.standing { Some(seat) } else { None },
        "speed": if let Speed::Times(times) = status.speed { times.to_string() } else { "max".into() },
        "players": status.players.iter().map(player).collect::<Json>(),
        "result": status.result,
        "problem": status.problem.map(|problem| problem.to_string()),
    })
}

/// What changes only with a new game or a reload.
pub fn about(table: &Table) -> anyhow::Result<Json> {
    let mut about = table.room.read(|game| {
        let (mods, rules) = (game.sim().mods(), game.rules());
        let scenarios = game.sim().catalog().scenarios.iter().map(|scenario| scenario.name.as_str());
        json!({
            "name": mods.mods[mods.main].name,
            "tickRate": mods.tick_rate,
            "settings": mods.settings,
            "scenarios": scenarios.collect::<Json>(),
            "minSeats": rules.min_seats,
            "maxSeats": rules.max_seats,
            "isTurnBased": rules.is_turn_based,
            "hasCommands": !rules.commands.is_empty(),
            "engines": rules.engines.keys().map(String::as_str).collect::<Json>(),
            "colors": COLORS,
        })
    })?;
    about["lineup"] = serde_json::to_value(&table.lineup)?;
    Ok(about)
}
