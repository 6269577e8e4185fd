//! Random runs: the journal alone gives the world back, and never changes it.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};
use tidemill::journal::{Event, FileSink, Filter, Format, Journal, Ring};
use tidemill::{Loss, Options, Sim, Snapshot, Value};

use super::listen;
use crate::support::TempMod;

/// By slot, with the resources in slot 0.
type World = BTreeMap<u64, Entity>;

#[derive(Debug, Default, PartialEq)]
struct Entity {
    id: Json,
    creation: Json,
    template: Json,
    /// Each one's state and its config override.
    components: BTreeMap<String, (Json, Json)>,
}

fn chaos() -> TempMod {
    let thing = "id: thing\ncomponents: {Position: , Bag: {items: [x]}}";
    TempMod::new(&[("entities/thing.yaml", thing), ("scripts/chaos.lua", include_str!("chaos.lua"))])
}

/// Applies each record, and checks that its old values are those that the records before it left.
fn rebuild(journal: &str) -> World {
    let mut world = World::new();
    for (index, line) in journal.lines().enumerate() {
        let record: Json = serde_json::from_str(line).unwrap();
        assert_eq!(record["index"], index);
        let slot = record["slot"].as_u64().unwrap_or(0);
        let name = record["component"].as_str().unwrap_or_default().to_owned();
        let components = &mut world.entry(slot).or_default().components;
        match record["event"].as_str().unwrap() {
            "world_cleared" => world.clear(),
            "e_created" => {
                let [id, creation, template] = ["id", "entity", "template"].map(|key| record[key].clone());
                let earlier = world.insert(slot, Entity { id, creation, template, ..Entity::default() });
                assert_eq!(earlier, Some(Entity::default()), "{line}");
            }
            "e_destroyed" => assert!(world.remove(&slot).unwrap().components.is_empty(), "{line}"),
            "c_added" => {
                assert_eq!(
                    components.insert(name, (record["new"].clone(), record["config"].clone())),
                    None,
                    "{line}"
                );
            }
            "c_removed" => assert_eq!(components.remove(&name).unwrap().0, record["old"], "{line}"),
            "c_replaced" => {
                let state = &mut components.get_mut(&name).unwrap().0;
                assert_eq!(std::mem::replace(state, record["new"].clone()), record["old"], "{line}");
            }
            _ => {}
        }
    }
    world
}

/// A value as docs/cli.md says that it is written.
fn documented(value: &Value) -> Json {
    let is_name = |key: &Value| key.as_text().is_some_and(|text| !text.starts_with('$'));
    match value {
        Value::Nil => Json::Null,
        Value::Null => json!({ "$null": true }),
        Value::Bool(flag) => json!(flag),
        Value::Number(n) if n.is_infinite() => json!({ "$number": n.to_string() }),
        Value::Number(n) if (*n as i64 as f64).to_bits() == n.to_bits() => json!(*n as i64),
        Value::Number(n) => json!(n),
        Value::Text(text) => json!(text),
        Value::Bytes(bytes) => json!({ "$bytes": bytes }),
        Value::List(items) => items.iter().map(documented).collect(),
        Value::Map(entries) if entries.iter().all(|(key, _)| is_name(key)) => {
            entries.iter().map(|(key, item)| (key.as_text().unwrap(), documented(item))).collect()
        }
        Value::Map(entries) => {
            json!({ "$map": Vec::from_iter(entries.iter().map(|(k, v)| [documented(k), documented(v)])) })
        }
    }
}

fn world_of(snapshot: &Snapshot) -> World {
    let (entities, mut world) = (&snapshot.entities, World::new());
    for id in (1..=entities.kinds.len() as u32).filter_map(|slot| entities.id(slot)) {
        let template = entities.template_at(id.slot()).map(|at| documented(&entities.templates[at].id));
        let creation = json!(entities.births[id.slot() as usize - 1] + 1);
        let entity = Entity { id: json!(id.0), creation, template: json!(template), ..Entity::default() };
        world.insert(id.slot().into(), entity);
    }
    for table in &snapshot.tables {
        for (row, &slot) in table.slots.iter().enumerate() {
            let fields = table.fields.iter().enumerate();
            let state: Map<_, _> =
                fields.map(|(at, f)| (f.name.to_string(), documented(&table.value(at, row)))).collect();
            let component = (state.into(), documented(table.override_of(slot)));
            world.entry(slot.into()).or_default().components.insert(table.name.to_string(), component);
        }
    }
    world
}

#[test]
fn the_journal_alone_rebuilds_a_random_run_and_leaves_its_hashes_alone() {
    let game = chaos();
    let path = game.root().join("run.jsonl");
    for seed in 0..16 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let options = Options { seed, jit: seed % 4 != 0, ..game.options() };
        let mut sims = [(); 2].map(|()| Sim::new(&options).unwrap());
        let (mut saved, switched_on) = (sims[0].capture().unwrap(), dice.u32(..8));
        for round in 0..30 {
            if round == switched_on {
                sims[0].set_journal(Journal::new(FileSink::create(&path).unwrap()));
            }
            let choice = dice.u32(..40);
            for sim in &mut sims {
                match choice {
                    0 => drop(sim.restore(&saved, Loss::Refuse).unwrap()),
                    1 => drop(sim.reload().unwrap()),
                    2 => sim.start().unwrap(),
                    3..8 => saved = sim.capture().unwrap(),
                    _ => sim.step(1).unwrap(),
                }
            }
            assert_eq!(sims[0].hash().unwrap(), sims[1].hash().unwrap(), "seed {seed}, round {round}");
        }
        let delivery = sims[0].take_journal().unwrap().finish();
        assert!(delivery.records > 300 && delivery.lost == 0, "{delivery:?}");
        let rebuilt = rebuild(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(rebuilt, world_of(&sims[0].capture().unwrap()), "seed {seed}");
    }
}

#[test]
fn filtering_while_recording_keeps_what_filtering_afterwards_does() {
    let game = chaos();
    let record = |filter| {
        let mut sim = game.start();
        let ring = listen(&mut sim, filter);
        sim.step(25).unwrap();
        ring
    };
    let comparable = |ring: &Ring, filter: &Filter| {
        let strip = |line| {
            let mut record: Map<String, Json> = serde_json::from_str(line).unwrap();
            record.retain(|key, _| !["time", "session", "index"].contains(&key.as_str()));
            record
        };
        Vec::from_iter(ring.lines(Format::Json, filter).lines().map(strip))
    };
    let (whole, all) = (record(Filter::default()), Filter::default());
    let filters = [
        Filter { events: vec![Event::ComponentRemoved, Event::CommandRefused], ..all.clone() },
        Filter { events: vec![Event::EntityCreated], ..all.clone() },
        Filter { components: vec!["Bag".into()], ..all.clone() },
        Filter { systems: vec!["drift".into(), "handler:Bag.poke".into()], ..all.clone() },
        Filter { entities: vec![3, 20], ..all.clone() },
        Filter { slots: vec![2], ticks: Some(5..=20), ..all.clone() },
    ];
    for filter in filters {
        let expected = comparable(&whole, &filter);
        assert!(!expected.is_empty() && expected.len() < comparable(&whole, &all).len(), "{filter:?}");
        assert_eq!(comparable(&record(filter.clone()), &all), expected, "{filter:?}");
    }
}
