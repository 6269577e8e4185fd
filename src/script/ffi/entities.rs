//! Writes to rows, and structural changes.

use super::slot_of;
use crate::schema::{ComponentId, EntityId, Value};
use crate::state::{Access, Handle};
use crate::store::QueryId;

functions! { kernel, state;
    fn note_write(slot: u32, component: ComponentId, cell: u32) -> bool {
        kernel.settle(state.note_write(slot, component, cell as usize)).is_some()
    }

    fn touch(entity: f64, component: ComponentId) -> bool {
        kernel.settle(state.touch(slot_of(entity), component)).is_some()
    }

    fn renew_handle(slot: u32, component: ComponentId, cell: u32) -> Handle {
        state.renew_handle(slot, component, cell as usize)
    }

    fn acquire_handle() -> Handle {
        state.handles.acquire()
    }

    fn discard_stage() -> () {
        state.discard_stage();
    }

    /// Templates count from 1. The row is valid until the next one is staged; null if there is no prototype.
    fn stage_prototype(template: u32, component: ComponentId) -> *mut f64 {
        state.stage_prototype(template.checked_sub(1), component).map_or(std::ptr::null_mut(), <[f64]>::as_mut_ptr)
    }

    /// A handle for a config that is about to be overridden.
    fn begin_override() -> Handle {
        let handle = state.handles.acquire();
        kernel.overrides.borrow_mut().insert(handle, Value::Map(Vec::new()));
        handle
    }

    /// Adds the component's `position`th config field, given as a cell, to the override under `handle`.
    fn note_override(handle: Handle, component: ComponentId, position: u32, cell: f64) -> () {
        let registry = kernel.registry.borrow();
        let field = &registry.schema(component).config[position as usize];
        if let Some(over) = kernel.overrides.borrow_mut().get_mut(&handle) {
            let entry = (Value::Text(field.name.clone()), field.ty.cell_value(cell));
            *over = Value::map(std::mem::take(over).into_entries().into_iter().chain([entry]));
        }
    }

    /// 0 when refused.
    fn spawn(template: u32, is_staged: bool) -> f64 {
        if !is_staged {
            state.discard_stage();
        }
        kernel.settle(state.spawn(template.checked_sub(1))).map_or(0.0, EntityId::to_number)
    }

    fn template_of(entity: f64) -> u32 {
        state.store.identity(slot_of(entity)).template.map_or(0, |position| position + 1)
    }

    fn has_default_row(component: ComponentId) -> bool {
        state.prototypes.row(None, component).is_some()
    }

    fn despawn(entity: f64) -> bool {
        kernel.settle(state.despawn(slot_of(entity))).is_some()
    }

    /// Without a staged row, the component must have a default one.
    fn add(entity: f64, component: ComponentId, is_staged: bool) -> bool {
        if !is_staged {
            state.discard_stage();
        }
        kernel.settle(state.add(slot_of(entity), component)).is_some()
    }

    fn remove(entity: f64, component: ComponentId) -> bool {
        kernel.settle(state.remove(slot_of(entity), component)).is_some()
    }

    /// A component of -1 stands for the whole entity.
    fn check_removal(entity: f64, component: i32) -> bool {
        kernel.settle(state.check_removal(slot_of(entity), component.try_into().ok().map(ComponentId))).is_some()
    }

    fn spawn_many(count: f64, template: u32) -> bool {
        kernel.settle(state.spawn_many(count as usize, template.checked_sub(1))).is_some()
    }

    fn despawn_all(query: QueryId) -> bool {
        kernel.settle(state.despawn_all(query)).is_some()
    }

    /// To be added, the component must have a default row.
    fn toggle_all(query: QueryId, component: ComponentId) -> bool {
        state.toggle_all(query, component)
    }

    fn begin_trial(is_writable: bool) -> () {
        state.begin_trial(if is_writable { Access::Writable } else { Access::ReadOnly });
    }

    fn end_trials(depth: u32) -> () {
        state.end_trials(depth as usize);
    }
}
