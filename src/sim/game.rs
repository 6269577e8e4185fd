//! The game that the scripts declare: its rules, what can be asked of it, and ticks with commands in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sim;
use crate::content::Diagnostics;
use crate::schema::Value;
use crate::script::{Meter, text_of};
use crate::snapshot::Snapshot;

/// Declared in `runtime/games/game.lua`.
const GAME_RESOURCE: &str = "tm.Game";
/// What `runtime/games/playing.lua` gives in place of the seat to move.
const CODE_OVER: f64 = -2.0;
const CODE_NOBODY: f64 = -1.0;

/// Counted from 1.
pub type Seat = u32;

/// What a player asks for: the only way for one to change the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub seat: Seat,
    pub name: String,
    /// A record, or `Nil`.
    pub args: Value,
}

/// What `tm.game`, `tm.command` and `tm.engine` declared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub min_seats: u32,
    pub max_seats: u32,
    pub is_turn_based: bool,
    pub lists_moves: bool,
    pub has_transcript: bool,
    /// Each engine that can play this game, with its interval in ticks.
    pub engines: BTreeMap<String, u64>,
    /// Each command, with the names of its arguments.
    pub commands: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Turn(Seat),
    /// A real-time game, or nobody's turn.
    Open,
    Over,
}

/// What was given to `world:finish`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    pub winners: Vec<Seat>,
    /// By seat.
    #[serde(with = "crate::schema::json_numbers")]
    pub scores: Vec<f64>,
    pub reason: String,
}

/// A command was accepted, or refused with this reason.
pub(crate) type Verdict<T = ()> = Result<T, String>;

impl Rules {
    /// They come with the kernel, for any game that lists its moves.
    pub(crate) const BUILT_IN_ENGINES: [&str; 2] = ["first", "random"];

    /// The first by name of the engines that the mods declare.
    pub fn own_engine(&self) -> Option<&str> {
        self.engines.keys().map(String::as_str).find(|name| !Self::BUILT_IN_ENGINES.contains(name))
    }
}

impl Command {
    pub fn new<'a>(seat: Seat, name: &str, args: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self { seat, name: name.into(), args: Value::record(args) }
    }

    fn from_move(seat: Seat, found: &Value) -> Self {
        let name = text_of(found.field("command")).unwrap_or_default();
        Self { seat, name, args: found.field("args").clone() }
    }
}

impl From<&Value> for Standing {
    fn from(code: &Value) -> Self {
        match code.as_number().unwrap_or_default() {
            CODE_OVER => Self::Over,
            CODE_NOBODY => Self::Open,
            seat => Self::Turn(seat as Seat),
        }
    }
}

impl Snapshot {
    /// How many seats the game in it has.
    pub fn seats(&self) -> u32 {
        let seats = || {
            let game =
                self.tables.iter().find(|table| &*table.name == GAME_RESOURCE && table.is_resource())?;
            let column = game.fields.iter().position(|field| &*field.name == "seats")?;
            Some(whole(&game.value(column, 0)) as u32)
        };
        seats().unwrap_or(1)
    }
}

fn whole(number: &Value) -> u64 {
    number.as_number().unwrap_or_default() as u64
}

/// None of these changes the world.
impl Sim {
    pub fn rules(&self) -> Result<Rules, Diagnostics> {
        let rules = self.vm.call("rules", ())?;
        let has = |function| !rules.field(function).is_nil();
        let name = |key: &Value| text_of(key).unwrap_or_default();
        let engines = rules.field("engines").entries().map(|(key, interval)| (name(key), whole(interval)));
        let commands = rules.field("commands").entries();
        Ok(Rules {
            min_seats: whole(rules.field("min_seats")) as u32,
            max_seats: whole(rules.field("max_seats")) as u32,
            is_turn_based: has("turn"),
            lists_moves: has("moves"),
            has_transcript: has("transcript"),
            engines: engines
                .filter(|(name, _)| has("moves") || !Rules::BUILT_IN_ENGINES.contains(&name.as_str()))
                .collect(),
            commands: commands
                .map(|(key, args)| (name(key), args.items().iter().map(name).collect()))
                .collect(),
        })
    }

    /// Whether an error has left the world halfway through a tick.
    pub fn is_torn(&self) -> bool {
        self.is_torn
    }

    pub fn seats(&self) -> Result<u32, Diagnostics> {
        Ok(whole(&self.vm.call("seats", ())?) as u32)
    }

    pub fn phase(&self) -> Result<Option<String>, Diagnostics> {
        Ok(text_of(&self.vm.call("phase", ())?))
    }

    pub fn standing(&self) -> Result<Standing, Diagnostics> {
        Ok((&self.vm.call("standing", ())?).into())
    }

    pub fn result(&self) -> Result<Option<GameResult>, Diagnostics> {
        let result = self.vm.call("result", ())?;
        Ok(result.is_table().then(|| GameResult {
            winners: result.field("winners").items().iter().map(|seat| whole(seat) as Seat).collect(),
            scores: result.field("scores").items().iter().filter_map(Value::as_number).collect(),
            reason: text_of(result.field("reason")).unwrap_or_default(),
        }))
    }

    /// What the seat may play now. It fails unless the game lists its moves.
    pub fn moves(&self, seat: Seat) -> Result<Vec<Command>, Diagnostics> {
        Ok(self.vm.call("moves", seat)?.items().iter().map(|found| Command::from_move(seat, found)).collect())
    }

    /// The text board, if the game draws one, as `seat` may see it or else as an onlooker may.
    pub fn text(&self, seat: Option<Seat>) -> Result<Option<String>, Diagnostics> {
        Ok(text_of(&self.vm.call("write", ("text", seat))?))
    }

    /// Runs Lua that may only read, as an engine would, and returns its first result.
    pub fn inspect(&self, code: &str) -> Result<Value, Diagnostics> {
        self.vm.call("inspect", code)
    }

    pub(crate) fn transcript(&self, info: &Value) -> Result<Option<String>, Diagnostics> {
        Ok(text_of(&self.vm.call("write", ("transcript", info))?))
    }

    /// What the game's `parse` makes of a line, if it has anything to say.
    pub(crate) fn parse(&self, seat: Seat, line: &str) -> Result<Option<Verdict<Command>>, Diagnostics> {
        let found = self.vm.call("parse", (seat, line))?;
        Ok(if found.is_table() {
            Some(Ok(Command::from_move(seat, &found)))
        } else {
            text_of(&found).map(Err)
        })
    }

    /// Whether the engine found a move, which the VM then holds. An error leaves the world whole.
    pub(crate) fn think(
        &self,
        engine: &str,
        seat: Seat,
        nodes: f64,
        meter: &Arc<Meter>,
    ) -> Result<bool, Diagnostics> {
        self.vm.attach(meter);
        let answer = self.vm.call("think", (engine, seat, nodes));
        Ok(answer.inspect_err(|_| self.vm.forget_engine(seat))? == Value::Bool(true))
    }

    pub(crate) fn held_move(&self, seat: Seat) -> Result<Command, Diagnostics> {
        Ok(Command::from_move(seat, &self.vm.call("held_move", ())?))
    }
}

/// A tick is one of the `_tick` calls that return a standing, or else `begin_tick`, commands, and then
/// `finish_tick` or `cancel_tick`.
impl Sim {
    pub(crate) fn idle_tick(&mut self) -> Result<Standing, Diagnostics> {
        Ok((&self.advance("idle_tick", ())?).into())
    }

    /// No tick passes if the held move is refused.
    pub(crate) fn held_tick(&mut self, seat: Seat) -> Result<Verdict<Standing>, Diagnostics> {
        let outcome = self.advance("held_tick", seat)?;
        Ok(text_of(&outcome).map_or_else(|| Ok((&outcome).into()), Err))
    }

    pub(crate) fn begin_tick(&mut self) -> Result<(), Diagnostics> {
        self.advance("begin_tick", ()).map(drop)
    }

    /// Without a command, the held move is applied.
    pub(crate) fn apply(&mut self, seat: Seat, command: Option<&Command>) -> Result<Verdict, Diagnostics> {
        let (name, args) = command.map(|command| (command.name.as_str(), &command.args)).unzip();
        Ok(text_of(&self.advance("apply", (seat, name, args))?).map_or(Ok(()), Err))
    }

    pub(crate) fn cancel_tick(&mut self) -> Result<(), Diagnostics> {
        self.advance("cancel_tick", ()).map(drop)
    }

    pub(crate) fn finish_tick(&mut self) -> Result<Standing, Diagnostics> {
        Ok((&self.advance("finish_tick", ())?).into())
    }

    /// Ends the game as a win for all other seats.
    pub(crate) fn forfeit(&mut self, loser: Seat, reason: &str) -> Result<(), Diagnostics> {
        self.advance("forfeit", (loser, reason)).map(drop)
    }

    pub(crate) fn abort(&mut self) -> Result<(), Diagnostics> {
        self.advance("abort", ()).map(drop)
    }
}
