//! Components' values, before and after.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cause, Field, Heap, Out, subject};
use crate::journal::{Event, Filter, Layout, Piece, Row};
use crate::schema::{ComponentId, Registry, Value};
use crate::state::Handle;
use crate::store::Store;

/// A slot and one of its components.
type Key = (u32, ComponentId);

struct Shape {
    is_wanted: bool,
    /// Whether its rows show values from the VM, which are then kept as they were last recorded.
    is_kept: bool,
    has_config: bool,
    handle_cells: Vec<usize>,
    /// For any row that is not kept.
    spare: Row,
}

pub struct Rows {
    registry: Rc<Registry>,
    shapes: Vec<Shape>,
    kept: FxHashMap<Key, Row>,
    /// The fields of one entity that one cause is assigning, each with its old value. They become one record for
    /// each component once anything else happens, or one of them is assigned again.
    open: Vec<(ComponentId, usize, Value)>,
    open_for: (u32, Cause),
}

impl Rows {
    pub fn new(registry: Rc<Registry>, texts: &FxHashMap<ComponentId, Vec<Piece>>, filter: &Filter) -> Self {
        let shows_rows = [Event::ComponentAdded, Event::ComponentRemoved, Event::ComponentReplaced]
            .into_iter()
            .any(|event| filter.wants_event(event));
        let shape = |id| {
            let schema = registry.schema(id);
            let fields = schema.state.iter().map(|field| field.name.clone());
            let layout = Layout::new(schema.name.clone(), fields, texts.get(&id).cloned());
            let handle_cells: Vec<_> =
                schema.handle_cells().filter(|&cell| cell < schema.state.len()).collect();
            Shape {
                is_wanted: shows_rows && filter.wants_component(Some(&schema.name)),
                is_kept: !handle_cells.is_empty() || layout.shows_config(),
                has_config: schema.config_cell().is_some(),
                handle_cells,
                spare: Row::new(Arc::new(layout)),
            }
        };
        let shapes = registry.ids().map(shape).collect();
        Self { registry, shapes, kept: FxHashMap::default(), open: Vec::new(), open_for: (0, Cause(0)) }
    }

    pub fn clear(&mut self) {
        self.kept.clear();
        self.open.clear();
    }

    /// Whether the filter could ever pass a record of this row.
    #[inline]
    pub fn follows(&self, store: &Store, slot: u32, component: ComponentId, out: &Out) -> bool {
        self.shapes[component.index()].is_wanted && out.journal.filter().wants_entity(subject(store, slot))
    }

    /// To record that it was added.
    pub fn needs_heap(&self, component: ComponentId) -> bool {
        let shape = &self.shapes[component.index()];
        shape.is_kept || shape.has_config
    }

    pub fn is_kept(&self, field: Field) -> bool {
        self.kept.contains_key(&(field.slot, field.component))
    }

    pub fn handle_cells(&self, component: ComponentId) -> impl Iterator<Item = usize> {
        self.shapes[component.index()].handle_cells.iter().copied()
    }

    /// The row, with its inline fields as they are now.
    fn current(&mut self, store: &Store, (slot, component): Key) -> Option<&mut Row> {
        let shape = &mut self.shapes[component.index()];
        let row = if shape.is_kept { self.kept.get_mut(&(slot, component))? } else { &mut shape.spare };
        let cells = self.registry.schema(component).state.iter().zip(store.row(slot, component)?);
        for (value, (field, &cell)) in row.values.iter_mut().zip(cells) {
            if field.ty.is_inline() {
                *value = field.ty.cell_value(cell);
            }
        }
        Some(row)
    }

    pub fn added(&mut self, store: &Store, heap: Option<&dyn Heap>, key: Key, cause: Cause, out: &mut Out) {
        self.close(store, out);
        let ((slot, component), mut config) = (key, Value::Nil);
        if let (Some(heap), Some(cells)) = (heap, store.row(slot, component)) {
            let (schema, shape) = (self.registry.schema(component), &self.shapes[component.index()]);
            let config_handle = schema.config_cell().map(|cell| Handle::from_cell(cells[cell]));
            config = config_handle.map(|handle| heap.config_override(handle)).unwrap_or_default();
            if shape.is_kept {
                let mut row = Row::new(shape.spare.layout.clone());
                for &cell in &shape.handle_cells {
                    row.values[cell] =
                        heap.value(Handle::from_cell(cells[cell]), Some(&schema.state[cell].ty));
                }
                let shown = config_handle.filter(|_| row.layout.shows_config());
                row.config = shown.map(|handle| heap.value(handle, None)).unwrap_or_default();
                self.kept.insert(key, row);
            }
        }
        if let Some(row) = self.current(store, key) {
            out.write(cause, Event::ComponentAdded, subject(store, slot), Some(row), &[("config", config)]);
        }
    }

    pub fn removing(&mut self, store: &Store, key: Key, cause: Cause, out: &mut Out) {
        self.close(store, out);
        if let Some(row) = self.current(store, key) {
            out.write(cause, Event::ComponentRemoved, subject(store, key.0), Some(row), &[]);
        }
        if self.shapes[key.1.index()].is_kept {
            self.kept.remove(&key);
        }
    }

    /// Comes before an assignment. Returns false if the cell holds a handle, which is compared afterwards.
    pub fn assigning(&mut self, store: &Store, field: Field, cause: Cause, out: &mut Out) -> bool {
        let Field { slot, component, cell } = field;
        self.open_field(store, field, cause, out);
        let ty = &self.registry.schema(component).state[cell].ty;
        if let Some(row) = store.row(slot, component).filter(|_| ty.is_inline()) {
            self.open.push((component, cell, ty.cell_value(row[cell])));
        }
        ty.is_inline()
    }

    pub fn compare(&mut self, store: &Store, heap: &dyn Heap, field: Field, cause: Cause, out: &mut Out) {
        let (Field { slot, component, cell }, key) = (field, (field.slot, field.component));
        let (Some(cells), Some(kept)) = (store.row(slot, component), self.kept.get(&key)) else { return };
        let now =
            heap.value(Handle::from_cell(cells[cell]), Some(&self.registry.schema(component).state[cell].ty));
        if now != kept.values[cell] {
            self.open_field(store, field, cause, out);
            if let Some(kept) = self.kept.get_mut(&key) {
                self.open.push((component, cell, std::mem::replace(&mut kept.values[cell], now)));
            }
        }
    }

    /// Closes the open changes, unless a change to `field` can join them.
    fn open_field(&mut self, store: &Store, field: Field, cause: Cause, out: &mut Out) {
        let is_field =
            |(component, cell, _): &(_, _, _)| (*component, *cell) == (field.component, field.cell);
        if self.open_for != (field.slot, cause) || self.open.iter().any(is_field) {
            self.close(store, out);
            self.open_for = (field.slot, cause);
        }
    }

    /// Records the open changes, apart from those that left a value as it was.
    pub fn close(&mut self, store: &Store, out: &mut Out) {
        if self.open.is_empty() {
            return;
        }
        let ((slot, cause), mut open) = (self.open_for, std::mem::take(&mut self.open));
        while let Some(&(component, ..)) = open.first() {
            let own = open.extract_if(.., |(other, ..)| *other == component);
            let Some(row) = self.current(store, (slot, component)) else {
                own.for_each(drop);
                continue;
            };
            row.changes.extend(
                own.map(|(_, cell, old)| (cell, old)).filter(|(cell, old)| *old != row.values[*cell]),
            );
            if !row.changes.is_empty() {
                row.changes.sort_unstable_by_key(|(cell, _)| *cell);
                out.write(cause, Event::ComponentReplaced, subject(store, slot), Some(row), &[]);
                row.changes.clear();
            }
        }
        self.open = open;
    }
}
