//! One game at a time on one VM, with a player in each seat.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::history::Checkpoint;
use super::player::{Computer, Mind};
use super::replay::Recorder;
use super::thinking::Choice;
use super::{Clocks, Command, Ending, GameResult, Meter, Player, Rules, Seat, Standing, TimeControl};
use crate::content::{Diagnostic, Diagnostics};
use crate::journal::Journal;
use crate::snapshot::SavedClocks;
use crate::{Loss, Sim, Snapshot};

/// What the players are held to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// An engine's budget for one move. The default is 10,000, or no limit under a clock.
    pub nodes: Option<u64>,
    pub clock: Option<TimeControl>,
    /// Makes an engine's error or illegal command an error of the step, and no forfeit, so that it can be mended.
    pub stops_at_faults: bool,
}

/// Plays on the caller's thread. Starting again keeps the VM and its compiled code.
///
/// ```
/// use tidemill::play::{Game, Player, Terms};
/// use tidemill::{Options, Sim};
///
/// let mut game = Game::new(Sim::load(&Options::new("chess"))?, Terms::default())?;
/// for seed in 0..3 {
///     game.start(seed, &[Player::new("random"), Player::new("first")])?;
///     game.play_out(None)?;
///     assert!(game.result()?.is_some());
/// }
/// # Ok::<(), tidemill::Diagnostics>(())
/// ```
pub struct Game {
    pub(super) sim: Sim,
    pub(super) rules: Rules,
    pub(super) terms: Terms,
    pub(super) players: Vec<Player>,
    pub(super) computers: Vec<Option<Computer>>,
    pub(super) standing: Standing,
    pub(super) ending: Option<Ending>,
    pub(super) clocks: Option<Clocks>,
    pub(super) meter: Arc<Meter>,
    /// What the engine on move has decided, until it is played.
    pub(super) choice: Option<Choice>,
    /// The move of the last tick, if an engine made it on its turn.
    pub(super) played: Option<(Seat, Choice)>,
    /// Ticks since the last command of a turn-based game.
    pub(super) quiet_ticks: u64,
    /// How often in those an engine was on move and had none.
    pub(super) passes: u64,
    /// The world is what its setup made of the seed, and has been changed by ticks alone.
    pub(super) is_fresh: bool,
    /// Something has happened that plain ticks would not repeat, and hot reload has yet to hear of it.
    pub(super) has_input: bool,
    /// Under hot reload, the commands of a real-time game that it has yet to hear of, each with its tick.
    pub(super) unheard: Option<Vec<(u64, Command)>>,
    pub(super) checkpoints: VecDeque<Checkpoint>,
    pub(super) recorder: Option<Recorder>,
}

impl Game {
    /// Nothing is played until [`Game::start`] or [`Game::resume`].
    pub fn new(sim: Sim, terms: Terms) -> Result<Self, Diagnostics> {
        let rules = sim.rules()?;
        if terms.clock.is_some() && !rules.is_turn_based {
            let help = "a game is turn-based when tm.game has a function `turn`".to_owned();
            return Err(Diagnostic::new("clocks need a turn-based game").help(help).usage().into());
        }
        Ok(Self {
            sim,
            rules,
            terms,
            players: Vec::new(),
            computers: Vec::new(),
            standing: Standing::Over,
            ending: None,
            clocks: None,
            meter: Arc::default(),
            choice: None,
            played: None,
            quiet_ticks: 0,
            passes: 0,
            is_fresh: false,
            has_input: false,
            unheard: None,
            checkpoints: VecDeque::new(),
            recorder: None,
        })
    }

    /// Starts a new game with a seat for each player. With none, it has its fewest seats, and nobody in them.
    pub fn start(&mut self, seed: u64, players: &[Player]) -> Result<(), Diagnostics> {
        let seats = self.check_players(players)?;
        self.seat(players, seats)?;
        self.sim.start_with(seed, Some(seats))?;
        self.refresh()?;
        self.is_fresh = true;
        Ok(())
    }

    /// Goes on with the world as it is, such as one that was restored from a save.
    pub fn resume(&mut self, players: &[Player]) -> Result<(), Diagnostics> {
        let seats = self.sim.seats()?;
        self.check_saved(players, seats)?;
        self.seat(players, seats)?;
        self.refresh()
    }

    /// Goes on with a save's clocks, unless the terms give another time control. Call it after [`Game::resume`].
    pub fn resume_clocks(&mut self, saved: &SavedClocks) {
        if let Some(control) = saved.control()
            && self.terms.clock.is_none_or(|given| given == control)
            && self.rules.is_turn_based
            && saved.left.len() == self.players.len()
        {
            self.clocks =
                Some(Clocks::new(control, saved.left.iter().copied().map(Duration::from_nanos).collect()));
        }
    }

    /// As [`Sim::capture`], with the clocks.
    pub fn capture(&self) -> Result<Snapshot, Diagnostics> {
        Ok(Snapshot {
            clocks: self.clocks.as_ref().map(Clocks::saved).unwrap_or_default(),
            ..self.sim.capture()?
        })
    }

    /// Fails unless these players can start a game. Returns its number of seats.
    pub fn check_players(&self, players: &[Player]) -> Result<u32, Diagnostics> {
        let Rules { min_seats: min, max_seats: max, .. } = self.rules;
        let seats = if players.is_empty() { min } else { players.len().try_into().unwrap_or(Seat::MAX) };
        if !(min..=max).contains(&seats) {
            return Err(wrong_count("this game", min, max, players).into());
        }
        players.iter().try_for_each(|player| player.check(&self.rules))?;
        Ok(seats)
    }

    fn check_saved(&self, players: &[Player], seats: u32) -> Result<(), Diagnostic> {
        let most = self.rules.max_seats;
        if seats > most {
            Err(Diagnostic::new(format!("the saved game has {seats} seats, and the rules allow {most}")))
        } else if !players.is_empty() && players.len() != seats as usize {
            Err(wrong_count("the saved game", seats, seats, players))
        } else {
            players.iter().try_for_each(|player| player.check(&self.rules))
        }
    }

    fn seat(&mut self, players: &[Player], seats: u32) -> Result<(), Diagnostics> {
        let players =
            if players.is_empty() { vec![Player::nobody(); seats as usize] } else { players.to_vec() };
        self.computers =
            players.iter().map(|player| player.computer(&self.rules)).collect::<Result<_, _>>()?;
        self.clocks = self.terms.clock.map(|control| Clocks::new(control, vec![control.base; players.len()]));
        (self.players, self.standing, self.ending, self.recorder) = (players, Standing::Over, None, None);
        self.checkpoints.clear();
        Ok(())
    }

    /// Takes in a world that has changed by other means than a tick.
    pub(super) fn refresh(&mut self) -> Result<(), Diagnostics> {
        (self.quiet_ticks, self.passes) = (0, 0);
        (self.is_fresh, self.has_input) = (false, true);
        self.stand(self.sim.standing()?)?;
        self.ending.take_if(|_| self.standing != Standing::Over);
        Ok(())
    }

    pub(super) fn stand(&mut self, standing: Standing) -> Result<(), Diagnostic> {
        if let Standing::Turn(seat) = standing
            && self.player(seat).is_none()
        {
            return Err(Diagnostic::new(format!(
                "it is the turn of seat {seat}, which the game did not start with"
            )));
        }
        (self.standing, self.choice, self.played) = (standing, None, None);
        self.run_clock(None);
        Ok(())
    }

    /// Takes in a simulation that was reloaded. An engine that is gone fails when it is next asked.
    pub(super) fn take_in_changes(&mut self) -> Result<(), Diagnostics> {
        self.rules = self.sim.rules()?;
        for computer in self.computers.iter_mut().flatten() {
            if let Mind::Lua(name) = &computer.mind {
                computer.interval = self.rules.engines.get(name).copied().unwrap_or(1);
            }
        }
        self.refresh()
    }

    /// Goes on from a snapshot, with these players. Returns what was dropped, as [`Sim::restore`] does.
    pub fn load(
        &mut self,
        world: &Snapshot,
        loss: Loss,
        players: &[Player],
    ) -> Result<Vec<String>, Diagnostics> {
        self.check_saved(players, world.seats())?;
        let dropped = self.sim.restore(world, loss)?;
        (self.standing, self.recorder) = (Standing::Over, None);
        self.resume(players)?;
        self.resume_clocks(&world.clocks);
        Ok(dropped)
    }

    /// As [`Sim::set_output`].
    pub fn set_output(&mut self, output: impl FnMut(&str) + 'static) -> Box<dyn FnMut(&str)> {
        self.sim.set_output(output)
    }

    /// As [`Sim::set_journal`].
    pub fn set_journal(&mut self, journal: Journal) -> Option<Journal> {
        self.sim.set_journal(journal)
    }

    /// As [`Sim::take_journal`].
    pub fn take_journal(&mut self) -> Option<Journal> {
        self.sim.take_journal()
    }

    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    pub fn into_sim(self) -> Sim {
        self.sim
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.get((seat as usize).checked_sub(1)?)
    }

    pub fn standing(&self) -> Standing {
        self.standing
    }

    pub fn is_over(&self) -> bool {
        self.standing == Standing::Over
    }

    pub fn result(&self) -> Result<Option<GameResult>, Diagnostics> {
        self.sim.result()
    }

    pub fn clocks(&self) -> Option<&Clocks> {
        self.clocks.as_ref()
    }

    /// Shows an engine's depth and nodes, also to another thread while it thinks.
    pub fn meter(&self) -> &Arc<Meter> {
        &self.meter
    }

    pub(super) fn run_clock(&self, seat: Option<Seat>) {
        if let Some(clocks) = &self.clocks {
            clocks.run(seat);
        }
    }
}

fn wrong_count(subject: &str, min: u32, max: u32, players: &[Player]) -> Diagnostic {
    let wanted = match (min, max) {
        (1, 1) => "1 player".into(),
        _ if min == max => format!("{min} players"),
        _ => format!("{min} to {max} players"),
    };
    Diagnostic::new(format!("{subject} is for {wanted}, not {}", players.len()))
        .help("name one for each seat: `human`, `none` or an engine".to_owned())
        .usage()
}
