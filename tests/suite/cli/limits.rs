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

#[test]
fn declarations_far_past_a_limit_name_it() {
    let many = "local tm, fields, names = require 'tidemill', {}, {}
        for n = 1, 100000 do fields['f' .. n], names[n] = 0, 'N' .. n end\n";
    let inheriting = "local few = {} for n = 1, 255 do few['f' .. n] = false end
        tm.component('A', { config = few }) tm.component('B', { extends = 'A', config = { f1 = false } })
        tm.component('C', { extends = 'B', config = { more = 1 } })";
    for (code, words) in [
        ("tm.component('A', { state = fields })", ["`A` has more than 255 fields", "a.lua:3:"]),
        (inheriting, ["`C` has more than 255 fields", "a.lua:5:"]),
        ("tm.component('A', { input = fields, construct = print })", ["at most 10000", "a.lua:3:"]),
        ("tm.command('a', { args = fields })", ["at most 10000", "a.lua:3:"]),
        ("tm.component('A', { requires = names })", ["at most 128", "a.lua:3:"]),
        ("tm.system('a', { after = names })", ["more mistakes than these 1000", "`N1000`"]),
    ] {
        Folder::with(&[("m/scripts/a.lua", &format!("{many}{code}"))]).fails("check m", 1, &words);
    }
}

#[test]
fn each_of_many_cycles_is_reported_once() {
    let script = "local tm = require 'tidemill'
        for n = 1, 500 do
          tm.component('A' .. n, { requires = { 'B' .. n, 'A1' } })
          tm.component('B' .. n, { requires = { 'A' .. n, 'B1' } })
        end
        for n = 1, 50 do tm.component('C' .. n, { requires = 'C' .. n % 50 + 1 }) end";
    let words = ["A1 -> A1", "A500 -> B500 -> A500", "C9 -> C10 -> ... -> C1\n"];
    let errors = Folder::with(&[("m/scripts/a.lua", script)]).fails("check m", 1, &words);
    assert_eq!(errors.matches("in a cycle").count(), 502);
}
