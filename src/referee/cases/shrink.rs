//! Shrinks a failing input, as property-based testing does: it takes any one step of removing or simplifying after
//! which the program still fails. A smaller failing input may exist that no such step leads to.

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
/// The datasets of a shrunken input are tried alone only if there are at most this many.
const MOST_DATASETS_ALONE: usize = 20;

pub struct Shrunk<C> {
    pub case: C,
    /// The failing run of `case`. This is `None` if no simpler input than the first was found.
    pub simpler_trial: Option<Trial>,
    pub runs: u64,
    pub extent: Extent,
    /// Whether `case` has several datasets, and the program passes each when it is the only one.
    pub datasets_pass_alone: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// No step that was tried gave a simpler failing input.
    Minimal,
    /// Shrinking ran out of time, or was interrupted.
    Stopped,
    /// The first input is kept, because the failure does not always happen, and so cannot guide the shrinking.
    Flaky,
}

/// Tries simpler inputs and keeps any that gets the same verdict, until none does or the `budget` is spent.
pub fn shrink<C: Case>(program: &Program, case: &C, trial: &Trial, budget: Duration) -> Result<Shrunk<C>> {
    let unshrunk =
        |runs, extent| Shrunk { case: case.clone(), simpler_trial: None, runs, extent, datasets_pass_alone: false };
    if trial.flaky {
        return Ok(unshrunk(0, Extent::Flaky));
    }
    let verdict = trial.verdict();
    let mut best = unshrunk(0, Extent::Stopped);
    let mut shrink_and_confirm = || {
        simplify(program, verdict, budget, &mut best)?;
        if repeats(program, verdict, &best.case)? {
            best.datasets_pass_alone = datasets_pass_alone(program, verdict, &best.case)?;
        } else {
            best = unshrunk(best.runs, Extent::Flaky);
        }
        anyhow::Ok(())
    };
    match shrink_and_confirm() {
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

/// An input that was shrunk for time or memory is just past the limit. It cannot be expected to fail every time, and
/// it is no news that its parts pass.
fn is_a_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

fn datasets_pass_alone(program: &Program, verdict: Verdict, case: &impl Case) -> Result<bool> {
    let datasets = case.datasets();
    if is_a_limit(verdict) || !(2..=MOST_DATASETS_ALONE).contains(&datasets.len()) {
        return Ok(false);
    }
    for dataset in &datasets {
        if try_case(program, dataset)?.failure.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn repeats(program: &Program, verdict: Verdict, case: &impl Case) -> Result<bool> {
    if is_a_limit(verdict) {
        return Ok(true);
    }
    for _ in 0..REPEATS {
        if try_case(program, case)?.verdict() != verdict {
            return Ok(false);
        }
    }
    Ok(true)
}
