//! One component's fields, and where each lies in its row.

use std::sync::Arc;

use super::{Field, Type};

/// A component's position in its [`Registry`](super::Registry), which is also the order of `init`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ComponentId(pub u32);

impl ComponentId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A component or a resource. A variant's schema includes what it inherits.
///
/// A row is a run of `f64` cells: one for each state field, then a handle to the config if there is any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ComponentSchema {
    pub name: Arc<str>,
    pub doc: String,
    pub version: u32,
    pub is_resource: bool,
    pub extends: Option<Arc<str>>,
    pub requires: Vec<Arc<str>>,
    /// In name order.
    pub config: Vec<Field>,
    /// In name order.
    pub state: Vec<Field>,
    /// The type of the data that `construct` takes, if the component has one.
    pub constructed_from: Option<Type>,
}

impl ComponentSchema {
    /// The most fields that a component may have, config and state each.
    pub const MAX_FIELDS: usize = 255;

    /// Config and state as one record.
    pub fn fields_type(&self) -> Type {
        Type::record(self.config.iter().chain(&self.state).cloned())
    }

    pub fn config_cell(&self) -> Option<usize> {
        (!self.config.is_empty()).then_some(self.state.len())
    }

    pub fn cell_count(&self) -> usize {
        self.state.len() + usize::from(!self.config.is_empty())
    }

    /// The cells that hold a handle.
    pub fn handle_cells(&self) -> impl Iterator<Item = usize> {
        let fields = self.state.iter().enumerate().filter(|(_, field)| !field.ty.is_inline());
        fields.map(|(cell, _)| cell).chain(self.config_cell())
    }
}
