//! From a failing input to one in which nothing can be removed or simplified.

use super::trial::Trial;
use super::Case;
use crate::referee::program::Program;
use anyhow::Result;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

pub struct Shrunk<C> {
    pub case: C,
    pub trial: Trial,
    pub runs: u64,
    /// False if the time ran out first.
    pub minimal: bool,
}

/// Keeps any simpler input that gets the same verdict, until a whole pass finds none.
pub fn shrink<C: Case>(program: &Program, case: C, trial: Trial, budget: Duration) -> Result<Shrunk<C>> {
    let started = Instant::now();
    let mut best = Shrunk { case, trial, runs: 0, minimal: false };
    let (hasher, mut tried) = (RandomState::new(), HashSet::new());
    // After a success the pass goes on where it was: the bolder cuts before it have just failed.
    let mut resume = 0;
    loop {
        let mut found = None;
        for (index, simpler) in best.case.simpler().enumerate().skip(resume) {
            if started.elapsed() >= budget {
                found = Some(None);
                break;
            }
            if tried.insert(hasher.hash_one(&simpler)) {
                best.runs += 1;
                let trial = Trial::run(program, &simpler)?;
                if trial.as_ref().is_none_or(|trial| trial.verdict() == best.trial.verdict()) {
                    found = Some(trial.map(|trial| (index, simpler, trial)));
                    break;
                }
            }
        }
        match found {
            Some(Some(step)) => (resume, best.case, best.trial) = step,
            Some(None) => return Ok(best),
            None if resume > 0 => resume = 0,
            None => return Ok(Shrunk { minimal: true, ..best }),
        }
    }
}
