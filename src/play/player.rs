//! Who sits in a seat, and the trait for engines written in Rust.

use std::fmt;
use std::sync::Arc;

use super::{Command, Meter, Rules, Seat};
use crate::Sim;
use crate::content::Diagnostic;
use crate::schema::{Escape, suggest};

const HUMAN: &str = "human";
const NOBODY: &str = "none";

pub type EngineError = Box<dyn std::error::Error>;

/// A computer player written in Rust. An error or a panic forfeits the game.
pub trait Engine {
    /// The move for `seat`, or none for now.
    fn think(&mut self, sim: &Sim, seat: Seat, budget: &Budget<'_>) -> Result<Option<Command>, EngineError>;

    /// The ticks between two thoughts in a real-time game.
    fn interval(&self) -> u64 {
        1
    }
}

/// How much an engine may search for one move.
pub struct Budget<'a> {
    /// None when only the clock limits it.
    pub nodes: Option<u64>,
    pub(super) meter: &'a Meter,
}

impl Budget<'_> {
    /// Whether the nodes or the time are used up, or the player was stopped.
    pub fn is_exhausted(&self, nodes: u64) -> bool {
        self.meter.must_stop(nodes) || self.nodes.is_some_and(|most| nodes >= most)
    }

    pub fn report(&self, depth: u32, nodes: u64) {
        self.meter.report(depth, nodes);
    }
}

#[derive(Clone)]
pub struct Player {
    /// As results and transcripts show it.
    pub name: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Nobody,
    Human,
    Lua(String),
    Rust(Arc<dyn Fn() -> Box<dyn Engine> + Send + Sync>),
}

/// A player's engine, for one game.
pub(super) enum Mind {
    Lua(String),
    Rust(Box<dyn Engine>),
}

pub(super) struct Computer {
    pub mind: Mind,
    pub interval: u64,
}

impl Player {
    /// `human`, `none` for a seat that never moves, or the name of a `tm.engine`.
    pub fn new(kind: &str) -> Self {
        let name = kind.to_owned();
        let kind = match kind {
            HUMAN => Kind::Human,
            NOBODY => Kind::Nobody,
            engine => Kind::Lua(engine.into()),
        };
        Self { name, kind }
    }

    pub fn human() -> Self {
        Self::new(HUMAN)
    }

    pub fn nobody() -> Self {
        Self::new(NOBODY)
    }

    /// `make` is called for each game, so that no game depends on the ones before it.
    pub fn rust<E: Engine + 'static>(name: &str, make: impl Fn() -> E + Send + Sync + 'static) -> Self {
        Self { name: name.into(), kind: Kind::Rust(Arc::new(move || Box::new(make()))) }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn is_human(&self) -> bool {
        matches!(self.kind, Kind::Human)
    }

    pub fn is_computer(&self) -> bool {
        matches!(self.kind, Kind::Lua(_) | Kind::Rust(_))
    }

    pub(super) fn check(&self, rules: &Rules) -> Result<(), Diagnostic> {
        if let Kind::Lua(name) = &self.kind { interval(name, rules).map(drop) } else { Ok(()) }
    }

    pub(super) fn computer(&self, rules: &Rules) -> Result<Option<Computer>, Diagnostic> {
        Ok(match &self.kind {
            Kind::Nobody | Kind::Human => None,
            Kind::Lua(name) => {
                Some(Computer { interval: interval(name, rules)?, mind: Mind::Lua(name.clone()) })
            }
            Kind::Rust(make) => {
                let engine = make();
                Some(Computer { interval: engine.interval().max(1), mind: Mind::Rust(engine) })
            }
        })
    }
}

fn interval(engine: &str, rules: &Rules) -> Result<u64, Diagnostic> {
    rules.engines.get(engine).copied().ok_or_else(|| {
        let known: Vec<_> = rules.engines.keys().map(String::as_str).chain([HUMAN, NOBODY]).collect();
        let error = if Rules::BUILT_IN_ENGINES.contains(&engine) {
            Diagnostic::new(format!("the engine `{engine}` needs a game that lists its moves"))
                .help(format!("give tm.game a function `moves`, or choose from: {}", known.join(", ")))
        } else {
            Diagnostic::new(format!("unknown player `{}`", engine.escaped())).help(suggest(engine, known))
        };
        error.usage()
    })
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
