//! A profile as a flame graph and as a trace.

use std::path::Path;

use anyhow::Context;
use inferno::flamegraph;
use serde_json::json;
use tidemill::profile::{Profile, Span};

use super::tables::{code, kind_name, line};

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Each stack as its frames from the root, and its weight.
fn folded(profile: &Profile) -> (Vec<(Vec<String>, u64)>, &'static str) {
    if profile.samples() == 0 {
        let tasks = profile.tasks.iter().map(|task| (vec![task.label.clone()], task.total.as_nanos() as u64));
        return (tasks.chain([(Vec::new(), 1)]).collect(), "ns");
    }
    let stacks = profile.stacks.iter().map(|stack| {
        let frames =
            stack.frames.iter().map(|frame| format!("{} ({})", code(&frame.line), line(&frame.line)));
        (stack.task.iter().cloned().chain(frames).collect(), stack.samples)
    });
    (stacks.collect(), "samples")
}

pub fn write_flame_graph(profile: &Profile, path: &Path) -> anyhow::Result<()> {
    let (stacks, unit) = folded(profile);
    let fold = |(frames, weight): (Vec<String>, u64)| {
        let frames =
            frames.iter().map(|frame| format!(";{}", frame.replace(';', ",").replace(char::is_control, " ")));
        format!("ticks{} {weight}", frames.collect::<String>())
    };
    let lines: Vec<_> = stacks.into_iter().map(fold).collect();
    let (mut options, mut svg) = (flamegraph::Options::default(), Vec::new());
    (options.title, options.count_name) = ("Where ticks spend their time".into(), unit.into());
    (options.deterministic, options.text_truncate_direction) =
        (true, flamegraph::TextTruncateDirection::Right);
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
    write(path, &svg)
}

/// In Chrome's trace event format, whose times are microseconds.
pub fn write_trace(profile: &Profile, path: &Path) -> anyhow::Result<()> {
    let mut spans: Vec<&Span> = profile.spans.iter().collect();
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.duration)));
    let event = |span: &Span| {
        let task = span.task.map_or(&profile.ticks, |task| &profile.tasks[task]);
        let [start, duration] = [span.start, span.duration].map(|time| time.as_nanos() as f64 / 1e3);
        let (name, kind) = (&task.name, kind_name(task.kind));
        json!({ "name": name, "cat": kind, "ph": "X", "ts": start, "dur": duration, "pid": 1, "tid": 1, "args": { "tick": span.tick } })
            .to_string()
    };
    let events: Vec<_> = spans.into_iter().map(event).collect();
    write(path, format!("[{}]\n", events.join(",\n")).as_bytes())
}
