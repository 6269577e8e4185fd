//! One hash in every process, with and without the JIT, from any folder and across saves.

use super::Folder;

/// The mod that uses every part of a save.
pub const SAVED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/saved");

fn folder_with(script: &str) -> Folder {
    Folder::with(&[("m/scripts/main.lua", &format!("{}{script}", crate::support::PRELUDE))])
}

pub fn folder_with_saved() -> Folder {
    let files = ["mod.yaml", "entities/beasts.yaml", "scripts/main.lua"];
    let folder = Folder::with(&[]);
    for file in files {
        folder.write(&format!("saved/{file}"), std::fs::read(format!("{SAVED}/{file}")).unwrap());
    }
    folder
}

#[test]
fn the_first_key_from_pairs_is_the_same_in_every_process() {
    let folder = folder_with(
        "tm.resource('Bag', { state = { left = tm.map(tm.text(), tm.int()), drawn = '' } })
         tm.system('draw', { pre = function()
           local bag = world:resource('Bag')
           for word in ('oak ash elm yew fir box bay fig'):gmatch('%a+') do
             bag.left[word .. math.random(99)] = 1
           end
           for key in pairs(bag.left) do bag.drawn, bag.left[key] = bag.drawn .. key, nil; break end
         end })",
    );
    let hash = &folder.json("run m --ticks 20 --save end.save")["hash"];
    for _ in 0..20 {
        assert_eq!(&folder.json("run m --ticks 20")["hash"], hash);
    }
    folder.ok("run m --ticks 9 --save middle.save");
    assert_eq!(&folder.json("run m --ticks 11 --load middle.save")["hash"], hash);
}

#[test]
fn config_in_a_state_list_is_refused_and_its_copy_plays_alike_across_a_save() {
    let game = |item: &str| {
        folder_with(&format!(
            "local steps = tm.list(tm.record {{ left = tm.list(0) }}, {{ default = {{ {{ left = {{ 9 }} }} }} }})
             tm.resource('Oven', {{ config = {{ recipe = steps }}, state = {{ jobs = steps }} }})
             tm.system('bake', {{ pre = function()
               local oven = world:resource('Oven')
               for _, job in ipairs(oven.jobs) do pcall(table.insert, job.left, oven.recipe[1].left[1]) end
               table.insert(oven.jobs, {item})
             end }})"
        ))
    };
    let shared = game("oven.recipe[1]");
    for arguments in ["", "--save a.save"] {
        shared.fails(&format!("run m --ticks 1 {arguments}"), 1, &["Oven.jobs[2]", "read-only", "tm.copy"]);
    }
    let copied = game("tm.copy(oven.recipe[1])");
    copied.ok("run m --ticks 2 --save a.save");
    assert_eq!(copied.json("run m --ticks 2 --load a.save")["hash"], copied.json("run m --ticks 4")["hash"]);
    game("tm.copy { print }").fails("run m --ticks 1", 1, &["tm.copy: value[1]: expected plain data"]);
}

#[test]
fn stored_texts_do_not_depend_on_the_folder() {
    let script = "tm.resource('Notes', { state = { texts = tm.list(tm.text()) } })
         tm.setup(function()
           local function caught(fn) return tostring(select(2, pcall(fn))) end
           world:resource('Notes').texts = {
             tostring(-1 / math.huge), tostring({}), tostring(print), ('%s'):format(world:resource('Notes')),
             caught(function() error('boom') end), caught(function() return #nil end),
             caught(function() world:spawn('nothing') end), caught(function() require 'm.gone' end),
           }
         end)";
    let (near, far) = (folder_with(script), Folder::with(&[]));
    far.write("a/long/way/m/scripts/main.lua", std::fs::read(near.path("m/scripts/main.lua")).unwrap());
    assert_eq!(near.json("run m --ticks 1")["hash"], far.json("run a/long/way/m --ticks 1")["hash"]);
}

#[test]
fn processes_agree_across_saves_at_random_ticks_with_the_jit_on_and_off() {
    let (folder, mut random) = (folder_with_saved(), fastrand::Rng::with_seed(3));
    let start = "run saved --seed 5 --set herd=60";
    folder.ok(&format!("{start} --ticks 0 --save relay.save"));
    let mut tick = 0;
    for _ in 0..8 {
        let (ticks, jit) = (random.u64(..40), if random.bool() { "" } else { "--no-jit" });
        tick += ticks;
        let resumed =
            folder.json(&format!("run saved --load relay.save --save relay.save --ticks {ticks} {jit}"));
        for jit in ["", "--no-jit"] {
            assert_eq!(
                folder.json(&format!("{start} --ticks {tick} {jit}"))["hash"],
                resumed["hash"],
                "{tick}"
            );
        }
    }
    assert_ne!(
        folder.json(&format!("{start} --ticks 9"))["hash"],
        folder.json("run saved --set herd=60 --ticks 9")["hash"]
    );
}
