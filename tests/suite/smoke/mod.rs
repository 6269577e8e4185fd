//! `tidemill smoke` and `tidemill merge`, through the real binary.

mod failures;
mod reports;
mod shards;
#[cfg(target_os = "linux")]
mod workers;

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::cli::{Finished, Folder};

/// The mods `m`, whose faults a setting plants, and `nim`.
fn folder() -> Folder {
    Folder::with(&[
        ("m/mod.yaml", "settings: {fault: none, odds: 1, pace: 1}"),
        ("m/entities/main.yaml", "id: counter\ncomponents: [Counter]\n---\nid: sleeper\ncomponents: [Idle]"),
        ("m/scripts/main.lua", include_str!("faults.lua")),
        ("nim/mod.yaml", "settings: {sticks: 21}"),
        ("nim/scripts/main.lua", include_str!("../play/nim.lua")),
    ])
}

#[track_caller]
fn last_line(stdout: &str) -> Json {
    serde_json::from_str(stdout.lines().last().unwrap()).unwrap()
}

/// The report of a run that must find failures.
#[track_caller]
fn failed(folder: &Folder, arguments: &str) -> Json {
    let Finished { status, stdout, stderr } = folder.run(&format!("{arguments} --json"));
    assert_eq!(status, 1, "{arguments}\n{stdout}{stderr}");
    last_line(&stdout)
}

/// Runs a line of shell in the folder, with `tidemill` on the path.
fn shell(folder: &Folder, line: &str) -> Finished {
    let programs = Path::new(env!("CARGO_BIN_EXE_tidemill")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-c", line])
        .env("PATH", path)
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn read(folder: &Folder, path: &str) -> String {
    std::fs::read_to_string(folder.path(path)).unwrap()
}

fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap()
}

fn timeless(mut json: Json) -> Json {
    match &mut json {
        Json::Object(fields) => {
            fields
                .retain(|key, _| !["seconds", "ticks_per_second", "times_real_time"].contains(&key.as_str()));
            fields.values_mut().for_each(|value| *value = timeless(value.take()));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    json
}
