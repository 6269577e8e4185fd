//! Structural changes to all of a query's entities at once, for when no hook, trial or journal has to see each.

use super::{Refusal, State};
use crate::schema::{ComponentId, EntityId};
use crate::store::{ArchetypeId, QueryId};

/// How many entities are spawned between two looks at the memory limit.
const SPAWNS_AT_ONCE: usize = 4096;

impl State {
    pub fn spawn_many(&mut self, count: usize, template: Option<u32>) -> Result<(), Refusal> {
        if self.store.entity_count().saturating_add(count) > EntityId::MAX_SLOT as usize {
            return Err(Refusal::Full);
        }
        let archetype = self.prototypes.archetype(template);
        for done in (0..count).step_by(SPAWNS_AT_ONCE) {
            self.permit()?;
            let wanted = SPAWNS_AT_ONCE.min(count - done);
            let rows = |component| self.prototypes.row(template, component).unwrap_or_default();
            let slots = self.store.spawn_many(wanted, archetype, template, rows);
            self.nearby.note_all(&slots);
            if slots.len() < wanted {
                return Err(Refusal::Full);
            }
        }
        Ok(())
    }

    pub fn despawn_all(&mut self, query: QueryId) -> Result<(), Refusal> {
        self.permit()?;
        for archetype in self.populated(query) {
            for component in self.store.components(archetype).to_vec() {
                self.release_column(archetype, component);
            }
        }
        let members = self.store.members(query);
        if !self.timers.is_empty() {
            members.iter().for_each(|&slot| self.drop_timers_of(slot));
        }
        self.marks.forget(&members);
        self.store.despawn_all(query, &members);
        self.nearby.note_all(&members);
        Ok(())
    }

    /// Gives the component to every member if they all lack it, or takes it from them if they all have it.
    /// Returns false, with nothing changed, if that would be refused for any of them.
    pub fn toggle_all(&mut self, query: QueryId, component: ComponentId) -> bool {
        let steps =
            self.populated(query).into_iter().map(|source| Ok((source, self.step(source, component)?)));
        let Ok(steps) = steps.collect::<Result<Vec<_>, Refusal>>() else { return false };
        for (source, target) in steps {
            let is_loss = self.store.components(source).contains(&component);
            if is_loss {
                self.release_column(source, component);
            }
            let default = self.prototypes.row(None, component).unwrap_or_default();
            let moved = self.store.reshape_all(source, target, default);
            self.nearby.note_all(moved);
            if !is_loss && self.prototypes.is_in_a_template(component) {
                let moved = moved.to_vec();
                for slot in moved {
                    let own = self.prototypes.row(self.store.identity(slot).template, component);
                    if let (Some(row), Some(own)) = (self.store.row_mut(slot, component), own) {
                        row.copy_from_slice(own);
                    }
                }
            }
        }
        true
    }

    fn populated(&self, query: QueryId) -> Vec<ArchetypeId> {
        let archetypes = self.store.archetypes_of(query).iter().copied();
        archetypes.filter(|&archetype| !self.store.slots_of(archetype).is_empty()).collect()
    }

    fn release_column(&mut self, archetype: ArchetypeId, component: ComponentId) {
        let cells = &self.handle_cells[component.index()];
        if !cells.is_empty() {
            let rows =
                self.store.slots_of(archetype).iter().filter_map(|&slot| self.store.row(slot, component));
            rows.for_each(|row| self.handles.release_cells(row, cells));
        }
    }
}
