//! The legion world: columns, entity ids and structural changes. Knows nothing of Lua or YAML.
//!
//! legion holds every row. The store owns the ids and the order of iteration, because legion's depend on
//! history, and keeps a directory from which compiled scripts reach a row in three loads.

mod archetypes;
mod columns;
mod directory;
mod queries;
mod slot_set;

use std::rc::Rc;

pub use archetypes::ArchetypeId;
use archetypes::Archetypes;
use columns::Columns;
pub use columns::stride;
use directory::Slots;
pub use directory::{Directory, Identity};
use queries::Queries;
pub use queries::QueryId;
pub use slot_set::SlotSet;

use crate::schema::{ComponentId, EntityId, Registry};

/// The slot whose "components" are the resources.
pub const RESOURCE_SLOT: u32 = 0;

pub struct Store {
    columns: Columns,
    archetypes: Archetypes,
    slots: Slots,
    queries: Queries,
    /// The rows of the entity that is being inserted, end to end.
    scratch: Vec<f64>,
    row_bytes: usize,
}

impl Store {
    /// An empty world, in which every resource's row is zeroed.
    pub fn new(registry: Rc<Registry>, directory: Rc<Directory>) -> Self {
        let mut columns = Columns::default();
        let archetypes = Archetypes::new(registry, &mut columns);
        let slots =
            Slots::new(directory, archetypes.get(ArchetypeId::RESOURCES), archetypes.get(ArchetypeId::EMPTY));
        Self { columns, archetypes, slots, queries: Queries::default(), scratch: Vec::new(), row_bytes: 0 }
    }

    /// What compiled scripts read.
    pub fn directory(&self) -> &Rc<Directory> {
        self.slots.directory()
    }

    pub fn entity_count(&self) -> usize {
        self.slots.alive_count()
    }

    /// An estimate of the memory that the entities take.
    pub fn bytes(&self) -> usize {
        self.row_bytes + self.slots.bytes() + self.archetypes.bytes()
    }

    pub fn is_alive(&self, id: EntityId) -> bool {
        self.slots.id(id.slot()) == Some(id)
    }

    pub fn id(&self, slot: u32) -> Option<EntityId> {
        self.slots.id(slot)
    }

    /// Every slot that was ever used, from slot 1.
    pub fn identities(&self) -> impl ExactSizeIterator<Item = &Identity> + Clone {
        self.slots.identities()
    }

    pub fn identity(&self, slot: u32) -> Identity {
        self.slots.identity(slot)
    }

    /// The reusable slots, the next one last.
    pub fn free_slots(&self) -> &[u32] {
        self.slots.free()
    }

    /// How many entities were ever created.
    pub fn created(&self) -> u64 {
        self.slots.created()
    }

    pub fn archetype(&self, slot: u32) -> ArchetypeId {
        self.slots.location(slot).0
    }

    /// In ascending order.
    pub fn components(&self, archetype: ArchetypeId) -> &[ComponentId] {
        &self.archetypes.get(archetype).components
    }

    /// The archetype that has `component` if `archetype` lacks it, and lacks it otherwise.
    pub fn toggled(&mut self, archetype: ArchetypeId, component: ComponentId) -> ArchetypeId {
        self.archetypes.toggled(archetype, component, &self.queries)
    }

    /// Why no entity may have this archetype's components.
    pub fn conflict(&self, archetype: ArchetypeId) -> Option<&str> {
        self.archetypes.get(archetype).conflict.as_deref()
    }

    #[inline]
    pub fn row(&self, slot: u32, component: ComponentId) -> Option<&[f64]> {
        let (start, len) = self.row_address(slot, component)?;
        // SAFETY: see `row_address`. No script runs while the store is borrowed.
        Some(unsafe { std::slice::from_raw_parts(start, len) })
    }

    #[inline]
    pub fn row_mut(&mut self, slot: u32, component: ComponentId) -> Option<&mut [f64]> {
        let (start, len) = self.row_address(slot, component)?;
        // SAFETY: as in `row`, and the borrow is exclusive.
        Some(unsafe { std::slice::from_raw_parts_mut(start, len) })
    }

    /// Valid until the next structural change: column addresses are refreshed whenever a column grows, and
    /// a slot's row whenever it moves.
    #[inline]
    fn row_address(&self, slot: u32, component: ComponentId) -> Option<(*mut f64, usize)> {
        let (archetype, row) = self.slots.location(slot);
        let column = self.archetypes.get(archetype).column(component)?;
        let stride = self.archetypes.stride(component);
        Some((column.wrapping_add(row * stride), stride))
    }

    /// Creates an entity, with `fill` writing each zeroed row. `None` when every slot is taken.
    pub fn spawn(
        &mut self,
        archetype: ArchetypeId,
        template: Option<u32>,
        fill: impl FnMut(ComponentId, &mut [f64]),
    ) -> Option<EntityId> {
        let id = self.slots.claim(template)?;
        self.attach(id.slot(), archetype, fill);
        Some(id)
    }

    pub fn despawn(&mut self, slot: u32) {
        self.detach(slot);
        self.slots.release(slot);
    }

    /// Reverses the latest `spawn`. `slot_count` is how many slots had been used before it.
    pub fn undo_spawn(&mut self, slot: u32, slot_count: usize) {
        self.detach(slot);
        self.slots.undo_claim(slot, slot_count);
    }

    /// Reverses the latest `despawn`.
    pub fn undo_despawn(
        &mut self,
        slot: u32,
        identity: Identity,
        archetype: ArchetypeId,
        fill: impl FnMut(ComponentId, &mut [f64]),
    ) {
        self.slots.undo_release(slot, identity);
        self.attach(slot, archetype, fill);
    }

    /// Moves an entity to another archetype. A row that it lacked starts as `new_row`.
    pub fn reshape(&mut self, slot: u32, target: ArchetypeId, new_row: &[f64]) {
        let source = self.archetype(slot);
        let mut rows = std::mem::take(&mut self.scratch);
        rows.clear();
        for &component in self.components(target) {
            let end = rows.len() + self.archetypes.stride(component);
            rows.extend_from_slice(self.row(slot, component).unwrap_or(new_row));
            rows.resize(end, 0.0);
        }
        self.scratch = rows;
        self.take_rows(slot);
        self.put_rows(&[slot], target);
        self.queries.moved(slot, &self.archetypes.get(source).queries, &self.archetypes.get(target).queries);
    }

    fn attach(&mut self, slot: u32, archetype: ArchetypeId, mut fill: impl FnMut(ComponentId, &mut [f64])) {
        let shape = self.archetypes.get(archetype);
        self.scratch.clear();
        self.scratch.resize(shape.cells, 0.0);
        let mut rest = &mut self.scratch[..];
        for &component in &shape.components {
            let row;
            (row, rest) = rest.split_at_mut(self.archetypes.stride(component));
            fill(component, row);
        }
        self.queries.moved(slot, &[], &shape.queries);
        self.put_rows(&[slot], archetype);
    }

    fn detach(&mut self, slot: u32) {
        self.queries.moved(slot, &self.archetypes.get(self.archetype(slot)).queries, &[]);
        self.take_rows(slot);
    }

    /// Appends `scratch`, which holds one column after another, as the rows of `slots`.
    fn put_rows(&mut self, slots: &[u32], archetype: ArchetypeId) {
        let shape = self.archetypes.get_mut(archetype);
        let first_row = shape.slots.len();
        self.columns.push(shape, slots, &self.scratch);
        self.row_bytes += shape.cells * 8 * slots.len();
        for (&slot, row) in slots.iter().zip(first_row..) {
            self.slots.place(slot, shape, row);
        }
    }

    fn take_rows(&mut self, slot: u32) {
        let (archetype, row) = self.slots.location(slot);
        let shape = self.archetypes.get_mut(archetype);
        self.columns.swap_remove(shape, row);
        self.row_bytes -= shape.cells * 8;
        if let Some(&moved) = shape.slots.get(row) {
            self.slots.place(moved, shape, row);
        }
    }

    /// Replaces every entity. `entities` describes the slots from 1, each living one with its archetype.
    /// All rows start zeroed, the resources' too.
    pub fn reset(&mut self, entities: &[(Identity, Option<ArchetypeId>)], free: Vec<u32>, created: u64) {
        self.columns.clear();
        self.archetypes.clear(&mut self.columns);
        self.queries.clear();
        self.slots.reset(
            entities.iter().map(|(identity, shape)| (*identity, shape.is_some())),
            free,
            created,
        );
        self.row_bytes = 0;
        let mut groups = vec![Vec::new(); self.archetypes.len()];
        for ((_, archetype), slot) in entities.iter().zip(1..) {
            if let Some(archetype) = archetype {
                groups[archetype.0 as usize].push(slot);
                self.queries.moved(slot, &[], &self.archetypes.get(*archetype).queries);
            }
        }
        for (slots, archetype) in groups.iter().zip((0..).map(ArchetypeId)) {
            for batch in slots.chunks(1024) {
                self.scratch.clear();
                self.scratch.resize(self.archetypes.get(archetype).cells * batch.len(), 0.0);
                self.put_rows(batch, archetype);
            }
        }
    }

    /// The archetypes that some entity has, each with its entities' slots in no particular order.
    pub fn populations(&self) -> impl Iterator<Item = (ArchetypeId, &[u32])> {
        self.archetypes
            .iter()
            .filter(|shape| !shape.slots.is_empty())
            .map(|shape| (shape.id, &shape.slots[..]))
    }

    /// Starts to track the entities that answer to all of `with` and none of `without`.
    pub fn query(&mut self, with: &[ComponentId], without: &[ComponentId]) -> QueryId {
        let (query, is_new) = self.queries.intern(with, without);
        if is_new {
            self.archetypes.adopt(query, &mut self.queries);
        }
        query
    }

    pub fn members(&self, query: QueryId) -> &SlotSet {
        self.queries.members(query)
    }

    /// A number that changes whenever the query's members do.
    pub fn query_version(&self, query: QueryId) -> u64 {
        self.queries.version(query)
    }
}
