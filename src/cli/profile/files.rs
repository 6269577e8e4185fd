//! A profile as a flame graph and as a trace.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use inferno::flamegraph;
use serde::{Serialize, Serializer};
use tidemill::profile::{Profile, Span};

use super::tables::{code, kind_name, line};

fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> anyhow::Result<()> {
    let written = File::create(path)
        .map(BufWriter::new)
        .and_then(|mut file| fill(&mut file).and_then(|()| file.flush()));
    written.with_context(|| format!("cannot write `{}`", path.display()))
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
    let mut options = flamegraph::Options::default();
    (options.title, options.count_name) = ("Where ticks spend their time".into(), unit.into());
    (options.deterministic, options.text_truncate_direction) =
        (true, flamegraph::TextTruncateDirection::Right);
    write(path, |file| flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), file))
}

/// A complete event of Chrome's trace format, whose times are microseconds.
#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    cat: &'a str,
    ph: char,
    ts: f64,
    dur: f64,
    pid: u8,
    tid: u8,
    args: Args,
}

#[derive(Serialize)]
struct Args {
    tick: u64,
}

pub fn write_trace(profile: &Profile, path: &Path) -> anyhow::Result<()> {
    let mut spans: Vec<&Span> = profile.spans.iter().collect();
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.duration)));
    let event = |span: &Span| {
        let task = span.task.map_or(&profile.ticks, |task| &profile.tasks[task]);
        let [ts, dur] = [span.start, span.duration].map(|time| time.as_nanos() as f64 / 1e3);
        let args = Args { tick: span.tick };
        Event { name: &task.name, cat: kind_name(task.kind), ph: 'X', ts, dur, pid: 1, tid: 1, args }
    };
    write(path, |file| Ok(serde_json::Serializer::new(file).collect_seq(spans.into_iter().map(event))?))
}
