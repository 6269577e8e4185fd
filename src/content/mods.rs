//! The mods of one game, read into memory.

use std::path::PathBuf;
use std::sync::Arc;

use super::SourceFile;
use crate::schema::Value;

/// Every mod that a game loads, dependencies first.
#[derive(Clone, Debug)]
pub struct ModSet {
    pub mods: Vec<Mod>,
    /// The position in `mods` of the one that was named first.
    pub main: usize,
    pub tick_rate: f64,
    /// `tm.settings`, after every override.
    pub settings: Value,
}

#[derive(Clone, Debug)]
pub struct Mod {
    pub name: String,
    pub version: String,
    pub depends: Vec<String>,
    /// The folders that its files came from; none for an embedded mod.
    pub folders: Vec<PathBuf>,
    /// In path order.
    pub scripts: Vec<Script>,
    /// The Lua files under `tests/`, in path order.
    pub tests: Vec<Script>,
}

#[derive(Clone, Debug)]
pub struct Script {
    /// The name that `require` takes, such as `wolves.pack`.
    pub module: String,
    pub file: Arc<SourceFile>,
}
