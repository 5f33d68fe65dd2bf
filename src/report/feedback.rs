//! What a student's report has beside `judge`'s, and what its file is called.

use super::gradebook::{mark_text, Marking};
use crate::referee::find::student::Student;
use crate::referee::grading::Graded;
use crate::text::{fresh_name, is_invisible, list, path_text, printable, table};
use std::collections::HashSet;

/// In bytes. With a number and an extension, it still fits any file system.
const LONGEST_NAME: usize = 230;

/// The student's other programs with their results, and the links that were left out.
pub fn about_the_others<C: Marking>(suite: &C, graded: &Graded<C>) -> String {
    let mut rows = Vec::new();
    for results in &graded.others {
        let title = results.entrant.origin.as_ref().map(|origin| origin.title()).unwrap_or_default();
        let verdict = results.verdict().map_or("-".into(), |verdict| verdict.to_string());
        // One that was stopped at its first failure has no mark.
        let mark = if results.finished() == suite.tests() { mark_text(&suite.marks(results)[0]) } else { "-".into() };
        rows.push(vec![printable(&title), verdict, mark, printable(&suite.reasons(results).join("; "))]);
    }
    let mut text = String::new();
    if !rows.is_empty() {
        rows.insert(0, ["program", "verdict", C::COLUMNS[0], "why"].map(String::from).to_vec());
        text += &format!("\nThese did not count:\n{}", table("<<><", &rows));
    }
    if let Some(links) = stray_links(graded) {
        text += &format!("\nwarning: {}.\n", printable(&links));
    }
    text
}

pub fn stray_links<C: Marking>(graded: &Graded<C>) -> Option<String> {
    let links = &graded.submission.filter(|submission| !submission.stray_links.is_empty())?.stray_links;
    let names = list(links.iter().map(|link| path_text(link)));
    Some(format!("a link that leads outside the student's files was not followed: {names}"))
}

/// The name of each student's report. None is hidden or in another folder, and no two are the same in any case.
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
