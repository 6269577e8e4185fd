//! Reads the runtime's descriptions of types and components as schemas.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reports::{Sources, mismatch_diagnostic, text_of};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{ComponentSchema, Context, Field, Fill, Kind, Range, Registry, Type, Value, conform};

/// Keys of a template that are not properties.
const RESERVED_KEYS: [&str; 7] = ["id", "extends", "abstract", "components", "patch", "scenario", "spawn"];

/// A mistake in a `kernel.Type`, and that type's site.
pub type TypeMistake = (Diagnostic, Value);

/// The ids that a default may name; `None` accepts any.
type Templates<'a> = Option<&'a IndexSet<Value>>;

/// Reads a `kernel.Type`. Whatever is mistaken is left out, so that the result can still be used.
pub fn read_type(declared: &Value, templates: Templates<'_>, mistakes: &mut Vec<TypeMistake>) -> Type {
    let bound = |name, none| declared.field(name).as_number().unwrap_or(none);
    let mut range = Range { min: bound("min", Range::ALL.min), max: bound("max", Range::ALL.max) };
    let mut inner = |name| Box::new(read_type(declared.field(name), templates, mistakes));
    let mut complaint = None;
    let kind_name = declared.field("kind").as_text().unwrap_or_default();
    if kind_name == "int" {
        range = Range { min: range.min.ceil(), max: range.max.floor() };
    }
    if !range.contains(range.min) {
        (complaint, range) = (Some("no value lies between `min` and `max`"), Range::ALL);
    }
    let kind = match kind_name {
        "number" => Kind::Number(range),
        "int" => Kind::Int(range),
        "bool" => Kind::Bool,
        "text" => Kind::Text,
        "key" => Kind::Key,
        "entity" => Kind::Entity,
        "template" => Kind::Template,
        "list" => Kind::List(inner("item")),
        "optional" => Kind::Optional(inner("item")),
        "map" => Kind::Map(inner("key"), inner("item")),
        "record" => Kind::Record(read_fields(declared.field("fields"), templates, mistakes)),
        "enum" => Kind::Enum(declared.field("values").items().to_vec()),
        _ => Kind::Any,
    };
    let mut ty = Type {
        required: *declared.field("required") == Value::Bool(true),
        doc: text_of(declared.field("doc")).unwrap_or_default(),
        ..kind.into()
    };
    let mut report = |diagnostic| mistakes.push((diagnostic, declared.field("site").clone()));
    if let Some(message) = complaint.or_else(|| kind_complaint(&ty.kind)) {
        report(Diagnostic::new(message));
        ty.kind = Kind::Any;
    }
    if !declared.field("default").is_nil() {
        match conform(&ty, declared.field("default").clone(), Context { fill: Fill::Defaults, templates }) {
            Ok(default) => ty.default = default,
            Err(found) => found.iter().for_each(|mismatch| report(mismatch_diagnostic("default", mismatch))),
        }
    }
    ty
}

fn kind_complaint(kind: &Kind) -> Option<&'static str> {
    let is_key = |value: &Value| {
        conform(&Kind::Key.into(), value.clone(), Context { fill: Fill::Nothing, templates: None }).is_ok()
    };
    match kind {
        Kind::Enum(values) if values.is_empty() || !values.iter().all(is_key) => {
            Some("tm.enum takes a list of one or more texts or integers")
        }
        Kind::Enum(values) if values.iter().collect::<FxHashSet<_>>().len() < values.len() => {
            Some("tm.enum lists a value twice")
        }
        Kind::Map(key, _)
            if matches!(key.kind, Kind::List(_) | Kind::Map(..) | Kind::Record(_) | Kind::Optional(_)) =>
        {
            Some("a map's keys must be numbers, text, booleans, an enum, entities or templates")
        }
        _ => None,
    }
}

fn read_fields(fields: &Value, templates: Templates<'_>, mistakes: &mut Vec<TypeMistake>) -> Vec<Field> {
    let read = |(name, declared): &(Value, Value)| Field {
        name: name_of(name),
        ty: read_type(declared, templates, mistakes),
    };
    fields.entries().map(read).collect()
}

fn name_of(name: &Value) -> Arc<str> {
    text_of(name).unwrap_or_default().into()
}

fn read_component(
    described: &Value,
    templates: Templates<'_>,
    mistakes: &mut Vec<TypeMistake>,
) -> ComponentSchema {
    let optional = |name| Some(described.field(name)).filter(|value| !value.is_nil());
    ComponentSchema {
        name: name_of(described.field("name")),
        doc: text_of(described.field("doc")).unwrap_or_default(),
        version: described.field("version").as_number().unwrap_or(1.0) as u32,
        is_resource: *described.field("is_resource") == Value::Bool(true),
        extends: optional("extends").map(name_of),
        requires: described.field("requires").items().iter().map(name_of).collect(),
        config: read_fields(described.field("config"), templates, mistakes),
        state: read_fields(described.field("state"), templates, mistakes),
        constructed_from: optional("input").map(|input| read_type(input, templates, mistakes)),
    }
}

/// Freezes what `entries.describe` returned. Mistakes go to `errors` and leave a registry that can be used.
pub fn freeze(
    described: &Value,
    templates: Templates<'_>,
    sources: &Sources,
    errors: &mut Diagnostics,
) -> Registry {
    let components = described.field("components").items();
    let sites: FxHashMap<_, _> =
        components.iter().map(|c| (name_of(c.field("name")), c.field("site"))).collect();
    let site_of = |name: &str| sites.get(name).copied().unwrap_or(&Value::Nil);
    let mut mistakes = Vec::new();
    let schemas: Vec<_> =
        components.iter().map(|component| read_component(component, templates, &mut mistakes)).collect();
    let mut properties = Vec::new();
    for property in described.field("properties").items() {
        let name = name_of(property.field("name"));
        if RESERVED_KEYS.contains(&&*name) {
            let message = format!("`{name}` has a meaning of its own in YAML, so it cannot be a property");
            mistakes.push((Diagnostic::new(message), property.field("site").clone()));
        } else {
            properties.push(Field { name, ty: read_type(property.field("type"), templates, &mut mistakes) });
        }
    }
    errors.extend(mistakes.into_iter().map(|(mistake, site)| mistake.at(sources.line(&site))));

    for resource in schemas.iter().filter(|schema| schema.is_resource) {
        let context = Context { fill: Fill::Defaults, templates: None };
        let missing = conform(&resource.fields_type(), Value::Map(Vec::new()), context).err();
        errors.extend(missing.iter().flatten().map(|mismatch| {
            mismatch_diagnostic(&resource.name, mismatch)
                .at(sources.word(site_of(&resource.name), "required"))
                .help("nothing gives a resource data, so its fields need defaults".to_owned())
        }));
    }
    let (registry, found) = Registry::new(schemas, properties);
    errors.extend(found.into_iter().map(|error| {
        Diagnostic::new(error.message)
            .at(sources.word(site_of(&error.component), "requires"))
            .help(error.help)
    }));
    registry
}
