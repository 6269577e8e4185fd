//! The workloads as mods, with every check on. Each one's script returns its checksum function.

use tidemill::{Options, Sim};

use crate::Runner;

struct Scripted {
    sim: Sim,
    checksum: String,
}

pub fn runner(workload: &str, count: usize) -> Box<dyn Runner> {
    let folder = format!("{}/benches/workloads/mods/{workload}", env!("CARGO_MANIFEST_DIR"));
    let options = Options { settings: vec![("count".into(), count.to_string())], ..Options::new(folder) };
    let checksum = format!("return require('{workload}.{workload}')()");
    Box::new(Scripted { sim: Sim::new(&options).unwrap(), checksum })
}

impl Runner for Scripted {
    fn tick(&mut self) {
        self.sim.step(1).unwrap();
    }

    fn checksum(&mut self) -> f64 {
        self.sim.eval(&self.checksum).unwrap().as_number().unwrap()
    }
}
