use super::sample_mod;

#[test]
fn each_value_is_shown_with_its_origin() {
    let folder = sample_mod();
    folder.write("m/entities/beast.yaml", "habitat: plain\ncomponents: {Health: {max: 4}}");
    folder.write("m/entities/wolf.yaml", "id: 7\nextends: beast");
    folder.write("extra/entities/more.yaml", "patch: beast\ncomponents: {Health: {max: !mul 2}}");
    let shown = folder.ok("show m 7 --with extra");
    let line = |start| shown.lines().find(|line| line.trim_start().starts_with(start)).expect(&shown);
    assert!(line("habitat: \"plain\"").ends_with("beast.yaml:1:10"));
    assert!(
        line("max: 8").contains("more.yaml:2:33, changing") && line("max: 8").ends_with("beast.yaml:2:28")
    );
    assert!(line("regen: 0").ends_with("# default"));
    folder.fails("show m baest", 2, &["did you mean `beast`?"]);
    assert!(folder.ok("show garden default").contains("count: 10"));
}
