use super::{load, write};
use crate::content::{ModSet, bundled_files, bundled_names};

fn names(set: &ModSet) -> Vec<&str> {
    set.mods.iter().map(|content| &*content.name).collect()
}

fn refusal(files: &[(&str, &str)]) -> String {
    load(&write(files), &["m"], &[]).unwrap_err().to_string()
}

#[test]
fn mods_load_dependencies_first_and_ties_by_name() {
    let root = write(&[
        ("m/mod.yaml", "name: a\nversion: 1.10\ndepends: [z, garden, far]"),
        ("z/mod.yaml", "tick_rate: 16"),
        ("else/where/mod.yaml", "name: far"),
        ("b/mod.yaml", "tick_rate: 5"),
    ]);
    let set = load(&root, &["m", "else/where", "b", "m"], &[]).unwrap();
    assert_eq!(names(&set), ["b", "far", "garden", "z", "a"]);
    assert_eq!((set.main, &*set.mods[4].version, set.tick_rate), (4, "1.10", 16.0));
}

#[test]
fn a_bad_manifest_is_located() {
    for (manifest, position, words) in [
        ("name: m\ndepend: [x]", "2:1", "did you mean `depends`?"),
        ("depends: [gardn]", "1:11", "did you mean `garden`?"),
        ("tick_rate: 0", "1:12", "expected a number from"),
        ("settings: [a]", "1:12", "expected a map"),
        ("settings: {a: [.nan]}", "1:16", "NaN"),
        ("settings: {a: 1, b: !add 2}", "1:26", "give the whole new value"),
        ("depends: [n]", "1:11", "m -> n -> m"),
    ] {
        let error = refusal(&[("m/mod.yaml", manifest), ("n/mod.yaml", "depends: [m]")]);
        assert!(error.contains(&format!("mod.yaml:{position}")) && error.contains(words), "{error}");
    }
    assert!(refusal(&[("m/wolf.yaml", "id: wolf")]).contains("under entities/"));
}

#[test]
fn a_dependent_and_then_the_command_line_override_settings() {
    let root = write(&[
        ("base/mod.yaml", "settings: {packs: 3, title: x, hard: true, map: {w: 1, h: 2}, seats: [a]}"),
        ("m/mod.yaml", "depends: [base]\nsettings: {packs: 4, title: 1.10, map: {w: 5}}"),
    ]);
    let with = |pairs: &[_]| {
        load(&root, &["m"], pairs).map(|set| set.settings.to_string()).map_err(|e| e.to_string())
    };
    assert_eq!(
        with(&[]).unwrap(),
        r#"{hard: true, map: {h: 2, w: 5}, packs: 4, seats: ["a"], title: "1.10"}"#
    );
    assert_eq!(
        with(&[("packs", "1e3"), ("title", "[no"), ("hard", "no"), ("map.h", "7"), ("seats", "[b, 2]")])
            .unwrap(),
        r#"{hard: false, map: {h: 7, w: 5}, packs: 1000, seats: ["b", 2], title: "[no"}"#
    );
    assert!(with(&[("pack", "1")]).unwrap_err().contains("did you mean `packs`?"));
    assert!(with(&[("packs", "many")]).unwrap_err().contains("takes a number"));
    assert!(with(&[("packs", ".nan")]).unwrap_err().contains("NaN"));
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let fingerprint =
        |bytes: &[u8]| load(&write(&[("m/entities/a.yaml", bytes)]), &["m"], &[]).map(|s| s.fingerprint());
    let plain = fingerprint("id: é\n".as_bytes()).unwrap();
    let utf16: Vec<u8> = "\u{feff}id: é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["\u{feff}id: é\r\n".as_bytes(), "id: é\r".as_bytes(), &utf16] {
        assert_eq!(fingerprint(bytes).unwrap(), plain);
    }
    assert_ne!(fingerprint(b"id: e\n").unwrap(), plain);
    assert!(fingerprint(&vec![b' '; 17 << 20]).unwrap_err().to_string().contains("16 MiB"));
}

#[test]
fn leftovers_are_skipped_and_any_letter_case_is_read() {
    let paths = "Mod.YML Entities/B.YML Entities/.a.yaml scripts/b/c.LUA scripts/a.lua scripts/a.lua~ scripts/.#a.lua \
                 scripts/#a.lua# scripts/a.lua.tmp scripts/a.bak.lua scripts/.git/x.lua tests/t.lua tests/f.yaml";
    let paths: Vec<_> = paths.split(' ').map(|path| format!("m/{path}")).collect();
    let set = load(&write(&paths.iter().map(|path| (&**path, "")).collect::<Vec<_>>()), &["m"], &[]).unwrap();
    let read: Vec<_> = set.mods[0].files().map(|file| &file.name[2..]).collect();
    assert_eq!(
        read,
        ["mod.yaml", "entities/B.YML", "tests/f.yaml", "scripts/a.lua", "scripts/b/c.LUA", "tests/t.lua"]
    );
    assert_eq!(set.mods[0].scripts[1].module, "m.b.c");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_their_loops_end() {
    let root = write(&[("m/entities/sub/a.yaml", ""), ("shared/b.yaml", "")]);
    let link =
        |target, name| std::os::unix::fs::symlink(target, root.path().join("m/entities").join(name)).unwrap();
    for (target, name) in
        [("..", "sub/up"), ("../../shared", "shared"), ("sub", "twin"), ("me", "me"), ("x", ".#a.yaml")]
    {
        link(target, name);
    }
    assert_eq!(load(&root, &["m"], &[]).unwrap().mods[0].entities.len(), 2);
    link("nowhere", "gone.yaml");
    assert!(load(&root, &["m"], &[]).unwrap_err().to_string().contains("gone.yaml"));
}

#[test]
fn each_bundled_mod_equals_its_files_in_the_checkout() {
    assert!(bundled_names().contains(&"garden"));
    for name in bundled_names() {
        let files = bundled_files(name).unwrap();
        let paths: Vec<_> = files.iter().map(|(path, _)| format!("{name}/{path}")).collect();
        let copy =
            write(&paths.iter().zip(&files).map(|(path, (_, bytes))| (&**path, bytes)).collect::<Vec<_>>());
        let checkout = ModSet::load(&[name.into()], &[]).unwrap();
        assert_eq!(load(&copy, &[name], &[]).unwrap().fingerprint(), checkout.fingerprint());
    }
}
