//! Space, where it meets saves, limits and loading. Its answers are tested in `tests/lua/space`.

use tidemill::{Loss, Options, Sim};

use crate::support::{TempMod, assert_mentions, assert_tests_pass, eval, failure};

#[test]
fn answers_agree_with_brute_force() {
    for (seed, jit) in [(1, true), (2, true), (3, false)] {
        assert_tests_pass(&Options { seed, jit, ..Options::new("tests/lua/space") });
    }
}

#[test]
fn grids_and_positions_follow_a_restore_and_questions_leave_no_trace() {
    let setup =
        "tm.setup(function() world:add_grid('land', 3, 1, 2); world:spawn(nil, {Position = {x = 1}}) end)";
    let mut sim = TempMod::of("", setup).start();
    let (saved, hash) = (sim.capture().unwrap(), sim.hash().unwrap());
    let ask = "return select(2, world:nearest(0, 0, 9)) .. ' ' .. select(2, world:path('land', 0, 0, 2, 0))";
    assert_mentions(&eval(&mut sim, ask), &["1 4"]);
    assert_eq!(sim.hash().unwrap(), hash);

    eval(&mut sim, "world:set_cost('land', 1, 0, 5)");
    assert_ne!(sim.hash().unwrap(), hash);
    eval(&mut sim, "world:get(world:nearest(0, 0, 9), 'Position').x = 3");
    assert_mentions(&eval(&mut sim, ask), &["3 7"]);

    sim.restore(&saved, Loss::Refuse).unwrap();
    assert_mentions(&eval(&mut sim, ask), &["1 4"]);
    assert_eq!(sim.hash().unwrap(), hash);
}

#[test]
fn a_check_may_ask_but_not_edit() {
    let game = TempMod::of(
        "",
        "tm.game {}
        tm.command('dig', { apply = function() end, check = function()
          assert(world:path('land', 0, 0, 1, 1) and not world:nearest(0, 0, 1))
          world:set_cost('land', 0, 0, 0)
        end })
        tm.setup(function() world:add_grid('land', 2, 2); world:command(1, 'dig', {}) end)",
    );
    assert_mentions(&game.failure(0), &["the world cannot be changed here", "main.lua:4"]);
}

#[test]
fn grids_and_their_undo_log_count_against_the_memory_limit() {
    let repaint = "world:add_grid('a', 500, 500)
        world:try(function() for _ = 1, 200 do world:set_cost('a', 0, 0, 2, 500, 500) end end)";
    for body in ["world:add_grid('a', 4096, 4096)", repaint] {
        let game = TempMod::of("", &format!("tm.setup(function() {body} end)"));
        let mut options = game.options();
        options.limits.memory = Some(8 << 20);
        assert_mentions(&failure(&options, 0), &["memory limit"]);
    }
}

#[test]
fn indexes_that_outgrow_the_memory_limit_change_no_answer() {
    let game = TempMod::of("", "for n = 1, 20 do tm.component('Tag' .. n, {}) end");
    let mut options = game.options();
    options.limits.memory = Some(4 << 20);
    let ask = "local parts, found = {Position = {}}, 0
        for n = 1, 20 do parts['Tag' .. n] = true end
        for x = 1, 5000 do parts.Position.x = x; world:spawn(nil, parts) end
        for n = 1, 40 do
          world:despawn((world:nearest(0, 0, math.huge, 'Tag' .. n % 20 + 1)))
          found = found + select(2, world:nearest(0, 0, math.huge)) - n
        end
        return found";
    assert_eq!(eval(&mut Sim::new(&options).unwrap(), ask), "40");
}

#[test]
fn a_patch_may_add_to_position_but_not_take_its_coordinates() {
    let mut sim =
        TempMod::of("", "tm.patch_component('Position', function(spec) spec.state.angle = 9 end)").start();
    let ask = "world:spawn(nil, {Position = {x = 3, y = 4}}); return (select(2, world:nearest(0, 0, 9)))";
    assert_eq!(eval(&mut sim, ask), "5");
    let broken = TempMod::of("", "tm.patch_component('Position', function(spec) spec.state.y = 'up' end)");
    assert_mentions(&broken.failure(0), &["`Position` must keep `y` as a number"]);
}
