//! Commands that are read from a file, and given to a game as they fall due.

use std::collections::VecDeque;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::unique_keys::UniqueKeys;
use super::{Command, Game, Player, Seat, Standing, Step, json_lines};
use crate::content::{Diagnostic, Diagnostics, Place};
use crate::schema::{Escape, Value};

const FORM: &str =
    r#"each line is like {"seat": 1, "command": "name", "args": {"x": 3}}, with an optional "tick""#;
/// How long a command without a tick waits for its turn to come.
const PATIENCE: u64 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    seat: Whole<Seat>,
    command: String,
    args: Option<Args>,
    tick: Option<Whole<u64>>,
}

/// Data frames and some encoders write 2 as `2.0`.
#[derive(Deserialize)]
#[serde(try_from = "Json", bound = "T: TryFrom<u64>")]
struct Whole<T>(T);

impl<T: TryFrom<u64>> TryFrom<Json> for Whole<T> {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let exact = json.as_f64().filter(|&number| number as u64 as f64 == number);
        let whole = json.as_u64().or(exact.map(|number| number as u64)).and_then(|n| n.try_into().ok());
        whole.map(Self).ok_or_else(|| {
            format!("expected a seat's or a tick's number, found {}", Value::from(&json).describe())
        })
    }
}

/// Lua's JSON encoders write an empty table as `[]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`args` must be an object")]
enum Args {
    Fields(Map<String, Json>),
    Empty([(); 0]),
}

struct Pending {
    tick: Option<u64>,
    command: Command,
    place: Place,
}

/// A command with a tick is applied in that tick. One without has the next tick in which a seat may move.
pub struct CommandFile {
    pending: VecDeque<Pending>,
    waited: u64,
}

impl CommandFile {
    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        let file = json_lines::decode(path, &json_lines::read_bytes(path)?)?;
        let read = |place| {
            let Line { seat: Whole(seat), command, args, tick } = json_lines::parse(&place)
                .map_err(|e| if e.help.is_some() { e } else { e.help(FORM.to_owned()) })?;
            json_lines::parse::<UniqueKeys>(&place)?;
            let args = if let Some(Args::Fields(fields)) = args { fields } else { Map::new() };
            let command = Command { seat, name: command, args: Value::from(&Json::Object(args)) };
            // No command is applied before the first tick.
            Ok(Pending { tick: tick.map(|Whole(tick)| tick.max(1)), command, place })
        };
        let mut pending = json_lines::lines(&file).map(read).collect::<Result<Vec<_>, Diagnostic>>()?;
        if pending.iter().all(|line| line.tick.is_some()) {
            pending.sort_by_key(|line| line.tick);
        }
        Ok(Self { pending: pending.into(), waited: 0 })
    }

    pub fn remaining(&self) -> usize {
        self.pending.len()
    }

    /// Drops the commands for ticks up to `tick`, which a saved game has behind it, and returns how many.
    pub fn skip_through(&mut self, tick: u64) -> usize {
        let last = self.pending.iter().rposition(|line| line.tick.is_some_and(|due| due <= tick));
        self.pending.drain(..last.map_or(0, |last| last + 1)).count()
    }

    /// Plays one tick, in which no human is waited for. A refused command is an error at its line.
    pub fn step(&mut self, game: &mut Game) -> Result<(), Diagnostics> {
        let due = self.due(game)?;
        if due == 0 {
            if let Step::Waiting(_) = game.step()? {
                game.play(&[])?;
            }
            return Ok(());
        }
        let commands: Vec<_> = self.pending.iter().take(due).map(|line| line.command.clone()).collect();
        let tick = game.sim().tick() + 1;
        let refusals = game.play(&commands).map_err(|error| -> Diagnostics {
            let note = format!("the tick was played with the command at {}", self.pending[0].place);
            error.0.into_iter().map(|error| error.note(&note)).collect()
        })?;
        if let Some(refusal) = refusals.first() {
            let Pending { command, place, .. } = &self.pending[refusal.index];
            let message = format!("the command `{}` was refused: {}", command.name.escaped(), refusal.reason);
            return Err(Diagnostic::new(message).at(place.clone()).note(format!("tick {tick}")).into());
        }
        self.pending.drain(..due);
        self.waited = 0;
        Ok(())
    }

    /// How many commands belong to the coming tick.
    fn due(&mut self, game: &Game) -> Result<usize, Diagnostic> {
        let (Some(next), coming) = (self.pending.front(), game.sim().tick() + 1) else { return Ok(0) };
        Ok(match (next.tick, game.standing()) {
            (_, Standing::Over) => 1,
            (Some(tick), _) if tick < coming => {
                return Err(Diagnostic::new(format!(
                    "tick {tick} has passed: the game is at tick {}",
                    coming - 1
                ))
                .at(next.place.clone())
                .help("put the lines in order, or give every line a tick".to_owned()));
            }
            (Some(_), _) => self.pending.iter().take_while(|line| line.tick == Some(coming)).count(),
            (None, standing) => {
                let must_wait = match standing {
                    Standing::Turn(seat) => {
                        seat != next.command.seat && game.player(seat).is_some_and(Player::is_computer)
                    }
                    _ => game.rules().is_turn_based,
                };
                self.waited += 1;
                usize::from(!must_wait || self.waited > PATIENCE)
            }
        })
    }
}
