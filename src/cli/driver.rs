//! The one way from what was named to an exit status, for every `judge` and `grade`: build, run, report.

use super::exit::Exit;
use super::files::{keeping_failure, note, progress};
use crate::referee::entrant::{stack_shortage, Entrant, Readiness};
use crate::referee::run::batch;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::outcome::Attempt;
use crate::referee::run::program::Limits;
use crate::referee::run::runner::{Progress, Purpose, Runner};
use crate::referee::run::sheet::{Contest, Sheet};
use crate::report::games::stall_hint;
use crate::text::{list, printable};
use anyhow::{bail, Result};
use indicatif::ProgressBar;

/// A class is marked so many students at a time, for each job. So the memory and the disk that it takes do not grow
/// with its size, and the wait at the end of each batch is a small part of the whole.
const STUDENTS_FOR_EACH_JOB: usize = 16;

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

    /// When their tests are over, or were interrupted. Only a class comes in several batches.
    fn sheets(&mut self, sheets: &[Sheet<C>]) -> Result<()>;

    /// After the last batch.
    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

pub struct Driver<'a, C> {
    pub contest: &'a C,
    pub purpose: Purpose,
    pub jobs: usize,
}

/// What the exit status is made of.
#[derive(Default)]
struct Tally {
    has_begun: bool,
    has_failure: bool,
    /// Each entrant that got no verdict, and why.
    unjudged: Vec<(String, String)>,
}

impl<C: Contest> Driver<'_, C> {
    /// Makes an entrant of each of `named` with `enter`, and takes them all through the contest.
    pub fn drive<T: Sync>(
        &self,
        named: &[T],
        enter: impl Fn(&T) -> Entrant<C::Player> + Sync,
        reporter: &mut impl Reporter<C>,
    ) -> Result<Exit> {
        interrupt::catch()?;
        let bar = progress(named.len() as u64 * (1 + self.contest.tests()), "builds and runs")?;
        let enter = |named: &T| {
            let entrant = enter(named);
            bar.inc(1);
            entrant
        };
        let at_a_time = if self.purpose == Purpose::Mark { STUDENTS_FOR_EACH_JOB * self.jobs } else { usize::MAX };
        let mut tally = Tally::default();
        let mut run_all = || {
            for named in named.chunks(at_a_time) {
                let entrants = batch::map(named, self.jobs, enter)?;
                self.run(&entrants, &bar, reporter, &mut tally)?;
            }
            Ok(())
        };
        let ran: Result<()> = run_all();
        bar.finish_and_clear();
        if ran.as_ref().is_err_and(|error| error.is::<Interrupted>()) && !tally.has_begun {
            note("Interrupted before any run.\n");
            return Ok(Exit::Interrupted);
        }
        let reported = match ran {
            Err(error) if !error.is::<Interrupted>() => Err(error),
            // After an interrupt, what is done is still worth having.
            _ => reporter.end(),
        };
        keeping_failure(tally.has_failure, reported.and_then(|()| tally.exit()))
    }

    fn run(
        &self,
        entrants: &[Entrant<C::Player>],
        bar: &ProgressBar,
        reporter: &mut impl Reporter<C>,
        tally: &mut Tally,
    ) -> Result<()> {
        tally.has_begun = true;
        tally.has_failure |= entrants.iter().any(|entrant| matches!(entrant.readiness, Readiness::NotCompiled(_)));
        bar.suspend(|| reporter.built(entrants))?;
        let show = |progress: Progress| match progress {
            Progress::Advanced => bar.inc(1),
            Progress::Stalled(name) => bar.suspend(|| note(stall_hint(name))),
        };
        let mut listen = |number, sheet: &Sheet<C>, attempt: &Attempt<C::Product>| {
            tally.has_failure |= attempt.failure.is_some();
            reporter.finished(number, sheet, attempt, bar)
        };
        let sheets = Runner::new(self.contest, entrants, self.purpose).run(self.jobs, &show, &mut listen)?;
        for sheet in &sheets {
            if let Some(why) = &sheet.unavailable {
                tally.unjudged.push((sheet.entrant.name.clone(), why.clone()));
            }
        }
        // Only a class has more to come.
        if self.purpose != Purpose::Mark {
            bar.finish_and_clear();
        }
        reporter.sheets(&sheets)
    }
}

impl Tally {
    fn exit(&self) -> Result<Exit> {
        interrupt::check()?;
        match &self.unjudged[..] {
            [] if self.has_failure => Ok(Exit::Failed),
            [] => Ok(Exit::Done),
            [(name, why)] => bail!("could not judge {name}: {why}"),
            several => bail!("could not judge {}", list(several.iter().map(|(name, _)| printable(name)))),
        }
    }
}

/// For a verb that is about to run other people's programs.
pub fn warn_of_a_small_stack(limits: Limits) {
    if let Some(shortage) = stack_shortage(limits) {
        note(format_args!("warning: {shortage}.\n"));
    }
}
