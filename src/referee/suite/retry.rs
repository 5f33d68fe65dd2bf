//! Decides when a failed test is run again, and when a program is given up.
//!
//! A failed test is run once more, unless an earlier test has already got the same verdict twice. A time-out that does
//! not happen again is forgiven, since a first run may be slow only because its files were not cached. Any other
//! failure stands, and is called flaky if it does not happen again.
//!
//! "Earlier" refers to the order of the tests, which may finish in any order. So [`History::run`] makes every try that
//! might be needed, as far as it knows at the time. [`History::settle`] is called once the earlier tests are in, and
//! ignores a try that was not needed after all.

use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::verdict::Verdict;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A program is given up if it times out with no output on each of its first tests. The number of those tests is as
/// many as fit in this time, but at least [`FEWEST_HANGS`] and at most [`MOST_HANGS`].
const LONGEST_HANGING: Duration = Duration::from_secs(60);
const FEWEST_HANGS: u64 = 3;
const MOST_HANGS: u64 = 7;

/// Returns on how many of its first tests a program must hang before it is given up.
pub fn hangs_allowed(time_limit: Duration) -> u64 {
    let tests = LONGEST_HANGING.div_duration_f64(time_limit).ceil() as u64;
    tests.clamp(FEWEST_HANGS, MOST_HANGS)
}

/// The one or two runs of one test.
pub struct Tries<T> {
    first: Attempt<T>,
    second: Option<Result<Attempt<T>>>,
}

/// What one entrant's finished tests have shown.
#[derive(Default)]
pub struct History(Mutex<Facts>);

#[derive(Default)]
struct Facts {
    /// For each verdict, the first test that got it in both of its runs.
    first_repeat: BTreeMap<Verdict, u64>,
    /// The tests among the first [`MOST_HANGS`] whose first run timed out with no output.
    hung: BTreeSet<u64>,
}

impl History {
    pub fn run<T>(&self, test: u64, mut attempt: impl FnMut() -> Result<Attempt<T>>) -> Result<Tries<T>> {
        let first = attempt()?;
        let verdict = first.verdict();
        if test < MOST_HANGS && first.run.is_silent && matches!(first.run.ending, Ending::OutOfTime) {
            self.facts().hung.insert(test);
        }
        if !self.needs_second_try(test, verdict) {
            return Ok(Tries { first, second: None });
        }
        let second = attempt();
        if second.as_ref().is_ok_and(|second| second.verdict() == verdict) {
            let mut facts = self.facts();
            let earliest = facts.first_repeat.entry(verdict).or_insert(test);
            *earliest = test.min(*earliest);
        }
        Ok(Tries { first, second: Some(second) })
    }

    /// Returns the try that counts. Every earlier test must have been run.
    pub fn settle<T>(&self, test: u64, Tries { first, second }: Tries<T>) -> Result<Attempt<T>> {
        if !self.needs_second_try(test, first.verdict()) {
            return Ok(first);
        }
        let second = match second {
            Some(Ok(second)) if !matches!(second.run.ending, Ending::Interrupted) => second,
            Some(Err(error)) if !error.is::<Interrupted>() => return Err(error),
            // The second try was interrupted, so the first one stands.
            _ => return Ok(first),
        };
        if second.verdict() == first.verdict() {
            Ok(first)
        } else if matches!(first.run.ending, Ending::OutOfTime) {
            Ok(Attempt { was_slow: true, ..second })
        } else {
            Ok(Attempt { flaky: true, ..first })
        }
    }

    /// Returns whether a test can be failed without running it, because the program has hung on all its first tests.
    pub fn gives_up(&self, test: u64, time_limit: Duration) -> bool {
        let allowed = hangs_allowed(time_limit);
        let facts = self.facts();
        let was_no_cold_start = facts.first_repeat.get(&Verdict::TimeLimit) == Some(&0);
        test >= allowed && was_no_cold_start && (0..allowed).all(|early| facts.hung.contains(&early))
    }

    fn needs_second_try(&self, test: u64, verdict: Verdict) -> bool {
        let is_known = self.facts().first_repeat.get(&verdict).is_some_and(|&earlier| earlier < test);
        verdict != Verdict::Accepted && !is_known
    }

    fn facts(&self) -> MutexGuard<'_, Facts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
