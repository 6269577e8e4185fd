//! `--transcript`: a file with the transcripts of one game after another.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tidemill::play::Game;

pub struct Transcript {
    path: PathBuf,
    /// Made with the first one, so that a failed run leaves an older file alone.
    file: Option<File>,
}

impl Transcript {
    pub fn new(path: &Path, game: &Game) -> anyhow::Result<Self> {
        ensure!(
            game.rules().has_transcript,
            "this game writes no transcript: tm.game has no function `transcript`"
        );
        Ok(Self { path: path.into(), file: None })
    }

    pub fn add(&mut self, game: &Game) -> anyhow::Result<()> {
        let text = game.transcript()?.unwrap_or_default();
        let written = match &mut self.file {
            Some(file) => writeln!(file, "\n{}", text.trim_end()),
            None => File::create(&self.path)
                .and_then(|file| writeln!(self.file.insert(file), "{}", text.trim_end())),
        };
        written.with_context(|| format!("cannot write the transcript to `{}`", self.path.display()))
    }
}
