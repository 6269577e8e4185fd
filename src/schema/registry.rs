//! The frozen set of components and properties, and the rules for which components go together.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ComponentId, ComponentSchema, Field, Type, cycle_text, stable_order, suggest};

/// "Did you mean" compares every name, so past this many errors they come without it rather than slowly.
const MOST_SUGGESTIONS: usize = 100;

/// Every declared component, requirements first, and every declared template property.
#[derive(Debug, Default)]
pub struct Registry {
    entries: Vec<Entry>,
    by_name: FxHashMap<Arc<str>, ComponentId>,
    properties: Vec<Field>,
}

#[derive(Debug)]
struct Entry {
    schema: ComponentSchema,
    fields: Type,
    /// The component itself, then what it extends, up to the root of its family.
    lineage: Vec<ComponentId>,
    requires: Vec<ComponentId>,
}

/// A mistake in the declaration of `component`.
#[derive(Debug)]
pub struct RegistryError {
    pub component: Arc<str>,
    pub message: String,
    pub help: Option<String>,
}

impl Registry {
    pub const MAX_COMPONENTS: usize = 2048;
    /// legion's own limit.
    pub const MAX_PER_ENTITY: usize = 128;

    /// Orders `schemas`, whose names are distinct and whose `extends` are known and free of cycles. The registry
    /// can be used in spite of errors, to find further ones.
    pub fn new(schemas: Vec<ComponentSchema>, properties: Vec<Field>) -> (Self, Vec<RegistryError>) {
        let (declared, mut errors) = Self::unordered(schemas, properties);
        let mut variants = vec![Vec::new(); declared.entries.len()];
        for (at, entry) in declared.entries.iter().enumerate() {
            entry.lineage.iter().for_each(|base| variants[base.index()].push(at));
        }
        // A requirement may be met by any variant, so all of them go first.
        let edges = declared.ids().flat_map(|id| {
            let needed = declared.requires(id).iter().flat_map(|base| &variants[base.index()]);
            needed.map(move |&first| (first, id.index()))
        });
        let (order, cycles) = stable_order(declared.entries.len(), edges);
        let name = |at: usize| &declared.entries[at].schema.name;
        errors.extend(cycles.iter().map(|cycle| RegistryError {
            component: name(cycle[0]).clone(),
            message: format!(
                "components require each other in a cycle: {}",
                cycle_text(cycle.iter().map(|&at| name(at)))
            ),
            help: Some("take one of them out of `requires`".into()),
        }));
        let schemas = order.into_iter().map(|at| declared.entries[at].schema.clone()).collect();
        (Self::unordered(schemas, declared.properties).0, errors)
    }

    /// Takes unknown components out of `requires`.
    fn unordered(schemas: Vec<ComponentSchema>, properties: Vec<Field>) -> (Self, Vec<RegistryError>) {
        let by_name: FxHashMap<_, _> =
            schemas.iter().map(|s| s.name.clone()).zip((0..).map(ComponentId)).collect();
        let parent = |id: &ComponentId| by_name.get(schemas[id.index()].extends.as_ref()?).copied();
        let mut errors = Vec::new();
        let mut entries = Vec::new();
        for schema in &schemas {
            let mut requires = Vec::new();
            for name in &schema.requires {
                match by_name.get(name).filter(|id| !schemas[id.index()].is_resource) {
                    Some(&id) => requires.push(id),
                    None => errors.push(RegistryError {
                        component: schema.name.clone(),
                        message: format!("`{}` requires the unknown component `{name}`", schema.name),
                        help: (errors.len() < MOST_SUGGESTIONS)
                            .then(|| {
                                suggest(name, schemas.iter().filter(|s| !s.is_resource).map(|s| &s.name))
                            })
                            .flatten(),
                    }),
                }
            }
            let lineage = std::iter::successors(Some(by_name[&schema.name]), parent).collect();
            let known = requires.iter().map(|id: &ComponentId| schemas[id.index()].name.clone()).collect();
            let schema = ComponentSchema { requires: known, ..schema.clone() };
            entries.push(Entry { fields: schema.fields_type(), schema, lineage, requires });
        }
        (Self { entries, by_name, properties }, errors)
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = ComponentId> + use<> {
        (0..self.entries.len() as u32).map(ComponentId)
    }

    pub fn schema(&self, id: ComponentId) -> &ComponentSchema {
        &self.entries[id.index()].schema
    }

    pub fn properties(&self) -> &[Field] {
        &self.properties
    }

    /// The component or resource of exactly this name.
    pub fn named(&self, name: &str) -> Option<ComponentId> {
        self.by_name.get(name).copied()
    }

    /// As [`Registry::named`], but `HealthComponent` means `Health` when nothing has the longer name.
    pub fn find(&self, name: &str) -> Option<ComponentId> {
        self.named(name).or_else(|| self.named(name.strip_suffix("Component")?))
    }

    /// Help for a component name that [`Registry::find`] does not know.
    pub fn suggest(&self, name: &str) -> Option<String> {
        let components = self.entries.iter().filter(|entry| !entry.schema.is_resource);
        suggest(name.trim_suffix("Component"), components.map(|entry| &entry.schema.name))
    }

    /// The component's config and state as one record.
    pub fn fields_type(&self, id: ComponentId) -> &Type {
        &self.entries[id.index()].fields
    }

    /// The type of what YAML and overrides give the component.
    pub fn input_type(&self, id: ComponentId) -> &Type {
        self.schema(id).constructed_from.as_ref().unwrap_or(self.fields_type(id))
    }

    pub fn requires(&self, id: ComponentId) -> &[ComponentId] {
        &self.entries[id.index()].requires
    }

    /// Whether `id` is `base` or one of its variants.
    pub fn answers_to(&self, id: ComponentId, base: ComponentId) -> bool {
        self.entries[id.index()].lineage.contains(&base)
    }

    /// Every component that answers to `base`, itself included.
    pub fn variants(&self, base: ComponentId) -> impl Iterator<Item = ComponentId> {
        self.ids().filter(move |&id| self.answers_to(id, base))
    }

    /// The root that `id` extends, or itself. An entity has at most one component of a family.
    pub fn family(&self, id: ComponentId) -> ComponentId {
        self.entries[id.index()].lineage.last().copied().unwrap_or(id)
    }

    /// Why these distinct components cannot be one entity's: each reason, with the component at fault.
    pub fn conflicts(&self, set: &[ComponentId]) -> Vec<(ComponentId, String)> {
        let name = |id| &self.schema(id).name;
        if let Some(&extra) = set.get(Self::MAX_PER_ENTITY) {
            return vec![(extra, format!("an entity can have at most {} components", Self::MAX_PER_ENTITY))];
        }
        let mut found = Vec::new();
        for (at, &id) in set.iter().enumerate() {
            if self.schema(id).is_resource {
                found.push((id, format!("`{}` is a resource, so no entity can have it", name(id))));
            }
            if let Some(&rival) = set[..at].iter().find(|&&other| self.family(other) == self.family(id)) {
                let (a, b, family) = (name(rival), name(id), name(self.family(id)));
                found.push((
                    id,
                    format!("`{a}` and `{b}` both answer to `{family}`, and an entity can have only one"),
                ));
            }
            for &needed in self.requires(id) {
                if !set.iter().any(|&other| self.answers_to(other, needed)) {
                    found
                        .push((id, format!("`{}` requires `{}` on the same entity", name(id), name(needed))));
                }
            }
        }
        found
    }
}
