//! What is recorded, in which order, and with which cause.

use tidemill::journal::{Event, Filter, Format, Journal, Ring};
use tidemill::{Loss, Sim};

use super::{listen, take};
use crate::support::{TempMod, assert_mentions, eval};

const KNIGHT: &str = "id: knight\ncomponents: {Position: {x: 5, y: 4}, Pack: }\n---\nscenario: default\nspawn: [{template: knight}]";
const PARTS: &str = r#"
tm.component("Pack", { state = { items = tm.list(tm.text()), owner = "" } })
tm.component("Burning", { state = { heat = 1 } })
"#;

fn knight(lua: &str) -> TempMod {
    TempMod::of(KNIGHT, &format!("{PARTS}{lua}"))
}

fn state_events() -> Filter {
    Filter { events: Event::ALL[..5].to_vec(), ..Filter::default() }
}

/// The state events of the first tick.
fn first_tick(lua: &str) -> Vec<String> {
    let mut sim = knight(lua).start();
    let ring = listen(&mut sim, state_events());
    sim.step(1).unwrap();
    take(&ring)
}

#[test]
fn a_knight_who_catches_fire_and_is_put_out_is_spawned_once() {
    let game = knight(
        r#"tm.system("fire", { query = { "Position" }, each = function(_, e)
          if world:tick() == 1 then world:add(e, "Burning") else world:remove(e, "Burning") end
        end })"#,
    );
    let mut sim = Sim::load(&game.options()).unwrap();
    let ring = listen(&mut sim, Filter { entities: vec![1], ..Filter::default() });
    sim.start().unwrap();
    sim.step(3).unwrap();
    let expected = [
        r#"1 e_created id=1 template="knight" by scenario:default"#,
        "1 c_added Position(5,4) by scenario:default",
        r#"1 c_added Pack([],"") by scenario:default"#,
        "1 c_added Burning(1) by system:fire",
        "1 c_removed Burning(1) by system:fire",
    ];
    assert_eq!(take(&ring), expected);
}

#[test]
fn assignments_in_a_row_are_one_record_and_none_is_hidden() {
    let lines = first_tick(
        r#"tm.system("move", { query = { "Position", "Pack" }, each = function(at, pack)
          at.x, at.y = 6, 7
          pack.owner = ""
          at.x = 6
          at.y = 0
          at.y = 7
          pack.owner = "ann"
          pack.owner = "bo"
        end })"#,
    );
    let expected = [
        "1 c_replaced Position(5,4) Position(6,7) changed=x,y by system:move",
        "1 c_replaced Position(6,7) Position(6,0) changed=y by system:move",
        "1 c_replaced Position(6,0) Position(6,7) changed=y by system:move",
        r#"1 c_replaced Pack([],"") Pack([],"ann") changed=owner by system:move"#,
        r#"1 c_replaced Pack([],"ann") Pack([],"bo") changed=owner by system:move"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn edits_inside_a_list_go_to_whoever_made_them() {
    let lines = first_tick(
        r#"tm.patch_component("Pack", function(spec)
          spec.on.give = function(self, item) table.insert(self.items, item) end
        end)
        tm.system("loot", { query = { "Pack" }, each = function(pack, e)
          local items = pack.items
          items[1] = "a"
          world:call(e, "give", "b")
          items[1] = "c"
          world:call(e, "give", "d")
          table.remove(items, 1)
          world:despawn(e)
          items[1] = "too late"
        end })"#,
    );
    let expected = [
        r#"1 c_replaced Pack([],"") Pack(["a"],"") changed=items by system:loot"#,
        r#"1 c_replaced Pack(["a"],"") Pack(["a","b"],"") changed=items by system:loot/handler:Pack.give"#,
        r#"1 c_replaced Pack(["a","b"],"") Pack(["c","b"],"") changed=items by system:loot"#,
        r#"1 c_replaced Pack(["c","b"],"") Pack(["c","b","d"],"") changed=items by system:loot/handler:Pack.give"#,
        r#"1 c_replaced Pack(["c","b","d"],"") Pack(["b","d"],"") changed=items by system:loot"#,
        r#"1 c_removed Pack(["b","d"],"") by system:loot"#,
        "1 c_removed Position(5,4) by system:loot",
        "1 e_destroyed by system:loot",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_list_that_a_handler_hands_out_is_still_followed() {
    let lines = first_tick(
        r#"tm.patch_component("Pack", function(spec)
          spec.on.open = function(self, reply) reply.items = self.items end
          spec.on.fail = function(self) self.owner = "x" error("no") end
        end)
        tm.system("loot", { query = { "Position" }, each = function(at, e)
          local reply = {}
          world:call(e, "open", reply)
          pcall(world.call, world, e, "fail")
          at.x = 0
          reply.items[1] = "a"
        end })"#,
    );
    let expected = [
        r#"1 c_replaced Pack([],"") Pack([],"x") changed=owner by system:loot/handler:Pack.fail"#,
        "1 c_replaced Position(5,4) Position(0,4) changed=x by system:loot",
        r#"1 c_replaced Pack([],"x") Pack(["a"],"x") changed=items by system:loot"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_trial_writes_nothing() {
    let mut sim = knight(r#"tm.command("wait", {}) tm.on("rang", function() end)"#).start();
    let ring = listen(&mut sim, Filter::default());
    let trial = r#"world:try(function()
      world:get(1, "Position").x = 9
      table.insert(world:get(1, "Pack").items, "a")
      tm.log("hidden")
      world:emit("rang")
      world:command(1, "wait")
      world:despawn(world:spawn("knight"))
    end)"#;
    eval(&mut sim, trial);
    assert_eq!(take(&ring), [""; 0]);
}

#[test]
fn logic_events_name_what_ran() {
    let game = knight(
        r#"tm.resource("Bank", { state = { coins = 0 } })
        tm.setup(function() tm.log("hello", { n = 1 }) end)
        tm.command("pay", { args = { n = tm.int() },
          check = function(_, args) return args.n > 0, "pay something" end,
          apply = function(_, args) world:emit("paid", args.n) end })
        tm.on("paid", function(n) world:resource("Bank").coins = n end)
        tm.system("shop", { pre = function() world:command(1, "pay", { n = 0 }) world:command(1, "pay", { n = 2 }) end })
        tm.system("react", { query = { "Position" }, changed = { "Position" }, each = function() end })
        tm.system("crash", { query = { "Position" }, each = function(at) at.x = 1 error("boom") end })"#,
    );
    let mut sim = Sim::load(&game.options()).unwrap();
    let ring = listen(&mut sim, Filter::default());
    sim.start().unwrap();
    let start = take(&ring);
    assert_eq!(start[0], "- world_cleared by snapshot");
    let setup = "- setup_run by setup:game\n- log name=\"hello\" data={n:1} by setup:game";
    assert_mentions(&start.join("\n"), &["- c_added Bank(0) by snapshot", setup]);
    sim.step(1).unwrap_err();
    let expected = [
        "- system_run by system:shop",
        r#"- command_refused seat=1 command="pay" args={n:0} reason="pay something" by system:shop/command:pay"#,
        r#"- command_accepted seat=1 command="pay" args={n:2} by system:shop/command:pay"#,
        "- listener_run by system:shop/listener:paid",
        "- c_replaced Bank(0) Bank(2) changed=coins by system:shop/listener:paid",
        "- reactive_system_run by system:react",
        "- system_run by system:crash",
        "1 c_replaced Position(5,4) Position(1,4) changed=x by system:crash",
        r#"1 system_crashed error="boom" place="game/scripts/main.lua:12" by system:crash"#,
    ];
    assert_eq!(take(&ring), expected);
}

#[test]
fn the_world_is_listed_again_after_a_restore_and_a_reload() {
    let game = knight("");
    let mut sim = game.start();
    let (saved, ring) = (sim.capture().unwrap(), Ring::new(100));
    sim.set_journal(Journal::new(ring.clone()));
    let listing = take(&ring);
    assert_mentions(&listing.join("\n"), &["world_cleared", "1 c_added Position(5,4) by snapshot"]);
    sim.restore(&saved, Loss::Refuse).unwrap();
    assert_eq!(take(&ring), listing);
    sim.reload().unwrap();
    let mut instances = Vec::new();
    ring.for_each(|record| instances.push(record.context.instance));
    assert_eq!(instances[..2], [2, 3]);
    assert_eq!(take(&ring), [&["- reload by kernel".to_owned()], &listing[..]].concat());

    game.write("scripts/broken.lua", "(");
    sim.reload().unwrap_err();
    eval(&mut sim, "world:get(1, 'Position').y = 5");
    assert_eq!(take(&ring), ["1 c_replaced Position(5,4) Position(5,5) changed=y by eval"]);
    sim.take_journal().unwrap();
    eval(&mut sim, "world:despawn(1)");
    assert_eq!(take(&ring), [""; 0]);
}

#[test]
fn a_slot_is_reused_and_a_creation_index_is_not() {
    let mut sim = knight("").start();
    let ring = listen(&mut sim, Filter { events: vec![Event::EntityCreated], ..Filter::default() });
    eval(&mut sim, "world:despawn(1) world:despawn(world:spawn()) world:spawn()");
    let mut seen = Vec::new();
    ring.for_each(|record| seen.extend(record.entity.map(|e| (e.id.slot(), e.creation))));
    assert_eq!(seen, [(1, 2), (1, 3)]);
}

#[test]
fn a_component_gives_its_own_text() {
    let health = |log| {
        format!(
            "tm.component('Health', {{ config = {{ most = 40 }}, state = {{ hp = 30 }}, log = '{log}' }})"
        )
    };
    let mut sim = knight(&health("{hp} of {most}\\n")).start();
    let ring = listen(&mut sim, Filter::default());
    eval(&mut sim, "world:add(1, 'Health', { most = 50 }).hp = 7");
    let expected = [
        r"1 c_added Health(30 of 50\n) config={most:50} by eval",
        r"1 c_replaced Health(30 of 50\n) Health(7 of 50\n) changed=hp by eval",
    ];
    assert_eq!(take(&ring), expected);
    assert_mentions(&knight(&health("{hpp}")).failure(0), &["unknown field `hpp`", "main.lua:4", "`hp`"]);
}

#[test]
fn bad_data_in_a_list_does_not_stop_the_journal() {
    let lines = first_tick(
        r#"tm.system("spoil", { query = { "Pack" }, each = function(pack) pack.items[1] = pack.items end })"#,
    );
    assert_mentions(&lines[0], &["$unreadable", "contains itself", "by system:spoil"]);
}

#[test]
fn a_ring_keeps_only_its_last_records() {
    let (mut sim, ring) = (knight("").start(), Ring::new(2));
    sim.set_journal(Journal::new(ring.clone()));
    eval(&mut sim, "for n = 1, 9 do tm.log('n', n) end");
    let lines = ring.lines(Format::Text, &Filter::default());
    assert_eq!(lines.lines().count(), 2);
    assert_mentions(&lines, &["data=8", "data=9"]);
}
