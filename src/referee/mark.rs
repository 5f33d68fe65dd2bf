//! A student's mark, and what a test suite must provide to give one.

use super::run::probe::Sample;
use super::suite::results::{Results, TestSuite};
use std::fmt;

/// A percentage above 0 and at most 100, kept in hundredths. It is given only where any fair coach would agree
/// with it, so there is no mark of 0: a program that fails here may be right on another machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(u16);

impl Mark {
    pub const FULL: Mark = Mark(10_000);

    /// Returns the share that `earned` is of `possible`, or `None` if nothing was earned. Rounding never turns a share
    /// into 0, nor a partial one into 100.
    pub fn of(earned: f64, possible: f64) -> Option<Mark> {
        if earned <= 0.0 {
            return None;
        }
        if earned >= possible {
            return Some(Mark::FULL);
        }
        let hundredths = (earned / possible * f64::from(Mark::FULL.0)).round() as u16;
        Some(Mark(hundredths.clamp(1, Mark::FULL.0 - 1)))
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

    /// Returns the mark for a program that has passed every test, or `None` if that shows too little.
    fn mark(&self, results: &Results<Self>) -> Option<Mark>;

    /// Says how near a program came to solving the problem, which ranks a student's programs.
    fn merit(&self, results: &Results<Self>) -> u64;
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
