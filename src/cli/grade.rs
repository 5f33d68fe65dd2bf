//! `grade`, for all three problems.

use super::exit::Exit;
use super::files::{is_stdout, note, print, protect, report, save};
use super::judging::{conclude, Running};
use crate::referee::entrant::Nominee;
use crate::referee::find::class::students;
use crate::referee::run::program::{Limits, Program};
use crate::referee::run::runner::Purpose;
use crate::report::gradebook::{Gradebook, Marking};
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Classroom {
    /// A folder with one file or folder for each student
    #[arg(value_name = "CLASS")]
    class: PathBuf,
    /// Also write the rows here, for a spreadsheet; `-` is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Classroom {
    /// `inputs` are the files that the contest was read from, and `mover` makes a program one of its players.
    pub fn grade<C: Marking>(
        &self,
        contest: &C,
        inputs: &[PathBuf],
        usual_limits: Limits,
        mover: fn(Program) -> C::Player,
    ) -> Result<Exit> {
        let (running, csv) = (&self.running, self.csv.as_deref());
        let csv_is_printed = csv.is_some_and(is_stdout);
        ensure!(!(csv_is_printed && running.json), "--json and --csv cannot both go to standard output");
        if let Some(folder) = csv.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(folder.is_dir(), "there is no folder {} to write the spreadsheet in", folder.display());
        }
        if let Some(file) = csv {
            ensure!(!file.is_dir(), "{} is a folder; --csv needs the name of a file", file.display());
        }
        let languages = running.building.languages()?;
        let students = students(&self.class, csv, &languages)?;
        let programs = students.iter().flat_map(Nominee::files);
        protect(programs.chain(inputs.to_vec()).chain(running.building.languages.clone()), csv)?;

        let Some(entrants) = running.enter(&students, &languages, running.limits(usual_limits))? else {
            return Ok(Exit::Interrupted);
        };
        let entrants: Vec<_> = entrants.into_iter().map(|entrant| entrant.map(mover)).collect();
        let standing = running.run(contest, &entrants, Purpose::Mark, |_| Ok(()))?;
        conclude(standing, |standing| {
            let gradebook = Gradebook::new(contest, &standing.sheets);
            let graded = standing.sheets.iter().filter(|sheet| sheet.is_complete).count();
            // Part of a class must not replace a whole one.
            let saved = csv.filter(|_| graded == students.len()).map(|file| save(file, gradebook.csv()?));
            if running.json {
                print(gradebook.json_lines())?;
            }
            report(running.json || csv_is_printed, gradebook.table())?;
            if graded < students.len() {
                let unwritten = if csv.is_some() { ", so no spreadsheet was written" } else { "" };
                note(format_args!("Interrupted after {graded} of {} students{unwritten}.\n", students.len()));
            }
            saved.unwrap_or(Ok(()))
        })
    }
}
