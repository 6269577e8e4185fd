//! The Markdown reference of a set of mods.

use super::annotated::comments_above;
use super::markdown::{code, codes, prose, table};
use crate::Sim;
use crate::schema::{ComponentSchema, Field, Kind, Type};
use crate::sim::{Declared, Method, Outline};

const CONTENTS: &str = "- [Components and resources](components.md)
- [Templates, properties and scenarios](templates.md)
- [Systems, commands and engines](rules.md)
- [The Lua API](api.md)";

pub fn all(sim: &Sim, outline: &Outline) -> Vec<(String, String)> {
    let pages = [
        ("README.md", index(sim)),
        ("components.md", components(sim, outline)),
        ("templates.md", templates(sim)),
        ("rules.md", rules(outline)),
    ];
    let join = |mut paragraphs: Vec<String>| {
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join("\n\n") + "\n"
    };
    pages.map(|(name, paragraphs)| (name.into(), join(paragraphs))).into()
}

/// Nothing, if the body is empty.
fn section(heading: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{heading}\n\n{body}") }
}

fn index(sim: &Sim) -> Vec<String> {
    let mods = sim.mods();
    let loaded = mods.mods.iter().map(|each| [code(&each.name), prose(&each.version), codes(&each.depends)]);
    let settings = mods.settings.entries().map(|(key, value)| [code(&key.label()), code(&value.to_string())]);
    vec![
        format!("# {}", prose(&mods.mods[mods.main].name)),
        CONTENTS.into(),
        section("## Mods", table(["Mod", "Version", "Depends on"], loaded)),
        format!("A game second has {} ticks.", mods.tick_rate),
        section("## Settings", table(["Setting", "Value"], settings)),
    ]
}

fn components(sim: &Sim, outline: &Outline) -> Vec<String> {
    let registry = sim.registry();
    let mut schemas: Vec<_> = registry.ids().map(|id| registry.schema(id)).collect();
    schemas.retain(|schema| !schema.name.starts_with("tm."));
    schemas.sort_by_key(|schema| (schema.is_resource, &schema.name));
    let entries = schemas.into_iter().flat_map(|schema| component(schema, outline.methods_of(&schema.name)));
    ["# Components and resources".into()].into_iter().chain(entries).collect()
}

fn component(schema: &ComponentSchema, methods: &[Method]) -> Vec<String> {
    let sentence = |lead, names: String| if names.is_empty() { names } else { format!("{lead} {names}.") };
    let method = |method: &Method| {
        let comments = method.place.as_ref().map(comments_above).unwrap_or_default();
        let words: Vec<_> = comments.into_iter().filter(|line| !line.trim_start().starts_with('@')).collect();
        [code(&format!("{}({})", method.name, method.parameters.join(", "))), prose(&words.join(" "))]
    };
    let input = schema.constructed_from.as_ref().map(|input| match &input.kind {
        Kind::Record(fields) => fields_table("YAML gives", fields),
        _ => format!("YAML gives {}.", prose(&in_words(input))),
    });
    vec![
        format!("## {}{}", prose(&schema.name), if schema.is_resource { " (resource)" } else { "" }),
        prose(&schema.doc),
        sentence("A variant of", codes(&schema.extends)),
        sentence("Requires", codes(&schema.requires)),
        input.unwrap_or_default(),
        fields_table("Config", &schema.config),
        fields_table("State", &schema.state),
        table(["Method", ""], methods.iter().map(method)),
    ]
}

fn fields_table(title: &str, fields: &[Field]) -> String {
    let mut rows = Vec::new();
    fields.iter().for_each(|field| add_rows(&field.name, &field.ty, &mut rows));
    table([title, "Type", "Default", ""], rows)
}

/// A field's row, then those of the records inside it.
fn add_rows(path: &str, ty: &Type, rows: &mut Vec<[String; 4]>) {
    let default = match &ty.kind {
        _ if ty.required => "Required".into(),
        Kind::Record(_) if ty.default.is_nil() => String::new(),
        _ => code(&ty.default_value().to_string()),
    };
    rows.push([code(path), prose(&in_words(ty)), default, prose(&ty.doc)]);
    let (mut path, mut inner) = (path.to_owned(), ty);
    loop {
        match &inner.kind {
            Kind::List(item) | Kind::Map(_, item) => (path, inner) = (path + "[]", item),
            Kind::Optional(item) => inner = item,
            Kind::Record(fields) => {
                return fields
                    .iter()
                    .for_each(|field| add_rows(&format!("{path}.{}", field.name), &field.ty, rows));
            }
            _ => return,
        }
    }
}

fn in_words(ty: &Type) -> String {
    match &ty.kind {
        Kind::List(item) => format!("a list, each item {}", in_words(item)),
        Kind::Map(key, item) => format!("a map from {} to {}", in_words(key), in_words(item)),
        Kind::Optional(inner) => format!("{}, or nothing", in_words(inner)),
        _ => ty.to_string(),
    }
}

fn templates(sim: &Sim) -> Vec<String> {
    let (catalog, registry) = (sim.catalog(), sim.registry());
    let templates = catalog.templates.iter().map(|template| {
        [
            code(&template.id.label()) + if template.is_abstract { " (abstract)" } else { "" },
            codes(template.parents.iter().map(|parent| parent.label())),
            codes(template.components.iter().map(|data| &registry.schema(data.component).name)),
            code(&template.place.file.name),
        ]
    });
    let property = |Field { name, ty }: &Field| {
        let default = if ty.default.is_nil() { String::new() } else { code(&ty.default.to_string()) };
        [
            code(name),
            prose(&in_words(ty)),
            if ty.required { "Required".into() } else { default },
            prose(&ty.doc),
        ]
    };
    let scenarios = catalog.scenarios.iter().map(|scenario| {
        let count: u64 = scenario.spawns.iter().map(|spawn| u64::from(spawn.count)).sum();
        [code(&scenario.name), count.to_string(), code(&scenario.place.file.name)]
    });
    vec![
        "# Templates, properties and scenarios".into(),
        section("## Templates", table(["Id", "Extends", "Components", "File"], templates)),
        section(
            "## Properties",
            table(["Key", "Type", "Default", ""], registry.properties().iter().map(property)),
        ),
        section("## Scenarios", table(["Name", "Spawns", "File"], scenarios)),
    ]
}

fn rules(outline: &Outline) -> Vec<String> {
    let system = |it: &Declared| [code(&it.name), codes(&it.query), it.interval.to_string(), prose(&it.doc)];
    let systems = table(["In order", "Query", "Interval", ""], outline.systems.iter().map(system));
    let engines = table(["Engine", ""], outline.engines.iter().map(|it| [code(&it.name), prose(&it.doc)]));
    let mut paragraphs = vec!["# Systems, commands and engines".into(), section("## Systems", systems)];
    for command in &outline.commands {
        let heading = format!("## The command {}", code(&command.name));
        paragraphs.extend([heading, prose(&command.doc), fields_table("Argument", &command.args)]);
    }
    paragraphs.extend((!outline.commands.is_empty()).then(|| section("## Engines", engines)));
    paragraphs
}
