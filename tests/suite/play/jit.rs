//! Places where compiled code would give other results than the interpreter.

use tidemill::{Options, Sim};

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

#[test]
fn a_square_is_the_same_compiled_and_interpreted() {
    let misses = "local misses = 0
        for _ = 1, 50000 do
          local x, two = math.random() * 100, math.random(2, 2)
          if x ^ 2 ~= x * x or x ^ two ~= x * x or math.pow(x, two) ~= x * x then misses = misses + 1 end
        end
        return { misses, 2 ^ 10, 9 ^ 0.5 }";
    let game = TempMod::of("", "");
    for jit in [true, false] {
        let mut sim = Sim::new(&Options { jit, ..game.options() }).unwrap();
        assert_eq!(eval(&mut sim, misses), "[0, 1024, 3]");
    }
}
