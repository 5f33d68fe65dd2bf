//! Drives every `judge` command: builds the programs, runs the tests, reports, and gives the exit status.

use super::exit::Exit;
use super::files::{fail_despite_closed_stdout, note, progress, spinner};
use super::in_place;
use super::options::programs::Programs;
use crate::referee::entrant::{stack_shortage, Entrant, Readiness};
use crate::referee::find::target::Named;
use crate::referee::languages::Languages;
use crate::referee::lineup::Lineup;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::outcome::Attempt;
use crate::referee::run::probe::Sample;
use crate::referee::run::program::Limits;
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::suite::runner::{Progress, Purpose, Runner};
use crate::report::games::stall_hint;
use crate::report::program::folder_notes;
use crate::text::{list, printable};
use anyhow::{bail, Result};
use indicatif::ProgressBar;
use std::cell::OnceCell;
use std::path::PathBuf;

/// Prints the results of a test suite, in the way that one command wants them.
pub trait Reporter<C: TestSuite> {
    /// This is called once, before the first test.
    fn built(&mut self, _: &[Entrant<C::Player>]) -> Result<()> {
        Ok(())
    }

    /// This is called for each test that counts, in order, with the entrant's number and its results up to this test.
    /// The progress bar must be suspended while anything is printed.
    fn finished(&mut self, _: usize, _: &Results<C>, _: &Attempt<C::Output>, _: &ProgressBar) -> Result<()> {
        Ok(())
    }

    /// This is called once, when the tests are over or have been interrupted.
    fn ended(&mut self, all_results: &[Results<C>]) -> Result<()>;
}

/// What a command needs in order to build the programs that it was given.
pub struct Build<'a> {
    pub programs: &'a Programs,
    pub languages: &'a Languages,
    pub limits: Limits,
    pub sample: Sample,
    pub jobs: usize,
}

impl Build<'_> {
    /// Returns the entrants that come of each of `named`. From now on, interrupts are caught.
    pub fn entrants(&self, named: &[Named]) -> Result<Vec<Vec<Entrant>>> {
        let Build { programs, languages, limits, ref sample, jobs } = *self;
        if !named.is_empty() {
            warn_of_a_small_stack(limits);
        }
        interrupt::catch()?;
        let spinner = spinner("building");
        // The sandbox is set up at most once, since that may print a warning.
        let known = OnceCell::new();
        let sandbox = &|| {
            if known.get().is_none() {
                let folders = named.iter().filter_map(Named::folder).map(PathBuf::from).collect();
                let _ = known.set(spinner.suspend(|| programs.sandbox.sandbox(folders, languages))?);
            }
            Ok(known.get().cloned().flatten())
        };
        let groups = Lineup { languages, limits, mains: &programs.main, sample, sandbox, jobs }.groups(named);
        spinner.finish_and_clear();
        if groups.as_ref().is_err_and(|error| error.is::<Interrupted>()) {
            note("Interrupted before any run.\n");
        }
        let groups = groups?;
        for (one, group) in named.iter().zip(&groups) {
            note(one.folder().map_or(String::new(), |folder| folder_notes(folder, group)));
        }
        Ok(groups.into_iter().map(|group| group.entrants).collect())
    }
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
        reporter.ended(&all_results)?;
        conclude(has_failure, &all_results)
    };
    let outcome = run();
    fail_despite_closed_stdout(has_failure, outcome)
}

fn conclude<C: TestSuite>(has_failure: bool, all_results: &[Results<C>]) -> Result<Exit> {
    interrupt::check()?;
    note(in_place::after_failures(all_results.iter().filter(|it| it.failed > 0).map(|results| results.entrant)));
    let unjudged =
        all_results.iter().filter_map(|results| Some((&results.entrant.name, results.unavailable.as_ref()?)));
    match Vec::from_iter(unjudged).as_slice() {
        [] if has_failure => Ok(Exit::Failed),
        [] => Ok(Exit::Done),
        [(name, why)] => bail!("could not judge {name}: {why}"),
        several => bail!("could not judge {}", list(several.iter().map(|(name, _)| printable(name)))),
    }
}

/// Warns if programs cannot have the stack that they are promised.
pub fn warn_of_a_small_stack(limits: Limits) {
    if let Some(shortage) = stack_shortage(limits) {
        note(format_args!("warning: {shortage}.\n"));
    }
}
