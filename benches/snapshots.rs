//! Hash, capture, restore, save, load and reload, beside legion's own serialisation to JSON.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use legion::serialize::Canon;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tidemill::{HotReload, Loss, Notice, Options, Sim, Snapshot};

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ENTITIES: u64 = 100_000;
const RELOADED_ENTITIES: u64 = 10_000;
const SCRIPT: &str = include_str!("snapshots.lua");

/// A running game in a new folder, and the path of its script.
fn game(entities: u64) -> (TempDir, PathBuf, Sim) {
    let folder = TempDir::new().unwrap();
    let (root, script) = (folder.path().join("game"), folder.path().join("game/scripts/main.lua"));
    fs::create_dir_all(root.join("scripts")).unwrap();
    fs::write(root.join("mod.yaml"), format!("settings: {{entities: {entities}}}")).unwrap();
    fs::write(&script, SCRIPT).unwrap();
    let sim = Sim::new(&Options::new(root.to_str().unwrap())).unwrap();
    (folder, script, sim)
}

fn tidemill(criterion: &mut Criterion) {
    let (folder, _, mut sim) = game(ENTITIES);
    let (path, snapshot) = (folder.path().join("game.save"), sim.capture().unwrap());
    snapshot.save(&path).unwrap();
    let mut group = criterion.benchmark_group("snapshots");
    group.throughput(Throughput::Elements(ENTITIES));
    group.bench_function("hash", |b| b.iter(|| sim.hash().unwrap()));
    group.bench_function("capture", |b| b.iter(|| sim.capture().unwrap()));
    group.bench_function("restore", |b| b.iter(|| sim.restore(&snapshot, Loss::Refuse).unwrap()));
    group.bench_function("save", |b| b.iter(|| sim.capture().unwrap().save(&path).unwrap()));
    group.bench_function("load", |b| {
        b.iter(|| sim.restore(&Snapshot::load(&path).unwrap(), Loss::Refuse).unwrap())
    });
}

/// One of four component types of two numbers each.
#[derive(Serialize, Deserialize)]
struct Pair<const N: u8> {
    x: f64,
    y: f64,
}

/// The same data and the same work: from the world to a flushed file, and from the file to a world.
fn legion_json(criterion: &mut Criterion) {
    let (mut world, canon) = (legion::World::default(), Canon::default());
    let (fraction, whole) = (fastrand::f64, |most| f64::from(fastrand::u8(1..=most)));
    fastrand::seed(1);
    world.extend((0..ENTITIES).map(|_| {
        (
            Pair::<0> { x: fraction(), y: fraction() },
            Pair::<1> { x: fraction(), y: fraction() },
            Pair::<2> { x: whole(100), y: 100.0 },
            Pair::<3> { x: fraction(), y: whole(50) },
        )
    }));
    let mut registry = legion::Registry::<String>::default();
    registry.register::<Pair<0>>("Position".into());
    registry.register::<Pair<1>>("Velocity".into());
    registry.register::<Pair<2>>("Health".into());
    registry.register::<Pair<3>>("Heat".into());

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.json");
    let save = || {
        let json = serde_json::to_vec(&world.as_serializable(legion::any(), &registry, &canon)).unwrap();
        let mut file = fs::File::create(&path).unwrap();
        file.write_all(&json).and_then(|()| file.sync_all()).unwrap();
    };
    let load = || {
        let json = fs::read(&path).unwrap();
        registry.as_deserialize(&canon).deserialize(&mut serde_json::Deserializer::from_slice(&json)).unwrap()
    };
    save();
    let mut group = criterion.benchmark_group("snapshots/legion_json");
    group.throughput(Throughput::Elements(ENTITIES));
    group.bench_function("save", |b| b.iter(save));
    group.bench_function("load", |b| b.iter(load));
}

fn reload(criterion: &mut Criterion) {
    let (_folder, script, mut sim) = game(RELOADED_ENTITIES);
    let mut group = criterion.benchmark_group("snapshots");
    group.bench_function("reload", |b| b.iter(|| sim.reload().unwrap()));

    let (mut hot, mut edits) = (HotReload::new(&sim).unwrap(), 0);
    let mut write_and_tick = || {
        edits += 1;
        fs::write(&script, format!("{SCRIPT}-- {edits}")).unwrap();
        while !matches!(hot.poll(&mut sim).unwrap()[..], [Notice::Reloaded { .. }]) {
            std::thread::sleep(Duration::from_millis(1));
        }
        sim.step(1).unwrap();
    };
    group.bench_function("write_to_running", |b| b.iter(&mut write_and_tick));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(3));
    targets = tidemill, legion_json, reload
}
criterion_main!(benches);
