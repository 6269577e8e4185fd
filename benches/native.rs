//! A whole tick with one native system, beside the same function in a query on plain legion.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use legion::{IntoQuery, World};
use tidemill::plugin::{Choice, Component, Plugin, System, choice};
use tidemill::{Options, Sim, component};

component! {
    struct Position { x: f64, y: f64 }
    struct Velocity { x: f64, y: f64 }
    struct Mill { progress: f64, stage: Choice = choice(["waiting", "working", "done"]), time: f64 }
    struct Store { cap: f64, input: f64, output: f64 }
}

const WAITING: Choice = Choice::new(0);
const WORKING: Choice = Choice::new(1);
const DONE: Choice = Choice::new(2);

fn advance((position, velocity): (&mut Position, &Velocity)) {
    position.x += velocity.x * 0.5;
    position.y += velocity.y * 0.5;
}

fn produce((mill, store): (&mut Mill, &mut Store)) {
    if mill.stage == WORKING {
        mill.progress += 1.0;
        if mill.progress >= mill.time {
            mill.stage = DONE;
        }
    } else if mill.stage == WAITING {
        if store.input > 0.0 {
            (store.input, mill.progress, mill.stage) = (store.input - 1.0, 0.0, WORKING);
        } else {
            store.input = 4.0;
        }
    } else if store.output < store.cap {
        (store.output, mill.stage) = (store.output + 1.0, WAITING);
    } else {
        store.output = 0.0;
    }
}

fn rows<T: Component>(sim: &Sim) -> Vec<T> {
    sim.read().unwrap().into_iter().map(|(_, row)| row).collect()
}

/// `system` replaces that of the workload's mod, whose entities are also copied into a plain world.
fn compare<A, B>(
    criterion: &mut Criterion,
    workload: &str,
    system: System,
    mut plain: impl FnMut() -> Box<dyn FnMut(&mut World)>,
) where
    A: Component + PartialEq + Send + Sync,
    B: Component + Send + Sync,
{
    let mut group = criterion.benchmark_group(format!("native {workload}"));
    for count in [1_000, 100_000] {
        let options = Options {
            settings: vec![("count".into(), count.to_string())],
            plugins: vec![Plugin::new("bench").replace_system(system.clone())],
            ..Options::new(format!("{}/benches/workloads/mods/{workload}", env!("CARGO_MANIFEST_DIR")))
        };
        let (mut sim, mut world, mut tick) = (Sim::new(&options).unwrap(), World::default(), plain());
        world.extend(rows::<A>(&sim).into_iter().zip(rows::<B>(&sim)));
        sim.step(30).unwrap();
        (0..30).for_each(|_| tick(&mut world));
        assert!(<&A>::query().iter(&world).eq(&rows::<A>(&sim)), "{workload}: the two disagree");
        group.throughput(Throughput::Elements(count));
        group.bench_function(BenchmarkId::new("tidemill", count), |b| b.iter(|| sim.step(1).unwrap()));
        group.bench_function(BenchmarkId::new("legion", count), |b| b.iter(|| tick(&mut world)));
    }
}

fn native(criterion: &mut Criterion) {
    let system =
        System::new::<(&mut Position, &Velocity)>("move", |(a, b), _| a.iter_mut().zip(b).for_each(advance));
    compare::<Position, Velocity>(criterion, "move", system, || {
        let mut query = <(&mut Position, &Velocity)>::query();
        Box::new(move |world| query.for_each_mut(world, advance))
    });
    let system =
        System::new::<(&mut Mill, &mut Store)>("produce", |(a, b), _| a.iter_mut().zip(b).for_each(produce));
    compare::<Mill, Store>(criterion, "produce", system, || {
        let mut query = <(&mut Mill, &mut Store)>::query();
        Box::new(move |world| query.for_each_mut(world, produce))
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(std::time::Duration::from_millis(300))
        .measurement_time(std::time::Duration::from_secs(1));
    targets = native
}
criterion_main!(benches);
