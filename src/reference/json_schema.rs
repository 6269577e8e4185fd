//! JSON Schemas for the documents under `entities/` and for the manifest.
//!
//! They accept all that `check` does, so they require no field, as any may be inherited. An editor hands them no
//! tags, and a tagged scalar as text: `!mul 1.5` as "1.5", and `!remove` as "".

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::MARK;
use crate::Sim;
use crate::content::{SPAWN_COUNTS, TICK_RATES};
use crate::schema::{ComponentId, Context, Field, Fill, Kind, Range, Registry, Type, Value, conform};

const NUMBER_AS_TEXT: &str =
    r"^([-+]?(([0-9_]+\.?|[0-9_]*\.[0-9_]+)([eE][-+]?[0-9_]+)?|0[xob][0-9a-fA-F_]+|\.(inf|Inf|INF)))?$";
const FLAG_AS_TEXT: &str =
    "^([Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff]|[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])?$";
const SCALAR: [&str; 4] = ["string", "number", "boolean", "null"];

/// The parts that are referred to by name.
#[derive(Default)]
struct Definitions(Map<String, Json>);

pub fn of_manifest() -> Json {
    let name = json!({ "type": SCALAR, "pattern": r"^[^/\\]+$" });
    let keys = [
        ("name", name, "What `depends` and `require` call the mod. Default: the folder's name."),
        ("version", json!({ "type": SCALAR }), "Any text; saves record it."),
        ("depends", one_or_many(json!({ "type": SCALAR })), "Mods to load first."),
        (
            "tick_rate",
            number("number", TICK_RATES),
            "Ticks per game second. Default: its dependencies', else 20.",
        ),
        ("settings", json!({ "type": ["object", "null"] }), "Plain data that scripts read as `tm.settings`."),
    ];
    document("The manifest of a Tidemill mod", documented(keys).collect())
}

pub fn of_entities(sim: &Sim) -> Json {
    let (registry, ids, mut definitions) = (sim.registry(), &sim.catalog().ids, Definitions::default());
    let components = definitions.components(registry);
    let name = json!({ "enum": components.keys().collect::<Vec<_>>() });
    let one_key = json!({ "allOf": [link("componentMap")], "minProperties": 1, "maxProperties": 1 });
    let list = json!({ "items": by_type("string", name.clone(), one_key) });
    let fixed = [
        (
            "componentMap",
            json!({ "type": ["object", "null"], "properties": components, "additionalProperties": false }),
        ),
        ("components", by_type("array", list, by_type("string", name, link("componentMap")))),
        // Not an enum, or each new template would be an error until the schema is written again.
        ("template", json!({ "type": SCALAR, "examples": Vec::from_iter(ids) })),
    ];
    definitions.0.extend(fixed.map(|(key, schema)| (key.into(), schema)));

    let mut schema =
        document("A template, a patch or a scenario", definitions.top_level_keys(registry.properties()));
    schema["dependencies"] = json!({
        "id": { "not": { "required": ["patch"] } },
        "scenario": { "propertyNames": { "enum": ["scenario", "spawn"] } },
        "spawn": {
            "propertyNames": { "enum": ["scenario", "patch", "spawn"] },
            "anyOf": [{ "required": ["scenario"] }, { "required": ["patch"] }],
        },
    });
    schema["definitions"] = definitions.0.into();
    schema
}

impl Definitions {
    /// A link to `schema`, so that one which is needed twice at each level of a type is still written once.
    fn share(&mut self, schema: Json) -> Json {
        let key = format!("item{}", self.0.len());
        self.0.insert(key.clone(), schema);
        link(&key)
    }

    /// The schema for each name that a component goes by.
    fn components(&mut self, registry: &Registry) -> Map<String, Json> {
        let key = |id: ComponentId| format!("component{}", id.index());
        let mut names = Map::new();
        for id in registry.ids().filter(|&id| !registry.schema(id).is_resource) {
            let (schema, data) = (registry.schema(id), self.of_type(registry.input_type(id)));
            self.0.insert(key(id), described(data, &schema.doc));
            // A base's name also means any variant that the template inherits, perhaps from another file.
            let variants: Vec<_> = registry.variants(id).map(|variant| link(&key(variant))).collect();
            let data = if let [only] = &variants[..] { only.clone() } else { json!({ "anyOf": variants }) };
            let long_name = format!("{}Component", schema.name);
            if registry.find(&long_name) == Some(id) {
                names.insert(long_name, json!({ "allOf": [data], "doNotSuggest": true }));
            }
            names.insert(schema.name.to_string(), data);
        }
        names
    }

    fn top_level_keys(&mut self, properties: &[Field]) -> Map<String, Json> {
        let spawn = json!({
            "additionalProperties": false,
            "properties": {
                "template": link("template"),
                "count": number("integer", SPAWN_COUNTS),
                "components": link("components"),
            },
        });
        let keys = [
            ("id", json!({ "type": SCALAR }), "The template's id. Default: the file's name."),
            ("extends", one_or_many(link("template")), "The templates that it inherits from."),
            ("abstract", self.of_type(&Kind::Bool.into()), "Whether it exists only to be extended."),
            (
                "components",
                link("components"),
                "A map of names and data, or a list of names and one-key maps.",
            ),
            ("patch", link("template"), "The template or scenario that this document changes."),
            ("scenario", json!({ "type": SCALAR }), "The scenario's name."),
            ("spawn", one_or_many(by_type("object", spawn, link("template"))), "What the scenario spawns."),
        ];
        documented(keys).chain(self.of_fields(properties)).collect()
    }

    fn of_fields(&mut self, fields: &[Field]) -> Map<String, Json> {
        fields.iter().map(|field| (field.name.to_string(), self.of_type(&field.ty))).collect()
    }

    fn of_type(&mut self, ty: &Type) -> Json {
        let schema = match &ty.kind {
            Kind::Number(range) => number("number", *range),
            Kind::Int(range) => number("integer", *range),
            Kind::Entity => json!({ "type": ["integer", "string", "null"], "minimum": 1, "maxLength": 0 }),
            Kind::Bool => json!({ "type": ["boolean", "string", "null"], "pattern": FLAG_AS_TEXT }),
            Kind::Text | Kind::Key => json!({ "type": SCALAR }),
            Kind::Template => link("template"),
            Kind::Any => json!({}),
            Kind::Enum(values) => choices(values),
            Kind::List(item) => self.of_list(item),
            Kind::Map(key, item) => self.of_map(key, item),
            Kind::Record(fields) => table(
                json!({ "properties": self.of_fields(fields), "additionalProperties": false, "maxItems": 0 }),
            ),
            Kind::Optional(inner) => self.of_type(inner),
        };
        let default = if ty.default.is_nil() { String::new() } else { format!("Default: {}.", ty.default) };
        described(schema, format!("{} {default}", ty.doc).trim())
    }

    /// What follows `!append` may be a single item.
    fn of_list(&mut self, ty: &Type) -> Json {
        let item = self.of_type(ty);
        let item = self.share(item);
        let by_position = json!({ "propertyNames": { "pattern": "^[0-9]+$" }, "additionalProperties": item });
        let list = json!({ "type": ["array", "null"], "items": item });
        let map = json!({ "anyOf": [item, by_position] });
        by_type("string", as_text(ty, item), by_type("object", map, list))
    }

    /// A list is a map by position.
    fn of_map(&mut self, key: &Type, ty: &Type) -> Json {
        let item = self.of_type(ty);
        let item = self.share(item);
        let names = as_text(key, self.of_type(key));
        let mut schema =
            table(json!({ "propertyNames": names, "additionalProperties": item, "items": item }));
        if conform(key, 1.0.into(), Context { fill: Fill::Nothing, templates: None }).is_err() {
            schema["maxItems"] = 0.into();
        }
        schema
    }
}

fn document(title: &str, properties: Map<String, Json>) -> Json {
    json!({
        "$comment": format!("{MARK}. Edits will be lost."),
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": title,
        "type": ["object", "null"],
        "additionalProperties": false,
        "properties": properties,
    })
}

fn documented<const N: usize>(keys: [(&str, Json, &str); N]) -> impl Iterator<Item = (String, Json)> {
    keys.into_iter().map(|(key, schema, doc)| (key.into(), described(schema, doc)))
}

fn number(kind: &str, range: Range) -> Json {
    let mut schema = json!({ "type": [kind, "string", "null"], "pattern": NUMBER_AS_TEXT });
    for (key, bound) in [("minimum", range.min), ("maximum", range.max)] {
        if bound.is_finite() {
            schema[key] = json!(Value::from(bound));
        }
    }
    schema
}

fn choices(values: &[Value]) -> Json {
    // An editor reads the text `007` or `True` as a number or a boolean.
    let misread = |text: &str| match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Some(json!(Value::from(number))),
        _ => text.to_lowercase().parse::<bool>().ok().map(Json::from),
    };
    let mut choices: Vec<Json> = values.iter().map(|value| json!(value)).collect();
    for other in values.iter().filter_map(|value| misread(value.as_text()?)).chain([Json::Null, "".into()]) {
        choices.extend((!choices.contains(&other)).then_some(other));
    }
    json!({ "enum": choices })
}

/// `schema`, which is that of `ty`, for a scalar that comes as text: a map's key, or what follows a tag.
fn as_text(ty: &Type, schema: Json) -> Json {
    match &ty.kind {
        Kind::Optional(inner) => as_text(inner, schema),
        Kind::Enum(values) => {
            let spell = |value: &Value| value.as_text().map_or_else(|| value.to_string(), String::from);
            json!({ "enum": values.iter().map(spell).chain([String::new()]).collect::<BTreeSet<_>>() })
        }
        _ => schema,
    }
}

/// `rules` for a map or a list, in whose place nothing or `!remove` may stand.
fn table(mut rules: Json) -> Json {
    rules["type"] = json!(["object", "array", "string", "null"]);
    rules["maxLength"] = 0.into();
    rules
}

fn one_or_many(item: Json) -> Json {
    by_type("array", json!({ "items": item }), item)
}

fn by_type(kind: &str, then: Json, otherwise: Json) -> Json {
    json!({ "if": { "type": kind }, "then": then, "else": otherwise })
}

fn link(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn described(schema: Json, doc: &str) -> Json {
    if doc.is_empty() {
        return schema;
    }
    // Whatever stands beside a `$ref` is ignored.
    let mut schema = if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    schema["description"] = doc.into();
    schema
}
