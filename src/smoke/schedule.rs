//! A plan with its defaults filled in. It numbers the games: by seed, then by the value of the sweep.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Plan, Seeds, Shard};
use crate::content::{Diagnostic, Diagnostics, ModSet};
use crate::play::{Player, Rules, Series, Terms, hex};
use crate::{Limits, Options};

const MOST_GAMES: u64 = 10_000_000;
const SEEDS: u64 = 100;
const SEEDS_IN_REAL_TIME: u64 = 10;
const TICKS_WITHOUT_PLAYERS: u64 = 1_000;
const MOST_TICKS: u64 = 100_000;
const HANG_MARGIN: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    /// Of Tidemill.
    pub version: String,
    /// The main mod's name.
    pub name: String,
    /// The mods' fingerprint.
    pub content: String,
    pub tick_rate: f64,
    pub seeds: Seeds,
    /// None, or one for each seat.
    pub players: Vec<String>,
    pub ticks: u64,
    /// A game that lasts for `ticks` has failed.
    pub must_end: bool,
    pub plan: Plan,
}

impl Plan {
    pub(super) fn variants(&self) -> usize {
        self.sweep.as_ref().map_or(1, |sweep| sweep.values.len())
    }

    /// The swept setting, with one of its values.
    pub(super) fn swept(&self, variant: usize) -> Option<(String, String)> {
        self.sweep.as_ref().map(|sweep| (sweep.key.clone(), sweep.values[variant].clone()))
    }

    pub(super) fn options(&self, variant: usize) -> Options {
        Options {
            mods: self.mods.clone(),
            settings: self.settings.iter().cloned().chain(self.swept(variant)).collect(),
            scenario: self.scenario.clone(),
            strict: self.strict,
            jit: !self.line_coverage,
            counts_lines: self.line_coverage,
            limits: Limits { time: self.time_limit, memory: self.memory_limit },
            ..Options::new("")
        }
    }

    pub(super) fn terms(&self) -> Terms {
        Terms { nodes: self.nodes, ..Terms::default() }
    }
}

/// `random` finds most in a turn-based game. In real time, only a mod's own engine gets far.
fn default_players(rules: &Rules) -> Vec<String> {
    let (own, random) = (rules.own_engine(), rules.lists_moves.then_some("random"));
    let engine = if rules.is_turn_based { random.or(own) } else { own.or(random) };
    let seats = 2.clamp(rules.min_seats, rules.max_seats);
    engine.map_or(Vec::new(), |engine| vec![engine.into(); seats as usize])
}

impl Schedule {
    pub(super) fn new(plan: &Plan, mods: &ModSet, rules: &Rules) -> Result<Self, Diagnostics> {
        let players = if plan.players.is_empty() { default_players(rules) } else { plan.players.clone() };
        if players.iter().any(|name| Player::new(name).is_human()) {
            let help = "name an engine for each seat, or `none`".to_owned();
            return Err(Diagnostic::new("a human cannot play in a smoke run").help(help).usage().into());
        }
        let is_played = players.iter().any(|name| Player::new(name).is_computer());
        let last = if is_played && !rules.is_turn_based { SEEDS_IN_REAL_TIME } else { SEEDS };
        let schedule = Self {
            version: env!("CARGO_PKG_VERSION").into(),
            name: mods.mods[mods.main].name.clone(),
            content: hex(mods.fingerprint()),
            tick_rate: mods.tick_rate,
            seeds: plan.seeds.unwrap_or(Seeds { first: 1, last }),
            players,
            ticks: plan.ticks.unwrap_or(if is_played { MOST_TICKS } else { TICKS_WITHOUT_PLAYERS }),
            must_end: is_played && rules.is_turn_based && plan.ticks.is_none(),
            plan: plan.clone(),
        };
        schedule.check_size()?;
        Ok(schedule)
    }

    pub(super) fn check_size(&self) -> Result<(), Diagnostic> {
        let seeds = self.seeds.last.checked_sub(self.seeds.first).map_or(0, |more| more.saturating_add(1));
        if (1..=MOST_GAMES).contains(&seeds.saturating_mul(self.plan.variants() as u64)) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("a smoke run has 1 to {MOST_GAMES} games"))
            .help("make several runs, each with its own --seeds".to_owned())
            .usage())
    }

    /// The numbers of a shard's games.
    pub fn games(&self, shard: Shard) -> Range<u64> {
        let (seeds, variants) =
            (shard.share_of(self.seeds.last - self.seeds.first + 1), self.plan.variants() as u64);
        seeds.start * variants..seeds.end * variants
    }

    pub(super) fn seed(&self, game: u64) -> u64 {
        self.seeds.first + game / self.plan.variants() as u64
    }

    pub(super) fn variant(&self, game: u64) -> usize {
        (game % self.plan.variants() as u64) as usize
    }

    /// The players by seat. They follow from the seed alone, so that it can be played by itself.
    pub(super) fn lineup(&self, game: u64) -> Vec<Player> {
        let players: Vec<_> = self.players.iter().map(|name| Player::new(name)).collect();
        let round = self.seed(game).checked_sub(1).unwrap_or(players.len().saturating_sub(1) as u64);
        Series::single(players, 0).lineup(round)
    }

    /// Whether different engines play each other.
    pub(super) fn is_mixed(&self) -> bool {
        self.players.iter().any(|name| *name != self.players[0])
    }

    /// As in `packs=3`; empty without a sweep.
    pub(super) fn variant_name(&self, variant: usize) -> String {
        self.plan.swept(variant).map_or(String::new(), |(key, value)| format!("{key}={value}"))
    }

    /// As in `seed 17, packs=3`.
    pub(super) fn game_name(&self, game: u64) -> String {
        let (seed, variant) = (self.seed(game), self.variant_name(self.variant(game)));
        if variant.is_empty() { format!("seed {seed}") } else { format!("seed {seed}, {variant}") }
    }

    /// By default, longer than the time limit allows any tick, with a thought for each player.
    pub(super) fn patience(&self) -> Option<Duration> {
        let calls = self.players.len() as u32 + 2;
        let longest = |limit: Duration| limit.saturating_mul(calls).saturating_add(HANG_MARGIN);
        self.plan.hang_limit.or(self.plan.time_limit.map(longest))
    }
}
