//! Several games between the same players, who move on by one seat after each.

use super::{GameResult, Player, Seat};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    /// A game with no winners, or in which all of several seats win, is a draw.
    pub fn add(&mut self, result: &GameResult, seat: Seat, seats: usize) {
        let has_won = |seat| result.winners.contains(&seat);
        if result.winners.is_empty() || seats > 1 && (1..=seats as Seat).all(has_won) {
            self.draws += 1;
        } else if has_won(seat) {
            self.wins += 1;
        } else {
            self.losses += 1;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Series {
    /// As they sit in the first game.
    pub players: Vec<Player>,
    /// The first game's; each later one has the next.
    pub seed: u64,
    pub games: u64,
}

impl Series {
    pub fn single(players: Vec<Player>, seed: u64) -> Self {
        Self { players, seed, games: 1 }
    }

    /// Games count from 0.
    pub fn seed_of(&self, game: u64) -> u64 {
        self.seed.wrapping_add(game)
    }

    /// The players by seat.
    pub fn lineup(&self, game: u64) -> Vec<Player> {
        let mut lineup = self.players.clone();
        lineup.rotate_right(self.shift(game));
        lineup
    }

    /// Adds a game's result to `tallies`, which are in the order of `players`.
    pub fn count(&self, game: u64, result: &GameResult, tallies: &mut Vec<Tally>) {
        let seats = self.players.len();
        tallies.resize(seats, Tally::default());
        for (at, tally) in tallies.iter_mut().enumerate() {
            tally.add(result, ((at + self.shift(game)) % seats) as Seat + 1, seats);
        }
    }

    fn shift(&self, game: u64) -> usize {
        game.checked_rem(self.players.len() as u64).unwrap_or_default() as usize
    }
}
