//! Components in bulk, as Rust structs.

use super::Sim;
use crate::content::Diagnostics;
use crate::schema::EntityId;
use crate::script::plugin::Component;

impl Sim {
    /// Every entity that has the component of `T`'s name, in the order in which systems visit them. `T` may
    /// have any of its fields that are numbers, booleans, enums or entities, config too, in any order.
    pub fn read<T: Component>(&self) -> Result<Vec<(EntityId, T)>, Diagnostics> {
        Ok(self.vm.read()?)
    }

    /// As [`Sim::read`], for a resource.
    pub fn resource<T: Component>(&self) -> Result<T, Diagnostics> {
        Ok(self.vm.resource()?)
    }
}
