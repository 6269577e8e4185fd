//! Past a limit, the refusal names it.

use std::fs::File;

use super::Folder;

#[test]
fn huge_files_are_refused_without_being_read() {
    let folder = Folder::with(&[("big", "TIDEMILL")]);
    let resize =
        |bytes| File::options().write(true).open(folder.path("big")).unwrap().set_len(bytes).unwrap();
    resize(1 << 30);
    folder.fails("replay big", 1, &["not a Tidemill replay"]);
    resize(9 << 30);
    folder.fails("replay big", 1, &["limit of 1 GiB"]);
    folder.fails("run garden --commands big", 1, &["limit of 1 GiB"]);
    folder.fails("run garden --load big", 1, &["limit of 8 GiB"]);
}

#[test]
fn lists_nested_on_one_line_are_refused_before_the_parser() {
    let folder = Folder::with(&[("m/entities/a.yaml", &format!("p:\n{}x", "- ".repeat(100_000)))]);
    folder.fails("check m", 1, &["error: lists and maps nest more than 64 deep", "a.yaml:2:1"]);
}

#[test]
fn properties_count_in_every_template() {
    let script = "for n = 1, 2000 do require('tidemill').property('p' .. n, 0) end";
    let templates: String = (0..5001).map(|n| format!("id: {n}\n---\n")).collect();
    let folder = Folder::with(&[("m/scripts/a.lua", script), ("m/entities/a.yaml", &templates)]);
    folder.fails("check m", 1, &["more than 10000000 values", "a.yaml:10001:"]);
}

#[test]
fn values_past_a_limit_name_it() {
    for (code, words) in [
        ("tm.world:after(2 ^ 51, nil, 'x')", "from 0 to 2^50"),
        ("tm.world:resource('R').count = 2 ^ 53", "±(2^53 - 1)"),
        ("local t = {} for _ = 1, 70 do t = { t } end tm.world:emit('x', t)", "[1][...][1]"),
        ("print(('x'):rep(3e9))", "more than 2 GiB"),
    ] {
        let declare = "local tm = require 'tidemill' tm.resource('R', { state = { count = tm.int() } })";
        let script = format!("{declare} tm.setup(function() {code} end)");
        Folder::with(&[("m/scripts/a.lua", &script)]).fails("run m --ticks 1", 1, &[words]);
    }
}
