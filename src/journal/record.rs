//! What a journal is made of.

use std::str::FromStr;
use std::sync::Arc;

use super::Row;
use crate::schema::{EntityId, Escape, Value, suggest};

macro_rules! events {
    ($($variant:ident = $name:literal,)*) => {
        /// What happened.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Event { $($variant,)* }

        impl Event {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

events! {
    EntityCreated = "e_created",
    EntityDestroyed = "e_destroyed",
    ComponentAdded = "c_added",
    ComponentRemoved = "c_removed",
    ComponentReplaced = "c_replaced",
    WorldCleared = "world_cleared",
    SetupRun = "setup_run",
    SystemRun = "system_run",
    ReactiveSystemRun = "reactive_system_run",
    ListenerRun = "listener_run",
    SystemCrashed = "system_crashed",
    CommandAccepted = "command_accepted",
    CommandRefused = "command_refused",
    Reload = "reload",
    Log = "log",
}

impl FromStr for Event {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|event| event.name() == name).ok_or_else(|| {
            let help = suggest(name, Self::ALL.iter().map(|event| event.name())).unwrap_or_default();
            format!("unknown event `{}`; {help}", name.escaped())
        })
    }
}

/// Whose records these are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// The main mod's name.
    pub game: String,
    pub version: String,
    pub user: String,
    pub session: String,
    pub world: String,
    /// Counts from 1, and rises with each `world_cleared`.
    pub instance: u64,
}

/// The entity that a record is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    pub id: EntityId,
    /// The creation index: 1 for the world's first entity, and never reused.
    pub creation: u64,
}

/// What an event says beside a component's values, by name.
pub type Details = [(&'static str, Value)];

/// One event. It borrows from the world, so a sink copies what it keeps.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// Milliseconds since the Unix epoch.
    pub time: i64,
    pub tick: u64,
    /// Counts the journal's records from 0, so a gap shows that some were lost.
    pub index: u64,
    pub context: &'a Arc<Context>,
    pub event: Event,
    /// None for a resource, and for what concerns no entity.
    pub entity: Option<Subject>,
    pub row: Option<&'a Row>,
    pub details: &'a Details,
    /// As in `system:move`, or `system:move/handler:Trap.entered` for what ran inside or after it.
    pub cause: &'a Arc<str>,
}
