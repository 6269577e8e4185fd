use super::{describe, registry, resolve, resolve_mods};

const BEAST: &str = "id: beast\ncomponents:\n  Health: {max: 15, regen: 1}\n  Hungry:\n  Misc: {tags: [a], data: {x: 1, y: 2}}\n---\n";

#[test]
fn a_child_merges_adjusts_and_removes() {
    for (given, expected) in [
        ("Health: {max: 3}", "Health {max: 3, regen: 1} Hungry {}"),
        ("Health: ", "Health {max: 15, regen: 1} Hungry {}"),
        ("Health: {max: }", "Health {regen: 1}"),
        ("Health: {max: !mul 1.5, regen: !mul 1.5}", "Health {max: 23, regen: 1.5}"),
        ("Health: {max: !add -5}", "Health {max: 10, regen: 1}"),
        ("Hungry: !remove", "regen: 1} Misc"),
        ("Misc: {tags: [b]}", r#"tags: ["b"]"#),
        ("Misc: {tags: !append [b, 1.0]}", r#"tags: ["a", "b", "1.0"]"#),
        ("Misc: {tags: !append b}", r#"tags: ["a", "b"]"#),
        ("Misc: {data: {x: !remove, y: !add 1, z: 4}}", "data: {y: 3, z: 4}"),
    ] {
        let wolf =
            resolve(&format!("{BEAST}id: wolf\nextends: beast\ncomponents: {{{given}}}")).template("wolf");
        assert!(wolf.contains(expected), "{given}: {wolf}");
    }
}

#[test]
fn a_base_name_means_the_variant_that_was_inherited() {
    const SHIP: &str = "id: ship\ncomponents: {ShipName: {name: a, prefix: p}}\n---\n";
    for (given, expected) in [
        ("Named: {name: b}", r#"ShipName {name: "b", prefix: "p"}"#),
        ("Named: !remove", ""),
        ("Named: {name: b}, ShipName: !remove", r#"Named {name: "b"}"#),
    ] {
        for (head, id) in [("id: boat\nextends: ship", "boat"), ("patch: ship", "ship")] {
            assert_eq!(resolve(&format!("{SHIP}{head}\ncomponents: {{{given}}}")).template(id), expected);
        }
    }
    resolve(&format!("{SHIP}patch: ship\ncomponents: [Named, ShipName]")).fails(&[("5:21", "given twice")]);
    let yaml = format!("{SHIP}scenario: s\nspawn: {{template: ship, components: {{Named: {{name: b}}}}}}");
    assert_eq!(describe(&resolve(&yaml).catalog.scenarios[0].spawns[0].overrides), r#"ShipName {name: "b"}"#);
}

#[test]
fn tags_start_from_the_default() {
    let yaml = "components: {Health: {max: !mul 2, regen: !add 1}, Misc: {tags: !append [a], stock: {wood: !mul 3}}}";
    let expected = r#"Health {max: 20, regen: 1} Misc {stock: {clay: 2, wood: 3}, tags: ["wild", "a"]}"#;
    assert_eq!(resolve(yaml).template("a"), expected);
    resolve("components:\n  Misc: {stock: {wod: !mul 3}, text: !add 1, number: !append 1, key: !remove 1}")
        .fails(&[
            ("2:28", "`wod` has no value yet"),
            ("2:43", "`text` takes text"),
            ("2:62", "`!append` needs a list"),
            ("2:78", "takes no value"),
        ]);
}

#[test]
fn a_list_is_not_emptied_by_removing_an_item_by_name() {
    resolve("components:\n  Misc: {tags: {wild: !remove}, stock: {gone: !remove}}")
        .fails(&[("2:17", "cannot take an item out of a list")]);
}

#[test]
fn a_parent_is_patched_before_its_children() {
    let files = [
        (
            "base/entities/a.yaml",
            &*format!("{BEAST}id: pup\nextends: beast\ncomponents: {{Health: {{regen: 5}}}}"),
        ),
        ("m/mod.yaml", "depends: base"),
        ("m/entities/a.yaml", "patch: beast\ncomponents: {Health: {max: !mul 2, regen: 9}}"),
    ];
    assert!(resolve_mods(&files, &["m"]).template("pup").starts_with("Health {max: 30, regen: 5}"));
}

#[test]
fn later_parents_win_and_a_shared_ancestor_counts_once() {
    let yaml = format!(
        "{BEAST}id: big\nextends: beast\ncomponents: {{Health: {{max: 50, regen: 2}}, Misc: {{tags: !append b}}}}\n---\n\
         id: fast\nextends: beast\ncomponents: {{Health: {{regen: 3}}, Misc: {{tags: !append f}}}}\n---\n\
         id: wolf\nextends: [big, fast]"
    );
    let wolf = resolve(&yaml).template("wolf");
    assert!(wolf.starts_with("Health {max: 50, regen: 3}") && wolf.contains(r#"["a", "b", "f"]"#), "{wolf}");
}

#[test]
fn only_what_can_spawn_must_be_complete() {
    let parent = "abstract: true\ncomponents: [Hungry, Named]\n";
    assert_eq!(resolve(parent).template("a"), "Hungry {} Named {}");
    resolve(&format!("{parent}---\nid: b\nextends: a\n---\nid: c\nextends: a"))
        .fails(&[("2:14", "requires `Health`"), ("2:22", "missing field `name`")]);
}

#[test]
fn an_inherited_mistake_is_reported_once_and_the_rest_is_kept() {
    let yaml = "components: {Health: {max: lots}, Free: }\n---\nid: b\nextends: a\ncomponents: {Health: {max: !mul 2}}\n\
                ---\nid: c\nextends: a\ncomponents: {Health: {regen: 1}}";
    let resolved = resolve(yaml);
    resolved.fails(&[("1:28", "Health.max")]);
    assert!(resolved.catalog.templates.iter().all(|template| template.components.len() == 1));
}

#[test]
fn cycles_and_unknown_names_are_errors() {
    resolve("extends: b\n---\nid: b\nextends: a").fails(&[("4:10", "a -> b -> a")]);
    resolve("extends: a").fails(&[("1:10", "a -> a")]);
    resolve("id: wolf\n---\npatch: wolff").fails(&[("3:8", "did you mean `wolf`?")]);
    resolve("id: 7\n---\nextends: '7'").fails(&[("3:11", "different ids")]);
    resolve("id: e\u{301}\n---\npatch: é").fails(&[("3:8", "accents are encoded differently")]);
    resolve("id: it's\n---\npatch: its").fails(&[("3:8", "did you mean `it's`?")]);
}

#[test]
fn properties_are_inherited_and_take_declared_defaults() {
    let templates =
        resolve("id: 1\n---\nid: 2\nhabitat: 1.10\n---\nid: 3\nextends: 2\nsize: !mul 4").catalog.templates;
    assert_eq!(templates[0].properties.to_string(), "{size: 1}");
    assert_eq!(templates[2].properties.to_string(), r#"{habitat: "1.10", size: 4}"#);
}

#[test]
fn each_value_knows_where_it_came_from() {
    let resolved = resolve(
        "components: {Health: {max: 4}}\n---\nid: b\nextends: a\ncomponents: {Health: {max: !add 1}}",
    );
    let [max, regen] = &resolved.catalog.templates[1].explain_components(&registry())[0].parts[..] else {
        panic!()
    };
    assert_eq!(max.place.as_ref().unwrap().position(), (5, 33));
    assert_eq!(max.adjusts.as_ref().unwrap().position(), (1, 28));
    assert_eq!((&regen.value, &regen.place), (&0.0.into(), &None));
}

#[test]
fn ten_thousand_templates_or_errors_are_no_trouble() {
    let chain = (0..10_000)
        .map(|n| format!("id: {n}\nextends: {}\ncomponents: {{Health: {{max: !add 1}}}}\n---\n", n + 1));
    assert_eq!(resolve(&(chain.collect::<String>() + "id: 10000")).template("0"), "Health {max: 10010}");
    let orphans: String = (0..10_000).map(|n| format!("id: wolf{n}\nextends: beast{n}\n---\n")).collect();
    assert_eq!(resolve(&orphans).errors.to_string().matches("unknown template").count(), 10_000);
}

#[test]
fn inheritance_cannot_multiply_data_without_end() {
    let children: String = (0..300).map(|n| format!("---\nid: {n}\nextends: a\n")).collect();
    resolve(&format!("size: [{}]\n{children}", "0,".repeat(50_000)))
        .fails(&[("", "more than 10000000 values")]);
}
