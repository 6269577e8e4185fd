//! Hosts a game: loads it, gives commands, reads components, hears events, captures, restores and reloads.
//!
//! `cargo run --example host`

use std::sync::mpsc::channel;

use tidemill::play::{Command, Game, Terms};
use tidemill::plugin::Plugin;
use tidemill::{Diagnostics, Loss, Options, Sim, component};

const ORCHARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/orchard");

component! {
    /// Two of the fields that the mod declares: one of state, one of config.
    struct Tree { height: f64, growth: f64 }
}

fn main() -> Result<(), Diagnostics> {
    let (sender, harvests) = channel();
    let listener = Plugin::new("host").on("harvest", move |event| drop(sender.send(event)));
    let options = Options { plugins: vec![listener], ..Options::new(ORCHARD) };
    let mut game = Game::new(Sim::load(&options)?, Terms::default())?;
    game.start(7, &[])?;

    let plant = |x: f64| Command::new(1, "plant", [("x", x.into())]);
    for refusal in game.play(&[plant(4.0), plant(0.0)])? {
        println!("command {} was refused: {}", refusal.index, refusal.reason);
    }
    game.play_out(Some(50))?;
    for event in harvests.try_iter() {
        println!("tick {}: {} {}", event.tick, event.name, event.data);
    }
    let trees = game.sim().read::<Tree>()?;
    assert_eq!(trees.len(), 2);
    for (entity, tree) in trees {
        println!("tree {entity} is {:.2} high and grows {} a second", tree.height, tree.growth);
    }

    let mut sim = game.into_sim();
    let earlier = sim.capture()?;
    sim.step(100)?;
    let hash = sim.hash()?;
    sim.restore(&earlier, Loss::Refuse)?;
    sim.reload()?;
    sim.step(100)?;
    assert_eq!(sim.hash()?, hash);
    println!("tick {} has the hash {hash:016x} both times", sim.tick());
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
