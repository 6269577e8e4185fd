//! Templates and scenarios, resolved and validated.

use indexmap::IndexSet;

use super::Place;
use crate::schema::{ComponentId, Value};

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
