//! Ctrl-C asks a command to stop where it cleanly can. A second one ends the process at once.

use std::sync::atomic::{AtomicBool, Ordering};

/// What a shell reports for a process that Ctrl-C killed.
const KILLED_STATUS: i32 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(KILLED_STATUS);
        }
    })
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
