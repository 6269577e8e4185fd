//! The journal, from a script's change to a line in a file.

mod delivery;
mod events;
mod formats;
mod rebuild;

use tidemill::Sim;
use tidemill::journal::{Filter, Format, Journal, Ring};

/// Switches the journal on, and leaves out its listing of the world.
fn listen(sim: &mut Sim, filter: Filter) -> Ring {
    let ring = Ring::new(1_000_000);
    sim.set_journal(Journal::new(ring.clone()).with_filter(filter));
    ring.clear();
    ring
}

/// Empties the ring. Each line is the creation index, the event, its data and the cause.
fn take(ring: &Ring) -> Vec<String> {
    let brief = |line: &str| {
        let words: Vec<_> = line.split(' ').skip(7).collect();
        let (data, tail) = words.split_at(words.len() - 3);
        format!("{} {}", data.join(" "), tail[2].replace("cause=", "by "))
    };
    let lines = ring.lines(Format::Text, &Filter::default()).lines().map(brief).collect();
    ring.clear();
    lines
}
