//! Takes out the entities and the rows that the new content cannot hold.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Losses;
use crate::content::Catalog;
use crate::schema::{EntityId, Registry};
use crate::snapshot::{Column, Entities, Message, Snapshot, Table};

/// Despawns the entities whose template is gone, as their config went with it.
pub fn drop_orphans(snapshot: &mut Cow<'_, Snapshot>, catalog: &Catalog, losses: &mut Losses) {
    if snapshot.entities.templates.iter().all(|template| catalog.ids.contains(&template.id)) {
        return;
    }
    let Snapshot { entities, tables, timers, events, marks, .. } = snapshot.to_mut();
    let mut new_kinds = vec![Ok(Entities::EMPTY), Ok(Entities::NO_TEMPLATE)];
    for template in std::mem::take(&mut entities.templates) {
        if catalog.ids.contains(&template.id) {
            new_kinds.push(Ok(Entities::FIRST_TEMPLATE + entities.templates.len() as u32));
            entities.templates.push(template);
        } else {
            new_kinds.push(Err(format!("all that came from the template `{}`", template.id.label())));
        }
    }
    for (at, slot) in (0..entities.kinds.len()).zip(1..) {
        match &new_kinds[entities.kinds[at] as usize] {
            Ok(kind) => entities.kinds[at] = *kind,
            Err(what) => {
                losses.add(what, 1, || "no file defines it".into());
                (entities.kinds[at], entities.births[at]) = (Entities::EMPTY, 0);
                entities.generations[at] = EntityId::MAX_GENERATION.min(entities.generations[at] + 1);
                entities.free.extend((entities.generations[at] < EntityId::MAX_GENERATION).then_some(slot));
            }
        }
    }
    let is_alive = |slot: u32| slot == 0 || entities.id(slot).is_some();
    let can_arrive = |message: &Message| message.target.is_none_or(|id| is_alive(id.slot()));
    tables.iter_mut().for_each(|table| retain_rows(table, is_alive));
    timers.retain(|timer| can_arrive(&timer.message));
    events.retain(can_arrive);
    marks.values_mut().for_each(|slots| slots.retain(|&slot| is_alive(slot)));
    marks.retain(|_, slots| !slots.is_empty());
}

/// Leaves each entity one component of a family, and no more components than it can have.
pub fn drop_rivals(snapshot: &mut Cow<'_, Snapshot>, registry: &Registry, losses: &mut Losses) {
    let mut families = BTreeMap::<_, Vec<usize>>::new();
    for (at, table) in snapshot.tables.iter().enumerate() {
        families.entry(registry.named(&table.name).map(|id| registry.family(id))).or_default().push(at);
    }
    for members in families.values() {
        limit_rows(snapshot, members, 1, "the entity has another variant of the same component", losses);
    }
    let all: Vec<_> = (0..snapshot.tables.len()).collect();
    limit_rows(snapshot, &all, Registry::MAX_PER_ENTITY, "the entity has too many components", losses);
    if let Cow::Owned(snapshot) = snapshot {
        snapshot.tables.retain(|table| !table.slots.is_empty());
    }
}

/// Lets an entity have rows in at most `limit` of these tables.
fn limit_rows(
    snapshot: &mut Cow<'_, Snapshot>,
    tables: &[usize],
    limit: usize,
    why: &str,
    losses: &mut Losses,
) {
    if tables.len() <= limit {
        return;
    }
    let mut counts = vec![0; snapshot.entities.kinds.len() + 1];
    for &at in tables {
        let table = &snapshot.tables[at];
        table.slots.iter().filter(|&&slot| slot != 0).for_each(|&slot| counts[slot as usize] += 1);
        let has_room = |slot: u32| counts[slot as usize] <= limit;
        let excess = table.slots.iter().filter(|&&slot| !has_room(slot)).count();
        if excess > 0 {
            losses.add(&format!("the component `{}`", table.name), excess, || why.into());
            retain_rows(&mut snapshot.to_mut().tables[at], has_room);
        }
    }
}

fn retain_rows(table: &mut Table, keep: impl Fn(u32) -> bool) {
    for column in &mut table.columns {
        let mut kept = table.slots.iter().map(|&slot| keep(slot));
        match column {
            Column::Cells(cells) => cells.retain(|_| kept.next() == Some(true)),
            Column::Values(values) => values.retain(|_| kept.next() == Some(true)),
        }
    }
    table.slots.retain(|&slot| keep(slot));
    table.overrides.retain(|(slot, _)| keep(*slot));
}
