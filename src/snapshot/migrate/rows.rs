//! Carries one component's rows over to its new schema.

use std::cell::OnceCell;
use std::cmp::Ordering;

use super::fit::{fit, keep_nils, names_templates};
use super::{Hook, Losses, Target};
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{ComponentId, ComponentSchema, Context, Field, Fill, Kind, Type, Value, conform};
use crate::snapshot::{Column, Entities, Table};

fn context<'a>(target: &Target<'a>, fill: Fill) -> Context<'a> {
    Context { fill, templates: Some(&target.catalog.ids) }
}

/// Whether the table can be restored as it is.
pub fn already_fit(table: &Table, id: ComponentId, target: &Target<'_>) -> bool {
    let schema = target.registry.schema(id);
    let fits = |ty: &Type, value: &Value, fill| conform(ty, value.clone(), context(target, fill)).is_ok();
    let column_fits = |(Field { ty, .. }, column): (&Field, &Column)| match column {
        Column::Values(values) if names_templates(ty) => {
            values.iter().all(|value| fits(ty, value, Fill::Refuse))
        }
        _ => true,
    };
    table.version == schema.version
        && table.fields == schema.state
        && table.fields.iter().zip(&table.columns).all(column_fits)
        && table.overrides.iter().all(|(_, data)| fits(target.registry.input_type(id), data, Fill::Nothing))
}

pub struct Rebuild<'a> {
    old: &'a Table,
    entities: &'a Entities,
    id: ComponentId,
    schema: &'a ComponentSchema,
    target: &'a Target<'a>,
    /// The state's types, for filling in what a saved record lacks.
    types: Vec<Type>,
    /// For each of the snapshot's templates, then for none: its position in the catalog, and what `construct`
    /// makes of it.
    templates: Vec<(Option<usize>, OnceCell<Value>)>,
}

impl<'a> Rebuild<'a> {
    pub fn new(old: &'a Table, entities: &'a Entities, id: ComponentId, target: &'a Target<'a>) -> Self {
        let schema = target.registry.schema(id);
        let mut types: Vec<_> = schema.state.iter().map(|field| field.ty.clone()).collect();
        for field in &old.fields {
            if let Some(at) = Field::position(&schema.state, &Value::Text(field.name.clone())) {
                keep_nils(&mut types[at], &field.ty);
            }
        }
        let positions = entities.templates.iter().map(|stamp| target.catalog.ids.get_index_of(&stamp.id));
        let templates = positions.chain([None]).map(|position| (position, OnceCell::new())).collect();
        Self { old, entities, id, schema, target, types, templates }
    }

    pub fn run(&self, hook: &mut Hook<'_>, losses: &mut Losses) -> Result<Table, Diagnostics> {
        let ComponentSchema { name, version, state, .. } = self.schema;
        let column = |field: &Field| match field.ty.is_inline() {
            true => Column::Cells(Vec::with_capacity(self.old.slots.len())),
            false => Column::Values(Vec::with_capacity(self.old.slots.len())),
        };
        let mut table = Table {
            name: name.clone(),
            version: *version,
            fields: state.clone(),
            slots: self.old.slots.clone(),
            columns: state.iter().map(column).collect(),
            overrides: Vec::new(),
        };
        for (row, &slot) in self.old.slots.iter().enumerate() {
            let data = self.data(row, slot, hook, losses)?;
            for (at, column) in table.columns.iter_mut().enumerate() {
                let value = self.state_value(at, slot, &data, losses);
                match column {
                    Column::Cells(cells) => cells.push(state[at].ty.to_cell(&value)),
                    Column::Values(values) => values.push(value),
                }
            }
            table.overrides.extend(self.new_override(slot, data, losses).map(|data| (slot, data)));
        }
        Ok(table)
    }

    /// A row's override and state as one map, after `migrate`. `Nil` if none of it can be used.
    fn data(
        &self,
        row: usize,
        slot: u32,
        hook: &mut Hook<'_>,
        losses: &mut Losses,
    ) -> Result<Value, Diagnostics> {
        let (name, saved, declared) = (&self.schema.name, self.old.version, self.schema.version);
        let fields = self.old.fields.iter().enumerate();
        let state = fields.map(|(at, field)| (Value::Text(field.name.clone()), self.old.value(at, row)));
        let data = Value::map(self.old.override_of(slot).entries().cloned().chain(state));
        match saved.cmp(&declared) {
            Ordering::Greater => {
                let reason =
                    || format!("it was saved by version {saved}, and the script declares version {declared}");
                losses.add(&format!("the data of `{name}`"), usize::from(slot != 0), reason);
                Ok(Value::Nil)
            }
            Ordering::Less if (self.target.migrates)(self.id) => match hook(self.id, saved, data)? {
                data if data.is_table() => Ok(Value::Map(data.into_entries())),
                other => Err(Diagnostic::new(format!("`migrate` of `{name}` returned {}", other.describe()))
                    .at((self.target.place_of_hook)(self.id))
                    .help("end it with `return data`".to_owned())
                    .into()),
            },
            _ => Ok(data),
        }
    }

    /// What the entity's template, or the component's `construct`, now gives a field.
    fn given(&self, slot: u32, key: &Value) -> Value {
        let (position, shared) =
            &self.templates[self.entities.template_at(slot).unwrap_or(self.templates.len() - 1)];
        if self.schema.constructed_from.is_none() {
            let components = position.map_or(&[][..], |at| &self.target.catalog.templates[at].components);
            let data = components.iter().find(|data| data.component == self.id);
            return data.map_or(Value::Nil, |data| data.given.get(key).clone());
        }
        let construct = |over| (self.target.construct)(self.id, position.map(|at| at as u32), over);
        let over = Some(self.old.override_of(slot)).filter(|over| !over.is_nil());
        let own = over.and_then(|over| construct(Some(over.clone())));
        own.as_ref()
            .unwrap_or_else(|| shared.get_or_init(|| construct(None).unwrap_or_default()))
            .get(key)
            .clone()
    }

    /// What a field holds in a newly spawned entity of the same template.
    fn starting_value(&self, ty: &Type, slot: u32, key: &Value) -> Value {
        let given = Some(self.given(slot, key)).filter(|given| !given.is_nil());
        let filled = given.and_then(|given| conform(ty, given, context(self.target, Fill::Defaults)).ok());
        filled.unwrap_or_else(|| ty.default_value())
    }

    fn state_value(&self, at: usize, slot: u32, data: &Value, losses: &mut Losses) -> Value {
        let Field { name, ty } = &self.schema.state[at];
        let key = Value::Text(name.clone());
        let was = Field::position(&self.old.fields, &key).map(|at| &self.old.fields[at].ty);
        let kept = match (data.get(&key), was) {
            (Value::Nil, Some(was)) if was.allows_nil() && ty.allows_nil() && !data.is_nil() => {
                Some(Value::Nil)
            }
            (Value::Nil, _) => None,
            (value, Some(_)) => {
                self.fit(&self.types[at], value.clone(), Fill::Defaults, (slot, &key), losses)
            }
            // It may come from an override, which holds only what differs from the template.
            (value, None) if value == self.old.override_of(slot).get(&key) => {
                // An override that `construct` takes stays one, and reaches the field through it.
                let is_input =
                    self.schema.constructed_from.as_ref().is_some_and(|input| input.child(&key).is_some());
                let merged = (!is_input).then(|| ty.merge(&self.given(slot, &key), value.clone()));
                merged.and_then(|merged| self.fit(ty, merged, Fill::Defaults, (slot, &key), losses))
            }
            (value, None) => self.fit(ty, value.clone(), Fill::Defaults, (slot, &key), losses),
        };
        kept.unwrap_or_else(|| self.starting_value(ty, slot, &key))
    }

    /// What is left of `data` once the state has taken its part.
    fn new_override(&self, slot: u32, data: Value, losses: &mut Losses) -> Option<Value> {
        let input = self.target.registry.input_type(self.id);
        let is_constructed = self.schema.constructed_from.is_some();
        // An `input` that is not a record takes other values too, which have no keys to migrate.
        let whole = Some(self.old.override_of(slot)).filter(|old| !matches!(old, Value::Nil | Value::Map(_)));
        let whole = whole.filter(|_| !data.is_nil()).cloned();
        let mut kept = Vec::new();
        for (key, value) in data.into_entries() {
            let was_state = Field::position(&self.old.fields, &key).is_some();
            let overridden = self.old.override_of(slot).get(&key);
            // An input of `any` has room for every key, but none is meant for a field that was removed.
            let ty = input.child(&key).filter(|_| !was_state || matches!(input.kind, Kind::Record(_)));
            let value = match ty {
                // A `construct` may take a key that is also the name of a state field.
                _ if Field::position(&self.schema.state, &key).is_some() => match input.child(&key) {
                    Some(_) if is_constructed && !overridden.is_nil() => overridden.clone(),
                    _ => continue,
                },
                // State that became config needs no override while it agrees with the template.
                Some(ty) if was_state && !is_constructed && value == self.starting_value(ty, slot, &key) => {
                    continue;
                }
                Some(_) => value,
                None => {
                    let what = format!("the field `{}.{}`", self.schema.name, key.label());
                    losses.add(&what, usize::from(slot != 0), || "it is not declared".into());
                    continue;
                }
            };
            let fitted = self.fit(input.child(&key)?, value, Fill::Nothing, (slot, &key), losses);
            kept.extend(fitted.map(|value| (key, value)));
        }
        let kept = if kept.is_empty() { whole? } else { Value::Map(kept) };
        self.fit(input, kept, Fill::Nothing, (slot, &"override".into()), losses)
    }

    fn fit(
        &self,
        ty: &Type,
        value: Value,
        fill: Fill,
        (slot, key): (u32, &Value),
        losses: &mut Losses,
    ) -> Option<Value> {
        let (fitted, mismatch) = fit(ty, value, context(self.target, fill));
        if let Some(mismatch) = mismatch {
            let what = format!("what no longer fits `{}.{}`", self.schema.name, key.label());
            losses.add(&what, usize::from(slot != 0), || mismatch.at(&key.label()));
        }
        fitted
    }
}
