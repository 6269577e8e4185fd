//! What a front end shows: the picture that `tm.view` describes, and single entities.

use super::{Seat, Sim};
use crate::content::Diagnostics;
use crate::schema::{EntityId, Value};

/// Who looks at the game, and at which part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewer {
    /// None for an onlooker.
    pub seat: Option<Seat>,
    /// Each seat's name and colour.
    pub players: Vec<(String, String)>,
    /// What the last click left for the view to remember.
    pub ui: Value,
    /// Left, top, right and bottom of what is on the screen, in the world's units.
    pub visible: [f64; 4],
    /// Pixels per unit.
    pub scale: f64,
}

/// The id that stands for the resources.
fn number(entity: Option<EntityId>) -> f64 {
    entity.map_or(0.0, EntityId::to_number)
}

/// None of these changes the world.
impl Sim {
    /// Runs the views, or maps all that has a `Position`. The record holds `camera`, `shapes`, `sprites`, `areas`,
    /// `panel` and `sounds`; each part is what `draw` was given, and its `kind`.
    pub fn picture(&self, viewer: &Viewer) -> Result<Value, Diagnostics> {
        let player = |(name, color): &(String, String)| {
            Value::record([("name", name.as_str().into()), ("color", color.as_str().into())])
        };
        let edges = ["left", "top", "right", "bottom"].into_iter().zip(viewer.visible.map(Value::from));
        let fields = [
            ("seat", viewer.seat.map_or(Value::Nil, |seat| f64::from(seat).into())),
            ("players", Value::List(viewer.players.iter().map(player).collect())),
            ("ui", viewer.ui.clone()),
            ("scale", viewer.scale.into()),
        ];
        self.vm.call("picture", Value::record(edges.chain(fields)))
    }

    /// Finds entities by id, or by part of a template's or a component's name. The record holds their `total`,
    /// and under `found` the `id` and `template` of the first `most`.
    pub fn search(&self, text: &str, most: u32) -> Result<Value, Diagnostics> {
        self.vm.call("search", (text, most))
    }

    /// The entity whose `Position` is nearest to a point.
    pub fn entity_near(&self, x: f64, y: f64, radius: f64) -> Result<Option<EntityId>, Diagnostics> {
        Ok(self.vm.call("entity_near", (x, y, radius))?.as_number().and_then(EntityId::from_number))
    }

    /// A record of an entity's `template`, and of its fields by component under `components`; `Nil` if it is dead.
    /// Without an entity, the same for the resources.
    pub fn describe_entity(&self, entity: Option<EntityId>) -> Result<Value, Diagnostics> {
        self.vm.call("describe_entity", number(entity))
    }

    /// The Lua that would set a field of an entity, or else of a resource, when given to [`Sim::eval`].
    pub fn assignment(
        &self,
        entity: Option<EntityId>,
        component: &str,
        field: &str,
        value: &Value,
    ) -> Result<String, Diagnostics> {
        let code = self.vm.call("assignment", (number(entity), component, field, value))?;
        Ok(code.as_text().unwrap_or_default().to_owned())
    }
}
