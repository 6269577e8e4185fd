//! The real entity files of Unknown Horizons, unchanged, on `economy`.

use std::path::Path;

use tidemill::Sim;

use crate::support::{TempMod, corpus, eval};

fn copy_folder(game: &TempMod, from: &Path, to: &str) {
    for entry in std::fs::read_dir(from).unwrap() {
        let path = entry.unwrap().path();
        let to = format!("{to}/{}", path.file_name().unwrap().to_str().unwrap());
        if path.is_dir() {
            copy_folder(game, &path, &to);
        } else {
            game.write(&to, std::fs::read(path).unwrap());
        }
    }
}

fn load(set: &str) -> Sim {
    let game = TempMod::new(&[("mod.yaml", "depends: [horizons]")]);
    copy_folder(&game, &corpus(&format!("horizons/{set}")), "entities");
    copy_folder(&game, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/horizons"), "../horizons");
    game.start()
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn every_template_spawns_and_the_world_runs() {
    for (set, templates) in [("objects-2011", 60), ("objects-2026", 79)] {
        let mut sim = load(set);
        eval(&mut sim, "for id in pairs(tm.templates) do world:spawn(id) end");
        sim.step(10_000).unwrap();
        assert_eq!(sim.entity_count(), templates);
        assert_eq!(eval(&mut sim, "return next(world:resource('Ledger').produced) ~= nil"), "true");
        sim.capture().unwrap();
    }
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn the_real_brickyard_gives_a_brick_every_240_ticks() {
    for (set, brickyard, clay, bricks) in [
        ("objects-2011", "24", "21", "7"),
        ("objects-2026", "'BUILDINGS.BRICKYARD'", "'RES.CLAY'", "'RES.BRICKS'"),
    ] {
        let mut sim = load(set);
        let e = eval(&mut sim, &format!("return world:spawn({brickyard})"));
        eval(&mut sim, &format!("world:get({e}, 'Storage'):alter({clay}, 4)"));
        let count = format!("return world:get({e}, 'Storage'):amount({bricks})");
        for made in 0..4 {
            sim.step(239).unwrap();
            assert_eq!(eval(&mut sim, &count), made.to_string());
            sim.step(1).unwrap();
            assert_eq!(eval(&mut sim, &count), (made + 1).to_string());
        }
    }
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn a_real_collector_brings_clay_from_the_real_pit() {
    let mut sim = load("objects-2026");
    let brickyard = eval(
        &mut sim,
        "world:add_grid('land', 12, 12, 1)
         local owned = { faction = world:spawn(nil, { Faction = {}, Storage = {} }) }
         local pit = world:spawn('BUILDINGS.CLAY_PIT', { Position = { x = 7 }, Owned = owned })
         world:get(pit, 'Storage'):alter('RES.RAW_CLAY', 3)
         return world:spawn('BUILDINGS.BRICKYARD', { Position = {}, Owned = owned })",
    );
    sim.step(2_000).unwrap();
    assert_eq!(
        eval(&mut sim, &format!("return world:get({brickyard}, 'Storage'):amount('RES.BRICKS')")),
        "3"
    );
}
