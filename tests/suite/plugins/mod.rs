//! Components, systems, functions and listeners in Rust.

mod mistakes;
mod porting;

use std::sync::mpsc::channel;

use tidemill::plugin::{Choice, Flag, Link, Plugin, Res, System, choice, int};
use tidemill::{Loss, Options, Sim, Snapshot, Value, component};

use crate::support::{TempMod, eval};

component! {
    struct Position { x: f64, y: f64 }

    /// Follows its leader.
    struct Sheep {
        is_shorn: Flag,
        leader: Link,
        mood: Choice = choice(["calm", "scared"]),
        /// In kilograms.
        wool: f64 = int().within(0.0, 9.0).with_default(3.0),
    }

    struct Weather { wind: f64 }
}

const FLOCK: &str = "
id: sheep
components: {Sheep: {mood: scared}, Position: {x: 1}}
---
scenario: default
spawn: [{template: sheep, count: 2}]";

fn options(game: &TempMod, plugin: Plugin) -> Options {
    Options { plugins: vec![plugin], ..game.options() }
}

fn sheep() -> Plugin {
    Plugin::new("farm").component::<Sheep>()
}

#[test]
fn a_native_component_is_like_a_scripted_one_to_yaml_lua_saves_and_hashes() {
    let declaration = "tm.component('Sheep', { state = { is_shorn = false, leader = tm.entity(),
        mood = tm.enum { 'calm', 'scared' }, wool = tm.int { min = 0, max = 9, default = 3 } } })";
    let mut scripted = TempMod::of(FLOCK, declaration).start();
    let game = TempMod::of(FLOCK, "");
    let mut native = Sim::new(&options(&game, sheep())).unwrap();
    for sim in [&mut scripted, &mut native] {
        eval(sim, "local sheep = world:get(2, 'Sheep'); sheep.leader, sheep.is_shorn = 1, true");
    }
    assert_eq!(native.hash().unwrap(), scripted.hash().unwrap());

    let save = game.root().join("a.save");
    scripted.capture().unwrap().save(&save).unwrap();
    native.start().unwrap();
    native.restore(&Snapshot::load(&save).unwrap(), Loss::Refuse).unwrap();
    native.reload().unwrap();
    let flock = native.read::<Sheep>().unwrap();
    let expected = Sheep {
        is_shorn: Flag::new(true),
        leader: Link::new(Some(flock[0].0)),
        mood: Choice::new(1),
        wool: 3.0,
    };
    assert_eq!(flock[1].1, expected);
    let schema = native.registry().schema(native.registry().find("Sheep").unwrap());
    assert_eq!((&*schema.doc, &*schema.state[3].ty.doc), ("Follows its leader.", "In kilograms."));
}

#[test]
fn a_native_system_takes_its_place_reads_resources_and_moves_what_space_finds() {
    let lua = "tm.resource('Weather', { state = { wind = 0 } })
        tm.system('blow', { pre = function() world:resource('Weather').wind = world:tick() end })";
    let drift = System::new::<(&mut Position, Res<Weather>)>("drift", |(positions, weather), _| {
        positions.iter_mut().for_each(|position| position.x += weather.wind);
    });
    let game = TempMod::of(FLOCK, lua);
    let options = options(&game, sheep().system(drift.with("Sheep").after("blow").interval(2)));
    let on_another_thread = move || {
        let mut sim = Sim::new(&options).unwrap();
        eval(&mut sim, "world:spawn(nil, { 'Position' })");
        assert_eq!(eval(&mut sim, "return world:within(1, 0, 0.5)"), "[1, 2]");
        sim.step(2).unwrap();
        sim.reload().unwrap();
        assert_eq!(eval(&mut sim, "return world:within(3, 0, 0.5)"), "[1, 2]");
        sim.step(2).unwrap();
        assert_eq!(eval(&mut sim, "return world:within(7, 0, 0.5)"), "[1, 2]");
        assert_eq!(sim.resource::<Weather>().unwrap().wind, 4.0);
        assert_eq!(sim.read::<Position>().unwrap()[2].1.x, 0.0);
    };
    std::thread::spawn(on_another_thread).join().unwrap();
}

#[test]
fn a_mods_own_tests_run_with_the_hosts_plugins() {
    let shear =
        System::new::<&mut Sheep>("shear", |flock, _| flock.iter_mut().for_each(|sheep| sheep.wool = 0.0));
    let game = TempMod::of(FLOCK, "");
    game.write("tests/a.lua", include_str!("shearing.lua"));
    crate::support::assert_tests_pass(&options(&game, sheep().system(shear)));
}

#[test]
fn scripts_call_functions_and_the_host_hears_events_outside_trials() {
    let (sender, events) = channel();
    let plugin = Plugin::new("host")
        .function("count", |args| Ok(Value::from(args[0].items().len() as f64)))
        .on("sold", move |event| sender.send(event).unwrap());
    let lua = "local host = require 'host'
        tm.system('sell', { pre = function() world:emit('sold', host.count { 5, 6 }) end })
        tm.command('sell', { apply = function() world:emit('sold', 0) end })";
    let game = TempMod::of("", lua);
    let mut sim = Sim::new(&options(&game, plugin)).unwrap();
    sim.step(1).unwrap();
    assert_eq!(eval(&mut sim, "return world:try(function() return world:command(1, 'sell') end)"), "true");
    sim.reload().unwrap();
    sim.step(1).unwrap();
    let heard: Vec<_> = events.try_iter().map(|event| (event.tick, event.data)).collect();
    assert_eq!(heard, [(1, 2.0.into()), (2, 2.0.into())]);
}
