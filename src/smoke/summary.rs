//! Who won, how long it took, and how fast it went.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Elo, GameRecord, Rate, Results};
use crate::play::{GameResult, Tally};

/// Of the games with one value of the sweep, or of all without one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// As in `packs=3`; empty without a sweep.
    pub sweep: String,
    pub games: usize,
    pub failed: usize,
    /// Games that reached the last tick with no result.
    pub unfinished: usize,
    /// Of the games with a result. An engine in several seats counts once for each.
    pub engines: Vec<Standing>,
    pub seats: Vec<Standing>,
    /// The first engine's against the second, if two play in two seats.
    pub elo: Option<Elo>,
    /// Of the games that did not fail, in ticks.
    pub length: Option<Lengths>,
    /// Of one worker.
    pub ticks_per_second: Option<f64>,
    pub times_real_time: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub wins: Rate,
    pub draws: Rate,
    pub losses: Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Lengths {
    pub min: u64,
    pub median: u64,
    pub mean: f64,
    pub max: u64,
}

impl Standing {
    fn new(name: String, &Tally { wins, draws, losses }: &Tally) -> Self {
        let [wins, draws, losses] =
            [wins, draws, losses].map(|count| Rate::new(count, wins + draws + losses));
        Self { name, wins, draws, losses }
    }
}

impl Lengths {
    fn new(sorted: &[u64]) -> Option<Self> {
        let mean = sorted.iter().map(|&ticks| ticks as f64).sum::<f64>() / sorted.len() as f64;
        Some(Self {
            min: *sorted.first()?,
            median: sorted[(sorted.len() - 1) / 2],
            mean,
            max: *sorted.last()?,
        })
    }
}

impl Results {
    pub fn summaries(&self) -> Vec<Summary> {
        (0..self.schedule.plan.variants()).map(|variant| self.summary(variant)).collect()
    }

    fn games_of(&self, variant: usize) -> impl Iterator<Item = &GameRecord> {
        let value = self.schedule.plan.swept(variant).map(|(_, value)| value);
        self.games.iter().filter(move |record| record.sweep == value)
    }

    /// Of the games that did not fail, shortest first.
    pub(super) fn lengths(&self, variant: usize) -> Vec<u64> {
        let whole = self.games_of(variant).filter(|record| record.failure.is_none());
        let mut lengths: Vec<_> = whole.map(|record| record.tick).collect();
        lengths.sort_unstable();
        lengths
    }

    fn summary(&self, variant: usize) -> Summary {
        let (players, games) = (&self.schedule.players, self.games_of(variant).collect::<Vec<_>>());
        let (mut engines, mut seats) = (IndexMap::<&str, Tally>::new(), IndexMap::<u32, Tally>::new());
        for (record, verdict) in games.iter().filter_map(|record| Some((record, record.result.as_ref()?))) {
            let result = GameResult { winners: verdict.winners.clone(), ..GameResult::default() };
            for (seat, engine) in (1..).zip(&record.players) {
                engines.entry(engine).or_default().add(&result, seat, players.len());
                seats.entry(seat).or_default().add(&result, seat, players.len());
            }
        }
        engines.sort_by_key(|name, _| players.iter().position(|player| player == name));
        let (ticks, seconds) = games.iter().fold((0.0, 0.0), |(ticks, seconds), record| {
            (ticks + record.tick as f64, seconds + record.seconds)
        });
        let ticks_per_second = Some(ticks / seconds).filter(|speed: &f64| speed.is_normal());
        Summary {
            sweep: self.schedule.variant_name(variant),
            games: games.len(),
            failed: games.iter().filter(|record| record.failure.is_some()).count(),
            unfinished: games
                .iter()
                .filter(|record| record.failure.is_none() && record.result.is_none())
                .count(),
            elo: (players.len() == 2 && engines.len() == 2).then(|| Elo::new(engines[0])),
            engines: engines.iter().map(|(name, tally)| Standing::new((*name).into(), tally)).collect(),
            seats: seats.iter().map(|(seat, tally)| Standing::new(format!("seat {seat}"), tally)).collect(),
            length: Lengths::new(&self.lengths(variant)),
            ticks_per_second,
            times_real_time: ticks_per_second.map(|speed| speed / self.schedule.tick_rate),
        }
    }
}
