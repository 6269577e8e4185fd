//! Adds Rust to a game: a component, a system and a function, and a port of one of the mod's own systems.
//!
//! `cargo run --example plugin`

use tidemill::plugin::{Plugin, System, int};
use tidemill::{Diagnostics, Options, Sim, Value, component};

const ORCHARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/orchard");

component! {
    /// Kills its tree.
    struct Blight {
        ticks_left: f64 = int().within(0.0, 100.0).with_default(5.0),
    }

    struct Tree { height: f64, growth: f64 }
}

fn blight() -> Plugin {
    let wither = System::new::<&mut Blight>("wither", |blights, step| {
        for (row, blight) in blights.iter_mut().enumerate() {
            blight.ticks_left -= 1.0;
            if blight.ticks_left == 0.0 {
                let tree = step.entity(row);
                step.commands(row).despawn(tree);
            }
        }
    });
    Plugin::new("blight").component::<Blight>().system(wither.after("grow")).function("patience", |args| {
        match args {
            [Value::Number(height)] => Ok((3.0 + height.floor()).into()),
            _ => Err("expected a height".into()),
        }
    })
}

/// Does what `each` of the mod's system `grow` does.
fn port() -> Plugin {
    Plugin::new("port").replace_system(System::new::<&mut Tree>("grow", |trees, step| {
        trees.iter_mut().for_each(|tree| tree.height += tree.growth * step.dt);
    }))
}

fn main() -> Result<(), Diagnostics> {
    let mut scripted = Sim::new(&Options::new(ORCHARD))?;
    let mut ported = Sim::new(&Options { plugins: vec![port()], ..Options::new(ORCHARD) })?;
    for _ in 0..100 {
        scripted.step(1)?;
        ported.step(1)?;
        assert_eq!(ported.hash()?, scripted.hash()?);
    }
    println!("`grow` gives the same hashes in Lua and in Rust");

    let mut sim = Sim::new(&Options { plugins: vec![blight()], ..Options::new(ORCHARD) })?;
    sim.eval(include_str!("infect.lua"))?;
    while sim.entity_count() > 0 {
        sim.step(1)?;
    }
    assert_eq!(sim.tick(), 3);
    println!("the last tree withered at tick {}", sim.tick());
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
