//! The loop that goes straight down the columns gives the same results as the general one.

use tidemill::{Options, Sim};

use crate::support::{TempMod, assert_mentions, eval};

const WORLD: &str = "
    local floor, cache = math.floor, tm.scratch()
    local leader, context = nil, {}
    local function put(holder, view) holder.view = view end
    local function clamp(n) return math.max(0, math.min(n, 50)) end
    local RULES = { pot = { rate = 2 }, clamp = clamp }
    tm.component('Pot', {
      config = { size = 4, spices = tm.list(tm.int(), { default = { 1, 2 } }) },
      state = { heat = 0, count = tm.int(), mood = tm.enum { 'cold', 'hot' }, lid = false, owner = tm.entity(),
        label = '', log = tm.list(tm.int(), { default = { 7 } }) },
      methods = { warm = function(self, by) self.heat = clamp(self.heat + by) end,
        call = function(self) world:emit('hi') end },
    })
    tm.component('Tag')
    tm.on('lead', function(e) leader = world:get(e, 'Pot') end)
    tm.system('stir', { pre = function()
      for _ = 1, 9 do
        local e = world:spawn(nil, { Pot = { heat = math.random(40), size = math.random(3) }, Position = true })
        if math.random(2) == 1 then world:add(e, 'Tag') end
      end
      for e in world:query 'Pot' do if math.random(20) == 1 then world:despawn(e) end end
    end })";

fn game(body: &str) -> TempMod {
    let system = format!(
        "tm.system('cook', {{ query = {{ 'Pot', 'Position' }}, each = function(pot, at, e) {body} end }})"
    );
    TempMod::of("", &format!("{WORLD}\n{system}"))
}

/// Each path has view types of its own, which Lua's own messages name.
fn sweeps(body: &str) -> bool {
    let text = game(&format!("local _ = -pot; {body}")).failure(1);
    assert_mentions(&text, &["struct tm_"]);
    text.contains("tm_row")
}

#[test]
fn pure_bodies_are_swept_with_the_same_results() {
    let bodies = [
        "at.x = at.x + pot.heat * tm.dt",
        "pot.count = floor(pot.heat / pot.size) % 7 + #pot.spices",
        "pot.heat = RULES.clamp(pot.heat + RULES.pot.rate)",
        "pot.mood = pot.heat > 20 and 'hot' or 'cold'; pot.lid = not pot.lid",
        "pot:warm(pot.spices[2]); pot.owner = e; at.y = pot.entity",
        "pot.lid = pot.heat == at.x or floor(pot.heat) == pot.count",
        "local own = pot; own.log = pot.spices; pot.label = pot.mood .. e",
    ];
    for body in bodies {
        assert!(sweeps(body), "{body}");
        let game = game(body);
        let hashes = [true, false].map(|jit| {
            let mut sim = Sim::new(&Options { jit, ..game.options() }).unwrap();
            sim.step(80).and_then(|()| sim.hash()).unwrap()
        });
        assert_eq!(hashes[0], hashes[1], "{body}");
    }
}

#[test]
fn whatever_could_see_the_order_or_keep_a_view_is_not_swept() {
    let bodies = [
        "pot.heat = math.random()",
        "print(e)",
        "world:despawn(e)",
        "pot:call()",
        "pot[pot.label](pot)",
        "cache[1] = pot",
        "cache.last = pot",
        "pot.heat = cache.heat",
        "floor = pot",
        "local kept = { pot }",
        "local function kept() return pot end",
        "error(pot)",
        "coroutine.yield(pot)",
        "local library = math; library.random()",
        "pot.lid = pot == at",
        "local own = pot.lid and at or pot; pot.lid = own == at",
        "pot.heat = leader.heat",
        "pot.heat = context.leader.heat",
        "put(context, pot)",
        "put(RULES.pot, pot)",
        "put(pot.log, pot)",
        "put(pot[pot.label], pot)",
    ];
    for body in bodies {
        assert!(!sweeps(body), "{body}");
    }
}

#[test]
fn an_entry_that_pre_replaces_is_read_in_the_order_of_ids() {
    let script = "
        local start = { x = 0 }
        local context = { leader = start }
        tm.component('Tag')
        tm.setup(function() world:spawn(nil, { Position = { x = 1 }, Tag = true }) world:spawn(nil, { 'Position' })
          world:spawn(nil, { Position = { x = 1 }, Tag = true }) end)
        tm.system('follow', { query = { 'Position' }, pre = function() context.leader = world:get(2, 'Position') end,
          each = function(at) at.x = context.leader.x + 1 end, post = function() context.leader = start end })";
    let mut sim = TempMod::of("", script).start();
    sim.step(1).unwrap();
    assert_eq!(eval(&mut sim, "return { world:get(1, 'Position').x, world:get(3, 'Position').x }"), "[1, 2]");
}

#[test]
fn a_sweep_keeps_every_check_and_names_its_entity() {
    let text = game("if e == 5 then pot.count = 0.5 end").failure(1);
    assert_mentions(&text, &["Pot.count: expected an integer", "system `cook`, entity 5, tick 1"]);
    for culprit in 1..=10 {
        let script = format!(
            "tm.setup(function() for n = 1, 10 do world:spawn(nil, {{ Position = {{ x = n - {culprit} }} }}) end end)
            tm.system('divide', {{ query = {{ 'Position' }}, each = function(at) at.y = 0 / at.x end }})"
        );
        assert_mentions(&TempMod::of("", &script).failure(1), &["NaN", &format!("entity {culprit}, tick 1")]);
    }
}

#[test]
fn swept_writes_reach_changed_and_newcomers_from_pre_wait() {
    let script = "
        tm.component('A', { state = { n = 0, seen = 0 } })
        tm.system('write', { query = { 'A' }, each = function(a) a.n = a.n + 1 end })
        tm.system('see', { query = { 'A' }, changed = { 'A' }, each = function(a) a.seen = a.n end })
        tm.system('step', { query = { 'Position' }, pre = function() world:spawn(nil, { 'A', 'Position' }) end,
          each = function(at) at.x = at.x + 1 end })";
    let mut sim = TempMod::of("", script).start();
    sim.step(3).unwrap();
    assert_eq!(eval(&mut sim, "return { world:get(1, 'A').seen, world:get(1, 'Position').x }"), "[2, 2]");
}
