//! The calls that the page makes.

use anyhow::{anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tidemill::play::{Command, Game, GameState, Replay, Seat};
use tidemill::{Diagnostics, Value, Viewer};

use super::lineup::Lineup;
use super::table::Table;
use super::{Server, inspector, status};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Call {
    Status,
    About,
    Frame { viewer: Window },
    Search { text: String },
    Entity { id: u64 },
    Pick { x: f64, y: f64, radius: f64 },
    Timing,
    Start,
    Pause,
    Step,
    Speed { speed: String },
    Command { seat: Seat, name: String, args: Value, viewer: Window },
    Undo { seat: Seat },
    Resign { seat: Seat },
    Rewind { tick: u64 },
    Edit { id: u64, component: String, field: String, value: Value },
    NewGame { lineup: Lineup },
}

/// The page's part of a [`Viewer`].
#[derive(Deserialize)]
pub struct Window {
    seat: Option<Seat>,
    ui: Value,
    visible: [f64; 4],
    scale: f64,
}

/// What is taken on the playroom's thread. It becomes JSON on another.
struct Frame {
    picture: Result<Value, Diagnostics>,
    tick: u64,
    first_tick: u64,
    entities: usize,
    can_undo: bool,
}

pub fn answer(server: &Server, call: Call) -> anyhow::Result<Json> {
    let table = server.table();
    let room = &table.room;
    match call {
        Call::Status => return Ok(status::status(&table)),
        Call::About => return status::about(&table),
        Call::Frame { viewer } => {
            let viewer = viewer.on(&table)?;
            let frame = table.frames.look(room, move |game| Frame::take(game, &viewer))?;
            return Ok(frame.into_json(Frame::into_json));
        }
        Call::Search { text } => return inspector::search(&table, text),
        Call::Entity { id } => return inspector::entity(&table, id),
        Call::Pick { x, y, radius } => {
            return Ok(json!(room.read(move |game| game.sim().entity_near(x, y, radius))??));
        }
        Call::Timing => return inspector::timing(&table),
        Call::Command { seat, name, args, viewer } => {
            return play(&table, Command { seat, name, args }, viewer.on(&table)?);
        }
        Call::Start => room.start(),
        Call::Pause => room.pause(),
        Call::Step => room.step()?,
        Call::Speed { speed } => room.set_speed(speed.parse().map_err(|why| anyhow!("{why}"))?),
        Call::Undo { seat } => room.undo(seat)?,
        Call::Resign { seat } => room.resign(seat)?,
        Call::Rewind { tick } => {
            // Playing the recording again writes the history anew.
            table.probes.forget_history();
            room.rewind(tick)?;
        }
        Call::Edit { id, component, field, value } => {
            let entity = inspector::entity_id(id)?;
            room.debug(&room.read(move |game| game.sim().assignment(entity, &component, &field, &value))??)?;
        }
        Call::NewGame { lineup } => server.replace(lineup, None)?,
    }
    table.note_change();
    Ok(Json::Null)
}

/// The answer holds the next frame, since an engine may now think for seconds.
fn play(table: &Table, command: Command, viewer: Viewer) -> anyhow::Result<Json> {
    if table.room.status().state == GameState::Initialized {
        table.room.start();
    }
    Ok(match table.room.command_and_read(command, move |game| Frame::take(game, &viewer))? {
        Ok(frame) => json!({ "frame": frame.into_json() }),
        Err(reason) => json!({ "refusal": reason }),
    })
}

impl Window {
    fn on(self, table: &Table) -> anyhow::Result<Viewer> {
        let (Self { seat, ui, visible, scale }, seats) = (self, &table.lineup.seats);
        ensure!(scale > 0.0, "the scale must be above 0");
        Ok(Viewer {
            seat: seat.filter(|seat| (1..=seats.len()).contains(&(*seat as usize))),
            players: seats.iter().map(|seat| (seat.name.clone(), seat.color.clone())).collect(),
            ui,
            visible,
            scale,
        })
    }
}

impl Frame {
    fn take(game: &Game, viewer: &Viewer) -> Self {
        Self {
            picture: game.sim().picture(viewer),
            tick: game.sim().tick(),
            first_tick: game.replay().map_or(0, Replay::first_tick),
            entities: game.sim().entity_count(),
            can_undo: viewer.seat.is_some_and(|seat| game.can_undo(seat)),
        }
    }

    fn into_json(self) -> Json {
        let mut frame = json!({
            "tick": self.tick,
            "firstTick": self.first_tick,
            "entities": self.entities,
            "canUndo": self.can_undo,
        });
        match self.picture {
            Ok(picture) => frame["picture"] = json!(picture),
            Err(errors) => frame["problem"] = errors.to_string().into(),
        }
        frame
    }
}
