//! Turns the runtime's accounts of errors into diagnostics.

use std::sync::Arc;

use mlua::Lua;
use rustc_hash::FxHashMap;

use super::Limits;
use super::convert::Reader;
use super::watchdog::Halt;
use crate::content::{Breach, Diagnostic, Place, SourceFile};
use crate::schema::{Mismatch, Value};

/// Parts a message from its help, in the text that a script sees.
const HELP: &str = "\nhelp: ";
const MISSING_GLOBALS: [&str; 14] = [
    "io",
    "os",
    "ffi",
    "debug",
    "jit",
    "package",
    "load",
    "loadstring",
    "loadfile",
    "dofile",
    "collectgarbage",
    "getfenv",
    "setfenv",
    "newproxy",
];

/// A mismatch as a script's error.
pub fn mismatch_text(root: &str, mismatch: &Mismatch) -> String {
    mismatch.at(root) + &mismatch.help.as_ref().map_or(String::new(), |help| format!("{HELP}{help}"))
}

pub fn mismatch_diagnostic(root: &str, mismatch: &Mismatch) -> Diagnostic {
    Diagnostic::new(mismatch.at(root)).help(mismatch.help.clone())
}

/// The text of a string, whatever its bytes.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into()),
        _ => value.as_text().map(String::from),
    }
}

/// A failed call, as `recover` in `runtime/main.lua` describes it.
#[derive(Debug, Default)]
pub struct Report {
    pub message: String,
    pub details: Value,
    pub halt: Option<Halt>,
}

impl Report {
    pub fn read(lua: &Lua, report: &mlua::Value) -> Self {
        let details = Reader::new(usize::MAX, None).read(lua, report).unwrap_or_default();
        Self { message: text_of(details.field("message")).unwrap_or_default(), details, halt: None }
    }

    pub fn is_out_of_memory(&self) -> bool {
        // The runtime's message handler fails only when there is no room to call it.
        let is_worded_so = ["not enough memory", "error in error handling"].contains(&&*self.message)
            || self.message.starts_with("memory error: ");
        is_worded_so && !self.says("is_from_script")
    }

    /// The error only follows from one that was reported before.
    pub fn is_duplicate(&self) -> bool {
        self.says("is_duplicate")
    }

    fn says(&self, flag: &str) -> bool {
        *self.details.field(flag) == Value::Bool(true)
    }

    fn breach(&self, task: String) -> Option<Breach> {
        match self.halt {
            Some(_) => Some(Breach::Limit { task }),
            None => self.says("is_broken_invariant").then_some(Breach::Invariant { task }),
        }
    }
}

impl From<mlua::Error> for Report {
    fn from(error: mlua::Error) -> Self {
        let halt = matches!(error, mlua::Error::MemoryError(_)).then_some(Halt::Memory);
        Self { message: error.to_string(), details: Value::Nil, halt }
    }
}

/// The scripts' files, by the names that the VM knows them under.
#[derive(Default)]
pub struct Sources(FxHashMap<String, Arc<SourceFile>>);

impl Sources {
    pub fn add(&mut self, file: &Arc<SourceFile>) {
        self.0.insert(file.name.clone(), file.clone());
    }

    /// The line that a `kernel.Site` names.
    pub fn line(&self, site: &Value) -> Option<Place> {
        let file = self.0.get(site.field("source").as_text()?)?;
        Some(Place::of_line(file, site.field("line").as_number()? as usize))
    }

    /// The first use of `word` from the site's line on, or else that line.
    pub fn word(&self, site: &Value, word: &str) -> Option<Place> {
        let line = self.line(site)?;
        let found = words(&line.file.text, word).find(|&start| start >= line.span.start);
        Some(found.map_or(line.clone(), |start| Place { span: start..start + word.len(), ..line }))
    }

    /// Where the local `name` that a function at the site uses is declared, or else the site's line.
    pub fn local(&self, site: &Value, name: &str) -> Option<Place> {
        let line = self.line(site)?;
        let text = &line.file.text;
        let is_declared_at = |&start: &usize| {
            let lead = text[..start].rsplit('\n').next().unwrap_or_default().trim_start();
            start < line.span.end && lead.starts_with("local ") && !lead.contains('=')
        };
        let found = words(text, name).filter(is_declared_at).last();
        Some(found.map_or(line.clone(), |start| Place { span: start..start + name.len(), ..line.clone() }))
    }

    /// One of the runtime's `errors.problems`.
    pub fn problem(&self, problem: &Value) -> Diagnostic {
        let text = |name| text_of(problem.field(name));
        let word = text("word").unwrap_or_default();
        let diagnostic = Diagnostic::new(text("message").unwrap_or_default())
            .at(self.word(problem.field("site"), &word))
            .help(text("help"));
        match self.word(problem.field("first"), &word) {
            Some(first) => diagnostic.also(first, "first declared here"),
            None => diagnostic,
        }
    }

    /// `tick` is none while loading.
    pub fn failure(&self, report: &Report, limits: &Limits, tick: Option<u64>) -> Diagnostic {
        let details = &report.details;
        let frames = details.field("frames").items();
        let (place, message) = self.split_place(&report.message);
        let place = place.or_else(|| self.line(frames.first()?)).or_else(|| self.line(details.field("site")));
        let (message, help) = explain(message, report.halt, limits);

        let mut labels: Vec<String> =
            ["task", "step"].iter().filter_map(|key| text_of(details.field(key))).collect();
        labels.dedup();
        let mut diagnostic =
            Diagnostic::new(message).at(place).help(help).breach(report.breach(labels.join(", ")));
        let mut context: Vec<String> = labels.iter().map(|label| format!("in {label}")).collect();
        context.extend(details.field("entity").as_number().map(|entity| format!("entity {entity}")));
        context.extend(tick.map(|tick| format!("tick {tick}")));
        if !context.is_empty() {
            diagnostic = diagnostic.note(context.join(", "));
        }
        let mut trace: Vec<String> = frames.iter().filter_map(|frame| self.frame_line(frame)).collect();
        trace.dedup();
        if trace.is_empty() {
            diagnostic
        } else {
            diagnostic.note(format!("traceback:\n{}", trace.join("\n")))
        }
    }

    fn frame_line(&self, frame: &Value) -> Option<String> {
        let path = &self.0.get(frame.field("source").as_text()?)?.path;
        let name = text_of(frame.field("name")).map_or(String::new(), |name| format!(": in {name}"));
        Some(format!("  {path}:{}{name}", frame.field("line")))
    }

    /// Takes the `file:line: ` that Lua puts before a message. Lua shortens a long name to `...` and its end.
    fn split_place<'a>(&self, message: &'a str) -> (Option<Place>, &'a str) {
        let split = || {
            let (head, rest) = message.split_once(": ")?;
            let (name, line) = head.rsplit_once(':')?;
            let line = line.parse().ok()?;
            let shortened = name.strip_prefix("...");
            let mut matches =
                self.0.values().filter(|file| shortened.is_some_and(|end| file.name.ends_with(end)));
            match self.0.get(name).or_else(|| matches.next()) {
                Some(file) => Some((Some(Place::of_line(file, line)), rest)),
                None => name.starts_with("[kernel]").then_some((None, rest)),
            }
        };
        split().unwrap_or((None, message))
    }
}

/// Where `word` stands in `text` as a whole word.
fn words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(start, _)| start).take_while(|_| !word.is_empty());
    starts.filter(move |&at| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}

/// The message to show, and its help.
fn explain(message: &str, halt: Option<Halt>, limits: &Limits) -> (String, Option<String>) {
    let (message, help) = match (halt, message.split_once(HELP)) {
        (Some(Halt::Time), _) => (
            format!("the script ran past the time limit of {:?}", limits.time.unwrap_or_default()),
            "look for an endless loop; if the work is really that long, raise --time-limit",
        ),
        (Some(Halt::Memory), _) => (
            format!(
                "the script ran past the memory limit of {} MiB",
                (limits.memory.unwrap_or_default() as f64 / 1024.0 / 10.24).round() / 100.0
            ),
            "look for a list, a queue or a population that only grows; if it is all needed, raise --memory-limit",
        ),
        (None, Some((message, help))) => (message.into(), help),
        (None, None) => (message.into(), advice(message)),
    };
    (message, (!help.is_empty()).then(|| help.into()))
}

/// Help for errors that Lua itself words.
fn advice(message: &str) -> &'static str {
    let is_missing = |name: &str| message.contains(&format!("global '{name}' (a nil value)"));
    if MISSING_GLOBALS.into_iter().any(is_missing) {
        "scripts run in a sandbox, without files, clocks or loading of code; docs/sandbox.md lists what they have"
    } else if is_missing("tm") {
        "start the file with: local tm = require \"tidemill\""
    } else if is_missing("world") {
        "start the file with: local world = tm.world"
    } else if message.contains("local 'self' (a nil value)") {
        "methods are called with a colon, as in health:damage(1)"
    } else if message.contains("'struct tm_") || message.starts_with("size of C type") {
        "that value is a view of a component, or the world: use one of its fields, or view.entity"
    } else if message.ends_with("stack overflow") {
        "look for functions or handlers that call each other without end"
    } else {
        ""
    }
}
