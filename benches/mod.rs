//! Any mod under criterion, per tick and per system. `docs/benchmarking.md` lists the variables that choose it.

use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use tidemill::play::{Game, Player, Terms};
use tidemill::profile::{Detail, Profile, TaskKind};
use tidemill::{Loss, Options, Sim, Snapshot};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The same ticks of one game, played again for every measurement so that each does the same work.
struct Stretch {
    game: Game,
    players: Vec<Player>,
    start: Snapshot,
    ticks: u64,
}

impl Stretch {
    fn new() -> Outcome<Self> {
        let mods = list("TIDEMILL_MOD", ',').unwrap_or(vec!["garden".into()]);
        let setting = |text: &String| text.split_once('=').map(|(key, value)| (key.into(), value.into()));
        let settings = list("TIDEMILL_SET", ';').iter().flatten().map(setting).collect::<Option<_>>();
        let settings = settings.ok_or("TIDEMILL_SET must be like packs=5;wind=2")?;
        let options = Options { mods, settings, scenario: variable("TIDEMILL_SCENARIO"), ..Options::new("") };
        let players: Vec<_> =
            list("TIDEMILL_PLAYERS", ',').iter().flatten().map(|name| Player::new(name)).collect();

        let mut game = Game::new(Sim::load(&options)?, Terms { stops_at_faults: true, ..Terms::default() })?;
        drop(game.set_output(|_| {}));
        game.start(number("TIDEMILL_SEED", 0)?, &players)?;
        game.play_out(Some(number("TIDEMILL_SKIP", 0)?))?;
        let start = game.sim().capture()?;
        game.play_out(Some(number("TIDEMILL_TICKS", 100)?))?;
        match game.sim().tick() - start.tick {
            0 => Err("the game is over before the first tick to measure".into()),
            ticks => Ok(Self { game, players, start, ticks }),
        }
    }

    /// Restoring is not timed.
    fn play(&mut self) -> Outcome<Duration> {
        self.game.load(&self.start, Loss::Refuse, &self.players)?;
        self.game.sim().take_profile()?;
        let began = Instant::now();
        self.game.play_out(Some(self.ticks))?;
        Ok(began.elapsed())
    }

    fn profile(&mut self) -> Outcome<Profile> {
        self.play()?;
        Ok(self.game.sim().take_profile()?.ok_or("the profiler is off")?)
    }

    /// Reports the time that `measure` gives for the stretch, divided by its ticks.
    fn bench(
        &mut self,
        group: &mut BenchmarkGroup<'_, WallTime>,
        id: &str,
        measure: impl Fn(&mut Self) -> Outcome<Duration>,
    ) {
        group.bench_function(id, |bencher| {
            bencher.iter_custom(|plays| {
                let total: Duration = (0..plays).map(|_| measure(self).unwrap_or_else(fail)).sum();
                total.div_f64(self.ticks as f64).max(Duration::from_nanos(1))
            })
        });
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|text| !text.is_empty())
}

fn list(name: &str, separator: char) -> Option<Vec<String>> {
    Some(variable(name)?.split(separator).map(|item| item.trim().into()).collect())
}

fn number(name: &str, default: u64) -> Outcome<u64> {
    variable(name)
        .map_or(Ok(default), |text| text.parse().map_err(|_| format!("{name} must be a whole number").into()))
}

fn bench_mod(criterion: &mut Criterion) -> Outcome<()> {
    let mut stretch = Stretch::new()?;
    let mods = stretch.game.sim().mods();
    let mut group = criterion.benchmark_group(&mods.mods[mods.main].name);
    group.sampling_mode(SamplingMode::Flat);
    stretch.bench(&mut group, "tick", Stretch::play);

    stretch.game.sim().start_profiling(Detail::Times)?;
    let tasks = stretch.profile()?.tasks;
    for (kind, word) in [(TaskKind::System, "system"), (TaskKind::Engine, "engine")] {
        for task in tasks.iter().filter(|task| task.kind == kind && task.calls > 0) {
            stretch.bench(&mut group, &format!("{word}/{}", task.name), |stretch| {
                Ok(stretch.profile()?.task(kind, &task.name).map_or(Duration::ZERO, |task| task.total))
            });
        }
    }
    Ok(())
}

fn fail<T>(error: Box<dyn std::error::Error>) -> T {
    eprintln!("{error}");
    std::process::exit(1)
}

fn main() {
    let (warm_up, measurement) = (Duration::from_secs(1), Duration::from_secs(2));
    let criterion = Criterion::default().sample_size(20).warm_up_time(warm_up).measurement_time(measurement);
    let mut criterion = criterion.configure_from_args();
    bench_mod(&mut criterion).unwrap_or_else(fail);
    criterion.final_summary();
}
