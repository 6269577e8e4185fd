//! The world's behaviour as scripts see it.

use tidemill::{Options, Sim};

use crate::support::{TempMod, assert_tests_pass, eval};

#[test]
fn the_lua_tests_pass_compiled_interpreted_and_strict() {
    for (jit, strict) in [(true, false), (false, true)] {
        assert_tests_pass(&Options { jit, strict, ..Options::new("tests/fixtures/kernel") });
    }
}

fn model(trials: bool) -> (TempMod, Sim) {
    let manifest = format!("settings: {{trials: {trials}}}");
    let game =
        TempMod::new(&[("mod.yaml", &manifest), ("scripts/model.lua", include_str!("../lua/model.lua"))]);
    let sim = Sim::load(&game.options()).unwrap();
    (game, sim)
}

#[test]
fn random_changes_from_systems_and_hooks_match_a_simple_model() {
    let (_game, mut sim) = model(false);
    for seed in 0..25 {
        sim.start_with(seed, None).unwrap();
        sim.step(60).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(sim.entity_count() > 20);
    }
}

#[test]
fn try_leaves_no_trace_whatever_happens_inside() {
    let (_game, mut sim) = model(true);
    for seed in 0..10 {
        sim.start_with(seed, None).unwrap();
        for _ in 0..40 {
            sim.step(1).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let before = sim.capture().unwrap();
            eval(&mut sim, "for _ = 1, 10 do require('game.model').trial() end");
            let after = sim.capture().unwrap();
            assert!(before == after, "seed {seed}: {}", before.diff(&after)[0]);
        }
    }
}

#[test]
fn try_returns_its_results_and_hides_the_worlds_dice() {
    let mut sim = TempMod::of("", "").start();
    let results = "return { world:try(function() return world:count(world:spawn() and 'Position'), world:count() end) }";
    assert_eq!(eval(&mut sim, results), "[0, 1]");
    assert_eq!(eval(&mut sim, "return world:try(math.random) == math.random()"), "false");
}

#[test]
fn what_a_try_spawns_is_never_taken_for_a_real_entity() {
    let mut sim = TempMod::of("", "tm.resource('A', {}) tm.resource('B', {})").start();
    let script = "local view = world:try(function() return world:add(world:spawn(), 'Position') end)
        local real = world:spawn(nil, { 'Position' })
        return { real, world:alive(view.entity), (pcall(function() view.x = 1 end)), world:resource 'A' == world:resource 'B' }";
    assert_eq!(eval(&mut sim, script), "[1, false, false, false]");
}

#[test]
fn a_game_in_a_used_vm_equals_one_in_a_new_vm() {
    let options = Options { seed: 5, ..Options::new("garden") };
    let hash_after = |sim: &mut Sim| {
        let _ = sim.set_output(|_| {});
        sim.step(200).and_then(|()| sim.hash()).unwrap()
    };
    let mut used = Sim::new(&Options::new("garden")).unwrap();
    let other_seed = hash_after(&mut used);
    used.start_with(5, None).unwrap();
    assert_eq!(hash_after(&mut used), hash_after(&mut Sim::new(&options).unwrap()));
    assert_ne!(used.hash().unwrap(), other_seed);
}

#[test]
fn a_system_can_have_the_longest_query() {
    let script = "local names = {}
        for i = 1, 32 do names[i] = 'C' .. i; tm.component(names[i], { state = { x = 0 } }) end
        tm.system('raise', { query = names, each = function(first) first.x = first.x + 1 end })
        tm.setup(function() world:spawn(nil, names) end)";
    let mut sim = TempMod::of("", script).start();
    sim.step(2).unwrap();
    assert_eq!(eval(&mut sim, "return world:get(1, 'C1').x"), "2");
}

#[test]
fn ready_may_fill_locals_from_the_templates() {
    let script = "
        local total, act = 0, nil
        tm.property('size', tm.int())
        tm.ready(function()
          for _, template in pairs(tm.templates) do total = total + template.size end
          act = function(e) world:add(world:spawn(), 'Position').x = total + e end
        end)
        tm.component('Seed')
        tm.system('sow', { query = { 'Seed' }, each = function(_, e) act(e) end })
        tm.setup(function() world:spawn('a') end)";
    let mut sim = TempMod::of("{id: a, size: 2, components: [Seed]}\n---\n{id: b, size: 3}", script).start();
    sim.step(1).and_then(|()| sim.capture()).unwrap();
    assert_eq!(eval(&mut sim, "return world:get(2, 'Position').x"), "6");
}
