//! Estimates means, ratios and proportions, with confidence intervals for them.

pub mod betting;

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

/// An interval misses the true value, or a comparison names a wrong winner, with at most this
/// probability.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// Bounds a bot's pace, which is its points per round. A piece fills a third of a row, and a row
/// scores at most 3 points.
pub const PACES: Interval = Interval { low: 0.0, high: 1.0 };

/// Bounds any proportion, such as that of the games that top out.
pub const PROPORTIONS: Interval = Interval { low: 0.0, high: 1.0 };

/// An interval is not shown if it spans more than this fraction of the possible values, because it
/// would tell a reader little.
const WIDEST_WORTH_SHOWING: f64 = 0.2;

/// Returns the significance level for comparing one pair among `bots` bots. This is the Bonferroni
/// correction, which keeps the chance of any wrong winner within [`SIGNIFICANCE_LEVEL`].
pub fn pair_significance(bots: usize) -> f64 {
    let pairs = bots * bots.saturating_sub(1) / 2;
    SIGNIFICANCE_LEVEL / pairs.max(1) as f64
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Returns the Clopper-Pearson interval for the probability of an event that happened `hits`
    /// times in `tries`.
    pub fn of_proportion(hits: usize, tries: usize) -> Interval {
        let lowest = |hits: usize| {
            Beta::new(hits as f64, (tries - hits + 1) as f64)
                .map_or(0.0, |beta| beta.inverse_cdf(SIGNIFICANCE_LEVEL / 2.0))
        };
        Interval { low: lowest(hits), high: 1.0 - lowest(tries - hits) }
    }

    /// Returns the interval with both ends clamped to `-most..=most`.
    pub fn within(self, most: f64) -> Interval {
        Interval { low: self.low.clamp(-most, most), high: self.high.clamp(-most, most) }
    }

    /// Returns the interval if it is narrow enough, compared with `possible`, to be worth showing.
    pub fn if_narrow(self, possible: Interval) -> Option<Interval> {
        (self.high - self.low <= WIDEST_WORTH_SHOWING * (possible.high - possible.low)).then_some(self)
    }

    pub fn show(self, number: impl Fn(f64) -> String) -> String {
        format!("{} to {}", number(self.low), number(self.high))
    }
}

/// Estimates a mean or a ratio, and its error by the normal approximation. The approximation is
/// poor for values with rare, large outliers, such as scores with top-outs, for which [`betting`]
/// has an interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    games: f64,
    /// Sums the squares of the games' influences. A game's *influence* is how far it moves the
    /// estimate, times the number of games. For a plain mean, that is the game's deviation from the
    /// mean.
    squares: f64,
}

impl Estimate {
    /// Estimates the mean of `values`, which must not be empty.
    pub fn of(values: &[f64]) -> Estimate {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Estimate::from_influences(mean, values.iter().map(|value| value - mean))
    }

    /// Estimates the sum of the pairs' first numbers divided by the sum of their second numbers.
    /// Returns `None` if the second sum is 0.
    pub fn of_ratio(pairs: &[(f64, f64)]) -> Option<Estimate> {
        ratio(pairs).map(|(ratio, influences)| Estimate::from_influences(ratio, influences))
    }

    /// Estimates the ratio of `a` minus the ratio of `b`, each as in [`Estimate::of_ratio`]. The
    /// two slices must describe the same games in the same order.
    pub fn of_ratios(a: &[(f64, f64)], b: &[(f64, f64)]) -> Option<Estimate> {
        let (a, a_influences) = ratio(a)?;
        let (b, b_influences) = ratio(b)?;
        Some(Estimate::from_influences(a - b, a_influences.zip(b_influences).map(|(a, b)| a - b)))
    }

    fn from_influences(mean: f64, influences: impl Iterator<Item = f64>) -> Estimate {
        let mut estimate = Estimate { mean, games: 0.0, squares: 0.0 };
        for influence in influences {
            estimate.games += 1.0;
            estimate.squares += influence * influence;
        }
        estimate
    }

    /// Returns the standard error, or `None` if there are fewer than two games.
    pub fn standard_error(self) -> Option<f64> {
        if self.games < 2.0 {
            return None;
        }
        let variance = self.squares / (self.games - 1.0);
        Some((variance / self.games).sqrt())
    }

    /// Returns Student's t interval, clamped to `possible`, or `None` if there are fewer than two
    /// games.
    pub fn interval(self, possible: Interval) -> Option<Interval> {
        let student = StudentsT::new(0.0, 1.0, self.games - 1.0).ok()?;
        let margin = student.inverse_cdf(1.0 - SIGNIFICANCE_LEVEL / 2.0) * self.standard_error()?;
        let [low, high] = [self.mean - margin, self.mean + margin].map(|end| end.clamp(possible.low, possible.high));
        Some(Interval { low, high })
    }
}

/// Returns the ratio of the pairs' two sums, and each pair's influence on that ratio by the delta
/// method.
fn ratio(pairs: &[(f64, f64)]) -> Option<(f64, impl Iterator<Item = f64> + '_)> {
    let numerator: f64 = pairs.iter().map(|pair| pair.0).sum();
    let denominator: f64 = pairs.iter().map(|pair| pair.1).sum();
    if denominator <= 0.0 {
        return None;
    }
    let ratio = numerator / denominator;
    let mean_denominator = denominator / pairs.len() as f64;
    Some((ratio, pairs.iter().map(move |pair| (pair.0 - ratio * pair.1) / mean_denominator)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    const ANY: Interval = Interval { low: f64::MIN, high: f64::MAX };

    #[test]
    fn intervals_match_the_tables() {
        let shown = |interval: Interval| interval.show(|end| format!("{end:.3}"));
        // Published tables give t = 2.776 for four degrees of freedom, and the standard error here
        // is 0.707.
        assert_eq!(shown(Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0]).interval(ANY).unwrap()), "1.037 to 4.963");
        assert_eq!(Estimate::of(&[7.0]).interval(ANY), None);
        assert_eq!(
            [0, 5, 10].map(|hits| shown(Interval::of_proportion(hits, 10))),
            ["0.000 to 0.308", "0.187 to 0.813", "0.692 to 1.000"]
        );
    }

    #[test]
    fn a_pace_is_covered_though_games_differ_in_length() {
        let mut random = Random::new(0);
        let mut game = || {
            let rounds = 1 + random.below(300);
            ((0..rounds).filter(|_| random.below(4) == 0).count() as f64, rounds as f64)
        };
        let mut covers = || {
            let pace = Estimate::of_ratio(&Vec::from_iter((0..20).map(|_| game()))).unwrap().interval(ANY).unwrap();
            (pace.low..=pace.high).contains(&0.25)
        };
        assert!((365..=395).contains(&(0..400).filter(|_| covers()).count()));
    }
}
