//! Takes entrants through the tests of a test suite.
//!
//! A [`Runner`] runs the tests, in any order and on any thread. A [`Scorer`] takes their outcomes in the order of the
//! tests, and decides everything. The results are therefore the same for any number of jobs.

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
    /// The entrants go one after another, and each stops at its first failure.
    FindFault,
    /// The entrants go one after another, and each takes every test unless it never answers.
    Mark,
    /// The tests go one after another, and every entrant takes each.
    Compare,
}

/// An event that is reported as soon as it happens, from any thread.
pub enum Progress<'a> {
    /// One entrant has finished or skipped one test.
    Advanced,
    /// The entrant of this name has been silent and asleep for a while. This is reported at most once for each.
    Stalled(&'a str),
}

/// A function that is called for each test that counts, in order. It gets the entrant's number, its results up to this
/// test, and the attempt.
pub type Listener<'a, C> = dyn FnMut(usize, &Results<C>, &Attempt<<C as TestSuite>::Output>) -> Result<()> + 'a;

/// The outcome of running a test. It is `None` if the test was skipped, because it could no longer count.
type Ran<C> = Option<Result<Tries<<C as TestSuite>::Output>>>;

/// The state that is shared by the threads which run one entrant's tests.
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

    /// Runs the tests, and returns each entrant's results. After an interrupt, those may be incomplete.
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
        // After an error the runs in progress are of no use, so they are interrupted and not waited for.
        let receive = |turn, ran| scorer.receive(turn, ran, listener).inspect_err(|_| interrupt::request());
        as_they_finish(self.turns(), jobs, work, receive)?;
        Ok(scorer.all_results)
    }

    /// Counts the turns. A turn is one entrant taking one test, and turns are numbered in the order in which they
    /// start.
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
    /// The outcomes that have finished before their turn. A comparison has one queue for everyone. Otherwise each
    /// entrant has its own, so that a slow one holds up nobody else.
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

    /// Queues a turn's outcome, and then scores every outcome that is next in order. Breaks when no more are needed.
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
        // An interrupt leaves gaps in the results, after which the entrants' last tests need not be the same test.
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
        // After an interrupt has left a gap, a failure may not be the first, so it is dropped. In a comparison each
        // test stands by itself, and is kept.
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
