//! A resolved template with its defaults filled in, and where each value came from.

use super::overlay::kind_of;
use super::traced::{Data, Traced};
use super::{Place, Template};
use crate::schema::{Context, Fill, Kind, Registry, Type, Value, conform};

/// One key of a template: a property, a component, or a part of either.
#[derive(Clone, Debug)]
pub struct Explained {
    pub key: Value,
    pub value: Value,
    /// Where it was last written; nowhere if it is a default.
    pub place: Option<Place>,
    /// Where the value that `!mul`, `!add` or `!append` changed was first written.
    pub adjusts: Option<Place>,
    /// The entries of `value`, if it was written as a map or is a record.
    pub parts: Vec<Explained>,
}

impl Template {
    pub fn explain_properties(&self, registry: &Registry) -> Vec<Explained> {
        let properties = registry.properties().iter().enumerate().map(|(at, property)| {
            let traced = self.merged.properties.get(&at).map(|traced| &**traced);
            explain(
                Value::Text(property.name.clone()),
                &property.ty,
                self.properties.field(&property.name),
                traced,
            )
        });
        properties.filter(|property| !property.value.is_nil()).collect()
    }

    /// A component with `construct` shows the data that it is given, not the fields that it makes of them.
    pub fn explain_components(&self, registry: &Registry) -> Vec<Explained> {
        let components = self.components.iter().map(|data| {
            let (id, context) = (data.component, Context { fill: Fill::Defaults, templates: None });
            let ty = registry.input_type(id);
            // An abstract template may lack required fields.
            let value = conform(ty, data.given.clone(), context).unwrap_or_else(|_| data.given.clone());
            let traced = self.merged.components.get(&id).map(|traced| &**traced);
            let name = Value::Text(registry.schema(id).name.clone());
            Explained { place: Some(data.place.clone()), ..explain(name, ty, &value, traced) }
        });
        components.collect()
    }
}

fn explain(key: Value, ty: &Type, value: &Value, traced: Option<&Traced>) -> Explained {
    let traced = traced.filter(|traced| !traced.is_absent());
    let was_map = traced.is_some_and(|traced| matches!(traced.data, Data::Map(_)));
    let has_parts = was_map || matches!(kind_of(ty), Kind::Record(_));
    let entries = if has_parts { value.clone().into_entries() } else { Vec::new() };
    let parts = entries.into_iter().filter_map(|(key, value)| {
        let (ty, traced) = (ty.child(&key)?, traced.and_then(|traced| traced.child(&key)));
        Some(explain(key, ty, &value, traced))
    });
    Explained {
        key,
        value: value.clone(),
        place: traced.map(|traced| if was_map { &traced.key } else { &traced.place }.clone()),
        adjusts: traced.and_then(|traced| traced.adjusts.clone()),
        parts: parts.collect(),
    }
}
