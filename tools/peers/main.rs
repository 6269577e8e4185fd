//! Times the same workloads on Tidemill, evolved.lua, tiny-ecs and plain Rust, and checks that they agree.
//!
//! `cargo run --release --example peers -- FOLDER [FILTER]`, where the folder holds `evolved.lua` and `tiny.lua`.

#[path = "../../benches/workloads/native.rs"]
mod native;
mod peer;
#[path = "../../benches/workloads/runner.rs"]
mod runner;
#[path = "../../benches/workloads/scripted.rs"]
mod scripted;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use peer::Peer;
use runner::{Runner, WORKLOADS, ticks_per_round};
use scripted::Scripted;
use tidemill::{Options, Sim};

const PEOPLE_PER_DISTRICT: usize = 600;
const PASSES: usize = 5;
const PASS: Duration = Duration::from_millis(60);

/// The runner's times for one round in nanoseconds, sorted, for the pass with the lowest median.
struct Timing(Vec<f64>);

impl Timing {
    fn quantile(&self, share: f64) -> f64 {
        self.0[((self.0.len() - 1) as f64 * share) as usize]
    }
}

/// Checks that the runners agree, then times them in turns, so that a noisy spell hits all alike.
fn race(
    label: &str,
    runners: &mut [Box<dyn Runner>],
    ticks: usize,
    warm_up: usize,
    pass: Duration,
) -> Vec<Timing> {
    let checksums: Vec<f64> = (runners.iter_mut())
        .map(|runner| {
            (0..warm_up).for_each(|_| runner.tick());
            runner.checksum()
        })
        .collect();
    assert!(
        checksums.iter().all(|checksum| *checksum == checksums[0]),
        "{label}: results differ: {checksums:?}"
    );
    let time = |runner: &mut Box<dyn Runner>| {
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.is_empty() || start.elapsed() < pass {
            let round = Instant::now();
            (0..ticks).for_each(|_| runner.tick());
            times.push(round.elapsed().as_nanos() as f64);
        }
        times.sort_by(f64::total_cmp);
        Timing(times)
    };
    let mut best: Vec<Timing> = runners.iter_mut().map(time).collect();
    for _ in 1..PASSES {
        for (best, timing) in best.iter_mut().zip(runners.iter_mut().map(time)) {
            if timing.quantile(0.5) < best.quantile(0.5) {
                *best = timing;
            }
        }
    }
    best
}

/// Prints one row, and returns how many times faster Tidemill is than the best peer, with and without batches.
fn workload_row(label: &str, folder: &Path, workload: &str, count: usize, scrambled: bool) -> [f64; 2] {
    let peer = |file, chunk, name: &str| {
        Box::new(Peer::new(&folder.join(file)).with(chunk, (name, count, scrambled)))
    };
    let evolved = |name: &str| peer("evolved.lua", include_str!("with_evolved.lua"), name);
    let mut runners: Vec<Box<dyn Runner>> = vec![
        native::runner(workload, count, scrambled),
        peer("tiny.lua", include_str!("with_tiny.lua"), workload),
        scripted::runner(workload, count, scrambled, true),
        evolved(workload),
    ];
    let has_batches = ticks_per_round(workload) == 2;
    if has_batches {
        runners.push(scripted::runner(workload, count, scrambled, false));
        runners.push(evolved(&format!("{workload}_single")));
    }
    // Once a target's health wraps round, the order of blows shows, and each runner has its own.
    let warm_up = if workload == "attack" { 1 } else { 21 };
    let timings = race(label, &mut runners, ticks_per_round(workload), warm_up, PASS);
    let times: Vec<f64> = timings.iter().map(|timing| timing.quantile(0.5) / count as f64).collect();
    let (rust, tiny) = (times[0], times[1]);
    let (ours, evolved) = ([times[2], times[times.len() - 2]], [times[3], times[times.len() - 1]]);
    let ratios = [0, 1].map(|way| tiny.min(evolved[way]) / ours[way]);
    let cell = |[best, single]: [f64; 2]| match has_batches {
        true => format!("{best:.2} ({single:.2})"),
        false => format!("{best:.2}"),
    };
    println!("| {label} | {} | {} | {tiny:.2} | {rust:.2} | {} |", cell(ours), cell(evolved), cell(ratios));
    ratios
}

fn messy_row(label: &str, folder: &Path, districts: usize) {
    let game = tempfile::tempdir().unwrap();
    std::fs::create_dir(game.path().join("scripts")).unwrap();
    std::fs::write(
        game.path().join("mod.yaml"),
        format!("name: messy\nsettings: {{people: {PEOPLE_PER_DISTRICT}}}"),
    )
    .unwrap();
    for district in 0..districts {
        std::fs::write(game.path().join(format!("scripts/d{district}.lua")), include_str!("district.lua"))
            .unwrap();
    }
    let sim = Sim::new(&Options::new(game.path().to_str().unwrap())).unwrap();
    let sums: Vec<_> = (0..districts).map(|district| format!("require('messy.d{district}')()")).collect();
    let peer = |file, chunk| {
        Box::new(
            (0..districts)
                .fold(Peer::new(&folder.join(file)), |peer, _| peer.with(chunk, PEOPLE_PER_DISTRICT)),
        )
    };
    let mut runners: [Box<dyn Runner>; 3] = [
        Box::new(Scripted { sim, checksum: format!("return {}", sums.join(" + ")) }),
        peer("evolved.lua", include_str!("district_evolved.lua")),
        peer("tiny.lua", include_str!("district_tiny.lua")),
    ];
    let timings = race(label, &mut runners, 1, 600, 8 * PASS);
    let [ours, evolved, tiny] = [0, 1, 2].map(|runner| timings[runner].quantile(0.5) / 1e3);
    let (ratio, tail) = (evolved.min(tiny) / ours, timings[0].quantile(0.99) / timings[0].quantile(0.5));
    println!("| {label} | {ours:.0} | {evolved:.0} | {tiny:.0} | {ratio:.2} | {tail:.2} |");
}

fn main() {
    let mut args = std::env::args().skip(1);
    let folder = PathBuf::from(args.next().expect("name the folder that holds evolved.lua and tiny.lua"));
    let filter = args.next().unwrap_or_default();

    println!("| ns per entity | Tidemill | evolved.lua | tiny-ecs | Rust | speed over the best peer |");
    println!("|---|---|---|---|---|---|");
    for (count, scrambled) in
        [1_000, 100_000, 1_000_000].into_iter().flat_map(|count| [(count, false), (count, true)])
    {
        let size = format!("{count}, {}", if scrambled { "churned" } else { "fresh" });
        let rows = WORKLOADS.iter().map(|workload| (format!("{workload}, {size}"), workload));
        let rows = rows.filter(|(label, _)| label.contains(&filter));
        let ratios: Vec<_> =
            rows.map(|(label, workload)| workload_row(&label, &folder, workload, count, scrambled)).collect();
        if ratios.len() == WORKLOADS.len() {
            let [all, single] =
                [0, 1].map(|kind| ratios.iter().map(|row| row[kind]).product::<f64>().powf(0.2));
            println!("| **geometric mean, {size}** | | | | | **{all:.2} ({single:.2})** |");
        }
    }

    println!(
        "\n| µs per tick | Tidemill | evolved.lua | tiny-ecs | speed over the best peer | 99th percentile / median |"
    );
    println!("|---|---|---|---|---|---|");
    for districts in [5, 20] {
        let label = format!("messy, {} components, {} systems", 5 * districts, 6 * districts);
        if label.contains(&filter) {
            messy_row(&label, &folder, districts);
        }
    }
}
