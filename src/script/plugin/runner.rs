//! One run of a native system.
//!
//! Where a struct is the whole row and nothing waits to hear of writes, the system gets the columns themselves.
//! Otherwise it gets copies, and each cell that it changed is then written as a script would write it.

use mlua::Table;

use super::checks::conform_cell;
use super::commands::{Order, Step};
use super::layout::{Configs, Layout, Layouts};
use super::system::{Columns, MOST_ACCESSES, Mode, System};
use crate::content::Diagnostic;
use crate::schema::{ComponentId, EntityId, Registry, Value};
use crate::script::reports::mismatch_text;
use crate::state::{Refusal, State};
use crate::store::{ArchetypeId, Ids, QueryId, RESOURCE_SLOT};

/// Few enough that what the system wrote is still in a near cache when it is checked.
const BATCH: usize = 2048;

/// A system whose structs fit the components.
pub struct Runner {
    system: System,
    accesses: Vec<(Layouts, Mode)>,
}

pub struct Run<'a> {
    pub runner: &'a Runner,
    pub heap: &'a Table,
    pub dt: f64,
    pub settings: &'a Value,
    /// Every write must be announced.
    pub is_watched: bool,
    pub notes: Notes,
}

#[derive(Default)]
pub struct Notes {
    copies: [Vec<f64>; MOST_ACCESSES],
    configs: [Configs; MOST_ACCESSES],
    /// Each a slot, a component, a cell and its new value.
    writes: Vec<(u32, ComponentId, usize, f64)>,
    orders: Vec<Order>,
    /// That of the lowest slot, whichever was met first.
    mistake: Option<(u32, String)>,
}

pub enum Failure {
    Mistake(EntityId, String),
    Refused(Refusal),
}

impl Runner {
    pub fn new(system: &System, registry: &Registry) -> Result<Self, Diagnostic> {
        let mut accesses: Vec<(Layouts, Mode)> = Vec::new();
        for (shape, mode) in &system.accesses {
            let layouts = Layouts::new(shape, registry, *mode == Mode::Resource)?;
            if accesses.iter().any(|(other, _)| registry.family(other.base) == registry.family(layouts.base))
            {
                return Err(Diagnostic::new(format!("`{}` is asked for twice", shape.name)));
            }
            accesses.push((layouts, *mode));
        }
        Ok(Self { system: system.clone(), accesses })
    }
}

impl<'a> Run<'a> {
    /// Visits the query's members, or those among `listed`, and returns the commands in their order.
    pub fn visit(
        mut self,
        state: &mut State,
        query: QueryId,
        listed: Option<Vec<EntityId>>,
    ) -> Result<Vec<Order>, Failure> {
        if let Some(listed) = listed {
            let is_member =
                |id: &&EntityId| state.store.is_alive(**id) && state.store.is_member(query, id.slot());
            let slots: Vec<_> = listed.iter().filter(is_member).map(|id| id.slot()).collect();
            slots.chunks(BATCH).for_each(|slots| self.visit_copies(state, slots));
        } else {
            for position in 0..state.store.archetypes_of(query).len() {
                self.visit_archetype(state, state.store.archetypes_of(query)[position]);
            }
        }
        let Notes { mut writes, mut orders, mistake, .. } = self.notes;
        if let Some((slot, message)) = mistake {
            return Err(Failure::Mistake(state.store.ids().get(slot), message));
        }
        writes.sort_by_key(|&(slot, ..)| slot);
        for (slot, component, cell, value) in writes {
            state.note_write(slot, component, cell).map_err(Failure::Refused)?;
            state.store.row_mut(slot, component).into_iter().for_each(|row| row[cell] = value);
        }
        orders.sort_by_key(|order| order.entity.slot());
        Ok(orders)
    }

    fn visit_archetype(&mut self, state: &mut State, archetype: ArchetypeId) {
        let count = state.store.slots_of(archetype).len();
        let Some(&first) = state.store.slots_of(archetype).first() else { return };
        let mut in_place: [Option<&'a Layout>; MOST_ACCESSES] = Default::default();
        for (place, (layouts, mode)) in in_place.iter_mut().zip(&self.runner.accesses) {
            let may_be = *mode == Mode::Read || *mode == Mode::Write && !self.is_watched;
            *place = layouts
                .find(&state.store, first)
                .map(|(layout, _)| layout)
                .filter(|it| it.is_exact && may_be);
        }
        let has_copies = in_place[..self.runner.accesses.len()].iter().any(Option::is_none);
        let (tick, mut slots) = (state.tick(), Vec::new());
        for rows in (0..count).step_by(BATCH).map(|start| start..count.min(start + BATCH)) {
            if has_copies {
                state.store.slots_of(archetype)[rows.clone()].clone_into(&mut slots);
                self.gather(state, &slots, &in_place);
            }
            let mut block = state.store.block(archetype, rows);
            let mut columns = in_place.map(|layout| block.column(layout?.component));
            self.call(tick, block.slots(), block.ids(), &mut columns);
            for ((column, layout), (layouts, mode)) in
                columns.iter_mut().zip(in_place).zip(&self.runner.accesses)
            {
                if let (Some(column), Some(layout), Mode::Write) = (column, layout, mode) {
                    self.notes.check(layouts.name, layout, block.slots(), column);
                }
            }
            if has_copies {
                self.scatter(state, &slots, &in_place);
            }
        }
    }

    fn visit_copies(&mut self, state: &mut State, slots: &[u32]) {
        self.gather(state, slots, &Default::default());
        self.call(state.tick(), slots, state.store.ids(), &mut Default::default());
        self.scatter(state, slots, &Default::default());
    }

    fn gather(&mut self, state: &State, slots: &[u32], in_place: &[Option<&Layout>; MOST_ACCESSES]) {
        for (at, (layouts, mode)) in
            self.runner.accesses.iter().enumerate().filter(|(at, _)| in_place[*at].is_none())
        {
            let slots = if *mode == Mode::Resource { &[RESOURCE_SLOT] } else { slots };
            layouts.gather(
                &state.store,
                slots,
                self.heap,
                &mut self.notes.configs[at],
                &mut self.notes.copies[at],
            );
        }
    }

    fn call(
        &mut self,
        tick: u64,
        slots: &[u32],
        ids: Ids<'_>,
        in_place: &mut [Option<&mut [f64]>; MOST_ACCESSES],
    ) {
        let mut columns: Columns<'_> = self.notes.copies.each_mut().map(Vec::as_mut_slice);
        for (column, own) in columns.iter_mut().zip(in_place) {
            if let Some(own) = own {
                *column = own;
            }
        }
        let orders = &mut self.notes.orders;
        (self.runner.system.body)(
            columns,
            &mut Step { tick, dt: self.dt, settings: self.settings, slots, ids, orders },
        );
    }

    fn scatter(&mut self, state: &mut State, slots: &[u32], in_place: &[Option<&Layout>; MOST_ACCESSES]) {
        for (at, (layouts, mode)) in self.runner.accesses.iter().enumerate() {
            if *mode != Mode::Write || in_place[at].is_some() {
                continue;
            }
            let mut copies = std::mem::take(&mut self.notes.copies[at]);
            let width = copies.len() / slots.len();
            let is_valid = layouts.variants.iter().all(|layout| layout.rules.accept(&copies));
            for (&slot, copy) in slots.iter().zip(copies.chunks_exact_mut(width)) {
                let Some((layout, _)) = layouts.find(&state.store, slot) else { continue };
                if !is_valid {
                    self.notes.check(layouts.name, layout, &[slot], copy);
                }
                let row = state.store.row_mut(slot, layout.component).unwrap_or_default();
                let config = layout.config(row, self.heap, &mut self.notes.configs[at]);
                for (field, (&cell, &value)) in layout.cells.iter().zip(&*copy).enumerate() {
                    match cell {
                        _ if cell.map_or_else(|| config[field], |cell| row[cell]).to_bits()
                            == value.to_bits() => {}
                        Some(cell) if self.is_watched => {
                            self.notes.writes.push((slot, layout.component, cell, value))
                        }
                        Some(cell) => row[cell] = value,
                        None => keep_lowest(&mut self.notes.mistake, slot, || {
                            format!(
                                "`{}.{}` is config, which is read-only",
                                layouts.name, layout.fields[field].name
                            )
                        }),
                    }
                }
            }
            self.notes.copies[at] = copies;
        }
    }
}

impl Notes {
    /// A bad value is noted and replaced, so that no row ever holds one.
    fn check(&mut self, name: &str, layout: &Layout, slots: &[u32], structs: &mut [f64]) {
        if layout.rules.accept(structs) {
            return;
        }
        for (&slot, row) in slots.iter().zip(structs.chunks_exact_mut(layout.fields.len())) {
            for (cell, field) in row.iter_mut().zip(&layout.fields) {
                *cell = conform_cell(&field.ty, *cell).unwrap_or_else(|mismatch| {
                    keep_lowest(&mut self.mistake, slot, || {
                        mismatch_text(&format!("{name}.{}", field.name), &mismatch)
                    });
                    field.ty.to_cell(&field.ty.default_value())
                });
            }
        }
    }
}

fn keep_lowest(mistake: &mut Option<(u32, String)>, slot: u32, describe: impl FnOnce() -> String) {
    if mistake.as_ref().is_none_or(|(lowest, _)| slot < *lowest) {
        *mistake = Some((slot, describe()));
    }
}
