//! The mods of one game, read into memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::gather::gather;
use super::manifest::Manifest;
use super::{Diagnostic, Diagnostics, SourceFile, settings};
use crate::schema::Value;

const DEFAULT_TICK_RATE: f64 = 20.0;

/// Every mod that a game loads, dependencies first.
#[derive(Clone, Debug)]
pub struct ModSet {
    pub mods: Vec<Mod>,
    /// The position in `mods` of the one that was named first.
    pub main: usize,
    pub tick_rate: f64,
    /// `tm.settings`, after every override.
    pub settings: Value,
    /// For each mod, the positions of itself and of all that it depends on, directly or not.
    needs: Vec<BTreeSet<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Mod {
    pub name: String,
    pub version: String,
    pub depends: Vec<String>,
    /// The folders that its files came from; none for an embedded mod.
    pub folders: Vec<PathBuf>,
    /// The folders under which a new file would belong to it. They need not exist.
    pub trees: Vec<PathBuf>,
    pub manifest: Option<Arc<SourceFile>>,
    /// The YAML files under `entities/`, in path order.
    pub entities: Vec<Arc<SourceFile>>,
    /// In path order.
    pub scripts: Vec<Script>,
    /// The Lua files under `tests/`, in path order.
    pub tests: Vec<Script>,
    /// The YAML files under `tests/`, in path order.
    pub fixtures: Vec<Arc<SourceFile>>,
    /// One for each file under `entities/` that is not text. They are reported with the other YAML errors.
    pub(super) garbled: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Script {
    /// The name that `require` takes, such as `wolves.pack`.
    pub module: String,
    pub file: Arc<SourceFile>,
}

impl ModSet {
    /// Finds and reads `names` (the main mod, then any others) and their dependencies, and applies `overrides`
    /// to their settings.
    pub fn load(names: &[String], overrides: &[(String, String)]) -> Result<Self, Diagnostics> {
        let (found, main) = gather(names)?;
        let (manifests, mods): (Vec<_>, Vec<_>) = found.into_iter().map(|f| (f.manifest, f.content)).unzip();
        let position = |name: &String| mods.iter().position(|other| other.name == *name);
        let mut needs: Vec<BTreeSet<usize>> = Vec::new();
        for (at, content) in mods.iter().enumerate() {
            let inherited = content.depends.iter().filter_map(position).flat_map(|other| &needs[other]);
            needs.push(inherited.copied().chain([at]).collect());
        }
        let main = position(&main).unwrap_or_default();
        let mut set = Self { mods, main, tick_rate: DEFAULT_TICK_RATE, settings: Value::Nil, needs };
        let mut errors = Vec::new();
        set.configure(&manifests, overrides, &mut errors);
        errors.into_iter().collect::<Diagnostics>().or_ok(set)
    }

    /// A hash of the names and texts of all files. It is the same on every machine and in every folder.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for content in &self.mods {
            let texts = content.files().flat_map(|file| [&file.name, &file.text]);
            for text in [&content.name].into_iter().chain(texts) {
                hasher.update(&(text.len() as u64).to_le_bytes());
                hasher.update(text.as_bytes());
            }
        }
        hasher.digest()
    }

    /// Whether the mod at `dependent` depends on the one at `other`, directly or not.
    pub(super) fn depends_on(&self, dependent: usize, other: usize) -> bool {
        dependent != other && self.needs.get(dependent).is_some_and(|needs| needs.contains(&other))
    }

    /// Whether what the mod at `later` says replaces what the one at `earlier` said. It does, unless it is an
    /// unrelated addition to the main mod: that would let the order of two names decide the game.
    pub(super) fn outranks(&self, later: usize, earlier: usize) -> bool {
        let is_core = |at| self.needs[self.main].contains(&at);
        self.depends_on(later, earlier) || is_core(later) || !is_core(earlier)
    }

    fn configure(
        &mut self,
        manifests: &[Manifest],
        overrides: &[(String, String)],
        errors: &mut Vec<Diagnostic>,
    ) {
        let mut rate_owner = None;
        // Each setting's value, and the mod that gave it.
        let mut declared: BTreeMap<&str, (usize, Value)> = BTreeMap::new();
        for (at, manifest) in manifests.iter().enumerate() {
            if let Some(rate) = manifest.tick_rate.filter(|_| rate_owner.is_none_or(|o| self.outranks(at, o)))
            {
                (self.tick_rate, rate_owner) = (rate, Some(at));
            }
            for (key, node) in &manifest.settings {
                let (owner, value) = declared.entry(key.text()).or_insert((at, Value::Nil));
                if self.outranks(at, *owner) {
                    (*owner, *value) = (at, settings::overridden(value, node));
                }
            }
        }
        let mut all = Value::record(declared.into_iter().map(|(key, (_, value))| (key, value)));
        for (key, text) in overrides {
            match settings::set(&all, key, text) {
                Ok(changed) => all = changed,
                Err(error) => errors.push(error),
            }
        }
        self.settings = settings::canonical(all, errors);
    }
}

impl Mod {
    /// Every file that was read.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        let lua = self.scripts.iter().chain(&self.tests).map(|script| &script.file);
        self.manifest
            .iter()
            .chain(&self.entities)
            .chain(self.garbled_files())
            .chain(&self.fixtures)
            .chain(lua)
    }

    pub(super) fn garbled_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.garbled.iter().filter_map(|error| Some(&error.place.as_ref()?.file))
    }
}
