//! The inspector's questions: which entities there are, what one holds and why, and where the time goes.

use anyhow::Context;
use serde_json::{Deserializer, Value as Json, json};
use tidemill::content::Explained;
use tidemill::profile::TaskTime;
use tidemill::schema::{ComponentSchema, Field};
use tidemill::{Diagnostics, EntityId, Sim, Value};

use super::table::Table;

const MOST_FOUND: u32 = 100;

/// The page's id 0 stands for the resources.
pub fn entity_id(id: u64) -> anyhow::Result<Option<EntityId>> {
    (id != 0).then(|| EntityId::from_number(id as f64).context("that is not an entity's id")).transpose()
}

fn or_problem(outcome: Result<Json, Diagnostics>) -> Json {
    outcome.unwrap_or_else(|errors| json!({ "problem": errors.to_string() }))
}

pub fn search(table: &Table, text: String) -> anyhow::Result<Json> {
    let found = table.searches.look(&table.room, move |game| game.sim().search(text.trim(), MOST_FOUND))?;
    Ok(found.into_json(|found| or_problem(found.map(|found| json!(found)))))
}

pub fn entity(table: &Table, id: u64) -> anyhow::Result<Json> {
    let entity = entity_id(id)?;
    entity.into_iter().for_each(|entity| table.probes.follow(&table.room, entity));
    let described = table.details.look(&table.room, move |game| describe(game.sim(), entity))?;
    Ok(described.into_json(|described| {
        let mut described = or_problem(described);
        let lines = entity.map(|entity| table.probes.history(entity)).unwrap_or_default();
        described["history"] =
            Deserializer::from_str(&lines).into_iter::<Json>().map_while(Result::ok).collect();
        described
    }))
}

fn describe(sim: &Sim, entity: Option<EntityId>) -> Result<Json, Diagnostics> {
    let (found, registry, catalog) = (sim.describe_entity(entity)?, sim.registry(), sim.catalog());
    let template = catalog.ids.get_index_of(found.field("template")).map(|at| &catalog.templates[at]);
    let written = template.map(|template| template.explain_components(registry)).unwrap_or_default();
    let components = found.field("components").entries().filter_map(|(name, values)| {
        let schema = registry.schema(registry.named(name.as_text()?)?);
        let written = written.iter().find(|component| component.key == *name);
        let show = |field: &Field, is_config: bool| {
            let value = values.field(&field.name);
            json!({
                "name": &*field.name,
                "type": field.ty.to_string(),
                "doc": field.ty.doc,
                "value": value,
                "origin": is_config.then(|| origin(schema, written, field, value)),
            })
        };
        let state = schema.state.iter().map(|field| show(field, false));
        let fields: Json = state.chain(schema.config.iter().map(|field| show(field, true))).collect();
        Some(json!({ "name": &*schema.name, "doc": schema.doc, "fields": fields }))
    });
    Ok(json!({
        "isAlive": !found.is_nil(),
        "template": found.field("template"),
        "place": template.map(|template| template.place.to_string()),
        "components": components.collect::<Json>(),
    }))
}

/// Where a config value came from. `written` is what the entity's template says of its component.
fn origin(schema: &ComponentSchema, written: Option<&Explained>, field: &Field, value: &Value) -> String {
    if schema.constructed_from.is_some() {
        let place = written.and_then(|component| component.place.as_ref());
        return place.map_or("construct".into(), |place| format!("construct, from {place}"));
    }
    let parts = written.map_or(&[][..], |component| &component.parts);
    let part = parts.iter().find(|part| part.key.as_text() == Some(&field.name));
    let expected = part.map_or_else(|| field.ty.default_value(), |part| part.value.clone());
    match part.map(|part| (&part.place, &part.adjusts)) {
        _ if expected != *value && !(is_empty(&expected) && is_empty(value)) => {
            "overridden for this entity".into()
        }
        Some((Some(place), Some(first))) => format!("{place}, adjusting {first}"),
        Some((Some(place), None)) => place.to_string(),
        _ => "the default".into(),
    }
}

/// Lua has one empty table for both lists and maps.
fn is_empty(value: &Value) -> bool {
    value.is_table() && value.items().is_empty() && value.entries().len() == 0
}

pub fn timing(table: &Table) -> anyhow::Result<Json> {
    let Some(profile) = table.probes.take_profile(&table.room)? else { return Ok(Json::Null) };
    let micros = |task: &TaskTime| task.total.as_secs_f64() * 1e6;
    let tasks = profile.tasks.iter().filter(|task| task.calls > 0);
    Ok(json!({
        "ticks": profile.ticks.calls,
        "micros": micros(&profile.ticks),
        "tasks": tasks.map(|task| json!({ "label": task.label, "micros": micros(task) })).collect::<Json>(),
    }))
}
