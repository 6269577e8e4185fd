//! A game moves to Rust one system at a time, and back, with no content changed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tidemill::journal::{Filter, Format, Journal, Ring};
use tidemill::plugin::{Choice, Plugin, System, choice};
use tidemill::{Loss, Options, Sim, Value, component};

use super::{Position, options};
use crate::support::TempMod;

const ANIMALS: &str = "
id: hare
components: {Position: , Velocity: {x: 3, y: 0.7}, Hungry: }
---
id: goat
components: {Position: , Velocity: {x: -1}, Greedy: {rate: 2}}";

component! {
    struct Velocity { x: f64, y: f64 }
    struct Hungry { rate: f64, mood: Choice = choice(["fed", "starving"]), hunger: f64 }
}

static MOVED: AtomicUsize = AtomicUsize::new(0);

fn ports() -> [System; 3] {
    let moving = System::new::<(&mut Position, &Velocity)>("move", |(positions, velocities), step| {
        MOVED.fetch_add(positions.len(), Relaxed);
        for (position, velocity) in positions.iter_mut().zip(velocities) {
            position.x += velocity.x * step.dt;
            position.y += velocity.y * step.dt;
        }
    });
    let starve = System::new::<&mut Hungry>("starve", |rows, step| {
        for (row, hungry) in rows.iter_mut().enumerate() {
            let entity = step.entity(row);
            hungry.hunger += hungry.rate;
            if hungry.hunger > 30.0 {
                step.commands(row).emit("starved", entity.into()).despawn(entity).spawn("hare", Value::Nil);
            } else if hungry.hunger > 20.0 && hungry.mood == Choice::new(0) {
                hungry.mood = Choice::new(1);
                step.commands(row).set(entity, "Hungry", "name", "thin");
            }
        }
    });
    let slow = System::new::<(&Hungry, &mut Velocity)>("slow", |(rows, velocities), _| {
        rows.iter().zip(velocities).for_each(|(hungry, velocity)| velocity.x -= hungry.hunger / 100.0);
    });
    [moving, starve, slow]
}

fn meadow() -> TempMod {
    TempMod::new(&[("entities/main.yaml", ANIMALS), ("scripts/main.lua", include_str!("meadow.lua"))])
}

fn all_ported() -> Plugin {
    ports().into_iter().fold(Plugin::new("ports"), Plugin::replace_system)
}

#[test]
fn systems_move_to_rust_and_back_with_the_same_hash_at_every_tick() {
    let game = meadow();
    let one_each = ports().map(|system| options(&game, Plugin::new("port").replace_system(system)));
    let all = options(&game, all_ported());
    let stages = [&one_each[..], &[all.clone(), Options { jit: false, ..all }, game.options()]].concat();
    let (mut scripted, mut ported) = (game.start(), game.start());
    for stage in &stages {
        let world = ported.capture().unwrap();
        ported = Sim::load(stage).unwrap();
        ported.restore(&world, Loss::Refuse).unwrap();
        for _ in 0..12 {
            scripted.step(1).unwrap();
            ported.step(1).unwrap();
            assert_eq!(ported.hash().unwrap(), scripted.hash().unwrap(), "tick {}", ported.tick());
        }
    }
    assert!(MOVED.load(Relaxed) > 10_000);
}

#[test]
fn the_journal_cannot_tell_native_writes_from_scripted_ones() {
    let (game, [moving, _, slow]) = (meadow(), ports());
    let ported = options(&game, Plugin::new("ports").replace_system(moving).replace_system(slow));
    let [scripted, ported] = [game.options(), ported].map(|options| {
        let (mut sim, ring) = (Sim::new(&options).unwrap(), Ring::new(100_000));
        sim.step(8).unwrap();
        drop(sim.set_journal(Journal::new(ring.clone())));
        ring.clear();
        sim.step(2).unwrap();
        let mut records = Vec::new();
        for line in ring.lines(Format::Json, &Filter::default()).lines() {
            let mut record: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
            record.retain(|key, _| !["time", "session", "instance"].contains(&key.as_str()));
            records.push(record);
        }
        records
    });
    assert_eq!(scripted.len(), ported.len());
    assert!(
        ported.iter().filter(|record| record.get("component").is_some_and(|name| name == "Velocity")).count()
            > 1000
    );
    scripted.iter().zip(&ported).for_each(|(scripted, ported)| assert_eq!(scripted, ported));
}
