//! Standard output and standard error, which may be closed at any time without a panic.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use tidemill::Diagnostics;

static OUTPUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Writes a line of the command's result to standard output.
pub fn say(line: impl Display) {
    if !is_output_closed()
        && let Err(error) = writeln!(io::stdout().lock(), "{line}")
    {
        OUTPUT_FAILURE.get_or_init(|| error);
    }
}

/// Writes a line for the user to standard error, without its colours unless that is a terminal.
pub fn tell(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn is_output_closed() -> bool {
    OUTPUT_FAILURE.get().is_some()
}

/// Fails if output was lost, unless its reader had only seen enough, as `head` does.
pub fn check_output() -> anyhow::Result<()> {
    match OUTPUT_FAILURE.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        Some(error) => anyhow::bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}

pub fn show(diagnostics: &Diagnostics) {
    tell(diagnostics.styled());
    if diagnostics.0.len() > 1 {
        tell(format_args!("\n{} errors", diagnostics.0.len()));
    }
}

/// As in `1 entity` and `2 entities`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
