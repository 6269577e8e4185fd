//! Takes any bytes as a sequence of Lua API calls, with wrong arguments and stale views among them.
#![no_main]

use std::cell::RefCell;

use tidemill::Sim;

thread_local!(static SIM: RefCell<Sim> = RefCell::new(tidemill_fuzz::load("tools/fuzz/subject")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| SIM.with_borrow_mut(|sim| {
    sim.start().unwrap();
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03}")).collect();
    // Every call is protected, so only a limit, or an error that shows the kernel's insides, comes out.
    match sim.eval(&format!("require('subject.calls')('{escaped}')")).and_then(|_| sim.step(2)) {
        Ok(()) => tidemill_fuzz::check_round_trip(sim),
        Err(error) => assert!(!error.0[0].message.contains("kernel fault"), "{error}"),
    }
}));
