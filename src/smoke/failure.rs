//! Why a game failed, and which failures are alike.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::content::{Breach, Diagnostic, Diagnostics};
use crate::play::hex;

const MOST_MESSAGE_BYTES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Error,
    Invariant,
    Limit,
    Forfeit,
    Stall,
    /// The worker died, or was killed because it hung.
    Crash,
    /// The game went otherwise when it was played again.
    Mismatch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The game's number in the schedule.
    pub game: u64,
    pub kind: Kind,
    /// The tick that was being played; 0 for the setup.
    pub tick: u64,
    /// The same for failures that are alike.
    pub group: String,
    pub message: String,
    /// With the source line and the traceback.
    pub details: String,
}

impl Failure {
    /// `likeness` holds what failures of one cause have in common.
    pub(super) fn new(game: u64, kind: Kind, tick: u64, error: &Diagnostic, likeness: &str) -> Self {
        let message = error.message[..error.message.floor_char_boundary(MOST_MESSAGE_BYTES)].to_owned();
        let details = Diagnostics::from(Diagnostic { message: message.clone(), ..error.clone() }).to_string();
        Self {
            game,
            kind,
            tick,
            group: hex(xxh3_64(format!("{kind:?} {likeness}").as_bytes())),
            message,
            details,
        }
    }

    /// From an error of the kernel, or the fault that an engine forfeited by.
    pub(super) fn of_error(game: u64, tick: u64, errors: Diagnostics, is_forfeit: bool) -> Self {
        let error = errors.0.into_iter().next().unwrap_or_default();
        let place = error.place.as_ref().map(|place| (&place.file.name, place.position().0));
        let wording = || format!("{place:?} {}", outline(&error.message));
        let (kind, likeness) = match error.breach.as_deref() {
            // The line is wherever the script happened to be, so only the task counts.
            Some(Breach::Limit { task }) => (Kind::Limit, format!("{} {task}", error.message)),
            Some(Breach::Invariant { task }) => (Kind::Invariant, task.clone()),
            Some(Breach::Stall) => (Kind::Stall, wording()),
            None => (Kind::Error, wording()),
        };
        Self::new(game, if is_forfeit { Kind::Forfeit } else { kind }, tick, &error, &likeness)
    }
}

/// A message without what varies from game to game: what it quotes, and its words with digits.
fn outline(message: &str) -> String {
    let unquoted = message.split(['`', '"']).step_by(2).flat_map(str::split_whitespace);
    unquoted.filter(|word| !word.contains(|letter: char| letter.is_ascii_digit())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(message: &str) -> String {
        Failure::of_error(0, 0, Diagnostic::new(message).into(), false).group
    }

    #[test]
    fn numbers_and_quotations_do_not_part_failures() {
        assert_eq!(group("entity 7 has no `Health` at e2"), group("entity -1.5 has no `Storage` at h8"));
        assert_ne!(group("entity 7 has no `Health`"), group("entity 7 already has `Health`"));
    }
}
