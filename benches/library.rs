//! What each call of the library costs on a big mod, and on one with ten times its components, templates and entities.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use tempfile::TempDir;
use tidemill::{Loss, Options, Sim, Snapshot, Value, Viewer, reference};

/// The binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const COMPONENTS: usize = 50;
const TEMPLATES: usize = 1_000;
const ENTITIES_PER_TEMPLATE: usize = 10;

fn write_mod(scale: usize) -> TempDir {
    let (folder, components, templates) = (TempDir::new().unwrap(), scale * COMPONENTS, scale * TEMPLATES);
    let template = |n| {
        format!("---\nid: t{n}\ncomponents: {{C{}: {{rate: {n}}}, Position: {{x: {n}}}}}\n", n % components)
    };
    let spawn = |n| format!("  - {{template: t{n}, count: {ENTITIES_PER_TEMPLATE}}}\n");
    for (path, text) in [
        ("mod.yaml", format!("name: big\nsettings: {{components: {components}}}")),
        ("scripts/all.lua", include_str!("library.lua").into()),
        ("entities/all.yaml", (0..templates).map(template).collect()),
        (
            "entities/start.yaml",
            format!("scenario: default\nspawn:\n{}", (0..templates).map(spawn).collect::<String>()),
        ),
    ] {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn library(criterion: &mut Criterion) {
    criterion.bench_function("start garden", |b| b.iter(|| Sim::new(&Options::new("garden")).unwrap()));
    let mut group = criterion.benchmark_group("library");
    group.sampling_mode(SamplingMode::Flat);
    for scale in [1, 10] {
        let folder = write_mod(scale);
        let options = Options::new(folder.path().to_str().unwrap());
        let mut sim = Sim::new(&options).unwrap();
        let first = sim.capture().unwrap();
        sim.step(200).unwrap();
        let later = sim.capture().unwrap();
        let bytes = later.to_bytes();
        let viewer = Viewer {
            seat: None,
            players: Vec::new(),
            ui: Value::Nil,
            visible: [0.0, 0.0, 999.0, 999.0],
            scale: 1.0,
        };
        let mut time = |name: &str, call: &mut dyn FnMut(&mut Sim)| {
            group.bench_function(BenchmarkId::new(name, scale), |b| b.iter(|| call(&mut sim)));
        };
        time("step", &mut |sim| sim.step(1).unwrap());
        time("load", &mut |_| _ = Sim::load(&options).unwrap());
        time("start", &mut |sim| sim.start().unwrap());
        time("restore", &mut |sim| _ = sim.restore(&later, Loss::Refuse).unwrap());
        time("capture", &mut |sim| _ = sim.capture().unwrap());
        time("hash", &mut |sim| _ = sim.hash().unwrap());
        time("to_bytes", &mut |_| _ = later.to_bytes());
        time("from_bytes", &mut |_| _ = Snapshot::from_bytes(&bytes).unwrap());
        time("diff", &mut |_| _ = first.diff(&later));
        time("eval", &mut |sim| _ = sim.eval("return 1").unwrap());
        time("picture", &mut |sim| _ = sim.picture(&viewer).unwrap());
        time("search", &mut |sim| _ = sim.search("c1", 100).unwrap());
        time("reference", &mut |sim| _ = reference::files(sim).unwrap());
        time("reload", &mut |sim| _ = sim.reload().unwrap());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .nresamples(2_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(400));
    targets = library
}
criterion_main!(benches);
