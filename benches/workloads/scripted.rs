//! The workloads as mods, with every check on.

use tidemill::{Options, Sim};

use crate::runner::Runner;

pub struct Scripted {
    pub sim: Sim,
    /// Lua that returns the checksum.
    pub checksum: String,
}

/// Churn and toggle change one entity at a time, unless they are `batched`.
pub fn runner(workload: &str, count: usize, scrambled: bool, batched: bool) -> Box<dyn Runner> {
    let folder = format!("{}/benches/workloads/mods/{workload}", env!("CARGO_MANIFEST_DIR"));
    let settings = [
        ("count", count.to_string()),
        ("scrambled", scrambled.to_string()),
        ("batched", batched.to_string()),
    ];
    let settings = settings.map(|(name, value)| (name.into(), value)).into();
    let mut sim = Sim::new(&Options { settings, ..Options::new(folder) }).unwrap();
    sim.eval("require('scramble.scramble')()").unwrap();
    Box::new(Scripted { sim, checksum: format!("return require('{workload}.{workload}')()") })
}

impl Runner for Scripted {
    fn tick(&mut self) {
        self.sim.step(1).unwrap();
    }

    fn checksum(&mut self) -> f64 {
        self.sim.eval(&self.checksum).unwrap().as_number().unwrap()
    }
}
