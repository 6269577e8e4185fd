//! Plays a game and checks it: sparsely on the way, wholly at the end, and tick by tick once something is wrong.

use std::num::NonZeroU64;
use std::ops::Range;
use std::time::Instant;

use super::table::Table;
use super::walk::Walk;
use crate::Sim;
use crate::content::{Breach, Diagnostic, Diagnostics};
use crate::play::hex;
use crate::smoke::protocol::{Batch, Played, Round};
use crate::smoke::{Failure, GameRecord};

/// A check costs in proportion to the world, so a world with more entities than this waits for as many ticks.
const SHORTEST_GAP: u64 = 64;
/// For verifying, a game is hashed again once it has grown by this part of its length.
const MARK_GROWTH: u64 = 16;
/// A search looks at every tick for as long as this many entities in all allow.
const SEARCH_BUDGET: u64 = 2_000_000;

type Check = fn(&Sim) -> Result<(), Diagnostics>;

/// Why a round ended early.
struct Stop {
    failure: Box<Failure>,
    /// The check that failed, and the last tick at which it had passed.
    check: Option<(Check, u64)>,
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self { failure: failure.into(), check: None }
    }
}

pub fn play_batch(table: &Table, games: Range<u64>) -> Batch {
    let mut batch = Batch::default();
    for game in games {
        let round = Round::straight(game);
        let played = run(table, &round, |walk, played| {
            // What ran before is loading, or a search.
            let _ = table.schedule.plan.line_coverage.then(|| walk.sim().take_lines());
            let outcome = table.listen(game, &mut batch.metrics, || play(walk, played, true));
            batch.coverage.absorb(walk.board.take_coverage().unwrap_or_default());
            outcome
        });
        batch.games.push(played);
    }
    batch
}

/// Plays a game whose invariants were checked before.
pub fn repeat(table: &Table, round: &Round) -> Played {
    run(table, round, |walk, played| play(walk, played, false))
}

fn run(
    table: &Table,
    round: &Round,
    play: impl FnOnce(&mut Walk<'_>, &mut Played) -> Result<(), Stop>,
) -> Played {
    let mut played = Played { record: table.schedule.blank_record(round.game), ..Played::default() };
    played.failure =
        Walk::new(table, round).map_or_else(Some, |mut walk| match play(&mut walk, &mut played) {
            Ok(()) => {
                walk.finish();
                None
            }
            Err(stop) => {
                let earlier = stop.check.and_then(|(check, passed)| {
                    let first = first_affordable_tick(passed, walk.tick(), walk.sim().entity_count());
                    search(table, round, check, first..walk.tick())
                });
                let (walk, failure) = earlier.unwrap_or((walk, *stop.failure));
                played.record.hash = walk.sim().hash().ok().map(hex);
                describe(walk.sim(), &mut played.record);
                Some(failure)
            }
        });
    played
}

fn play(walk: &mut Walk<'_>, played: &mut Played, checks_invariants: bool) -> Result<(), Stop> {
    let (schedule, started) = (&walk.table.schedule, Instant::now());
    walk.start()?;
    played.setup_time = started.elapsed();
    let gap = |sim: &Sim| {
        schedule.plan.check_every.map_or(SHORTEST_GAP.max(sim.entity_count() as u64), NonZeroU64::get)
    };
    // Each seed is checked at other ticks, so that a run finds even what is only wrong for one.
    let (mut passed, mut due) = (0, 1 + played.record.seed % gap(walk.sim()));
    loop {
        let started = Instant::now();
        let outcome = walk.advance(due);
        played.record.seconds += started.elapsed().as_secs_f64();
        outcome?;
        let started = Instant::now();
        let checked = inspect(walk, played, checks_invariants.then_some(passed));
        played.check_time += started.elapsed();
        checked?;
        if walk.is_done() {
            break;
        }
        (passed, due) = (walk.tick(), walk.tick().saturating_add(gap(walk.sim())));
    }
    if schedule.must_end && !walk.board.game.is_over() {
        let error = Diagnostic::new(format!("the game has not ended after {} ticks", schedule.ticks))
            .breach(Breach::Stall)
            .help("end it with world:finish, or stop it early without a failure with --ticks".to_owned());
        return Err(walk.failure(error.into()).into());
    }
    Ok(())
}

/// Makes the checks that are due. The invariants are among them if `passed` is the tick at which they last held.
fn inspect(walk: &Walk<'_>, played: &mut Played, passed: Option<u64>) -> Result<(), Stop> {
    let (sim, tick, verifies) = (walk.sim(), walk.tick(), walk.table.schedule.plan.verify);
    let stop = |check: Check, passed, error| Stop {
        failure: walk.failure(error).into(),
        check: Some((check, passed)),
    };
    if let Some(passed) = passed {
        sim.check_invariants().map_err(|error| stop(Sim::check_invariants, passed, error))?;
    }
    let marked = played.marks.last().map_or(0, |&(tick, _)| tick);
    let hash = || sim.hash().map_err(|error| stop(|sim| sim.hash().map(drop), marked, error));
    if walk.is_done() {
        let hash = hash()?;
        sim.check_hidden_state().map_err(|error| stop(Sim::check_hidden_state, 0, error))?;
        played.marks.extend(verifies.then_some((tick, hash)));
        played.record.hash = Some(hex(hash));
        describe(sim, &mut played.record);
    } else if verifies && tick - marked > marked / MARK_GROWTH {
        played.marks.push((tick, hash()?));
    }
    Ok(())
}

fn describe(sim: &Sim, record: &mut GameRecord) {
    (record.tick, record.entities) = (sim.tick(), sim.entity_count());
    record.result = sim.result().ok().flatten();
}

/// Where to look for the start of something that was right at `passed` and wrong at `failed`. That may be earlier
/// still, as it could have been mended in between.
pub fn first_affordable_tick(passed: u64, failed: u64, entities: usize) -> u64 {
    passed.min(failed.saturating_sub(SEARCH_BUDGET / entities.max(1) as u64))
}

/// Plays again, up to the first of these ticks after which the check fails.
fn search<'a>(
    table: &'a Table,
    round: &'a Round,
    check: Check,
    ticks: Range<u64>,
) -> Option<(Walk<'a>, Failure)> {
    let mut walk = Walk::to(table, round, 0).ok()?;
    for tick in ticks {
        walk.advance(tick).ok()?;
        if let Err(error) = check(walk.sim()) {
            let failure = walk.failure(error);
            return Some((walk, failure));
        }
    }
    None
}
