//! Whole games of `islands`. Its rules have Lua tests.

use super::Folder;

const GAME: &str = "run islands --players builder,builder,trader";

/// The number after `label` in the summary.
#[track_caller]
fn count(summary: &str, label: &str) -> u32 {
    let rest = summary.split_once(label).unwrap_or_else(|| panic!("no `{label}` in:\n{summary}")).1;
    rest.split([' ', ',', '\n']).next().unwrap().parse().unwrap()
}

#[test]
fn half_an_hour_builds_a_whole_economy() {
    let summary = Folder::with(&[]).ok(&format!("{GAME} --ticks 28800"));
    assert!(count(&summary, "Player buildings: ") >= 350, "{summary}");
    assert!(count(&summary, "Units: ") >= 330, "{summary}");
    assert!(count(&summary, "Map objects: ") >= 2500, "{summary}");
    assert!(summary.contains("Chains producing: 16 of 16"), "{summary}");
}

#[test]
fn a_game_goes_on_from_a_save_as_if_it_had_not_stopped() {
    let folder = Folder::with(&[]);
    folder.ok(&format!("{GAME} --ticks 5003 --save half"));
    let resumed = folder.json(&format!("{GAME} --ticks 2997 --load half"));
    assert_eq!(resumed["hash"], folder.json(&format!("{GAME} --ticks 8000 --strict"))["hash"]);
}

#[test]
fn scale_multiplies_the_settlements() {
    let summary = Folder::with(&[]).ok("run islands --set scale=3 --ticks 10");
    assert_eq!(count(&summary, "Player buildings: "), 6);
}

#[test]
fn settings_out_of_range_are_refused() {
    for (key, value) in [("minutes", "-5"), ("minutes", "1e300"), ("scale", "0"), ("scale", "1.5")] {
        let command = format!("run islands --set {key}={value} --ticks 1");
        Folder::with(&[]).fails(&command, 1, &[&format!("setting {key}: it must be")]);
    }
}

#[test]
fn each_invariant_catches_its_fault() {
    for (fault, invariant) in [
        ("storage:alter('boards', -1)", "goods are conserved"),
        ("storage.extra_limit = -1", "storages keep their limits"),
        ("world:spawn('road', { Position = { x = at.x + 1, y = at.y } })", "nothing overlaps"),
    ] {
        let script = format!(
            "local tm = require 'tidemill'
             local world = tm.world
             tm.system('fault', {{ interval = 50, pre = function()
               for _, post, storage in world:query('TradePost', 'Storage') do
                 local at = world:get(post.harbour, 'Position')
                 {fault}
               end
             end }})"
        );
        let folder =
            Folder::with(&[("bad/mod.yaml", "depends: [islands]"), ("bad/scripts/bad.lua", &script)]);
        folder.fails("run islands --with bad --ticks 100 --strict", 1, &[invariant, "tick 80"]);
    }
}
