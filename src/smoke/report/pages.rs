//! Fills in the templates of the HTML page and of the JUnit file.

use std::collections::HashMap;
use std::io::{self, Write};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context, escape_formatter};

use super::text::{figure, joined, printable};
use super::{Figure, Report, plots};

/// Every value is escaped, unless it is marked as safe.
fn render(name: &str, template: &str, values: Value, out: &mut dyn Write) -> io::Result<()> {
    let mut environment = Environment::new();
    let syntax =
        SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.map_err(io::Error::other)?);
    environment.add_filter("figure", figure);
    environment.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => escape_formatter(out, state, &printable(text).into()),
        None => escape_formatter(out, state, value),
    });
    out.write_all(environment.render_named_str(name, template, values).map_err(io::Error::other)?.as_bytes())
}

fn legend(labels: impl Iterator<Item = String>) -> Value {
    let entries = labels.enumerate().filter(|(_, label)| !label.is_empty());
    entries.map(|(at, label)| context! { label, colour => plots::css_colour(at) }).collect()
}

impl Report<'_> {
    pub(super) fn write_junit(&self, out: &mut dyn Write) -> io::Result<()> {
        let (schedule, games) = (self.schedule, &self.results.games);
        let groups: HashMap<_, _> =
            self.failures.iter().map(|group| (group.group, Value::from(Serde(group)))).collect();
        let cases = games.iter().map(|record| {
            let group = record.group.as_deref().and_then(|group| groups.get(group));
            let (name, seconds) =
                (schedule.game_name(schedule.number(record)), format!("{:.6}", record.seconds));
            context! { name, seconds, failure => record.failure.as_deref(), group }
        });
        let values = context! {
            name => &schedule.name,
            cases => cases.collect::<Value>(),
            failed => games.iter().filter(|record| record.failure.is_some()).count(),
            seconds => format!("{:.6}", games.iter().fold(0.0, |sum, record| sum + record.seconds)),
        };
        render("junit.xml", include_str!("junit.xml"), values, out)
    }

    pub(super) fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        let summaries = self.summaries.iter().map(|summary| {
            let rows = summary.standings().map(|row| {
                context! { name => &row.name, cells => [row.wins, row.draws, row.losses].map(|rate| rate.to_string()) }
            });
            context! { rows => rows.collect::<Value>(), sentences => summary.sentences(), ..Value::from(Serde(summary)) }
        });
        let failures = self
            .failures
            .iter()
            .map(|group| context! { headline => group.headline(), ..Value::from(Serde(group)) });
        let metrics = self.metrics.chunk_by(|a, b| a.name == b.name).map(|figures| {
            let svg = plots::metric(&figures.iter().map(|figure| figure.series).collect::<Vec<_>>())?;
            let legend = legend(figures.iter().map(|Figure { of, .. }| of.clone()));
            Ok(context! { title => figures[0].name, svg => Value::from_safe_string(svg), legend, figures => Serde(figures) })
        });
        let values = context! {
            style => Value::from_safe_string(include_str!("report.css").into()),
            schedule => Serde(self.schedule),
            headline => self.headline(),
            summaries => summaries.collect::<Value>(),
            failures => failures.collect::<Value>(),
            plots => self.result_plots()?,
            metrics => metrics.collect::<io::Result<Value>>()?,
            has_more_metrics => self.results.raw.metrics.is_cut,
            never_ran => Serde(&self.never_ran),
            lines => Serde(&self.lines),
        };
        render("report.html", include_str!("report.html"), values, out)
    }

    fn result_plots(&self) -> io::Result<Vec<Value>> {
        let rows = self.summaries.iter().enumerate().flat_map(|(at, summary)| {
            summary.standings().map(move |row| (joined([row.name.clone(), summary.sweep.clone()]), row, at))
        });
        let rows: Vec<_> = rows.collect();
        let lengths: Vec<_> =
            (0..self.summaries.len()).map(|variant| self.results.lengths(variant)).collect();
        let legend = legend(self.summaries.iter().map(|summary| summary.sweep.clone()));
        let plots = [
            ("Win rates, with 95% intervals", (!rows.is_empty()).then(|| plots::win_rates(&rows))),
            ("Game lengths", lengths.iter().any(|list| !list.is_empty()).then(|| plots::lengths(&lengths))),
        ];
        let drawn = plots.into_iter().filter_map(|(title, svg)| Some((title, svg?)));
        drawn
            .map(|(title, svg)| {
                Ok(context! { title, svg => Value::from_safe_string(svg?), legend => legend.clone() })
            })
            .collect()
    }
}
