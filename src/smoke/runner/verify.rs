//! Plays a game again in another process, and traces a difference back to its tick, its system and its field.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xxhash_rust::xxh3::xxh3_64;

use super::Lane;
use super::process::Silence;
use crate::Snapshot;
use crate::content::Diagnostic;
use crate::smoke::protocol::{Played, Request, Round, Step};
use crate::smoke::worker::first_affordable_tick;
use crate::smoke::{Failure, Kind};
use crate::snapshot::Difference;

const SAVES: u64 = 3;
const MOST_DIFFERENCES: usize = 8;

/// One tick in each third of the game.
fn save_ticks(seed: u64, length: u64) -> Vec<u64> {
    let Some(offset) = xxh3_64(&seed.to_le_bytes()).checked_rem(length) else { return Vec::new() };
    let mut ticks: Vec<_> = (0..SAVES).map(|part| (part * length + offset) / SAVES).collect();
    ticks.dedup();
    ticks
}

impl Lane<'_> {
    pub(super) fn verify(&mut self, game: u64, first: &Played) -> Result<Option<Failure>, Silence> {
        for saves in [Vec::new(), save_ticks(first.record.seed, first.record.tick)] {
            let round = Round { game, saves };
            let again: Played = self.checker.ask(game, &Request::Repeat(round.clone()))?;
            if again.marks != first.marks || again.failure.is_some() {
                return self.investigate(&round, first, again).map(Some);
            }
        }
        Ok(None)
    }

    fn investigate(&mut self, round: &Round, first: &Played, again: Played) -> Result<Failure, Silence> {
        let (game, straight) = (round.game, Round::straight(round.game));
        let agreed = first.marks.iter().zip(&again.marks).take_while(|(a, b)| a == b).count();
        let passed = first.marks[..agreed].last().map_or(0, |&(tick, _)| tick);
        let failed = first.marks.get(agreed).map_or(first.record.tick, |&(tick, _)| tick);
        let ticks = first_affordable_tick(passed, failed, first.record.entities)..failed + 1;

        let ours: Vec<u64> = self.player.ask(game, &Request::Hashes(straight.clone(), ticks.clone()))?;
        let theirs: Vec<u64> = self.checker.ask(game, &Request::Hashes(round.clone(), ticks.clone()))?;
        let tick = ticks.zip(ours.iter().zip(&theirs)).find(|(_, (a, b))| a != b).map(|(tick, _)| tick);
        let mut found = None;
        if let Some(tick) = tick {
            let ours: Vec<Step> = self.player.ask(game, &Request::Steps(straight, tick))?;
            let theirs: Vec<Step> = self.checker.ask(game, &Request::Steps(round.clone(), tick))?;
            found = first_differences(&ours, &theirs);
        }

        let how = if round.saves.is_empty() { "in another process" } else { "across a save and load" };
        let (tick, error, likeness) = match (tick, found, again.failure) {
            (Some(tick), Some((step, differences)), _) => {
                let Difference { part, path, .. } = &differences[0];
                let error =
                    Diagnostic::new(format!("the game differs {how}, first in {step}: {}", differences[0]));
                let others = differences.iter().skip(1).take(MOST_DIFFERENCES);
                let error = others.fold(error, |error, other| error.note(format!("also {other}")));
                (tick, error, format!("{step} {part} {:?}", path.0.first().and_then(|field| field.as_text())))
            }
            (None, _, Some(Failure { tick, message, details, group, .. })) => {
                (tick, Diagnostic::new(format!("the game fails only {how}: {message}")).note(details), group)
            }
            (tick, ..) => {
                let error =
                    Diagnostic::new(format!("the game differs {how}, but not each time it is played"));
                (
                    tick.unwrap_or(failed),
                    error.note(format!("it was the same at tick {passed}")),
                    String::new(),
                )
            }
        };
        Ok(Failure::new(
            game,
            Kind::Mismatch,
            tick,
            &explain(error, round, tick),
            &format!("{how} {likeness}"),
        ))
    }
}

fn explain(error: Diagnostic, round: &Round, tick: u64) -> Diagnostic {
    match round.saves.iter().rfind(|&&saved| saved <= tick) {
        Some(saved) => error
            .note(format!("the second game was saved and loaded after tick {saved}"))
            .help("a save does not hold tm.scratch tables: keep what bears on the game in a component, a resource or an engine's memory".to_owned()),
        None => error.help("no script should be able to cause this: please report it, with the mod".to_owned()),
    }
}

/// The first step after which the worlds differ, and how. A field says more than the counters that follow from it.
fn first_differences(ours: &[Step], theirs: &[Step]) -> Option<(String, Vec<Difference>)> {
    let read = |step: &Step| Snapshot::from_bytes(&BASE64_STANDARD.decode(&step.world).ok()?).ok();
    ours.iter().zip(theirs).filter(|(a, b)| a.world != b.world).find_map(|(a, b)| {
        let world = read(a)?;
        let mut differences = world.diff(&read(b)?);
        let is_field =
            |difference: &Difference| world.tables.iter().any(|table| *table.name == difference.part);
        differences.sort_by_key(|difference| (!is_field(difference), difference.entity.is_none()));
        (!differences.is_empty()).then(|| (a.label.clone(), differences))
    })
}
