//! Templates and scenarios, resolved and validated.

use indexmap::IndexSet;

use super::layers::Merged;
use super::resolver::Resolver;
use super::{Diagnostics, Documents, Place, scenarios, templates};
use crate::schema::{ComponentId, Registry, Value};

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The id of each template, at its position in `templates`.
    pub ids: IndexSet<Value>,
    pub templates: Vec<Template>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Debug)]
pub struct Template {
    /// Text or an integer.
    pub id: Value,
    pub place: Place,
    pub is_abstract: bool,
    /// A record of the properties that were given or have a declared default.
    pub properties: Value,
    /// In the order of their ids.
    pub components: Vec<ComponentData>,
    /// The ids of the templates that it extends directly.
    pub parents: Vec<Value>,
    /// Where each value was written. See [`Template::explain_components`].
    pub merged: Merged,
}

/// What YAML gives one component.
#[derive(Clone, Debug)]
pub struct ComponentData {
    pub component: ComponentId,
    /// A map that fits the component's input type. Defaults are not filled in, so that it can be merged.
    pub given: Value,
    /// Where the data was last changed, so that an inherited mistake has one place.
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub place: Place,
    pub spawns: Vec<Spawn>,
}

#[derive(Clone, Debug)]
pub struct Spawn {
    /// A position in [`Catalog::templates`].
    pub template: Option<usize>,
    pub count: u32,
    /// Only what the scenario itself gives, to be merged over the template's data.
    pub overrides: Vec<ComponentData>,
    pub place: Place,
}

impl Catalog {
    /// Applies inheritance and patches, and checks the result. Whatever is valid is kept in spite of errors.
    pub fn resolve(documents: &Documents, registry: &Registry) -> (Self, Diagnostics) {
        let mut resolver = Resolver::new(documents, registry);
        let templates = templates::resolve(&mut resolver);
        let scenarios = scenarios::resolve(&mut resolver, &templates);
        let ids = documents.templates.keys().cloned().collect();
        (Self { ids, templates, scenarios }, resolver.finish())
    }
}
