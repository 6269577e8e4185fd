//! Which legion columns hold an archetype's rows.
//!
//! Each archetype has columns of its own, its home. When all its entities lose a component at once, they stay where
//! they are, and their new archetype lodges in the old one's home. It goes to its own when either needs more rows.

use super::ArchetypeId;
use super::archetypes::Archetypes;

impl Archetypes {
    /// Makes sure that the archetype has `count` spare rows, which may move any archetype's columns.
    #[inline]
    pub fn reserve(&mut self, id: ArchetypeId, count: usize) {
        let rows = self.get(id).slots.len() + count;
        if rows > self.get(id).room {
            self.make_room(id, rows);
        }
    }

    #[cold]
    fn make_room(&mut self, id: ArchetypeId, rows: usize) {
        self.send_home(self.get(id).tenant);
        self.grow_home(id, rows);
        self.lodge(id, id);
    }

    /// Makes the entities of `source` those of `target`, if that takes no copying. The rows of a component that
    /// they gain hold anything.
    pub fn hand_over(&mut self, source: ArchetypeId, target: ArchetypeId) -> bool {
        let (to, host) = (self.get(target), self.get(source).host);
        let is_free = to.slots.is_empty() && to.host == target && (to.tenant == target || host == target);
        let fits = to.components.iter().all(|&component| self.get(host).has(component));
        // Vacant slots point at the signpost of the empty archetype.
        if !is_free || !fits || target == ArchetypeId::EMPTY {
            return false;
        }
        let [from, to] = self.pair_mut(source, target);
        std::mem::swap(&mut from.slots, &mut to.slots);
        std::mem::swap(&mut from.signpost, &mut to.signpost);
        std::mem::swap(&mut from.columns, &mut to.columns);
        self.lodge(source, source);
        self.lodge(target, host);
        true
    }

    fn send_home(&mut self, id: ArchetypeId) {
        let (host, count) = (self.get(id).host, self.get(id).slots.len());
        if host != id {
            self.grow_home(id, count);
            for (old, new) in self.get(id).columns.iter().zip(&self.get(id).home.list) {
                // SAFETY: both lists have the archetype's components in order, and both columns have the rows.
                unsafe { old.start.copy_to(new.start, count * new.stride) };
            }
            self.lodge(id, id);
            self.lodge(host, host);
        }
    }

    /// Points the archetype at the home of `host`, which has no entities unless it is the same.
    fn lodge(&mut self, id: ArchetypeId, host: ArchetypeId) {
        let mut columns = std::mem::take(&mut self.get_mut(id).columns);
        let (lodger, home) = (self.get(id), &self.get(host).home);
        lodger.signpost.erase(&columns);
        columns.clear();
        columns.extend(home.list.iter().filter(|column| lodger.has(column.component)));
        lodger.signpost.write(id, &columns);
        let rows = home.rows();
        let owner = self.get_mut(host);
        (owner.tenant, owner.room) = (id, 0);
        let lodger = self.get_mut(id);
        (lodger.columns, lodger.host, lodger.room) = (columns, host, rows);
    }
}
