//! What a run says about games that pass.

use serde_json::{Value as Json, json};

use super::{Folder, failed, folder, last_line, list, read, shell, timeless};
use crate::support::{PRELUDE, assert_mentions};

#[test]
fn a_game_is_the_same_on_any_worker_and_in_run() {
    let folder = folder();
    let report = timeless(folder.json("smoke m --seeds 1..12 --ticks 50 --jobs 1 --verify"));
    assert_eq!(timeless(folder.json("smoke m --seeds 1..12 --ticks 50 --jobs 3 --verify")), report);
    let (game, alone) = (&report["games"][11], timeless(folder.json("run m --seed 12 --ticks 50")));
    assert_eq!((&game["seed"], &game["failure"]), (&json!(12), &Json::Null));
    alone.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(game[key], *value, "{key}"));
}

#[test]
fn without_flags_it_finds_players_and_an_end() {
    let folder = folder();
    let games = folder.json("smoke nim")["games"].take();
    assert_eq!((list(&games).len(), &games[0]["players"]), (100, &json!(["random", "random"])));
    assert!(list(&games).iter().all(|game| game["result"]["reason"] == "last stick"));
    assert_eq!(folder.json("smoke garden --seeds 3")["games"][0]["tick"], 1000);
}

#[test]
fn seats_rotate_and_wins_are_counted_both_ways() {
    let folder = folder();
    let stdout =
        folder.ok("smoke nim --seeds 1..40 --players perfect,first --sweep sticks=1,21 --verify --json");
    let report = last_line(&stdout);
    assert_eq!(report["games"][0]["players"], json!(["perfect", "first"]));
    assert_eq!(report["games"][2]["players"], json!(["first", "perfect"]));
    let wins = |rows: &Json| {
        list(rows).iter().map(|row| json!([row["name"], row["wins"]["count"]])).collect::<Json>()
    };
    let [short, long] = list(&report["summaries"]) else { panic!("{report}") };
    assert_eq!(wins(&short["engines"]), json!([["perfect", 20], ["first", 20]]));
    assert_eq!(wins(&short["seats"]), json!([["seat 1", 40], ["seat 2", 0]]));
    assert_eq!(short["elo"]["difference"], 0.0);
    assert_eq!(long["engines"][1]["losses"]["count"], long["engines"][0]["wins"]["count"]);
    assert_mentions(
        &stdout,
        &["sticks=21", "50.0% (35.2 to 64.8)", "Elo of perfect against first: 0.0 ± 111.3"],
    );
}

#[test]
fn a_template_that_a_scenario_spawns_none_of_never_ran() {
    let folder = Folder::with(&[(
        "m/entities/a.yaml",
        "id: a\n---\nscenario: default\nspawn: [{template: a, count: 0}]",
    )]);
    assert_mentions(&folder.ok("smoke m --seeds 1..1 --ticks 1 --out out"), &["Never ran", "template `a`"]);
}

#[test]
fn coverage_lists_what_never_ran_and_counts_lines() {
    let folder = folder();
    let report = folder.json("smoke m --seeds 1..3 --ticks 10 --jobs 2 --coverage --out out");
    let labels: Json = list(&report["never_ran"]).iter().map(|part| part["label"].clone()).collect();
    let expected = [
        "system `doze`",
        "system `ignore`",
        "the `wake` handler of `Idle`",
        "`apply` of command `rest`",
        "template `sleeper`",
    ];
    assert_eq!(labels, json!(expected));
    let lcov = read(&folder, "out/coverage.lcov");
    assert_mentions(&lcov, &["SF:m/scripts/main.lua\nDA:2,1\n", "DA:27,3\n", "DA:39,0\n", "end_of_record"]);
    assert!(!lcov.contains("DA:4,"), "a blank line has no code");
}

#[test]
fn metrics_leave_out_trials_and_games_played_again() {
    let report = folder().json("smoke m --seeds 1..3 --ticks 500 --sweep pace=1,2 --verify");
    let figure = |of, pace: f64| json!({ "name": "ticks", "of": of, "samples": 1500, "min": pace, "mean": 250.5 * pace, "max": 500.0 * pace });
    assert_eq!(report["metrics"], json!([figure("pace=1", 1.0), figure("pace=2", 2.0)]));
}

#[test]
fn only_a_single_game_prints() {
    let folder = folder();
    folder.write("m/scripts/noise.lua", format!("{PRELUDE}tm.setup(function() print 'ahoy' end)"));
    assert_eq!(folder.ok("smoke m --seeds 1 --ticks 1 --verify").matches("ahoy").count(), 1);
    assert!(!folder.ok("smoke m --seeds 1..2 --ticks 1").contains("ahoy"));
}

#[test]
fn a_mods_text_stays_text() {
    let folder = folder();
    let script = r#"local name = "<b id='x'>&\27[2J"
        tm.engine("<b id='x'>$(touch pwned);", { think = function(seat) return world:moves(seat)[1] end })
        tm.system(name, { pre = function() tm.metric(name, math.huge, 1) assert(math.random() < 0.9, name) end })"#;
    folder.write("nim/scripts/odd.lua", format!("{PRELUDE}{script}"));
    let run =
        shell(&folder, r#"tidemill smoke nim --players 'first,<b id='\''x'\''>$(touch pwned);' --out out"#);
    assert_eq!(run.status, 1, "{run:?}");
    let (page, junit) = (read(&folder, "out/report.html"), read(&folder, "out/junit.xml"));
    for text in [&page, &junit] {
        assert!(text.contains("&lt;b id=") && !text.contains("<b id") && !text.contains('\x1b'), "{text}");
    }
    assert!(!run.stdout.contains('\x1b'));
    assert_eq!(page.matches("<svg").count(), 3);
    assert_mentions(&shell(&folder, "sh out/failures/*/reproduce.sh").stdout, &["1 failed"]);
    assert!(!folder.path("pwned").exists());
}

#[test]
fn junit_has_a_case_for_each_game() {
    let folder = folder();
    let report =
        failed(&folder, "smoke m --seeds 1..8 --ticks 30 --set fault=error --set odds=0.5 --out out");
    let (junit, count) =
        (read(&folder, "out/junit.xml"), report["failures"][0]["count"].as_u64().unwrap() as usize);
    assert_mentions(&junit, &[&format!(r#"tests="8" failures="{count}""#), r#"name="seed 8""#]);
    assert_eq!(
        (junit.matches("<testcase").count(), junit.matches("<failure type=\"error\"").count()),
        (8, count)
    );
}
