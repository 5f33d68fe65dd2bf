//! A student's mark, and what a test suite must provide to give one.

use super::run::probe::Sample;
use super::suite::results::{Results, TestSuite};
use std::fmt;

/// A percentage above 0 and at most 100, kept in hundredths. There is no mark of 0: a program that was not seen to
/// work may be right on another machine, so it gets no mark at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(u16);

impl Mark {
    const FULL: u16 = 10_000;

    /// Returns the share that `earned` is of `possible`, or `None` if nothing was earned. Rounding never turns a share
    /// into 0, nor a partial one into 100.
    pub fn of(earned: f64, possible: f64) -> Option<Mark> {
        if earned <= 0.0 {
            return None;
        }
        if earned >= possible {
            return Some(Mark(Mark::FULL));
        }
        let hundredths = (earned / possible * f64::from(Mark::FULL)).round() as u16;
        Some(Mark(hundredths.clamp(1, Mark::FULL - 1)))
    }

    pub fn percent(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.percent().fmt(f)
    }
}

/// A test suite whose results can be marked.
pub trait Marking: TestSuite {
    /// Whether a program that passes every test cannot be beaten.
    const HAS_FULL_MARKS: bool;

    /// Returns a small input, on which a program shows whether it starts at all.
    fn sample(&self) -> Sample;

    /// Returns the mark for a program that has had every test, or `None` if it was not seen to work.
    fn mark(&self, results: &Results<Self>) -> Option<Mark>;

    /// Returns what the mark is a share of, which ranks programs that have one.
    fn points(&self, results: &Results<Self>) -> u64;

    /// Counts the tests that a program passed or nearly passed, which ranks programs that have no mark.
    fn nearly_passed(&self, results: &Results<Self>) -> u64 {
        results.passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_never_0_and_is_100_only_when_nothing_is_lacking() {
        let shown = |earned, possible| Mark::of(earned, possible).map(|mark| mark.to_string());
        assert_eq!(shown(0.0, 23.0), None);
        let marks = [(1.0, 1e6), (10.0, 23.0), (1.0, 2.0), (99_999.0, 1e5), (23.0, 23.0), (8e3, 7e3)];
        let marks = marks.map(|(earned, possible)| shown(earned, possible).unwrap());
        assert_eq!(marks, ["0.01", "43.48", "50", "99.99", "100", "100"]);
    }
}
