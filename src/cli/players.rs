//! The arguments that say who plays, and on what terms.

use clap::Args;
use tidemill::play::{Player, Terms, TimeControl};

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub struct PlayerArgs {
    /// One for each seat: `human`, `none`, or an engine such as `random` or `first`
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<String>,
    /// An engine's budget for one move [default: 10000, or no limit with --clock]
    #[arg(long, value_name = "N", requires = "players", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Each player's time in a turn-based game, and the increment after each move, as in 300+2
    #[arg(long, value_name = "SECONDS[+SECONDS]", requires = "players")]
    clock: Option<TimeControl>,
}

impl PlayerArgs {
    pub fn players(&self) -> Vec<Player> {
        self.players.iter().map(|name| Player::new(name.trim())).collect()
    }

    pub fn terms(&self) -> Terms {
        Terms { nodes: self.nodes, clock: self.clock, ..Terms::default() }
    }
}
