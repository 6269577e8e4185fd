//! Reads the whole world into a snapshot, checking the contents of its lists and maps on the way.

use mlua::Lua;

use super::Vm;
use super::convert::Reader;
use super::kernel::Kernel;
use super::reports::{mismatch_diagnostic, mismatch_text};
use crate::content::Diagnostics;
use crate::schema::{ComponentId, Fill, Kind, Mismatch, Registry, Value, conform};
use crate::snapshot::{Column, Entities, Message, Snapshot, Table, TemplateStamp, Timer};
use crate::state::{Envelope, Handle, State};
use crate::store::RESOURCE_SLOT;

/// What holds bad data, and what is wrong with it.
type Flaw = (String, Mismatch);

impl Kernel {
    /// One field of a component, for each of these slots.
    fn read_field(
        &self,
        lua: &Lua,
        reader: &mut Reader,
        id: ComponentId,
        cell: usize,
        slots: &[u32],
    ) -> Result<Vec<Value>, Flaw> {
        let (state, registry) = (self.state.borrow(), self.registry());
        let schema = registry.schema(id);
        let field = &schema.state[cell];
        let flaw = |at: usize, mismatch| {
            let owner =
                state.store.id(slots[at]).map_or(String::new(), |entity| format!("entity {entity}: "));
            (format!("{owner}{}.{}", schema.name, field.name), mismatch)
        };
        let handles = slots
            .iter()
            .map(|&slot| Handle::from_cell(state.store.row(slot, id).map_or(0.0, |row| row[cell])));
        let indexes = handles.map(|handle| (handle.0, !state.handles.is_constant(handle)));
        let values =
            reader.read_items(lua, &self.runtime().heap, indexes).map_err(|(at, found)| flaw(at, found))?;
        let check = |(at, value)| {
            conform(&field.ty, value, self.context(Fill::Refuse))
                .map_err(|mut found| flaw(at, found.swap_remove(0)))
        };
        values.into_iter().enumerate().map(check).collect()
    }

    /// Checks single fields, each given by component, slot and cell.
    pub fn check_fields(&self, lua: &Lua, mut fields: Vec<(ComponentId, u32, usize)>) -> Result<(), String> {
        fields.sort_unstable();
        fields.dedup();
        fields.retain(|&(id, slot, _)| self.state.borrow().store.row(slot, id).is_some());
        let mut reader = self.reader();
        let checked = fields
            .iter()
            .try_for_each(|&(id, slot, cell)| self.read_field(lua, &mut reader, id, cell, &[slot]).map(drop));
        checked.map_err(|(root, mismatch)| mismatch_text(&root, &mismatch))
    }
}

impl Vm {
    /// Leaves out `mods` and `settings`, which the VM does not know.
    pub fn capture(&self) -> Result<Snapshot, Diagnostics> {
        self.read_world().map_err(|(root, mismatch)| {
            let note = format!(
                "found at tick {}; --strict checks after every system, and names it",
                self.state().tick()
            );
            mismatch_diagnostic(&root, &mismatch).note(note).into()
        })
    }

    fn read_world(&self) -> Result<Snapshot, Flaw> {
        let (state, registry, mut reader) = (self.state(), self.kernel.registry(), self.kernel.reader());
        let slots = slots_by_component(&state, &registry).into_iter().zip(registry.ids());
        let tables = slots
            .filter(|(slots, _)| !slots.is_empty())
            .map(|(slots, id)| self.read_table(&mut reader, id, slots));
        let mut tables = tables.collect::<Result<Vec<_>, _>>()?;
        tables.sort_by(|a, b| a.name.cmp(&b.name));

        let bookings = state.timers.bookings();
        let messages =
            self.read_messages(&mut reader, &bookings.iter().map(|b| b.envelope).collect::<Vec<_>>())?;
        let timers =
            bookings.iter().zip(messages).map(|(b, message)| Timer { id: b.id, due: b.due, message });
        let marked = state.marks.watchers.iter().filter(|(_, marks)| marks.len() > 0);
        Ok(Snapshot {
            seed: state.random.seed(),
            tick: state.tick(),
            random: state.random.world_words(),
            entities: self.read_entities(&state, &registry),
            tables,
            timers: timers.collect(),
            timers_booked: state.timers.booked,
            events: self.read_messages(&mut reader, &Vec::from(state.events.clone()))?,
            marks: marked.map(|(system, marks)| (system.clone(), marks.iter().collect())).collect(),
            grids: state.grids.capture(),
            players: self.read_players(&state, &mut reader)?,
            ..Snapshot::default()
        })
    }

    fn read_entities(&self, state: &State, registry: &Registry) -> Entities {
        let catalog = self.catalog();
        let mut templates = Vec::new();
        let mut kind_of_template = vec![None; catalog.templates.len()];
        let identities = state.store.identities();
        let kinds = identities.clone().zip(1..).map(|(identity, slot)| match identity.template {
            Some(at) => *kind_of_template[at as usize].get_or_insert_with(|| {
                let template = &catalog.templates[at as usize];
                let components =
                    template.components.iter().map(|data| registry.schema(data.component).name.clone());
                templates.push(TemplateStamp { id: template.id.clone(), components: components.collect() });
                Entities::NO_TEMPLATE + templates.len() as u32
            }),
            None if state.store.id(slot).is_some() => Entities::NO_TEMPLATE,
            None => Entities::EMPTY,
        });
        Entities {
            kinds: kinds.collect(),
            generations: identities.clone().map(|identity| identity.generation).collect(),
            births: identities.map(|identity| identity.birth).collect(),
            created: state.store.created(),
            free: state.store.free_slots().to_vec(),
            templates,
        }
    }

    fn read_table(&self, reader: &mut Reader, id: ComponentId, slots: Vec<u32>) -> Result<Table, Flaw> {
        let (state, registry) = (self.state(), self.kernel.registry());
        let schema = registry.schema(id);
        let rows: Vec<&[f64]> =
            slots.iter().map(|&slot| state.store.row(slot, id).unwrap_or_default()).collect();
        let columns = schema.state.iter().enumerate().map(|(cell, field)| match field.ty.is_inline() {
            true => Ok(Column::Cells(rows.iter().map(|row| row[cell]).collect())),
            false => self.kernel.read_field(&self.lua, reader, id, cell, &slots).map(Column::Values),
        });
        let columns = columns.collect::<Result<_, _>>()?;
        let mut overrides = Vec::new();
        if let Some(cell) = schema.config_cell() {
            let known = self.kernel.overrides.borrow();
            let own = slots
                .iter()
                .zip(&rows)
                .filter_map(|(&slot, row)| Some((slot, known.get(&Handle::from_cell(row[cell]))?)));
            overrides.extend(own.map(|(slot, data)| (slot, data.clone())));
        }
        Ok(Table {
            name: schema.name.clone(),
            version: schema.version,
            fields: schema.state.clone(),
            slots,
            columns,
            overrides,
        })
    }

    fn read_messages(&self, reader: &mut Reader, envelopes: &[Envelope]) -> Result<Vec<Message>, Flaw> {
        let runtime = self.kernel.runtime();
        let mut read = |table| {
            let indexes = envelopes.iter().map(|envelope| (envelope.payload.0, false));
            reader
                .read_items(&self.lua, table, indexes)
                .map_err(|(_, mismatch)| ("an event's data".to_owned(), mismatch))
        };
        let contents = read(&runtime.message_names)?.into_iter().zip(read(&runtime.heap)?);
        let messages = envelopes.iter().zip(contents).map(|(envelope, (name, data))| {
            let name = if let Value::Text(name) = name { name } else { name.label().into() };
            Message { target: envelope.target, name, data }
        });
        Ok(messages.collect())
    }

    /// A map from each seat whose engine has thought to `{memory, stream}`, the stream as eight 32-bit numbers.
    fn read_players(&self, state: &State, reader: &mut Reader) -> Result<Value, Flaw> {
        let memories = &self.kernel.runtime().memories;
        let seats: Vec<u32> =
            memories.pairs::<u32, mlua::Value>().filter_map(|pair| Some(pair.ok()?.0)).collect();
        let flaw = |at: usize, mismatch| (format!("the engine of seat {}: memory", seats[at]), mismatch);
        let read = reader.read_items(&self.lua, memories, seats.iter().map(|&seat| (seat, true)));
        let mut players = Vec::new();
        for (at, memory) in read.map_err(|(at, mismatch)| flaw(at, mismatch))?.into_iter().enumerate() {
            let memory = conform(&Kind::Any.into(), memory, self.kernel.context(Fill::Refuse));
            let memory = memory.map_err(|mut found| flaw(at, found.swap_remove(0)))?;
            let stream = state.random.seat_words(seats[at]).map_or(Value::Nil, |words| {
                let halves = words.into_iter().flat_map(|word| [word as u32, (word >> 32) as u32]);
                Value::List(halves.map(|half| f64::from(half).into()).collect())
            });
            players
                .push((f64::from(seats[at]).into(), Value::record([("memory", memory), ("stream", stream)])));
        }
        Ok(if players.is_empty() { Value::Nil } else { Value::map(players) })
    }
}

/// For each component, the slots that have it, ascending.
fn slots_by_component(state: &State, registry: &Registry) -> Vec<Vec<u32>> {
    let mut counts = vec![0; registry.ids().len()];
    for (archetype, members) in state.store.populations() {
        state.store.components(archetype).iter().for_each(|id| counts[id.index()] += members.len());
    }
    let mut slots: Vec<Vec<u32>> = counts.into_iter().map(Vec::with_capacity).collect();
    for slot in RESOURCE_SLOT..=state.store.identities().len() as u32 {
        state
            .store
            .components(state.store.archetype(slot))
            .iter()
            .for_each(|id| slots[id.index()].push(slot));
    }
    slots
}
