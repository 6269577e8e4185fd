//! What a snapshot holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::schema::{EntityId, Field, Value};

/// A whole world between two ticks. It is a value: keep it, send it to a thread, restore it many times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// In load order. Not hashed.
    pub mods: Vec<ModStamp>,
    /// The seed that the game started from. Not hashed.
    pub seed: u64,
    /// The `--set` pairs that the game ran with. Not hashed.
    pub settings: Vec<(String, String)>,
    pub tick: u64,
    /// The state of the world's generator.
    pub random: [u64; 4],
    pub entities: Entities,
    /// One for each resource and for each component that some entity has, in name order.
    pub tables: Vec<Table>,
    /// In the order of their ids.
    pub timers: Vec<Timer>,
    /// How many timers were ever booked, which is the last id given out.
    pub timers_booked: u64,
    /// Events that wait for delivery, first one first.
    pub events: Vec<Message>,
    /// For each system with `changed` that has some, the slots that it has yet to see, ascending.
    pub marks: BTreeMap<Arc<str>, Vec<u32>>,
    /// The cost grids that paths are found on, by name.
    pub grids: BTreeMap<Arc<str>, Grid>,
    /// Engines' memories and random streams. Not hashed, so that a replay needs no engines.
    pub players: Value,
    /// Not hashed.
    pub clocks: SavedClocks,
}

/// The players' clocks, in nanoseconds. A game without them has all zero and empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedClocks {
    pub base: u64,
    pub increment: u64,
    /// By seat.
    pub left: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModStamp {
    pub name: String,
    pub version: String,
}

/// Every slot that was ever used. Position `i` of each per-slot list describes slot `i + 1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entities {
    /// Per slot: the generation of its entity or, if it is empty, of its next one.
    pub generations: Vec<u32>,
    /// Per slot: [`Entities::EMPTY`], [`Entities::NO_TEMPLATE`], or [`Entities::FIRST_TEMPLATE`] plus a
    /// position in `templates`.
    pub kinds: Vec<u32>,
    /// Per slot: how many entities were created before this one; 0 if it is empty.
    pub births: Vec<u64>,
    /// How many entities were ever created.
    pub created: u64,
    /// The empty slots that can be reused, the next one last.
    pub free: Vec<u32>,
    /// The templates of living entities, in the order of the first slot that has each.
    pub templates: Vec<TemplateStamp>,
}

impl Entities {
    pub const EMPTY: u32 = 0;
    pub const NO_TEMPLATE: u32 = 1;
    pub const FIRST_TEMPLATE: u32 = 2;

    /// The entity that lives in `slot`.
    pub fn id(&self, slot: u32) -> Option<EntityId> {
        let at = (slot as usize).checked_sub(1)?;
        (*self.kinds.get(at)? != Self::EMPTY).then(|| EntityId::new(slot, self.generations[at]))
    }

    /// The position in `templates` of the template that the entity in `slot` came from.
    pub fn template_at(&self, slot: u32) -> Option<usize> {
        let kind = self.kinds.get((slot as usize).checked_sub(1)?)?;
        kind.checked_sub(Self::FIRST_TEMPLATE).map(|at| at as usize)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateStamp {
    pub id: Value,
    /// The components that the template had, to tell later which it gained or lost. Not hashed.
    pub components: Vec<Arc<str>>,
}

/// All rows of one component.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub name: Arc<str>,
    /// Not hashed.
    pub version: u32,
    /// The state fields, in name order. Their names are hashed, their types are not.
    pub fields: Vec<Field>,
    /// The slot of each row, ascending. A resource has the one slot 0.
    pub slots: Vec<u32>,
    /// One for each field.
    pub columns: Vec<Column>,
    /// Data that was laid over the template's and bears on config, by ascending slot.
    pub overrides: Vec<(u32, Value)>,
}

impl Table {
    pub fn is_resource(&self) -> bool {
        self.slots == [0]
    }

    /// What the state field at position `field` holds in the row at position `row`.
    pub fn value(&self, field: usize, row: usize) -> Value {
        match &self.columns[field] {
            Column::Cells(cells) => self.fields[field].ty.cell_value(cells[row]),
            Column::Values(values) => values[row].clone(),
        }
    }

    /// The override of the row in `slot`, or `Nil`.
    pub fn override_of(&self, slot: u32) -> &Value {
        let found = self.overrides.binary_search_by_key(&slot, |(slot, _)| *slot);
        found.map_or(&Value::Nil, |at| &self.overrides[at].1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// For an inline type: see [`Type::to_cell`](crate::schema::Type::to_cell).
    Cells(Vec<f64>),
    Values(Vec<Value>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    pub id: u64,
    pub due: u64,
    pub message: Message,
}

/// An event for one entity's components or, without a target, for `tm.on`.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub target: Option<EntityId>,
    pub name: Arc<str>,
    pub data: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    /// Row by row; 0 is blocked.
    pub costs: Vec<u8>,
}
