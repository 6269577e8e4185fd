//! What a smoke run is asked to do.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Range;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const MOST_SWEEP_VALUES: usize = 100;

/// What is left open gets a default that suits the game: see [`Schedule`](super::Schedule).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// As in [`Options`](crate::Options), like the next five.
    pub mods: Vec<String>,
    pub settings: Vec<(String, String)>,
    pub scenario: Option<String>,
    pub strict: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<usize>,
    /// How long a worker may show no progress before it is killed.
    pub hang_limit: Option<Duration>,
    pub seeds: Option<Seeds>,
    /// Engines, as they sit for seed 1.
    pub players: Vec<String>,
    pub nodes: Option<u64>,
    pub ticks: Option<u64>,
    pub sweep: Option<Sweep>,
    pub verify: bool,
    /// The ticks between two checks of the invariants.
    pub check_every: Option<NonZeroU64>,
    pub line_coverage: bool,
}

/// From the first to the last, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seeds {
    pub first: u64,
    pub last: u64,
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match [first, last].map(|seed| seed.trim().parse()) {
            [Ok(first), Ok(last)] if first <= last => Ok(Self { first, last }),
            [Ok(_), Ok(_)] => Err("the first seed must not be above the last"),
            _ => Err("expected the first and the last seed, as in 1..100, or one seed"),
        }
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.first, self.last)
    }
}

/// One of several runs of neighbouring seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    pub(super) fn share_of(self, total: u64) -> Range<u64> {
        let bound = |number: u32| total * u64::from(number) / u64::from(self.count);
        bound(self.number - 1)..bound(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => Ok(Self { number, count }),
            Some((Ok(_), Ok(_))) => Err("shards count from 1, so K must be from 1 to N"),
            _ => Err("expected K/N, as in 2/8"),
        }
    }
}

/// A setting, and the values that every seed is played with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    pub key: String,
    pub values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=A,B,C, as in packs=1,3,5")?;
        let mut depth = 0;
        let is_between_values = |letter| {
            depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
            letter == ',' && depth == 0
        };
        let values: Vec<String> = values.split(is_between_values).map(|value| value.trim().into()).collect();
        if values.len() > MOST_SWEEP_VALUES {
            Err(format!("a sweep has at most {MOST_SWEEP_VALUES} values"))
        } else if values.iter().any(String::is_empty) {
            Err("a value is empty".into())
        } else if let Some(at) = (0..values.len()).find(|&at| values[..at].contains(&values[at])) {
            Err(format!("the value `{}` is given twice", values[at]))
        } else {
            Ok(Self { key: key.trim().into(), values })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_hold_every_seed_once() {
        for (total, count) in [(100, 7), (3, 8), (1, 1)] {
            let seeds = (1..=count).flat_map(|number| Shard { number, count }.share_of(total));
            assert!(seeds.eq(0..total));
        }
    }

    #[test]
    fn a_sweep_keeps_lists_whole() {
        assert_eq!(
            "k=[1, 2], {a: 1, b: 2},3".parse::<Sweep>().unwrap().values,
            ["[1, 2]", "{a: 1, b: 2}", "3"]
        );
    }
}
