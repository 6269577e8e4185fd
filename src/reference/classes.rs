//! The Lua Language Server's class for each component and resource, for templates and for the settings.

use std::collections::BTreeSet;

use super::annotated;
use super::markdown::one_line;
use crate::Sim;
use crate::schema::{ComponentSchema, Escape, Field, Kind, Type, Value};
use crate::sim::{Method, Outline};

pub fn render(sim: &Sim, outline: &Outline) -> String {
    let (registry, annotated) = (sim.registry(), annotated::members(sim.mods()));
    let schemas: Vec<_> = registry.ids().map(|id| registry.schema(id)).collect();
    let mut lines =
        vec!["---@meta _".to_owned(), "\n---@alias tm.ComponentName".into(), "---| string".into()];
    let components = schemas.iter().filter(|schema| !schema.is_resource);
    lines.extend(components.map(|schema| format!("---| {}", schema.name.quoted())));

    for schema in schemas.iter().filter(|schema| schema.name.split('.').all(is_name)) {
        let base = schemas.iter().find(|other| Some(&other.name) == schema.extends.as_ref());
        lines.extend(class(schema, base.copied(), outline, &annotated));
    }

    lines.push("\n---@class tm.Template".into());
    lines.extend(registry.properties().iter().map(|Field { name, ty }| {
        let is_certain = ty.required || !ty.default.is_nil() || ty.allows_nil();
        field(name, &(lua_type(ty) + if is_certain { "" } else { "?" }), &ty.doc)
    }));

    lines.push("\n---@class tm.Settings".into());
    let settings = sim.mods().settings.entries();
    lines.extend(settings.filter_map(|(key, value)| Some(field(key.as_text()?, type_of_setting(value), ""))));
    lines.join("\n") + "\n"
}

/// Leaves out what the base gives, and what a script has annotated itself.
fn class(
    schema: &ComponentSchema,
    base: Option<&ComponentSchema>,
    outline: &Outline,
    annotated: &BTreeSet<(&str, &str)>,
) -> Vec<String> {
    let is_open = |member: &str| !annotated.contains(&(&schema.name, member));
    let mut lines = vec![String::new()];
    lines.extend((!schema.doc.is_empty()).then(|| format!("--- {}", one_line(&schema.doc))));
    lines.push(format!("---@class {}: {}", schema.name, base.map_or("tm.View", |base| &base.name)));
    for (fields, part) in [(&schema.config, "Read-only."), (&schema.state, "")] {
        let is_inherited =
            |own| base.is_some_and(|base| base.config.contains(own) || base.state.contains(own));
        let own = fields.iter().filter(|own| is_open(&own.name) && !is_inherited(*own));
        lines.extend(own.map(|Field { name, ty }| field(name, &lua_type(ty), &format!("{} {part}", ty.doc))));
    }
    lines.push("local view = {}".into());
    let inherited = base.map_or(&[][..], |base| outline.methods_of(&base.name));
    let own =
        outline.methods_of(&schema.name).iter().filter(|own| is_open(&own.name) && !inherited.contains(own));
    lines.extend(own.map(method));
    lines
}

/// With the comments and annotations of its definition.
fn method(method: &Method) -> String {
    let receiver = format!("@param {} ", method.receiver);
    let mut comments = method.place.as_ref().map(annotated::comments_above).unwrap_or_default();
    comments.retain(|comment| !comment.trim_start().starts_with(&receiver));
    if !comments.iter().any(|comment| comment.contains("@return")) {
        comments.push("@return any ...");
    }
    let (name, parameters) = (&method.name, method.parameters.join(", "));
    let definition = if is_name(name) {
        format!("function view:{name}({parameters}) end")
    } else {
        format!("view[{}] = function(...) end", name.quoted())
    };
    format!("\n---{}\n{definition}", comments.join("\n---"))
}

fn field(name: &str, ty: &str, doc: &str) -> String {
    let doc = one_line(doc);
    format!("---@field {} {ty}{}{doc}", key(name), if doc.is_empty() { "" } else { " # " })
}

fn lua_type(ty: &Type) -> String {
    match &ty.kind {
        Kind::Number(_) => "number".into(),
        Kind::Int(_) => "integer".into(),
        Kind::Bool => "boolean".into(),
        Kind::Text => "string".into(),
        Kind::Key => "tm.Key".into(),
        Kind::Entity => "tm.Entity?".into(),
        Kind::Template => "tm.Key?".into(),
        Kind::Any => "any".into(),
        Kind::Enum(values) => values.iter().map(Value::to_string).collect::<Vec<_>>().join("|"),
        Kind::List(item) => match never_nil(item) {
            union if union.contains('|') => format!("({union})[]"),
            simple => format!("{simple}[]"),
        },
        Kind::Map(key, item) => format!("table<{}, {}>", never_nil(key), never_nil(item)),
        Kind::Record(fields) => {
            let entry = |Field { name, ty }: &Field| format!("{}: {}", key(name), lua_type(ty));
            format!("{{ {} }}", fields.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Kind::Optional(inner) => format!("{}?", never_nil(inner)),
    }
}

/// The type of a table's keys or items, which are there or not.
fn never_nil(ty: &Type) -> String {
    lua_type(ty).trim_end_matches('?').into()
}

fn type_of_setting(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::Text(_) => "string",
        Value::List(_) | Value::Map(_) => "table",
        _ => "any",
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn key(name: &str) -> String {
    if is_name(name) { name.into() } else { format!("[{}]", name.quoted()) }
}
