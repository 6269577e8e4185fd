//! The command line, on the library's public API alone. Each command has its own file.

mod args;
mod check;
mod completions;
mod console;
mod destination;
mod diff;
mod docs;
mod import;
mod interrupt;
mod journal;
mod log;
mod merge;
mod new;
mod play;
mod players;
mod profile;
mod progress;
mod replay;
mod resume;
mod run;
mod session;
mod show;
mod smoke;
mod summary;
mod terminal;
mod test;
mod transcript;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use args::LimitArgs;
use tidemill::{Diagnostic, Diagnostics};

/// As clap has it.
const BAD_USAGE: u8 = 2;

/// A fast, deterministic game kernel: YAML declares entities, Lua defines components and systems.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  tidemill run garden --ticks 600    Run a bundled mod
  tidemill new wolves                Start a mod of your own
  tidemill test wolves               Run its tests

Exit status: 0 fine, 1 a fault in content or in a game, 2 bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one per process")]
enum Command {
    Run(Box<run::Run>),
    Play(play::Play),
    Check(check::Check),
    New(new::New),
    Show(show::Show),
    Test(test::Test),
    Smoke(smoke::Smoke),
    Merge(merge::Merge),
    #[command(name = smoke::WORKER, hide = true)]
    SmokeWorker,
    Replay(replay::ReplayCommand),
    Profile(profile::Profile),
    Diff(diff::Diff),
    Log(log::Log),
    Import(import::Import),
    Docs(docs::Docs),
    Completions(completions::Completions),
}

/// How a command ends. An error is shown on standard error, and the status is then 1, or 2 for bad usage.
type Outcome = anyhow::Result<ExitCode>;

/// A mistake on the command line that its parser could not see.
fn bad_usage(message: impl Into<String>, help: Option<String>) -> anyhow::Error {
    Diagnostics::from(Diagnostic::new(message).help(help).usage()).into()
}

pub fn main() -> ExitCode {
    let Cli { command, limits } = Cli::parse();
    let outcome = match command {
        Command::Run(run) => run.execute(&limits),
        Command::Play(play) => play.execute(&limits),
        Command::Check(check) => check.execute(&limits),
        Command::New(new) => new.execute(),
        Command::Show(show) => show.execute(&limits),
        Command::Test(test) => test.execute(&limits),
        Command::Smoke(smoke) => smoke.execute(&limits),
        Command::Merge(merge) => merge.execute(),
        Command::SmokeWorker => tidemill::smoke::serve().map(|()| ExitCode::SUCCESS).map_err(Into::into),
        Command::Replay(replay) => replay.execute(&limits),
        Command::Import(import) => import.execute(&limits),
        Command::Log(log) => log.execute(&limits),
        Command::Profile(profile) => profile.execute(&limits),
        Command::Docs(docs) => docs.execute(&limits),
        Command::Completions(completions) => completions.execute(),
        Command::Diff(diff) => diff.execute(),
    };
    outcome.and_then(|status| console::check_output().map(|()| status)).unwrap_or_else(|error| {
        let errors: Diagnostics =
            error.downcast().unwrap_or_else(|other| Diagnostic::new(format!("{other:#}")).into());
        console::show(&errors);
        if errors.0.iter().any(|error| error.is_usage) { BAD_USAGE.into() } else { ExitCode::FAILURE }
    })
}
