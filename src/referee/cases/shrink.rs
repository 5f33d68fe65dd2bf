//! Shrinks a failing input until nothing in it can be removed or simplified, as property-based testing does.

use super::case::Case;
use super::trial::{try_case, Trial};
use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::program::Program;
use crate::verdict::Verdict;
use anyhow::Result;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

/// A wrong answer or a crash must happen this many more times on the shrunken input before that input is shown.
const REPEATS: u32 = 3;

pub struct Shrunk<C> {
    pub case: C,
    /// The failing run of `case`. This is `None` if no simpler input than the first was found.
    pub simpler_trial: Option<Trial>,
    pub runs: u64,
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Minimal,
    /// Shrinking ran out of time, or was interrupted.
    Stopped,
    /// The first input is kept, because the failure does not always happen, and so cannot guide the shrinking.
    Flaky,
}

/// Tries simpler inputs and keeps any that gets the same verdict, until none does or the `budget` is spent.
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
    // After a success, the next pass starts at the same index, since the larger cuts before it have just failed.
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
    // An input that was shrunk for time or memory is just past the limit, so it cannot be expected to fail every time.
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
