use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use super::Folder;

/// Ends the process if a test fails while it is paused.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[track_caller]
fn wait_for(lines: &Receiver<String>, text: &str) {
    while !lines.recv_timeout(Duration::from_secs(30)).expect(text).contains(text) {}
}

#[test]
fn a_run_pauses_on_an_error_and_ends_as_if_there_had_been_none() {
    let script = |body: &str| {
        let system = format!("function() tm.world:spawn(); {body}; print(tm.world:tick()) end");
        format!("local tm = require 'tidemill'; tm.system('count', {{ pre = {system} }})")
    };
    let folder = Folder::with(&[("m/scripts/main.lua", &script("assert(tm.world:tick() < 4, 'too late')"))]);
    let mut command = folder.command("run m --watch --ticks 6 --save m/end.save");
    let mut run = Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let ((sender, lines), stderr) = (channel(), BufReader::new(run.0.stderr.take().unwrap()));
    thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line.unwrap())));

    wait_for(&lines, "too late");
    wait_for(&lines, "paused at tick 3");
    folder.write("m/scripts/main.lua", script("if"));
    wait_for(&lines, "still paused");
    folder.write("m/scripts/main.lua", script("assert(true)"));
    wait_for(&lines, "reloaded at tick 3");

    let mut printed = String::new();
    run.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    assert!(printed.starts_with("1\n2\n3\n4\n5\n6\ntick 6"), "{printed}");
    assert!(run.0.wait().unwrap().success());
    folder.ok("run m --ticks 6 --save plain.save");
    folder.ok("diff m/end.save plain.save");
}

#[test]
fn a_watched_run_cannot_be_recorded() {
    let folder = Folder::with(&[]);
    folder.fails("run garden --ticks 1 --watch --record a.replay", 2, &["one version of the mods"]);
    assert!(!folder.path("a.replay").exists());
}
