//! Provides a sequential test and a confidence sequence for the mean of bounded values. Both stay
//! valid for any distribution of the values, and however often the result is checked as values come
//! in.
//!
//! The method is known as *testing by betting*. To test the null hypothesis that the mean is at
//! most `m`, a bettor repeatedly bets that the next value is above `m`, at odds that are fair if
//! the mean is `m`. Under the null hypothesis, the chance that the bettor's wealth ever grows by a
//! factor of `1 / a` is at most `a` (Ville's inequality). Such growth therefore rejects the
//! hypothesis at significance level `a`. The values need a lower bound, so that no bet can lose
//! more than its stake.
//!
//! The best fraction of one's wealth to stake depends on the unknown distribution. So the test uses
//! a mixture: several bettors each stake a fixed fraction, and their wealth is added up. Because
//! the fractions are fixed, the order of the values does not matter.

use super::Interval;
use std::collections::BTreeMap;

struct Bettor {
    /// The bettor stakes this fraction of their wealth on each value.
    stake: f64,
    /// The bettor starts with this fraction of the total wealth.
    start: f64,
}

/// Lists the bettors of the mixture. High stakes win fastest on steady values, and low stakes on
/// values with frequent large losses.
const BETTORS: [Bettor; 8] = [
    Bettor { stake: 0.99, start: 0.35 },
    Bettor { stake: 0.75, start: 0.15 },
    Bettor { stake: 0.5, start: 0.15 },
    Bettor { stake: 0.25, start: 0.12 },
    Bettor { stake: 0.12, start: 0.09 },
    Bettor { stake: 0.05, start: 0.07 },
    Bettor { stake: 0.02, start: 0.04 },
    Bettor { stake: 0.005, start: 0.03 },
];
/// `times_needed` estimates by what factor the number of values must grow to make the test significant. It gives up
/// if the factor would be larger than this.
const MOST_TIMES: f64 = 1e9;

/// Tests whether the mean of a series of values is above `null_mean`.
#[derive(Clone)]
pub struct BettingTest {
    lower_bound: f64,
    null_mean: f64,
    log_growth: [f64; BETTORS.len()],
}

impl BettingTest {
    /// Creates a test that has seen no values. `lower_bound` must be below `null_mean`, and no
    /// value may be below `lower_bound`.
    pub fn new(lower_bound: f64, null_mean: f64) -> BettingTest {
        BettingTest { lower_bound, null_mean, log_growth: [0.0; BETTORS.len()] }
    }

    /// Updates the bettors' wealth for `times` observations of `value`.
    pub fn observe(&mut self, value: f64, times: f64) {
        let gain = (value - self.null_mean) / (self.null_mean - self.lower_bound);
        for (growth, bettor) in self.log_growth.iter_mut().zip(BETTORS) {
            *growth += times * (bettor.stake * gain).ln_1p();
        }
    }

    /// Returns whether the values so far show that the mean is above `null_mean`. If it is not, the
    /// chance that this ever returns `true` is at most `significance`.
    pub fn is_significant(&self, significance: f64) -> bool {
        self.wealth(1.0) * significance >= 1.0
    }

    /// Estimates how many times as many values would make the test significant, if they were like
    /// those so far. Returns `None` if no practical number would.
    pub fn times_needed(&self, significance: f64) -> Option<f64> {
        let is_enough = |times| self.wealth(times) * significance >= 1.0;
        if !is_enough(MOST_TIMES) {
            return None;
        }
        Some(bisect(1.0, MOST_TIMES, |times| !is_enough(times)))
    }

    /// Returns the bettors' total wealth, which started at 1, if each value so far had been
    /// observed `times` times.
    fn wealth(&self, times: f64) -> f64 {
        self.log_growth.iter().zip(BETTORS).map(|(growth, bettor)| bettor.start * (times * growth).exp()).sum()
    }
}

/// Holds a sample of integers that are known to lie within the interval `possible`.
pub struct Observations {
    possible: Interval,
    counts: BTreeMap<i64, u64>,
}

impl Observations {
    pub fn new(values: impl IntoIterator<Item = i64>, possible: Interval) -> Observations {
        let mut counts = BTreeMap::new();
        for value in values {
            *counts.entry(value).or_default() += 1;
        }
        Observations { possible, counts }
    }

    /// Returns the test of whether the mean is above `null_mean`.
    pub fn above(&self, null_mean: f64) -> BettingTest {
        self.test(1.0, self.possible.low, null_mean)
    }

    pub fn below(&self, null_mean: f64) -> BettingTest {
        self.test(-1.0, -self.possible.high, -null_mean)
    }

    /// Returns a confidence interval for the mean. It holds every mean that neither one-sided test
    /// rejects at half of `significance`.
    pub fn interval(&self, significance: f64) -> Interval {
        let Interval { low, high } = self.possible;
        Interval {
            low: bisect(low, high, |null_mean| self.above(null_mean).is_significant(significance / 2.0)),
            high: bisect(high, low, |null_mean| self.below(null_mean).is_significant(significance / 2.0)),
        }
    }

    fn test(&self, sign: f64, lower_bound: f64, null_mean: f64) -> BettingTest {
        let mut test = BettingTest::new(lower_bound, null_mean);
        for (&value, &times) in &self.counts {
            test.observe(sign * value as f64, times as f64);
        }
        test
    }
}

/// Finds by bisection the last point at which `holds` is true, going from `near` to `far`.
fn bisect(mut near: f64, mut far: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = (near + far) / 2.0;
        if holds(middle) {
            near = middle;
        } else {
            far = middle;
        }
    }
    near
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::statistics::{Estimate, SIGNIFICANCE_LEVEL};

    const MATCHES: usize = 1_000;
    const GAMES: usize = 1_000;

    /// Simulates one game's lead between two equally good bots. The first usually gains `gain`
    /// points, and loses all those gains again in one game out of `odds`.
    fn lead(random: &mut Random, gain: f64, odds: usize) -> f64 {
        let noise = random.below(201) as f64 - 100.0;
        noise + if random.below(odds) == 0 { -gain * (odds - 1) as f64 } else { gain }
    }

    fn ever_names_a_winner(leads: &[f64]) -> bool {
        let mut on_a = BettingTest::new(-10_000.0, 0.0);
        let mut on_b = on_a.clone();
        for &lead in leads {
            on_a.observe(lead, 1.0);
            on_b.observe(-lead, 1.0);
            if on_a.is_significant(SIGNIFICANCE_LEVEL / 2.0) || on_b.is_significant(SIGNIFICANCE_LEVEL / 2.0) {
                return true;
            }
        }
        false
    }

    /// Counts how often a winner is wrongly named between equal bots. The betting test is checked
    /// after every game, which is its worst case, and Student's t interval only once, after ten
    /// games. Run with `--nocapture` to see the figures that `docs/statistics.md` gives.
    #[test]
    fn equals_rarely_get_a_winner() {
        for (gain, odds) in [(0.0, 2), (3_000.0, 2), (700.0, 10), (130.0, 50), (30.0, 200)] {
            let mut random = Random::new(0);
            let mut by_bets = 0;
            let mut by_student = 0;
            for _ in 0..MATCHES {
                let leads: Vec<_> = (0..GAMES).map(|_| lead(&mut random, gain, odds)).collect();
                by_bets += usize::from(ever_names_a_winner(&leads));
                let student = Estimate::of(&leads[..10]).interval(Interval { low: -1e4, high: 1e4 }).unwrap();
                by_student += usize::from(student.low > 0.0 || student.high < 0.0);
            }
            println!("gain {gain}, lost 1 in {odds}: {by_bets} winners by bets, {by_student} by Student, of {MATCHES}");
            assert!(by_bets as f64 <= SIGNIFICANCE_LEVEL * MATCHES as f64);
        }
    }

    #[test]
    fn a_real_lead_is_found_when_it_was_foretold() {
        for (lead, games) in [(3_400, 16), (400, 118), (100, 462), (30, 1_534)] {
            let sample = |games| Observations::new(vec![lead; games], Interval { low: -1e4, high: 1e4 });
            assert_eq!(
                (10.0 * sample(10).above(0.0).times_needed(SIGNIFICANCE_LEVEL / 2.0).unwrap()).ceil() as usize,
                games
            );
            assert!(
                sample(games).interval(SIGNIFICANCE_LEVEL).low > 0.0
                    && sample(games - 1).interval(SIGNIFICANCE_LEVEL).low < 0.0
            );
        }
    }

    #[test]
    fn an_interval_holds_the_mean_and_only_what_is_possible() {
        for values in [&[0][..], &[10_000, 10_000], &[0, 6_800], &[5_000; 400]] {
            let mean = values.iter().sum::<i64>() as f64 / values.len() as f64;
            let Interval { low, high } =
                Observations::new(values.to_vec(), Interval { low: 0.0, high: 1e4 }).interval(SIGNIFICANCE_LEVEL);
            assert!(0.0 <= low && low <= mean && mean <= high && high <= 1e4, "{values:?}: {low} to {high}");
        }
    }
}
