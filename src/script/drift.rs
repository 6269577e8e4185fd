//! Brings a restored world in line with content that has changed since its snapshot was taken.

use std::collections::BTreeMap;

use super::Vm;
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{ComponentId, Registry, Value};
use crate::snapshot::{ModStamp, Snapshot, Table};
use crate::store::RESOURCE_SLOT;

/// The components that a template has gained and lost since a snapshot was taken.
#[derive(Default)]
struct Drift {
    position: u32,
    gained: Vec<ComponentId>,
    lost: Vec<ComponentId>,
}

/// A snapshot that fits the content, with its names looked up.
pub struct Fitted<'a> {
    pub snapshot: &'a Snapshot,
    pub tables: Vec<(ComponentId, &'a Table)>,
    /// For each of the snapshot's templates.
    drifts: Vec<Drift>,
}

impl Fitted<'_> {
    fn drift(&self, slot: u32) -> Option<&Drift> {
        Some(&self.drifts[self.snapshot.entities.template_at(slot)?])
    }

    pub fn template(&self, slot: u32) -> Option<u32> {
        self.drift(slot).map(|drift| drift.position)
    }

    pub fn is_lost(&self, id: ComponentId, slot: u32) -> bool {
        self.drift(slot).is_some_and(|drift| drift.lost.contains(&id))
    }

    /// Each row whose component is no longer its template's, dependents first.
    pub fn lost_rows(&self) -> Vec<(ComponentId, u32)> {
        let tables =
            self.tables.iter().filter(|(id, _)| self.drifts.iter().any(|drift| drift.lost.contains(id)));
        let rows = tables.flat_map(|&(id, table)| table.slots.iter().map(move |&slot| (id, slot)));
        let mut rows: Vec<_> = rows.filter(|&(id, slot)| self.is_lost(id, slot)).collect();
        rows.sort_by_key(|&(id, slot)| (slot, std::cmp::Reverse(id)));
        rows
    }
}

impl Vm {
    pub(super) fn fit<'a>(&self, snapshot: &'a Snapshot, registry: &Registry) -> Fitted<'a> {
        let catalog = self.catalog();
        let drifts = snapshot.entities.templates.iter().map(|stamp| {
            let Some(position) = catalog.ids.get_index_of(&stamp.id) else { return Drift::default() };
            let now: Vec<_> =
                catalog.templates[position].components.iter().map(|data| data.component).collect();
            let then: Vec<_> = stamp.components.iter().filter_map(|name| registry.named(name)).collect();
            let only_in = |a: &[_], b: &[_]| a.iter().copied().filter(|id| !b.contains(id)).collect();
            Drift { position: position as u32, gained: only_in(&now, &then), lost: only_in(&then, &now) }
        });
        let tables = snapshot.tables.iter().filter_map(|table| Some((registry.named(&table.name)?, table)));
        Fitted { snapshot, tables: tables.collect(), drifts: drifts.collect() }
    }

    /// Starts new resources and mods, and removes and adds what templates lost and gained, with their hooks.
    pub(super) fn adapt(
        &self,
        fitted: &Fitted<'_>,
        lost_rows: &[(ComponentId, u32)],
        mods: &[ModStamp],
        registry: &Registry,
    ) -> Result<(), Diagnostics> {
        let entities = &fitted.snapshot.entities;
        let number = |id: ComponentId| Value::from(f64::from(id.0));
        let pair = |(id, slot)| Some(Value::List(vec![entities.id(slot)?.to_number().into(), number(id)]));
        let is_new = |id: &ComponentId| {
            registry.schema(*id).is_resource && fitted.tables.iter().all(|(other, _)| other != id)
        };
        let any_gained = fitted.drifts.iter().any(|drift| !drift.gained.is_empty());
        let slots = (RESOURCE_SLOT + 1..=entities.kinds.len() as u32).take_while(|_| any_gained);
        let gained = slots.filter_map(|slot| Some((fitted.drift(slot)?, slot)));
        let gained = gained.flat_map(|(drift, slot)| drift.gained.iter().map(move |&id| (id, slot)));
        let new_mods = mods.iter().filter(|new| fitted.snapshot.mods.iter().all(|old| old.name != new.name));
        let changes = [
            ("resources", Value::List(registry.ids().filter(is_new).map(number).collect())),
            ("lost", Value::List(lost_rows.iter().copied().filter_map(pair).collect())),
            ("gained", Value::List(gained.filter_map(pair).collect())),
            ("mods", Value::record(new_mods.map(|new| (new.name.as_str(), true.into())))),
        ];
        if changes.iter().any(|(_, change)| change.items().len() + change.entries().len() > 0) {
            self.kernel.state.borrow_mut().lenient = true;
            let adapted = self.call("adapt", Value::record(changes));
            self.kernel.state.borrow_mut().lenient = false;
            adapted?;
        }
        let store = &self.state().store;
        let broken = store.populations().filter_map(|(archetype, slots)| {
            let (reason, entity) = (store.conflict(archetype)?, store.id(*slots.iter().min()?)?);
            let help = "add what is missing to the entity's template, or drop the rule".to_owned();
            Some(
                Diagnostic::new(format!("entity {entity} does not fit the content as it is now: {reason}"))
                    .help(help),
            )
        });
        broken.collect::<Diagnostics>().or_ok(())
    }
}

pub fn describe_losses(
    fitted: &Fitted<'_>,
    lost_rows: &[(ComponentId, u32)],
    registry: &Registry,
) -> Vec<String> {
    let entities = &fitted.snapshot.entities;
    let mut counts = BTreeMap::new();
    for &(id, slot) in lost_rows {
        *counts.entry((id, entities.template_at(slot).unwrap_or_default())).or_insert(0) += 1;
    }
    let describe = |((id, template), count): ((ComponentId, usize), usize)| {
        let (name, template) = (&registry.schema(id).name, entities.templates[template].id.label());
        let noun = if count == 1 { "entity" } else { "entities" };
        format!("the component `{name}` ({count} {noun}): the template `{template}` no longer has it")
    };
    counts.into_iter().map(describe).collect()
}
