//! The ways in which editors and tools write files.

use std::fs;

use super::*;
use crate::support::assert_mentions;

#[test]
fn a_script_that_is_replaced_takes_effect_each_time() {
    let mut watched = Watched::paying_one();
    let scripts = watched.game.path().join("scripts");
    for leftover in [".wages.lua.swp", "wages.lua~", ".#wages.lua", "#wages.lua#", "wages.bak.lua", "4913"] {
        fs::write(scripts.join(leftover), "not Lua").unwrap();
    }
    for coins in 2..5 {
        fs::write(scripts.join("wages.lua.tmp"), wages(coins)).unwrap();
        fs::rename(scripts.join("wages.lua.tmp"), scripts.join("wages.lua")).unwrap();
        watched.reloads();
        assert_eq!(watched.earned_in(1), f64::from(coins));
    }
    for coins in 5..8 {
        fs::remove_file(scripts.join("wages.lua")).unwrap();
        watched.stays_quiet(A_WHILE);
        assert_eq!(watched.earned_in(1), f64::from(coins - 1));
        fs::write(scripts.join("wages.lua"), wages(coins)).unwrap();
        watched.reloads();
        assert_eq!(watched.earned_in(1), f64::from(coins));
    }
}

#[test]
fn one_edit_is_one_reload_and_other_activity_is_none() {
    let mut watched = Watched::paying_one();
    watched.game.write("scripts/wages.lua", wages(2));
    watched.reloads();
    watched.stays_quiet(A_WHILE);

    watched.game.start();
    watched.sim.capture().unwrap().save(&watched.game.path().join("scripts/game.save")).unwrap();
    watched.game.write("entities/journal.jsonl", "{}\n");
    watched.game.write("scripts/wages.lua", wages(2));
    watched.stays_quiet(A_WHILE);
}

#[test]
fn a_broken_file_is_reported_once_and_the_last_good_version_runs() {
    let mut watched = Watched::paying_one();
    watched.game.write("scripts/bonus.lua", "local = 1");
    assert_mentions(&watched.refuses(), &["bonus.lua:1"]);
    watched.game.write("scripts/bonus.lua", "local = 1");
    watched.stays_quiet(A_WHILE);

    let bonus = wages(10).replace("'pay'", "'bonus'");
    watched.game.write("scripts/bonus.lua", &bonus);
    watched.reloads();
    watched.game.write("scripts/bonus.lua", "end");
    watched.refuses();
    assert_eq!(watched.earned_in(1), 11.0);

    watched.game.write("scripts/bonus.lua", &bonus);
    assert!(matches!(watched.notices_within(PATIENCE)[..], [Notice::Reverted]));
}

#[test]
fn a_file_that_is_empty_or_gone_for_a_second_loses_nothing() {
    let mut watched = Watched::furnace();
    let hash = watched.sim.hash().unwrap();
    watched.game.write("entities/main.yaml", "");
    fs::remove_file(watched.game.path().join("scripts/main.lua")).unwrap();
    watched.stays_quiet(Duration::from_secs(1));
    watched.game.write("entities/main.yaml", FURNACE_YAML);
    watched.write_main(&format!("{FURNACE} -- edited"));
    watched.reloads();
    assert_eq!(watched.sim.hash().unwrap(), hash);
}

#[test]
fn a_file_that_stays_empty_never_drops_data_but_a_comment_does() {
    let mut watched = Watched::furnace();
    watched.game.write("entities/main.yaml", "\n");
    assert_mentions(&watched.refuses(), &["main.yaml is empty", "template `furnace` (1 entity)"]);
    assert_eq!(watched.heat(), "37");
    watched.game.write("entities/main.yaml", "# No more furnaces.\n");
    assert_mentions(&watched.reloads_dropping()[0], &["template `furnace` (1 entity)"]);
    assert_eq!(watched.sim.entity_count(), 0);
}

#[test]
fn half_a_file_is_not_believed_at_once() {
    let mut watched = Watched::furnace();
    watched.game.write("entities/main.yaml", "id: furnace\n");
    watched.stays_quiet(Duration::from_millis(100));
    watched.game.write("entities/main.yaml", FURNACE_YAML.replace('1', "2"));
    watched.reloads();
    assert_eq!(watched.heat(), "37");
}

#[test]
fn new_and_replaced_folders_are_watched() {
    let mut watched = Watched::paying_one();
    let (path, old) = (watched.game.path(), watched.game.root().join("old"));
    fs::rename(&path, old).unwrap();
    watched.write_main(PURSE);
    watched.game.write("scripts/wages.lua", wages(2));
    watched.reloads();
    for coins in [10, 20] {
        watched.game.write("scripts/more/deep/bonus.lua", wages(coins).replace("'pay'", "'bonus'"));
        watched.reloads();
        assert_eq!(watched.earned_in(1), f64::from(coins + 2));
    }
}

#[test]
fn a_manifest_and_a_dependency_that_comes_later_are_followed() {
    let mut watched = Watched::paying_one();
    watched.game.write("mod.yaml", "depends: [guild]\ntick_rate: 5\n");
    assert_mentions(&watched.refuses(), &["guild"]);
    for coins in [10, 20] {
        watched.game.write("../guild/scripts/bonus.lua", wages(coins).replace("'pay'", "'bonus'"));
        watched.reloads();
        assert_eq!(watched.earned_in(1), f64::from(coins + 1));
    }
    assert_eq!(watched.sim.mods().tick_rate, 5.0);
}

#[cfg(unix)]
#[test]
fn a_linked_script_is_watched_where_it_really_is() {
    let game = TempMod::of("", PURSE);
    game.write("../shared/lua/wages.lua", wages(1));
    std::os::unix::fs::symlink("../../shared/lua/wages.lua", game.path().join("scripts/wages.lua")).unwrap();
    let mut watched = Watched::new(game);
    watched.stays_quiet(A_WHILE);
    watched.game.write("../shared/lua/wages.lua", wages(2));
    watched.reloads();
    assert_eq!(watched.earned_in(1), 2.0);
}
