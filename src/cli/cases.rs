//! `judge` and `grade`, for Dice and Schedule.

use super::driver::{build, drive, Reporter};
use super::exit::Exit;
use super::files::{is_stdout, note, print, refuse_overwriting, report, save, spinner};
use super::grade::{Assignment, Classroom};
use super::input::Input;
use super::options::folders::inputs_at;
use super::options::programs::Programs;
use super::options::running::Running;
use super::options::seconds;
use crate::referee::cases::exam::Exam;
use crate::referee::cases::shrink::{shrink, Shrunk};
use crate::referee::cases::{suite, Case};
use crate::referee::find::named::Named;
use crate::referee::run::program::Limits;
use crate::referee::run::runner::Purpose;
use crate::referee::run::sheet::{Contest, Sheet};
use crate::report::solutions::Finding;
use anyhow::{ensure, Result};
use clap::ArgGroup;
use std::path::PathBuf;
use std::time::Duration;

const USUAL_SHRINK_TIME: Duration = Duration::from_secs(10);

/// Says why a case's answer is what it is.
pub type Explain<C> = fn(&C) -> String;

#[derive(clap::Args)]
struct CaseOptions {
    /// Seed of the random cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Random cases, after the edge cases
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(..=100_000))]
    cases: u64,
    /// Test only this input, or those in this folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "cases"])]
    input: Option<PathBuf>,
}

impl CaseOptions {
    /// With the files that were read.
    fn exam<C: Case>(&self) -> Result<(Exam<C>, Vec<PathBuf>)> {
        let Some(path) = &self.input else { return Ok((Exam(suite(self.seed, self.cases)), Vec::new())) };
        let files = inputs_at(path)?;
        let mut cases = Vec::new();
        for input in files.iter().map(|file| Input::at(file)) {
            cases.push((input.name(), input.read(C::read)?));
        }
        Ok((Exam(cases), files))
    }
}

#[derive(clap::Args)]
pub struct GradeSolutions {
    #[command(flatten)]
    cases: CaseOptions,
    #[command(flatten)]
    classroom: Classroom,
}

impl GradeSolutions {
    pub fn run<C: Case>(self, explain: Explain<C>) -> Result<Exit> {
        let (exam, inputs) = self.cases.exam::<C>()?;
        let feedback = &|sheet: &Sheet<Exam<C>>| {
            let finding = Finding { exam: &exam, sheet, shrunk: shrunk(&exam, sheet, USUAL_SHRINK_TIME)? };
            Ok(finding.report(explain) + &finding.warning_lines())
        };
        self.classroom.grade(Assignment { contest: &exam, inputs, usual_limits: Limits::CASE, feedback })
    }
}

/// The smallest input that shows a sheet's first failure, if a run had one.
fn shrunk<C: Case>(exam: &Exam<C>, sheet: &Sheet<Exam<C>>, time: Duration) -> Result<Option<Shrunk<C>>> {
    match (sheet.entrant.player(), &sheet.first_failure) {
        (Some(program), Some((test, trial))) if sheet.unavailable.is_none() => {
            shrink(program, exam.case(*test), trial, time).map(Some)
        }
        _ => Ok(None),
    }
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("solutions").args(["programs", "command"]).required(true).multiple(true)))]
pub struct JudgeSolutions {
    #[command(flatten)]
    cases: CaseOptions,
    /// Write the smallest failing input here; `-` is standard output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Look for a smaller failing input for this long at most [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_time: Option<Duration>,
    #[command(flatten)]
    running: Running,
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
        let (exam, inputs) = self.cases.exam::<C>()?;
        let read = named.iter().flat_map(Named::files).chain(inputs).chain(running.building.languages.clone());
        refuse_overwriting(read, &self.save)?;

        let entrants: Vec<_> = build(&named, &languages, limits, running.jobs())?.into_iter().flatten().collect();
        let is_a_table = entrants.len() > 1;
        ensure!(!is_a_table || self.save.is_none(), "--save holds one program's input, so name one program");
        let mut examiner = Examiner { options: &self, exam: &exam, explain, is_a_table };
        drive(&exam, &entrants, Purpose::FindFault, running.jobs(), &mut examiner)
    }
}

/// Prints what `judge` found.
struct Examiner<'a, C> {
    options: &'a JudgeSolutions,
    exam: &'a Exam<C>,
    explain: Explain<C>,
    is_a_table: bool,
}

impl<C: Case> Reporter<Exam<C>> for Examiner<'_, C> {
    fn sheets(&mut self, sheets: &[Sheet<Exam<C>>]) -> Result<()> {
        let mut findings = Vec::new();
        for sheet in sheets.iter().filter(|sheet| sheet.is_complete || sheet.failed > 0) {
            findings.push(Finding { exam: self.exam, sheet, shrunk: self.shrunk(sheet)? });
        }
        // The report is worth having even if this fails.
        let saved = match (&self.options.save, &findings[..]) {
            (Some(path), [Finding { shrunk: Some(shrunk), .. }]) => save(path, shrunk.case.input()),
            _ => Ok(()),
        };
        self.print(&findings)?;
        if findings.len() < sheets.len() {
            let cases = self.exam.tests();
            note(match sheets {
                [only] => format!("Interrupted after {} of {cases} cases, with no failure so far.\n", only.passed),
                _ => format!("Interrupted after {} of {} programs.\n", findings.len(), sheets.len()),
            });
        }
        saved
    }
}

impl<C: Case> Examiner<'_, C> {
    fn shrunk(&self, sheet: &Sheet<Exam<C>>) -> Result<Option<Shrunk<C>>> {
        let options = self.options;
        // A table has no room for an input.
        let is_wanted = !self.is_a_table || options.running.json;
        if !is_wanted || sheet.failed == 0 {
            return Ok(None);
        }
        let _spinner = spinner("shrinking the input");
        shrunk(self.exam, sheet, options.shrink_time.unwrap_or(USUAL_SHRINK_TIME))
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
            } else if !self.is_a_table && finding.sheet.unavailable.is_none() {
                report(stdout_is_taken, finding.report(self.explain))?;
            }
        }
        if self.is_a_table && !findings.is_empty() {
            report(stdout_is_taken, Finding::table(findings, self.exam.tests()))?;
        }
        Ok(())
    }
}
