//! Types a page's commands into the real binary.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::Checked;
use crate::cli::Folder;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Terminal {
    last: Option<Running>,
}

struct Running {
    child: Child,
    /// Standard output and standard error, mixed as on a screen.
    lines: Receiver<String>,
    stays_open: bool,
}

impl Terminal {
    pub fn replay(&mut self, folder: &Folder, transcript: &str) -> Checked {
        let transcript = format!("\n{transcript}");
        let mut parts = transcript.split("\n$ ");
        if let Some(more) = parts.next().filter(|more| !more.is_empty()) {
            self.last.as_mut().ok_or("no command is running")?.expect(more)?;
        }
        parts.try_for_each(|part| {
            let (line, output) = part.split_once('\n').unwrap_or((part, ""));
            let command = command(folder, line).ok_or("only `tidemill` can be run")?;
            let running = self.last.insert(Running::start(command));
            running.expect(output).map_err(|problem| format!("{line}: {problem}"))
        })
    }
}

impl Running {
    fn start(mut command: Command) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, lines, stays_open: command.get_args().any(|argument| argument == "--watch") }
    }

    /// A command must fail just when the page shows it failing.
    fn expect(&mut self, expected: &str) -> Checked {
        let (deadline, mut printed) = (Instant::now() + PATIENCE, String::new());
        loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => printed += &format!("{line}\n"),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!("it is still running after:\n{printed}"));
                }
            }
            if self.stays_open && fits(&format!("...{}", expected.trim()), &printed) {
                return Ok(());
            }
        }
        let shows_failure =
            expected.lines().any(|line| line.starts_with("error") || line.starts_with("FAIL"));
        match self.child.wait().unwrap().success() {
            _ if !fits(expected, &printed) => Err(format!("it printed:\n{printed}")),
            false if !shows_failure => Err(format!("it failed:\n{printed}")),
            true if shows_failure => Err("it did not fail".into()),
            _ => Ok(()),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `...` matches any text, and on a line of its own also no line at all.
fn fits(expected: &str, printed: &str) -> bool {
    let pattern = expected.trim().replace("\n...", "...");
    let mut pieces = pattern.split("...").collect::<Vec<_>>().into_iter();
    let (first, last) = (pieces.next().unwrap(), pieces.next_back());
    let rest = printed.trim().strip_prefix(first);
    let rest = rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}

/// A line's call of `tidemill`, up to any pipe or redirection.
fn command(folder: &Folder, line: &str) -> Option<Command> {
    let words = shell_words::split(line.strip_prefix("tidemill ")?).ok()?;
    let mut command = folder.command("");
    command.args(words.iter().take_while(|word| !word.starts_with(['|', '>', '<', '&', ';'])));
    Some(command)
}

/// Arguments are read in order, so `--help` at the end is reached only if all before it are known.
pub fn check_usage(folder: &Folder, script: &str) -> Checked {
    for mut command in script.replace("\\\n", " ").lines().filter_map(|line| command(folder, line.trim())) {
        let output = command.arg("--help").output().unwrap();
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
    }
    Ok(())
}
