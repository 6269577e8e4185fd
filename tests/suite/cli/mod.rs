//! The real binary, run in a scratch folder as a user would run it.

mod check;
mod determinism;
mod editors;
mod import;
mod import_corpus;
mod islands;
mod kills;
mod limits;
mod log;
mod new;
mod patches;
mod players;
mod profile;
mod reference;
mod replay;
mod run;
mod saved_files;
mod show;
mod watch;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.0.path().join(inner)
    }

    /// In one step, so that a run with `--watch` never sees half a file.
    pub fn write(&self, inner: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(inner).parent().unwrap()).unwrap();
        let draft = self.path(&format!("{inner}~"));
        fs::write(&draft, bytes).unwrap();
        fs::rename(draft, self.path(inner)).unwrap();
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tidemill"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let finished = self.run(arguments);
        assert_eq!(finished.status, 0, "{arguments}\n{}{}", finished.stdout, finished.stderr);
        finished.stdout
    }

    /// The standard error of a command that must end with `status` and say all of `words`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &[&str]) -> String {
        let Finished { status: actual, stderr, .. } = self.run(arguments);
        assert_eq!(actual, status, "{arguments}\n{stderr}");
        assert!(
            words.iter().all(|word| stderr.contains(word)),
            "{arguments}: expected {words:?} in\n{stderr}"
        );
        stderr
    }

    /// The closing line of a command that is given `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(self.ok(&format!("{arguments} --json")).lines().last().unwrap()).unwrap()
    }
}

/// The mod `m`, with a component for YAML to give values to.
fn sample_mod() -> Folder {
    Folder::with(&[("m/scripts/sample.lua", include_str!("sample.lua"))])
}
