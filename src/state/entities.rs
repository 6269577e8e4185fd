//! Structural changes, with all that hangs on an entity: handles, timers, marks and the undo log.

use super::undo::Undo;
use super::{Refusal, State};
use crate::schema::{ComponentId, EntityId};
use crate::store::ArchetypeId;

impl State {
    /// Stages a copy of the component's prototype, for the caller to fill in before it stages another.
    pub fn stage_prototype(&mut self, template: Option<u32>, component: ComponentId) -> Option<&mut [f64]> {
        Some(self.stage.push(component, self.prototypes.row(template, component)?))
    }

    /// Stages a finished row, and takes over its handles.
    pub fn stage_row(&mut self, component: ComponentId, row: &[f64]) {
        self.stage.push(component, row);
    }

    /// Drops the rows that were staged and not used.
    #[inline]
    pub fn discard_stage(&mut self) {
        for (component, row) in self.stage.rows() {
            self.handles.release_cells(row, &self.handle_cells[component.index()]);
        }
        self.stage.clear();
    }

    /// Creates an entity from the template's rows and the staged ones.
    pub fn spawn(&mut self, template: Option<u32>) -> Result<EntityId, Refusal> {
        self.permit()?;
        let mut archetype = self.prototypes.archetype(template);
        for (component, _) in self.stage.rows() {
            if !self.store.components(archetype).contains(&component) {
                archetype = self.store.toggled(archetype, component);
            }
        }
        self.check_shape(archetype)?;
        let slot_count = self.store.identities().len();
        let rows = |component| {
            self.stage.row(component).or_else(|| self.prototypes.row(template, component)).unwrap_or_default()
        };
        let id = self.store.spawn(archetype, template, self.undo.is_open(), rows).ok_or(Refusal::Full)?;
        self.stage.clear();
        self.nearby.note(id.slot());
        self.record(|history, store| history.spawned(store, id.slot()));
        self.undo.log(|| Undo::Spawn { slot: id.slot(), slot_count });
        Ok(id)
    }

    /// Despawns the living entity in `slot`, and cancels its timers.
    pub fn despawn(&mut self, slot: u32) -> Result<(), Refusal> {
        self.permit()?;
        self.record(|history, store| history.despawning(store, slot));
        self.drop_timers_of(slot);
        let archetype = self.store.archetype(slot);
        let rows =
            self.store.components(archetype).iter().filter_map(|&id| Some((id, self.store.row(slot, id)?)));
        if self.undo.is_open() {
            let rows = rows.map(|(_, row)| row.to_vec()).collect();
            self.undo.log(|| Undo::Despawn { slot, identity: self.store.identity(slot), archetype, rows });
        } else {
            for &id in self.store.components(archetype) {
                let cells = &self.handle_cells[id.index()];
                if let Some(row) = cells.first().and_then(|_| self.store.row(slot, id)) {
                    self.handles.release_cells(row, cells);
                }
            }
            self.marks.forget(&[slot]);
        }
        self.store.despawn(slot);
        self.nearby.note(slot);
        Ok(())
    }

    /// Gives the living entity in `slot` a component that it lacks: the staged row, or else its prototype.
    pub fn add(&mut self, slot: u32, component: ComponentId) -> Result<(), Refusal> {
        let source = self.store.archetype(slot);
        let target = self.step(source, component)?;
        let prototype = || self.prototypes.row(self.store.identity(slot).template, component);
        let row = self.stage.row(component).or_else(prototype).unwrap_or_default();
        self.store.reshape(slot, target, row);
        self.stage.clear();
        self.nearby.note(slot);
        self.record(|history, store| history.added(store, slot, component));
        self.undo.log(|| Undo::Reshape { slot, archetype: source, lost_row: Vec::new() });
        Ok(())
    }

    /// Takes a component that it has from the living entity in `slot`.
    pub fn remove(&mut self, slot: u32, component: ComponentId) -> Result<(), Refusal> {
        let source = self.store.archetype(slot);
        let target = self.step(source, component)?;
        self.record(|history, store| history.removing(store, slot, component));
        if let Some(row) = self.store.row(slot, component) {
            self.handles.release_cells(row, &self.handle_cells[component.index()]);
            self.undo.log(|| Undo::Reshape { slot, archetype: source, lost_row: row.to_vec() });
        }
        self.store.reshape(slot, target, &[]);
        self.nearby.note(slot);
        Ok(())
    }

    /// Says whether the entity may be despawned or, given a component, lose it. Hooks run only after a yes.
    pub fn check_removal(&mut self, slot: u32, component: Option<ComponentId>) -> Result<(), Refusal> {
        self.permit()?;
        component.map_or(Ok(()), |component| self.step(self.store.archetype(slot), component).map(drop))
    }

    /// The archetype that an entity of `source` has once it has gained or lost `component`, if it may.
    #[inline]
    pub(super) fn step(
        &mut self,
        source: ArchetypeId,
        component: ComponentId,
    ) -> Result<ArchetypeId, Refusal> {
        self.permit()?;
        let target = self.store.toggled(source, component);
        self.check_shape(target)?;
        Ok(target)
    }

    #[inline]
    fn check_shape(&self, archetype: ArchetypeId) -> Result<(), Refusal> {
        let is_storable =
            || self.store.components(archetype).len() <= crate::schema::Registry::MAX_PER_ENTITY;
        match self.store.conflict(archetype) {
            Some(reason) if !(self.lenient && is_storable()) => Err(Refusal::Conflict(reason.into())),
            _ => Ok(()),
        }
    }
}
