//! What a simulation is made from.

use crate::script::Limits;
use crate::script::plugin::Plugin;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Folders or names, as on the command line: the game, then any mods to load with it.
    pub mods: Vec<String>,
    pub seed: u64,
    /// Overrides of the mods' settings, each a key and YAML text.
    pub settings: Vec<(String, String)>,
    /// Without one, the scenario `default` runs if there is such a one.
    pub scenario: Option<String>,
    /// Checks lists and maps after every system, and invariants after every tick.
    pub strict: bool,
    /// The results are the same without it, only slower.
    pub jit: bool,
    /// Notes which lines of the scripts run, for smoke runs. It needs `jit` off.
    pub counts_lines: bool,
    pub limits: Limits,
    /// What the host adds in Rust.
    pub plugins: Vec<Plugin>,
}

impl Options {
    pub fn new(game: impl Into<String>) -> Self {
        Self {
            mods: vec![game.into()],
            seed: 0,
            settings: Vec::new(),
            scenario: None,
            strict: false,
            jit: true,
            counts_lines: false,
            limits: Limits::default(),
            plugins: Vec::new(),
        }
    }
}
