//! The one way from what was named to an exit status, for every `judge`: build, run, report.

use super::exit::Exit;
use super::files::{fail_despite_closed_stdout, note, progress, spinner};
use crate::referee::entrant::{stack_shortage, Entrant, Readiness};
use crate::referee::find::named::Named;
use crate::referee::languages::Languages;
use crate::referee::lineup::lineup;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::outcome::Attempt;
use crate::referee::run::program::Limits;
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::suite::runner::{Progress, Purpose, Runner};
use crate::report::games::stall_hint;
use crate::report::program::skipped;
use crate::text::{list, printable};
use anyhow::{bail, Result};
use indicatif::ProgressBar;

/// What a verb makes of a test suite.
pub trait Reporter<C: TestSuite> {
    /// Before their first test.
    fn built(&mut self, _: &[Entrant<C::Player>]) -> Result<()> {
        Ok(())
    }

    /// Each test that counts, in order, with the entrant's number and its results up to this test. The bar must be hidden
    /// while anything is printed.
    fn finished(&mut self, _: usize, _: &Results<C>, _: &Attempt<C::Output>, _: &ProgressBar) -> Result<()> {
        Ok(())
    }

    /// When their tests are over, or were interrupted.
    fn all_results(&mut self, all_results: &[Results<C>]) -> Result<()>;
}

/// The entrants that come of each of `named`. From now on, interrupts are caught.
pub fn build(named: &[Named], languages: &Languages, limits: Limits, jobs: usize) -> Result<Vec<Vec<Entrant>>> {
    if !named.is_empty() {
        warn_of_a_small_stack(limits);
    }
    interrupt::catch()?;
    let spinner = spinner("building");
    let built = lineup(named, languages, limits, jobs);
    spinner.finish_and_clear();
    if built.as_ref().is_err_and(|error| error.is::<Interrupted>()) {
        note("Interrupted before any run.\n");
    }
    let built = built?;
    for (one, entrants) in named.iter().zip(&built) {
        note(one.project().map_or(String::new(), |project| skipped(project, entrants)));
    }
    Ok(built)
}

/// Takes entrants through a test suite.
pub fn drive<C: TestSuite>(
    suite: &C,
    entrants: &[Entrant<C::Player>],
    purpose: Purpose,
    jobs: usize,
    reporter: &mut impl Reporter<C>,
) -> Result<Exit> {
    let mut has_failure = entrants.iter().any(|entrant| matches!(entrant.readiness, Readiness::NotCompiled(_)));
    let mut run = || {
        reporter.built(entrants)?;
        let bar = progress(entrants.len() as u64 * suite.tests(), "runs")?;
        let show = |progress: Progress| match progress {
            Progress::Advanced => bar.inc(1),
            Progress::Stalled(name) => bar.suspend(|| note(stall_hint(name))),
        };
        let mut listen = |number, results: &Results<C>, attempt: &Attempt<C::Output>| {
            has_failure |= attempt.failure.is_some();
            reporter.finished(number, results, attempt, &bar)
        };
        let all_results = Runner::new(suite, entrants, purpose).run(jobs, &show, &mut listen)?;
        bar.finish_and_clear();
        reporter.all_results(&all_results)?;
        let unjudged =
            all_results.iter().filter_map(|results| Some((&*results.entrant.name, results.unavailable.as_deref()?)));
        conclude(has_failure, &Vec::from_iter(unjudged))
    };
    let outcome = run();
    fail_despite_closed_stdout(has_failure, outcome)
}

/// `unjudged` are the names of those who got no verdict, each with the reason.
pub fn conclude(has_failure: bool, unjudged: &[(&str, &str)]) -> Result<Exit> {
    interrupt::check()?;
    match unjudged {
        [] if has_failure => Ok(Exit::Failed),
        [] => Ok(Exit::Done),
        [(name, why)] => bail!("could not judge {name}: {why}"),
        several => bail!("could not judge {}", list(several.iter().map(|(name, _)| printable(name)))),
    }
}

/// For a verb that is about to run other people's programs.
pub fn warn_of_a_small_stack(limits: Limits) {
    if let Some(shortage) = stack_shortage(limits) {
        note(format_args!("warning: {shortage}.\n"));
    }
}
