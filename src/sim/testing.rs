//! Runs a mod's own tests.

use super::{Options, Sim, load};
use crate::content::{Diagnostics, ModSet, Place};

pub struct TestOutcome {
    pub name: String,
    pub place: Option<Place>,
    pub failure: Option<Diagnostics>,
}

impl Sim {
    /// Runs the tests of the first mod whose name or file contains `filter`, each on a fresh world.
    pub fn run_tests(
        options: &Options,
        filter: Option<&str>,
        mut on_result: impl FnMut(TestOutcome),
    ) -> Result<(), Diagnostics> {
        let sim = load::load(ModSet::load(&options.mods, &options.settings)?, options, true)?;
        for (test, position) in sim.vm.call("list_tests", ())?.items().iter().zip(1..) {
            let name = test.field("name").as_text().unwrap_or_default().to_owned();
            let place = sim.vm.place(test.field("site"));
            let is_in_file = |part| place.as_ref().is_some_and(|place| place.file.name.contains(part));
            if filter.is_none_or(|part| name.contains(part) || is_in_file(part)) {
                sim.vm.clear(options.seed);
                // Capturing checks what the test left in lists and maps.
                let failure = sim.vm.call("run_test", position).and_then(|_| sim.vm.capture()).err();
                on_result(TestOutcome { name, place, failure });
            }
        }
        Ok(())
    }
}
