//! How a game ends when its own rules do not end it: forfeits, resignation and abort.

use serde::{Deserialize, Serialize};

use super::{Event, Game, Seat, Standing};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    #[serde(rename = "normal")]
    Normal,
    #[serde(rename = "time forfeit")]
    TimeForfeit,
    #[serde(rename = "illegal move")]
    IllegalMove,
    /// An error, or a limit that the engine overran.
    #[serde(rename = "engine error")]
    EngineError,
    #[serde(rename = "resignation")]
    Resignation,
    #[serde(rename = "abandoned")]
    Abandoned,
    /// The game is not over.
    #[serde(rename = "unterminated")]
    Unterminated,
}

impl Termination {
    /// As `transcript` of `tm.game` is told.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub termination: Termination,
    /// Who forfeited or resigned.
    pub seat: Option<Seat>,
    /// What that seat's engine did wrong: an error, an overrun limit or an illegal command.
    pub fault: Option<Diagnostics>,
}

/// A loss that is yet to be entered.
pub(super) struct Forfeit {
    pub seat: Seat,
    pub termination: Termination,
    pub reason: String,
    pub fault: Option<Diagnostics>,
}

impl Forfeit {
    pub fn on_time(seat: Seat) -> Self {
        let reason = format!("seat {seat} loses on time");
        Self { seat, termination: Termination::TimeForfeit, reason, fault: None }
    }

    pub fn by_error(seat: Seat, error: Diagnostics) -> Self {
        let message = error.0.first().map_or("", |first| &first.message);
        let reason = format!("seat {seat} forfeits by an engine error: {message}");
        Self { seat, termination: Termination::EngineError, reason, fault: Some(error) }
    }
}

impl Game {
    pub fn ending(&self) -> Ending {
        let termination = if self.is_over() { Termination::Normal } else { Termination::Unterminated };
        self.ending.clone().unwrap_or(Ending { termination, seat: None, fault: None })
    }

    pub fn resign(&mut self, seat: Seat) -> Result<(), Diagnostics> {
        let reason = format!("seat {seat} resigns");
        self.forfeit(Forfeit { seat, termination: Termination::Resignation, reason, fault: None })
    }

    /// Ends the game now. Its `aborted` function may still score it.
    pub fn abort(&mut self) -> Result<(), Diagnostics> {
        self.check_not_over()?;
        self.note(self.sim.tick(), || Event::Abort { abort: true })?;
        self.sim.abort()?;
        self.end(Ending { termination: Termination::Abandoned, seat: None, fault: None })
    }

    /// The game as its `transcript` function writes it down, such as PGN.
    pub fn transcript(&self) -> Result<Option<String>, Diagnostics> {
        let players = Value::List(self.players.iter().map(|player| player.name.as_str().into()).collect());
        let termination = self.ending().termination.name();
        self.sim.transcript(&Value::record([("players", players), ("termination", (*termination).into())]))
    }

    pub(super) fn forfeit(&mut self, forfeit: Forfeit) -> Result<(), Diagnostics> {
        let Forfeit { seat, termination, reason, fault } = forfeit;
        self.check_not_over()?;
        self.player(seat).ok_or_else(|| Diagnostic::new(format!("there is no seat {seat}")))?;
        if let Some(fault) = fault.as_ref().filter(|_| self.terms.stops_at_faults) {
            return Err(fault.clone());
        }
        self.sim.forfeit(seat, &reason)?;
        self.note(self.sim.tick(), || Event::Forfeit { forfeit: seat, termination, reason })?;
        self.end(Ending { termination, seat: Some(seat), fault })
    }

    fn check_not_over(&self) -> Result<(), Diagnostic> {
        if self.is_over() { Err(Diagnostic::new("the game is over")) } else { Ok(()) }
    }

    fn end(&mut self, ending: Ending) -> Result<(), Diagnostics> {
        self.stand(Standing::Over)?;
        (self.ending, self.has_input) = (Some(ending), true);
        self.note_hash()
    }
}
