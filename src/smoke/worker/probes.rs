//! Closer looks at a game that has gone wrong. Each stops quietly where the game fails.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::table::Table;
use super::walk::Walk;
use crate::smoke::protocol::{Round, Step};

pub fn hashes(table: &Table, round: &Round, ticks: Range<u64>) -> Vec<u64> {
    let Ok(mut walk) = Walk::to(table, round, 0) else { return Vec::new() };
    ticks.map_while(|tick| walk.advance(tick).ok().and_then(|()| walk.sim().hash().ok())).collect()
}

pub fn steps(table: &Table, round: &Round, tick: u64) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut note = |walk: &Walk<'_>, label: &str| {
        let world = BASE64_STANDARD.encode(walk.sim().capture().ok()?.to_bytes());
        steps.push(Step { label: label.into(), world });
        Some(())
    };
    let mut take_steps = || {
        let mut walk = Walk::to(table, round, tick.saturating_sub(1)).ok()?;
        if tick == 0 {
            return note(&walk, "the setup");
        }
        walk.reload_if_due().ok()?;
        note(&walk, "loading the save")?;
        walk.sim().split_tick().ok()?;
        walk.advance(tick).ok()?;
        note(&walk, "the players' commands")?;
        loop {
            note(&walk, &walk.sim().next_step().ok()??)?;
        }
    };
    take_steps();
    steps
}

/// Whether the game came to its end.
pub fn follow(table: &Table, game: u64) -> bool {
    let round = Round::straight(game);
    Walk::to(table, &round, 0).is_ok_and(|mut walk| {
        while !walk.is_done() {
            table.pulse.announce(game, walk.tick() + 1);
            if walk.advance(walk.tick() + 1).is_err() {
                return false;
            }
        }
        true
    })
}
