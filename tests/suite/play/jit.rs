//! Compiled code keeps a value that it read before a call into Rust changed the memory.

use crate::support::{TempMod, eval};

const PURSE: &str = "tm.component('Purse', { state = { coins = 0 } })";

#[test]
fn a_field_that_was_read_outlives_its_entity() {
    let sum = "local total, purses = 0, {}
        for i = 1, 2000 do purses[i] = world:spawn(nil, { Purse = { coins = i } }) end
        for i = 1, 2000 do
          local coins = world:get(purses[i], 'Purse').coins
          world:despawn(purses[i])
          total = total + coins
        end
        return total";
    assert_eq!(eval(&mut TempMod::of("", PURSE).start(), sum), "2001000");
}

#[test]
fn a_field_that_was_read_outlives_its_trial() {
    let sum = "local purse, total = world:get(world:spawn(nil, { Purse = {} }), 'Purse'), 0
        local function peek(i) purse.coins = i; world:try(type, 1); return purse.coins end
        for i = 1, 2000 do total = total + world:try(peek, i) end
        return total";
    assert_eq!(eval(&mut TempMod::of("", PURSE).start(), sum), "2001000");
}
