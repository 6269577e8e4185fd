//! The map in `tools/` against the entity files that Unknown Horizons converted from the same data.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_yaml::Value;

use super::Folder;
use crate::support::corpus;

/// The table `unit_production` says which ship each of the boat builder's lines makes. The files lack that.
const ONLY_IMPORTED: [&str; 6] = [
    "12/UnitProducer/productionlines/15/produces: [1000001,1]",
    "12/UnitProducer/productionlines/58/produces: [1000020,1]",
    "12/UnitProducer/productionlines/62/produces: [1000016,1]",
    "12/UnitProducer/productionlines/63/produces: [1000016,1]",
    "12/UnitProducer/productionlines/64/produces: [1000016,1]",
    "12/UnitProducer/productionlines/68/produces: [1000016,1]",
];

/// No table says that the main square shares its settlement's storage: it has no rows in `storage`.
const ONLY_IN_FILES: [&str; 1] = ["4/Storage/SettlementStorage"];

fn json(value: &Value) -> String {
    serde_json::to_string(value).unwrap()
}

/// A fact for each scalar and each item of a list, whose order has no meaning in these files.
fn add_facts(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
    match value {
        Value::Null => {}
        Value::Sequence(items) => {
            items.iter().for_each(|item| assert!(facts.insert(format!("{path}: {}", json(item)))));
        }
        Value::Mapping(entries) => {
            // The files write an empty map where the import leaves the key out.
            if !entries.is_empty() || path.ends_with("Storage") {
                facts.insert(path.into());
            }
            for (key, value) in entries {
                match json(key).trim_matches('"') {
                    "components" => add_components(path, value, facts),
                    "inventory" => add_facts(path, value, facts),
                    key => add_facts(&format!("{path}/{}", key.trim_end_matches("Component")), value, facts),
                }
            }
        }
        scalar => drop(facts.insert(format!("{path}: {}", json(scalar)))),
    }
}

/// The files have a list of names and one-key maps where the import has one map.
fn add_components(path: &str, components: &Value, facts: &mut BTreeSet<String>) {
    for entry in components.as_sequence().map_or(std::slice::from_ref(components), Vec::as_slice) {
        match entry.as_str() {
            Some(name) => drop(facts.insert(format!("{path}/{}", name.trim_end_matches("Component")))),
            None => add_facts(path, entry, facts),
        }
    }
}

fn facts_of_buildings(root: &Path) -> BTreeSet<String> {
    let files: Vec<_> =
        fs::read_dir(root.join("buildings")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 43);
    let mut facts = BTreeSet::new();
    for file in files {
        let building: Value = serde_yaml::from_slice(&fs::read(file).unwrap()).unwrap();
        add_facts(&json(&building["id"]), &building, &mut facts);
    }
    facts
}

#[test]
#[ignore = "reads the corpus"]
fn the_sql_of_2011_gives_the_buildings_of_2011() {
    let folder = Folder::with(&[]);
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/horizons-2011.yaml");
    let import = folder
        .command("import --out out")
        .arg(corpus("horizons/sql-2011"))
        .args(["--map", map])
        .output()
        .unwrap();
    assert!(import.status.success(), "{}", String::from_utf8_lossy(&import.stderr));

    let imported = facts_of_buildings(&folder.path("out"));
    let converted = facts_of_buildings(&corpus("horizons/objects-2011"));
    assert_eq!(imported.difference(&converted).collect::<Vec<_>>(), ONLY_IMPORTED);
    assert_eq!(converted.difference(&imported).collect::<Vec<_>>(), ONLY_IN_FILES);
    for compared in ["/size_x:", "/buildingcosts/", "/maxhealth:", "/slot_sizes/", "/consumes:"] {
        assert!(imported.iter().filter(|fact| fact.contains(compared)).count() >= 43, "{compared}");
    }
}
