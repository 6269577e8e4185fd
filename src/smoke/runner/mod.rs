//! Hands games to worker processes, and collects what they find.

mod process;
mod verify;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process::{Silence, Worker};

use super::protocol::{Batch, Played, Request};
use super::{Failure, Kind, Results, Schedule, Shard};
use crate::content::{Diagnostic, Diagnostics};

/// Quick games go in batches of about this length, so that talking about them costs little.
const BATCH_TIME: Duration = Duration::from_millis(100);
const MOST_BATCH_GAMES: u64 = 1_024;
const PAUSE: Duration = Duration::from_millis(50);

pub struct Runner<'a> {
    /// Makes the command for a process that calls [`serve`](super::serve).
    pub worker: &'a (dyn Fn() -> Command + Sync),
    /// How many workers play at a time.
    pub jobs: NonZeroUsize,
    /// Gets the lines of `print`, if there is only one game.
    pub print: &'a (dyn Fn(&str) + Sync),
}

/// Where the workers' time went, summed over all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    /// In setups and ticks.
    pub games: Duration,
    /// On invariants, hashes, the search for hidden state, and verifying.
    pub checks: Duration,
}

/// Two workers that take turns: one plays, and the other plays again.
struct Lane<'a> {
    schedule: &'a Schedule,
    player: Worker<'a>,
    checker: Worker<'a>,
}

impl Runner<'_> {
    /// Plays the shard's games into `results`, which keep what was played even after an error. `watch` is told
    /// now and then how many are done, and returns whether to go on.
    pub fn play(
        &self,
        results: &mut Results,
        shard: Shard,
        mut watch: impl FnMut(u64) -> bool,
    ) -> Result<Spent, Diagnostics> {
        let (schedule, games) = (results.schedule.clone(), results.schedule.games(shard));
        let (next, done) = (AtomicU64::new(games.start), AtomicU64::new(0));
        let (shared, lanes) = (Mutex::new((&mut *results, Spent::default())), self.jobs.get() as u64);
        let keep = |batch: Batch| {
            let (results, spent) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            done.fetch_add(batch.games.len() as u64, Relaxed);
            results.raw.metrics.absorb(&batch.metrics);
            results.raw.coverage.absorb(batch.coverage);
            for Played { record, failure, setup_time, check_time, .. } in batch.games {
                spent.games += setup_time + Duration::from_secs_f64(record.seconds);
                spent.checks += check_time;
                results.add(record, failure);
            }
        };
        let work = |lane: &mut Lane<'_>| {
            let mut size = 1;
            loop {
                let (first, started) = (next.fetch_add(size, Relaxed), Instant::now());
                if first >= games.end {
                    return Ok(());
                }
                lane.play(first..games.end.min(first + size), &keep)?;
                // Batches shrink towards the end, so that the workers finish together.
                let share = games.end.saturating_sub(next.load(Relaxed)) / lanes.saturating_mul(2);
                size = if started.elapsed() < BATCH_TIME { size * 2 } else { size / 2 };
                size = size.min(share).clamp(1, MOST_BATCH_GAMES);
            }
        };
        let outcome = self.in_lanes(&schedule, games.end - games.start, work, || watch(done.load(Relaxed)));
        let (_, spent) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort();
        outcome.map(|()| spent)
    }

    /// Plays each failure again, and writes its replay, save and journal into its folder.
    pub fn gather_evidence(
        &self,
        schedule: &Schedule,
        cases: &[(&Failure, PathBuf)],
    ) -> Result<(), Diagnostics> {
        let (next, problems) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = |lane: &mut Lane<'_>| {
            while let Some((failure, folder)) = cases.get(next.fetch_add(1, Relaxed)) {
                if let Some(why) = lane.record(failure, folder.clone())? {
                    let problem =
                        Diagnostic::new(format!("the evidence in `{}` is not whole", folder.display()));
                    problems.lock().unwrap_or_else(PoisonError::into_inner).push(problem.note(why));
                }
            }
            Ok(())
        };
        let fatal = self.in_lanes(schedule, cases.len() as u64, work, || true).err().unwrap_or_default();
        let problems = problems.into_inner().unwrap_or_else(PoisonError::into_inner);
        Diagnostics::from_iter(problems.into_iter().chain(fatal.0)).or_ok(())
    }

    /// Runs `work` once for each job, but no more often than there are tasks.
    fn in_lanes(
        &self,
        schedule: &Schedule,
        tasks: u64,
        work: impl Fn(&mut Lane<'_>) -> Result<(), Silence> + Sync,
        mut goes_on: impl FnMut() -> bool,
    ) -> Result<(), Diagnostics> {
        let (stop, (report, reports)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        thread::scope(|scope| {
            let mut error = None;
            for _ in 0..tasks.min(self.jobs.get() as u64) {
                let (report, work, stop) = (report.clone(), &work, &stop);
                let worker = move || Worker::new(self, schedule, stop);
                let lane =
                    move || report.send(work(&mut Lane { schedule, player: worker(), checker: worker() }));
                if let Err(why) = thread::Builder::new().spawn_scoped(scope, lane) {
                    error = Some(Diagnostic::new(format!("cannot start a worker: {why}")).into());
                    break;
                }
            }
            drop(report);
            loop {
                stop.fetch_or(error.is_some() || !goes_on(), Relaxed);
                match reports.recv_timeout(PAUSE) {
                    Ok(Err(Silence::Unfit(unfit))) => error = Some(unfit),
                    Err(RecvTimeoutError::Disconnected) => return error.map_or(Ok(()), Err),
                    _ => {}
                }
            }
        })
    }
}

impl Lane<'_> {
    /// A crash loses the batch. It costs the game that it happened in, and the others are played again.
    fn play(&mut self, games: Range<u64>, keep: &impl Fn(Batch)) -> Result<(), Silence> {
        let mut pending = vec![games];
        while let Some(games) = pending.pop() {
            match unless_crashed(self.player.ask::<Batch>(games.start, &Request::Play(games.clone())))? {
                Ok(mut batch) => {
                    let due = games.zip(&mut batch.games).filter(|_| self.schedule.plan.verify);
                    for (game, played) in due.filter(|(_, played)| played.failure.is_none()) {
                        let started = Instant::now();
                        played.failure = unless_crashed(self.verify(game, played))?
                            .unwrap_or_else(|crash| Some(Failure { game, ..crash }));
                        played.check_time += started.elapsed();
                    }
                    keep(batch);
                }
                Err(crash) => {
                    // A last sign of life may have come from the batch before.
                    let game = crash.game.clamp(games.start, games.end - 1);
                    let (record, failure) =
                        (self.schedule.blank_record(game), Some(Failure { game, ..crash }));
                    let lost = Played { record, failure, ..Played::default() };
                    keep(Batch { games: vec![lost], ..Batch::default() });
                    let others = [game + 1..games.end, games.start..game];
                    pending.extend(others.into_iter().filter(|rest| !rest.is_empty()));
                }
            }
        }
        Ok(())
    }

    /// Returns what went wrong, if anything.
    fn record(&mut self, failure: &Failure, folder: PathBuf) -> Result<Option<String>, Silence> {
        let (mut failure, game) = (failure.clone(), failure.game);
        let is_crash = failure.kind == Kind::Crash;
        // The tick of a crash is only the last that was heard of, unless it happens again.
        if is_crash && let Err(again) = unless_crashed(self.player.ask::<bool>(game, &Request::Follow(game)))?
        {
            failure.tick = again.tick;
        }
        let recorded = unless_crashed(self.player.ask(game, &Request::Record(failure, folder)))?;
        Ok(recorded.unwrap_or_else(|crash| (!is_crash).then_some(crash.message)))
    }
}

/// Parts a crash, which a run goes on after, from what ends it.
fn unless_crashed<T>(outcome: Result<T, Silence>) -> Result<Result<T, Failure>, Silence> {
    match outcome {
        Err(Silence::Crash(crash)) => Ok(Err(*crash)),
        other => other.map(Ok),
    }
}
