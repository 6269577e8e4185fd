//! The list of what a migration loses.

use indexmap::IndexMap;

use super::Loss;
use crate::content::{Diagnostic, Diagnostics};

/// For each thing that is lost: how many entities lose it, and the first reason.
#[derive(Default)]
pub struct Losses(IndexMap<String, (usize, String)>);

impl Losses {
    pub fn add(&mut self, what: &str, entities: usize, reason: impl FnOnce() -> String) {
        match self.0.get_mut(what) {
            Some((count, _)) => *count += entities,
            None => drop(self.0.insert(what.into(), (entities, reason()))),
        }
    }

    pub fn settle(self, loss: Loss) -> Result<Vec<String>, Diagnostics> {
        let lines = self.0.into_iter().map(|(what, (count, reason))| match count {
            0 => format!("{what}: {reason}"),
            1 => format!("{what} (1 entity): {reason}"),
            _ => format!("{what} ({count} entities): {reason}"),
        });
        if loss == Loss::Drop || lines.len() == 0 {
            return Ok(lines.collect());
        }
        let help = "load the missing content, or raise the component's `version` and give it a `migrate` \
                    function; `--drop-unknown` loads the save without this data";
        let error = Diagnostic::new("stored data has nowhere to go, and would be lost").help(help.to_owned());
        Err(lines.fold(error, Diagnostic::note).into())
    }
}
