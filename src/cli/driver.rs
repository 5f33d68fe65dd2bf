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
use crate::referee::run::runner::{Progress, Purpose, Runner};
use crate::referee::run::sheet::{Contest, Sheet};
use crate::report::games::stall_hint;
use crate::report::program::skipped;
use crate::text::{list, printable};
use anyhow::{bail, Result};
use indicatif::ProgressBar;

/// What a verb makes of a contest.
pub trait Reporter<C: Contest> {
    /// Before their first test.
    fn built(&mut self, _: &[Entrant<C::Player>]) -> Result<()> {
        Ok(())
    }

    /// Each test that counts, in order, with the entrant's number and its sheet up to this test. The bar must be hidden
    /// while anything is printed.
    fn finished(&mut self, _: usize, _: &Sheet<C>, _: &Attempt<C::Product>, _: &ProgressBar) -> Result<()> {
        Ok(())
    }

    /// When their tests are over, or were interrupted.
    fn sheets(&mut self, sheets: &[Sheet<C>]) -> Result<()>;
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

/// Takes entrants through a contest.
pub fn drive<C: Contest>(
    contest: &C,
    entrants: &[Entrant<C::Player>],
    purpose: Purpose,
    jobs: usize,
    reporter: &mut impl Reporter<C>,
) -> Result<Exit> {
    let mut has_failure = entrants.iter().any(|entrant| matches!(entrant.readiness, Readiness::NotCompiled(_)));
    let mut run = || {
        reporter.built(entrants)?;
        let bar = progress(entrants.len() as u64 * contest.tests(), "runs")?;
        let show = |progress: Progress| match progress {
            Progress::Advanced => bar.inc(1),
            Progress::Stalled(name) => bar.suspend(|| note(stall_hint(name))),
        };
        let mut listen = |number, sheet: &Sheet<C>, attempt: &Attempt<C::Product>| {
            has_failure |= attempt.failure.is_some();
            reporter.finished(number, sheet, attempt, &bar)
        };
        let sheets = Runner::new(contest, entrants, purpose).run(jobs, &show, &mut listen)?;
        bar.finish_and_clear();
        reporter.sheets(&sheets)?;
        let unjudged = sheets.iter().filter_map(|sheet| Some((&*sheet.entrant.name, sheet.unavailable.as_deref()?)));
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
