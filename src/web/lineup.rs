//! What the page's form for a new game holds.

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};
use tidemill::play::{Player, Rules, Setup, Terms};
use tidemill::{Diagnostics, Options, Sim, Snapshot};

use super::Launch;

pub const COLORS: [&str; 8] =
    ["#e5484d", "#3e8ef7", "#f5c542", "#a970f0", "#2fc4b2", "#f58b3c", "#ef7fc0", "#aab4c0"];
const LONGEST_NAME: usize = 40;

#[derive(Clone, Deserialize, Serialize)]
pub struct Lineup {
    pub seats: Vec<Sitter>,
    /// As text, since JavaScript's numbers are too short for it.
    seed: String,
    settings: Vec<(String, String)>,
    scenario: Option<String>,
    /// As for `--clock`, or empty.
    clock: String,
    nodes: Option<u64>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Sitter {
    /// `human`, `none` or an engine.
    kind: String,
    pub name: String,
    pub color: String,
}

impl Sitter {
    fn new(kind: &str, position: usize) -> Self {
        let name = format!("{} {}", if kind == "human" { "Player" } else { kind }, position + 1);
        let name = name.chars().take(LONGEST_NAME).collect();
        Self { kind: kind.into(), name, color: COLORS[position % COLORS.len()].into() }
    }
}

/// A human against the mod's own engine, if there is anything to play.
fn usual_kinds(rules: &Rules) -> Vec<String> {
    let engine = rules.own_engine().or(rules.lists_moves.then_some("random"));
    let human = if rules.commands.is_empty() { "none" } else { "human" };
    let kind = |seat| engine.filter(|_| seat > 0).unwrap_or(human).to_owned();
    (0..rules.min_seats).map(kind).collect()
}

impl Lineup {
    pub fn first(Launch { options, players, terms, .. }: &Launch) -> Result<Self, Diagnostics> {
        let kinds = match &players[..] {
            [] => usual_kinds(&Sim::load(options)?.rules()?),
            players => players.iter().map(|player| player.name.clone()).collect(),
        };
        Ok(Self {
            seats: kinds.iter().enumerate().map(|(position, kind)| Sitter::new(kind, position)).collect(),
            seed: options.seed.to_string(),
            settings: options.settings.clone(),
            scenario: options.scenario.clone(),
            clock: terms.clock.map(|clock| clock.to_string()).unwrap_or_default(),
            nodes: terms.nodes,
        })
    }

    /// The same players, as far as the save has seats for them. Humans take any others.
    pub fn for_save(&self, save: &Snapshot) -> Self {
        // A damaged save may claim any number, and is refused when it is loaded.
        let seats = 0..save.seats().min(u16::MAX.into()) as usize;
        let seats = seats.map(|at| self.seats.get(at).cloned().unwrap_or_else(|| Sitter::new("human", at)));
        Self {
            seats: seats.collect(),
            seed: save.seed.to_string(),
            settings: save.settings.clone(),
            clock: save.clocks.control().map_or(self.clock.clone(), |clock| clock.to_string()),
            ..self.clone()
        }
    }

    pub fn setup(&self, base: &Options) -> anyhow::Result<Setup> {
        ensure!(!self.seats.is_empty(), "a game needs at least one seat");
        ensure!(self.nodes != Some(0), "an engine needs at least one node");
        for Sitter { name, color, .. } in &self.seats {
            let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
            ensure!(color.strip_prefix('#').is_some_and(is_hex), "a colour is written like #3e8ef7");
            ensure!(name.chars().count() <= LONGEST_NAME, "a name has at most {LONGEST_NAME} characters");
        }
        let seed = self
            .seed
            .trim()
            .parse()
            .map_err(|_| anyhow!("the seed must be a whole number from 0 to 2^64 - 1"))?;
        let options = Options {
            seed,
            settings: self.settings.clone(),
            scenario: self.scenario.clone(),
            ..base.clone()
        };
        let clock = Some(self.clock.trim()).filter(|clock| !clock.is_empty()).map(str::parse).transpose();
        let clock = clock.map_err(|why| anyhow!("the clock: {why}"))?;
        let players = self.seats.iter().map(|seat| Player::new(&seat.kind).named(&seat.name)).collect();
        Ok(Setup {
            terms: Terms { nodes: self.nodes, clock, ..Terms::default() },
            ..Setup::new(options, players)
        })
    }
}
