//! What a host gets wrong is an error that says how to mend it.

use tidemill::plugin::{Choice, Link, Plugin, System};
use tidemill::{Sim, Value, component};

use super::{FLOCK, Position, Sheep, Weather, options, sheep};
use crate::support::{TempMod, assert_mentions, failure};

const LUA: &str = "tm.resource('Weather', { state = { wind = 0 } })
    tm.component('Dog', { config = { pace = 1 }, state = { name = '', mood = tm.enum { 'calm', 'wild' } } })
    tm.system('herd', { query = { 'Dog' }, each = function() end })
    tm.setup(function() world:spawn(nil, { 'Dog' }) end)";

#[track_caller]
fn fails(plugin: Plugin, words: &[&str]) {
    assert_mentions(&failure(&options(&TempMod::of(FLOCK, LUA), plugin), 1), words);
}

#[test]
fn a_struct_that_does_not_fit_is_refused_at_load() {
    macro_rules! case {
        ($name:ident $fields:tt, $words:expr) => {{
            component! { struct $name $fields }
            fails(sheep().system(System::new::<&$name>("s", |_, _| {})), &$words);
        }};
    }
    case!(Dog { pase: f64 }, ["`Dog.pase`", "did you mean `pace`", "native system `s`"]);
    case!(Dog { name: f64 }, ["`Dog.name` is text", "leave it out"]);
    case!(Dog { mood: Choice }, [r#"write `mood: Choice = choice(["calm", "wild"])`"#]);
    case!(Dog { pace: Link }, ["write `pace: f64`"]);
    case!(Cat { lives: f64 }, ["Plugin::component::<Cat>()"]);

    component! { struct Tall { height: f64, girth: f64 } }
    fails(sheep().component::<Tall>(), &["name order: girth, height"]);
    fails(sheep().component::<Position>(), &["`Position` is declared twice"]);
    fails(sheep().system(System::new::<&Weather>("s", |_, _| {})), &["Res<Weather>"]);
    fails(sheep().system(System::new::<(&mut Sheep, &Sheep)>("s", |_, _| {})), &["asked for twice"]);
    fails(sheep().system(System::new::<&Sheep>("herd", |_, _| {})), &["`herd` is declared twice"]);
    fails(sheep().replace_system(System::new::<&Sheep>("hurd", |_, _| {})), &["did you mean `herd`"]);
    fails(
        sheep().replace_system(System::new::<&Sheep>("herd", |_, _| {})),
        &["not in its query", "main.lua:3"],
    );
}

#[test]
fn a_bad_value_is_an_error_at_the_first_entity_in_place_or_in_a_copy() {
    type Case = (fn(&mut Sheep), &'static str);
    let cases: [Case; 6] = [
        (|sheep| sheep.wool = f64::NAN, "Sheep.wool: expected an integer from 0 to 9, found NaN"),
        (|sheep| sheep.wool = 10.0, "found 10"),
        (|sheep| sheep.wool = 1.5, "found 1.5"),
        (|sheep| sheep.mood = Choice::new(2), "Choice::new(2)"),
        (|sheep| sheep.is_shorn = tidemill::bytemuck::cast(2.0), "expected true or false"),
        (|sheep| sheep.leader = tidemill::bytemuck::cast(0.5), "expected an entity"),
    ];
    for (spoil, message) in cases {
        let system = System::new::<&mut Sheep>("spoil", move |flock, _| flock.iter_mut().for_each(spoil));
        let watcher = System::new::<&Sheep>("watch", |_, _| {}).changed("Sheep");
        fails(sheep().system(system.clone()), &[message, "system `spoil`, entity 2, tick 1"]);
        fails(sheep().system(system).system(watcher), &[message, "system `spoil`, entity 2, tick 1"]);
    }
    let last = System::new::<&mut Position>("spoil", |rows, _| rows[1].y = f64::NAN);
    fails(sheep().system(last), &["Position.y", "NaN", "entity 3"]);
}

#[test]
fn minus_zero_in_an_integer_becomes_zero_as_it_does_in_lua() {
    let system = System::new::<&mut Sheep>("shear", |flock, _| flock[0].wool = -0.0);
    let game = TempMod::of(FLOCK, "");
    let mut sim = Sim::new(&options(&game, sheep().system(system))).unwrap();
    sim.step(1).unwrap();
    assert_eq!(sim.read::<Sheep>().unwrap()[0].1.wool.to_bits(), 0);
}

#[test]
fn config_writes_bad_commands_and_panics_are_errors() {
    component! { struct Dog { pace: f64 } }
    let herd = |system| sheep().replace_system(system);
    fails(
        herd(System::new::<&mut Dog>("herd", |dogs, _| dogs[0].pace = 2.0)),
        &["`Dog.pace` is config", "main.lua:3"],
    );
    fails(herd(System::new::<&Dog>("herd", |_, _| panic!("lost"))), &["panicked: lost", "system `herd`"]);
    let breed = System::new::<&Dog>("herd", |_, step| {
        step.commands(0).spawn("shep", Value::Nil);
    });
    fails(herd(breed), &["unknown template `shep`", "entity 1"]);
}

#[test]
fn a_functions_error_is_placed_at_its_call() {
    let plugin = Plugin::new("host").function("no", |_| Err("not today".into()));
    for (call, message) in [("no()", "host.no: not today"), ("no(print)", "host.no: argument 1")] {
        let game = TempMod::of("", &format!("\nrequire('host').{call}"));
        assert_mentions(&failure(&options(&game, plugin.clone()), 0), &[message, "main.lua:2"]);
    }
}
