//! The page's plots, as SVG. Legends are left to the page.

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::text::{figure, one_line};
use crate::smoke::Standing;
use crate::smoke::metrics::Series;

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
const GRID: RGBColor = RGBColor(230, 232, 236);
const INK: RGBColor = RGBColor(90, 96, 106);
const WIDTH: u32 = 520;
const HEIGHT: u32 = 260;
const BINS: u64 = 24;
const MOST_LABEL_LETTERS: usize = 24;

type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

fn colour(at: usize) -> RGBColor {
    PALETTE[at % PALETTE.len()]
}

pub fn css_colour(at: usize) -> String {
    let RGBColor(red, green, blue) = colour(at);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

fn plot(height: u32, draw: impl FnOnce(&Area<'_>) -> Drawn) -> io::Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    draw(&area).and_then(|()| area.present()).map_err(io::Error::other)?;
    drop(area);
    Ok(svg)
}

fn axes<'a, 'b>(
    area: &'a Area<'b>,
    x: Range<f64>,
    y: Range<f64>,
    [x_name, y_name]: [&str; 2],
) -> Drawn<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(area)
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(64)
        .build_cartesian_2d(x, y)?;
    let label = |number: &f64| if number.abs() >= 1e7 { format!("{number:.2e}") } else { figure(*number) };
    (chart.configure_mesh().x_labels(7).y_labels(6).max_light_lines(0).bold_line_style(GRID).axis_style(INK))
        .label_style(font())
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .x_desc(x_name)
        .y_desc(y_name)
        .draw()?;
    Ok(chart)
}

/// A range around the numbers that is never empty, however large they are.
fn span(numbers: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) =
        (numbers.clone().reduce(f64::min).unwrap_or(0.0), numbers.reduce(f64::max).unwrap_or(0.0));
    let size = low.abs().max(high.abs());
    let margin =
        if high - low > (size * 1e-6).max(1e-9) { (high - low) * 0.04 } else { (size * 0.05).max(1.0) };
    low - margin..high + margin
}

/// A bar with its interval for each row: a label, a standing and a colour.
pub fn win_rates(rows: &[(String, &Standing, usize)]) -> io::Result<String> {
    plot(70 + 28 * rows.len() as u32, |area| {
        let labels: Vec<String> = rows
            .iter()
            .map(|(label, ..)| one_line(label).chars().take(MOST_LABEL_LETTERS).collect())
            .collect();
        let room = 16 + 7 * labels.iter().map(|label| label.chars().count() as u32).max().unwrap_or(0);
        let mut chart = (ChartBuilder::on(area).margin(14).x_label_area_size(40).y_label_area_size(room))
            .build_cartesian_2d(0.0..100.0, rows.len() as f64..0.0)?;
        (chart
            .configure_mesh()
            .x_labels(6)
            .y_labels(0)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(INK))
        .label_style(font())
        .x_label_formatter(&|percent| format!("{percent}%"))
        .x_desc("games won")
        .draw()?;
        let beside = font().pos(Pos::new(HPos::Right, VPos::Center));
        for (at, ((_, Standing { wins, .. }, hue), label)) in rows.iter().zip(labels).enumerate() {
            let ([rate, low, high], y) =
                ([wins.rate, wins.low, wins.high].map(|share| share * 100.0), at as f64 + 0.5);
            chart.draw_series([Rectangle::new(
                [(0.0, y - 0.33), (rate, y + 0.33)],
                colour(*hue).mix(0.6).filled(),
            )])?;
            let whisker =
                [(low, y - 0.15), (low, y + 0.15), (low, y), (high, y), (high, y - 0.15), (high, y + 0.15)];
            chart.draw_series([PathElement::new(whisker, BLACK)])?;
            let (left, middle) = chart.backend_coord(&(0.0, y));
            area.draw(&Text::new(label, (left - 8, middle), &beside))?;
        }
        Ok(())
    })
}

/// A histogram with a colour for each list.
pub fn lengths(lists: &[Vec<u64>]) -> io::Result<String> {
    let all = || lists.iter().flatten().copied();
    let (shortest, longest) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
    let width = (longest - shortest) / BINS + 1;
    let count = |list: &Vec<u64>| {
        let mut bins = [0u32; BINS as usize];
        list.iter().for_each(|ticks| bins[((ticks - shortest) / width) as usize] += 1);
        bins
    };
    let bins: Vec<_> = lists.iter().map(count).collect();
    let tallest = bins.iter().flatten().copied().max().unwrap_or(0).max(4);
    let x = |bin: f64| shortest as f64 - 0.5 + bin * width as f64;
    plot(HEIGHT, |area| {
        let mut chart = axes(
            area,
            span([x(-3.0).max(-0.5), x(((longest - shortest) / width) as f64 + 4.0)].into_iter()),
            0.0..f64::from(tallest) * 1.05,
            ["ticks", "games"],
        )?;
        for (at, bins) in bins.iter().enumerate() {
            let edge = |bin: f64, side: usize| x(bin + 0.05 + 0.9 * (at + side) as f64 / lists.len() as f64);
            let filled = (0..).map(f64::from).zip(bins).filter(|(_, games)| **games > 0);
            chart.draw_series(filled.map(|(bin, &games)| {
                Rectangle::new(
                    [(edge(bin, 0), 0.0), (edge(bin, 1), games.into())],
                    colour(at).mix(0.8).filled(),
                )
            }))?;
        }
        Ok(())
    })
}

/// The mean of each series over time, in a band from its least to its greatest value.
pub fn metric(all: &[&Series]) -> io::Result<String> {
    let points: Vec<Vec<_>> = all
        .iter()
        .map(|series| series.points().map(|(tick, bucket)| (tick as f64, bucket)).collect())
        .collect();
    let every = points.iter().flatten();
    let x = span(every.clone().map(|(tick, _)| *tick).chain([0.0]));
    let y = span(every.flat_map(|(_, bucket)| [bucket.min, bucket.max]));
    plot(HEIGHT, |area| {
        let mut chart = axes(area, 0.0..x.end, y, ["tick", ""])?;
        for (at, points) in points.iter().enumerate() {
            let (lows, highs) =
                (points.iter().map(|(x, b)| (*x, b.min)), points.iter().rev().map(|(x, b)| (*x, b.max)));
            chart.draw_series([Polygon::new(lows.chain(highs).collect::<Vec<_>>(), colour(at).mix(0.12))])?;
            if let [(tick, only)] = points[..] {
                chart.draw_series([PathElement::new([(tick, only.min), (tick, only.max)], colour(at))])?;
            }
            let means = points.iter().map(|(tick, bucket)| (*tick, bucket.mean()));
            let dot = if points.len() < 20 { 3 } else { 0 };
            chart.draw_series(LineSeries::new(means, colour(at).filled().stroke_width(2)).point_size(dot))?;
        }
        Ok(())
    })
}
