//! One Lua VM and the state that it plays on.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use mlua::{IntoLuaMulti, Lua, Table, ffi};
use rustc_hash::FxHashMap;

use super::kernel::{Kernel, Runtime};
use super::reports::{Report, Sources, mismatch_diagnostic, text_of};
use super::rows::Problem;
use super::watchdog::Watchdog;
use super::{Meter, host};
use crate::content::{Catalog, Diagnostic, Diagnostics, ModSet, Place, SourceFile};
use crate::schema::Value;
use crate::state::State;

static RUNTIME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/script/runtime");

/// What keeps a runaway script from taking the kernel down. `None` lifts a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// For each call into Lua: one script's loading, the setup, one tick, one test.
    pub time: Option<Duration>,
    /// In bytes, for the Lua heap and again for the world's entities, timers and events.
    pub memory: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Some(Duration::from_secs(10)), memory: Some(2 << 30) }
    }
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub seed: u64,
    pub strict: bool,
    pub jit: bool,
    pub limits: Limits,
}

pub struct Vm {
    pub(super) lua: Lua,
    pub(super) kernel: Rc<Kernel>,
    pub(super) sources: Sources,
    /// The components that declare `migrate`, and where.
    pub(super) migrating: FxHashMap<String, Option<Place>>,
    pub(super) is_loaded: bool,
}

/// The collector runs each time the heap has doubled, so a small game would mark the whole runtime over and over.
/// This much memory, which is never touched, spaces the runs out.
const BALLAST: usize = 4 << 20;

fn add_ballast(lua: &Lua, bytes: usize) -> mlua::Result<()> {
    // SAFETY: the closure runs protected, and the registry takes the new value off the stack.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_newuserdata(state, bytes);
            ffi::luaL_ref(state, ffi::LUA_REGISTRYINDEX);
        })
    }
}

impl Vm {
    /// A VM with the runtime, in which no script has run.
    pub fn new(mods: &ModSet, setup: &Setup) -> Result<Self, Diagnostics> {
        let failed =
            |error: &dyn std::fmt::Display| Diagnostic::new(format!("the VM could not start: {error}"));
        // SAFETY: only the runtime gets the `ffi` and `debug` libraries. Scripts run in `runtime/sandbox/sandbox.lua`.
        let lua = unsafe { Lua::unsafe_new() };
        let kernel = Rc::new(Kernel {
            state: RefCell::new(State::new(setup.seed, setup.limits.memory.unwrap_or(usize::MAX))),
            registry: RefCell::default(),
            template_ids: Default::default(),
            catalog: OnceCell::new(),
            runtime: OnceCell::new(),
            overrides: RefCell::default(),
            log_texts: RefCell::default(),
            held: RefCell::default(),
            refusal: Cell::new(None),
            output: RefCell::new(Box::new(|line| drop(writeln!(std::io::stdout(), "{line}")))),
            meter: RefCell::default(),
            is_rerunning: Cell::new(false),
            profiler: RefCell::default(),
            limits: setup.limits,
            heap_limit: Cell::new(0),
            watchdog: Watchdog::new(lua.state(), setup.limits.time).map_err(|error| failed(&error))?,
        });
        let vm = Self {
            lua,
            kernel,
            sources: Sources::default(),
            migrating: FxHashMap::default(),
            is_loaded: false,
        };
        vm.load_runtime(mods, setup).map_err(|error| failed(&error))?;
        Ok(vm)
    }

    fn load_runtime(&self, mods: &ModSet, setup: &Setup) -> mlua::Result<()> {
        let lua = &self.lua;
        lua.register_module("host", host::module(lua, &self.kernel, mods, setup)?)?;
        // The folders only sort the files for their readers: a module's name is its file's stem.
        let files = RUNTIME.files().chain(RUNTIME.dirs().flat_map(Dir::files));
        for file in files.filter(|file| file.path().extension().is_some_and(|ending| ending == "lua")) {
            let name = file.path().file_stem().unwrap_or_default().to_string_lossy();
            let chunk = lua.load(file.contents()).set_name(format!("=[kernel]/{name}"));
            lua.preload_module(&name, chunk.into_function()?)?;
        }
        let main: Table = lua.globals().get::<mlua::Function>("require")?.call("main")?;
        let _ = self.kernel.runtime.set(Runtime {
            entries: main.get("entries")?,
            call: main.get("call")?,
            recover: main.get("recover")?,
            freeze_config: main.get("freeze_config")?,
            heap: main.get("heap")?,
            message_names: main.get("message_names")?,
            memories: main.get("memories")?,
        });
        add_ballast(lua, BALLAST.min(setup.limits.memory.unwrap_or(usize::MAX) / 64))?;
        // The runtime's own share is not the scripts' to pay for.
        let limit = setup.limits.memory.map_or(0, |limit| limit.saturating_add(lua.used_memory()));
        self.kernel.heap_limit.set(limit.min(isize::MAX as usize));
        lua.set_memory_limit(self.kernel.heap_limit.get()).map(drop)
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.kernel.state.borrow()
    }

    pub fn catalog(&self) -> &Catalog {
        self.kernel.catalog()
    }

    /// Sends `print` to `output`, and returns where it went before.
    pub fn replace_output(&self, output: Box<dyn FnMut(&str)>) -> Box<dyn FnMut(&str)> {
        self.kernel.output.replace(output)
    }

    /// Frees what a failed engine left in its memory, which may be anything, and may fill the heap.
    pub fn forget_engine(&self, seat: u32) {
        let _ = self.kernel.runtime().memories.raw_set(seat, mlua::Value::Nil);
        let _ = self.lua.gc_collect();
    }

    /// Connects engines' budgets to `meter`.
    pub fn attach(&self, meter: &Arc<Meter>) {
        if !Arc::ptr_eq(&self.kernel.meter.borrow(), meter) {
            self.kernel.meter.replace(meter.clone());
        }
    }

    /// Calls an entry of `runtime/main.lua`, and reads its result as plain data.
    pub fn call(&self, entry: &str, args: impl IntoLuaMulti) -> Result<Value, Diagnostics> {
        let outcome = self.kernel.call(&self.lua, entry, args);
        self.settle_journal(outcome.as_ref().err().map(|report| &**report));
        match outcome.map_err(|report| self.failure(&report))? {
            mlua::Value::Nil => Ok(Value::Nil),
            mlua::Value::Boolean(flag) => Ok(flag.into()),
            mlua::Value::Integer(whole) if whole != 0 => Ok((whole as f64).into()),
            result => (self.kernel.reader().read(&self.lua, &result))
                .map_err(|mismatch| mismatch_diagnostic("the result", &mismatch).into()),
        }
    }

    pub(super) fn failure(&self, report: &Report) -> Diagnostic {
        self.sources.failure(report, &self.kernel.limits, self.is_loaded.then(|| self.state().tick()))
    }

    /// `place` is where the data was written.
    pub(super) fn problem(&self, problem: Problem, place: Option<&Place>) -> Diagnostics {
        match (problem, place) {
            (Problem::Data(root, found), _) => {
                found.iter().map(|mismatch| mismatch_diagnostic(&root, mismatch).at(place.cloned())).collect()
            }
            (Problem::Script(report), None) => self.failure(&report).into(),
            (Problem::Script(report), Some(place)) => {
                let mut failure = Diagnostic { notes: Vec::new(), ..self.failure(&report) };
                failure.related = failure.place.take().map(|line| Box::new((line, "raised here".into())));
                failure.at(place.clone()).into()
            }
        }
    }

    /// The line that a `kernel.Site` names.
    pub fn place(&self, site: &Value) -> Option<Place> {
        self.sources.line(site)
    }

    /// Runs a chunk in the sandbox, and returns its first result.
    pub fn eval(&mut self, code: &str) -> Result<Value, Diagnostics> {
        self.sources.add(&SourceFile::new("eval", "eval", code));
        self.call("eval", ("eval", code))
    }

    /// Fails if a script's local, or a table that one holds, has changed since loading.
    pub fn check_hidden_state(&self) -> Result<(), Diagnostics> {
        let help = "keep it in a component or a tm.resource; for a cache that never changes a result, use tm.scratch()";
        let describe = |route: &Value| {
            let site = route.field("site");
            let (file, path) =
                (site.field("source").label(), text_of(route.field("path")).unwrap_or_default());
            let name = route.field("name").as_text();
            let subject = name.map_or(format!("the table that {file} returns"), |name| {
                format!("the local `{name}` of {file}")
            });
            let at = if path.is_empty() { path } else { format!(" at `{}{path}`", name.unwrap_or_default()) };
            Diagnostic::new(format!("{subject} changed during play{at}, and a save would lose that"))
                .at(self.sources.local(site, name.unwrap_or_default()))
                .help(help.to_owned())
        };
        let mut found: Diagnostics = self.call("changed_locals", ())?.items().iter().map(describe).collect();
        found.0.sort_by(|a, b| a.message.cmp(&b.message));
        found.or_ok(())
    }
}
