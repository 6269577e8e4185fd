//! What has run, and what has not.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Part;

/// In how many games each line ran, by the script's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines(pub BTreeMap<String, BTreeMap<usize, u64>>);

impl Lines {
    pub fn add(&mut self, file: &str, counts: impl IntoIterator<Item = (usize, u64)>) {
        let known = self.0.entry(file.into()).or_default();
        for (line, count) in counts {
            let total = known.entry(line).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(file, counts)| self.add(&file, counts));
    }
}

/// What there is to cover. It follows from the content, so every shard has the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub parts: BTreeSet<Part>,
    /// Every line with code. Loading counts as one game.
    pub lines: Lines,
    /// The path of each script in `lines`.
    pub paths: BTreeMap<String, String>,
}

/// What games have covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub parts: BTreeSet<Part>,
    pub lines: Lines,
}

impl Coverage {
    pub fn absorb(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.lines.absorb(other.lines);
    }
}
