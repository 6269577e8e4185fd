//! A progress bar on a terminal's standard error, for work that turns out to be long.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);

/// Clones show one bar, which is cleared when the last is dropped.
#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    is_revealed: bool,
    is_wanted: bool,
}

impl Progress {
    /// For `total` of `things`, such as ticks. Work with no end has no bar.
    pub fn new(total: Option<u64>, things: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(things)
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            is_revealed: false,
            is_wanted: total.is_some() && !ProgressDrawTarget::stderr().is_hidden(),
        }
    }

    pub fn set(&mut self, done: u64) {
        if self.is_wanted {
            if !self.is_revealed && self.bar.elapsed() > PATIENCE {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
                self.is_revealed = true;
            }
            self.bar.set_position(done);
        }
    }

    /// Takes the bar out of the way while `write` runs.
    pub fn aside(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
