//! The one policy for a second try.
//!
//! A failed test is run once more, until the program has failed twice in that way. A time-out that does not come
//! again is dropped, as a cold start. Any other failure stands, and is called flaky if it does not come again.

use crate::referee::entrant::Entrant;
use crate::referee::run::program::{Ending, Run};
use crate::verdict::{Failure, Verdict};
use anyhow::Result;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A program that has done nothing but hang, so often or for so long, is hopeless.
const MOST_HANGS: u32 = 8;
const LONGEST_HANGING: Duration = Duration::from_secs(60);

/// One run of one test, and its verdict.
pub struct Attempt<T> {
    /// What the program made: its output, or its game.
    pub product: T,
    pub failure: Option<Failure>,
    pub run: Run,
    /// It failed, but not in the same way when it was run again.
    pub flaky: bool,
    /// An earlier try ran out of time, and this one did not.
    pub was_slow: bool,
}

impl<T> Attempt<T> {
    pub fn new(product: T, failure: Option<Failure>, run: Run) -> Attempt<T> {
        Attempt { product, failure, run, flaky: false, was_slow: false }
    }

    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }

    pub fn reason(&self) -> &str {
        self.failure.as_ref().map_or("", |failure| &failure.reason)
    }
}

/// What one entrant's runs have shown so far.
#[derive(Default)]
pub struct Confirmer(Mutex<History>);

#[derive(Default)]
struct History {
    repeated: BTreeSet<Verdict>,
    runs: u32,
    hangs: u32,
    time: Duration,
}

impl Confirmer {
    /// The attempt that counts. None if it was interrupted; an error if the entrant cannot be judged here.
    pub fn run<P, T>(
        &self,
        entrant: &Entrant<P>,
        mut attempt: impl FnMut() -> Result<Option<Attempt<T>>>,
    ) -> Result<Option<Attempt<T>>> {
        let mut run_once = || -> Result<_> {
            let Some(made) = attempt()? else { return Ok(None) };
            if made.verdict() == Verdict::RuntimeError {
                entrant.check_machine(&made.run)?;
            }
            let mut history = self.history();
            history.runs += 1;
            history.hangs += u32::from(matches!(made.run.ending, Ending::OutOfTime { hung: true }));
            history.time += made.run.time;
            Ok(Some(made))
        };
        let Some(first) = run_once()? else { return Ok(None) };
        let verdict = first.verdict();
        if verdict == Verdict::Accepted || self.is_hopeless() || self.history().repeated.contains(&verdict) {
            return Ok(Some(first));
        }
        let timed_out = matches!(first.run.ending, Ending::OutOfTime { .. });
        Ok(match run_once()?.filter(|second| !matches!(second.run.ending, Ending::Interrupted)) {
            None => Some(first),
            Some(second) if second.verdict() == verdict => {
                self.history().repeated.insert(verdict);
                Some(first)
            }
            Some(second) if timed_out => Some(Attempt { was_slow: true, ..second }),
            Some(_) => Some(Attempt { flaky: true, ..first }),
        })
    }

    pub fn is_hopeless(&self) -> bool {
        let history = self.history();
        history.hangs == history.runs && (history.hangs >= MOST_HANGS || history.time >= LONGEST_HANGING)
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
