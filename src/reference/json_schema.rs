//! A JSON Schema for the documents under `entities/`.
//!
//! It accepts all that `check` does, so it requires no field, as any may be inherited. An editor hands it a tagged
//! scalar as text: `!mul 1.5` as "1.5", and `!remove` as "".

use serde_json::{Map, Value as Json, json};

use super::MARK;
use crate::Sim;
use crate::schema::{Field, Kind, Type, Value};

const NUMBER_AS_TEXT: &str = r"^([-+]?([0-9_.]+([eE][-+]?[0-9]+)?|0[xob][0-9a-fA-F_]+|\.(inf|Inf|INF)))?$";
const FLAG_AS_TEXT: &str =
    "^([Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff]|[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])?$";
const SCALAR: [&str; 4] = ["string", "number", "boolean", "null"];

pub fn of_entities(sim: &Sim) -> Json {
    let registry = sim.registry();
    let (mut definitions, mut components) = (Map::new(), Map::new());
    for id in registry.ids().filter(|&id| !registry.schema(id).is_resource) {
        let (schema, key) = (registry.schema(id), format!("component{}", id.index()));
        components.insert(schema.name.to_string(), link(&key));
        let long_name = format!("{}Component", schema.name);
        if registry.find(&long_name) == Some(id) {
            components.insert(long_name, json!({ "allOf": [link(&key)], "doNotSuggest": true }));
        }
        definitions.insert(key, described(of_type(registry.input_type(id)), &schema.doc));
    }
    let names: Vec<_> = components.keys().collect();
    let item = json!({ "if": { "type": "string" }, "then": { "enum": names }, "else": link("componentMap") });
    let ids: Vec<_> = sim.catalog().ids.iter().map(|id| json!(id)).collect();
    let fixed = [
        ("componentMap", closed(components)),
        (
            "components",
            json!({ "if": { "type": "array" }, "then": { "items": item }, "else": link("componentMap") }),
        ),
        // Not an enum, or each new template would be an error until the schema is written again.
        ("template", json!({ "type": SCALAR, "examples": ids })),
        ("templates", json!({ "not": { "type": "object" }, "examples": ids, "items": link("template") })),
    ];
    definitions.extend(fixed.map(|(key, schema)| (key.into(), schema)));

    json!({
        "$comment": format!("{MARK}. Edits will be lost."),
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A template, a patch or a scenario",
        "type": ["object", "null"],
        "additionalProperties": false,
        "properties": top_level_keys(registry.properties()),
        "definitions": definitions,
    })
}

fn top_level_keys(properties: &[Field]) -> Map<String, Json> {
    let spawn = json!({
        "if": { "type": "object" },
        "then": {
            "additionalProperties": false,
            "properties": {
                "template": link("template"),
                "count": number("integer"),
                "components": link("components"),
            },
        },
        "else": link("template"),
    });
    let keys = [
        ("id", json!({ "type": SCALAR }), "The template's id. Default: the file's name."),
        ("extends", link("templates"), "The templates that it inherits from."),
        ("abstract", of_type(&Kind::Bool.into()), "Whether it exists only to be extended."),
        ("components", link("components"), "A map of names and data, or a list of names and one-key maps."),
        ("patch", link("template"), "The template or scenario that this document changes."),
        ("scenario", json!({ "type": SCALAR }), "The scenario's name."),
        ("spawn", one_or_many(spawn), "What the scenario spawns."),
    ];
    let keys = keys.map(|(key, schema, doc)| (key.into(), described(schema, doc)));
    keys.into_iter().chain(of_fields(properties)).collect()
}

fn of_fields(fields: &[Field]) -> Map<String, Json> {
    fields.iter().map(|field| (field.name.to_string(), of_type(&field.ty))).collect()
}

fn of_type(ty: &Type) -> Json {
    let mut schema = match &ty.kind {
        Kind::Number(range) | Kind::Int(range) => {
            let mut schema = number(if matches!(ty.kind, Kind::Int(_)) { "integer" } else { "number" });
            for (key, bound) in [("minimum", range.min), ("maximum", range.max)] {
                if bound.is_finite() {
                    schema[key] = json!(Value::from(bound));
                }
            }
            schema
        }
        Kind::Bool => json!({ "type": ["boolean", "string", "null"], "pattern": FLAG_AS_TEXT }),
        Kind::Text | Kind::Key | Kind::Entity => json!({ "type": SCALAR }),
        Kind::Template => link("template"),
        Kind::Any => json!({}),
        Kind::Enum(values) => {
            // YAML reads the text `1.5` or `true` as a number or a boolean.
            let plain = values.iter().filter_map(|value| value.as_text()?.parse().ok());
            let mut choices: Vec<Json> = values.iter().map(|id| json!(id)).collect();
            for other in plain.chain([Json::Null, "".into()]) {
                choices.extend((!choices.contains(&other)).then_some(other));
            }
            json!({ "enum": choices })
        }
        Kind::List(item) => {
            json!({ "type": ["array", "string", "null"], "maxLength": 0, "items": of_type(item) })
        }
        Kind::Map(key, item) => {
            let mut schema = closed(Map::new());
            schema["additionalProperties"] = of_type(item);
            if let Kind::Enum(values) = &key.kind {
                let spell = |value: &Value| value.as_text().map_or_else(|| value.to_string(), String::from);
                schema["propertyNames"] = json!({ "enum": values.iter().map(spell).collect::<Vec<_>>() });
            }
            // A list is a map by position.
            schema["type"] = json!(["object", "array", "string", "null"]);
            schema
        }
        Kind::Record(fields) => closed(of_fields(fields)),
        Kind::Optional(inner) => of_type(inner),
    };
    if !ty.doc.is_empty() || !ty.default.is_nil() {
        let default = if ty.default.is_nil() { String::new() } else { format!("Default: {}.", ty.default) };
        schema = described(schema, format!("{} {default}", ty.doc).trim());
    }
    schema
}

fn number(kind: &str) -> Json {
    json!({ "type": [kind, "string", "null"], "pattern": NUMBER_AS_TEXT })
}

/// A map with no other keys.
fn closed(properties: Map<String, Json>) -> Json {
    json!({ "type": ["object", "string", "null"], "maxLength": 0, "properties": properties, "additionalProperties": false })
}

fn one_or_many(item: Json) -> Json {
    json!({ "if": { "type": "array" }, "then": { "items": item }, "else": item })
}

fn link(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn described(schema: Json, doc: &str) -> Json {
    // Whatever stands beside a `$ref` is ignored.
    let mut schema = if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    schema
}
