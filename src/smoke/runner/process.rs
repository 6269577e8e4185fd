//! A worker as the runner sees it: a process that is started when it is needed, and killed when it hangs.

use std::io::{self, BufReader};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::Runner;
use crate::content::{Diagnostic, Diagnostics};
use crate::smoke::protocol::{Reply, Request, receive, send};
use crate::smoke::{Failure, Kind, Schedule};

const PAUSE: Duration = Duration::from_millis(50);
/// A worker that gets on says so at least this often.
const HEARTBEAT: Duration = Duration::from_millis(200);

/// Why a request got no answer.
pub enum Silence {
    Crash(Box<Failure>),
    /// The run was called off.
    Stopped,
    /// No worker can play.
    Unfit(Diagnostics),
}

pub struct Worker<'a> {
    runner: &'a Runner<'a>,
    schedule: &'a Schedule,
    stop: &'a Arc<AtomicBool>,
    process: Option<Process>,
}

struct Process {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    guard: Arc<Guard>,
}

struct Guard(Mutex<Watched>);

struct Watched {
    child: Child,
    /// For how long an answer has been awaited with no sign of progress.
    silence: Option<Duration>,
    has_hung: bool,
}

impl Guard {
    fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts pauses instead of reading a clock, so that a suspended run is not blamed for the time.
    fn watch(self: &Arc<Self>, patience: Option<Duration>, stop: &AtomicBool) {
        while Arc::strong_count(self) > 1 {
            thread::sleep(PAUSE);
            let mut watched = self.lock();
            watched.silence = watched.silence.map(|silence| silence + PAUSE);
            if let (Some(silence), Some(patience)) = (watched.silence, patience) {
                watched.has_hung |= silence.saturating_sub(HEARTBEAT) > patience;
            }
            if watched.has_hung || stop.load(Relaxed) {
                let _ = watched.child.kill();
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let child = &mut self.guard.lock().child;
        let _ = child.kill();
        let _ = child.wait();
    }
}

impl<'a> Worker<'a> {
    pub fn new(runner: &'a Runner<'a>, schedule: &'a Schedule, stop: &'a Arc<AtomicBool>) -> Self {
        Self { runner, schedule, stop, process: None }
    }

    /// `game` is the first that the request is about. A crash is blamed on the last that the worker began.
    pub fn ask<T: DeserializeOwned>(&mut self, game: u64, request: &Request) -> Result<T, Silence> {
        let unfit = |error| Silence::Unfit(Diagnostic::new(format!("cannot start a worker: {error}")).into());
        let mut process = self.process.take().map_or_else(|| self.spawn(), Ok).map_err(unfit)?;
        let mut position = (game, 0);
        // If that fails, the worker has ended, and reading finds out why.
        let _ = send(&mut process.input, request);
        loop {
            process.guard.lock().silence = Some(Duration::ZERO);
            let reply = receive(&mut process.output);
            process.guard.lock().silence = None;
            match reply {
                Ok(Reply::Alive(game, tick)) => position = (game, tick),
                Ok(Reply::Printed(line)) => (self.runner.print)(&line),
                Ok(Reply::Unfit(why)) => {
                    let error = Diagnostic::new("a worker could not load the mods").note(why);
                    return Err(Silence::Unfit(error.into()));
                }
                Ok(Reply::Answer(answer)) => {
                    self.process = Some(process);
                    return Ok(answer);
                }
                Err(_) if self.stop.load(Relaxed) => return Err(Silence::Stopped),
                Err(_) => return Err(Silence::Crash(self.inquest(&process, position).into())),
            }
        }
    }

    fn spawn(&self) -> io::Result<Process> {
        let mut command = (self.runner.worker)();
        // Out of the terminal's reach, so that Ctrl-C is not taken for a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let guard = Arc::new(Guard(Mutex::new(Watched { child, silence: None, has_hung: false })));
        let mut process = Process { input, output: BufReader::new(output), guard: guard.clone() };
        let (patience, stop) = (self.schedule.patience(), self.stop.clone());
        thread::Builder::new().spawn(move || guard.watch(patience, &stop))?;
        let _ = send(&mut process.input, self.schedule);
        Ok(process)
    }

    fn inquest(&self, process: &Process, (game, tick): (u64, u64)) -> Failure {
        let Watched { child, has_hung, .. } = &mut *process.guard.lock();
        let _ = child.kill();
        let status = child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut error = match self.schedule.patience().filter(|_| *has_hung) {
            Some(patience) => Diagnostic::new(format!("the worker hung for {patience:?}, and was killed"))
                .help(
                    "look for an endless loop; if a tick is really that long, raise --hang-limit".to_owned(),
                ),
            None => Diagnostic::new(format!("the worker died ({status})")).help(
                "if the game passes when it is played again, the system may have run out of memory"
                    .to_owned(),
            ),
        };
        if let Some(Ok(last_words)) = child.stderr.take().map(io::read_to_string)
            && !last_words.is_empty()
        {
            error = error.note(last_words.trim());
        }
        Failure::new(game, Kind::Crash, tick, &error, &error.message)
    }
}
