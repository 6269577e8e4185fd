//! What a journal costs: whole ticks of two workloads, counted in records, until the last one is in the file.

use std::fs::File;
use std::io::BufWriter;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tidemill::journal::{Event, FileSink, Filter, Journal, Reader, Record, Ring, Sink};
use tidemill::{Options, Sim};

const ENTITIES: u64 = 10_000;
/// `churn` spawns in one tick and despawns in the next.
const TICKS_PER_ROUND: u64 = 2;

fn start(workload: &str) -> Sim {
    let folder = format!("{}/benches/workloads/mods/{workload}", env!("CARGO_MANIFEST_DIR"));
    let settings = vec![("count".into(), ENTITIES.to_string())];
    Sim::new(&Options { settings, ..Options::new(folder) }).unwrap()
}

/// Plays with the journal on. Returns the time and the count of records, without the world's listing.
fn record(sim: &mut Sim, sink: impl Sink + 'static, rounds: u64) -> (Duration, u64) {
    let filter = Filter { ticks: Some(sim.tick() + 1..=u64::MAX), ..Filter::default() };
    sim.set_journal(Journal::new(sink).with_filter(filter));
    let started = Instant::now();
    sim.step(rounds * TICKS_PER_ROUND).unwrap();
    let delivery = sim.take_journal().unwrap().finish();
    assert_eq!(delivery.lost, 0);
    (started.elapsed(), delivery.records)
}

/// Hands the records of `move` to `tracing`, with the keys that a JSON record has.
struct Tracing {
    _subscriber: tracing::subscriber::DefaultGuard,
}

impl Tracing {
    fn new(path: &Path) -> Self {
        let file = Mutex::new(BufWriter::with_capacity(128 << 10, File::create(path).unwrap()));
        let json = tracing_subscriber::fmt().json().flatten_event(true).with_level(false).with_target(false);
        Self { _subscriber: tracing::subscriber::set_default(json.with_writer(file).finish()) }
    }
}

impl Sink for Tracing {
    fn write(&mut self, record: &Record<'_>) {
        let Record { context, entity, row, .. } = *record;
        let old = |field| row.and_then(|row| row.old_value(field).as_number());
        let new = |field: usize| row.and_then(|row| row.values[field].as_number());
        tracing::info!(
            format = 1,
            game = context.game.as_str(),
            version = context.version.as_str(),
            user = context.user.as_str(),
            session = context.session.as_str(),
            world = context.world.as_str(),
            instance = context.instance,
            slot = entity.map(|e| e.id.slot()),
            entity = entity.map(|e| e.creation),
            id = entity.map(|e| e.id.0),
            event = record.event.name(),
            component = row.map(|row| row.layout.name()),
            old.x = old(0),
            old.y = old(1),
            new.x = new(0),
            new.y = new(1),
            tick = record.tick,
            index = record.index,
            cause = &**record.cause,
        );
    }
}

fn writing(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("journal");
    group.sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for workload in ["move", "churn"] {
        let mut sim = start(workload);
        group.throughput(Throughput::Elements(record(&mut sim, Ring::new(0), 1).1));
        let mut untouched = start(workload);
        group.bench_function(BenchmarkId::new(workload, "never on"), |b| {
            b.iter(|| untouched.step(TICKS_PER_ROUND).unwrap())
        });
        for name in ["a.log", "a.jsonl", "a.jsonl.zst"] {
            let path = folder.path().join(name);
            group.bench_function(BenchmarkId::new(workload, name), |b| {
                b.iter_custom(|rounds| record(&mut sim, FileSink::create(&path).unwrap(), rounds).0);
            });
        }
        if workload == "move" {
            let path = folder.path().join("tracing.jsonl");
            group.bench_function(BenchmarkId::new(workload, "tracing-subscriber"), |b| {
                b.iter_custom(|rounds| record(&mut sim, Tracing::new(&path), rounds).0);
            });
        }
        group.bench_function(BenchmarkId::new(workload, "off again"), |b| {
            b.iter(|| sim.step(TICKS_PER_ROUND).unwrap())
        });
    }
}

fn querying(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("journal");
    group.sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    let filter = Filter { events: vec![Event::ComponentReplaced], entities: vec![7], ..Filter::default() };
    for name in ["a.log", "a.jsonl"] {
        let path = folder.path().join(name);
        group.throughput(Throughput::Elements(
            record(&mut start("move"), FileSink::create(&path).unwrap(), 5).1,
        ));
        let query = || Reader::new(File::open(&path).unwrap())?.query(&filter, |_| ControlFlow::Continue(()));
        group.bench_function(BenchmarkId::new("query", name), |b| b.iter(|| query().unwrap()));
    }
}

criterion_group!(benches, writing, querying);
criterion_main!(benches);
