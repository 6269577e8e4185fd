//! Asks an engine for its move, within its budget.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::ending::Forfeit;
use super::player::Mind;
use super::{Budget, Command, Engine, Game, Seat, Standing, Termination};
use crate::Sim;
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::Escape;

const DEFAULT_NODES: u64 = 10_000;

/// An engine's answer.
pub(super) enum Choice {
    Pass,
    /// A move that the VM holds.
    Held,
    Given(Command),
}

impl Game {
    /// Whether an engine is on move and has yet to decide.
    pub(super) fn must_think(&self) -> bool {
        let has_engine = |seat: Seat| self.computers[seat as usize - 1].is_some();
        self.choice.is_none() && matches!(self.standing, Standing::Turn(seat) if has_engine(seat))
    }

    /// Lets the engine on move decide, without playing its move yet: the next step does that.
    pub(super) fn think(&mut self) -> Result<(), Diagnostics> {
        if let Standing::Turn(seat) = self.standing
            && self.must_think()
        {
            self.run_clock(Some(seat));
            let answer = self.ask(seat);
            self.run_clock(None);
            if self.check_flag(seat)? {
                match answer {
                    Ok(choice) => self.choice = Some(choice),
                    Err(forfeit) => self.forfeit(forfeit)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, seat: Seat) -> Result<Choice, Forfeit> {
        let Some(computer) = &mut self.computers[seat as usize - 1] else { return Ok(Choice::Pass) };
        let nodes = self.terms.nodes.or(self.clocks.is_none().then_some(DEFAULT_NODES));
        // However long the clock, a thought must end within the limit on one call.
        let longest = self.sim.options().limits.time.map_or(Duration::MAX, |limit| limit / 2);
        self.meter.begin(seat, self.clocks.as_ref().map(|clocks| clocks.allowance(seat).min(longest)));
        self.played = None;
        let answer = match &mut computer.mind {
            Mind::Lua(name) => (self.sim)
                .think(name, seat, nodes.map_or(f64::INFINITY, |nodes| nodes as f64), &self.meter)
                .map(|has_move| if has_move { Choice::Held } else { Choice::Pass }),
            Mind::Rust(engine) => {
                ask_rust(&mut **engine, &self.sim, seat, &Budget { nodes, meter: &self.meter })
            }
        };
        self.meter.end();
        answer.map_err(|error| Forfeit::by_error(seat, error))
    }

    pub(super) fn command_of(&self, seat: Seat, choice: &Choice) -> Result<Command, Diagnostics> {
        choice.given().map_or_else(|| self.sim.held_move(seat), |command| Ok(command.clone()))
    }

    pub(super) fn illegal(&self, seat: Seat, choice: &Choice, why: &str) -> Result<Forfeit, Diagnostics> {
        let name = self.players[seat as usize - 1].name.escaped();
        let fault = Diagnostic::new(format!("the engine `{name}` played an illegal command: {why}"))
            .note(format!("seat {seat}, tick {}: {}", self.sim.tick(), self.command_of(seat, choice)?));
        let reason = format!("seat {seat} forfeits by an illegal command: {why}");
        Ok(Forfeit { seat, termination: Termination::IllegalMove, reason, fault: Some(fault.into()) })
    }
}

impl Choice {
    pub fn given(&self) -> Option<&Command> {
        if let Self::Given(command) = self { Some(command) } else { None }
    }
}

fn ask_rust(
    engine: &mut dyn Engine,
    sim: &Sim,
    seat: Seat,
    budget: &Budget<'_>,
) -> Result<Choice, Diagnostics> {
    // The engine can only read the simulation, and is never asked again after a panic.
    let answer = catch_unwind(AssertUnwindSafe(|| engine.think(sim, seat, budget)));
    match answer.unwrap_or_else(|_| Err("the engine panicked".into())) {
        Ok(command) => Ok(command.map_or(Choice::Pass, |command| Choice::Given(Command { seat, ..command }))),
        Err(error) => {
            Err(error.downcast().map_or_else(|other| Diagnostic::new(other.to_string()).into(), |own| *own))
        }
    }
}
