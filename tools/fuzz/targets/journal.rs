//! Reads any bytes as a journal.
#![no_main]

use std::hint::black_box;
use std::ops::ControlFlow;

use tidemill::journal::{Filter, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reader) = Reader::new(bytes) else { return };
    let _ = reader.query(&Filter::default(), |entry| {
        black_box((entry.changes("x"), entry.system()));
        ControlFlow::Continue(())
    });
});
