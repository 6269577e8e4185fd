//! A profile as text and as JSON.

use indicatif::HumanBytes;
use serde_json::{Value, json};
use tidemill::content::Place;
use tidemill::profile::{Obstacle, Profile, TaskKind, TaskTime};

use crate::cli::console::counted;

const LONGEST_CODE: usize = 70;
/// With fewer, the shares of lines are mostly chance.
const ENOUGH_SAMPLES: u64 = 200;

pub fn kind_name(kind: TaskKind) -> &'static str {
    match kind {
        TaskKind::Tick => "tick",
        TaskKind::System => "system",
        TaskKind::Handler => "handler",
        TaskKind::Engine => "engine",
    }
}

pub fn line(place: &Place) -> String {
    format!("{}:{}", place.file.path, place.position().0)
}

pub fn code(place: &Place) -> String {
    place.file.text[place.span.clone()].replace(char::is_control, " ").chars().take(LONGEST_CODE).collect()
}

fn share(part: f64, whole: f64) -> String {
    format!("{:.1}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}

fn task_row(task: &TaskTime, ticks: &TaskTime) -> String {
    let share = share(task.total.as_secs_f64(), ticks.total.as_secs_f64());
    let per_entity = task.nanos_per_entity().map_or("-".into(), |nanos| format!("{nanos:.1}ns"));
    let garbage = HumanBytes(task.garbage / task.calls.max(1)).to_string();
    let (calls, mean, p99, label) =
        (task.calls, task.mean(), task.p99, task.label.replace(char::is_control, " "));
    let place = task.place.as_ref().map_or(String::new(), |place| format!("  {}", line(place)));
    format!("{share:>7} {calls:>10} {mean:>9.1?} {p99:>9.1?} {per_entity:>11} {garbage:>11}  {label}{place}")
}

fn obstacle_rows(Obstacle { place, advice, .. }: &Obstacle) -> String {
    format!("  {}  {}\n    {advice}", line(place), code(place))
}

/// The first `top` of `rows`, and a line for the rest.
fn shortened(mut rows: Vec<String>, top: usize) -> Vec<String> {
    let hidden = rows.len().saturating_sub(top);
    rows.truncate(top);
    rows.extend((hidden > 0).then(|| format!("{:>7} and {hidden} more; --top shows them", "")));
    rows
}

pub fn text(profile: &Profile, top: usize) -> String {
    let heading = format!(
        "{:>7} {:>10} {:>9} {:>9} {:>11} {:>11}",
        "share", "calls", "mean", "99th", "per entity", "garbage"
    );
    let mut rows = vec![heading, task_row(&profile.ticks, &profile.ticks)];
    rows.extend(shortened(profile.tasks.iter().map(|task| task_row(task, &profile.ticks)).collect(), top));

    let samples = profile.samples();
    let hint = if samples < ENOUGH_SAMPLES { "; run more --ticks for a clearer picture" } else { "" };
    rows.push(format!("\nHottest lines, of {}{hint}", counted(samples as usize, "sample", "samples")));
    let line_row = |(place, count)| {
        format!("{:>7}  {}  {}", share(count as f64, samples as f64), line(place), code(place))
    };
    rows.extend(shortened(profile.lines().into_iter().map(line_row).collect(), top));

    rows.push(match profile.obstacles.len() {
        0 => "\nThe JIT did not give up anywhere".into(),
        count => format!("\nThe JIT gave up at {}", counted(count, "line", "lines")),
    });
    rows.extend(profile.obstacles.iter().map(obstacle_rows));
    rows.join("\n") + "\n"
}

fn task_json(task: &TaskTime) -> Value {
    json!({
        "kind": kind_name(task.kind), "name": task.name, "place": task.place.as_ref().map(line), "calls": task.calls,
        "seconds": task.total.as_secs_f64(), "mean_ns": task.mean().as_nanos() as u64, "p99_ns": task.p99.as_nanos() as u64,
        "ns_per_entity": task.nanos_per_entity(), "garbage_bytes": task.garbage,
    })
}

pub fn json(profile: &Profile) -> Value {
    let lines = profile
        .lines()
        .into_iter()
        .map(|(place, samples)| json!({ "place": line(place), "samples": samples }));
    let obstacle =
        |it: &Obstacle| json!({ "place": line(&it.place), "reason": it.reason, "advice": it.advice });
    json!({
        "ticks": task_json(&profile.ticks),
        "tasks": profile.tasks.iter().map(task_json).collect::<Value>(),
        "samples": profile.samples(),
        "lines": lines.collect::<Value>(),
        "obstacles": profile.obstacles.iter().map(obstacle).collect::<Value>(),
    })
}
