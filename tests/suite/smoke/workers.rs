//! Signals to a run and to its workers.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::{folder, last_line, list, read};
use crate::cli::Folder;

fn start(folder: &Folder, arguments: &str) -> Child {
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn wait_for<T>(mut find: impl FnMut() -> Option<T>) -> T {
    let found = (0..6_000).find_map(|_| find().ok_or_else(|| sleep(Duration::from_millis(10))).ok());
    found.expect("it should have happened within a minute")
}

/// The run's worker, once it has written this many messages.
fn busy_worker(run: &Child, messages: u64) -> String {
    wait_for(|| {
        let mut threads = fs::read_dir(format!("/proc/{}/task", run.id())).ok()?.flatten();
        let worker = threads.find_map(|thread| {
            Some(
                fs::read_to_string(thread.path().join("children"))
                    .ok()?
                    .split_whitespace()
                    .next()?
                    .to_owned(),
            )
        })?;
        let counters = fs::read_to_string(format!("/proc/{worker}/io")).ok()?;
        let writes: u64 = counters.lines().find_map(|line| line.strip_prefix("syscw: "))?.parse().ok()?;
        (writes >= messages).then_some(worker)
    })
}

fn signal(name: &str, process: &str) {
    assert!(Command::new("sh").args(["-c", "kill -s $0 $1", name, process]).status().unwrap().success());
}

#[test]
fn a_killed_worker_costs_one_game() {
    let folder = folder();
    let run = start(&folder, "smoke m --seeds 1..300 --jobs 1 --json --out out");
    signal("KILL", &busy_worker(&run, 8));
    let output = run.wait_with_output().unwrap();
    let report = last_line(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(list(&report["games"]).iter().map(|game| game["seed"].as_u64().unwrap()).eq(1..=300));
    let [group] = list(&report["failures"]) else { panic!("{}", report["failures"]) };
    assert!(group["count"] == 1 && group["kind"] == "crash", "{group}");
    assert!(group["message"].as_str().unwrap().contains("SIGKILL"));
    assert_eq!(report["metrics"][0]["samples"], 299_000);
}

#[test]
fn ctrl_c_keeps_the_results_so_far() {
    let folder = folder();
    let run = start(&folder, "smoke m --seeds 1..1000000 --jobs 1 --out out");
    busy_worker(&run, 20);
    signal("INT", &run.id().to_string());
    assert!(run.wait_with_output().unwrap().status.success());
    let report = last_line(&read(&folder, "out/results.json"));
    let played = list(&report["games"]).len() as u64;
    assert!(played > 0 && report["not_played"] == 1_000_000 - played);
    folder.fails("merge out", 1, &["interrupted"]);
}

#[test]
fn a_stuck_worker_does_not_outlive_its_run() {
    let folder = folder();
    let mut run = start(&folder, "smoke m --jobs 1 --set fault=loop --time-limit off");
    let worker = busy_worker(&run, 2);
    run.kill().unwrap();
    run.wait().unwrap();
    let status = || fs::read_to_string(format!("/proc/{worker}/status"));
    wait_for(|| (!status().is_ok_and(|status| !status.contains("zombie"))).then_some(()));
}
