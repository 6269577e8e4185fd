//! What `new` and `docs` write, given to the real language server and to a real JSON Schema validator.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_yaml::Value as Yaml;
use tidemill::content::bundled_names;
use walkdir::WalkDir;

use super::Folder;
use crate::support::assert_mentions;

/// The error is all that the program printed.
fn run(command: &mut Command) -> Result<(), String> {
    let output = command.output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(()) } else { Err(printed) }
}

fn check_lua(folder: &Folder, name: &str) -> Result<(), String> {
    let mut command = Command::new("lua-language-server");
    command.arg("--check").arg(folder.path(name)).args(["--checklevel=Warning", "--logpath"]);
    run(command.arg(folder.path("log")))
}

fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(root).into_iter().flatten().map(|entry| entry.into_path()).filter(|path| path.is_file())
}

/// An editor drops each tag, and reads a tagged scalar as text.
fn untag(value: &mut Yaml) {
    if let Yaml::Tagged(tagged) = value {
        *value = match tagged.value.clone() {
            Yaml::Null => "".into(),
            Yaml::Number(number) => number.to_string().into(),
            Yaml::Bool(flag) => flag.to_string().into(),
            other => other,
        };
    }
    match value {
        Yaml::Sequence(items) => items.iter_mut().for_each(untag),
        Yaml::Mapping(entries) => entries.values_mut().for_each(untag),
        _ => {}
    }
}

fn as_an_editor_reads(yaml: &str) -> Vec<String> {
    // libyaml alone wants a space between a tag and a closing bracket.
    let yaml = yaml.replace("!remove", "!remove ");
    let read = |document| {
        let mut value = Yaml::deserialize(document).unwrap();
        value.apply_merge().unwrap();
        untag(&mut value);
        serde_json::to_string(&value).unwrap()
    };
    serde_yaml::Deserializer::from_str(&yaml).map(read).collect()
}

/// The validator takes one document a file, so each is written out as JSON.
fn validate(schema: &Path, files: impl Iterator<Item = PathBuf>) -> Result<(), String> {
    let mut documents = Vec::new();
    for file in files {
        for (json, position) in as_an_editor_reads(&fs::read_to_string(&file).unwrap()).iter().zip(1..) {
            let path = file.with_extension(format!("{position}.json"));
            fs::write(&path, json).unwrap();
            documents.push(path);
        }
    }
    if documents.is_empty() {
        return Ok(());
    }
    run(Command::new("check-jsonschema").arg("--schemafile").arg(schema).args(documents))
}

fn check_yaml(folder: &Folder, name: &str) -> Result<(), String> {
    let home = folder.path(name);
    validate(&home.join("reference/mod.schema.json"), files_under(&home.join("mod.yaml")))?;
    let entities: Vec<_> = files_under(&home.join("entities")).collect();
    let entities =
        entities.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    validate(&home.join("reference/entities.schema.json"), entities)
}

fn assert_clean(folder: &Folder, names: &[String]) {
    let results = names.iter().flat_map(|name| [check_lua(folder, name), check_yaml(folder, name)]);
    let problems: Vec<_> = results.filter_map(Result::err).collect();
    assert!(!names.is_empty() && problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
#[ignore = "needs lua-language-server and check-jsonschema"]
fn the_starter_and_the_bundled_mods_are_clean() {
    let (folder, mut names) = (Folder::with(&[]), vec!["starter".to_owned()]);
    folder.ok("new starter");
    for name in bundled_names() {
        // In a folder of its own, so that it finds no other copy as its dependency.
        names.push(format!("copy-of-{name}/{name}"));
        folder.ok(&format!("new copy-of-{name}/{name} --from {name}"));
        // Tests make mistakes on purpose.
        fs::remove_dir_all(folder.path(&format!("copy-of-{name}/{name}/tests"))).unwrap();
    }
    assert_clean(&folder, &names);
}

#[test]
#[ignore = "needs lua-language-server and check-jsonschema"]
fn the_mods_of_the_benches_are_clean() {
    let (folder, benches) = (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("benches"));
    let mut names = Vec::new();
    for file in files_under(&benches) {
        let inner = file.strip_prefix(&benches).unwrap().to_str().unwrap();
        folder.write(inner, fs::read(&file).unwrap());
        names.extend(inner.strip_suffix("/mod.yaml").map(String::from));
    }
    names.iter().for_each(|name| drop(folder.ok(&format!("docs {name}"))));
    assert_clean(&folder, &names);
}

fn zoo() -> Folder {
    let folder = Folder::with(&[("m/scripts/zoo.lua", include_str!("zoo.lua"))]);
    folder.write(
        "m/scripts/sums.lua",
        "---@param n number\nlocal function half(n) return n / 2 end\nreturn { half = half }",
    );
    folder.ok("docs m");
    folder
}

#[test]
#[ignore = "needs lua-language-server"]
fn the_language_server_finds_misspelt_fields() {
    let folder = zoo();
    let script = |body: &str| {
        format!("local world = require('tidemill').world\nlocal wolf = world:get(1, 'Wolf')\n{body}")
    };
    folder.write(
        "m/scripts/use.lua",
        script(
            "wolf:feed(wolf.size + #wolf.pack)\nworld:get(wolf.entity, 'Cage'):open()
        require('tidemill').view(function(draw) draw.button { text = '', click = world:moves(1)[1] } end)",
        ),
    );
    check_lua(&folder, "m").unwrap();
    let mistakes =
        "print(wolf.sise)\nwolf.mod = 1\nwolf:feeed()\nworld:spwan()\nprint(os)\nrequire('m.sums').half(true)
        for _, _, cage in world:query('Wolf', 'Cage') do print(cage.barz) end";
    folder.write("m/scripts/use.lua", script(mistakes));
    let expected =
        ["`sise`", "`mod`", "`feeed`", "`spwan`", "`os`", "`boolean` to parameter `number`", "`barz`"];
    assert_mentions(&check_lua(&folder, "m").unwrap_err(), &expected);
}

#[test]
#[ignore = "needs check-jsonschema"]
fn the_validator_agrees_with_check() {
    let folder = zoo();
    folder.write("m/entities/a.yaml", include_str!("zoo.yaml"));
    folder.ok("check m");
    check_yaml(&folder, "m").unwrap();
    for (yaml, word) in [
        ("components: {Beast: {sise: 3}}", "sise"),
        ("components: [{Wolf: {meals: [{food: a, gram: 1}]}}]", "gram"),
        ("components: [Wolff]", "Wolff"),
        ("components: {Beast: {size: 10}}", "10"),
        ("components: {Beast: {size: big}}", "big"),
        ("components: {Beast: {mood: sad}}", "sad"),
        ("components: {Beast: {likes: {cake: yes}}}", "cake"),
        ("habitta: hills", "habitta"),
        ("{extends: wolf, components: {Beast: {pakc: []}}}", "pakc"),
        ("components: {Cage: {pack: []}}", "pack"),
        ("components: [{Cage: , Position: }]", "Position"),
        ("{id: a, patch: wolf}", "patch"),
        ("{id: a, spawn: [wolf]}", "spawn"),
        ("{scenario: s, components: [Cage]}", "components"),
        ("{scenario: s, spawn: {template: wolf, count: -1}}", "-1"),
        ("{scenario: s, spawn: [{template: wolf, cuont: 2}]}", "cuont"),
    ] {
        folder.write("m/entities/b.yaml", yaml);
        folder.fails("check m", 1, &[word]);
        assert_mentions(&check_yaml(&folder, "m").expect_err(yaml), &[word]);
    }
}

#[test]
#[ignore = "needs check-jsonschema"]
fn the_validator_agrees_with_check_on_manifests() {
    let folder = zoo();
    folder.write("m/mod.yaml", "{version: true, tick_rate: 1_000, depends: garden, settings: }");
    folder.ok("check m");
    check_yaml(&folder, "m").unwrap();
    for yaml in ["name: a/b", "tick_rate: fast", "tick_rate: 0", "depends: [[a]]", "settings: [a]", "nmae: a"]
    {
        folder.write("m/mod.yaml", yaml);
        folder.fails("check m", 1, &["mod.yaml:1"]);
        check_yaml(&folder, "m").expect_err(yaml);
    }
}

/// Tags are hidden from the schema, so it must accept a value just if `check` accepts one that reads the same.
#[test]
#[ignore = "needs check-jsonschema"]
fn the_validator_agrees_with_check_on_every_type() {
    let types = "number{min=0,max=9} int() bool() text() key() any() enum{'a',1,'True'} optional(0) record{a=0} record{}
        list(0) list('') list(false) entity() list(tm.enum{'a',1}) list(tm.record{a=0}) list(tm.map('',0))
        map('',0) map(tm.int(),0) map(false,0) map(tm.enum{'a',1},0)";
    let appended =
        "1; a; z; 1.2.3; yes; []; [1]; [a]; [~]; [{a: 1}]; {}; {a: 1}; {a: z}; {z: 1}; {1: 1}; {1: z}";
    let others = "~; '1'; true; True; !remove; !add 1; {a: !remove}; !append {a: !remove}"
        .split("; ")
        .map(String::from);
    let values =
        appended.split("; ").flat_map(|value| [value.into(), format!("!append {value}")]).chain(others);
    let (folder, mut script, mut cases) = (Folder::with(&[]), crate::support::PRELUDE.to_owned(), Vec::new());
    for (ty, number) in types.split_whitespace().zip(1..) {
        script += &format!("tm.property('p{number}', tm.{ty})\n");
        cases.extend(values.clone().map(|value| (ty, format!("p{number}: {value}"))));
    }
    folder.write("m/scripts/types.lua", script);
    folder.ok("docs m");
    cases
        .iter()
        .zip(0..)
        .for_each(|((_, yaml), at)| folder.write(&format!("m/entities/case{at}.yaml"), yaml));
    let (by_check, by_schema) = (folder.fails("check m", 1, &[]), check_yaml(&folder, "m").unwrap_err());
    let passes = |errors: &str, at: usize| !errors.contains(&format!("case{at}."));
    let read: Vec<_> = cases.iter().map(|(_, yaml)| as_an_editor_reads(yaml)).collect();
    let has_good_twin = |at| (0..cases.len()).any(|twin| read[twin] == read[at] && passes(&by_check, twin));
    let disputed = (0..cases.len()).filter(|&at| passes(&by_schema, at) != has_good_twin(at));
    assert_eq!(disputed.map(|at| (&cases[at], passes(&by_schema, at))).collect::<Vec<_>>(), []);
}
