//! From the options of `judge` and `grade` to a runner, and from its standing to an exit status.

use super::exit::Exit;
use super::files::{keeping_failure, note, progress};
use super::input::Input;
use super::options::seconds;
use crate::referee::entrant::{stack_shortage, Entrant, Nominee};
use crate::referee::languages::Languages;
use crate::referee::run::batch::in_order;
use crate::referee::run::interrupt;
use crate::referee::run::program::Limits;
use crate::referee::run::runner::{Contest, Event, Purpose, Runner, Standing};
use crate::report::games::stall_hint;
use crate::text::{list, printable};
use crate::typed::read_text;
use anyhow::{bail, Result};
use clap::{value_parser, Args};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Building {
    /// Build sources by the entries of this file; `tumble languages` shows the format
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
}

impl Building {
    pub fn languages(&self) -> Result<Languages> {
        let Some(path) = &self.languages else { return Ok(Languages::built_in().clone()) };
        Input::at(path).read(|file| Languages::built_in().with(&read_text(file, 1)?))
    }
}

#[derive(Args)]
pub struct Running {
    /// Runs at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Time for one case, not counting waits for a busy processor [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Memory for a program and its children, and the size of its stack [default: no limit, and a stack of 256]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..))]
    pub memory_limit: Option<u64>,
    #[command(flatten)]
    pub building: Building,
    /// Print results as JSON
    #[arg(long)]
    pub json: bool,
}

impl Running {
    fn jobs(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn limits(&self, usual: Limits) -> Limits {
        Limits { time: self.time_limit.unwrap_or(usual.time), memory_mib: self.memory_limit }
    }

    pub fn enter(&self, nominees: &[Nominee], languages: &Languages, limits: Limits) -> Result<Option<Vec<Entrant>>> {
        enter(nominees, languages, limits, self.jobs())
    }

    /// Runs the contest under a progress bar. `tell` gets the events that are not told alike by every verb.
    pub fn run<'a, C: Contest>(
        &self,
        contest: &C,
        entrants: &'a [Entrant<C::Player>],
        purpose: Purpose,
        tell: impl Fn(Event<C>) -> Result<()> + Sync,
    ) -> Result<Standing<'a, C>> {
        let bar = progress(entrants.len() as u64 * contest.tests(), "runs")?;
        let tell = |event: Event<C>| {
            match event {
                Event::Advanced => bar.inc(1),
                Event::Stalled(entrant) => bar.suspend(|| note(stall_hint(&entrant.name))),
                // Hiding the bar redraws it, and a pass prints nothing.
                Event::Finished(_, _, attempt) if attempt.failure.is_none() && !self.json => tell(event)?,
                event => bar.suspend(|| tell(event))?,
            }
            Ok(())
        };
        Ok(Runner { contest, purpose, jobs: self.jobs(), tell: &tell }.run(entrants))
    }
}

/// Builds them all, and from now on catches interrupts. None if there was one.
pub fn enter(nominees: &[Nominee], languages: &Languages, limits: Limits, jobs: usize) -> Result<Option<Vec<Entrant>>> {
    interrupt::catch()?;
    if let Some(shortage) = stack_shortage(limits).filter(|_| !nominees.is_empty()) {
        note(format_args!("warning: {shortage}.\n"));
    }
    let (bar, mut entrants) = (progress(nominees.len() as u64, "programs built")?, Vec::new());
    let work = |index: u64| Ok(Some(nominees[index as usize].enter(languages, limits)));
    in_order(nominees.len() as u64, jobs, work, |entrant| {
        bar.inc(1);
        entrants.push(entrant);
        Ok(ControlFlow::Continue(()))
    })?;
    if interrupt::requested() {
        bar.suspend(|| note("Interrupted before any run.\n"));
        return Ok(None);
    }
    Ok(Some(entrants))
}

/// Gives the last report, and then the exit status.
pub fn conclude<C: Contest>(
    mut standing: Standing<C>,
    report: impl FnOnce(&Standing<C>) -> Result<()>,
) -> Result<Exit> {
    let told = match standing.error.take() {
        Some(error) => Err(error),
        None => report(&standing),
    };
    if let Err(error) = told {
        return keeping_failure(standing.has_failure(), Err(error));
    }
    if interrupt::requested() {
        return Ok(Exit::Interrupted);
    }
    let unjudged: Vec<_> =
        standing.sheets.iter().filter_map(|sheet| Some((&sheet.entrant.name, sheet.unavailable.as_ref()?))).collect();
    match unjudged[..] {
        [] if standing.has_failure() => Ok(Exit::Failed),
        [] => Ok(Exit::Done),
        [(name, why)] => bail!("could not judge {name}: {why}"),
        _ => bail!("could not judge {}", list(unjudged.iter().map(|(name, _)| printable(name)))),
    }
}
