//! Each bundled mod passes its own tests.

use tidemill::Options;
use tidemill::content::bundled_names;

use crate::support::assert_tests_pass;

#[test]
fn every_bundled_mod_passes_its_tests() {
    bundled_names().into_iter().for_each(|name| assert_tests_pass(&Options::new(name)));
}
