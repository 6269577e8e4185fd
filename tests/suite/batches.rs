//! The quick ways to change many entities, and to override config, end as the general ones do.

use tidemill::{Options, Sim};

use crate::support::{TempMod, assert_mentions, eval};

const TEMPLATES: &str = "
{id: mule, components: {Bag: {size: 5, worth: 30, items: [1]}, Position: {x: 2}}}
---
{id: scout, components: [Nickname, Tag]}
---
{id: ghost, components: [Hooked, Position]}";

#[test]
fn batches_leave_the_same_world_as_loops() {
    let game = TempMod::new(&[
        ("mod.yaml", "{name: game, settings: {batched: false}}"),
        ("entities/all.yaml", TEMPLATES),
        ("scripts/main.lua", include_str!("../lua/batches.lua")),
    ]);
    let [mut batched, mut looped] = ["true", "false"].map(|value| {
        Sim::load(&Options { settings: vec![("batched".into(), value.into())], ..game.options() }).unwrap()
    });
    let mut most_entities = 0;
    for seed in 0..20 {
        [&mut batched, &mut looped].into_iter().for_each(|sim| sim.start_with(seed, None).unwrap());
        for tick in 1..=60 {
            let [a, b] =
                [&mut batched, &mut looped].map(|sim| sim.step(1).and_then(|()| sim.capture()).unwrap());
            assert!(
                (&a.entities, &a.tables, &a.timers, &a.marks)
                    == (&b.entities, &b.tables, &b.timers, &b.marks),
                "seed {seed}, tick {tick}: {:?}",
                a.diff(&b).iter().map(ToString::to_string).collect::<Vec<_>>()
            );
            most_entities = most_entities.max(batched.entity_count());
        }
    }
    assert!(most_entities > 40);
}

#[test]
fn rows_keep_their_values_while_whole_archetypes_trade_places() {
    let mut sim = TempMod::of("", include_str!("../lua/lodging.lua")).start();
    for seed in 0..40 {
        sim.start_with(seed, None)
            .and_then(|()| sim.step(80))
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn batches_refuse_what_the_single_calls_do() {
    let mut sim =
        TempMod::of("", "tm.component('Needy', { state = { n = tm.int { required = true } } })").start();
    let cases = [
        ("world:spawn_many(1.5)", "a whole number from 0"),
        ("world:spawn_many(0, 'wolf')", "unknown template `wolf`"),
        ("world:spawn_many(1e12, nil, { 'Position' })", "from 0 to 16777215"),
        ("world:spawn() world:spawn_many(2^24 - 1)", "limit of 16777215 entities"),
        ("world:despawn_all()", "a component's name must be text"),
        ("world:spawn() world:add_all 'Needy'", "Needy"),
        ("world:remove_all('Position', 'Nedy')", "did you mean `Needy`"),
    ];
    for (code, message) in cases {
        assert_mentions(
            &sim.eval(&format!("local world = require('tidemill').world {code}")).unwrap_err().to_string(),
            &[message],
        );
    }
}

#[test]
fn config_overrides_are_the_same_on_the_quick_path() {
    let script = "tm.component('Pot', { state = { heat = 0 }, config = { size = 4, count = tm.int(), lid = true,
        mood = tm.enum { 'cold', 'hot' }, owner = tm.entity(), label = 'pot', spices = tm.list(tm.int()) } })";
    let game = TempMod::of("{id: pot, components: {Pot: {size: 9, spices: [1, 2]}}}", script);
    let fields = "{ count = -0, lid = false, mood = 'hot', owner = 1, heat = 3 }";
    // Only the general path knows the longer name.
    let [quick, general] = ["Pot", "PotComponent"].map(|name| {
        let mut sim = game.start();
        let read = format!(
            "local pot = world:get(world:spawn('pot', {{ {name} = {fields} }}), 'Pot')
            local plain = world:get(world:spawn 'pot', 'Pot')
            return {{ pot.size, 1 / pot.count, pot.lid, pot.mood, pot.owner, pot.label, pot.spices, plain.mood }}"
        );
        (eval(&mut sim, &read), sim.capture().unwrap())
    });
    assert!(quick == general, "{} and {}", quick.0, general.0);
    assert_mentions(&quick.0, &["[9, ", "false", "hot", "[1, 2]", "cold"]);
}
