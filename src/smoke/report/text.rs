//! The summary for a terminal, and the phrases that the page shares with it.

use std::fmt::{self, Write};
use std::path::Path;

use super::{Group, Report};
use crate::smoke::{Elo, Lengths, Rate, Standing, Summary};

const MOST_GROUPS: usize = 20;
const MOST_SEEDS: usize = 10;
const MOST_PARTS: usize = 30;

/// With each character escaped that a terminal would obey, or that XML forbids.
pub fn printable(text: &str) -> String {
    escape(text, |letter| matches!(letter, '\n' | '\t'))
}

pub fn one_line(text: &str) -> String {
    escape(text, |_| false)
}

fn escape(text: &str, is_kept: impl Fn(char) -> bool) -> String {
    let is_plain =
        |letter: char| is_kept(letter) || !(letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'));
    text.chars().fold(String::new(), |mut all, letter| {
        if is_plain(letter) {
            all.push(letter)
        } else {
            all.extend(letter.escape_default())
        }
        all
    })
}

/// Those that are not empty, with commas.
pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// With about four digits.
pub fn figure(number: f64) -> String {
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 12.0) as i32;
    ((number * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0).to_string()
}

fn games(count: usize) -> String {
    format!("{count} {}", if count == 1 { "game" } else { "games" })
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|share| share * 100.0);
        f.pad(&format!("{} = {rate:.1}% ({low:.1} to {high:.1})", self.count))
    }
}

impl Group<'_> {
    pub fn headline(&self) -> String {
        let mut seeds = joined(self.seeds.iter().take(MOST_SEEDS).map(u64::to_string));
        if self.seeds.len() > MOST_SEEDS {
            seeds += &format!(" and {} more", self.seeds.len() - MOST_SEEDS);
        }
        let others = if self.seeds.len() > 1 { format!("; seeds {seeds}") } else { String::new() };
        format!(
            "{:?} in {}, first with {} at tick {}{others}",
            self.kind,
            games(self.count),
            self.game,
            self.tick
        )
    }
}

impl Summary {
    /// One engine against itself says nothing that the seats do not.
    pub(super) fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.engines.iter().filter(|_| self.engines.len() > 1).chain(&self.seats)
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let elo = self.elo.map(|Elo { difference, margin }| {
            let verdict = match (difference, margin) {
                (Some(difference), Some(margin)) => format!("{difference:.1} ± {margin:.1}"),
                (Some(difference), None) => format!("{difference:.1}, from too few games for an interval"),
                (None, _) => "no estimate, as one of them won every game".into(),
            };
            format!("Elo of {} against {}: {verdict}", self.engines[0].name, self.engines[1].name)
        });
        let unfinished = (self.unfinished > 0 && !self.engines.is_empty())
            .then(|| format!("Unfinished: {}", games(self.unfinished)));
        let length = self.length.map(|Lengths { min, median, mean, max }| match min == max {
            true => format!("Length: {min} ticks"),
            false => format!("Length: {min} to {max} ticks, median {median}, mean {}", figure(mean)),
        });
        let speed = self.ticks_per_second.zip(self.times_real_time).map(|(speed, multiple)| {
            format!(
                "Speed: {} ticks a second on one worker, {} times real time",
                figure(speed),
                figure(multiple)
            )
        });
        [elo, unfinished, length, speed].into_iter().flatten().collect()
    }
}

impl Report<'_> {
    pub(super) fn headline(&self) -> String {
        let (played, failed) =
            (&self.results.games, self.summaries.iter().map(|summary| summary.failed).sum());
        let seeds = played
            .first()
            .zip(played.last())
            .map(|(first, last)| format!("seeds {}..{}", first.seed, last.seed));
        let verdict = match failed {
            _ if played.is_empty() => String::new(),
            0 if self.schedule.plan.verify => "all passed and verified".into(),
            0 => "all passed".into(),
            _ => format!("{failed} failed"),
        };
        let rest = (self.not_played > 0).then(|| format!("stopped with {} not played", self.not_played));
        let parts = [
            games(played.len()),
            seeds.unwrap_or_default(),
            self.schedule.players.join(" v "),
            verdict,
            rest.unwrap_or_default(),
        ];
        format!("{}: {}", self.schedule.name, joined(parts))
    }

    /// `folder` is where the evidence lies.
    pub fn text(&self, folder: Option<&Path>) -> String {
        let mut text = String::new();
        self.write_text(&mut text, folder).expect("a string takes all");
        printable(&text)
    }

    fn write_text(&self, out: &mut String, folder: Option<&Path>) -> fmt::Result {
        for summary in self.summaries.iter().filter(|summary| summary.games > 0) {
            write_summary(out, summary)?;
        }
        if !self.never_ran.is_empty() && !self.results.games.is_empty() {
            writeln!(out, "Never ran:")?;
            for part in self.never_ran.iter().take(MOST_PARTS) {
                writeln!(out, "  {}", one_line(&format!("{}, {}", part.label, part.place)))?;
            }
            write_rest(out, self.never_ran.len(), MOST_PARTS)?;
            writeln!(out)?;
        }
        if let Some(lines) = self.lines {
            writeln!(out, "Lines that ran: {} of {}\n", lines.ran, lines.all)?;
        }
        for group in self.failures.iter().take(MOST_GROUPS) {
            writeln!(
                out,
                "{}\n{}\nTo reproduce it:\n  {}",
                one_line(&group.headline()),
                group.details,
                one_line(&group.command)
            )?;
            if let Some(case) = folder
                .zip(group.files.first())
                .and_then(|(folder, file)| Some(folder.join(Path::new(file).parent()?)))
            {
                writeln!(out, "Evidence: {}", case.display())?;
            }
            writeln!(out)?;
        }
        write_rest(out, self.failures.len(), MOST_GROUPS)?;
        write!(out, "{}", one_line(&self.headline()))
    }
}

fn write_rest(out: &mut String, count: usize, shown: usize) -> fmt::Result {
    if count > shown {
        writeln!(out, "  and {} more, which --out and --json list", count - shown)
    } else {
        Ok(())
    }
}

fn write_summary(out: &mut String, summary: &Summary) -> fmt::Result {
    if !summary.sweep.is_empty() {
        writeln!(out, "{}: {}, {} failed", one_line(&summary.sweep), games(summary.games), summary.failed)?;
    }
    if let Some(width) = summary.standings().map(|standing| one_line(&standing.name).chars().count()).max() {
        writeln!(out, "{:width$}  {:>28}  {:>28}  {:>28}", "", "wins (95% interval)", "draws", "losses")?;
        for Standing { name, wins, draws, losses } in summary.standings() {
            writeln!(out, "{:width$}  {wins:>28}  {draws:>28}  {losses:>28}", one_line(name))?;
        }
    }
    summary.sentences().iter().try_for_each(|sentence| writeln!(out, "{}", one_line(sentence)))?;
    writeln!(out)
}
