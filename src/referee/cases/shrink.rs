//! From a failing input to one in which nothing can be removed or simplified.

use super::case::Case;
use super::trial::{try_case, Trial};
use crate::referee::run::program::Program;
use crate::verdict::Verdict;
use anyhow::Result;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

/// Runs in which a wrong answer or a crash must come again on the input that is shown.
const REPEATS: u32 = 3;

pub struct Shrunk<C> {
    pub case: C,
    /// Its run, unless it is the first input still.
    pub simpler_trial: Option<Trial>,
    pub runs: u64,
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Minimal,
    /// The time ran out first.
    Stopped,
    /// It is the first input still, since a failure that does not repeat would lead anywhere.
    Flaky,
}

/// Keeps any simpler input that gets the same verdict, until a whole pass finds none.
pub fn shrink<C: Case>(program: &Program, case: &C, trial: &Trial, budget: Duration) -> Result<Shrunk<C>> {
    let flaky = |runs| Shrunk { case: case.clone(), simpler_trial: None, runs, extent: Extent::Flaky };
    if trial.flaky {
        return Ok(flaky(0));
    }
    let (started, verdict) = (Instant::now(), trial.verdict());
    let (mut best, mut best_trial) = (case.clone(), None);
    let (hasher, mut tried) = (RandomState::new(), HashSet::new());
    // After a success the pass goes on where it was: the bolder cuts before it have just failed.
    let mut resume = 0;
    let extent = 'passes: loop {
        let mut found = None;
        for (index, simpler) in best.simpler().enumerate().skip(resume) {
            if started.elapsed() >= budget {
                break 'passes Extent::Stopped;
            }
            if tried.insert(hasher.hash_one(&simpler)) {
                let Some(trial) = try_case(program, &simpler)? else { break 'passes Extent::Stopped };
                if trial.verdict() == verdict {
                    found = Some((index, simpler, Some(trial)));
                    break;
                }
            }
        }
        match found {
            Some(step) => (resume, best, best_trial) = step,
            None if resume > 0 => resume = 0,
            None => break Extent::Minimal,
        }
    };
    let runs = tried.len() as u64;
    // An input that is shrunk for time or memory ends at the limit's edge, where chance has a say.
    if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
        for _ in 0..REPEATS {
            if try_case(program, &best)?.is_some_and(|again| again.verdict() != verdict) {
                return Ok(flaky(runs));
            }
        }
    }
    Ok(Shrunk { case: best, simpler_trial: best_trial, runs, extent })
}
