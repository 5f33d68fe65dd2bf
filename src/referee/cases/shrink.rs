//! From a failing input to one in which nothing can be removed or simplified.

use super::case::Case;
use super::trial::{try_case, Trial};
use crate::referee::run::interrupt::Interrupted;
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
    /// The time ran out first, or it was interrupted.
    Stopped,
    /// It is the first input still, since a failure that does not repeat would lead anywhere.
    Flaky,
}

/// Keeps any simpler input that gets the same verdict, until a whole pass finds none.
pub fn shrink<C: Case>(program: &Program, case: &C, trial: &Trial, budget: Duration) -> Result<Shrunk<C>> {
    let unshrunk = |runs, extent| Shrunk { case: case.clone(), simpler_trial: None, runs, extent };
    if trial.flaky {
        return Ok(unshrunk(0, Extent::Flaky));
    }
    let verdict = trial.verdict();
    let mut best = unshrunk(0, Extent::Stopped);
    let repeats = simplify(program, verdict, budget, &mut best).and_then(|()| repeats(program, verdict, &best.case));
    match repeats {
        Ok(false) => Ok(unshrunk(best.runs, Extent::Flaky)),
        Err(error) if !error.is::<Interrupted>() => Err(error),
        _ => Ok(best),
    }
}

fn simplify<C: Case>(program: &Program, verdict: Verdict, budget: Duration, best: &mut Shrunk<C>) -> Result<()> {
    let started = Instant::now();
    let hasher = RandomState::new();
    let mut tried = HashSet::new();
    // After a success the pass goes on where it was: the bolder cuts before it have just failed.
    let mut resume = 0;
    'passes: loop {
        for (index, simpler) in best.case.clone().simpler().enumerate().skip(resume) {
            if started.elapsed() >= budget {
                return Ok(());
            }
            if !tried.insert(hasher.hash_one(&simpler)) {
                continue;
            }
            best.runs += 1;
            let trial = try_case(program, &simpler)?;
            if trial.verdict() == verdict {
                best.case = simpler;
                best.simpler_trial = Some(trial);
                resume = index;
                continue 'passes;
            }
        }
        if resume == 0 {
            best.extent = Extent::Minimal;
            return Ok(());
        }
        resume = 0;
    }
}

fn repeats(program: &Program, verdict: Verdict, case: &impl Case) -> Result<bool> {
    // An input that is shrunk for time or memory ends at the limit's edge, where chance has a say.
    if matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        return Ok(true);
    }
    for _ in 0..REPEATS {
        if try_case(program, case)?.verdict() != verdict {
            return Ok(false);
        }
    }
    Ok(true)
}
