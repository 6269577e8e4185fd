//! The mods of one game, read into memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::files::{Language, MANIFEST, RawFile};
use super::locate::Location;
use super::manifest::Manifest;
use super::{Diagnostic, Diagnostics, SourceFile, scalar, settings};
use crate::schema::{Kind, Value, stable_order};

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
    pub manifest: Option<Arc<SourceFile>>,
    /// The YAML files under `entities/`, in path order.
    pub entities: Vec<Arc<SourceFile>>,
    /// In path order.
    pub scripts: Vec<Script>,
    /// The Lua files under `tests/`, in path order.
    pub tests: Vec<Script>,
    /// The YAML files under `tests/`, in path order.
    pub fixtures: Vec<Arc<SourceFile>>,
}

#[derive(Clone, Debug)]
pub struct Script {
    /// The name that `require` takes, such as `wolves.pack`.
    pub module: String,
    pub file: Arc<SourceFile>,
}

struct Found {
    location: Location,
    manifest: Manifest,
    content: Mod,
}

impl ModSet {
    /// Finds and reads `names` (the main mod, then any others) and their dependencies, and applies `overrides`
    /// to their settings.
    pub fn load(names: &[String], overrides: &[(String, String)]) -> Result<Self, Diagnostics> {
        let mut errors = Vec::new();
        let mut found = Vec::new();
        for name in names {
            let added = Location::find(name).and_then(|location| add(&mut found, location, &mut errors));
            errors.extend(added.err());
        }
        add_dependencies(&mut found, &mut errors);
        let Some(main) = found.first().map(|first| first.content.name.clone()) else {
            errors.extend(names.is_empty().then(|| Diagnostic::new("no mod was named")));
            return Err(errors.into_iter().collect());
        };
        errors.extend(sort(&mut found).err());
        if !errors.is_empty() {
            return Err(errors.into_iter().collect());
        }
        let (manifests, mods): (Vec<_>, Vec<_>) = found.into_iter().map(|f| (f.manifest, f.content)).unzip();
        let position = |name: &String| mods.iter().position(|other| other.name == *name);
        let mut needs: Vec<BTreeSet<usize>> = Vec::new();
        for (at, content) in mods.iter().enumerate() {
            let inherited = content.depends.iter().filter_map(position).flat_map(|other| &needs[other]);
            needs.push(inherited.copied().chain([at]).collect());
        }
        let main = position(&main).unwrap_or_default();
        let mut set = Self { mods, main, tick_rate: DEFAULT_TICK_RATE, settings: Value::Nil, needs };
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
        let mut declared: BTreeMap<String, (usize, Value, Value)> = BTreeMap::new();
        for (at, manifest) in manifests.iter().enumerate() {
            if let Some(rate) = manifest.tick_rate.filter(|_| rate_owner.is_none_or(|o| self.outranks(at, o)))
            {
                (self.tick_rate, rate_owner) = (rate, Some(at));
            }
            for (key, node) in &manifest.settings {
                let key = scalar::read_key(key, &Kind::Text);
                let (owner, _, value) = declared.entry(key.label()).or_insert((at, key, Value::Nil));
                if self.outranks(at, *owner) {
                    (*owner, *value) = (at, settings::overridden(value, node));
                }
            }
        }
        let mut all = Value::map(declared.into_values().map(|(_, key, value)| (key, value)));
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
        self.manifest.iter().chain(&self.entities).chain(&self.fixtures).chain(lua)
    }

    fn add_file(&mut self, RawFile { path, inner, bytes }: RawFile) -> Result<(), Diagnostic> {
        let file = SourceFile::decode(path, format!("{}/{inner}", self.name), &bytes)?;
        let stem = inner.rsplit_once('.').map_or(&*inner, |(stem, _)| stem);
        let module =
            format!("{}.{}", self.name, stem.strip_prefix("scripts/").unwrap_or(stem).replace('/', "."));
        match (inner.split('/').next(), Language::of(&inner)) {
            (Some(MANIFEST), _) => {
                if let Some(first) = self.manifest.replace(file.clone()) {
                    let message =
                        format!("a mod has one manifest, not both {} and {}", first.path, file.path);
                    return Err(Diagnostic::new(message));
                }
            }
            (Some("entities"), Some(Language::Yaml)) => self.entities.push(file),
            (Some("scripts"), Some(Language::Lua)) => self.scripts.push(Script { module, file }),
            (Some("tests"), Some(Language::Yaml)) => self.fixtures.push(file),
            (Some("tests"), Some(Language::Lua)) => self.tests.push(Script { module, file }),
            _ => {}
        }
        Ok(())
    }
}

fn read(location: Location, errors: &mut Vec<Diagnostic>) -> Found {
    let files = location.read(errors);
    let manifest = (files.iter().find(|file| file.inner == MANIFEST))
        .and_then(|file| SourceFile::decode(file.path.clone(), MANIFEST.into(), &file.bytes).ok())
        .map_or_else(Manifest::default, |file| Manifest::parse(&file, errors));
    let mut content = Mod {
        name: manifest.name.clone().unwrap_or_else(|| location.default_name()),
        version: manifest.version.clone().unwrap_or_else(|| "0.0.0".into()),
        folders: location.folders(),
        ..Mod::default()
    };
    errors.extend(files.into_iter().filter_map(|file| content.add_file(file).err()));
    let mut modules = BTreeMap::new();
    for Script { module, file } in content.scripts.iter().chain(&content.tests) {
        if let Some(first) = modules.insert(module, &file.path) {
            let message = format!("{first} and {} are both the module `{module}`", file.path);
            errors.push(Diagnostic::new(message).help("rename one of them".to_owned()));
        }
    }
    Found { location, manifest, content }
}

/// Reads the mod at `location` unless it is known already, and returns its name.
fn add(
    found: &mut Vec<Found>,
    location: Location,
    errors: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    if let Some(known) = found.iter().find(|known| known.location.is_same(&location)) {
        return Ok(known.content.name.clone());
    }
    let new = read(location, errors);
    let name = new.content.name.clone();
    if let Some(rival) = found.iter().find(|known| known.content.name == name) {
        let origin = |f: &Found| {
            f.content.folders.first().map_or("the bundled one".into(), |p| p.display().to_string())
        };
        return Err(Diagnostic::new(format!(
            "two mods are named `{name}`: {} and {}",
            origin(rival),
            origin(&new)
        ))
        .help("give one of them another `name` in its mod.yaml".to_owned()));
    }
    found.push(new);
    Ok(name)
}

fn add_dependencies(found: &mut Vec<Found>, errors: &mut Vec<Diagnostic>) {
    let mut next = 0;
    while let Some(dependent) = found.get(next) {
        let (location, depends) = (dependent.location.clone(), dependent.manifest.depends.clone());
        for (name, place) in depends {
            let added = if found.iter().any(|known| known.content.name == name) {
                Ok(name)
            } else {
                location.find_dependency(&name).and_then(|location| add(found, location, errors))
            };
            match added {
                Ok(name) => found[next].content.depends.push(name),
                Err(error) => errors.push(error.at(place)),
            }
        }
        next += 1;
    }
}

/// Of the mods whose dependencies are loaded, the one whose name comes first is always next.
fn sort(found: &mut [Found]) -> Result<(), Diagnostic> {
    found.sort_by(|a, b| a.content.name.cmp(&b.content.name));
    let mut placed = BTreeSet::new();
    for next in 0..found.len() {
        let waiting = &mut found[next..];
        let is_ready = |f: &Found| f.content.depends.iter().all(|name| placed.contains(name));
        let ready = waiting.iter().position(is_ready).ok_or_else(|| cycle(waiting))?;
        waiting[..=ready].rotate_right(1);
        placed.insert(waiting[0].content.name.clone());
    }
    Ok(())
}

fn cycle(waiting: &[Found]) -> Diagnostic {
    let position = |name: &String| waiting.iter().position(|other| other.content.name == *name);
    let edges = (waiting.iter().enumerate())
        .flat_map(|(at, f)| f.content.depends.iter().filter_map(position).map(move |first| (first, at)));
    let cycle = stable_order(waiting.len(), edges).err().unwrap_or_default();
    let names: Vec<_> = cycle.iter().chain(cycle.first()).map(|&at| &*waiting[at].content.name).collect();
    let link =
        cycle.first().and_then(|&at| waiting[at].manifest.depends.iter().find(|(name, _)| name == names[1]));
    Diagnostic::new(format!("mods depend on each other in a cycle: {}", names.join(" -> ")))
        .at(link.map(|(_, place)| place.clone()))
        .help("take one of them out of `depends`".to_owned())
}
