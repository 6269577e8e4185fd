use std::fs;

use tidemill::content::bundled_names;

use super::Folder;

#[test]
fn a_new_mod_runs_and_passes_its_tests() {
    let folder = Folder::with(&[]);
    folder.ok("new wolves");
    assert_eq!(folder.ok("run wolves --ticks 200").matches("goes out").count(), 3);
    assert!(folder.ok("test wolves").ends_with("2 passed, 0 failed\n"));
}

#[test]
fn a_folder_may_have_any_name() {
    let folder = Folder::with(&[]);
    for name in ["my möd: v1.0", "2048", "null", "a/b"] {
        for command in ["new", "test"] {
            assert!(folder.command(command).arg(name).output().unwrap().status.success(), "{command} {name}");
        }
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::with(&[("m/mod.yaml", "name: mine"), ("file", "x"), ("fresh/.git/HEAD", "")]);
    folder.fails("new m", 1, &["already exists"]);
    folder.fails("new file", 1, &["already exists"]);
    assert_eq!(fs::read_to_string(folder.path("m/mod.yaml")).unwrap(), "name: mine");
    assert!(!folder.path("m/scripts").exists());
    folder.ok("new fresh");
}

#[test]
fn a_copy_of_each_bundled_mod_plays_as_the_original() {
    let folder = Folder::with(&[]);
    for name in bundled_names() {
        folder.ok(&format!("new my-{name} --from {name}"));
        assert!(folder.ok(&format!("check my-{name}")).starts_with(&format!("my-{name} is ok")));
        let hash = |name: &str| folder.json(&format!("run {name} --ticks 5"))["hash"].clone();
        assert_eq!(hash(&format!("my-{name}")), hash(name));
    }
    folder.fails("new x --from gardn", 2, &["garden"]);
}

#[test]
fn tests_are_filtered_and_a_failure_has_its_line() {
    let folder = Folder::with(&[]);
    folder.ok("new m");
    folder
        .write("m/tests/sums.lua", "require('tidemill').test('sums', function(t)\n  t.equal(1 + 1, 3)\nend)");
    let finished = folder.run("test m");
    assert_eq!(finished.status, 1);
    assert!(finished.stdout.contains("FAIL  sums") && finished.stdout.ends_with("2 passed, 1 failed\n"));
    assert!(finished.stderr.contains("sums.lua:2"), "{}", finished.stderr);
    assert!(folder.ok("test m bonfire").ends_with("1 passed, 0 failed\n"));
    folder.fails("test m nothing", 2, &["no test has `nothing`"]);
}
