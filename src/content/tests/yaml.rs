use super::{resolve, resolve_mods};

#[test]
fn the_schema_decides_what_a_scalar_is() {
    for (written, read) in [
        ("text: no", r#"text: "no""#),
        ("text: 1.10", r#"text: "1.10""#),
        ("text: True", r#"text: "True""#),
        ("text: 'null'", r#"text: "null""#),
        (r#"text: "é\n""#, r#"text: "é\n""#),
        ("text: null", ""),
        ("number: 1e3", "number: 1000"),
        ("number: 1_000", "number: 1000"),
        ("number: 010", "number: 10"),
        ("number: 0x10", "number: 16"),
        ("flag: no", "flag: false"),
        ("flag: On", "flag: true"),
        ("key: 7", "key: 7"),
        ("key: '7'", r#"key: "7""#),
        ("key: 1.10", r#"key: "1.10""#),
        ("mood: no", r#"mood: "no""#),
        ("mood: 2", "mood: 2"),
        ("data: {a: , b: [0, null], c: no}", r#"data: {a: null, b: [0, null], c: "no"}"#),
        ("data: ", ""),
    ] {
        assert_eq!(
            resolve(&format!("components: {{Misc: {{{written}}}}}")).template("a"),
            format!("Misc {{{read}}}")
        );
    }
}

#[test]
fn every_mistake_is_reported_at_its_place() {
    let yaml = "# é\nhabitatt: x\ncomponents:\n  Helth:\n  Health: {max: -1, regn: 2}\n  Misc:\n    flag: 'no'\n    \
                prey: b\n    tags: [a, [b]]\n    number: !mull 2\n";
    resolve(yaml).fails(&[
        ("10:19", "did you mean `!mul`?"),
        ("2:1", "did you mean `habitat`?"),
        ("4:3", "did you mean `Health`?"),
        ("5:17", "Health.max: expected an integer"),
        ("5:21", "did you mean `regen`?"),
        ("7:12", "expected true or false"),
        ("8:11", "unknown template `b`"),
        ("9:16", "Misc.tags[2]: expected text"),
    ]);
}

#[test]
fn a_name_given_twice_cites_both_lines() {
    for yaml in [
        "components:\n  Health:\n  Hungry:\n  Health:\n",
        "components:\n- Health\n- Hungry\n- HealthComponent: {max: 1}\n",
    ] {
        let resolved = resolve(yaml);
        resolved.fails(&[("4:3", "given twice")]);
        assert_eq!(resolved.errors.0[0].related.as_ref().unwrap().0.position(), (2, 3));
    }
}

#[test]
fn two_spellings_of_one_key_are_given_twice() {
    resolve("components: {Misc: {stock: {16: 1, 0x10: 2}}}").fails(&[("1:36", "`16` is given twice")]);
}

#[test]
fn anchors_aliases_and_merges_work() {
    let yaml =
        "components:\n  Free: {a: &a {max: 1, regen: 1}, b: &b {max: 2}}\n  Health: {regen: 3, <<: [*b, *a]}";
    assert!(resolve(yaml).template("a").starts_with("Health {max: 2, regen: 3}"));
    resolve("size: [&a 1, &a 2, *a, &b 3]").fails(&[("1:14", "`&a` is given twice")]);
    resolve("size: *a").fails(&[("1:7", "same document")]);
    assert_eq!(resolve("size: &a 1\n---\nid: b\nsize: &a 2").template("b"), "");
}

#[test]
fn brackets_and_anchors_in_text_are_only_text() {
    let noise = "[".repeat(300);
    let yaml = format!(
        "# {noise}\nid: a, &b, &b\nsize: ['{noise}', a &b, a &b]\nhabitat: |\n  &a {noise}\n\n  &a\ncomponents: [Health]"
    );
    assert_eq!(resolve(&yaml).template("a, &b, &b"), "Health {}");
    for block in ["\n- |\n  &a\n  &a\n  \u{a0}", "\n  |\n  &a\n  &a", " {'<<': 1}"] {
        assert_eq!(resolve(&format!("size:{block}\ncomponents: [Health]")).template("a"), "Health {}");
    }
    resolve("size:\n- a: |\n    x\n  b: &a 1\n  c: &a 2").fails(&[("5:6", "given twice")]);
}

#[test]
fn deep_nesting_and_alias_bombs_are_refused() {
    for yaml in ["[".repeat(1_000_000), "{a: ".repeat(200_000), "- ".repeat(100_000), "&a [*a]".into()] {
        resolve(&yaml).fails(&[("1:", "nest more than 64 deep")]);
    }
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    resolve(&format!("a0: &a0 x\n{}", levels.collect::<String>())).fails(&[("", "aliases expand")]);
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(20_000));
    resolve(&long).fails(&[("", "aliases expand")]);
}

#[test]
fn a_broken_file_hides_nothing_and_causes_nothing() {
    let files = [
        ("m/entities/a.yaml", "id: beast\ncomponents:\n\tHealth:\n---\nid: den"),
        ("m/entities/b.yaml", "extends: beast\ncomponents: {Hungry: , Misc: {prey: den, flag: 3}}"),
        ("m/entities/c.yaml", "patch: den\n---\nscenario: default\nspawn: [beast]"),
    ];
    resolve_mods(&files, &["m"]).fails(&[("3:1", "tab"), ("2:48", "Misc.flag")]);
}

#[test]
fn files_with_nothing_in_them_define_nothing() {
    for yaml in ["", "# later\n", "---\n", "---\n---\n...\n"] {
        let resolved = resolve(yaml);
        assert!(resolved.errors.is_empty() && resolved.catalog.templates.is_empty(), "{yaml}");
    }
}

#[test]
fn common_slips_name_their_cause() {
    for (yaml, position, words) in [
        ("components:\n- Health:\n  max: 3", "3:3", "indent it further"),
        ("components:\nHealth: {max: 3}", "2:1", "indent it under `components:`"),
        ("components:\n  Health:\n    max:3", "3:5", "needs a space"),
        ("id: a\nscenario: b", "2:1", "`---`"),
        ("components:\n\u{a0} Health:", "2:1", "no-break space"),
        ("size:\u{a0}1", "1:6", "no-break space"),
        ("```yaml\nsize: 1\n```", "1:1", "Markdown"),
        ("size: [1,\n\n", "1:9", "bracket is closed"),
        ("components: {Health: {max: '3'}}", "1:29", "take them off"),
        ("- id: a", "1:3", "`---`"),
        ("size: [1, 2\nhabitat: x", "2:8", "closing `]`"),
        ("size: 1\nhabitat: \u{1}", "2:10", "control characters"),
        ("size: 1\n---\nsize: 2", "3:1", "named after its file"),
    ] {
        resolve(yaml).fails(&[(position, words)]);
    }
}

#[test]
fn damaged_yaml_never_panics() {
    let sample = "id: é\nabstract: no\nsize: &s {a: [1, ~], 'b': \"c\"}\ncomponents:\n- Health: {max: !mul 2}\n\
                  - Misc: {data: {<<: *s}, tags: !append [x], key: !remove}\n---\npatch: é\nextends: !append []\n\
                  habitat: |\n  x\n---\nscenario: s\nspawn:\n- {template: é, count: 2, components: {Free: }}\n";
    assert!(resolve(sample).errors.is_empty());
    let alphabet: Vec<char> = sample.chars().chain("\t?#>%".chars()).collect();
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..1500 {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len() - 3);
            text.splice(at..at + random.usize(..3), random.choice(alphabet.iter().copied()));
        }
        let errors = resolve(&text.iter().collect::<String>()).errors;
        assert!(errors.0.iter().all(|error| error.place.is_some()), "{errors}");
        assert_eq!(errors.to_string().is_empty(), errors.is_empty());
    }
}

#[test]
fn a_file_in_an_old_encoding_is_one_error_among_the_others() {
    let files =
        [("m/entities/a.yaml", &b"\nhabitat: \xe9"[..]), ("m/entities/b.yaml", b"extends: a\nsiz: 1")];
    resolve_mods(&files, &["m"]).fails(&[("2:10", "UTF-8"), ("2:1", "did you mean `size`?")]);
}

#[test]
fn tabs_that_indent_nothing_are_allowed() {
    assert_eq!(
        resolve("components:\t\n\t\n\t# why\n  Health:\t{max: 1}\t\n\t").template("a"),
        "Health {max: 1}"
    );
}
