use serde_json::Value;

use super::Folder;
use crate::support::assert_mentions;

const PLANTED: &str = include_str!("../../fixtures/planted/scripts/main.lua");

fn planted() -> Folder {
    Folder::with(&[("ants/scripts/main.lua", PLANTED)])
}

fn line_marked(mark: &str) -> String {
    format!("main.lua:{}", PLANTED.lines().position(|line| line.ends_with(mark)).unwrap() + 1)
}

#[test]
fn the_planted_faults_come_first_with_their_lines_and_the_hash_is_that_of_run() {
    let folder = planted();
    let output = folder.ok("profile ants --ticks 300 --json");
    let lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [profile, closing] = &lines[..] else { panic!("{output}") };
    assert_eq!(closing["hash"], folder.json("run ants --ticks 300")["hash"]);

    assert_eq!([&profile["tasks"][0]["name"], &profile["tasks"][1]["name"]], ["sniff", "eat"], "{profile:#}");
    assert!(profile["tasks"][1]["garbage_bytes"].as_u64().unwrap() > 300 * 500 * 30);
    let first = |list: &str, key: &str| profile[list][0][key].as_str().unwrap();
    assert!(!cfg!(unix) || first("lines", "place").ends_with(&line_marked("-- slow")), "{profile:#}");
    assert!(first("obstacles", "place").ends_with(&line_marked("-- closure")), "{profile:#}");
    assert_mentions(first("obstacles", "advice"), &["closure is made once per entity", "move it out"]);
    assert_eq!(profile["obstacles"].as_array().unwrap().len(), 1, "{profile:#}");
}

#[test]
fn it_writes_a_flame_graph_and_a_trace_whose_spans_nest() {
    let folder = planted();
    let output = folder.ok("profile ants --ticks 100 --flame f.svg --trace t.json");
    assert_mentions(
        &output,
        &["99th", "system `sniff`", "the `fed` handler of `Ant`", "Hottest lines", "tick 100:"],
    );
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_mentions(&read("f.svg"), &["<svg", "system `sniff`"]);
    let events: Vec<Value> = serde_json::from_str(&read("t.json")).unwrap();
    let (mut tick_end, mut ticks) = (0.0, 0);
    for event in &events {
        let end = event["ts"].as_f64().unwrap() + event["dur"].as_f64().unwrap();
        if event["cat"] == "tick" {
            (tick_end, ticks) = (end, ticks + 1);
        }
        assert!(event["ph"] == "X" && end <= tick_end, "{event}");
    }
    assert_eq!(ticks, 100);
}

#[test]
fn engines_are_timed_and_an_empty_run_is_reported() {
    let folder = planted();
    assert_mentions(
        &folder.ok("profile chess --players random,first --ticks 20"),
        &["engine `random`", "engine `first`"],
    );
    assert_mentions(&folder.ok("profile ants --ticks 0"), &["0 samples"]);
}

#[test]
fn its_files_overwrite_no_save() {
    planted().fails("profile ants --save a --trace a", 2, &["--trace and --save are the same file"]);
    planted().fails("profile ants --flame no/f.svg", 1, &["does not exist"]);
}

#[test]
fn its_help_gives_its_own_defaults() {
    let help = planted().ok("profile --help").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&help, &["where its time goes", "[default: max,", "[default: 1000,"]);
}
