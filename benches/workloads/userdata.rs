//! The usual way to bind an ECS: one call into Lua per entity, with its components as mlua userdata.

use legion::{IntoQuery, World};
use tidemill::mlua::{AnyUserData, Function, Lua, UserData, UserDataFields};

use crate::native::{Position, Velocity, movers, position_sum};
use crate::runner::Runner;

struct Vector([f64; 2]);

impl UserData for Vector {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            fields.add_field_method_get(name, move |_, vector| Ok(vector.0[axis]));
            fields.add_field_method_set(name, move |_, vector, value| {
                vector.0[axis] = value;
                Ok(())
            });
        }
    }
}

/// The two userdata are reused for every entity, which is the cheapest that this binding gets.
struct Bound {
    world: World,
    each: Function,
    position: AnyUserData,
    velocity: AnyUserData,
    _lua: Lua,
}

pub fn runner(count: usize) -> Box<dyn Runner> {
    let lua = Lua::new();
    let vector = || lua.create_userdata(Vector([0.0; 2])).unwrap();
    let each = lua.load(include_str!("userdata.lua")).eval().unwrap();
    Box::new(Bound { world: movers(count), each, position: vector(), velocity: vector(), _lua: lua })
}

impl Runner for Bound {
    fn tick(&mut self) {
        <(&mut Position, &Velocity)>::query().for_each_mut(&mut self.world, |(position, velocity)| {
            self.position.borrow_mut::<Vector>().unwrap().0 = position.0;
            self.velocity.borrow_mut::<Vector>().unwrap().0 = velocity.0;
            self.each.call::<()>((&self.position, &self.velocity)).unwrap();
            position.0 = self.position.borrow::<Vector>().unwrap().0;
        });
    }

    fn checksum(&mut self) -> f64 {
        position_sum(&self.world)
    }
}
