//! The invariants of a snapshot, which let the rest of the kernel index into one without checks.

use rustc_hash::FxHashSet;

use super::wire::MAX_NESTING;
use super::{Column, Entities, Message, Snapshot, Table};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{
    ComponentSchema, Context, EntityId, Escape, Field, Fill, Kind, MAX_INTEGER, Type, Value, conform,
};

/// The error says which invariant is broken.
type Check = Result<(), String>;

/// Scripts see the counters as numbers.
const MAX_COUNTER: u64 = MAX_INTEGER as u64;
const MAX_SEAT: f64 = i32::MAX as f64;

fn ensure(holds: bool, otherwise: &str) -> Check {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn within(part: &str, name: &str, check: Check) -> Check {
    check.map_err(|reason| format!("in {part} `{}`, {reason}", name.escaped()))
}

fn ascending<T: PartialOrd>(items: impl IntoIterator<Item = T>) -> bool {
    items.into_iter().is_sorted_by(|a, b| a < b)
}

impl Snapshot {
    /// Checks all that the fields' descriptions promise. A captured or loaded snapshot always passes;
    /// one that was built or edited must, before it is compared, migrated or restored.
    pub fn validate(&self) -> Result<(), Diagnostics> {
        self.check().map_err(|reason| Diagnostic::new(format!("the snapshot is invalid: {reason}")).into())
    }

    pub(super) fn check(&self) -> Check {
        let entities = &self.entities;
        ensure(
            self.tick.max(self.timers_booked).max(entities.created) <= MAX_COUNTER,
            "a counter is too high",
        )?;
        ensure(self.random != [0; 4], "the random state is zero")?;
        check_entities(entities)?;
        ensure(ascending(self.tables.iter().map(|table| &table.name)), "the components are out of order")?;
        for table in &self.tables {
            within("the component", &table.name, check_table(table, entities))?;
        }
        ensure(ascending(self.timers.iter().map(|timer| timer.id)), "the timers are out of order")?;
        for timer in &self.timers {
            ensure((1..=self.timers_booked).contains(&timer.id), "a timer was never booked")?;
            let is_alive = |id: EntityId| entities.id(id.slot()) == Some(id);
            ensure(timer.message.target.is_none_or(is_alive), "a timer belongs to a dead entity")?;
            within("the timer", &timer.message.name, check_message(&timer.message))?;
        }
        for event in &self.events {
            within("the event", &event.name, check_message(event))?;
        }
        for (system, slots) in &self.marks {
            let sound = ascending(slots) && slots.iter().all(|&slot| entities.id(slot).is_some());
            within("the marks of", system, ensure(sound, "a slot is empty or out of order"))?;
        }
        for (name, grid) in &self.grids {
            let cells = u64::from(grid.width) * u64::from(grid.height);
            within("the grid", name, ensure(cells == grid.costs.len() as u64, "the size is wrong"))?;
        }
        let is_seat =
            |key: &Value| key.as_number().is_some_and(|n| n.fract() == 0.0 && (1.0..=MAX_SEAT).contains(&n));
        ensure(self.players.entries().all(|(seat, _)| is_seat(seat)), "an engine has no seat")?;
        check_value(&self.players, 0)
    }
}

fn check_entities(entities: &Entities) -> Check {
    let Entities { generations, kinds, births, created, free, templates } = entities;
    ensure(kinds.len() <= EntityId::MAX_SLOT as usize, "there are too many slots")?;
    ensure(
        generations.len() == kinds.len() && births.len() == kinds.len(),
        "the slots' lists differ in length",
    )?;
    ensure(generations.iter().all(|&count| count <= EntityId::MAX_GENERATION), "a generation is too high")?;

    let (mut living, mut templates_seen) = (Vec::with_capacity(kinds.len()), 0);
    for (&kind, &birth) in kinds.iter().zip(births) {
        if kind == Entities::EMPTY {
            ensure(birth == 0, "an empty slot has a birth")?;
            continue;
        }
        living.push(birth);
        let templates_needed = (kind - Entities::NO_TEMPLATE) as usize;
        ensure(templates_needed <= templates_seen + 1, "the templates are out of order")?;
        templates_seen = templates_seen.max(templates_needed);
    }
    living.sort_unstable();
    ensure(ascending(living.iter().chain([created])), "the entities' births are impossible")?;

    ensure(templates_seen == templates.len(), "the templates are not those of the entities")?;
    let mut ids = FxHashSet::default();
    for template in templates {
        let is_id = matches!(template.id, Value::Text(_) | Value::Number(_));
        ensure(is_id && ids.insert(&template.id), "a template's id is invalid or repeated")?;
        check_value(&template.id, 0)?;
    }

    let mut taken: Vec<_> = kinds.iter().map(|&kind| kind != Entities::EMPTY).collect();
    for &slot in free {
        let taken = taken.get_mut((slot as usize).wrapping_sub(1));
        let was_taken = taken.is_none_or(|taken| std::mem::replace(taken, true));
        ensure(!was_taken, "the free list has a slot that is not free")?;
    }
    Ok(())
}

fn check_table(table: &Table, entities: &Entities) -> Check {
    let Table { fields, slots, columns, overrides, .. } = table;
    ensure(fields.len() <= ComponentSchema::MAX_FIELDS, "there are too many fields")?;
    check_fields(fields, 0)?;
    ensure(columns.len() == fields.len(), "the columns are not those of the fields")?;
    ensure(ascending(slots), "the rows are out of order")?;
    let all_alive = table.is_resource() || slots.iter().all(|&slot| entities.id(slot).is_some());
    ensure(all_alive, "a row belongs to no entity")?;
    for (field, column) in fields.iter().zip(columns) {
        within("the field", &field.name, check_column(&field.ty, column, slots.len()))?;
    }
    ensure(ascending(overrides.iter().map(|(slot, _)| slot)), "the overrides are out of order")?;
    overrides.iter().try_for_each(|(slot, data)| {
        ensure(slots.binary_search(slot).is_ok(), "an override belongs to no row")?;
        ensure(!data.is_nil(), "an override is nil")?;
        check_value(data, 0)
    })
}

fn check_column(ty: &Type, column: &Column, rows: usize) -> Check {
    match column {
        Column::Cells(cells) if ty.is_inline() && cells.len() == rows => {
            if cells_fit(ty, cells) {
                Ok(())
            } else {
                Err(format!("a value is not {ty}"))
            }
        }
        Column::Values(values) if !ty.is_inline() && values.len() == rows => {
            values.iter().try_for_each(|value| {
                check_value(value, 0)?;
                let checked = conform(ty, value.clone(), Context { fill: Fill::Refuse, templates: None });
                checked.map(drop).map_err(|mismatches| mismatches[0].at("the value"))
            })
        }
        _ => Err("the column has the wrong form or length".into()),
    }
}

fn cells_fit(ty: &Type, cells: &[f64]) -> bool {
    let whole = |cell: f64, min: f64, max: f64| min <= cell && cell <= max && cell as i64 as f64 == cell;
    let mut cells = cells.iter().copied();
    match &ty.kind {
        Kind::Number(range) => cells.all(|cell| range.contains(cell)),
        Kind::Int(range) => cells.all(|cell| range.contains(cell) && whole(cell, -MAX_INTEGER, MAX_INTEGER)),
        Kind::Bool => cells.all(|cell| whole(cell, 0.0, 1.0)),
        Kind::Enum(values) => cells.all(|cell| whole(cell, 1.0, values.len() as f64)),
        _ => cells.all(|cell| cell == 0.0 || EntityId::from_number(cell).is_some()),
    }
}

fn check_message(message: &Message) -> Check {
    let is_id = |id: EntityId| EntityId::from_number(id.to_number()) == Some(id);
    ensure(message.target.is_none_or(is_id), "the target is not an entity's id")?;
    check_value(&message.data, 0)
}

fn deeper(depth: usize) -> Result<usize, String> {
    ensure(depth < MAX_NESTING, "data nests too deeply").map(|()| depth + 1)
}

fn check_fields(fields: &[Field], depth: usize) -> Check {
    ensure(ascending(fields.iter().map(|field| &field.name)), "the fields are out of order")?;
    fields.iter().try_for_each(|field| check_type(&field.ty, depth))
}

fn check_type(ty: &Type, depth: usize) -> Check {
    check_value(&ty.default, depth)?;
    match &ty.kind {
        Kind::Enum(values) => values.iter().try_for_each(|value| check_value(value, depth)),
        Kind::List(inner) | Kind::Optional(inner) => check_type(inner, deeper(depth)?),
        Kind::Map(key, item) => check_type(key, deeper(depth)?).and_then(|()| check_type(item, depth + 1)),
        Kind::Record(fields) => check_fields(fields, deeper(depth)?),
        _ => Ok(()),
    }
}

fn check_value(value: &Value, depth: usize) -> Check {
    match value {
        Value::Number(number) => ensure(!number.is_nan(), "a number is NaN"),
        Value::List(items) => {
            let depth = deeper(depth)?;
            items.iter().try_for_each(|item| check_value(item, depth))
        }
        Value::Map(entries) => {
            let depth = deeper(depth)?;
            ensure(
                entries.is_sorted_by(|a, b| a.0.key_order(&b.0).is_lt()),
                "a map's keys are out of order",
            )?;
            entries.iter().try_for_each(|(key, item)| {
                ensure(!key.is_nil() && !key.is_table() && !item.is_nil(), "a map has an impossible entry")?;
                check_value(key, depth).and_then(|()| check_value(item, depth))
            })
        }
        _ => Ok(()),
    }
}
