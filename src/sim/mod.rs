//! A running simulation: load, tick, capture, restore and reload. Knows nothing of players.

mod game;
mod hot_reload;
mod journal;
mod load;
mod observing;
mod options;
mod profiling;
mod reading;
mod reload;
mod testing;
mod viewing;

use std::rc::Rc;

pub use crate::script::{Declared, Method, Outline};
pub use game::{Command, GameResult, Rules, Seat, Standing};
pub use hot_reload::{HotReload, Notice};
pub use observing::{Part, PartKind};
pub use options::Options;
pub use testing::TestOutcome;
pub use viewing::Viewer;

use crate::content::{Catalog, Diagnostic, Diagnostics, ModSet};
use crate::schema::{Escape, Registry, Value, suggest};
use crate::script::Vm;
use crate::snapshot::{Loss, ModStamp, Snapshot};

const DEFAULT_SCENARIO: &str = "default";

/// One world and the scripts that play on it. It stays on the thread that made it; a [`Snapshot`] can travel.
///
/// ```
/// use tidemill::{Options, Sim};
///
/// let mut garden = Sim::new(&Options::new("garden"))?;
/// garden.step(20)?;
/// let snapshot = garden.capture()?;
///
/// let mut twin = Sim::load(&Options::new("garden"))?;
/// twin.restore(&snapshot, tidemill::Loss::Refuse)?;
/// garden.step(20)?;
/// twin.step(20)?;
/// assert_eq!(twin.hash()?, garden.hash()?);
/// # Ok::<(), tidemill::Diagnostics>(())
/// ```
pub struct Sim {
    vm: Vm,
    mods: ModSet,
    registry: Rc<Registry>,
    options: Options,
    /// An error left the world halfway through a tick.
    is_torn: bool,
    /// It has been started or restored.
    has_begun: bool,
}

impl Sim {
    /// Loads the mods and starts their game.
    pub fn new(options: &Options) -> Result<Self, Diagnostics> {
        let mut sim = Self::load(options)?;
        sim.start()?;
        Ok(sim)
    }

    /// Loads and checks the mods. The world is empty until [`Sim::start`] or [`Sim::restore`].
    pub fn load(options: &Options) -> Result<Self, Diagnostics> {
        Self::from_mods(ModSet::load(&options.mods, &options.settings)?, options)
    }

    /// As [`Sim::load`], for files that were read already.
    pub fn from_mods(mods: ModSet, options: &Options) -> Result<Self, Diagnostics> {
        load::load(mods, options, false)
    }

    /// Starts a new game at tick 0: the setup functions, then the scenario.
    pub fn start(&mut self) -> Result<(), Diagnostics> {
        self.start_with(self.options.seed, None)
    }

    /// Starts a new game in the same VM, whose compiled code it keeps. `seats` defaults to the game's fewest.
    pub fn start_with(&mut self, seed: u64, seats: Option<u32>) -> Result<(), Diagnostics> {
        let scenario = self.scenario()?;
        self.vm.clear(seed);
        (self.is_torn, self.has_begun) = (false, true);
        self.advance("start", (seats, scenario)).map(drop)
    }

    /// The scenario that a game starts with.
    pub(crate) fn scenario(&self) -> Result<Option<String>, Diagnostics> {
        let names = self.catalog().scenarios.iter().map(|scenario| scenario.name.as_str());
        let wanted = self.options.scenario.as_deref();
        let scenario =
            names.clone().find(|name| *name == wanted.unwrap_or(DEFAULT_SCENARIO)).map(String::from);
        if let (Some(wanted), None) = (wanted, &scenario) {
            let help = suggest(wanted, names).unwrap_or_else(|| "these mods have no scenarios".into());
            return Err(Diagnostic::new(format!("unknown scenario `{}`", wanted.escaped()))
                .help(help)
                .usage()
                .into());
        }
        Ok(scenario)
    }

    /// Runs `ticks` ticks. After an error the world is halfway through one, and must be restored or started anew.
    pub fn step(&mut self, ticks: u64) -> Result<(), Diagnostics> {
        (0..ticks).try_for_each(|_| self.advance("tick", ()).map(drop))
    }

    /// Calls an entry of the runtime that changes the world.
    fn advance(&mut self, entry: &str, args: impl mlua::IntoLuaMulti) -> Result<Value, Diagnostics> {
        self.check_whole()?;
        self.vm.call(entry, args).inspect_err(|_| self.is_torn = true)
    }

    fn check_whole(&self) -> Result<(), Diagnostics> {
        if self.is_torn {
            let help = "restore a snapshot, or start a new game".to_owned();
            return Err(Diagnostic::new("an earlier error left the world halfway through a tick")
                .help(help)
                .into());
        }
        Ok(())
    }

    pub fn tick(&self) -> u64 {
        self.vm.state().tick()
    }

    /// Resources do not count.
    pub fn entity_count(&self) -> usize {
        self.vm.state().store.entity_count()
    }

    /// The same for two worlds exactly when they will play on alike. It fails if a list or map holds bad data.
    pub fn hash(&self) -> Result<u64, Diagnostics> {
        Ok(self.snapshot()?.hash())
    }

    /// The whole world as a value. It fails if scripts keep state that the snapshot would lack.
    pub fn capture(&self) -> Result<Snapshot, Diagnostics> {
        self.check_hidden_state()?;
        self.snapshot()
    }

    fn snapshot(&self) -> Result<Snapshot, Diagnostics> {
        self.check_whole()?;
        Ok(Snapshot { mods: self.stamps(), settings: self.options.settings.clone(), ..self.vm.capture()? })
    }

    fn stamps(&self) -> Vec<ModStamp> {
        self.mods.mods.iter().map(|m| ModStamp { name: m.name.clone(), version: m.version.clone() }).collect()
    }

    /// Fails if a script's file-level local, or a table that one holds, has changed during play.
    pub fn check_hidden_state(&self) -> Result<(), Diagnostics> {
        self.vm.check_hidden_state()
    }

    /// Replaces the world, migrating the snapshot where the content has changed. Returns what that dropped.
    pub fn restore(&mut self, snapshot: &Snapshot, loss: Loss) -> Result<Vec<String>, Diagnostics> {
        let dropped = self.vm.restore(snapshot, &self.stamps(), loss, || self.is_torn = true)?;
        (self.is_torn, self.has_begun) = (false, true);
        Ok(dropped)
    }

    /// Sends each line of `print` to `output` instead of standard output. Returns where they went before.
    pub fn set_output(&mut self, output: impl FnMut(&str) + 'static) -> Box<dyn FnMut(&str)> {
        self.vm.replace_output(Box::new(output))
    }

    /// Keeps plugins from hearing again the events of ticks that are played a second time.
    pub(crate) fn set_rerunning(&self, is_rerunning: bool) {
        self.vm.set_rerunning(is_rerunning);
    }

    /// Runs Lua in the sandbox, as a script would run between two ticks, and returns its first result.
    pub fn eval(&mut self, code: &str) -> Result<Value, Diagnostics> {
        self.vm.eval(code)
    }

    pub fn mods(&self) -> &ModSet {
        &self.mods
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The declared methods, systems, commands and engines.
    pub fn outline(&self) -> Result<Outline, Diagnostics> {
        self.vm.outline()
    }

    pub fn catalog(&self) -> &Catalog {
        self.vm.catalog()
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }
}
