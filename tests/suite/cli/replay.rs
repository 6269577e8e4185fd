//! `--record` and `replay`.

use std::fs;

use super::Folder;
use super::players::games;
use crate::play::NIM;
use crate::support::assert_mentions;

#[test]
fn a_replay_ends_as_its_run_did_and_needs_no_engines() {
    let folder = games();
    let run =
        folder.json("run nim --players counter,random --seed 5 --set sticks=30 --record r --transcript a");
    folder.write("nim/scripts/nim.lua", NIM[1].1.replace("tm.engine(name, { think = think })", ""));
    fs::rename(folder.path("nim"), folder.path("moved")).unwrap();
    folder.fails("replay r", 1, &["--mod"]);
    let replay = folder.json("replay r --mod moved --transcript b --no-jit");
    assert_eq!((&replay["hash"], &replay["result"]), (&run["hash"], &run["result"]));
    assert_eq!(fs::read(folder.path("a")).unwrap(), fs::read(folder.path("b")).unwrap());
}

#[test]
fn a_replay_stops_at_a_tick_and_saves_and_one_from_a_save_holds_it() {
    let folder = games();
    folder.ok("run race --players settler,settler --ticks 30 --record r");
    folder.ok("replay r --until 12 --save s");
    let straight = folder.json("run race --players settler,settler --ticks 12");
    assert_eq!(folder.json("run race --load s --ticks 0")["hash"], straight["hash"]);
    folder.fails("replay r --until 31", 2, &["0 to 30"]);

    let resumed = folder.json("run race --players settler,none --load s --ticks 9 --record r");
    fs::remove_file(folder.path("s")).unwrap();
    assert_eq!(folder.json("replay r")["hash"], resumed["hash"]);
}

#[test]
fn the_first_tick_that_differs_is_named() {
    let folder = games();
    folder.ok("run nim --players first,first --record every");
    folder.ok("run nim --players first,first --record sparse --hash-every 5");
    let script = |from, to| folder.write("nim/scripts/nim.lua", NIM[1].1.replace(from, to));
    script(
        "table.insert(state.takes, args.count)",
        "table.insert(state.takes, world:tick() == 7 and 0 or args.count)",
    );
    folder.fails("replay every --save s", 1, &["have changed", "differs at tick 7: the hash"]);
    assert_eq!(folder.json("run nim --load s --ticks 0")["tick"], 7);
    folder.fails("replay sparse", 1, &["differs at tick 10", "that of tick 5"]);
    script("args.count <= pile().sticks", "world:tick() ~= 3");
    folder.fails("replay sparse", 1, &["differs at tick 3", "`take count=1` is refused"]);
}

#[test]
fn a_game_that_failed_fails_alike_in_its_replay() {
    let folder = games();
    folder.write("c", r#"{"tick": 3, "seat": 1, "command": "claim", "args": {"plot": 1, "note": "boom"}}"#);
    folder.fails("run race --commands c --record r", 1, &["blew up", "c:1:"]);
    folder.fails("replay r", 1, &["blew up", "tick 3"]);
    folder.ok("replay r --until 2 --save s");
}

#[test]
fn a_bad_replay_is_refused_with_its_line_and_a_cut_one_plays() {
    let folder = games();
    folder.ok("run nim --players first,first --record r --save s");
    let good = fs::read_to_string(folder.path("r")).unwrap();
    for (from, to, words) in [
        (r#""tidemill_replay":1"#, r#""tidemill_replay":2"#, ["r:1:", "update Tidemill"]),
        (r#""seed":0"#, r#""seed":"x""#, ["r:1:", "expected u64"]),
        (r#""save":null"#, r#""save":"AAAA""#, ["r:1:", "not a Tidemill save"]),
        (r#"{"tick":1,"seat":1,"#, r#"{"tick":1,"#, ["r:3:", "expected a command"]),
        (r#"{"tick":2,"seat""#, r#"{"tick":0,"seat""#, ["r:5:", "comes after tick 1"]),
    ] {
        folder.write("r", good.replace(from, to));
        folder.fails("replay r", 1, &words);
    }
    folder.fails("replay s", 1, &["not a Tidemill replay"]);
    folder.write("r", &good[..good.find(r#"{"tick":4,"seat""#).unwrap() + 12]);
    let finished = folder.run("replay r");
    assert_eq!(finished.status, 0);
    assert_mentions(&(finished.stdout + &finished.stderr), &["tick 3:", "cut short"]);
}

#[test]
fn command_files_replays_and_journals_spell_values_alike() {
    let script = r#"local tm = require "tidemill"
        tm.resource("Box", { state = { held = tm.any() } })
        tm.command("put", { args = { it = tm.any() }, apply = function(_, args)
          local it = args.it
          assert(it[1] == tm.null and 1 / it[2] == -1 / 0 and it[3] == -1 / 0 and it[4] == "\255")
          assert(it[5][3] == "sparse" and it[5][true] == tm.null and it[6]["$map"] == 2 ^ 53 - 1)
          tm.world:resource("Box").held = it
        end })"#;
    let it = concat!(
        r#"[{"$null":true},-0.0,{"$number":"-inf"},{"$bytes":[255]},"#,
        r#"{"$map":[[3,"sparse"],["a",0.1],[true,{"$null":true}]]},{"$map":[["$map",9007199254740991]]}]"#
    );
    let args = format!(r#""args":{{"it":{it}}}"#);
    let line = format!(r#"{{"seat":1,"command":"put",{args}}}"#);
    let folder = Folder::with(&[("m/scripts/a.lua", script), ("moves.jsonl", &line)]);
    folder.ok("run m --commands moves.jsonl --record a.replay --journal a.jsonl");
    folder.ok("replay a.replay");
    let read = |path| fs::read_to_string(folder.path(path)).unwrap();
    assert_mentions(&read("a.replay"), &[&args]);
    assert_mentions(&read("a.jsonl"), &[&args, &format!(r#""new":{{"held":{it}}}"#)]);
}
