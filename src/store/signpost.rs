//! What a slot points at: its archetype, and where each of that archetype's columns starts.

use std::cell::Cell;
use std::ptr::{null_mut, without_provenance_mut};
use std::rc::Rc;

use super::ArchetypeId;
use super::columns::Column;
use crate::schema::ComponentId;

/// The archetype's id, then for every declared component the start of its column, or null. All entities of an
/// archetype share one, so rewriting it moves them all. Scripts read it in place.
pub struct Signpost(Rc<[Cell<*mut f64>]>);

/// The address of a [`Signpost`]'s first column.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Address(*const Cell<*mut f64>);

impl Signpost {
    pub fn new(archetype: ArchetypeId, component_count: usize) -> Self {
        let signpost = Self((0..=component_count).map(|_| Cell::new(null_mut())).collect());
        signpost.write(archetype, &[]);
        signpost
    }

    pub fn erase(&self, columns: &[Column]) {
        columns.iter().for_each(|column| self.0[1 + column.component.index()].set(null_mut()));
    }

    pub fn write(&self, archetype: ArchetypeId, columns: &[Column]) {
        self.0[0].set(without_provenance_mut(archetype.0 as usize));
        columns.iter().for_each(|column| self.0[1 + column.component.index()].set(column.start));
    }

    #[inline]
    pub fn start(&self, component: ComponentId) -> *mut f64 {
        self.0[1 + component.index()].get()
    }

    #[inline]
    pub fn address(&self) -> Address {
        Address(self.0.as_ptr().wrapping_add(1))
    }
}

impl Address {
    /// # Safety
    /// The signpost still exists.
    #[inline]
    pub unsafe fn archetype(self) -> ArchetypeId {
        // SAFETY: promised by the caller, and the id stands before the first column.
        ArchetypeId(unsafe { &*self.0.sub(1) }.get().addr() as u32)
    }
}
