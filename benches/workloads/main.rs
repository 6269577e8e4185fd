//! Five workloads as ordinary Lua systems, beside plain Rust on legion and a binding through mlua userdata.

mod native;
mod runner;
mod scripted;
mod userdata;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

use runner::{Runner, WORKLOADS, ticks_per_round};

fn runners(workload: &str, count: usize) -> Vec<(&'static str, Box<dyn Runner>)> {
    let mut runners = vec![
        ("tidemill", scripted::runner(workload, count, false, false)),
        ("rust", native::runner(workload, count, false)),
    ];
    runners.extend(
        (ticks_per_round(workload) == 2).then(|| ("batched", scripted::runner(workload, count, false, true))),
    );
    runners.extend((workload == "move").then(|| ("userdata", userdata::runner(count))));
    runners
}

fn workloads(criterion: &mut Criterion) {
    for workload in WORKLOADS {
        let mut group = criterion.benchmark_group(workload);
        let ticks = ticks_per_round(workload);
        for count in [1_000, 100_000] {
            let mut expected = None;
            for (name, mut runner) in runners(workload, count) {
                (0..5).for_each(|_| runner.tick());
                let checksum = runner.checksum();
                assert_eq!(checksum, *expected.get_or_insert(checksum), "{workload}: {name} disagrees");
                group.throughput(Throughput::Elements(count as u64));
                group.bench_function(BenchmarkId::new(name, count), |b| {
                    b.iter(|| (0..ticks).for_each(|_| runner.tick()))
                });
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(std::time::Duration::from_millis(500))
        .measurement_time(std::time::Duration::from_secs(1));
    targets = workloads
}
criterion_main!(benches);
