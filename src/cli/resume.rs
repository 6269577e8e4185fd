//! `--load`: a simulation that goes on from a save.

use std::path::Path;

use tidemill::content::{Diagnostics, ModSet};
use tidemill::schema::Escape;
use tidemill::snapshot::{Loss, SavedClocks, Snapshot};
use tidemill::{Options, Sim};

use super::console::tell;

/// The save's seed and settings apply, unless `seed` or `options` gives others.
pub fn resume(
    path: &Path,
    mut options: Options,
    seed: Option<u64>,
    drop_unknown: bool,
) -> Result<(Sim, SavedClocks), Diagnostics> {
    let mut snapshot = Snapshot::load(path)?;
    let mut saved = snapshot.settings.clone();
    saved.retain(|(key, _)| options.settings.iter().all(|(given, _)| given != key));
    if !saved.is_empty() {
        ModSet::load(&options.mods, &[])?;
    }
    let mut kept = Vec::new();
    for pair in saved {
        match ModSet::load(&options.mods, std::slice::from_ref(&pair)) {
            Ok(_) => kept.push(pair),
            Err(_) if drop_unknown => tell(format_args!("dropped: the setting `{}`", pair.0.escaped())),
            Err(errors) => {
                let note = "the save holds this setting; `--drop-unknown` loads the save without it";
                return Err(errors.not_usage().0.into_iter().map(|error| error.note(note)).collect());
            }
        }
    }
    options.settings.splice(..0, kept);
    options.seed = seed.unwrap_or(snapshot.seed);
    let mut sim = Sim::load(&options)?;
    if options.seed != snapshot.seed {
        // The same world with other dice: those that a new game with this seed starts with.
        (snapshot.seed, snapshot.random) = (options.seed, sim.capture()?.random);
    }
    for dropped in sim.restore(&snapshot, if drop_unknown { Loss::Drop } else { Loss::Refuse })? {
        tell(format_args!("dropped: {dropped}"));
    }
    Ok((sim, snapshot.clocks))
}
