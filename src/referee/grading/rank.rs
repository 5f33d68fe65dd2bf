//! Orders a student's programs, so that the one that counts comes out greatest.

use crate::referee::entrant::Readiness;
use crate::referee::mark::Marking;
use crate::referee::suite::results::Results;
use crate::verdict::Verdict;

/// How likely a program is to be the student's real attempt, from least to most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// It ran to its end and read no input, as a generator of tests does.
    Helper,
    /// It stopped before it read any input, as a solution does that imports a missing library.
    StoppedEarly,
    NotCompiled,
    ReadItsInput,
    /// Its language cannot be judged here. It may be right, so the student gets no verdict.
    NotTried,
}

/// A program that cannot be beaten comes first, and then the one that came nearest, since the coach is to mark from
/// that. A program that reads no input passes tests only by chance, so its merit only breaks a tie.
pub fn rank<C: Marking>(suite: &C, results: &Results<C>) -> impl Ord + use<C> {
    let likelihood = likelihood(results);
    let merit = suite.merit(results);
    let real_merit = if likelihood == Likelihood::ReadItsInput { merit } else { 0 };
    (is_unbeatable(results), real_merit, likelihood, merit, results.passed)
}

pub fn is_unbeatable<C: Marking>(results: &Results<C>) -> bool {
    C::HAS_FULL_MARKS && results.verdict() == Some(Verdict::Accepted)
}

fn likelihood<C: Marking>(results: &Results<C>) -> Likelihood {
    let origin = results.entrant.origin.as_ref();
    match (&results.entrant.readiness, results.verdict()) {
        // An executable that cannot start is more often a leftover, or a script for another system, than a solution.
        (_, None) if origin.is_some_and(|origin| origin.language().keys().next().is_none()) => Likelihood::StoppedEarly,
        (_, None) => Likelihood::NotTried,
        (Readiness::NotCompiled(_), _) => Likelihood::NotCompiled,
        _ if results.has_read_input => Likelihood::ReadItsInput,
        (_, Some(Verdict::Accepted | Verdict::WrongAnswer)) => Likelihood::Helper,
        (_, Some(_)) => Likelihood::StoppedEarly,
    }
}
