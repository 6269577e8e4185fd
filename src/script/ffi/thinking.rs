//! Random numbers, and what an engine asks while it searches.

functions! { kernel, state;
    fn fraction() -> f64 {
        state.random.fraction()
    }

    /// Seat 0 gives the world its stream back.
    fn set_thinker(seat: u32) -> () {
        state.random.thinking = (seat != 0).then_some(seat);
    }

    fn report_search(depth: f64, nodes: f64) -> () {
        kernel.meter.borrow().report(depth as u32, nodes as u64);
    }

    fn must_stop_search(nodes: f64) -> bool {
        kernel.meter.borrow().must_stop(nodes as u64)
    }
}
