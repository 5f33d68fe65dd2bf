//! A test suite, and one entrant's results in it.

use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::obstacle::Obstacle;
use crate::referee::run::outcome::Attempt;
use crate::verdict::Verdict;
use anyhow::Result;
use std::time::Duration;

/// A numbered list of tests. Each test is a case of Dice or Schedule, or a game of Tetris.
pub trait TestSuite: Sync + Sized {
    /// Whoever takes the tests: a program, or for Tetris also a built-in player.
    type Player: Send + Sync;
    /// What a player makes in one test.
    type Output: Send + Sync;
    /// What is kept of an entrant's tests, beyond their verdicts.
    type Notes: Default + Sync;

    fn tests(&self) -> u64;

    /// Runs one test, and calls `on_stall` if the player seems to be waiting for the judge. Fails if the player cannot
    /// be started, or is interrupted.
    fn attempt(&self, player: &Self::Player, test: u64, on_stall: &dyn Fn()) -> Result<Attempt<Self::Output>>;

    /// Returns the output to record for a test that is failed without being run.
    fn empty_output(&self, test: u64) -> Self::Output;

    /// Adds a finished test to the notes of `results`, which have counted only the earlier tests.
    fn note(&self, results: &mut Results<Self>, test: u64, attempt: &Attempt<Self::Output>);

    /// Returns whether more tests could say more about a failure, so that `judge` should not stop at the first.
    fn needs_more_tests(&self, _: &Self::Notes) -> bool {
        false
    }

    /// Returns whether the rest of a comparison can be left out. This is asked each time that all have had a test.
    fn is_decided(&self, _: &[Results<Self>]) -> bool {
        false
    }
}

/// What one entrant's tests have shown so far.
pub struct Results<'a, C: TestSuite> {
    pub entrant: &'a Entrant<C::Player>,
    pub passed: u64,
    pub failed: u64,
    /// How many of the failed tests were not run, because the entrant had never answered.
    pub given_up: u64,
    /// The time of the slowest run.
    pub slowest: Duration,
    /// The most memory that any run held, if the system can tell.
    pub peak_bytes: Option<u64>,
    /// How many runs were too slow, but in time when they were run again.
    pub slow_runs: u64,
    /// Whether any run may have read its input.
    pub has_read_input: bool,
    /// The number of the first test that failed, with its attempt.
    pub first_failure: Option<(u64, Attempt<C::Output>)>,
    /// Why the entrant cannot be judged on this machine.
    pub unavailable: Option<Obstacle>,
    /// Whether the entrant has had all the tests that it is going to have.
    pub is_complete: bool,
    pub notes: C::Notes,
}

impl<'a, C: TestSuite> Results<'a, C> {
    pub fn new(entrant: &'a Entrant<C::Player>) -> Self {
        let mut results = Results {
            entrant,
            passed: 0,
            failed: 0,
            given_up: 0,
            slowest: Duration::ZERO,
            peak_bytes: None,
            slow_runs: 0,
            has_read_input: false,
            first_failure: None,
            unavailable: None,
            is_complete: false,
            notes: C::Notes::default(),
        };
        if let Readiness::Unavailable(why) = &entrant.readiness {
            results.withdraw(why.clone());
        }
        results
    }

    pub fn finished(&self) -> u64 {
        self.passed + self.failed
    }

    /// Returns the verdict of the first failure, or else `AC`. There is none if the entrant cannot be judged here, or
    /// was interrupted before any failure.
    pub fn verdict(&self) -> Option<Verdict> {
        if self.unavailable.is_some() {
            return None;
        }
        match &self.first_failure {
            Some((_, attempt)) => Some(attempt.verdict()),
            None if self.is_complete => Some(Verdict::Accepted),
            None => None,
        }
    }

    /// Ends the entrant's tests, and leaves it with no verdict.
    pub(super) fn withdraw(&mut self, why: Obstacle) {
        self.unavailable = Some(why);
        self.is_complete = true;
    }

    pub(super) fn count(&mut self, attempt: &Attempt<C::Output>) {
        match attempt.failure {
            None => self.passed += 1,
            Some(_) => self.failed += 1,
        }
        self.slow_runs += u64::from(attempt.was_slow);
        self.slowest = self.slowest.max(attempt.run.time);
        self.peak_bytes = self.peak_bytes.max(attempt.run.peak_bytes);
        self.has_read_input |= self.given_up == 0 && !attempt.run.ignored_input;
    }
}
