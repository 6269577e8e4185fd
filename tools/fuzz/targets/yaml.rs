//! Reads any bytes as an entity file, resolves it against every field type, and prints the errors.
#![no_main]

use tidemill::content::{Catalog, Documents, SourceFile};

thread_local!(static SIM: tidemill::Sim = tidemill_fuzz::load("tools/fuzz/subject"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| SIM.with(|sim| {
    let Ok(file) = SourceFile::decode("a.yaml".into(), "subject/entities/a.yaml".into(), bytes) else {
        return;
    };
    let mut mods = sim.mods().clone();
    mods.mods[0].entities = vec![file];
    let (documents, mut errors) = Documents::parse(&mods, false);
    errors.extend(Catalog::resolve(&documents, sim.registry()).1.0);
    assert_eq!(errors.to_string().is_empty(), errors.is_empty());
}));
