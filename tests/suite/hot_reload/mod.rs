//! Hot reload, with real files and the real watcher.

mod files;
mod pauses;
mod world;

use std::thread::sleep;
use std::time::{Duration, Instant};

use tidemill::{HotReload, Notice, Sim};

use crate::support::{PRELUDE, TempMod, eval};

const PATIENCE: Duration = Duration::from_secs(30);
/// Long enough for a reload that should not happen to happen.
const A_WHILE: Duration = Duration::from_millis(200);

const FURNACE_YAML: &str = "id: furnace\ncomponents: {Furnace: {gain: 1}}\n";
const FURNACE: &str = r#"
tm.component("Furnace", { config = { gain = 0 }, state = { heat = 0 } })
tm.system("burn", { query = { "Furnace" }, each = function(f) f.heat = f.heat + f.gain end })
tm.setup(function() world:spawn("furnace") end)
"#;
const PURSE: &str = r#"tm.resource("Purse", { state = { coins = 0 } })"#;

/// A system that pays `coins` a tick.
fn wages(coins: impl std::fmt::Display) -> String {
    format!(
        "{PRELUDE}tm.system('pay', {{ pre = function()
           local purse = world:resource('Purse'); purse.coins = purse.coins + {coins}
         end }})"
    )
}

struct Watched {
    game: TempMod,
    sim: Sim,
    hot: HotReload,
}

impl Watched {
    fn new(game: TempMod) -> Self {
        let sim = game.start();
        Self { hot: HotReload::new(&sim).unwrap(), game, sim }
    }

    fn furnace() -> Self {
        let mut watched = Self::new(TempMod::of(FURNACE_YAML, FURNACE));
        watched.step(37);
        watched
    }

    fn paying_one() -> Self {
        let game = TempMod::of("", PURSE);
        game.write("scripts/wages.lua", wages(1));
        Self::new(game)
    }

    fn write_main(&self, lua: &str) {
        self.game.write("scripts/main.lua", format!("{PRELUDE}{lua}"));
    }

    /// Stops early at a pause, and returns its errors.
    fn step(&mut self, ticks: u64) -> Option<String> {
        (0..ticks).find_map(|_| {
            let outcome = self.sim.step(1);
            let Notice::Paused(errors) = self.hot.guard(&mut self.sim, outcome).unwrap()? else {
                return None;
            };
            Some(errors.to_string())
        })
    }

    fn heat(&mut self) -> String {
        eval(&mut self.sim, "return world:get(1, 'Furnace').heat")
    }

    fn coins(&mut self) -> f64 {
        eval(&mut self.sim, "return world:resource('Purse').coins").parse().unwrap()
    }

    fn earned_in(&mut self, ticks: u64) -> f64 {
        let before = self.coins();
        assert_eq!(self.step(ticks), None);
        self.coins() - before
    }

    fn notices_within(&mut self, time: Duration) -> Vec<Notice> {
        let started = Instant::now();
        loop {
            let notices = self.hot.poll(&mut self.sim).unwrap();
            if !notices.is_empty() || started.elapsed() > time {
                return notices;
            }
            sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    fn stays_quiet(&mut self, time: Duration) {
        let notices = self.notices_within(time);
        assert!(notices.is_empty(), "{notices:?}");
    }

    /// What the next reload drops.
    #[track_caller]
    fn reloads_dropping(&mut self) -> Vec<String> {
        match &self.notices_within(PATIENCE)[..] {
            [Notice::Reloaded { dropped, hidden: None }] => dropped.clone(),
            other => panic!("expected a reload, found {other:?}"),
        }
    }

    #[track_caller]
    fn reloads(&mut self) {
        assert_eq!(self.reloads_dropping(), [""; 0]);
    }

    #[track_caller]
    fn refuses(&mut self) -> String {
        match &self.notices_within(PATIENCE)[..] {
            [Notice::Refused(errors)] => errors.to_string(),
            other => panic!("expected a refusal, found {other:?}"),
        }
    }
}
