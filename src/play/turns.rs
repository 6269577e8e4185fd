//! The ticks of a game: who is asked for a move, when, and what becomes of it.

use super::ending::Forfeit;
use super::thinking::Choice;
use super::{Command, Game, Player, Seat, Standing};
use crate::content::{Breach, Diagnostic, Diagnostics};
use crate::schema::Escape;

/// A game may wait for a timer, so one tick without a move is no stall.
const MOST_PASSES: u64 = 1_000;
const MOST_QUIET_TICKS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Ticked,
    /// No tick passed, because it is the turn of this human.
    Waiting(Seat),
    Over,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The command's position among those that were given.
    pub index: usize,
    pub reason: String,
}

impl Game {
    /// Where a game with no limit of its own is taken to be endless.
    pub const MOST_TICKS: u64 = 1_000_000;

    /// Plays one tick, with the moves of the engines that are due. It fails if a script does or the game stalls.
    pub fn step(&mut self) -> Result<Step, Diagnostics> {
        match self.standing {
            Standing::Over => {}
            Standing::Turn(seat) if self.players[seat as usize - 1].is_human() => {
                self.run_clock(Some(seat));
                if self.check_flag(seat)? {
                    return Ok(Step::Waiting(seat));
                }
            }
            Standing::Turn(seat) if self.computers[seat as usize - 1].is_some() => self.engine_turn(seat)?,
            Standing::Turn(_) => drop(self.play(&[])?),
            Standing::Open => {
                self.play(&[])?;
                if self.quiet_ticks >= MOST_QUIET_TICKS && self.players.iter().any(Player::is_computer) {
                    return Err(
                        self.stalled(format!("it has been nobody's turn for {MOST_QUIET_TICKS} ticks"))
                    );
                }
            }
        }
        Ok(if self.is_over() { Step::Over } else { Step::Ticked })
    }

    /// Steps until the game is over, a human is on move, or `ticks` have passed. Without `ticks`, a game that
    /// outlasts [`Game::MOST_TICKS`] is an error.
    pub fn play_out(&mut self, ticks: Option<u64>) -> Result<Step, Diagnostics> {
        for _ in 0..ticks.unwrap_or(Self::MOST_TICKS) {
            match self.step()? {
                Step::Ticked => {}
                other => return Ok(other),
            }
        }
        ticks.map(|_| Step::Ticked).ok_or_else(Self::endless)
    }

    /// The error for a game that has outlasted [`Game::MOST_TICKS`].
    pub fn endless() -> Diagnostics {
        Diagnostic::new(format!("the game has not ended after {} ticks", Self::MOST_TICKS))
            .breach(Breach::Stall)
            .help("end it with world:finish, or give it longer with --ticks".to_owned())
            .into()
    }

    /// Plays one tick with these commands, then those of any real-time engines that are due. If there are
    /// commands and all are refused, no tick passes and nothing changes.
    pub fn play(&mut self, commands: &[Command]) -> Result<Vec<Refusal>, Diagnostics> {
        let mut checkpoint = None;
        if let Standing::Turn(seat) = self.standing
            && self.players[seat as usize - 1].is_human()
            && !commands.is_empty()
            && self.check_flag(seat)?
        {
            checkpoint = Some(self.checkpoint(seat)?);
        }
        if self.is_over() {
            let refusal = |index| Refusal { index, reason: "the game is over".into() };
            return Ok((0..commands.len()).map(refusal).collect());
        }
        let tick = self.sim.tick() + 1;
        let refusals = self.tick_with(tick, commands).inspect_err(|error| self.note_failure(tick, error))?;
        if let Some(checkpoint) = checkpoint.filter(|_| refusals.len() < commands.len()) {
            self.keep(checkpoint);
        }
        Ok(refusals)
    }

    fn tick_with(&mut self, tick: u64, commands: &[Command]) -> Result<Vec<Refusal>, Diagnostics> {
        let mut refusals = Vec::new();
        if commands.is_empty() && !(1..=self.players.len() as Seat).any(|seat| self.is_due(seat, tick)) {
            let standing = self.sim.idle_tick()?;
            return self.ticked(standing, None).map(|()| refusals);
        }
        self.sim.begin_tick()?;
        let mut mover = None;
        for (index, command) in commands.iter().enumerate() {
            match self.apply(command.seat, Some(command))? {
                Ok(()) => mover = Some(command.seat),
                Err(reason) => refusals.push(Refusal { index, reason }),
            }
        }
        if mover.is_none() && !commands.is_empty() {
            return self.sim.cancel_tick().map(|()| refusals);
        }
        let forfeit = self.real_time_moves(tick)?;
        let standing = self.sim.finish_tick()?;
        self.ticked(standing, mover)?;
        forfeit.filter(|_| !self.is_over()).map_or(Ok(()), |forfeit| self.forfeit(forfeit))?;
        Ok(refusals)
    }

    fn is_due(&self, seat: Seat, tick: u64) -> bool {
        let computer = self.computers[seat as usize - 1].as_ref();
        !self.rules.is_turn_based && computer.is_some_and(|computer| tick.is_multiple_of(computer.interval))
    }

    /// Each engine sees the moves of the seats before it, so none is blamed for a clash that it could not see.
    fn real_time_moves(&mut self, tick: u64) -> Result<Option<Forfeit>, Diagnostics> {
        for seat in 1..=self.players.len() as Seat {
            if !self.is_due(seat, tick) || self.sim.standing()? == Standing::Over {
                continue;
            }
            let choice = match self.ask(seat) {
                Ok(Choice::Pass) => continue,
                Ok(choice) => choice,
                Err(forfeit) => return Ok(Some(forfeit)),
            };
            if let Err(reason) = self.apply(seat, choice.given())? {
                return self.illegal(seat, &choice, &reason).map(Some);
            }
        }
        Ok(None)
    }

    fn engine_turn(&mut self, seat: Seat) -> Result<(), Diagnostics> {
        self.think()?;
        let Some(choice) = self.choice.take() else { return Ok(()) };
        let refusal = match &choice {
            Choice::Pass => return self.pass(seat),
            Choice::Held if self.recorder.is_none() => match self.sim.held_tick(seat)? {
                Ok(standing) => self.ticked(standing, Some(seat)).map(|()| None)?,
                Err(reason) => Some(reason),
            },
            _ => self.play(&[self.command_of(seat, &choice)?])?.pop().map(|refusal| refusal.reason),
        };
        if let Some(reason) = refusal {
            return self.forfeit(self.illegal(seat, &choice, &reason)?);
        }
        self.played = Some((seat, choice));
        Ok(())
    }

    /// The move that an engine made on its turn in the last tick.
    pub fn engine_move(&self) -> Result<Option<Command>, Diagnostics> {
        self.played.as_ref().map(|(seat, choice)| self.command_of(*seat, choice)).transpose()
    }

    fn pass(&mut self, seat: Seat) -> Result<(), Diagnostics> {
        self.play(&[])?;
        self.passes += 1;
        if self.passes < MOST_PASSES || self.is_over() {
            return Ok(());
        }
        let name = self.players[seat as usize - 1].name.escaped();
        Err(self.stalled(format!("seat {seat} (`{name}`) has had no move {MOST_PASSES} times in a row")))
    }

    fn stalled(&self, cause: String) -> Diagnostics {
        Diagnostic::new(format!("the game has stalled: {cause}"))
            .breach(Breach::Stall)
            .note(format!("tick {}", self.sim.tick()))
            .help("when no move is left, pass the turn on or end the game with world:finish".to_owned())
            .into()
    }

    /// Without a command, the held move is applied.
    fn apply(&mut self, seat: Seat, command: Option<&Command>) -> Result<Result<(), String>, Diagnostics> {
        let is_repeated = self.unheard.is_some() && !self.rules.is_turn_based;
        let is_wanted = command.is_none() && (is_repeated || self.recorder.is_some());
        let held = is_wanted.then(|| self.sim.held_move(seat)).transpose()?;
        let verdict = self.sim.apply(seat, command);
        self.has_input |= !is_repeated;
        // One that made a script fail is recorded too, so that the replay fails alike.
        if let Some(command) = command.or(held.as_ref()).filter(|_| !matches!(verdict, Ok(Err(_)))) {
            if let Some(unheard) = self.unheard.as_mut().filter(|_| is_repeated) {
                unheard.push((self.sim.tick(), Command { seat, ..command.clone() }));
            }
            self.note(self.sim.tick(), || command.into())?;
        }
        verdict
    }

    /// Whether the seat still has time. If not, it has now lost.
    pub(super) fn check_flag(&mut self, seat: Seat) -> Result<bool, Diagnostics> {
        if self.clocks.as_ref().is_some_and(|clocks| clocks.has_run_out(seat)) {
            self.forfeit(Forfeit::on_time(seat))?;
        }
        Ok(!self.is_over())
    }

    fn ticked(&mut self, standing: Standing, mover: Option<Seat>) -> Result<(), Diagnostics> {
        self.stand(standing)?;
        if let Some(seat) = mover {
            (self.quiet_ticks, self.passes, self.has_input) = (0, 0, true);
            self.clocks.iter().for_each(|clocks| clocks.note_move(seat, self.sim.tick()));
        } else if self.rules.is_turn_based {
            self.quiet_ticks += 1;
        }
        self.note_tick()
    }
}
