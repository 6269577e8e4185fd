//! Rates and Elo differences, with 95% intervals.

use serde::Serialize;

use crate::play::Tally;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// A share of the games, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub count: u64,
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// With Wilson's interval, which also holds for few games and near 0 and 1.
    pub fn new(count: u64, games: u64) -> Self {
        if games == 0 {
            return Self { count, rate: 0.0, low: 0.0, high: 1.0 };
        }
        let (n, rate) = (games as f64, count as f64 / games as f64);
        let centre = rate + Z * Z / (2.0 * n);
        let margin = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |end: f64| end / (1.0 + Z * Z / n);
        Self {
            count,
            rate,
            low: bound(centre - margin).clamp(0.0, rate),
            high: bound(centre + margin).clamp(rate, 1.0),
        }
    }
}

/// How much stronger one player is than its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Elo {
    /// None if one of them won every game.
    pub difference: Option<f64>,
    /// Half the interval's width. None if it has no end, or if all games ended alike.
    pub margin: Option<f64>,
}

impl Elo {
    pub fn new(Tally { wins, draws, losses }: Tally) -> Self {
        let [wins, draws, losses] = [wins, draws, losses].map(|count| count as f64);
        let games = wins + draws + losses;
        let score = (wins + draws / 2.0) / games;
        let variance = (wins + draws / 4.0) / games - score * score;
        let error = Z * (variance / games).sqrt();
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        Self {
            difference: Some(elo(score)).filter(|difference| difference.is_finite()),
            margin: Some((elo(score + error) - elo(score - error)) / 2.0).filter(|margin| margin.is_normal()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixty_wins_forty_losses_and_a_hundred_draws() {
        let elo = Elo::new(Tally { wins: 60, draws: 100, losses: 40 });
        assert_eq!(format!("{:.1} ± {:.1}", elo.difference.unwrap(), elo.margin.unwrap()), "34.9 ± 34.2");
    }

    #[test]
    fn one_sided_results_have_no_elo() {
        let elo = |wins, draws, losses| Elo::new(Tally { wins, draws, losses });
        assert_eq!(elo(9, 0, 0), Elo { difference: None, margin: None });
        assert_eq!(elo(0, 0, 0), Elo { difference: None, margin: None });
        assert_eq!(elo(0, 5, 0), Elo { difference: Some(0.0), margin: None });
        assert_eq!(elo(3, 0, 1).margin, None);
    }

    #[test]
    fn intervals_are_wilsons() {
        let show = |Rate { low, high, .. }| format!("{low:.4} {high:.4}");
        assert_eq!(show(Rate::new(50, 100)), "0.4038 0.5962");
        assert_eq!(show(Rate::new(0, 10)), "0.0000 0.2775");
    }
}
