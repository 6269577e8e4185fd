//! `tidemill play`: the game and its inspector in a browser.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use tidemill::Notice;
use tidemill::play::{News, Speed};

use super::args::{LimitArgs, ModArgs};
use super::console::{say, show, tell};
use super::players::PlayerArgs;
use super::{Outcome, interrupt};
use crate::web::{Launch, Server};

const NAP: Duration = Duration::from_millis(50);

/// Play and inspect a mod in the browser, with hot reload
#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    content: ModArgs,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The seed of the world's random numbers
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The scenario to start with [default: the one named `default`, if any]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// A multiple of real time, or `max`
    #[arg(long, value_name = "X|max", default_value = "1")]
    speed: Speed,
    /// Start at once, without waiting for the page
    #[arg(long)]
    start: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

impl Play {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let mut options = self.content.options(limits);
        (options.seed, options.scenario) = (self.seed, self.scenario);
        interrupt::listen()?;
        let server = Server::open(Launch {
            options,
            players: self.players.players(),
            terms: self.players.terms(),
            speed: self.speed,
            port: self.port,
            output: |line| say(line),
        })?;
        say(server.address());
        tell("Open that address in a browser. Ctrl-C stops the game.");
        if self.start {
            server.start();
        }
        while !interrupt::is_requested() {
            server.tend().into_iter().for_each(announce);
            std::thread::sleep(NAP);
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn announce(news: News) {
    match news {
        News::Failed(errors) | News::Files(Notice::Refused(errors) | Notice::Paused(errors)) => show(&errors),
        News::Files(Notice::Reloaded { dropped, hidden }) => {
            hidden.iter().for_each(show);
            dropped.iter().for_each(|line| tell(format_args!("dropped: {line}")));
            tell("reloaded");
        }
        _ => {}
    }
}
