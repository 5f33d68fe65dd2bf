//! A test and an interval for a bounded mean that stay valid whatever the values' distribution,
//! and however often they are looked at.
//!
//! To test that the mean is at most m, bet on each value being above m, at odds that are fair if the mean is m. A fair
//! bettor's wealth ever grows 1/r times with a chance of at most r (Ville's inequality). No bet can lose more than its
//! stake, because the values have a floor.
//!
//! The best stake depends on values not yet seen. So a team of bettors plays, each always staking the same share of
//! what they have, and their wealth is added up. Since no stake ever changes, the order of the values does not matter.

use super::Interval;
use std::collections::BTreeMap;

struct Bettor {
    /// The share of their wealth that they stake on each value.
    stake: f64,
    /// Their share of the team's wealth at the start.
    start: f64,
}

/// Bold stakes suit steady values, and timid ones suit values with frequent disasters.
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
/// A lead that this many times the values would not prove is taken for none.
const MOST_TIMES: f64 = 1e9;

/// Bets that values are above `null_mean` on average.
#[derive(Clone)]
pub struct BettingTest {
    lower_bound: f64,
    null_mean: f64,
    log_growth: [f64; BETTORS.len()],
}

impl BettingTest {
    /// No value may be below `lower_bound`, which must be below `null_mean`.
    pub fn new(lower_bound: f64, null_mean: f64) -> BettingTest {
        BettingTest { lower_bound, null_mean, log_growth: [0.0; BETTORS.len()] }
    }

    pub fn observe(&mut self, value: f64, times: f64) {
        let gain = (value - self.null_mean) / (self.null_mean - self.lower_bound);
        for (growth, bettor) in self.log_growth.iter_mut().zip(BETTORS) {
            *growth += times * (bettor.stake * gain).ln_1p();
        }
    }

    /// Whether the mean is above the claim. If it is not, this is ever true with a chance of at most `significance`.
    pub fn is_significant(&self, significance: f64) -> bool {
        self.wealth(1.0) * significance >= 1.0
    }

    /// How many times as many values would win it, if they were like those so far.
    pub fn times_needed(&self, significance: f64) -> Option<f64> {
        let is_enough = |times| self.wealth(times) * significance >= 1.0;
        if !is_enough(MOST_TIMES) {
            return None;
        }
        Some(bisect(1.0, MOST_TIMES, |times| !is_enough(times)))
    }

    /// The team's, if the values so far had each come so many times.
    fn wealth(&self, times: f64) -> f64 {
        self.log_growth.iter().zip(BETTORS).map(|(growth, bettor)| bettor.start * (times * growth).exp()).sum()
    }
}

/// Whole numbers within known bounds.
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

    /// The bets on the mean being above `null_mean`.
    pub fn above(&self, null_mean: f64) -> BettingTest {
        self.test(1.0, self.possible.low, null_mean)
    }

    pub fn below(&self, null_mean: f64) -> BettingTest {
        self.test(-1.0, -self.possible.high, -null_mean)
    }

    /// The means that neither bet rules out, each at half of `significance`.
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

/// The last point that `holds`, going from `near` to `far`.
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

    /// The lead in one game of a bot that gains `gain` as a rule, and pays for all of it once in `odds` games.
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

    /// Between equals any winner is wrong, and a look after every game is the worst case.
    /// Student's interval gets one look, after ten games. `--nocapture` shows the figures for `docs/statistics.md`.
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
