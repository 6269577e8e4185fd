//! Reads any bytes as a replay, and as a command list.
#![no_main]

use tempfile::NamedTempFile;
use tidemill::play::{CommandFile, Replay};

thread_local!(static FILE: NamedTempFile = NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| FILE.with(|file| {
    std::fs::write(file, bytes).unwrap();
    match Replay::load(file.path()) {
        Ok(replay) => assert!(replay.first_tick() <= replay.last_tick()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    assert!(CommandFile::load(file.path()).err().is_none_or(|error| !error.to_string().is_empty()));
}));
