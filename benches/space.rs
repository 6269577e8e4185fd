//! Questions about space, asked from Lua as a game asks them. Each case is a setting of the mod in `benches/space`.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tidemill::{Options, Sim};

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MOD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/space");
const QUESTIONS: u64 = 1000;
const PATHS: u64 = 10;

fn measure(criterion: &mut Criterion, case: &str, size: u64, elements: u64) {
    let settings =
        [("case", case.to_owned()), ("size", size.to_string()), ("questions", elements.to_string())];
    let options =
        Options { settings: settings.map(|(key, value)| (key.into(), value)).into(), ..Options::new(MOD) };
    let mut sim = None;
    let mut group = criterion.benchmark_group("space");
    group.throughput(Throughput::Elements(elements));
    group.bench_function(BenchmarkId::new(case, size), |b| {
        let sim = sim.get_or_insert_with(|| Sim::new(&options).unwrap());
        b.iter(|| sim.step(1).unwrap());
    });
}

/// Per question, which should cost about the same in a small world and a large one.
fn questions(criterion: &mut Criterion) {
    for case in ["nearest", "nearest_clustered", "nearest_stacked", "nearest_rare", "within"] {
        [1000, 100_000].into_iter().for_each(|entities| measure(criterion, case, entities, QUESTIONS));
    }
}

/// Per entity, with none or one question a tick.
fn moves(criterion: &mut Criterion) {
    for case in ["move_unasked", "move", "teleport"] {
        measure(criterion, case, 100_000, 100_000);
    }
}

/// Per path, on square grids of this side.
fn paths(criterion: &mut Criterion) {
    for case in ["path_short", "path_across", "path_walled_in", "path_other_half"] {
        [128, 1024].into_iter().for_each(|side| measure(criterion, case, side, PATHS));
    }
}

criterion_group!(benches, questions, moves, paths);
criterion_main!(benches);
