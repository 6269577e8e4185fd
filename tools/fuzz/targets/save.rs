//! Reads any bytes as a save with a true length and checksum, then restores it and plays on.
#![no_main]

use std::cell::RefCell;

use tidemill::{Loss, Sim, Snapshot};

thread_local!(static SIM: RefCell<Sim> = RefCell::new(tidemill_fuzz::load("tests/fixtures/saved")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| SIM.with_borrow_mut(|sim| {
    let mut bytes = bytes.to_vec();
    if let Some(body_end) = bytes.len().checked_sub(8).filter(|end| *end >= 20) {
        bytes[12..20].copy_from_slice(&(body_end as u64 + 8).to_le_bytes());
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..body_end]);
        bytes[body_end..].copy_from_slice(&checksum.to_le_bytes());
    }
    if let Ok(snapshot) = Snapshot::from_bytes(&bytes)
        && sim.restore(&snapshot, Loss::Drop).is_ok()
        && sim.step(2).is_ok()
    {
        tidemill_fuzz::check_round_trip(sim);
    }
}));
