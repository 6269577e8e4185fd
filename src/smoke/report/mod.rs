//! Results as people and programs read them: a summary, JSON, JUnit XML, an HTML page and lcov.

mod command;
mod folder;
mod pages;
mod plots;
mod text;

use std::collections::HashMap;
use std::io::{self, Write};

pub use folder::Folder;
use serde::Serialize;

use super::coverage::Lines;
use super::metrics::Series;
use super::results::Raw;
use super::{GameRecord, Kind, Part, Results, Schedule, Summary};

/// Its fields are the keys of the JSON.
#[derive(Serialize)]
pub struct Report<'a> {
    schedule: &'a Schedule,
    /// Of the games that this run was to play.
    not_played: u64,
    summaries: Vec<Summary>,
    failures: Vec<Group<'a>>,
    never_ran: Vec<&'a Part>,
    lines: Option<LineTotals>,
    metrics: Vec<Figure<'a>>,
    #[serde(skip)]
    results: &'a Results,
}

/// Failures that are alike, as the first of them went.
#[derive(Serialize)]
struct Group<'a> {
    group: &'a str,
    kind: Kind,
    count: usize,
    /// Each once.
    seeds: Vec<u64>,
    /// As in `seed 17`.
    game: String,
    tick: u64,
    message: &'a str,
    details: &'a str,
    command: String,
    /// Paths inside the folder of the run.
    files: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
struct LineTotals {
    ran: usize,
    all: usize,
}

/// One series of a metric, over all ticks.
#[derive(Serialize)]
struct Figure<'a> {
    name: &'a str,
    /// The value of the sweep, and the seat or the engine.
    of: String,
    samples: u64,
    min: f64,
    mean: f64,
    max: f64,
    #[serde(skip)]
    series: &'a Series,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report<'a>,
    games: &'a [GameRecord],
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<&'a Raw>,
}

impl<'a> Report<'a> {
    /// `planned` games were to be played. `program` is what starts Tidemill in a shell. Evidence is looked for in
    /// `folder`.
    pub fn new(results: &'a Results, planned: u64, program: &str, folder: Option<&Folder>) -> Self {
        let schedule = &results.schedule;
        let mut seeds = HashMap::<_, Vec<_>>::new();
        for (record, group) in
            results.games.iter().filter_map(|record| Some((record, record.group.as_ref()?)))
        {
            seeds.entry(group).or_default().push(record.seed);
        }
        let groups = results.failures().into_iter().map(|failure| {
            let mut seeds = seeds.remove(&failure.group).unwrap_or_default();
            let count = seeds.len();
            seeds.dedup();
            Group {
                group: &failure.group,
                kind: failure.kind,
                count,
                seeds,
                game: schedule.game_name(failure.game),
                tick: failure.tick,
                message: &failure.message,
                details: &failure.details,
                command: command::reproduce(program, schedule, failure),
                files: folder.map_or(Vec::new(), |folder| folder.evidence(schedule, failure)),
            }
        });
        let lines = lines(results);
        let counts = || lines.0.values().flat_map(|counts| counts.values());
        let totals = LineTotals { ran: counts().filter(|&&count| count > 0).count(), all: counts().count() };
        Self {
            schedule,
            not_played: planned.saturating_sub(results.games.len() as u64),
            summaries: results.summaries(),
            failures: groups.collect(),
            never_ran: results.never_ran(),
            lines: schedule.plan.line_coverage.then_some(totals),
            metrics: results
                .raw
                .metrics
                .series
                .iter()
                .filter_map(|series| Figure::new(schedule, series))
                .collect(),
            results,
        }
    }

    /// One line, without its end.
    pub fn json(&self) -> String {
        serde_json::to_string(&Document { report: self, games: &self.results.games, raw: None })
            .expect("all keys are text")
    }

    fn write_results(&self, out: &mut dyn Write) -> io::Result<()> {
        let document = Document { report: self, games: &self.results.games, raw: Some(&self.results.raw) };
        serde_json::to_writer(&mut *out, &document)?;
        writeln!(out)
    }

    fn write_lcov(&self, out: &mut dyn Write) -> io::Result<()> {
        for (file, counts) in &lines(self.results).0 {
            writeln!(
                out,
                "SF:{}",
                text::one_line(self.results.raw.inventory.paths.get(file).unwrap_or(file))
            )?;
            counts.iter().try_for_each(|(line, count)| writeln!(out, "DA:{line},{count}"))?;
            let ran = counts.values().filter(|&&count| count > 0).count();
            writeln!(out, "LF:{}\nLH:{ran}\nend_of_record", counts.len())?;
        }
        Ok(())
    }
}

/// Loading counts once, however many workers there were.
fn lines(results: &Results) -> Lines {
    let mut lines = results.raw.inventory.lines.clone();
    lines.absorb(results.raw.coverage.lines.clone());
    lines
}

impl<'a> Figure<'a> {
    fn new(schedule: &Schedule, series: &'a Series) -> Option<Self> {
        let owner = series.owner.checked_sub(1).map(|at| {
            let engine = schedule.players.get(at as usize).filter(|_| schedule.is_mixed());
            engine.cloned().unwrap_or_else(|| format!("seat {}", series.owner))
        });
        let total = series.total()?;
        let of = text::joined([schedule.variant_name(series.variant), owner.unwrap_or_default()]);
        Some(Self {
            name: &series.name,
            of,
            samples: total.count,
            min: total.min,
            mean: total.mean(),
            max: total.max,
            series,
        })
    }
}
