//! Scenarios: what to spawn, checked as the entities will be.

use super::layers::Merged;
use super::node::{Body, Node, Tag};
use super::overlay::key_in;
use super::resolver::Resolver;
use super::traced::{Data, Traced};
use super::{ComponentData, Scenario, Spawn, Template};
use crate::schema::{EntityId, Kind, Range, Type, Value};

pub const SPAWN_COUNTS: Range = Range { min: 0.0, max: EntityId::MAX_SLOT as f64 };

pub fn resolve(resolver: &mut Resolver<'_>, templates: &[Template]) -> Vec<Scenario> {
    let scenarios = resolver.documents.scenarios.iter().map(|(name, definition)| {
        let mut spawns = Vec::new();
        for (at, layer) in definition.layers.iter().enumerate() {
            let keys = [if at == 0 { "scenario" } else { "patch" }, "spawn"];
            layer.fields("a scenario", keys, &mut resolver.errors);
            let Some(list) = layer.get("spawn") else { continue };
            match list.tag {
                Some(Tag::Append | Tag::Unknown(_)) => {}
                None => spawns.clear(),
                Some(_) => resolver.errors.push(list.error("the only tag that `spawn` takes is `!append`")),
            }
            let items = list.one_or_many().iter().filter(|item| !item.is_blank());
            spawns.extend(items.filter_map(|item| spawn(resolver, templates, item)));
        }
        Scenario { name: name.clone(), place: definition.place.clone(), spawns }
    });
    scenarios.collect()
}

fn spawn(resolver: &mut Resolver<'_>, templates: &[Template], node: &Node) -> Option<Spawn> {
    let [named, count, components] = match node.body {
        Body::Scalar(_) => [Some(node), None, None],
        _ => node.fields("a spawn", ["template", "count", "components"], &mut resolver.errors),
    };
    let count = count.map_or(Some(1.0), |count| {
        count.read(Kind::Int(SPAWN_COUNTS), "count", &mut resolver.errors)?.as_number()
    });
    let template = named.and_then(|named| spawnable(resolver, templates, named));
    let mut merged = template.map_or_else(Merged::default, |at| templates[at].merged.clone());
    merged.lacks_parent |= named.is_some() && template.is_none();
    let overrides =
        components.map_or(Some(Vec::new()), |given| overrides(resolver, &mut merged, given, node))?;
    let count = count? as u32;
    (!merged.lacks_parent).then(|| Spawn { template, count, overrides, place: node.place.clone() })
}

fn spawnable(resolver: &mut Resolver<'_>, templates: &[Template], named: &Node) -> Option<usize> {
    let id = named.read_untagged(Kind::Key, "template", &mut resolver.errors)?;
    let at = resolver.template(&id, named)?;
    if templates[at].is_abstract {
        let error =
            named.error(format!("the template `{}` is abstract, so it cannot be spawned", id.label()));
        resolver.errors.push(error.also(templates[at].place.clone(), "defined here"));
        return None;
    }
    Some(at)
}

fn overrides(
    resolver: &mut Resolver<'_>,
    merged: &mut Merged,
    given: &Node,
    spawn: &Node,
) -> Option<Vec<ComponentData>> {
    if let Some(removal) = given.find(&|node| node.tag == Some(Tag::Remove)) {
        let help = "spawn a template that extends this one and removes it".to_owned();
        resolver.errors.push(removal.error("a spawn cannot `!remove` anything").help(help));
        return None;
    }
    resolver.has_room_for(merged, &spawn.place).then_some(())?;
    let named = merged.apply_components(resolver, given);
    merged.check_together(resolver, &spawn.place);
    let checked = named.iter().map(|(&id, node)| {
        let whole = merged.component(resolver, id, true)?;
        let ty = resolver.registry.input_type(id);
        let given = match node.is_empty() && whole.given.is_table() {
            true => Value::Map(Vec::new()),
            false => written(ty, node, &merged.components[&id]),
        };
        Some(ComponentData { given: if given.is_nil() { whole.given } else { given }, ..whole })
    });
    // Every component is checked before the first failure counts.
    checked.collect::<Vec<_>>().into_iter().collect()
}

/// The part of `merged` that `node` wrote, with its tags worked out.
fn written(ty: &Type, node: &Node, merged: &Traced) -> Value {
    match (&merged.data, &node.body) {
        (Data::Absent, _) => ty.default_value(),
        // A tag may have started from a default, which then has to be given whole.
        (Data::Map(_), Body::Map(entries)) if ty.default.is_nil() || !node.has_tags() => {
            Value::map(entries.iter().filter_map(|(key, node)| {
                let key = key_in(ty, key);
                let value = written(ty.child(&key)?, node, merged.child(&key)?);
                Some((key, value))
            }))
        }
        _ => merged.value(),
    }
}
