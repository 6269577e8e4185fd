//! `--journal`, and the filters that it shares with `tidemill log`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;
use tidemill::journal::{Event, FileSink, Filter, Journal, SyslogSink};
use tidemill::play::Game;
use tidemill::schema::Escape;
use tidemill::{Diagnostic, Diagnostics, Sim};

use super::Outcome;
use super::console::{counted, tell};

const SYSLOG_PORT: u16 = 514;

#[derive(Args)]
#[command(next_help_heading = "Journal")]
pub struct JournalArgs {
    /// Record every change and its cause: in FILE (.jsonl for JSON, .zst to compress), or at syslog://HOST:PORT
    #[arg(long, value_name = "FILE", value_parser = destination)]
    journal: Option<Destination>,
    /// Record only these events, such as e_created,e_destroyed
    #[arg(long, value_name = "EVENT", value_delimiter = ',', requires = "journal")]
    journal_event: Vec<Event>,
    /// Record only these components or resources
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "journal")]
    journal_component: Vec<String>,
    /// Record only what these systems, handlers or commands cause
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "journal")]
    journal_system: Vec<String>,
    /// Record only the entities with these creation indexes
    #[arg(long, value_name = "N", value_delimiter = ',', requires = "journal")]
    journal_entity: Vec<u64>,
    /// Record only the entities with these ids, as scripts and errors give them
    #[arg(long, value_name = "ID", value_delimiter = ',', requires = "journal")]
    journal_id: Vec<u64>,
    /// Record only these ticks; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = ticks, requires = "journal")]
    journal_ticks: Option<RangeInclusive<u64>>,
    /// The user id on each record [default: anonymous]
    #[arg(long, value_name = "ID", visible_alias = "user", requires = "journal")]
    journal_user: Option<String>,
}

#[derive(Clone)]
enum Destination {
    File(PathBuf),
    Syslog(String),
}

impl JournalArgs {
    pub fn file(&self) -> Option<PathBuf> {
        if let Some(Destination::File(path)) = &self.journal { Some(path.clone()) } else { None }
    }

    pub fn start(&self, game: &mut Game) -> anyhow::Result<()> {
        let Some(destination) = &self.journal else { return Ok(()) };
        let filter = Filter {
            events: self.journal_event.clone(),
            components: known_components(game.sim(), &self.journal_component)?,
            systems: self.journal_system.clone(),
            entities: self.journal_entity.clone(),
            ids: self.journal_id.clone(),
            ticks: self.journal_ticks.clone(),
            ..Filter::default()
        };
        let journal = match destination {
            Destination::File(path) => FileSink::create(path).map(Journal::new),
            Destination::Syslog(address) => SyslogSink::connect(address).map(Journal::new),
        };
        let mut journal = journal.with_context(|| format!("cannot write the journal to `{destination}`"))?;
        let context = journal.context_mut();
        context.user = self.journal_user.clone().unwrap_or(context.user.clone());
        context.world = game.sim().options().scenario.clone().unwrap_or(context.world.clone());
        game.set_journal(journal.with_filter(filter));
        Ok(())
    }

    /// Reports records that were lost. In a file that is a failure, while a log service may come and go.
    pub fn finish(&self, game: &mut Game, outcome: Outcome) -> Outcome {
        let (Some(destination), Some(journal)) = (&self.journal, game.take_journal()) else { return outcome };
        let delivery = journal.finish();
        if let Some(problem) = delivery.problem {
            let (lost, records) = (delivery.lost, counted(delivery.records as usize, "record", "records"));
            let report =
                format!("{lost} of the journal's {records} did not reach `{destination}`: {problem}");
            ensure!(self.file().is_none() || outcome.is_err(), report);
            tell(format_args!("warning: {report}"));
        } else if delivery.records == 0 {
            tell("warning: the journal is empty, as no record passed its filters");
        }
        outcome
    }
}

/// Each name as the mods declare it, and the variants that answer to it.
pub fn known_components(sim: &Sim, names: &[String]) -> Result<Vec<String>, Diagnostics> {
    let (registry, mut known) = (sim.registry(), Vec::new());
    for name in names {
        let unknown = || Diagnostic::new(format!("unknown component `{}`", name.escaped()));
        let base = registry.find(name).ok_or_else(|| unknown().help(registry.suggest(name)).usage())?;
        known.extend(registry.variants(base).map(|id| registry.schema(id).name.to_string()));
    }
    Ok(known)
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Syslog(address) => write!(f, "syslog://{address}"),
        }
    }
}

fn destination(text: &str) -> anyhow::Result<Destination> {
    let Some((scheme, address)) = text.split_once("://") else { return Ok(Destination::File(text.into())) };
    ensure!(scheme.eq_ignore_ascii_case("syslog"), "expected a file, or syslog://HOST:PORT");
    let address = address.trim_end_matches('/');
    let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => (host, port.parse().unwrap_or(0)),
        None => (address, SYSLOG_PORT),
    };
    ensure!(!host.is_empty() && port != 0, "expected syslog://HOST:PORT, with a port from 1 to 65535");
    Ok(Destination::Syslog(format!("{host}:{port}")))
}

/// `A..B` with both ends included, `A..`, `..B`, or one tick.
pub fn ticks(text: &str) -> anyhow::Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |digits: &str, open| if digits.is_empty() { Ok(open) } else { digits.parse() };
    match (end(first, 0), end(last, u64::MAX)) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => bail!("expected ticks such as 40, 10..20, 10.. or ..20"),
    }
}
