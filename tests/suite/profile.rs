//! The profiler, through the library.

use tidemill::Sim;
use tidemill::profile::{Detail, TaskKind};

use crate::support::{TempMod, assert_mentions};

const BEES: &str = r#"
tm.component("Bee", { state = { hums = 0 }, on = { hum = function(self) self.hums = self.hums + 1 end } })
tm.resource("Hive", { state = { cells = tm.list(tm.number()) } })
tm.system("call", { query = { "Bee" }, each = function(_, e) world:send(e, "hum") end })
tm.system("build", { interval = 2, pre = function() world:resource("Hive").cells = table.new(1000, 0) end })
tm.setup(function() for _ = 1, 50 do world:spawn(nil, { "Bee" }) end end)
"#;

fn calls(sim: &Sim) -> Vec<(String, u64, u64)> {
    let tasks = sim.take_profile().unwrap().unwrap().tasks;
    let mut calls: Vec<_> = tasks.into_iter().map(|task| (task.name, task.calls, task.entities)).collect();
    calls.sort();
    calls
}

#[test]
fn calls_and_entities_are_counted_exactly_also_across_a_reload() {
    let game = TempMod::of("", BEES);
    let mut sim = game.start();
    assert!(sim.take_profile().unwrap().is_none());
    sim.start_profiling(Detail::Times).unwrap();
    let expected = [
        ("build".into(), 100, 0),
        ("call".into(), 200, 10_000),
        ("the `hum` handler of `Bee`".into(), 10_000, 0),
    ];
    for _ in 0..2 {
        sim.step(200).unwrap();
        assert_eq!(calls(&sim), expected);
        sim.reload().unwrap();
    }
    sim.stop_profiling().unwrap();
    sim.step(1).unwrap();
    assert!(sim.take_profile().unwrap().is_none());
}

#[test]
fn garbage_is_counted_although_the_collector_runs() {
    let mut sim = TempMod::of("", BEES).start();
    sim.start_profiling(Detail::Times).unwrap();
    sim.step(4000).unwrap();
    let profile = sim.take_profile().unwrap().unwrap();
    let per_call = profile.task(TaskKind::System, "build").unwrap().garbage / 2000;
    assert!((8000..9000).contains(&per_call), "{per_call}");
    assert_eq!(profile.ticks.calls, 4000);
}

#[test]
fn profiling_changes_no_hash() {
    let game = TempMod::of("", BEES);
    let (mut plain, mut profiled) = (game.start(), game.start());
    profiled.start_profiling(Detail::Lines).unwrap();
    for _ in 0..20 {
        plain.step(50).unwrap();
        profiled.step(50).unwrap();
        assert_eq!(profiled.capture().unwrap().hash(), plain.hash().unwrap());
    }
}

#[test]
fn errors_and_limits_read_as_they_do_without_it() {
    let cases = [
        ("error('boom')", "boom"),
        ("while true do end", "time limit"),
        ("local t = {} while true do t[#t + 1] = {} end", "memory limit"),
    ];
    for (body, message) in cases {
        let game = TempMod::of("", &format!("tm.system('bad', {{ pre = function() {body} end }})"));
        let mut options = game.options();
        options.limits.memory = Some(8 << 20);
        options.limits.time =
            options.limits.time.map(|time| if message == "time limit" { time / 50 } else { time });
        let mut sim = Sim::new(&options).unwrap();
        sim.start_profiling(Detail::Lines).unwrap();
        assert_mentions(&sim.step(1).unwrap_err().to_string(), &[message, "main.lua:1", "system `bad`"]);
    }
}

#[test]
fn a_mostly_empty_loop_is_an_obstacle_only_inside_a_loop_of_the_script() {
    let advice_for = |system: &str| {
        let script = format!(
            "tm.component('Post', {{ state = {{ sum = 0, mail = tm.list(tm.int()) }} }})
            local function sort(post) for _, n in ipairs(post.mail) do post.sum = post.sum + n end end
            tm.system('sort', {{ {system} }})
            tm.setup(function()
              world:spawn_many(500, nil, {{ 'Post' }})
              for n = 1, 300 do world:get(1, 'Post').mail[n] = n end
            end)"
        );
        let mut sim = TempMod::of("", &script).start();
        sim.start_profiling(Detail::Lines).unwrap();
        sim.step(100).unwrap();
        let obstacles = sim.take_profile().unwrap().unwrap().obstacles;
        obstacles.into_iter().map(|obstacle| obstacle.advice).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(advice_for("query = { 'Post' }, each = sort"), "");
    let by_hand = advice_for("pre = function() for _, post in world:query 'Post' do sort(post) end end");
    // Which of the two loops the JIT gives up on first is a matter of chance.
    assert!(
        ["little or nothing to visit", "small number of times"].iter().any(|advice| by_hand.contains(advice))
    );
}
