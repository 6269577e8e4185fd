//! What a reload does to the live world.

use super::*;
use crate::support::assert_mentions;

#[test]
fn a_system_runs_once_after_many_reloads_and_not_at_all_once_deleted() {
    let mut watched = Watched::paying_one();
    for round in 0..5 {
        watched.game.write("scripts/wages.lua", format!("{} -- {round}", wages(1)));
        watched.reloads();
    }
    assert_eq!(watched.earned_in(10), 10.0);
    std::fs::remove_file(watched.game.path().join("scripts/wages.lua")).unwrap();
    watched.reloads();
    assert_eq!((watched.earned_in(10), watched.coins()), (0.0, 10.0));
}

#[test]
fn state_stays_and_config_follows() {
    let mut watched = Watched::furnace();
    watched.game.write("entities/main.yaml", FURNACE_YAML.replace('1', "5"));
    watched.reloads();
    watched.step(1);
    assert_eq!((watched.heat(), watched.sim.entity_count()), ("42".into(), 1));
}

#[test]
fn templates_follow_their_ancestors_as_on_a_cold_start() {
    let lua = r#"tm.component("Beast", { config = { speed = 0, food = tm.list(tm.text()) } })
                 tm.setup(function() world:spawn("pup") end)"#;
    let game = TempMod::of("", lua);
    let beast = |speed| format!("components: {{Beast: {{speed: {speed}, food: [grubs]}}}}");
    game.write("entities/beast.yaml", beast(0));
    game.write("entities/wolf.yaml", "extends: beast\ncomponents: {Beast: {food: !append [deer]}}");
    game.write("entities/pup.yaml", "extends: wolf\ncomponents: {Beast: {food: !append [milk]}}");
    let mut watched = Watched::new(game);
    for speed in 1..=10 {
        watched.game.write("entities/beast.yaml", beast(speed));
        watched.reloads();
        let read = "local pup = world:get(1, 'Beast'); return { pup.speed, #pup.food, pup.food[3] }";
        assert_eq!(eval(&mut watched.sim, read), format!("[{speed}, 3, \"milk\"]"));
    }
    let templates = |sim: &Sim| -> Vec<_> {
        sim.catalog().templates.iter().map(|t| (t.id.clone(), t.components[0].given.clone())).collect()
    };
    assert_eq!(templates(&watched.sim), templates(&watched.game.start()));
}

#[test]
fn entities_gain_and_lose_what_their_template_does() {
    let mut watched = Watched::furnace();
    let soot = r#"tm.component("Soot", { state = { depth = 0 }, init = function(self) self.depth = 3 end })"#;
    watched.game.write("scripts/soot.lua", format!("{PRELUDE}{soot}"));
    watched.game.write("entities/main.yaml", "id: furnace\ncomponents: [Furnace, Soot]");
    watched.reloads();
    assert_eq!(eval(&mut watched.sim, "return world:get(1, 'Soot').depth"), "3");
    watched.game.write("entities/main.yaml", FURNACE_YAML);
    assert_mentions(&watched.reloads_dropping()[0], &["`Soot` (1 entity)"]);
    assert_eq!(eval(&mut watched.sim, "return world:has(1, 'Soot')"), "false");
    assert_eq!(watched.heat(), "37");
}

#[test]
fn a_reload_that_fails_late_changes_and_prints_nothing() {
    let mut watched = Watched::furnace();
    let hash = watched.sim.hash().unwrap();
    drop(watched.sim.set_output(|line| panic!("printed {line}")));
    let soot = r#"tm.resource("Soot", { init = function()
                    world:get(1, "Furnace").heat = 0; print("cold"); error("blocked flue")
                  end })"#;
    watched.game.write("scripts/soot.lua", format!("{PRELUDE}{soot}"));
    assert_mentions(&watched.refuses(), &["blocked flue", "soot.lua:2"]);
    assert_eq!(watched.sim.hash().unwrap(), hash);
}

#[test]
fn hidden_state_is_reported_and_can_be_mended() {
    let counter = "local ticks = 0; tm.system('count', { pre = function() ticks = ticks + 1 end })";
    let mut watched = Watched::new(TempMod::of("", counter));
    watched.step(3);
    watched.write_main("-- Counts nothing.");
    let notices = watched.notices_within(PATIENCE);
    let [Notice::Reloaded { hidden: Some(errors), .. }] = &notices[..] else { panic!("{notices:?}") };
    assert_mentions(&errors.to_string(), &["`ticks`", "main.lua"]);
    watched.sim.capture().unwrap();
}
