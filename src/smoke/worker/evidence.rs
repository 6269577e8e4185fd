//! Plays a failed game again, and writes down what it takes to look into it.

use std::path::Path;

use super::table::Table;
use super::walk::Walk;
use crate::content::{Diagnostic, Diagnostics};
use crate::journal::{Filter, Format, Journal, Ring};
use crate::play::{Entry, Event, Header, Replay};
use crate::smoke::protocol::Round;
use crate::smoke::{Failure, Kind};

const REPLAY: &str = "game.replay";
const SAVE: &str = "before.save";
const JOURNAL: &str = "journal.log";
#[cfg(feature = "cli")]
pub const FILES: [&str; 3] = [REPLAY, SAVE, JOURNAL];

const JOURNAL_TICKS: u64 = 20;
const MOST_RECORDS: usize = 10_000;

/// All that can be is written before the failing tick too, which the process may not survive.
pub fn record(table: &Table, failure: &Failure, folder: &Path) -> Result<(), Diagnostics> {
    let (schedule, &Failure { game, tick, .. }) = (&table.schedule, failure);
    let early =
        |early: Failure| Diagnostic::new(format!("it now fails at tick {}: {}", early.tick, early.message));
    let round = Round::straight(game);
    let mut walk = Walk::new(table, &round).map_err(early)?;
    let header = Header {
        players: schedule.blank_record(game).players,
        // So that the replay checks the invariants, and fails as the game did.
        strict: schedule.plan.strict || failure.kind == Kind::Invariant,
        ..walk.board.game.header(schedule.seed(game))
    };
    let save_replay = |entries| Replay { header, save: None, entries }.save(&folder.join(REPLAY));
    let (ring, first) = (Ring::new(MOST_RECORDS), (tick + 1).saturating_sub(JOURNAL_TICKS));
    let journal =
        Journal::new(ring.clone()).with_filter(Filter { ticks: Some(first..=u64::MAX), ..Filter::default() });
    let save_journal = || {
        let path = folder.join(JOURNAL);
        std::fs::write(&path, ring.lines(Format::Text, &Filter::default())).map_err(|error| {
            Diagnostic::new(format!("cannot write the journal to `{}`: {error}", path.display())).into()
        })
    };

    // It is switched on as late as it can be, since it slows the game.
    let (at_setup, later) = if first == 0 { (Some(journal), None) } else { (None, Some(journal)) };
    at_setup.and_then(|journal| walk.board.game.set_journal(journal));
    if tick == 0 {
        save_replay(vec![Entry { tick, event: Event::Failure { error: failure.message.clone() } }])?;
        let _ = walk.start();
        return save_journal();
    }
    walk.start().map_err(early)?;
    walk.board.game.record(Some(&folder.join(REPLAY)), None)?;
    walk.advance(first.saturating_sub(1)).map_err(early)?;
    later.and_then(|journal| walk.board.game.set_journal(journal));
    walk.advance(tick - 1).map_err(early)?;
    save_journal()?;
    walk.sim().capture()?.save(&folder.join(SAVE))?;

    let _ = walk.advance(tick);
    let _ = walk.board.game.mark_end();
    let entries = walk.board.game.replay().map(|recorded| recorded.entries.clone()).unwrap_or_default();
    drop(walk);
    save_replay(entries).and(save_journal())
}
