//! Replaces the world with a snapshot's, and brings it in line with content that has changed since.

use std::collections::BTreeMap;

use super::Vm;
use super::rows::Problem;
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{ComponentId, Registry, Value};
use crate::snapshot::{Column, Entities, Loss, Message, ModStamp, Snapshot, Table, Target, migrate};
use crate::state::{Booking, Envelope, Grids, Handle, Random};
use crate::store::{ArchetypeId, Identity, RESOURCE_SLOT};

/// The components that a template has gained and lost since a snapshot was taken.
#[derive(Default)]
struct Drift {
    position: u32,
    gained: Vec<ComponentId>,
    lost: Vec<ComponentId>,
}

/// A snapshot that fits the content, with its names looked up.
struct Fitted<'a> {
    snapshot: &'a Snapshot,
    tables: Vec<(ComponentId, &'a Table)>,
    /// For each of the snapshot's templates.
    drifts: Vec<Drift>,
}

impl Fitted<'_> {
    fn drift(&self, slot: u32) -> Option<&Drift> {
        Some(&self.drifts[self.snapshot.entities.template_at(slot)?])
    }

    fn template(&self, slot: u32) -> Option<u32> {
        self.drift(slot).map(|drift| drift.position)
    }

    /// Each row whose component is no longer its template's, dependents first.
    fn lost_rows(&self) -> Vec<(ComponentId, u32)> {
        let is_lost = |id, slot| self.drift(slot).is_some_and(|drift| drift.lost.contains(&id));
        let tables =
            self.tables.iter().filter(|(id, _)| self.drifts.iter().any(|drift| drift.lost.contains(id)));
        let rows = tables.flat_map(|&(id, table)| table.slots.iter().map(move |&slot| (id, slot)));
        let mut rows: Vec<_> = rows.filter(|&(id, slot)| is_lost(id, slot)).collect();
        rows.sort_by_key(|&(id, slot)| (slot, std::cmp::Reverse(id)));
        rows
    }
}

impl Vm {
    /// Empties the world, and gives each resource its defaults.
    pub fn clear(&self, seed: u64) {
        self.kernel.state.borrow_mut().reset(&[], Vec::new(), 0, Random::new(seed));
        self.kernel.overrides.borrow_mut().clear();
        let _ = self.kernel.runtime().memories.clear();
        self.journal_new_world();
        let _ = self.make_room();
    }

    /// LuaJIT does not collect when it runs out, so a world that came near the limit would crowd out the next.
    fn make_room(&self) -> mlua::Result<()> {
        if self.kernel.limits.memory.is_none_or(|limit| self.lua.used_memory() < limit / 2) {
            return Ok(());
        }
        let heap = &self.kernel.runtime().heap;
        heap.for_each(|handle, _: mlua::Value| match self.state().handles.is_constant(Handle(handle)) {
            true => Ok(()),
            false => heap.raw_set(handle, false),
        })?;
        self.lua.gc_collect()
    }

    /// Returns a line for each kind of data that was dropped. `commit` is called once the old world is given up,
    /// so an error before that leaves it as it was.
    pub fn restore(
        &self,
        snapshot: &Snapshot,
        mods: &[ModStamp],
        loss: Loss,
        commit: impl FnOnce(),
    ) -> Result<Vec<String>, Diagnostics> {
        snapshot.validate()?;
        let registry = self.kernel.registry();
        let migrates = |id| self.migrating.iter().any(|name| **name == *registry.schema(id).name);
        let construct = |id, template, over| self.kernel.fields(&self.lua, id, template, over).ok();
        let catalog = self.catalog();
        let target =
            Target { registry: &registry, catalog, mods, migrates: &migrates, construct: &construct };
        let mut hook = |id, version, data| {
            let migrated = self.kernel.transform(&self.lua, id, "migrate", data, Some(version));
            migrated.map_err(|problem| self.problem(problem, None))
        };
        let (snapshot, mut dropped) = migrate(snapshot, &target, loss, &mut hook)?;
        let fitted = self.fit(&snapshot, &registry);
        let lost_rows = fitted.lost_rows();
        let losses = describe_losses(&fitted, &lost_rows, &registry);
        if loss == Loss::Refuse && !losses.is_empty() {
            let help = "give the template its component back; `--drop-unknown` loads the save without it";
            let error =
                Diagnostic::new("stored data has nowhere to go, and would be lost").help(help.to_owned());
            return Err(losses.into_iter().fold(error, Diagnostic::note).into());
        }
        dropped.extend(losses);

        commit();
        self.call("reset_scratch", ())?;
        self.write_world(&fitted, &registry).map_err(|problem| self.problem(problem, None))?;
        self.journal_new_world();
        self.adapt(&fitted, &lost_rows, mods, &registry)?;
        Ok(dropped)
    }

    fn fit<'a>(&self, snapshot: &'a Snapshot, registry: &Registry) -> Fitted<'a> {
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

    fn write_world(&self, fitted: &Fitted<'_>, registry: &Registry) -> Result<(), Problem> {
        let snapshot = fitted.snapshot;
        let entities = self.shapes(fitted, registry)?;
        let streams = snapshot.players.entries().filter_map(|(seat, player)| {
            let halves: Vec<u64> = player
                .field("stream")
                .items()
                .iter()
                .filter_map(|n| Some(u64::from(n.as_number()? as u32)))
                .collect();
            let words: Vec<u64> = halves.chunks_exact(2).map(|pair| pair[0] | pair[1] << 32).collect();
            Some((seat.as_number()? as u32, words.try_into().ok()?))
        });
        let random = Random::restored(snapshot.seed, snapshot.random, streams);
        self.kernel.state.borrow_mut().reset(
            &entities,
            snapshot.entities.free.clone(),
            snapshot.entities.created,
            random,
        );
        self.kernel.overrides.borrow_mut().clear();
        self.make_room()?;
        for &(id, table) in &fitted.tables {
            self.write_table(fitted, id, table, registry)?;
        }

        let memories = &self.kernel.runtime().memories;
        memories.clear()?;
        for (seat, player) in
            snapshot.players.entries().filter(|(_, player)| player.field("memory").is_table())
        {
            memories.raw_set(seat.as_number().unwrap_or_default() as u32, player.field("memory"))?;
        }
        for timer in &snapshot.timers {
            let envelope = self.write_message(&timer.message)?;
            self.kernel.state.borrow_mut().timers.insert(Booking { id: timer.id, due: timer.due, envelope });
        }
        let events =
            snapshot.events.iter().map(|event| self.write_message(event)).collect::<Result<_, _>>()?;
        let mut state = self.kernel.state.borrow_mut();
        (state.events, state.timers.booked) = (events, snapshot.timers_booked);
        state.set_tick(snapshot.tick);
        state.grids = Grids::restored(&snapshot.grids);
        for (system, marks) in &mut state.marks.watchers {
            snapshot.marks.get(system).into_iter().flatten().for_each(|&slot| marks.insert(slot));
        }
        Ok(())
    }

    /// Each slot's identity and, if it is not empty, its archetype.
    fn shapes(
        &self,
        fitted: &Fitted<'_>,
        registry: &Registry,
    ) -> Result<Vec<(Identity, Option<ArchetypeId>)>, Problem> {
        let Entities { generations, kinds, births, .. } = &fitted.snapshot.entities;
        let mut shapes: Vec<_> = (generations.iter().zip(kinds).zip(births).zip(1..))
            .map(|(((&generation, &kind), &birth), slot)| {
                let identity = Identity { generation, template: fitted.template(slot), birth };
                (identity, (kind != Entities::EMPTY).then_some(ArchetypeId::EMPTY))
            })
            .collect();
        let store = &mut self.kernel.state.borrow_mut().store;
        for &(id, table) in fitted.tables.iter().filter(|(id, _)| !registry.schema(*id).is_resource) {
            let mut last_step = None;
            for &slot in &table.slots {
                let Some(shape) = &mut shapes[slot as usize - 1].1 else { continue };
                let step = last_step
                    .filter(|(from, _)| from == shape)
                    .unwrap_or_else(|| (*shape, store.toggled(*shape, id)));
                if store.components(step.1).len() > Registry::MAX_PER_ENTITY {
                    return Err(
                        mlua::Error::external(store.conflict(step.1).unwrap_or_default().to_owned()).into()
                    );
                }
                (last_step, *shape) = (Some(step), step.1);
            }
        }
        Ok(shapes)
    }

    fn write_table(
        &self,
        fitted: &Fitted<'_>,
        id: ComponentId,
        table: &Table,
        registry: &Registry,
    ) -> Result<(), Problem> {
        let write_cells = |cell: usize, cells: &[f64]| {
            let store = &mut self.kernel.state.borrow_mut().store;
            for (&slot, &value) in table.slots.iter().zip(cells) {
                if let Some(row) = store.row_mut(slot, id) {
                    row[cell] = value;
                }
            }
        };
        for (cell, column) in table.columns.iter().enumerate() {
            match column {
                Column::Cells(cells) => write_cells(cell, cells),
                Column::Values(values) => {
                    let handles = values.iter().map(|value| self.write_value(value).map(Handle::to_cell));
                    write_cells(cell, &handles.collect::<mlua::Result<Vec<_>>>()?);
                }
            }
        }
        if let Some(cell) = registry.schema(id).config_cell() {
            let configs =
                table.slots.iter().map(|&slot| self.config(fitted, id, slot, table.override_of(slot), cell));
            write_cells(cell, &configs.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(())
    }

    /// The cell for a row's config, which comes from today's template with the saved override laid on it.
    fn config(
        &self,
        fitted: &Fitted<'_>,
        id: ComponentId,
        slot: u32,
        over: &Value,
        cell: usize,
    ) -> Result<f64, Problem> {
        let template = fitted.template(slot);
        let shared = self.state().prototypes.row(template, id).map(|row| row[cell]);
        if let Some(shared) = shared.filter(|_| over.is_nil()) {
            return Ok(shared);
        }
        let over = if over.is_nil() { Value::Map(Vec::new()) } else { over.clone() };
        match self.kernel.fields(&self.lua, id, template, Some(over.clone())) {
            Ok(fields) => Ok(self.kernel.own_config(&self.lua, id, &fields, over)?.to_cell()),
            // The template that gave the data has lost the component, so the row is about to be removed.
            Err(_) if fitted.drift(slot).is_some_and(|drift| drift.lost.contains(&id)) => {
                Ok(Handle::NONE.to_cell())
            }
            Err(problem) => Err(problem),
        }
    }

    fn write_value(&self, value: &Value) -> mlua::Result<Handle> {
        let handle = self.kernel.state.borrow_mut().handles.acquire();
        self.kernel.store_value(handle, value)
    }

    fn write_message(&self, message: &Message) -> mlua::Result<Envelope> {
        let payload = self.write_value(&message.data)?;
        self.kernel.runtime().message_names.raw_set(payload.0, &*message.name)?;
        Ok(Envelope { target: message.target, payload })
    }

    /// Starts new resources and mods, and removes and adds what templates lost and gained, with their hooks.
    fn adapt(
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

fn describe_losses(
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
