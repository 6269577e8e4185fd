//! A second mod changes the rules of a game.

use super::players::games;
use crate::support::assert_mentions;

#[test]
fn commands_engines_and_the_game_can_be_patched() {
    let folder = games();
    folder.write("duel/mod.yaml", "depends: [race]");
    folder.write("duel/scripts/duel.lua", include_str!("duel.lua"));
    assert_mentions(
        &folder.ok("run duel --players settler,none,none --ticks 99"),
        &["third plot", "tick 3:"],
    );
    // At the pace of real time, this series would last an hour.
    folder.write("duel/mod.yaml", "depends: [race]\ntick_rate: 0.001");
    assert_mentions(&folder.ok("run duel --players settler,none,none --games 2"), &["game 2"]);
}

#[test]
fn declaring_them_again_points_to_the_patch() {
    let folder = games();
    let again = "local tm = require 'tidemill' tm.game {} tm.command('claim', {}) tm.engine('settler', {})";
    folder.write("race/scripts/z.lua", again);
    folder.fails("check race", 1, &["tm.patch_game", "tm.patch_command", "tm.patch_engine"]);
}
