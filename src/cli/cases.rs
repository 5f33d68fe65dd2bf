//! The subcommands `judge` and `grade`, for Dice and Schedule.

use super::driver::{drive, Build, Reporter};
use super::exit::Exit;
use super::files::{is_stdout, note, print, refuse_overwriting, report, save, spinner};
use super::grade::{Assignment, GradeOptions};
use super::input::Input;
use super::options::folders::inputs_at;
use super::options::programs::Programs;
use super::options::running::RunOptions;
use super::options::seconds;
use crate::export::Problem;
use crate::referee::cases::shrink::{shrink, Shrunk};
use crate::referee::cases::suite::CaseSuite;
use crate::referee::cases::{suite, Case};
use crate::referee::find::target::Named;
use crate::referee::mark::Marking;
use crate::referee::run::program::Limits;
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::suite::runner::Purpose;
use crate::report::program::Audience;
use crate::report::solutions::Finding;
use anyhow::{ensure, Result};
use clap::ArgGroup;
use std::path::PathBuf;
use std::time::Duration;

const USUAL_SHRINK_TIME: Duration = Duration::from_secs(10);

/// A function that explains the right answer to a case.
pub type Explain<C> = fn(&C) -> String;

#[derive(clap::Args)]
struct CaseOptions {
    /// Seed of the random cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many random cases to run after the built-in edge cases
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(..=100_000))]
    cases: u64,
    /// Test only this input file, or the input files in this folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "cases"])]
    input: Option<PathBuf>,
}

impl CaseOptions {
    /// Returns the cases, and the files that they were read from.
    fn suite<C: Case>(&self) -> Result<(CaseSuite<C>, Vec<PathBuf>)> {
        let Some(path) = &self.input else { return Ok((CaseSuite(suite(self.seed, self.cases)), Vec::new())) };
        let files = inputs_at(path)?;
        let mut cases = Vec::new();
        for input in files.iter().map(|file| Input::at(file)) {
            cases.push((input.name(), input.read(C::read)?));
        }
        Ok((CaseSuite(cases), files))
    }
}

#[derive(clap::Args)]
pub struct GradeSolutions {
    #[command(flatten)]
    cases: CaseOptions,
    #[command(flatten)]
    grading: GradeOptions,
}

impl GradeSolutions {
    pub fn run<C: Case>(self, problem: Problem, explain: Explain<C>) -> Result<Exit> {
        let (suite, inputs) = self.cases.suite::<C>()?;
        let feedback = &|results: &Results<CaseSuite<C>>| {
            let finding = Finding { suite: &suite, results, shrunk: shrunk(&suite, results, USUAL_SHRINK_TIME)? };
            Ok(finding.report(explain, Audience::Student) + &finding.warning_lines())
        };
        self.grading.grade(Assignment { problem, suite: &suite, inputs, usual_limits: Limits::CASE, feedback })
    }
}

/// Shrinks the input of a program's first failure. Returns `None` if no run failed.
fn shrunk<C: Case>(suite: &CaseSuite<C>, results: &Results<CaseSuite<C>>, time: Duration) -> Result<Option<Shrunk<C>>> {
    match (results.entrant.player(), &results.first_failure) {
        (Some(program), Some((test, trial))) if results.unavailable.is_none() => {
            shrink(program, suite.case(*test), trial, time).map(Some)
        }
        _ => Ok(None),
    }
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("solutions").args(["programs", "command"]).required(true).multiple(true)))]
pub struct JudgeSolutions {
    #[command(flatten)]
    cases: CaseOptions,
    /// Write the failing input, as it is after shrinking, to this file; `-` is standard output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Spend at most this long looking for a smaller failing input [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_time: Option<Duration>,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    programs: Programs,
}

impl JudgeSolutions {
    pub fn run<C: Case>(self, explain: Explain<C>) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let limits = running.limits(Limits::CASE);
        let named = self.programs.named::<Self>(&[], &languages)?;
        let saves_to_stdout = self.save.as_deref().is_some_and(is_stdout);
        ensure!(!(running.json && saves_to_stdout), "--json and --save cannot both go to standard output");
        let (suite, inputs) = self.cases.suite::<C>()?;
        let read = named.iter().flat_map(Named::files).chain(inputs).chain(running.building.languages.clone());
        refuse_overwriting(read, &self.save)?;

        let build = Build {
            programs: &self.programs,
            languages: &languages,
            limits,
            sample: suite.sample(),
            jobs: running.jobs(),
        };
        let entrants: Vec<_> = build.entrants(&named)?.into_iter().flatten().collect();
        let is_a_table = entrants.len() > 1;
        ensure!(!is_a_table || self.save.is_none(), "--save holds one program's input, so name one program");
        let mut reporter = CaseReporter { options: &self, suite: &suite, explain, is_a_table };
        drive(&suite, &entrants, Purpose::FindFault, running.jobs(), &mut reporter)
    }
}

/// Prints what `judge` found.
struct CaseReporter<'a, C> {
    options: &'a JudgeSolutions,
    suite: &'a CaseSuite<C>,
    explain: Explain<C>,
    is_a_table: bool,
}

impl<C: Case> Reporter<CaseSuite<C>> for CaseReporter<'_, C> {
    fn ended(&mut self, all_results: &[Results<CaseSuite<C>>]) -> Result<()> {
        let mut findings = Vec::new();
        for results in all_results.iter().filter(|results| results.is_complete || results.failed > 0) {
            findings.push(Finding { suite: self.suite, results, shrunk: self.shrunk(results)? });
        }
        // An error in saving is held back, so that the report is still printed.
        let saved = match (&self.options.save, &findings[..]) {
            (Some(path), [Finding { shrunk: Some(shrunk), .. }]) => save(path, shrunk.case.input()),
            _ => Ok(()),
        };
        self.print(&findings)?;
        if findings.len() < all_results.len() {
            let cases = self.suite.tests();
            note(match all_results {
                [only] => format!("Interrupted after {} of {cases} cases, with no failure so far.\n", only.passed),
                _ => format!("Interrupted after {} of {} programs.\n", findings.len(), all_results.len()),
            });
        }
        saved
    }
}

impl<C: Case> CaseReporter<'_, C> {
    fn shrunk(&self, results: &Results<CaseSuite<C>>) -> Result<Option<Shrunk<C>>> {
        let options = self.options;
        // A table shows no inputs, so shrinking them would be wasted.
        let is_wanted = !self.is_a_table || options.running.json;
        if !is_wanted || results.failed == 0 {
            return Ok(None);
        }
        let _spinner = spinner("shrinking the input");
        shrunk(self.suite, results, options.shrink_time.unwrap_or(USUAL_SHRINK_TIME))
    }

    fn print(&self, findings: &[Finding<C>]) -> Result<()> {
        let json = self.options.running.json;
        let stdout_is_taken = json || self.options.save.as_deref().is_some_and(is_stdout);
        for finding in findings {
            if !self.is_a_table {
                note(finding.warning_lines());
            }
            if json {
                print(format_args!("{}\n", finding.json()))?;
            } else if !self.is_a_table && finding.results.unavailable.is_none() {
                report(stdout_is_taken, finding.report(self.explain, Audience::User))?;
            }
        }
        if self.is_a_table && !findings.is_empty() {
            report(stdout_is_taken, Finding::table(findings, self.suite.tests()))?;
        }
        Ok(())
    }
}
