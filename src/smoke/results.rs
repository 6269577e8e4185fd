//! All that a smoke run has found out, and its file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::coverage::{Coverage, Inventory};
use super::metrics::Metrics;
use super::worker::survey;
use super::{Failure, Part, Plan, Schedule, Shard};
use crate::content::{Diagnostic, Diagnostics};
use crate::play::GameResult;

const FORMAT: u32 = 1;
/// Above what the largest run writes, unless most of its games fail with long messages.
const MOST_FILE_BYTES: u64 = 4 << 30;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Results {
    pub schedule: Schedule,
    /// In the order of their numbers.
    pub games: Vec<GameRecord>,
    pub(super) raw: Raw,
}

/// What `merge` needs beside the games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Raw {
    format: u32,
    /// The first failure of each group.
    failures: BTreeMap<String, Failure>,
    pub inventory: Inventory,
    pub coverage: Coverage,
    pub metrics: Metrics,
}

/// How one game went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    pub seed: u64,
    /// The value of the swept setting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<String>,
    /// By seat.
    pub players: Vec<String>,
    pub tick: u64,
    pub entities: usize,
    /// None if a failure left no whole world.
    pub hash: Option<String>,
    /// Spent in ticks.
    pub seconds: f64,
    pub result: Option<GameResult>,
    pub failure: Option<String>,
    /// The failure's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

impl Schedule {
    /// Of a game that has yet to be played.
    pub(super) fn blank_record(&self, game: u64) -> GameRecord {
        GameRecord {
            seed: self.seed(game),
            sweep: self.plan.swept(self.variant(game)).map(|(_, value)| value),
            players: self.lineup(game).into_iter().map(|player| player.name).collect(),
            ..GameRecord::default()
        }
    }

    /// None if the game is not one of these.
    fn find(&self, record: &GameRecord) -> Option<u64> {
        let values = self.plan.sweep.as_ref().map(|sweep| &sweep.values);
        let variant = values
            .map_or(Some(0), |values| values.iter().position(|value| Some(value) == record.sweep.as_ref()))?;
        let is_scheduled = (self.seeds.first..=self.seeds.last).contains(&record.seed)
            && record.players.len() == self.players.len();
        is_scheduled.then(|| (record.seed - self.seeds.first) * self.plan.variants() as u64 + variant as u64)
    }

    pub(super) fn number(&self, record: &GameRecord) -> u64 {
        self.find(record).expect("results hold only their schedule's games")
    }
}

impl Results {
    /// The name of their file, in the folder of a run.
    pub const FILE: &str = "results.json";

    /// With no games yet. It fails unless the mods load and the players can play.
    pub fn prepare(plan: &Plan) -> Result<Self, Diagnostics> {
        let (schedule, inventory) = survey(plan)?;
        Ok(Self { schedule, games: Vec::new(), raw: Raw { format: FORMAT, inventory, ..Raw::default() } })
    }

    /// The first failure of each group, in the order of their games.
    pub fn failures(&self) -> Vec<&Failure> {
        let mut failures: Vec<_> = self.raw.failures.values().collect();
        failures.sort_by_key(|failure| failure.game);
        failures
    }

    pub fn never_ran(&self) -> Vec<&Part> {
        self.raw.inventory.parts.difference(&self.raw.coverage.parts).collect()
    }

    pub(super) fn add(&mut self, mut record: GameRecord, failure: Option<Failure>) {
        if let Some(failure) = failure {
            record.failure = Some(format!("tick {}: {}", failure.tick, failure.message));
            record.group = Some(failure.group.clone());
            self.note(failure);
        }
        self.games.push(record);
    }

    fn note(&mut self, failure: Failure) {
        if self.raw.failures.get(&failure.group).is_none_or(|known| failure.game < known.game) {
            self.raw.failures.insert(failure.group.clone(), failure);
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.games.extend(other.games);
        other.raw.failures.into_values().for_each(|failure| self.note(failure));
        self.raw.coverage.absorb(other.raw.coverage);
        self.raw.metrics.absorb(&other.raw.metrics);
    }

    pub(super) fn sort(&mut self) {
        self.games.sort_by_cached_key(|record| self.schedule.number(record));
    }

    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        let failed = |why: &dyn std::fmt::Display| {
            Diagnostic::new(format!(
                "cannot read the results of a smoke run from `{}`: {why}",
                path.display()
            ))
            .help("name the folders that `tidemill smoke --out` wrote".to_owned())
        };
        let results = Self::read(path).map_err(|error| failed(&error))?;
        if results.raw.format != FORMAT {
            let format = results.raw.format;
            return Err(
                failed(&format_args!("it has format {format}, and this version reads {FORMAT}")).into()
            );
        } else if !results.is_sound() {
            return Err(failed(&"its parts do not fit together").into());
        }
        Ok(results)
    }

    /// Streams, so that a file of another kind is refused at its first bytes.
    fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        if file.metadata()?.len() > MOST_FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {} GiB",
                MOST_FILE_BYTES >> 30
            )));
        }
        Ok(serde_json::from_reader(BufReader::new(file.take(MOST_FILE_BYTES)))?)
    }

    fn is_sound(&self) -> bool {
        let Self { schedule, games, raw } = self;
        let is_known = |group: &String| raw.failures.contains_key(group);
        schedule.check_size().is_ok()
            && !schedule.plan.mods.is_empty()
            && games.iter().all(|record| schedule.find(record).is_some() && record.group.iter().all(is_known))
            && raw.failures.values().all(|failure| schedule.games(Shard::WHOLE).contains(&failure.game))
            && raw.metrics.is_sound(schedule.plan.variants())
    }
}
