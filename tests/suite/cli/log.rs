//! `run --journal` and `log`.

use super::Folder;
use crate::support::assert_mentions;

fn walker() -> Folder {
    Folder::with(&[("m/scripts/walker.lua", include_str!("walker.lua"))])
}

#[test]
fn every_format_and_a_replay_answer_the_same_queries() {
    let folder = walker();
    let plain = folder.json("run m --ticks 3 --record a.replay");
    for file in ["a.log", "a.jsonl", "a.log.zst", "a.jsonl.zst", "a.replay"] {
        if file != "a.replay" {
            assert_eq!(folder.json(&format!("run m --ticks 3 --journal {file}"))["hash"], plain["hash"]);
        }
        let log = |query: &str| folder.ok(&format!("log {file} {query}"));
        let queries = [("--entity 1", 5), ("--id 16777217", 4), ("--slot 1", 9), ("--field Position.y", 2)];
        for (query, count) in queries.into_iter().chain([("--field x", 0), ("--system walk --ticks 3..", 3)])
        {
            assert_eq!(log(query).lines().count(), count, "{file} {query}");
        }
        assert_eq!(log("--entity 1").starts_with('{'), file.contains("jsonl"));
        assert_eq!(log("--ticks 1.. --count-by system --json"), "{\"system:walk\":10}\n");
        assert_eq!(log("--component Position --count-by event").lines().next(), Some("         2 c_added"));
    }
}

#[test]
fn a_run_records_only_what_its_filters_pass() {
    let folder = walker();
    folder.ok(
        "run m --ticks 3 --journal a.log --journal-component Position --journal-ticks ..1 --journal-user ann",
    );
    let lines = folder.ok("log a.log");
    assert_eq!(lines.lines().count(), 2);
    assert_mentions(&lines, &[" ann ", "c_replaced Position(5,4) Position(5,5)"]);
    folder.fails("run m --ticks 1 --journal a.log --journal-system nobody", 0, &["the journal is empty"]);
}

#[test]
fn a_crash_is_the_last_record_of_its_file() {
    let folder = walker();
    folder.write(
        "m/scripts/z.lua",
        "require('tidemill').system('bad', { pre = function() error('boom') end })",
    );
    folder.fails("run m --ticks 3 --journal a.log", 1, &["boom"]);
    assert_mentions(
        folder.ok("log a.log").lines().last().unwrap(),
        &["system_crashed", "boom", "cause=system:bad"],
    );
}

#[test]
fn mistakes_are_named() {
    let folder = walker();
    folder.fails("run m --ticks 1 --journal nowhere/a.log", 1, &["cannot write `nowhere/a.log`"]);
    folder.fails("run m --ticks 1 --journal a.log --journal-component Positon", 2, &["`Position`"]);
    folder.fails("run m --ticks 1 --journal a.log --journal-event c_aded", 2, &["`c_added`"]);
    folder.fails("run m --ticks 1 --journal syslog://:1", 2, &["syslog://HOST:PORT"]);
    folder.fails("run m --ticks 1 --journal a --save a", 2, &["--journal", "--save"]);
    folder.fails("log a.log --ticks 5..2", 2, &["10..20"]);
    folder.fails("log a.log", 1, &["cannot read `a.log`"]);
    folder.fails("log m/scripts/walker.lua", 1, &["not a journal"]);
    #[cfg(unix)]
    folder.fails("log /dev/zero", 1, &["not a journal"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_after_the_run_has_saved() {
    let folder = walker();
    folder.fails("run m --ticks 3 --journal /dev/full --save a.save", 1, &["did not reach", "No space left"]);
    assert!(folder.path("a.save").exists());
}
