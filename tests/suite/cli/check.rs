use super::{Folder, sample_mod};

#[test]
fn every_error_comes_in_one_pass_with_its_line() {
    let folder = sample_mod();
    folder.write("m/entities/beast.yaml", "components:\n  Health: {mx: 3}\n");
    folder.write("m/entities/wolf.yaml", "extends: beast\nhabitta: forest\n");
    let words = ["beast.yaml:2:12", "Health: {mx: 3}", "did you mean `max`?", "wolf.yaml:2:1", "2 errors"];
    folder.fails("check m", 1, &words);
}

#[test]
fn a_component_that_stands_twice_cites_both_lines() {
    let folder = sample_mod();
    folder
        .write("m/entities/a.yaml", "id: a\n\ncomponents:\n  Health:\n    max: 1\n  Sign:\n\n\n  Health:\n");
    folder.fails("check m", 1, &["a.yaml:9:3", "a.yaml:4:3"]);
}

#[test]
fn the_schema_decides_the_type_of_a_scalar() {
    let folder = sample_mod();
    let spawns = ["{text: no, number: 1e3, flag: no}", "{text: 1.10}"]
        .map(|s| format!("- components: {{Sign: {s}}}\n"));
    folder.write("m/entities/a.yaml", format!("scenario: default\nspawn:\n{}", spawns.concat()));
    assert!(folder.ok("run m --ticks 1").starts_with("no|1000|false\n1.10|0|true\n"));
}

#[test]
fn a_tab_in_one_file_of_thirty_is_named() {
    let folder = sample_mod();
    (0..30).for_each(|n| folder.write(&format!("m/entities/{n}.yaml"), "components: [Health]"));
    folder.write("m/entities/17.yaml", "id: a\n\n\ncomponents:\n  Health:\n\tmax: 3\n");
    assert_eq!(folder.fails("check m", 1, &["17.yaml:6:1", "tab"]).matches("error").count(), 1);
}

#[test]
fn a_mistaken_declaration_has_its_line_though_nothing_uses_it() {
    for (code, words) in [
        ("tm.component('A', { state = { a = tm.template { default = 'wolff' } } })", "did you mean `wolf`?"),
        ("tm.property('p', tm.list(tm.template(), { default = { 'wolff' } }))", "unknown template `wolff`"),
        ("tm.command('c', { args = { a = tm.template { default = 'wolff' } } })", "unknown template `wolff`"),
        ("tm.command('c', { args = { a = tm.any { default = print } } })", "found a function"),
        ("tm.component('A', { state = { a = tm.any { default = print } } })", "found a function"),
        ("local t = tm.int() for _ = 1, 99 do t = tm.list(t) end tm.property('p', t)", "more than 64 deep"),
        ("tm.resource('R', { state = { a = tm.int { required = true } } })", "need defaults"),
        ("tm.patch_component('tm.Game', function(spec) spec.state = {} end)", "cannot be patched"),
        ("tm.patch_component('Position', function(spec) spec.state.x = nil end)", "must keep `x`"),
        (
            "for n = 0, 17 do tm.component('C' .. n, { extends = n > 0 and 'C' .. n - 1 or nil }) end",
            "most 16",
        ),
        ("for n = 1, math.huge do tm.component('C' .. n) end", "at most 2048 components"),
    ] {
        let script = format!("local tm = require 'tidemill'\n{code}");
        let folder = Folder::with(&[("m/scripts/a.lua", &script), ("m/entities/wolf.yaml", "id: wolf")]);
        let errors = folder.fails("check m", 1, &["--> m/scripts/a.lua:2:", words]);
        assert_eq!(errors.matches("error").count(), 1, "{errors}");
    }
}

#[test]
fn a_mod_is_a_folder_then_a_checkout_then_bundled() {
    let folder = Folder::with(&[]);
    assert!(folder.ok("show garden").contains("wheat"));
    folder.fails("check gardn", 1, &["did you mean `garden`?"]);
    folder.write("entities/garden/rye.yaml", "habitat: x");
    folder.write("scripts/garden/a.lua", include_str!("sample.lua"));
    assert!(folder.ok("show garden").contains("rye"));
    folder.write("garden/entities/oats.yaml", "components:");
    assert!(folder.ok("show garden").contains("oats"));
}

#[test]
fn a_dependency_is_found_beside_the_mod_also_from_inside_it() {
    let folder =
        Folder::with(&[("mods/a/mod.yaml", "depends: [b]"), ("mods/b/mod.yaml", "depends: [garden]")]);
    assert!(folder.ok("check mods/a").starts_with("a is ok: 3 mods"));
    let inside = folder.command("check .").current_dir(folder.path("mods/a")).output().unwrap();
    assert!(inside.stdout.starts_with(b"a is ok: 3 mods"), "{inside:?}");
}
