//! The VM's side of the journal: it reads the values that records need, and notes calls that fail.

use std::rc::Rc;

use mlua::Lua;

use super::Vm;
use super::kernel::Kernel;
use super::reports::Report;
use crate::journal::{Details, Event, Journal, Piece};
use crate::schema::{ComponentId, EntityId, Fill, Mismatch, Type, Value, conform};
use crate::state::{Handle, Heap, History};
use crate::store::{RESOURCE_SLOT, Store};

struct LuaHeap<'a> {
    kernel: &'a Kernel,
    lua: &'a Lua,
}

/// A script may leave anything in a list for a while. Saying so is for the checks, and the journal goes on.
fn unreadable(mismatch: &Mismatch) -> Value {
    Value::record([("$unreadable", mismatch.message.as_str().into())])
}

impl LuaHeap<'_> {
    fn raw(&self, handle: Handle) -> Value {
        let read = self.kernel.reader().read_items(
            self.lua,
            &self.kernel.runtime().heap,
            [(handle.0, false)].into_iter(),
        );
        read.map_or_else(|(_, mismatch)| unreadable(&mismatch), |mut values| values.pop().unwrap_or_default())
    }
}

impl Heap for LuaHeap<'_> {
    fn value(&self, handle: Handle, ty: Option<&Type>) -> Value {
        match (self.raw(handle), ty) {
            // Only its type tells a map with the keys 1 to n from a list.
            (table, Some(ty)) if table.is_table() => {
                conform(ty, table, self.kernel.context(Fill::Refuse)).unwrap_or_else(|_| self.raw(handle))
            }
            (value, _) => value,
        }
    }

    fn config_override(&self, handle: Handle) -> Value {
        self.kernel.overrides.borrow().get(&handle).cloned().unwrap_or_default()
    }
}

/// The slot of an entity that is alive; for any other number, one that holds no entity.
pub fn living_slot(store: &Store, entity: f64) -> u32 {
    EntityId::from_number(entity).filter(|id| store.is_alive(*id)).map_or(RESOURCE_SLOT, EntityId::slot)
}

impl Kernel {
    #[inline]
    pub fn record(&self, lua: &Lua, tell: impl FnOnce(&mut History, &Store, &dyn Heap)) {
        self.state.borrow_mut().record(|history, store| tell(history, store, &LuaHeap { kernel: self, lua }));
    }

    /// Records a logic event, with details that come from a script.
    pub fn record_event(
        &self,
        lua: &Lua,
        event: Event,
        entity: f64,
        details: &[(&'static str, mlua::Value)],
    ) {
        self.record(lua, |history, store, heap| {
            if history.wants(event) {
                let read =
                    |value| self.reader().read(lua, value).unwrap_or_else(|mismatch| unreadable(&mismatch));
                let details: Vec<_> = details.iter().map(|(name, value)| (*name, read(value))).collect();
                history.catch_up(store, heap);
                history.note(store, event, living_slot(store, entity), &details);
            }
        });
    }

    /// Takes on a component's own log text, or returns what is wrong with it and the help.
    pub fn set_log_text(&self, component: ComponentId, text: &str) -> Option<(String, Option<String>)> {
        let pieces = Piece::parse(text, self.registry().schema(component));
        pieces.map(|pieces| self.log_texts.borrow_mut().insert(component, pieces)).err()
    }
}

impl Vm {
    /// `notice` is recorded first. A world that has begun is then listed.
    pub fn start_journal(&self, mut journal: Journal, has_begun: bool, notice: Option<(Event, &Details)>) {
        let kernel = Rc::downgrade(&self.kernel);
        journal.set_excuse(move |wait| match kernel.upgrade() {
            Some(kernel) => kernel.watchdog.excuse(wait),
            None => wait(),
        });
        let templates = self.catalog().templates.iter().map(|template| template.id.clone()).collect();
        let texts = self.kernel.log_texts.borrow();
        self.kernel.state.borrow_mut().start_history(journal, self.kernel.registry(), templates, &texts);
        self.kernel.record(&self.lua, |history, store, heap| {
            notice
                .into_iter()
                .for_each(|(event, details)| history.note(store, event, RESOURCE_SLOT, details));
            history.list_world(store, heap, has_begun);
            history.settle(store, heap, None);
        });
    }

    pub fn stop_journal(&self) -> Option<Journal> {
        self.kernel.state.borrow_mut().stop_history()
    }

    /// Comes after the world was emptied or replaced, and before any script sees it.
    pub(super) fn journal_new_world(&self) {
        self.kernel.record(&self.lua, |history, store, heap| {
            history.list_world(store, heap, true);
            history.settle(store, heap, None);
        });
    }

    /// Comes after each call into Lua.
    #[inline]
    pub(super) fn settle_journal(&self, failure: Option<&Report>) {
        self.kernel.record(&self.lua, |history, store, heap| {
            let crash = failure.map(|report| {
                let error = self.sources.failure(report, &self.kernel.limits, None);
                let place = error.place.map(|place| format!("{}:{}", place.file.name, place.position().0));
                let place = place.map(|place| place.as_str().into()).unwrap_or_default();
                let entity = report.details.field("entity").as_number().unwrap_or_default();
                (living_slot(store, entity), [("error", error.message.as_str().into()), ("place", place)])
            });
            history.settle(store, heap, crash.as_ref().map(|(slot, details)| (*slot, &details[..])));
        });
    }
}
