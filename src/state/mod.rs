//! All that changes during play: the store, timers, queues, random numbers, space and the undo log.
//! Knows nothing of Lua.

mod batches;
mod entities;
mod handles;
mod history;
mod marks;
mod messages;
mod prototypes;
mod random;
mod space;
mod timers;
mod undo;

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

pub use handles::{Handle, Handles};
pub use history::{Field, Heap, History};
pub use marks::Marks;
pub use messages::Envelope;
use prototypes::Stage;
pub use prototypes::{Prototype, Prototypes};
pub use random::Random;
use space::Nearby;
pub use space::{Area, Grids, Trip};
pub use timers::{Booking, Timers};
pub use undo::Access;
use undo::UndoLog;

use crate::schema::{ComponentId, EntityId, Registry};
use crate::store::{ArchetypeId, Identity, RESOURCE_SLOT, Store};

const MAX_QUEUED_EVENTS: usize = 4_000_000;

/// What compiled scripts read without a call. `runtime/base/native.lua` declares it in C.
#[derive(Default)]
#[repr(C)]
pub struct Signals {
    /// For each handle, the depth of the trial that made it; -1 for a constant.
    handle_depths: Cell<*const i32>,
    /// How many trials are open.
    depth: Cell<i32>,
    /// Not zero when every write must be announced through [`State::note_write`].
    watched: Cell<i32>,
    /// As `watched`, for positions: also set once a script has asked what is near a point.
    moves_watched: Cell<i32>,
    /// How many causes the journal has open; 0 while nothing is recorded.
    causes: Cell<i32>,
    /// Not zero when the journal has values to read before a script goes on.
    jobs: Cell<i32>,
    tick: Cell<f64>,
    /// The target of the message that was taken last, or 0.
    target: Cell<f64>,
}

/// Why a change was not made.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(
        "the world cannot be changed here\nhelp: engines, checks and views only read; to look ahead, make the \
         change inside world:try(function() ... end)"
    )]
    ReadOnly,
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Grid(String),
    #[error("the world already has its limit of {} entities", EntityId::MAX_SLOT)]
    Full,
    #[error(
        "more than {MAX_QUEUED_EVENTS} events wait for delivery\nhelp: look for an endless chain: handlers that \
         answer one event with several"
    )]
    Flood,
    #[error("the world outgrew the memory limit")]
    Memory,
    #[error("the time limit stopped the search")]
    Interrupted,
}

pub struct State {
    pub store: Store,
    pub handles: Handles,
    pub prototypes: Prototypes,
    pub marks: Marks,
    pub timers: Timers,
    pub events: VecDeque<Envelope>,
    pub random: Random,
    pub grids: Grids,
    /// The numbers that answer the last question about space, for the script to copy.
    pub answer: Vec<f64>,
    /// Lets entities break the rules of `requires` and variants while a reload reshapes them.
    pub lenient: bool,
    signals: Rc<Signals>,
    /// For each component, the cells that hold a handle.
    handle_cells: Vec<Vec<usize>>,
    history: Option<Box<History>>,
    nearby: Nearby,
    stage: Stage,
    undo: UndoLog,
    memory_limit: usize,
}

impl State {
    /// A world with no components, for scripts to be bound to before they have declared any.
    pub fn new(seed: u64, memory_limit: usize) -> Self {
        let signals = Rc::<Signals>::default();
        Self {
            store: Store::new(Rc::default(), Rc::default()),
            handles: Handles::new(signals.clone()),
            prototypes: Prototypes::default(),
            marks: Marks::new(0),
            timers: Timers::default(),
            events: VecDeque::new(),
            random: Random::new(seed),
            grids: Grids::default(),
            answer: Vec::new(),
            lenient: false,
            signals,
            handle_cells: Vec::new(),
            history: None,
            nearby: Nearby::default(),
            stage: Stage::default(),
            undo: UndoLog::default(),
            memory_limit,
        }
    }

    /// Takes on the frozen schemas. The signals and the store's directory stay where they are.
    pub fn declare(&mut self, registry: Rc<Registry>) {
        self.marks = Marks::new(registry.ids().len());
        self.handle_cells = registry.ids().map(|id| registry.schema(id).handle_cells().collect()).collect();
        self.nearby = Nearby::new(&registry);
        self.store = Store::new(registry, self.store.directory().clone());
    }

    /// Goes back to tick 0 with these entities, as [`Store::reset`] takes them. Resources get their defaults.
    pub fn reset(
        &mut self,
        entities: &[(Identity, Option<ArchetypeId>)],
        free: Vec<u32>,
        created: u64,
        random: Random,
    ) {
        self.end_trials(0);
        self.stage.clear();
        self.store.reset(entities, free, created);
        self.handles.clear();
        self.grids = Grids::default();
        self.nearby.clear();
        self.record(|history, _| history.forget_world());
        self.publish_watches();
        self.marks.watchers.iter_mut().for_each(|(_, marks)| drop(marks.take()));
        (self.timers, self.events, self.random) = (Timers::default(), VecDeque::new(), random);
        self.set_tick(0);
        for resource in self.store.components(ArchetypeId::RESOURCES).to_vec() {
            if let (Some(row), Some(default)) =
                (self.store.row_mut(RESOURCE_SLOT, resource), self.prototypes.row(None, resource))
            {
                row[..default.len()].copy_from_slice(default);
            }
        }
    }

    /// Stays at one address for as long as the state lives.
    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    pub fn tick(&self) -> u64 {
        self.signals.tick.get() as u64
    }

    pub fn set_tick(&mut self, tick: u64) {
        self.signals.tick.set(tick as f64);
    }

    /// The check before every change.
    #[inline]
    fn permit(&self) -> Result<(), Refusal> {
        self.permit_growth(0)
    }

    #[inline]
    fn permit_growth(&self, bytes: usize) -> Result<(), Refusal> {
        if self.undo.is_read_only() {
            return Err(Refusal::ReadOnly);
        }
        let queued = self.events.len() * size_of::<Envelope>() + self.timers.bytes() + self.undo.bytes();
        let total = self.store.bytes() + self.grids.bytes() + queued + bytes;
        if total > self.memory_limit { Err(Refusal::Memory) } else { Ok(()) }
    }

    /// Announces that a script is about to assign a cell.
    pub fn note_write(&mut self, slot: u32, component: ComponentId, cell: usize) -> Result<(), Refusal> {
        if self.undo.is_open() {
            self.permit()?;
            self.log_cell(slot, component, cell);
        }
        self.record(|history, store| history.assigning(store, Field { slot, component, cell }));
        self.nearby.note_write(slot, component);
        self.touch(slot, component)
    }

    /// Shows the entity to the systems that wait for changes to `component`.
    pub fn touch(&mut self, slot: u32, component: ComponentId) -> Result<(), Refusal> {
        if self.undo.is_open() {
            // No system runs during a trial, so a mark would only have to be undone.
            return self.permit();
        }
        self.marks.mark(slot, component);
        Ok(())
    }

    /// Points a cell at a new handle, because its old one is a constant or must survive the open trial.
    pub fn renew_handle(&mut self, slot: u32, component: ComponentId, cell: usize) -> Handle {
        self.log_cell(slot, component, cell);
        let handle = self.handles.acquire();
        if let Some(row) = self.store.row_mut(slot, component) {
            row[cell] = handle.to_cell();
        }
        handle
    }
}
