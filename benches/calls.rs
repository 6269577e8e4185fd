//! What each Lua call costs, at a usual size and at ten times that or more.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tidemill::{Options, Sim};

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn world(call: &str, size: u64) -> Sim {
    let settings = vec![("call".into(), call.into()), ("size".into(), size.to_string())];
    Sim::new(&Options { settings, ..Options::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/calls")) })
        .unwrap()
}

fn calls(criterion: &mut Criterion) {
    let script = include_str!("calls/scripts/calls.lua");
    let names = script.lines().filter_map(|line| line.strip_prefix("function CALLS.")?.split('(').next());
    let mut group = criterion.benchmark_group("call");
    for (name, size) in names.flat_map(|name| [(name, 1_000), (name, 10_000)]) {
        let mut sim = world(name, size);
        group.throughput(Throughput::Elements(size));
        group.bench_function(BenchmarkId::new(name, size), |b| b.iter(|| sim.step(1).unwrap()));
    }
}

/// Entities that only wait on a timer.
fn sleeping(criterion: &mut Criterion) {
    for size in [1_000, 100_000] {
        let mut sim = world("none", size);
        criterion.bench_function(&format!("sleeping/{size}"), |b| b.iter(|| sim.step(1).unwrap()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .nresamples(2_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(400));
    targets = calls, sleeping
}
criterion_main!(benches);
