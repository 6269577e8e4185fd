//! A process that plays what the runner asks of it.

mod evidence;
mod probes;
mod pulse;
mod referee;
mod survey;
mod table;
mod walk;

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

#[cfg(feature = "cli")]
pub(super) use evidence::FILES as EVIDENCE_FILES;
pub(super) use referee::first_affordable_tick;
use serde::Serialize;
pub(super) use survey::survey;
use table::Table;

use super::Schedule;
use super::protocol::{Reply, Request, receive, send};

/// Answers a [`Runner`](super::Runner) on standard input and output, and ends the process when that is gone.
pub fn serve() -> io::Result<()> {
    let schedule: Schedule = receive(&mut io::stdin().lock())?;
    let (forward, requests) = mpsc::channel();
    // On a thread, so that a worker which is stuck in a game does not outlive its runner.
    thread::spawn(move || {
        while receive(&mut io::stdin().lock()).is_ok_and(|request| forward.send(request).is_ok()) {}
        std::process::exit(0);
    });
    let table = match Table::new(schedule) {
        Ok(table) => table,
        Err(error) => return say(&Reply::<()>::Unfit(error.to_string())),
    };
    requests.into_iter().try_for_each(|request| match request {
        Request::Play(games) => answer(referee::play_batch(&table, games)),
        Request::Repeat(round) => answer(referee::repeat(&table, &round)),
        Request::Hashes(round, ticks) => answer(probes::hashes(&table, &round, ticks)),
        Request::Steps(round, tick) => answer(probes::steps(&table, &round, tick)),
        Request::Follow(game) => answer(probes::follow(&table, game)),
        Request::Record(failure, folder) => {
            answer(evidence::record(&table, &failure, &folder).err().map(|error| error.to_string()))
        }
    })
}

fn answer(answer: impl Serialize) -> io::Result<()> {
    say(&Reply::Answer(answer))
}

fn say(reply: &impl Serialize) -> io::Result<()> {
    send(&mut io::stdout().lock(), reply)
}

/// For what needs no answer. If the runner is gone, the process is about to end anyway.
fn notify(out: &mut impl Write, reply: &Reply<()>) {
    let _ = send(out, reply);
}
