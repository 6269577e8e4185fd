//! Saves that are interrupted.

use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use tidemill::Snapshot;

use super::Folder;
use crate::support::PRELUDE;

/// A world that is quick to make and takes a while to write.
fn folder_with_save() -> Folder {
    let script = "tm.resource('Scroll', { state = { text = '' } })
                  tm.setup(function() world:resource('Scroll').text = ('x'):rep(1e6) end)";
    let folder = Folder::with(&[("m/scripts/main.lua", &format!("{PRELUDE}{script}"))]);
    folder.ok("run m --ticks 0 --save game.save");
    folder
}

#[test]
fn two_hundred_kills_during_saves_leave_a_save_that_loads() {
    let (folder, mut random) = (folder_with_save(), fastrand::Rng::with_seed(4));
    let draft = folder.path(".game.save.tmp");
    let stamp = || fs::metadata(&draft).and_then(|draft| draft.modified()).ok();
    let mut interrupted = 0;
    for ticks in 1..=5000 {
        let before = stamp();
        let mut command = folder.command(&format!("run m --ticks {} --save game.save", ticks % 2));
        let mut run = command.stdout(Stdio::null()).spawn().unwrap();
        while stamp() == before && run.try_wait().unwrap().is_none() {
            sleep(Duration::from_micros(50));
        }
        sleep(Duration::from_micros(random.u64(..300)));
        run.kill().unwrap();
        run.wait().unwrap();
        Snapshot::load(&folder.path("game.save")).unwrap();
        // Only a kill that left a draft of its own came during the save.
        interrupted += usize::from(stamp().is_some_and(|after| Some(after) != before));
        if interrupted == 200 {
            break;
        }
    }
    assert_eq!(interrupted, 200);
    folder.ok("run m --ticks 1 --load game.save --save game.save");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "only the mod and the save are left");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_save() {
    let folder = folder_with_save();
    let old = fs::read(folder.path("game.save")).unwrap();
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" run m --ticks 1 --save game.save";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", limited, env!("CARGO_BIN_EXE_tidemill")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot save to `game.save`"));
    assert!(fs::read(folder.path("game.save")).unwrap() == old);
    assert!(!folder.path(".game.save.tmp").exists());
}
