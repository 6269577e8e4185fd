//! Saves and migration, from scripts to the file and back.

use std::path::Path;

use tidemill::{Diagnostics, Loss, Options, Sim, Snapshot};

use crate::support::{PRELUDE, TempMod, assert_mentions, eval};

const SAVED: &str = "tests/fixtures/saved";

fn resume(options: &Options, snapshot: &Snapshot) -> Result<Sim, Diagnostics> {
    let mut sim = Sim::load(options)?;
    sim.restore(&Snapshot::from_bytes(&snapshot.to_bytes())?, Loss::Refuse)?;
    Ok(sim)
}

fn assert_oddities_are_exact(sim: &mut Sim) {
    let expected = r#"{281474976710655: [inf, -inf, -0], "\xff": {3: "sparse", mixed: []}, true: null}"#;
    assert_eq!(eval(sim, "return world:resource('Lore').oddities"), expected);
}

#[test]
fn a_game_that_is_saved_and_loaded_at_every_tick_plays_on_alike() {
    let options = Options::new(SAVED);
    let mut straight = Sim::new(&options).unwrap();
    let mut relay = Sim::new(&Options { jit: false, ..options.clone() }).unwrap();
    for _ in 0..60 {
        relay = resume(&options, &relay.capture().unwrap()).unwrap();
        straight.step(1).unwrap();
        relay.step(1).unwrap();
        assert_eq!(straight.capture().unwrap().diff(&relay.capture().unwrap()), []);
    }
    assert_oddities_are_exact(&mut relay);
}

#[test]
fn the_save_of_format_1_still_opens() {
    let path = Path::new("tests/fixtures/format-1.save");
    let snapshot = Snapshot::load(path).unwrap();
    if Snapshot::FORMAT == 1 {
        assert!(
            snapshot.to_bytes() == std::fs::read(path).unwrap(),
            "format 1 is no longer written as it was"
        );
    }
    assert_eq!(snapshot.grids["land"].costs, [1, 0, 255, 2, 3, 4]);
    assert_eq!((snapshot.tick, snapshot.seed, &*snapshot.mods[0].version), (30, 1, "1.0.0"));
    let mut sim = Sim::load(&Options::new(SAVED)).unwrap();
    assert_eq!(sim.restore(&snapshot, Loss::Refuse).unwrap(), [""; 0]);
    assert_oddities_are_exact(&mut sim);
    sim.step(30).unwrap();
    sim.capture().unwrap();
}

#[test]
fn extreme_numbers_in_plain_fields_come_back_exactly() {
    let game = TempMod::of(
        "",
        "tm.resource('N', { state = { high = 0, low = 0, zero = 1, by_key = tm.map(tm.int(), tm.number()) } })
         tm.setup(function()
           local n = world:resource('N')
           n.high, n.low, n.zero, n.by_key[2 ^ 48 - 1] = math.huge, -math.huge, -1 / math.huge, 5e-324
         end)",
    );
    let mut sim = resume(&game.options(), &game.start().capture().unwrap()).unwrap();
    let read = "local n = world:resource('N'); return { n.high, n.low, n.zero, n.by_key }";
    assert_eq!(eval(&mut sim, read), "[inf, -inf, -0, {281474976710655: 5e-324}]");
}

#[test]
fn the_deepest_data_that_a_script_can_store_loads() {
    let game = TempMod::of("", "tm.resource('Box', { state = { inside = tm.any() } })");
    let mut sim = game.start();
    let nest = |depth| {
        format!(
            "{PRELUDE}local t = {{}}; for _ = 1, {depth} do t = {{ t }} end
                 world:resource('Box').inside = t; world:after(5, nil, 'open', t)"
        )
    };
    let stored = (0..1000).map_while(|depth| sim.eval(&nest(depth)).and_then(|_| sim.capture()).ok());
    let (depth, deepest) = stored.enumerate().last().unwrap();
    assert!((50..999).contains(&depth));
    assert_eq!(resume(&game.options(), &deepest).unwrap().hash().unwrap(), deepest.hash());
}

#[test]
fn tables_that_refer_to_each_other_are_refused_with_the_path() {
    let uses = [
        "world:resource('Box').inside = a",
        "world:resource('Box').inside = {}; world:resource('Box').inside.deep = a",
        "world:emit('met', a)",
        "world:after(5, nil, 'met', a)",
    ];
    for usage in uses {
        let lua = format!(
            "tm.resource('Box', {{ state = {{ inside = tm.any() }} }})
             tm.on('met', function() end)
             tm.setup(function() local a, b = {{}}, {{}}; a.friend, b.foe = b, a; {usage} end)"
        );
        assert_mentions(&TempMod::of("", &lua).failure(1), &[".friend.foe"]);
    }
}

const VERSION_1: &str = "tm.component('Furnace', { config = { gain = 1 }, state = { heat = 0 } })
    tm.setup(function() world:spawn(nil, { Furnace = { heat = 37, gain = 2 } }) end)";

fn version_3(migrate: &str) -> TempMod {
    let fields = "config = { gain = 1 }, state = { temperature = 0, fuel = 10 }";
    TempMod::of("", &format!("tm.component('Furnace', {{ version = 3, {fields}, {migrate} }})"))
}

#[test]
fn version_1_loads_straight_into_version_3() {
    let saved = TempMod::of("", VERSION_1).start().capture().unwrap();
    let game = version_3(
        "migrate = function(data, version)
           if version < 3 then data.temperature, data.heat = data.heat, nil end
           return data
         end",
    );
    let once = resume(&game.options(), &saved).unwrap();
    let mut twice = resume(&game.options(), &once.capture().unwrap()).unwrap();
    let read = "local f = world:get(1, 'Furnace'); return { f.temperature, f.fuel, f.gain }";
    assert_eq!(eval(&mut twice, read), "[37, 10, 2]");
}

#[test]
fn a_migration_that_is_missing_or_fails_leaves_the_file_and_the_world_whole() {
    let old = TempMod::of("", VERSION_1);
    let path = old.root().join("game.save");
    old.start().capture().unwrap().save(&path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let cases = [
        ("", &["would be lost", "`Furnace.heat` (1 entity)"]),
        ("migrate = function() error('no way') end", &["no way", "main.lua:1"]),
        ("migrate = function() end", &["`Furnace`", "return data"]),
        ("migrate = function() return 1 end", &["main.lua:1", "return data"]),
    ];
    for (migrate, expected) in cases {
        let mut sim = version_3(migrate).start();
        let hash = sim.hash().unwrap();
        let errors = sim.restore(&Snapshot::load(&path).unwrap(), Loss::Refuse).unwrap_err();
        assert_mentions(&errors.to_string(), expected);
        assert_eq!(sim.hash().unwrap(), hash);
    }
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_mod_can_be_added_to_a_save_and_is_then_missed() {
    let game = TempMod::of("", VERSION_1);
    let smoke = "tm.resource('Smoke', { state = { puffs = 0 } })
                 tm.setup(function() world:resource('Smoke').puffs = world:count('Furnace') end)";
    game.write("../smoke/scripts/main.lua", format!("{PRELUDE}{smoke}"));
    let mut both = game.options();
    both.mods.push(game.root().join("smoke").to_str().unwrap().into());
    let mut sim = resume(&both, &game.start().capture().unwrap()).unwrap();
    assert_eq!(eval(&mut sim, "return world:resource('Smoke').puffs"), "1");

    let refusal = resume(&game.options(), &sim.capture().unwrap()).err().unwrap().to_string();
    assert_mentions(&refusal, &["the mod `smoke`", "the resource `Smoke`"]);
}

#[test]
fn a_new_field_of_a_constructed_component_takes_what_construct_gives() {
    let component = |state: &str, built: &str| {
        format!(
            "tm.component('Tank', {{ input = {{ size = 1 }}, config = {{ room = 0 }}, state = {{ {state} }},
               construct = function(data) return {{ room = data.size * 10, {built} }} end }})
             tm.setup(function() world:spawn('tank'); world:spawn('tank', {{ Tank = {{ size = 3 }} }}) end)"
        )
    };
    let yaml = "id: tank\ncomponents: {Tank: {size: 2}}";
    let saved = TempMod::of(yaml, &component("rust = 0", "rust = 4")).start().capture().unwrap();
    let game = TempMod::of(yaml, &component("rust = 0, oil = 0", "oil = data.size"));
    let read =
        "local a, b = world:get(1, 'Tank'), world:get(2, 'Tank'); return { a.oil, b.oil, b.room, b.rust }";
    assert_eq!(eval(&mut resume(&game.options(), &saved).unwrap(), read), "[2, 3, 30, 4]");
}

#[test]
fn a_config_that_became_required_names_the_entity_without_it() {
    let script = |size| {
        format!(
            "tm.component('Pot', {{ config = {{ size = {size} }} }})
            tm.setup(function() world:spawn() world:spawn(nil, {{ 'Pot' }}) end)"
        )
    };
    let snapshot = TempMod::of("", &script("1")).start().capture().unwrap();
    let stricter = TempMod::of("", &script("tm.number { required = true }"));
    let errors = resume(&stricter.options(), &snapshot).err().unwrap();
    assert_mentions(&errors.to_string(), &["the saved entity 2: Pot: missing field `size`"]);
}

#[test]
fn an_override_that_is_not_a_map_is_saved_and_migrated() {
    let game = |state: &str| {
        let lua = format!(
            "tm.component('Tag', {{ input = tm.any(), config = {{ value = tm.any() }}, state = {{ {state} }},
               construct = function(data) return {{ value = data }} end }})
             tm.setup(function() world:spawn(nil, {{ Tag = 5 }}); world:spawn(nil, {{ Tag = {{ 6, 7 }} }}) end)"
        );
        TempMod::of("", &lua)
    };
    let saved = game("").start().capture().unwrap();
    for state in ["", "age = 0"] {
        let read = "return { world:get(1, 'Tag').value, world:get(2, 'Tag').value[2] }";
        assert_eq!(eval(&mut resume(&game(state).options(), &saved).unwrap(), read), "[5, 7]");
    }
}

#[test]
fn minus_zero_among_integers_reads_the_same_after_a_load() {
    let game =
        TempMod::of("", "tm.resource('Steps', { state = { list = tm.list(tm.int()), key = tm.key() } })");
    let mut sim = game.start();
    let steps = "local steps = world:resource('Steps'); ";
    eval(
        &mut sim,
        &format!("{steps}local z = -world:tick(); steps.key, steps.list = z, {{ z }}; steps.list[2] = z"),
    );
    let mut loaded = resume(&game.options(), &sim.capture().unwrap()).unwrap();
    for sim in [&mut sim, &mut loaded] {
        let text = eval(sim, &format!("{steps}return steps.key .. ' ' .. table.concat(steps.list, ' ')"));
        assert_eq!(text, r#""0 0 -0""#);
    }
}
