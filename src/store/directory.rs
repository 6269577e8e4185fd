//! Entity ids, and where each entity's rows are.

use std::cell::Cell;
use std::rc::Rc;

use super::archetypes::{Archetype, ArchetypeId};
use super::signpost::Address;
use crate::schema::EntityId;

/// The slots as scripts see them. `runtime/base/native.lua` declares this and [`Slot`] in C.
#[derive(Default)]
#[repr(C)]
pub struct Directory {
    slots: Cell<*const Slot>,
    /// Never shrinks, so a view that was valid once always names a slot.
    len: Cell<u32>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    /// The entity's id, or `VACANT`.
    key: u64,
    columns: Address,
    row: u32,
}

/// No Lua number converts to these bits.
const VACANT: u64 = (1 << 62) + 1;

/// What a slot knows of its entity beside its rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity {
    /// For an empty slot, that of its next entity.
    pub generation: u32,
    pub template: Option<u32>,
    /// How many entities were created before this one.
    pub birth: u64,
}

pub struct Slots {
    directory: Rc<Directory>,
    slots: Vec<Slot>,
    vacant: Slot,
    /// From slot 1.
    identities: Vec<Identity>,
    free: Vec<u32>,
    created: u64,
    alive: usize,
}

impl Slots {
    pub fn new(directory: Rc<Directory>, resources: &Archetype, empty: &Archetype) -> Self {
        let at = |archetype: &Archetype| Slot { key: VACANT, columns: archetype.signpost.address(), row: 0 };
        let slots = vec![at(resources)];
        directory.slots.set(slots.as_ptr());
        directory.len.set(1);
        Self {
            directory,
            slots,
            vacant: at(empty),
            identities: Vec::new(),
            free: Vec::new(),
            created: 0,
            alive: 0,
        }
    }

    pub fn directory(&self) -> &Rc<Directory> {
        &self.directory
    }

    pub fn alive_count(&self) -> usize {
        self.alive
    }

    pub fn bytes(&self) -> usize {
        self.identities.len() * (size_of::<Slot>() + size_of::<Identity>())
    }

    pub fn identities(&self) -> std::slice::Iter<'_, Identity> {
        self.identities.iter()
    }

    #[inline]
    pub fn identity(&self, slot: u32) -> Identity {
        self.identities[slot as usize - 1]
    }

    pub fn free(&self) -> &[u32] {
        &self.free
    }

    pub fn created(&self) -> u64 {
        self.created
    }

    #[inline]
    pub fn id(&self, slot: u32) -> Option<EntityId> {
        self.slots.get(slot as usize).filter(|slot| slot.key != VACANT).map(|slot| EntityId(slot.key))
    }

    #[inline]
    pub fn location(&self, slot: u32) -> (ArchetypeId, usize) {
        let slot = self.slots.get(slot as usize).unwrap_or(&self.vacant);
        // SAFETY: the store holds both the slots and the archetypes, and never drops a signpost.
        (unsafe { slot.columns.archetype() }, slot.row as usize)
    }

    #[inline]
    pub fn place(&mut self, slot: u32, archetype: &Archetype, row: usize) {
        let slot = &mut self.slots[slot as usize];
        (slot.columns, slot.row) = (archetype.signpost.address(), row as u32);
    }

    #[inline]
    pub fn claim(&mut self, template: Option<u32>, is_trial: bool) -> Option<EntityId> {
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None if self.identities.len() == EntityId::MAX_SLOT as usize => return None,
            None => {
                self.identities.push(Identity::default());
                self.cover_identities();
                self.identities.len() as u32
            }
        };
        let generation = self.identity(slot).generation | if is_trial { EntityId::TRIAL } else { 0 };
        let identity = Identity { generation, template, birth: self.created };
        self.created += 1;
        Some(self.occupy(slot, identity))
    }

    #[inline]
    pub fn release(&mut self, slot: u32) {
        let generation = self.real_generation(slot) + 1;
        self.vacate(slot, generation);
        if generation < EntityId::MAX_GENERATION {
            self.free.push(slot);
        }
    }

    pub fn undo_claim(&mut self, slot: u32, slot_count: usize) {
        self.vacate(slot, self.real_generation(slot));
        self.created -= 1;
        if slot as usize > slot_count { self.identities.truncate(slot_count) } else { self.free.push(slot) }
    }

    pub fn undo_release(&mut self, slot: u32, identity: Identity) {
        self.free.pop_if(|last| *last == slot);
        self.occupy(slot, identity);
    }

    pub fn reset(
        &mut self,
        entities: impl Iterator<Item = (Identity, bool)> + Clone,
        free: Vec<u32>,
        created: u64,
    ) {
        self.identities.clear();
        self.identities.extend(entities.clone().map(|(identity, _)| identity));
        self.slots[1..].fill(self.vacant);
        self.cover_identities();
        (self.free, self.created, self.alive) = (free, created, 0);
        for ((identity, _), slot) in entities.zip(1..).filter(|((_, is_alive), _)| *is_alive) {
            self.occupy(slot, identity);
        }
    }

    #[inline]
    fn real_generation(&self, slot: u32) -> u32 {
        self.identity(slot).generation & !EntityId::TRIAL
    }

    #[inline]
    fn occupy(&mut self, slot: u32, identity: Identity) -> EntityId {
        let id = EntityId::new(slot, identity.generation);
        self.identities[slot as usize - 1] = identity;
        self.slots[slot as usize].key = id.0;
        self.alive += 1;
        id
    }

    #[inline]
    fn vacate(&mut self, slot: u32, generation: u32) {
        self.identities[slot as usize - 1] = Identity { generation, ..Identity::default() };
        self.slots[slot as usize] = self.vacant;
        self.alive -= 1;
    }

    fn cover_identities(&mut self) {
        self.slots.resize(self.slots.len().max(self.identities.len() + 1), self.vacant);
        self.directory.slots.set(self.slots.as_ptr());
        self.directory.len.set(self.slots.len() as u32);
    }
}
