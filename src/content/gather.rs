//! Reads the named mods and all that they depend on, and puts them in order.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{Language, MANIFEST, RawFile};
use super::locate::Location;
use super::manifest::Manifest;
use super::{Diagnostic, Diagnostics, Mod, Script, SourceFile};
use crate::schema::{cycle_text, stable_order};

pub struct Found {
    location: Location,
    pub manifest: Manifest,
    pub content: Mod,
}

/// The mods in load order, and the name of the one that `names` starts with.
pub fn gather(names: &[String]) -> Result<(Vec<Found>, String), Diagnostics> {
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
    errors.into_iter().collect::<Diagnostics>().or_ok((found, main))
}

impl Mod {
    fn add_file(&mut self, RawFile { path, inner, bytes }: RawFile) -> Result<(), Diagnostic> {
        let file = match SourceFile::decode(path, format!("{}/{inner}", self.name), &bytes) {
            Err(error) if inner.starts_with("entities/") => {
                self.garbled.push(error);
                return Ok(());
            }
            decoded => decoded?,
        };
        if Language::of(&inner) == Some(Language::Lua) {
            super::lookalikes::check_lua(&file)?;
        }
        let stem = inner.rsplit_once('.').map_or(&*inner, |(stem, _)| stem);
        let module = format!("{}.{}", self.name, stem.trim_prefix("scripts/").replace('/', "."));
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
        trees: location.trees(),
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
    let cycle = stable_order(waiting.len(), edges).1.into_iter().next().unwrap_or_default();
    let names = cycle.iter().map(|&at| &waiting[at].content.name);
    let second = names.clone().cycle().nth(1);
    let link = cycle
        .first()
        .and_then(|&at| waiting[at].manifest.depends.iter().find(|(name, _)| Some(name) == second));
    Diagnostic::new(format!("mods depend on each other in a cycle: {}", cycle_text(names)))
        .at(link.map(|(_, place)| place.clone()))
        .help("take one of them out of `depends`".to_owned())
}
