//! `grade`, for all three problems.

use super::driver::{conclude, warn_of_a_small_stack};
use super::exit::Exit;
use super::files::{fail_despite_closed_stdout, is_stdout, note, print, progress, refuse_overwriting, report, save};
use super::options::class::ClassOptions;
use super::options::confining::SandboxOptions;
use super::options::running::RunOptions;
use crate::referee::find::student::Student;
use crate::referee::grading::{Graded, Grader};
use crate::referee::run::program::{Limits, Program};
use crate::referee::run::{batch, interrupt};
use crate::referee::suite::results::Results;
use crate::report::feedback::{about_the_others, report_names};
use crate::report::gradebook::{Gradebook, Marking, Row};
use crate::text::printable;
use anstream::adapter::strip_str;
use anyhow::{bail, ensure, Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct GradeOptions {
    #[command(flatten)]
    class: ClassOptions,
    /// Also write the rows here, for a spreadsheet; `-` is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a text file here for each student, with what `judge` would tell them
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    confining: SandboxOptions,
}

/// What one problem brings to `grade`.
pub struct Assignment<'a, C: Marking> {
    pub suite: &'a C,
    /// The files that the suite was read from.
    pub inputs: Vec<PathBuf>,
    pub usual_limits: Limits,
    /// A student's report.
    pub feedback: &'a (dyn Fn(&Results<C>) -> Result<String> + Sync),
}

impl GradeOptions {
    pub fn grade<C: Marking<Player: From<Program>>>(&self, assignment: Assignment<C>) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let outputs: Vec<&Path> = self.csv.iter().chain(&self.report_dir).map(PathBuf::as_path).collect();
        let students = self.class.students(&outputs, &languages)?;
        let report_files: Vec<PathBuf> = match &self.report_dir {
            Some(folder) => report_names(&students).into_iter().map(|name| folder.join(name)).collect(),
            None => Vec::new(),
        };
        let inputs = assignment.inputs.iter().chain(&running.building.languages).cloned();
        refuse_overwriting(
            inputs.chain(students.iter().flat_map(Student::files)),
            self.csv.iter().chain(&report_files),
        )?;
        self.prepare_outputs()?;

        let mut private = self.class.folders();
        private.extend(assignment.inputs.iter().chain(&self.csv).chain(&self.report_dir).cloned());
        let sandbox = self.confining.sandbox(private, &languages)?;
        let limits = running.limits(self.confining.limits(assignment.usual_limits));
        warn_of_a_small_stack(limits);
        // Students go side by side, so only a small class has jobs to spare for each.
        let jobs = (running.jobs() / students.len()).max(1);
        let grader =
            Grader { suite: assignment.suite, languages: &languages, limits, mains: &self.class.main, sandbox, jobs };

        let grade = |number: u64| {
            let student = &students[number as usize];
            grader.grade(student, |graded| {
                let saved = report_files.get(number as usize).map(|file| assignment.save_report(graded, file));
                (Row::new(assignment.suite, student, graded), saved.and_then(Result::err))
            })
        };
        interrupt::catch()?;
        let bar = progress(students.len() as u64, "students")?;
        let mut rows = BTreeMap::new();
        let mut unsaved = 0;
        batch::as_they_finish(students.len() as u64, running.jobs(), grade, |number, graded| {
            bar.inc(1);
            if let Ok((row, error)) = graded {
                rows.insert(number, row);
                if let Some(error) = error.filter(|_| !interrupt::requested()) {
                    unsaved += 1;
                    bar.suspend(|| note(printable(&format!("warning: {error:#}")) + "\n"));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        bar.finish_and_clear();

        let gradebook = Gradebook::new::<C>(self.class.names.is_some(), rows.into_values().collect());
        let outcome = self.publish(&gradebook, students.len()).and_then(|()| {
            ensure!(unsaved == 0, "{unsaved} of the reports could not be written");
            conclude(gradebook.has_failure(), &gradebook.unjudged())
        });
        fail_despite_closed_stdout(gradebook.has_failure(), outcome)
    }

    /// A slip in naming an output must not come to light only after the whole class has run.
    fn prepare_outputs(&self) -> Result<()> {
        if let Some(folder) = &self.report_dir {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        match &self.csv {
            Some(file) if is_stdout(file) && self.running.json => {
                bail!("--json and --csv cannot both go to standard output")
            }
            Some(file) if !is_stdout(file) => {
                let folder = Path::new(".").join(file).with_file_name("");
                ensure!(folder.is_dir(), "there is no folder to write {} in", file.display());
                ensure!(!file.is_dir(), "{} is a folder; --csv needs the name of a file", file.display());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn publish(&self, gradebook: &Gradebook, class_size: usize) -> Result<()> {
        let csv = self.csv.as_deref();
        let json = self.running.json;
        let is_whole = gradebook.len() == class_size;
        let has_marks = gradebook.unjudged().len() < gradebook.len();
        // The table is worth having even if this fails.
        let saved = match csv {
            Some(file) if is_whole && (has_marks || is_stdout(file) || !file.exists()) => save(file, gradebook.csv()?),
            Some(file) => {
                let why = if is_whole { "nobody has a verdict" } else { "part of the class is missing" };
                note(format_args!("{} was not written, since {why}.\n", printable(&file.to_string_lossy())));
                Ok(())
            }
            None => Ok(()),
        };
        if json {
            print(gradebook.json_lines())?;
        }
        if gradebook.len() > 0 {
            report(json || csv.is_some_and(is_stdout), gradebook.table())?;
        }
        if !is_whole {
            note(format_args!("Interrupted after {} of {class_size} students.\n", gradebook.len()));
        }
        saved
    }
}

impl<C: Marking> Assignment<'_, C> {
    fn save_report(&self, graded: &Graded<C>, file: &Path) -> Result<()> {
        let text = (self.feedback)(&graded.best)? + &about_the_others(self.suite, graded);
        save(file, strip_str(&text).to_string())
    }
}
