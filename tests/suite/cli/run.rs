use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Folder, sample_mod};

/// A mod that prints a line at every tick.
fn talking_mod() -> Folder {
    let folder = sample_mod();
    folder.write("m/entities/a.yaml", "scenario: default\nspawn: [components: [Sign]]");
    folder
}

/// The process, once it has printed its first line.
fn started(folder: &Folder, arguments: &str) -> (Child, BufReader<ChildStdout>) {
    let mut child = folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    (child, output)
}

#[test]
fn the_closing_line_describes_the_world() {
    let folder = Folder::with(&[]);
    let line = folder.json("run garden --ticks 30 --seed 7");
    assert_eq!((line["tick"].as_u64(), line["entities"].as_u64()), (Some(30), Some(10)));
    assert!(line["result"].is_null() && line["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(folder.json("run garden --ticks 30 --seed 7 --no-jit --strict")["hash"], line["hash"]);
    assert_ne!(folder.json("run garden --ticks 30 --seed 8")["hash"], line["hash"]);
}

#[test]
fn bad_usage_has_the_status_two() {
    let folder = Folder::with(&[]);
    for flags in
        ["--ticks x", "--speed 0", "--speed nan", "--set a", "--time-limit soon", "--memory-limit 1x"]
    {
        folder.fails(&format!("run garden {flags}"), 2, &[flags.split(' ').next().unwrap()]);
    }
    folder.ok("new m");
    for (arguments, words) in [
        ("run m --scenario defalt", "did you mean `default`?"),
        ("check m --set wnid=2", "did you mean `wind`?"),
        ("test m --set wind=high", "takes a number"),
        ("run m --ticks 1 --save a --record ./a", "--record and --save are the same file"),
        ("run m --ticks 1 --journal m/../a --save a", "--journal and --save are the same file"),
    ] {
        folder.fails(arguments, 2, &[words]);
    }
}

#[test]
fn a_save_carries_its_seed_and_settings() {
    let folder = Folder::with(&[]);
    folder.ok("new m");
    let hash = |arguments: &str| folder.json(arguments)["hash"].clone();
    let straight = hash("run m --with garden --ticks 20 --seed 5 --set wind=2 --save straight");
    folder.ok("run m --with garden --ticks 10 --seed 5 --set wind=2 --save half");
    let resumed = "run m --with garden --ticks 10 --load half";
    assert_eq!(hash(&format!("{resumed} --save resumed")), straight);
    assert_eq!(hash(&format!("{resumed} --seed 5")), straight);
    assert_ne!(hash(&format!("{resumed} --seed 6")), straight);
    assert_ne!(hash(&format!("{resumed} --set wind=1")), straight);
    assert_eq!(folder.ok("diff straight resumed"), "");
    let differing = folder.run("diff half straight");
    assert!(differing.status == 1 && differing.stdout.contains("(campfire) Fire.fuel: "), "{differing:?}");
}

#[test]
fn data_with_nowhere_to_go_is_dropped_only_on_request() {
    let folder = Folder::with(&[]);
    folder.ok("new m");
    folder.ok("run m --ticks 1 --set wind=2 --save a");
    folder.fails("run garden --ticks 0 --load a", 1, &["wind", "--drop-unknown"]);
    folder.fails("run garden --ticks 0 --load a --drop-unknown", 0, &["dropped", "wind", "campfire"]);
}

#[test]
fn a_save_with_nowhere_to_go_fails_before_the_run() {
    Folder::with(&[]).fails("run garden --save nowhere/a", 1, &["`nowhere` does not exist"]);
}

#[test]
fn a_run_is_never_ahead_of_its_speed() {
    let (folder, start) = (Folder::with(&[]), Instant::now());
    folder.ok("run garden --ticks 12 --speed 2");
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn limits_take_bare_numbers_and_units() {
    let folder = Folder::with(&[
        ("spin/scripts/a.lua", "while true do end"),
        ("grow/scripts/a.lua", "local all = {}\nfor n = 1, 1e9 do all[n] = {} end"),
    ]);
    for limit in ["0.1", "100ms"] {
        folder.fails(&format!("check spin --time-limit {limit}"), 1, &["a.lua", "time limit"]);
    }
    for limit in ["32", "32MiB"] {
        folder.fails(&format!("test grow --memory-limit {limit}"), 1, &["memory"]);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_but_does_not_move_a_save() {
    let folder = talking_mod();
    for arguments in ["run m --speed max", "run m --ticks 20000 --save a"] {
        let (child, output) = started(&folder, arguments);
        drop(output);
        let finished = child.wait_with_output().unwrap();
        assert!(finished.status.success() && finished.stderr.is_empty(), "{finished:?}");
    }
    assert_eq!(folder.json("run m --ticks 0 --load a")["tick"], 20000);
}

#[cfg(unix)]
#[test]
fn ctrl_c_still_saves_and_sums_up() {
    let folder = talking_mod();
    let (mut child, mut output) = started(&folder, "run m --save a --json");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let mut rest = String::new();
    output.read_to_string(&mut rest).unwrap();
    assert!(child.wait().unwrap().success());
    let last: serde_json::Value = serde_json::from_str(rest.lines().last().unwrap()).unwrap();
    assert_eq!(folder.json("run m --ticks 0 --load a")["hash"], last["hash"]);
}
