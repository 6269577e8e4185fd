//! `tm.view`, and what an inspector asks of a world.

use serde_json::json;
use tidemill::content::bundled_names;
use tidemill::play::{Game, Player, Terms};
use tidemill::{EntityId, Options, Sim, Value, Viewer};

use crate::support::{TempMod, assert_mentions};

fn viewer(seat: Option<u32>) -> Viewer {
    let players = vec![("Somebody".into(), "#ff0000".into()); 5];
    Viewer { seat, players, ui: Value::Nil, visible: [-50.0, -50.0, 250.0, 250.0], scale: 10.0 }
}

#[test]
fn a_mistake_in_a_view_names_its_line_and_leaves_the_world_whole() {
    let cases = [
        ("draw.circle { x = 1, y = 2, raduis = 3 }", "did you mean `radius`"),
        ("draw.circle { x = 1, y = 2 }", "radius"),
        ("draw.circle { x = 1 / 0, y = 2, radius = 1 }", "draw.circle"),
        ("draw.cirlce {}", "did you mean `circle`"),
        ("draw.path { d = '', fill = '#12' }", "not a colour"),
        ("draw.line { points = { 1, 2, 3 } }", "groups of 2"),
        ("draw.stamp { sprite = 'cat', x = 0, y = 0 }", "unknown sprite `cat`"),
        ("draw.sprite('a', 1, function() draw.stamp { sprite = 'a', x = 0, y = 0 } end)", "part of a sprite"),
        ("draw.button { text = 'Go', click = { command = 'go' } }", "unknown command `go`"),
        ("while true do draw.note { text = '' } end", "at most 50000"),
        ("world:spawn(nil)", "cannot be changed"),
    ];
    for (body, reason) in cases {
        let game = TempMod::of("", &format!("tm.view(function(draw)\n{body}\nend)"));
        let mut sim = game.start();
        assert_mentions(&sim.picture(&viewer(None)).unwrap_err().to_string(), &[reason, "main.lua:2"]);
        sim.step(1).unwrap();
        assert_eq!(sim.entity_count(), 0);
    }
}

#[test]
fn views_draw_in_order_and_leave_the_dice_alone() {
    let game = TempMod::of(
        "",
        "tm.view(function(draw) draw.note { text = 'first' }; math.random() end)
         tm.view(function(draw, viewer) draw.note { text = viewer.players[viewer.seat].name } end)",
    );
    let sim = game.start();
    let before = sim.hash().unwrap();
    let picture = json!(sim.picture(&viewer(Some(1))).unwrap());
    assert_eq!([&picture["panel"][0]["text"], &picture["panel"][1]["text"]], ["first", "Somebody"]);
    assert_eq!(sim.hash().unwrap(), before);
}

#[test]
fn every_bundled_game_is_drawn_throughout_and_plays_the_same_unseen() {
    let engines = [("chess", "random"), ("tiles", "random"), ("islands", "builder")];
    for name in bundled_names() {
        let engine = engines.iter().find(|(game, _)| *game == name);
        let players = engine.map_or(Vec::new(), |(_, engine)| vec![Player::new(engine); 2]);
        let hashes = [true, false].map(|is_watched| {
            let mut game = Game::new(Sim::load(&Options::new(name)).unwrap(), Terms::default()).unwrap();
            drop(game.set_output(|_| {}));
            game.start(3, &players).unwrap();
            let stride = if game.rules().is_turn_based { 7 } else { 100 };
            for _ in 0..22 {
                game.play_out(Some(stride)).unwrap();
                for seat in [None, Some(1), Some(game.rules().min_seats)].into_iter().filter(|_| is_watched) {
                    assert!(!game.sim().picture(&viewer(seat)).unwrap().field("panel").items().is_empty());
                }
            }
            game.sim().capture().unwrap().hash()
        });
        assert_eq!(hashes[0], hashes[1], "{name}");
    }
}

#[test]
fn an_assignment_carries_any_plain_data_and_never_becomes_code() {
    let game = TempMod::of(
        "",
        "tm.component('Box', { state = { held = tm.any() } })
         tm.setup(function() world:spawn(nil, { Box = {} }) end)",
    );
    let (mut sim, entity) = (game.start(), EntityId::from_number(1.0));
    let value = Value::record([
        ("text", "\"]] error('code') --\n\\\0é".into()),
        ("list", Value::List(vec![0.1.into(), f64::NEG_INFINITY.into(), Value::Null, false.into()])),
    ]);
    sim.eval(&sim.assignment(entity, "Box", "held", &value).unwrap()).unwrap();
    assert_eq!(*sim.describe_entity(entity).unwrap().field("components").field("Box").field("held"), value);
    assert_eq!(json!(sim.search("bOx", 5).unwrap())["total"], 1);
    assert!(sim.describe_entity(EntityId::from_number(2.0)).unwrap().is_nil());
}
