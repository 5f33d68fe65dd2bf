//! Deciding, as the games come in, that one bot is better than every other.

use crate::statistics::betting::Wager;
use crate::statistics::{Interval, RISK};

/// The possible points a round. A round adds a third of a row, and a row is worth 3 points at most.
pub const PACES: Interval = Interval { low: 0.0, high: 1.0 };

/// The risk for each pair of `bots`, so that the chance of any wrong winner among them is [`RISK`].
pub fn pair_risk(bots: usize) -> f64 {
    RISK / (bots * bots.saturating_sub(1) / 2).max(1) as f64
}

/// Watches games come in, for a bot that has beaten every other.
pub struct Race {
    /// On each bot beating each.
    wagers: Vec<Vec<Wager>>,
}

impl Race {
    pub fn new(bots: usize, rounds: u32) -> Race {
        Race { wagers: vec![vec![Wager::new(-PACES.high * f64::from(rounds), 0.0); bots]; bots] }
    }

    /// Takes each bot's score in one more game.
    pub fn is_decided_by(&mut self, scores: &[u32]) -> bool {
        for (wagers, &ours) in self.wagers.iter_mut().zip(scores) {
            for (wager, &theirs) in wagers.iter_mut().zip(scores) {
                wager.settle(f64::from(ours) - f64::from(theirs), 1.0);
            }
        }
        let risk = pair_risk(scores.len()) / 2.0;
        self.wagers.iter().any(|wagers| wagers.iter().filter(|wager| wager.is_won(risk)).count() == scores.len() - 1)
    }
}
