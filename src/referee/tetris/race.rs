//! Decides, as the games come in, whether one bot is better than every other.

use crate::statistics::betting::BettingTest;
use crate::statistics::{pair_significance, PACES};

/// A sequential test for each ordered pair of bots.
pub struct Race {
    /// `tests[a][b]` tests whether bot `a` scores more than bot `b`.
    tests: Vec<Vec<BettingTest>>,
}

impl Race {
    pub fn new(bots: usize, rounds: u32) -> Race {
        let worst_lead = -PACES.high * f64::from(rounds);
        Race { tests: vec![vec![BettingTest::new(worst_lead, 0.0); bots]; bots] }
    }

    /// Takes one more game, and returns whether some bot has now beaten all the others. `scores` has the number and the
    /// score of each bot that is still in the race.
    pub fn is_decided_by(&mut self, scores: &[(usize, u32)]) -> bool {
        let significance = pair_significance(scores.len()) / 2.0;
        let mut has_winner = false;
        for &(bot, ours) in scores {
            let mut beaten = 0;
            for &(rival, theirs) in scores {
                let test = &mut self.tests[bot][rival];
                test.observe(f64::from(ours) - f64::from(theirs), 1.0);
                beaten += usize::from(test.is_significant(significance));
            }
            has_winner |= beaten == scores.len() - 1;
        }
        has_winner
    }
}
