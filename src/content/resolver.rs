//! What resolving templates and scenarios have in common: looking up names, validating, and reporting.

use super::layers::Merged;
use super::node::{Node, missing_space};
use super::traced::{Data, Traced};
use super::{Diagnostic, Diagnostics, Documents, Place};
use crate::schema::{Context, Escape, Fill, Registry, Type, Value, conform, suggest};

/// How many names "did you mean" may compare in all. Past that, errors come without it rather than slowly.
const SUGGESTION_BUDGET: usize = 500_000;
/// How many values all templates and overrides may hold once resolved. Inheritance multiplies them, and so
/// do properties, of which each has a default in every template.
const MAX_RESOLVED_VALUES: usize = 10_000_000;

pub struct Resolver<'a> {
    pub documents: &'a Documents,
    pub registry: &'a Registry,
    pub errors: Vec<Diagnostic>,
    comparisons: usize,
    values: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(documents: &'a Documents, registry: &'a Registry) -> Self {
        Self { documents, registry, errors: Vec::new(), comparisons: 0, values: 0 }
    }

    /// Each mistake once, however many templates inherit it, in the order of files and lines.
    pub fn finish(mut self) -> Diagnostics {
        for (target, is_for_scenario) in &self.documents.stray_patches {
            if *is_for_scenario {
                self.unknown("scenario", target, self.documents.scenarios.keys().cloned());
            } else {
                self.unknown_template(target);
            }
        }
        self.errors.sort_by_cached_key(|e| e.place.as_ref().map(|at| (at.file.name.clone(), at.span.start)));
        self.errors.into_iter().collect()
    }

    /// Whether there is still time to search `candidates` names for one like a wrong one.
    pub fn may_suggest(&mut self, candidates: usize) -> bool {
        self.comparisons += candidates;
        self.comparisons - candidates < SUGGESTION_BUDGET
    }

    /// Counts the values of `merged`, which is the entity at `place`. False from the one that passes the limit on.
    pub fn has_room_for(&mut self, merged: &Merged, place: &Place) -> bool {
        if self.values <= MAX_RESOLVED_VALUES {
            self.values += merged.size() + self.registry.properties().len();
            if self.values > MAX_RESOLVED_VALUES {
                let message = format!(
                    "with what they inherit, templates and spawns hold more than {MAX_RESOLVED_VALUES} values"
                );
                let help = "keep large data in one template, and refer to that by its id".to_owned();
                self.errors.push(Diagnostic::new(message).at(place.clone()).help(help));
            }
        }
        self.values <= MAX_RESOLVED_VALUES
    }

    /// The position of the template `id`, which was written at `node`.
    pub fn template(&mut self, id: &Value, node: &Node) -> Option<usize> {
        let found = self.documents.templates.get_index_of(id);
        if found.is_none() {
            self.unknown_template(node);
        }
        found
    }

    fn unknown_template(&mut self, node: &Node) {
        self.unknown("template", node, self.documents.templates.keys().map(Value::label));
    }

    fn unknown(&mut self, what: &str, node: &Node, known: impl ExactSizeIterator<Item = String>) {
        let name = node.text();
        if !self.documents.lost_names.contains(name) {
            let help = self.may_suggest(known.len()).then(|| suggest(name, known)).flatten();
            let help = help.map(|help| match help.contains(&format!("`{name}`")) {
                true => {
                    format!("the number {name} and the text \"{name}\" are different ids: check the quotes")
                }
                false => help,
            });
            self.errors.push(node.error(format!("unknown {what} `{}`", name.escaped())).help(help));
        }
    }

    /// `value`, which is that of `traced`, in its canonical form. `root` names it in errors.
    pub fn validate(
        &mut self,
        root: &str,
        ty: &Type,
        traced: &Traced,
        value: Value,
        fill: Fill,
    ) -> Option<Value> {
        // Templates were looked up as they were read, which knows about those of unreadable files.
        let mismatches = match conform(ty, value, Context { fill, templates: None }) {
            Ok(value) => return (!traced.is_broken()).then_some(value),
            Err(mismatches) => mismatches,
        };
        for mismatch in mismatches {
            let culprit = traced.nearest(&mismatch.path);
            let place = match culprit.data {
                Data::Broken if !mismatch.at_key => continue,
                Data::Leaf(_) if !mismatch.at_key => &culprit.place,
                _ => &culprit.key,
            };
            let help = match &culprit.data {
                Data::Leaf(Value::Text(text)) if mismatch.help.is_none() && !mismatch.at_key => {
                    let is_quoted =
                        culprit.place.file.text[culprit.place.span.end..].starts_with(['"', '\'']);
                    let unquote = is_quoted && (text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok());
                    missing_space(text)
                        .or_else(|| unquote.then(|| "quotes make it text: take them off".to_owned()))
                }
                _ => mismatch.help.clone(),
            };
            self.errors.push(Diagnostic::new(mismatch.at(root)).at(place.clone()).help(help));
        }
        None
    }
}
