use super::{Resolved, describe, resolve, resolve_mods};

const WOLF: &str = "id: wolf\ncomponents: {Health: {max: 8, regen: 1}}\n---\n";

fn spawns(resolved: &Resolved) -> Vec<String> {
    assert!(resolved.errors.is_empty(), "{}", resolved.errors);
    let [scenario] = &resolved.catalog.scenarios[..] else { panic!("expected one scenario") };
    scenario
        .spawns
        .iter()
        .map(|s| format!("{} {:?} {}", s.count, s.template, describe(&s.overrides)))
        .collect()
}

#[test]
fn a_spawn_holds_only_what_the_scenario_gives() {
    let yaml = "scenario: s\nspawn:\n- wolf\n- {template: wolf, count: 3, components: {Health: {max: !mul 2}, Hungry: }}\n\
                - {template: wolf, components: {Health: {max: }}}\n- components: [Health]";
    assert_eq!(
        spawns(&resolve(&format!("{WOLF}{yaml}"))),
        [
            "1 Some(0) ",
            "3 Some(0) Health {max: 16} Hungry {}",
            "1 Some(0) Health {max: 10}",
            "1 None Health {}"
        ]
    );
}

#[test]
fn spawns_are_checked_as_entities() {
    let yaml = "abstract: yes\n---\nscenario: s\nspawn:\n- a\n- {components: [Hungry, Named]}\n- {templat: a, count: -1}\n\
                - {components: {Health: !remove}}";
    resolve(yaml).fails(&[
        ("5:3", "is abstract"),
        ("6:17", "requires `Health`"),
        ("6:25", "missing field `name`"),
        ("7:4", "did you mean `template`?"),
        ("7:23", "count: expected an integer from 0"),
        ("8:17", "cannot `!remove`"),
    ]);
}

#[test]
fn a_patch_replaces_or_appends_to_the_spawns() {
    let patched = |list| {
        spawns(&resolve(&format!("{WOLF}scenario: wolf\nspawn: [wolf]\n---\npatch: wolf\nspawn: {list}")))
    };
    assert_eq!(patched("[{count: 2}]"), ["2 None "]);
    assert_eq!(patched("!append [{count: 2}]"), ["1 Some(0) ", "2 None "]);
}

#[test]
fn a_dependent_replaces_a_scenario_and_a_stranger_does_not() {
    let files = [
        (
            "base/entities/a.yaml",
            "scenario: default\nspawn: [count: 1]\n---\npatch: default\nspawn: !append [count: 2]",
        ),
        ("game/mod.yaml", "depends: [base]"),
        ("game/entities/a.yaml", "scenario: default\nspawn: [count: 3]"),
        ("alpha/entities/a.yaml", "scenario: default\nspawn: [count: 4]"),
        ("omega/entities/a.yaml", "scenario: default\nspawn: [count: 5]"),
    ];
    assert_eq!(spawns(&resolve_mods(&files, &["game", "alpha", "omega"])), ["3 None "]);
    assert_eq!(spawns(&resolve_mods(&files, &["base", "game"])), ["3 None "]);
    resolve("scenario: s\n---\nscenario: s").fails(&[("3:11", "defined twice")]);
}
