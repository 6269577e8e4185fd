//! Throwaway mods, and ways to run them.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tidemill::{Options, Sim};

/// Stands before every script and chunk that the tests write, on the same line, so line numbers hold.
pub const PRELUDE: &str = "local tm = require 'tidemill'; local world = tm.world; ";

/// A mod named `game` in a temporary folder.
pub struct TempMod {
    root: TempDir,
}

impl TempMod {
    /// Each file is a path inside the mod and its text, written as given.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let game = Self { root: TempDir::new().unwrap() };
        std::fs::create_dir(game.path()).unwrap();
        files.iter().for_each(|(path, text)| game.write(path, text));
        game
    }

    /// A mod of `entities/main.yaml` and `scripts/main.lua`, the script after [`PRELUDE`].
    pub fn of(yaml: &str, lua: &str) -> Self {
        Self::new(&[("entities/main.yaml", yaml), ("scripts/main.lua", &format!("{PRELUDE}{lua}"))])
    }

    pub fn path(&self) -> PathBuf {
        self.root.path().join("game")
    }

    /// The folder above the mod, for saves and for mods beside it.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// `../other/mod.yaml` makes a mod beside this one.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn options(&self) -> Options {
        Options::new(self.path().to_str().unwrap())
    }

    #[track_caller]
    pub fn start(&self) -> Sim {
        Sim::new(&self.options()).unwrap()
    }

    /// The errors from loading, starting and running `ticks` ticks, as they are printed.
    #[track_caller]
    pub fn failure(&self, ticks: u64) -> String {
        failure(&self.options(), ticks)
    }
}

#[track_caller]
pub fn failure(options: &Options, ticks: u64) -> String {
    let run = || {
        let mut sim = Sim::new(options)?;
        sim.step(ticks)?;
        sim.capture()
    };
    run().map(drop).expect_err("the run should fail").to_string()
}

/// The result of a chunk that starts with [`PRELUDE`], as it is displayed.
#[track_caller]
pub fn eval(sim: &mut Sim, lua: &str) -> String {
    sim.eval(&format!("{PRELUDE}{lua}")).unwrap().to_string()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}

/// Runs a mod's Lua tests, of which there must be some.
#[track_caller]
pub fn assert_tests_pass(options: &Options) {
    let (mut passed, mut failures) = (0, Vec::new());
    Sim::run_tests(options, None, |outcome| match outcome.failure {
        Some(failure) => failures.push(format!("{}\n{failure}", outcome.name)),
        None => passed += 1,
    })
    .unwrap();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n\n"));
    assert!(passed > 0, "there are no tests");
}

/// The outside test data, for tests that are marked ignored.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("TIDEMILL_CORPUS").expect("TIDEMILL_CORPUS names the corpus")).join(path)
}
