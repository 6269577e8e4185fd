//! `tidemill completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::console::say;
use super::{Cli, Outcome};

/// Print the script that completes these commands in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(tidemill completions bash)
  tidemill completions fish > ~/.config/fish/completions/tidemill.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        // clap panics when it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
        say(String::from_utf8(script)?.trim_end());
        Ok(ExitCode::SUCCESS)
    }
}
