//! Takes entrants through the tests of a test suite.
//!
//! A [`Runner`] runs tests, in any order and on any thread. A [`Scorer`] takes what they gave in the order of the
//! tests, and decides everything. So the all_results are the same for any number of jobs.

#[cfg(test)]
mod tests;

use super::results::{Results, TestSuite};
use super::retry::{History, Tries};
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::batch::as_they_finish;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::outcome::{Attempt, Run};
use crate::verdict::{Failure, Verdict};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Once;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// One entrant after another, each up to its first failure.
    FindFault,
    /// One entrant after another, each on every test unless it never answers.
    Mark,
    /// One test after another, each with every entrant.
    Compare,
}

/// What is told at once, from any thread.
pub enum Progress<'a> {
    /// One more of all the entrants' tests is done with.
    Advanced,
    /// The entrant of this name has been silent and asleep for a while. This is told once at most.
    Stalled(&'a str),
}

/// Hears of each test that counts, in order: the entrant's number, its results up to this test, and the attempt.
pub type Listener<'a, C> = dyn FnMut(usize, &Results<C>, &Attempt<<C as TestSuite>::Output>) -> Result<()> + 'a;

/// What came of running a test. None if it was known not to be needed.
type Ran<C> = Option<Result<Tries<<C as TestSuite>::Output>>>;

/// What the threads that run an entrant's tests share.
struct Lane {
    history: History,
    is_closed: AtomicBool,
    stall: Once,
}

pub struct Runner<'a, C: TestSuite> {
    suite: &'a C,
    entrants: &'a [Entrant<C::Player>],
    purpose: Purpose,
    lanes: Vec<Lane>,
}

impl<'a, C: TestSuite> Runner<'a, C> {
    pub fn new(suite: &'a C, entrants: &'a [Entrant<C::Player>], purpose: Purpose) -> Self {
        let lane = |_| Lane { history: History::default(), is_closed: AtomicBool::new(false), stall: Once::new() };
        Runner { suite, entrants, purpose, lanes: entrants.iter().map(lane).collect() }
    }

    /// The all_results, as far as they got before any interrupt.
    pub fn run(
        &self,
        jobs: usize,
        progress: &(dyn Fn(Progress) + Sync),
        listener: &mut Listener<C>,
    ) -> Result<Vec<Results<'a, C>>> {
        let mut scorer = Scorer::new(self);
        let work = |turn| {
            let ran = self.run_turn(turn, progress);
            progress(Progress::Advanced);
            ran
        };
        // After an error the runs in hand are of no use: end them rather than wait.
        let receive = |turn, ran| scorer.receive(turn, ran, listener).inspect_err(|_| interrupt::request());
        as_they_finish(self.turns(), jobs, work, receive)?;
        Ok(scorer.all_results)
    }

    /// A turn is one entrant's go at one test. They are numbered in the order in which they are started.
    fn turns(&self) -> u64 {
        self.entrants.len() as u64 * self.suite.tests()
    }

    fn entrant_and_test(&self, turn: u64) -> (usize, u64) {
        let entrants = self.entrants.len() as u64;
        let tests = self.suite.tests();
        match self.purpose {
            Purpose::Compare => ((turn % entrants) as usize, turn / entrants),
            Purpose::FindFault | Purpose::Mark => ((turn / tests) as usize, turn % tests),
        }
    }

    fn gives_up(&self, number: usize, test: u64) -> bool {
        self.purpose == Purpose::Mark && self.lanes[number].history.gives_up(test, self.entrants[number].limits.time)
    }

    fn run_turn(&self, turn: u64, progress: &dyn Fn(Progress)) -> Ran<C> {
        let (number, test) = self.entrant_and_test(turn);
        let entrant = &self.entrants[number];
        let lane = &self.lanes[number];
        let player = entrant.player()?;
        if lane.is_closed.load(Relaxed) || self.gives_up(number, test) {
            return None;
        }
        let on_stall = || lane.stall.call_once(|| progress(Progress::Stalled(&entrant.name)));
        Some(lane.history.run(test, || entrant.unless_the_machine_failed(self.suite.attempt(player, test, &on_stall)?)))
    }
}

struct Scorer<'r, 'a, C: TestSuite> {
    runner: &'r Runner<'a, C>,
    all_results: Vec<Results<'a, C>>,
    /// In a comparison all turns wait in one queue. Otherwise each entrant has its own, and holds up nobody else.
    queues: Vec<Queue<C>>,
}

struct Queue<C: TestSuite> {
    due: u64,
    early: BTreeMap<u64, Ran<C>>,
}

impl<'r, 'a, C: TestSuite> Scorer<'r, 'a, C> {
    fn new(runner: &'r Runner<'a, C>) -> Self {
        let queue = |number| Queue { due: number as u64 * runner.suite.tests(), early: BTreeMap::new() };
        let mut scorer = Scorer {
            runner,
            all_results: runner.entrants.iter().map(Results::new).collect(),
            queues: (0..runner.entrants.len()).map(queue).collect(),
        };
        scorer.close_if_decided();
        scorer
    }

    /// Takes this turn and those that were waiting for it, if it is due. Breaks when no more are needed.
    fn receive(&mut self, turn: u64, ran: Ran<C>, listener: &mut Listener<C>) -> Result<ControlFlow<()>> {
        let queue = match self.runner.purpose {
            Purpose::Compare => 0,
            Purpose::FindFault | Purpose::Mark => self.runner.entrant_and_test(turn).0,
        };
        self.queues[queue].early.insert(turn, ran);
        loop {
            let Queue { due, early } = &mut self.queues[queue];
            let Some(ran) = early.remove(due) else { break };
            let (number, test) = self.runner.entrant_and_test(*due);
            *due += 1;
            self.take(number, test, ran, listener)?;
            self.runner.lanes[number].is_closed.store(self.all_results[number].is_complete, Relaxed);
            if number + 1 == self.all_results.len() {
                self.close_if_decided();
            }
        }
        Ok(if self.all_results.iter().all(|results| results.is_complete) { Break(()) } else { Continue(()) })
    }

    fn close_if_decided(&mut self) {
        // An interrupt leaves gaps, after which the all_results' last tests are not the same one.
        if interrupt::requested() || !self.runner.suite.is_decided(&self.all_results) {
            return;
        }
        for (results, lane) in self.all_results.iter_mut().zip(&self.runner.lanes) {
            results.is_complete = true;
            lane.is_closed.store(true, Relaxed);
        }
    }

    fn take(&mut self, number: usize, test: u64, ran: Ran<C>, listener: &mut Listener<C>) -> Result<()> {
        let Runner { suite, purpose, lanes, .. } = self.runner;
        let results = &mut self.all_results[number];
        // A failure after a gap may not be the first. In a comparison each test stands by itself.
        let follows_a_gap = test > results.finished() && *purpose != Purpose::Compare;
        if results.is_complete || follows_a_gap {
            return Ok(());
        }
        let forfeit =
            |verdict, reason| Attempt::new(suite.empty_output(test), Some(Failure { verdict, reason }), Run::default());
        let attempt = if let Readiness::NotCompiled(error) = &results.entrant.readiness {
            forfeit(Verdict::CompileError, format!("{}: {}", error.reason, error.gist()))
        } else if self.runner.gives_up(number, test) {
            results.given_up += 1;
            forfeit(Verdict::TimeLimit, "it had never answered, and was not run".into())
        } else {
            let Some(tries) = ran else { return Ok(()) };
            match tries.and_then(|tries| lanes[number].history.settle(test, tries)) {
                Ok(attempt) => attempt,
                Err(error) if error.is::<Interrupted>() => return Ok(()),
                Err(error) => {
                    results.withdraw(error.into());
                    return Ok(());
                }
            }
        };

        suite.note(results, test, &attempt);
        results.count(&attempt);
        let has_fault = *purpose == Purpose::FindFault && results.failed > 0 && !suite.needs_more_tests(&results.notes);
        results.is_complete = has_fault || results.finished() == suite.tests();
        listener(number, results, &attempt)?;
        if attempt.failure.is_some() && results.first_failure.is_none() {
            results.first_failure = Some((test, attempt));
        }
        Ok(())
    }
}
