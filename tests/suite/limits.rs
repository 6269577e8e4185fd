//! Runaway scripts end in an error that names them.

use std::time::Duration;

use tidemill::{Limits, Options, Sim};

use crate::support::{TempMod, assert_mentions, eval, failure};

fn in_system(body: &str) -> TempMod {
    TempMod::of("", &format!("\ntm.system('runaway', {{ pre = function() {body} end }})"))
}

fn limited(game: &TempMod, time: Option<Duration>, memory: Option<usize>) -> Options {
    let defaults = Limits::default();
    Options {
        limits: Limits { time: time.or(defaults.time), memory: memory.or(defaults.memory) },
        ..game.options()
    }
}

const SHORT: Option<Duration> = Some(Duration::from_millis(250));

#[test]
fn the_time_limit_stops_every_kind_of_endless_loop() {
    let loops = [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "local function again() return again() end again()",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "local found = ('a'):rep(60):find(('a-'):rep(30) .. 'b')",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "while true do world:try(world.count, world) end",
        "world:add_grid('g', 900, 900, 9) world:set_cost('g', 0, 0, 1) \
         while true do pcall(world.path, world, 'g', 0, 0, 899, 899) end",
    ];
    for body in loops {
        let game = in_system(body);
        assert_mentions(
            &failure(&limited(&game, SHORT, None), 1),
            &["time limit of 250ms", "main.lua:2:", "`runaway`"],
        );
    }
    let loading = [
        "while true do end",
        "tm.component('A', { construct = function() while true do end end })",
        "tm.patch_component('Position', function() while true do end end)",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
    ];
    for script in loading {
        let game = TempMod::of("", script);
        assert_mentions(&failure(&limited(&game, SHORT, None), 0), &["time limit", "main.lua:1:"]);
    }
}

#[test]
fn a_vm_goes_on_after_a_limit() {
    let game = TempMod::of("", "");
    let mut sim = Sim::new(&limited(&game, SHORT, Some(8 << 20))).unwrap();
    for runaway in ["while true do end", "local list = {} for n = 1, 1e9 do list[n] = n end"] {
        assert_mentions(&sim.eval(runaway).unwrap_err().to_string(), &["limit"]);
        assert_eq!(eval(&mut sim, "return (pcall(error))"), "false");
    }
}

#[test]
fn the_memory_limit_is_a_script_error_wherever_it_strikes() {
    let growers = [
        "local list = {} while true do for e in world:query('Position') do list[#list + 1] = { e } end
           world:spawn(nil, { Position = { x = #list } }) end",
        "while true do world:spawn() end",
        "while true do world:after(9, nil, 'later', { 1, 2, 3 }) end",
        "local list = {} while true do pcall(function() list[#list + 1] = ('x'):rep(9999) .. #list end) end",
        "world:try(function() local p = world:add(world:spawn(), 'Position') while true do p.x = 1 end end)",
        "local t = {} for _ = 1, 50 do t = { t, t } end world:emit('big', t)",
    ];
    for body in growers {
        let game = in_system(body);
        for kibibytes in [700, 1024, 1777, 4096] {
            let text = failure(&limited(&game, None, Some(kibibytes << 10)), 1);
            assert_mentions(&text, &["memory limit", "main.lua:"]);
        }
    }
}

#[test]
fn a_limit_too_small_to_load_in_is_an_error() {
    for bytes in (0..300).map(|step| 1 + step * 997).step_by(7) {
        let options =
            Options { limits: Limits { memory: Some(bytes), time: None }, ..Options::new("garden") };
        if let Err(error) = Sim::new(&options) {
            assert_mentions(&error.to_string(), &["memory"]);
        }
    }
}

#[test]
fn an_error_in_a_nearly_full_heap_keeps_its_message_and_the_limit() {
    let script = "local function dive(depth) return depth == 0 and error('sunk') or dive(depth - 1) + 1 end
        return function(bytes) local ballast = {} for n = 1, bytes / 64 do ballast = { ballast } end dive(300) end";
    let game = TempMod::of("", script);
    let mut sim = Sim::new(&limited(&game, None, Some(1 << 20))).unwrap();
    let outcomes: Vec<_> = (0..300)
        .map(|step| sim.eval(&format!("require('game.main')({})", step << 13)).unwrap_err().to_string())
        .collect();
    assert!(outcomes.iter().all(|text| text.contains("sunk") || text.contains("memory limit")));
    assert_mentions(&outcomes[0], &["sunk"]);
    assert_mentions(&outcomes[299], &["memory limit"]);
}

#[test]
fn endless_chains_and_recursions_end_in_an_error() {
    let cases = [
        ("tm.on('a', function() world:emit('a') end)", "world:emit('a')", "endless chain of events: `a`"),
        ("tm.on('a', function() world:emit('a') world:emit('a') end)", "world:emit('a')", "endless chain"),
        ("tm.on('a', function() world:after(0, nil, 'a') end)", "world:emit('a')", "timers without delay"),
        (
            "tm.component('A', { init = function() world:spawn(nil, { 'A' }) end })",
            "world:spawn(nil, { 'A' })",
            "nested more than 1000",
        ),
        (
            "tm.component('A', { on = { a = function(a) world:call(a.entity, 'a') end } })",
            "world:call(world:spawn(nil, { 'A' }), 'a')",
            "stack overflow",
        ),
        ("local t = 0 for _ = 1, 50 do t = tm.record { a = t, b = t } end", "", "at most 10000 others"),
        ("local function f() world:try(f) end", "f()", "stack overflow"),
        ("local function f() coroutine.wrap(f)() end", "f()", "nested more than 64"),
        ("local function f() local _ = ('a'):gsub('a', f) end", "f()", "nested more than 64"),
    ];
    for (declaration, start, message) in cases {
        let game = TempMod::of("", &format!("{declaration} tm.setup(function() {start} end)"));
        let options = Options { limits: Limits { time: None, ..Limits::default() }, ..game.options() };
        assert_mentions(&failure(&options, 0), &[message, "main.lua:1:"]);
    }
}

#[test]
fn many_entities_with_table_fields_load_and_tick() {
    let yaml = "id: bag\ncomponents: [Bag]\n---\nscenario: default\nspawn: [{template: bag, count: 200000}]";
    let script = "tm.component('Bag', { state = { items = tm.list(tm.int()) } })
        tm.system('fill', { query = { 'Bag' }, each = function(bag, e) table.insert(bag.items, e) end })";
    let game = TempMod::of(yaml, script);
    let mut sim = game.start();
    sim.step(1).unwrap();
    let mut loaded = Sim::load(&game.options()).unwrap();
    loaded.restore(&sim.capture().unwrap(), tidemill::Loss::Refuse).unwrap();
    loaded.step(1).unwrap();
    assert_eq!(eval(&mut loaded, "return world:get(200000, 'Bag').items"), "[200000, 200000]");
}
