//! What a worker keeps from game to game: the mods' files, and VMs with their compiled code.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::notify;
use super::pulse::Pulse;
use super::survey::take_lines;
use crate::Sim;
use crate::content::{Diagnostic, Diagnostics, ModSet};
use crate::play::{Game, hex};
use crate::smoke::coverage::Coverage;
use crate::smoke::metrics::Metrics;
use crate::smoke::protocol::Reply;
use crate::smoke::{Part, Schedule, Shard};

pub struct Table {
    pub schedule: Schedule,
    pub pulse: Arc<Pulse>,
    /// By the value of the sweep.
    mods: Vec<ModSet>,
    /// Only a VM whose last game passed every check is used again.
    spares: RefCell<Vec<Board>>,
    /// Hears only the first playing of each game.
    ear: Rc<RefCell<Option<Ear>>>,
}

/// One VM.
pub struct Board {
    pub game: Game,
    variant: usize,
    parts: Vec<Part>,
}

struct Ear {
    metrics: Metrics,
    variant: usize,
    /// Whose metrics those of each seat are, from seat 1.
    owners: Vec<u32>,
}

impl Table {
    pub fn new(schedule: Schedule) -> Result<Self, Diagnostics> {
        let read = |variant| {
            let options = schedule.plan.options(variant);
            let mods = ModSet::load(&options.mods, &options.settings)?;
            let is_same =
                hex(mods.fingerprint()) == schedule.content && schedule.version == env!("CARGO_PKG_VERSION");
            is_same
                .then_some(mods)
                .ok_or_else(|| Diagnostic::new("the mods' files changed during the run").into())
        };
        let mods = (0..schedule.plan.variants()).map(read).collect::<Result<_, Diagnostics>>()?;
        Ok(Self { schedule, pulse: Pulse::start(), mods, spares: RefCell::default(), ear: Rc::default() })
    }

    /// A VM for this game.
    pub fn take(&self, game: u64) -> Result<Board, Diagnostics> {
        let (variant, mut spares) = (self.schedule.variant(game), self.spares.borrow_mut());
        match spares.iter().position(|board| board.variant == variant) {
            Some(at) => Ok(spares.swap_remove(at)),
            None => self.load(variant),
        }
    }

    pub fn put_back(&self, board: Board) {
        self.spares.borrow_mut().push(board);
    }

    fn load(&self, variant: usize) -> Result<Board, Diagnostics> {
        let plan = &self.schedule.plan;
        let mut sim = Sim::from_mods(self.mods[variant].clone(), &plan.options(variant))?;
        let (ear, is_only_game) = (self.ear.clone(), self.schedule.games(Shard::WHOLE).end == 1);
        drop(sim.set_output(move |line| {
            if is_only_game && ear.borrow().is_some() {
                notify(&mut io::stdout().lock(), &Reply::Printed(line.into()));
            }
        }));
        let ear = self.ear.clone();
        sim.listen_to_metrics(move |name, value, seat, tick| {
            if let Some(Ear { metrics, variant, owners }) = &mut *ear.borrow_mut() {
                let owner = seat.checked_sub(1).and_then(|at| owners.get(at as usize)).unwrap_or(&seat);
                metrics.add(name, *variant, *owner, tick, value);
            }
        })?;
        Ok(Board { parts: sim.begin_coverage()?, game: Game::new(sim, plan.terms())?, variant })
    }

    /// Adds to `metrics` what `play` records.
    pub fn listen<T>(&self, game: u64, metrics: &mut Metrics, play: impl FnOnce() -> T) -> T {
        let schedule = &self.schedule;
        let position =
            |name| schedule.players.iter().position(|player| *player == name).unwrap_or_default() as u32 + 1;
        let lineup = if schedule.is_mixed() { schedule.lineup(game) } else { Vec::new() };
        let owners = lineup.into_iter().map(|player| position(player.name)).collect();
        self.ear.replace(Some(Ear {
            metrics: std::mem::take(metrics),
            variant: schedule.variant(game),
            owners,
        }));
        let outcome = play();
        *metrics = self.ear.take().map(|ear| ear.metrics).unwrap_or_default();
        outcome
    }
}

impl Board {
    /// What has run since the last call. Each part is only reported once.
    pub fn take_coverage(&self) -> Result<Coverage, Diagnostics> {
        let sim = self.game.sim();
        Ok(Coverage {
            parts: sim.take_coverage()?.into_iter().map(|at| self.parts[at].clone()).collect(),
            lines: if sim.options().counts_lines { take_lines(sim)? } else { <_>::default() },
        })
    }
}
