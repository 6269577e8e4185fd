//! Replaces the world with a snapshot's.

use super::Vm;
use super::drift::{Fitted, describe_losses};
use super::rows::Problem;
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::{ComponentId, Registry, Value};
use crate::snapshot::{Column, Entities, Loss, Message, ModStamp, Snapshot, Table, Target, migrate};
use crate::state::{Booking, Envelope, Grids, Handle, Random};
use crate::store::{ArchetypeId, Identity};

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
        let migrates = |id| self.migrating.contains_key(&*registry.schema(id).name);
        let place_of_hook = |id| self.migrating.get(&*registry.schema(id).name)?.clone();
        let construct = |id, template, over| self.kernel.fields(&self.lua, id, template, over).ok();
        let catalog = self.catalog();
        let target = Target {
            registry: &registry,
            catalog,
            mods,
            migrates: &migrates,
            place_of_hook: &place_of_hook,
            construct: &construct,
        };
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
            let words: Vec<u64> = halves.as_chunks().0.iter().map(|[low, high]| low | high << 32).collect();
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
            Err(_) if fitted.is_lost(id, slot) => Ok(Handle::NONE.to_cell()),
            Err(Problem::Data(root, found)) => {
                let owner =
                    fitted.snapshot.entities.id(slot).map(|entity| format!("the saved entity {entity}: "));
                Err(Problem::Data(owner.unwrap_or_default() + &root, found))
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
}
