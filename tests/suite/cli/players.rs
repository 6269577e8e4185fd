//! `run` with players, command files and a human at the keyboard.

use std::fs::{self, File};

use serde_json::json;

use super::Folder;
use crate::play::{NIM, RACE};
use crate::support::assert_mentions;

pub fn games() -> Folder {
    let folder = Folder::with(&[]);
    NIM.iter().for_each(|(path, text)| folder.write(&format!("nim/{path}"), text));
    RACE.iter().for_each(|(path, text)| folder.write(&format!("race/{path}"), text));
    folder
}

fn take(seat: u32, count: u32) -> String {
    json!({ "seat": seat, "command": "take", "args": { "count": count } }).to_string() + "\n"
}

fn claim(tick: u32, plot: u32) -> String {
    json!({ "tick": tick, "seat": 1, "command": "claim", "args": { "plot": plot } }).to_string() + "\n"
}

fn typing(folder: &Folder, arguments: &str, lines: &[u8]) -> String {
    folder.write("keys", lines);
    let output = folder.command(arguments).stdin(File::open(folder.path("keys")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_game_between_engines_ends_with_its_board_and_result() {
    let folder = games();
    let output = folder.ok("run nim --players perfect,random --json");
    assert!(output.starts_with("0 sticks\nseat 1 (perfect) wins: last stick; scores 1, 0\n{"), "{output}");
    let result = json!({ "winners": [1], "scores": [1, 0], "reason": "last stick" });
    assert_eq!(folder.json("run nim --players perfect,random")["result"], result);
    assert_eq!(folder.json("run nim --players perfect,random --ticks 3")["result"], json!(null));
}

#[test]
fn players_that_do_not_fit_are_refused() {
    let folder = games();
    folder.fails("run nim --players first,rando", 2, &["unknown player `rando`", "`random`"]);
    folder.fails("play nim --players first,rando", 2, &["unknown player `rando`"]);
    folder.fails("run nim --players first", 2, &["2 to 3 players, not 1"]);
    folder.fails("run race --players random,random", 2, &["lists its moves", "settler"]);
    folder.fails("run race --players settler,none --clock 5", 2, &["turn-based"]);
    folder.fails("run nim --players first,first --clock 0+1", 2, &["60+0.5"]);
    folder.fails("run race --ticks 1 --transcript t", 1, &["no transcript"]);
}

#[test]
fn a_forfeit_has_its_result_and_is_a_fault() {
    let finished = games().run("run nim --players first,crasher --json");
    assert_eq!(finished.status, 1);
    assert_mentions(&finished.stderr, &["out of ideas", "nim.lua:"]);
    assert_mentions(finished.stdout.lines().last().unwrap(), &[r#""winners":[1]"#, "out of ideas"]);
}

#[test]
fn a_series_is_tallied_and_written_down() {
    let folder = games();
    let output = folder.ok("run nim --players perfect,first --games 2 --set sticks=3 --transcript t");
    assert_mentions(&output, &["game 2, seed 1: seat 2 (perfect) wins", "perfect: 2 won, 0 drawn, 0 lost"]);
    let transcripts = fs::read_to_string(folder.path("t")).unwrap();
    assert_eq!(transcripts, "perfect v first: 3 (normal)\n\nfirst v perfect: 1 2 (normal)\n");
}

#[test]
fn a_save_with_engines_goes_on_as_the_straight_game() {
    let folder = games();
    folder.ok("run nim --players counter,random --seed 4 --ticks 3 --save s");
    let straight = folder.json("run nim --players counter,random --seed 4");
    assert_eq!(folder.json("run nim --players counter,random --load s")["hash"], straight["hash"]);
}

#[test]
fn a_save_holds_the_clocks_unless_others_are_given() {
    let folder = games();
    let seconds_left = |file| {
        let clocks = tidemill::Snapshot::load(&folder.path(file)).unwrap().clocks;
        Vec::from_iter(clocks.left.iter().map(|nanos| (*nanos as f64 / 1e12).round() * 1000.0))
    };
    folder.ok("run nim --players first,first --clock 9000+1000 --ticks 3 --save a");
    assert_eq!(seconds_left("a"), [11_000.0, 10_000.0]);
    for (clock, left) in
        [("", [11_000.0; 2]), ("--clock 9000+1000", [11_000.0; 2]), ("--clock 5000", [5000.0; 2])]
    {
        folder.ok(&format!("run nim --players first,first {clock} --ticks 1 --load a --save b"));
        assert_eq!(seconds_left("b"), left, "{clock}");
    }
}

#[test]
fn commands_go_in_order_and_the_run_ends_with_them() {
    let folder = games();
    folder.write("c", format!("\u{feff}{}\n{}", take(1, 3), take(2, 2)).replace('\n', "\r\n"));
    assert_mentions(&folder.ok("run nim --commands c"), &["16 sticks", "tick 2:"]);
    assert_eq!(folder.json("run nim --commands c --set sticks=5")["result"]["winners"], json!([2]));
    assert_eq!(folder.json("run nim --commands c --ticks 9")["tick"], 9);
    folder.write("c", take(1, 3) + &take(1, 2));
    assert_mentions(&folder.ok("run nim --commands c --players human,first"), &["15 sticks", "tick 3:"]);
}

#[test]
fn commands_with_ticks_wait_for_them_also_across_a_save() {
    let folder = games();
    folder.write("c", claim(9, 3) + &claim(4, 1) + &claim(4, 2));
    let straight = folder.json("run race --commands c");
    assert_eq!(straight["tick"], 9);
    folder.ok("run race --commands c --ticks 6 --save s");
    assert_eq!(folder.json("run race --commands c --load s")["hash"], straight["hash"]);
}

#[test]
fn a_refused_or_malformed_command_is_reported_at_its_line() {
    let folder = games();
    for (second, words) in [
        (take(1, 1), "it is the turn of seat 2"),
        (take(2, 3), "too few sticks"),
        (r#"{"seat": 2, "command": "take", "tick": 1}"#.into(), "tick 1 has passed"),
        (r#"{"seat": 2, "comand": "take"}"#.into(), "unknown field `comand`"),
        (r#"{"seat": 2, "command": "take", "args": 3}"#.into(), "must be an object"),
        (r#"{"seat": 2, "comm"#.into(), "does not end on the line"),
        (r#"{"seat": 2, "command": "take"},"#.into(), "not even a comma"),
        (r#"{"seat": "2", "command": "take"}"#.into(), "a seat's or a tick's number"),
        (r#"{"seat": 2, "command": "take", "tick": 2.5}"#.into(), "a seat's or a tick's number"),
        (
            r#"{"seat": 2, "command": "take", "args": {"count": 1, "count": 2}}"#.into(),
            "`count` is given twice",
        ),
        (r#"{"seat": 2, "command": "take", "args": {"a": [{"b": 1, "b": 1}]}}"#.into(), "`b` is given twice"),
        ("{'seat': 2}".into(), "double quotes"),
        ("{“seat”: 2}".into(), "a curly quote"),
        ("{\"seat\":\u{a0}2}".into(), "a no-break space"),
        ("# the answer".into(), "no comments"),
        ("[".repeat(100_000), "a JSON object"),
    ] {
        folder.write("c", take(1, 1) + &second);
        folder.fails("run nim --commands c --set sticks=3", 1, &["c:2:", words]);
    }
    folder.write("c", take(1, 3) + &take(2, 1));
    folder.fails("run nim --commands c --set sticks=3", 1, &["c:2:", "the game is over"]);
    folder.fails("run nim --commands c --record ./c", 2, &["the same file"]);
    assert_eq!(fs::read_to_string(folder.path("c")).unwrap().lines().count(), 2);
}

#[test]
fn a_human_plays_by_typing() {
    let keys = b"help\nundo\n7\nwhat\n\xff\n#0\n2\r\nundo\nmoves\n#3\ntake count=1\nresign\n";
    let output = typing(&games(), "run nim --players human,first", keys);
    let mut rest = output.as_str();
    for part in [
        "21 sticks",
        "take count=...",
        "no move to take back",
        "refused: take.count",
        "refused: type a number",
        "lists no #0",
        "seat 2 (first): take count=1\n18 sticks\n21 sticks",
        "#3   take count=3",
        "17 sticks",
        "15 sticks",
        "seat 2 (first) wins: seat 1 resigns",
    ] {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or early in:\n{output}")).1;
    }
}

#[test]
fn the_end_of_input_leaves_a_game_to_go_on_with() {
    let folder = games();
    assert_mentions(
        &typing(&folder, "run nim --players human,first --save s --json", b"3"),
        &["\"result\":null"],
    );
    assert_mentions(&typing(&folder, "run nim --players human,first --load s", b""), &["17 sticks"]);
    let output = typing(&folder, "run race --players none,human", b"claim plot=1\nabort\n");
    assert_mentions(&output, &["seat 2 (human) wins: first claim"]);
}

#[test]
fn the_board_is_written_for_the_seat_that_reads_it() {
    let script = "require('tidemill').game { seats = { min = 3, max = 3 },
        text = function(seat) return 'hand of ' .. (seat or 'nobody') end }";
    let folder = Folder::with(&[("m/scripts/a.lua", script)]);
    let output = typing(&folder, "run m --players none,human,human", b"seat 3\nboard\nquit\n");
    assert_mentions(&output, &["hand of 2\nhand of 3\nhand of nobody\n"]);
}
