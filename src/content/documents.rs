//! A game's YAML, sorted into templates, scenarios and patches before any schema is known.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::node::{Body, Node};
use super::{Diagnostic, Diagnostics, ModSet, Place, SourceFile, yaml};
use crate::schema::{Kind, Value};

#[derive(Clone, Debug, Default)]
pub struct Documents {
    pub(super) templates: IndexMap<Value, Definition>,
    pub(super) scenarios: IndexMap<String, Definition>,
    /// The targets of patches that have none, and whether each patch is a scenario's.
    pub(super) stray_patches: Vec<(Node, bool)>,
    /// What the unreadable parts of files may define, so that it is not also reported as unknown.
    pub(super) lost_names: FxHashSet<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    /// Where it is named.
    pub place: Place,
    /// The document that defines it, then its patches in load order.
    pub layers: Vec<Node>,
    /// The position of its mod. Fixtures come after all mods.
    owner: usize,
}

impl Documents {
    /// Reads the YAML of every mod and, if asked, the main mod's fixtures. A broken file hides no other's errors.
    pub fn parse(mods: &ModSet, with_fixtures: bool) -> (Self, Diagnostics) {
        let mut sorter = Sorter { mods, documents: Self::default(), patches: Vec::new(), errors: Vec::new() };
        for content in &mods.mods {
            content.garbled_files().for_each(|file| sorter.lose(file));
            sorter.errors.extend_from_slice(&content.garbled);
        }
        let fixtures = with_fixtures.then(|| &mods.mods[mods.main].fixtures);
        for (owner, files) in mods.mods.iter().map(|content| &content.entities).chain(fixtures).enumerate() {
            for file in files {
                let parsed = yaml::parse(file, &mut sorter.errors);
                if !parsed.is_whole {
                    sorter.lose(file);
                }
                parsed.documents.into_iter().for_each(|node| sorter.add(node, owner));
            }
        }
        for (node, owner) in std::mem::take(&mut sorter.patches) {
            sorter.attach_patch(node, owner);
        }
        (sorter.documents, sorter.errors.into_iter().collect())
    }

    /// The ids of all templates, unless a file that could not be read may define more.
    pub(crate) fn template_ids(&self) -> Option<IndexSet<Value>> {
        self.lost_names.is_empty().then(|| self.templates.keys().cloned().collect())
    }
}

struct Sorter<'a> {
    mods: &'a ModSet,
    documents: Documents,
    patches: Vec<(Node, usize)>,
    errors: Vec<Diagnostic>,
}

impl Sorter<'_> {
    fn lose(&mut self, file: &SourceFile) {
        let after_keys = ["id:", "scenario:"].into_iter().flat_map(|key| file.text.split(key).skip(1));
        let names = after_keys.filter_map(|rest| rest.split(['\n', ',', '}', '#']).next());
        let names = names.map(|name| name.trim().trim_matches(['"', '\'']));
        self.documents.lost_names.extend(names.chain([stem(file)]).map(str::to_owned));
    }

    fn add(&mut self, node: Node, owner: usize) {
        if !matches!(node.body, Body::Map(_)) || node.tag.is_some() {
            let error = node.expected("a document", "a template, a patch or a scenario, which are maps");
            let help = error.help.clone().unwrap_or_else(|| "part documents with a line of `---`".into());
            self.errors.push(error.help(help));
            // One search of a file is enough, however many of its documents are wrong.
            if !self.documents.lost_names.contains(stem(&node.place.file)) {
                self.lose(&node.place.file);
            }
            return;
        }
        let mut kinds =
            node.entries().iter().filter(|(key, _)| matches!(key.text(), "id" | "patch" | "scenario"));
        let first = kinds.next();
        if let (Some((first, _)), Some((second, _))) = (first, kinds.next()) {
            let message = format!("one document cannot have both `{}` and `{}`", first.text(), second.text());
            let error = second.error(message).also(first.place.clone(), "the document starts here");
            self.errors.push(error.help("part documents with a line of `---`".to_owned()));
            let names = node.entries().iter().filter(|(key, _)| matches!(key.text(), "id" | "scenario"));
            return self.documents.lost_names.extend(names.map(|(_, name)| name.text().to_owned()));
        }
        match first.map(|(key, name)| (key.text(), name.clone())) {
            Some(("patch", _)) => self.patches.push((node, owner)),
            Some(("scenario", name)) => self.add_scenario(&name, node, owner),
            named => self.add_template(named.map(|(_, id)| id).filter(|id| !id.is_empty()), node, owner),
        }
    }

    fn add_template(&mut self, named: Option<Node>, node: Node, owner: usize) {
        let place = named.as_ref().unwrap_or(&node).place.clone();
        let id = match &named {
            Some(id) => id.read(Kind::Key, "id", &mut self.errors),
            None => {
                let stem = stem(&place.file);
                let number = stem.parse::<i32>().ok().filter(|number| number.to_string() == stem);
                Some(number.map_or_else(|| stem.into(), |number| f64::from(number).into()))
            }
        };
        let Some(id) = id else { return };
        if let Some(first) = self.documents.templates.get(&id) {
            let help = match named {
                Some(_) => format!("choose another id, or change the first with `patch: {}`", id.label()),
                None => "a template with no `id` is named after its file: give it one".into(),
            };
            return self.errors.push(defined_twice("template", &id.label(), first, place).help(help));
        }
        self.documents.templates.insert(id, Definition { place, layers: vec![node], owner });
    }

    fn add_scenario(&mut self, named: &Node, node: Node, owner: usize) {
        let Some(name) = named.read_text("scenario", &mut self.errors) else { return };
        let place = named.place.clone();
        match self.documents.scenarios.get(&name) {
            Some(first) if first.owner == owner => {
                self.errors.push(defined_twice("scenario", &name, first, place))
            }
            Some(first) if !self.is_fixture(owner) && !self.mods.outranks(owner, first.owner) => {}
            _ => drop(self.documents.scenarios.insert(name, Definition { place, layers: vec![node], owner })),
        }
    }

    fn is_fixture(&self, owner: usize) -> bool {
        owner == self.mods.mods.len()
    }

    fn attach_patch(&mut self, node: Node, owner: usize) {
        let Some(target) = node.get("patch").cloned() else { return };
        let Some(id) = target.read(Kind::Key, "patch", &mut self.errors) else { return };
        let is_for_scenario = node.get("spawn").is_some();
        let scenario_owner = self.documents.scenarios.get(target.text()).map(|scenario| scenario.owner);
        let is_outdated = scenario_owner
            .is_some_and(|by| self.mods.depends_on(by, owner) || (self.is_fixture(by) && by != owner));
        match (self.documents.templates.get_mut(&id), scenario_owner) {
            (Some(template), _) if !is_for_scenario || scenario_owner.is_none() => template.layers.push(node),
            // The patch was meant for the scenario that a later mod has replaced.
            _ if is_outdated => {}
            (_, Some(_)) => self.documents.scenarios[target.text()].layers.push(node),
            _ => self.documents.stray_patches.push((target, is_for_scenario)),
        }
    }
}

fn stem(file: &SourceFile) -> &str {
    Path::new(&file.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn defined_twice(what: &str, name: &str, first: &Definition, place: Place) -> Diagnostic {
    Diagnostic::new(format!("the {what} `{name}` is defined twice"))
        .at(place)
        .also(first.place.clone(), "first defined here")
}
