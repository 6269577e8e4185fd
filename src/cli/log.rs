//! `tidemill log`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::Context;
use clap::{Args, ValueEnum};
use tidemill::journal::{Damage, Entry, Event, Filter, Format, Formatter, Journal, Reader, Record, Sink};
use tidemill::play::{Playback, Replay};
use tidemill::schema::Escape;

use super::args::LimitArgs;
use super::console::{counted, is_output_closed, say, tell};
use super::{Outcome, bad_usage, journal, replay};

const REPLAY_MARK: &[u8] = b"\"tidemill_replay\"";
/// Lines are printed in batches of this size.
const BATCH_BYTES: usize = 32 << 10;

/// Search a journal, or the journal of a replay, which is played again for it
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill run garden --ticks 600 --journal a.log
  tidemill log a.log --entity 3             The life of one entity
  tidemill log a.log --slot 3               Every use of one slot
  tidemill log a.log --field Position.x     Who changed a field, and when
  tidemill log a.log --count-by system      How many records each system caused

A record must pass every filter. Each filter takes several values, parted by commas.")]
pub struct Log {
    /// Written by `run --journal` or `run --record`; `-` reads a journal from standard input
    file: PathBuf,
    /// The entity with this creation index
    #[arg(long, value_name = "N", value_delimiter = ',')]
    entity: Vec<u64>,
    /// The entity with this id, as scripts and errors give it
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    id: Vec<u64>,
    /// Every entity that has had this slot
    #[arg(long, value_name = "N", value_delimiter = ',')]
    slot: Vec<u64>,
    /// Events of this kind, such as c_replaced
    #[arg(long, value_name = "EVENT", value_delimiter = ',')]
    event: Vec<Event>,
    /// This component or resource
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    component: Vec<String>,
    /// Changes to this field
    #[arg(long, value_name = "[COMPONENT.]FIELD", value_delimiter = ',')]
    field: Vec<String>,
    /// What this system, handler or command caused
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    system: Vec<String>,
    /// These ticks; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = journal::ticks, visible_alias = "tick")]
    ticks: Option<RangeInclusive<u64>>,
    /// Count the records rather than print them
    #[arg(long, value_name = "WHAT", visible_alias = "count", num_args = 0..=1, default_missing_value = "system")]
    count_by: Option<Grouping>,
    /// Print a replay's records, or the counts, as JSON. A journal's lines are always printed as they are
    #[arg(long)]
    json: bool,
    /// Load these in place of a replay's recorded mods, the game first (repeatable)
    #[arg(long = "mod", value_name = "MOD")]
    mods: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Grouping {
    System,
    Cause,
    Event,
    Component,
}

impl Log {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let answer = Rc::new(RefCell::new(Answer {
            fields: self.field.clone(),
            grouping: self.count_by,
            ..Answer::default()
        }));
        let searched = self.search(limits, &answer);
        answer.take().finish(self.json, searched.is_ok());
        let Damage { is_cut_short, bad_lines, first_bad_line } = searched?;
        if is_cut_short {
            tell(format_args!(
                "warning: `{}` is cut short, and was read as far as it goes",
                self.file.display()
            ));
        }
        if let Some(line) = first_bad_line {
            let lines =
                counted(bad_lines as usize, "line that is not a record", "lines that are not records");
            tell(format_args!("warning: passed over {lines}, from line {line}"));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn search(&self, limits: &LimitArgs, answer: &Rc<RefCell<Answer>>) -> anyhow::Result<Damage> {
        let unreadable = || format!("cannot read `{}`", self.file.display());
        let mut input: Box<dyn BufRead> = match self.file.to_str() {
            Some("-") => Box::new(io::stdin().lock()),
            _ => Box::new(BufReader::new(File::open(&self.file).with_context(unreadable)?)),
        };
        let start = input.fill_buf().with_context(unreadable)?;
        if memchr::memmem::find(&start[..start.len().min(2 * REPLAY_MARK.len())], REPLAY_MARK).is_some() {
            if self.file == *"-" {
                return Err(bad_usage("a replay cannot be read from standard input: name its file", None));
            }
            return self.play_again(limits, answer);
        }
        let (reader, mut answer) = (Reader::new(input).with_context(unreadable)?, answer.borrow_mut());
        reader.query(&self.filter(), |entry| answer.add(entry)).with_context(unreadable)
    }

    fn filter(&self) -> Filter {
        Filter {
            events: self.event.clone(),
            components: self.component.clone(),
            systems: self.system.clone(),
            entities: self.entity.clone(),
            ids: self.id.clone(),
            slots: self.slot.clone(),
            ticks: self.ticks.clone(),
        }
    }

    fn play_again(&self, limits: &LimitArgs, answer: &Rc<RefCell<Answer>>) -> anyhow::Result<Damage> {
        let replay = Replay::load(&self.file)?;
        let mut sim = replay::load(&replay, &self.mods, replay.options(), limits)?;
        drop(sim.set_output(|_| {}));
        let filter =
            Filter { components: journal::known_components(&sim, &self.component)?, ..self.filter() };
        let formatter = Formatter::new(if self.json { Format::Json } else { Format::Text });
        sim.set_journal(
            Journal::new(Live { formatter, line: Vec::new(), answer: answer.clone() }).with_filter(filter),
        );
        let (mut game, mut playback) = (replay.open(sim)?, Playback::new(&replay));
        let last = replay.last_tick().min(self.ticks.as_ref().map_or(u64::MAX, |ticks| *ticks.end()));
        for tick in (replay.first_tick()..=last).take_while(|_| !is_output_closed()) {
            playback.advance(&mut game, tick)?;
        }
        Ok(Damage { is_cut_short: replay.is_cut(), ..Damage::default() })
    }
}

/// Prints or counts the records that passed the filter.
#[derive(Default)]
struct Answer {
    fields: Vec<String>,
    grouping: Option<Grouping>,
    counts: BTreeMap<String, u64>,
    lines: String,
    has_records: bool,
}

impl Answer {
    fn add(&mut self, entry: &Entry<'_>) -> ControlFlow<()> {
        if self.fields.is_empty() || self.fields.iter().any(|field| entry.changes(field)) {
            self.has_records = true;
            match self.grouping {
                None => self.print(entry.line),
                Some(Grouping::System) => self.count(entry.system()),
                Some(Grouping::Cause) => self.count(&entry.cause),
                Some(Grouping::Event) => self.count(&entry.event),
                Some(Grouping::Component) => entry.component.iter().for_each(|name| self.count(name)),
            }
        }
        if is_output_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn print(&mut self, line: &str) {
        self.lines.extend([line, "\n"]);
        if self.lines.len() >= BATCH_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.lines.strip_suffix('\n').into_iter().for_each(say);
        self.lines.clear();
    }

    fn count(&mut self, group: &str) {
        match self.counts.get_mut(group) {
            Some(count) => *count += 1,
            None => _ = self.counts.insert(group.into(), 1),
        }
    }

    fn finish(mut self, as_json: bool, is_whole: bool) {
        self.flush();
        if self.grouping.is_some() && as_json && is_whole {
            say(serde_json::json!(self.counts));
        } else {
            let mut counts = Vec::from_iter(self.counts);
            counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            counts.iter().for_each(|(group, count)| say(format_args!("{count:>10} {}", group.escaped())));
        }
        if is_whole && !self.has_records {
            tell("no record matches");
        }
    }
}

/// Answers from a game that is being played.
struct Live {
    formatter: Formatter,
    line: Vec<u8>,
    answer: Rc<RefCell<Answer>>,
}

impl Sink for Live {
    fn write(&mut self, record: &Record<'_>) {
        self.line.clear();
        self.formatter.write(&mut self.line, record);
        if let Some(entry) = Entry::parse(String::from_utf8_lossy(&self.line).trim_end()) {
            let _ = self.answer.borrow_mut().add(&entry);
        }
    }
}
