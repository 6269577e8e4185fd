//! Turns changes to the world into a journal's records.
//!
//! Compiled scripts announce a change through the FFI, where the VM's values cannot be read. So whatever needs a
//! text, list or map is put off as a [`Job`], and the runtime calls back for it before the script goes on.

mod causes;
mod rows;

use std::rc::Rc;
use std::sync::Arc;

use causes::{Cause, Causes};
use rows::Rows;
use rustc_hash::FxHashMap;

use super::{Handle, Signals, State};
use crate::journal::{Details, Event, Journal, Piece, Row, Subject};
use crate::schema::{ComponentId, Registry, Type, Value};
use crate::store::{RESOURCE_SLOT, Store};

/// The values that rows hold only handles to.
pub trait Heap {
    fn value(&self, handle: Handle, ty: Option<&Type>) -> Value;
    /// What was laid over the template's data to make this config, or nil.
    fn config_override(&self, handle: Handle) -> Value;
}

/// One cell of one entity's component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub slot: u32,
    pub component: ComponentId,
    pub cell: usize,
}

enum Job {
    Added {
        slot: u32,
        component: ComponentId,
    },
    /// Looks whether a text, list or map is still as it was last recorded.
    Compare(Field),
    /// Waits only to keep its place in the order.
    Run {
        event: Event,
        slot: u32,
    },
}

pub struct History {
    out: Out,
    rows: Rows,
    causes: Causes,
    jobs: Vec<(Job, Cause)>,
    templates: Vec<Value>,
    /// The world was replaced, and the journal has yet to list the new one.
    is_stale: bool,
}

/// The journal, with what every record needs.
struct Out {
    journal: Journal,
    signals: Rc<Signals>,
    /// By [`Cause`].
    causes: Vec<Arc<str>>,
    is_muted: bool,
}

impl Out {
    fn tick(&self) -> u64 {
        self.signals.tick.get() as u64
    }

    fn write(
        &mut self,
        cause: Cause,
        event: Event,
        entity: Option<Subject>,
        row: Option<&Row>,
        details: &Details,
    ) {
        if !self.is_muted {
            self.journal.write((self.tick(), &self.causes[cause.0]), event, entity, row, details);
        }
    }
}

fn subject(store: &Store, slot: u32) -> Option<Subject> {
    store.id(slot).map(|id| Subject { id, creation: store.identity(slot).birth + 1 })
}

impl State {
    /// `templates` are their ids, and `texts` the components' own log texts.
    pub fn start_history(
        &mut self,
        journal: Journal,
        registry: Rc<Registry>,
        templates: Vec<Value>,
        texts: &FxHashMap<ComponentId, Vec<Piece>>,
    ) {
        let rows = Rows::new(registry, texts, journal.filter());
        let mut out = Out { journal, signals: self.signals.clone(), causes: Vec::new(), is_muted: false };
        let causes = Causes::new(&mut out.causes);
        self.history =
            Some(Box::new(History { out, rows, causes, jobs: Vec::new(), templates, is_stale: true }));
        self.publish_watches();
    }

    pub fn stop_history(&mut self) -> Option<Journal> {
        let history = self.history.take();
        self.publish_watches();
        history.map(|history| history.out.journal)
    }

    /// Tells the journal, if there is one and no trial is open.
    #[inline(always)]
    pub fn record(&mut self, tell: impl FnOnce(&mut History, &Store)) {
        #[cold]
        #[inline(never)]
        fn slowly(state: &mut State, tell: impl FnOnce(&mut History, &Store)) {
            if let Some(history) = &mut state.history {
                tell(history, &state.store);
                state.signals.causes.set(history.depth());
                state.signals.jobs.set(i32::from(!history.jobs.is_empty()));
            }
        }
        if self.signals.causes.get() != 0 {
            slowly(self, tell);
        }
    }
}

impl History {
    /// How many causes are open: at least the kernel's own.
    pub(super) fn depth(&self) -> i32 {
        self.causes.depth() as i32
    }

    pub(super) fn forget_world(&mut self) {
        self.is_stale = true;
    }

    /// If the world is new to the journal, lists it as it is. A world that has not begun is only taken note of.
    pub fn list_world(&mut self, store: &Store, heap: &dyn Heap, has_begun: bool) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.rows.clear();
        self.out.is_muted = !has_begun;
        if has_begun {
            self.out.journal.next_world();
        }
        self.enter(store, b"snapshot", false, RESOURCE_SLOT);
        self.note(store, Event::WorldCleared, RESOURCE_SLOT, &[]);
        for slot in RESOURCE_SLOT..=store.identities().len() as u32 {
            self.spawned(store, slot);
            self.work(store, heap);
        }
        self.leave(1);
        self.out.is_muted = false;
    }

    /// A logic event, about the entity in `slot` if there is one. No job may be waiting.
    pub fn note(&mut self, store: &Store, event: Event, slot: u32, details: &Details) {
        self.write(store, self.causes.current(), event, slot, details);
    }

    fn write(&mut self, store: &Store, cause: Cause, event: Event, slot: u32, details: &Details) {
        self.rows.close(store, &mut self.out);
        self.out.write(cause, event, subject(store, slot), None, details);
    }

    pub fn wants(&self, event: Event) -> bool {
        self.out.journal.filter().wants_moment(event, self.out.tick())
    }

    pub(super) fn spawned(&mut self, store: &Store, slot: u32) {
        if let Some(id) = store.id(slot) {
            let template = store.identity(slot).template.map(|at| self.templates[at as usize].clone());
            let details = [("id", id.to_number().into()), ("template", template.unwrap_or_default())];
            self.note(store, Event::EntityCreated, slot, &details);
        }
        for &component in store.components(store.archetype(slot)) {
            self.added(store, slot, component);
        }
    }

    pub(super) fn added(&mut self, store: &Store, slot: u32, component: ComponentId) {
        if !self.rows.follows(store, slot, component, &self.out) {
            return;
        }
        if self.jobs.is_empty() && !self.rows.needs_heap(component) {
            self.rows.added(store, None, (slot, component), self.causes.current(), &mut self.out);
        } else {
            self.jobs.push((Job::Added { slot, component }, self.causes.current()));
        }
    }

    /// Comes before the assignment.
    pub(super) fn assigning(&mut self, store: &Store, field: Field) {
        if self.rows.follows(store, field.slot, field.component, &self.out)
            && !self.rows.assigning(store, field, self.causes.current(), &mut self.out)
        {
            self.jobs.push((Job::Compare(field), self.causes.current()));
        }
    }

    /// A script is given a list or map, which it can edit unannounced until its cause ends.
    pub fn lending(&mut self, field: Field) {
        if self.rows.is_kept(field) {
            self.causes.lend(field, &mut self.jobs);
        }
    }

    /// Comes before the entity loses a component or is despawned, for its last edits to be seen.
    pub fn parting(&mut self, store: &Store, slot: u32) {
        for &component in store.components(store.archetype(slot)) {
            for cell in self.rows.handle_cells(component) {
                self.causes.compare(Field { slot, component, cell }, &mut self.jobs);
            }
        }
    }

    pub(super) fn removing(&mut self, store: &Store, slot: u32, component: ComponentId) {
        if self.rows.follows(store, slot, component, &self.out) {
            self.rows.removing(store, (slot, component), self.causes.current(), &mut self.out);
        }
    }

    pub(super) fn despawning(&mut self, store: &Store, slot: u32) {
        for &component in store.components(store.archetype(slot)).iter().rev() {
            self.removing(store, slot, component);
        }
        self.note(store, Event::EntityDestroyed, slot, &[]);
    }

    /// Opens the cause `name`, which works for the entity in `slot` if there is one.
    pub fn enter(&mut self, store: &Store, name: &[u8], is_reactive: bool, slot: u32) {
        let Some(event) = self.causes.enter(name, &mut self.out.causes, &mut self.jobs) else { return };
        let event = if is_reactive { Event::ReactiveSystemRun } else { event };
        if self.jobs.is_empty() {
            self.note(store, event, slot, &[]);
        } else {
            self.jobs.push((Job::Run { event, slot }, self.causes.current()));
        }
    }

    /// Closes causes until `depth` are open.
    pub fn leave(&mut self, depth: usize) {
        self.causes.leave(depth.max(1), &mut self.jobs);
    }

    /// Does the jobs that wait.
    pub fn work(&mut self, store: &Store, heap: &dyn Heap) {
        let mut jobs = std::mem::take(&mut self.jobs);
        for (job, cause) in jobs.drain(..) {
            match job {
                Job::Added { slot, component } => {
                    self.rows.added(store, Some(heap), (slot, component), cause, &mut self.out);
                }
                Job::Compare(field) => self.rows.compare(store, heap, field, cause, &mut self.out),
                Job::Run { event, slot } => self.write(store, cause, event, slot, &[]),
            }
        }
        self.jobs = jobs;
    }

    /// Records the edits in lists and maps that were fetched since the last such look.
    pub fn catch_up(&mut self, store: &Store, heap: &dyn Heap) {
        self.causes.compare_fresh(&mut self.jobs);
        self.work(store, heap);
    }

    /// Ends a call into Lua: records all that it left, then its crash if it had one.
    pub fn settle(&mut self, store: &Store, heap: &dyn Heap, crash: Option<(u32, &Details)>) {
        let cause = self.causes.current();
        self.causes.leave(0, &mut self.jobs);
        self.work(store, heap);
        self.rows.close(store, &mut self.out);
        if let Some((slot, details)) = crash {
            self.write(store, cause, Event::SystemCrashed, slot, details);
        }
        self.out.journal.flush();
    }
}
