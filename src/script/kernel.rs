//! What the VM's owner and its bindings share.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use mlua::{Function, IntoLuaMulti, Lua, Table};
use rustc_hash::FxHashMap;

use super::convert::{Held, Reader};
use super::profile::Profiler;
use super::reports::Report;
use super::watchdog::{Halt, Watchdog};
use super::{Limits, Meter};
use crate::content::Catalog;
use crate::journal::Piece;
use crate::schema::{ComponentId, Context, Fill, Registry, Value};
use crate::state::{Handle, Refusal, State};

const ROOM_FOR_A_REPORT: usize = 4 << 20;

/// Where `print` goes.
pub type Output = Box<dyn FnMut(&str)>;

/// `state` is never borrowed while Lua runs, so that the bindings can always have it.
pub struct Kernel {
    pub state: RefCell<State>,
    pub registry: RefCell<Rc<Registry>>,
    pub catalog: OnceCell<Catalog>,
    /// What a type's default may name, before there is a catalog. Unset if some YAML could not be read.
    pub template_ids: OnceCell<IndexSet<Value>>,
    pub runtime: OnceCell<Runtime>,
    /// The override behind each config that an entity has to itself.
    pub overrides: RefCell<FxHashMap<Handle, Value>>,
    /// The components' own texts for the journal.
    pub log_texts: RefCell<FxHashMap<ComponentId, Vec<Piece>>>,
    pub held: RefCell<Held>,
    /// Why the last change was refused.
    pub refusal: Cell<Option<Refusal>>,
    pub output: RefCell<Output>,
    /// Hears from the engine that is thinking.
    pub meter: RefCell<Arc<Meter>>,
    /// Ticks are being played a second time, to find the way back to one of them.
    pub is_rerunning: Cell<bool>,
    pub(super) profiler: RefCell<Option<Rc<Profiler>>>,
    pub limits: Limits,
    /// The limit on the Lua heap as mlua takes it, with the runtime's own share.
    pub heap_limit: Cell<usize>,
    pub watchdog: Watchdog,
}

/// What `runtime/main.lua` returns.
pub struct Runtime {
    /// Looked up here, as handing Lua a name costs a tenth of an idle tick.
    pub entries: FxHashMap<String, Function>,
    pub call: Function,
    pub recover: Function,
    pub freeze_config: Function,
    pub heap: Table,
    pub message_names: Table,
    pub memories: Table,
}

impl Kernel {
    pub fn registry(&self) -> Rc<Registry> {
        self.registry.borrow().clone()
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get().expect("templates are resolved before anything uses them")
    }

    pub fn runtime(&self) -> &Runtime {
        self.runtime.get().expect("the runtime is loaded with the VM")
    }

    pub fn context(&self, fill: Fill) -> Context<'_> {
        Context { fill, templates: self.catalog.get().map(|catalog| &catalog.ids) }
    }

    pub fn reader(&self) -> Reader {
        Reader::new(self.limits.memory.unwrap_or(usize::MAX), self.held.borrow().clone())
    }

    /// Calls an entry of `runtime/main.lua` under the limits.
    pub fn call(&self, lua: &Lua, entry: &str, args: impl IntoLuaMulti) -> Result<mlua::Value, Box<Report>> {
        let is_outermost = !self.watchdog.is_calling();
        let entry = &self.runtime().entries[entry];
        self.watchdog.guard(|| {
            let outcome =
                self.profiled(lua, || self.runtime().call.call::<(bool, mlua::Value)>((entry, args)));
            if let Ok((true, result)) = outcome {
                return Ok(result);
            }
            let mut report =
                Self::unprofiled(lua, || self.recover(lua, is_outermost)).unwrap_or_else(Report::from);
            // A limit can also strike in the runtime, just outside its own protected call.
            if let Err(error) = outcome {
                report.message = error.to_string();
            }
            if report.is_out_of_memory() {
                self.watchdog.halt(Halt::Memory);
                // LuaJIT does not collect when an allocation fails.
                let _ = lua.gc_collect();
            }
            Err(Box::new(Report { halt: self.watchdog.halted(), ..report }))
        })
    }

    fn recover(&self, lua: &Lua, is_outermost: bool) -> mlua::Result<Report> {
        lua.set_memory_limit(lua.used_memory() + ROOM_FOR_A_REPORT)?;
        let report =
            self.runtime().recover.call::<mlua::Value>(is_outermost).map(|report| Report::read(lua, &report));
        lua.set_memory_limit(self.heap_limit.get())?;
        report
    }

    /// Keeps a refusal for the script to raise.
    pub fn settle<T>(&self, outcome: Result<T, Refusal>) -> Option<T> {
        outcome
            .map_err(|refusal| {
                if matches!(refusal, Refusal::Memory) {
                    self.watchdog.halt(Halt::Memory);
                }
                self.refusal.set(Some(refusal));
            })
            .ok()
    }
}
