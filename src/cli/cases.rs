//! `judge` and `grade`, for Dice and Schedule.

use super::exit::Exit;
use super::files::{is_stdout, note, print, protect, report, save};
use super::grade::Classroom;
use super::input::Input;
use super::judging::{conclude, Running};
use super::options::folders::inputs_at;
use super::options::programs::Programs;
use super::options::seconds;
use crate::referee::cases::exam::Exam;
use crate::referee::cases::shrink::{shrink, Shrunk};
use crate::referee::cases::{suite, Case};
use crate::referee::entrant::Nominee;
use crate::referee::run::program::Limits;
use crate::referee::run::runner::{Contest, Purpose, Sheet};
use crate::report::solutions::Finding;
use anyhow::{ensure, Result};
use clap::ArgGroup;
use std::path::PathBuf;
use std::time::Duration;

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
        let (files, mut cases) = (inputs_at(path)?, Vec::new());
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
    pub fn run<C: Case>(self) -> Result<Exit> {
        let (exam, inputs) = self.cases.exam::<C>()?;
        self.classroom.grade(&exam, &inputs, Limits::CASE, |program| program)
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
    /// Look for a smaller failing input for this long at most
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    shrink_time: Duration,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    programs: Programs,
}

impl JudgeSolutions {
    pub fn run<C: Case>(self, explain: impl Fn(&C) -> String) -> Result<Exit> {
        let running = &self.running;
        let (languages, limits) = (running.building.languages()?, running.limits(Limits::CASE));
        let nominees = self.programs.nominees::<Self>(&languages, limits)?;
        ensure!(nominees.len() == 1 || self.save.is_none(), "--save holds one program's input, so name one program");
        let (exam, inputs) = self.cases.exam::<C>()?;
        let read = nominees.iter().flat_map(Nominee::files).chain(inputs).chain(running.building.languages.clone());
        protect(read, &self.save)?;

        let Some(entrants) = running.enter(&nominees, &languages, limits)? else { return Ok(Exit::Interrupted) };
        let standing = running.run(&exam, &entrants, Purpose::FindFault, |_| Ok(()))?;
        conclude(standing, |standing| self.tell(&exam, &standing.sheets, explain))
    }

    fn tell<C: Case>(&self, exam: &Exam<C>, sheets: &[Sheet<Exam<C>>], explain: impl Fn(&C) -> String) -> Result<()> {
        let (json, is_a_table) = (self.running.json, sheets.len() > 1 || self.programs.has_folder());
        let stdout_is_taken = json || self.save.as_deref().is_some_and(is_stdout);
        let mut findings = Vec::new();
        for sheet in sheets.iter().filter(|sheet| sheet.is_complete || sheet.failed > 0) {
            // A table has no room for an input.
            let shrunk = if !is_a_table || json || self.save.is_some() { self.shrink(exam, sheet)? } else { None };
            findings.push(Finding { exam, sheet, shrunk });
        }
        // The report is worth having even if this fails.
        let shrunk = findings.first().and_then(|finding| finding.shrunk.as_ref());
        let saved = self.save.as_ref().zip(shrunk).map(|(path, shrunk)| save(path, shrunk.case.input()));
        for finding in &findings {
            for warning in finding.warnings().iter().filter(|_| !is_a_table) {
                note(format_args!("warning: {warning}\n"));
            }
            if json {
                print(format_args!("{}\n", finding.json()))?;
            } else if !is_a_table {
                report(stdout_is_taken, finding.report(&explain))?;
            }
        }
        if is_a_table && !findings.is_empty() {
            report(stdout_is_taken, Finding::table(&findings, exam.tests()))?;
        }
        if findings.len() < sheets.len() {
            note(match sheets {
                [only] => {
                    format!("Interrupted after {} of {} cases, with no failure so far.\n", only.passed, exam.tests())
                }
                _ => format!("Interrupted after {} of {} programs.\n", findings.len(), sheets.len()),
            });
        }
        saved.unwrap_or(Ok(()))
    }

    fn shrink<C: Case>(&self, exam: &Exam<C>, sheet: &Sheet<Exam<C>>) -> Result<Option<Shrunk<C>>> {
        let (Some(program), Some((test, trial)), None) =
            (sheet.entrant.player(), &sheet.first_failure, &sheet.unavailable)
        else {
            return Ok(None);
        };
        let spinner = indicatif::ProgressBar::new_spinner().with_message("shrinking the input");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let shrunk = shrink(program, exam.case(*test), trial, self.shrink_time);
        spinner.finish_and_clear();
        shrunk.map(Some)
    }
}
