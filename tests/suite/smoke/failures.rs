//! Planted faults are found, grouped, and reproduced by the printed command.

use serde_json::{Value as Json, json};
use tidemill::Snapshot;

use super::{failed, folder, last_line, list, read, shell};
use crate::cli::Folder;
use crate::support::{PRELUDE, assert_mentions};

/// The one group that a run finds, after its command has given the same failure again.
#[track_caller]
fn reproduced(folder: &Folder, arguments: &str, kind: &str) -> Json {
    let report = failed(folder, &format!("smoke {arguments} --out out"));
    let [group] = list(&report["failures"]) else { panic!("expected one group: {}", report["failures"]) };
    assert_eq!(group["kind"], kind, "{group}");
    let failed = list(&report["games"]).iter().filter(|game| game["failure"].is_string());
    assert_eq!(group["seeds"], failed.map(|game| game["seed"].clone()).collect::<Json>());

    let again = shell(folder, &format!("{} --json", group["command"].as_str().unwrap()));
    assert_eq!(again.status, 1, "{again:?}");
    for key in ["group", "game", "tick", "message"] {
        assert_eq!(last_line(&again.stdout)["failures"][0][key], group[key]);
    }
    group.clone()
}

fn evidence(group: &Json, file: &str) -> String {
    format!("out/failures/seed-{}/{file}", group["seeds"][0])
}

#[track_caller]
fn assert_saved_before(folder: &Folder, group: &Json) {
    let save = Snapshot::load(&folder.path(&evidence(group, "before.save"))).unwrap();
    assert_eq!(save.tick + 1, group["tick"]);
}

#[test]
fn an_error_on_one_seed_in_fifty() {
    let folder = folder();
    let group = reproduced(&folder, "m --seeds 1..200 --ticks 40 --set fault=error --set odds=0.02", "error");
    assert!((2..10).contains(&group["count"].as_u64().unwrap()), "{group}");
    assert_eq!(group["tick"], 30);
    assert_saved_before(&folder, &group);
    let words = ["luck ran out", "m/scripts/main.lua:39", "tick 30"];
    folder.fails(&format!("replay {}", evidence(&group, "game.replay")), 1, &words);
    folder.fails(&format!("run m --ticks 1 --load {}", evidence(&group, "before.save")), 1, &words);
    let journal = read(&folder, &evidence(&group, "journal.log"));
    assert_mentions(&journal, &["c_replaced", "system_crashed", "luck ran out"]);
    assert_eq!(journal.matches("c_replaced").count(), 20);
}

#[test]
fn an_error_in_the_setup() {
    let folder = folder();
    let group = reproduced(&folder, "m --seeds 1..8 --ticks 5 --set fault=setup --set odds=0.5", "error");
    assert_eq!(group["tick"], 0);
    folder.fails(&format!("replay {}", evidence(&group, "game.replay")), 1, &["the setup gave up"]);
}

#[test]
fn a_broken_invariant_is_traced_to_its_first_tick() {
    let folder = folder();
    let group = reproduced(&folder, "m --seeds 1..4 --ticks 300 --set fault=invariant", "invariant");
    assert_eq!((&group["tick"], &group["count"]), (&json!(37), &json!(4)));
    assert_eq!(group["message"], "the invariant `counters keep time` is broken: one has counted 38");
    assert_saved_before(&folder, &group);
    folder.fails(&format!("replay {}", evidence(&group, "game.replay")), 1, &["is broken", "tick 37"]);
}

#[test]
fn an_invariant_that_is_broken_for_one_tick_is_met_by_some_seed() {
    let folder = folder();
    assert_eq!(reproduced(&folder, "m --ticks 50 --set fault=flicker", "invariant")["tick"], 37);
    let dense = "m --seeds 1..3 --ticks 50 --set fault=flicker --check-every 1";
    assert_eq!(reproduced(&folder, dense, "invariant")["count"], 3);
}

#[test]
fn an_endless_loop() {
    let folder = folder();
    let group = reproduced(&folder, "m --seeds 1..2 --ticks 30 --set fault=loop --time-limit 1s", "limit");
    assert_eq!((&group["tick"], &group["count"]), (&json!(20), &json!(2)));
    assert_saved_before(&folder, &group);
}

#[test]
fn a_worker_that_hangs_is_killed() {
    let folder = folder();
    let arguments = "m --seeds 1..2 --ticks 30 --set fault=loop --time-limit off --hang-limit 2s";
    let group = reproduced(&folder, arguments, "crash");
    assert_eq!((&group["tick"], &group["count"]), (&json!(20), &json!(2)));
    assert_saved_before(&folder, &group);
}

#[test]
fn a_local_that_changes_spoils_no_other_game() {
    let folder = folder();
    let group =
        reproduced(&folder, "m --seeds 1..8 --ticks 30 --jobs 1 --set fault=local --set odds=0.5", "error");
    assert_mentions(group["message"].as_str().unwrap(), &["the local `kept`"]);
    assert_eq!(group["tick"], 12);
    assert_saved_before(&folder, &group);
    let unlucky = failed(&folder, "smoke m --seeds 1..8 --ticks 30 --set fault=error --set odds=0.5");
    assert_eq!(group["seeds"], unlucky["failures"][0]["seeds"]);
}

#[test]
fn a_scratch_table_that_leaks_into_the_result() {
    let (folder, arguments) = (folder(), "m --seeds 1..5 --ticks 200 --set fault=scratch");
    folder.ok(&format!("smoke {arguments}"));
    let group = reproduced(&folder, &format!("{arguments} --verify"), "mismatch");
    assert_eq!((&group["tick"], &group["count"]), (&json!(70), &json!(5)));
    let words = ["across a save and load", "system `meddle`", "entity 1 (counter) Counter.games: 1 -> 2"];
    assert_mentions(group["message"].as_str().unwrap(), &words);
    assert_saved_before(&folder, &group);
}

#[test]
fn an_error_that_only_follows_a_load() {
    let group =
        reproduced(&folder(), "m --seeds 1..2 --ticks 200 --set fault=forgetful --verify", "mismatch");
    assert_mentions(group["message"].as_str().unwrap(), &["fails only across a save and load", "'map'"]);
}

#[test]
fn forfeits_and_stalls() {
    let folder = folder();
    for (engine, kind, words) in [
        ("crasher", "forfeit", "out of ideas"),
        ("cheat", "forfeit", "illegal command"),
        ("mute", "stall", "stalled"),
    ] {
        let group = reproduced(&folder, &format!("nim --seeds 1..4 --players random,{engine}"), kind);
        assert_eq!(group["count"], 4);
        assert_mentions(group["message"].as_str().unwrap(), &[words]);
        assert_saved_before(&folder, &group);
    }
}

#[test]
fn a_script_s_error_is_no_other_kind_whatever_it_says() {
    let words = [
        "the script ran past the time limit",
        "not enough memory",
        "the invariant `a` is broken: no",
        "the game has stalled: no",
    ];
    let script = format!(
        "{PRELUDE}local words = {{ '{}' }}
        tm.system('s', {{ pre = function() assert(false, words[tm.settings.word]) end }})",
        words.join("', '")
    );
    let folder = Folder::with(&[("m/mod.yaml", "settings: {word: 1}"), ("m/scripts/a.lua", &script)]);
    let report = failed(&folder, "smoke m --seeds 1 --sweep word=1,2,3,4");
    let groups = list(&report["failures"]).iter().map(|group| json!([group["kind"], group["message"]]));
    assert_eq!(groups.collect::<Json>(), json!(words.map(|message| ["error", message])));
}

#[test]
fn an_invariant_is_one_group_whatever_its_reason_and_its_own_mistake_is_an_error() {
    let script = format!(
        "{PRELUDE}local fault = tm.settings.fault
        for _, name in ipairs {{ 'a', 'b' }} do
          tm.invariant(name, function() return fault:sub(1, 1) ~= name, fault end)
        end
        tm.invariant('c', function() return world:count('Nothing') end)"
    );
    let folder = Folder::with(&[("m/mod.yaml", "settings: {fault: ash}"), ("m/scripts/a.lua", &script)]);
    for strict in ["", "--strict"] {
        let report =
            failed(&folder, &format!("smoke m --seeds 1 --sweep fault=ash,alder,beech,cedar {strict}"));
        let groups = list(&report["failures"]).iter().map(|group| json!([group["kind"], group["count"]]));
        assert_eq!(groups.collect::<Json>(), json!([["invariant", 2], ["invariant", 1], ["error", 1]]));
    }
}

#[test]
fn unlike_failures_are_apart_and_old_evidence_goes() {
    let folder = folder();
    let report =
        failed(&folder, "smoke m --seeds 1..3 --ticks 50 --sweep fault=error,none,invariant --out out");
    let groups =
        list(&report["failures"]).iter().map(|group| json!([group["kind"], group["count"], group["game"]]));
    let expected = json!([["error", 3, "seed 1, fault=error"], ["invariant", 3, "seed 1, fault=invariant"]]);
    assert_eq!(groups.collect::<Json>(), expected);
    assert_mentions(&shell(&folder, "sh out/failures/seed-1-3/reproduce.sh").stdout, &["is broken"]);

    folder.write("out/notes.txt", "mine");
    folder.ok("smoke m --seeds 1 --out out");
    assert!(!folder.path("out/failures").exists() && folder.path("out/notes.txt").exists());
}

#[test]
fn a_plan_that_cannot_work_is_refused_before_any_game() {
    let folder = folder();
    for (arguments, status, words) in [
        ("nim --players random", 2, "2 to 3 players"),
        ("nim --players random,perfekt", 2, "did you mean `perfect`"),
        ("nim --players random,human", 2, "a human cannot play"),
        ("nim --sweep stick=1,2", 2, "unknown setting `stick`"),
        ("nim --sweep sticks=1,many", 2, "takes a number"),
        ("nim --scenario storm", 2, "unknown scenario"),
        ("nim --seeds 0..18446744073709551615", 2, "1 to 10000000 games"),
        ("nim --out nim/mod.yaml", 1, "cannot write to `nim/mod.yaml`"),
        ("nim --seeds 5..1", 2, "must not be above"),
        ("nim --shard 0/2", 2, "count from 1"),
        ("nim --sweep sticks=1,1", 2, "given twice"),
        ("nim --jobs 0", 2, "--jobs"),
    ] {
        folder.fails(&format!("smoke {arguments}"), status, &[words]);
    }
}
