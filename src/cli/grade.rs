//! `grade`, for all three problems.

use super::driver::{warn_of_a_small_stack, Reporter};
use super::exit::Exit;
use super::files::{is_stdout, note, print, protect, protect_code, report, save};
use super::options::running::Running;
use crate::referee::entrant::Entrant;
use crate::referee::find::class::Class;
use crate::referee::find::names::Names;
use crate::referee::find::student::Student;
use crate::referee::languages::Languages;
use crate::referee::run::batch;
use crate::referee::run::program::{Limits, Program};
use crate::referee::run::runner::Purpose;
use crate::referee::run::sheet::Sheet;
use crate::report::gradebook::{Gradebook, Marking};
use crate::text::{count, fresh_name, is_invisible, path_text, printable};
use anstream::adapter::strip_str;
use anyhow::{ensure, Context, Result};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// In bytes. With a number and an extension, it still fits any file system.
const LONGEST_REPORT_NAME: usize = 200;

#[derive(clap::Args)]
pub struct Classroom {
    /// A folder with one file or folder for each student, or a platform's download, unpacked
    #[arg(value_name = "CLASS")]
    class: PathBuf,
    /// Group the files into students by their names: moodle, canvas, blackboard, or a regular expression with the
    /// groups `id` and `file`, and perhaps `name` and `attempt`
    #[arg(long, value_name = "PLATFORM|PATTERN", value_parser = Names::parse)]
    names: Option<Names>,
    /// The main file, for each student who has a file of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    main: Vec<PathBuf>,
    /// Also write the rows here, for a spreadsheet; `-` is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a text file here for each student, with what `judge` would tell them
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    #[command(flatten)]
    pub running: Running,
}

/// What one problem brings to `grade`.
pub struct Assignment<'a, C: Marking> {
    pub contest: &'a C,
    /// The files that the contest was read from.
    pub inputs: Vec<PathBuf>,
    pub usual_limits: Limits,
    /// A student's report.
    pub feedback: &'a (dyn Fn(&Sheet<C>) -> Result<String> + Sync),
}

impl Classroom {
    pub fn grade<C: Marking<Player: From<Program>>>(&self, assignment: Assignment<C>) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let limits = running.limits(assignment.usual_limits);
        self.check_spreadsheet()?;
        self.check_report_dir()?;
        let students = self.students(&languages)?;
        let report_files = self.report_files(&students);
        let outputs = || self.csv.iter().chain(&report_files);
        let inputs = assignment.inputs.iter().chain(&running.building.languages).cloned();
        protect(inputs.chain(students.iter().flat_map(Student::files)), outputs())?;
        protect_code(&languages, outputs())?;
        if let Some(folder) = &self.report_dir {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }

        warn_of_a_small_stack(limits);
        let mut marker = Marker {
            options: self,
            assignment: &assignment,
            students: &students,
            report_files: &report_files,
            seen: 0,
            gradebook: Gradebook::new::<C>(self.names.is_some()),
        };
        let enter = |student: &Student| Entrant::student(student, &self.main, &languages, limits).map(C::Player::from);
        running.driver(assignment.contest, Purpose::Mark).drive(&students, enter, &mut marker)
    }

    /// Tells of everything in the class that will not be graded as it may have been meant to be.
    fn students(&self, languages: &Languages) -> Result<Vec<Student>> {
        let outputs: Vec<&Path> = self.csv.iter().chain(&self.report_dir).map(PathBuf::as_path).collect();
        let class = Class::read(&self.class, self.names.as_ref(), &outputs, languages)?;
        if !class.strays.is_empty() {
            let mut text =
                format!("Skipped {} no student's:\n", count(class.strays.len(), "file that is", "files that are"));
            for stray in &class.strays {
                text += &format!("  {}\n", printable(&path_text(stray)));
            }
            note(text);
        }
        let hint = if self.names.is_some() { " whose files fit --names" } else { "" };
        ensure!(!class.students.is_empty(), "{} holds no student{hint}", self.class.display());
        if let Some(platform) = class.flat_export() {
            note(format_args!(
                "warning: each file is taken for a student, but the names look like a platform's. \
                To put each student's files together, add --names {platform}.\n"
            ));
        }
        for main in &self.main {
            if !class.students.iter().any(|student| student.has_file_called(main)) {
                note(format_args!("warning: no student has the --main file {}.\n", printable(&path_text(main))));
            }
        }
        Ok(class.students)
    }

    /// Its path from the class's folder, if it exists and lies there.
    fn in_class(&self, path: &Path) -> Option<PathBuf> {
        let class = fs::canonicalize(&self.class).ok()?;
        Some(fs::canonicalize(path).ok()?.strip_prefix(class).ok()?.to_path_buf())
    }

    fn check_spreadsheet(&self) -> Result<()> {
        let Some(file) = &self.csv else { return Ok(()) };
        if is_stdout(file) {
            ensure!(!self.running.json, "--json and --csv cannot both go to standard output");
            return Ok(());
        }
        if let Some(folder) = file.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(folder.is_dir(), "there is no folder {} to write the spreadsheet in", folder.display());
        }
        ensure!(!file.is_dir(), "{} is a folder; --csv needs the name of a file", file.display());
        if let Some(inside) = self.in_class(file) {
            let is_ours = is_loose(&inside) && (has_extension(file, "csv") || is_a_gradebook(file));
            ensure!(is_ours, "{} is a student's; name another file for the output", file.display());
        }
        Ok(())
    }

    /// In the class, only a folder of earlier reports will do, since it is not graded.
    fn check_report_dir(&self) -> Result<()> {
        let Some(folder) = &self.report_dir else { return Ok(()) };
        let name = folder.display();
        ensure!(folder.is_dir() || !folder.exists(), "{name} is a file; --report-dir needs the name of a folder");
        if let Some(inside) = self.in_class(folder) {
            let only_reports = fs::read_dir(folder)?.flatten().all(|entry| has_extension(&entry.path(), "txt"));
            ensure!(
                is_loose(&inside) && only_reports,
                "{name} holds students' files; name another folder for the reports"
            );
        }
        Ok(())
    }

    /// One for each student, or none without `--report-dir`.
    fn report_files(&self, students: &[Student]) -> Vec<PathBuf> {
        let Some(folder) = &self.report_dir else { return Vec::new() };
        let mut taken = HashSet::new();
        let mut files = Vec::new();
        for student in students {
            let name = fresh_name(&report_name(student), |name| taken.insert(name.to_lowercase()));
            files.push(folder.join(name + ".txt"));
        }
        files
    }
}

fn is_loose(path_in_class: &Path) -> bool {
    path_in_class.components().count() == 1
}

fn is_a_gradebook(file: &Path) -> bool {
    file.is_file() && fs::read(file).is_ok_and(|bytes| bytes.starts_with("\u{feff}student,".as_bytes()))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The student's name and id, as the name of a file that is neither hidden nor in another folder.
fn report_name(student: &Student) -> String {
    let whole = match &student.id {
        Some(id) if *id != student.name => format!("{}_{id}", student.name),
        _ => student.name.clone(),
    };
    let mut name = String::new();
    for letter in whole.chars() {
        let is_unfit = is_invisible(letter) || "/\\".contains(letter) || (letter == '.' && name.is_empty());
        if name.len() < LONGEST_REPORT_NAME {
            name.push(if is_unfit { '_' } else { letter });
        }
    }
    name
}

/// Keeps a row for each student, and nothing else of them.
struct Marker<'a, C: Marking> {
    options: &'a Classroom,
    assignment: &'a Assignment<'a, C>,
    students: &'a [Student],
    report_files: &'a [PathBuf],
    /// The students in earlier batches.
    seen: usize,
    gradebook: Gradebook,
}

impl<C: Marking> Reporter<C> for Marker<'_, C> {
    fn sheets(&mut self, sheets: &[Sheet<C>]) -> Result<()> {
        let mut reports = Vec::new();
        for (number, sheet) in (self.seen..).zip(sheets).filter(|(_, sheet)| sheet.is_complete) {
            self.gradebook.add(self.assignment.contest, sheet, self.students[number].id.clone());
            reports.extend(self.report_files.get(number).map(|file| (file, sheet)));
        }
        self.seen += sheets.len();

        let feedback = self.assignment.feedback;
        let write = |(file, sheet): &(&PathBuf, &Sheet<C>)| save(file, strip_str(&feedback(sheet)?).to_string());
        batch::map(&reports, self.options.running.jobs(), write)?.into_iter().collect()
    }

    fn end(&mut self) -> Result<()> {
        let csv = self.options.csv.as_deref();
        let json = self.options.running.json;
        let graded = self.gradebook.len();
        let is_whole = graded == self.students.len();
        // Part of a class must not replace a whole one. The table is worth having even if this fails.
        let saved = match csv {
            Some(file) if is_whole => save(file, self.gradebook.csv()?),
            _ => Ok(()),
        };
        if json {
            print(self.gradebook.json_lines())?;
        }
        if graded > 0 {
            report(json || csv.is_some_and(is_stdout), self.gradebook.table())?;
        }
        if !is_whole {
            let unwritten = if csv.is_some() { ", so no spreadsheet was written" } else { "" };
            note(format_args!("Interrupted after {graded} of {} students{unwritten}.\n", self.students.len()));
        }
        saved
    }
}
