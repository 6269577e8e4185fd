//! The stages of loading: parse YAML, run the declarations, freeze schemas, resolve templates.

use super::{Options, Sim};
use crate::content::{Catalog, Diagnostic, Diagnostics, Documents, ModSet, Script};
use crate::script::{Setup, Vm};

/// Goes on after a mistake wherever it can, so that one pass reports them all.
pub fn load(mods: ModSet, options: &Options, with_tests: bool) -> Result<Sim, Diagnostics> {
    let (documents, mut errors) = Documents::parse(&mods, with_tests);
    let setup =
        Setup { seed: options.seed, strict: options.strict, jit: options.jit, limits: options.limits };
    let mut vm = Vm::new(&mods, &setup)?;
    vm.declare_plugins(&options.plugins, &mods)?;

    if options.counts_lines {
        vm.call("count_lines", ())?;
    }
    let main = &mods.mods[mods.main];
    let scripts =
        mods.mods.iter().flat_map(|owner| owner.scripts.iter().map(move |script| (&*owner.name, script)));
    let tests = main.tests.iter().filter(|_| with_tests).map(|script| (&*main.name, script));
    let scripts: Vec<(&str, &Script)> = scripts.chain(tests).collect();

    let mut stages = || {
        let failed = vm.run_scripts(&scripts, &mut errors)?;
        let mut later = Diagnostics::default();
        let registry = vm.freeze(&documents, &mut later)?;
        vm.check_plugins(&options.plugins, &mut later);
        let (catalog, mistakes) = Catalog::resolve(&documents, &registry);
        later.extend(mistakes.0);
        vm.publish(catalog, &mut later)?;
        vm.complete(errors.is_empty() && later.is_empty(), &mut later)?;
        errors.extend(later.0.into_iter().filter(|error| !may_follow_from_failure(error, &failed)));
        Ok::<_, Diagnostics>(registry)
    };
    let registry = match stages() {
        Ok(registry) => errors.or_ok(registry)?,
        Err(fatal) => return Err(errors.0.into_iter().chain(fatal.0).collect()),
    };
    vm.finish_loading()?;
    Ok(Sim { vm, mods, registry, options: options.clone(), is_torn: false, has_begun: false })
}

/// Whether the error is about a name that a script which failed might have declared.
fn may_follow_from_failure(error: &Diagnostic, failed: &[&Script]) -> bool {
    let name = error.message.split_once("unknown ").and_then(|(_, rest)| rest.split('`').nth(1));
    let name = name.map(|name| name.trim_suffix("Component"));
    let is_spelt_in =
        |text: &str, name| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
    name.is_some_and(|name| failed.iter().any(|script| is_spelt_in(&script.file.text, name)))
}
