//! What the targets have in common.

use std::time::Duration;

use tidemill::{Limits, Loss, Options, Sim, Snapshot};

/// Loads a mod from a path under the repository's root.
pub fn load(path: &str) -> Sim {
    let limits = Limits { time: Some(Duration::from_secs(5)), memory: Some(256 << 20) };
    let options = Options { limits, ..Options::new(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))) };
    let mut sim = Sim::load(&options).unwrap();
    drop(sim.set_output(|_| {}));
    sim
}

/// A world that can be captured must come back from its save as it was. Any other must say why.
pub fn check_round_trip(sim: &mut Sim) {
    match sim.capture() {
        Ok(snapshot) => {
            sim.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap(), Loss::Refuse).unwrap();
            let restored = sim.capture().unwrap();
            assert!(restored.hash() == snapshot.hash(), "{}", snapshot.diff(&restored)[0]);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}
