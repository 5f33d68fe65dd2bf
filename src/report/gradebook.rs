//! One row for each student: as a table, as JSON, or for a spreadsheet.

use super::feedback::stray_links;
use super::program::short_reason;
use super::solutions;
use crate::referee::cases::suite::CaseSuite;
use crate::referee::cases::Case;
use crate::referee::find::student::Student;
use crate::referee::grading::Graded;
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::tetris::tournament::Tournament;
use crate::text::{count, figure, path_text, printable, table};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::{json, Map, Value};
use std::collections::HashMap;

/// A suite whose all_results can be turned into marks.
pub trait Marking: TestSuite {
    /// The names of the mark's columns.
    const COLUMNS: &'static [&'static str];

    /// A number for each column, or null if the student has no verdict.
    fn marks(&self, results: &Results<Self>) -> Vec<Value>;
    /// What cost the student marks, the chief thing first.
    fn reasons(&self, results: &Results<Self>) -> Vec<String>;
}

impl<C: Case> Marking for CaseSuite<C> {
    const COLUMNS: &'static [&'static str] = &["passed", "cases"];

    fn marks(&self, results: &Results<Self>) -> Vec<Value> {
        let passed = if results.verdict().is_some() { json!(results.passed) } else { Value::Null };
        vec![passed, json!(self.tests())]
    }

    fn reasons(&self, results: &Results<Self>) -> Vec<String> {
        Vec::from_iter(solutions::reason(self, results))
    }
}

impl Marking for Tournament {
    const COLUMNS: &'static [&'static str] = &["mean"];

    fn marks(&self, results: &Results<Self>) -> Vec<Value> {
        let total = self.points(results) as f64;
        vec![if results.verdict().is_some() { json!(total / self.tests() as f64) } else { Value::Null }]
    }

    fn reasons(&self, results: &Results<Self>) -> Vec<String> {
        let mut reasons = Vec::from_iter(short_reason(results, |test| results.notes[test as usize].result.label()));
        let top_outs = results.notes.iter().filter(|game| game.result.topped_out).count();
        if top_outs > 0 && results.verdict().is_some() {
            reasons.push(format!("topped out in {top_outs} of {}", count(self.tests(), "game", "games")));
        }
        reasons
    }
}

pub struct Gradebook {
    mark_columns: &'static [&'static str],
    has_ids: bool,
    rows: Vec<Row>,
}

pub struct Row {
    student: String,
    id: Option<String>,
    /// The program that counted: its path in the class, and what to call it if that is not the student's name.
    program: Option<String>,
    title: Option<String>,
    fingerprint: Option<u64>,
    verdict: Option<Verdict>,
    reasons: Vec<String>,
    marks: Vec<Value>,
}

impl Gradebook {
    pub fn new<C: Marking>(has_ids: bool, mut rows: Vec<Row>) -> Gradebook {
        note_twins(&mut rows);
        Gradebook { mark_columns: C::COLUMNS, has_ids, rows }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn has_failure(&self) -> bool {
        self.rows.iter().any(|row| row.verdict.is_some_and(|verdict| verdict != Verdict::Accepted))
    }

    /// Each student who has no verdict, and why.
    pub fn unjudged(&self) -> Vec<(&str, &str)> {
        let rows = self.rows.iter().filter(|row| row.verdict.is_none());
        rows.map(|row| (&*row.student, row.reasons.first().map_or("", String::as_str))).collect()
    }

    pub fn table(&self) -> String {
        // A column with no heading and no cells is left out.
        let id = if self.has_ids { "id" } else { "" };
        let graded = if self.rows.iter().any(|row| row.title.is_some()) { "graded" } else { "" };
        let heading = [&["student", id, "verdict"], self.mark_columns, &[graded, "why"]].concat();
        let mut rows = vec![Vec::from_iter(heading.into_iter().map(String::from))];
        rows.extend(self.rows.iter().map(Row::cells));

        let alignment = format!("<<<{}<<", ">".repeat(self.mark_columns.len()));
        let accepted = self.rows.iter().filter(|row| row.verdict == Some(Verdict::Accepted)).count();
        let students = count(self.rows.len(), "student", "students");
        format!("{}{accepted} of {students} accepted.\n", table(&alignment, &rows))
    }

    fn columns(&self) -> Vec<&'static str> {
        let who: &[&str] = if self.has_ids { &["student", "id"] } else { &["student"] };
        [who, &["program", "verdict", "reason"], self.mark_columns].concat()
    }

    pub fn json_lines(&self) -> String {
        let object = |row: &Row| Map::from_iter(self.columns().into_iter().map(String::from).zip(row.values()));
        self.rows.iter().map(|row| format!("{}\n", Value::Object(object(row)))).collect()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        // Without the byte-order mark, Excel reads accents in the machine's old encoding.
        let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
        csv.write_record(self.columns())?;
        for row in &self.rows {
            csv.write_record(row.values().iter().map(spreadsheet_cell))?;
        }
        Ok(csv.into_inner()?)
    }
}

/// A program that several students have may be one that was handed out.
fn note_twins(rows: &mut [Row]) {
    let mut sharers: HashMap<u64, Vec<usize>> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        if let Some(fingerprint) = row.fingerprint {
            sharers.entry(fingerprint).or_default().push(number);
        }
    }
    for group in sharers.into_values() {
        let [first, second, ref rest @ ..] = group[..] else { continue };
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        for &number in &group {
            let twin = &rows[if number == first { second } else { first }].student;
            let reason = format!("the same bytes counted for {twin}{more}");
            rows[number].reasons.push(reason);
        }
    }
}

pub fn mark_text(mark: &Value) -> String {
    let decimals = if mark.is_f64() { 1 } else { 0 };
    mark.as_f64().map_or("-".into(), |number| figure(number, decimals))
}

impl Row {
    pub fn new<C: Marking>(suite: &C, student: &Student, graded: &Graded<C>) -> Row {
        let results = &graded.best;
        let mut reasons = suite.reasons(results);
        if results.given_up > 0 {
            reasons
                .push(format!("it never answered, so {} not run", count(results.given_up, "test was", "tests were")));
        }
        reasons.extend(stray_links(graded));
        Row {
            student: student.name.clone(),
            id: student.id.clone(),
            program: graded.path_in_class().map(path_text),
            title: graded.title(),
            fingerprint: graded.fingerprint(),
            verdict: results.verdict(),
            reasons,
            marks: suite.marks(results),
        }
    }

    fn reason(&self) -> Option<String> {
        Some(self.reasons.join("; ")).filter(|reason| !reason.is_empty())
    }

    fn cells(&self) -> Vec<String> {
        let text = |text: &Option<String>| printable(text.as_deref().unwrap_or_default());
        let mut cells =
            vec![printable(&self.student), text(&self.id), self.verdict.map_or("-".into(), Verdict::painted)];
        cells.extend(self.marks.iter().map(mark_text));
        cells.extend([text(&self.title), text(&self.reason())]);
        cells
    }

    fn values(&self) -> Vec<Value> {
        let mut values = vec![json!(self.student)];
        values.extend(self.id.iter().map(|id| json!(id)));
        values.extend([json!(self.program), json!(self.verdict), json!(self.reason())]);
        values.extend_from_slice(&self.marks);
        values
    }
}

/// Text that would be taken for a formula gets an apostrophe. So does text that has one, to stay distinct from it.
fn spreadsheet_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        mean if mean.is_f64() => format!("{:.1}", mean.as_f64().unwrap_or_default()),
        number => number.to_string(),
    }
}
