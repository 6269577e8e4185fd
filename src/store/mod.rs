//! The legion world: columns, entity ids and structural changes. Knows nothing of Lua or YAML.
//!
//! legion holds every row. The store owns the ids and the order of iteration, because legion's depend on
//! history, and keeps a directory from which compiled scripts reach a row in three loads.

mod archetypes;
mod batches;
mod columns;
mod directory;
mod lodging;
mod queries;
mod signpost;
mod slices;
mod slot_set;

use std::rc::Rc;

pub use archetypes::ArchetypeId;
use archetypes::Archetypes;
use columns::Column;
pub use columns::stride;
use directory::Slots;
pub use directory::{Directory, Identity};
use queries::Queries;
pub use queries::QueryId;
pub use slices::Ids;
pub use slot_set::SlotSet;
use slot_set::sort_slots;

use crate::schema::{ComponentId, EntityId, Registry};

/// The slot whose "components" are the resources.
pub const RESOURCE_SLOT: u32 = 0;

pub struct Store {
    archetypes: Archetypes,
    slots: Slots,
    queries: Queries,
}

impl Store {
    /// An empty world, in which every resource's row is zeroed.
    pub fn new(registry: Rc<Registry>, directory: Rc<Directory>) -> Self {
        let archetypes = Archetypes::new(registry);
        let slots =
            Slots::new(directory, archetypes.get(ArchetypeId::RESOURCES), archetypes.get(ArchetypeId::EMPTY));
        Self { archetypes, slots, queries: Queries::default() }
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
        self.slots.bytes() + self.archetypes.bytes()
    }

    pub fn is_alive(&self, id: EntityId) -> bool {
        self.slots.id(id.slot()) == Some(id)
    }

    #[inline]
    pub fn id(&self, slot: u32) -> Option<EntityId> {
        self.slots.id(slot)
    }

    /// Every slot that was ever used, from slot 1.
    pub fn identities(&self) -> impl ExactSizeIterator<Item = &Identity> + Clone {
        self.slots.identities()
    }

    #[inline]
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

    #[inline]
    pub fn archetype(&self, slot: u32) -> ArchetypeId {
        self.slots.location(slot).0
    }

    /// In ascending order.
    #[inline]
    pub fn components(&self, archetype: ArchetypeId) -> &[ComponentId] {
        &self.archetypes.get(archetype).components
    }

    /// The archetype that has `component` if `archetype` lacks it, and lacks it otherwise.
    #[inline]
    pub fn toggled(&mut self, archetype: ArchetypeId, component: ComponentId) -> ArchetypeId {
        self.archetypes.toggled(archetype, component, &mut self.queries)
    }

    /// Why no entity may have this archetype's components.
    #[inline]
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
        let start = Some(self.archetypes.get(archetype).signpost.start(component));
        let column = start.filter(|start| !start.is_null())?;
        let stride = self.archetypes.stride(component);
        Some((column.wrapping_add(row * stride), stride))
    }

    /// Creates an entity, with a copy of each of `rows`, which are a [`stride`] long. `None` when every slot is taken.
    #[inline]
    pub fn spawn<'a>(
        &mut self,
        archetype: ArchetypeId,
        template: Option<u32>,
        is_trial: bool,
        rows: impl FnMut(ComponentId) -> &'a [f64],
    ) -> Option<EntityId> {
        let id = self.slots.claim(template, is_trial)?;
        self.attach(id.slot(), archetype, rows);
        Some(id)
    }

    #[inline]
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
    pub fn undo_despawn<'a>(
        &mut self,
        slot: u32,
        identity: Identity,
        archetype: ArchetypeId,
        rows: impl FnMut(ComponentId) -> &'a [f64],
    ) {
        self.slots.undo_release(slot, identity);
        self.attach(slot, archetype, rows);
    }

    /// Moves an entity to another archetype. A row that it lacked starts as `new_row`.
    pub fn reshape(&mut self, slot: u32, target: ArchetypeId, new_row: &[f64]) {
        let (source, old_row) = self.slots.location(slot);
        let row = self.archetypes.claim_row(target, slot);
        let (from, to) = (self.archetypes.get(source), self.archetypes.get(target));
        for &column in &to.columns {
            let old = Column { start: from.signpost.start(column.component), ..column };
            let whole_row =
                if old.start.is_null() { new_row[..column.stride].as_ptr() } else { old.row(old_row) };
            // SAFETY: the row was just claimed, and the old one is the entity's until it is freed below.
            unsafe { column.write(row, whole_row) };
        }
        self.queries.moved(1, &from.queries, &to.queries);
        self.slots.place(slot, to, row);
        self.free_row(source, old_row);
    }

    #[inline]
    fn attach<'a>(
        &mut self,
        slot: u32,
        archetype: ArchetypeId,
        mut rows: impl FnMut(ComponentId) -> &'a [f64],
    ) {
        let row = self.archetypes.claim_row(archetype, slot);
        let shape = self.archetypes.get(archetype);
        for &column in &shape.columns {
            // SAFETY: the row was just claimed, and slicing proves that the source is whole.
            unsafe { column.write(row, rows(column.component)[..column.stride].as_ptr()) };
        }
        self.queries.moved(1, &[], &shape.queries);
        self.slots.place(slot, shape, row);
    }

    #[inline]
    fn detach(&mut self, slot: u32) {
        let (archetype, row) = self.slots.location(slot);
        self.queries.moved(1, &self.archetypes.get(archetype).queries, &[]);
        self.free_row(archetype, row);
    }

    /// The last living row takes the freed one's place.
    #[inline]
    fn free_row(&mut self, archetype: ArchetypeId, row: usize) {
        let shape = self.archetypes.get_mut(archetype);
        shape.slots.swap_remove(row);
        if let Some(&moved) = shape.slots.get(row) {
            for &column in &shape.columns {
                // SAFETY: both rows were living until the line above.
                unsafe { column.write(row, column.row(shape.slots.len())) };
            }
            self.slots.place(moved, shape, row);
        }
    }

    /// Replaces every entity. `entities` describes the slots from 1, each living one with its archetype.
    /// The caller writes every cell of their rows.
    pub fn reset(&mut self, entities: &[(Identity, Option<ArchetypeId>)], free: Vec<u32>, created: u64) {
        self.archetypes.clear();
        self.queries.clear();
        self.slots.reset(
            entities.iter().map(|(identity, shape)| (*identity, shape.is_some())),
            free,
            created,
        );
        for ((_, archetype), slot) in entities.iter().zip(1..) {
            if let Some(archetype) = *archetype {
                let row = self.archetypes.claim_row(archetype, slot);
                self.queries.moved(1, &[], &self.archetypes.get(archetype).queries);
                self.slots.place(slot, self.archetypes.get(archetype), row);
            }
        }
    }

    /// The slots of the rows of the query's `position`th archetype, which may have none.
    pub fn chunk(&self, query: QueryId, position: usize) -> &[u32] {
        self.archetypes_of(query).get(position).map_or(&[], |&archetype| self.slots_of(archetype))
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

    pub fn archetypes_of(&self, query: QueryId) -> &[ArchetypeId] {
        self.queries.archetypes(query)
    }

    /// The slot of each of the archetype's rows.
    pub fn slots_of(&self, archetype: ArchetypeId) -> &[u32] {
        &self.archetypes.get(archetype).slots
    }

    pub fn member_count(&self, query: QueryId) -> usize {
        self.queries.count(query)
    }

    pub fn is_member(&self, query: QueryId, slot: u32) -> bool {
        self.id(slot).is_some()
            && self.archetypes.get(self.archetype(slot)).queries.binary_search(&query).is_ok()
    }

    /// The members' slots, in ascending order.
    pub fn members(&self, query: QueryId) -> Vec<u32> {
        let mut slots = Vec::with_capacity(self.member_count(query));
        self.archetypes_of(query).iter().for_each(|&archetype| slots.extend(self.slots_of(archetype)));
        sort_slots(&mut slots, self.identities().len());
        slots
    }

    /// A number that changes whenever the query's members do.
    pub fn query_version(&self, query: QueryId) -> u64 {
        self.queries.version(query)
    }
}
