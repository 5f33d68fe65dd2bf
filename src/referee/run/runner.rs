//! Takes entrants through the tests of a contest, and tells what happens.

use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::batch::in_order;
use crate::referee::run::interrupt;
use crate::referee::run::program::Run;
use crate::referee::run::second_try::{Attempt, Confirmer};
use crate::verdict::{Failure, Verdict};
use anyhow::{anyhow, Error, Result};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// A numbered list of tests: cases, or games.
pub trait Contest: Sync + Sized {
    type Player: Sync;
    /// What a player makes in one test.
    type Product: Send;
    /// What is kept of an entrant's tests, beyond their verdicts.
    type Notes: Default;

    fn tests(&self) -> u64;

    /// None if it was interrupted; an error if the player cannot be started. `on_stall` is called if the player
    /// seems to be waiting for the judge.
    fn attempt(&self, player: &Self::Player, test: u64, on_stall: &dyn Fn()) -> Result<Option<Attempt<Self::Product>>>;

    /// The product of a test that was lost without being run.
    fn nothing(&self, test: u64) -> Self::Product;

    /// Takes a finished test into a sheet that has counted only the earlier ones.
    fn note(&self, sheet: &mut Sheet<Self>, test: u64, attempt: &Attempt<Self::Product>);

    /// Whether more tests could say more about a failure.
    fn is_curious(&self, _: &Self::Notes) -> bool {
        false
    }

    /// Whether the rest can be left out. It is asked each time that all entrants have had another test.
    fn is_decided(&self, _: &[Sheet<Self>]) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// One entrant after another, each up to its first failure.
    FindFault,
    /// One entrant after another, each on every test unless it only hangs.
    Mark,
    /// One test after another, each with every entrant.
    Compare,
}

pub enum Event<'a, C: Contest> {
    /// Told of each entrant, before any test.
    Built(&'a Entrant<C::Player>),
    /// It has been silent and asleep for a while. This is told once at most.
    Stalled(&'a Entrant<C::Player>),
    /// One more of all the entrants' tests is done with.
    Advanced,
    /// Told in order, with the entrant's number and its sheet up to this test.
    Finished(usize, &'a Sheet<'a, C>, &'a Attempt<C::Product>),
}

/// What is known of one entrant.
pub struct Sheet<'a, C: Contest> {
    pub entrant: &'a Entrant<C::Player>,
    pub passed: u64,
    pub failed: u64,
    /// The failed tests that were not run, since it only hung.
    pub given_up: u64,
    pub slowest: Duration,
    /// Time-outs that did not come again.
    pub slow_runs: u64,
    pub first_failure: Option<(u64, Attempt<C::Product>)>,
    /// Why it cannot be judged here.
    pub unavailable: Option<String>,
    /// Whether it has had all the tests that it was to have.
    pub is_complete: bool,
    pub notes: C::Notes,
}

impl<'a, C: Contest> Sheet<'a, C> {
    fn new(entrant: &'a Entrant<C::Player>) -> Self {
        let unavailable = if let Readiness::Unavailable(why) = &entrant.readiness { Some(why.clone()) } else { None };
        Sheet {
            entrant,
            passed: 0,
            failed: 0,
            given_up: 0,
            slowest: Duration::ZERO,
            slow_runs: 0,
            first_failure: None,
            is_complete: unavailable.is_some(),
            unavailable,
            notes: C::Notes::default(),
        }
    }

    pub fn finished(&self) -> u64 {
        self.passed + self.failed
    }

    /// That of its first failure. None if it cannot be judged here, or was interrupted before it had one.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.first_failure {
            _ if self.unavailable.is_some() => None,
            Some((_, attempt)) => Some(attempt.verdict()),
            None => self.is_complete.then_some(Verdict::Accepted),
        }
    }

    fn count(&mut self, attempt: &Attempt<C::Product>) {
        self.passed += u64::from(attempt.failure.is_none());
        self.failed += u64::from(attempt.failure.is_some());
        self.slow_runs += u64::from(attempt.was_slow);
        self.slowest = self.slowest.max(attempt.run.time);
    }
}

pub struct Standing<'a, C: Contest> {
    pub sheets: Vec<Sheet<'a, C>>,
    /// What stopped the run, if an event could not be told.
    pub error: Option<Error>,
}

impl<C: Contest> Standing<'_, C> {
    pub fn has_failure(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.failed > 0 || matches!(sheet.entrant.readiness, Readiness::NotCompiled(_)))
    }
}

/// What the threads that run an entrant's tests share.
#[derive(Default)]
struct Lane {
    confirmer: Confirmer,
    is_closed: AtomicBool,
    has_stalled: AtomicBool,
}

enum TestEnd<T> {
    Made(Attempt<T>),
    GivenUp(Attempt<T>),
    Unavailable(Error),
    Skipped,
}

pub struct Runner<'a, C: Contest> {
    pub contest: &'a C,
    pub purpose: Purpose,
    pub jobs: usize,
    pub tell: &'a (dyn Fn(Event<C>) -> Result<()> + Sync),
}

impl<C: Contest> Runner<'_, C> {
    pub fn run<'a>(&self, entrants: &'a [Entrant<C::Player>]) -> Standing<'a, C> {
        let mut sheets: Vec<_> = entrants.iter().map(Sheet::new).collect();
        let error = self.fill(entrants, &mut sheets).err();
        Standing { sheets, error }
    }

    fn fill(&self, entrants: &[Entrant<C::Player>], sheets: &mut [Sheet<C>]) -> Result<()> {
        for entrant in entrants {
            (self.tell)(Event::Built(entrant))?;
        }
        let lanes: Vec<_> = entrants.iter().map(|_| Lane::default()).collect();
        let (width, tests) = (entrants.len() as u64, self.contest.tests());
        let work = |index: u64| {
            let (number, test) = match self.purpose {
                Purpose::Compare => ((index % width) as usize, index / width),
                _ => ((index / tests) as usize, index % tests),
            };
            let end = self.run_test(&entrants[number], &lanes[number], test);
            (self.tell)(Event::Advanced)?;
            Ok(Some((number, test, end)))
        };
        in_order(width * tests, self.jobs, work, |(number, test, end)| {
            // After an error the runs in hand are of no use: end them rather than wait.
            self.take(number, &mut sheets[number], test, end).inspect_err(|_| interrupt::request())?;
            lanes[number].is_closed.store(sheets[number].is_complete, Relaxed);
            if number + 1 < sheets.len() {
                return Ok(Continue(()));
            }
            if self.contest.is_decided(sheets) {
                for sheet in sheets.iter_mut() {
                    sheet.is_complete = true;
                }
            }
            Ok(if sheets.iter().all(|sheet| sheet.is_complete) { Break(()) } else { Continue(()) })
        })
    }

    fn run_test(&self, entrant: &Entrant<C::Player>, lane: &Lane, test: u64) -> TestEnd<C::Product> {
        let forfeit = |failure| Attempt::new(self.contest.nothing(test), Some(failure), Run::default());
        let player = match &entrant.readiness {
            _ if lane.is_closed.load(Relaxed) => return TestEnd::Skipped,
            Readiness::Ready(player) => player,
            Readiness::NotCompiled(error) => {
                let reason = format!("{}: {}", error.reason, error.gist());
                return TestEnd::Made(forfeit(Failure::new(Verdict::CompileError, reason)));
            }
            Readiness::Unavailable(why) => return TestEnd::Unavailable(anyhow!("{why}")),
        };
        if self.purpose == Purpose::Mark && lane.confirmer.is_hopeless() {
            return TestEnd::GivenUp(forfeit(Failure::new(Verdict::TimeLimit, "it had only hung, and was not run")));
        }
        let on_stall = || {
            if !lane.has_stalled.swap(true, Relaxed) {
                // A hint that cannot be told is no reason to stop.
                let _ = (self.tell)(Event::Stalled(entrant));
            }
        };
        match lane.confirmer.run(entrant, || self.contest.attempt(player, test, &on_stall)) {
            Ok(Some(attempt)) => TestEnd::Made(attempt),
            Ok(None) => TestEnd::Skipped,
            Err(error) => TestEnd::Unavailable(error),
        }
    }

    fn take(&self, number: usize, sheet: &mut Sheet<C>, test: u64, end: TestEnd<C::Product>) -> Result<()> {
        // An interrupt leaves gaps, and a failure after a gap may not be the first.
        if sheet.is_complete || (test > sheet.finished() && self.purpose != Purpose::Compare) {
            return Ok(());
        }
        sheet.given_up += u64::from(matches!(end, TestEnd::GivenUp(_)));
        let attempt = match end {
            TestEnd::Made(attempt) | TestEnd::GivenUp(attempt) => attempt,
            TestEnd::Skipped => return Ok(()),
            TestEnd::Unavailable(error) => {
                (sheet.unavailable, sheet.is_complete) = (Some(format!("{error:#}")), true);
                return Ok(());
            }
        };
        self.contest.note(sheet, test, &attempt);
        sheet.count(&attempt);
        let has_fault =
            self.purpose == Purpose::FindFault && sheet.failed > 0 && !self.contest.is_curious(&sheet.notes);
        sheet.is_complete = has_fault || sheet.finished() == self.contest.tests();
        (self.tell)(Event::Finished(number, sheet, &attempt))?;
        if attempt.failure.is_some() && sheet.first_failure.is_none() {
            sheet.first_failure = Some((test, attempt));
        }
        Ok(())
    }
}
