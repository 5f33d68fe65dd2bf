//! Writes the report that each student gets, and chooses its file's name.

use super::marks::{figure_text, Summary};
use super::program::{untried_choices, Audience};
use crate::referee::find::student::Student;
use crate::referee::grading::inventory::Inventory;
use crate::referee::grading::Graded;
use crate::text::{fresh_name, is_invisible, path_text, printable, table};
use std::collections::HashSet;

/// A report's name is cut to this many bytes, which leaves room for a number and an extension on any file system.
const LONGEST_NAME: usize = 230;

/// Returns a student's whole report. `details` is what the problem has to say of the program that counted.
pub fn report<C: Summary>(suite: &C, graded: &Graded<C>, details: &str) -> String {
    let mut text = format!("{}\n{details}{}", opening(suite, graded), other_programs(suite, graded));
    if let Some(inventory) = graded.inventory {
        text += &other_files(inventory);
    }
    let warnings = graded.inventory.map_or(Vec::new(), |inventory| inventory.submission.manifest.omissions());
    for warning in warnings.into_iter().chain(graded.counted().and_then(untried_choices)) {
        text += &format!("\nwarning: {}.\n", printable(&warning));
    }
    text
}

/// Gives the mark, or says who will, and then sums up the tests.
fn opening<C: Summary>(suite: &C, graded: &Graded<C>) -> String {
    let tally = suite.tally(&graded.best);
    let mut text = match graded.mark {
        Some(mark) => format!("Mark: {mark}%, with {tally}.\n"),
        None => "Your coach will give the mark for this work. This report only says what the tests saw.\n".into(),
    };
    let has_run = graded.best.entrant.player().is_some() && graded.best.verdict().is_some();
    let failed = suite.failed_tests(&graded.best);
    if has_run && graded.mark.is_none() {
        text += &format!("{tally}.\n");
    }
    if has_run && !failed.is_empty() {
        let reasons = suite.reasons(&graded.best, Audience::Student).join("; ");
        text += &format!("In short: {}.\nThese did not pass:\n{}", printable(&reasons), wrapped(&failed));
    }
    text
}

/// Lists names between commas, on indented lines that fit a page.
pub fn wrapped(names: &[String]) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().map(|name| printable(name)) {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < WIDTH => *line += &format!(", {name}"),
            _ => lines.push(format!("  {name}")),
        }
    }
    lines.join(",\n") + "\n"
}

/// Returns a table of the student's other programs, or nothing if there are none.
fn other_programs<C: Summary>(suite: &C, graded: &Graded<C>) -> String {
    if graded.others.is_empty() {
        return String::new();
    }
    let mut rows = vec![["program", "verdict", C::COLUMNS[0], "why"].map(String::from).to_vec()];
    for results in &graded.others {
        let title = results.entrant.origin.as_ref().map(|origin| origin.title()).unwrap_or_default();
        let verdict = results.verdict().map_or("-".into(), |verdict| verdict.to_string());
        // A program that was stopped at its first failure has no figure to show.
        let is_whole = results.finished() == suite.tests();
        let figure = if is_whole { figure_text(&suite.figures(results)[0]) } else { "-".into() };
        rows.push(vec![
            printable(&title),
            verdict,
            figure,
            printable(&suite.reasons(results, Audience::Student).join("; ")),
        ]);
    }
    format!("\nYour other programs:\n{}", table("<<><", &rows))
}

/// Lists every file that went into no program, under a heading that says why.
fn other_files(inventory: &Inventory) -> String {
    let mut text = String::new();
    for (heading, files) in [
        ("These scripts read and print nothing, so they were taken for modules", &inventory.modules),
        ("These compiled files were not run, since there are sources", &inventory.binaries),
        ("These are tumble's own examples, unchanged, and did not count", &inventory.examples),
        ("These files went into no program, unless one imports or opens them itself", &inventory.unused),
        (
            "These were passed over, as hidden folders or as the work of tools",
            &inventory.submission.manifest.passed_over,
        ),
    ] {
        if !files.is_empty() {
            text += &format!("\n{heading}:\n{}", wrapped(&Vec::from_iter(files.iter().map(|file| path_text(file)))));
        }
    }
    text
}

/// Returns the file name of each student's report. No name is hidden or leads to another folder, and no two are the
/// same even on a disk that ignores case.
pub fn report_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for student in students {
        let whole = match (&student.feedback_prefix, &student.id) {
            (Some(prefix), _) => format!("{prefix}_feedback"),
            (None, Some(id)) if *id != student.name => format!("{}_{id}", student.name),
            _ => student.name.clone(),
        };
        let mut name = String::new();
        for letter in whole.chars() {
            let is_unfit = is_invisible(letter) || "/\\".contains(letter) || (letter == '.' && name.is_empty());
            if name.len() < LONGEST_NAME {
                name.push(if is_unfit { '_' } else { letter });
            }
        }
        names.push(fresh_name(&name, |name| taken.insert(name.to_lowercase())) + ".txt");
    }
    names
}
