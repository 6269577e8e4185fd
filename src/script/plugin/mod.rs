//! What a host adds to the kernel in Rust: components, systems, functions and listeners.

mod cells;
mod checks;
mod commands;
mod declare;
mod layout;
mod runner;
mod system;

use std::fmt;
use std::sync::Arc;

pub use cells::{Cell, Choice, Component, Flag, Link, Shape, choice, flag, int, link, number};
pub use commands::{Commands, Step};
pub use system::{Access, Query, Res, System};

use crate::schema::Value;

type Function = Arc<dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync>;
type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// An event from `world:emit`, or from a timer that belongs to no entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub tick: u64,
    pub name: String,
    pub data: Value,
}

/// Declarations that are made before those of any mod, and again at each reload. It goes into
/// [`Options::plugins`](crate::Options::plugins), and can be sent to another thread with them.
#[derive(Clone)]
pub struct Plugin {
    name: String,
    components: Vec<Shape>,
    systems: Vec<System>,
    replacements: Vec<System>,
    functions: Vec<(String, Function)>,
    listeners: Vec<(String, Listener)>,
    /// Shared by clones, as closures cannot be compared.
    identity: Arc<()>,
}

impl Plugin {
    /// Scripts get its functions with `require(name)`.
    pub fn new(name: impl Into<String>) -> Self {
        let (components, systems, replacements, functions, listeners, identity) = Default::default();
        Self { name: name.into(), components, systems, replacements, functions, listeners, identity }
    }

    fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        Self { identity: Arc::default(), ..self }
    }

    /// Declares a component whose state fields are those of `T`.
    pub fn component<T: Component>(self) -> Self {
        self.with(|plugin| plugin.components.push(T::shape()))
    }

    /// Declares a system. It runs before those of the mods, unless `before` or `after` says otherwise.
    pub fn system(self, system: System) -> Self {
        self.with(|plugin| plugin.systems.push(system))
    }

    /// Runs `system` in place of the `each` of the scripted system of its name, which keeps its query, its
    /// place in the tick and its other callbacks.
    pub fn replace_system(self, system: System) -> Self {
        self.with(|plugin| plugin.replacements.push(system))
    }

    /// Gives scripts a function on plain data. An `Err` is an error at the line that called it. For games to
    /// repeat, its result must depend on its arguments alone.
    pub fn function(
        self,
        name: impl Into<String>,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.with(|plugin| plugin.functions.push((name.into(), Arc::new(function))))
    }

    /// Hears each event of this name when it is delivered, but none inside `world:try`.
    pub fn on(self, event: impl Into<String>, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.with(|plugin| plugin.listeners.push((event.into(), Arc::new(listener))))
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Plugin").field(&self.name).finish()
    }
}

impl PartialEq for Plugin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.identity, &other.identity)
    }
}
