//! What a native system knows beside its slices, and the changes that it asks for.

use crate::schema::{EntityId, Value};
use crate::store::Ids;

/// A call of one of the world's methods, made on behalf of an entity.
pub(super) struct Order {
    pub entity: EntityId,
    pub method: &'static str,
    pub args: [Value; 4],
}

/// One batch of a system's run.
pub struct Step<'a> {
    pub tick: u64,
    /// One tick in seconds, as `tm.dt`.
    pub dt: f64,
    /// As `tm.settings`.
    pub settings: &'a Value,
    pub(super) slots: &'a [u32],
    pub(super) ids: Ids<'a>,
    pub(super) orders: &'a mut Vec<Order>,
}

impl Step<'_> {
    /// The entity at this position of the slices.
    #[inline]
    pub fn entity(&self, row: usize) -> EntityId {
        self.ids.get(self.slots[row])
    }

    /// The command buffer of the entity at this position of the slices.
    pub fn commands(&mut self, row: usize) -> Commands<'_> {
        Commands { entity: self.entity(row), orders: self.orders }
    }
}

/// Calls of the world's methods, as a script would make them. They are made after the last batch, entity by
/// entity in the order in which a scripted system visits them. Those of an entity that an earlier one has
/// despawned are dropped.
pub struct Commands<'a> {
    entity: EntityId,
    orders: &'a mut Vec<Order>,
}

impl Commands<'_> {
    fn push<const N: usize>(&mut self, method: &'static str, given: [Value; N]) -> &mut Self {
        let mut given = given.into_iter();
        let args = std::array::from_fn(|_| given.next().unwrap_or_default());
        self.orders.push(Order { entity: self.entity, method, args });
        self
    }

    /// `template` and `components` may each be [`Value::Nil`].
    pub fn spawn(&mut self, template: impl Into<Value>, components: Value) -> &mut Self {
        self.push("spawn", [template.into(), components])
    }

    pub fn despawn(&mut self, entity: EntityId) -> &mut Self {
        self.push("despawn", [entity.into()])
    }

    pub fn add(&mut self, entity: EntityId, component: &str, fields: Value) -> &mut Self {
        self.push("add", [entity.into(), component.into(), fields])
    }

    pub fn remove(&mut self, entity: EntityId, component: &str) -> &mut Self {
        self.push("remove", [entity.into(), component.into()])
    }

    /// Assigns a field of any type, if the entity is alive and has the component.
    pub fn set(
        &mut self,
        entity: EntityId,
        component: &str,
        field: &str,
        value: impl Into<Value>,
    ) -> &mut Self {
        self.push("set", [entity.into(), component.into(), field.into(), value.into()])
    }

    /// Counts as a change for `changed`, which a write of the same value to a slice does not.
    pub fn touch(&mut self, entity: EntityId, component: &str) -> &mut Self {
        self.push("touch", [entity.into(), component.into()])
    }

    pub fn emit(&mut self, event: &str, data: Value) -> &mut Self {
        self.push("emit", [event.into(), data])
    }

    pub fn send(&mut self, entity: EntityId, event: &str, data: Value) -> &mut Self {
        self.push("send", [entity.into(), event.into(), data])
    }

    pub fn after(&mut self, ticks: u32, entity: Option<EntityId>, event: &str, data: Value) -> &mut Self {
        self.push(
            "after",
            [f64::from(ticks).into(), entity.map_or(Value::Nil, Value::from), event.into(), data],
        )
    }
}
