//! The part of the `grade` subcommand that all three problems share.

use super::driver::warn_of_a_small_stack;
use super::exit::Exit;
use super::files::{fail_despite_closed_stdout, is_stdout, note, print, progress, refuse_overwriting, report, save};
use super::options::class::ClassOptions;
use super::options::running::RunOptions;
use super::options::sandbox::SandboxOptions;
use crate::export::example::{example, ExampleLanguage, LEARNER};
use crate::export::Problem;
use crate::referee::grading::{Graded, Grader};
use crate::referee::run::interrupt;
use crate::referee::run::program::{Limits, Program};
use crate::referee::suite::results::Results;
use crate::report::feedback::{self, report_names};
use crate::report::gradebook::{Gradebook, Row};
use crate::report::marks::Summary;
use crate::text::{path_text, printable};
use anstream::adapter::strip_str;
use anyhow::{bail, ensure, Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The memory limit of students' programs, unless the coach sets another. Only Linux can enforce one.
const USUAL_MEMORY_MIB: Option<u64> = if cfg!(target_os = "linux") { Some(1024) } else { None };

#[derive(clap::Args)]
#[command(mut_arg("memory_limit", |option| option.help(
    "Memory for a program and its children, which is also the size of its stack. Without this option, a program has \
    1024 MiB, and its stack is 256 MiB"
)))]
pub struct GradeOptions {
    #[command(flatten)]
    class: ClassOptions,
    /// Also write the marks to this file, for a spreadsheet; `-` is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report for each student in this folder, with what the tests saw and any mark
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    sandbox: SandboxOptions,
}

/// What one problem brings to `grade`.
pub struct Assignment<'a, C: Summary> {
    pub problem: Problem,
    pub suite: &'a C,
    /// The files that the tests were read from.
    pub inputs: Vec<PathBuf>,
    pub usual_limits: Limits,
    /// Writes the part of a student's report that is about the program that counted.
    pub feedback: &'a (dyn Fn(&Results<C>) -> Result<String> + Sync),
}

/// What is kept of one student once their programs are gone.
struct Finished {
    row: Row,
    may_have_a_program: bool,
    /// The error in writing their report, if there was one.
    unsaved: Option<anyhow::Error>,
    /// The values of `--main` that named a file of theirs.
    mains: BTreeSet<PathBuf>,
}

impl GradeOptions {
    pub fn grade<C: Summary<Player: From<Program>>>(&self, assignment: Assignment<C>) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let outputs: Vec<&Path> = self.csv.iter().chain(&self.report_dir).map(PathBuf::as_path).collect();
        let students = self.class.students(&outputs, &languages)?;
        let report_files: Vec<PathBuf> = match &self.report_dir {
            Some(folder) => report_names(&students).into_iter().map(|name| folder.join(name)).collect(),
            None => Vec::new(),
        };
        let inputs = assignment.inputs.iter().chain(&running.building.languages).chain([&self.class.class]).cloned();
        let students_files = students.iter().flat_map(|student| student.work.files());
        refuse_overwriting(inputs.chain(students_files), self.csv.iter().chain(&report_files))?;
        self.prepare_outputs()?;

        let mut private = self.class.folders();
        private.extend(assignment.inputs.iter().chain(&self.csv).chain(&self.report_dir).cloned());
        let sandbox = self.sandbox.sandbox(private, &languages)?;
        let limits = running.limits(Limits { memory_mib: USUAL_MEMORY_MIB, ..assignment.usual_limits });
        warn_of_a_small_stack(limits);
        let mut examples = Vec::from(ExampleLanguage::ALL.map(|language| example(assignment.problem, language)));
        examples.push(LEARNER);
        let (suite, mains) = (assignment.suite, &self.class.main);
        let grader = Grader { suite, languages: &languages, limits, mains, examples: &examples, sandbox };

        let finish = |number: usize, graded: &Graded<C>| Finished {
            row: Row::new(suite, &students[number], graded),
            may_have_a_program: graded.may_have_a_program(),
            unsaved: report_files.get(number).and_then(|file| assignment.save_report(graded, file).err()),
            mains: graded.inventory.map(|inventory| inventory.submission.mains.clone()).unwrap_or_default(),
        };
        interrupt::catch()?;
        let bar = progress(students.len() as u64, "students")?;
        let mut rows = BTreeMap::new();
        let mut with_programs = Vec::new();
        let mut unsaved_reports = 0;
        let mut unused_mains = BTreeSet::from_iter(mains);
        grader.grade_class(&students, running.jobs(), finish, |number, finished| {
            let Finished { row, may_have_a_program, unsaved, mains } = finished;
            bar.inc(1);
            with_programs.extend(may_have_a_program.then_some(&students[number]));
            rows.insert(number, row);
            unused_mains.retain(|main| !mains.contains(*main));
            if let Some(error) = unsaved.filter(|_| !interrupt::requested()) {
                unsaved_reports += 1;
                bar.suspend(|| note(printable(&format!("warning: {error:#}")) + "\n"));
            }
        })?;
        bar.finish_and_clear();
        for main in unused_mains.into_iter().filter(|_| !interrupt::requested()) {
            note(format_args!("warning: no student has the --main file {}.\n", printable(&path_text(main))));
        }

        let gradebook = Gradebook::new::<C>(self.class.names.is_some(), rows.into_values().collect());
        let outcome = self.publish(&gradebook, students.len()).and_then(|()| {
            ensure!(unsaved_reports == 0, "{unsaved_reports} of the reports could not be written");
            interrupt::check()?;
            if let [only] = with_programs[..] {
                note(self.class.hint_for_a_wrapped_class(only));
            }
            Ok(match (gradebook.unjudged(), gradebook.has_failure()) {
                (0, false) => Exit::Done,
                (0, true) => Exit::Failed,
                _ => Exit::Trouble,
            })
        });
        fail_despite_closed_stdout(gradebook.has_failure(), outcome)
    }

    /// Checks the outputs now, so that a slip in naming one does not come to light after the whole class has run.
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
        let has_verdicts = gradebook.unjudged() < gradebook.len();
        // An error in saving is held back, so that the table is still printed.
        let saved = match csv {
            Some(file) if is_whole && (has_verdicts || is_stdout(file) || !file.exists()) => {
                save(file, gradebook.csv()?)
            }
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

impl<C: Summary> Assignment<'_, C> {
    fn save_report(&self, graded: &Graded<C>, file: &Path) -> Result<()> {
        let text = feedback::report(self.suite, graded, &(self.feedback)(&graded.best)?);
        save(file, strip_str(&text).to_string())
    }
}
