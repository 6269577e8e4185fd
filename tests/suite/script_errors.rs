//! What modders are told about mistakes in their scripts.

use tidemill::{Options, Sim};

use crate::support::{PRELUDE, TempMod, assert_mentions, failure};

#[test]
fn an_error_in_play_names_line_system_entity_and_tick_without_kernel_frames() {
    let script = "
        tm.component('Hungry', { state = { hunger = 0 } })
        local function feed(hungry)
          hungry.hunegr = 0
        end
        tm.system('starve', { query = { 'Hungry' }, each = function(hungry, e)
          if world:tick() == 300 and e == 200 then feed(hungry) end
        end })
        tm.setup(function() for _ = 1, 500 do world:spawn(nil, { Hungry = true }) end end)";
    let text = TempMod::of("", script).failure(1000);
    let parts = [
        "main.lua:4:11",
        "hungry.hunegr = 0",
        "did you mean `hunger`?",
        "in system `starve`, entity 200, tick 300",
    ];
    assert_mentions(&text, &parts);
    assert_mentions(&text, &["main.lua:4: in `feed`", "main.lua:7: in `each` of system `starve`"]);
    assert!(!text.contains("kernel"), "{text}");
}

#[test]
fn an_error_in_a_hook_names_the_hook_and_what_set_it_off() {
    let script = "
        tm.component('Egg', { init = function(self) return self.entity + nil end })
        tm.system('lay', { pre = function() world:spawn(nil, { Egg = true }) end })";
    assert_mentions(
        &TempMod::of("", script).failure(1),
        &["main.lua:2:", "in `init` of `Egg`, in system `lay`, entity 1, tick 1"],
    );
}

#[test]
fn one_pass_finds_every_mistake_in_the_declarations() {
    let script = "
        tm.component('A', { requires = { 'Bee' }, stat = {} })
        tm.component('Bees', { state = { n = tm.int { defualt = 1 }, m = tm.int { default = 0.5 }, l = {} } })
        tm.component('A', {})
        tm.component('C', { extends = 'Beez', config = { x = 1 }, state = { x = 1 } })
        tm.component('X', { requires = { 'Y' } }) tm.component('Y', { requires = { 'X' } })
        tm.system('s', { query = { 'Posiiton' }, after = { 'tt' }, each = 1 })
        tm.system('t', { after = 'u' }) tm.system('u', { after = 't', each = print })
        tm.patch_system('ss', print)";
    let game = TempMod::of("components: {Position: {z: 1}}", script);
    game.write("scripts/broken.lua", "local x = = 1");
    game.write("scripts/needs_broken.lua", "require 'game.broken'");
    let errors = Sim::load(&game.options()).err().unwrap();
    let expected = [
        ("broken.lua:1:1", "unexpected symbol"),
        ("main.lua:2:29", "`A` requires the unknown component `Bee`"),
        ("main.lua:2:51", "unknown key `stat`"),
        ("main.lua:3:55", "no option `defualt`"),
        ("main.lua:3:9", "default: expected an integer"),
        ("main.lua:3:100", "`l` must be a type"),
        ("main.lua:4:23", "declared twice"),
        ("main.lua:5:40", "extends the unknown component `Beez`"),
        ("main.lua:5:58", "is already in config"),
        ("main.lua:6:29", "cycle: X -> Y -> X"),
        ("main.lua:7:37", "unknown component `Posiiton`"),
        ("main.lua:7:61", "unknown system `tt`"),
        ("main.lua:7:68", "must be a function"),
        ("main.lua:8:9", "cycle: t after u after t"),
        ("main.lua:8:71", "has `each` but no `query`"),
        ("main.lua:9:26", "unknown system `ss`"),
        ("main.yaml:1:25", "unknown field `z`"),
    ];
    for (place, message) in expected {
        let found = errors.0.iter().find(|error| error.message.contains(message));
        let found = found.unwrap_or_else(|| panic!("no `{message}` in {errors}"));
        assert!(found.place.as_ref().unwrap().to_string().ends_with(place), "{message}: {:?}", found.place);
    }
    assert_eq!(errors.0.len(), expected.len(), "{errors}");
}

#[test]
fn a_broken_script_causes_no_errors_about_what_it_would_have_declared() {
    let game = TempMod::of("components: [Hungry, Typo]", "tm.component('Hungry', {)");
    let errors = Sim::load(&game.options()).err().unwrap();
    assert_eq!(errors.0.len(), 2, "{errors}");
    assert_mentions(&errors.0[1].message, &["`Typo`"]);
}

#[test]
fn an_error_from_construct_stands_once_where_the_data_was_written() {
    let yaml =
        "id: base\ncomponents:\n  Box: {side: 3}\n---\n{id: a, extends: base}\n---\n{id: b, extends: base}";
    let script = "tm.component('Box', { input = { side = 2 }, construct = function(data)
        assert(data.side % 2 == 0, 'the side must be even') return {} end })";
    let errors = Sim::load(&TempMod::of(yaml, script).options()).err().unwrap();
    assert_eq!(errors.0.len(), 1, "{errors}");
    assert_mentions(&errors.to_string(), &["the side must be even", "main.yaml:3:", "main.lua:2:"]);
}

#[test]
fn common_slips_come_with_their_fix() {
    let cases = [
        ("world:spawn()", "move this into tm.setup"),
        ("local roll = math.random()", "move this into tm.setup"),
        ("local wolf = tm.templates.wolf", "cannot be read while scripts load"),
        ("for _ in pairs(tm.templates) do end", "cannot be read while scripts load"),
        ("tm.compnent('A')", "did you mean `component`?"),
        ("require 'main'", "did you mean `game.main`?"),
        ("require 'game.main'", "still loading"),
        ("local now = os.time()", "sandbox"),
        ("tm.setup(function() world.spawn() end)", "with a colon"),
        ("tm.setup(function() world:spwan() end)", "did you mean `spawn`?"),
        ("tm.setup(function() tm.component('Late') end)", "only be called while scripts load"),
        ("tm.setup(function() world:spawn { Position = true } end)", "components come second"),
        ("tm.setup(function() world:count { 'Position' } end)", "without braces"),
        (
            "tm.setup(function() local _ = world:add(world:spawn(), 'Position')[1] end)",
            "use one of its fields",
        ),
        ("tm.setup(function() error({}) end)", "raised a table"),
        ("tm.setup(function() world:despawn(world:add(world:spawn(), 'Position')) end)", "view.entity"),
    ];
    for (script, advice) in cases {
        assert_mentions(&TempMod::of("", script).failure(0), &[advice, "main.lua:1:"]);
    }
}

#[test]
fn state_that_a_save_would_lose_is_named() {
    let cases = [
        ("local count = 0", "count = count + 1", "the local `count` of game/scripts/bats.lua"),
        (
            "local seen = { bats = {} }",
            "seen.bats[1] = true",
            "the local `seen` of game/scripts/bats.lua changed during play at `seen.bats[1]`",
        ),
        (
            "local flight = coroutine.wrap(function() while true do coroutine.yield() end end)",
            "flight()",
            "the local `flight`",
        ),
        ("local word = ('a b'):gmatch '%a'", "word()", "the local `word`"),
        ("", "count = 1", "the global `count` cannot be assigned"),
    ];
    for (declaration, change, message) in cases {
        let script =
            format!("{PRELUDE}\n{declaration}\ntm.system('bats', {{ pre = function() {change} end }})");
        let place = if declaration.is_empty() { "bats.lua:3:1" } else { "bats.lua:2:7" };
        assert_mentions(&TempMod::new(&[("scripts/bats.lua", &script)]).failure(7), &[message, place]);
    }
    let cache =
        "local cache = tm.scratch() tm.system('s', { pre = function() cache[world:tick()] = {} end })";
    let mut sim = TempMod::of("", cache).start();
    sim.step(3).and_then(|()| sim.capture()).unwrap();
}

#[test]
fn bad_contents_are_found_by_a_hash_and_traced_to_their_system_under_strict() {
    let cases = [
        ("bag.items[1] = 'x'", "entity 1: Bag.items[1]: expected an integer"),
        ("bag.items[3] = 1", "hole at position 1"),
        ("bag.notes.a = {} bag.notes.a.b = bag.notes", "Bag.notes.a.b: the table contains itself"),
        ("bag.notes.a = bag.items", "also stands in another place"),
        ("table.insert(bag.spots, bag.home)", "Bag.spots[1]: the table is a read-only one"),
        ("bag.notes.a = { tm.settings }", "Bag.notes.a[1]: the table is a read-only one"),
        ("bag.spots[1] = SPOTS[1]", "Bag.spots[1]: a script's local or module holds the same table"),
        ("bag.spots[1] = {}", "missing field `x`"),
    ];
    for (edit, message) in cases {
        let script = format!(
            "local SPOTS = {{ {{ x = 1 }} }}
             tm.component('Bag', {{ state = {{ items = tm.list(tm.int()), notes = tm.any {{ default = {{}} }},
               spots = tm.list(tm.record {{ x = 0 }}) }}, config = {{ home = tm.record {{ x = 0 }} }} }})
             tm.system('pack', {{ query = {{ 'Bag' }}, each = function(bag) {edit} end }})
             tm.setup(function() world:spawn(nil, {{ Bag = true }}) end)"
        );
        let game = TempMod::of("", &script);
        assert_mentions(&game.failure(1), &[message, "--strict"]);
        assert_mentions(
            &failure(&Options { strict: true, ..game.options() }, 1),
            &[message, "in system `pack`"],
        );
    }
}

#[test]
fn a_name_that_a_save_could_not_hold_is_refused_where_it_is_declared() {
    for script in [
        r"tm.component('\255', {})",
        r"tm.on('\255', print)",
        r"tm.component('A', { state = { ['\255'] = 1 } })",
        r"tm.component('A', { on = { ['\255'] = print } })",
    ] {
        assert_mentions(&TempMod::of("", script).failure(0), &["UTF-8", "main.lua:1"]);
    }
}

#[test]
fn odd_errors_are_put_into_words() {
    for (script, words) in [
        ("error()", "a script raised nil as its error"),
        ("error {}", "a script raised a table as its error"),
        ("error(tm.null)", "error: null"),
        ("tm.setup(function() return world:add(world:spawn(), 'Position') - 1 end)", "use one of its fields"),
    ] {
        let text = TempMod::of("", script).failure(0);
        assert_mentions(&text, &[words]);
        assert!(!text.contains("`fn`"), "{text}");
    }
}
