//! A suite, and the results that holds one entrant's results in it.

use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::outcome::Attempt;
use crate::verdict::Verdict;
use anyhow::Result;
use std::time::Duration;

/// A numbered list of tests: cases, or games.
pub trait TestSuite: Sync + Sized {
    type Player: Send + Sync;
    /// What a player makes in one test.
    type Output: Send + Sync;
    /// What is kept of an entrant's tests, beyond their verdicts.
    type Notes: Default + Sync;

    /// Whether a player that passes every test cannot be beaten.
    const HAS_FULL_MARKS: bool = false;

    fn tests(&self) -> u64;

    /// What a results is worth.
    fn points(&self, results: &Results<Self>) -> u64 {
        results.passed
    }

    /// An error if the player cannot be started, or was interrupted. `on_stall` is called if the player seems to be
    /// waiting for the judge.
    fn attempt(&self, player: &Self::Player, test: u64, on_stall: &dyn Fn()) -> Result<Attempt<Self::Output>>;

    /// The product of a test that was lost without being run.
    fn nothing(&self, test: u64) -> Self::Output;

    /// Takes a finished test into a results that has counted only the earlier ones.
    fn note(&self, results: &mut Results<Self>, test: u64, attempt: &Attempt<Self::Output>);

    /// Whether more tests could say more about a failure.
    fn needs_more_tests(&self, _: &Self::Notes) -> bool {
        false
    }

    /// Whether the rest of a comparison can be left out. It is asked before each test, once all have had the last.
    fn is_decided(&self, _: &[Results<Self>]) -> bool {
        false
    }
}

pub struct Results<'a, C: TestSuite> {
    pub entrant: &'a Entrant<C::Player>,
    pub passed: u64,
    pub failed: u64,
    /// The failed tests that were not run, since it never answered.
    pub given_up: u64,
    pub slowest: Duration,
    /// Time-outs that did not come again.
    pub slow_runs: u64,
    pub first_failure: Option<(u64, Attempt<C::Output>)>,
    /// Why it cannot be judged here.
    pub unavailable: Option<String>,
    /// Whether it has had all the tests that it was to have.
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
            slow_runs: 0,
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

    /// That of its first failure. None if it cannot be judged here, or was interrupted before it had one.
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

    pub fn withdraw(&mut self, why: String) {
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
    }
}
